//! Names the causes of syntax errors that a parser's own words do not, many of them invisible.

/// A parser's complaint about `line`, with its likely cause.
pub fn explain_syntax(text: &str, line: usize, syntax: &str, complaint: &str) -> String {
    // A parser often notices only on the next line.
    let nearby = [line, line.saturating_sub(1), 1].into_iter().filter(|number| *number > 0);
    if complaint.contains("trailing comma") {
        return format!("{complaint}; delete the comma after the last item");
    }
    let mut hints =
        nearby.filter_map(|number| Some((number, hint(text.lines().nth(number - 1)?, syntax)?)));
    match hints.next() {
        Some((number, hint)) => format!("{complaint}; line {number} has {hint}"),
        None => complaint.to_owned(),
    }
}

fn hint(line: &str, syntax: &str) -> Option<&'static str> {
    let starts = |marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    let key = line.split([':', '=']).next().unwrap_or_default();
    Some(if line.starts_with("```") {
        "a Markdown code fence: delete it, and the closing one"
    } else if starts(&["<<<<<<<", ">>>>>>>"]) {
        "the mark of a merge conflict: resolve it"
    } else if syntax == "JSON" && starts(&["//", "/*", "#"]) {
        "a comment, which JSON does not allow: delete it"
    } else if syntax == "JSON" && [": NaN", ": Infinity"].iter().any(|word| line.contains(word)) {
        "a number that JSON does not have: write `null`"
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{3000}']) {
        "a no-break or wide space: type a plain one"
    } else if line.contains(['\u{200b}', '\u{2060}', '\u{feff}']) {
        "an invisible character: type the line again"
    } else if line.contains('\u{1b}') {
        "a terminal's colour codes: delete them"
    } else if syntax == "YAML" && line.trim_start_matches(' ').starts_with('\t') {
        "a tab: indent with spaces"
    } else if key.contains(['：', '＝']) {
        "a full-width `：` or `＝`: type the plain one"
    } else if syntax != "YAML" && line.contains(['“', '”']) {
        "curly quotes: type straight ones around text"
    } else if syntax != "YAML" && line.contains('"') && line.contains(":\\") {
        "a Windows path: separate folders with `/`"
    } else {
        return None;
    })
}
