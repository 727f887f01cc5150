//! `tristone play`: moves as people type them, resigning, and the opening rules.

use crate::host::output;

#[track_caller]
fn expect_said(game: &str, typed: &str, sayings: &[&str]) -> String {
    let arguments: Vec<&str> = ["play"].into_iter().chain(game.split(' ')).collect();
    let printed = output(&arguments, &typed.replace(';', "\n"));
    let mut rest = printed.as_str();
    for saying in sayings {
        let found = rest.split_once(saying);
        rest = found
            .unwrap_or_else(|| panic!("no {saying} in {printed}"))
            .1;
    }
    printed
}

#[test]
fn a_capture_is_typed_a_point_at_a_time() {
    expect_said(
        "chengsan --side both",
        "c3;b4;e3;f6;d3;a1;undo;d3;b4;history",
        &[
            "Which piece do you take? Type one of: b4 f6",
            "a1",
            "Which piece do you take?",
            "\nc3 b4 e3 f6 d3xb4",
        ],
    );
}

#[test]
fn a_slide_is_two_points_however_they_are_typed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let record = "tristone-game 1\ngame chengsan rule nine\nfen x1x/x2/3/5x/ooo/3/o2 x 0 0 0\n";
    std::fs::write(&file, record).unwrap();
    for slide in [
        "b6 d6",
        "b6d6",
        "b6;d6",
        "a7;b6;d6",
        "Ｂ６　Ｄ６",
        "ｂ６－ｄ６",
    ] {
        let typed = format!("load {};{slide};history", file.path().display());
        expect_said("chengsan --side both", &typed, &["\nb6-d6"]);
    }
}

#[test]
fn a_resignation_ends_the_game_is_saved_and_can_be_taken_back() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.sgf");
    expect_said(
        "gomoku --side both",
        &format!("h8;ｒｅｓｉｇｎ;i9;save {};undo;i9;history", file.display()),
        &[
            "White resigns, and Black wins.",
            "the game is over: White has resigned",
            "\nh8 i9",
        ],
    );
    assert!(std::fs::read_to_string(file).unwrap().contains("RE[B+R"));
}

#[test]
fn a_beginner_gets_words() {
    let sayings = ["White plays ", "It thinks that ", "Try "];
    let printed = expect_said("reversi --level 1 --movetime 20", "f5;hint", &sayings);
    assert!(!printed.contains("depth") && !printed.contains("nodes"));
}

#[test]
fn two_people_go_through_an_opening_rule() {
    expect_said(
        "gomoku rule renju opening soosyrv8 --side both",
        "h8 h9 j10;black;g7;2;stay;i8 g9;g9;history",
        &[
            "Player 1 (Black, x) to place stone 1, for Black.",
            "to choose: ",
            "swap (take Black)",
            "Player 1 (White, o) to place stone 4",
            "how many fifth stones",
            "to offer fifth stone 1 of 2.",
            " ? ",
            "to pick one of the offers",
            "\nh8 h9 j10 swap g7 declare=2 stay i8 g9 g9",
        ],
    );
}

#[test]
fn the_engine_plays_its_part_of_an_opening_and_nobody_moves_for_it() {
    expect_said(
        "gomoku opening swap2 --side p2 --level 1 --movetime 20",
        "swap;history",
        &["to choose: ", "add (place two more stones)", " swap "],
    );
    expect_said(
        "gomoku opening swap2 --level 1",
        "h8 i9 a1 b2",
        &["b2 would be the other player's move"],
    );
}
