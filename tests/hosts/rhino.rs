//! Whole games of Reversi over GTP against GRhino, which checks our moves and the score.

use std::{path::Path, process::Command};

use crate::host::Host;

const RHINO: &str = "/usr/games/gtp-rhino";

impl Host {
    /// The text of a one-line GTP reply, which must be a success.
    fn gtp(&mut self, command: &str) -> String {
        let reply = self.ask(command);
        assert_eq!(self.read().unwrap(), "", "after {reply}");
        let text = reply.strip_prefix('=');
        text.unwrap_or_else(|| panic!("{command}: {reply}"))
            .trim()
            .into()
    }
}

#[test]
fn games_against_gtp_rhino_end_with_the_same_score() {
    if !Path::new(RHINO).exists() {
        return eprintln!("skipped: {RHINO} is missing (Debian's package grhino)");
    }
    for our_colour in ["black", "white"] {
        let mut ours = Host::start(&["--threads", "1"]);
        let mut rhino =
            Host::of(Command::new(RHINO).args(["-b", "0", "-m", "1", "-e", "1", "-w", "1"]));
        for host in [&mut ours, &mut rhino] {
            host.gtp("boardsize 8");
            host.gtp("clear_board");
        }
        ours.gtp("time_settings 1 0 0");
        loop {
            let colour = ours.gtp("gogui-rules_side_to_move");
            let (mover, other) = match ours.gtp("gogui-rules_legal_moves").as_str() {
                "" => break,
                // GRhino takes no passes.
                "pass" => {
                    assert_eq!(ours.gtp(&format!("genmove {colour}")), "pass");
                    continue;
                }
                _ if colour == our_colour => (&mut ours, &mut rhino),
                _ => (&mut rhino, &mut ours),
            };
            let chosen = mover.gtp(&format!("genmove {colour}"));
            other.gtp(&format!("play {colour} {chosen}"));
        }
        assert_eq!(ours.gtp("final_score"), rhino.gtp("final_score"));
    }
}
