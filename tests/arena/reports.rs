//! `tristone report`: figures, merging, exports and the page.

use std::process::Command;

use serde_json::{Value, json};
use tristone::Position;

use crate::support::{Folder, JOURNAL, is_installed, mock_match, succeed};

/// Every later release must read it.
const FORMAT_1: &str = include_str!("../fixtures/journal-1.jsonl");

fn with_fixture() -> Folder {
    let folder = Folder::new();
    folder.write(JOURNAL, FORMAT_1);
    folder
}

#[test]
fn a_journal_of_format_1_gives_its_figures() {
    let report = with_fixture().json(&format!("report {JOURNAL}"));
    let first = &report["engines"][0];
    assert_eq!(report["games"], 6);
    assert_eq!(first["name"], "new");
    assert_eq!(
        [&first["wins"], &first["draws"], &first["losses"]],
        [4, 0, 2]
    );
    assert_eq!(first["as_p1"], json!({"wins": 3, "draws": 0, "losses": 0}));
    assert_eq!(first["mean_move_ms"], 2.0);
    assert_eq!(report["engines"][1]["forfeits"], json!({"timeout": 1}));
    assert_eq!(report["pairings"][0]["pairs"], json!([0, 0, 2, 0, 1]));
    assert_eq!(format!("{:.1}", first["elo"].as_f64().unwrap()), "120.4");
}

#[test]
fn copies_count_once_however_they_were_saved_and_other_runs_add_up() {
    let folder = with_fixture();
    let clean = folder.json(&format!("report {JOURNAL}"));
    let utf16 = format!("\u{feff}{FORMAT_1}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for contents in [
        utf16,
        format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n\r\n")).into_bytes(),
        FORMAT_1.replace('\n', "\r").into(),
        FORMAT_1.repeat(2).into(),
        format!("{FORMAT_1}{{\"id\":7,\"p1").into(),
        FORMAT_1.replace("./old", "/elsewhere/old").into(),
    ] {
        folder.write("copy", contents);
        assert_eq!(folder.json("report copy")["engines"], clean["engines"]);
        assert_eq!(
            folder.json(&format!("report copy {JOURNAL}"))["engines"],
            clean["engines"]
        );
    }
    folder.write("other", FORMAT_1.replace("\"seed\":0", "\"seed\":1"));
    let both = folder.json(&format!("report {JOURNAL} other"));
    assert_eq!(both["pairings"][0]["pairs"], json!([0, 0, 4, 0, 2]));
    folder.write("other", FORMAT_1.replace("size 5", "size 6"));
    folder.refuse(&format!("report {JOURNAL} other"), "cannot be merged");
}

