//! Fuzzes the reader of records that `READER` names by its extension. See docs/records.md.

#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").unwrap_or("any".into()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tristone::check_reader(&READER, bytes));
