//! Playing every line of a draft, with the liberties that records take.

use super::{
    Record,
    annotation::Edit,
    draft::{Draft, Tolerance, check_depth},
    setup::Setup,
    tags::RESULT,
    text::one_line,
    tree::{NodeId, ROOT},
    verdict::Verdict,
};
use crate::{
    error::{Error, Result, quoted},
    rules::{Colour, GameSpec, Move, Position, Side},
};

/// Each one rebuilds a board, which costs as much as hundreds of moves.
const MOST_SETUPS: usize = 20_000;
/// How many nodes after a set-up are searched for the move that shows whose turn it is.
const LOOK_AHEAD: usize = 64;

pub(super) struct Failure {
    /// How many moves of the main line were read, the faulty one included.
    pub moves: usize,
    pub error: Error,
}

struct Replay {
    draft: Draft,
    /// The variations still to be played, each with the position before it.
    forks: Vec<(NodeId, Position)>,
    setups: usize,
    /// The moves of the main line so far, without the passes that it leaves out.
    moves: usize,
    /// The main line's last set-up, and its last move that is not there to be redone.
    base: NodeId,
    current: NodeId,
}

pub(super) fn replay(draft: Draft, spec: GameSpec) -> Result<Record, Failure> {
    let mut replay = Replay {
        draft,
        forks: Vec::new(),
        setups: 0,
        moves: 0,
        base: ROOT,
        current: ROOT,
    };
    let played = replay.all_lines(spec);
    let moves = replay.moves;
    let (position, set_up) = played.map_err(|error| Failure { moves, error })?;
    let mut draft = replay.draft;
    if draft.names_go_by_colour && matches!(spec, GameSpec::Chengsan { .. }) {
        draft.names.reverse();
    }
    check_result(&mut draft, &position);
    Ok(Record {
        position,
        names: draft.names.map(|it| one_line(&it)),
        tags: draft.tags,
        notes: draft.notes,
        tree: draft.tree,
        set_up,
        base: replay.base,
        current: replay.current,
        origin: None,
    })
}

fn check_result(draft: &mut Draft, position: &Position) {
    let (Some(outcome), Some(text)) = (position.outcome(), draft.tags.get(RESULT)) else {
        return;
    };
    if Verdict::parse(text).is_none_or(|it| it.winner == outcome.winner) {
        return;
    }
    if draft.has_doubtful_result {
        draft.tags.take(RESULT);
    } else {
        let (recorded, shown) = (quoted(text), outcome.result_word());
        let note = format!("the recorded result is {recorded}, but the board shows {shown}");
        draft.notes.push(note);
    }
}

impl Replay {
    /// Gives the position that the record stands at, and the one that its `fen` sets up.
    fn all_lines(&mut self, spec: GameSpec) -> Result<(Position, Option<Position>)> {
        let usual = Position::start(spec);
        let set_up = (self.draft.fen.as_deref().map(|it| usual.with_fen(it))).transpose();
        let set_up = set_up.map_err(|error| self.at_line(ROOT, error))?;
        let position = self.main_line(set_up.clone().unwrap_or(usual))?;
        let mut broken = 0;
        while let Some((id, before)) = self.forks.pop() {
            broken += usize::from(!self.variation(id, before)?);
        }
        if broken > 0 {
            self.draft.notes.push(format!(
                "variations with a move that our rules do not allow are kept as written ({broken})"
            ));
        }
        Ok((position, set_up))
    }

    fn main_line(&mut self, mut position: Position) -> Result<Position> {
        let current_ply = self.draft.current_ply.unwrap_or(usize::MAX);
        // Passes that were left out get later ids than any written move.
        let first_implied = self.draft.tree.next_id();
        let (mut plies, mut next) = (0, Some(ROOT));
        while let Some(id) = next {
            let node = &self.draft.tree[id];
            let (played, sets_up) = (node.played, node.sets_up());
            if sets_up && plies > current_ply {
                self.forks.push((id, position.clone()));
                break;
            }
            self.moves += usize::from(played.is_some() && id < first_implied);
            if let Err(error) = self.enter(id, &mut position)? {
                self.end_main_line(id, &position, error, plies >= current_ply)?;
                break;
            }
            if sets_up {
                if plies > 0 {
                    let note = format!("the game starts afresh from the set-up after move {plies}");
                    self.draft.notes.retain(|it| !it.contains("afresh"));
                    self.draft.notes.push(note);
                }
                (self.base, self.current) = (id, id);
            } else if self.draft.tree[id].played.is_some() {
                plies += 1;
                self.current = if plies <= current_ply {
                    id
                } else {
                    self.current
                };
            }
            next = self.draft.tree.first_child(id);
        }
        position.undo(plies.saturating_sub(current_ply))?;
        Ok(position)
    }

