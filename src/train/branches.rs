//! Exact results to learn from: quick games that branch from a played one, judged by the tables.

use super::value::sigmoid;
use crate::{
    brains::{
        chengsan::{ProofGuide, eval::evaluate},
        network::SCORE_SCALE,
    },
    rules::{
        Game,
        chengsan::{Action, Board},
    },
    search::{Verdict, vector},
    solve::Prover,
};

/// A branch plays on for this many slides.
const SLIDES: usize = 10;
/// Going back from the end, positions are proven until one has taken this many nodes.
const DEAR_PROOF: u64 = 400;
/// The part of a target that is the network's own opinion, which tells easy wins from hard ones.
const OPINION_SHARE: f32 = 0.06;
/// How much of a surprise passes back through a move that is not proven.
const SURPRISE_SHARE: f32 = 0.8;

/// A position and its expected result for the side to move, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Lesson {
    pub board: Board,
    pub target: f32,
}

struct Ply {
    board: Board,
    /// What the network expects of its best move, and of the move played.
    best: f32,
    played: f32,
}

pub(super) struct Brancher<'a, 'b> {
    pub prover: Prover<'a, 'b, ProofGuide>,
    pub random: fastrand::Rng,
}

impl Brancher<'_, '_> {
    pub fn learn_from(&mut self, start: Board, lessons: &mut Vec<Lesson>) {
        let plies = vector::fastest(
            #[inline(always)]
            || self.play(start),
        );
        let (mut later, mut is_cheap) = (None::<Lesson>, true);
        for Ply {
            board,
            best,
            played,
        } in plies.into_iter().rev()
        {
            let first_node = self.prover.meter.total();
            self.prover.last_node = first_node + DEAR_PROOF;
            let verdict = is_cheap.then(|| self.prover.solve(&board).ok()).flatten();
            is_cheap &= self.prover.meter.total() - first_node < DEAR_PROOF;
            let target = match (verdict, later) {
                (Some(verdict), _) => {
                    let exact = f32::from(verdict as u8) / 2.0;
                    exact + OPINION_SHARE * (best - exact)
                }
                // A weak move's result says little about the best one's.
                (None, Some(next)) if best - played < 0.1 => {
                    let found = for_mover(&board, &next.board, next.target);
                    (best + SURPRISE_SHARE * (found - played)).clamp(0.0, 1.0)
                }
                (None, _) => best,
            };
            later = Some(Lesson { board, target });
            lessons.extend(later);
        }
    }

    /// Plays the moves that look best through some noise, and now and then any move.
    #[inline(always)]
    fn play(&mut self, mut board: Board) -> Vec<Ply> {
        let noise = self.random.i32(20..500);
        let (mut plies, length) = (Vec::new(), usize::from(board.placements_left()) + SLIDES);
        while plies.len() < length && board.outcome().is_none() {
            let is_careless = plies.is_empty() || self.random.u8(..12) == 0;
            let noise = if is_careless { 2000 } else { noise };
            let (mut best, mut chosen) = (i32::MIN, (i32::MIN, 0, Action::default()));
            for action in board.actions() {
                let score = score_after(&board, action);
                best = best.max(score);
                let seeming = score + self.random.i32(0..noise);
                if seeming > chosen.0 {
                    chosen = (seeming, score, action);
                }
            }
            let [best, played] = [best, chosen.1].map(|it| sigmoid(it as f32 / SCORE_SCALE));
            plies.push(Ply {
                board,
                best,
                played,
            });
            board = board.after(chosen.2).with_fresh_count();
        }
        plies
    }
}

#[inline(always)]
fn score_after(board: &Board, action: Action) -> i32 {
    const DECIDED: i32 = 3000;
    let next = board.after(action);
    match next.outcome() {
        Some(outcome) => DECIDED * (Verdict::of(outcome, board.turn()) as i32 - 1),
        None if next.turn() == board.turn() => evaluate(&next),
        None => -evaluate(&next),
    }
}

fn for_mover(board: &Board, next: &Board, chance: f32) -> f32 {
    if next.turn() == board.turn() {
        chance
    } else {
        1.0 - chance
    }
}
