//! Leaves a game as a search does: one side tries doubtful moves, and the other answers well.
//!
//! In a game, a threat is ignored only when it is empty. A network that sees nothing else takes
//! every attack for sound, though most of the positions in a search follow one that is not.

use std::cmp::Reverse;

use crate::{
    brains::gomoku::{
        Field,
        network::{Network, PROMISE_SCALE, Ranked, RankedList},
    },
    rules::{Position, gomoku::Square},
};

const MOST_PLIES: usize = 6;
/// A search seldom tries more moves of a position than this.
const CHOICES: usize = 10;
/// The policy's temperatures for the side that leaves the game, and for the other.
const TEMPERATURES: [f32; 2] = [2.5, 0.6];

/// `None` if it comes to a result that the patterns show.
pub(super) fn detour(start: &Position, random: &mut fastrand::Rng) -> Option<Position> {
    let (mut field, mut network) = (Field::new(start.gomoku()?), Network::default());
    let (mut position, plies) = (start.clone(), random.usize(1..=MOST_PLIES));
    while position.outcome().is_none() && field.plain_result().is_none() {
        if field.height() >= plies && field.blocks().is_none() {
            return Some(position);
        }
        let temperature = TEMPERATURES[field.height() % 2];
        let square = draw(&mut field, &mut network, temperature, random)?;
        position.play(square.into()).ok()?;
        field.play(square);
    }
    None
}

/// The legal moves that the policy likes best, the best first.
pub(super) fn likeliest(field: &mut Field, network: &mut Network, count: usize) -> RankedList {
    let mut moves = RankedList::new();
    network.candidates(field, &field.danger(), &mut moves);
    moves.retain(|it| field.allows(field.turn(), it.square()));
    moves.sort_unstable_by_key(|&it| Reverse(it));
    moves.truncate(count);
    moves
}

fn draw(
    field: &mut Field,
    network: &mut Network,
    temperature: f32,
    random: &mut fastrand::Rng,
) -> Option<Square> {
    // The largest of log-odds with Gumbel noise is a draw from their softmax.
    let blurred = |it: &Ranked| {
        let noise = -(-random.f32().ln()).ln() * temperature * PROMISE_SCALE;
        Ranked::new(it.square(), it.promise().saturating_add(noise as i32))
    };
    let choices = likeliest(field, network, CHOICES);
    choices.iter().map(blurred).max().map(Ranked::square)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::rules::{Passes, notation::parse_moves};

    #[test]
    fn detours_differ_and_end_where_the_network_is_asked() {
        let mut random = fastrand::Rng::with_seed(3);
        for game in ["gomoku", "gomoku rule renju", "gomoku rule caro size 20"] {
            let mut start = Position::new(game).unwrap();
            let moves = parse_moves("h8 g8 i8 h9 j8 i10 i7 f6").unwrap();
            start.play_all(&moves, Passes::Written).unwrap();
            let mut ends = HashSet::new();
            for end in (0..100).filter_map(|_| detour(&start, &mut random)) {
                let mut field = Field::new(end.gomoku().unwrap());
                assert!(end.ply() > start.ply() && end.moves().starts_with(&moves));
                assert!(field.plain_result().is_none() && field.blocks().is_none());
                ends.insert(end.fen());
            }
            assert!(ends.len() > 40, "{game}: {}", ends.len());
        }
    }
}
