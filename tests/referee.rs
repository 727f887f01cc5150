//! Caro and the opening rules against a referee that shares no code with the rules core.

use std::collections::BTreeSet;

use tristone::{Move, Position, Side};

const GAMES: u64 = 10_000;

type Point = (i32, i32);

fn name((x, y): Point) -> String {
    format!("{}{}", (b'a' + x as u8) as char, y + 1)
}

/// Plays one random game on its own board, and checks each move of it against a `Position`.
struct Referee {
    rule: &'static str,
    size: i32,
    /// Black's are the even ones.
    stones: Vec<Point>,
    grid: [[Option<usize>; 11]; 11],
    black: Side,
    position: Position,
    random: fastrand::Rng,
    shut_in_fives: u32,
}

impl Referee {
    fn new(rule: &'static str, size: i32, opening: &str, seed: u64) -> Referee {
        Referee {
            rule,
            size,
            stones: Vec::new(),
            grid: Default::default(),
            black: Side::P1,
            position: Position::new(&format!("gomoku rule {rule} size {size} opening {opening}"))
                .unwrap(),
            random: fastrand::Rng::with_seed(seed),
            shut_in_fives: 0,
        }
    }

    fn colour_at(&self, (x, y): Point) -> Option<usize> {
        *self.grid.get(x as usize)?.get(y as usize)?
    }

    fn white(&self) -> Side {
        self.black.other()
    }

    fn owner_of_next_stone(&self) -> Side {
        [self.black, self.white()][self.stones.len() % 2]
    }

    /// The empty points of the central square that is `width` wide.
    fn free(&self, width: i32) -> Vec<Point> {
        let lines = (self.size - width) / 2..(self.size + width) / 2;
        let all = lines
            .clone()
            .flat_map(|x| lines.clone().map(move |y| (x, y)));
        all.filter(|&it| self.colour_at(it).is_none()).collect()
    }

    /// Checks that `player` has just these moves, and plays one of them.
    fn turn(&mut self, player: Side, moves: &[String]) -> usize {
        let legal: BTreeSet<_> = self
            .position
            .legal_moves()
            .iter()
            .map(Move::to_string)
            .collect();
        assert_eq!(
            legal,
            moves.iter().cloned().collect(),
            "{:?}",
            self.position.moves()
        );
        for word in [
            "swap",
            "stay",
            "add",
            "ten",
            "declare=9",
            "pass",
            "a1",
            "e5",
        ] {
            assert!(
                legal.contains(word) || self.position.play(word.parse().unwrap()).is_err(),
                "{word}"
            );
        }
        let index = self.random.usize(..moves.len());
        self.play(player, &moves[index]);
        index
    }

    fn play(&mut self, player: Side, written: &str) {
        assert_eq!(
            (self.position.turn(), self.position.outcome()),
            (player, None)
        );
        self.position.play(written.parse().unwrap()).unwrap();
    }

    fn point(&mut self, player: Side, points: &[Point]) -> Point {
        points[self.turn(
            player,
            &points.iter().map(|&it| name(it)).collect::<Vec<_>>(),
        )]
    }

    fn put(&mut self, (x, y): Point) {
        self.grid[x as usize][y as usize] = Some(self.stones.len() % 2);
        self.stones.push((x, y));
    }

    fn place(&mut self, player: Side, width: i32) {
        let point = self.point(player, &self.free(width));
        self.put(point);
    }

    /// Tells whether the player took the `other` move.
    fn choice(&mut self, player: Side, other: Option<&str>) -> bool {
        let moves: Vec<_> = ["swap", "stay"]
            .into_iter()
            .chain(other)
            .map(String::from)
            .collect();
        let index = self.turn(player, &moves);
        if index == 0 {
            self.black = self.black.other();
        }
        index == 2
    }

