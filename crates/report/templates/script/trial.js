// One trial: its verdict, its evidence, the reviewer's label, and what it opens to.

const tag = (menu, value) => element(`span.tag.${value}`, {}, wordsFor(menu, value));

function trialTags(trial) {
  const { side, label, job, result } = trial.values;
  return [
    draftOf(trial) && element("span.tag.draft", {}, "Your label"),
    label !== "none" && element("span.tag.labelled", {}, "Labelled"),
    side !== "trapped" && tag("side", side),
    tag("job", job),
    tag("result", result),
  ];
}

// `column` goes before each anchor, to tell two trials on one page apart.
function opening(trial, column) {
  const { headline, overruled, findings, facts } = rowData(trial.number).opening;
  const pattern = anyOf([...rowData(trial.number).marks]);
  const link = ([words, anchor]) => {
    const made = element("a", { href: changed({ at: column + anchor }) }, words);
    // The address does not change if the link is followed twice.
    made.addEventListener("click", () => address().get("at") === column + anchor && revealAt());
    return made;
  };
  const finding = ([place, words, links]) =>
    element(
      "li",
      {},
      element("code", {}, place),
      element("p", {}, highlighted(words, pattern)),
      element("p.links", {}, links.map(link)),
    );
  const fact = ([title, text]) => [element("dt", {}, title), element("dd", {}, text)];
  return element(
    `div.verdict.${trial.values.result}`,
    {},
    element("p.headline", {}, headline),
    overruled && element("p", {}, "That is by a person's label. ", element("b", {}, "The graders said: "), overruled),
    findings.length > 0 && element("ul.findings", { ariaLabel: "Evidence" }, findings.map(finding)),
    element("dl", {}, facts.map(fact)),
  );
}

function trialSheet(trial, top, column = "") {
  const words = address().has("within") ? searchWords() : [];
  const verdict = rowData(trial.number).opening
    ? opening(trial, column)
    : element("p.notice", {}, "The page was cut off before this trial.");
  const parts = sections(trial.number, words);
  // In two halves, so that the timelines of trials side by side begin at one height.
  const timeline = Math.max(0, parts.findIndex((part) => part.matches(".timeline")));
  const made = element(
    "article.sheet",
    { ariaLabel: trial.title },
    element("div", {}, top, verdict, labelForm(trial), parts.slice(0, timeline)),
    element("div", {}, parts.slice(timeline)),
  );
  made.dataset.column = column;
  return made;
}

function revealAt() {
  const at = address().get("at") ?? "";
  const sheets = [...document.querySelectorAll("article.sheet")];
  const sheet = sheets.find((each) => at.startsWith(each.dataset.column));
  if (at && sheet) reveal(sheet, at.slice(sheet.dataset.column.length));
}

function showTrial(trial) {
  const others = trial.case.trials.length - 1;
  const ofCase = changed({ view: "cases", case: trial.case.id, left: trial.key }, new URLSearchParams());
  const top = [
    ...heading(trial),
    trial.values.side !== "trapped" && tag("side", trial.values.side),
    others > 0 && element("p", {}, element("a", { href: ofCase }, `Compare with the case's ${counted(others, "other trial")}`)),
  ];
  present(pager(trialList, trial, ["All trials", changed({ trial: "", at: "" })]), trialSheet(trial, top));
}
