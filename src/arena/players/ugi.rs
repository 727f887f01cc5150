//! Playing a UGI engine, such as our own.

use super::{Answer, Dialect, Entrant, Fault, Link, Turn, parse_move};
use crate::{
    arena::game::set_up_fen,
    error::quoted,
    rules::{Move, Position, Side, mix},
    wire::replies::ugi::{self, Reply},
};

#[derive(Default)]
pub(super) struct Ugi {
    /// This game's `position` command so far, and the plies that it holds.
    told: Option<(String, usize)>,
    /// The engine's `Seed`, if it is for the referee to set.
    seed: Option<u64>,
    /// The reply that came with the engine's last move.
    expected: Option<Move>,
    /// While it ponders: the ply and the last move of the position that it was given.
    pondered: Option<(usize, Option<Move>)>,
}

impl Dialect for Ugi {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        let declared = handshake(link, "ugi")?;
        set_option(link, "Game", &entrant.game.to_string())?;
        if !declared.has_option("Game") {
            // An engine of one game may complain of the option.
            link.send("isready")?;
            link.wait_for(|line| (ugi::parse(line) == Reply::Ready).then_some(()))?;
        }
        if declared.is_tristone && entrant.config.option("Threads").is_none() {
            set_option(link, "Threads", "1")?;
        }
        self.seed = (declared.is_tristone && entrant.config.option("Seed").is_none()).then_some(0);
        if entrant.config.ponder && entrant.config.option("Ponder").is_none() {
            set_option(link, "Ponder", "true")?;
        }
        set_options(link, entrant, &declared)
    }

    /// A seed varies the steps of an opening rule. After them it would only cost strength.
    fn prepare(&mut self, link: &mut Link, _: &Entrant, turn: &Turn) -> Result<(), Fault> {
        let own = mix(turn.seed ^ turn.position.turn().index() as u64).max(1);
        let wanted = turn.position.step().map_or(0, |_| own);
        if self.seed.is_some_and(|it| it != wanted) {
            self.seed = Some(wanted);
            set_option(link, "Seed", &wanted.to_string())?;
            wait_until_ready(link)?;
        }
        Ok(())
    }

    fn new_game(&mut self, link: &mut Link, _: &Entrant) -> Result<(), Fault> {
        self.told = None;
        link.send("uginewgame")?;
        wait_until_ready(link)
    }

    fn choose(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<Answer, Fault> {
        let reached = (turn.position.ply(), turn.position.last_move());
        if self.pondered.take_if(|it| *it == reached).is_some() {
            link.send("ponderhit")?;
        } else {
            self.stop_pondering(link)?;
            let position = self.position_command(turn.position);
            link.send(&format!("{position}\ngo{}", limits(entrant, turn)))?;
        }
        let mut score = None;
        link.wait_for(|line| {
            match ugi::parse(line) {
                Reply::Score(latest) => score = Some(latest),
                Reply::BestMove(written) => {
                    self.expected = ugi::ponder_move(line).and_then(|it| it.parse().ok());
                    return Some(parse_move(written));
                }
                _ => {}
            }
            None
        })?
        .map(|played| Answer { played, score })
    }

    fn ponder(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<(), Fault> {
        let Some(expected) = self.expected.take().filter(|_| entrant.config.ponder) else {
            return Ok(());
        };
        // The seed that an opening rule has set must be taken back before the next search.
        let is_seeded = self.seed.is_some_and(|it| it != 0) || turn.position.step().is_some();
        let mut position = turn.position.clone();
        if is_seeded
            || position.play(expected).is_err()
            || position.outcome().is_some()
            || position.turn() == turn.position.turn()
            || position.plies().iter().nth_back(1).map(|it| it.0) != Some(position.turn())
        {
            return Ok(());
        }
        self.pondered = Some((position.ply(), position.last_move()));
        let limits = limits(
            entrant,
            &Turn {
                position: &position,
                ..*turn
            },
        );
        let before = self.position_command(turn.position);
        link.send(&format!("{before} {expected}\ngo ponder{limits}"))
    }

    fn end_game(&mut self, link: &mut Link, _: &Entrant) -> Result<(), Fault> {
        self.stop_pondering(link)
    }
}

/// The words of `go` for the clocks and all limits, each after a space.
fn limits(entrant: &Entrant, turn: &Turn) -> String {
    let mut words = String::new();
    if let Some(own) = turn.own_clock() {
        for side in Side::BOTH {
            let clock = turn.clocks[side.index()].unwrap_or(own);
            let (left, increment) = (clock.left.as_millis(), clock.increment.as_millis());
            words += &format!(" {side}time {left} {side}inc {increment}");
        }
    }
    if let Some(movetime) = entrant.config.movetime_ms {
        words += &format!(" movetime {movetime}");
    }
    words + &search_limits(entrant)
}

impl Ugi {
    /// The move that it then gives is for a position that never came.
    fn stop_pondering(&mut self, link: &mut Link) -> Result<(), Fault> {
        if self.pondered.take().is_some() {
            link.send("stop")?;
            link.wait_for(|line| matches!(ugi::parse(line), Reply::BestMove(_)).then_some(()))?;
        }
        Ok(())
    }

    fn position_command(&mut self, position: &Position) -> &str {
        let (command, plies) = self.told.get_or_insert_with(|| match set_up_fen(position) {
            Some(fen) => (format!("position fen {fen}"), 0),
            None => ("position startpos".into(), 0),
        });
        for written in &position.moves()[*plies..] {
            let lead = if *plies == 0 { " moves" } else { "" };
            *command += &format!("{lead} {written}");
            *plies += 1;
        }
        command
    }
}

/// What an engine says of itself.
#[derive(Default)]
pub(super) struct Declared {
    is_tristone: bool,
    options: Vec<String>,
}

impl Declared {
    fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|it| it.eq_ignore_ascii_case(name))
    }
}

