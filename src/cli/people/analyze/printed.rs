//! A review for stdout: a table, or JSON.

use comfy_table::{Table, presets};
use serde_json::{Value, json};

use super::{judgement::Judgement, review::Review};
use crate::{
    protocol::{scores::in_words, terminal::state_in_words},
    record::{Mark, tags::RESULT},
    rules::{Colour, Move, Side},
    search::Score,
};

const JSON_VERSION: u32 = 1;

pub(super) fn table(review: &Review) -> String {
    let (record, judged, spec) = (&review.record, &review.judged, review.spec());
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(["Ply", "Side", "Move", "Score", "Best", "Best score", ""]);
    for (ply, it) in (1..).zip(judged) {
        table.add_row([
            ply.to_string().as_str(),
            spec.side_name(it.mover),
            &it.label(),
            &in_words(it.score, spec),
            &it.best.moves[0].to_string(),
            &in_words(it.best.score, spec),
            it.remark().unwrap_or_default(),
        ]);
    }
    let mut lines = vec![
        format!("{spec}; scores are for the side that moves"),
        format!("\n{}\n", table.trim_fmt()),
        state_in_words(&record.position),
    ];
    lines.extend(record.note().iter().map(|note| format!("Note: {note}.")));
    lines.extend(review.summaries());
    lines.join("\n")
}

pub(super) fn json(review: &Review) -> Value {
    let (record, judged) = (&review.record, &review.judged);
    let score = |score| match score {
        Score::Estimate(units) => json!({ "cp": units }),
        Score::Exact(units) => json!({ "cp": units, "exact": true }),
        Score::Mate(plies) => json!({ "mate": plies }),
    };
    let entry = |(ply, it): (usize, &Judgement)| {
        let mut entry = json!({
            "ply": ply,
            "side": it.mover.to_string(),
            "move": it.played.to_string(),
            "score": score(it.score),
            "best": it.best.moves[0].to_string(),
            "best_score": score(it.best.score),
            "pv": it.best.moves.iter().map(Move::to_string).collect::<Vec<_>>(),
            "mark": it.mark.map(Mark::word),
        });
        it.step.inspect(|step| entry["step"] = step.name().into());
        if it.is_from_book {
            entry["book"] = true.into();
        }
        entry
    };
    let position = &record.position;
    let mut object = json!({
        "version": JSON_VERSION,
        "game": position.spec().to_string(),
        "p1": record.names[0],
        "p2": record.names[1],
        "fen": position.start_fen(),
        "result": position.outcome().map_or("none", |it| it.result_word()),
        "number": review.number,
        "recorded_result": record.tags.get(RESULT),
        "summary": { "p1": review.summary(Side::P1), "p2": review.summary(Side::P2) },
        "note": record.note(),
        "moves": (1..).zip(judged).map(entry).collect::<Vec<_>>(),
    });
    if review.spec().opening().is_some() {
        object["black"] = position.player(Colour::Black).to_string().into();
    }
    object
}
