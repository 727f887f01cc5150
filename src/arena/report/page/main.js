// Fills the page from its data, and answers clicks and keys. Names are only ever set as text.

const ROWS_ON_A_PAGE = 22;
const RESULTS = { p1win: "1–0", p2win: "0–1", draw: "½–½", none: "–" };

const byId = (id) => document.getElementById(id);
const data = (id) => JSON.parse(byId(id).textContent);
const overview = data("overview");
const { names, sides } = overview;
const games = data("index").map(([id, p1, p2, result, reason, plies], place) => {
  return { id, seats: [p1, p2], result, winner: ["p1win", "p2win"].indexOf(result), reason, plies, place };
});
const view = { listed: games, page: 0, game: null, ply: 0 };

function add(parent, kind, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(kind), { textContent: text, className }));
}

function fillTable(table, rows) {
  table.replaceChildren();
  return rows.map((cells, index) => {
    const row = add(table, "tr");
    for (const cell of cells) add(row, index ? "td" : "th", cell).title = cell;
    return row;
  });
}

function fillLegend(legend, engines, remark) {
  legend.replaceChildren();
  for (const engine of engines) add(legend, "span", names[engine]).style.borderColor = colourOf(engine);
  legend.append(remark);
}

function showOverview() {
  const isMatch = names.length === 2;
  document.title = byId("title").textContent = isMatch ? names.join(" vs ") : `Tournament of ${names.length} engines`;
  byId("headline").textContent = overview.headline;
  fillTable(byId("standings"), overview.standings);
  fillTable(byId("crosstable"), overview.crosstable);
  for (const line of overview.findings) add(byId("findings"), "li", line);
  for (const note of overview.notes) add(byId("findings"), "li", note, "note");
  const plotted = isMatch ? [0] : [...names.keys()];
  drawElo(byId("elo"), overview.history, plotted);
  fillLegend(byId("elo-legend"), plotted, isMatch ? `against ${names[1]}` : "");
  names.forEach((name, index) => byId("engine-filter").add(new Option(name, index)));
  for (const reason of new Set(games.map((game) => game.reason))) byId("reason-filter").add(new Option(reason));
}

// With no engine chosen, a result is the first player's.
function filterGames() {
  const [engine, result, reason, id] = ["engine", "result", "reason", "id"].map((it) => byId(`${it}-filter`).value);
  view.listed = games.filter((game) => {
    const side = engine ? game.seats.indexOf(Number(engine)) : 0;
    const results = { "": true, won: game.winner === side, lost: game.winner === 1 - side, drawn: game.result === "draw" };
    return side >= 0 && results[result] && (!reason || game.reason === reason) && (!id || game.id === Number(id));
  });
  if (view.listed.length) showGame(view.listed[0]);
  else showList(0);
}

function showList(page) {
  view.page = page;
  const first = page * ROWS_ON_A_PAGE;
  const shown = view.listed.slice(first, first + ROWS_ON_A_PAGE);
  const cells = (game) => [game.id, ...game.seats.map((seat) => names[seat]), RESULTS[game.result], game.reason, game.plies];
  const [, ...rows] = fillTable(byId("list"), [["Game", ...sides, "Result", "Ending", "Moves"], ...shown.map(cells)]);
  shown.forEach((game, index) => {
    rows[index].onclick = () => showGame(game);
    rows[index].classList.toggle("chosen", game === view.game);
    if (game.winner >= 0) rows[index].children[1 + game.winner].className = "winner";
  });
  byId("range").textContent = shown.length ? `${first + 1}–${first + shown.length} of ${view.listed.length}` : "No games";
  byId("earlier").disabled = page === 0;
  byId("later").disabled = first + shown.length >= view.listed.length;
}