pub(super) fn handshake(link: &mut Link, greeting: &str) -> Result<Declared, Fault> {
    link.send(greeting)?;
    let mut declared = Declared::default();
    loop {
        match ugi::parse(&link.line()?) {
            Reply::Name(name) => declared.is_tristone = name.to_lowercase().starts_with("tristone"),
            Reply::Option(name) => declared.options.push(name.trim().into()),
            Reply::Greeted => return Ok(declared),
            _ => {}
        }
    }
}

pub(super) fn set_option(link: &mut Link, name: &str, value: &str) -> Result<(), Fault> {
    match value {
        "" => link.send(&format!("setoption name {name}")),
        _ => link.send(&format!("setoption name {name} value {value}")),
    }
}

/// Sends the user's options. A mistyped one would quietly spoil a test, so it is not let pass.
pub(super) fn set_options(
    link: &mut Link,
    entrant: &Entrant,
    declared: &Declared,
) -> Result<(), Fault> {
    for (name, value) in entrant.options() {
        if !declared.has_option(name) {
            let (engine, name) = (quoted(&entrant.config.name), quoted(name));
            link.watch()
                .warn(format!("{engine} does not list an option {name}"));
        }
        set_option(link, name, value)?;
    }
    wait_until_ready(link)
}

pub(super) fn wait_until_ready(link: &mut Link) -> Result<(), Fault> {
    link.send("isready")?;
    link.wait_for(|line| match ugi::parse(line) {
        Reply::Ready => Some(Ok(())),
        Reply::Error => Some(Err(Fault::refusal(line))),
        _ => None,
    })?
}

/// The words of `go` for a depth and a node limit, each after a space.
pub(super) fn search_limits(entrant: &Entrant) -> String {
    let limits = [
        ("depth", entrant.config.depth),
        ("nodes", entrant.config.nodes),
    ];
    (limits.into_iter())
        .filter_map(|(name, limit)| Some(format!(" {name} {}", limit?)))
        .collect()
}
