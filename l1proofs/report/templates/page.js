"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filters = document.getElementById("filters");
const search = document.getElementById("search");
const steps = document.getElementById("steps");
const boxes = all("input[type=checkbox]", filters);
const cards = all(".card");
const links = all("a");
const folds = all("details");
const expand = document.getElementById("expand");
// This lets "l1" find "ℓ1", "s0" find "s₀", and "holder" find "Hölder".
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const SMALLEST_SCALE = 0.7;
const fittedAt = new WeakMap();

// Shrinks each formula that is wider than its box, or sets it as text, which wraps, if it would be too small.
function fit() {
  const formulas = all(".formula").filter((formula) =>
    fittedAt.get(formula) !== innerWidth && !formula.closest("[hidden], details:not([open])"));
  for (const formula of formulas) {
    formula.classList.remove("plain");
    formula.style.fontSize = "";
    fittedAt.set(formula, innerWidth);
  }
  const scales = formulas.map((formula) => {
    const box = formula.closest("div, p, ul, td, figcaption");
    const { paddingLeft, paddingRight } = getComputedStyle(box);
    const room = box.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    return room / Math.max(...all("math", formula).map((piece) => piece.getBoundingClientRect().width));
  });
  formulas.forEach((formula, index) => {
    if (scales[index] < SMALLEST_SCALE) formula.classList.add("plain");
    else if (scales[index] < 0.99) formula.style.fontSize = `${97 * scales[index]}%`;
  });
}

let hasFont = false;
const fitOnceLoaded = () => hasFont && fit();

function filter() {
  const words = folded(search.value).split(/\s+/);
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  for (const card of cards) {
    const { verdict, gap, text } = card.dataset;
    const isChosen = !chosen.length || chosen.includes(verdict) || (gap !== undefined && chosen.includes("gap"));
    card.hidden = !isChosen || !words.every((word) => folded(text).includes(word));
  }
  const shown = (selector) => `${all(`${selector}:not([hidden])`).length} of ${all(selector).length}`;
  document.getElementById("count").value =
    `${shown("#rows .card")} claims` + (steps ? `, ${shown("#steps .card")} steps` : "");
  if (steps && search.value) steps.open = true;
  fitOnceLoaded();
}

function choose(verdict) {
  search.value = "";
  for (const box of boxes) box.checked = box.value === verdict;
  filter();
}

function reveal(hash) {
  const card = cards.find((card) => `#${card.id}` === hash);
  if (!card) return;
  if (card.hidden) choose(null);
  if (steps?.contains(card)) steps.open = true;
  card.querySelector("details").open = true;
  fitOnceLoaded();
  card.scrollIntoView();
}

// Each entry of the history keeps the page as it was when the reader left it.
function remember(link) {
  history.replaceState({
    top: scrollY,
    focus: links.indexOf(link),
    search: search.value,
    checked: boxes.map((box) => box.checked),
    open: folds.map((details) => details.open),
  }, "");
}

function arrive() {
  const state = history.state;
  if (state?.open?.length !== folds.length) return reveal(location.hash);
  search.value = state.search;
  boxes.forEach((box, index) => (box.checked = state.checked[index]));
  filter();
  folds.forEach((details, index) => (details.open = state.open[index]));
  fitOnceLoaded();
  const restore = () => {
    links[state.focus]?.focus({ preventScroll: true });
    scrollTo(0, state.top);
  };
  restore();
  requestAnimationFrame(restore); // the browser may yet move to the address's own target
}

function trace(graph, start) {
  const edges = all("path", graph);
  const lit = new Set();
  for (const [from, to] of start ? [["user", "support"], ["support", "user"]] : []) {
    const reached = new Set([start]);
    for (const node of reached) {
      lit.add(node);
      for (const link of edges.filter((link) => link.dataset[from] === node)) {
        lit.add(link);
        reached.add(link.dataset[to]);
      }
    }
  }
  graph.classList.toggle("tracing", Boolean(start));
  for (const part of all("a, path", graph)) part.classList.toggle("lit", lit.has(part.dataset.node ?? part));
}

filters.hidden = false;
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
expand.addEventListener("click", ({ target }) => {
  const open = target.textContent === "Open all";
  for (const details of all("#steps, .card > details")) details.open = open;
  target.textContent = open ? "Close all" : "Open all";
});
document.addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey, altKey }) => {
  const link = target.closest("a");
  if (!link || ctrlKey || metaKey || shiftKey || altKey) return;
  remember(link);
  if (link.dataset.only) choose(link.dataset.only);
  else reveal(link.getAttribute("href"));
});
history.scrollRestoration = "manual";
window.addEventListener("popstate", arrive);
window.addEventListener("beforeunload", () => remember(document.activeElement));
window.addEventListener("resize", fitOnceLoaded);
document.addEventListener("toggle", fitOnceLoaded, true);
for (const graph of all("svg.graph")) {
  for (const type of ["mouseover", "focusin"]) {
    graph.parentNode.addEventListener(type, ({ target }) =>
      trace(graph, graph.contains(target) && target.closest("a")?.dataset.node));
  }
  graph.addEventListener("mouseleave", () => trace(graph, null));
}
filter();
document.fonts.load('1em "Report Math"').finally(() => {
  hasFont = true;
  fit();
  arrive();
});
