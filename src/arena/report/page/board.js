// Places pieces on the board, whose parts the page defines. One unit is the distance between two points.

function shape(parent, kind, attributes, text) {
  const element = document.createElementNS(parent.namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

function drawBoard(svg, game, prefix, frames, ply) {
  const frame = frames[ply];
  const down = (row) => (game === "reversi" ? row : frame.size - 1 - row);
  const centre = (point) => {
    const [column, row] = pointPlace(point);
    return { x: column, y: down(row) };
  };
  const place = (part, point) => shape(svg, "use", { href: `#${prefix}${part}`, ...centre(point) });

  svg.replaceChildren();
  for (const [point, cell] of frame.board) place(cell === "*" ? "marker" : cell, point);
  if (game === "gomoku") {
    frames.slice(1, ply + 1).forEach(({ to, mover }, index) => {
      if (to) shape(svg, "text", { ...centre(to), class: PIECES[mover] }, index + 1);
    });
  }
  for (const part of ["to", "from", "takes"]) if (frame[part]) place(part, frame[part]);
}
