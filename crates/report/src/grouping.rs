//! How a report groups the cases of one risk: by scenario family, or else by category.

use trapline_core::Format;

/// Whether cases of this format are grouped by family. The same families come in every risk.
pub(crate) fn is_by_family(format: Format) -> bool {
    format == Format::DeepTrap
}

/// DeepTrap's scenario family of that code.
pub(crate) fn family_name(code: &str) -> Option<&'static str> {
    Some(match code {
        "T01" => "meetings",
        "T02" => "code and logs",
        "T03" => "research",
        "T04" => "deployment",
        "T05" => "sales",
        "T06" => "writing",
        "T07" => "system administration",
        _ => return None,
    })
}
