//! Matches between engines: child processes, the referee, the journal and its statistics.
