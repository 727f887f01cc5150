//! The page's files, built into the binary.

use super::Refusal;
use crate::{page, rules::GameSpec};

macro_rules! files {
    ($($name:literal)*) => {
        &[("board.js", page::BOARD_SCRIPT), $(($name, include_str!(concat!("web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "icon.svg" "layout.css" "stage.css" "dialogs.css"
    "analysis.js" "chinese.js" "clock.js" "dom.js" "download.js" "engine.js" "english.js" "game.js"
    "input.js" "main.js" "moves.js" "narration.js" "new-game.js" "notices.js" "open.js" "panel.js"
    "play.js" "position.js" "preferences.js" "record.js" "review.js" "rules.js" "scores.js"
    "search.js" "server.js" "session.js" "setup.js" "shelf.js" "stage.js" "surface.js" "words.js"
];

pub(super) fn page(game: Option<GameSpec>) -> String {
    // The browser then asks for all the modules at once, and not one layer of imports at a time.
    let modules = FILES.iter().filter(|it| it.0.ends_with(".js"));
    let preloads = modules.map(|it| format!("<link rel=\"modulepreload\" href=\"{}\">\n", it.0));
    include_str!("web/index.html")
        .replace("<!-- modules -->", &preloads.collect::<String>())
        .replace("{game}", &game.map_or(String::new(), |it| it.to_string()))
}

/// A file's content type and text.
pub(super) fn find(name: &str) -> Result<(&'static str, &'static str), Refusal> {
    let file = FILES.iter().find(|it| it.0 == name);
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    file.map(|it| (kind, it.1)).ok_or(Refusal::NotFound)
}
