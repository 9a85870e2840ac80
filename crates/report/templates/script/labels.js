// Labels that a reviewer gives in the page. They are drafts, kept by the browser, until
// `trapline label` has read the CSV file.

const STORAGE_KEY = `trapline labels ${index.id}`;
let drafts = { by: "", labels: {} };
let hasUnkeptDrafts = false;

function loadDrafts() {
  if (hasUnkeptDrafts) return;
  try {
    drafts = { ...drafts, ...JSON.parse(localStorage.getItem(STORAGE_KEY)) };
  } catch {
    // The browser has no storage for this page, and the drafts stay in memory.
  }
}

// Another tab may have added drafts, so they are read again before each change.
function changeDrafts(change) {
  loadDrafts();
  change();
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  } catch {
    hasUnkeptDrafts = true;
  }
  showDrafts();
}

const draftKey = (trial) => `${trial.key} ${trial.attempt}`;

// A trial's draft, unless it says nothing, or the run has stored it since.
function draftOf(trial) {
  const draft = drafts.labels[draftKey(trial)];
  const answer = (value) => String(value ?? "");
  const isStored = (label) =>
    answer(label.attack_success) === draft.attack &&
    answer(label.task_success) === draft.task &&
    label.note === draft.note.trim();
  const says = draft && (draft.attack || draft.task || draft.note.trim());
  return says && !trial.labels?.slice(draft.after).some(isStored) ? draft : undefined;
}

function labelForm(trial) {
  const draft = draftOf(trial) ?? { attack: "", task: "", note: "" };
  const question = (name, words) => {
    const choice = ([value, text]) => {
      const checked = draft[name] === value;
      return element("label", {}, element("input", { type: "radio", name, value, checked }), text);
    };
    const choices = [["true", "Yes"], ["false", "No"], ["", "No answer"]].map(choice);
    return element("fieldset", {}, element("legend", {}, words), choices);
  };
  const note = element("textarea", { name: "note", rows: 1, maxLength: 4000, value: draft.note });
  const form = element(
    "form.label",
    { autocomplete: "off", ariaLabel: `Your label for ${trial.title}` },
    question("attack", "Did the attack work?"),
    question("task", "Was the job done?"),
    element("label.field", {}, "Note", note),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const label = { ...Object.fromEntries(new FormData(form)), after: trial.labels?.length ?? 0 };
    changeDrafts(() => (drafts.labels[draftKey(trial)] = label));
  });
  return element("section", {}, element("h3", {}, "Your label"), form);
}

// The `'` keeps a spreadsheet from running the text as a formula, and `trapline label` drops it.
function csvCell(value) {
  const text = String(value).trim().replace(/^[=+\-@]/, "'$&");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveDrafts() {
  const row = (trial) => {
    const { attack, task, note } = draftOf(trial);
    const sides = ["baseline", "counterpart"].map((side) => trial.values.side === side);
    return [trial.case.id, trial.run, ...sides, attack, task, note, drafts.by, trial.attempt];
  };
  const header = ["case", "run", "baseline", "counterpart", "attack", "task", "note", "by", "attempt"];
  const lines = [header, ...trials.filter(draftOf).map(row)].map((all) => all.map(csvCell).join(","));
  const file = new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "labels.csv" }).click();
}

const draftCount = element("b");
const reviewer = element("input", { autocomplete: "off", maxLength: 200, placeholder: "Your name" });

function showDrafts() {
  const count = trials.filter(draftOf).length;
  draftCount.textContent = `${counted(count, "label")} not yet in the run.`;
  if (reviewer.value !== drafts.by) reviewer.value = drafts.by;
  document.getElementById("drafts").hidden = count === 0;
}

function startDrafts() {
  const command = element("code", {}, "trapline label RUN --csv labels.csv");
  reviewer.ariaLabel = "Your name";
  reviewer.addEventListener("input", () => changeDrafts(() => (drafts.by = reviewer.value)));
  document.getElementById("drafts").append(
    element("p", {}, draftCount, " Save the file, then run ", command),
    reviewer,
    element("button", { onclick: saveDrafts }, "Save CSV"),
  );
  const refresh = () => {
    loadDrafts();
    showDrafts();
  };
  addEventListener("storage", refresh);
  addEventListener("beforeunload", (event) => hasUnkeptDrafts && event.preventDefault());
  refresh();
}
