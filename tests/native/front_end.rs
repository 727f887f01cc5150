//! The commands for a program that draws the game: its layout, a move's changes, records as text.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{expect, replies, value};

#[test]
fn the_layout_has_every_point_and_the_rules_lines() {
    for (game, points, first, lines) in [
        ("gomoku size 9", 81, "a9", 0),
        ("reversi", 64, "a1", 0),
        ("chengsan rule twelve", 24, "a7", 20),
        ("chengsan rule morris", 24, "a7", 16),
    ] {
        let layout = &replies(&format!("newgame {game}\nlayout"))[1];
        let listed: Vec<&str> = value(layout, "points").split(',').collect();
        assert_eq!((listed.len(), listed[0]), (points, first), "{game}");
        assert_eq!(layout.matches('-').count(), 2 * lines, "{game}");
        assert_eq!(layout.contains("a7-b6-c5"), lines == 20, "{game}");
    }
}

#[test]
fn changes_tell_of_flips_passes_and_offers_and_play_nothing() {
    expect(
        "newgame reversi\nchanges f5\nchanges a1\nchanges\nstatus\n\
         move d3 c3 b3 b2 f5 a3 a1 c1\nchanges pass\n\
         newgame gomoku opening soosyrv8\nmove h8 h9 j10 swap g7 declare=1 stay\n\
         changes i8\nmove i8\nchanges i8",
        &[
            "status ...",
            "changes placed f5 flipped e5 turn p2",
            "error illegal-move: a1 flips no disc...",
            "error bad-argument: ...",
            "status game reversi ply 0 ...",
            "status ...",
            "changes turn p2",
            "status ...",
            "status ...",
            "changes turn p1",
            "status ...",
            "changes placed i8 turn p1",
        ],
    );
}

#[test]
fn changes_tell_of_slides_double_mills_and_the_end_of_placing() {
    expect(
        "newgame chengsan\nposition fen xx1/3/3/5x/3/ooo/oox x 3 3 0\nchanges g7xa1\n\
         position fen xx1/3/3/5x/3/ooo/oo1 x 0 0 0\nchanges g4-g7xa1\nmills\n\
         position fen xx*/x2/3/6/3/o*o/o2 o 0 1 0\nchanges g1",
        &[
            "status ...",
            "changes placed g7 mills a7-d7-g7,g1-g4-g7 taken a1 marked a1 turn p2",
            "changes placed g7 lifted g4 mills a7-d7-g7 taken a1 turn p2",
            "mills b2-d2-f2",
            "changes placed g1 cleared g7,d2 turn p2",
        ],
    );
}

#[test]
fn a_record_comes_back_whole_as_text_or_in_parts() {
    let record = include_str!("../fixtures/version-2.tristone");
    let text = serde_json::to_string(record).unwrap();
    let (head, tail) = record.as_bytes().split_at(50);
    let [head, tail] = [head, tail].map(|it| BASE64_STANDARD.encode(it));
    for import in [
        format!("import text {text}"),
        format!("import part {head}\nIMPORT base64 {tail}"),
    ] {
        let lines = replies(&format!("{import}\nexport"));
        assert_eq!(
            [&lines[0], &lines[2]],
            ["games 1", &format!("record {text}")]
        );
    }
}

#[test]
fn an_import_that_fails_says_why_and_keeps_the_game() {
    expect(
        "import game 2 text \"(;GM[4]SZ[15];B[aa])(;GM[4]SZ[15];B[hh])\"\n\
         import game 2 text \"a1 b2\"\nimport text \"c3 c3\"\nimport text c3\nimport base64 ?\n\
         import game.sgf\nexport doc\nexport ggf\nhistory",
        &[
            "games 2",
            "status ... last h8 ...",
            "error file: ...there is no game 2...",
            "error file: ...c3 is taken...",
            "error bad-argument: text needs a JSON string...",
            "error bad-argument: the data is not base64...",
            "error bad-argument: ...",
            "error ...sgf...",
            "error ...",
            "history h8",
        ],
    );
}

#[test]
fn an_endless_search_answers_them_but_refuses_an_import() {
    expect(
        "go infinite\nlayout\nmills\nchanges h8\nexport txt\nimport text \"h8\"\nstop",
        &[
            "layout points a15,...",
            "mills",
            "changes placed h8 turn p2",
            "record ...",
            "error busy: ...",
            "bestmove ...",
        ],
    );
}
