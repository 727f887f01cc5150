//! Time management: how long one move may take.

use std::time::Duration;

use super::Limits;
use crate::rules::Side;

const WITHOUT_LIMITS: Duration = Duration::from_secs(1);
/// The coming moves have their overhead to pay too, and a busy machine adds to it.
const OVERHEADS_IN_RESERVE: u32 = 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Budget {
    /// What an average move should take from a running clock.
    pub target: Option<Duration>,
    /// When the search stops, whatever it is doing.
    pub deadline: Option<Duration>,
}

impl Budget {
    /// `share` is the part of the remaining clock that the game thinks this move deserves.
    pub fn new(limits: &Limits, mover: Side, overhead: Duration, share: f64) -> Budget {
        let time_left = limits.time_left[mover.index()];
        let is_unlimited = !limits.infinite && !limits.has_fixed_limit() && time_left.is_none();
        let move_time = limits.move_time.or(is_unlimited.then_some(WITHOUT_LIMITS));
        let fixed = move_time.map(|time| time - overhead.min(time / 10));
        let Some(left) = time_left else {
            return Budget {
                target: None,
                deadline: fixed,
            };
        };

        let usable = left.saturating_sub(overhead);
        let moves_to_go = limits.moves_to_go.filter(|&moves| moves > 0);
        let share = moves_to_go.map_or(share, |moves| share.max(1.0 / f64::from(moves)));
        let spare = left
            .saturating_sub(overhead * OVERHEADS_IN_RESERVE)
            .max(usable / 32);
        let from_increment = (limits.increment[mover.index()] / 4 * 3).min(spare / 4);
        let most = if moves_to_go == Some(1) {
            usable / 10 * 9
        } else {
            spare / 2
        };
        let target = (spare.mul_f64(share.min(0.9)).saturating_add(from_increment)).min(most);
        let deadline = target.saturating_mul(3).min(most);
        Budget {
            target: Some(target),
            deadline: Some(fixed.map_or(deadline, |it| it.min(deadline))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn deadline(limits: &Limits) -> Option<Duration> {
        Budget::new(limits, Side::P1, ms(10), 0.05).deadline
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
