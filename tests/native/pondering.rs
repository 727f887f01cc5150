//! Thinking on the opponent's time, and all that can race against a search.

use crate::{
    expect,
    host::{Host, output},
    value,
};

#[test]
fn the_expected_reply_follows_the_move_only_while_ponder_is_on() {
    let search = "position startpos moves h8 i9\ngo depth 6\n";
    let printed = output(
        &[],
        &format!("{search}setoption name Ponder value true\n{search}"),
    );
    let moves: Vec<_> = printed
        .lines()
        .filter(|it| it.starts_with("bestmove"))
        .collect();
    assert_eq!(moves[0].split(' ').count(), 2, "{printed}");
    let line = printed.rsplit_once(" pv ").unwrap().1;
    let line: Vec<_> = line.split(' ').collect();
    assert_eq!(moves[1], format!("bestmove {} ponder {}", line[0], line[1]));
    // A move that ends the game has no reply, and Cute Chess's drops leave the word alone.
    expect(
        "setoption name Ponder value true\nposition fen 5/5/5/xxxx1/oooo1 o\ngo depth 3\n\
         setoption name UCI_Variant value gomoku\ngo depth 3\n",
        &["bestmove e1", "bestmove P@... ponder P@..."],
    );
}

#[test]
fn no_limit_ends_a_search_before_ponderhit() {
    for limit in ["movetime 1", "p1time 1", "depth 1", "nodes 1"] {
        for release in ["ponderhit", "stop"] {
            let mut host = Host::start(&["--threads", "1"]);
            host.send(&format!("go ponder {limit}"));
            // The first sign of life comes long after each of these limits.
            let mut lines = std::iter::from_fn(|| host.read());
            let first = lines.find(|it| !it.starts_with("info depth")).unwrap();
            assert!(first.starts_with("info nodes"), "{limit}: {first}");
            host.send(release);
            host.read_until("bestmove ...");
        }
    }
}

#[test]
fn after_ponderhit_the_same_search_goes_on_to_its_limit() {
    let last_line = |script: &str| {
        let printed = output(&["--threads", "1"], &format!("move h8 i9\n{script}\n"));
        let line = printed.lines().nth_back(1).unwrap();
        (
            value(line, "nodes").to_owned(),
            line.split_once(" pv ").unwrap().1.to_owned(),
        )
    };
    assert_eq!(
        last_line("go ponder depth 8\nponderhit"),
        last_line("go depth 8")
    );
}

#[test]
fn while_pondering_reading_commands_run_and_others_queue() {
    let mut host = Host::start(&[]);
    host.send("go ponder depth 2\nhistory\nmove a1\nhistory");
    assert_eq!(host.read_until("history..."), "history");
    host.send("ponderhit");
    host.read_until("bestmove ...");
    assert_eq!(host.read_until("history..."), "history a1");
}

#[test]
fn ponderhit_touches_no_later_search_and_the_end_of_input_stops_one() {
    expect(
        "ponderhit\ngo infinite\nponderhit\nisready\nstop\nplay ponder\ngo ponder\ngo ponder exact\n",
        &[
            "readyok",
            "bestmove ...",
            "error bad-argument: ...",
            "bestmove none",
            "status ...",
            "bestmove ...",
            "bestmove ...",
        ],
    );
}

fn race(threads: &str, rounds: usize) {
    let mut random = fastrand::Rng::with_seed(rounds as u64);
    for (game, openings) in [
        ("gomoku size 9", ["e5 d4", "c3 c4 d4 e5 d5"]),
        ("reversi", ["f5 d6", "d3 c3 b3 b2 f5 a3 a1 c1"]),
        ("chengsan rule morris", ["d6", "c3 b4 e3 f6"]),
    ] {
        let mut host = Host::start(&["--threads", threads, "--game", game, "--tables", ""]);
        host.send("setoption name Book value false");
        for _ in 0..rounds {
            let opening = random.choice(openings).unwrap();
            let commands = random.choice([
                "go infinite\nstop",
                "go ponder p1time 3 p2time 3\nponderhit",
                "go ponder movetime 1\nponderhit\nstop",
                "go ponder\nposition startpos\nstop",
                "go ponder nodes 500\nposition startpos\nponderhit\nponderhit",
                "go depth 3\nposition startpos",
                "go movetime 1\nponderhit",
                "go exact\nuginewgame\nstop",
            ]);
            host.send(&format!("position startpos moves {opening}"));
            for command in commands.unwrap().lines() {
                host.send(command);
                std::thread::sleep(std::time::Duration::from_micros(random.u64(..300)));
            }
            let best = host.read_until("bestmove ...");
            let played = value(&best, "bestmove");
            // A second `bestmove` would come ahead of this status line.
            let status = host.ask(&format!(
                "position startpos moves {opening} {played}\nstatus"
            ));
            assert!(status.starts_with("status "), "{commands:?}: {status}");
        }
        assert_eq!(host.finish(), (0, Vec::new()));
    }
}

#[test]
fn each_go_gets_one_legal_move_on_2_threads() {
    race("2", 600);
}

#[test]
fn each_go_gets_one_legal_move_on_8_threads() {
    race("8", 300);
}

#[test]
fn each_go_gets_one_legal_move_on_64_threads() {
    race("64", 100);
}
