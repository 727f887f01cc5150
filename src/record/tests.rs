//! Records of every format: written and read back, saved untidily, damaged, and from other programs.

use std::path::PathBuf;

use proptest::prelude::*;

use super::{format::read, *};
use crate::rules::notation::join_moves;

const FORMATS: [Format; 6] = [
    Format::Native,
    Format::Sgf,
    Format::Ggf,
    Format::Pgn,
    Format::Psq,
    Format::List,
];
const GAMES: [&str; 9] = [
    "gomoku",
    "gomoku size 8",
    "gomoku rule standard size 22",
    "gomoku rule renju size 7",
    "reversi",
    "othello",
    "chengsan",
    "chengsan rule nine",
    "chengsan rule morris",
];

fn summary(position: &Position) -> String {
    let (spec, moves) = (position.spec(), join_moves(&position.moves()));
    format!("{spec}: {}: {moves}", position.start_fen())
}

fn first_game(text: &str) -> Result<Loaded> {
    read(&text::decode(text.as_bytes()), 1, GameSpec::GOMOKU)
}

/// The game and its moves, or the error.
fn outcome(text: &str, number: usize, current: &str) -> String {
    match read(text, number, current.parse().unwrap()) {
        Ok(Loaded { record, .. }) => {
            let moves = join_moves(&record.position.moves());
            format!("{}: {moves}", record.position.spec())
        }
        Err(error) => error.to_string(),
    }
}

fn play_randomly(position: &mut Position, plies: usize, random: &mut fastrand::Rng) {
    for _ in 0..plies {
        if let Some(written) = random.choice(position.legal_moves()) {
            position.play(written).unwrap();
        }
    }
}

fn random_record(seed: u64) -> Record {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut position = Position::new(random.choice(GAMES).unwrap()).unwrap();
    if random.u8(..3) == 0 {
        play_randomly(&mut position, random.usize(..60), &mut random);
        position = position.with_fen(&position.fen()).unwrap();
    }
    let most = random.choice([3, 40, 200]).unwrap();
    play_randomly(&mut position, random.usize(..most), &mut random);
    Record::new(position)
}

/// The file as editors and other systems would save it.
fn untidy_copies(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.to_uppercase().into(),
        text.to_lowercase().into(),
        format!("\n \n{}", text.replace('\n', "\n\n")).into(),
        format!("Club night (round 2), board A1\n{text}").into(),
        format!("第一局 2026-03-01\n\n{text}").into(),
        text.trim_end().into(),
    ]
}

fn assert_untidy_copies_agree(text: &str) {
    let clean = summary(&first_game(text).unwrap().record.position);
    for copy in untidy_copies(text) {
        let copy = text::decode(&copy);
        let loaded = first_game(&copy).unwrap_or_else(|error| panic!("{error} in {copy}"));
        assert_eq!(summary(&loaded.record.position), clean, "{copy}");
    }
}

fn assert_damage_is_survived(bytes: &[u8], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = bytes.to_vec();
    for _ in 0..4 {
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = random.u8(..),
            2 => bytes[at] = random.choice(*b"()[];\\:,\n 09azBW-x\"{").unwrap(),
            _ => bytes.insert(at, bytes[random.usize(..bytes.len())]),
        }
        let current = random.choice(GameSpec::ALL).unwrap();
        if let Ok(Loaded { record, .. }) = read(&text::decode(&bytes), random.usize(1..3), current)
        {
            let mut again = setup::first_position(&record.position);
            for written in record.position.moves() {
                again.play(written).unwrap();
            }
            assert_eq!(again.fen(), record.position.fen());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 300,
        ..ProptestConfig::default()
    })]

    #[test]
    fn saving_and_loading_gives_the_games_back(seeds: [u64; 2], name in "(?s).{0,12}|[\\]\\[\\\\\"();# a]{1,6}") {
        let mut records = seeds.map(random_record);
        records[0].names = [name.clone(), "白方".into()];
        for format in FORMATS {
            for records in [&records[..1], &records[..]] {
                let Ok(text) = format.write(records) else {
                    prop_assert!(!matches!(format, Format::Native | Format::List));
                    continue;
                };
                for (number, record) in (1..).zip(records) {
                    let loaded = read(&text, number, GameSpec::GOMOKU);
                    let loaded = loaded.unwrap_or_else(|error| panic!("{error} in {text}")).record;
                    prop_assert_eq!(summary(&loaded.position), summary(&record.position), "{}", text);
                    if !matches!(format, Format::Psq | Format::List) {
                        prop_assert_eq!(loaded.names, record.names.clone().map(|it| text::one_line(&it)));
                    }
                }
            }
        }
    }

    #[test]
    fn untidy_files_agree_and_damaged_ones_never_panic(seed: u64) {
        let records = [random_record(seed)];
        for text in FORMATS.iter().filter_map(|format| format.write(&records).ok()) {
            assert_untidy_copies_agree(&text);
            assert_damage_is_survived(text.as_bytes(), seed);
        }
    }
}

