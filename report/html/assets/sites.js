/* The table of sites, which is searched and sorted whole but drawn a page at a time. */

const PAGE_OF_ROWS = 300;

/** @typedef {{title: string, field: keyof Omit<Site, "story">, isFigure?: boolean}} Column */

/** @type {Column[]} */
const ALL_COLUMNS = [
  { title: "Place", field: "file" },
  { title: "In", field: "caller" },
  { title: "Site", field: "subject" },
  { title: "Outcome", field: "outcome" },
  { title: "Reason", field: "reason" },
  { title: "Size", field: "size", isFigure: true },
  { title: "Benefit", field: "benefit", isFigure: true },
  { title: "Margin", field: "margin", isFigure: true },
  { title: "Executions", field: "count", isFigure: true },
];
const columns = ALL_COLUMNS.filter(
  column => !column.isFigure || sites.some(site => !Number.isNaN(site[column.field])),
);

/** `order` is a field, after a minus if descending; with none, flips and hot sites lead. */
const listing = { order: "", rows: sites, drawn: 0, isDrawn: false };

/**
 * A word in quotes is a whole name of a caller or callee; any other is part of any text.
 * @param {string} query
 * @returns {(site: Site) => boolean}
 */
function matcherOf(query) {
  const name = /^"(.*)"$/.exec(query);
  if (name) return site => site.caller === name[1] || site.subject === name[1];
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .filter(word => word);
  return site => {
    const text = `${site.file}:${site.line} ${TEXT_FIELDS.map(field => site[field]).join(" ")}`;
    return words.every(word => text.toLowerCase().includes(word));
  };
}

/**
 * @param {string} order
 * @returns {(a: Site, b: Site) => number}
 */
function comparerOf(order) {
  const column = columns.find(({ field }) => field === order.replace("-", ""));
  if (!column) return (a, b) => Number(!a.effect) - Number(!b.effect) || b.count - a.count || 0;
  const sign = order.startsWith("-") ? -1 : 1;
  return (a, b) => {
    const [x, y] = [a[column.field], b[column.field]];
    return (
      Number(Number.isNaN(x)) - Number(Number.isNaN(y)) ||
      sign * (Number(x > y) - Number(x < y) || (column.field === "file" ? a.line - b.line : 0))
    );
  };
}

/**
 * @param {Site} site
 * @param {Column} column
 */
function cellOf(site, { field, isFigure }) {
  const text = String(site[field]);
  if (isFigure) return element("td", { class: `${field} number` }, showFigure(Number(site[field])));
  if (field === "file")
    return element(
      "td",
      { class: field },
      element(
        "a",
        { class: "place", href: address("site", site.id), "data-site": site.id, "data-stop": "" },
        text ? `${text}:${site.line}` : "–",
      ),
    );
  if (field === "outcome")
    return element("td", { class: `${field} verdict ${toneOf(site)}` }, showOutcome(site));
  const chain = field === "subject" && site.chain ? ` via ${site.chain}` : "";
  return element("td", { class: field, title: text + chain }, text, element("small", {}, chain));
}

/** @param {Column} column */
function headingOf({ title, field, isFigure }) {
  const [first, second] = isFigure ? ["-" + field, field] : [field, "-" + field];
  const button = element("button", { id: "sort-" + field }, title);
  button.addEventListener("click", () => {
    listing.order = listing.order === first ? second : first;
    listAgain();
    byId("sort-" + field).focus();
  });
  const sort =
    listing.order === field ? "ascending" : listing.order === "-" + field ? "descending" : "none";
  return element("th", { class: isFigure ? `${field} number` : field, "aria-sort": sort }, button);
}

function drawMoreRows() {
  const page = listing.rows.slice(listing.drawn, listing.drawn + PAGE_OF_ROWS);
  listing.drawn += page.length;
  byId("site-table").append(
    element(
      "tbody",
      {},
      ...page.map(site => {
        const row = element("tr", {}, ...columns.map(column => cellOf(site, column)));
        row.addEventListener("click", () => location.assign(address("site", site.id)));
        return row;
      }),
    ),
  );
  byId("more").hidden = listing.drawn === listing.rows.length;
}

function listSites(query = "", shown = "", order = "") {
  control("search").value = query;
  control("shown").value = shown;
  const rows = sites
    .filter(site => ["", site.verdict, site.kind, site.effect && "flipped"].includes(shown))
    .filter(query ? matcherOf(query) : () => true)
    .sort(comparerOf(order));
  Object.assign(listing, { order, rows, drawn: 0, isDrawn: true });
  byId("tally").textContent =
    `${showFigure(rows.length)} of ${showFigure(sites.length)} sites` +
    (data.total > sites.length ? `; inlay show lists all ${showFigure(data.total)}` : "");
  fill(byId("site-table"), [element("thead", {}, element("tr", {}, ...columns.map(headingOf)))]);
  drawMoreRows();
}

/** Follows the controls, and makes the address say what they do. */
function listAgain() {
  const state = [control("search").value, control("shown").value, listing.order];
  history.replaceState(null, "", address("sites", ...state));
  listSites(...state);
}

/** Makes sure that the site has a row, keeping the search if that finds it. */
function revealSite(/** @type {Site | undefined} */ site) {
  if (!listing.isDrawn || (site && !listing.rows.includes(site))) listSites();
  if (site && listing.rows.indexOf(site) >= listing.drawn) listSites(`"${site.caller}"`);
  while (site && listing.rows.indexOf(site) >= listing.drawn) drawMoreRows();
}

byId("search").addEventListener("input", listAgain);
byId("shown").addEventListener("change", listAgain);
byId("more").addEventListener("click", drawMoreRows);
