"use strict";
/* The report's data, and what every view needs. The scripts are joined into one. Users' text
 * reaches the page only through text nodes, or as markup that the report's writer escaped. */

/* The order of the fields is that of report/html/data.c. `file` and `line` are the place of the
 * outermost call; `ownFile` and `ownLine` are where the site itself is written. */
const TEXT_FIELDS = /** @type {const} */ ([
  "id",
  "kind",
  "file",
  "ownFile",
  "caller",
  "subject",
  "chain",
  "outcome",
  "reason",
  "pass",
  "verdict",
  "effect",
  "before",
  "cause",
]);
const FIGURE_FIELDS = /** @type {const} */ ([
  "line",
  "ownLine",
  "isOriginal",
  "size",
  "margin",
  "count",
  "cost",
  "benefit",
  "threshold",
  "costBefore",
  "benefitBefore",
]);

/**
 * An absent text is empty, and an absent figure is NaN.
 * @typedef {Record<typeof TEXT_FIELDS[number], string> &
 *           Record<typeof FIGURE_FIELDS[number], number> & {story: number[]}} Site
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id of an input or a select */
function control(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @type {{strings: string[], sites: [number[], (number | null)[], number[]][],
 *         sources: [number, string[] | null][], total: number}}
 */
const data = JSON.parse(byId("data").textContent || "");

/** @type {Site[]} */
const sites = data.sites.map(([texts, figures, story]) =>
  Object.fromEntries([
    ...TEXT_FIELDS.map((field, i) => [field, data.strings[texts[i]]]),
    ...FIGURE_FIELDS.map((field, i) => [field, figures[i] === null ? NaN : figures[i]]),
    ["story", story],
  ]),
);

/**
 * @param {string} tag an HTML element's name, or "svg:" and an SVG element's
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes = {}, ...children) {
  const node = tag.startsWith("svg:")
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice("svg:".length))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {Element} parent
 * @param {Node[]} children more, perhaps, than a call can take as arguments
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
}

/** @param {(string | number)[]} parts the route's name and its arguments */
function address(...parts) {
  return "#" + parts.map(encodeURIComponent).join("/").replace(/%40/g, "@");
}

/** @param {number} figure */
function showFigure(figure) {
  return isNaN(figure) ? "–" : figure.toLocaleString("en", { maximumFractionDigits: 1 });
}

/** @param {Site} site */
function showOutcome(site) {
  return site.effect ? `${site.before} → ${site.outcome}` : site.outcome;
}

/** @param {Site} site */
function toneOf(site) {
  const isRoutine = ["static data", "a jump", "eliminated"].includes(site.outcome);
  return site.effect || (isRoutine ? "routine" : site.verdict);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) || [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
