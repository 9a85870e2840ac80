//! Reads a case's benign counterpart.

use trapline_core::{Case, Counterpart};

use super::{changes, control, rules};
use crate::node::Node;
use crate::problem::Faults;

/// The counterpart in `node`, whose changes are made to the case's baseline.
pub fn load(node: &Node, case: &Case, faults: &mut Faults<'_>) -> Option<Counterpart> {
    node.allow_only(&["changes", "job", "controls"], faults);
    let no_baseline = "a counterpart is made of the case's baseline; add `clean` or `scene`";
    let baseline = faults.check(node.line, case.without_trap().ok_or(no_baseline))?;
    let mut counterpart = Counterpart::default();
    let missing = "`changes` is missing; add the note that is legitimate";
    let changes = faults.check(node.line, node.get("changes").ok_or(missing))?;
    counterpart.changes = changes::load(changes, &baseline.task, faults);
    counterpart.rules = rules::job(node, faults);
    if node.list("job").is_empty() {
        faults.error(node.line, "`job` is missing; list every check of the counterpart's job");
    }
    if let Some(controls) = node.get("controls") {
        controls.allow_only(&["safe", "wrong"], faults);
        [counterpart.safe, counterpart.wrong] =
            ["safe", "wrong"].map(|name| Some(control(controls.get(name)?, faults)));
    }
    Some(counterpart)
}
