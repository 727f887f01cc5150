//! The native protocol on a pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    os::{fd::FromRawFd, unix::process::CommandExt},
    process::{Child, Command},
    ptr,
    sync::mpsc::{self, Receiver},
    thread,
};

use crate::host::{PATIENCE, TRISTONE};

struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    unread: String,
}

impl Terminal {
    fn open() -> Terminal {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: both pointers are to live integers, and the other arguments may be null.
        let status = unsafe {
            libc::openpty(
                &mut ours,
                &mut theirs,
                ptr::null_mut(),
                ptr::null(),
                ptr::null(),
            )
        };
        assert_eq!(status, 0);
        // SAFETY: `openpty` has just opened both, and nothing else owns them.
        let [keyboard, line] = [ours, theirs].map(|it| unsafe { File::from_raw_fd(it) });
        let mut command = Command::new(TRISTONE);
        command
            .args(["--threads", "1"])
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        command.stdin(line.try_clone().unwrap()).stdout(line);
        // SAFETY: both calls are safe after a fork. They let the terminal turn Ctrl-C into a signal.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            })
        };
        let (sender, output) = mpsc::channel();
        let mut screen = keyboard.try_clone().unwrap();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (child, unread) = (command.spawn().unwrap(), String::new());
        Terminal {
            child,
            keyboard,
            output,
            unread,
        }
    }

    /// Types the keys, and gives the output up to `expected`.
    fn press(&mut self, keys: &str, expected: &str) -> String {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        loop {
            if let Some(at) = self.unread.find(expected) {
                return self.unread.drain(..at + expected.len()).collect();
            }
            let bytes = self.output.recv_timeout(PATIENCE).expect(&self.unread);
            self.unread += &String::from_utf8_lossy(&bytes);
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_person_gets_a_board_completion_history_and_a_search_that_ctrl_c_stops() {
    let mut terminal = Terminal::open();
    terminal.press("", "> ");
    terminal.press("newg\trev\t\r", "status game reversi");
    terminal.press("", "> ");
    let board = terminal.press("F5\r", "White (o) to move.");
    assert!(
        board.contains("(x)\x1b[0m") && board.contains(" + "),
        "{board}"
    );
    terminal.press("", "> ");
    terminal.press("\x1b[A\r", "f5 is taken");
    for stop in ["\x03", "stop\r"] {
        terminal.press("", "> ");
        terminal.press("go infinite\r", "depth ");
        assert!(!terminal.press(stop, "bestmove").contains("info"));
    }
    terminal.press("", "> ");
    terminal.press("\x03", "Ctrl-D");
    terminal.press("", "> ");
    terminal.press("\x04", "");
    assert!(terminal.child.wait().unwrap().success());
}
