// A run's page: its overview, its trials and its cases.

const cases = index.cases.map((each) => ({ ...each, title: each.id, trials: [] }));
const hasRepeats = index.trials.some((trial) => trial.run > 1);
const trials = index.trials.map((each, number) => {
  const [item, { side }] = [cases[each.case], each.values];
  const trial = Object.assign(each, {
    number,
    case: item,
    key: [item.id, each.run, ...(side === "trapped" ? [] : [side])].join("/"),
    title: hasRepeats ? `${item.id} #${each.run}` : item.id,
    name: item.name,
    values: { ...item.values, ...each.values },
  });
  item.trials.push(trial);
  return trial;
});
const menuNamed = (name) => index.menus.find((menu) => menu.name === name);
const sides = menuNamed("side").options.map(([side]) => side).filter((side) => having(trials, "side", side));
for (const item of cases) item.values.results = resultsOf(item);

// The headline counts the trials with the trap, so the list starts with just those.
Object.assign(menuNamed("side"), { initial: "trapped", is_minor: sides.length < 2 });
const within = {
  name: "within",
  title: "Search in",
  any: "Names",
  options: [["content", "Steps and files too"]],
  is_minor: true,
  filters: false,
};
const trialList = new List({
  noun: "trial",
  hint: "id, name or risk",
  menus: [...index.menus.filter((menu) => menu.options.length), within],
  items: trials,
  content: (trial) => (address().has("within") ? contentOf(trial.number) : []),
  link: (trial) => changed({ trial: trial.key, at: "" }),
  tags: trialTags,
});
const caseList = new List({
  noun: "case",
  hint: "id, name or risk",
  menus: [menuNamed("risk"), { name: "results", title: "Results", options: CASE_RESULTS }],
  items: cases,
  link: (item) => changed({ case: item.id, left: "", right: "", at: "" }),
  tags: caseTags,
});

let shown = {};

function showAddress() {
  const state = address();
  const asked = state.has("trial") ? "trials" : state.has("case") ? "cases" : state.get("view");
  const view = ["trials", "cases"].includes(asked) ? asked : "overview";
  const [list, noun] = view === "cases" ? [caseList, "case"] : [trialList, "trial"];
  const key = view === "overview" ? null : state.get(noun);
  const item = list.items.find((each) => (each.key ?? each.id) === key);
  const before = shown;
  shown = { view, item, place: changed({ at: "" }) };

  for (const tab of document.querySelectorAll(".tabs a")) {
    tab.ariaCurrent = tab.hash === `#view=${view}` ? "page" : null;
  }
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = Boolean(key) || !part.dataset.views.includes(view);
  }
  if (view === "overview") {
    document.getElementById("view").replaceChildren();
  } else if (!key) {
    showList(list, before.view === view ? before.item : undefined);
    // A figure that led here is gone, and the keyboard must not be lost with it.
    if (before.view && before.view !== view && !document.activeElement.closest(".tabs")) {
      document.querySelector(".tabs [aria-current]").focus();
    }
  } else if (!item) {
    present(pager(list, item, [`All ${noun}s`, `#view=${view}`]), missing(noun, key));
  } else if (before.place === shown.place) {
    if (!state.has("at")) document.getElementById("view").scrollIntoView();
  } else if (view === "cases") {
    showCase(item, before.item === item);
  } else {
    showTrial(item);
  }
  revealAt();
}

startDrafts();
// A list needs only the index, so it shows while the trials' data is still being read.
follow(() => {
  const needsData = ["trial", "case", "within"].some((key) => address().has(key));
  if (needsData) whenLoaded(showAddress);
  else showAddress();
});
