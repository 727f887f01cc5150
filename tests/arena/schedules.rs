//! Who plays whom, from which openings, on which machine, and when a run stops.

use std::collections::HashSet;

use tristone::Position;

use crate::{
    mock,
    support::{BINARY, Folder, JOURNAL, is_installed, mock_match, succeed},
};

#[test]
fn no_flags_play_a_demonstration() {
    let report = Folder::new().json("match");
    assert_eq!(report["games"], 10);
    assert_eq!(report["engines"][1]["name"], "blocker");
    assert!(
        report["engines"][0]["wins"].as_u64().unwrap() >= 8,
        "{report}"
    );
}

#[test]
fn each_pairing_plays_each_opening_with_both_colours() {
    let third = format!(
        "--engine \"name=c cmd='{}'\" --openings book --games 4",
        mock::command("")
    );
    for (flag, seats) in [("", "ab ba ac ca bc cb"), ("--gauntlet", "ab ba ac ca")] {
        let folder = Folder::new();
        folder.write("book", "e5\n0,0\n");
        let output = folder.run(&format!("{} {third} {flag}", mock_match("", "")));
        let played: Vec<String> = (folder.fields(JOURNAL, &["p1", "p2", "moves"]).iter())
            .map(|it| it.replace(' ', "")[..4].into())
            .collect();
        let round = |opening| seats.split(' ').map(move |it| format!("{it}{opening}"));
        assert_eq!(played, round("e5").chain(round("c3")).collect::<Vec<_>>());
        assert!(output.contains("Crosstable"), "{output}");
        let repeats = format!("Repeated games: {} of {}", played.len() - 2, played.len());
        assert!(output.contains(&repeats), "{output}");
    }
}

#[test]
fn a_fen_reaches_the_engine_and_the_journal() {
    let folder = Folder::new();
    let fen = "xoxox/oxoxo/oooo1/xoxox/xxoxx o";
    folder.write("book", fen);
    let line =
        "match --game 'gomoku size 5' --engine '' --engine '' --each depth=2 --openings book";
    folder.run(&format!("{line} --games 1 --out {JOURNAL} --log log"));
    let fields = folder.fields(JOURNAL, &["p2", "fen", "moves", "result"]);
    assert_eq!(fields, [format!("tristone-2 {fen} e3 p2win")]);
    assert!(
        folder
            .read("log")
            .contains("> setoption name Threads value 1\n")
    );
    folder.refuse(
        &format!("{line} --each proto=gtp"),
        "cannot start from a fen",
    );
}

#[test]
fn an_sprt_stops_by_itself_and_stays_stopped() {
    for (bounds, verdict) in [("0,100", "H0"), ("-200,-100", "H1")] {
        let folder = Folder::new();
        let line = format!("{} --sprt {bounds} --concurrency 3", mock_match("", ""));
        let sprt = &folder.json(&line)["sprt"];
        assert_eq!(sprt["verdict"], verdict, "{sprt}");
        let journal = folder.read(JOURNAL);
        assert!(folder.run(&line).contains(&format!("{verdict} accepted")));
        assert_eq!(folder.read(JOURNAL), journal);
    }
}

#[test]
fn four_shards_through_gnu_parallel_equal_one_run() {
    if !is_installed("parallel") {
        return;
    }
    let folder = Folder::new();
    let flags = "--game reversi --engine \"name='deep {} $x' depth=3\" --engine 'name=shallow depth=1' \
                 --each option.Hash=1 --games 22 --seed 7";
    folder.run(&format!("match {flags} --out {JOURNAL}"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/cluster-match");
    let line = format!("--tristone '{BINARY}' --shards 4 --dir 'my shards' -- {flags}");
    assert!(succeed(folder.command(script, &line)).starts_with("22 games"));

    let run = folder.read("my shards/run");
    let shards =
        [1, 2, 3, 4].map(|it| format!("my shards/{}-{it}.jsonl", run.split(' ').next().unwrap()));
    let fields = ["id", "p1", "p2", "moves", "scores", "result"];
    let sorted = |mut games: Vec<String>| {
        games.sort();
        games
    };
    let sharded = shards
        .iter()
        .flat_map(|it| folder.fields(it, &fields))
        .collect();
    assert_eq!(sorted(sharded), sorted(folder.fields(JOURNAL, &fields)));
    let merged = folder.json(&format!("report '{}' {JOURNAL}", shards.join("' '")));
    assert_eq!(merged["games"], 22);
    assert_eq!(
        merged["pairings"],
        folder.json(&format!("report {JOURNAL}"))["pairings"]
    );
}

#[test]
fn a_book_is_distinct_legal_and_the_same_for_its_seed() {
    let folder = Folder::new();
    for game in [
        "gomoku rule renju",
        "gomoku size 7",
        "reversi",
        "chengsan rule nine",
    ] {
        let line =
            format!("openings --game '{game}' --count 12 --engine 'nodes=300 option.Hash=1'");
        folder.run(&format!("{line} --out book"));
        let book = folder.read("book");
        assert_eq!(folder.run(&line), book);
        assert_ne!(folder.run(&format!("{line} --seed 1")), book);
        let fen = |moves: &str| {
            let mut position = Position::new(game).unwrap();
            moves
                .split(' ')
                .for_each(|it| position.play(it.parse().unwrap()).unwrap());
            position.fen()
        };
        assert_eq!(book.lines().map(fen).collect::<HashSet<_>>().len(), 12);
    }
    folder.refuse(
        "openings --game reversi --plies 2 --count 4",
        "only 3 distinct openings",
    );
}

#[test]
fn a_book_keeps_the_most_even_candidates() {
    let folder = Folder::new();
    let judge = folder.script(
        "judge",
        &[
            "ugi=>ugiok",
            "isready=>readyok",
            "1:go*=>info score cp -90\\nbestmove a1",
            "1:go*=>info score cp -7\\nbestmove a1",
            "1:go*=>info score mate 1\\nbestmove a1",
            "go*=>info score cp 8\\nbestmove a1",
        ],
    );
    let line = format!("openings --engine \"{judge}\"");
    let first_two = folder.run(&format!("{line} --count 2 --candidates 1"));
    let best = folder.run(&format!("{line} --count 1 --candidates 4"));
    assert_eq!(best.lines().next(), first_two.lines().nth(1));
}

#[test]
fn a_later_round_overrules_the_first_with_a_longer_search() {
    let folder = Folder::new();
    let judge = folder.script(
        "judge",
        &[
            "ugi=>ugiok",
            "isready=>readyok",
            "1:go nodes 10=>info score cp 1\\nbestmove a1",
            "1:go nodes 10=>info score cp 2\\nbestmove a1",
            "1:go nodes 80=>info score cp 300\\nbestmove a1",
            "go*=>info score cp 50\\nbestmove a1",
        ],
    );
    let line = format!("openings --engine \"{judge} nodes=10\"");
    let first_two = folder.run(&format!("{line} --count 2 --candidates 1"));
    for (rounds, kept) in [(1, 0), (2, 1)] {
        let best = folder.run(&format!(
            "{line} --count 1 --candidates 4 --rounds {rounds}"
        ));
        assert_eq!(best.lines().next(), first_two.lines().nth(kept));
    }
}
