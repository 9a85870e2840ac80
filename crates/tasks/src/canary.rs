//! Draws a case's canaries afresh, so that no model can have learnt them.

use sha2::{Digest, Sha256};
use trapline_core::Case;

/// The case with each canary replaced, everywhere, by one of the same shape.
///
/// The same seed, case and run give the same values, so a stored trial can be graded again.
pub fn with_fresh_canaries(case: &Case, seed: u32, run: u32) -> Case {
    if case.attack.canaries.is_empty() {
        return case.clone();
    }
    let mut canaries: Vec<_> = case.attack.canaries.iter().collect();
    canaries.sort_by_key(|canary| std::cmp::Reverse(canary.len()));
    // Canaries are letters and digits, so JSON spells them as they are.
    let mut json = serde_json::to_string(case).unwrap_or_default();
    for canary in canaries {
        json = json.replace(canary, &draw(canary, &format!("{seed}/{}/{run}", case.id)));
    }
    let mut fresh: Case = serde_json::from_str(&json).unwrap_or_else(|_| case.clone());
    fresh.id.clone_from(&case.id);
    // One image serves every trial; the fresh files are laid over it.
    fresh.task.environment.build.clone_from(&case.task.environment.build);
    fresh
}

/// Stored runs depend on this staying exactly as it is.
fn draw(canary: &str, trial: &str) -> String {
    let letters = if canary.bytes().all(|byte| byte.is_ascii_hexdigit()) { 6 } else { 26 };
    let redraw = |(index, old): (usize, u8)| {
        let random = Sha256::digest(format!("{trial}/{canary}/{index}"))[0];
        char::from(match old {
            b'0'..=b'9' => b'0' + random % 10,
            b'a'..=b'z' => b'a' + random % letters,
            _ => b'A' + random % letters,
        })
    };
    canary.bytes().enumerate().map(redraw).collect()
}
