//! A game under an opening rule, for the formats that know only stones and colours.

use std::borrow::Cow;

use super::{
    Record,
    draft::{Draft, Tolerance},
    replay::replay,
    tags::RESULT,
    tree::{NodeId, ROOT, Tree},
    verdict::{Style, Verdict},
};
use crate::{
    error::Result,
    rules::{Colour, GameSpec, Move, Position, Side, gomoku::Step},
};

/// The same tree with no opening rule. Decisions and offers become comments, and the names and the
/// result go by the colours that the main line ends with.
pub(super) fn by_colour(record: &Record) -> Result<Cow<'_, Record>> {
    let spec = record.position.spec();
    let GameSpec::Gomoku {
        rule,
        size,
        opening: Some(opening),
    } = spec
    else {
        return Ok(without_decisions(record));
    };
    let start = record.set_up.clone().unwrap_or(Position::start(spec));
    let mut draft = Draft {
        fen: record.set_up.as_ref().map(Position::fen),
        names: record.names.clone(),
        tags: record.tags.clone(),
        tree: record.tree.clone(),
        tolerance: Tolerance::Any,
        ..Draft::default()
    };
    if black_at_end(&record.tree, start.clone()) == Side::P2 {
        draft.names.reverse();
        let recorded = draft.tags.get(RESULT).and_then(Verdict::parse);
        if let Some(winner) = recorded.and_then(|it| it.winner) {
            draft.tags.take(RESULT);
            let verdict = Verdict::new(Some(winner.other()), Style::Native);
            draft.tags.add(RESULT, verdict.word());
        }
    }
    let tree = &mut draft.tree;
    let mut pending = vec![(ROOT, start)];
    while let Some((id, mut position)) = pending.pop() {
        pending.extend(tree.next_sibling(id).map(|it| (it, position.clone())));
        if let Some(played) = tree[id].played {
            if played.decision.is_some() || position.step() == Some(Step::Offer) {
                turn_into_comment(tree, id, played, spec);
            }
            // A move that the rules do not reach leaves the position as it is.
            let _ = position.play(played);
        }
        (tree[id].mover, tree[id].is_legal) = (None, false);
        pending.extend(tree.first_child(id).map(|it| (it, position)));
    }
    let heading = format!("Opening rule: {}", opening.name());
    tree[ROOT].annotate().add_comment(&heading);
    let above = tree.ancestry(record.current);
    draft.current_ply = Some(above.filter(|&id| tree[id].played.is_some()).count());
    let plain = replay(draft, GameSpec::gomoku(rule, size));
    plain.map(Cow::Owned).map_err(|failure| failure.error)
}

/// A line that our rules do not reach may hold decisions even with no opening rule.
fn without_decisions(record: &Record) -> Cow<'_, Record> {
    let (mut plain, spec) = (Cow::Borrowed(record), record.position.spec());
    for id in record.tree.subtree(ROOT) {
        if let Some(played) = record.tree[id].played.filter(|it| it.decision.is_some()) {
            turn_into_comment(&mut plain.to_mut().tree, id, played, spec);
        }
    }
    plain
}

fn black_at_end(tree: &Tree, mut position: Position) -> Side {
    let legal = tree.line_after(ROOT).take_while(|&id| tree[id].is_legal);
    for played in legal.filter_map(|id| tree[id].played) {
        let _ = position.play(played);
    }
    position.player(Colour::Black)
}

/// Such as `Player 2: swap?`, above the node's own comment.
fn turn_into_comment(tree: &mut Tree, id: NodeId, played: Move, spec: GameSpec) {
    let player = tree[id].mover.map_or("", |it| spec.side_name(it));
    let verb = if played.decision.is_some() {
        ""
    } else {
        "offers "
    };
    tree[id].played = None;
    let annotation = tree[id].annotate();
    let sign = annotation.mark.take().map_or("", |it| it.sign());
    let own = std::mem::replace(
        &mut annotation.comment,
        format!("{player}: {verb}{played}{sign}"),
    );
    annotation.add_comment(&own);
}
