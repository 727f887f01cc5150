//! `tristone match`, `report` and `openings`, run as users run them.

mod adjudication;
mod faults;
mod mock;
mod opening_rules;
mod protocols;
mod reports;
mod resuming;
mod schedules;
mod support;
