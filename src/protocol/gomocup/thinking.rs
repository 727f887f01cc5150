//! Choosing the engine's next stone, and showing Yixin-Board the search.

use std::{io, time::Instant};

use super::Gomocup;
use crate::{
    error::Result,
    protocol::{Exit, link::Link, say, scores},
    rules::{GameSpec, Move},
    search::{Balance, Limits, Line, Score},
};

/// Every scored move is marked on Yixin-Board, but only the best few go to its log.
const LOGGED_LINES: usize = 5;

impl Gomocup {
    /// Chooses and plays a move, scoring so many `lines`, or the stones of a `balance`.
    pub(super) fn think(
        &mut self,
        lines: usize,
        balance: Option<Balance>,
        link: &mut Link,
    ) -> Result<Result<String>, Exit> {
        let started = Instant::now();
        let position = match self.position() {
            Ok(position) => position,
            Err(error) => return Ok(Err(error)),
        };
        let mut limits = Limits {
            balance,
            ..self.settings.limits()
        };
        let mut open = position.legal_moves();
        let mut choices = open.len();
        open.retain(|it| {
            it.to
                .is_none_or(|to| !self.blocked.contains(&self.coordinates(to)))
        });
        // With every point blocked the host still waits for a move.
        if (1..choices).contains(&open.len()) {
            (choices, limits.search_moves) = (open.len(), open);
        }
        let report = |line: &Line| self.report(line, lines.min(choices), position.spec());
        let best = link.search(self, &position, lines, &limits, report)?;
        self.settings.spend(started.elapsed());
        Ok(best.and_then(|best| {
            let count = balance.map_or(1, |it| it.stones.into());
            let mut played = Vec::new();
            for point in best.moves.iter().take(count).filter_map(|it| it.to) {
                let at = self.coordinates(point);
                self.stones_mut()?.play(at)?;
                played.push(at.to_string());
            }
            Ok(played.join(" "))
        }))
    }

    /// Only Yixin-Board shows a search. Other hosts get the move alone.
    fn report(&self, line: &Line, lines: usize, spec: GameSpec) -> io::Result<()> {
        if !self.is_yixin {
            return Ok(());
        }
        let points = line.moves.iter().copied().filter_map(Move::placement);
        let points: Vec<String> = points.map(|it| self.coordinates(it).to_string()).collect();
        let score = match line.score {
            Score::Mate(plies) => format!("{}M{}", if plies > 0 { '+' } else { '-' }, plies.abs()),
            Score::Estimate(units) | Score::Exact(units) => units.to_string(),
        };
        let lines = [
            format!("INFO PV {}", line.rank - 1),
            format!("INFO NUMPV {lines}"),
            format!("INFO DEPTH {}", line.depth),
            format!("INFO EVAL {score}"),
            format!("INFO WINRATE {:.3}", scores::chances(line.score, spec)),
            format!("INFO BESTLINE {}", points.join(" ")),
            "INFO PV DONE".into(),
            format!("MESSAGE {}", scores::summary(line, line.effort, spec)),
        ];
        let shown = lines.len() - usize::from(line.rank > LOGGED_LINES);
        say(&lines[..shown].join("\n"))
    }
}
