//! Each protocol: whole games with our own engine, and other engines' quirks in scripts.

use crate::support::{Folder, JOURNAL, is_installed};

/// Plays one game from `opening` between two scripted engines, and gives the folder with its log.
pub fn scripted(game: &str, opening: &str, keys: &str, rules: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("book", opening);
    let cmd = folder.script("script", rules);
    folder.run(&format!(
        "match --game '{game}' --engine name=a --engine name=b --each \"{cmd} {keys}\" \
         --openings book --games 1 --out {JOURNAL} --log log"
    ));
    folder
}

/// What the referee sent to one engine, with `|` between the lines.
pub fn sent(folder: &Folder, name: &str) -> String {
    let log = folder.read("log");
    let lines = log.lines().filter(|it| it.contains(&format!(" {name}[")));
    let texts: Vec<&str> = lines
        .filter_map(|it| Some(it.split_once("] > ")?.1))
        .collect();
    texts.join("|")
}

#[test]
fn our_engine_plays_whole_games_in_every_protocol() {
    for (game, proto, limit) in [
        ("gomoku rule renju", "gomocup", "depth=2"),
        (
            "gomoku rule standard size 9",
            "gtp",
            "movetime=5 margin=60000",
        ),
        ("reversi", "gtp", "movetime=5 margin=60000"),
        ("reversi", "nboard", "depth=2"),
        ("chengsan", "ugi", "tc=0.2+0.001 margin=60000"),
    ] {
        let report = Folder::new().json(&format!(
            "match --game '{game}' --games 4 --engine 'proto={proto} {limit}' --engine nodes=200"
        ));
        assert_eq!(report["games"], 4);
        for engine in report["engines"].as_array().unwrap() {
            assert_eq!(
                engine["forfeits"],
                serde_json::json!({}),
                "{proto}: {report}"
            );
        }
    }
}

#[test]
fn gtp_rhino_plays_whole_games() {
    if is_installed("/usr/games/gtp-rhino") {
        let rhino = "--engine \"cmd='/usr/games/gtp-rhino -b 0 -l 1' proto=gtp\"";
        let report = Folder::new().json(&format!(
            "match --game reversi --games 6 --engine depth=3 {rhino}"
        ));
        assert_eq!(report["reasons"], serde_json::json!({"discs": 6}));
    }
}

#[test]
fn gomocup_gets_stones_in_order_and_waits_for_a_deaf_engine() {
    let rules = [
        "1:ABOUT=>name=\"it\"",
        "1:ABOUT=>",
        "ABOUT=>name=\"it\"",
        "START*=>MESSAGE hello\\nOK",
        "DONE=>MESSAGE Depth 3 | Eval -21\\n0,0",
    ];
    let keys = "proto=gomocup movetime=70 margin=60000 option.MAX_MEMORY=5 option.style=7";
    let folder = scripted("gomoku rule renju", "h8 a1 o15", keys, &rules);
    let game = folder.fields(JOURNAL, &["moves", "scores", "reason"]);
    assert_eq!(game, ["h8 a1 o15 a15 [null,null,null,-21] illegal-move"]);
    let sent = sent(&folder, "b");
    for part in [
        "|ABOUT|ABOUT|START 15|INFO rule 4|",
        "|INFO timeout_turn 70|INFO MAX_MEMORY 5|INFO style 7|",
        "|INFO time_left 2147483647|BOARD|7,7,2|0,14,1|14,0,2|DONE|END",
    ] {
        assert!(sent.contains(part), "{sent}");
    }
    assert!(!sent.contains("max_memory"));
}

#[test]
fn gomocup_is_told_each_form_of_caro() {
    for (rule, bits) in [("caro6", 8), ("caro", 9)] {
        let (game, rules) = (format!("gomoku rule {rule}"), ["START*=>OK", "DONE=>7,7"]);
        let folder = scripted(&game, "h8", "proto=gomocup", &rules);
        assert!(sent(&folder, "b").contains(&format!("|INFO rule {bits}|")));
    }
}

#[test]
fn a_gomocup_suggestion_is_confirmed_and_the_reply_to_that_counts() {
    let rules = [
        "START*=>OK",
        "BEGIN=>SUGGEST 7,7",
        "PLAY 7,7=>7,8",
        "DONE=>SUGGEST there",
    ];
    let folder = scripted("gomoku", "startpos", "proto=gomocup depth=1", &rules);
    let game = folder.fields(JOURNAL, &["moves", "result", "detail"]);
    assert_eq!(game, ["h7 p1win 'there' is not a move"]);
}

#[cfg(unix)]
#[test]
fn every_gomocup_line_ends_in_cr_and_lf() {
    let folder = Folder::new();
    folder.write(
        "tap.sh",
        format!("tee heard | '{}'", crate::support::BINARY),
    );
    let tapped = "--engine \"cmd='sh tap.sh' proto=gomocup\"";
    folder.run(&format!(
        "match {tapped} --engine '' --each depth=1 --games 1 --max-plies 10"
    ));
    let heard = folder.read("heard");
    assert!(
        heard.contains("\r\nDONE\r\n") && heard.contains("\r\nTURN "),
        "{heard}"
    );
    assert_eq!(heard.matches("\r\n").count(), heard.matches('\n').count());
}

#[test]
fn an_nboard_engine_is_always_given_a_depth() {
    let rules = [
        "ping 1=>pong 1",
        "ping 2=>pong 2",
        "ping 3=>pong 3",
        "go=>=== A1",
    ];
    for (limit, depth) in [("", 12), ("tc=60", 60), ("tc=60 depth=5", 5)] {
        let folder = scripted("reversi", "f5", &format!("proto=nboard {limit}"), &rules);
        let sent = sent(&folder, "b");
        assert!(
            sent.starts_with(&format!("nboard 2|set depth {depth}|")),
            "{sent}"
        );
    }
}

