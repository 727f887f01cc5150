//! A folder of tables, whose rules are opened when they are first needed.

use std::{
    fs,
    path::PathBuf,
    sync::{LazyLock, OnceLock},
};

use super::{Tables, checked::file_error, index::INDEX};
use crate::{error::Result, rules::chengsan::Rule};

pub(crate) struct Folder {
    path: PathBuf,
    opened: [OnceLock<Result<Tables>>; Rule::ALL.len()],
}

impl Folder {
    /// A folder that need not exist.
    pub fn new(path: PathBuf) -> Folder {
        let opened = Default::default();
        Folder { path, opened }
    }

    /// A folder that a user has named, and so expects to be of use.
    pub fn named(path: PathBuf) -> Result<Folder> {
        fs::read_dir(&path)
            .map_err(|cause| file_error(&path, format_args!("cannot be read: {cause}")))?;
        let (folder, mut has_tables) = (Folder::new(path), false);
        for rule in Rule::ALL {
            has_tables |= folder.tables(rule)?.is_some();
        }
        if !has_tables {
            let cause = "has no tables: tristone tables build makes them";
            return Err(file_error(&folder.path, cause));
        }
        Ok(folder)
    }

    /// Fails if one of the rule's tables cannot be opened, or a probe has found it damaged.
    pub fn tables(&self, rule: Rule) -> Result<Option<&Tables>> {
        let opened = self.opened[rule as usize].get_or_init(|| Tables::open(&self.path, rule));
        let tables = opened.as_ref().map_err(Clone::clone)?;
        tables.check()?;
        // The first probe should not have to pay for the index.
        let tables = Some(tables).filter(|it| !it.is_empty());
        Ok(tables.inspect(|_| _ = LazyLock::force(&INDEX)))
    }
}
