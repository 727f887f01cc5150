//! The messages of each protocol, parsed and formatted. No rules and no search.

pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod native;
pub(crate) mod replies;
