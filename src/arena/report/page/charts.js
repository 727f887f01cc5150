// Line charts: Elo over games, and the scores of one game.

const COLOURS = ["#2f74d0", "#e07b26", "#2a9d62", "#c94277", "#8a63d2", "#9a7b2f", "#1ba3b5", "#7d8590"];
const CHART = { width: 540, left: 48, right: 14, top: 8, bottom: 22 };

const colourOf = (index) => COLOURS[index % COLOURS.length];

// Round values from `low` to `high`, about `count` of them.
function ticks(low, high, count) {
  const rough = Math.max((high - low) / count, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step + 0);
}

// Draws the axes, and gives the means to draw on them. Values out of range stay at the edge.
function chart(svg, height, lastX, low, high) {
  const { width, left, right, top, bottom } = CHART;
  const x = (value) => left + (value / Math.max(lastX, 1)) * (width - left - right);
  const y = (value) => top + ((high - Math.min(Math.max(value, low), high)) / (high - low)) * (height - top - bottom);
  const path = (points) => points.map(([across, up]) => `${x(across)},${y(up)}`).join(" ");
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const value of ticks(low, high, height / 35)) {
    shape(svg, "line", { x1: left, x2: width - right, y1: y(value), y2: y(value), class: value ? "grid" : "zero" });
    shape(svg, "text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value);
  }
  for (const value of ticks(0, lastX, 7)) {
    shape(svg, "text", { x: x(value), y: height - 6, "text-anchor": value === lastX ? "end" : "middle" }, value);
  }
  return {
    line(points, stroke) {
      const drawn = points.length === 1 ? [...points, ...points] : points;
      const width = points.length === 1 ? 6 : 2;
      shape(svg, "polyline", { points: path(drawn), fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round" });
    },
    band: (points, fill) => shape(svg, "polygon", { points: path(points), fill, opacity: 0.14 }),
    cursor: (value) => shape(svg, "line", { x1: x(value), x2: x(value), y1: top, y2: height - bottom, class: "cursor" }),
  };
}

// The value along a chart that a click points at.
function clickedX(svg, event, lastX) {
  const box = svg.getBoundingClientRect();
  const across = ((event.clientX - box.left) / box.width) * CHART.width - CHART.left;
  return Math.round((across / (CHART.width - CHART.left - CHART.right)) * lastX);
}

// `history` holds [games, [elo, low, high] of each engine]; null is no bound.
function drawElo(svg, history, engines) {
  // The first few games swing too widely to set the scale.
  const settled = history.slice(Math.floor(history.length / 8));
  const figures = settled.flatMap(([, ratings]) => engines.flatMap((engine) => ratings[engine]));
  const [low, high] = [Math.min(-5, ...figures), Math.max(5, ...figures)];
  const pad = (high - low) * 0.08;
  const plot = chart(svg, 220, history.at(-1)?.[0] ?? 0, low - pad, high + pad);
  for (const engine of engines) {
    const series = (kind, missing) => history.map(([games, ratings]) => [games, ratings[engine][kind] ?? missing]);
    plot.band([...series(1, -Infinity), ...series(2, Infinity).reverse()], colourOf(engine));
    plot.line(series(0, null).filter(([, elo]) => elo !== null), colourOf(engine));
  }
}

// Each side's scores, turned to the first player's view. A win in sight lies on the edge.
function drawScores(svg, frames, scores, colours, ply) {
  const sizes = scores.filter(Number.isFinite).map(Math.abs).sort((a, b) => a - b);
  const reach = 1.3 * Math.max(10, sizes[Math.floor(sizes.length * 0.9)] ?? 0);
  const plot = chart(svg, 150, frames.length - 1, -reach, reach);
  colours.forEach((colour, side) => {
    const points = scores.flatMap((score, index) => {
      if (score === null || frames[index + 1]?.mover !== side) return [];
      const value = Number.isFinite(score) ? score : Math.sign(score.mate) * reach;
      return [[index + 1, side ? -value : value]];
    });
    plot.line(points, colour);
  });
  plot.cursor(ply);
}
