//! Deciding which game a draft is. Every guess is made here, and gets a note.

use super::{
    Record,
    draft::{Declared, Draft},
    replay::{Failure, replay},
    setup::side_length,
    sgf,
    tree::ROOT,
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Move, Passes, Position, chengsan, gomoku},
};

/// Gomoku's usual sizes. On any other, `GM[1]` means Go.
const GOMOKU_SIZES: [u8; 2] = [15, 20];
const GO_SIZE: u8 = 19;
/// So many moves do not fit Reversi's opening, or the points of a mill board, by chance.
const TELLING_REVERSI_MOVES: usize = 3;
const TELLING_MILL_MOVES: usize = 8;

/// One way to understand a draft.
#[derive(Clone, Copy)]
struct Reading {
    spec: GameSpec,
    /// Whether SGF's first row is our last.
    is_flipped: bool,
}

const QUARRY: Reading = Reading {
    spec: GameSpec::Reversi,
    is_flipped: false,
};
const GOGUI: Reading = Reading {
    is_flipped: true,
    ..QUARRY
};

/// Plays the draft as the likeliest game that it is legal in. `current` fills in what it leaves open.
pub(super) fn settle(mut draft: Draft, current: GameSpec) -> Result<Record> {
    let mut readings = readings(&draft, current)?.into_iter().peekable();
    let mut furthest: Option<Failure> = None;
    while let Some(Reading { spec, is_flipped }) = readings.next() {
        // A broken game of Reversi must not pass as Gomoku.
        let is_telling = (furthest.as_ref()).is_some_and(|it| it.moves > TELLING_REVERSI_MOVES);
        if is_telling && matches!(spec, GameSpec::Gomoku { .. }) {
            break;
        }
        let mut attempt = match readings.peek() {
            Some(_) => draft.clone(),
            None => std::mem::take(&mut draft),
        };
        let guess = guess_note(&attempt, spec, current);
        attempt.notes.extend(guess.clone());
        // A guess of the game itself may be what makes a move illegal.
        let guess = guess.filter(|_| attempt.game != Declared::Gomoku);
        if attempt.has_sgf_rows {
            sgf::orient(&mut attempt.tree, spec, is_flipped);
        }
        match replay(attempt, spec) {
            Ok(record) => return Ok(record),
            Err(mut failure) if furthest.as_ref().is_none_or(|it| failure.moves > it.moves) => {
                failure.error = guess.into_iter().fold(failure.error, Error::at);
                furthest = Some(failure);
            }
            Err(_) => {}
        }
    }
    Err(furthest.map_or_else(|| Error::File("it holds no game".into()), |it| it.error))
}

/// The readings to try, the likeliest first.
fn readings(draft: &Draft, current: GameSpec) -> Result<Vec<Reading>> {
    let reading = |spec| Reading {
        spec,
        is_flipped: true,
    };
    let gomoku = |size| gomoku_like(current, draft.rule, size).map(reading);
    let is_current = |size| gomoku(Some(size)).is_ok() && side_length(current) == size;
    let mills = || match current {
        GameSpec::Chengsan { .. } => vec![reading(current)],
        _ => (chengsan::Rule::ALL.map(|rule| reading(GameSpec::Chengsan { rule }))).into(),
    };
    Ok(match (draft.game, draft.size) {
        (Declared::Exactly(GameSpec::Reversi), _) if draft.has_sgf_rows => vec![QUARRY, GOGUI],
        (Declared::Exactly(spec), _) => vec![reading(spec)],
        (Declared::GomokuOrGo(number), size) if number == 1 || size.is_some() => {
            let size = size.unwrap_or(GO_SIZE);
            if !(GOMOKU_SIZES.contains(&size) || draft.rule.is_some() || is_current(size)) {
                return Err(Error::File(format!(
                    "GM[{number}] on {size}x{size} is another game, such as Go; \
                     to read it as Gomoku, start gomoku size {size} first"
                )));
            }
            vec![gomoku(Some(size))?]
        }
        (Declared::SquareBoard, None | Some(8)) if current == GameSpec::Reversi => {
            vec![GOGUI, QUARRY]
        }
        (Declared::SquareBoard, Some(8)) if !is_current(8) => vec![GOGUI, QUARRY, gomoku(Some(8))?],
        (Declared::Gomoku | Declared::GomokuOrGo(_) | Declared::SquareBoard, size) => {
            vec![gomoku(size)?]
        }
        (Declared::Mills, _) => mills(),
        (Declared::ReversiStyle | Declared::Nothing, size) => {
            let moves: Vec<Move> = draft.tree.moves_after(ROOT).collect();
            match guess_game(&moves, draft.game, current) {
                GameSpec::Chengsan { .. } => mills(),
                spec @ GameSpec::Gomoku { .. } if size.is_some() || spec.opening().is_none() => {
                    vec![gomoku(size)?]
                }
                spec => vec![reading(spec)],
            }
        }
    })
}

