//! A scratch folder to run matches in, and ways to read what a run leaves there.

use std::{
    env,
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::mock;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tristone");
pub const JOURNAL: &str = "run.jsonl";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes the script of a mock engine, and gives the `cmd` key that runs it.
    pub fn script(&self, name: &str, rules: &[&str]) -> String {
        self.write(name, rules.join("\n"));
        format!("cmd='{}'", mock::command(&format!("script {name}")))
    }

    /// Whether a process holds a lock on this file.
    pub fn is_locked(&self, name: &str) -> bool {
        File::open(self.path(name)).is_ok_and(|file| file.try_lock().is_err())
    }

    /// Empty if there is no such file yet.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        command.envs(["XDG_STATE_HOME", "TMPDIR", "TMP"].map(|name| (name, self.0.path())));
        let mocks = env::current_exe().unwrap().parent().unwrap().into();
        let usual = env::var_os("PATH").unwrap();
        let folders = env::split_paths(&usual).chain([mocks]);
        command.env("PATH", env::join_paths(folders).unwrap());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        let mut command = self.command(BINARY, line);
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    /// The stdout of a run that must succeed.
    pub fn run(&self, line: &str) -> String {
        succeed(self.command(BINARY, line))
    }

    /// Checks that a run fails, and says `cause`.
    pub fn refuse(&self, line: &str, cause: &str) {
        let output = self.command(BINARY, line).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{line}: {output:?}"
        );
        assert!(stderr.contains(cause), "{line}: {stderr}");
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// A journal's games, by id.
    pub fn games(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let lines = text.lines().skip(1);
        let mut games: Vec<Value> = lines.map(|it| serde_json::from_str(it).unwrap()).collect();
        games.sort_by_key(|game| game["id"].as_u64());
        games
    }

    /// For each game, the values of these fields with spaces between them.
    pub fn fields(&self, name: &str, fields: &[&str]) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
        let row = |game: &Value| fields.iter().map(|it| text(&game[it])).collect::<Vec<_>>();
        self.games(name)
            .iter()
            .map(|it| row(it).join(" "))
            .collect()
    }
}

pub fn succeed(mut command: Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {stderr}");
    String::from_utf8(output.stdout).unwrap()
}

/// A match between the mock `a`, which has these arguments and keys, and the sound mock `b`.
pub fn mock_match(arguments: &str, keys: &str) -> String {
    let [a, b] = [arguments, ""].map(mock::command);
    format!(
        "match --game 'gomoku size 5' --out {JOURNAL} --each depth=1 \
         --engine \"name=a cmd='{a}' {keys}\" --engine \"name=b cmd='{b}'\""
    )
}

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
pub fn signal(child: &mut Child, name: &str) {
    let mut kill = Command::new("sh");
    kill.args(["-c", &format!("kill -{name} {}", child.id())]);
    succeed(kill);
}

/// Windows can only kill another program.
#[cfg(windows)]
pub fn signal(child: &mut Child, _name: &str) {
    child.kill().unwrap();
}

/// Says so if the program is missing, for a test that is then skipped.
pub fn is_installed(program: &str) -> bool {
    let file = program.to_owned() + env::consts::EXE_SUFFIX;
    let is_found =
        env::split_paths(&env::var_os("PATH").unwrap()).any(|it| it.join(&file).is_file());
    if !is_found {
        eprintln!("skipped: {program} is not installed");
    }
    is_found
}