    fn offer_and_pick(&mut self, count: usize) {
        let (mut left, mut offers) = (self.free(self.size), Vec::new());
        let last = self.size - 1;
        let image = |turns: i32, (mut x, mut y): Point| {
            (0..turns).for_each(|_| (x, y) = (last - y, x));
            if turns < 4 { (x, y) } else { (y, x) }
        };
        for _ in 0..count {
            let offer = self.point(self.black, &left);
            offers.push(offer);
            for turns in 0..8 {
                if self
                    .stones
                    .iter()
                    .all(|&it| self.colour_at(image(turns, it)) == self.colour_at(it))
                {
                    left.retain(|&it| it != image(turns, offer));
                }
            }
        }
        let pick = self.point(self.white(), &offers);
        self.put(pick);
    }

    fn swap2(&mut self) {
        (0..3).for_each(|_| self.place(Side::P1, self.size));
        if self.choice(Side::P2, Some("add")) {
            (0..2).for_each(|_| self.place(Side::P2, self.size));
            self.choice(Side::P1, None);
        }
    }

    fn soosyrv8(&mut self) {
        [1, 3, 5]
            .into_iter()
            .for_each(|width| self.place(Side::P1, width));
        self.choice(Side::P2, None);
        self.place(self.white(), self.size);
        let numbers: Vec<_> = (1..=8).map(|it| format!("declare={it}")).collect();
        let count = 1 + self.turn(self.white(), &numbers);
        self.choice(self.black, None);
        self.offer_and_pick(count);
    }

    fn taraguchi10(&mut self) {
        for width in [1, 3, 5, 7, 9] {
            let placer = self.owner_of_next_stone();
            self.place(placer, width);
            if self.choice(placer.other(), (width == 7).then_some("ten")) {
                return self.offer_and_pick(10);
            }
        }
    }

    fn last_stone_wins(&mut self) -> bool {
        let ((x, y), colour) = (
            self.stones[self.stones.len() - 1],
            (self.stones.len() - 1) % 2,
        );
        let mut wins = false;
        for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let at = |step: i32| self.colour_at((x + dx * step, y + dy * step));
            let [before, after] = [-1, 1].map(|way| {
                (1..22)
                    .map(|it| it * way)
                    .find(|&it| at(it) != Some(colour))
                    .unwrap()
            });
            let is_shut_in =
                self.rule.starts_with("caro") && at(before).is_some() && at(after).is_some();
            wins |= match after - before - 1 {
                5 => !is_shut_in,
                length => length > 5 && ["freestyle", "caro6"].contains(&self.rule),
            };
            self.shut_in_fives += u32::from(after - before == 6 && is_shut_in);
        }
        wins
    }

    fn play_out(&mut self) {
        let mut free = self.free(self.size);
        self.random.shuffle(&mut free);
        assert_eq!(self.position.legal_moves().len(), free.len());
        let winner = free.into_iter().find_map(|point| {
            let player = self.owner_of_next_stone();
            self.play(player, &name(point));
            self.put(point);
            self.last_stone_wins().then_some(player)
        });
        assert_eq!(
            self.position.outcome().map(|it| it.winner),
            Some(winner),
            "{}",
            self.position.fen()
        );
    }
}

#[test]
fn both_forms_of_caro_agree_with_the_referee() {
    for rule in ["caro", "caro6"] {
        let shut_in_fives = (0..GAMES).map(|seed| {
            let mut referee = Referee::new(rule, 6 + seed as i32 % 5, "none", seed);
            referee.play_out();
            referee.shut_in_fives
        });
        assert!(shut_in_fives.sum::<u32>() > 500, "{rule}");
    }
}

fn check_opening(opening: &str, steps: fn(&mut Referee)) {
    for seed in 0..GAMES {
        let rule = ["freestyle", "standard", "caro"][seed as usize % 3];
        let mut referee = Referee::new(rule, if seed % 8 == 0 { 11 } else { 9 }, opening, seed);
        steps(&mut referee);
        referee.play_out();
    }
}

#[test]
fn swap2_agrees_with_the_referee() {
    check_opening("swap2", Referee::swap2);
}

#[test]
fn soosyrv8_agrees_with_the_referee() {
    check_opening("soosyrv8", Referee::soosyrv8);
}

#[test]
fn taraguchi10_agrees_with_the_referee() {
    check_opening("taraguchi10", Referee::taraguchi10);
}
