//! Input as people type it.

use crate::{expect, expect_lines, host::Host, replies};

#[test]
fn untidy_scripts_read_like_the_clean_one() {
    let clean = replies("newgame reversi\nsetoption name Level value 0\nmove f5 d6 c3\n");
    assert!(clean[1].contains("ply 3"));
    for script in [
        "NEWGAME Othello\nSetOption NAME level VALUE 0\nMove F5 D6 C3\n",
        "newgame reversi\r\nmove f5 d6 c3\r\n",
        "newgame reversi\rmove f5 d6 c3\r",
        "  newgame\t\treversi \n\n \t\nmoves   f5\td6 c3  \n",
        "\u{feff}newgame 黑白棋\nmove f5d6c3\n",
        "# the opening\nnewgame reversi\n  # its moves\nmove f5,d6, c3",
        "newgame reversi\nmove 1. f5 d6 2. c3\n",
    ] {
        assert_eq!(replies(script), clean, "{script}");
    }
    expect(
        "move h8i9j10\nhistory\n",
        &["status ...", "history h8 i9 j10"],
    );
}

#[test]
fn invalid_utf8_spoils_only_its_own_line() {
    let mut host = Host::start(&[]);
    host.write(b"move h8\nmove i9 \xff\n# caf\xe9\nhistory\n");
    expect_lines(
        &host.finish().1,
        &["status ...", "error bad-argument: ... UTF-8", "history h8"],
    );
}

#[test]
fn control_characters_do_not_reach_the_reply() {
    expect(
        "status\n\x1b[2Jx\x07\n",
        &[
            "status ...",
            r"error unknown-command: '\u{1b}[2Jx\u{7}' ...",
        ],
    );
}
