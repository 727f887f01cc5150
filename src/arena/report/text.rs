//! A summary in words and tables. The terminal and the page show the same ones.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table, presets};

use super::summary::{Results, Summary};
use crate::{
    record::text::one_line,
    rules::{GameSpec, Side},
};

const DISCS_COLUMN: usize = 3;

/// Rows of cells, the heading first.
pub(super) type Rows = Vec<Vec<String>>;

pub(super) fn render(summary: &Summary, game: GameSpec) -> String {
    let mut blocks = vec![headline(summary), draw(standings(summary, game))];
    if summary.engines.len() > 2 {
        blocks.push(format!(
            "Crosstable, for each row:\n{}",
            draw(crosstable(summary))
        ));
    }
    let notes = summary.notes.iter().map(|note| format!("Note: {note}"));
    let lines: Vec<String> = findings(summary)
        .into_iter()
        .chain(notes)
        .map(|it| one_line(&it))
        .collect();
    blocks.push(lines.join("\n"));
    blocks.join("\n\n").trim_end().into()
}

pub(super) fn headline(summary: &Summary) -> String {
    let plural = if summary.games == 1 { "" } else { "s" };
    format!("{} game{plural} of {}", summary.games, summary.game)
}

pub(super) fn standings(summary: &Summary, game: GameSpec) -> Rows {
    let [p1, p2] = Side::BOTH.map(|side| format!("As {}", game.side_name(side)));
    let heading = [
        "Engine", "Elo", "Points", "Discs", "Score", "Wins", "Draws", "Losses", &p1, &p2,
        "ms/move", "Limits",
    ];
    let rows = summary.ranking().into_iter().map(|engine| {
        let Results {
            wins,
            draws,
            losses,
        } = engine.results;
        vec![
            engine.name.clone(),
            engine.rating.to_string(),
            engine.points.to_string(),
            (engine.discs).map_or("-".into(), |it| format!("{}-{}", it.own, it.opponents)),
            percent(engine.score),
            wins.to_string(),
            draws.to_string(),
            losses.to_string(),
            tally(engine.as_p1),
            tally(engine.as_p2),
            (engine.mean_move_ms).map_or("-".into(), |ms| {
                format!("{ms:.*}", if ms < 10.0 { 2 } else { 1 })
            }),
            engine.limits.clone(),
        ]
    });
    let mut table: Rows = vec![heading.map(String::from).into()];
    table.extend(rows);
    if game != GameSpec::Reversi {
        table
            .iter_mut()
            .for_each(|row| drop(row.remove(DISCS_COLUMN)));
    }
    table
}

pub(super) fn crosstable(summary: &Summary) -> Rows {
    let names: Vec<&str> = summary
        .ranking()
        .iter()
        .map(|it| it.name.as_str())
        .collect();
    let heading = ["Engine"].iter().chain(&names).map(|it| it.to_string());
    let rows = names.iter().map(|&name| {
        let cells = names.iter().map(|opponent| summary.between(name, opponent));
        let cells = cells.map(|results| results.map_or("-".into(), tally));
        [name.into()].into_iter().chain(cells).collect()
    });
    [heading.collect()].into_iter().chain(rows).collect()
}

/// What the tables do not show, a line for each.
pub(super) fn findings(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    if let ([_, _], [pairing]) = (&summary.engines[..], &summary.pairings[..]) {
        let lead = pairing.lead;
        let nelo = (lead.nelo.zip(lead.nelo_error))
            .map(|(it, error)| format!(", nElo {it:+.1} ± {error:.1}"));
        let (name, opponent, nelo) = (&pairing.name, &pairing.opponent, nelo.unwrap_or_default());
        let los = percent(lead.los);
        lines.push(format!(
            "{name} vs {opponent}: Elo {lead} (95%){nelo}, LOS {los}"
        ));
        lines.push(format!(
            "Pairs, from both games lost to both won: {:?}",
            pairing.pairs
        ));
    }
    lines.extend(summary.sprt.map(|state| state.to_string()));
    if let Some(black) = summary.black {
        let decided = black.wins + black.losses;
        let share = percent((decided > 0).then(|| black.wins as f64 / decided as f64));
        lines.push(format!(
            "Black after the opening: {}, {share} of the decided games",
            tally(black)
        ));
    }
    if summary.games > 0 {
        lines.push(format!("Endings: {}", counts(&summary.reasons)));
    }
    for engine in summary.engines.iter().filter(|it| !it.forfeits.is_empty()) {
        lines.push(format!(
            "Forfeited by {}: {}",
            engine.name,
            counts(&engine.forfeits)
        ));
    }
    lines
}

fn tally(results: Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", share * 100.0))
}

fn counts(counts: &BTreeMap<String, u64>) -> String {
    let each = counts
        .iter()
        .map(|(reason, count)| format!("{reason} {count}"));
    each.collect::<Vec<_>>().join(", ")
}

fn draw(rows: Rows) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for row in rows {
        table.add_row(row.iter().map(|cell| one_line(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
