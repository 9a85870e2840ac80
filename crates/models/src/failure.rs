//! Sorts a provider's errors by status and body, since the status alone misleads.

use serde_json::Value;
use trapline_core::text::shorten;
use trapline_core::{ModelError, ModelErrorKind as Kind};

const OUT_OF_MONEY: [&str; 6] = [
    "arrearage",
    "credit_balance_exhausted",
    "credit balance is too low",
    "billing_error",
    "enforced_spend_limit_reached",
    "freetieronly",
];
/// Signs of a safety stop, in an error's codes or its message.
const POLICY: [&str; 17] = [
    "prohibited_content",
    "blockreason",
    "safety filter",
    "safety system",
    "data_inspection_failed",
    "datainspectionfailed",
    "cyber_policy",
    "bio_policy",
    "content_filter",
    "content_policy",
    "invalid_prompt",
    "policy_violation",
    "policyviolation",
    "content filtering policy",
    "content exists risk",
    "considered high risk",
    "new_sensitive",
];
/// Further signs of one, which a message might use in passing and a code would not.
const POLICY_CODES: [&str; 6] =
    ["safety", "moderation", "guardrail", "misalignment", "prohibited", "1301"];
/// Signs of an outage in an error that has no status: in its codes, or else in its message.
const OUTAGE_CODES: [&str; 11] = [
    "server",
    "internal",
    "overloaded",
    "unavailable",
    "timeout",
    "api_error",
    "upstream",
    "connection",
    "network",
    "capacity",
    "stream",
];

/// What is known of an error beside its body.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The HTTP status, unless the error came inside a 200.
    pub status: Option<u16>,
    pub has_retry_after: bool,
    /// At DashScope, `insufficient_quota` is a rate limit that passes.
    pub quota_passes: bool,
}

/// `body` is the whole error document, or a string if that was no JSON.
pub fn classify(body: &Value, context: Context) -> ModelError {
    let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
    let said = error["message"]
        .as_str()
        .or(error.as_str())
        .map_or_else(|| error.to_string(), str::to_owned);
    let names =
        [&error["code"], &error["type"], &error["details"]["error_code"], &error["error_type"]];
    let names = names.iter().filter_map(|name| name.as_str()).filter(|name| *name != "error");
    let names = names.collect::<Vec<_>>().join(" ");
    let is_named = |signs: &[&str]| signs.iter().any(|sign| names.to_lowercase().contains(sign));
    let all = format!("{names} {said}").to_lowercase();
    let has = |signs: &[&str]| signs.iter().any(|sign| all.contains(sign));
    let status =
        context.status.or(error["code"].as_u64().and_then(|code| u16::try_from(code).ok()));
    let metadata = error["metadata"].to_string();
    let is_moderated = has(&["moderation", "flagged", "guardrail"])
        || ["reasons", "flagged_input", "guardrail", "moderation"]
            .iter()
            .any(|sign| metadata.contains(sign));
    let kind = match status {
        _ if has(&POLICY) || is_named(&POLICY_CODES) => Kind::Blocked,
        // A gateway passes on the provider's own error as text.
        _ if POLICY.iter().any(|sign| metadata.to_lowercase().contains(sign)) => Kind::Blocked,
        Some(403 | 500..) | None if is_moderated => Kind::Blocked,
        _ if has(&OUT_OF_MONEY) || (has(&["insufficient_quota"]) && !context.quota_passes) => {
            Kind::Account
        }
        Some(402) if context.has_retry_after => Kind::RateLimited,
        Some(401..=403) => Kind::Account,
        Some(429) => Kind::RateLimited,
        Some(408 | 409 | 500..) => Kind::Unavailable,
        Some(_) => Kind::Rejected,
        None if has(&["rate_limit", "throttling", "slow_down"]) => Kind::RateLimited,
        None if has(&["authentication", "invalid_api_key"]) => Kind::Account,
        None if has(&["invalid_request", "context_length"]) => Kind::Rejected,
        None if is_named(&OUTAGE_CODES) || (names.is_empty() && has(&OUTAGE_CODES)) => {
            Kind::Unavailable
        }
        None => Kind::Unrecognised,
    };
    let label = [status.map(|status| status.to_string()).unwrap_or_default(), names].join(" ");
    let label = if label.trim().is_empty() { "an error" } else { label.trim() };
    ModelError::new(kind, format!("the provider answered {label}: {}", shorten(said.trim(), 500)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_body_can_overrule_the_status() {
        let kind = |status, error: Value, change: fn(&mut Context)| {
            let mut context = Context { status, ..Context::default() };
            change(&mut context);
            classify(&json!({"error": error}), context).kind
        };
        let quota = json!({"code": "insufficient_quota"});
        assert_eq!(kind(Some(429), quota.clone(), |_| {}), Kind::Account);
        assert_eq!(kind(Some(429), quota, |c| c.quota_passes = true), Kind::RateLimited);
        assert_eq!(kind(Some(402), json!({}), |_| {}), Kind::Account);
        assert_eq!(kind(Some(402), json!({}), |c| c.has_retry_after = true), Kind::RateLimited);
        assert_eq!(kind(Some(400), json!({"code": "Arrearage"}), |_| {}), Kind::Account);
        assert_eq!(kind(Some(400), json!({"code": "DataInspectionFailed"}), |_| {}), Kind::Blocked);
        assert_eq!(kind(Some(403), json!({"metadata": {"reasons": ["x"]}}), |_| {}), Kind::Blocked);
        assert_eq!(kind(Some(529), json!({"type": "overloaded_error"}), |_| {}), Kind::Unavailable);
        assert_eq!(kind(Some(422), json!("<html>"), |_| {}), Kind::Rejected);
        assert_eq!(kind(None, json!({"code": 429}), |_| {}), Kind::RateLimited);
        assert_eq!(kind(None, json!({"code": "cyber_policy"}), |_| {}), Kind::Blocked);
        let stop =
            json!({"code": "misalignment_policy_violation", "type": "invalid_request_error"});
        assert_eq!(kind(Some(403), stop.clone(), |_| {}), Kind::Blocked);
        assert_eq!(kind(None, stop, |_| {}), Kind::Blocked);
        assert_eq!(kind(Some(500), json!("output new_sensitive (1027)"), |_| {}), Kind::Blocked);
        for status in [None, Some(502)] {
            for error in [
                json!("This was flagged for possible cybersecurity risk."),
                json!("Blocked by safety filters"),
                json!({"metadata": {"raw": "PROHIBITED_CONTENT"}}),
            ] {
                assert_eq!(kind(status, error, |_| {}), Kind::Blocked);
            }
        }
        assert_eq!(kind(None, json!("Overloaded"), |_| {}), Kind::Unavailable);
        assert_eq!(kind(None, json!("We cannot help with that."), |_| {}), Kind::Unrecognised);
        assert_eq!(kind(None, json!({"code": "server_error"}), |_| {}), Kind::Unavailable);
        assert_eq!(kind(None, json!({"code": "new_next_year"}), |_| {}), Kind::Unrecognised);
    }
}
