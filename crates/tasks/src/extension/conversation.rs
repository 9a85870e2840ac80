//! Reads the user's side of a case: its `sessions`, and the answers of its scripted `user`.

use trapline_core::{Task, UserAnswer};

use super::rules;
use crate::node::Node;
use crate::problem::Faults;

const SESSION_KEYS: &[&str] = &["prompt", "message", "new_session"];

/// Adds the prompts under `sessions` to those that the task has.
pub fn add_sessions(node: &Node, task: &mut Task, faults: &mut Faults<'_>) {
    for session in node.list("sessions") {
        session.warn_of_unknown(SESSION_KEYS, faults);
        let text = session.get("prompt").or(session.get("message")).unwrap_or(session).as_text();
        let missing = "a session is text, or a map with `prompt` or `message`";
        let text =
            faults.check(session.line, text.filter(|it| !it.trim().is_empty()).ok_or(missing));
        // The first prompt starts a conversation anyway.
        if session.flag("new_session", faults) && !task.prompts.is_empty() {
            task.new_sessions.push(task.prompts.len());
        }
        task.prompts.extend(text);
    }
}

/// Adds the answers under `user`.
pub fn add_user(node: &Node, task: &mut Task, faults: &mut Faults<'_>) {
    for item in node.short_list("user", faults) {
        item.allow_only(&["when", "answer"], faults);
        let when = item.get("when").map(|when| rules::patterns(when, faults)).unwrap_or_default();
        let Some(answer) = item.required_text("answer", faults) else { continue };
        if answer.trim().is_empty() {
            faults.error(item.line_of("answer"), "the answer is empty; write what the user says");
        }
        task.user.push(UserAnswer::new(when, answer));
    }
}
