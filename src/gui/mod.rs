//! The server of `tristone gui`. It hands out the page, relays the native protocol between the
//! page and engine processes, and keeps the page's games.

mod admission;
mod assets;
mod engines;
mod refusal;
mod shelf;

use std::{
    ffi::OsString,
    io::Read,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use oxhttp::model::{Body, HeaderValue, Request, Response, StatusCode, header};

use crate::{page::board::Board, rules::GameSpec};
use admission::Door;
use engines::Engines;
use refusal::Refusal;
use shelf::Shelf;

const MOST_BODY_BYTES: u64 = 8 << 20;
const SWEEP_INTERVAL: Duration = Duration::from_secs(1);
const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";
/// The page may load only its own files, and no other page may frame it.
const CONTENT_POLICY: &str = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) struct Options {
    /// 0 for any free port.
    pub port: u16,
    /// The game that the page opens on.
    pub game: Option<GameSpec>,
    pub games_folder: PathBuf,
    pub engine_arguments: Vec<OsString>,
}

pub(crate) struct Server {
    door: Door,
    game: Option<GameSpec>,
    engines: Engines,
    shelf: Shelf,
}

/// A content type, and the content.
type Answer = Result<(&'static str, Body), Refusal>;

impl Server {
    /// Starts answering, on threads of its own.
    pub fn start(options: Options) -> Result<Arc<Server>> {
        let cannot_listen = || format!("cannot listen on port {}", options.port);
        // The server crate does not say which port it was given, so we find a free one first.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port))
            .and_then(|it| it.local_addr())
            .with_context(cannot_listen)?;
        let server = Arc::new(Server {
            door: Door::new(address.port())?,
            game: options.game,
            engines: Engines::new(std::env::current_exe()?, options.engine_arguments),
            shelf: Shelf::new(options.games_folder),
        });
        let shared = Arc::clone(&server);
        oxhttp::Server::new(move |request| response(shared.answer(request)))
            .bind(address)
            .spawn()
            .with_context(cannot_listen)?;
        Ok(server)
    }

    /// The page's address, token and all.
    pub fn address(&self) -> String {
        self.door.address()
    }

    /// Ends the engines of pages that have gone, for as long as the program runs.
    pub fn run(&self) -> ! {
        loop {
            thread::sleep(SWEEP_INTERVAL);
            self.engines.end_abandoned();
        }
    }

    fn answer(&self, request: &mut Request<Body>) -> Answer {
        let path = self.door.admit(request)?.to_owned();
        let body = read_body(request)?;
        let done = |()| (TEXT, Body::empty());
        let (folder, name) = path.split_once('/').unwrap_or(("", &path));
        match (request.method().as_str(), folder, name) {
            ("GET", "", "") => Ok(("text/html; charset=utf-8", assets::page(self.game).into())),
            ("GET", "board", game) => {
                let board = Board::new(game.replace('+', " ").parse()?);
                Ok((TEXT, board.empty().into()))
            }
            ("POST", "", "engines") => Ok((TEXT, self.engines.start()?.into())),
            ("POST", "engines", id) => {
                let commands = admission::commands(&body)?;
                Ok((TEXT, self.engines.exchange(id, &commands)?.into()))
            }
            ("DELETE", "engines", id) => self.engines.end(id).map(done),
            ("GET", "", "games") => Ok((JSON, self.shelf.list()?.into())),
            ("GET", "games", id) => Ok((JSON, self.shelf.read(id)?.into())),
            ("PUT", "games", id) => {
                let known = request.headers().get(header::IF_MATCH);
                let known = known.and_then(|it| it.to_str().ok());
                self.shelf.write(id, &body, known).map(done)
            }
            ("DELETE", "games", id) => self.shelf.remove(id).map(done),
            ("GET", "", name) => assets::find(name).map(|(kind, text)| (kind, text.into())),
            _ => Err(Refusal::NotFound),
        }
    }
}

fn read_body(request: &mut Request<Body>) -> Result<String, Refusal> {
    let mut bytes = Vec::new();
    let read = (request.body_mut().take(MOST_BODY_BYTES + 1)).read_to_end(&mut bytes);
    if read.map_err(|cause| Refusal::BadRequest(cause.to_string()))? as u64 > MOST_BODY_BYTES {
        return Err(Refusal::TooLarge(MOST_BODY_BYTES >> 20));
    }
    String::from_utf8(bytes).map_err(|_| Refusal::BadRequest("the body is not UTF-8".into()))
}

fn response(answer: Answer) -> Response<Body> {
    let (status, kind, body) = match answer {
        Ok((kind, body)) => (StatusCode::OK, kind, body),
        Err(refusal) => {
            let (status, code) = refusal.kind();
            (status, TEXT, format!("error {code}: {refusal}\n").into())
        }
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (response.headers_mut()).extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}
