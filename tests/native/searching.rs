//! The order of commands while a search runs. `go exact` on an empty board never ends by itself.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use crate::{
    expect, expect_lines,
    host::{Host, TRISTONE, output},
    value, without_info,
};

fn next_reply(host: &mut Host) -> String {
    std::iter::from_fn(|| host.read())
        .find(|line| !line.starts_with("info "))
        .unwrap()
}

#[test]
fn commands_queue_behind_a_search_with_a_limit() {
    expect(
        "go depth 6\nmove h8\nisready\nplay depth 3\nnonsense\nundo\n",
        &[
            "bestmove ...",
            "status ... ply 1 ...",
            "readyok",
            "bestmove ...",
            "status ... ply 2 ...",
            "error ...",
            "status ... ply 1 ...",
        ],
    );
}

#[test]
fn a_script_in_a_file_runs_like_one_in_a_pipe() {
    let script =
        "move h8\ngo depth 5\nplay nodes 3000\ngo infinite\nundo\nstop\nisready\nhistory\n";
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(script.as_bytes()).unwrap();
    let run = Command::new(TRISTONE)
        .stdin(file.reopen().unwrap())
        .output()
        .unwrap();
    let patterns = [
        "status ...",
        "bestmove ...",
        "bestmove ...",
        "status ...",
        "error busy: ...",
        "bestmove ...",
        "readyok",
        "history h8 ...",
    ];
    expect_lines(
        &without_info(str::from_utf8(&run.stdout).unwrap()),
        &patterns,
    );
    expect(script, &patterns);
}

#[test]
fn isready_is_answered_at_once_unless_something_is_queued() {
    let mut host = Host::start(&[]);
    host.send("go exact\n\n# nothing\nisready");
    assert_eq!(next_reply(&mut host), "readyok");
    host.send("status\nisready\nstop");
    expect_lines(
        &without_info(&host.finish().1.join("\n")),
        &["bestmove ...", "status ...", "readyok"],
    );
}

#[test]
fn stop_ends_every_search_ahead_of_it_with_a_legal_move() {
    expect(
        "play exact\nperft 30\nplay exact\nstop\nstop\n",
        &[
            "bestmove ...",
            "status ... ply 1 ...",
            "perft stopped",
            "bestmove ...",
            "status ... ply 2 ...",
        ],
    );
}

#[test]
fn stop_never_touches_a_later_search() {
    let printed = output(&[], "stop\ngo exact\nstop\nstop\nmove h8\ngo depth 7\n");
    assert!(
        printed
            .split_once("status")
            .unwrap()
            .1
            .contains("info depth 7 "),
        "{printed}"
    );
}

#[test]
fn a_stopped_search_still_wins_or_blocks() {
    let four = "position startpos moves h8 g8 i8 a1 j8 a3 k8";
    expect(
        &format!("{four}\ngo p2time 0\n{four} a5\ngo nodes 0\n"),
        &["bestmove l8", "bestmove l8"],
    );
}

#[test]
fn an_infinite_search_outlasts_its_proof_and_keeps_talking() {
    let mut host = Host::start(&[]);
    host.send("position fen 5/5/5/xxxx1/oooo1 o\ngo infinite");
    let mut heartbeats = 0;
    while heartbeats < 2 {
        let line = host.read().unwrap();
        assert!(line.starts_with("info "), "{line}");
        heartbeats += usize::from(line.starts_with("info nodes"));
    }
    host.send("stop");
    assert_eq!(next_reply(&mut host), "bestmove e1");
}

#[test]
fn during_an_infinite_search_only_reading_commands_run() {
    let mut host = Host::start(&[]);
    host.send("go infinite");
    for (command, last_line) in [
        ("isready", "readyok"),
        ("status", "status ..."),
        ("board", "status ..."),
        ("legal", "legal a1 ..."),
        ("forbidden", "forbidden"),
        ("fen", "fen ..."),
        ("history", "history"),
        ("query p1turn", "response true"),
        ("help", "end"),
        ("rules", "end"),
    ] {
        host.send(command);
        host.read_until(last_line);
    }
    for command in [
        "move h8",
        "newgame",
        "eval",
        "perft 1",
        "ugi",
        "setoption name Hash value 1",
        "go depth 1",
        "go depth",
    ] {
        host.send(command);
        assert!(
            next_reply(&mut host).starts_with("error busy: "),
            "{command}"
        );
    }
    host.send("play\nstop\nmove h8");
    let rest = without_info(&host.finish().1.join("\n"));
    expect_lines(
        &rest,
        &[
            "error busy: ...",
            "status ... ply 0 ...",
            "bestmove ...",
            "status ... ply 1 ...",
        ],
    );
}

