//! Multi-ProbCut: a shallow search far outside the window stands in for a deep one.

use std::{array, sync::LazyLock};

use super::{
    discs::{DISC, MAX_MARGIN},
    entry::EXACT,
    evaluation::{Node, TRAINED},
    kernel::Kernel,
    worker::Worker,
};
use crate::search::{Stopped, Window};

/// The standard errors, in hundredths, by which a shallow score must clear the window.
const MIDGAME_CONFIDENCE: i32 = 120;
/// The same for each selective solve.
const SOLVE_CONFIDENCE: [i32; EXACT as usize - 1] = [70, 110, 150, 200, 260];
/// The static score alone is asked to clear the window by this much more, in hundredths.
const STATIC_CAUTION: i32 = 130;
/// A shallow search is tried unless the static score falls short by this share of its error.
const HOPE: i32 = 50;

pub(crate) const COEFFICIENTS: usize = 5;
/// The coefficients of the midgame's error and of the solve's, as little-endian `f32`.
pub(super) const MARGINS_BYTES: usize = 2 * COEFFICIENTS * size_of::<f32>();

/// The log of the error, in discs, of a search `shallow` plies deep as a forecast of one `gap`
/// plies deeper is linear in these.
pub(crate) fn error_factors(empties: i32, shallow: i32, gap: i32) -> [f32; COEFFICIENTS] {
    let stage = (empties - 30) as f32 / 30.0;
    [
        1.0,
        stage,
        stage * stage,
        (shallow as f32).ln_1p(),
        (gap.max(1) as f32).ln(),
    ]
}

/// One fitted error, as a product of three small tables.
struct ErrorModel {
    by_empties: [f32; 64],
    by_shallow: [f32; 64],
    by_gap: [f32; 64],
}

impl ErrorModel {
    fn new(bytes: &[u8]) -> ErrorModel {
        let (coefficients, _) = bytes.as_chunks();
        let table = |used: std::ops::Range<usize>| {
            array::from_fn(|value| {
                let factors = error_factors(value as i32, value as i32, value as i32);
                let terms = used
                    .clone()
                    .map(|at| factors[at] * f32::from_le_bytes(coefficients[at]));
                terms.sum::<f32>().exp()
            })
        };
        ErrorModel {
            by_empties: table(0..3),
            by_shallow: table(3..4),
            by_gap: table(4..5),
        }
    }

    /// The standard error as a score.
    #[inline(always)]
    fn error(&self, empties: i32, shallow: i32, deep: i32) -> i32 {
        let discs = self.by_empties[empties as usize & 63]
            * self.by_shallow[shallow as usize & 63]
            * self.by_gap[(deep - shallow) as usize & 63];
        (discs * DISC as f32) as i32
    }
}

pub(super) struct Margins {
    midgame: ErrorModel,
    solve: ErrorModel,
}

impl Margins {
    pub fn trained() -> &'static Margins {
        static MARGINS: LazyLock<Margins> = LazyLock::new(|| {
            let bytes = &TRAINED[TRAINED.len() - MARGINS_BYTES..];
            let (midgame, solve) = bytes.split_at(MARGINS_BYTES / 2);
            Margins {
                midgame: ErrorModel::new(midgame),
                solve: ErrorModel::new(solve),
            }
        });
        &MARGINS
    }
}

/// Whether a deep search is likely to end above `bar` or below it.
struct Question {
    bar: i32,
    deep: i32,
    shallow: i32,
    confidence: i32,
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The bound to return if a search of `depth` plies would very likely fail the null window.
    #[inline(always)]
    pub fn midgame_probcut(
        &mut self,
        node: &Node,
        depth: i32,
        window: Window,
    ) -> Result<Option<i32>, Stopped> {
        // Scores swing with the side that moves last, so the two depths have one parity.
        let shallow = if depth < 4 {
            0
        } else {
            depth / 4 * 2 + depth % 2 - 2 * i32::from(depth == 5)
        };
        let question = Question {
            bar: window.alpha,
            deep: depth,
            shallow,
            confidence: MIDGAME_CONFIDENCE,
        };
        let is_above = self.forecast(node, &self.margins.midgame, question)?;
        Ok(is_above.map(|is_above| if is_above { window.beta } else { window.alpha }))
    }

    /// Whether the final margin is very likely above `bar`, or very likely below it.
    #[inline(always)]
    pub fn solve_probcut(&mut self, node: &Node, bar: i32) -> Result<Option<bool>, Stopped> {
        let empties = node.discs.empties();
        let question = Question {
            bar: bar * DISC,
            deep: empties,
            shallow: ((empties - SOLVE_SHALLOW_FROM) / SOLVE_SHALLOW_EVERY * 2 + empties % 2)
                .max(0),
            confidence: SOLVE_CONFIDENCE[usize::from(self.care) - 1],
        };
        self.forecast(node, &self.margins.solve, question)
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        node: &Node,
        model: &ErrorModel,
        question: Question,
    ) -> Result<Option<bool>, Stopped> {
        let Question {
            bar,
            deep,
            shallow,
            confidence,
        } = question;
        if bar.abs() >= MAX_MARGIN * DISC {
            return Ok(None);
        }
        let empties = node.discs.empties();
        let lead = node.evaluate(self.kernel) - bar;
        let static_error = model.error(empties, 0, deep);
        if lead.abs() > static_error * confidence / 100 * STATIC_CAUTION / 100 {
            return Ok(Some(lead > 0));
        }
        let margin = model.error(empties, shallow, deep) * confidence / 100;
        let raised = bar + margin * lead.signum();
        if shallow == 0
            || lead == 0
            || lead.abs() < margin - static_error * HOPE / 100
            || raised.abs() >= MAX_MARGIN * DISC
        {
            return Ok(None);
        }
        let is_above = self.search(node, shallow, Window::above(raised))? > raised;
        Ok((is_above == (lead > 0)).then_some(is_above))
    }
}
const SOLVE_SHALLOW_FROM: i32 = 8;
const SOLVE_SHALLOW_EVERY: i32 = 4;
