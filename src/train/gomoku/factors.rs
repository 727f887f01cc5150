//! What the network's rows share while they are fitted, so that rare ones learn from common ones.

use super::model::{
    BIASES, READING_GATES, ROWS, SENDING_GATES, THREAT_EMBEDDINGS, THREAT_GATES, THREAT_LINE_GATES,
};
use crate::brains::gomoku::{
    network::inputs::{FIRST_PATTERN, INPUTS, LINE_KINDS, ROLES, SHAPE_PAIRS, kind_shapes},
    pattern::{PATTERNS, shape_sets, threat_of},
    shape::Shape,
};

/// `view` is 0 for the side to move, and 1 for the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Factor {
    Row(usize),
    /// An embedding, in any role.
    Input(usize),
    /// A kind of line, straight or diagonal.
    Kind {
        view: usize,
        kind: usize,
    },
    Shape {
        view: usize,
        role: Option<usize>,
        shape: Shape,
    },
    Pair {
        view: usize,
        shapes: [Shape; 2],
    },
    Threat {
        view: usize,
        role: Option<usize>,
        threat: usize,
    },
    Gate {
        first: usize,
        view: usize,
        shape: usize,
    },
}

impl Factor {
    /// The size of its random first weights.
    pub fn spread(&self) -> f32 {
        match *self {
            Factor::Kind { .. } => 0.02,
            Factor::Shape { role: None, .. } => 0.15,
            Factor::Threat { role: None, .. } | Factor::Row(THREAT_EMBEDDINGS..SENDING_GATES) => {
                0.1
            }
            Factor::Gate { .. } | Factor::Row(THREAT_GATES..BIASES) => 0.3,
            _ => 0.0,
        }
    }
}

/// The factors of each row. The roles of Renju and Caro learn how they differ from the free one.
pub(super) fn factors() -> Vec<Vec<Factor>> {
    let mut all = vec![Vec::new(); ROWS];
    let kinds = kind_shapes();
    for (role, view) in (0..ROLES).flat_map(|role| [(role, 0), (role, 1)]) {
        let roles = &[None, Some(role)][..1 + usize::from(role > 0)];
        let mut set = |input: usize, mut factors: Vec<Factor>| {
            factors.push(Factor::Input(input));
            factors.extend((role > 0).then_some(Factor::Row(role * INPUTS + input)));
            all[role * INPUTS + input] = factors;
        };
        for (kind, &shape) in kinds.iter().enumerate() {
            let mut factors = vec![Factor::Kind { view, kind }];
            factors.extend(
                roles
                    .iter()
                    .map(|&role| Factor::Shape { view, role, shape }),
            );
            set(2 * view * LINE_KINDS + kind, factors.clone());
            set((2 * view + 1) * LINE_KINDS + kind, factors);
        }
        for (shapes, index) in shape_sets() {
            let threat = threat_of(shapes, false) as usize;
            let mut factors: Vec<_> = roles
                .iter()
                .map(|&role| Factor::Threat { view, role, threat })
                .collect();
            if index > 0 && shapes[0] <= Shape::Four {
                let pairs = [[0, 1], [0, 2], [0, 3], [1, 2]];
                factors.extend(pairs.map(|pair| Factor::Pair {
                    view,
                    shapes: pair.map(|it| shapes[it]),
                }));
            }
            set(FIRST_PATTERN + view * PATTERNS + index, factors);
        }
    }
    for first in [SENDING_GATES, READING_GATES, THREAT_LINE_GATES] {
        for pair in 0..SHAPE_PAIRS {
            let gate = |view, shape| Factor::Gate { first, view, shape };
            all[first + pair] = vec![
                gate(0, pair / 16),
                gate(1, pair % 16),
                Factor::Row(first + pair),
            ];
        }
    }
    for row in (THREAT_EMBEDDINGS..SENDING_GATES).chain(THREAT_GATES..ROWS) {
        all[row] = vec![Factor::Row(row)];
    }
    all
}
