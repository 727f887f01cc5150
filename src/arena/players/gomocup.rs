//! Playing a Gomocup (pbrain) engine.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use super::{Answer, Dialect, Entrant, Fault, Link, Turn, not_a_move, swap2};
use crate::{
    rules::{Cell, GameSpec, Move, Point, Position},
    wire::{
        gomocup::{Coordinates, rule_bits},
        replies::gomocup::{self, Reply},
    },
};

/// Engines give all that they are allowed to a hash table, and clear it on their first move.
const MAX_MEMORY: u64 = 64 << 20;
/// The `time_left` of a game without a clock.
const ENDLESS_MS: u64 = i32::MAX as u64;
const ASK_AGAIN_AFTER: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Gomocup {
    size: u8,
    has_moved: bool,
    answers_about: bool,
    /// The rest of an answer to `SWAP2BOARD`, which makes several moves.
    promised: VecDeque<Move>,
}

impl Dialect for Gomocup {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        if let GameSpec::Gomoku { size, .. } = entrant.game {
            self.size = size;
        }
        link.end_lines_with("\r\n");
        link.send("ABOUT")?;
        self.new_game(link, entrant)
    }

    /// `START` every time: not all engines know `RESTART`, and PentaZen's `BOARD` keeps old stones.
    fn new_game(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        self.has_moved = false;
        self.promised.clear();
        self.wait_until_listening(link)?;
        link.send(&format!("START {}", self.size))?;
        loop {
            let line = link.line()?;
            match gomocup::parse(&line) {
                Reply::Ok => return link.send(&settings(entrant).join("\n")),
                Reply::Error => return Err(Fault::refusal(&line)),
                reply => self.answers_about |= reply == Reply::About,
            }
        }
    }

    fn prepare(&mut self, link: &mut Link, _: &Entrant, _: &Turn) -> Result<(), Fault> {
        self.wait_until_listening(link)
    }

    fn choose(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<Answer, Fault> {
        let left = (turn.own_clock()).map_or(ENDLESS_MS, |clock| clock.left.as_millis() as u64);
        let time_left = info(entrant, "time_left", left.min(ENDLESS_MS));
        // White's stone that comes with its choice is promised too, though the opening is over.
        if self.promised.is_empty() && turn.position.step().is_some() {
            link.send(&format!(
                "{time_left}\n{}",
                swap2::request(turn.position, self.size)
            ))?;
            self.promised = swap2::answer(link, turn.position, self.size)?.into();
        }
        if let Some(played) = self.promised.pop_front() {
            return Ok(Answer {
                played,
                score: None,
            });
        }
        let request = match turn.position.last_move().and_then(Move::placement) {
            Some(last) if self.has_moved => format!("TURN {}", Coordinates::of(last, self.size)),
            _ => self.whole_board(turn.position),
        };
        self.has_moved = true;
        link.send(&format!("{time_left}\n{request}"))?;
        let mut score = None;
        loop {
            let line = link.line()?;
            match gomocup::parse(&line) {
                Reply::Score(latest) => score = Some(latest),
                Reply::Error => return Err(Fault::refusal(&line)),
                // The engine has yet to play it, and answers `PLAY` with the move that counts.
                Reply::Suggestion(written) => {
                    let point = Coordinates::parse(written).ok_or_else(|| not_a_move(written))?;
                    link.send(&format!("PLAY {point}"))?;
                }
                Reply::Move(written) => {
                    let point = Coordinates::parse(written).and_then(|it| it.point(self.size));
                    let played = Move::place(point.ok_or_else(|| not_a_move(written))?);
                    return Ok(Answer { played, score });
                }
                Reply::Ok | Reply::About | Reply::Swap | Reply::Unknown | Reply::Other => {}
            }
        }
    }

    /// Any command ends an engine's pondering.
    fn end_game(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        match entrant.config.ponder {
            true => self.wait_until_listening(link),
            false => Ok(()),
        }
    }

    fn farewell(&self) -> &'static str {
        "END"
    }
}

impl Gomocup {
    /// Rapfi throws input away until a moment after it has printed its move, so `ABOUT` is sent
    /// until it is answered. That also keeps the work of `INFO` off the first move's clock.
    fn wait_until_listening(&self, link: &mut Link) -> Result<(), Fault> {
        if !self.answers_about {
            return Ok(());
        }
        for attempt in 1.. {
            link.send("ABOUT")?;
            let moment = Instant::now() + ASK_AGAIN_AFTER * attempt;
            while let Some(line) = link.line_before(moment)? {
                match gomocup::parse(&line) {
                    Reply::About => return Ok(()),
                    Reply::Error => return Err(Fault::refusal(&line)),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// The stones go in playing order, since PentaZen ignores their colours.
    fn whole_board(&self, position: &Position) -> String {
        let played: Vec<Point> = position.stones().iter().filter_map(|it| it.to).collect();
        let points =
            (0..self.size).flat_map(|row| (0..self.size).map(move |it| Point::new(it, row)));
        let mut stones = Vec::new();
        for (field, side) in [(1, position.turn()), (2, position.turn().other())] {
            let is_owned =
                |point: &Point| position.cell(*point) == Some(Cell::Piece(position.colour(side)));
            let mut owned: Vec<Point> = points.clone().filter(is_owned).collect();
            owned.sort_by_key(|point| played.iter().position(|it| it == point));
            let from_last = owned.into_iter().rev().enumerate();
            stones.extend(from_last.map(|(age, point)| (age, field, point)));
        }
        if stones.is_empty() {
            return "BEGIN".into();
        }
        stones.sort_by_key(|&(age, field, _)| (std::cmp::Reverse(age), field));
        let lines: String = (stones.iter())
            .map(|&(_, field, point)| format!("{},{field}\n", Coordinates::of(point, self.size)))
            .collect();
        format!("BOARD\n{lines}DONE")
    }
}

/// An `INFO` line, with the user's value if there is an option of that name.
fn info(entrant: &Entrant, key: &str, value: u64) -> String {
    match entrant.config.option(key) {
        Some(chosen) => format!("INFO {key} {chosen}"),
        None => format!("INFO {key} {value}"),
    }
}

fn settings(entrant: &Entrant) -> Vec<String> {
    let config = &entrant.config;
    let rule = match entrant.game {
        GameSpec::Gomoku { rule, .. } => Some(rule_bits(rule) as u64),
        _ => None,
    };
    // An engine that searches to a depth is told of the timeout too, with room to spare.
    let turn_ms = (config.movetime_ms.or(config.tc.map(|tc| tc.base_ms)))
        .unwrap_or(config.allowance(None).as_millis() as u64 * 9 / 10);
    let standard = [
        ("rule", rule),
        ("max_memory", Some(MAX_MEMORY)),
        ("thread_num", Some(1)),
        ("timeout_match", Some(config.tc.map_or(0, |tc| tc.base_ms))),
        ("timeout_turn", Some(turn_ms)),
        ("time_increment", config.tc.map(|tc| tc.increment_ms)),
        ("max_depth", config.depth),
        ("max_node", config.nodes),
        ("pondering", config.ponder.then_some(1)),
    ];
    let standard = (standard.into_iter())
        .filter(|(key, _)| config.option(key).is_none())
        .filter_map(|(key, value)| Some(info(entrant, key, value?)));
    let chosen = entrant.options().map(|(key, _)| info(entrant, key, 0));
    standard.chain(chosen).collect()
}
