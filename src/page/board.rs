//! A board as SVG. One unit is the distance between two points, and `y` runs down the page.
//!
//! [`Board::definitions`] holds all that gives a game its look. A position is only a list of
//! `<use>` elements, so a page can show hundreds, and a script can place pieces too.

use std::collections::BTreeMap;

use crate::{
    record::setup::{rows_from_top, side_length},
    rules::{Cell, Colour, GameSpec, Move, Point, Position},
};

const PIECE_COLOURS: [&str; 2] = ["#1b1b1d", "#f7f6f1"];
/// Black, White and a marker, each from where the light falls to its rim.
const SHADES: [[&str; 2]; 3] = [
    ["#626266", "#111113"],
    ["#ffffff", "#d3d0c5"],
    ["#c2b59b", "#8d7f66"],
];
const TWIG: &str = r##"<path d="M-.17.15L.17-.15M-.02.02l.03-.17M.05-.04l.13.05" stroke="#b07a3c" stroke-width=".06" stroke-linecap="round"/>"##;
const LAST_MOVE_COLOUR: &str = "#e0372c";
const BETTER_MOVE_COLOUR: &str = "#1766e0";
const TEXT: &str = r#"font-family="system-ui, sans-serif" text-anchor="middle""#;
/// Renderers mangle type that is a fraction of a unit high, so it is set large and scaled down.
const TYPE_SCALE: f64 = 100.0;

