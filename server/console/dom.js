// Builds elements. Whatever is no element becomes a text node, so nothing is ever read as HTML.

/** @typedef {Node | string | number} Child */

/** @param {string} id @returns {HTMLElement} */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.map((it) => (typeof it === "number" ? it.toLocaleString("en") : it)));
  return made;
}

/** @param {string[]} heads @param {Child[][]} rows @param {string} otherwise @returns {HTMLElement} */
export function table(heads, rows, otherwise) {
  if (rows.length === 0) return element("p", "faint", otherwise);
  const head = element("tr", "", ...heads.map((it) => element("th", "", it)));
  return element("table", "", head, ...rows.map((row) => element("tr", "", ...row.map((it) => element("td", "", it)))));
}

/** @param {string} text @param {() => unknown} action @param {string} [classes] @returns {HTMLElement} */
export function button(text, action, classes = "") {
  const made = element("button", classes, text);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} tone @param {string} text @returns {HTMLElement} */
export function badge(tone, text) {
  return element("span", `badge ${tone}`, text);
}

/** @param {string} tone @param {number} share @param {Child} label @returns {HTMLElement} */
export function meter(tone, share, label) {
  const bar = element("i", "");
  bar.style.width = `${100 * Math.min(share, 1)}%`;
  return element("span", "", element("span", `meter ${tone}`, bar), label);
}

/** @param {number} unixS @returns {string} */
export function clock(unixS) {
  return new Date(unixS * 1000).toLocaleTimeString("en-GB");
}

/** @param {string} name One of the style sheet's colours. @returns {string} */
export function colour(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/**
 * Clears a canvas, and makes it as sharp as the screen.
 * @param {HTMLCanvasElement} canvas
 * @returns {[CanvasRenderingContext2D, number, number]} A pen that draws in CSS pixels, and the size in those.
 */
export function prepare(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return [pen, width, height];
}
