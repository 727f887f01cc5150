//! How much of its usual time a move deserves, by how its search has gone so far.

use std::time::Duration;

use super::root::RootMove;

/// What each sign of doubt adds to the logarithm of a move's time, in hundredths.
pub(crate) struct Pacing {
    pub base: i32,
    /// For the share of the nodes that went to other moves than the best.
    pub rivals: i32,
    /// For each change of the best move, the more the later it came.
    pub changes: i32,
    /// For each 100 points that the score has fallen.
    pub fall: i32,
    /// Taken off for each 100 points that the score is from level, since less is then at stake.
    pub lead: i32,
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

pub(super) struct Pace<A>(Vec<Pass<A>>);

impl<A> Default for Pace<A> {
    fn default() -> Self {
        Pace(Vec::new())
    }
}

impl<A: Copy + Eq + std::fmt::Debug> Pace<A> {
    /// Notes a pass, and gives the part of the target after which no other should begin.
    pub fn part_of_target(
        &mut self,
        moves: &[RootMove<A>],
        elapsed: Duration,
        pacing: &Pacing,
    ) -> f64 {
        let (best, score) = (moves[0].action, moves[0].value.score);
        let elapsed = elapsed.as_secs_f64().max(1e-6);
        self.0.push(Pass {
            elapsed,
            best,
            score,
        });
        let nodes: u64 = moves.iter().map(|it| it.nodes).sum();
        let rivals = 1.0 - moves[0].nodes as f64 / nodes.max(1) as f64;
        let changes = self.0.windows(2).filter(|it| it[0].best != it[1].best);
        let changes: f64 = changes.map(|it| it[1].elapsed / elapsed).sum();
        let earlier = self.0.iter().rfind(|it| it.elapsed < elapsed / 3.0);
        let fall = earlier.map_or(0, |it| (it.score - score).clamp(0, LARGEST_FALL));
        log::debug!(
            "pass {nodes} {best:?} {score} rivals {rivals:.3} changes {changes:.3} fall {fall}"
        );
        let terms = [
            (pacing.base, 1.0),
            (pacing.rivals, rivals),
            (pacing.changes, changes.min(MOST_CHANGES)),
            (pacing.fall, f64::from(fall) / 100.0),
            (
                -pacing.lead,
                f64::from(score.abs().min(LARGEST_LEAD)) / 100.0,
            ),
        ];
        let hundredths = terms.map(|(weight, sign)| f64::from(weight) * sign);
        (hundredths.iter().sum::<f64>() / 100.0).exp()
    }
}
