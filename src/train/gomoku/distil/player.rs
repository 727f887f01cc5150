//! One game of the teacher against itself after another, paused whenever it has a question.

use super::{
    Asker,
    halving::{Halving, verdict},
    teacher::{Example, Opinion, Picture, index},
    tree::{DISCOUNT, Node},
};
use crate::{
    brains::{
        gomoku::{
            Field,
            network::{Network, PROMISE_SCALE, RankedList},
        },
        network::SCORE_SCALE,
    },
    rules::{GameSpec, Position},
    train::{Trainer, gomoku::GomokuTrainer},
};

/// The share of a game's positions that a detour leaves from, and the moves searched after it.
const DETOUR_CHANCE: f32 = 0.35;
const DETOUR_PLIES: usize = 3;
/// How much of what the next position showed, beyond what its move promised, goes into a target.
const HINDSIGHT: f32 = 0.85;

/// A move that was played.
struct Turn {
    /// None if it was forced.
    example: Option<Example>,
    /// The values of the position and of the move, by the search.
    value: f32,
    promised: f32,
}

/// A game, or a detour from one.
struct Episode {
    position: Position,
    field: Box<Field>,
    /// Only if it stands in for the teacher.
    network: Option<Network>,
    root: Box<Node>,
    halving: Option<Halving>,
    turns: Vec<Turn>,
    last_ply: usize,
    is_detour: bool,
}

impl Episode {
    fn new(position: Position, is_detour: bool) -> Episode {
        let mut field = Field::new(position.gomoku().expect("the players play Gomoku"));
        Episode {
            root: Node::new(&mut field),
            field,
            network: None,
            halving: None,
            turns: Vec::new(),
            last_ply: match is_detour {
                true => position.ply() + DETOUR_PLIES,
                false => GomokuTrainer.longest_game(),
            },
            position,
            is_detour,
        }
    }

    fn play(&mut self, choice: usize) {
        let (root, field) = (&mut self.root, &mut self.field);
        let (example, value) = match root.edges.len() {
            1 => (None, 0.0),
            _ => {
                let (chances, value) = verdict(root);
                let example = Example {
                    picture: root.picture(field),
                    chances,
                    target: 0.0,
                };
                (Some(example), value)
            }
        };
        let edge = root.edges.swap_remove(choice);
        self.turns.push(Turn {
            promised: edge.value().filter(|_| example.is_some()).unwrap_or(0.0),
            example,
            value,
        });
        field.play(edge.square);
        let played = self.position.play(edge.square.into());
        played.expect("candidates are legal");
        *root = edge.child.unwrap_or_else(|| Node::new(field));
        self.halving = None;
    }

    fn is_over(&self) -> bool {
        let is_forced = self.root.edges.len() == 1;
        self.root.edges.is_empty() || (self.position.ply() >= self.last_ply && !is_forced)
    }

    fn hand_in(&mut self, examples: &mut Vec<Example>) {
        let mut value = self.root.value;
        for turn in self.turns.drain(..).rev() {
            let hindsight = if turn.example.is_some() {
                HINDSIGHT
            } else {
                1.0
            };
            value = turn.value + hindsight * (-DISCOUNT * value - turn.promised);
            value = value.clamp(-DISCOUNT, DISCOUNT);
            let target = (1.0 + value) / 2.0;
            examples.extend(turn.example.map(|it| Example { target, ..it }));
        }
    }
}

pub(super) struct Player {
    spec: GameSpec,
    effort: usize,
    random: fastrand::Rng,
    episode: Episode,
    detours: Vec<Position>,
    /// The edges from the root to the position that the teacher is asked about.
    path: Vec<usize>,
    /// From the episodes that are over.
    examples: Vec<Example>,
}

impl Player {
    pub fn new(spec: GameSpec, effort: usize, mut random: fastrand::Rng) -> Player {
        Player {
            spec,
            effort,
            episode: Episode::new(GomokuTrainer.opening(spec, &mut random), false),
            random,
            detours: Vec::new(),
            path: Vec::new(),
            examples: Vec::new(),
        }
    }

