//! Multi-ProbCut: a shallow search far outside the window stands in for a deep one.

use std::{array, sync::LazyLock};

use super::{
    discs::{DISC, MAX_MARGIN},
    entry::EXACT,
    evaluation::Node,
    kernel::Kernel,
    network::weights,
    worker::Worker,
};
use crate::{
    brains::tunable::tunables,
    search::{Stopped, Window},
};

tunables! {
    /// The standard errors, in hundredths, by which a shallow score must clear the window.
    midgame_confidence = 66;
    /// The static score alone is asked to clear the window by this much more, in hundredths.
    static_caution = 310;
    /// A shallow search is tried only if the static score covers this many hundredths of its margin.
    probcut_hope = 28;
    /// A shallow search has about this many sixteenths of the depth.
    probcut_depth = 8;
    /// The last plies of a solve are so cheap that they do not count towards its shallow search.
    cheap_plies = 8;
}

/// The confidence of each selective solve.
const SOLVE_CONFIDENCE: [i32; EXACT as usize - 1] = [70, 110, 150, 200, 260];

pub(crate) const COEFFICIENTS: usize = 5;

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
    fn new(coefficients: [f32; COEFFICIENTS]) -> ErrorModel {
        let table = |used: std::ops::Range<usize>| {
            array::from_fn(|value| {
                let factors = error_factors(value as i32, value as i32, value as i32);
                let terms = used.clone().map(|at| factors[at] * coefficients[at]);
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
            let [midgame, solve] = weights().margins.map(ErrorModel::new);
            Margins { midgame, solve }
        });
        &MARGINS
    }
}

/// Whether a deep search is likely to end above `bar` or below it.
#[derive(Clone, Copy)]
struct Question<'a> {
    model: &'a ErrorModel,
    confidence: i32,
    empties: i32,
    deep: i32,
    static_score: i32,
    bar: i32,
}

impl Question<'_> {
    /// How far from the bar a search this deep must end to be believed.
    #[inline(always)]
    fn margin(self, shallow: i32) -> i32 {
        self.model.error(self.empties, shallow, self.deep) * self.confidence / 100
    }

    /// The answer, if the static score leaves no doubt.
    #[inline(always)]
    fn at_a_glance(self) -> Option<bool> {
        let lead = self.static_score - self.bar;
        let is_clear = lead.abs() * 100 > self.margin(0) * static_caution();
        (is_clear && self.bar.abs() < MAX_MARGIN * DISC).then_some(lead > 0)
    }
}

/// About half of `depth`, and of its parity, since scores swing with the side that moves last.
#[inline(always)]
fn shallow_depth(depth: i32) -> i32 {
    (depth * probcut_depth() / 32 * 2 + depth % 2).min(depth - 2)
}

#[inline(always)]
fn bound(window: Window, is_above: bool) -> i32 {
    if is_above { window.beta } else { window.alpha }
}

impl<K: Kernel> Worker<'_, '_, K> {
    #[inline(always)]
    fn midgame_question(
        &self,
        node: &Node,
        static_score: i32,
        deep: i32,
        window: Window,
    ) -> Question<'static> {
        let (model, empties) = (&self.margins.midgame, node.discs.empties());
        Question {
            model,
            confidence: midgame_confidence(),
            empties,
            deep,
            static_score,
            bar: window.alpha,
        }
    }

    /// The bound to return if the static score shows how a null-window search would end.
    #[inline(always)]
    pub fn glance(
        &self,
        node: &Node,
        static_score: i32,
        depth: i32,
        window: Window,
    ) -> Option<i32> {
        let is_above = self
            .midgame_question(node, static_score, depth, window)
            .at_a_glance()?;
        Some(bound(window, is_above))
    }

    /// The bound to return if a shallow search shows it.
    #[inline(always)]
    pub fn midgame_probcut(
        &mut self,
        node: &Node,
        static_score: i32,
        depth: i32,
        window: Window,
    ) -> Result<Option<i32>, Stopped> {
        let question = self.midgame_question(node, static_score, depth, window);
        Ok(self
            .forecast(node, question, shallow_depth(depth))?
            .map(|is_above| bound(window, is_above)))
    }

    /// Whether the final margin is very likely above `bar`, or very likely below it.
    #[inline(always)]
    pub fn solve_probcut(&mut self, node: &Node, bar: i32) -> Result<Option<bool>, Stopped> {
        let empties = node.discs.empties();
        let question = Question {
            model: &self.margins.solve,
            confidence: SOLVE_CONFIDENCE[usize::from(self.care) - 1],
            empties,
            deep: empties,
            static_score: self.evaluate(node)?,
            bar: bar * DISC,
        };
        match question.at_a_glance() {
            None => self.forecast(node, question, shallow_depth(empties - cheap_plies())),
            answer => Ok(answer),
        }
    }

    #[inline(always)]
    fn forecast(
        &mut self,
        node: &Node,
        question: Question,
        shallow: i32,
    ) -> Result<Option<bool>, Stopped> {
        let lead = question.static_score - question.bar;
        if shallow <= 0 || lead == 0 {
            return Ok(None);
        }
        let margin = question.margin(shallow);
        let raised = question.bar + margin * lead.signum();
        if lead.abs() * 100 < margin * probcut_hope()
            || raised.abs().max(question.bar.abs()) >= MAX_MARGIN * DISC
        {
            return Ok(None);
        }
        let score = self.search_from(
            node,
            Some(question.static_score),
            shallow,
            Window::above(raised),
        )?;
        Ok(((score > raised) == (lead > 0)).then_some(lead > 0))
    }
}
