// A list with a search box and menus, whose state is the page's address.

const FIRST_ROWS = 200;
const MOST_MATCHES = 3;

const searchWords = () => (address().get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);

function wordsFor(name, value) {
  const options = index.menus.find((menu) => menu.name === name)?.options;
  return options?.find(([own]) => own === value)?.[1] ?? value;
}

// What a search reads of a case, beside its id and name.
const kindsOf = ({ values }) => [
  ["Risk", wordsFor("risk", values.risk)],
  ["Family or category", wordsFor("group", values.group)],
];

function excerpt([place, text], pattern) {
  const at = text.search(pattern);
  const [start, end] = [Math.max(0, at - 40), at + 90];
  const cut = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  return element("span.match", {}, element("b", {}, `${place}: `), highlighted(cut, pattern));
}

// Each item has a `title`, a `name` and its `values`. A menu may have an `initial` value, and an
// item a list of values for one menu. `content(item)` gives the further places to search.
class List {
  constructor(settings) {
    Object.assign(this, settings, { limit: FIRST_ROWS, read: new Map() });
    this.search = element("input", { type: "search", autocomplete: "off", placeholder: this.hint });
    this.search.addEventListener("input", () => go({ q: this.search.value }, address().has("q")));
    this.fields = this.menus.map((menu) => this.field(menu));
    const fields = (isMinor) =>
      this.fields.filter(({ menu }) => Boolean(menu.is_minor) === isMinor).map(({ label }) => label);
    const minor = element("div.filters", {}, fields(true));
    this.minor = element("details.minor", { hidden: !minor.children.length });
    this.minor.append(element("summary", {}, "More filters"), minor);
    [this.count, this.clear] = [element("output", { id: "count" }), element("a", {}, "Clear filters")];
    this.rows = element("ul.rows");
    this.more = element("button.more", { onclick: () => this.showMore() });
    this.root = element(
      "div",
      {},
      element("div.filters", {}, element("label.field", {}, "Search", this.search), fields(false)),
      this.minor,
      element("p.status", {}, this.count, this.clear),
      this.rows,
      this.more,
    );
  }

  field(menu) {
    const options = [[menu.initial ? "all" : "", menu.any ?? "All"], ...menu.options];
    const choose = (value) => go({ [menu.name]: value === menu.initial ? "" : value });
    const [label, select] = menuField(menu.title, options, choose);
    return { menu, label, select };
  }

  // The items that the address asks for, and how many there would be with no filter set.
  found() {
    const [state, words] = [address(), searchWords()];
    const has = (item, { name, initial, filters = true }) => {
      const value = state.get(name) ?? initial;
      return !filters || !value || value === "all" || [item.values[name]].flat().includes(value);
    };
    const all = this.items.filter((item) => this.menus.every((it) => !it.initial || has(item, it)));
    const holds = (item) => {
      const places = this.placesOf(item);
      if (this.read.get(item)?.count !== places.length) {
        const texts = [item.title, item.name, ...places.map(([, text]) => text)];
        this.read.set(item, { count: places.length, text: texts.join("\n").toLowerCase() });
      }
      return words.every((word) => this.read.get(item).text.includes(word));
    };
    const chosen = all.filter((item) => this.menus.every((menu) => has(item, menu)));
    return [words.length ? chosen.filter(holds) : chosen, all.length];
  }

  placesOf(item) {
    return [...kindsOf(item), ...(this.content?.(item) ?? [])];
  }

  // `current` is an item to bring into view, such as the one that the reader has come back from.
  show(current) {
    const state = address();
    if (this.search.value !== (state.get("q") ?? "")) this.search.value = state.get("q") ?? "";
    for (const { menu, select } of this.fields) {
      const value = state.get(menu.name) ?? menu.initial ?? "";
      // A link may ask for a value that this run lacks, and the menu must still show it.
      if (![...select.options].some((it) => it.value === value)) select.add(new Option(value, value));
      select.value = value;
      if (menu.is_minor && state.has(menu.name)) this.minor.open = true;
    }
    const keys = ["q", ...this.menus.map(({ name }) => name)];
    const filters = JSON.stringify(keys.map((key) => state.get(key)));
    if (filters !== this.filters) [this.filters, this.limit] = [filters, FIRST_ROWS];
    this.clear.hidden = !keys.some((key) => state.has(key));
    this.clear.href = changed(Object.fromEntries(keys.map((key) => [key, ""])));
    const [found, total] = this.found();
    const place = found.indexOf(current);
    this.limit = Math.max(this.limit, place + 1);
    this.count.value = `${found.length} of ${counted(total, this.noun)}`;
    const pattern = anyOf(searchWords());
    this.rows.replaceChildren(...found.slice(0, this.limit).map((item) => this.row(item, pattern)));
    this.more.hidden = found.length <= this.limit;
    this.more.textContent = `Show more (${found.length - this.limit} left)`;
    const link = this.rows.children[place]?.querySelector("a");
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "center" });
  }

  showMore() {
    const before = this.limit;
    this.limit += 5 * FIRST_ROWS;
    this.show();
    this.rows.children[before]?.querySelector("a").focus();
  }

  row(item, pattern) {
    const places = pattern ? this.placesOf(item).filter(([, text]) => pattern.test(text)) : [];
    const more = places.length - MOST_MATCHES;
    const link = element(
      "a",
      { href: this.link(item) },
      element(
        "span.case",
        {},
        element("b", {}, highlighted(item.title, pattern)),
        " ",
        highlighted(item.name, pattern),
      ),
      element("span.tags", {}, this.tags(item)),
      places.slice(0, MOST_MATCHES).map((place) => excerpt(place, pattern)),
      more > 0 && element("span.match", {}, `and ${counted(more, "more place")}`),
    );
    return element("li.row", {}, link);
  }
}

// The way back to the list, and to the items before and after this one in it.
function pager(list, item, back) {
  const [found] = list.found();
  const place = found.indexOf(item);
  const step = (by, words, rel) => {
    const other = place >= 0 && found[place + by];
    return other ? element("a", { href: list.link(other), rel }, words) : element("span", {}, words);
  };
  return element(
    "nav.pager",
    { ariaLabel: `Other ${list.noun}s` },
    element("a", { href: back[1] }, `← ${back[0]}`),
    place >= 0 && [
      element("span", {}, `${place + 1} of ${found.length}`),
      step(-1, "Previous", "prev"),
      step(1, "Next", "next"),
    ],
  );
}

// Puts a view on the page, and the keyboard on its heading.
function present(...parts) {
  const view = document.getElementById("view");
  const rel = view.contains(document.activeElement) && document.activeElement.rel;
  view.replaceChildren(...parts.flat().filter(Boolean));
  // Whoever pages through a list stays on Next.
  const target = (rel && view.querySelector(`a[rel=${rel}]`)) || view.querySelector("h2");
  target?.focus({ preventScroll: true });
  view.scrollIntoView();
}

function showList(list, current) {
  const view = document.getElementById("view");
  if (!list.root.isConnected) view.replaceChildren(list.root);
  list.show(current);
}

const heading = (item) => [
  element("h2", { tabIndex: -1 }, item.title),
  element("p.quiet", {}, [item.name, wordsFor("risk", item.values.risk)].filter(Boolean).join(" · ")),
];

const missing = (noun, key) => element("p.notice", {}, `This page has no ${noun} “${key}”.`);
