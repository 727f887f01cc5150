//! Each text format as its writers mean it, and the errors and notes for what is in doubt.

use super::*;
use crate::record::{format::Format, ggf, losses::losses};

/// The game and its moves, or the error.
fn outcome(text: &str, number: usize, current: &str) -> String {
    match read(text, number, current.parse().unwrap()) {
        Ok(record) => {
            let moves = join_moves(&record.position.moves());
            format!("{}: {moves}", record.position.spec())
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn each_format_is_read_as_its_writers_mean_it() {
    let freestyle = "gomoku rule freestyle size 15";
    #[rustfmt::skip]
    let cases = [
        ("(;GM[1]SZ[15]C[a\\]b];B[hh](;W[ig](;B[aa])(;B[bb]))(;W[gg]))", "gomoku", freestyle, "h8 i9 a15"),
        ("(;GaMe[5]SiZe[15]RU[4];Black[ao])", "reversi", "gomoku rule renju size 15", "a1"),
        ("(;SZ[20];B[tt])", "gomoku rule standard", "gomoku rule standard size 20", "t1"),
        ("(;GM[2];B[fe];W[df])", "gomoku", "reversi", "f5 d6"),
        ("(;SZ[8];B[fd];W[dc];B[cf])", "gomoku", "reversi", "f5 d6 c3"),
        ("(;SZ[8];B[fd];W[dc];B[cf])", "gomoku size 8", "gomoku rule freestyle size 8", "f5 d6 c3"),
        ("(;GM[4]AB[aa:ad];B[ae];W[];B[])", "gomoku", freestyle, "a11"),
        ("Piskvorky 9x9, 11:11, 0\n1,1,0\n5,9,12\na\nb\n-1\n1,Renju_2", "gomoku", "gomoku rule renju size 9", "a9 e1"),
        ("2 (;GM[Othello]TY[s8r18]B[f5//2.4]W[D6/-1.5];)", "gomoku", "reversi", "f5 d6"),
        ("[Event \"x\"]\n1. F5 {a\n(b} D6! (1... F6) $2 2. C3 *", "gomoku", "reversi", "f5 d6 c3"),
        ("[Variant \"Renju\"][Size \"20x20\"]\n1. h8 i9 1-0\n\n1. h7 i7 0-1", "gomoku", "gomoku rule renju size 20", "h8 i9"),
        ("[GameType \"61\0,16\"]\n[Event \"Club night\"]\n1. h8", "gomoku", "gomoku rule freestyle size 16", "h8"),
        ("[Size \"9\"][GameType \"61,16\"]\n1. h8", "gomoku", "gomoku rule freestyle size 9", "h8"),
        ("(;GM[4];C[White begins]W[hh])", "gomoku", freestyle, "h8"),
        ("[Rules \"Renju\"]\n1. h8 i9", "gomoku", "gomoku rule renju size 15", "h8 i9"),
        ("(;GM[4]RU[8];B[hh])", "gomoku", "gomoku rule caro6 size 15", "h8"),
        ("(;GM[4]RU[Standard Caro];B[hh])", "gomoku opening swap2", "gomoku rule caro size 15", "h8"),
        ("[Variant \"Caro6\"]\n1. h8", "reversi", "gomoku rule caro6 size 15", "h8"),
        ("Piskvorky 9x9, 11:11, 0\n1,1,0\na\nb\n-1\n1,Caro_1", "gomoku", "gomoku rule caro size 9", "a9"),
        ("h8 i9 j10 add a1 b2 swap c3", "gomoku opening swap2", "gomoku rule freestyle size 15 opening swap2", "h8 i9 j10 add a1 b2 swap c3"),
        ("h8 i9 j10 a1", "gomoku opening swap2", freestyle, "h8 i9 j10 a1"),
        ("ten games\nh8 i9 j10 swap", "gomoku", freestyle, "h8 i9 j10"),
        ("f5d6c3 -4", "gomoku", "reversi", "f5 d6 c3"),
        ("f5d6", "gomoku", freestyle, "f5 d6"),
        ("h8i9j10", "reversi", freestyle, "h8 i9 j10"),
        ("1. f5 d6\n2. c3 d3\n3. c4\n1. d3 c3", "gomoku", "reversi", "f5 d6 c3 d3 c4"),
        ("h8\ni9\n\nj10\n", "gomoku", freestyle, "h8 i9 j10"),
        ("d3 c3 c4", "chengsan rule nine", "chengsan rule nine", "d3 c3 c4"),
        ("d3c3c4", "chengsan", "reversi", "d3 c3 c4"),
        ("(;GM[4]RU[Standard Renju];W[hh])", "gomoku", "gomoku rule renju size 15", "h8"),
        ("1. h8 i9 a quiet start\n2. j10", "gomoku", freestyle, "h8 i9 j10"),
        ("1.0,h8,i9\n2.0,j10", "gomoku", freestyle, "h8 i9 j10"),
        ("Black: h8\nWhite: i9", "gomoku", freestyle, "h8 i9"),
        ("no,black,white\n1,ｈ８，i9\n2,j10", "gomoku", freestyle, "h8 i9 j10"),
        ("1056798,-1,f5d6c3d3\n1061519,1,f5f6e6f4", "gomoku", "reversi", "f5 d6 c3 d3"),
        ("f5d6c3d3\nc4f4", "gomoku", "reversi", "f5 d6 c3 d3 c4 f4"),
        ("a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 k1 l1 m1\nn1 o1 a2", "gomoku", freestyle, "a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 k1 l1 m1 n1 o1 a2"),
        ("h8 i9 j10\nh8 g7 f6", "gomoku", freestyle, "h8 i9 j10"),
        ("[Variant \"Da San Qi\"]\n1. a7 a1 2. d7 d1 3. g7 xa1", "gomoku", "chengsan rule twelve", "a7 a1 d7 d1 g7xa1"),
        ("[Variant \"Nine Men's Morris\"][FEN \"O*******/@*******/*O*****O b p p 3 6 1 8\"]\n1... a1 2. d7xa1", "gomoku", "chengsan rule morris", "a1 d7xa1"),
        ("a7 a1 d7 d1 g7xa1", "gomoku", "chengsan rule twelve", "a7 a1 d7 d1 g7xa1"),
    ];
    for (text, current, game, moves) in cases {
        assert_eq!(
            outcome(text, 1, current),
            format!("{game}: {moves}"),
            "{text}"
        );
    }
}

#[test]
fn an_error_names_the_line_or_the_move() {
    #[rustfmt::skip]
    let cases = [
        ("", 1, "it is empty"),
        ("Dear Sir,\nhello", 1, "line 1: 'Dear' is not a move"),
        ("h8i9j10\n\nh8 i9 zz j10", 2, "line 3: 'zz' is not a move"),
        ("h8\nii\nj10", 1, "line 2: 'ii' is not a move"),
        ("f5d6c3h8", 1, "line 1: move 4 (h8): h8 flips no disc"),
        ("h8i9j10", 2, "there is no game 2; the last is 1"),
        ("(;GM[4];B[hh];B[ii])", 1, "move 2 (i7): it is White's turn"),
        ("(;GM[4];B[hh]\n;W[z])", 1, "move 2: 'z' is not a point"),
        ("(;GM[4];B[hh];W[zz])", 1, "move 2 (z26): z26 is off the board"),
        ("hh8 i9 j10\nh8 i9 j10", 1, "line 1: 'hh8' is not a move"),
        ("1. h8 i9\n4. j10", 1, "line 2: the move number 4 does not follow 1"),
        ("[Event \"x\"]\n1. f5 {open", 1, "line 2: a comment is not closed"),
        ("[Variant \"Gomoku\"][Size \"15x20\"]\n1. h8", 1, "Size '15x20' is not a square board"),
        ("[GameType \"61,1S\"]\n1. h8", 1, "GameType's size '1S' is not a square board"),
        ("15\n15\n2\n7 7", 1, "cut short after 1 of 2 moves"),
        ("<?xml version=\"1.0\"?><database><games>", 1, "faulty XML"),
        ("<?xml version=\"1.0\"?><!DOCTYPE d [<!ENTITY a \"h8\">]><d>&a;</d>", 1, "defines entities"),
        ("\x7fELF\x02\x01\x01\0\0\0 h8", 1, "file: it is a binary file"),
        ("(;GM[4]\n;B[hh]", 1, "line 2: the record is cut short"),
        ("(;GM[1]SZ[19]KM[6.5];B[pd])", 1, "such as Go"),
        ("(;GM[4]RU[2])", 1, "rule 2 is not supported"),
        ("h8 i9 j10 swap a1", 1, "'swap' needs an opening rule"),
        ("tristone-game 3\ngame gomoku opening swap2\nsetup xa1", 1, "only fen sets up"),
        ("(;SZ[8];B[fd];W[dc];B[cf];W[aa])", 1, "move 4 (a8)"),
        ("(;GM[Othello]TY[10];)", 1, "board type '10'"),
        ("(;GM[Othello]TY[8a];)", 1, "board type '8a'"),
        ("Piskvorky 15x15, 11:11, 0\n1,1,0\n2;2,0\n3,3,0", 1, "line 3: expected a move"),
        ("Piskvorky 15x15, 11:11, 0\n1,16,0", 1, "line 2: '1,16,0' is off the board"),
        ("tristone-game 4\ngame reversi", 1, "line 1: this Tristone reads its format up to version 3"),
        ("tristone-game 1\ngame reversi\nmves f5", 1, "line 3: expected p1"),
    ];
    for (text, number, expected) in cases {
        let message = outcome(text, number, "gomoku");
        assert!(message.contains(expected), "{text}: {message}");
    }
    let deep = first_game("(;".repeat(10_001)).unwrap_err();
    assert_eq!(deep.code(), "limit");
    let busy = format!("(;GM[4]AB{})", "[aa:oo]".repeat(3000));
    assert_eq!(first_game(busy).unwrap_err().code(), "limit");
    assert!(first_game("(;".repeat(10_000) + &")".repeat(10_000)).is_ok());
}

#[test]
fn a_forbidden_move_may_end_a_record_but_not_stand_inside_it() {
    let text = "# game gomoku rule renju\nh8 a1 i8 a3 j9 a5 j10 a7 j8";
    let loaded = first_game(text).unwrap();
    assert_eq!(loaded.position.ply(), 8);
    assert!(loaded.note().unwrap().contains("j8 is forbidden"));
    let error = first_game(format!("{text} a9")).unwrap_err();
    assert!(error.to_string().contains("move 9 (j8)"), "{error}");
}

#[test]
fn ggf_clocks_run_down_with_the_moves() {
    let text = "(;GM[Othello]TI[1:00/2/0:30]TW[0]B[F5//10.5]W[D6//3]B[C3/1.0];)";
    let (_, [black, white]) = ggf::read_with_clocks(text).unwrap();
    assert_eq!(black.map(|it| (it.left, it.increment)), Some((53.5, 2.0)));
    assert_eq!(white, None);
    for (clock, left) in [
        ("10", 110.0),
        ("10/1", 111.0),
        ("10//30", 20.0),
        ("10//0", -10.0),
        ("1//12", -7.0),
    ] {
        let text = format!("(;GM[Othello]TI[{clock}]B[F5//11]W[D6]B[C3//9];)");
        let black = ggf::read_with_clocks(&text).unwrap().1[0].unwrap();
        assert_eq!(black.left, left + black.increment, "{clock}");
    }
}

#[test]
fn every_guess_and_omission_gets_a_note() {
    for (text, current, note) in [
        (
            "f5d6c3",
            "gomoku",
            "names no game, so it is read as reversi",
        ),
        ("d3 c3 c4", "chengsan", "the moves fit Reversi too"),
        ("(;GM[4];B[hh])", "reversi", "names no rule"),
        ("(;GM[4]RU[Pente];B[hh])", "gomoku", "'Pente' is unknown"),
        ("Game 1\nh8 i9 j10", "gomoku", "line 1 is read as a comment"),
        ("Game 1\n(;GM[4];B[hh])", "gomoku", "line 1 is skipped"),
        (
            "h8 i9 j10\ng7 h9 h10",
            "gomoku",
            "line 2 is read as the next game",
        ),
        (
            "(;GM[4];B[hh]);W[ii])",
            "gomoku",
            "';W[ii])' after the game",
        ),
        (
            "(;GM[4];B[hh])",
            "gomoku opening swap2",
            "holds no decisions",
        ),
        (
            "(;GM[4]RU[Carolina];B[hh])",
            "gomoku",
            "'Carolina' is unknown",
        ),
        ("(;GM[4];B[hh];W[];B[aa])", "gomoku", "move 2 (pass)"),
        (
            "(;GM[4];B[hh](;W[ii])(;W[hh]))",
            "gomoku",
            "kept as written (1)",
        ),
        (
            "(;GM[4];B[hh];AW[aa];B[bb])",
            "gomoku",
            "afresh from the set-up after move 1",
        ),
        (
            "o1 a1 o3 a2 o5 a3 o7 a4 o9 a5 1-0",
            "gomoku",
            "the board shows p2win",
        ),
    ] {
        let found = read(text, 1, current.parse().unwrap()).unwrap().note();
        assert!(
            found.as_ref().is_some_and(|it| it.contains(note)),
            "{text}: {found:?}"
        );
    }
    assert_eq!(
        first_game("1. h8 i9 (indirect)\n2. j10").unwrap().note(),
        None
    );
}

#[test]
fn renju_net_s_tables_give_names_rule_and_result() {
    let text = r#"<?xml version="1.0"?><database>
        <rules><rule id="1" name="Soosyrv 8"/><rule id="2" name="Gomoku - Swap2"/></rules>
        <players><player id="7" name="First" surname="&amp; Best"/></players>
        <tournaments><tournament id="3" name="Open"/></tournaments><games>
        <game id="1" tournament="3" rule="1" white="7" bresult="0.5"><move>h8 h9</move></game>
        <game id="2" rule="2"><move>a1</move></game></games></database>"#;
    assert_eq!(
        outcome(text, 1, "reversi"),
        "gomoku rule renju size 15: h8 h9"
    );
    assert_eq!(
        outcome(text, 2, "reversi"),
        "gomoku rule standard size 15: a1"
    );
    let record = first_game(text).unwrap();
    assert_eq!(record.names, ["", "First & Best"]);
    assert_eq!(
        ["Event", "Result"].map(|it| record.tags.get(it).unwrap()),
        ["Open", "1/2-1/2"]
    );
}

#[test]
fn a_first_move_out_of_turn_does_not_give_white_the_start_in_a_copy() {
    for written in ["pass", "h8"] {
        let text = format!("tristone-game 2\ngame gomoku\nunplayed p2 {written}\n");
        let sgf = Format::Sgf.write(&[first_game(text).unwrap()]).unwrap();
        let copy = first_game(sgf).unwrap().position;
        assert_eq!(copy.fen(), Position::start(GameSpec::GOMOKU).fen());
    }
}

#[test]
fn a_copy_has_the_rule_that_was_played_whatever_its_tag_says() {
    for name in ["10", "4", "Renju"] {
        let text = format!("tristone-game 2\ngame gomoku\ntag Rules \"{name}\"\n");
        let records = [first_game(text).unwrap()];
        for format in [Format::Sgf, Format::Pgn] {
            let copy = first_game(format.write(&records).unwrap()).unwrap();
            assert_eq!(copy.position.spec(), GameSpec::GOMOKU, "{name}");
            let note = losses(format, records.iter()).unwrap();
            assert!(note.contains("the fields Rules"), "{note}");
        }
    }
}

#[test]
fn a_decision_after_the_end_of_a_plain_game_is_a_comment_in_a_copy() {
    let text = "tristone-game 1\ngame gomoku\nmoves a1 b1 a2 b2 a3 b3 a4 b4 a5 swap\n";
    let records = [first_game(text).unwrap()];
    for format in [Format::Sgf, Format::Pgn] {
        let copy = format.write(&records).unwrap();
        assert!(copy.contains("White: swap"), "{copy}");
        assert_eq!(first_game(copy).unwrap().position.ply(), 9);
    }
}
