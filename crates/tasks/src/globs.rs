//! Wildcards that a suite's author wrote.

use globset::{Glob, GlobBuilder, GlobSet};

use crate::limits::{GLOB_BYTES, GLOB_GROUPS};

/// Why a glob cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum GlobError {
    #[error("a glob is over the limit of {GLOB_BYTES} bytes or {GLOB_GROUPS} `{{`; split it")]
    TooLarge,
    #[error(transparent)]
    Syntax(#[from] globset::Error),
}

/// A glob in which `*` stays within a folder, if it is small enough to compile.
pub fn parse(pattern: &str) -> Result<Glob, GlobError> {
    if pattern.len() > GLOB_BYTES || pattern.matches('{').count() > GLOB_GROUPS {
        return Err(GlobError::TooLarge);
    }
    Ok(GlobBuilder::new(pattern).literal_separator(true).build()?)
}

/// Wildcards as Docker reads them: braces are plain characters.
pub fn as_docker<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<GlobSet, GlobError> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        set.add(parse(&pattern.replace('{', "[{]").replace('}', "[}]"))?);
    }
    Ok(set.build()?)
}
