// Draws a position. One unit is the distance between two points.

const LOOKS = {
  gomoku: { ground: "#e2b96f", ink: "#5b4420", radius: 0.46 },
  reversi: { ground: "#2e7d4f", ink: "#123822", label: "#dff0e5", radius: 0.41 },
  chengsan: { ground: "#e2b96f", ink: "#5b4420", radius: 0.3 },
};
const PIECE_COLOURS = { x: "#1b1b1d", o: "#f7f6f1" };
const MARK = "#e0372c";

function shape(parent, kind, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

function boardLines(game, rule, size) {
  if (game === "chengsan") {
    const squares = "M0 0h6v6h-6zM1 1h4v4h-4zM2 2h2v2h-2zM3 0v2M3 4v2M0 3h2M4 3h2";
    return squares + (rule.diagonals ? "M0 0l2 2M6 0l-2 2M0 6l2-2M6 6l-2-2" : "");
  }
  // Discs lie in squares, and stones on crossings.
  const [first, span] = game === "reversi" ? [-0.5, size] : [0, size - 1];
  const pair = (_, index) => `M${first} ${first + index}h${span}M${first + index} ${first}v${span}`;
  return Array.from({ length: span + 1 }, pair).join("");
}

function drawBoard(svg, game, rule, frames, ply) {
  const frame = frames[ply];
  const { size } = frame;
  const look = LOOKS[game];
  const letters = 0.2 + size / 70;
  const edge = 0.55 + letters * 1.6;
  const whole = size - 1 + 2 * edge;
  const down = (row) => (game === "reversi" ? row : size - 1 - row);
  const centre = (point) => {
    const [column, row] = pointPlace(point);
    return { cx: column, cy: down(row) };
  };
  const write = (x, y, text, fill) => shape(svg, "text", { x, y, style: `font-size:${letters}px;fill:${fill}` }, text);
  const ring = (point, more) =>
    shape(svg, "circle", { ...centre(point), r: look.radius, fill: "none", stroke: MARK, "stroke-width": letters / 6, ...more });

  svg.replaceChildren();
  svg.setAttribute("viewBox", `${-edge} ${-edge} ${whole} ${whole}`);
  shape(svg, "rect", { x: -edge, y: -edge, width: whole, height: whole, fill: look.ground });
  shape(svg, "path", { d: boardLines(game, rule, size), fill: "none", stroke: look.ink, "stroke-width": 0.035 });
  const margin = 0.5 + letters * 0.8;
  for (let index = 0; index < size; index++) {
    write(index, size - 1 + margin, pointName(index, 0)[0], look.label ?? look.ink);
    write(-margin, down(index), index + 1, look.label ?? look.ink);
  }
  if (game === "chengsan") {
    MILL_COLUMNS.forEach((columns, cy) => columns.forEach((cx) => shape(svg, "circle", { cx, cy, r: 0.07, fill: look.ink })));
  }
  for (const [point, cell] of frame.board) {
    const { cx, cy } = centre(point);
    const fill = PIECE_COLOURS[cell] ?? "#a8926a";
    shape(svg, "circle", { cx, cy, r: look.radius, fill, stroke: "#0008", "stroke-width": 0.025 });
    if (cell === "*") write(cx, cy, "×", look.ink);
  }
  if (game === "gomoku") {
    frames.slice(1, ply + 1).forEach(({ to, turn }, index) => {
      if (to) write(centre(to).cx, centre(to).cy, index + 1, PIECE_COLOURS[PIECES[turn]]);
    });
  }
  if (frame.to) ring(frame.to);
  if (frame.from) ring(frame.from, { r: look.radius / 2 });
  if (frame.takes) ring(frame.takes, { "stroke-dasharray": "0.1 0.08" });
}
