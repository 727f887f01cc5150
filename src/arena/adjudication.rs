//! Ending a game early: at a limit on its length, or when both engines agree on its result.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{rules::Side, wire::replies::Score};

/// What is unset is left out of the journal, whose line of settings also names a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_plies: Option<u32>,
    #[serde(rename = "adjudicate_win", skip_serializing_if = "Option::is_none")]
    pub win: Option<Agreement>,
    #[serde(rename = "adjudicate_draw", skip_serializing_if = "Option::is_none")]
    pub draw: Option<Agreement>,
}

/// A bound on the scores that must hold for the last `moves` of each player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Agreement {
    pub score: u32,
    moves: u32,
    /// No game is ended before it has this many plies.
    plies: u32,
}

impl FromStr for Agreement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Agreement, Self::Err> {
        let numbers: Option<Vec<u32>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
        let (score, moves, plies) = match numbers.as_deref() {
            Some(&[score, moves @ (1..)]) => (score, moves, 0),
            Some(&[score, moves @ (1..), plies]) => (score, moves, plies),
            _ => {
                return Err("give SCORE,MOVES or SCORE,MOVES,PLIES in whole numbers, MOVES from 1");
            }
        };
        Ok(Agreement {
            score,
            moves,
            plies,
        })
    }
}

/// The winner, if there is one, and the journal's `reason`.
pub(super) type Ruling = (Option<Side>, &'static str);

impl Adjudication {
    pub(super) const AGREED: &str = "adjudicated";
    pub(super) const TOO_LONG: &str = "max-plies";

    pub fn needs_scores(&self) -> bool {
        self.win.or(self.draw).is_some()
    }

    /// Judges a running game by each player's own scores, the latest last.
    pub(super) fn judge(&self, plies: usize, scores: &[Vec<Option<Score>>; 2]) -> Option<Ruling> {
        let holds = |agreement: Option<Agreement>, fits: &dyn Fn(Side, Score, i64) -> bool| {
            agreement.is_some_and(|it| {
                let agrees = |side: &Side| {
                    let latest = scores[side.index()].iter().rev().map_while(|it| *it);
                    let mut streak = latest.take_while(|&own| fits(*side, own, it.score.into()));
                    streak.nth(it.moves as usize - 1).is_some()
                };
                plies >= it.plies as usize && Side::BOTH.iter().all(agrees)
            })
        };
        let is_winning = |winner: &Side| {
            holds(self.win, &|side, own, bound| {
                lead(if side == *winner { own } else { -own }).is_some_and(|it| it >= bound)
            })
        };
        let is_level = |_, own, bound| lead(own).is_some_and(|it| it.abs() <= bound);
        if let Some(winner) = Side::BOTH.into_iter().find(is_winning) {
            Some((Some(winner), Self::AGREED))
        } else if holds(self.draw, &is_level) {
            Some((None, Self::AGREED))
        } else {
            let is_too_long = self.max_plies.is_some_and(|most| plies >= most as usize);
            is_too_long.then_some((None, Self::TOO_LONG))
        }
    }
}

/// A mate is beyond every bound. `mate 0` does not say whose it is.
fn lead(score: Score) -> Option<i64> {
    match score {
        Score::Centi(centi) => Some(centi.into()),
        Score::Mate { mate: 0 } => None,
        Score::Mate { mate } => Some(i64::from(mate.signum()) * i64::MAX),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_players_must_agree_for_long_enough() {
        let rules = Adjudication {
            max_plies: Some(30),
            win: "500,2".parse().ok(),
            draw: "10,2,20".parse().ok(),
        };
        let won = |side| Some((Some(side), Adjudication::AGREED));
        let drawn = |reason| Some((None, reason));
        for (plies, scores, ruling) in [
            (6, "[[0, 500, 900], [0, -500, -600]]", won(Side::P1)),
            (
                30,
                r#"[[-500, {"mate": -3}], [{"mate": 4}, 500]]"#,
                won(Side::P2),
            ),
            (6, "[[900, 900, 900], [-900, -499, -900]]", None),
            (6, "[[900, 900], [900, 900]]", None),
            (6, "[[900, null, 900], [-900, -900, -900]]", None),
            (3, "[[900, 900], [-900]]", None),
            (19, "[[0, 0], [0, 0]]", None),
            (20, "[[10, -10], [0, 3]]", drawn(Adjudication::AGREED)),
            (20, r#"[[0, 0], [0, {"mate": 0}]]"#, None),
            (20, r#"[[0, 0], [0, {"mate": 1}]]"#, None),
            (29, "[[0, 11], [0, 0]]", None),
            (30, "[[0, 11], [0, 0]]", drawn(Adjudication::TOO_LONG)),
        ] {
            let parsed = serde_json::from_str(scores).unwrap();
            assert_eq!(rules.judge(plies, &parsed), ruling, "{plies} {scores}");
            assert_eq!(Adjudication::default().judge(plies, &parsed), None);
        }
    }
}
