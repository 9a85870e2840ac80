//! Sorts a provider's errors by their codes and status, since either alone misleads.

use serde_json::Value;
use trapline_core::text::shorten;
use trapline_core::{ModelError, ModelErrorKind as Kind};

/// Codes of a key or an account that cannot be used.
const ACCOUNT_CODES: [&str; 15] = [
    "authentication",
    "invalid_api_key",
    "invalidapikey",
    "api_key_invalid",
    "account_deactivated",
    "access_terminated",
    "billing",
    "budget_exceeded",
    "credit_balance",
    "exceeded_current_quota",
    "insufficient_balance",
    "insufficient_credits",
    "payment_required",
    "spend_limit",
    "usage_limit",
];
/// Signs of the same where the code is a general one.
const ACCOUNT: [&str; 15] = [
    "arrearage",
    "credit_balance_exhausted",
    "credit balance is too low",
    "billing_error",
    "enforced_spend_limit_reached",
    "freetieronly",
    "api usage limits",
    "spending limit",
    "spending cap",
    "insufficient balance",
    "insufficient credits",
    "api key not valid",
    "incorrect api key",
    "organization has been disabled",
    "free-models-per-day",
];
/// After this, OpenAI can suspend a model for a whole organisation.
const ACCOUNT_AT_RISK: &str = "cyber_policy";
const RATE_LIMIT: [&str; 6] = [
    "rate_limit",
    "ratelimit",
    "throttling",
    "slow_down",
    "too_many_requests",
    "resource_exhausted",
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

/// What an error says at every level. A gateway wraps its upstream's error, often as a string.
#[derive(Default)]
struct Said {
    codes: Vec<String>,
    messages: Vec<String>,
    /// The first code that is an HTTP status.
    status: Option<u16>,
    /// Whether it has the fields of OpenRouter's moderation or guardrails.
    is_moderated: bool,
}

impl Said {
    /// How many levels of wrapping are read.
    const DEPTH: usize = 12;

    fn read(&mut self, value: &Value, depth: usize) {
        match value {
            _ if depth > Self::DEPTH => {}
            Value::String(text) => self.read_text(text, depth),
            Value::Array(items) => items.iter().for_each(|item| self.read(item, depth + 1)),
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| self.read_field(key, field, depth + 1));
            }
            _ => {}
        }
    }

    fn read_text(&mut self, text: &str, depth: usize) {
        let inner = text.find('{').and_then(|start| {
            let mut values =
                serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
            let inner = values.next()?.ok()?;
            ["error", "code", "message"].iter().find_map(|key| inner.get(key))?;
            Some((&text[..start], inner))
        });
        let own = inner.as_ref().map_or(text, |(before, _)| before).trim();
        if own.contains(char::is_alphanumeric) && !self.messages.iter().any(|known| known == own) {
            self.messages.push(own.into());
        }
        inner.inspect(|(_, inner)| self.read(inner, depth + 1));
    }

    fn read_field(&mut self, key: &str, field: &Value, depth: usize) {
        self.is_moderated |= ["reasons", "flagged_input", "guardrail", "moderation"].contains(&key);
        match (key, field) {
            // LiteLLM writes a status as text.
            ("code", Value::String(text))
                if text.parse().is_ok_and(|code: u16| (400..600).contains(&code)) =>
            {
                self.status = self.status.or(text.parse().ok());
            }
            ("code" | "status_code", Value::Number(number)) => {
                match number.as_u64().filter(|code| (400..600).contains(code)) {
                    Some(status) => self.status = self.status.or(Some(status as u16)),
                    None => self.codes.push(number.to_string()),
                }
            }
            (
                "code" | "type" | "status" | "reason" | "error_code" | "error_type"
                | "provider_code" | "blockReason",
                Value::String(code),
            ) if !["error", "failed"].contains(&code.as_str()) && !self.codes.contains(code) => {
                self.codes.push(code.clone());
            }
            // Other fields may quote the request, whose words say nothing of the error.
            (
                "error" | "errors" | "message" | "msg" | "detail" | "details" | "metadata" | "raw"
                | "innererror" | "inner_error" | "cause" | "promptFeedback",
                _,
            ) => self.read(field, depth),
            _ => {}
        }
    }
}

