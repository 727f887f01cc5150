//! Moves as people type them: full-width, with spaces, or a point at a time.

use crate::{
    error::{Error, Result},
    rules::{
        Colour, Decision, GameSpec, Move, Point, Position,
        gomoku::Step,
        notation::{join_moves, parse_moves},
    },
};

#[derive(Debug, PartialEq)]
pub(super) enum Typed {
    Moves(Vec<Move>),
    /// The first points of a mill-game move, and the question that asks for the next.
    Begun(Vec<Point>, String),
}

/// What a Chinese keyboard types, in ASCII and in lower case.
pub(super) fn narrow(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from_u32(letter as u32 - FULL_WIDTH_OFFSET).unwrap_or(letter),
        '×' => 'x',
        '—' | '–' | '−' | '→' => '-',
        _ => letter,
    };
    text.chars().map(narrow).collect::<String>().to_lowercase()
}

/// `None` if the text is nothing like a move. `begun` is what was typed of this move before.
pub(super) fn read(text: &str, position: &Position, begun: &[Point]) -> Option<Result<Typed>> {
    let joined: String = text.split_whitespace().collect();
    if let Some(decision) = decision(&joined, position) {
        return Some(Ok(Typed::Moves(vec![Move::decide(decision)])));
    }
    let moves = parse_moves(joined.strip_prefix(['x', '-']).unwrap_or(&joined)).ok()?;
    let points: Vec<Point> = moves.iter().copied().flat_map(points_of).collect();
    let is_mill_game = matches!(position.spec(), GameSpec::Chengsan { .. });
    match moves[..] {
        [] => None,
        _ if is_mill_game && !points.is_empty() => Some(mill_move(position, begun, &moves, points)),
        [_] => Some(Ok(Typed::Moves(moves))),
        // An opening rule asks for several stones, or offers, from one player.
        _ => position.step().map(|_| Ok(Typed::Moves(moves))),
    }
}

/// A colour at a choice, or a bare number where one is to be declared.
fn decision(word: &str, position: &Position) -> Option<Decision> {
    let wanted = match (position.step()?, word) {
        (Step::Choose, "black") => Colour::Black,
        (Step::Choose, "white") => Colour::White,
        (Step::Declare, _) => {
            let number = word.trim_start_matches("declare").parse();
            return number.ok().map(Decision::Declare);
        }
        _ => return None,
    };
    let has_it = position.colour(position.turn()) == wanted;
    Some(if has_it {
        Decision::Stay
    } else {
        Decision::Swap
    })
}

fn points_of(written: Move) -> Vec<Point> {
    let points = [written.from, written.to, written.takes];
    points.into_iter().flatten().collect()
}

fn mill_move(
    position: &Position,
    begun: &[Point],
    moves: &[Move],
    new: Vec<Point>,
) -> Result<Typed> {
    let legal = position.legal_moves();
    let slides = legal.iter().any(|it| it.from.is_some());
    // A sign between two points says what they are, and must be believed.
    if let [written] = *moves
        && new.len() > 1
        && written.from.is_some() != slides
        && (begun.is_empty() || !slides)
    {
        position.check(written)?;
    }
    let following = |points: &[Point]| -> Vec<Move> {
        let starts_so = |it: &Move| points_of(*it).starts_with(points);
        legal.iter().copied().filter(starts_so).collect()
    };
    let mut points = [begun, &new].concat();
    // A piece that is only picked up may be put down again; one point never replaces a mill.
    let may_start_again = new.len() > 1 || (slides && begun.len() == 1);
    if following(&points).is_empty() && may_start_again && !following(&new).is_empty() {
        points = new;
    }
    let candidates = following(&points);
    let mut choices: Vec<Point> = (candidates.iter())
        .filter_map(|&it| points_of(it).get(points.len()).copied())
        .collect();
    if choices.is_empty() {
        // Where it is illegal, the rules say why.
        let mut rest = points.iter().copied();
        let from = (slides && points.len() > 1).then(|| rest.next()).flatten();
        let written = Move {
            from,
            to: rest.next(),
            takes: rest.next(),
            ..Move::PASS
        };
        position.check(written)?;
        return match rest.next() {
            None => Ok(Typed::Moves(vec![written])),
            Some(_) => Err(Error::IllegalMove("type one move at a time".into())),
        };
    }
    choices.sort();
    choices.dedup();
    let choices = join_moves(&choices.into_iter().map(Move::place).collect::<Vec<_>>());
    let question = match points[..] {
        [piece] if slides => format!("Where does {piece} go? Type one of: {choices}"),
        _ => format!("That makes a mill. Which piece do you take? Type one of: {choices}"),
    };
    Ok(Typed::Begun(points, question))
}
