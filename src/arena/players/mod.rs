//! A running engine that can be asked for moves, whichever protocol it speaks.

mod gomocup;
mod gtp;
mod nboard;
mod sanmill;
mod swap2;
mod ugi;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
pub(super) use sanmill::capture_time;

use super::{
    config::{EngineConfig, Protocol},
    entrant::Entrant,
    fault::Fault,
    link::Link,
    watch::Watch,
};
use crate::{
    error::quoted,
    rules::{Move, Position},
    wire::replies::Score,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub left: Duration,
    pub increment: Duration,
}

impl Clock {
    pub fn new(config: &EngineConfig) -> Option<Clock> {
        config.tc.map(|tc| Clock {
            left: Duration::from_millis(tc.base_ms),
            increment: Duration::from_millis(tc.increment_ms),
        })
    }
}

/// A request for a move.
pub(super) struct Turn<'a> {
    pub position: &'a Position,
    /// The clocks of `p1` and `p2`.
    pub clocks: [Option<Clock>; 2],
    /// The game's own, for the steps of an opening rule.
    pub seed: u64,
}

impl Turn<'_> {
    fn own_clock(&self) -> Option<Clock> {
        self.clocks[self.position.turn().index()]
    }
}

pub(super) struct Answer {
    pub played: Move,
    pub score: Option<Score>,
}

/// The referee's half of a protocol. Only `choose` is charged to the engine's clock.
trait Dialect: Send {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault>;

    fn new_game(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault>;

    /// Tells the engine the position, in protocols where that takes a reply.
    fn prepare(&mut self, _: &mut Link, _: &Entrant, _: &Turn) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<Answer, Fault>;

    /// Lets the engine think on the opponent's time, in the position after its own move.
    fn ponder(&mut self, _: &mut Link, _: &Entrant, _: &Turn) -> Result<(), Fault> {
        Ok(())
    }

    /// Leaves the engine idle.
    fn end_game(&mut self, _: &mut Link, _: &Entrant) -> Result<(), Fault> {
        Ok(())
    }

    fn farewell(&self) -> &'static str {
        "quit"
    }
}

pub(super) struct Player<'a> {
    pub entrant: &'a Entrant,
    link: Link,
    dialect: Box<dyn Dialect>,
}

impl<'a> Player<'a> {
    /// Starts the engine and greets it. An error carries the engine's stderr.
    pub fn start(entrant: &'a Entrant, watch: &Arc<Watch>) -> anyhow::Result<Player<'a>> {
        let config = &entrant.config;
        let failed = || format!("the engine {} cannot start", quoted(&config.name));
        let command = entrant.command().with_context(failed)?;
        let program = command.get_program().display().to_string();
        let link = Link::open(command, &config.name, watch.clone());
        let mut link = link.context(program).with_context(failed)?;
        let mut dialect: Box<dyn Dialect> = match config.proto {
            Protocol::Ugi => Box::<ugi::Ugi>::default(),
            Protocol::Gomocup => Box::<gomocup::Gomocup>::default(),
            Protocol::Gtp => Box::<gtp::Gtp>::default(),
            Protocol::Nboard => Box::<nboard::Nboard>::default(),
            Protocol::Sanmill => Box::new(sanmill::Sanmill::new(entrant.game)),
        };
        link.allow(config.patience());
        if let Err(fault) = dialect.greet(&mut link, entrant) {
            let mut cause = fault.to_string();
            if let Fault::Timeout(_) = fault {
                cause += &format!("; does it speak proto={}?", config.proto.name());
            }
            let stderr = link.stderr();
            if stderr.lines().any(|line| !cause.contains(line)) {
                cause += &format!("\nits stderr:\n{stderr}");
            }
            return Err(anyhow!(cause).context(failed()));
        }
        Ok(Player {
            entrant,
            link,
            dialect,
        })
    }

    pub fn label(&self) -> &str {
        self.link.label()
    }

    pub fn new_game(&mut self) -> Result<(), Fault> {
        self.link.allow(self.entrant.config.patience());
        self.dialect.new_game(&mut self.link, self.entrant)
    }

    /// The engine's move, which may be illegal, and the time that it took.
    pub fn choose(&mut self, turn: &Turn) -> Result<(Answer, Duration), Fault> {
        let config = &self.entrant.config;
        self.link.allow(config.patience());
        self.dialect.prepare(&mut self.link, self.entrant, turn)?;
        let clock = turn.own_clock().map(|clock| clock.left);
        self.link.allow(config.allowance(clock));
        let answer = self.dialect.choose(&mut self.link, self.entrant, turn)?;
        Ok((answer, self.link.elapsed()))
    }

    pub fn ponder(&mut self, turn: &Turn) -> Result<(), Fault> {
        self.link.allow(self.entrant.config.patience());
        self.dialect.ponder(&mut self.link, self.entrant, turn)
    }

    pub fn end_game(&mut self) -> Result<(), Fault> {
        self.link.allow(self.entrant.config.patience());
        self.dialect.end_game(&mut self.link, self.entrant)
    }

    /// Lets the engine exit by itself. Dropping a player kills it instead.
    pub fn dismiss(self) {
        self.link.close(self.dialect.farewell());
    }
}

fn not_a_move(written: &str) -> Fault {
    Fault::IllegalMove(format!("{} is not a move", quoted(written)))
}

fn parse_move(written: &str) -> Result<Move, Fault> {
    written.parse().map_err(|_| not_a_move(written))
}
