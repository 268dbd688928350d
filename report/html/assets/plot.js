/* Size against benefit, on logarithmic axes. Calls that got no trial have no benefit: they lie
 * in a strip below, against the limits on size. */

const PLOT = { width: 900, left: 70, right: 880, top: 24, trials: 340, gap: 24, strip: 84 };
const MOST_THRESHOLDS = 3, MOST_LABELS = 8, CURVE_STEPS = 80;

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
    start + (end - start) * (squash(figure) - squash(least)) / (squash(greatest) - squash(least));
  return { at, ticks, greatest };
}

/** The commonest thresholds among the sites. */
function thresholdsOf(/** @type {Site[]} */ some) {
  return [...groupBy(some.filter(site => !isNaN(site.threshold)), site => site.threshold)]
    .sort((a, b) => b[1].length - a[1].length).slice(0, MOST_THRESHOLDS).map(([value]) => value);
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
 * Sites that coincide share a mark. A flip is a triangle, with a line from where it was.
 * @param {Site[]} alike
 * @param {(cost: number, benefit: number, site: Site) => number[]} locate
 * @param {boolean} isLabelled
 */
function markOf([site, ...others], locate, isLabelled) {
  const [x, y] = locate(site.cost, site.benefit, site);
  const [x1, y1] = locate(site.costBefore, site.benefitBefore, site);
  const r = 3.5 + Math.log10(1 + others.length) * 2, up = site.effect === "regression" ? -1 : 1;
  const shape = site.effect ? `m0 ${-8 * up}l7 ${13 * up}h-14z`
    : `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const title = `${site.subject} in ${site.caller}: ${showOutcome(site)}` +
    (others.length ? `, and ${others.length} more` : "");
  return element("svg:a", { href: address("plot", site.id), class: toneOf(site),
    "data-site": site.id, "data-stop": "" },
  element("svg:title", {}, title),
  ...site.effect && !isNaN(x1) ? [element("svg:line", { x1, y1, x2: x, y2: y })] : [],
  element("svg:path", { d: `M${x} ${y}${shape}` }),
  ...isLabelled ? [label(x, y - 11, site.subject.slice(0, 40), x > PLOT.width / 2 ? "end" : "start")] : []);
}

/** A steady height within the strip, from 0 to 1, that keeps different callees apart. */
function laneOf(/** @type {Site} */ site) {
  return [...site.subject].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 101, 0) / 100;
}

/**
 * @param {Site[]} tried
 * @param {ReturnType<typeof axisOf>} x
 * @param {ReturnType<typeof axisOf>} y
 */
function trialGuides(tried, x, y) {
  const curves = thresholdsOf(tried).map((threshold, rank) => {
    const most = Math.min(y.greatest, x.greatest - threshold), points = [];
    for (let step = 0; step <= CURVE_STEPS; step++) {
      const benefit = Math.pow(1 + most, step / CURVE_STEPS) - 1;
      points.push(x.at(threshold + benefit), y.at(benefit));
    }
    return [polyline(points, "threshold"), label(points[0] + 6, points[1] - 6 - 14 * rank,
      `size − benefit = ${showFigure(threshold)}`, "start", "threshold")];
  });
  return [label(PLOT.left - 8, PLOT.top - 8, "benefit", "end"), ...curves.flat(),
    ...y.ticks.flatMap(tick => [polyline([PLOT.left, y.at(tick), PLOT.right, y.at(tick)]),
      label(PLOT.left - 8, y.at(tick) + 4, showFigure(tick), "end")])];
}

function drawPlot() {
  const weighed = sites.filter(site => !isNaN(site.cost));
  byId("plot-note").textContent = weighed.length === 0 ? "These records carry no sizes or costs."
    : "● inlined  ○ not inlined  ▼▲ flipped, with a line from where it was. " +
      "Calls to the left of a dashed threshold are within it.";
  if (weighed.length === 0)
    return;
  const tried = weighed.filter(site => !isNaN(site.benefit));
  const limits = thresholdsOf(weighed.filter(site => isNaN(site.benefit)));
  const top = PLOT.top + (tried.length ? PLOT.trials + PLOT.gap : 0);
  const strip = PLOT.strip * (tried.length ? 1 : 3), bottom = top + strip;
  const x = axisOf(weighed.flatMap(site => [site.cost, site.costBefore, site.threshold]), PLOT.left, PLOT.right);
  const y = axisOf(weighed.flatMap(site => [site.benefit, site.benefitBefore]), PLOT.top + PLOT.trials, PLOT.top);
  /** @type {Parameters<typeof markOf>[1]} */
  const locate = (cost, benefit, site) =>
    [x.at(cost), isNaN(benefit) ? top + 28 + (strip - 36) * laneOf(site) : y.at(benefit)];
  const marks = [...groupBy(weighed, site => toneOf(site) + (site.effect && site.subject) +
    locate(site.cost, site.benefit, site).map(Math.round)).values()]
    .sort((a, b) => Number(!b[0].effect) - Number(!a[0].effect) || a[0].cost - b[0].cost);
  const picture = element("svg:svg", { viewBox: `0 0 ${PLOT.width} ${bottom + 44}` });
  fill(picture, [
    ...x.ticks.flatMap(tick => [polyline([x.at(tick), PLOT.top, x.at(tick), bottom]),
      label(x.at(tick), bottom + 16, showFigure(tick))]),
    label((PLOT.left + PLOT.right) / 2, bottom + 36, sites.some(site => site.size > 0) ? "size" : "cost"),
    polyline([PLOT.left, bottom, PLOT.right, bottom]),
    ...tried.length ? [...trialGuides(tried, x, y), label(PLOT.left - 8, top + strip / 2, "no trial", "end")] : [],
    ...limits.flatMap((limit, rank) => [polyline([x.at(limit), top, x.at(limit), bottom], "threshold"),
      label(x.at(limit) - 5, top + 10 + 12 * rank, `limit ${showFigure(limit)}`, "end", "threshold")]),
    ...marks.map((alike, i) => markOf(alike, locate, Boolean(alike[0].effect) && i >= marks.length - MOST_LABELS)),
  ]);
  byId("plot-area").append(picture);
}
