//! The Gomocup protocol, with the extensions of Yixin-Board.

mod opening;
mod settings;
mod stones;
mod thinking;

use std::process::ExitCode;

use settings::Settings;
use stones::Stones;

use super::{
    Choices, Exit, Flow,
    link::{Dialect, Link},
    queue::Arrival,
    say,
};
use crate::{
    engine::{Engine, default_threads},
    error::{Error, Result},
    record::setup::Setup,
    rules::{GameSpec, Point, Position, gomoku},
    search::Balance,
    wire::gomocup::{Command, Coordinates, Listing, Question, forbid_line, is_yixin, rule_of_bits},
};

/// Yixin-Board's number for Renju, which means a continuous game to other hosts.
const YIXIN_RENJU: i64 = 2;
/// 16 GiB, as a power of two of KiB.
const LARGEST_HASH: u32 = 24;

pub(super) struct Gomocup {
    settings: Settings,
    /// The rule until the host names one.
    default_rule: gomoku::Rule,
    /// `None` before `START`.
    stones: Option<Stones>,
    list: Option<List>,
    /// Yixin-Board keeps these from game to game, until it says otherwise.
    blocked: Vec<Coordinates>,
    is_yixin: bool,
}

/// A list that is being read. Its first fault is kept for the one reply, after `DONE`.
struct List {
    stones: Result<Stones>,
    listing: Listing,
}

/// What a command leads to.
enum Step {
    Silence,
    Say(String),
    /// Choose and play a move, scoring this many.
    Think(usize),
    Balance(Balance),
    /// Take the next steps of an opening that has these stones.
    Answer(Question, Stones),
    End,
}

impl Dialect for Gomocup {
    fn knows(&self, line: &str) -> bool {
        use Command::{List, Stop};
        !matches!(
            Command::parse(line),
            Err(_) | Ok(List(Listing::Board { .. }) | Stop)
        )
    }

    fn on_arrival(&self, line: &str) -> Arrival {
        match Command::parse(line) {
            Ok(Command::Stop) => Arrival::Interrupts,
            Ok(Command::End) => Arrival::Ends,
            Ok(Command::Info(key, Some(value))) => {
                (self.settings.longest_turn(&key, value)).map_or(Arrival::Waits, Arrival::Hurries)
            }
            Ok(command) if command.asks_for_search() => Arrival::Asks,
            _ => Arrival::Waits,
        }
    }

    fn handle(&mut self, line: &str, link: &mut Link) -> Flow {
        self.is_yixin |= is_yixin(line);
        let step = self.step(Command::parse(line), &mut link.engine);
        let is_turn = matches!(step, Ok(Step::Think(1)));
        let reply = match step {
            Ok(Step::Silence) => return Ok(()),
            Ok(Step::End) => return Err(Exit(ExitCode::SUCCESS)),
            Ok(Step::Say(reply)) => Ok(reply),
            Ok(Step::Think(lines)) => self.think(lines, None, link)?,
            Ok(Step::Balance(balance)) => self.think(1, Some(balance), link)?,
            Ok(Step::Answer(question, stones)) => self.answer(question, &stones, link)?,
            Err(error) => Err(error),
        };
        let has_moved = is_turn && reply.is_ok();
        say(&reply.unwrap_or_else(|error| match error {
            Error::UnknownCommand(_) => format!("UNKNOWN {error}"),
            _ => format!("ERROR {error}"),
        }))?;
        if has_moved
            && link.engine.ponders()
            && let Ok(position) = self.position()
        {
            *link.engine.position_mut() = position;
            link.engine.ponder(&self.settings.limits());
        }
        Ok(())
    }
}

impl Gomocup {
    pub fn new(choices: &Choices) -> Gomocup {
        Gomocup {
            settings: Settings::new(choices),
            default_rule: match choices.game {
                Some(GameSpec::Gomoku { rule, .. }) => rule,
                _ => gomoku::Rule::Freestyle,
            },
            stones: None,
            list: None,
            blocked: Vec::new(),
            is_yixin: false,
        }
    }

    fn step(&mut self, command: Result<Command>, engine: &mut Engine) -> Result<Step> {
        if let Some(list) = self.list.take() {
            return self.go_on_with(list, command, engine);
        }
        Ok(match command? {
            Command::About => Step::Say(format!(
                r#"name="Tristone", version="{}", author="the Tristone project""#,
                env!("CARGO_PKG_VERSION")
            )),
            Command::Start(columns, rows) => self.start(board_size(columns, rows)?, engine),
            Command::Restart => self.start(self.stones()?.size, engine),
            Command::Begin => Step::Think(1),
            Command::Best(lines) => Step::Think(lines.max(1)),
            Command::Turn(at) => {
                self.rule()?;
                self.stones_mut()?.play(at).map(|()| Step::Think(1))?
            }
            Command::Play(at) => self
                .stones_mut()?
                .play(at)
                .map(|()| Step::Say(at.to_string()))?,
            Command::Takeback(at) => self.stones_mut()?.take_back(at).map(|()| ok())?,
            Command::Balance { stones, score } => Step::Balance(Balance { score, stones }),
            // Yixin-Board begins a game with these, and does not clear the board first.
            Command::Ask(question @ (Question::Swap2Stones | Question::SoosorvStones)) => {
                Step::Answer(question, Stones::new(self.stones()?.size))
            }
            Command::Ask(question) => Step::Answer(question, self.stones()?.clone()),
            Command::UnblockAll => {
                self.blocked.clear();
                Step::Silence
            }
            Command::List(listing) => {
                let stones = self.stones().map(|it| Stones::new(it.size));
                self.list = Some(List { stones, listing });
                Step::Silence
            }
            Command::Info(key, value) => {
                value.inspect(|&value| self.settings.set(&key, value));
                if self.stones.is_some() {
                    self.settings.equip(engine);
                }
                Step::Silence
            }
            Command::ShowInfo => Step::Say(format!(
                "MESSAGE INFO MAX_THREAD_NUM {}\nMESSAGE INFO MAX_HASH_SIZE {LARGEST_HASH}",
                default_threads()
            )),
            Command::ShowForbidden => Step::Say(self.forbidden()),
            Command::ClearHash => {
                engine.forget();
                Step::Silence
            }
            // Lists also follow the Yixin commands that mean nothing to us.
            Command::Stone(..) | Command::Done if !self.is_yixin => {
                return Err(Error::UnknownCommand("line outside BOARD".into()));
            }
            Command::Stone(..) | Command::Done | Command::Database | Command::Stop => Step::Silence,
            Command::End => Step::End,
        })
    }

