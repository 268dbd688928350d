/* Size against benefit, on logarithmic axes. Calls that got no trial have no benefit: they lie
 * in a strip below, against the limits on size. */

const PLOT = {
  width: 900,
  left: 70,
  right: 880,
  top: 24,
  trials: 300,
  gap: 12,
  strip: 110,
  limitLabels: 46,
};
const MOST_THRESHOLDS = 3,
  MOST_LABELS = 8,
  LONGEST_NAME = 40,
  CURVE_STEPS = 80;
const LETTER = { width: 7.5, height: 14 };

/** @typedef {ReturnType<typeof axisOf>} Axis */
/** @typedef {(cost: number, benefit: number, site: Site) => number[]} Locator */
/** @typedef {{left: number, right: number, y: number}} Box */

/** Logarithmic away from zero, on both sides of it. */
function squash(/** @type {number} */ figure) {
  return Math.sign(figure) * Math.log10(1 + Math.abs(figure));
}

/**
 * @param {number[]} figures
 * @param {number} start where the least of them goes
 * @param {number} end where the greatest goes
 */
function axisOf(figures, start, end) {
  const known = figures.filter(figure => !isNaN(figure));
  const least = 1.3 * known.reduce((a, b) => Math.min(a, b), 0);
  const greatest = 1.3 * known.reduce((a, b) => Math.max(a, b), 10);
  const ticks = [0];
  for (let power = 1; power <= Math.max(greatest, -least); power *= 10)
    ticks.push(...[power, -power].filter(tick => tick >= least && tick <= greatest && tick !== -1));
  const at = (/** @type {number} */ figure) =>
    start + ((end - start) * (squash(figure) - squash(least))) / (squash(greatest) - squash(least));
  return { at, ticks, greatest };
}

/** The commonest thresholds among the sites. */
function thresholdsOf(/** @type {Site[]} */ some) {
  const groups = groupBy(
    some.filter(site => !isNaN(site.threshold)),
    site => site.threshold,
  );
  return [...groups]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST_THRESHOLDS)
    .map(([threshold]) => threshold);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
function label(x, y, text, anchor = "middle", style = "") {
  return element("svg:text", { x, y, "text-anchor": anchor, class: style }, text);
}

/** @param {number[]} points x, y, x, y... */
function polyline(points, style = "grid") {
  return element("svg:polyline", { points: points.join(" "), class: style });
}

/**
 * A mark's name, raised until it is clear of the others.
 * @param {number} x
 * @param {number} y
 * @param {string} name
 * @param {Box[]} names to which its own room is added
 */
function nameAbove(x, y, name, names) {
  const width = name.length * LETTER.width;
  const left = Math.max(0, Math.min(x - width / 2, PLOT.width - width));
  const box = { left, right: left + width, y: y - LETTER.height };
  const meets = (/** @type {Box} */ other) =>
    other.left < box.right && box.left < other.right && Math.abs(other.y - box.y) < LETTER.height;
  while (names.some(meets)) box.y -= LETTER.height / 2;
  names.push(box);
  return label(left + width / 2, box.y, name);
}

/**
 * Sites that coincide share a mark. A flip is a triangle, with a line from where it was.
 * @param {Site[]} alike
 * @param {Locator} locate
 * @param {Box[] | null} names the room that names have taken, if it is to have one too
 */
