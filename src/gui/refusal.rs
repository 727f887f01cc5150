//! Why the server refuses a request. The page chooses its own words by the code.

use oxhttp::model::StatusCode;

use crate::error::Error;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("open the whole address that tristone gui printed")]
    Token,
    #[error("this server answers only its own page, and the request's {0} is another's")]
    Foreign(&'static str),
    #[error("the page may not send {0}")]
    Command(String),
    #[error("{0}")]
    BadRequest(String),
    #[error("there is no such thing here")]
    NotFound,
    #[error("a request may have at most {0} MiB")]
    TooLarge(u64),
    #[error("{0} engines are running already: close another tab")]
    TooManyEngines(usize),
    #[error("this engine has been ended: start another")]
    EngineEnded,
    #[error("the engine has failed: {0}")]
    EngineDied(String),
    #[error("another tab has changed this game")]
    Conflict,
    #[error("{0}")]
    Storage(String),
}

impl Refusal {
    pub fn kind(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Token => (StatusCode::FORBIDDEN, "token"),
            Self::Foreign(_) => (StatusCode::FORBIDDEN, "foreign"),
            Self::Command(_) => (StatusCode::FORBIDDEN, "command"),
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad-request"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not-found"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
            Self::TooManyEngines(_) => (StatusCode::TOO_MANY_REQUESTS, "too-many-engines"),
            Self::EngineEnded => (StatusCode::GONE, "engine-ended"),
            Self::EngineDied(_) => (StatusCode::BAD_GATEWAY, "engine-died"),
            Self::Conflict => (StatusCode::PRECONDITION_FAILED, "conflict"),
            Self::Storage(_) => (StatusCode::INTERNAL_SERVER_ERROR, "storage"),
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error {
            Error::File(why) => Refusal::Storage(why),
            _ => Refusal::BadRequest(error.to_string()),
        }
    }
}
