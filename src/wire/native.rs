//! The commands of the native protocol.
