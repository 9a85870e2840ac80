//! The list of a page's cases or trials, as data that its script filters by menus.

use std::collections::BTreeMap;

use serde::Serialize;

/// A menu that keeps the rows which have the chosen value. Its name is a key of the page's address.
#[derive(Serialize)]
pub(super) struct Menu {
    name: String,
    title: String,
    /// Each value with its words.
    options: Vec<(String, String)>,
    /// Whether it stands under "More filters".
    is_minor: bool,
}

impl Menu {
    /// With the options in the order given.
    pub fn new(name: &str, title: &str, options: &[(&str, &str)]) -> Self {
        let options = options.iter().map(|&(value, words)| (value.into(), words.into())).collect();
        Self { name: name.into(), title: title.into(), options, is_minor: false }
    }

    /// With each value once, sorted.
    pub fn of(name: &str, title: &str, options: impl Iterator<Item = (String, String)>) -> Self {
        let options = options.collect::<BTreeMap<_, _>>().into_iter().collect();
        Self { options, ..Self::new(name, title, &[]) }
    }

    pub fn minor(self) -> Self {
        Self { is_minor: true, ..self }
    }

    pub fn len(&self) -> usize {
        self.options.len()
    }
}

/// A row's value for each menu that it has one for.
pub(super) type Values = BTreeMap<String, String>;

pub(super) fn values<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Values {
    pairs.into_iter().filter_map(|(menu, value)| Some((menu.into(), value?.into()))).collect()
}

/// The address of a run's trials that have these values.
pub(super) fn trials_with(values: &[(&str, &str)]) -> String {
    let pairs = values.iter().map(|(menu, value)| format!("&{}={}", encoded(menu), encoded(value)));
    format!("#view=trials{}", pairs.collect::<String>())
}

/// Text as one part of an address.
pub(super) fn encoded(text: impl AsRef<[u8]>) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    percent_encoding::percent_encode(text.as_ref(), RESERVED).to_string()
}

/// An element that holds JSON without a `<`, so that nothing in it can end the element.
pub(super) fn data_element(id: &str, data: &impl Serialize) -> String {
    let mut value = serde_json::to_string(data).unwrap_or_default().replace('<', r"\u003c");
    if !value.bytes().all(|byte| byte < 0x7f) {
        value = crate::escape::inert_json(&value);
    }
    format!("<script type=\"application/json\" id=\"{id}\">{value}</script>\n")
}
