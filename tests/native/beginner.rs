//! Level 1 of the mill game is one that a child can beat. `--nocapture` prints the scores.

use crate::{host::Host, value};

const GAMES: usize = 200;

/// Level 1's share of the points against a player who may take a piece whenever it can, and may
/// block a pair, and otherwise moves at random.
fn score_against(takes: bool, blocks: bool) -> f64 {
    let mut host = Host::start(&["--threads", "1", "--hash", "1", "--tables", ""]);
    host.send("setoption name Seed value 7");
    let mut random = fastrand::Rng::with_seed(1);
    let mut points = 0.0;
    for own in ["p1", "p2"].into_iter().cycle().take(GAMES) {
        let mut status = host.ask("newgame chengsan");
        while value(&status, "result") == "none" {
            let legal = host.ask("legal");
            let moves: Vec<&str> = legal.split(' ').skip(1).collect();
            let captures: Vec<&&str> = moves.iter().filter(|it| it.contains('x')).collect();
            host.send(&match random.choice(captures) {
                _ if value(&status, "turn") == own => "setoption name Level value 1\nplay".into(),
                Some(capture) if takes => format!("move {capture}"),
                _ if blocks => "setoption name Level value 0\nplay".into(),
                _ => format!("move {}", random.choice(&moves).unwrap()),
            });
            status = host.read_until("status ...");
        }
        points += match value(&status, "result") {
            "draw" => 0.5,
            result => f64::from(result.starts_with(own)),
        };
    }
    let score = points / GAMES as f64;
    println!("takes {takes}, blocks {blocks}: level 1 scores {score}");
    score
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