struct Look {
    /// Its lighter and its darker end.
    ground: [&'static str; 2],
    ink: &'static str,
    letters: &'static str,
    radius: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Overlay {
    pub has_numbers: bool,
    /// A move that should have been played in place of the last.
    pub better: Option<Move>,
}

pub(crate) struct Board {
    spec: GameSpec,
    size: u8,
    look: Look,
    /// Starts each id, so that boards of several games can share a page.
    pub prefix: String,
}

impl Board {
    pub fn new(spec: GameSpec) -> Board {
        let wood = |radius| Look {
            ground: ["#edc984", "#d8a85a"],
            ink: "#5b4420",
            letters: "#5b4420",
            radius,
        };
        let look = match spec {
            GameSpec::Gomoku { .. } => wood(0.46),
            GameSpec::Chengsan { .. } => wood(0.34),
            GameSpec::Reversi => Look {
                ground: ["#35905c", "#236b43"],
                ink: "#123822",
                letters: "#dff0e5",
                radius: 0.41,
            },
        };
        Board {
            spec,
            size: side_length(spec),
            look,
            prefix: format!("{spec} ").replace(' ', "-"),
        }
    }

    /// The height of coordinates.
    fn letters(&self) -> f64 {
        0.2 + f64::from(self.size) / 70.0
    }

    /// How far the board reaches beyond its outer points, and its whole width.
    fn extent(&self) -> (f64, f64) {
        let edge = 0.55 + self.letters() * 1.6;
        (edge, f64::from(self.size - 1) + 2.0 * edge)
    }

    pub fn view_box(&self) -> String {
        let (edge, whole) = self.extent();
        format!("-{edge:.3} -{edge:.3} {whole:.3} {whole:.3}")
    }

    fn centre(&self, point: Point) -> (f64, f64) {
        let down = match self.spec {
            GameSpec::Reversi => point.row,
            _ => self.size - 1 - point.row,
        };
        (point.column.into(), down.into())
    }

    /// A file of its own that shows one position.
    pub fn diagram(&self, position: &Position, overlay: Overlay) -> String {
        const PIXELS: u32 = 600;
        let (view, parts) = (self.view_box(), self.definitions());
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{view}\" width=\"{PIXELS}\" \
             height=\"{PIXELS}\" role=\"img\">\n<title>{}: {}</title>\n{parts}\n{}\n</svg>\n",
            self.spec,
            position.fen(),
            self.draw(position, overlay)
        )
    }

    /// A board with no pieces, as HTML, and what `board.js` needs to place them.
    pub fn empty(&self) -> String {
        let Board { prefix, size, .. } = self;
        let (view, parts, radius) = (self.view_box(), self.definitions(), self.look.radius);
        let is_downward = self.centre(Point::new(0, 0)).1 == 0.0;
        let first_row = if is_downward { "top" } else { "bottom" };
        format!(
            "<svg class=\"board\" viewBox=\"{view}\" \
             data-prefix=\"{prefix}\" data-size=\"{size}\" data-radius=\"{radius}\" \
             data-first-row=\"{first_row}\">{parts}<use href=\"#{prefix}ground\"/></svg>"
        )
    }

    /// The parts that a position uses: `ground`, `x`, `o`, `marker`, `offer`, `to`, `from`,
    /// `takes` and `better`.
    pub fn definitions(&self) -> String {
        let (radius, pen) = (self.look.radius, self.letters() / 6.0);
        let ring = |radius: f64, colour: &str, dashes: &str| {
            format!(
                r#"<circle r="{radius}" fill="none" stroke="{colour}" stroke-width="{pen:.3}" stroke-dasharray="{dashes}"/>"#
            )
        };
        let cross = format!(
            r#"<path d="M-.1-.1l.2.2m0-.2l-.2.2" stroke="{}" stroke-width=".035"/>"#,
            self.look.ink
        );
        let twig = matches!(self.spec, GameSpec::Chengsan { .. }).then_some(TWIG);
        let parts = [
            ("ground", self.ground()),
            ("x", self.piece(0)),
            ("o", self.piece(1) + twig.unwrap_or_default()),
            ("marker", self.piece(2) + &cross),
            (
                "offer",
                format!(r##"<use href="#{}x" opacity=".5"/>"##, self.prefix),
            ),
            ("to", ring(radius, LAST_MOVE_COLOUR, "none")),
            ("from", ring(radius / 2.0, LAST_MOVE_COLOUR, "none")),
            ("takes", ring(radius, LAST_MOVE_COLOUR, ".1 .08")),
            (
                "better",
                format!(
                    r##"<circle r="{}" fill="{BETTER_MOVE_COLOUR}" stroke="#fff" stroke-width=".04"/>"##,
                    radius / 2.0
                ),
            ),
        ];
        let parts =
            parts.map(|(id, shapes)| format!(r#"<g id="{}{id}">{shapes}</g>"#, self.prefix));
        format!("<defs>{}</defs>", parts.concat())
    }

    /// A lit piece in one of the [`SHADES`], and its shadow.
    fn piece(&self, shade: usize) -> String {
        let (id, radius) = (format!("{}shade{shade}", self.prefix), self.look.radius);
        let (stops, drop) = (stops(SHADES[shade]), radius / 10.0);
        format!(
            r##"<radialGradient id="{id}" cx=".35" cy=".3" r=".7">{stops}</radialGradient><circle cx="{:.3}" cy="{drop:.3}" r="{radius}" opacity=".28"/><circle r="{radius}" fill="url(#{id})" stroke="#000" stroke-opacity=".35" stroke-width=".012"/>"##,
            drop / 2.0
        )
    }

    fn ground(&self) -> String {
        let (
            Look {
                ground,
                ink,
                letters,
                ..
            },
            (edge, whole),
        ) = (&self.look, self.extent());
        let (id, stops) = (format!("{}light", self.prefix), stops(*ground));
        let mut svg = format!(
            r#"<linearGradient id="{id}" y2="1">{stops}</linearGradient><rect x="-{edge:.3}" y="-{edge:.3}" width="{whole:.3}" height="{whole:.3}" fill="url(#{id})"/><path d="{}" fill="none" stroke="{ink}" stroke-width=".035" stroke-linecap="square"/>"#,
            self.lines()
        );
        for (x, y) in self.dots().into_iter().map(|it| self.centre(it)) {
            svg += &format!(r#"<circle cx="{x}" cy="{y}" r=".08" fill="{ink}"/>"#);
        }
        let margin = 0.5 + self.letters() * 0.8;
        let coordinates = (0..self.size).flat_map(|index| {
            let (x, y) = self.centre(Point::new(index, index));
            let below = f64::from(self.size - 1) + margin;
            let column = char::from(b'a' + index).to_string();
            [
                ((x, below), column),
                ((-margin, y), (index + 1).to_string()),
            ]
        });
        svg + &texts(coordinates, self.letters(), letters)
    }

    fn lines(&self) -> String {
        // Discs lie in squares, and stones on crossings.
        let (first, span) = match self.spec {
            GameSpec::Gomoku { size, .. } => (0.0, size - 1),
            GameSpec::Reversi => (-0.5, self.size),
            GameSpec::Chengsan { rule } => {
                let squares = "M0 0h6v6h-6zM1 1h4v4h-4zM2 2h2v2h-2zM3 0v2M3 4v2M0 3h2M4 3h2";
                let diagonals = rule
                    .has_diagonals()
                    .then_some("M0 0l2 2M6 0l-2 2M0 6l2-2M6 6l-2-2");
                return [squares, diagonals.unwrap_or_default()].concat();
            }
        };
        let pair = |at: f64| format!("M{first} {at}h{span}M{at} {first}v{span}");
        (0..=span)
            .map(|index| pair(first + f64::from(index)))
            .collect()
    }

    /// The points of a mill board, and the star points of Gomoku.
    fn dots(&self) -> Vec<Point> {
        let (start, size) = (Position::start(self.spec), self.size);
        let is_dot = |point: &Point| match self.spec {
            GameSpec::Chengsan { .. } => start.cell(*point).is_some(),
            GameSpec::Reversi => false,
            GameSpec::Gomoku { .. } => {
                let lines = [point.column, point.row];
                let is_corner = size > 10 && lines.iter().all(|&it| it == 3 || it == size - 4);
                is_corner || lines.iter().all(|&it| 2 * it + 1 == size)
            }
        };
        rows_from_top(self.spec)
            .concat()
            .into_iter()
            .filter(is_dot)
            .collect()
    }

    /// The inside of an `<svg>` with this board's view box, on a page that has its definitions.
    pub fn draw(&self, position: &Position, overlay: Overlay) -> String {
        let place = |part: &str, point: Point| {
            let (x, y) = self.centre(point);
            format!(r##"<use href="#{}{part}" x="{x}" y="{y}"/>"##, self.prefix)
        };
        let mut svg = format!(r##"<use href="#{}ground"/>"##, self.prefix);
        for point in rows_from_top(self.spec).concat() {
            match position.cell(point) {
                Some(Cell::Piece(colour)) => svg += &place(["x", "o"][colour.index()], point),
                Some(Cell::Marker) => svg += &place("marker", point),
                _ => {}
            }
        }
        svg.extend(position.offers().into_iter().map(|it| place("offer", it)));
        if overlay.has_numbers {
            svg += &self.numbers(position);
        }
        let Move {
            from, to, takes, ..
        } = position.stones().pop().unwrap_or(Move::PASS);
        let better = overlay.better.and_then(|it| it.to);
        for (part, point) in [
            ("to", to),
            ("from", from),
            ("takes", takes),
            ("better", better),
        ] {
            svg.extend(point.map(|it| place(part, it)));
        }
        svg
    }

    /// Each piece gets the number of the move that brought it. Passes, decisions and offers do not count.
    fn numbers(&self, position: &Position) -> String {
        let arrivals = position.stones().into_iter().filter_map(|it| it.to);
        let numbers: BTreeMap<Point, usize> = arrivals.zip(1..).collect();
        let height = self.look.radius * if position.ply() < 100 { 1.05 } else { 0.9 };
        let on_pieces_of = |colour: Colour| {
            let own = numbers
                .iter()
                .filter(|it| position.cell(*it.0) == Some(Cell::Piece(colour)));
            let own = own.map(|(&point, number)| (self.centre(point), number.to_string()));
            texts(own, height, PIECE_COLOURS[colour.other().index()])
        };
        Colour::BOTH.map(on_pieces_of).concat()
    }
}

fn stops([first, last]: [&str; 2]) -> String {
    format!(r#"<stop stop-color="{first}"/><stop offset="1" stop-color="{last}"/>"#)
}

/// Our own short words, each centred on its place.
fn texts(words: impl Iterator<Item = ((f64, f64), String)>, height: f64, fill: &str) -> String {
    let texts = words.map(|((x, y), word)| {
        let (x, baseline) = (x * TYPE_SCALE, (y + height * 0.35) * TYPE_SCALE);
        format!(r#"<text x="{x:.0}" y="{baseline:.0}">{word}</text>"#)
    });
    let (scale, height, texts) = (
        1.0 / TYPE_SCALE,
        height * TYPE_SCALE,
        texts.collect::<String>(),
    );
    format!(
        r#"<g transform="scale({scale})" font-size="{height:.0}" fill="{fill}" {TEXT}>{texts}</g>"#
    )
}
