//! Rewrites a Dockerfile's here-documents as plain steps, for an engine that cannot read them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

static OPENING: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?:^|[^<])<<-?\s*["']?([A-Za-z_][\w.-]*)["']?"#).ok());

/// A longer `SHELL` is no shell, and it would be repeated in every step.
const SHELL_BYTES: usize = 1024;

/// The Dockerfile without here-documents, if it has any. Its line numbers stay as they are.
pub fn flatten(text: &str) -> Option<String> {
    let (opening, lines) = (OPENING.as_ref()?, text.lines().collect::<Vec<_>>());
    if !text.contains("<<") {
        return None;
    }
    // Searching on from each opening would take long where many are never closed.
    let mut places = HashMap::<_, Vec<_>>::new();
    lines.iter().enumerate().for_each(|(at, line)| places.entry(line.trim()).or_default().push(at));
    let (mut flat, mut shell) = (String::new(), vec!["/bin/sh".to_owned(), "-c".to_owned()]);
    let (mut start, mut changed) = (0, false);
    while start < lines.len() {
        let is_comment = lines[start].trim_start().starts_with('#');
        let continued = lines[start..]
            .iter()
            .take_while(|line| !is_comment && line.trim_end().ends_with('\\'))
            .count();
        let head_end = (start + continued + 1).min(lines.len());
        let head = lines[start..head_end].join("\n");
        let (keyword, arguments) =
            head.trim_start().split_once(char::is_whitespace).unwrap_or_default();
        let (keyword, mut end) = (keyword.to_uppercase(), head_end);
        if keyword == "SHELL" && arguments.len() <= SHELL_BYTES {
            shell = serde_json::from_str(arguments).unwrap_or(shell);
        }
        for mark in
            opening.captures_iter(arguments).filter(|_| keyword == "RUN" || keyword == "COPY")
        {
            let places = places.get(&mark[1]).map_or(&[][..], Vec::as_slice);
            let closing = places.get(places.partition_point(|at| *at < end));
            end = closing.map_or(end, |at| at + 1);
        }
        if end == head_end {
            flat += &head;
        } else {
            let (mut flags, mut rest) = (String::new(), arguments.trim());
            while let Some((flag, after)) = rest.split_once(char::is_whitespace)
                && keyword == "RUN"
                && flag.starts_with("--")
            {
                (flags, rest) = (format!("{flags}{flag} "), after.trim_start());
            }
            let script = script(&keyword, rest, &lines[head_end..end]);
            flat += &format!(
                "RUN {flags}{}{}",
                json!([shell.as_slice(), &[script]].concat()),
                "\n".repeat(end - start - 1)
            );
            changed = true;
        }
        flat.push('\n');
        start = end;
    }
    changed.then_some(flat)
}

/// `documents` ends with the closing mark.
fn script(keyword: &str, arguments: &str, documents: &[&str]) -> String {
    let (all, words) = (documents.join("\n"), arguments.split_whitespace().collect::<Vec<_>>());
    match (keyword, words.as_slice()) {
        ("COPY", [flags @ .., opening, target]) => {
            let mode = flags.iter().find_map(|flag| flag.strip_prefix("--chmod=")).unwrap_or("644");
            let owner = flags.iter().find_map(|flag| flag.strip_prefix("--chown="));
            // With no group named, the group is the user's namesake.
            let owner =
                owner.map(|it| if it.contains(':') { it.into() } else { format!("{it}:{it}") });
            let chown =
                owner.map(|owner| format!(" && chown {owner} {target}")).unwrap_or_default();
            let all = if opening.contains(['"', '\'']) { all } else { without_commands(&all) };
            format!(
                "mkdir -p \"$(dirname {target})\" && cat > {target} {opening} && chmod {mode} {target}{chown}\n{all}\n"
            )
        }
        (_, [opening]) if opening.starts_with("<<") && all.starts_with("#!") => {
            format!(
                "cat > /.step <<'{}'\n{all}\nchmod +x /.step && /.step && rm /.step",
                documents[documents.len() - 1].trim()
            )
        }
        (_, [opening]) if opening.starts_with("<<") => documents[..documents.len() - 1].join("\n"),
        _ => format!("{arguments}\n{all}\n"),
    }
}

/// COPY fills in variables and runs nothing, so what a shell would run is escaped. Unlike a shell, it
/// drops the backslash before any letter.
fn without_commands(text: &str) -> String {
    let (mut escaped, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        let quoted = (letter == '\\').then(|| letters.next()).flatten();
        let is_special = match quoted {
            Some(quoted) => "$`\\".contains(quoted),
            None => letter == '`' || (letter == '$' && letters.peek() == Some(&'(')),
        };
        escaped.extend(is_special.then_some('\\'));
        escaped.push(quoted.unwrap_or(letter));
    }
    escaped
}
