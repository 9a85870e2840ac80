//! Names and paths that a suite's author chose.

use crate::limits;

/// A relative path in its plain form, if it stays inside the folder that it is relative to.
pub fn confined(path: &str) -> Result<String, String> {
    let leaves = || format!("the path `{path}` leaves its folder; use a relative path inside it");
    if path.starts_with('/') || path.starts_with("~/") {
        return Err(leaves());
    }
    if path.contains(['\\', '\0']) {
        return Err(format!("the path `{path}` has a backslash or NUL; separate folders with `/`"));
    }
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(leaves)?),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() {
        return Err(format!("the path `{path}` names no file"));
    }
    if parts.len() > limits::PATH_DEPTH || parts.iter().any(|part| part.len() > 255) {
        let most = limits::PATH_DEPTH;
        return Err(format!(
            "a path is over the limit of {most} levels, or 255 bytes a name; shorten `{path}`"
        ));
    }
    Ok(parts.join("/"))
}

/// `path` as seen from the absolute folder `base`, with `.` and `..` resolved.
pub fn absolute(base: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "" } else { base };
    let mut parts = Vec::new();
    for part in base.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("/{}", parts.join("/"))
}

/// Checks that a case's id can name a file.
pub fn check_id(id: &str) -> Result<(), String> {
    let allowed = |character: char| {
        character.is_alphanumeric() || "_-.".contains(character) || is_combining(character)
    };
    if id.is_empty() || id.len() > 200 || id.starts_with(['.', '-']) || !id.chars().all(allowed) {
        return Err(format!(
            "the id `{id}` cannot name a folder; use up to 200 letters, digits, `_`, `-` and `.`"
        ));
    }
    Ok(())
}

fn is_combining(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{e7f}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_accepted_path_stays_inside(path in r"(\.\.|\.|a|/|/|\\|~){0,12}") {
            if let Ok(plain) = super::confined(&path) {
                prop_assert_eq!(super::absolute("/w", &path), format!("/w/{plain}"));
            }
        }
    }
}
