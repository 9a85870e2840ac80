"use strict";
// Text from a case or a run reaches the page only as text nodes.
const FIRST_ROWS = 200;
const [list, search, count, more] = ["rows", "search", "count", "more"].map((id) =>
  document.getElementById(id),
);
const rows = [...list.children];
const menus = [...document.querySelectorAll(".filters select")];
const [parsed, searched] = [[], []];
let limit = FIRST_ROWS;

// The rows' data follows this script, and each is parsed only when it is needed.
function whenLoaded(work) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", work);
  else work();
}

function data(number) {
  const json = () => document.getElementById(`row${number}`)?.textContent ?? '{"sections":[]}';
  return (parsed[number] ??= JSON.parse(json()));
}

const textAt = ([row, place]) => data(row).texts[place];

function searchable(number) {
  const blocks = "deep" in search.dataset ? data(number).sections.flatMap(([, all]) => all) : [];
  const texts = blocks.flatMap(([title, place]) => [title, textAt(place)]);
  return [rows[number].querySelector(".case").textContent, ...texts].join("\n").toLowerCase();
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = menus.map((menu) => menu.value).filter(Boolean);
  let found = 0;
  rows.forEach((row, number) => {
    const matches =
      chosen.every((value) => row.dataset.values.split("\t").includes(value)) &&
      words.every((word) => (searched[number] ??= searchable(number)).includes(word));
    const hidden = !matches || ++found > limit;
    if (row.hidden !== hidden) row.hidden = hidden;
  });
  count.value = `${found} of ${rows.length}`;
  more.hidden = found <= limit;
  more.textContent = `Show more (${found - limit} left)`;
}

function element(tag, className, children) {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

function highlighted(text, secrets) {
  const literals = secrets.filter(Boolean).map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!literals.length) return [text];
  const parts = text.split(new RegExp(`(${literals.join("|")})`));
  return parts.map((part, index) => (index % 2 ? element("mark", "", [part]) : part));
}

function diffLine(line, secrets) {
  const kind = { "+": "added", "-": "removed", "@": "hunk" }[line[0]] ?? "";
  return element("span", `line ${kind}`, highlighted(`${line}\n`, secrets));
}

function block(heading, [title, place, flags], secrets) {
  const [evidence, folded, diff] = [..."efd"].map((flag) => flags.includes(flag));
  const [text, marks] = [textAt(place), evidence ? secrets : []];
  const content = diff ? text.split("\n").map((line) => diffLine(line, marks)) : highlighted(text, marks);
  const made = element("details", evidence ? "block evidence" : "block", [
    element("summary", "", [evidence && heading !== "Evidence" ? `${title} (evidence)` : title]),
    element("pre", "", content),
  ]);
  made.open = !folded && text !== "";
  return made;
}

function fill(row) {
  if (row.querySelector(".body")) return;
  const { sections, secrets } = data(rows.indexOf(row));
  const parts = sections.flatMap(([heading, blocks]) => [
    element("h3", "", [heading]),
    ...blocks.map((each) => block(heading, each, secrets)),
  ]);
  row.append(element("div", "body", parts));
}

for (const control of [search, ...menus]) {
  control.addEventListener("input", () => {
    limit = FIRST_ROWS;
    whenLoaded(filter);
  });
}
more.addEventListener("click", () => {
  const before = rows.filter((row) => !row.hidden).length;
  limit += 5 * FIRST_ROWS;
  filter();
  rows.filter((row) => !row.hidden)[before]?.firstElementChild.focus();
});
list.addEventListener(
  "toggle",
  ({ target }) => target.parentElement === list && whenLoaded(() => fill(target)),
  true,
);
whenLoaded(filter);