#[test]
fn version_1_of_our_format_still_loads_and_is_written_alike() {
    let text = include_str!("../../tests/fixtures/version-1.tristone");
    let records = [1, 2].map(|number| read(text, number, GameSpec::Reversi).unwrap().record);
    assert_eq!(records[0].names, ["小明", "Tristone, level 3"]);
    assert_eq!(records[0].position.fen(), "xxx/3/3/6/3/3/oo1 x 6 6 0");
    assert_eq!(join_moves(&records[0].position.undone_moves()), "b4 g1xb4");
    assert_eq!(Format::Native.write(&records).unwrap(), text);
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
        ("f5d6c3 -4", "gomoku", "reversi", "f5 d6 c3"),
        ("f5d6", "gomoku", freestyle, "f5 d6"),
        ("h8i9j10", "reversi", freestyle, "h8 i9 j10"),
        ("1. f5 d6\n2. c3 d3\n3. c4\n1. d3 c3", "gomoku", "reversi", "f5 d6 c3 d3 c4"),
        ("h8\ni9\n\nj10\n", "gomoku", freestyle, "h8 i9 j10"),
        ("d3 c3 c4", "chengsan rule nine", "chengsan rule nine", "d3 c3 c4"),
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
        ("(;GM[4];B[hh]\n;W[zz])", 1, "move 2: 'zz' is not a point"),
        ("(;GM[4]\n;B[hh]", 1, "line 2: the record is cut short"),
        ("(;GM[1]SZ[19]KM[6.5];B[pd])", 1, "such as Go"),
        ("(;GM[4]RU[8])", 1, "rule 8 is not supported"),
        ("(;SZ[8];B[fd];W[dc];B[cf];W[aa])", 1, "move 4 (a8)"),
        ("(;GM[Othello]TY[10];)", 1, "board type '10'"),
        ("(;GM[Othello]TY[8a];)", 1, "board type '8a'"),
        ("Piskvorky 15x15, 11:11, 0\n1,1,0\n2;2,0\n3,3,0", 1, "line 3: expected a move"),
        ("Piskvorky 15x15, 11:11, 0\n1,16,0", 1, "line 2: 1,16 is off the board"),
        ("tristone-game 2\ngame reversi", 1, "line 1: this Tristone reads version 1"),
        ("tristone-game 1\ngame reversi\nmves f5", 1, "line 3: expected p1"),
    ];
    for (text, number, expected) in cases {
        let message = outcome(text, number, "gomoku");
        assert!(message.contains(expected), "{text}: {message}");
    }
    let deep = first_game(&"(;".repeat(10_001)).unwrap_err();
    assert_eq!(deep.code(), "limit");
    let busy = format!("(;GM[4]AB{})", "[aa:oo]".repeat(3000));
    assert_eq!(first_game(&busy).unwrap_err().code(), "limit");
    assert!(first_game(&("(;".repeat(10_000) + &")".repeat(10_000))).is_ok());
}

#[test]
fn a_forbidden_move_may_end_a_record_but_not_stand_inside_it() {
    let text = "# game gomoku rule renju\nh8 a1 i8 a3 j9 a5 j10 a7 j8";
    let loaded = first_game(text).unwrap();
    assert_eq!(loaded.record.position.ply(), 8);
    assert!(loaded.note.unwrap().contains("j8 is forbidden"));
    let error = first_game(&format!("{text} a9")).unwrap_err();
    assert!(error.to_string().contains("move 9 (j8)"), "{error}");
}

#[test]
fn ggf_clocks_run_down_with_the_moves() {
    let text = "(;GM[Othello]TI[1:00/2/0:30]TW[0]B[F5//10.5]W[D6//3]B[C3/1.0];)";
    let (_, [black, white]) = ggf::read_with_clocks(text).unwrap();
    assert_eq!(black.map(|it| (it.left, it.increment)), Some((53.5, 2.0)));
    assert_eq!(white, None);
}

fn shared_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(name);
    if !path.exists() {
        eprintln!("skipped: {} is missing", path.display());
    }
    path.exists().then_some(path)
}

#[test]
fn the_records_of_other_programs_load() {
    let Some(folder) = shared_data("records") else {
        return;
    };
    for (name, plies, ending) in [
        ("c-gomoku-cli.sgf", 41, Some("p1win")),
        ("gb2312-variations.sgf", 7, None),
        ("ggs.ggf", 60, Some("draw")),
        ("gogui-reversi.sgf", 60, Some("p1win")),
        ("gomocup.psq", 57, Some("p1win")),
        ("quarry-reversi.sgf", 61, Some("p1win")),
        ("wthor.pgn", 61, Some("p1win")),
    ] {
        let path = folder.join(name);
        for current in GameSpec::ALL {
            let position = load(&path, 1, current).unwrap().record.position;
            let found = position.outcome().map(|it| it.result_word());
            assert_eq!((position.ply(), found), (plies, ending), "{name}");
        }
        assert_untidy_copies_agree(&text::read_text(&path).unwrap());
        let bytes = std::fs::read(path).unwrap();
        (0..300).for_each(|seed| assert_damage_is_survived(&bytes, seed));
    }
}

#[test]
fn tournament_games_replay_to_their_margins() {
    let Some(path) = shared_data("reversi/wthor-sample.txt") else {
        return;
    };
    let text = text::read_text(&path).unwrap();
    let mut finished = 0;
    for line in text.lines() {
        if let Some(margin) = first_game(line).unwrap().record.final_margin() {
            assert_eq!(line.split(' ').nth(1), Some(margin.to_string().as_str()));
            finished += 1;
        }
    }
    assert_eq!(finished, 1998);
    let last = load(&path, 2000, GameSpec::GOMOKU).unwrap().record.position;
    let alone = first_game(text.lines().last().unwrap())
        .unwrap()
        .record
        .position;
    assert_eq!(summary(&last), summary(&alone));
}