function markOf([site, ...others], locate, names) {
  const [x, y] = locate(site.cost, site.benefit, site);
  const [x1, y1] = locate(site.costBefore, site.benefitBefore, site);
  const r = 3.5 + Math.log10(1 + others.length) * 2,
    up = site.effect === "regression" ? -1 : 1;
  const shape = site.effect
    ? `m0 ${-8 * up}l7 ${13 * up}h-14z`
    : `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const title =
    `${site.subject} in ${site.caller}: ${showOutcome(site)}` +
    (others.length ? `, and ${others.length} more` : "");
  return element(
    "svg:a",
    { href: address("plot", site.id), class: toneOf(site), "data-site": site.id, "data-stop": "" },
    element("svg:title", {}, title),
    ...(site.effect && !isNaN(x1) ? [element("svg:line", { x1, y1, x2: x, y2: y })] : []),
    element("svg:path", { d: `M${x} ${y}${shape}` }),
    ...(names ? [nameAbove(x, y, site.subject.slice(0, LONGEST_NAME), names)] : []),
  );
}

/** A steady height within the strip, from 0 to 1, that keeps different callees apart. */
function laneOf(/** @type {Site} */ site) {
  return (
    [...site.subject].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 101, 0) / 100
  );
}

/**
 * @param {Site[]} tried
 * @param {Axis} x
 * @param {Axis} y
 */
function trialGuides(tried, x, y) {
  const curves = thresholdsOf(tried).map((threshold, rank) => {
    const most = Math.min(y.greatest, x.greatest - threshold),
      points = [];
    for (let step = 0; step <= CURVE_STEPS; step++) {
      const benefit = Math.pow(1 + most, step / CURVE_STEPS) - 1;
      points.push(x.at(threshold + benefit), y.at(benefit));
    }
    return [
      polyline(points, "threshold"),
      label(
        points[0] - 6,
        points[1] - 6 - 14 * rank,
        `size − benefit = ${showFigure(threshold)}`,
        "end",
        "threshold",
      ),
    ];
  });
  return [
    label(PLOT.left - 8, PLOT.top - 8, "benefit", "end"),
    ...curves.flat(),
    ...y.ticks.flatMap(tick => [
      polyline([PLOT.left, y.at(tick), PLOT.right, y.at(tick)]),
      label(PLOT.left - 8, y.at(tick) + 4, showFigure(tick), "end"),
    ]),
  ];
}

/**
 * @param {Site[]} untried
 * @param {Axis} x
 * @param {number} top
 * @param {number} bottom
 */
function limitGuides(untried, x, top, bottom) {
  return thresholdsOf(untried).flatMap((limit, rank) => [
    polyline([x.at(limit), top, x.at(limit), bottom], "threshold"),
    label(x.at(limit) - 5, top + 10 + 12 * rank, `limit ${showFigure(limit)}`, "end", "threshold"),
  ]);
}

/**
 * @param {Axis} x
 * @param {number} bottom
 */
function sizeGuides(x, bottom) {
  const title = sites.some(site => site.size > 0) ? "size" : "cost";
  return [
    ...x.ticks.map(tick => polyline([x.at(tick), PLOT.top, x.at(tick), bottom])),
    ...x.ticks.map(tick => label(x.at(tick), bottom + 16, showFigure(tick))),
    polyline([PLOT.left, bottom, PLOT.right, bottom]),
    label((PLOT.left + PLOT.right) / 2, bottom + 36, title),
  ];
}

/**
 * Flips come last, so that they lie on top. Each of their callees is named once.
 * @param {Site[]} weighed
 * @param {Locator} locate
 */
function marksOf(weighed, locate) {
  const spotOf = (/** @type {Site} */ site) =>
    locate(site.cost, site.benefit, site).map(Math.round);
  const spots = [...groupBy(weighed, site => toneOf(site) + spotOf(site)).values()];
  spots.sort(([a], [b]) => Number(!b.effect) - Number(!a.effect) || a.cost - b.cost);
  const flips = spots.map(([site]) => site).filter(site => site.effect);
  const named = [...groupBy(flips, site => site.subject).values()].map(([site]) => site);
  /** @type {Box[]} */
  const names = [];
  return spots.map(alike =>
    markOf(alike, locate, named.length <= MOST_LABELS && named.includes(alike[0]) ? names : null),
  );
}

/** @param {Site[]} weighed */
function pictureOf(weighed) {
  const tried = weighed.filter(site => !isNaN(site.benefit));
  const untried = weighed.filter(site => isNaN(site.benefit));
  const top = PLOT.top + (tried.length ? PLOT.trials + PLOT.gap : 0);
  const bottom = top + (tried.length ? PLOT.strip : PLOT.trials);
  const sizes = weighed.flatMap(site => [site.cost, site.costBefore, site.threshold]);
  const benefits = weighed.flatMap(site => [site.benefit, site.benefitBefore]);
  const x = axisOf(sizes, PLOT.left, PLOT.right);
  const y = axisOf(benefits, PLOT.top + PLOT.trials, PLOT.top);
  const lanes = bottom - top - PLOT.limitLabels - PLOT.gap;
  /** @type {Locator} */
  const locate = (cost, benefit, site) => [
    x.at(cost),
    isNaN(benefit) || !tried.length ? top + PLOT.limitLabels + lanes * laneOf(site) : y.at(benefit),
  ];
  const picture = element("svg:svg", { viewBox: `0 0 ${PLOT.width} ${bottom + 44}` });
  fill(picture, [
    ...sizeGuides(x, bottom),
    ...(tried.length ? trialGuides(tried, x, y) : []),
    ...(tried.length ? [label(PLOT.left - 12, bottom - 30, "no trial", "end")] : []),
    ...limitGuides(untried, x, top, bottom),
    ...marksOf(weighed, locate),
  ]);
  return picture;
}

/** Calls that no number decided are left out, unless the records give no thresholds at all. */
function drawPlot() {
  const hasThresholds = sites.some(site => !isNaN(site.threshold));
  const weighed = sites.filter(
    site => !isNaN(site.cost) && (site.effect || !isNaN(site.threshold) || !hasThresholds),
  );
  byId("plot-note").textContent =
    weighed.length === 0
      ? "These records carry no sizes or costs."
      : "● inlined, ○ not inlined, ▼ worse and ▲ better, with a line from where it was. " +
        "Calls to the left of a dashed threshold are within it.";
  if (weighed.length > 0) byId("plot-area").append(pictureOf(weighed));
}
