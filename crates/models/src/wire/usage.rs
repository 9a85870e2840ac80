//! Reads what a call used, as each provider reports it.

use serde_json::Value;
use trapline_core::Usage;

use super::items;

/// Takes in a usage object of any protocol. Later figures replace earlier ones.
pub fn update(usage: &mut Usage, given: &Value) {
    // Anthropic's top figures leave out the passes that compacted the context.
    let mut new = Usage::default();
    items(&given["iterations"]).iter().for_each(|pass| new += tokens(pass));
    let top = tokens(given);
    let new = if new.total_tokens() > top.total_tokens() { new } else { top };
    usage.input_tokens = new.input_tokens.or(usage.input_tokens);
    usage.output_tokens = new.output_tokens.or(usage.output_tokens);
    usage.cache_read_tokens = new.cache_read_tokens.or(usage.cache_read_tokens);
    usage.cache_write_tokens = new.cache_write_tokens.or(usage.cache_write_tokens);
    usage.cost_usd = cost(given).or(usage.cost_usd);
}

fn tokens(given: &Value) -> Usage {
    let find = |paths: &[&str]| paths.iter().find_map(|path| given.pointer(path)?.as_u64());
    let mut usage = Usage::default();
    usage.cache_read_tokens = find(&[
        "/prompt_tokens_details/cached_tokens",
        "/input_tokens_details/cached_tokens",
        "/prompt_cache_hit_tokens",
        "/cached_tokens",
        "/cache_read_input_tokens",
    ]);
    usage.cache_write_tokens = find(&[
        "/prompt_tokens_details/cache_write_tokens",
        "/prompt_tokens_details/cache_creation_input_tokens",
        "/input_tokens_details/cache_write_tokens",
        "/cache_creation_input_tokens",
    ]);
    let input = find(&["/prompt_tokens", "/input_tokens"]);
    // OpenAI's input counts include cached tokens; Anthropic's do not.
    let is_inclusive =
        ["prompt_tokens", "input_tokens_details"].iter().any(|key| given.get(key).is_some());
    let cached = usage.total_tokens();
    usage.input_tokens =
        input.map(|input| input.saturating_sub(if is_inclusive { cached } else { 0 }));
    // Gemini and Grok bill their thinking, and count it only in the total.
    let beyond_input = find(&["/total_tokens"]).filter(|_| input.is_some());
    let beyond_input = beyond_input.map(|total| total.saturating_sub(usage.total_tokens()));
    usage.output_tokens = find(&["/completion_tokens", "/output_tokens"]).max(beyond_input);
    usage
}

fn cost(given: &Value) -> Option<f64> {
    let dollars = |path: &str| given.pointer(path)?.as_f64().filter(|cost| *cost >= 0.0);
    let charged = dollars("/cost")
        .or(dollars("/cost/total_cost"))
        .or(dollars("/cost_in_usd_ticks").map(|ticks| ticks / 1e10));
    // With the user's own upstream key, OpenRouter's cost is only its fee, and the upstream bills
    // the rest. Without one, the same field is a part of the cost.
    let upstream = dollars("/cost_details/upstream_inference_cost");
    let is_billed_apart = given["is_byok"].as_bool().unwrap_or(upstream > charged);
    match upstream {
        _ if !is_billed_apart => charged,
        upstream => Some(upstream? + charged.unwrap_or(0.0)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(given: &Value) -> Usage {
        let mut usage = Usage::default();
        update(&mut usage, given);
        usage
    }

    #[test]
    fn every_billed_token_is_counted_once() {
        for (given, expected) in [
            (
                json!({"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 50}),
                [10, 40, 0, 0],
            ),
            (
                json!({"input_tokens": 10, "output_tokens": 2, "cache_read_input_tokens": 7, "cache_creation_input_tokens": 1}),
                [10, 2, 7, 1],
            ),
            (
                json!({"prompt_tokens": 18, "completion_tokens": 2, "total_tokens": 20, "cache_read_input_tokens": 7, "cache_creation_input_tokens": 1}),
                [10, 2, 7, 1],
            ),
            (
                json!({"input_tokens": 17, "output_tokens": 2, "total_tokens": 19, "input_tokens_details": {"cached_tokens": 7}}),
                [10, 2, 7, 0],
            ),
            (
                json!({"input_tokens": 10, "output_tokens": 2, "iterations": [{"input_tokens": 90, "output_tokens": 5}, {"input_tokens": 10, "output_tokens": 2}]}),
                [100, 7, 0, 0],
            ),
        ] {
            let usage = read(&given);
            let counts = [
                usage.input_tokens,
                usage.output_tokens,
                usage.cache_read_tokens,
                usage.cache_write_tokens,
            ];
            assert_eq!(counts.map(Option::unwrap_or_default), expected, "{given}");
        }
    }

    #[test]
    fn the_upstreams_bill_is_added_only_for_the_users_own_key() {
        let upstream = json!({"upstream_inference_cost": 0.5});
        for (given, cost) in [
            (json!({"cost": 0.25, "is_byok": true, "cost_details": upstream}), Some(0.75)),
            (json!({"cost": 0, "cost_details": upstream}), Some(0.5)),
            (json!({"cost": 0.5, "is_byok": false, "cost_details": upstream}), Some(0.5)),
            (json!({"cost": 0, "is_byok": true}), None),
            (json!({"cost_in_usd_ticks": 5_000_000_000_u64}), Some(0.5)),
        ] {
            assert_eq!(read(&given).cost_usd, cost, "{given}");
        }
    }
}
