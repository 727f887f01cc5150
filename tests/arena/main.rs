//! `tristone match`, `report` and `openings`, run as users run them. The mock engines need `sh`.
#![cfg(unix)]

mod faults;
mod protocols;
mod reports;
mod resuming;
mod schedules;
mod support;
