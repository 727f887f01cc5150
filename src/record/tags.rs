//! The facts about a game as a whole. They go by PGN's names in every format.

pub(crate) const EVENT: &str = "Event";
pub(crate) const DATE: &str = "Date";
pub(crate) const ROUND: &str = "Round";
pub(crate) const RESULT: &str = "Result";
pub(crate) const TERMINATION: &str = "Termination";
pub(super) const SITE: &str = "Site";
/// The rule as the file words it, where that is not our own name for it.
pub(super) const RULES: &str = "Rules";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tags(Vec<(String, String)>);

impl Tags {
    /// Adds a tag, unless its value only says that it is unknown.
    pub fn add(&mut self, key: &str, value: &str) {
        let value = value.trim();
        if !matches!(value, "" | "?" | "*" | "????.??.??") {
            self.0.push((key.into(), value.into()));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.iter().find(|it| it.0.eq_ignore_ascii_case(key));
        found.map(|it| it.1)
    }

    /// Removes the tags of this name, and gives the first one's value.
    pub(super) fn take(&mut self, key: &str) -> Option<String> {
        let value = self.get(key)?.into();
        self.0.retain(|it| !it.0.eq_ignore_ascii_case(key));
        Some(value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|it| (it.0.as_str(), it.1.as_str()))
    }
}

/// Pairs a tag with a format's own key for it.
pub(super) struct Glossary(pub &'static [(&'static str, &'static str)]);

impl Glossary {
    pub fn tag(&self, key: &str) -> Option<&'static str> {
        self.0.iter().find(|it| it.1 == key).map(|it| it.0)
    }

    pub fn key(&self, tag: &str) -> Option<&'static str> {
        let found = self.0.iter().find(|it| it.0.eq_ignore_ascii_case(tag));
        found.map(|it| it.1)
    }
}

/// Whether every format that takes any tag can take this name.
pub(super) fn is_name(key: &str) -> bool {
    !key.is_empty() && (key.bytes()).all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

/// A plain date with a format's own sign between its parts. Any other text stays as it is.
pub(super) fn date_with(date: &str, sign: char) -> String {
    let parts: Vec<&str> = date.split(['.', '-']).collect();
    let is_plain =
        parts.iter().map(|it| it.len()).eq([4, 2, 2]) && parts.concat().parse::<u32>().is_ok();
    if is_plain {
        parts.join(&sign.to_string())
    } else {
        date.into()
    }
}
