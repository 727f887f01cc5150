//! What all the games of a run share: the signal to stop, the traffic log, and warnings.

use std::{
    collections::HashSet,
    fs::File,
    io::Write,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Instant,
};

use anyhow::{Context, Result};

use super::lock;

pub(crate) struct Watch {
    stopping: AtomicBool,
    started: Instant,
    log: Option<File>,
    warnings: Mutex<Warnings>,
}

#[derive(Default)]
struct Warnings {
    given: HashSet<String>,
    unread: Vec<String>,
}

impl Watch {
    pub fn new(log: Option<&Path>) -> Result<Watch> {
        let open = |path: &Path| {
            (File::options().create(true).append(true).open(path))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        Ok(Watch {
            stopping: AtomicBool::new(false),
            started: Instant::now(),
            log: log.map(open).transpose()?,
            warnings: Mutex::default(),
        })
    }

    /// Makes Ctrl-C, SIGTERM and SIGHUP stop the run in order.
    pub fn stop_on_signals(self: &Arc<Self>) -> Result<()> {
        let watch = self.clone();
        keeping_nohup(|| ctrlc::set_handler(move || watch.stop()))
            .context("cannot listen for Ctrl-C")
    }

    pub fn stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// Logs each line of `text`. One appending write keeps the lines of several games whole.
    pub fn log(&self, label: &str, direction: char, text: &str, moment: Instant) {
        let Some(mut file) = self.log.as_ref() else {
            return;
        };
        let seconds = moment.saturating_duration_since(self.started).as_secs_f64();
        let entries: String = (text.lines())
            .map(|line| format!("{seconds:.6} {label} {direction} {line}\n"))
            .collect();
        if let Err(error) = file.write_all(entries.as_bytes()) {
            self.warn(format!("the log is incomplete: {error}"));
        }
    }

    /// Queues a warning, unless it has been given before.
    pub fn warn(&self, warning: String) {
        let mut warnings = lock(&self.warnings);
        if warnings.given.insert(warning.clone()) {
            warnings.unread.push(warning);
        }
    }

    pub fn unread_warnings(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.warnings).unread)
    }
}

/// Under `nohup` SIGHUP is ignored, and it must stay so after the handlers are installed.
#[cfg(unix)]
fn keeping_nohup<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code of ours, and passes no memory.
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hangups() == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore_hangups();
    }
    installed
}

#[cfg(not(unix))]
fn keeping_nohup<T>(install: impl FnOnce() -> T) -> T {
    install()
}
