//! A review in the forms that are kept: written into its record, or as a game of a page.

use super::{judgement::Judgement, review::Review};
use crate::{
    error::Result,
    page::review::{Frame, Game},
    protocol::{
        scores::{chances, in_words},
        terminal::state_in_words,
    },
    record::{
        Mark, Record,
        setup::first_position,
        tags::{DATE, EVENT, RESULT, ROUND, TERMINATION},
        text::one_line,
    },
    rules::{GameSpec, Move, Position, Side, notation::join_moves},
};

/// Starts each line that a review writes, so that the next review can replace it.
const SIGNATURE: &str = "Tristone: ";
/// Further on, a search's line is little more than a guess.
const LONGEST_LINE: usize = 12;

/// The record's own lines of a comment.
fn without_reviews(comment: &str) -> String {
    let own: Vec<&str> = comment
        .lines()
        .filter(|it| !it.starts_with(SIGNATURE))
        .collect();
    own.join("\n")
}

fn better_line(it: &Judgement) -> Option<&[Move]> {
    let line = &it.best.moves[..it.best.moves.len().min(LONGEST_LINE)];
    (line[0] != it.played).then_some(line)
}

/// Such as `-120, mistake; best h8 (+40)`.
fn verdict(it: &Judgement, spec: GameSpec) -> String {
    let mut text = in_words(it.score, spec);
    text.extend(it.remark().map(|word| format!(", {word}")));
    let best = |line: &[Move]| format!("; best {} ({})", line[0], in_words(it.best.score, spec));
    text.extend(better_line(it).map(best));
    text
}

/// The moves with their movers, as far as they are legal from `position`.
fn plies_from(position: &Position, moves: &[Move]) -> Vec<(Side, Move)> {
    let mut position = position.clone();
    let played = moves.iter().map_while(|&written| {
        let mover = position.turn();
        position.play(written).ok().map(|()| (mover, written))
    });
    played.collect()
}

/// The record with scores, marks and better lines. Its own comments and marks stay.
pub(super) fn annotated(review: Review) -> Record {
    let (spec, summaries) = (review.spec(), review.summaries());
    let (mut record, path) = (review.record.clone(), review.record.path());
    let sign = |record: &mut Record, id, lines: &[String]| {
        let annotation = record.annotate(id);
        annotation.comment = without_reviews(&annotation.comment);
        for line in lines {
            annotation.add_comment(&format!("{SIGNATURE}{line}"));
        }
    };
    sign(&mut record, path[0], &summaries);
    let mut position = first_position(&record.position);
    for (it, pair) in review.judged.iter().zip(path.windows(2)) {
        let annotation = record.annotate(pair[1]);
        let mut earlier = annotation
            .comment
            .lines()
            .filter(|it| it.starts_with(SIGNATURE));
        let is_ours = |mark: Mark| earlier.any(|line| line.contains(mark.word()));
        if annotation.mark.is_none_or(is_ours) {
            annotation.mark = it.mark;
        }
        sign(&mut record, pair[1], &[verdict(it, spec)]);
        if let Some(line) = better_line(it).filter(|_| it.mark.is_some()) {
            record.graft(pair[0], &plies_from(&position, line));
        }
        // The record was replayed, so this move is legal.
        let _ = position.play(it.played);
    }
    record
}

pub(super) fn page(review: &Review) -> Result<Game> {
    let (record, spec, path) = (&review.record, review.spec(), review.record.path());
    let for_first = |mover: Side, score| match mover {
        Side::P1 => chances(score, spec),
        Side::P2 => 1.0 - chances(score, spec),
    };
    let mut position = first_position(&record.position);
    let mut frames = vec![Frame {
        position: position.clone(),
        cells: ["Start", "Score", "Best"].map(String::from),
        mark: None,
        better: None,
        chances: (review.judged.first()).map_or(0.5, |it| for_first(it.mover, it.best.score)),
        caption: state_in_words(&position),
        comment: without_reviews(&record.annotation(path[0]).comment),
    }];
    for ((ply, it), &id) in (1..).zip(&review.judged).zip(&path[1..]) {
        position.play(it.played)?;
        let played = format!("{ply}. {}", it.label());
        let line = better_line(it);
        let best = line.map(|line| line[0].to_string()).unwrap_or_default();
        let more = line
            .map(|line| format!(": {}", join_moves(line)))
            .unwrap_or_default();
        frames.push(Frame {
            position: position.clone(),
            caption: format!(
                "{played} by {}: {}{more}",
                spec.side_name(it.mover),
                verdict(it, spec)
            ),
            cells: [played, in_words(it.score, spec), best],
            mark: it.mark,
            better: line.map(|line| line[0]).filter(|_| it.mark.is_some()),
            chances: for_first(it.mover, it.score),
            comment: without_reviews(&record.annotation(id).comment),
        });
    }
    let tag = |key| Some(format!("{key}: {}", one_line(record.tags.get(key)?)));
    let tags = [EVENT, DATE, ROUND, RESULT, TERMINATION]
        .into_iter()
        .filter_map(tag);
    let about: Vec<String> = [format!("Game {}", review.number), spec.to_string()]
        .into_iter()
        .chain(tags)
        .collect();
    let mut facts = vec![about.join(" · "), state_in_words(&position)];
    facts.extend(review.summaries());
    facts.extend(record.note().map(|note| format!("Note: {note}.")));
    Ok(Game {
        title: Side::BOTH.map(|side| review.player(side)).join(" vs "),
        facts,
        frames,
    })
}
