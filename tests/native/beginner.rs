//! Level 1 is one that a beginner can beat. `--nocapture` prints the scores.

use std::collections::HashMap;

use crate::{host::Host, value};

const GAMES: usize = 200;

/// Level 1's share of the points. `beginner` gives the commands that make its opponent's move.
fn level_one_score(game: &str, mut beginner: impl FnMut(&mut Host) -> String) -> f64 {
    let mut host = Host::start(&["--threads", "1", "--hash", "1", "--tables", ""]);
    host.send("setoption name Seed value 7");
    let mut points = 0.0;
    for own in ["p1", "p2"].into_iter().cycle().take(GAMES) {
        let mut status = host.ask(&format!("newgame {game}"));
        while value(&status, "result") == "none" {
            let commands = if value(&status, "turn") == own {
                "setoption name Level value 1\nplay".into()
            } else {
                beginner(&mut host)
            };
            host.send(&commands);
            status = host.read_until("status ...");
        }
        points += match value(&status, "result") {
            "draw" => 0.5,
            result => f64::from(result.starts_with(own)),
        };
    }
    points / GAMES as f64
}

/// Against a mill player who may take a piece whenever it can, and may block a pair, and otherwise
/// moves at random.
fn score_against(takes: bool, blocks: bool) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let score = level_one_score("chengsan", |host| {
        let legal = host.ask("legal");
        let moves: Vec<&str> = legal.split(' ').skip(1).collect();
        let captures: Vec<&&str> = moves.iter().filter(|it| it.contains('x')).collect();
        match random.choice(captures) {
            Some(capture) if takes => format!("move {capture}"),
            _ if blocks => "setoption name Level value 0\nplay".into(),
            _ => format!("move {}", random.choice(&moves).unwrap()),
        }
    });
    println!("takes {takes}, blocks {blocks}: level 1 scores {score}");
    score
}

fn point(name: &str) -> (i32, i32) {
    let row: i32 = name[1..].parse().unwrap();
    ((name.as_bytes()[0] - b'a').into(), row - 1)
}

/// How full the rows of five through a point are, of those that hold one side's stones alone.
fn fullness(is_own: &HashMap<(i32, i32), bool>, (x, y): (i32, i32)) -> u32 {
    let is_on_board = |(x, y)| (0..15).contains(&x) && (0..15).contains(&y);
    let mut sum = 0;
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        for first in -4..=0 {
            let row = (first..first + 5).map(|step| (x + step * dx, y + step * dy));
            let mut stones = [0, 0];
            for &own in row.clone().filter_map(|it| is_own.get(&it)) {
                stones[usize::from(own)] += 1;
            }
            sum += match stones {
                _ if !row.clone().all(is_on_board) => 0,
                [enemy, 0] => 8_u32.pow(enemy),
                [0, own] => 2 * 8_u32.pow(own),
                _ => 0,
            };
        }
    }
    sum
}

#[test]
fn one_who_counts_stones_and_never_looks_ahead_can_win_at_gomoku() {
    let mut random = fastrand::Rng::with_seed(1);
    let score = level_one_score("gomoku", |host| {
        let (history, legal) = (host.ask("history"), host.ask("legal"));
        let stones = history.rsplit(' ').take_while(|&it| it != "history");
        let is_own = (stones.map(point).zip([false, true].into_iter().cycle())).collect();
        let moves = legal.split(' ').skip(1);
        let best = moves.max_by_key(|it| (fullness(&is_own, point(it)), random.u32(..)));
        format!("move {}", best.unwrap())
    });
    println!("counts stones: level 1 scores {score}");
    assert!(score < 0.85);
}

#[test]
fn one_who_takes_and_blocks_mostly_wins() {
    assert!(score_against(true, true) < 0.4);
}

#[test]
fn one_who_only_takes_often_wins() {
    assert!(score_against(true, false) < 0.75);
}

#[test]
fn the_blocker_still_mostly_loses() {
    assert!(score_against(false, true) > 0.5);
}