    /// Makes one visit, or the move if none is left.
    fn search(&mut self) -> Option<Picture> {
        let (episode, random) = (&mut self.episode, &mut self.random);
        let (root, field) = (&mut episode.root, &mut episode.field);
        let halving = episode
            .halving
            .get_or_insert_with(|| Halving::new(root, self.effort, random));
        let Some(edge) = halving.next(root) else {
            let choice = halving.choice();
            if !episode.is_detour && random.f32() < DETOUR_CHANCE {
                self.detours
                    .extend(GomokuTrainer.detour(&episode.position, random));
            }
            episode.play(choice);
            return None;
        };
        let leaf = root.descend(field, Some(edge), &mut self.path);
        if leaf.needs_opinion() {
            return Some(leaf.picture(field));
        }
        root.ascend(field, &self.path, |_| ());
        None
    }

    /// Asks the engine's own network in the teacher's place.
    pub fn rehearse(&mut self) -> Vec<Example> {
        self.ask();
        let Episode { field, network, .. } = &mut self.episode;
        let (network, mut moves) = (network.get_or_insert_default(), RankedList::new());
        network.candidates(field, &field.danger(), &mut moves);
        let mut answer = vec![0.0; usize::from(field.size()).pow(2) + 1];
        for it in moves {
            answer[index(it.square(), field.size())] = it.promise() as f32 / PROMISE_SCALE;
        }
        answer[usize::from(field.size()).pow(2)] =
            network.look(field, &mut []) as f32 / SCORE_SCALE;
        let size = field.size();
        self.hear(Opinion {
            size,
            numbers: &answer,
        })
    }
}

impl Asker for Player {
    type Made = Example;

    fn ask(&mut self) -> Picture {
        loop {
            let (episode, random) = (&mut self.episode, &mut self.random);
            let Episode { root, field, .. } = episode;
            self.path.clear();
            if root.needs_opinion() {
                return root.picture(field);
            }
            if episode.is_over() {
                episode.hand_in(&mut self.examples);
                *episode = match self.detours.pop() {
                    Some(detour) => Episode::new(detour, true),
                    None => Episode::new(GomokuTrainer.opening(self.spec, random), false),
                };
            } else if episode.root.edges.len() == 1 {
                episode.play(0);
            } else if let Some(question) = self.search() {
                return question;
            }
        }
    }

    fn hear(&mut self, opinion: Opinion) -> Vec<Example> {
        let Episode { root, field, .. } = &mut self.episode;
        root.ascend(field, &self.path, |leaf| leaf.hear(opinion));
        std::mem::take(&mut self.examples)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Move, Passes, notation::parse_moves};

    #[test]
    fn every_rule_gives_examples_whose_chances_sum_to_one() {
        for rule in ["freestyle size 9", "renju", "caro size 20"] {
            let spec = format!("gomoku rule {rule}").parse().unwrap();
            let mut player = Player::new(spec, 1, fastrand::Rng::with_seed(1));
            let mut batches = std::iter::repeat_with(|| player.rehearse());
            for example in batches.find(|it| !it.is_empty()).unwrap() {
                let total: f32 = example.chances.iter().map(|it| it.1).sum();
                assert!((total - 1.0).abs() < 1e-3 && (0.0..1.0).contains(&example.target));
            }
        }
    }

    #[test]
    fn the_search_corrects_a_teacher_that_knows_nothing() {
        // White must stop the three on row 8. After e8, black has a four-three at j8.
        let mut position = Position::new("gomoku").unwrap();
        let moves = parse_moves("f8 a1 g8 o1 j6 a15 j7 o15 h8").unwrap();
        position.play_all(&moves, Passes::Written).unwrap();
        let mut player = Player::new(position.spec(), 1, fastrand::Rng::with_seed(1));
        player.episode = Episode::new(position, true);
        let mut examples = Vec::new();
        while examples.is_empty() {
            player.ask();
            examples = player.hear(Opinion {
                size: 15,
                numbers: &[0.0; 226],
            });
        }
        let first = examples.last().unwrap();
        let best = first
            .chances
            .iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap();
        assert_eq!(Move::from(best.0).to_string(), "i8");
        assert!(best.1 > 0.99 && first.chances.len() > 1);
    }
}
