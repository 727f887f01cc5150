//! The Gomocup protocol, with the extensions of Yixin-Board.

mod settings;
mod stones;

use std::{io, process::ExitCode, time::Instant};

use settings::Settings;
use stones::Stones;

use super::{
    Choices, Exit, Flow,
    link::{Arrival, Dialect, Link},
    say, scores,
};
use crate::{
    engine::{Engine, Setting, default_threads},
    error::{Error, Result},
    record::setup::Setup,
    rules::{GameSpec, Move, Point, Position, gomoku},
    search::{Line, Score},
    wire::gomocup::{Command, Coordinates, forbid_line, is_yixin, rule_of_bits},
};

/// Yixin-Board's number for Renju, which means a continuous game to other hosts.
const YIXIN_RENJU: i64 = 2;
/// 16 GiB, as a power of two of KiB.
const LARGEST_HASH: u32 = 24;
/// Every scored move is marked on Yixin-Board, but only the best few go to its log.
const LOGGED_LINES: usize = 5;

pub(super) struct Gomocup {
    settings: Settings,
    /// The rule until the host names one.
    default_rule: gomoku::Rule,
    /// `None` before `START`.
    stones: Option<Stones>,
    list: Option<List>,
    is_yixin: bool,
}

/// A `BOARD` that is being read. Its first fault is kept for the one reply, after `DONE`.
struct List {
    stones: Result<Stones>,
    wants_move: bool,
}

/// What a command leads to.
enum Step {
    Silence,
    Say(String),
    /// Choose and play a move, scoring this many.
    Think(usize),
    End,
}

impl Dialect for Gomocup {
    fn knows(&self, line: &str) -> bool {
        use Command::{Board, Stop};
        !matches!(Command::parse(line), Err(_) | Ok(Board { .. } | Stop))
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
        let reply = match self.step(Command::parse(line), &mut link.engine) {
            Ok(Step::Silence) => return Ok(()),
            Ok(Step::End) => return Err(Exit(ExitCode::SUCCESS)),
            Ok(Step::Say(reply)) => Ok(reply),
            Ok(Step::Think(lines)) => self.think(lines, link)?,
            Err(error) => Err(error),
        };
        Ok(say(&reply.unwrap_or_else(|error| match error {
            Error::UnknownCommand(_) => format!("UNKNOWN {error}"),
            _ => format!("ERROR {error}"),
        }))?)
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
            Command::Board { wants_move } => {
                let stones = self.stones().map(|it| Stones::new(it.size));
                self.list = Some(List { stones, wants_move });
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
            Ok(Command::Done) => {
                let mut stones = list.stones?;
                stones.close_list(list.wants_move);
                self.stones = Some(stones);
                return Ok(if list.wants_move {
                    Step::Think(1)
                } else {
                    Step::Silence
                });
            }
            Ok(Command::End | Command::Start(..)) => return self.step(command, engine),
            Ok(Command::Info(..) | Command::Stop) => drop(self.step(command, engine)),
            Ok(Command::Stone(at, owner)) => {
                list.stones = list
                    .stones
                    .and_then(|mut it| it.add_listed(at, owner).map(|()| it));
            }
            _ => {
                let stray = Error::BadPosition("a line of BOARD is not x,y,owner".into());
                list.stones = list.stones.and(Err(stray));
            }
        }
        self.list = Some(list);
        Ok(Step::Silence)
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
        for &(at, side) in placed {
            if let Some(point) = self.oriented(at).point(size) {
                setup.put(point, Some(side))?;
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

    fn think(&mut self, lines: usize, link: &mut Link) -> Result<Result<String>, Exit> {
        let started = Instant::now();
        let prepared = self.position().and_then(|position| {
            *link.engine.position_mut() = position;
            link.engine.apply(Setting::MultiPv(lines))
        });
        if let Err(error) = prepared {
            return Ok(Err(error));
        }
        let position = link.engine.position();
        let (spec, lines) = (position.spec(), lines.min(position.legal_moves().len()));
        let best = link.search(self, &self.settings.limits(), |it| {
            self.report(it, lines, spec)
        })?;
        self.settings.spend(started.elapsed());
        Ok(best.and_then(|best| {
            let no_point = || Error::IllegalMove("the search chose no point".into());
            let at = self.coordinates(best.moves[0].placement().ok_or_else(no_point)?);
            self.stones_mut()?.play(at).map(|()| at.to_string())
        }))
    }

    /// Only Yixin-Board shows a search. Other hosts get the move alone.
    fn report(&self, line: &Line, lines: usize, spec: GameSpec) -> io::Result<()> {
        if !self.is_yixin {
            return Ok(());
        }
        let points = line.moves.iter().copied().filter_map(Move::placement);
        let points: Vec<String> = points.map(|it| self.coordinates(it).to_string()).collect();
        let score = match line.score {
            Score::Mate(plies) => format!("{}M{}", if plies > 0 { '+' } else { '-' }, plies.abs()),
            Score::Estimate(units) | Score::Exact(units) => units.to_string(),
        };
        let lines = [
            format!("INFO PV {}", line.rank - 1),
            format!("INFO NUMPV {lines}"),
            format!("INFO DEPTH {}", line.depth),
            format!("INFO EVAL {score}"),
            format!("INFO WINRATE {:.3}", scores::chances(line.score, spec)),
            format!("INFO BESTLINE {}", points.join(" ")),
            "INFO PV DONE".into(),
            format!("MESSAGE {}", scores::summary(line, line.effort, spec)),
        ];
        let shown = lines.len() - usize::from(line.rank > LOGGED_LINES);
        say(&lines[..shown].join("\n"))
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