#[test]
fn a_thousand_infinite_searches_give_one_bestmove_each() {
    for game in ["gomoku", "reversi", "chengsan"] {
        let mut host = Host::start(&["--game", game, "--threads", "2"]);
        let legal = host.ask("legal");
        let check = |host: &mut Host| {
            let best = next_reply(host);
            assert!(
                legal.split(' ').any(|it| it == value(&best, "bestmove")),
                "{best}"
            );
        };
        host.write("go infinite\nstop\n".repeat(500).as_bytes());
        (0..500).for_each(|_| check(&mut host));
        for _ in 0..500 {
            host.send("go infinite");
            host.send("stop");
            check(&mut host);
        }
        assert_eq!(host.finish(), (0, Vec::new()));
    }
}

#[test]
fn quit_waits_for_the_queue_and_stops_an_infinite_search() {
    let mut host = Host::start(&[]);
    host.send("go depth 8\ngo infinite\nquit\nstatus");
    let (code, lines) = host.wait();
    assert!(code == 0 && lines.iter().any(|line| line.starts_with("info depth 8 ")));
    expect_lines(
        &without_info(&lines.join("\n")),
        &["bestmove ...", "bestmove ..."],
    );
    expect("go infinite\n", &["bestmove ..."]);
}

#[test]
fn after_a_handshake_quit_implies_stop() {
    for handshake in ["ugi", "uci"] {
        let mut host = Host::start(&[]);
        host.send(&format!("{handshake}\ngo exact\nquit"));
        let (code, lines) = host.wait();
        assert!(code == 0 && lines.last().unwrap().starts_with("bestmove "));
    }
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    for script in ["isready\n", "go infinite\n", "go exact\n"] {
        let mut command = Command::new(TRISTONE);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(script.as_bytes()).unwrap();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        if cfg!(windows) {
            // Only a write finds out there. A search may have made one already.
            let _ = stdin.write_all(b"isready\n");
        }
        let ended = child.wait_with_output().unwrap();
        assert!(
            ended.status.success() && ended.stderr.is_empty(),
            "{script}"
        );
    }
}

#[test]
fn the_last_scored_line_starts_with_the_best_move() {
    for game in ["gomoku", "reversi", "chengsan"] {
        for limits in [
            "depth 0",
            "nodes 1",
            "nodes 777",
            "nodes 9000",
            "movetime 0",
            "movetime 15",
            "p1time -3",
        ] {
            let printed = output(
                &["--game", game],
                &format!("setoption name MultiPV value 3\ngo {limits}\n"),
            );
            let last = printed
                .lines()
                .rfind(|line| line.contains(" multipv 1 score "))
                .unwrap();
            assert_eq!(
                value(last, "pv"),
                value(printed.lines().last().unwrap(), "bestmove"),
                "{printed}"
            );
        }
    }
}

#[test]
fn a_timed_search_keeps_to_the_mate_that_the_last_one_announced() {
    // After p9, the first win to be found takes 13 plies again.
    let printed = output(
        &["--threads", "1"],
        "newgame gomoku size 20\n\
         move n9 m10 m9 k7 i10 l9 k8 j8 i9 l10 l8 i11 n10 i7 k9 l7 j7 n11 o9 o12 p13 n6\n\
         go nodes 100000 searchmoves p10\nmove p10 p9\ngo movetime 60000\n",
    );
    let announced = printed.split("bestmove").take(2).map(|search| {
        let last = search.lines().rfind(|it| it.contains(" score "));
        value(last.unwrap(), "mate")
    });
    assert_eq!(announced.collect::<Vec<_>>(), ["13", "11"]);
}
