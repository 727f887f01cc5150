//! Gomocup, GTP and NBoard: transcripts, interrupts, and how the first line chooses among them.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use crate::host::{Host, TRISTONE, matches, output};

/// `>` marks input, `#` a remark, and `...` alone any lines. Blank lines are not compared.
fn follow(transcript: &str, spelling: fn(&str) -> String) {
    let mut host = Host::start(&[]);
    let mut skips = false;
    for line in transcript
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        if let Some(input) = line.strip_prefix("> ") {
            host.send(&spelling(input));
        } else if line == "..." {
            skips = true;
        } else if std::mem::take(&mut skips) {
            host.read_until(line);
        } else {
            let found = std::iter::from_fn(|| host.read()).find(|it| !it.is_empty());
            assert!(
                matches(line, found.as_deref().expect(line)),
                "expected {line}, found {found:?}"
            );
        }
    }
    let (code, rest) = host.wait();
    assert_eq!(code, 0);
    assert!(skips || rest.concat().is_empty(), "{rest:?}");
}

fn follow_in_every_spelling(transcript: &str) {
    follow(transcript, str::to_owned);
    follow(transcript, |line| line.to_uppercase() + "\r");
    follow(transcript, |line| format!(" {}\t\r\n", line.to_lowercase()));
}

#[test]
fn gomocup() {
    follow_in_every_spelling(include_str!("transcripts/gomocup.txt"));
}

#[test]
fn yixin_board() {
    follow_in_every_spelling(include_str!("transcripts/yixin-board.txt"));
}

#[test]
fn yixin_board_s_argument_on_windows_is_accepted() {
    assert_eq!(output(&["--force-utf8"], "START 15\n"), "OK");
}

#[test]
fn opening_rules() {
    follow_in_every_spelling(include_str!("transcripts/swap2.txt"));
    follow_in_every_spelling(include_str!("transcripts/yixin-openings.txt"));
}

#[test]
fn the_proposed_opening_differs_from_run_to_run() {
    let proposal = || output(&[], "START 15\nINFO max_node 2000\nSWAP2BOARD\nDONE\n");
    let first = proposal();
    assert!((0..5).any(|_| proposal() != first), "{first}");
}

/// The reply to Yixin-Board's `request`, after Black's open three on row 7 and three far stones.
fn yixin_reply(request: &str) -> String {
    let board = "yxboard\n7,5,1\n0,0,2\n7,6,1\n0,14,2\n7,7,1\n14,0,2\ndone";
    let limits = "INFO timeout_turn 9000000\nINFO max_node 50000";
    let printed = output(&[], &format!("START 15\n{limits}\n{board}\n{request}\n"));
    printed.lines().last().unwrap().into()
}

#[test]
fn yixin_board_s_blocked_points_are_not_played() {
    let both = "yxblock\n7,4\n7,8\ndone";
    let open_fours = ["7,4", "7,8"].map(String::from);
    assert!(!open_fours.contains(&yixin_reply(&format!("{both}\nyxnbest 1"))));
    assert!(open_fours.contains(&yixin_reply(&format!("{both}\nyxblockreset\nyxnbest 1"))));
    for point in open_fours {
        let request = format!("{both}\nyxblockundo\n{point}\ndone\nyxnbest 1");
        assert_eq!(yixin_reply(&request), point);
    }
}

#[test]
fn yixin_board_s_balance_aims_at_the_score_that_it_is_given() {
    let reached = |score: i32| -> i32 {
        let game =
            "START 15\nINFO timeout_turn 9000000\nINFO max_node 50000\nyxboard\n7,7,1\n6,8,2";
        let printed = output(&[], &format!("{game}\ndone\nyxbalanceone {score}\n"));
        let mut scores = printed
            .lines()
            .filter_map(|it| it.strip_prefix("INFO EVAL "));
        scores.next_back().unwrap().parse().unwrap()
    };
    let (level, ahead) = (reached(0), reached(1000));
    assert!(level.abs() < 100 && ahead > level + 100, "{level}, {ahead}");
    assert_eq!(yixin_reply("yxbalanceone 0").matches(',').count(), 1);
    assert_eq!(yixin_reply("yxbalancetwo 0").matches(',').count(), 2);
}

