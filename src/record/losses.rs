//! What a format would leave out of a record.

use std::collections::BTreeSet;

use super::{
    Record,
    format::Format,
    ggf, pgn, psq, sgf,
    tags::{RESULT, RULES},
    tree::ROOT,
    verdict::Verdict,
};

/// A note names this many tags and properties at most.
const MOST_NAMED: usize = 12;

/// Words what is lost, if anything is.
pub(super) fn losses<'a>(
    format: Format,
    records: impl Iterator<Item = &'a Record>,
) -> Option<String> {
    if format == Format::Native {
        return None;
    }
    let (mut parts, mut keys) = (BTreeSet::new(), BTreeSet::new());
    for record in records {
        let parts_at_risk = parts_of(record, format).into_iter();
        parts.extend(parts_at_risk.filter(|it| it.1).map(|it| it.0));
        let tags = record.tags.iter().filter(|it| it.0 != RESULT);
        keys.extend(
            tags.filter(|&it| !holds_tag(format, record, it))
                .map(|it| it.0),
        );
        let properties = (record.tree.nodes().iter()).flat_map(|it| &it.annotation().properties);
        keys.extend(
            (properties.map(|it| it.0.as_str())).filter(|key| !holds_property(format, key)),
        );
    }
    let keys: Vec<&str> = keys.into_iter().take(MOST_NAMED).collect();
    let fields = (!keys.is_empty()).then(|| format!("the fields {}", keys.join(" ")));
    let lost: Vec<&str> = parts.into_iter().chain(fields.as_deref()).collect();
    (!lost.is_empty()).then(|| {
        let (extension, lost) = (format.extension(), lost.join(", "));
        format!("a .{extension} file leaves out {lost} (a .tristone file keeps everything)")
    })
}

/// Each part that a record may have, and whether this one loses it.
fn parts_of(record: &Record, format: Format) -> [(&'static str, bool); 10] {
    let (tree, is_flat) = (&record.tree, !format.holds_trees());
    let annotations = || tree.nodes().iter().map(|it| it.annotation());
    let undone = record.position.undone_moves();
    let keeps_undone = (tree.moves_after(record.current).take(undone.len())).eq(undone);
    let above_base = || tree.ancestry(record.base);
    let has_more_positions = above_base()
        .any(|id| tree[id].played.is_some() || tree.has_siblings(id))
        || tree
            .subtree(record.base)
            .skip(1)
            .any(|id| tree[id].sets_up());
    let mut names = record.named_sides().map(|it| it.1);
    let alters_name = |name: String| match format {
        Format::Ggf => ggf::plain(&name) != name,
        Format::Psq => psq::plain(&name) != name,
        _ => false,
    };
    [
        (
            "comments",
            is_flat && annotations().any(|it| !it.comment.is_empty()),
        ),
        (
            "marks",
            is_flat && annotations().any(|it| it.mark.is_some()),
        ),
        (
            "variations",
            is_flat && tree.subtree(ROOT).any(|id| tree.has_siblings(id)),
        ),
        (
            "the later moves",
            is_flat && tree.moves_after(record.current).next().is_some(),
        ),
        (
            "the opening rule and its decisions",
            !format.holds_openings() && record.position.spec().opening().is_some(),
        ),
        ("the moves to redo", !keeps_undone),
        (
            "the play from other set-ups",
            format != Format::Sgf && has_more_positions,
        ),
        (
            "the names",
            format == Format::List && record.named_sides().next().is_some(),
        ),
        ("the spelling of a name", names.any(alters_name)),
        ("the result", is_flat && loses_result(record, format)),
    ]
}

fn loses_result(record: &Record, format: Format) -> bool {
    let Some(text) = record.tags.get(RESULT) else {
        return false;
    };
    let Some(verdict) = Verdict::parse(text).filter(|_| !record.is_taken_back()) else {
        return true;
    };
    let shown = record.position.outcome().map(|it| it.winner);
    format == Format::List && shown != Some(verdict.winner)
}

fn holds_tag(format: Format, record: &Record, (tag, value): (&str, &str)) -> bool {
    match format {
        Format::Pgn | Format::Sgf if tag == RULES => record.rule_name().is_some(),
        Format::Native | Format::Pgn => true,
        Format::Sgf => sgf::holds_tag(tag),
        Format::Ggf => ggf::key_of(tag, value).is_some(),
        Format::Psq => psq::holds_tag(record, tag),
        Format::List => false,
    }
}

fn holds_property(format: Format, key: &str) -> bool {
    match format {
        Format::Native | Format::Sgf => true,
        Format::Pgn => key == pgn::GLYPH,
        Format::Ggf => key == ggf::MOVE_DETAILS,
        Format::Psq => key == psq::MILLISECONDS,
        Format::List => false,
    }
}
