//! Playing an NBoard engine, at Reversi.

use super::{Answer, Dialect, Entrant, Fault, Link, Turn, parse_move};
use crate::{
    record::{Record, ggf},
    wire::replies::nboard::{self, Reply},
};

/// The protocol has no search without a depth: NTest never answers such a `go`.
const DEFAULT_DEPTH: u64 = 12;
/// The depth that leaves the limit to a clock.
const WHOLE_GAME: u64 = 60;

#[derive(Default)]
pub(super) struct Nboard {
    pings: u64,
}

impl Dialect for Nboard {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        link.send("nboard 2")?;
        let usual = entrant.config.tc.map_or(DEFAULT_DEPTH, |_| WHOLE_GAME);
        let depth = entrant.config.depth.unwrap_or(usual);
        link.send(&format!("set depth {depth}"))?;
        for (name, value) in entrant.options() {
            link.send(&format!("set {name} {value}"))?;
        }
        self.ping(link)
    }

    fn new_game(&mut self, link: &mut Link, _: &Entrant) -> Result<(), Fault> {
        self.ping(link)
    }

    /// The whole game goes each time, since that is the only way to tell the time left.
    fn prepare(&mut self, link: &mut Link, _: &Entrant, turn: &Turn) -> Result<(), Fault> {
        let seconds = turn.own_clock().map(|clock| clock.left.as_secs().max(1));
        let game = ggf::write(&Record::new(turn.position), seconds)
            .map_err(|error| Fault::Unsupported(error.to_string()))?;
        link.send(&format!("set game {game}"))?;
        self.ping(link)
    }

    fn choose(&mut self, link: &mut Link, _: &Entrant, _: &Turn) -> Result<Answer, Fault> {
        link.send("go")?;
        link.wait_for(|line| match nboard::parse(line) {
            Reply::Move(written, score) => {
                Some(parse_move(written).map(|played| Answer { played, score }))
            }
            _ => None,
        })?
    }
}

impl Nboard {
    fn ping(&mut self, link: &mut Link) -> Result<(), Fault> {
        self.pings += 1;
        link.send(&format!("ping {}", self.pings))?;
        link.wait_for(|line| (nboard::parse(line) == Reply::Pong(self.pings)).then_some(()))
    }
}
