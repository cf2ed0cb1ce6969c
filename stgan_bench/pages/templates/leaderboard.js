// The view lives in the address, as in #task=series&q=gan&sort=BOARD:2:down&at=BOARD. A bare #BOARD works too.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const form = document.forms[0];
const unsorted = new Map(all(".board tbody").map(body => [body, [...body.rows]]));

function view() {
  const hash = location.hash.slice(1);
  return new URLSearchParams(hash && !hash.includes("=") ? { at: hash } : hash);
}

function change(values) {
  const next = view();
  for (const [key, value] of Object.entries(values)) value ? next.set(key, value) : next.delete(key);
  return `#${next}`;
}

function filter({ q = "", task, data, fidelity }) {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = ({ dataset: row }, { dataset: board }) =>
    (!task || board.task === task) && (!data || board.data === data) && (!fidelity || row.fidelity === fidelity) &&
    words.every(word => `${row.model} ${board.task} ${board.title}`.toLowerCase().includes(word));
  const boardOf = part => document.getElementById(part.dataset.for);

  for (const board of all(".board")) {
    for (const row of all("[data-model]", board)) row.hidden = !fits(row, board);
    board.hidden = !board.querySelector("[data-model]:not([hidden])");
  }
  for (const part of all("[data-for]")) part.hidden = boardOf(part).hidden;
  for (const matrix of all(".matrix")) {
    const boards = all("th[data-for]:not([hidden])", matrix).map(boardOf);
    const models = new Set(boards.flatMap(board => all("[data-model]:not([hidden])", board)).map(row => row.dataset.model));
    for (const row of all("[data-model]", matrix)) row.hidden = !models.has(row.dataset.model);
    matrix.hidden = !boards.length;
  }
  for (const group of all(".group")) group.hidden = !group.querySelector(".item:not([hidden])");
  document.getElementById("nothing").hidden = all(".board").some(board => !board.hidden);
}

function sort(choices) {
  for (const heading of all("th[aria-sort]")) heading.ariaSort = null;
  for (const [body, rows] of unsorted) if (rows.some((row, index) => row !== body.rows[index])) body.append(...rows);
  for (const [id, column, way] of choices.map(choice => choice.split(":"))) {
    const table = document.getElementById(id)?.querySelector("table"), heading = table?.rows[0].cells[column];
    if (!heading) continue;
    const sign = way === "down" ? -1 : 1;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => {
      const [x, y] = [a, b].map(row => row.cells[column]);
      if (!("value" in x.dataset)) return sign * x.textContent.localeCompare(y.textContent);
      // Cells with no value stay last, in either direction.
      return !x.dataset.value - !y.dataset.value || sign * (x.dataset.value - y.dataset.value);
    }));
  }
}

const sorted = () => view().get("sort")?.split(" ") ?? [];

function show(values) {
  if (values) history.replaceState(null, "", change(values));
  filter(Object.fromEntries(view()));
  sort(sorted());
}

function open() {
  const values = view();
  for (const field of form.elements) {
    if (field.type === "checkbox") field.checked = values.has(field.name);
    else field.value = values.get(field.name) ?? "";
  }
  show();
  document.getElementById(values.get("at"))?.scrollIntoView();
}

form.hidden = false;
form.onsubmit = event => event.preventDefault();
form.oninput = ({ target }) => show({ at: "", [target.name]: target.type === "checkbox" ? target.checked : target.value });
for (const button of all("button.sort")) {
  button.onclick = () => {
    const heading = button.parentElement, { id } = heading.closest(".board");
    const others = sorted().filter(choice => !choice.startsWith(`${id}:`));
    const way = heading.ariaSort === "ascending" ? "down" : "up";
    show({ at: id, sort: [...others, `${id}:${heading.cellIndex}:${way}`].join(" ") });
  };
}
for (const link of all('a[href^="#"]')) {
  link.onclick = event => {
    event.preventDefault();
    const at = link.hash.slice(1);
    history.pushState(null, "", change({ at }));
    document.getElementById(at).scrollIntoView();
    document.getElementById(at).querySelector("a").focus();
  };
}
addEventListener("hashchange", open);
open();
