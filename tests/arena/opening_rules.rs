//! Matches under Swap2, Soosyrv-8 and Taraguchi-10, where a player is not a colour.

use std::collections::HashSet;

use serde_json::json;

use crate::{
    protocols::{scripted, sent},
    support::{Folder, JOURNAL},
};

const SWAP2: &str = "gomoku opening swap2";
const FORMAT_2: &str = include_str!("../fixtures/journal-2.jsonl");

#[test]
fn games_from_the_empty_board_vary_with_the_game_and_the_seed() {
    for opening in ["swap2", "soosyrv8", "taraguchi10"] {
        let folder = Folder::new();
        let play = |out: &str, flags: &str| {
            folder.run(&format!(
                "match --game 'gomoku rule renju size 9 opening {opening}' --engine name=a \
                 --engine name=b --each 'nodes=200 option.Hash=1' --games 3 --max-plies 30 --out {out} {flags}"
            ));
            folder.fields(out, &["opening_plies", "moves"])
        };
        let games = play("first", "--log log");
        assert_eq!(games, play("again", "--concurrency 2"));
        let all: HashSet<_> = games.into_iter().chain(play("other", "--seed 1")).collect();
        assert_eq!(all.len(), 6, "{all:?}");
        assert!(all.iter().all(|it| it.starts_with("0 ")), "{all:?}");
        let endings = folder.json("report first")["reasons"].to_string();
        assert!(
            !endings.contains("illegal") && !endings.contains("crash"),
            "{endings}"
        );
        assert!(sent(&folder, "a").contains("|setoption name Seed value 0|"));
    }
}

/// The last answer of each script is a taken point, which ends the game.
#[test]
fn each_answer_to_swap2board_becomes_its_moves() {
    for (answers, moves, black) in [
        ("SWAP|0,0", "swap a15", "b"),
        ("0,0", "stay a15", "a"),
        ("0,0 1,0|SWAP|2,0", "add a15 b15 stay c15", "a"),
        ("0,0 1,0|2,0", "add a15 b15 swap c15", "b"),
    ] {
        let (folder, mut turns) = (Folder::new(), [vec!["7,7 8,7 9, 9"], vec![]]);
        for (index, answer) in answers.split('|').enumerate() {
            turns[1 - index % 2].push(answer);
        }
        let [a, b] = [0, 1].map(|seat| {
            let once = turns[seat].iter().map(|it| format!("1:DONE=>{it}\n"));
            let rules = once.collect::<String>() + "START*=>OK\nDONE=>7,7";
            folder.script(&format!("script{seat}"), &[&rules])
        });
        folder.run(&format!(
            "match --game '{SWAP2}' --engine \"name=a {a}\" --engine \"name=b {b}\" \
             --each 'proto=gomocup depth=1' --games 1 --out {JOURNAL} --log log"
        ));
        let winner = if black == "a" { "p2win" } else { "p1win" };
        assert_eq!(
            folder.fields(JOURNAL, &["moves", "result", "reason"]),
            [format!("h8 i8 j6 {moves} {winner} illegal-move")]
        );
        assert!(sent(&folder, "a").contains("|SWAP2BOARD|DONE|"));
        assert!(sent(&folder, "b").contains("|SWAP2BOARD|7,7|8,7|9,9|DONE|"));
        let to_black = sent(&folder, black);
        assert!(
            to_black.contains("|BOARD|7,7,1|8,7,2|9,9,1|0,0,2|"),
            "{to_black}"
        );
    }
}

#[test]
fn a_wrong_answer_to_swap2board_loses() {
    for (opening, answer, detail) in [
        (
            "startpos",
            "SWAP",
            "'SWAP' does not answer SWAP2BOARD with 0 stones",
        ),
        ("startpos", "7,7 8,8 15,0", "'7,7 8,8 15,0' is not a move"),
        ("startpos", "7,7 8,8 7,7", "played h8: h8 is taken"),
        ("h8 h9 h10 add a1 a2", "1,1 2,2", "with 5 stones"),
        ("startpos", "UNKNOWN command", "answered: UNKNOWN command"),
    ] {
        let rules = ["START*=>OK", &format!("DONE=>{answer}")];
        let folder = scripted(SWAP2, opening, "proto=gomocup depth=1", &rules);
        let game = &folder.fields(JOURNAL, &["result", "detail"])[0];
        assert!(game.starts_with("p2win") && game.contains(detail), "{game}");
    }
}

#[test]
fn a_protocol_is_refused_the_steps_that_it_has_no_words_for() {
    let folder = Folder::new();
    folder.write("book", "h8 h9 h10\nh8 h9");
    for (opening, flags, cause) in [
        (
            "soosyrv8",
            "proto=gomocup",
            "give --openings that are past it",
        ),
        ("swap2", "proto=gomocup --openings book", "where line 2"),
        ("swap2", "proto=gtp", "proto=gtp has no opening rules"),
    ] {
        let line = format!("match --game 'gomoku opening {opening}' --engine '' --engine {flags}");
        folder.refuse(&line, cause);
    }
}

#[test]
fn a_written_book_is_past_the_opening_rule_as_a_fen_is() {
    for opening in ["swap2", "soosyrv8", "taraguchi10"] {
        let (folder, game) = (
            Folder::new(),
            format!("--game 'gomoku rule renju opening {opening}'"),
        );
        let book = folder.run(&format!(
            "openings {game} --count 2 --candidates 3 --engine nodes=100"
        ));
        folder.write("book", book + &["15"; 15].join("/") + " x");
        let report = folder.json(&format!(
            "match {game} --engine proto=gomocup --engine '' --each depth=1 --openings book \
             --games 6 --max-plies 24 --out {JOURNAL}"
        ));
        for engine in report["engines"].as_array().unwrap() {
            assert_eq!(engine["forfeits"], json!({}), "{}", folder.read(JOURNAL));
        }
        assert!(folder.games(JOURNAL)[5]["fen"].is_string());
    }
}

#[test]
fn a_journal_of_format_2_tells_the_colours_from_the_players() {
    let folder = Folder::new();
    folder.write(JOURNAL, FORMAT_2);
    let report = folder.json(&format!("report {JOURNAL}"));
    assert_eq!(
        report["engines"][0]["as_p1"],
        json!({"wins": 1, "draws": 1, "losses": 1})
    );
    assert_eq!(report["black"], json!({"wins": 3, "draws": 1, "losses": 1}));
    let text = folder.run(&format!("report {JOURNAL}"));
    assert!(
        text.contains("+3 =1 -1, 75.0% of the decided games"),
        "{text}"
    );
}
