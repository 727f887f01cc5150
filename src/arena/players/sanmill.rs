//! Playing Sanmill, whose UCI makes a capture a move of its own.

use std::time::{Duration, Instant};

use super::{Answer, Dialect, Entrant, Fault, Link, Turn, parse_move, ugi as uci};
use crate::{
    rules::{
        AnyHistory, GameSpec, Move, Position, Side,
        chengsan::{Rule, geometry},
    },
    wire::replies::{
        Score,
        ugi::{self, Reply},
    },
};

/// Its defaults play a casual game.
const FULL_STRENGTH: [(&str, &str); 8] = [
    ("SkillLevel", "30"),
    ("Algorithm", "2"),
    ("Shuffling", "false"),
    ("DrawOnHumanExperience", "false"),
    ("DeveloperMode", "false"),
    ("AiIsLazy", "false"),
    ("IDSEnabled", "true"),
    ("MoveTimeMs", "0"),
];
const MARKERS: [(&str, &str); 2] = [
    ("MillFormationActionInPlacingPhase", "4"),
    ("MayFly", "false"),
];
const DIAGONALS: [(&str, &str); 3] = [
    ("PiecesCount", "12"),
    ("HasDiagonalLines", "true"),
    ("IsDefenderMoveFirst", "true"),
];
/// Sanmill overruns its own time limits, so the referee shares out its clock and stops it.
const MOVES_TO_PLAN_FOR: u32 = 30;

/// The extra time for choosing a capture, after a move that was given `turn`.
pub(in crate::arena) fn capture_time(turn: Duration) -> Duration {
    turn / 4
}

pub(super) struct Sanmill {
    /// The game as far as `moves` tells it.
    told: Position,
    moves: String,
}

impl Dialect for Sanmill {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        let declared = uci::handshake(link, "uci")?;
        let mut options = FULL_STRENGTH.to_vec();
        if let GameSpec::Chengsan { rule } = entrant.game {
            options.extend(MARKERS.iter().filter(|_| rule.has_markers()));
            options.extend(DIAGONALS.iter().filter(|_| rule == Rule::Twelve));
        }
        for (name, value) in options {
            uci::set_option(link, name, value)?;
        }
        uci::set_options(link, entrant, &declared)
    }

    fn new_game(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        *self = Sanmill::new(entrant.game);
        link.send("ucinewgame")?;
        uci::wait_until_ready(link)
    }

    fn prepare(&mut self, _: &mut Link, _: &Entrant, turn: &Turn) -> Result<(), Fault> {
        for &played in &turn.position.moves()[self.told.ply()..] {
            let mover = self.told.turn();
            let replayed = self.told.play(played);
            if replayed.is_err() || (played.takes.is_none() && self.closed_mill(mover, played)) {
                return Err(Fault::Unsupported(format!(
                    "Sanmill has no mill without a capture, as {played} is"
                )));
            }
            self.moves += &format!(" {played}").replace('x', " x");
        }
        Ok(())
    }

    fn choose(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<Answer, Fault> {
        let share = (turn.own_clock())
            .map(|clock| (clock.left / MOVES_TO_PLAN_FOR + clock.increment).min(clock.left / 2));
        let movetime = entrant.config.movetime_ms.map(Duration::from_millis);
        let time = share.into_iter().chain(movetime).min();
        let (mut written, score) = search(link, entrant, &self.moves, time)?;
        let step = parse_move(&written)?;
        let takes_after =
            |it: &Move| it.takes.is_some() && (it.from, it.to) == (step.from, step.to);
        if turn.position.legal_moves().iter().any(takes_after) {
            let moves = format!("{} {written}", self.moves);
            written += &search(link, entrant, &moves, time.map(capture_time))?.0;
        }
        Ok(Answer {
            played: parse_move(&written)?,
            // Sanmill scores for the first player, whoever moves.
            score: score.map(|it| {
                if turn.position.turn() == Side::P1 {
                    it
                } else {
                    -it
                }
            }),
        })
    }
}

impl Sanmill {
    pub fn new(game: GameSpec) -> Sanmill {
        Sanmill {
            told: Position::start(game),
            moves: String::new(),
        }
    }

    fn closed_mill(&self, mover: Side, played: Move) -> bool {
        let AnyHistory::Chengsan(history) = &self.told.history else {
            return false;
        };
        let board = history.board();
        let mills = geometry::mill_points(board.rule(), board.pieces(mover));
        (played.to.and_then(geometry::bit_at)).is_some_and(|bit| mills >> bit & 1 == 1)
    }
}

/// One `go`, stopped after `time`. The first `bestmove` counts: if the search had ended by itself,
/// `stop` prints a second.
fn search(
    link: &mut Link,
    entrant: &Entrant,
    moves: &str,
    time: Option<Duration>,
) -> Result<(String, Option<Score>), Fault> {
    let stop_at = time.map(|time| Instant::now() + time);
    let limits = uci::search_limits(entrant);
    let limits = if limits.is_empty() {
        " infinite"
    } else {
        &limits
    };
    link.send(&format!("position startpos moves{moves}\ngo{limits}"))?;
    let (mut found, mut is_stopped) = (None, false);
    loop {
        let line = match stop_at.filter(|_| !is_stopped) {
            Some(moment) => link.line_before(moment)?,
            None => Some(link.line()?),
        };
        let Some(line) = line else {
            link.send("stop\nisready")?;
            is_stopped = true;
            continue;
        };
        let score = match ugi::parse(&line) {
            Reply::Text(text) if text.starts_with("illegal move") => {
                return Err(Fault::Unsupported(format!("Sanmill says: {text}")));
            }
            Reply::Ready => {
                is_stopped = false;
                None
            }
            // The sign of its mate scores is often wrong.
            Reply::Score(Score::Mate { .. }) => None,
            Reply::Score(score) => Some(score),
            _ => None,
        };
        found = found.or(ugi::trailing_best_move(&line).map(|it| (it.to_owned(), score)));
        match found {
            Some((written, _)) if written == "draw" => {
                return Err(Fault::Unsupported(
                    "Sanmill counts the game as drawn".into(),
                ));
            }
            Some(found) if !is_stopped => return Ok(found),
            _ => {}
        }
    }
}
