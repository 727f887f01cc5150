//! Runs `perft` on a thread of its own, so that it can be stopped.

use std::{sync::mpsc::Sender, thread, time::Instant};

use crate::{
    engine::STACK_BYTES,
    error::{Error, Result},
    protocol::Message,
    rules::Position,
    search::StopToken,
};

pub(super) fn start(
    position: Position,
    depth: u32,
    stop: StopToken,
    sender: Sender<Message>,
) -> Result<()> {
    let run = move || {
        let started = Instant::now();
        let send = |line: String, is_last: bool| drop(sender.send(Message::Perft(line, is_last)));
        let summary = divide(&position, depth, &stop, |line| send(line, false)).map(|nodes| {
            format!(
                "perft depth {depth} nodes {nodes} time {}",
                started.elapsed().as_millis()
            )
        });
        send(summary.unwrap_or_else(|| "perft stopped".into()), true);
    };
    let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    spawned
        .map(drop)
        .map_err(|cause| Error::Limit(format!("cannot start a thread: {cause}")))
}

/// Reports each move's count and returns the total, unless it is stopped.
fn divide(
    position: &Position,
    depth: u32,
    stop: &StopToken,
    report: impl Fn(String),
) -> Option<u64> {
    let moves = position.legal_moves();
    if depth == 0 || moves.is_empty() {
        return Some(1);
    }
    let count = |first| {
        let mut child = position.clone();
        child.play(first).ok()?;
        let nodes = child.perft(depth - 1, &|| stop.is_stopped())?;
        report(format!("{first}: {nodes}"));
        Some(nodes)
    };
    moves.into_iter().map(count).sum()
}
