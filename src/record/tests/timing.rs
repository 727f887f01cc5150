//! Benchmarks of the readers on files from the environment. docs/records.md says how to run them.

use std::{env, time::Instant};

use super::{archives::final_margin, *};
use crate::record::{tags::RESULT, verdict::Verdict};

/// Reads and replays every game of each file in `RECORDS`, and checks Reversi's stated scores.
#[test]
#[ignore = "a benchmark"]
fn read_whole_files() {
    for path in env::split_paths(&env::var_os("RECORDS").expect("RECORDS names the files")) {
        let started = Instant::now();
        let (mut games, mut nodes, mut scored) = (0, 0, 0);
        for record in Archive::open(&path).unwrap().games(GameSpec::GOMOKU) {
            let record = record.unwrap();
            (games, nodes) = (games + 1, nodes + record.tree.nodes().len());
            let stated = record.tags.get(RESULT).and_then(Verdict::parse);
            if let Some((stated, shown)) =
                stated.and_then(|it| it.margin).zip(final_margin(&record))
            {
                assert_eq!(stated, shown, "game {games} of {}", path.display());
                scored += 1;
            }
        }
        let (path, time) = (path.display(), started.elapsed());
        println!("{path}: {games} games, {nodes} nodes, {scored} scores agree, {time:.2?}");
    }
}
