//! Runs the examples in `protocol.md`.

use crate::host::{matches, output};

/// A pattern that is only `...` stands for any number of lines.
fn all_match(patterns: &[&str], lines: &[&str]) -> bool {
    match patterns.split_first() {
        None => lines.is_empty(),
        Some((&"...", rest)) => (0..=lines.len()).any(|skipped| all_match(rest, &lines[skipped..])),
        Some((pattern, rest)) => {
            !lines.is_empty() && matches(pattern, lines[0]) && all_match(rest, &lines[1..])
        }
    }
}

#[test]
fn the_manuals_examples_run_as_shown() {
    let examples: Vec<&str> = include_str!("../../protocol.md")
        .split("```transcript")
        .skip(1)
        .collect();
    assert!(examples.len() >= 6);
    for example in examples {
        let lines = example.split("```").next().unwrap().lines().skip(1);
        let (commands, patterns): (Vec<&str>, Vec<&str>) =
            lines.partition(|line| line.starts_with("> "));
        let script: String = commands
            .iter()
            .map(|line| format!("{}\n", &line[2..]))
            .collect();
        let printed = output(&[], &script);
        assert!(
            all_match(&patterns, &printed.lines().collect::<Vec<_>>()),
            "{script}\n{printed}"
        );
    }
}

#[test]
fn every_command_has_help_and_is_in_the_manual() {
    let listing = output(&[], "help\n");
    let names = listing
        .strip_suffix("\nend")
        .unwrap()
        .lines()
        .map(|line| line.split(' ').next().unwrap());
    for name in names {
        assert!(
            include_str!("../../protocol.md").contains(&format!("`{name}")),
            "{name}"
        );
        let help = output(&[], &format!("help {name}\n"));
        assert!(help.starts_with(name) && help.ends_with("\nend"), "{help}");
    }
}
