//! The `tristone` binary. Everything is in the library.

fn main() -> std::process::ExitCode {
    tristone::run_command_line()
}