#[test]
fn gtp_has_no_opening_rules() {
    let printed = output(&[], "set_game gomoku opening swap2\n");
    assert!(printed.starts_with("? unsupported game"), "{printed}");
    let game = ["--game", "gomoku rule caro opening soosyrv8"];
    assert_eq!(output(&game, "play b a1\n"), "= \n");
}

#[test]
fn quarry() {
    follow_in_every_spelling(include_str!("transcripts/quarry.txt"));
}

#[test]
fn gogui() {
    follow_in_every_spelling(include_str!("transcripts/gogui.txt"));
}

#[test]
fn nboard() {
    follow_in_every_spelling(include_str!("transcripts/nboard.txt"));
}

#[test]
fn gomocup_plays_the_moves_of_the_native_protocol() {
    let (mut gomocup, mut native) = (Host::start(&[]), Host::start(&["--threads", "1"]));
    assert_eq!(
        gomocup.ask("START 15\nINFO max_node 2000\nINFO timeout_turn 9000000"),
        "OK"
    );
    let coordinates = |point: &str| {
        let (column, row) = (
            point.as_bytes()[0] - b'a',
            point[1..].parse::<u8>().unwrap(),
        );
        format!("{column},{}", 15 - row)
    };
    for played in ["h8", "a1", "o15", "a15"] {
        native.send(&format!("move {played}\ngo nodes 2000"));
        let line = native.read_until("bestmove ...");
        let best = line.split(' ').nth(1).unwrap();
        native.send(&format!("move {best}"));
        assert_eq!(
            gomocup.ask(&format!("TURN {}", coordinates(played))),
            coordinates(best)
        );
    }
}

const ENDLESS_GOMOKU: &str = "START 15\nINFO timeout_turn 9000000\nBOARD\n7,7,1\n8,8,2\nDONE";

#[test]
fn each_dialect_can_stop_a_search_of_hours() {
    for (search, interrupt, answer) in [
        (ENDLESS_GOMOKU, "yxstop", "...,..."),
        (
            ENDLESS_GOMOKU,
            "INFO rule 0\nINFO timeout_turn 50",
            "...,...",
        ),
        (ENDLESS_GOMOKU, "INFO time_left -5", "...,..."),
        (
            "boardsize 8\nplay b f5\ntime_settings 0 9000 1\ngenmove w\n9 name",
            "# interrupt",
            "=9 Tristone",
        ),
        ("nboard 2\nset depth 60\nhint 3", "ping 4", "pong 4"),
        (
            "nboard 2\nset depth 60\nmove f5\nanalyze",
            "ping 5",
            "pong 5",
        ),
    ] {
        let mut host = Host::start(&["--threads", "1"]);
        host.ask(search);
        host.send(interrupt);
        host.read_until(answer);
        assert_eq!(host.finish().0, 0);
    }
}

#[test]
fn end_exits_while_the_engine_thinks() {
    let mut host = Host::start(&[]);
    assert_eq!(host.ask(ENDLESS_GOMOKU), "OK");
    host.send("END");
    assert_eq!(host.wait(), (0, vec![]));
}

#[test]
fn yxstop_alone_does_not_make_a_host_yixin_board() {
    let four = "BOARD\n0,1,1\n0,2,1\n0,3,1\n0,0,1\n9,9,2\nDONE";
    let printed = output(&[], &format!("START 15\nYXSTOP\n{four}\n"));
    assert_eq!(printed, "OK\n0,4");
}

#[test]
fn a_time_limit_after_a_later_request_leaves_the_search_alone() {
    let game = "yxshowinfo\nSTART 15\nINFO timeout_turn 9000000\nINFO max_depth 6\nTURN 7,7\n";
    let printed = output(&[], &format!("{game}TURN 0,0\nINFO timeout_turn 0\n"));
    assert!(printed.contains("INFO DEPTH 6"), "{printed}");
}

