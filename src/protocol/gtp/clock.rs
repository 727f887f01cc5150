//! GTP's clock: main time, then Canadian overtime.

use std::time::Duration;

use crate::{search::Limits, wire::gtp::Period};

#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    main: Duration,
    overtime: Period,
    /// `None` without a time limit. Its `moves` is 0 during main time.
    pub left: Option<Period>,
}

impl Clock {
    pub fn new(main: Duration, overtime: Period) -> Clock {
        // Overtime for no moves is how GTP says that there is no limit.
        let is_unlimited = overtime.moves == 0 && (main.is_zero() || !overtime.time.is_zero());
        let first = match main.is_zero() {
            true => overtime,
            false => Period {
                time: main,
                moves: 0,
            },
        };
        let left = (!is_unlimited).then_some(first);
        Clock {
            main,
            overtime,
            left,
        }
    }

    /// The clock at the start of a game.
    pub fn wound(self) -> Clock {
        Clock::new(self.main, self.overtime)
    }

    /// Not every host sends `time_left` before each move.
    pub fn spend(&mut self, mut time: Duration) {
        let Some(left) = &mut self.left else { return };
        if left.moves == 0 && time >= left.time && self.overtime.moves > 0 {
            time -= left.time;
            *left = self.overtime;
        }
        left.time = left.time.saturating_sub(time);
        match left.moves {
            1 if self.overtime.moves > 0 => *left = self.overtime,
            0 | 1 => {}
            _ => left.moves -= 1,
        }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        if let Some(Period { time, moves }) = self.left {
            // When main time runs out, every move still has its share of the overtime.
            let share = self.overtime.time.checked_div(self.overtime.moves);
            let share = share.filter(|_| moves == 0).unwrap_or_default();
            limits.time_left = [Some(time + share); 2];
            limits.increment = [share; 2];
            limits.moves_to_go = Some(moves).filter(|&it| it > 0);
        }
        limits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(seconds: u64, moves: u32) -> Period {
        let time = Duration::from_secs(seconds);
        Period { time, moves }
    }

    #[test]
    fn main_time_runs_into_periods_of_overtime() {
        let mut clock = Clock::new(Duration::from_secs(10), period(20, 2));
        for (spent, left) in [(4, period(6, 0)), (9, period(17, 1)), (5, period(20, 2))] {
            clock.spend(Duration::from_secs(spent));
            assert_eq!(clock.left, Some(left));
        }
        assert_eq!(clock.limits().moves_to_go, Some(2));
        assert_eq!(clock.wound().left, Some(period(10, 0)));
    }

    #[test]
    fn overtime_for_no_moves_is_no_limit() {
        let clock = Clock::new(Duration::ZERO, period(1, 0));
        assert_eq!(clock.limits(), Limits::default());
    }
}
