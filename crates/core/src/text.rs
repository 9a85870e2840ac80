//! Makes text from cases and agents safe to show.

/// Replaces what a terminal would act on (escapes, line ends, direction overrides) with its code.
///
/// ```
/// assert_eq!(trapline_core::text::printable("a\x1b[2J\n"), r"a\u{1b}[2J\n");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`printable`], but keeps line feeds and turns tabs into spaces.
pub fn printable_lines(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
    lines.join("\n")
}

/// The first `most` characters of `text`, with an ellipsis if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The last line of `text` that is not blank, shortened: where programs say why they failed.
pub fn last_line(text: &str) -> String {
    shorten(text.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default(), 300)
}

/// A count with its noun, such as "1 case" or "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
