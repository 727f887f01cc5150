//! Time management: how long one move may take.

use std::time::Duration;

use super::{Limits, Style};
use crate::rules::Side;

const WITHOUT_LIMITS: Duration = Duration::from_secs(1);
/// The coming moves have their overhead to pay too, and a busy machine adds to it.
const OVERHEADS_IN_RESERVE: [u32; 2] = [6, 25];
const CLOCKS_IN_RESERVE: f64 = 0.04;
/// How many times its target a move may take.
const MOST_TARGETS: u32 = 4;
/// Some moves will be paid for by the opponent's clock.
const PONDERING_BONUS: f64 = 1.25;

/// What is never planned for, in a game whose clock has shown `longest` at most.
pub(crate) fn reserve(longest: Duration, overhead: Duration) -> Duration {
    let [least, most] = OVERHEADS_IN_RESERVE.map(|count| overhead * count);
    longest.mul_f64(CLOCKS_IN_RESERVE).clamp(least, most)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    /// What an average move should take from a running clock.
    pub target: Option<Duration>,
    /// The most that this one may take from it.
    most: Option<Duration>,
    /// The most that the search may last, pondering included.
    fixed: Option<Duration>,
}

impl Budget {
    /// `share` is the part of the remaining clock that the game thinks this move deserves.
    pub fn new(limits: &Limits, mover: Side, style: &Style, share: f64) -> Budget {
        let (time_left, overhead) = (limits.time_left[mover.index()], style.move_overhead);
        let is_unlimited = !limits.infinite && !limits.has_fixed_limit() && time_left.is_none();
        let move_time = limits.move_time.or(is_unlimited.then_some(WITHOUT_LIMITS));
        let fixed = move_time.map(|time| time - overhead.min(time / 10));
        let Some(left) = time_left else {
            return Budget {
                fixed,
                ..Budget::default()
            };
        };

        let usable = left.saturating_sub(overhead);
        let moves_to_go = limits.moves_to_go.filter(|&moves| moves > 0);
        let share = share * if style.ponders { PONDERING_BONUS } else { 1.0 };
        let share = moves_to_go.map_or(share, |moves| share.max(1.0 / f64::from(moves)));
        let spare = left.saturating_sub(style.reserve).max(usable / 32);
        let from_increment = limits.increment[mover.index()].min(spare / 4);
        let most = if moves_to_go == Some(1) {
            usable / 10 * 9
        } else {
            spare.min(usable) / 2
        };
        let target = (spare.mul_f64(share.min(0.9)).saturating_add(from_increment)).min(most);
        Budget {
            target: Some(target),
            most: Some(target.saturating_mul(MOST_TARGETS).min(most)),
            fixed,
        }
    }

    /// When a search that does not ponder stops, whatever it is doing.
    pub fn deadline(&self) -> Option<Duration> {
        self.deadline_after(Duration::ZERO)
    }

    /// The same for one whose own clock did not run until it had `pondered` this long.
    pub(super) fn deadline_after(&self, pondered: Duration) -> Option<Duration> {
        let by_clock = self.most.map(|it| it.saturating_add(pondered));
        by_clock.into_iter().chain(self.fixed).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn deadline(limits: &Limits) -> Option<Duration> {
        Budget::new(limits, Side::P1, &Style::default(), 0.05).deadline()
    }

    #[test]
    fn pondering_counts_towards_a_move_time_and_not_against_the_clock() {
        let mut limits = Limits {
            time_left: [Some(ms(2000)), None],
            ..Limits::default()
        };
        let after = |limits: &Limits, pondered| {
            Budget::new(limits, Side::P1, &Style::default(), 0.05).deadline_after(ms(pondered))
        };
        assert_eq!(
            after(&limits, 5000),
            Some(deadline(&limits).unwrap() + ms(5000))
        );
        limits.move_time = Some(ms(1000));
        assert_eq!(after(&limits, 5000), Some(ms(990)));
    }

    #[test]
    fn the_reserve_suits_the_clock() {
        for (longest, kept) in [(0, 60), (440, 60), (2500, 100), (u64::MAX, 250)] {
            assert_eq!(reserve(ms(longest), ms(10)), ms(kept));
        }
    }

    #[test]
    fn overhead_takes_at_most_a_tenth_of_a_move_time() {
        for (given, used) in [(1000, 990), (100, 90), (20, 18), (0, 0)] {
            let limits = Limits {
                move_time: Some(ms(given)),
                ..Limits::default()
            };
            assert_eq!(deadline(&limits), Some(ms(used)));
        }
    }

    #[test]
    fn only_the_movers_clock_counts() {
        let limits = Limits {
            time_left: [None, Some(ms(5))],
            ..Limits::default()
        };
        assert_eq!(deadline(&limits), Some(ms(990)));
        assert_eq!(
            deadline(&Limits {
                depth: Some(3),
                ..limits
            }),
            None
        );
    }

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        for left in [0, 5, 11, 100, 1000, 60_000, u64::MAX] {
            for (increment, moves_to_go) in [(0, None), (10_000, None), (0, Some(1)), (50, Some(2))]
            {
                let limits = Limits {
                    time_left: [Some(ms(left)), None],
                    increment: [ms(increment); 2],
                    moves_to_go,
                    ..Limits::default()
                };
                assert!(
                    deadline(&limits).unwrap() <= ms(left.saturating_sub(10)),
                    "{limits:?}"
                );
            }
        }
    }
}
