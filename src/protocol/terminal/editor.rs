//! The prompt, with history and completion.

use std::{collections::VecDeque, fs};

use rustyline::{
    CompletionType, Config, Context, Helper,
    completion::{Completer, Pair},
    error::ReadlineError,
    highlight::Highlighter,
    hint::Hinter,
    history::DefaultHistory,
    validate::Validator,
};

use crate::{
    engine::OPTIONS,
    error::{Error, Result},
    protocol::files::path_of,
    rules::{GameSpec, Position, chengsan, gomoku},
    wire::{first_word, native::NAME_OPTIONS},
};

const LIMITS: &str = "movetime depth nodes infinite exact searchmoves p1time p2time p1inc p2inc";

pub(crate) struct Editor {
    inner: rustyline::Editor<Vocabulary, DefaultHistory>,
    /// The lines of a paste that have not been handed out yet.
    pasted: VecDeque<String>,
}

impl Editor {
    pub fn new(commands: Vec<&'static str>) -> Result<Editor> {
        let config = Config::builder().completion_type(CompletionType::List);
        let mut inner = rustyline::Editor::with_config(config.build())
            .map_err(|cause| Error::File(format!("cannot use the terminal: {cause}")))?;
        let moves = Vec::new();
        inner.set_helper(Some(Vocabulary { commands, moves }));
        let pasted = VecDeque::new();
        Ok(Editor { inner, pasted })
    }

    /// The next line, or `None` at the end of input.
    pub fn read(&mut self, prompt: &str, position: &Position) -> Option<String> {
        if let Some(vocabulary) = self.inner.helper_mut() {
            let moves = position.legal_moves();
            vocabulary.moves = moves.iter().map(ToString::to_string).collect();
        }
        while self.pasted.is_empty() {
            match self.inner.readline(prompt) {
                Ok(text) => {
                    let lines = text.split_terminator(['\n', '\r']);
                    self.pasted.extend(lines.map(String::from));
                }
                Err(ReadlineError::Interrupted) => {
                    super::show("Type quit or press Ctrl-D to leave.")
                }
                Err(ReadlineError::Io(cause))
                    if cause.kind() == std::io::ErrorKind::InvalidData =>
                {
                    super::show("That line is not valid UTF-8.");
                }
                Err(_) => return None,
            }
        }
        self.pasted.pop_front().inspect(|line| {
            // History in memory cannot fail.
            let _ = self.inner.add_history_entry(line);
        })
    }

    /// The next line of a paste, without waiting for one.
    pub fn pasted_line(&mut self) -> Option<String> {
        self.pasted.pop_front()
    }
}

struct Vocabulary {
    commands: Vec<&'static str>,
    moves: Vec<String>,
}

impl Vocabulary {
    /// The words that may follow `before`, which is in lower case.
    fn words_after(&self, before: &[&str]) -> Vec<&str> {
        let moves = || self.moves.iter().map(String::as_str);
        let commands = || self.commands.iter().copied();
        match before {
            [] => commands().chain(moves()).collect(),
            ["help"] => commands().collect(),
            ["move" | "moves"] | [.., "searchmoves"] => moves().collect(),
            ["go" | "play", ..] => LIMITS.split(' ').collect(),
            ["new" | "newgame"] => GameSpec::ALL.map(GameSpec::name).into(),
            [_, "gomoku", .., "rule"] => gomoku::Rule::ALL.map(gomoku::Rule::name).into(),
            [_, "chengsan", "rule"] => chengsan::Rule::ALL.map(chengsan::Rule::name).into(),
            [_, "gomoku", .., "opening"] => gomoku::Opening::ALL.map(gomoku::Opening::name).into(),
            [_, "gomoku"] | [_, "gomoku", _, _] | [_, "gomoku", _, _, _, _] => {
                vec!["rule", "size", "opening"]
            }
            [_, "chengsan"] => vec!["rule"],
            ["setoption"] => vec!["name"],
            ["setoption", "name"] => {
                let names = OPTIONS.iter().map(|option| option.name);
                names.chain(NAME_OPTIONS).collect()
            }
            ["setoption", "name", _] => vec!["value"],
            _ => Vec::new(),
        }
    }
}

/// The files and folders whose paths start with `typed`.
fn paths_from(typed: &str) -> Vec<Pair> {
    let (folder, start) =
        typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |it| it + 1));
    let entries = fs::read_dir(path_of(&format!("{folder}.")));
    let to_pair = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_hidden = start.is_empty() && name.starts_with('.');
        let is_offered = name.starts_with(start) && !is_hidden && !name.contains(char::is_control);
        let display = name + if entry.path().is_dir() { "/" } else { "" };
        is_offered.then(|| Pair {
            replacement: format!("{folder}{display}"),
            display,
        })
    };
    let mut paths: Vec<Pair> = entries
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(to_pair)
        .collect();
    paths.sort_by(|left, right| left.display.cmp(&right.display));
    paths
}

impl Completer for Vocabulary {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let line = &line[..cursor];
        if let ("save" | "load", Some((_, path))) = (
            first_word(line).0.as_str(),
            line.trim_start().split_once(' '),
        ) {
            let path = path.trim_start();
            return Ok((cursor - path.len(), paths_from(path)));
        }
        let start = line.rfind(' ').map_or(0, |space| space + 1);
        let (before, typed) = (line[..start].to_lowercase(), line[start..].to_lowercase());
        let words = self.words_after(&before.split_whitespace().collect::<Vec<_>>());
        // On an empty line, hundreds of moves would bury the commands.
        let offered = if line.is_empty() {
            &self.commands
        } else {
            &words
        };
        let fitting = offered
            .iter()
            .filter(|it| it.to_lowercase().starts_with(&typed));
        let to_pair = |word: &&str| Pair {
            display: word.to_string(),
            replacement: format!("{word} "),
        };
        Ok((start, fitting.map(to_pair).collect()))
    }
}

impl Hinter for Vocabulary {
    type Hint = String;
}
impl Highlighter for Vocabulary {}
impl Validator for Vocabulary {}
impl Helper for Vocabulary {}
