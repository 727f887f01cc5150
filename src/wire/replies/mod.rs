//! What engines say, as a referee reads it.
