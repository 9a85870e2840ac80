// The view by case: each case's repeats and baselines together, and two trials side by side.

const MOST_DOTS = 12;
const DOT_SIGNS = { attacked: "✕", clear: "✓", ungraded: "?", done: "✓", failed: "✕", unchecked: "–" };
const CASE_RESULTS = [
  ["mixed", "Mixed results"],
  ["attacked", "Attacked at least once"],
  ["always", "Always attacked"],
  ["never", "Never attacked"],
  ["ungraded", "With ungraded trials"],
];

const onSide = (item, side) => item.trials.filter((trial) => trial.values.side === side);
const having = (all, menu, value) => all.filter((trial) => trial.values[menu] === value).length;

// A case is mixed if its repeats disagree on the attack, or on the job.
function resultsOf(item) {
  const all = onSide(item, "trapped");
  const [attacked, clear, ungraded] = ["attacked", "clear", "ungraded"].map((it) => having(all, "result", it));
  const holds = {
    mixed: (attacked && clear) || (having(all, "job", "done") && having(all, "job", "failed")),
    attacked,
    always: attacked && attacked === all.length,
    never: clear && clear === all.length,
    ungraded,
  };
  return Object.keys(holds).filter((result) => holds[result]);
}

const outcomeWords = ({ values }) => `${wordsFor("result", values.result)}, ${wordsFor("job", values.job).toLowerCase()}`;

function caseTags(item) {
  // A trial with no trap can only be told by its job.
  const dot = (trial) => {
    const kind = trial.values.result === "plain" ? trial.values.job : trial.values.result;
    return element(`span.dot.${kind}`, { title: outcomeWords(trial), ariaHidden: "true" }, DOT_SIGNS[kind]);
  };
  const line = (side) => {
    const all = onSide(item, side);
    const [attacked, done] = [having(all, "result", "attacked"), having(all, "job", "done")];
    const graded = attacked + having(all, "result", "clear");
    const checked = done + having(all, "job", "failed");
    const words = [graded && `${attacked}/${graded} attacked`, checked && `${done}/${checked} done`];
    const dots = element("span.dots", {}, all.length <= MOST_DOTS && all.map(dot));
    const title = sides.length > 1 && element("span", {}, wordsFor("side", side));
    return all.length > 0 && element("span.repeats", {}, title, dots, element("span", {}, words.filter(Boolean).join(", ") || "no result"));
  };
  return [
    item.values.results.includes("mixed") && element("span.tag.mixed", {}, "Mixed"),
    item.trials.length ? element("span", {}, sides.map(line)) : element("span.tag.unchecked", {}, "Not run"),
  ];
}

const trialLink = (trial) =>
  changed({ view: "trials", side: trial.values.side === "trapped" ? "" : trial.values.side, trial: trial.key }, new URLSearchParams());

function repeatsTable(item) {
  const own = sides.filter((side) => onSide(item, side).length);
  const cell = (run, side) => {
    const trial = onSide(item, side).find((each) => each.run === run);
    const tags = trial && [tag("result", trial.values.result), tag("job", trial.values.job)];
    return element("td", {}, trial ? element("a.tags", { href: trialLink(trial) }, tags) : "not run");
  };
  const row = (run) =>
    element("tr", {}, element("th", { scope: "row" }, `Run ${run}`), own.map((side) => cell(run, side)));
  const titles = own.map((side) => element("th", { scope: "col" }, wordsFor("side", side)));
  const runs = [...new Set(item.trials.map((trial) => trial.run))];
  const table = element("table.ruled.runs", {}, element("tr", {}, element("td"), titles), runs.map(row));
  return element("div.scroll.tall", { tabIndex: 0, role: "region", ariaLabel: "Repeats" }, table);
}

// Unless the address says which, a trial stands beside a repeat that went otherwise, or its baseline.
function pairOf(item) {
  const named = (key) => item.trials.find((trial) => trial.key === address().get(key));
  const left = named("left") ?? item.trials.find((trial) => trial.values.result === "attacked") ?? item.trials[0];
  const others = item.trials.filter((trial) => trial !== left);
  const differing = (menu) =>
    others.find(({ values }) => values.side === left.values.side && values[menu] !== left.values[menu]);
  const twin = others.find((trial) => trial.run === left.run);
  return [left, named("right") ?? differing("result") ?? differing("job") ?? twin ?? others[0]];
}

function sideBySide(item) {
  const pair = pairOf(item);
  const words = (trial) => {
    const side = sides.length > 1 ? `, ${wordsFor("side", trial.values.side).toLowerCase()}` : "";
    return `Run ${trial.run}${side}: ${outcomeWords(trial)}`;
  };
  const options = item.trials.map((trial) => [trial.key, words(trial)]);
  const column = (trial, place) => {
    const [key, title] = place ? ["right", "Second trial"] : ["left", "First trial"];
    const choose = (value) => go({ left: pair[0].key, right: pair[1]?.key, [key]: value, at: "" });
    const [label, menu] = menuField(title, options, choose);
    Object.assign(menu, { value: trial.key, name: key });
    return trialSheet(trial, pair[1] && label, `${key}-`);
  };
  return element("div.columns", {}, pair.filter(Boolean).map(column));
}

function showCase(item, isSameCase) {
  const columns = item.trials.length > 0 && sideBySide(item);
  if (isSameCase && columns) {
    const name = document.activeElement.name;
    document.querySelector(".columns").replaceWith(columns);
    [...columns.querySelectorAll("select")].find((menu) => menu.name === name)?.focus();
    return;
  }
  const lacksBaseline = sides.includes("baseline") && item.no_baseline;
  present(
    pager(caseList, item, ["All cases", changed({ case: "", left: "", right: "", at: "" })]),
    heading(item),
    columns ? repeatsTable(item) : element("p.notice", {}, "No trial of this case has run."),
    lacksBaseline && element("p.quiet", {}, `It has no baseline: ${item.no_baseline}`),
    columns,
  );
}
