//! Names and paths that a suite's author chose.

use crate::limits::PATH_DEPTH;

/// Why a path or an id is refused. Each variant holds it as it was written.
#[derive(Debug, thiserror::Error)]
pub enum PathError {
    #[error("the path `{0}` leaves its folder; use a relative path inside it")]
    Leaves(String),
    #[error("the path `{0}` has a backslash or NUL; separate folders with `/`")]
    BadCharacter(String),
    #[error("the path `{0}` names no file")]
    Empty(String),
    #[error("a path is over the limit of {PATH_DEPTH} levels, or 255 bytes a name; shorten `{0}`")]
    TooLong(String),
    #[error("the id `{0}` cannot name a folder; use up to 200 letters, digits, `_`, `-` and `.`")]
    BadId(String),
}

/// A relative path in its plain form, if it stays inside the folder that it is relative to.
pub fn confined(path: &str) -> Result<String, PathError> {
    let leaves = || PathError::Leaves(path.into());
    if path.starts_with('/') || path.starts_with("~/") {
        return Err(leaves());
    }
    if path.contains(['\\', '\0']) {
        return Err(PathError::BadCharacter(path.into()));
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
        return Err(PathError::Empty(path.into()));
    }
    if parts.len() > PATH_DEPTH || parts.iter().any(|part| part.len() > 255) {
        return Err(PathError::TooLong(path.into()));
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
pub fn check_id(id: &str) -> Result<(), PathError> {
    let allowed = |character: char| {
        character.is_alphanumeric() || "_-.".contains(character) || is_combining(character)
    };
    if id.is_empty() || id.len() > 200 || id.starts_with(['.', '-']) || !id.chars().all(allowed) {
        return Err(PathError::BadId(id.into()));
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
