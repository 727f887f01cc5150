//! The journal: what survives a kill, and what may not change.

use std::{thread, time::Duration};

use crate::support::{Folder, JOURNAL, mock_match, signal, wait_until};

const COURSE: [&str; 6] = ["id", "p1", "p2", "moves", "result", "reason"];

#[test]
fn twenty_kills_lose_no_game_and_repeat_none() {
    let (folder, calm) = (Folder::new(), Folder::new());
    let line = format!("{} --games 120", mock_match("dawdle", ""));
    let mut random = fastrand::Rng::with_seed(1);
    let mut kept = String::new();
    for kill in 0..20 {
        let mut run = folder.start(&format!("{line} --concurrency {}", 1 + kill % 3));
        // Every other kill waits for progress, so that a slow machine is not only killed starting.
        if kill % 2 == 1 && kept.lines().count() < 100 {
            let lines = kept.lines().count().max(1);
            wait_until("a game ends", || {
                folder.read(JOURNAL).lines().count() > lines
            });
        }
        thread::sleep(Duration::from_micros(random.u64(..120_000)));
        signal(&mut run, if kill % 5 == 4 { "INT" } else { "KILL" });
        run.wait().unwrap();
        let journal = folder.read(JOURNAL);
        assert!(journal.starts_with(&kept));
        kept = journal[..journal.rfind('\n').map_or(0, |end| end + 1)].into();
    }
    assert!(kept.lines().count() > 10);
    folder.run(&format!("{line} --concurrency 8"));
    assert!(folder.read(JOURNAL).starts_with(&kept));
    calm.run(&format!("{} --games 120", mock_match("", "")));
    assert_eq!(calm.games(JOURNAL).len(), 120);
    assert_eq!(
        folder.fields(JOURNAL, &COURSE),
        calm.fields(JOURNAL, &COURSE)
    );
}

#[test]
fn a_journal_cut_anywhere_resumes() {
    let folder = Folder::new();
    let line = format!("{} --games 3", mock_match("", "name=黑"));
    folder.run(&line);
    let (whole, games) = (folder.read(JOURNAL), folder.fields(JOURNAL, &COURSE));
    let (header, end) = (whole.find('\n').unwrap(), whole.len());
    let mid_letter = whole.rfind('黑').unwrap() + 1;
    for cut in [
        0,
        4,
        60,
        header,
        header + 1,
        header + 30,
        mid_letter,
        end - 2,
        end - 1,
        end,
    ] {
        folder.write(JOURNAL, &whole.as_bytes()[..cut]);
        folder.run(&line);
        assert_eq!(folder.fields(JOURNAL, &COURSE), games, "cut at {cut}");
        assert!(cut < end - 1 || folder.read(JOURNAL) == whole);
    }
}

#[test]
fn games_may_grow_but_nothing_else_may_change() {
    let folder = Folder::new();
    let line = mock_match("", "");
    folder.run(&format!("{line} --games 4"));
    let first = folder.read(JOURNAL);
    let output = folder.run(&format!("{line} --games 8 --concurrency 2 --log log"));
    assert!(output.contains("after 4 games"), "{output}");
    let grown = folder.read(JOURNAL);
    assert!(grown.starts_with(&first) && grown.lines().count() == 9);

    folder.write("book", "c3");
    for (flags, cause) in [
        ("--games 2", "--games 4, which may only grow"),
        ("--games 6", "beyond this --games"),
        ("--seed 1", "seed was 0 and is now 1"),
        ("--openings book", "the openings are not the same"),
        ("--each depth=2", "engine 1 depth was 1 and is now 2"),
        ("--each option.A=1", "engine 1 options A was unset"),
        ("--engine name=c", "it has 2 engines"),
        ("--shard 1/2", "shard was unset"),
        ("--sprt -1.5,5", "sprt was unset"),
        ("--log run.jsonl", "would be written over"),
        ("--html ./run.jsonl", "would be written over"),
    ] {
        folder.refuse(&format!("{line} {flags}"), cause);
    }
    assert_eq!(folder.read(JOURNAL), grown);
    folder.write(JOURNAL, grown.replace("\"sha256\":\"", "\"sha256\":\"0"));
    folder.refuse(&line, "the binary of 'a' has changed");
}

#[cfg(unix)]
#[test]
fn an_engines_script_may_not_change() {
    let folder = Folder::new();
    let line = mock_match("", "cmd='sh engine.sh'") + " --games 1";
    folder.write("engine.sh", crate::mock::command(""));
    folder.run(&line);
    folder.write("engine.sh", crate::mock::command("dawdle"));
    folder.refuse(&line, "the binary of 'a' has changed");
}

#[test]
fn a_strange_or_damaged_file_is_left_alone() {
    let folder = Folder::new();
    let line = format!("{} --games 4", mock_match("", ""));
    folder.run(&line);
    let journal = folder.read(JOURNAL);
    for (contents, cause) in [
        (journal.replace('\n', ","), "trailing characters"),
        (journal.replace("]}\n", "]},\n"), "line 2 is damaged"),
        ("my notes".into(), "not a match journal"),
        ("{\"other\": 1}\n".into(), "not a match journal"),
        (
            journal.replacen("{\"id\":2", "{\"id", 1),
            "line 3 is damaged",
        ),
        (
            journal.replacen("\"format\":1", "\"format\":3", 1),
            "it has format 3",
        ),
    ] {
        folder.write(JOURNAL, &contents);
        folder.refuse(&line, cause);
        folder.refuse(&format!("report {JOURNAL}"), cause);
        assert_eq!(folder.read(JOURNAL), contents);
    }
}

#[test]
fn a_second_writer_is_refused() {
    let folder = Folder::new();
    let line = mock_match("hang ids", "");
    let mut first = folder.start(&line);
    wait_until("the first is playing", || folder.path("ids").exists());
    let before = folder.read(JOURNAL);
    folder.refuse(&line, "another match is already writing");
    assert_eq!(folder.read(JOURNAL), before);
    assert_eq!(folder.json(&format!("report {JOURNAL}"))["games"], 0);
    folder.refuse(
        &format!("openings --count 1 --out {JOURNAL}"),
        "a match journal",
    );
    signal(&mut first, "INT");
    first.wait().unwrap();
}

#[test]
fn without_out_the_run_names_its_journal_and_finds_it_again() {
    let folder = Folder::new();
    let line = mock_match("", "").replace(&format!("--out {JOURNAL}"), "--games 2");
    let output = folder.run(&line);
    let path = output
        .lines()
        .next()
        .unwrap()
        .strip_prefix("The journal is ")
        .unwrap();
    assert_eq!(folder.games(path).len(), 2);
    assert!(folder.run(&line).contains("nothing left to play"));
}
