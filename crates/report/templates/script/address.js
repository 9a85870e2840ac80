"use strict";
// What a page shows is a function of its address, so that a link, a reload and Back all work.
// Text from a case or a run reaches the page only as text nodes.

const address = () => new URLSearchParams(location.hash.slice(1));

// The address with some keys changed. An empty value removes its key.
function changed(changes, state = address()) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) state.set(key, value);
    else state.delete(key);
  }
  return `#${state}`.replaceAll("%2F", "/");
}

// `replaces` is for typing, which must not leave a step for Back with each letter.
function go(changes, replaces = false) {
  if (replaces) location.replace(changed(changes));
  else location.hash = changed(changes);
}

function follow(show) {
  addEventListener("hashchange", show);
  show();
}

// The rows' data follows the script.
function whenLoaded(work) {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", work);
  else work();
}

// `name` is a tag and its classes, as in "p.quiet".
function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(2)) if (child) made.append(child);
  return made;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A menu with its title. The browser must not fill it in on Back, since the address does.
function menuField(title, options, onChoice) {
  const choices = options.map(([value, words]) => new Option(words, value));
  const menu = element("select", { autocomplete: "off", ariaLabel: title }, choices);
  menu.addEventListener("change", () => onChoice(menu.value));
  return [element("label.field", {}, title, menu), menu];
}
