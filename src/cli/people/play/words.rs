//! What `tristone play` says of its commands and of moves.

use crate::{
    error::{Error, quoted},
    protocol::terminal::show,
    rules::{Decision, GameSpec, Move, Point, Position, gomoku::Step},
    wire::first_word,
};

#[rustfmt::skip]
pub(super) const COMMANDS: [(&str, &str, &str); 16] = [
    ("hint", "", "the best move, at full strength"),
    ("undo", "", "go back to before your last move"),
    ("redo", "", "go forward again"),
    ("resign", "", "give up this game"),
    ("legal", "", "list the legal moves"),
    ("forbidden", "", "list Black's forbidden Renju points"),
    ("history", "", "list the moves so far"),
    ("board", "", "draw the board again"),
    ("rules", "", "the rules of this game"),
    ("level", "N", "set the engine's strength, 0 to 10"),
    ("sides", "", "change sides with the engine"),
    ("new", "[GAME]", "start again, as in: new gomoku rule renju"),
    ("save", "FILE", "save the game; .sgf and .txt are other formats"),
    ("load", "FILE", "go on from a saved game"),
    ("help", "", "this list"),
    ("quit", "", "leave; so does Ctrl-D"),
];

pub(super) fn show_note(note: Option<String>) {
    note.inspect(|note| show(&format!("Note: {note}.")));
}

pub(super) fn example(spec: GameSpec) -> String {
    match spec {
        GameSpec::Gomoku { size, .. } => Point::new(size / 2, size / 2).to_string(),
        GameSpec::Reversi => "f5".into(),
        GameSpec::Chengsan { .. } => "d6 (place) or d6 d5 (slide)".into(),
    }
}

/// What a move does, to follow its player's name.
pub(super) fn deed(before: &Position, written: Move) -> String {
    let own = before.colour(before.turn());
    let name = |colour| before.spec().colour_name(colour);
    match (written.decision, before.step()) {
        (Some(Decision::Swap), _) => format!("swaps, and takes {}", name(own.other())),
        (Some(Decision::Stay), _) => format!("stays with {}", name(own)),
        (Some(Decision::Add), _) => "adds two stones".into(),
        (Some(Decision::Ten), _) => "will offer ten stones".into(),
        (Some(Decision::Declare(offers)), _) => format!("declares {offers}"),
        (None, Some(Step::Offer)) => format!("offers {written}"),
        (None, Some(Step::Pick)) => format!("picks {written}"),
        (None, _) => format!("plays {written}"),
    }
}

pub(super) fn no_move(text: &str, spec: GameSpec) -> Error {
    const MOST_SLIPS: usize = 1;
    let (name, _) = first_word(text);
    let mut commands = COMMANDS.iter().map(|command| command.0);
    let advice = match commands.find(|it| strsim::osa_distance(it, &name) <= MOST_SLIPS) {
        Some(command) => format!("did you mean {command}?"),
        None => format!("type one move, such as {}, or help", example(spec)),
    };
    Error::UnknownCommand(format!("{} is no move or command: {advice}", quoted(text)))
}

pub(super) fn help(spec: GameSpec) {
    show(&format!("Type a move, such as {}, or:", example(spec)));
    for (name, arguments, meaning) in COMMANDS {
        show(&format!("  {:<12}{meaning}", format!("{name} {arguments}")));
    }
    show("On the board, (x) is the last move, + a legal point, ! a forbidden one and ? an offer.");
    show("Tab completes a word. Ctrl-C makes the engine move now.");
}
