//! The judgements of a whole game, and what they add up to for each side.

use super::judgement::{Judgement, judge_last_move};
use crate::{
    engine::Engine,
    error::Result,
    protocol::scores::discs,
    record::{Mark, Record},
    rules::{GameSpec, Side},
    search::Limits,
};

pub(super) struct Review {
    /// Which game of its file it is.
    pub number: usize,
    pub record: Record,
    pub judged: Vec<Judgement>,
}

#[derive(serde::Serialize)]
pub(super) struct Summary {
    mistakes: usize,
    blunders: usize,
    /// Only in Reversi.
    #[serde(skip_serializing_if = "Option::is_none")]
    discs_lost: Option<f64>,
}

impl Review {
    pub fn new(
        number: usize,
        record: Record,
        engine: &mut Engine,
        limits: &Limits,
        on_move: impl Fn(),
    ) -> Result<Review> {
        engine.new_game(record.position.clone());
        let judged = (0..record.position.ply()).map(|_| judge_last_move(engine, limits));
        let mut judged = judged.inspect(|_| on_move()).collect::<Result<Vec<_>>>()?;
        judged.reverse();
        Ok(Review {
            number,
            record,
            judged,
        })
    }

    pub fn spec(&self) -> GameSpec {
        self.record.position.spec()
    }

    pub fn summary(&self, side: Side) -> Summary {
        let own = || self.judged.iter().filter(|it| it.mover == side);
        let count = |mark| own().filter(|it| it.mark == Some(mark)).count();
        let lost = own().fold(0.0, |sum, it| {
            sum + (discs(it.best.score) - discs(it.score)).max(0.0)
        });
        Summary {
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
            discs_lost: (self.spec() == GameSpec::Reversi).then(|| (lost * 10.0).round() / 10.0),
        }
    }

    /// Such as `Black (Ann)`, or under an opening rule `Player 1, White (Ann)`.
    pub fn player(&self, side: Side) -> String {
        let (spec, position) = (self.spec(), &self.record.position);
        let mut text = spec.side_name(side).to_owned();
        if spec.opening().is_some() && position.step().is_none() {
            text += &format!(", {}", spec.colour_name(position.colour(side)));
        }
        match self.record.names[side.index()].as_str() {
            "" => text,
            name => format!("{text} ({name})"),
        }
    }

    /// A line for each side.
    pub fn summaries(&self) -> [String; 2] {
        Side::BOTH.map(|side| {
            let Summary {
                mistakes,
                blunders,
                discs_lost,
            } = self.summary(side);
            let lost = discs_lost
                .map(|it| format!(", discs lost {it:.1}"))
                .unwrap_or_default();
            format!(
                "{}: mistakes {mistakes}, blunders {blunders}{lost}",
                self.player(side)
            )
        })
    }
}
