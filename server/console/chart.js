// A graph of the last minutes, with the timeline's faults and deploys marked.

import { colour, element, prepare } from "./dom.js";

/** @typedef {Record<string, number>} Point */
/** @typedef {{at_s: number, kind: string, text: string}} Moment */
/** @typedef {{key: string, label: string, tone: string}} Series */

export const SECONDS = 180;
const MARGIN = 34;

/** @param {number} value @returns {number} The next round number. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((it) => it * power >= value) ?? 10);
}

/**
 * @param {HTMLElement} holder @param {Point[]} points @param {Moment[]} moments @param {Series[]} series
 * @param {number} [limit] A line that is drawn once the graph reaches it.
 */
export function drawChart(holder, points, moments, series, limit = Infinity) {
  const [canvas, last] = [element("canvas", ""), points.at(-1)];
  const keys = series.map((it) => element("span", `key ${it.tone}`, `${it.label} `, last?.[it.key] ?? 0));
  holder.replaceChildren(canvas, element("p", "legend", ...keys));
  if (!last) return;

  const [pen, width, height] = prepare(canvas);
  const top = ceiling(Math.max(1, ...points.flatMap((point) => series.map((it) => point[it.key]))));
  const span = Math.min(SECONDS, Math.max(30, last.at_s - points[0].at_s));
  const x = (/** @type {number} */ atS) => width - ((last.at_s - atS) / span) * (width - MARGIN);
  const y = (/** @type {number} */ value) => height - 6 - (value / top) * (height - 12);
  /** @param {string} tone @param {number[][]} corners @param {number[]} [dashes] */
  const line = (tone, corners, dashes = []) => {
    pen.beginPath();
    corners.forEach(([across, down]) => pen.lineTo(Math.max(across, MARGIN), down));
    pen.setLineDash(dashes);
    pen.strokeStyle = colour(tone);
    pen.stroke();
  };

  [pen.textAlign, pen.textBaseline, pen.fillStyle] = ["right", "middle", colour("faint")];
  for (const value of [0, top / 2, top]) {
    pen.fillText(value.toLocaleString("en", { notation: "compact" }), MARGIN - 7, y(value));
    line("line", [[0, y(value)], [width, y(value)]]);
  }
  if (limit <= top) line("bad", [[0, y(limit)], [width, y(limit)]], [5, 4]);
  for (const { at_s: atS, kind } of moments.filter((it) => it.at_s >= last.at_s - span)) {
    const tone = { fault: "bad", deploy: "c3" }[kind];
    if (tone) line(tone, [[x(atS), 0], [x(atS), height]], [2, 3]);
  }
  [pen.lineWidth, pen.lineJoin] = [1.5, "round"];
  for (const { key, tone } of series) {
    line(tone, points.map((it) => [x(it.at_s), y(it[key])]));
    pen.lineTo(width, y(0));
    pen.lineTo(Math.max(x(points[0].at_s), MARGIN), y(0));
    pen.fillStyle = `${colour(tone)}1a`;
    pen.fill();
  }
}
