//! Checks the mill games' proofs against a retrograde solver that shares no code with the engine.
//! It covers three pieces each, where any capture ends the game.

use std::collections::VecDeque;

use crate::{host::Host, value};

/// In the order of a `fen`.
const POINTS: &str = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1";
const STRAIGHT_LINES: &str = "a7d7g7 b6d6f6 c5d5e5 a4b4c4 e4f4g4 c3d3e3 b2d2f2 a1d1g1 \
                              a7a4a1 b6b4b2 c5c4c3 d7d6d5 d3d2d1 e5e4e3 f6f4f2 g7g4g1";
const DIAGONALS: &str = "a7b6c5 g7f6e5 a1b2c3 g1f2e3";
const TRIPLES: usize = 2024;

struct Endgame {
    /// Each set of three points, as bits.
    triples: Vec<u32>,
    /// By triple: the triples one move away, with the point moved to.
    steps: Vec<Vec<(usize, u32)>>,
    is_mill: Vec<bool>,
    mills_always_protect: bool,
}

impl Endgame {
    fn new(rule: &str) -> Endgame {
        let bit = |name: &str| 1_u32 << POINTS.split(' ').position(|it| it == name).unwrap();
        let names = format!(
            "{STRAIGHT_LINES} {}",
            if rule == "twelve" { DIAGONALS } else { "" }
        );
        let lines: Vec<[u32; 3]> = names
            .split_whitespace()
            .map(|line| [0, 2, 4].map(|at| bit(&line[at..at + 2])))
            .collect();
        let is_step = |ends: u32| {
            rule == "morris" || lines.iter().any(|[a, b, c]| ends == a | b || ends == b | c)
        };
        let triples: Vec<u32> = (0..24)
            .flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| 1 << a | 1 << b | 1 << c)))
            .collect();
        let steps_from = |&from: &u32| {
            let near = triples
                .iter()
                .enumerate()
                .filter(|&(_, to)| (from ^ to).count_ones() == 2 && is_step(from ^ to));
            near.map(|(index, to)| (index, to & !from)).collect()
        };
        Endgame {
            steps: triples.iter().map(steps_from).collect(),
            is_mill: triples
                .iter()
                .map(|&it| lines.iter().any(|line| line.iter().sum::<u32>() == it))
                .collect(),
            mills_always_protect: rule == "twelve",
            triples,
        }
    }

    fn steps(&self, own: usize, other: usize) -> impl Iterator<Item = usize> {
        self.steps[own]
            .iter()
            .filter(move |step| step.1 & self.triples[other] == 0)
            .map(|step| step.0)
    }

    fn takes(&self, own: usize, other: usize) -> bool {
        self.is_mill[own] && !(self.mills_always_protect && self.is_mill[other])
    }

    /// By the mover's triple and then the other's: the plies to a win, or to a loss if negative.
    fn solve(&self) -> Vec<i16> {
        let (mut plies, mut escapes) = (
            vec![0_i16; TRIPLES * TRIPLES],
            vec![0_u8; TRIPLES * TRIPLES],
        );
        let mut solved = VecDeque::new();
        for (own, other) in (0..TRIPLES * TRIPLES).map(|index| (index / TRIPLES, index % TRIPLES)) {
            if self.triples[own] & self.triples[other] == 0 {
                for next in self.steps(own, other) {
                    escapes[own * TRIPLES + other] += 1;
                    plies[own * TRIPLES + other] |= i16::from(self.takes(next, other));
                }
                solved.extend((plies[own * TRIPLES + other] == 1).then_some((own, other)));
            }
        }
        while let Some((own, other)) = solved.pop_front() {
            let distance = plies[own * TRIPLES + other];
            for earlier in self.steps(other, own).filter(|_| !self.takes(other, own)) {
                let index = earlier * TRIPLES + own;
                escapes[index] -= 1;
                if plies[index] == 0 && (distance < 0 || escapes[index] == 0) {
                    plies[index] = -distance - distance.signum();
                    solved.push_back((earlier, own));
                }
            }
        }
        plies
    }

    fn fen(&self, own: usize, other: usize) -> String {
        let cell = |bit: u32| match [own, other].map(|side| self.triples[side] >> bit & 1) {
            [1, _] => 'x',
            [_, 1] => 'o',
            _ => '.',
        };
        let rows = [0..3, 3..6, 6..9, 9..15, 15..18, 18..21, 21..24]
            .map(|row| row.map(cell).collect::<String>());
        let board = (1..=6).rev().fold(rows.join("/"), |text, run| {
            text.replace(&".".repeat(run), &run.to_string())
        });
        format!("{board} x 0 0 0")
    }
}

fn check(rule: &str) {
    /// Results this near must be found.
    const WITHIN_REACH: i16 = 5;
    let endgame = Endgame::new(rule);
    let truth = endgame.solve();
    let mut host = Host::start(&["--game", &format!("chengsan rule {rule}"), "--threads", "2"]);
    let mut random = fastrand::Rng::with_seed(6);
    let mut samples = std::collections::BTreeMap::new();
    for _ in 0..200_000 {
        let (own, other) = (random.usize(..TRIPLES), random.usize(..TRIPLES));
        let plies = truth[own * TRIPLES + other];
        let taken: &mut u32 = samples.entry(plies).or_default();
        if endgame.triples[own] & endgame.triples[other] != 0
            || *taken >= if plies == 0 { 20 } else { 3 }
        {
            continue;
        }
        *taken += 1;
        let fen = endgame.fen(own, other);
        // A proof ends its search, and how many nodes two threads need for it depends on their luck.
        let must_prove = (1..=WITHIN_REACH).contains(&plies.abs());
        let nodes = if must_prove { 5_000_000 } else { 60_000 };
        host.send(&format!("position fen {fen}\ngo exact nodes {nodes}"));
        let lines =
            std::iter::from_fn(|| host.read()).take_while(|line| !line.starts_with("bestmove"));
        let last = lines
            .filter(|line| line.contains(" score "))
            .last()
            .unwrap();
        if value(&last, "score") == "mate" {
            let claim: i16 = value(&last, "mate").parse().unwrap();
            assert!(
                claim.signum() == plies.signum() && claim.abs() >= plies.abs(),
                "{fen} is {plies}: {last}"
            );
        } else {
            assert!(!must_prove, "{fen} is {plies}: {last}");
            assert!(
                plies == 0 || !last.contains(" exact "),
                "{fen} is {plies}: {last}"
            );
        }
    }
    assert!(samples.len() > 6, "{samples:?}");
}

#[test]
fn proofs_under_twelve_agree_with_retrograde_analysis() {
    check("twelve");
}

#[test]
fn proofs_under_morris_agree_with_retrograde_analysis() {
    check("morris");
}