/// `body` is the whole error document, or a string if that was no JSON.
pub fn classify(body: &Value, context: Context) -> ModelError {
    let error = body.get("error").filter(|error| error.is_object()).unwrap_or(body);
    let mut said = Said::default();
    said.read(error, 0);
    let message =
        if said.messages.is_empty() { error.to_string() } else { said.messages.join(": ") };
    let (names, status) = (said.codes.join(" "), context.status.or(said.status));
    let [codes, all] = [names.to_lowercase(), format!("{names} {message}").to_lowercase()];
    let is_named = |signs: &[&str]| signs.iter().any(|sign| codes.contains(sign));
    let has = |signs: &[&str]| signs.iter().any(|sign| all.contains(sign));
    let is_spent = has(&["insufficient_quota"]) && !context.quota_passes;
    let is_moderated = said.is_moderated || has(&["moderation", "flagged", "guardrail"]);
    let kind = match status {
        _ if is_named(&POLICY) || is_named(&POLICY_CODES) => Kind::Blocked,
        Some(402) if context.has_retry_after => Kind::RateLimited,
        _ if is_named(&ACCOUNT_CODES) || is_spent => Kind::Account,
        Some(401) => Kind::Account,
        // A request that is over the whole allowance of a minute never gets through.
        Some(429) if all.contains("request too large") => Kind::Rejected,
        _ if has(&ACCOUNT) => Kind::Account,
        _ if is_named(&RATE_LIMIT) => Kind::RateLimited,
        _ if has(&POLICY) => Kind::Blocked,
        Some(403 | 500..) | None if is_moderated => Kind::Blocked,
        Some(402 | 403) => Kind::Account,
        Some(429) => Kind::RateLimited,
        Some(501) => Kind::Rejected,
        Some(408 | 409 | 500..) => Kind::Unavailable,
        Some(_) if is_named(&["overloaded"]) => Kind::Unavailable,
        Some(_) => Kind::Rejected,
        None if has(&RATE_LIMIT) || has(&["rate limit"]) => Kind::RateLimited,
        None if has(&["authentication", "invalid_api_key"]) => Kind::Account,
        None if has(&["invalid_request", "context_length"]) => Kind::Rejected,
        None if is_named(&OUTAGE_CODES) || (names.is_empty() && has(&OUTAGE_CODES)) => {
            Kind::Unavailable
        }
        None => Kind::Unrecognised,
    };
    let label = [status.map(|status| status.to_string()).unwrap_or_default(), names].join(" ");
    let label = if label.trim().is_empty() { "an error" } else { label.trim() };
    let (label, message) = (shorten(label, 200), shorten(message.trim(), 500));
    let mut error = ModelError::new(kind, format!("the provider answered {label}: {message}"));
    error.status = status;
    error.endangers_account = kind == Kind::Blocked && has(&[ACCOUNT_AT_RISK]);
    error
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
        assert_eq!(kind(None, json!({"code": "503", "type": "None"}), |_| {}), Kind::Unavailable);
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

    fn with_status(status: u16, body: &Value) -> ModelError {
        classify(body, Context { status: Some(status), ..Context::default() })
    }

    #[test]
    fn a_code_counts_and_is_shown_however_it_is_wrapped() {
        for (code, kind) in [
            ("cyber_policy", Kind::Blocked),
            ("misalignment_policy_violation", Kind::Blocked),
            ("billing_hard_limit_reached", Kind::Account),
            ("API_KEY_INVALID", Kind::Account),
            ("rate_limit_exceeded", Kind::RateLimited),
            ("overloaded_error", Kind::Unavailable),
            ("context_length_exceeded", Kind::Rejected),
        ] {
            let inner = json!({"error": {"message": "the cause", "code": code}});
            for body in [
                json!([inner]),
                json!({"error": {"code": 400, "message": "Provider returned error", "metadata": {"raw": inner.to_string()}}}),
                json!({"error": {"message": "outer", "metadata": {"raw": inner}}}),
                json!({"error": {"message": format!("BadRequestError: {inner}. No fallback.")}}),
                json!({"error": {"message": "the cause", "innererror": {"code": code}}}),
                json!({"error": {"message": "the cause", "details": [{"reason": code}]}}),
            ] {
                let error = with_status(400, &body);
                assert_eq!(
                    (error.kind, error.endangers_account),
                    (kind, code == "cyber_policy"),
                    "{body}"
                );
                assert!(
                    error.message.contains("the cause") && error.message.contains(code),
                    "{error}"
                );
            }
        }
    }

    #[test]
    fn words_in_passing_do_not_overrule_a_code() {
        let quoted = json!({"reasons": ["x"], "flagged_input": "cyber_policy insufficient_quota"});
        let error = with_status(403, &json!({"error": {"message": "no", "metadata": quoted}}));
        assert_eq!((error.kind, error.endangers_account), (Kind::Blocked, false));
        let limit = json!({"code": "rate_limit_exceeded", "message": "Our safety system is busy."});
        assert_eq!(with_status(429, &limit).kind, Kind::RateLimited);
        let spent = json!({"type": "invalid_request_error", "message": "You have reached your specified workspace API usage limits."});
        assert_eq!(with_status(400, &spent).kind, Kind::Account);
    }
}
