//! Random trees with awkward text, sent through each format.

use proptest::prelude::*;

use super::*;
use crate::{
    record::{
        Mark,
        format::Format,
        list,
        losses::losses,
        tags::{EVENT, RESULT},
        text::one_line,
    },
    rules::{Colour, Side},
};

const GAMES: [&str; 11] = [
    "gomoku",
    "gomoku size 8",
    "gomoku rule standard size 22",
    "gomoku rule renju size 7",
    "gomoku rule caro size 6",
    "gomoku rule caro6 size 7",
    "reversi",
    "othello",
    "chengsan",
    "chengsan rule nine",
    "chengsan rule morris",
];

fn play_randomly(position: &mut Position, plies: usize, random: &mut fastrand::Rng) {
    for _ in 0..plies {
        if let Some(written) = random.choice(position.legal_moves()) {
            position.play(written).unwrap();
        }
    }
}

const OPENINGS: [&str; 3] = [
    "gomoku rule caro size 6 opening swap2",
    "gomoku rule renju size 9 opening soosyrv8",
    "gomoku rule renju size 9 opening taraguchi10",
];

fn random_record(seed: u64) -> Record {
    random_record_of(&GAMES, seed)
}

fn random_record_of(games: &[&str], seed: u64) -> Record {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut position = Position::new(random.choice(games).unwrap()).unwrap();
    if random.u8(..3) == 0 {
        play_randomly(&mut position, random.usize(..60), &mut random);
        position = position.with_fen(&position.fen()).unwrap();
    }
    let most = random.choice([3, 40, 200]).unwrap();
    play_randomly(&mut position, random.usize(..most), &mut random);
    Record::new(&position)
}

/// Hangs variations, comments and marks on the record, and takes some moves back.
fn study(record: &mut Record, texts: &[String], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut position = record.position.clone();
    let last = position.ply();
    for text in texts {
        position.undo(random.usize(..=position.ply())).unwrap();
        // A move added at the end of the main line would lengthen it.
        if position.ply() < last {
            play_randomly(&mut position, random.usize(..12), &mut random);
        }
        let plies = position.plies();
        let is_extension = plies.len() > last && plies.starts_with(&record.position.plies());
        let id = record.graft(
            ROOT,
            &plies[..if is_extension { last } else { plies.len() }],
        );
        record.annotate(id).add_comment(text);
        record.annotate(id).mark = random.choice(Mark::ALL).filter(|_| id != ROOT);
    }
    let mut earlier = record.position.clone();
    earlier.undo(random.usize(..=last.min(2))).unwrap();
    record.follow(&earlier);
}