    fn go_on_with(
        &mut self,
        mut list: List,
        command: Result<Command>,
        engine: &mut Engine,
    ) -> Result<Step> {
        match command {
            Ok(Command::Done) => return Ok(self.close(list.listing, list.stones?)),
            Ok(Command::End | Command::Start(..)) => return self.step(command, engine),
            Ok(Command::Info(..) | Command::Stop) => drop(self.step(command, engine)),
            Ok(Command::Stone(at, owner)) => {
                list.stones = list.stones.and_then(|mut stones| {
                    match list.listing {
                        Listing::Board { .. } => stones.add_listed(at, owner)?,
                        _ => stones.play(at)?,
                    }
                    Ok(stones)
                });
            }
            _ => {
                let stray = match list.listing {
                    Listing::Board { .. } => "a line of BOARD is not x,y,owner",
                    _ => "a line of the list is not x,y",
                };
                list.stones = list.stones.and(Err(Error::BadPosition(stray.into())));
            }
        }
        self.list = Some(list);
        Ok(Step::Silence)
    }

    fn close(&mut self, listing: Listing, mut stones: Stones) -> Step {
        match listing {
            Listing::Opening(question) => return Step::Answer(question, stones),
            Listing::Board { wants_move } => {
                stones.close_list(wants_move);
                self.stones = Some(stones);
                if wants_move {
                    return Step::Think(1);
                }
            }
            Listing::Block | Listing::Unblock => {
                let points: Vec<Coordinates> = stones.placed.iter().map(|it| it.0).collect();
                self.blocked.retain(|it| !points.contains(it));
                if listing == Listing::Block {
                    self.blocked.extend(points);
                }
            }
        }
        Step::Silence
    }

    fn start(&mut self, size: u8, engine: &mut Engine) -> Step {
        // Yixin-Board sends `start` before every position of one game.
        if !self.is_yixin {
            engine.forget();
            if self.stones.is_some() {
                self.settings.wind_clock();
            }
        }
        self.stones = Some(Stones::new(size));
        self.settings.equip(engine);
        ok()
    }

    fn stones(&self) -> Result<&Stones> {
        self.stones.as_ref().ok_or_else(not_started)
    }

    fn stones_mut(&mut self) -> Result<&mut Stones> {
        self.stones.as_mut().ok_or_else(not_started)
    }

    fn rule(&self) -> Result<gomoku::Rule> {
        match self.settings.rule {
            None => Ok(self.default_rule),
            Some(YIXIN_RENJU) if self.is_yixin => Ok(gomoku::Rule::Renju),
            Some(bits) => rule_of_bits(bits),
        }
    }

    /// Yixin-Board gives the row first.
    fn oriented(&self, at: Coordinates) -> Coordinates {
        match self.is_yixin {
            true => Coordinates { x: at.y, y: at.x },
            false => at,
        }
    }

    fn coordinates(&self, point: Point) -> Coordinates {
        let size = self
            .stones
            .as_ref()
            .map_or(*gomoku::SIZES.end(), |it| it.size);
        self.oriented(Coordinates::of(point, size))
    }

    fn position(&self) -> Result<Position> {
        let Stones { size, placed, turn } = self.stones()?;
        let (rule, size) = (self.rule()?, *size);
        let mut setup = Setup::of(&Position::start(GameSpec::gomoku(rule, size)));
        setup.turn = *turn;
        for &(at, colour) in placed {
            if let Some(point) = self.oriented(at).point(size) {
                setup.put(point, Some(colour))?;
            }
        }
        setup.position()
    }

    /// Yixin-Board waits for this line, so even a position that we cannot read gets one.
    fn forbidden(&self) -> String {
        let points = self
            .position()
            .map(|it| it.forbidden_points())
            .unwrap_or_default();
        forbid_line(points.into_iter().map(|(point, _)| self.coordinates(point)))
    }
}

fn ok() -> Step {
    Step::Say("OK".into())
}

fn not_started() -> Error {
    Error::BadPosition("there is no board: send START first".into())
}

fn board_size(columns: i64, rows: i64) -> Result<u8> {
    let size = u8::try_from(columns).ok();
    let size = size.filter(|it| columns == rows && gomoku::SIZES.contains(it));
    size.ok_or_else(|| {
        let (least, most) = gomoku::SIZES.into_inner();
        Error::BadArgument(format!("the board is a square of {least} to {most} lines"))
    })
}
