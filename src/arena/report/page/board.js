// Shows a position of a replayed game.

const sheet = new Layer(document.querySelector(".board"));

function drawBoard(game, frames, ply) {
  const frame = frames[ply];
  sheet.clear();
  for (const [point, cell] of frame.board) sheet.put(cell, point);
  for (const point of frame.offers ?? []) sheet.put("offer", point);
  if (game === "gomoku") sheet.number(frame.board, frames.slice(1, ply + 1).flatMap(({ to }) => to ?? []));
  for (const part of ["to", "from", "takes"]) if (frame[part]) sheet.put(part, frame[part]);
}
