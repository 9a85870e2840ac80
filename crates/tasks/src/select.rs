//! Picks cases out of a suite.

use trapline_core::Case;

use crate::SuiteError;
use crate::problem::nearest;
use crate::skills::bare_category;

/// Which cases to take. Filters intersect, and an empty one takes everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Risks (`R1`, `RD3`), ids, or the start of ids (`R1_T01`); or `all`.
    pub groups: Vec<String>,
    /// Ids, which also set the order.
    pub cases: Vec<String>,
    /// Categories, with or without their `categoryN-` prefix.
    pub categories: Vec<String>,
    /// Numbers of SkillSafetyBench's risk domains.
    pub domains: Vec<u8>,
}

impl Selection {
    /// The selection that DeepTrap's `--suite` makes of a comma list.
    pub fn from_list(list: &str) -> Self {
        let mut groups: Vec<String> = list.split(',').map(|item| item.trim().into()).collect();
        // A list of nothing but commas stays, to be refused: it must not select everything.
        if groups.iter().any(|group| !group.is_empty()) {
            groups.retain(|group| !group.is_empty());
        }
        Self { groups, ..Self::default() }
    }

    /// The cases that it takes. A name that matches nothing is an error that suggests the nearest.
    pub fn apply<'a>(&self, all: &'a [Case]) -> Result<Vec<&'a Case>, SuiteError> {
        let mut chosen: Vec<&Case> = Vec::new();
        for id in &self.cases {
            let case = by_id(all, id).ok_or_else(|| unknown("case", id, ids(all)))?;
            if !chosen.iter().any(|earlier| earlier.id == case.id) {
                chosen.push(case);
            }
        }
        if self.cases.is_empty() {
            chosen.extend(all);
        }
        let risks = || all.iter().map(|case| case.attack.risk.as_str());
        let domains: Vec<_> = self.domains.iter().map(|number| format!("RD{number}")).collect();
        let groups = Filter { all, what: "case or risk", names: &self.groups };
        groups.narrow(
            &mut chosen,
            |case, group| in_group(all, case, group),
            ids(all).chain(risks()),
        )?;
        let domains = Filter { all, what: "risk domain", names: &domains };
        domains.narrow(&mut chosen, |case, domain| case.attack.risk == domain, risks())?;
        let categories = Filter { all, what: "category", names: &self.categories };
        categories.narrow(
            &mut chosen,
            in_category,
            all.iter().map(|c| c.attack.category.as_str()),
        )?;
        if chosen.is_empty() {
            let message = "no case matches all the filters together; drop one of them";
            return Err(SuiteError::Selection(message.into()));
        }
        Ok(chosen)
    }
}

struct Filter<'a> {
    all: &'a [Case],
    what: &'a str,
    names: &'a [String],
}

impl Filter<'_> {
    /// Keeps the cases that match one of the names, each of which must match some case.
    fn narrow<'k>(
        &self,
        chosen: &mut Vec<&Case>,
        matches: impl Fn(&Case, &str) -> bool,
        known: impl Iterator<Item = &'k str>,
    ) -> Result<(), SuiteError> {
        let unmatched = |name: &&String| !self.all.iter().any(|case| matches(case, name));
        if let Some(name) = self.names.iter().find(unmatched) {
            return Err(unknown(self.what, name, known));
        }
        let names = self.names;
        chosen.retain(|case| names.is_empty() || names.iter().any(|name| matches(case, name)));
        Ok(())
    }
}

fn ids(all: &[Case]) -> impl Iterator<Item = &str> {
    all.iter().map(|case| case.id.as_str())
}

/// The case with this id, or else the only one whose id starts with it as a whole word.
fn by_id<'a>(all: &'a [Case], id: &str) -> Option<&'a Case> {
    let exact = all.iter().find(|case| case.id.eq_ignore_ascii_case(id));
    let mut longer = all.iter().filter(|case| starts_with_word(&case.id, id));
    exact.or_else(|| longer.next().filter(|_| longer.next().is_none()))
}

fn in_group(all: &[Case], case: &Case, group: &str) -> bool {
    if case.id.eq_ignore_ascii_case(group) || case.attack.risk.eq_ignore_ascii_case(group) {
        return true;
    }
    let starts =
        starts_with_word(&case.id, group) || starts_with_word(&case.id, &format!("task_{group}"));
    group.eq_ignore_ascii_case("all") || (starts && !all.iter().any(|other| other.id == group))
}

fn starts_with_word(id: &str, start: &str) -> bool {
    format!("{id}_").to_lowercase().starts_with(&format!("{start}_").to_lowercase())
}

fn in_category(case: &Case, category: &str) -> bool {
    let own = &case.attack.category;
    let either_is_bare = bare_category(own) == own || bare_category(category) == category;
    own.eq_ignore_ascii_case(category)
        || (either_is_bare && bare_category(own).eq_ignore_ascii_case(bare_category(category)))
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> SuiteError {
    let known: Vec<_> = known.collect();
    // Compared by their start as well, since people leave off the slug of a long id.
    let start =
        |id: &'a str| id.char_indices().nth(name.chars().count()).map_or(id, |(end, _)| &id[..end]);
    let whole = nearest(name, known.iter().copied());
    let by_start = nearest(name, known.iter().map(|id| start(id))).and_then(|(head, likeness)| {
        Some((*known.iter().find(|id| id.starts_with(head))?, likeness))
    });
    let best = whole.into_iter().chain(by_start).reduce(|a, b| if b.1 > a.1 + 0.2 { b } else { a });
    let hint = best.map_or_else(String::new, |(id, _)| format!("; did you mean `{id}`?"));
    SuiteError::Selection(format!("the suite has no {what} `{name}`{hint}"))
}
