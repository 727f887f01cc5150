//! Scores as people and GUIs want them: in words, in discs, and as chances.

use crate::{
    brains::network::SCORE_SCALE,
    rules::{GameSpec, Side, notation::join_moves},
    search::{Effort, Line, Score, Verdict},
};

const SHOWN_MOVES: usize = 6;
const UNITS_PER_DISC: f64 = 100.0;
const ALL_DISCS: f64 = 64.0;

/// A Reversi score in discs.
pub(crate) fn discs(score: Score) -> f64 {
    match score {
        Score::Estimate(units) | Score::Exact(units) => f64::from(units) / UNITS_PER_DISC,
        Score::Mate(plies) => ALL_DISCS.copysign(plies.into()),
    }
}

/// A rough guide to the mover's prospects, from 0 for a sure loss to 1 for a sure win.
pub(crate) fn chances(score: Score, spec: GameSpec) -> f64 {
    // The lead that counts as winning about three games in four.
    let clear_lead = match spec {
        GameSpec::Reversi => 6.0 * UNITS_PER_DISC,
        _ => SCORE_SCALE.into(),
    };
    match score {
        Score::Estimate(units) => 1.0 / (1.0 + (-f64::from(units) / clear_lead).exp()),
        Score::Exact(proven) | Score::Mate(proven) => f64::from(proven.signum() + 1) / 2.0,
    }
}

/// Such as `+120`, `-3.5 discs` or `wins in 7`.
pub(crate) fn in_words(score: Score, spec: GameSpec) -> String {
    match score {
        Score::Mate(plies) if plies > 0 => format!("wins in {plies}"),
        Score::Mate(plies) => format!("loses in {}", -plies),
        Score::Exact(0) => "draws".into(),
        Score::Exact(units) if units > 0 => format!("wins by {}", discs(score)),
        Score::Exact(_) => format!("loses by {}", -discs(score)),
        Score::Estimate(_) if spec == GameSpec::Reversi => format!("{:+.1} discs", discs(score)),
        Score::Estimate(units) => match score.verdict() {
            Some(_) if units > 0 => "wins".into(),
            Some(_) => "loses".into(),
            None => format!("{units:+}"),
        },
    }
}

/// For a beginner: who leads, with no numbers.
pub(crate) fn outlook(score: Score, spec: GameSpec, mover: Side) -> String {
    const EVEN: f64 = 0.08;
    const FAR_AHEAD: f64 = 0.3;
    let lead = chances(score, spec) - 0.5;
    let leader = spec.side_name(if lead > 0.0 { mover } else { mover.other() });
    match score.verdict() {
        Some(Verdict::Draw) => "best play draws".into(),
        Some(_) => format!("{leader} can force a win"),
        None if lead.abs() < EVEN => "the game is about even".into(),
        None if lead.abs() < FAR_AHEAD => format!("{leader} is ahead"),
        None => format!("{leader} is far ahead"),
    }
}

/// A line of a search in a few words.
pub(crate) fn summary(line: &Line, effort: Effort, spec: GameSpec) -> String {
    let nodes = match effort.nodes {
        nodes @ ..10_000 => nodes.to_string(),
        nodes @ ..10_000_000 => format!("{}k", nodes / 1000),
        nodes => format!("{}M", nodes / 1_000_000),
    };
    format!(
        "depth {}  {}  {nodes} nodes  {:.1} s  {}{}",
        line.depth,
        in_words(line.score, spec),
        effort.time.as_secs_f64(),
        join_moves(&line.moves[..line.moves.len().min(SHOWN_MOVES)]),
        if line.is_from_book { "  (book)" } else { "" },
    )
}
