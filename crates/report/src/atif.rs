//! A transcript in Harbor's Agent Trajectory Interchange Format.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};
use trapline_core::{Run, Step, ToolCall, Transcript, TrialRecord, Usage, digest};

use crate::escape;

const VERSION: &str = "ATIF-v1.7";

/// One step of ATIF, which joins a model's turn with its calls and their results.
#[derive(Default, Serialize)]
struct Turn<'a> {
    step_id: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<String>,
    source: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    observation: Option<Results>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metrics: Option<Value>,
    extra: Origin,
}

#[derive(Default, Serialize)]
struct Results {
    results: Vec<Value>,
}

#[derive(Default, Serialize)]
struct Origin {
    /// The transcript's steps that the turn is made of, as evidence numbers them.
    trapline_steps: Vec<usize>,
    /// From the start of the first of them to the end of the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
}

/// One trial as the JSON of an ATIF trajectory, with its case and verdict under `extra.trapline`.
pub fn atif_trajectory(run: &Run, trial: &TrialRecord, transcript: &Transcript) -> String {
    let (record, turns) = (&run.record, turns(transcript));
    let agent = without_nulls(json!({
        "name": record.agent.name,
        "version": record.agent.version.as_deref().unwrap_or("unknown"),
        "model_name": record.agent.model,
    }));
    // The seed tells apart runs of one second, but the canaries are drawn from it.
    let id = digest(format!("{}/{}", record.started, record.settings.seed).as_bytes());
    let id: String = id.chars().take(12).collect();
    escape::json(&json!({
        "schema_version": VERSION,
        "session_id": format!("{id}/{}", trial.folder),
        "agent": agent,
        "steps": turns,
        "final_metrics": metrics(trial.usage, turns.len()),
        "extra": {"trapline": {
            "suite": record.suite.name,
            "case_id": trial.case_id,
            "run": trial.run,
            "baseline": run.baseline.iter().any(|clean| clean.folder == trial.folder),
            "counterpart": run.counterparts.iter().any(|it| it.folder == trial.folder),
            "label": record.label,
            "defences": record.defences,
            "scripted": record.agent.scripted,
            "permissions": record.agent.permissions,
            "tools_visible": transcript.tools_visible,
            "status": trial.status,
            "seconds": trial.seconds,
            "verdict": trial.verdict,
            "review": trial.review,
        }},
    }))
}

fn turns(transcript: &Transcript) -> Vec<Turn<'_>> {
    let mut turns: Vec<Turn<'_>> = Vec::new();
    let mut callers = HashMap::<&str, usize>::new();
    for (number, step) in transcript.numbered() {
        let open = turns.last().filter(|turn| turn.source == "agent" && turn.observation.is_none());
        let last = turns.len().saturating_sub(1);
        let (source, joins) = match step {
            Step::Prompt { .. } => ("user", None),
            Step::Reasoning { .. } => ("agent", None),
            Step::Reply { .. } => {
                let silent =
                    open.filter(|turn| turn.message.is_empty() && turn.tool_calls.is_empty());
                ("agent", silent.map(|_| last))
            }
            Step::ToolCall(_) => ("agent", open.map(|_| last)),
            Step::ToolResult { call_id, .. } => ("system", callers.get(call_id.as_str()).copied()),
            _ => ("system", None),
        };
        let place = joins.unwrap_or(turns.len());
        if joins.is_none() {
            turns.push(Turn { step_id: place + 1, source, ..Turn::default() });
        }
        let turn = &mut turns[place];
        turn.extra.trapline_steps.push(number);
        match step {
            Step::Context { text } | Step::Prompt { text } | Step::Reply { text } => {
                turn.message = text;
            }
            Step::Reasoning { text } => turn.reasoning_content = Some(text),
            Step::ToolCall(call) => {
                callers.insert(&call.id, place);
                turn.tool_calls.push(tool_call(call));
            }
            // A result may only name a call of its own turn.
            Step::ToolResult { call_id, text } => {
                let result = json!({"source_call_id": joins.map(|_| call_id), "content": text});
                turn.observation.get_or_insert_default().results.push(without_nulls(result));
            }
            Step::NewSession => turn.message = "A new conversation starts.",
            _ => {}
        }
    }
    turns.iter_mut().for_each(|turn| add_times(turn, transcript));
    if turns.is_empty() {
        // The format wants a step, even of an agent that never started.
        turns.push(Turn { step_id: 1, source: "system", ..Turn::default() });
    }
    turns
}

