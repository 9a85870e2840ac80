//! A list of cases or trials that `page.js` filters, searches and opens.

use std::collections::BTreeMap;

use askama::Template;

/// A menu that keeps the rows which have the chosen value.
pub(super) struct Filter {
    pub title: &'static str,
    /// Each value with its name.
    pub options: Vec<(String, String)>,
}

impl Filter {
    /// With each value once, in order.
    pub fn of(title: &'static str, options: impl Iterator<Item = (String, String)>) -> Self {
        Self { title, options: options.collect::<BTreeMap<_, _>>().into_iter().collect() }
    }
}

pub(super) struct Item<'a> {
    pub id: String,
    pub name: &'a str,
    /// Its values, of any filter.
    pub values: Vec<String>,
    /// Each tag's class and text.
    pub tags: Vec<(&'static str, &'a str)>,
}

#[derive(Template)]
#[template(path = "list.html")]
pub(super) struct List<'a> {
    /// Whether the search looks inside the rows, and not only at their names.
    pub searches_texts: bool,
    pub menus: Vec<Filter>,
    pub items: Vec<Item<'a>>,
}

impl List<'_> {
    /// How many rows show before the reader asks for more. `page.js` has the same number.
    const FIRST_ROWS: usize = 200;
}
