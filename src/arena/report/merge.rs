//! Joins journals, counting each game of each run once.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::{
    arena::{
        config::EngineConfig,
        game::Game,
        journal::{self, Section},
        settings::placeless,
        standings::Standings,
        stats::Sprt,
    },
    error::quoted,
    rules::GameSpec,
};

pub(super) struct Entry<'a> {
    /// Journals of one run share this number.
    pub run: usize,
    pub game: Game,
    pub line: &'a [u8],
}

pub(super) struct Merged<'a> {
    pub game: GameSpec,
    pub engines: Vec<EngineConfig>,
    /// The test, if all the journals agree on one.
    pub sprt: Option<Sprt>,
    /// In the order of their runs and ids.
    pub entries: Vec<Entry<'a>>,
    pub notes: Vec<String>,
}

impl<'a> Merged<'a> {
    pub fn new(files: &'a [(&Path, Vec<u8>)]) -> Result<Merged<'a>> {
        let mut notes = Vec::new();
        let mut sections = Vec::new();
        for (path, bytes) in files {
            let path = path.display();
            let contents = journal::parse(bytes).with_context(|| format!("cannot read {path}"))?;
            if contents.sections.is_empty() {
                notes.push(format!("{path} is empty."));
            } else if contents.torn_at.is_some() {
                notes.push(format!(
                    "The last line of {path} is cut short, and is ignored."
                ));
            }
            for section in contents.sections {
                let game = section.settings.game.parse::<GameSpec>();
                sections.push((
                    game.with_context(|| format!("cannot read {path}"))?,
                    section,
                ));
            }
        }
        let Some((game, first)) = sections.first() else {
            bail!("there is nothing to report: {}", notes.join(" "));
        };
        if let Some((other, _)) = sections.iter().find(|(other, _)| other != game) {
            bail!("journals of {game} and of {other} cannot be merged");
        }
        let sprt = first.settings.sprt;
        let mut merged = Merged {
            game: *game,
            engines: Vec::new(),
            sprt: sprt.filter(|_| sections.iter().all(|(_, it)| it.settings.sprt == sprt)),
            entries: Vec::new(),
            notes,
        };
        let mut runs = Vec::new();
        for (_, section) in sections {
            merged.absorb(section, &mut runs)?;
        }
        merged.drop_copies();
        Ok(merged)
    }

    fn absorb(&mut self, section: Section<'a>, runs: &mut Vec<String>) -> Result<()> {
        let identity = section.settings.run_identity()?;
        let run = runs
            .iter()
            .position(|it| *it == identity)
            .unwrap_or(runs.len());
        if run == runs.len() {
            runs.push(identity);
        }
        for engine in section.settings.engines {
            let Some(known) = self.engines.iter().find(|it| it.name == engine.name) else {
                self.engines.push(engine);
                continue;
            };
            let name = quoted(&engine.name);
            let note = format!("The binary or the settings of {name} differ between the journals.");
            if placeless(known) != placeless(&engine) && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        let entries = section.games.into_iter();
        (self.entries).extend(entries.map(|(game, line)| Entry { run, game, line }));
        Ok(())
    }

    fn drop_copies(&mut self) {
        let found = self.entries.len();
        self.entries.sort_by_key(|it| (it.run, it.game.id));
        self.entries.dedup_by_key(|it| (it.run, it.game.id));
        if let copies @ 1.. = found - self.entries.len() {
            self.notes.push(format!(
                "Games that stand in the journals more than once are counted once ({copies} dropped)."
            ));
        }
    }

    /// Standings that know the engines, and no games yet.
    pub fn blank_standings(&self) -> Standings {
        let listed = self.engines.iter().map(|it| it.name.as_str());
        Standings::new(listed.chain(self.entries.iter().flat_map(|it| it.game.names())))
    }
}
