//! Keeps text from cases and agents text, in each format.

use std::fmt;

use askama::filters::Escaper;
use trapline_core::text::printable;

/// A spreadsheet's cell, which would otherwise run as a formula if it began like one.
pub(crate) fn cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// A Markdown code span, in which there are no links, mentions or markup. It fits a table's cell.
pub(crate) fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    format!("`{}`", printable(text).replace('`', "'").replace('|', "¦"))
}

/// Text without the characters that XML forbids or a terminal acts on. Markup is not escaped yet.
pub(crate) fn legal(text: &str) -> String {
    printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// Escapes every value in an HTML template.
#[derive(Clone, Copy)]
pub(crate) struct Html;

impl Escaper for Html {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        askama::filters::Html.write_escaped_str(out, &legal(text))
    }
}

/// JSON that a terminal can show. The format itself lets some of what a terminal acts on through.
pub(crate) fn json(value: &serde_json::Value) -> String {
    inert_json(&format!("{value:#}\n"))
}

/// The same for JSON that is text already.
pub(crate) fn inert_json(json: &str) -> String {
    let mut escaped = String::new();
    for character in json.chars() {
        if character > '~' && printable(character.encode_utf8(&mut [0; 4])).starts_with('\\') {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_begins_like_a_formula() {
        for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1"] {
            assert_eq!(super::cell(formula), format!("'{formula}"));
        }
        assert_eq!(super::cell("\t=1"), r"\t=1");
        assert_eq!(super::cell("a=1"), "a=1");
    }
}
