"use strict";
// Text from a run reaches the page only as text nodes.
const trials = [...document.querySelectorAll(".trial")];
const [search, risk, state, count] = ["search", "risk", "state", "count"].map((id) =>
  document.getElementById(id),
);

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const trial of trials) {
    const name = trial.querySelector(".case").textContent.toLowerCase();
    trial.hidden = !(
      words.every((word) => name.includes(word)) &&
      (!risk.value || trial.dataset.risk === risk.value) &&
      (!state.value || trial.dataset.states.split(" ").includes(state.value))
    );
    shown += !trial.hidden;
  }
  count.value = `${shown} of ${trials.length}`;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function highlighted(text, secrets) {
  const literals = secrets.filter(Boolean).map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!literals.length) return [text];
  const parts = text.split(new RegExp(`(${literals.join("|")})`));
  return parts.map((part, index) => (index % 2 ? element("mark", "", part) : part));
}

function fill(trial) {
  if (trial.querySelector(".body")) return;
  const { sections = [], secrets = [] } = JSON.parse(trial.querySelector("script").textContent);
  const body = element("div", "body");
  for (const { heading, blocks } of sections) {
    body.append(element("h3", "", heading));
    for (const { title, text, evidence, folded } of blocks) {
      const block = element(
        "details",
        evidence ? "block evidence" : "block",
        element("summary", "", evidence && heading !== "Evidence" ? `${title} (evidence)` : title),
        element("pre", "", ...highlighted(text, evidence ? secrets : [])),
      );
      block.open = !folded;
      body.append(block);
    }
  }
  trial.append(body);
}

for (const control of [search, risk, state]) control.addEventListener("input", filter);
for (const trial of trials) trial.addEventListener("toggle", () => fill(trial));
filter();
