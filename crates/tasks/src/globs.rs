//! Wildcards that a suite's author wrote.

use globset::{Glob, GlobBuilder, GlobSet};

use crate::limits;

/// A glob in which `*` stays within a folder, if it is small enough to compile.
pub fn parse(pattern: &str) -> Result<Glob, String> {
    let (bytes, groups) = (limits::GLOB_BYTES, limits::GLOB_GROUPS);
    if pattern.len() > bytes || pattern.matches('{').count() > groups {
        return Err(format!(
            "a glob is over the limit of {bytes} bytes or {groups} `{{`; split it"
        ));
    }
    GlobBuilder::new(pattern).literal_separator(true).build().map_err(|error| error.to_string())
}

/// Wildcards as Docker reads them: braces are plain characters.
pub fn as_docker<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<GlobSet, String> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        set.add(parse(&pattern.replace('{', "[{]").replace('}', "[}]"))?);
    }
    set.build().map_err(|error| error.to_string())
}
