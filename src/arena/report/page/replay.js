// Turns a game's moves into the board after each one. The referee has already judged them.
// A board maps a point such as "h8" to "x", "o" or "*".

const PIECES = ["x", "o"];
const MILL_COLUMNS = [[0, 3, 6], [1, 3, 5], [2, 3, 4], [0, 1, 2, 4, 5, 6], [2, 3, 4], [1, 3, 5], [0, 3, 6]];
const COMPASS = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

const pointName = (column, row) => String.fromCharCode(97 + column) + (row + 1);
const pointPlace = (name) => [name.charCodeAt(0) - 97, Number(name.slice(1)) - 1];

function readFen(game, fen) {
  const [diagram, side, ...hands] = fen.split(" ");
  const rows = diagram.split("/");
  const board = new Map();
  rows.forEach((text, fromTop) => {
    const row = game === "reversi" ? fromTop : rows.length - 1 - fromTop;
    const cells = text.replace(/\d+/g, (run) => ".".repeat(Number(run)));
    [...cells].forEach((cell, index) => {
      const column = game === "chengsan" ? MILL_COLUMNS[row][index] : index;
      if (cell !== ".") board.set(pointName(column, row), cell);
    });
  });
  return { board, size: rows.length, turn: PIECES.indexOf(side), hands: hands.slice(0, 2).map(Number) };
}

function flipDiscs(board, placed, mover) {
  const [column, row] = pointPlace(placed);
  for (const [right, down] of COMPASS) {
    const at = (step) => pointName(column + step * right, row + step * down);
    let end = 1;
    while (board.get(at(end)) === PIECES[1 - mover]) end++;
    if (board.get(at(end)) !== PIECES[mover]) continue;
    for (let step = 1; step < end; step++) board.set(at(step), PIECES[mover]);
  }
}

function afterMove(game, rule, before, move) {
  const mover = before.turn;
  const [, from, to, takes] = move.match(/^(?:([a-w]\d+)-)?([a-w]\d+)(?:x([a-w]\d+))?$/) ?? [];
  const board = new Map(before.board);
  const after = { board, size: before.size, turn: 1 - mover, hands: [...before.hands], mover, move, from, to, takes };
  if (!to) return after;
  board.delete(from);
  board.delete(takes);
  board.set(to, PIECES[mover]);
  if (game === "reversi") flipDiscs(board, to, mover);
  if (game === "chengsan" && !from) {
    after.hands[mover]--;
    if (takes && rule.markers) board.set(takes, "*");
    if (after.hands[0] + after.hands[1] === 0) {
      board.forEach((cell, point) => cell === "*" && board.delete(point));
      after.turn = rule.firstSlider;
    } else if (after.hands[after.turn] === 0) {
      after.turn = mover;
    }
  }
  return after;
}

// The first position, and the one after each move. Under an opening rule a frame's `turn` is a
// colour and its `mover` a player, and decisions and offers leave the board as it is.
function replay(game, rule, fen, moves, opening) {
  const frames = [readFen(game, fen)];
  moves.forEach((move, index) => {
    const before = frames.at(-1);
    const [mover, offers] = opening?.steps[index] ?? [before.turn ^ (opening?.black ?? 0), []];
    const after = afterMove(game, rule, before, move);
    const placesNothing = opening && (!after.to || offers.length > 0);
    frames.push({ ...(placesNothing ? { ...before, move, to: undefined } : after), mover, offers });
  });
  return frames;
}
