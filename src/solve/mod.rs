//! Solving the mill games: tables for the sliding phase, and a proof of the placing phase.