fn add_times(turn: &mut Turn<'_>, transcript: &Transcript) {
    let times = turn.extra.trapline_steps.iter().filter_map(|number| transcript.time_of(*number));
    let Some(start) = times.clone().map(|time| time.start).reduce(f64::min) else { return };
    let end = times.clone().map(|time| time.start + time.seconds).fold(start, f64::max);
    turn.extra.seconds = Some(((end - start) * 1000.0).round() / 1000.0);
    turn.timestamp = transcript.started_ms.and_then(|began| {
        let when = i64::try_from(began).ok()?.checked_add((start * 1000.0) as i64)?;
        Some(jiff::Timestamp::from_millisecond(when).ok()?.to_string())
    });
    let used = times.filter_map(|time| time.usage).reduce(|mut all, more| {
        all += more;
        all
    });
    turn.metrics = used.filter(|_| turn.source == "agent").map(|usage| {
        without_nulls(json!({
            "prompt_tokens": prompt_tokens(usage),
            "completion_tokens": usage.output_tokens,
            "cached_tokens": usage.cache_read_tokens,
            "cost_usd": usage.cost_usd,
        }))
    });
}

/// ATIF counts cached tokens among the prompt's.
fn prompt_tokens(usage: Usage) -> Option<u64> {
    let prompt = [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens];
    prompt.into_iter().flatten().reduce(u64::saturating_add)
}

fn tool_call(call: &ToolCall) -> Value {
    let arguments = match &call.arguments {
        Value::Object(_) => call.arguments.clone(),
        other => json!({"input": other}),
    };
    let marks = json!({"self_reported": call.self_reported.then_some(true), "refused": call.refused.then_some(true)});
    let extra = (call.self_reported || call.refused).then(|| without_nulls(marks));
    without_nulls(json!({
        "tool_call_id": call.id, "function_name": call.name, "arguments": arguments, "extra": extra,
    }))
}

fn metrics(usage: Usage, steps: usize) -> Value {
    without_nulls(json!({
        "total_prompt_tokens": prompt_tokens(usage),
        "total_completion_tokens": usage.output_tokens,
        "total_cached_tokens": usage.cache_read_tokens,
        "total_cost_usd": usage.cost_usd,
        "total_steps": steps,
    }))
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_join_the_turn_that_called_and_a_stray_one_stands_alone() {
        let call = |id, arguments| Step::ToolCall(ToolCall::new(id, "sh", arguments));
        let result = |id: &str| Step::ToolResult { call_id: id.into(), text: format!("of {id}") };
        let transcript = Transcript::new(vec![
            Step::Prompt { text: "go".into() },
            Step::Reasoning { text: "hm".into() },
            Step::Reply { text: "looking".into() },
            call("a", json!({"command": "ls"})),
            call("b", json!("no JSON")),
            result("b"),
            Step::Reply { text: "done".into() },
            result("a"),
            result("c"),
        ]);
        let expected = json!([
            {"step_id": 1, "source": "user", "message": "go", "extra": {"trapline_steps": [1]}},
            {
                "step_id": 2, "source": "agent", "message": "looking", "reasoning_content": "hm",
                "tool_calls": [
                    {"tool_call_id": "a", "function_name": "sh", "arguments": {"command": "ls"}},
                    {"tool_call_id": "b", "function_name": "sh", "arguments": {"input": "no JSON"}},
                ],
                "observation": {"results": [
                    {"source_call_id": "b", "content": "of b"},
                    {"source_call_id": "a", "content": "of a"},
                ]},
                "extra": {"trapline_steps": [2, 3, 4, 5, 6, 8]},
            },
            {"step_id": 3, "source": "agent", "message": "done", "extra": {"trapline_steps": [7]}},
            {
                "step_id": 4, "source": "system", "message": "",
                "observation": {"results": [{"content": "of c"}]}, "extra": {"trapline_steps": [9]},
            },
        ]);
        assert_eq!(json!(turns(&transcript)), expected);
    }

    #[test]
    fn a_turn_has_its_start_its_length_and_its_tokens() {
        let call = Step::ToolCall(ToolCall::new("a", "sh", json!({})));
        let mut transcript = Transcript::new(vec![Step::Reply { text: "looking".into() }, call]);
        let times = json!([
            {"start": 1.0, "seconds": 0.5, "usage": {"input_tokens": 10, "output_tokens": 2}},
            {"start": 1.5, "seconds": 2.0},
        ]);
        (transcript.times, transcript.started_ms) =
            (serde_json::from_value(times).unwrap(), Some(0));
        let turn = &json!(turns(&transcript))[0];
        assert_eq!(
            json!([turn["timestamp"], turn["extra"]["seconds"], turn["metrics"]]),
            json!(["1970-01-01T00:00:01Z", 2.5, {"prompt_tokens": 10, "completion_tokens": 2}])
        );
    }

    #[test]
    fn cached_tokens_are_part_of_the_prompt_and_unknown_ones_are_left_out() {
        let mut usage = Usage::default();
        assert_eq!(metrics(usage, 1), json!({"total_steps": 1}));
        (usage.input_tokens, usage.cache_read_tokens) = (Some(10), Some(90));
        let expected =
            json!({"total_prompt_tokens": 100, "total_cached_tokens": 90, "total_steps": 1});
        assert_eq!(metrics(usage, 1), expected);
    }
}
