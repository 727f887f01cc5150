//! The network in floats against its gradient and the engine's integers, and what it learns from.

use super::{
    GomokuTrainer, ROOT_MOVES,
    fit::{Learner, keep_swings},
    model::{BIASES, Model},
    pass::{POLICY_SHARE, Pass, SWING_SHARE},
    samples::{Label, Lesson, Sample},
};
use crate::{
    brains::{
        gomoku::{
            Field,
            network::{Network, PROMISE_SCALE, Ranked, weights::weights},
        },
        network::SCORE_SCALE,
    },
    rules::{Passes, Position, notation::parse_moves},
    search::Score,
    train::{PlayedGame, Trainer, optimiser::flat},
};

/// A position, its candidates, and the sample in which the first of them is chosen.
fn example(game: &str, moves: &str) -> (Box<Field>, Vec<Ranked>, Sample) {
    let mut position = Position::new(game).unwrap();
    for played in moves.split(' ') {
        position.play(played.parse().unwrap()).unwrap();
    }
    let board = position.gomoku().unwrap();
    let (field, mut candidates) = (Field::new(board), Vec::new());
    field.for_each_candidate(&field.danger(), |it| candidates.push(Ranked::new(it, 0)));
    // The swings teach the value nothing, and only after a proof is that their true slope.
    let label = Label {
        target: 0.9,
        searched: f32::INFINITY,
    };
    let sample = Sample::new(&field, candidates[0].square(), label);
    (field, candidates, sample)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let (_, _, sample) = example("gomoku rule renju size 7", "d4 e5 c5 e3 a1");
    assert_gradient_is_slope(&sample);
}

#[test]
fn the_gradient_is_the_slope_of_the_loss_among_threats() {
    let (_, _, sample) = example("gomoku rule renju size 7", "d4 e5 c5 e3 a1 e2 b4 g7 c3 f1");
    assert!(!sample.threats.is_empty());
    assert_gradient_is_slope(&sample);
}

fn assert_gradient_is_slope(sample: &Sample) {
    let mut model = Learner::new(&mut fastrand::Rng::with_seed(1)).model;
    // With biases of 0, every empty line would lie on a rectifier's corner.
    model.rows[BIASES..].as_flattened_mut().fill(-0.05);
    model.heads[sample.head].swings = [[0.1; _], [-0.2; _]];
    let (mut pass, mut gradient) = (Pass::default(), bytemuck::zeroed_box::<Model>());
    // The first round shows that a pass leaves nothing behind for the next.
    for _ in 0..2 {
        flat(&mut *gradient).fill(0.0);
        pass.forward(&model, sample);
        pass.backward(&model, sample, &mut gradient);
    }
    let slopes = flat(&mut *gradient).iter().enumerate();
    let steep: Vec<_> = slopes.filter(|it| it.1.abs() > 0.002).collect();
    assert!(steep.len() > 1000, "{}", steep.len());
    let is_wrong = |&&(index, &slope): &&(usize, &f32)| {
        let [above, below, _] = [1e-3, -2e-3, 1e-3].map(|step| {
            flat(&mut *model)[index] += step;
            let loss = pass.forward(&model, sample);
            loss.value
                + f64::from(POLICY_SHARE) * loss.policy
                + f64::from(SWING_SHARE) * loss.swings
        });
        ((above - below) / 2e-3 - f64::from(slope)).abs() > 2e-4 + 0.03 * f64::from(slope.abs())
    };
    // A few steps straddle a rectifier's corner.
    let wrong = steep.iter().step_by(3).filter(is_wrong).count();
    assert!(wrong * 200 < steep.len(), "{wrong} of {}", steep.len() / 3);
}

#[test]
fn kept_swings_pull_a_network_back_to_those_of_the_model() {
    let (_, _, sample) = example("gomoku", "h8 i9 g9 i7 i8 j8 k9");
    let (head, mut samples, mut model) = (sample.head, [sample], Model::of(weights()));
    keep_swings(&model, &mut samples);
    let slopes = |model: &Model| {
        let (mut pass, mut gradient) = (Pass::default(), bytemuck::zeroed_box::<Model>());
        pass.forward(model, &samples[0]);
        pass.backward(model, &samples[0], &mut gradient);
        gradient.heads[head].swings.map(|it| it.iter().sum::<f32>())
    };
    assert_eq!(slopes(&model), [0.0; 2]);
    let [fall, rise] = &mut model.heads[head].swings;
    (*fall, *rise) = (fall.map(|it| it + 0.1), rise.map(|it| it - 0.1));
    let [fall, rise] = slopes(&model);
    assert!(fall > 0.0 && rise < 0.0, "{fall} {rise}");
}

#[test]
fn the_engines_integers_agree_with_the_floats() {
    let (model, mut pass) = (Model::of(weights()), Pass::default());
    for (game, moves) in [
        ("gomoku", "h8 i9 g9 i7 i8 j8 k9"),
        ("gomoku", "h8 h9 i8 i9 j8"),
        ("gomoku rule renju", "h8 h9 j10 g10 i11"),
        ("gomoku rule standard size 22", "a1 v22 u20 b3 u21 t21"),
    ] {
        let (mut field, mut moves, sample) = example(game, moves);
        let score = Network::default().look(&mut field, &mut moves);
        pass.forward(&model, &sample);
        let outlook = Network::default().outlook(&mut field);
        assert_eq!(outlook.score(), score);
        let [fall, rise] = pass.swings.map(|it| it.max(0.12));
        for (points, log_odds) in [
            (score, pass.log_odds),
            (outlook.fall(), fall),
            (outlook.rise(), rise),
        ] {
            assert!(
                (points as f32 - log_odds * SCORE_SCALE).abs() < 10.0,
                "{game}"
            );
        }
        let best = (0..moves.len()).max_by_key(|&it| moves[it]).unwrap();
        for (ranked, share) in moves.iter().zip(&pass.shares) {
            let gap = (moves[best].promise() - ranked.promise()) as f32 / PROMISE_SCALE;
            assert!(
                (gap - (pass.shares[best] / share).ln()).abs() < 0.1,
                "{game}"
            );
        }
    }
}

#[test]
fn a_win_by_fours_is_not_learned_and_another_win_is() {
    // With h8 Black has a four-three, and White a four to delay with. Without h7 it is a plain four.
    for (stone, samples) in [("h7", 0), ("o15", 1)] {
        let moves = format!("e8 d8 f8 a1 g8 b1 h6 c1 {stone} o1 h8");
        let game = PlayedGame {
            seed: 1,
            number: 0,
            spec: "gomoku".parse().unwrap(),
            moves: parse_moves(&moves).unwrap(),
            scores: vec![Score::Mate(9)],
        };
        assert_eq!(Lesson::new(&game).unwrap().samples().len(), samples);
    }
}

#[test]
fn self_play_chooses_among_the_likeliest_moves_unless_it_can_win() {
    let choices = |moves: &str| {
        let mut position = Position::new("gomoku").unwrap();
        let moves = parse_moves(moves).unwrap();
        position.play_all(&moves, Passes::Written).unwrap();
        GomokuTrainer.limits(&position, 100).search_moves
    };
    assert_eq!(choices("h8 g8 i9 g7").len(), ROOT_MOVES);
    let four = "a1 h8 b1 i8 c1 j8 d1";
    assert_eq!(choices(four), parse_moves("e1").unwrap());
    assert_eq!(choices(&format!("{four} k8")), []);
    assert_eq!(choices("e8 d8 f8 a1 g8 b1 h6 c1 h7 o1"), []);
}
