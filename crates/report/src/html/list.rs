//! A list of cases or trials that `page.js` filters, searches and opens.

use std::collections::BTreeMap;

use crate::escape::xml;

/// How many rows show before the reader asks for more. `page.js` has the same number.
const FIRST_ROWS: usize = 200;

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

/// Where the search looks.
#[derive(PartialEq)]
pub(super) enum Search {
    Names,
    Everything,
}

/// The list and the end of `<main>`. The data of its rows follows, so that it shows early.
pub(super) fn list<'a>(
    search: Search,
    filters: &[Filter],
    items: impl Iterator<Item = Item<'a>>,
) -> String {
    let (hint, deep) =
        if search == Search::Everything { ("any text", " data-deep") } else { ("id or name", "") };
    let mut html = format!(
        r#"<div class="filters"><label>Search <input id="search" type="search" placeholder="{hint}"{deep}></label>"#
    );
    for Filter { title, options } in filters {
        html += &format!(r#"<label>{title} <select><option value="">All</option>"#);
        for (value, name) in options {
            html += &format!(r#"<option value="{}">{}</option>"#, xml(value), xml(name));
        }
        html += "</select></label>";
    }
    html += r#"<output id="count" class="quiet"></output></div>"#;
    html += r#"<noscript><p class="notice">Filtering and opening a row need JavaScript.</p></noscript>"#;
    html += "\n<div id=\"rows\">\n";
    for (number, item) in items.enumerate() {
        // `xml` leaves no tab in a value.
        let values = item.values.iter().map(|value| xml(value)).collect::<Vec<_>>().join("\t");
        let (id, name) = (xml(&item.id), xml(item.name));
        let hidden = if number < FIRST_ROWS { "" } else { " hidden" };
        html += &format!(
            r#"<details class="row" data-values="{values}"{hidden}><summary><span class="case"><b>{id}</b> {name}</span>"#
        );
        for (class, text) in item.tags {
            html += &format!(r#" <span class="tag {class}">{}</span>"#, xml(text));
        }
        html += "</summary></details>\n";
    }
    html += "</div>\n<button id=\"more\" hidden></button>\n</main>\n";
    html + "<script>" + include_str!("page.js") + "</script>\n"
}
