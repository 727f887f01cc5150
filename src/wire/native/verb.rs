//! The first words of the native commands, with their help.

use crate::error::{Error, Result, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    NewGame,
    Move,
    Undo,
    Redo,
    Status,
    Board,
    Legal,
    Forbidden,
    Mills,
    Changes,
    Layout,
    Fen,
    History,
    Go,
    Play,
    Stop,
    PonderHit,
    Perft,
    Eval,
    Save,
    Load,
    Export,
    Import,
    Help,
    Rules,
    Ugi,
    Uci,
    IsReady,
    SetOption,
    UgiNewGame,
    Position,
    Query,
    Quit,
}

pub(crate) struct VerbEntry {
    pub verb: Verb,
    /// The name, then any aliases.
    pub names: &'static [&'static str],
    pub arguments: &'static str,
    pub summary: &'static str,
}

const fn entry(
    verb: Verb,
    names: &'static [&'static str],
    arguments: &'static str,
    summary: &'static str,
) -> VerbEntry {
    VerbEntry {
        verb,
        names,
        arguments,
        summary,
    }
}

#[rustfmt::skip]
pub(crate) static VERBS: &[VerbEntry] = &[
    entry(Verb::NewGame, &["newgame"], "[GAME [SETTING VALUE]...]", "start gomoku, reversi or chengsan"),
    entry(Verb::Move, &["move", "moves"], "M...", "play moves: all of them, or none"),
    entry(Verb::Undo, &["undo"], "[N|p1|p2]", "take back N plies, or a side's last move"),
    entry(Verb::Redo, &["redo"], "[N]", "play again what was taken back"),
    entry(Verb::Status, &["status"], "", "show the game, the turn and the result"),
    entry(Verb::Board, &["board"], "", "draw the board"),
    entry(Verb::Legal, &["legal"], "", "list the legal moves"),
    entry(Verb::Forbidden, &["forbidden"], "", "list Black's forbidden Renju points"),
    entry(Verb::Mills, &["mills"], "", "list the mills that stand"),
    entry(Verb::Changes, &["changes"], "M", "say what a move would change"),
    entry(Verb::Layout, &["layout"], "", "list the board's points and lines"),
    entry(Verb::Fen, &["fen"], "", "show the position as text"),
    entry(Verb::History, &["history"], "[all]", "list the moves played"),
    entry(Verb::Go, &["go"], "[LIMIT...]", "search for the best move"),
    entry(Verb::Play, &["play"], "[LIMIT...]", "search, and play the best move"),
    entry(Verb::Stop, &["stop"], "", "end the search now"),
    entry(Verb::PonderHit, &["ponderhit"], "", "let a pondering search go on under its limits"),
    entry(Verb::Perft, &["perft"], "N", "count the sequences of N moves"),
    entry(Verb::Eval, &["eval"], "", "show the static score"),
    entry(Verb::Save, &["save"], "FILE", "save the game"),
    entry(Verb::Load, &["load"], "FILE [game N]", "load a saved or recorded game"),
    entry(Verb::Export, &["export"], "[FORMAT]", "give the game's record as text"),
    entry(Verb::Import, &["import"], "text JSON|base64 DATA", "load a record from the line itself"),
    entry(Verb::Help, &["help"], "[COMMAND]", "list the commands, or explain one"),
    entry(Verb::Rules, &["rules"], "", "explain the rules of the current game"),
    entry(Verb::Ugi, &["ugi"], "", "greet a UGI host, and list the options"),
    entry(Verb::Uci, &["uci"], "", "greet a UCI host, and list the options"),
    entry(Verb::IsReady, &["isready"], "", "answer readyok"),
    entry(Verb::SetOption, &["setoption"], "name N [value V]", "set an option"),
    entry(Verb::UgiNewGame, &["uginewgame", "ucinewgame"], "", "start the same game again, silently"),
    entry(Verb::Position, &["position"], "startpos|fen F [moves M...]", "set up a position, silently"),
    entry(Verb::Query, &["query"], "p1turn|gameover|result", "answer a referee's question"),
    entry(Verb::Quit, &["quit"], "", "exit, once the queued commands have run"),
];

impl VerbEntry {
    pub fn find(word: &str) -> Result<&'static VerbEntry> {
        let is_named = |entry: &&VerbEntry| {
            entry
                .names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        VERBS.iter().find(is_named).ok_or_else(|| {
            Error::UnknownCommand(format!(
                "{} is not a command; the nearest is {}",
                quoted(word),
                nearest(word)
            ))
        })
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.names[0], self.arguments)
            .trim_end()
            .into()
    }
}

fn nearest(word: &str) -> &'static str {
    const LONGEST_COMPARED: usize = 24;
    let word = word
        .chars()
        .take(LONGEST_COMPARED)
        .collect::<String>()
        .to_lowercase();
    if word == "exit" {
        return "quit";
    }
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(name, &word)
            + strsim::jaro_winkler(name, &word) / 2.0
    };
    let names = VERBS.iter().flat_map(|entry| entry.names).copied();
    let best = names
        .filter(|name| likeness(name) > 0.0)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.unwrap_or("help")
}

impl Verb {
    /// Whether it is answered during `go infinite` or `go ponder`.
    pub fn only_reads(self) -> bool {
        use Verb::*;
        matches!(
            self,
            IsReady | Status | Board | Legal | Forbidden | Fen | History | Query | Help | Rules
        ) || matches!(self, Mills | Changes | Layout | Export)
    }
}
