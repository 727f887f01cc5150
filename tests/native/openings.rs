//! The opening rules, Caro, and Cute Chess's way to write Gomoku.

use super::{expect, replies};

const FOUR_STONES: &str =
    "newgame gomoku rule renju opening soosyrv8\nmove h8 h9 h10 swap h7 declare=2 stay";

#[test]
fn the_status_line_follows_an_opening() {
    expect(
        &format!(
            "{FOUR_STONES}\nmove g9\nmove i9\nmove g9\nmove g7\nlegal\nmove a1\nmove g9\nmove swap\nundo p2"
        ),
        &[
            "status game gomoku rule renju size 15 opening soosyrv8 ply 0 turn p1 result none black p1 step place",
            "... ply 7 turn p2 last stay result none black p2 step offer",
            "... turn p2 last g9 result none black p2 step offer offers g9",
            "error illegal-move: i9 is the same as the offer g9 by symmetry",
            "error illegal-move: g9 is on offer already",
            "... turn p1 last g7 result none black p2 step pick offers g9,g7",
            "legal g7 g9",
            "error illegal-move: a1 cannot be played now: p1 must pick one of g9, g7",
            "... ply 10 turn p1 last g9 result none black p2",
            "error illegal-move: the opening is over...",
            "... ply 8 turn p2 last g9 result none black p2 step offer offers g9",
        ],
    );
}

#[test]
fn an_opening_says_what_it_does_not_allow() {
    expect(
        "newgame gomoku opening taraguchi10 size 10\nnewgame gomoku opening rif\nmove swap\n\
         newgame gomoku opening taraguchi10\nmove a1\nmove h8 stay h10\nposition fen 5/5/5/5/5 x",
        &[
            "error bad-argument: taraguchi10 needs an odd size of at least 9, not 10",
            "error bad-argument: opening is one of none, swap2, soosyrv8, taraguchi10, not 'rif'",
            "error illegal-move: swap belongs to an opening rule...",
            "status ...",
            "error illegal-move: the first stone goes on the centre, h8",
            "error illegal-move: ... h10 is too far out: stone 2 lies within the central 3x3",
            "error bad-position: taraguchi10 needs an odd size...",
        ],
    );
}

#[test]
fn results_and_clocks_belong_to_the_players() {
    expect(
        "newgame gomoku opening swap2\nmove h8 a1 i8 swap a3 j8 a5 k8 a7\n\
         play p1time 99999999 p2time 100\nquery result",
        &[
            "status ...",
            "... turn p2 ...",
            "bestmove ...",
            "... result p2win reason five ... black p2",
            "response p2win",
        ],
    );
}

#[test]
fn the_engine_takes_the_better_colour_and_the_worse_offer() {
    for (moves, best) in [
        ("h8 a1 i8", "swap"),
        ("a1 h8 o15", "stay"),
        ("a1 h8 o15 add i8 a15", "swap"),
    ] {
        let script = format!("newgame gomoku opening swap2\nmove {moves}\ngo nodes 3000");
        assert_eq!(replies(&script)[2], format!("bestmove {best}"), "{moves}");
    }
    assert_eq!(
        replies(&format!("{FOUR_STONES} a1 g9\ngo nodes 5000"))[2],
        "bestmove a1"
    );
}

#[test]
fn the_engine_plays_every_step_under_every_kind_of_limit() {
    for opening in ["swap2", "soosyrv8", "taraguchi10"] {
        for (level, limit) in [
            (10, "nodes 1500"),
            (10, "depth 2"),
            (10, "movetime 1"),
            (10, "p1time 0 p2time 0"),
            (3, ""),
            (0, ""),
        ] {
            let plays = format!("play {limit}\n").repeat(22);
            let lines = replies(&format!(
                "setoption name Level value {level}\nnewgame gomoku opening {opening}\n{plays}"
            ));
            let mut before_the_end = lines.iter().take_while(|it| !it.contains(" reason "));
            assert!(
                before_the_end.all(|it| !it.starts_with("error")),
                "{opening} {limit}: {lines:?}"
            );
            assert!(
                !lines[lines.len() - 1].contains(" step "),
                "{opening} {limit}"
            );
        }
    }
}

#[test]
fn proposed_openings_repeat_without_a_seed_and_vary_with_one() {
    let proposal = |seed: u32| {
        let plays = "play nodes 2000\n".repeat(3);
        replies(&format!(
            "setoption name Seed value {seed}\nnewgame gomoku opening swap2\n{plays}history"
        ))
        .pop()
    };
    assert_eq!(proposal(0), proposal(0));
    assert_ne!(proposal(1), proposal(2));
}

#[test]
fn under_caro_a_four_can_be_stopped_at_its_far_end() {
    // Black threatens f1 on the bottom row, and only g1 also stops the five on the g-file.
    let fen = "9/9/9/6o2/6x2/6x2/6x2/6x2/oxxxx4 o";
    expect(
        &format!("newgame gomoku rule caro\nposition fen {fen}\ngo depth 4"),
        &["status ...", "bestmove g1"],
    );
}

#[test]
fn cute_chess_gets_drops() {
    let rows = "15/".repeat(14);
    expect(
        &format!(
            "setoption name UCI_Variant value gomoku\nucinewgame\n\
             position startpos moves P@h8 P@a1 P@i8 P@a3 P@j8 P@a5 P@k8 P@l8\ngo wtime 9000 btime 9000\n\
             position fen {rows}pPPPP10[PPpp] b - - 0 1\ngo depth 2\nstatus\nsetoption name UCI_Variant value chess"
        ),
        &[
            "bestmove P@g8",
            "bestmove P@f1",
            "status game gomoku rule standard ...",
            "error bad-argument: UCI_Variant is ...",
        ],
    );
}
