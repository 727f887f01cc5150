//! Games that the referee ends early.

use crate::support::{Folder, JOURNAL, mock_match};

/// Each game's result, reason and plies. Left alone, both end with `p1win five 21`.
fn endings(folder: &Folder, line: &str) -> Vec<String> {
    folder.write("book", "startpos");
    folder.run(&format!("{line} --openings book --games 2"));
    let plies = |game: &serde_json::Value| game["times"].as_array().unwrap().len();
    let games = folder.games(JOURNAL);
    let endings = folder.fields(JOURNAL, &["result", "reason"]).into_iter();
    (endings
        .zip(&games)
        .map(|(it, game)| format!("{it} {}", plies(game))))
    .collect()
}

#[test]
fn a_game_ends_at_its_limit_or_by_agreement() {
    let unjudged = ["p1win five 21"; 2];
    for (mood, flags, expected) in [
        ("gloomy", "", unjudged),
        ("", "--max-plies 7", ["draw max-plies 7"; 2]),
        ("", "--max-plies 21", unjudged),
        (
            "gloomy",
            "--adjudicate-win 3,2",
            ["p2win adjudicated 8", "p1win adjudicated 8"],
        ),
        ("", "--adjudicate-win 3,2", unjudged),
        ("", "--adjudicate-draw 5,2,9", ["draw adjudicated 9"; 2]),
        ("", "--adjudicate-draw 4,2,9", unjudged),
    ] {
        let line = format!("{} {flags}", mock_match(mood, ""));
        assert_eq!(endings(&Folder::new(), &line), expected, "{mood} {flags}");
    }
}

#[test]
fn the_limits_are_settings_of_the_run() {
    let (folder, line) = (Folder::new(), mock_match("", ""));
    endings(&folder, &format!("{line} --max-plies 7"));
    assert!(folder.read(JOURNAL).starts_with("{\"format\":2,"));
    let line = format!("{line} --openings book --games 4");
    for (flags, cause) in [
        ("", "max_plies was 7 and is now unset"),
        (
            "--max-plies 7 --adjudicate-win 9,1",
            "adjudicate_win was unset",
        ),
        ("--adjudicate-win 9,0", "MOVES from 1"),
        (
            "--adjudicate-win 9,1 --adjudicate-draw 9,1",
            "above that of",
        ),
    ] {
        folder.refuse(&format!("{line} {flags}"), cause);
    }
    let report = folder.json(&format!("{line} --max-plies 7"));
    assert_eq!(report["reasons"]["max-plies"], 4);
    assert_eq!(report["engines"][0]["points"], 2.0);
}
