//! A game's result, read from the way that any format writes it.

use std::cmp::Ordering;

use super::brackets::side_of;
use crate::rules::Side;

pub(super) const ALL_DISCS: i32 = 64;

/// Whose way of writing a result it is. A format writes its own back untouched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// `p1win`
    Native,
    /// `B+4`, `W+R`, `0`
    Sgf,
    /// `1-0`, `34-30`
    Pgn,
    /// `+4.000`, `-64:t`
    Ggf,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Verdict {
    /// `None` in a draw.
    pub winner: Option<Side>,
    /// Black's lead in discs.
    pub margin: Option<i32>,
    /// Why the game ended off the board, such as `timeout`; empty if it did not, or nobody says.
    pub reason: String,
    pub style: Style,
}

impl Verdict {
    pub fn new(winner: Option<Side>, style: Style) -> Verdict {
        Verdict {
            winner,
            margin: None,
            reason: String::new(),
            style,
        }
    }

    pub fn parse(text: &str) -> Option<Verdict> {
        let plain = |winner, style| Some(Verdict::new(winner, style));
        match text.to_lowercase().as_str() {
            "p1win" => plain(Some(Side::P1), Style::Native),
            "p2win" => plain(Some(Side::P2), Style::Native),
            "draw" if text == "draw" => plain(None, Style::Native),
            "0" | "draw" | "jigo" => plain(None, Style::Sgf),
            "1/2-1/2" | "½-½" | "0.5-0.5" => plain(None, Style::Pgn),
            text => (of_sgf(text).or_else(|| of_score(text))).or_else(|| of_ggf(text)),
        }
    }

    /// The result as our own format and the protocol word it.
    pub fn word(&self) -> &'static str {
        (self.winner).map_or("draw", |side| ["p1win", "p2win"][side.index()])
    }

    pub fn is_on_time(&self) -> bool {
        self.reason.to_lowercase().contains("time")
    }
}

fn by_lead(lead: f64, style: Style) -> Option<Verdict> {
    let winner = match lead.partial_cmp(&0.0)? {
        Ordering::Greater => Some(Side::P1),
        Ordering::Less => Some(Side::P2),
        Ordering::Equal => None,
    };
    Some(Verdict {
        margin: Some(lead as i32),
        ..Verdict::new(winner, style)
    })
}

fn reason_of(letters: &str) -> String {
    match letters.chars().next() {
        Some('r') => "resign",
        Some('t') => "timeout",
        Some('f') => "forfeit",
        _ => "",
    }
    .into()
}

fn of_sgf(text: &str) -> Option<Verdict> {
    let (colour, how) = text.split_once('+')?;
    let winner = side_of(colour)?;
    let discs = how.parse().ok().filter(|it| (1..=ALL_DISCS).contains(it));
    Some(Verdict {
        margin: discs.map(|it| [it, -it][winner.index()]),
        reason: reason_of(how),
        ..Verdict::new(Some(winner), Style::Sgf)
    })
}

fn of_score(text: &str) -> Option<Verdict> {
    let (first, second) = text.split_once('-')?;
    let [first, second] = [first, second].map(|it| it.trim().parse::<u8>().ok().map(i32::from));
    let (lead, total) = (first? - second?, first? + second?);
    let verdict = by_lead(lead.into(), Style::Pgn).filter(|_| (1..=ALL_DISCS).contains(&total))?;
    // Up to two are match points, not discs.
    Some(Verdict {
        margin: verdict.margin.filter(|_| total > 2),
        ..verdict
    })
}

fn of_ggf(text: &str) -> Option<Verdict> {
    let (number, how) = text.split_once(':').unwrap_or((text, ""));
    let is_lead = |lead: &f64| lead.abs() <= ALL_DISCS.into() && number.contains(['+', '-', '.']);
    let verdict = by_lead(number.parse().ok().filter(is_lead)?, Style::Ggf)?;
    Some(Verdict {
        margin: verdict.margin.filter(|_| how.is_empty()),
        reason: reason_of(how),
        ..verdict
    })
}
