/* A file's source, with each line's decisions beside it. */

const MOST_NOTES_ON_A_LINE = 8;

const sources = new Map(data.sources.map(([name, lines]) => [data.strings[name], lines]));
let drawnFile = "";

/** A flip is noted at the call that brought it; any other site where it is written. */
function notedAt(/** @type {Site} */ site) {
  return site.effect
    ? { file: site.file, line: site.line }
    : { file: site.ownFile, line: site.ownLine };
}

/** Copies that inlining made are noted only where there is no original to speak for them. */
function notesOf(/** @type {Site[]} */ onLine) {
  const hasOriginal = onLine.some(site => site.isOriginal);
  const noted = onLine
    .filter(site => site.effect || site.isOriginal || !hasOriginal)
    .sort((a, b) => Number(!a.effect) - Number(!b.effect));
  const alike = [...groupBy(noted, site => site.subject + showOutcome(site)).values()];
  const notes = alike.slice(0, MOST_NOTES_ON_A_LINE).map(([site, ...others]) =>
    element(
      "a",
      {
        class: `verdict ${toneOf(site)}`,
        "data-site": site.id,
        "data-stop": "",
        href: address("source", notedAt(site).file, notedAt(site).line, site.id),
      },
      `${site.subject}: ${showOutcome(site)}${others.length ? ` ×${others.length + 1}` : ""}`,
    ),
  );
  const rest = alike.length - notes.length;
  return rest > 0 ? [...notes, element("small", {}, `and ${rest} more`)] : notes;
}

/** @param {string} file */
function drawSource(file) {
  const lines = sources.get(file);
  const byLine = groupBy(
    sites.filter(site => notedAt(site).file === file),
    site => notedAt(site).line,
  );
  const numbers = lines ? lines.map((_, i) => i + 1) : [...byLine.keys()].sort((a, b) => a - b);
  byId("source-note").textContent = lines
    ? ""
    : "This report lacks the file's text, so only its decisions are shown.";
  fill(
    byId("source-table"),
    numbers.map(line =>
      element(
        "tr",
        { id: "line-" + line },
        element(
          "th",
          {},
          element("a", { href: address("source", file, line), tabindex: -1 }, `${line}`),
        ),
        ...(lines ? [element("td", { class: "text" }, lines[line - 1])] : []),
        element("td", { class: "notes" }, ...notesOf(byLine.get(line) || [])),
      ),
    ),
  );
}

/** Returns the line's row. */
function showSource(file = drawnFile || [...sources.keys()][0], line = "") {
  control("file").value = file;
  if (file !== drawnFile) drawSource(file);
  drawnFile = file;
  return byId("line-" + line);
}

fill(
  byId("file"),
  [...sources.keys()].sort().map(file => new Option(file, file)),
);
byId("file").addEventListener("change", () =>
  location.assign(address("source", control("file").value)),
);
