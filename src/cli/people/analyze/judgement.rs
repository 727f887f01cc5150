//! Judging the moves of a game against the engine's own.

use crate::{
    engine::Engine,
    error::Result,
    protocol::scores::{chances, discs},
    record::Mark,
    rules::{GameSpec, Move, Side, gomoku::Step},
    search::{Limits, Line, Score},
};

/// The chances of winning that a mistake and a blunder throw away, at least.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.35;
/// In Reversi the margin counts even when the winner is settled.
const MISTAKE_DISCS: f64 = 8.0;

/// Both scores are for the mover.
pub(super) struct Judgement {
    pub mover: Side,
    /// The opening rule's, until the opening is over.
    pub step: Option<Step>,
    pub played: Move,
    pub score: Score,
    /// Whether that score is the book's.
    pub is_from_book: bool,
    pub best: Line,
    pub mark: Option<Mark>,
}

impl Judgement {
    /// Such as `mistake`, or `book` for a move from the book that is none.
    pub fn remark(&self) -> Option<&'static str> {
        (self.mark.map(Mark::word)).or(self.is_from_book.then_some("book"))
    }

    /// Such as `h8?`, or `offer h8`, which the point alone does not show.
    pub fn label(&self) -> String {
        let step = self
            .step
            .filter(|it| matches!(it, Step::Offer | Step::Pick));
        let verb = step.map(|it| format!("{} ", it.name())).unwrap_or_default();
        format!("{verb}{}{}", self.played, self.mark.map_or("", Mark::sign))
    }
}

/// Takes back the engine's last move and judges it. Going backwards lets the hash table carry
/// what happened later in the game to the positions that led there.
pub(super) fn judge_last_move(engine: &mut Engine, limits: &Limits) -> Result<Judgement> {
    let played = engine.position().last_move().unwrap_or(Move::PASS);
    engine.position_mut().undo(1)?;
    let (spec, mover) = (engine.position().spec(), engine.position().turn());
    let mut best = engine.search(limits)?;
    let (mut score, mut is_from_book) = (best.score, best.is_from_book);
    if best.moves[0] != played {
        let only_played = Limits {
            search_moves: vec![played],
            ..limits.clone()
        };
        let line = engine.search(&only_played)?;
        (score, is_from_book) = (line.score, line.is_from_book);
        if merit(score) >= merit(best.score) {
            best = line;
        }
    }
    Ok(Judgement {
        mover,
        step: engine.position().step(),
        played,
        score,
        is_from_book,
        mark: mark(best.score, score, spec),
        best,
    })
}

/// Orders scores: a quick win first, and a slow loss before a quick one.
fn merit(score: Score) -> i32 {
    match score {
        Score::Mate(plies) => plies.signum() * (i32::MAX - plies.abs()),
        Score::Estimate(units) | Score::Exact(units) => units,
    }
}

fn mark(best: Score, played: Score, spec: GameSpec) -> Option<Mark> {
    let lost = chances(best, spec) - chances(played, spec);
    let forced = |score| match score {
        Score::Mate(plies) => plies.signum(),
        _ => 0,
    };
    let drops_discs = spec == GameSpec::Reversi && discs(best) - discs(played) >= MISTAKE_DISCS;
    if lost >= BLUNDER {
        Some(Mark::Blunder)
    } else {
        (lost >= MISTAKE || forced(played) < forced(best) || drops_discs).then_some(Mark::Mistake)
    }
}

#[cfg(test)]
mod tests {
    use super::{Mark::*, Score::*, *};

    #[test]
    fn a_mark_follows_what_the_move_threw_away() {
        let (gomoku, reversi) = (GameSpec::GOMOKU, GameSpec::Reversi);
        for (best, played, spec, expected) in [
            (Estimate(20), Estimate(-20), gomoku, None),
            (Estimate(0), Mate(-4), gomoku, Some(Blunder)),
            (Mate(1), Estimate(5000), gomoku, Some(Mistake)),
            (Mate(1), Mate(9), gomoku, None),
            (Mate(-8), Mate(-2), gomoku, None),
            (Exact(200), Exact(-200), reversi, Some(Blunder)),
            (Exact(3000), Exact(2800), reversi, None),
            (Exact(3000), Exact(1000), reversi, Some(Mistake)),
        ] {
            assert_eq!(mark(best, played, spec), expected, "{best:?} {played:?}");
        }
    }
}
