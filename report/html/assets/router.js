/* From the address to a view and a selection, and from keys to addresses. */

const sitesById = new Map(sites.map(site => [site.id, site]));
const tabs = [...document.querySelectorAll("nav a")].map(
  tab => /** @type {HTMLAnchorElement} */ (tab),
);

/**
 * @param {string} name of a data attribute
 * @returns {Map<string, HTMLElement>}
 */
function elementsBy(name, within = document.body) {
  return new Map(
    [...within.querySelectorAll(`[data-${name}]`)].map(found => [
      found.getAttribute(`data-${name}`) || "",
      /** @type {HTMLElement} */ (found),
    ]),
  );
}

const irArticles = elementsBy("function");

function showIr(name = control("ir-function").value) {
  for (const [own, article] of irArticles) article.hidden = own !== name;
  control("ir-function").value = name;
  byId("ir-note").textContent = irArticles.has(name)
    ? ""
    : irArticles.size === 0
      ? "These records carry no IR."
      : `This report has no IR for ${name}.`;
}

/** @param {Site | undefined} site */
function showStory(site) {
  byId("story").hidden = !site;
  if (!site) return;
  const link = (
    /** @type {string} */ key,
    /** @type {string} */ text,
    /** @type {string} */ href,
  ) => element("a", { href, "data-key": key }, element("kbd", {}, key), " " + text);
  const story = element("pre");
  story.innerHTML = site.story.map(line => data.strings[line]).join("\n");
  const { file, line } = notedAt(site);
  fill(byId("story"), [
    ...(file ? [link("s", "source", address("source", file, line, site.id))] : []),
    ...(irArticles.has(site.caller) ? [link("i", "IR", address("ir", site.caller))] : []),
    ...(site.cause ? [link("c", "cause", address("cause", site.cause))] : []),
    story,
  ]);
}

/**
 * Each route fills its view, and says which site it selects and what to bring into sight.
 * @typedef {{view: string, id?: string, target?: Element | null}} Destination
 * @type {Record<string, (...parts: string[]) => Destination>}
 */
const ROUTES = {
  summary: () => ({ view: "summary" }),
  cause: name => ({ view: "summary", target: elementsBy("cause").get(name) }),
  sites(query, shown, order) {
    listSites(query, shown, order);
    return { view: "sites" };
  },
  function: name => ROUTES.sites(`"${name}"`),
  site(id) {
    revealSite(sitesById.get(id));
    return { view: "sites", id };
  },
  source: (file, line, id) => ({ view: "source", id, target: showSource(file, line) }),
  plot(id) {
    if (!byId("plot-area").hasChildNodes()) drawPlot();
    return { view: "plot", id };
  },
  graph: () => ({ view: "graph" }),
  ir(name) {
    showIr(name);
    return { view: "ir" };
  },
};

function currentView() {
  return /** @type {HTMLElement} */ (document.querySelector("section:not([hidden])"));
}

/** An address that is not well encoded is taken as it stands. */
function decodePart(/** @type {string} */ part) {
  try {
    return decodeURIComponent(part);
  } catch (error) {
    return part;
  }
}

function route() {
  const [name, ...parts] = location.hash.slice(1).split("/").map(decodePart);
  const {
    view,
    id = "",
    target,
  } = (Object.keys(ROUTES).includes(name) ? ROUTES[name] : ROUTES.summary)(...parts);
  for (const tab of tabs) {
    byId(tab.hash.slice(1) + "-view").hidden = tab.hash !== "#" + view;
    tab.ariaCurrent = tab.hash === "#" + view ? "page" : null;
  }
  /* A story that opens moves everything else. */
  const staysPut = !byId("story").hidden;
  showStory(sitesById.get(id));
  document.querySelectorAll(".selected").forEach(old => old.classList.remove("selected"));
  const mark = elementsBy("site", currentView()).get(id);
  const selected = mark ? mark.closest("tr") || mark : target;
  if (selected) selected.classList.add("selected");
  if (!mark && target) currentView().focus({ preventScroll: true });
  const isInSight = staysPut && mark === document.activeElement;
  const block = name === "cause" ? "start" : isInSight ? "nearest" : "center";
  if (selected) (mark || selected).scrollIntoView({ block });
  /* With the focus inside it, the arrow keys scroll the view. */
  if (mark || !currentView().contains(document.activeElement))
    (mark || currentView()).focus({ preventScroll: true });
}

/** How many stops lie before the line or cause that the address names, or a plot's flips. */
function stopsBeforeTarget(/** @type {Element[]} */ stops) {
  const target = currentView().querySelector(".selected, #plot-area a:has(line)");
  const precedes = (/** @type {Element} */ stop) =>
    target && target.compareDocumentPosition(stop) === Node.DOCUMENT_POSITION_PRECEDING;
  return stops.filter(precedes).length;
}

/** Moves the focus to the next or previous stop, and selects it if it is a site. */
function moveFocus(/** @type {number} */ direction) {
  const stops = [
    ...currentView().querySelectorAll(
      "[data-stop], h3 > a:first-child, summary, .links a, .node a",
    ),
  ]
    .map(stop => /** @type {HTMLElement} */ (stop))
    .filter(stop => !stop.closest("[hidden], details:not([open]) > :not(summary)"));
  const focused = stops.findIndex(stop => stop === document.activeElement);
  const at = focused >= 0 ? focused : stopsBeforeTarget(stops) - Number(direction > 0);
  if (at === stops.length - 2 && currentView().id === "sites-view") drawMoreRows();
  const next = stops[Math.max(0, Math.min(stops.length - 1, at + direction))];
  if (next) next.focus();
  if (next && next.hasAttribute("data-site")) location.replace(next.getAttribute("href") || "");
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function showKeys() {
  /** @type {HTMLDialogElement} */ (byId("keys")).showModal();
}

function startSearch() {
  if (currentView().id !== "sites-view") {
    history.pushState(null, "", "#sites");
    route();
  }
  control("search").select();
  control("search").focus();
}

/** @param {string} key */
function actionOf(key) {
  const link = tabs[Number(key) - 1] || (!byId("story").hidden && elementsBy("key").get(key));
  const actions = new Map([
    ["j", () => moveFocus(1)],
    ["k", () => moveFocus(-1)],
    ["/", startSearch],
    ["t", toggleTheme],
    ["?", showKeys],
    ["Escape", () => showStory(undefined)],
  ]);
  return link ? () => link.click() : actions.get(key);
}

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").hasAttribute("open")) return;
  const isTyping =
    event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  const leaves =
    event.key === "Escape" || (event.key === "Enter" && event.target === byId("search"));
  const action = !isTyping ? actionOf(event.key) : leaves && (() => currentView().focus());
  if (action) {
    event.preventDefault();
    action();
  }
});

document.querySelectorAll("section").forEach(section => section.setAttribute("tabindex", "-1"));
fill(
  byId("ir-function"),
  [...irArticles.keys()].map(name => new Option(name, name)),
);
byId("ir-function").hidden = irArticles.size === 0;
byId("ir-function").addEventListener("change", () =>
  location.assign(address("ir", control("ir-function").value)),
);
byId("theme").addEventListener("click", toggleTheme);
byId("help").addEventListener("click", showKeys);
window.addEventListener("hashchange", route);
route();