    /// Fails, or leaves a note if the record only goes where our rules do not.
    fn end_main_line(
        &mut self,
        id: NodeId,
        position: &Position,
        error: Error,
        is_to_redo: bool,
    ) -> Result<()> {
        let Some(written) = self.draft.tree[id].played else {
            return Err(error);
        };
        let error = error.at(format_args!("move {} ({written})", self.moves));
        let error = self.at_line(id, error);
        let is_last = self.draft.tree.moves_after(id).all(|it| it == Move::PASS);
        let mut forbidden = position.forbidden_points().into_iter();
        let is_foul = position.turn() == position.player(Colour::Black)
            && forbidden.any(|it| Some(it.0) == written.to);
        let is_tolerated = match self.draft.tolerance {
            Tolerance::None => is_last && is_foul,
            Tolerance::LastMove => is_last,
            Tolerance::Any => true,
        };
        let is_gomoku_pass = written == Move::PASS && position.gomoku().is_some();
        if !(is_tolerated || is_to_redo || is_gomoku_pass || position.outcome().is_some()) {
            return Err(error);
        }
        let note = format!("{error}; the game is loaded up to that move");
        self.draft.notes.push(note);
        Ok(())
    }

    fn at_line(&self, id: NodeId, error: Error) -> Error {
        let line = self.draft.line_of(id).map(|it| format!("line {it}"));
        line.into_iter().fold(error, Error::at)
    }

    /// Whether the variation is legal to its end.
    fn variation(&mut self, first: NodeId, mut position: Position) -> Result<bool> {
        let mut next = Some(first);
        while let Some(id) = next {
            if self.enter(id, &mut position)?.is_err() {
                return Ok(false);
            }
            next = self.draft.tree.first_child(id);
        }
        Ok(true)
    }

    /// Plays a node. The outer error is a limit; the inner one says why the node is illegal.
    fn enter(&mut self, id: NodeId, position: &mut Position) -> Result<Result<()>> {
        if let Some(sibling) = self.draft.tree.next_sibling(id) {
            self.forks.push((sibling, position.clone()));
            check_depth(self.forks.len())?;
        }
        self.setups += usize::from(self.draft.tree[id].sets_up());
        if self.setups > MOST_SETUPS {
            let message = format!("a game has over {MOST_SETUPS} set-ups");
            return Err(Error::Limit(message));
        }
        let played = self.play(id, position);
        let tree = &mut self.draft.tree;
        let next_move = tree.first_child(id).and_then(|it| tree[it].played);
        if played.is_err() {
            self.name_movers(id, position.turn());
        } else if next_move.is_some_and(|it| it != Move::PASS) && position.must_pass() {
            tree.interpose(id, Move::PASS);
        }
        Ok(played)
    }

    fn play(&mut self, id: NodeId, position: &mut Position) -> Result<()> {
        let tree = &mut self.draft.tree;
        if let Some(edit) = &tree[id].annotation().edit {
            let next_move =
                (tree.line_after(id).take(LOOK_AHEAD)).find(|&it| tree[it].played.is_some());
            // A move that is yet to be played does not overrule the stated turn.
            let is_settled = edit.turn.is_some() && self.draft.current_ply == Some(0);
            let next_mover = next_move.and_then(|it| tree[it].mover);
            *position = edited(position, edit, next_mover.filter(|_| !is_settled))?;
            // Other formats do not name a move's side.
            tree[id].annotate().edit.get_or_insert_default().turn = Some(position.turn());
        }
        let (node, turn) = (&mut tree[id], position.turn());
        match node.played {
            Some(Move::PASS) if position.outcome().is_some() => node.played = None,
            Some(_) if node.mover.is_some_and(|side| side != turn) => {
                position.check_running()?;
                let name = position.spec().side_name(turn);
                return Err(Error::IllegalMove(format!("it is {name}'s turn")));
            }
            Some(written) => position.play(written)?,
            None => {}
        }
        (node.mover, node.is_legal) = (Some(turn), true);
        Ok(())
    }

    /// Lets the sides take turns in the lines that our rules do not reach.
    fn name_movers(&mut self, top: NodeId, turn: Side) {
        let tree = &mut self.draft.tree;
        for id in tree.subtree(top).collect::<Vec<_>>() {
            let parent = tree.parent(id).filter(|_| id != top).map(|it| &tree[it]);
            let after = parent.and_then(|it| match it.played {
                Some(_) => it.mover.map(Side::other),
                None => it.mover,
            });
            tree[id].mover.get_or_insert(after.unwrap_or(turn));
        }
    }
}

/// The position with the stones of a set-up, at ply 0.
fn edited(position: &Position, edit: &Edit, next_mover: Option<Side>) -> Result<Position> {
    let mut setup = Setup::of(position);
    for &(point, owner) in &edit.stones {
        setup.put(point, owner)?;
    }
    setup.turn = match edit.turn {
        Some(turn) => turn.first_colour(),
        None if position.spec() == GameSpec::Reversi => setup.turn,
        None => setup.turn_by_count(),
    };
    let edited = setup.position()?;
    // The next move shows whose turn it is, unless a pass was left out before it.
    match next_mover.map(Side::first_colour) {
        Some(mover) if mover != setup.turn && !edited.must_pass() => {
            setup.turn = mover;
            setup.position()
        }
        _ => Ok(edited),
    }
}
