//! Playing a GTP engine, at Reversi or Gomoku.

use super::{Answer, Dialect, Entrant, Fault, Link, Turn, not_a_move};
use crate::{
    rules::{GameSpec, Move, Side},
    wire::{
        gtp::{colour, parse_vertex, vertex},
        replies::gtp,
    },
};

const REVERSI_SIZE: u8 = 8;

#[derive(Default)]
pub(super) struct Gtp {
    /// The plies that the engine knows, or has no need to.
    told: usize,
    /// The side whose pass, the last move, was not sent.
    unsent_pass: Option<Side>,
}

impl Dialect for Gtp {
    fn greet(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        let size = match entrant.game {
            GameSpec::Gomoku { size, .. } => size,
            _ => {
                // Only engines with several games know this command.
                let _refusal = ask(link, "set_game Othello")?;
                REVERSI_SIZE
            }
        };
        demand(link, &format!("boardsize {size}"))?;
        for (name, value) in entrant.options() {
            demand(link, format!("{name} {value}").trim())?;
        }
        Ok(())
    }

    fn new_game(&mut self, link: &mut Link, entrant: &Entrant) -> Result<(), Fault> {
        *self = Gtp::default();
        demand(link, "clear_board")?;
        match (entrant.config.movetime_ms, entrant.config.tc) {
            (Some(movetime), _) => tell_time(link, "time_settings 0", movetime, "1"),
            (None, Some(tc)) => tell_time(link, "time_settings", tc.base_ms, "0 0"),
            (None, None) => Ok(()),
        }
    }

    fn prepare(&mut self, link: &mut Link, entrant: &Entrant, turn: &Turn) -> Result<(), Fault> {
        for &(side, played) in &turn.position.plies()[self.told..] {
            if played == Move::PASS {
                self.unsent_pass = Some(side);
            } else {
                self.command(link, &format!("play {} {}", colour(side), vertex(played)))?;
            }
        }
        self.told = turn.position.ply();
        match turn.own_clock() {
            Some(clock) if entrant.config.movetime_ms.is_none() => {
                let command = format!("time_left {}", colour(turn.position.turn()));
                tell_time(link, &command, clock.left.as_millis() as u64, "0")
            }
            _ => Ok(()),
        }
    }

    fn choose(&mut self, link: &mut Link, _: &Entrant, turn: &Turn) -> Result<Answer, Fault> {
        let mut played = Move::PASS;
        if !turn.position.must_pass() {
            let written =
                self.command(link, &format!("genmove {}", colour(turn.position.turn())))?;
            if written.eq_ignore_ascii_case("resign") {
                return Err(Fault::Resigned);
            }
            played = parse_vertex(&written).ok_or_else(|| not_a_move(&written))?;
            self.told += 1;
        }
        Ok(Answer {
            played,
            score: None,
        })
    }
}

impl Gtp {
    /// Some engines refuse passes and others need them, so a pass is sent only when the command
    /// after it fails without it.
    fn command(&mut self, link: &mut Link, command: &str) -> Result<String, Fault> {
        if let Some(side) = self.unsent_pass.take() {
            if let Ok(text) = ask(link, command)? {
                return Ok(text);
            }
            demand(link, &format!("play {} pass", colour(side)))?;
        }
        demand(link, command)
    }
}

/// The standard has only whole seconds, which are the fallback. An engine may refuse both.
fn tell_time(link: &mut Link, command: &str, ms: u64, rest: &str) -> Result<(), Fault> {
    let seconds = ms as f64 / 1000.0;
    if ask(link, &format!("{command} {seconds} {rest}"))?.is_err() && seconds.fract() > 0.0 {
        let _refusal = ask(link, &format!("{command} {} {rest}", (ms / 1000).max(1)))?;
    }
    Ok(())
}

fn ask(link: &mut Link, command: &str) -> Result<Result<String, String>, Fault> {
    link.send(command)?;
    link.wait_for(|line| Some(gtp::parse(line)?.map(String::from).map_err(String::from)))
}

fn demand(link: &mut Link, command: &str) -> Result<String, Fault> {
    ask(link, command)?.map_err(|why| Fault::Crash(format!("refused '{command}': {why}")))
}