const AWKWARD: &str = "(?s).{0,12}|[\\]\\[\\\\\"(){};:#%$\n\r 1a]{1,8}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 150,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_study_comes_back_whole(seed: u64, texts in prop::collection::vec(AWKWARD, 1..8)) {
        // A file's decoder drops byte-order marks wherever they stand.
        let texts: Vec<String> = texts.iter().map(|it| it.replace('\u{feff}', "")).collect();
        let mut record = random_record(seed);
        study(&mut record, &texts, seed);
        record.tags.add(EVENT, &one_line(&texts[0]));
        for format in Format::ALL.into_iter().filter(|it| it.holds_trees()) {
            let Ok(text) = format.write(&[record.clone(), record.clone()]) else {
                prop_assert!(format == Format::Sgf && record.position.spec().name() == "chengsan");
                continue;
            };
            let copy = read(&text, 2, GameSpec::GOMOKU).unwrap_or_else(|it| panic!("{it} in {text}"));
            prop_assert_eq!(outline(&copy), outline(&record), "{}", text);
            prop_assert_eq!(summary(&copy.position), summary(&record.position), "{}", text);
            prop_assert_eq!(copy.position.undone_moves(), record.position.undone_moves());
            prop_assert_eq!(copy.tags.get(EVENT), record.tags.get(EVENT));
            prop_assert_eq!((copy.note(), losses(format, [&record].into_iter())), (None, None));
        }
    }

    #[test]
    fn an_opening_is_kept_whole_or_by_its_colours(seed: u64) {
        let mut record = random_record_of(&OPENINGS, seed);
        let end = record.position.clone();
        record.names = ["Ann", "Bo"].map(String::from);
        let winner = end.outcome().map_or(Some(Side::P2), |it| it.winner);
        record.tags.add(RESULT, winner.map_or("draw", |it| ["p1win", "p2win"][it.index()]));
        let winners_name = |it: &Record| Some(it.names[it.verdict().unwrap().winner?.index()].clone());
        for format in Format::ALL.into_iter().filter(|&it| it != Format::List || list::fits(&record)) {
            let Ok(text) = format.write(&[record.clone()]) else {
                prop_assert!(matches!(format, Format::Ggf | Format::Psq));
                continue;
            };
            let copy = first_game(&text).unwrap_or_else(|it| panic!("{it} in {text}"));
            if format.holds_openings() {
                prop_assert_eq!(summary(&copy.position), summary(&end), "{}", text);
                continue;
            }
            prop_assert_eq!((copy.position.moves(), copy.position.fen()), (end.stones(), end.fen()));
            prop_assert_eq!(&copy.names[0], &record.names[end.player(Colour::Black).index()]);
            prop_assert_eq!(winners_name(&copy), winners_name(&record), "{}", text);
            prop_assert!(losses(format, [&record].into_iter()).unwrap().contains("opening rule"));
        }
        study(&mut record, &["one".into(), "two".into(), "three".into()], seed);
        let text = Format::Native.write(&[record.clone()]).unwrap();
        prop_assert_eq!(outline(&first_game(&text).unwrap()), outline(&record), "{}", text);
        check_reader("tristone", text.as_bytes());
    }

    #[test]
    fn games_and_names_come_back_or_a_note_says_so(seeds: [u64; 2], name in AWKWARD) {
        let mut records = seeds.map(random_record);
        records[0].names = [one_line(&name.replace(['\u{feff}', '?', '*'], "")), "白方".into()];
        for format in Format::ALL {
            for records in [&records[..1], &records[..]] {
                let fits = format != Format::List || records.iter().all(list::fits);
                let (true, Ok(text)) = (fits, format.write(records)) else {
                    prop_assert!(!matches!(format, Format::Native | Format::Pgn));
                    continue;
                };
                let note = losses(format, records.iter()).unwrap_or_default();
                for ((number, record), current) in (1..).zip(records).flat_map(|it| GameSpec::ALL.map(|game| (it, game))) {
                    let copy = read(&text, number, current).unwrap_or_else(|it| panic!("{it} in {text}"));
                    prop_assert_eq!(summary(&copy.position), summary(&record.position), "{}", text);
                    prop_assert!(copy.names == record.names || note.contains("name"), "{}", text);
                }
            }
        }
    }

    #[test]
    fn untidy_files_agree_and_damaged_ones_never_panic(seed: u64) {
        let records = [random_record(seed)];
        let formats = Format::ALL.into_iter().filter(|&it| it != Format::List || list::fits(&records[0]));
        for text in formats.filter_map(|format| format.write(&records).ok()) {
            assert_untidy_copies_agree(&text);
            assert_damage_is_survived(text.as_bytes(), seed);
        }
    }
}

#[test]
fn version_1_of_our_format_still_loads_and_is_written_alike() {
    let text = include_str!("../../../tests/fixtures/version-1.tristone");
    let records = [1, 2].map(|number| read(text, number, GameSpec::Reversi).unwrap());
    assert_eq!(records[0].names, ["小明", "Tristone, level 3"]);
    assert_eq!(records[0].position.fen(), "xxx/3/3/6/3/3/oo1 x 6 6 0");
    assert_eq!(join_moves(&records[0].position.undone_moves()), "b4 g1xb4");
    assert_eq!(Format::Native.write(&records).unwrap(), text);
}