function showGame(game) {
  if (!game) return;
  const block = data(`block-${Math.floor(game.place / overview.gamesInABlock)}`);
  const [fen, text, bookPlies, detail, scores, tenths, opening] = block[game.place % overview.gamesInABlock];
  const moves = text.split(" ").filter(Boolean);
  const frames = replay(overview.game, overview.rule, fen ?? overview.start, moves, opening);
  Object.assign(view, { game, frames, bookPlies, scores, tenths });
  const colour = (side) => (opening ? `, ${side === opening.black ? "Black" : "White"}` : "");
  const players = game.seats.map((seat, side) => `${names[seat]} (${sides[side]}${colour(side)})`);
  byId("game-title").textContent = `Game ${game.id}: ${players.join(" vs ")}`;
  const ending = game.winner >= 0 ? `${names[game.seats[game.winner]]} wins` : game.result === "draw" ? "Draw" : "Left out";
  byId("game-result").textContent = `${ending} (${game.reason}${detail ? `: ${detail}` : ""})`;
  const hasScores = scores.some((score) => score !== null);
  fillLegend(byId("scores-legend"), game.seats, hasScores ? `Above 0 favours ${sides[0]}.` : "Neither gave scores.");
  byId("moves").replaceChildren();
  moves.forEach((move, index) => {
    add(byId("moves"), "span", move, index < bookPlies ? "book" : "").onclick = () => showPly(index + 1);
    byId("moves").append(" ");
  });
  byId("ply").max = moves.length;
  showList(Math.floor(view.listed.indexOf(game) / ROWS_ON_A_PAGE));
  showPly(moves.length);
}

function describeMove(ply) {
  const { board, hands, move, mover } = view.frames[ply];
  const score = view.scores[ply - 1] ?? null;
  const parts = [ply ? `${ply}. ${sides[mover]} ${move}` : "Start"];
  if (ply > view.bookPlies && ply <= view.tenths.length) parts.push(`${view.tenths[ply - 1] / 10} ms`);
  else if (ply && ply <= view.bookPlies) parts.push("opening");
  if (Number.isFinite(score)) parts.push(`own score ${score > 0 ? "+" : ""}${score}`);
  else if (score) parts.push(`${score.mate > 0 ? "wins" : "loses"} in ${Math.abs(score.mate)}`);
  const counts = PIECES.map((piece) => [...board.values()].filter((cell) => cell === piece).length).join("–");
  if (overview.game === "reversi") parts.push(`discs ${counts}`);
  if (overview.game === "chengsan") parts.push(`pieces ${counts}`, `in hand ${hands.join("–")}`);
  return parts.join(" · ");
}

function showPly(wanted) {
  const { frames, game } = view;
  const ply = (view.ply = byId("ply").value = Math.min(Math.max(wanted, 0), frames.length - 1));
  drawBoard(overview.game, frames, ply);
  drawScores(byId("scores"), frames, view.scores, game.seats.map(colourOf), ply);
  byId("move").textContent = describeMove(ply);
  [...byId("moves").children].forEach((move, index) => move.classList.toggle("chosen", index + 1 === ply));
}

function listen() {
  const steps = { first: -Infinity, back: -1, forward: 1, last: Infinity };
  for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => showPly(view.ply + step);
  for (const filter of document.querySelectorAll("[id$=-filter]")) filter.oninput = filterGames;
  byId("earlier").onclick = () => showList(view.page - 1);
  byId("later").onclick = () => showList(view.page + 1);
  byId("ply").oninput = () => showPly(Number(byId("ply").value));
  byId("scores").onclick = (event) => showPly(clickedX(byId("scores"), event, view.frames.length - 1));
  document.onkeydown = (event) => {
    const step = steps[{ Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" }[event.key]];
    const leap = { p: -1, n: 1 }[event.key.toLowerCase()];
    const isElsewhere = event.target.matches("select, input[type=number]") || event.ctrlKey || event.altKey || event.metaKey;
    if (isElsewhere || !(step || leap)) return;
    event.preventDefault();
    if (step) showPly(view.ply + step);
    else showGame(view.listed[view.listed.indexOf(view.game) + leap]);
  };
}

showOverview();
byId("games").hidden = games.length === 0;
if (games.length) {
  listen();
  showGame(games[0]);
}
