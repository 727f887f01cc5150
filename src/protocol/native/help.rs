//! The texts of `help` and `rules`.

use crate::{
    error::{Error, Result},
    rules::{GameSpec, chengsan, gomoku},
    wire::native::{VERBS, Verb, VerbEntry},
};

pub(super) fn commands(topic: Option<&str>) -> Result<String> {
    let Some(topic) = topic else {
        let lines: String = VERBS
            .iter()
            .map(|it| format!("{:<38}{}\n", it.usage(), it.summary))
            .collect();
        return Ok(format!("{lines}end"));
    };
    let entry = VerbEntry::find(topic).map_err(|error| Error::BadArgument(error.to_string()))?;
    Ok(format!(
        "{}: {}\n{}end",
        entry.usage(),
        entry.summary,
        details(entry.verb)
    ))
}

fn details(verb: Verb) -> &'static str {
    match verb {
        Verb::NewGame => {
            "  newgame gomoku [rule freestyle|standard|renju] [size 5 to 22]\n  \
             newgame reversi\n  \
             newgame chengsan [rule twelve|nine|morris]\n"
        }
        Verb::Move => {
            "  h8          place a stone, a disc or a piece\n  \
             pass        in Reversi, when nothing else is legal\n  \
             d6-d5       slide a piece\n  \
             d6xb4       make a mill and take b4; also d6-d5xb4\n"
        }
        Verb::Go | Verb::Play => {
            "  movetime MS, depth N, nodes N\n  \
             p1time MS, p2time MS, p1inc MS, p2inc MS, movestogo N\n  \
             exact            go on until the result is proven\n  \
             infinite         go on until stop (go only)\n  \
             ponder           no time limit until ponderhit (go only)\n  \
             searchmoves M... choose among these moves (last on the line)\n\
             With no limit it thinks for one second.\n"
        }
        Verb::Save => {
            "The extension chooses the format: .sgf, .psq, .ggf, .pgn, or .txt for a list of moves.\n\
             Any other gives Tristone's own, which holds every game. A loaded game keeps its\n\
             comments and variations, and a note says what a format leaves out.\n"
        }
        Verb::Load => {
            "  load my games.pgn game 12\n\
             It reads Tristone's format, SGF, PSQ, GGF, PGN, OBF, WTHOR, RenLib, renju.net's XML,\n\
             Yixin-Board's .sav and lists of moves.\n\
             Then undo and redo walk the game.\n"
        }
        Verb::Export => {
            "FORMAT is an extension that save knows, by default tristone. The reply is record\n\
             and the file's text as a JSON string.\n"
        }
        Verb::Import => {
            "  import text \"h8 i9 g9\"\n  \
             import game 2 format pos base64 DATA\n  \
             import part DATA    base64 that goes before the next import's content\n\
             It reads all that load reads. The reply is games and their number, then as load.\n"
        }
        Verb::SetOption => {
            "  setoption name Level value 3\nThe ugi command lists the options and their ranges.\n"
        }
        Verb::Position => {
            "  position startpos moves h8 i9\n  position fen 5/5/2x2/5/5 o moves b2\n"
        }
        _ => "",
    }
}

pub(crate) fn rules_text(spec: GameSpec) -> String {
    match spec {
        GameSpec::Gomoku { rule, opening, .. } => {
            let parts = [GOMOKU, gomoku_rule(rule)].into_iter();
            let opening = opening
                .into_iter()
                .flat_map(|it| [OPENINGS, opening_rule(it)]);
            parts.chain(opening).collect::<Vec<_>>().join("\n")
        }
        GameSpec::Reversi => REVERSI.into(),
        GameSpec::Chengsan { rule } => format!("{CHENGSAN}\n{}", chengsan_rule(rule)),
    }
}

const GOMOKU: &str = "\
Gomoku. Black (x) and White (o) take turns to place a stone on an empty point,
such as h8. a1 is at the bottom left. A side that has no legal point draws.";

fn gomoku_rule(rule: gomoku::Rule) -> &'static str {
    match rule {
        gomoku::Rule::Freestyle => "Freestyle: five or more in a row, in any direction, win.",
        gomoku::Rule::Standard => {
            "Standard: exactly five in a row win. Six or more are legal and win nothing."
        }
        gomoku::Rule::Renju => {
            "Renju: Black wins with exactly five in a row, and White with five or more.\n\
             Unless the stone makes five, Black may not make six in a row, two fours or two\n\
             open threes at once. The forbidden command lists those points."
        }
        gomoku::Rule::Caro => {
            "Caro: exactly five in a row win, unless enemy stones touch both ends. The edge\n\
             of the board blocks nothing."
        }
        gomoku::Rule::Caro6 => {
            "Caro6: five in a row win, unless enemy stones touch both ends. The edge of the\n\
             board blocks nothing, and six or more always win."
        }
    }
}

const OPENINGS: &str = "\
p1 and p2 are the players, and p1 begins as Black. At a choice, swap changes the
colours and stay keeps them. Stones alternate Black, White, whoever places them.";

fn opening_rule(opening: gomoku::Opening) -> &'static str {
    match opening {
        gomoku::Opening::Swap2 => {
            "Swap2: p1 places three stones. p2 has a choice, or moves add: it then places\n\
             two more, and p1 has a choice."
        }
        gomoku::Opening::Soosyrv8 => {
            "Soosyrv-8: p1 places the centre, a stone in the central 3x3 and one in the 5x5.\n\
             p2 has a choice. White places the fourth and moves declare=N (1 to 8). Black\n\
             has a choice. Black offers N points for the fifth stone, no two alike by\n\
             symmetry, and White picks one."
        }
        gomoku::Opening::Taraguchi10 => {
            "Taraguchi-10: stones 1 to 5 lie in the central 1x1, 3x3, 5x5, 7x7 and 9x9. After\n\
             each, the other player has a choice. After the fourth it may move ten instead,\n\
             and offer ten points for the fifth, no two alike by symmetry. White picks one."
        }
    }
}

const REVERSI: &str = "\
Reversi. Black (x) and White (o) take turns to place a disc, such as f5. a1 is
at the top left. The disc must enclose a straight run of enemy discs against
one of your own, and all such runs flip. A side that cannot place must pass.
When neither can, the side with more discs wins.";

const CHENGSAN: &str = "\
Cheng San Qi. Stones (x) and Sticks (o) place their pieces in turn (d6), and
then slide them along a line to the next empty point (d6-d5). Three of your
pieces on one line are a mill. The move that makes one takes an enemy piece
that is not in a mill (d6xb4). You lose with fewer than three pieces, or with
no move. The third repetition draws, as do 100 slides without a capture.";

fn chengsan_rule(rule: chengsan::Rule) -> &'static str {
    match rule {
        chengsan::Rule::Twelve => {
            "Twelve: 12 pieces each, and the diagonals are lines. A piece taken during\n\
             placing stays as a marker (*) until placing ends. If every enemy piece is in a\n\
             mill, nothing is taken. Sticks places last and slides first. If the board is\n\
             full then, Stones loses."
        }
        chengsan::Rule::Nine => {
            "Nine: 9 pieces each. A piece taken during placing stays as a marker (*) until\n\
             placing ends. If every enemy piece is in a mill, any may be taken. Stones\n\
             slides first."
        }
        chengsan::Rule::Morris => {
            "Morris: 9 pieces each. If every enemy piece is in a mill, any may be taken.\n\
             Stones slides first. A side with three pieces left flies to any empty point."
        }
    }
}
