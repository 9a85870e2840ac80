// Sorts the leaderboard's tables. The address holds each table's column, after `-` if it descends.

const slug = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");

// A share is given as its two counts. A cell with no number has none, and goes last.
function sortValue(cell) {
  const [count, total = 1] = cell.dataset.sort?.split("/") ?? [parseFloat(cell.textContent)];
  return count / total;
}

function sortable(table) {
  const key = slug(table.parentElement.ariaLabel).split("-")[0];
  const [head, ...ranked] = table.rows;
  const titles = [...head.cells].map((cell) => cell.firstChild?.textContent ?? "");
  const names = titles.map(slug);
  const isNumeric = (place) => place > 0 && ranked.some((row) => !isNaN(sortValue(row.cells[place])));
  const options = [["", "Rank"]];
  [...head.cells].forEach((cell, place) => {
    if (place > 0 && !isNumeric(place)) return;
    const [up, down] = place ? [names[place], `-${names[place]}`] : ["", ""];
    const onclick = () => go({ [key]: address().get(key) === down ? up : down });
    cell.append(element("button", { onclick }, [...cell.childNodes]));
    if (place) options.push([down, `${titles[place]}, highest first`], [up, `${titles[place]}, lowest first`]);
  });
  // A phone shows no row of headings for such a table.
  const [field, menu] = menuField("Sort by", options, (value) => go({ [key]: value }));
  if (table.matches(".stacked")) table.parentElement.before(element("div.narrow", {}, field));

  return () => {
    const chosen = address().get(key) ?? "";
    const place = Math.max(0, names.indexOf(chosen.replace(/^-/, "")));
    const sign = place && chosen.startsWith("-") ? -1 : 1;
    const value = (row) => sign * sortValue(row.cells[place]);
    const order = (a, b) => isNaN(value(a)) - isNaN(value(b)) || value(a) - value(b) || 0;
    head.parentElement.append(...(place ? [...ranked].sort(order) : ranked));
    [...head.cells].forEach((cell, own) => {
      cell.ariaSort = own !== place ? null : sign < 0 ? "descending" : "ascending";
    });
    menu.value = place ? chosen : "";
  };
}

const sorters = [...document.querySelectorAll("table.sortable")].map(sortable);
follow(() => sorters.forEach((sort) => sort()));