#[test]
fn nboard_s_grace_period_follows_the_main_time() {
    let game = "set game (;GM[Othello]TI[0:10//9:00:00]B[F5//11]W[F4]B[G3]W[G4];)";
    let printed = output(&[], &format!("nboard 2\nset depth 4\n{game}\ngo\n"));
    assert!(printed.contains(" 0 4\n"), "{printed}");
}

#[test]
fn the_games_clock_limits_a_deep_nboard_search() {
    let mut host = Host::start(&["--threads", "1"]);
    host.send(
        "nboard 2\nset depth 60\nset game (;GM[Othello]TI[15:00]B[F5//899.9]W[F4]B[G3]W[G4];)\ngo",
    );
    host.read_until("=== ...");
}

#[test]
fn a_folder_in_a_legacy_encoding_gets_no_reply() {
    let mut host = Host::start(&[]);
    host.write(b"START 15\r\nINFO folder C:\\\xc6\xe5\r\nEND\r\n");
    assert_eq!(host.wait(), (0, vec!["OK".into()]));
}

#[test]
fn a_typo_or_a_guess_leaves_the_native_protocol_open() {
    for first in [
        "strat 15",
        "start",
        "start game",
        "begin",
        "end",
        "info",
        "info me please",
        "about",
        "version",
        "name",
        "showboard",
        "nboard",
        "genmove",
        "play h8",
        "set game reversi",
        "7,7",
        "undo x",
    ] {
        let printed = output(&[], &format!("{first}\nmove h8\n"));
        assert!(
            printed.ends_with("last h8 result none"),
            "{first}: {printed}"
        );
    }
    assert!(output(&[], "strat 15\nSTART 15\n").ends_with("\nOK"));
}

#[test]
fn a_hosts_first_command_settles_the_dialect() {
    assert_eq!(
        output(&[], "START 15\nstatus\n"),
        "OK\nUNKNOWN command 'status'"
    );
    assert_eq!(
        output(&[], "\u{feff}\n# hello\nplay b h8\nstatus\n"),
        "= \n\n? unknown command\n"
    );
    assert_eq!(output(&[], "name\nquit\n"), "= Tristone\n\n= \n");
    assert!(output(&[], "status\nSTART 15\n").contains("error unknown-command"));
}

#[test]
fn flags_choose_the_dialect_and_the_game() {
    assert_eq!(
        output(&["--protocol", "gtp"], "status\n"),
        "? unknown command\n"
    );
    assert!(output(&["--protocol", "native"], "START 15\n").starts_with("error unknown-command"));
    let asked = "boardsize 8\ngogui-rules_game_id\n";
    assert!(output(&["--game", "gomoku"], asked).contains("Gomoku"));
}

#[test]
fn a_program_named_pbrain_speaks_gomocup() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("pbrain-tristone64.exe");
    std::fs::hard_link(TRISTONE, &program).unwrap();
    let mut host = Host::of(&mut Command::new(program));
    assert!(host.ask("status").starts_with("UNKNOWN"));
}

/// The log has a line for each search that has ended.
#[test]
fn gomocup_ponders_in_silence_and_only_when_asked() {
    for (setting, searches) in [(0, 2), (1, 4)] {
        let mut command = Command::new(TRISTONE);
        command.env("RUST_LOG", "tristone::engine::searcher=debug");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let script = format!(
            "START 15\nINFO pondering {setting}\nINFO timeout_turn 20\nTURN 0,0\nTURN 14,14\n"
        );
        child
            .stdin
            .take()
            .unwrap()
            .write_all(script.as_bytes())
            .unwrap();
        let run = child.wait_with_output().unwrap();
        let lines =
            [run.stdout, run.stderr].map(|it| String::from_utf8(it).unwrap().lines().count());
        assert_eq!(lines, [3, searches]);
    }
}
