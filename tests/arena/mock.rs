//! Mock engines. This test program is their program too, so that they run wherever it does: a
//! match starts it with the words of [`command`], which select [`engine`] and nothing else.

use std::{
    env,
    fs::{self, File},
    io::{self, Write},
    process::{self, Command},
    thread,
    time::Duration,
};

/// The harness prints a line of its own, which a referee takes for chatter.
const SELECTION: &str = "--exact mock::engine --ignored --nocapture --quiet --";

/// The program is named without its folder, which [`crate::support::Folder`] puts on `PATH`.
pub fn command(arguments: &str) -> String {
    let program = env::current_exe().unwrap();
    let name = program.file_name().unwrap().display();
    format!("{name} {SELECTION} mock {arguments}")
}

#[test]
#[ignore = "not a test: the others start it as an engine"]
fn engine() {
    let words: Vec<String> = env::args().skip_while(|it| it != "mock").collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => return,
        [_, "script", file] => follow(&fs::read_to_string(file).unwrap()),
        [_, "linger", file] => linger(file),
        [_, fault, file, ..] => play(fault, Some(file)),
        [_, fault] => play(fault, None),
        [_] => play("", None),
    }
    process::exit(0);
}

fn input() -> impl Iterator<Item = String> {
    let lines = io::stdin().lines().map_while(Result::ok);
    lines.take_while(|line| line != "quit" && line != "END")
}

/// An engine of any protocol. Each line of its script is `PATTERN=>REPLY`, and the first pattern
/// that matches answers, with `\n` between lines. A pattern may end in `*`, and one that starts
/// with `1:` answers only once.
fn follow(script: &str) {
    let mut rules: Vec<_> = script
        .lines()
        .filter_map(|it| it.split_once("=>"))
        .collect();
    for line in input() {
        let fits = |pattern: &str| match pattern.strip_suffix('*') {
            Some(start) => line.starts_with(start),
            None => line == pattern,
        };
        if let Some(index) = rules
            .iter()
            .position(|it| fits(it.0.trim_start_matches("1:")))
        {
            println!("{}", rules[index].1.replace("\\n", "\n"));
            if rules[index].0.starts_with("1:") {
                rules.remove(index);
            }
        }
    }
}

/// A UGI engine for 5x5 Gomoku that plays the first free point, and scores it by the number of its
/// moves. The fault strikes at its second move of a game; with a `file`, only the first time.
fn play(fault: &str, file: Option<&str>) {
    if fault == "stillborn" {
        eprintln!("no weights file\ngiving up");
        process::exit(1);
    }
    let (mut games, mut moves, mut played) = (0, 0, String::new());
    for line in input() {
        match line.split(' ').next().unwrap_or_default() {
            "ugi" => println!("\u{feff}id name mock\r\nugiok\r"),
            "isready" => println!("readyok"),
            "uginewgame" if fault == "one-game" && games == 1 => return,
            "uginewgame" => (games, moves) = (games + 1, 0),
            "position" => played = line,
            "go" => {
                moves += 1;
                if fault == "dawdle" {
                    thread::sleep(Duration::from_millis(10));
                }
                if moves == 2 && file.is_none_or(|it| File::create_new(it).is_ok()) {
                    strike(fault);
                }
                let mut points =
                    (1..=5).flat_map(|row| ('a'..='e').map(move |it| format!("{it}{row}")));
                let point = points.find(|it| !played.contains(it)).unwrap();
                let score = if fault == "gloomy" { -moves } else { moves };
                println!("info depth 1 score cp {score}\nbestmove {point}");
            }
            _ => {}
        }
    }
}

fn strike(fault: &str) {
    let flood =
        |stream: &mut dyn Write, text: String| while stream.write_all(text.as_bytes()).is_ok() {};
    let padding = "0".repeat(2000);
    match fault {
        "crash" => {
            eprintln!("out of luck");
            process::exit(3);
        }
        "orphan" => {
            start_helper();
            process::exit(3);
        }
        "mute" => {
            close_stdout();
            linger("engine.lock");
        }
        "hang" => {
            start_helper();
            linger("engine.lock");
        }
        "slow" => thread::sleep(Duration::from_secs(1)),
        "taken" => println!("bestmove a1"),
        "nonsense" => io::stdout().write_all(b"bestmove \xff\x1b[2J\n").unwrap(),
        "flood" => flood(&mut io::stdout(), format!("info string {padding}\n")),
        "flood-stderr" => flood(&mut io::stderr(), padding + "\n"),
        "endless-line" => flood(&mut io::stdout(), padding),
        _ => {}
    }
}

#[expect(clippy::zombie_processes, reason = "ending it is the referee's job")]
fn start_helper() {
    let mut helper = Command::new(env::current_exe().unwrap());
    helper
        .args(SELECTION.split(' '))
        .args(["mock", "linger", "helper.lock"]);
    helper.spawn().unwrap();
}

/// Ignores every polite request to end, and shows that it lives by a lock on `file`.
fn linger(file: &str) {
    ctrlc::set_handler(|| {}).unwrap();
    let file = File::create(file).unwrap();
    file.lock().unwrap();
    thread::sleep(Duration::from_secs(600));
}

fn close_stdout() {
    // SAFETY: nothing is printed after this, so the stream has no other user.
    #[cfg(unix)]
    unsafe {
        libc::close(libc::STDOUT_FILENO);
    }
    // SAFETY: as above.
    #[cfg(windows)]
    unsafe {
        use std::os::windows::io::{AsRawHandle, FromRawHandle};
        drop(File::from_raw_handle(io::stdout().as_raw_handle()));
    }
}
