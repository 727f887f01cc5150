//! The native protocol, through the binary's pipes.

mod beginner;
mod book;
mod errors;
mod front_end;
#[path = "../hosts/host.rs"]
mod host;
mod input;
mod lines;
mod manual;
mod openings;
mod options;
mod play;
mod pondering;
mod retrograde;
mod rules;
mod searching;

/// The replies to a script, less the `info` lines.
fn replies(script: &str) -> Vec<String> {
    without_info(&host::output(&["--threads", "1"], script))
}

fn without_info(output: &str) -> Vec<String> {
    output
        .lines()
        .filter(|line| !line.starts_with("info "))
        .map(String::from)
        .collect()
}

/// Checks all of a script's replies but `info`. In a pattern, `...` stands for any text.
#[track_caller]
fn expect(script: &str, patterns: &[&str]) {
    expect_lines(&replies(script), patterns);
}

#[track_caller]
fn expect_lines(lines: &[String], patterns: &[&str]) {
    let all_match = patterns
        .iter()
        .zip(lines)
        .all(|(pattern, line)| host::matches(pattern, line));
    assert!(
        all_match && lines.len() == patterns.len(),
        "wanted {patterns:#?}, got {lines:#?}"
    );
}

/// The word after `key`.
#[track_caller]
fn value<'a>(line: &'a str, key: &str) -> &'a str {
    let found = line.split(' ').skip_while(|word| *word != key).nth(1);
    found.unwrap_or_else(|| panic!("no {key} in {line}"))
}
