//! The Gomoku brain.

use crate::{
    rules::{History, gomoku::Board},
    search::{ActionOf, Brain, Control, Handicap, Iteration, Meter, Stopped, Value, Window},
};

/// Not written yet: it finds every move equal.
#[derive(Default)]
pub(crate) struct GomokuBrain;

impl Brain for GomokuBrain {
    type Game = Board;
    const ASPIRATION: i32 = 100;
    const NEAR_EQUAL: i32 = 10;
    const LADDER: [Handicap; 9] = [Handicap {
        depth: 1,
        nodes: 1000,
        noise: 100,
    }; 9];
    fn evaluate(_: &Board) -> i32 {
        0
    }
    fn clock_share(_: &Board) -> f64 {
        0.05
    }
    fn begin(&mut self, _: &History<Board>, _: &mut [ActionOf<Self>], _: &Control) {}
    fn search_move(
        &mut self,
        _: ActionOf<Self>,
        _: usize,
        _: Iteration,
        _: Window,
        meter: &mut Meter,
    ) -> Result<Value, Stopped> {
        meter.tick().map(|()| Value::estimate(0))
    }
    fn continuation(&self, _: ActionOf<Self>, _: &Control) -> Vec<ActionOf<Self>> {
        Vec::new()
    }
}
