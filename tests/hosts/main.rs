//! The binary as other programs and people use it: the dialects, saved games and the terminal.

mod dialects;
mod files;
mod host;
mod people;
mod reported;
#[cfg(unix)]
mod rhino;
mod studies;
#[cfg(target_os = "linux")]
mod terminal;
