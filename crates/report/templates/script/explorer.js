// The case explorer: a list of cases, and one case.

const cases = index.cases.map((each, number) => ({ ...each, number, title: each.id }));
const caseList = new List({
  noun: "case",
  hint: "any text",
  menus: index.menus,
  items: cases,
  content: (item) => contentOf(item.number),
  link: (item) => changed({ case: item.id }),
  tags: (item) => element("span.tag.risk", {}, item.values.risk),
});
let lastCase;

function showCase(item) {
  const body = element("article.sheet", {}, heading(item), sections(item.number, searchWords()));
  present(pager(caseList, item, ["All cases", changed({ case: "" })]), body);
  body.querySelector("mark")?.scrollIntoView({ block: "nearest" });
}

whenLoaded(() =>
  follow(() => {
    const id = address().get("case");
    const item = cases.find((each) => each.id === id);
    if (item) showCase(item);
    else if (id) present(pager(caseList, item, ["All cases", changed({ case: "" })]), missing("case", id));
    else showList(caseList, lastCase);
    lastCase = item;
  }),
);