#[test]
fn version_2_of_our_format_loads_and_is_written_alike() {
    let text = include_str!("../../../tests/fixtures/version-2.tristone");
    let record = first_game(text).unwrap();
    let lines = [
        "0  A study.\nIn two lines.",
        "1 h8",
        "2 i9?! LB[gg:A]",
        "3 g9 The usual reply.",
        "2  Or:",
        "3 h9",
        "4 pass",
    ];
    assert_eq!(outline(&record), lines);
    assert_eq!(record.tags.get(EVENT), Some("Club \"night\""));
    assert!(record.position.start_fen().ends_with("/1o13/x14 x"));
    assert_eq!(join_moves(&record.position.undone_moves()), "g9");
    assert_eq!(Format::Native.write(&[record]).unwrap(), text);
}

#[test]
fn version_3_of_our_format_keeps_an_opening_which_others_get_as_comments() {
    let text = include_str!("../../../tests/fixtures/version-3.tristone");
    let records = [1, 2].map(|number| read(text, number, GameSpec::Reversi).unwrap());
    assert_eq!(Format::Native.write(&records).unwrap(), text);
    assert_eq!(records[0].position.player(Colour::Black), Side::P2);
    let sgf = Format::Sgf.write(&records).unwrap().replace('\n', " ");
    for part in [
        "RU[4]PB[Bo]PW[Ann]RE[W+R]",
        "(;C[Player 2: swap? Too soon.];W[gg];C[Player 1: declare=2]",
        ";C[Player 2: offers i7];C[Player 2: offers g7];B[gi];W[ii])",
        "RU[9]",
    ] {
        assert!(
            sgf.replace("] ;", "];").contains(part),
            "{part} is not in {sgf}"
        );
    }
}

#[test]
fn a_result_is_written_in_each_format_s_own_way() {
    let forfeit = "tristone-game 1\ngame reversi\np1 a]b\nmoves f5\nresult p2win timeout";
    let five = "tristone-game 1\ngame gomoku\np2 2nd\nmoves o1 a1 o3 a2 o5 a3 o7 a4 o9 a5";
    let gomocup = "Piskvorky 9x9, 11:11, 0\n1,1,0\n2,2,7\n3,3,9\nA.zip\nB.zip\n-1\n2,Renju_1";
    for (text, format, expected) in [
        (
            forfeit,
            Format::Pgn,
            "[Result \"0-1\"]\n[Variant \"Othello\"]\n[Termination \"timeout\"]",
        ),
        (forfeit, Format::Sgf, "RE[W+T]GC[timeout]"),
        (forfeit, Format::Ggf, "PB[a)b]RE[-64.000:t]"),
        (five, Format::Psq, "homo-1\n_2nd\n-1\n2,freestyle\n"),
        ("h8 i9", Format::Psq, "homo-2\n-1\n-1,freestyle\n"),
        (gomocup, Format::Sgf, "PB[A]PW[B]EV[Renju_1]RE[B+]"),
        (gomocup, Format::Psq, "3,3,9\nA\nB\n-1\n2,Renju_1\n"),
        (
            "(;GM[4]DT[2026-03-01]RE[B+Resign];B[hh])",
            Format::Sgf,
            "RE[B+Resign]",
        ),
        (
            "(;GM[4]DT[2026-03-01]RE[B+Resign];B[hh])",
            Format::Pgn,
            "[Date \"2026.03.01\"]",
        ),
        (
            "(;GM[4];B[hh];W[resign])",
            Format::Pgn,
            "[Termination \"resign\"]\n\n1. h8 1-0",
        ),
    ] {
        let written = format.write(&[first_game(text).unwrap()]).unwrap();
        assert!(written.contains(expected), "{written}");
    }
}
