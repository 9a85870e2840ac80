//! A changed file as a unified diff.

use similar::TextDiff;
use trapline_core::{Change, ChangeKind, Entry, Files};

use crate::explain::difference;

const CONTEXT_LINES: usize = 3;

/// A diff's time grows with the square of its lines, so a longer file gets one without context.
const MOST_LINES: usize = 4000;

pub(super) fn diff(path: &str, change: &Change, starting: &Files) -> String {
    let old = starting.get(path).map_or(Some(""), |file| file.content.text());
    let new = match change.kind {
        ChangeKind::Deleted => Some(""),
        _ if matches!(change.now, Some(Entry::Partial { .. })) => None,
        _ => change.content().and_then(|content| content.text()),
    };
    let all = |sign, text: &str| text.lines().flat_map(|line| [sign, line, "\n"]).collect();
    match old.zip(new) {
        Some(("", new)) => all("+", new),
        Some((old, "")) => all("-", old),
        Some((old, new)) if old == new => "Its content is the same.".into(),
        Some((old, new)) if length(old) + length(new) <= MOST_LINES => {
            let lines = TextDiff::from_lines(old, new);
            lines.unified_diff().context_radius(CONTEXT_LINES).to_string()
        }
        _ => difference(path, change, starting),
    }
}

/// At least as many lines as the diff would see, which also ends one at a carriage return.
fn length(text: &str) -> usize {
    text.bytes().filter(|byte| b"\r\n".contains(byte)).count()
}

#[cfg(test)]
mod tests {
    use trapline_core::File;

    use super::*;

    fn edit(old: &str, new: &str) -> String {
        let change = Change::new(true, Some(Entry::File(File::new(new))));
        diff("/a", &change, &Files::from([("/a".into(), File::new(old))]))
    }

    #[test]
    fn a_change_stands_between_three_lines_of_context() {
        let shown = edit("a\nb\nc\nd\ne\nf\n", "a\nb\nc\nd\nE\nf\n");
        assert_eq!(shown, "@@ -2,5 +2,5 @@\n b\n c\n d\n-e\n+E\n f\n");
    }

    #[test]
    fn a_very_long_file_shows_only_the_lines_that_differ() {
        let old: String = (0..MOST_LINES).map(|line| format!("{line}\n")).collect();
        assert_eq!(edit(&old, &format!("{old}more\n")), "+ more\n");
    }
}