#[test]
fn a_gtp_pass_is_sent_only_to_an_engine_that_needs_it() {
    let black_passes = "d3 c3 b3 b2 f5 a3 a1 c1";
    for (first_try, expected) in [
        ("= resign", "|play white C1|genmove white|quit"),
        (
            "? wrong color",
            "|play white C1|genmove white|play black pass|genmove white|quit",
        ),
    ] {
        let first_try = format!("1:genmove*=>{first_try}\\n");
        let rules = [
            &first_try,
            "genmove*=>= resign\\n",
            "set_game*=>? unknown\\n",
            "*=>=\\n",
        ];
        let folder = scripted("reversi", black_passes, "proto=gtp", &rules);
        let game = folder.fields(JOURNAL, &["moves", "result", "reason"]);
        assert_eq!(game, [format!("{black_passes} pass p1win resign")]);
        assert!(
            sent(&folder, "b").ends_with(expected),
            "{}",
            sent(&folder, "b")
        );
    }
}

const SANMILL: [&str; 2] = ["uci=>uciok", "isready=>readyok"];

#[test]
fn sanmill_is_stopped_on_time_and_captures_in_a_second_search() {
    let searches = [
        "1:stop=>info depth 6 score cp -9 nodes 5 bestmove g1\\nbestmove none",
        "1:stop=>info depth 6 score cp 0 nodes 5 bestmove xb4",
        "stop=>bestmove none",
    ];
    let keys = "proto=sanmill movetime=8 margin=60000";
    let folder = scripted(
        "chengsan",
        "a7 a1 d7 d1 b4",
        keys,
        &[&SANMILL[..], &searches].concat(),
    );
    let game = &folder.games(JOURNAL)[0];
    assert_eq!(game["moves"], "a7 a1 d7 d1 b4 g1xb4");
    assert_eq!(game["scores"][5], 9);
    let [to_a, to_b] = ["a", "b"].map(|name| sent(&folder, name));
    assert!(
        to_a.contains("|setoption name PiecesCount value 12|"),
        "{to_a}"
    );
    assert!(
        to_a.contains(" b4 g1 xb4|go infinite|stop|isready"),
        "{to_a}"
    );
    assert!(to_b.contains(" b4 g1|go infinite|stop|isready"), "{to_b}");
}

#[test]
fn a_mill_without_a_capture_leaves_a_sanmill_game_out() {
    let folder = scripted(
        "chengsan",
        "a7 a1 d7 d1 b4 g1xb4 g7",
        "proto=sanmill",
        &SANMILL,
    );
    assert_eq!(
        folder.fields(JOURNAL, &["result", "reason"]),
        ["none unsupported"]
    );
    let report = folder.json(&format!("report {JOURNAL}"));
    assert_eq!([&report["games"], &report["left_out"]], [0, 1]);
}

#[test]
fn a_pondering_engine_is_hit_or_stopped() {
    let engine = [
        "ugi=>option name Ponder type check\\nugiok",
        "isready=>readyok",
        "go ponder*=>info depth 1",
        "stop=>bestmove e5",
        "1:go*=>bestmove b1 ponder b2",
        "1:ponderhit=>bestmove c1 ponder e4",
        "1:go*=>bestmove d1 ponder d2",
        "1:ponderhit=>bestmove e1 ponder e2",
    ];
    let others = ["b2", "c2", "d2"].map(|it| format!("1:go*=>bestmove {it} ponder e5"));
    let others: Vec<_> = engine[..2]
        .iter()
        .copied()
        .chain(others.iter().map(|it| &**it))
        .collect();
    let folder = Folder::new();
    folder.write("book", "a1 a2");
    let [a, b] =
        [("a", &engine[..]), ("b", &others)].map(|(name, rules)| folder.script(name, rules));
    folder.run(&format!(
        "match --game 'gomoku size 5' --engine \"name=a {a} ponder\" --engine \"name=b {b}\" \
         --each depth=1 --openings book --games 1 --out {JOURNAL} --log log"
    ));
    assert_eq!(
        folder.fields(JOURNAL, &["result", "reason"]),
        ["p1win five"]
    );
    let told = sent(&folder, "a").replace("position startpos moves a1 a2", "@");
    let wanted = "@|go depth 1|@ b1 b2|go ponder depth 1|ponderhit|@ b1 b2 c1 e4|go ponder depth 1|stop|\
                  @ b1 b2 c1 c2|go depth 1|@ b1 b2 c1 c2 d1 d2|go ponder depth 1|ponderhit|quit";
    assert!(
        told.contains("setoption name Ponder value true") && told.ends_with(wanted),
        "{told}"
    );
    assert!(!sent(&folder, "b").to_lowercase().contains("ponder"));
}

#[test]
fn our_engine_ponders_through_whole_games() {
    for (game, proto) in [
        ("gomoku size 9", "gomocup"),
        ("gomoku size 9 opening swap2", "ugi"),
        ("reversi", "ugi"),
        ("chengsan", "ugi"),
    ] {
        let report = Folder::new().json(&format!(
            "match --game '{game}' --games 4 --engine 'proto={proto} ponder=true' \
             --engine ponder --each 'movetime=3 margin=60000'"
        ));
        assert_eq!(report["games"], 4);
        for engine in report["engines"].as_array().unwrap() {
            assert_eq!(
                engine["forfeits"],
                serde_json::json!({}),
                "{game}: {report}"
            );
        }
    }
}
