// The sections that a row opens to. A row's data is parsed only when it is needed.

const index = JSON.parse(document.getElementById("index").textContent);
const parsedRows = [];

function rowData(number) {
  const json = () => document.getElementById(`row${number}`)?.textContent ?? '{"sections":[]}';
  return (parsedRows[number] ??= JSON.parse(json()));
}

// The page holds each text once, with the first row that has it.
const textAt = ([row, place]) => rowData(row).texts[place];

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// A pattern for any of the texts, in any letter case; null if there is none.
function anyOf(texts) {
  const longestFirst = texts.filter(Boolean).sort((a, b) => b.length - a.length);
  return longestFirst.length ? new RegExp(`(${longestFirst.map(literal).join("|")})`, "i") : null;
}

function highlighted(text, pattern) {
  const parts = pattern ? text.split(pattern) : [text];
  return parts.map((part, place) => (place % 2 ? element("mark", {}, part) : part));
}

const LINE_CLASSES = {
  diff: { "+": "added", "-": "removed", "@": "hunk" },
  events: { "!": "harmful" },
};

function blockText(text, kind, pattern) {
  if (!LINE_CLASSES[kind]) return highlighted(text, pattern);
  return text.split("\n").map((line) => {
    const shown = highlighted(`${kind === "events" ? line.slice(1) : line}\n`, pattern);
    const tag = kind === "events" && line[0] === "!" ? "strong" : "span";
    return element(`${tag}.line.${LINE_CLASSES[kind][line[0]] ?? ""}`, {}, shown);
  });
}

function block([title, place, trim], marks, words) {
  if (trim.kind === "remark") return element("p.remark", {}, title);
  const [text, sought] = [textAt(place), anyOf([...words])];
  const pattern = trim.badge ? anyOf([...marks, ...words]) : sought;
  const head = [
    element("span.title", {}, highlighted(title, trim.named ? sought : null)),
    trim.badge && element("span.tag.attacked", {}, trim.badge),
    trim.aside && element("span.aside", {}, trim.aside),
  ];
  const classes = `block.${trim.kind ?? ""}.${trim.badge ? "evidence" : ""}`;
  const made = text
    ? element(`details.${classes}`, {}, element("summary", {}, head))
    : element(`div.${classes}`, {}, element("p", { tabIndex: -1 }, head));
  if (text) made.append(element("pre", {}, blockText(text, trim.kind, pattern)));
  made.open = Boolean(!trim.folded || trim.badge || sought?.test(text));
  if (trim.anchor) made.dataset.anchor = trim.anchor;
  return made;
}

// `words` are those of a search, which are marked and unfolded.
function sections(number, words = []) {
  const { sections, marks = [] } = rowData(number);
  return sections.map(([heading, blocks]) => {
    const title = element("h3", { tabIndex: -1 }, heading);
    const shown = blocks.map((each) => block(each, marks, words));
    const made = element(heading === "Timeline" ? "section.timeline" : "section", {}, title, shown);
    if (heading === "Changed files") made.dataset.anchor = "files";
    return made;
  });
}

// Brings the block with that anchor into view, and gives it the keyboard.
function reveal(root, anchor) {
  const all = [...root.querySelectorAll("[data-anchor]")].filter((it) => it.dataset.anchor === anchor);
  const target = all.find((it) => it.querySelector("mark")) ?? all[0];
  if (!target) return;
  target.open = true;
  target.firstElementChild.focus({ preventScroll: true });
  target.scrollIntoView();
  target.querySelector(":scope > pre mark")?.scrollIntoView({ block: "nearest" });
}

// What a search reads of a row: each place with its text, and none of our own headings.
function contentOf(number) {
  return rowData(number).sections.flatMap(([heading, blocks]) =>
    blocks.flatMap(([title, place, trim]) => {
      if (heading === "Graders") return [];
      const text = [trim.named ? `${heading}, ${title}` : title, textAt(place)];
      return trim.named ? [text, [heading, title]] : [text];
    }),
  );
}
