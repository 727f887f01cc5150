//! How much of its usual time a move deserves, by how its search has gone so far.

use std::time::Duration;

use super::root::RootMove;
use crate::rules::Move;

/// What each sign of doubt adds to the logarithm of a move's time, in hundredths.
pub(crate) struct Pacing {
    pub base: i32,
    /// For the share of the nodes that went to other moves than the best.
    pub rivals: i32,
    /// For each change of the best move, the more the later it came.
    pub changes: i32,
    /// For a best move that the last search did not foresee, and so has done no work on.
    pub surprise: i32,
    /// For each 100 points that the score has fallen.
    pub fall: i32,
    /// Taken off for each 100 points that the score is from level, since less is then at stake.
    pub lead: i32,
    /// Taken off when the next pass is a solve, which may cost several times all earlier passes.
    pub solve: i32,
}

/// What is known beyond the passes so far.
pub(super) struct Outlook {
    /// What the last search's line has in this position, if the game has followed it.
    pub foreseen: Option<Move>,
    pub solves_next: bool,
}

/// Larger falls and leads count as this many points.
const LARGEST_FALL: i32 = 200;
const LARGEST_LEAD: i32 = 1000;
const MOST_CHANGES: f64 = 2.0;

struct Pass<A> {
    elapsed: f64,
    best: A,
    score: i32,
}

pub(super) struct Pace<A> {
    passes: Vec<Pass<A>>,
}

impl<A: Copy + Eq + Into<Move>> Pace<A> {
    pub fn new() -> Self {
        Pace { passes: Vec::new() }
    }

    /// Notes a pass, and gives the part of the target after which no other should begin.
    pub fn part_of_target(
        &mut self,
        moves: &[RootMove<A>],
        elapsed: Duration,
        outlook: &Outlook,
        pacing: &Pacing,
    ) -> f64 {
        let (best, score) = (moves[0].action, moves[0].value.score);
        let elapsed = elapsed.as_secs_f64().max(1e-6);
        self.passes.push(Pass {
            elapsed,
            best,
            score,
        });
        let nodes: u64 = moves.iter().map(|it| it.nodes).sum();
        let rivals = 1.0 - moves[0].nodes as f64 / nodes.max(1) as f64;
        let changes = self.passes.windows(2).filter(|it| it[0].best != it[1].best);
        let changes: f64 = changes.map(|it| it[1].elapsed / elapsed).sum();
        let earlier = self.passes.iter().rfind(|it| it.elapsed < elapsed / 3.0);
        let fall = earlier.map_or(0, |it| (it.score - score).clamp(0, LARGEST_FALL));
        let surprise = outlook.foreseen != Some(best.into());
        log::debug!(
            "rivals {rivals:.3} changes {changes:.3} surprise {surprise} fall {fall} score {score}"
        );
        let terms = [
            (pacing.base, 1.0),
            (pacing.rivals, rivals),
            (pacing.changes, changes.min(MOST_CHANGES)),
            (pacing.surprise, f64::from(surprise)),
            (pacing.fall, f64::from(fall) / 100.0),
            (
                -pacing.lead,
                f64::from(score.abs().min(LARGEST_LEAD)) / 100.0,
            ),
            (-pacing.solve, f64::from(outlook.solves_next)),
        ];
        let hundredths = terms.map(|(weight, sign)| f64::from(weight) * sign);
        (hundredths.iter().sum::<f64>() / 100.0).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Value;

    const PACING: Pacing = Pacing {
        base: -50,
        rivals: 100,
        changes: 30,
        surprise: 70,
        fall: 20,
        lead: 10,
        solve: 80,
    };

    /// The hundredths after passes of (milliseconds, best move, score), with a quarter of the
    /// nodes spent on a rival.
    fn hundredths(outlook: &Outlook, passes: &[(u64, Move, i32)]) -> i32 {
        let mut pace = Pace::new();
        let mut part = 0.0;
        for &(elapsed, best, score) in passes {
            let moves = [300, 100].map(|nodes| RootMove {
                nodes,
                value: Value::estimate(score),
                ..RootMove::new(best)
            });
            part = pace.part_of_target(&moves, Duration::from_millis(elapsed), outlook, &PACING);
        }
        (part.ln() * 100.0).round() as i32
    }

    #[test]
    fn each_sign_adds_its_weight() {
        let [a, b]: [Move; 2] = ["h8", "h9"].map(|it| it.parse().unwrap());
        let outlook = |foreseen, solves_next| Outlook {
            foreseen,
            solves_next,
        };
        let (usual, steady) = (outlook(Some(a), false), [(1, a, 0), (9, a, 0)]);
        let calm = -50 + 25;
        assert_eq!(hundredths(&usual, &steady), calm);
        assert_eq!(hundredths(&outlook(Some(b), false), &steady), calm + 70);
        assert_eq!(hundredths(&outlook(None, false), &steady), calm + 70);
        assert_eq!(hundredths(&outlook(Some(a), true), &steady), calm - 80);
        assert_eq!(hundredths(&usual, &[(1, b, 0), (9, a, 0)]), calm + 30);
        let early_change = [(1, b, 0), (3, a, 0), (9, a, 0)];
        assert_eq!(hundredths(&usual, &early_change), calm + 10);
        assert_eq!(hundredths(&usual, &[(1, a, 100), (9, a, 0)]), calm + 20);
        assert_eq!(hundredths(&usual, &[(1, a, 0), (9, a, 300)]), calm - 30);
    }
}