#[test]
fn discs_are_totalled_as_tournaments_count_them() {
    let folder = Folder::new();
    let settings = FORMAT_1
        .lines()
        .next()
        .unwrap()
        .replace("gomoku rule freestyle size 5", "reversi");
    let twelve_to_52 = "e6 d6 c3 f4 d7 c5 g4 g3 c4 g5 b5 c7 f5 a5 a6 d8 a4 f7 f6 d3 h4 c2 e7 e3 g6 f8 b4 b3 e2 h5 \
        b6 f3 h6 g7 c6 a7 d2 d1 c1 b1 c8 b2 h7 h8 h2 a3 h3 h1 f2 g2 f1 g1 e8 g8 a2 a1 b7 b8 a8 e1";
    let games = [
        // Thirteen discs to none, and so all the empty squares.
        ("new", "old", "p1win", "discs", "e6 f4 e3 f6 g5 d6 e7 f5 c5"),
        ("old", "new", "p2win", "discs", twelve_to_52),
        ("old", "new", "p1win", "timeout", "f5"),
        ("new", "old", "draw", "max-plies", "f5 d6"),
    ];
    let lines = (1..).zip(games).map(|(id, (p1, p2, result, reason, moves))| {
        json!({"id": id, "p1": p1, "p2": p2, "result": result, "reason": reason, "moves": moves}).to_string()
    });
    folder.write(
        JOURNAL,
        [settings]
            .into_iter()
            .chain(lines)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let report = folder.json(&format!("report {JOURNAL}"));
    assert_eq!(
        report["engines"][0]["discs"],
        json!({"own": 64 + 52, "opponents": 12 + 64})
    );
    assert_eq!(report["engines"][0]["points"], 2.5);
    let text = folder.run(&format!("report {JOURNAL}"));
    assert!(text.contains(" 2.5  116-76 "), "{text}");
    assert!(
        !with_fixture()
            .run(&format!("report {JOURNAL}"))
            .contains("Discs")
    );
}

#[test]
fn a_perfect_score_gives_a_bound() {
    let output = Folder::new().run(&format!("{} --games 20", mock_match("crash", "")));
    assert!(
        output.contains("a vs b: Elo at most -222.6 (95%), LOS 0.0%"),
        "{output}"
    );
}

#[test]
fn games_are_exported_by_extension() {
    let folder = with_fixture();
    folder.run(&format!("report {JOURNAL} --export games.sgf"));
    let sgf = folder.read("games.sgf");
    assert_eq!(sgf.matches("GM[4]").count(), 6);
    assert_eq!(sgf.matches("PB[new]").count(), 3);
    folder.refuse(
        &format!("report {JOURNAL} --export games.ggf"),
        "only Reversi",
    );
    folder.refuse(
        &format!("report {JOURNAL} --export {JOURNAL}"),
        "written over",
    );
    assert_eq!(folder.read(JOURNAL), FORMAT_1);
}

#[test]
fn no_output_replaces_a_journal_training_games_a_table_or_a_proof() {
    let folder = with_fixture();
    let marked = format!("\u{feff}{FORMAT_1}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (contents, cause) in [
        (FORMAT_1.as_bytes(), "a match journal"),
        (&utf16, "a match journal"),
        (include_bytes!("../fixtures/training-1.games"), "training"),
        (
            include_bytes!("../fixtures/mills/twelve-3-3.table"),
            "table",
        ),
        (include_bytes!("../fixtures/mills/version-1.proof"), "proof"),
    ] {
        folder.write("precious", contents);
        for command in [
            &format!("report --html precious {JOURNAL}"),
            &format!("report --export precious {JOURNAL}"),
            "openings --count 1 --out precious",
            "match --log precious",
            "match --html precious",
        ] {
            folder.refuse(command, cause);
        }
        assert_eq!(std::fs::read(folder.path("precious")).unwrap(), contents);
    }
    folder.run(&format!("report {JOURNAL} --html page"));
    folder.run(&format!("report {JOURNAL} --html page"));
}

#[cfg(unix)]
#[test]
fn an_endless_journal_is_refused() {
    Folder::new().refuse("report /dev/zero", "larger than 256 MiB");
}

#[test]
fn names_stay_text_in_a_page_that_needs_nothing_else() {
    let folder = Folder::new();
    let name = "</script><img src=x onerror=alert(1)><!-- data -->/* script */";
    folder.write(JOURNAL, FORMAT_1.replace("\"new\"", &format!("\"{name}\"")));
    folder.run(&format!("report {JOURNAL} --html page"));
    let page = folder.read("page");
    assert!(!page.contains("<img") && !page.contains("://"));
    let overview = page.split("id=\"overview\">").nth(1).unwrap();
    let overview: Value =
        serde_json::from_str(overview.split("</script>").next().unwrap()).unwrap();
    assert_eq!(overview["names"][0], name);
}

#[test]
fn the_page_replays_games_as_the_rules_do() {
    if !is_installed("node") {
        return;
    }
    let mut script = String::from(include_str!("../../src/arena/report/page/replay.js"));
    script += "const shown = ({ board, turn, hands }) => JSON.stringify([[...board].sort(), turn, hands]);\n";
    let mut random = fastrand::Rng::with_seed(1);
    let (mut checks, folder) = (0, Folder::new());
    for (game, rule) in [
        ("gomoku size 22", "{}"),
        ("reversi", "{}"),
        ("chengsan rule twelve", "{ markers: true, firstSlider: 1 }"),
        ("chengsan rule morris", "{ markers: false, firstSlider: 0 }"),
    ]
    .repeat(10)
    {
        let mut position = Position::new(game).unwrap();
        let name = game.split(' ').next().unwrap();
        script += &format!("var frame = readFen('{name}', '{}');\n", position.fen());
        while let Some(played) = random.choice(position.legal_moves()) {
            position.play(played).unwrap();
            let fen = position.fen();
            script += &format!("frame = afterMove('{name}', {rule}, frame, '{played}');\n");
            script += &format!(
                "console.log(shown(frame) === shown(readFen('{name}', '{fen}')) || '{fen}');\n"
            );
            checks += 1;
        }
    }
    folder.write("check.js", script);
    let mut node = Command::new("node");
    node.arg(folder.path("check.js"));
    let verdicts = succeed(node);
    assert_eq!(verdicts.lines().find(|it| *it != "true"), None);
    assert_eq!(verdicts.lines().count(), checks);
}