/// Taking the current game is no guess: it is how a user says what a file leaves open.
fn guess_note(draft: &Draft, spec: GameSpec, current: GameSpec) -> Option<String> {
    let is_current = spec.name() == current.name();
    let doubt = match (draft.game, &draft.strange_rule) {
        (Declared::Exactly(_), _) => return None,
        (_, Some(name)) => format!("the rule {} is unknown", quoted(name)),
        _ if is_current && spec.opening() != current.opening() => {
            "the file holds no decisions of an opening".into()
        }
        (Declared::Gomoku | Declared::GomokuOrGo(_), _) if !is_current => {
            let missing = [
                (draft.rule.is_none(), "rule"),
                (draft.size.is_none(), "size"),
            ];
            format!("the file names no {}", missing.iter().find(|it| it.0)?.1)
        }
        (Declared::Mills, _) if !is_current => "the file names no rule".into(),
        _ if !is_current => "the file names no game".into(),
        (Declared::Nothing, _) if spec != GameSpec::Reversi => {
            let moves: Vec<Move> = draft.tree.moves_after(ROOT).collect();
            let fits = moves.len() >= TELLING_REVERSI_MOVES && is_legal(GameSpec::Reversi, &moves);
            fits.then_some("the moves fit Reversi too")?.into()
        }
        _ => return None,
    };
    Some(format!("{doubt}, so it is read as {spec}"))
}

/// Gomoku with no opening rule, the given settings, and the current ones for the rest.
fn gomoku_like(
    current: GameSpec,
    rule: Option<gomoku::Rule>,
    size: Option<u8>,
) -> Result<GameSpec> {
    let rule = rule.map(|it| format!("rule {}", it.name()));
    let size = size.map(|it| format!("size {it}"));
    let (rule, size) = (rule.unwrap_or_default(), size.unwrap_or_default());
    format!(
        "{} {rule} {size} opening none",
        or_current(GameSpec::GOMOKU, current)
    )
    .parse()
}

/// A game with its default settings, or with the current ones if it is the current game.
fn or_current(game: GameSpec, current: GameSpec) -> GameSpec {
    match game.name() == current.name() {
        true => current,
        false => game,
    }
}

fn is_legal(spec: GameSpec, moves: &[Move]) -> bool {
    (Position::start(spec).play_all(moves, Passes::Implied)).is_ok()
}

/// The game that a file declares, or else the current one if the moves could belong to it, or
/// else the one that they fit.
pub(super) fn guess_game(moves: &[Move], declared: Declared, current: GameSpec) -> GameSpec {
    let (reversi, mills) = (GameSpec::Reversi, or_current(GameSpec::CHENGSAN, current));
    let stays_on = |spec| {
        let board = Position::start(spec);
        let mut points = moves.iter().filter_map(|it| it.to);
        points.all(|point| board.cell(point).is_some())
    };
    let opens = |spec, length: usize| moves.get(..length).is_some_and(|it| is_legal(spec, it));
    if let Declared::Exactly(spec) = declared {
        spec
    } else if current.opening().is_some()
        && (moves.iter().any(|it| it.decision.is_some()) || is_legal(current, moves))
    {
        current
    } else if declared == Declared::ReversiStyle && is_legal(reversi, moves) {
        reversi
    } else if moves.iter().any(|it| it.from.or(it.takes).is_some()) {
        mills
    } else if current == mills && stays_on(mills) {
        current
    } else if opens(reversi, TELLING_REVERSI_MOVES) && stays_on(reversi)
        || opens(reversi, 2 * TELLING_REVERSI_MOVES)
    {
        reversi
    } else if moves.len() >= TELLING_MILL_MOVES && stays_on(mills) {
        mills
    } else if current == reversi && (opens(reversi, 1) || stays_on(reversi)) {
        current
    } else {
        gomoku_like(current, None, None).unwrap_or(GameSpec::GOMOKU)
    }
}

/// What a list says about its game by running so many moves together.
pub(super) fn style_of_run(moves: usize) -> Declared {
    match moves {
        TELLING_REVERSI_MOVES.. => Declared::ReversiStyle,
        _ => Declared::Nothing,
    }
}
