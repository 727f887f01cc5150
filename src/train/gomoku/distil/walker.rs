//! Games by the teacher's policy alone, with a detour from each position. A search would ask about
//! many positions that are nearly alike, and the small network learns more from unlike ones.

use super::{
    Asker,
    teacher::{Opinion, Picture},
    tree::Node,
};
use crate::{
    brains::gomoku::Field,
    rules::{GameSpec, gomoku::Square},
    train::{
        Trainer,
        gomoku::{
            GomokuTrainer,
            detour::{CHOICES, MOST_PLIES, TEMPERATURES, gumbel},
            samples::{Label, Sample},
        },
        value::sigmoid,
    },
};

/// Where a detour left the game, and how the game goes on from there.
struct Fork {
    height: usize,
    next: Square,
    plies: usize,
}

pub(super) struct Walker {
    spec: GameSpec,
    random: fastrand::Rng,
    field: Box<Field>,
    node: Box<Node>,
    fork: Option<Fork>,
}

impl Walker {
    pub fn new(spec: GameSpec, mut random: fastrand::Rng) -> Walker {
        let opening = GomokuTrainer.opening(spec, &mut random);
        let mut field = Field::new(opening.gomoku().expect("the walkers play Gomoku"));
        Walker {
            spec,
            random,
            node: Node::new(&mut field),
            field,
            fork: None,
        }
    }

    fn play(&mut self, square: Square) {
        self.field.play(square);
        self.node = Node::new(&mut self.field);
    }

    /// Takes the drawn move out of the node, so that a second draw gives another.
    fn draw(&mut self, temperature: f32) -> Square {
        let choices = self.node.edges.iter().take(CHOICES);
        let noisy = choices.map(|it| it.prior.ln() + temperature * gumbel(&mut self.random));
        let best = noisy.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        self.node.edges.remove(best.map_or(0, |it| it.0)).square
    }

    /// Goes back from a detour to the game, or on from a game to the next.
    fn leave_line(&mut self) {
        match self.fork.take() {
            Some(fork) if fork.height < GomokuTrainer.longest_game() => {
                (fork.height..self.field.height()).for_each(|_| self.field.undo());
                self.play(fork.next);
            }
            _ => *self = Walker::new(self.spec, self.random.fork()),
        }
    }
}

impl Asker for Walker {
    type Made = Sample;

    fn ask(&mut self) -> Picture {
        loop {
            match &self.node.edges[..] {
                [] => self.leave_line(),
                [forced] => self.play(forced.square),
                _ => return self.node.picture(&self.field),
            }
        }
    }

    fn hear(&mut self, opinion: Opinion) -> Vec<Sample> {
        self.node.hear(opinion);
        let mut chances = [0.0; Square::COUNT];
        for edge in &self.node.edges {
            chances[edge.square.index()] = edge.prior;
        }
        let label = Label {
            target: sigmoid(opinion.log_odds()),
            searched: opinion.log_odds(),
        };
        let sample = Sample::new(&self.field, label, |it| chances[it.index()]);
        let height = self.field.height();
        let fork = self.fork.take().unwrap_or_else(|| Fork {
            height,
            next: self.draw(TEMPERATURES[1]),
            plies: self.random.usize(1..=MOST_PLIES),
        });
        let (gone, plies) = (height - fork.height, fork.plies);
        self.fork = Some(fork);
        if gone < plies {
            let square = self.draw(TEMPERATURES[gone % 2]);
            self.play(square);
        } else {
            self.leave_line();
        }
        vec![sample]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_position_comes_twice_and_each_sample_has_the_teachers_answer() {
        let numbers = &[0.5; 226];
        for game in ["gomoku", "gomoku rule renju", "gomoku rule caro"] {
            let mut walker = Walker::new(game.parse().unwrap(), fastrand::Rng::with_seed(1));
            let mut keys = HashSet::new();
            for _ in 0..1000 {
                walker.ask();
                assert!(keys.insert(walker.field.key()));
                let sample = walker.hear(Opinion { size: 15, numbers }).remove(0);
                let total: f32 = sample.candidates.iter().map(|it| it.1).sum();
                assert!((total - 1.0).abs() < 1e-3, "{total}");
                assert_eq!(sample.label.target, sigmoid(0.5));
            }
        }
    }
}
