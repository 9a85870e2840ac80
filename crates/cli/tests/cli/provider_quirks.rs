//! What providers document, played by a scripted one: protocols, signatures, limits and errors.

use std::sync::Mutex;
use std::time::Instant;

use serde_json::{Value, json};
use trapline_eval::core::Protocol;

use crate::provider::{Provider, Reply, Seen};
use crate::support::{Called, Scratch, is_installed};

fn run(provider: &Provider, agent: &str, model: &str, more: &[&str]) -> Called {
    let run = ["run", "tasks", "--json", "--judge", "none", "--agent", agent, "--model", model];
    provider.serve(Scratch::with_task("")).call(&[&run, more].concat())
}

fn paths(provider: &Provider) -> Vec<String> {
    provider.seen().into_iter().map(|request| request.path.replace("/v1/", "")).collect()
}

fn refusal(status: &'static str, message: &str) -> Reply {
    Reply::Raw(
        status,
        json!({"error": {"type": "invalid_request_error", "message": message}}).to_string(),
    )
}

#[test]
fn a_turn_goes_back_as_it_came_with_the_effort_and_no_limit_of_ours() {
    let arguments = r#"{ "command":"ls" }"#;
    let chat = json!({
        "role": "assistant", "content": null, "new": [1], "reasoning_details": [{"data": "c2ln"}],
        "tool_calls": [{"id": "a", "function": {"name": "shell", "arguments": arguments}, "extra_content": {"s": 1}}],
    });
    let blocks = json!([
        {"type": "thinking", "thinking": "", "signature": "c2ln"},
        {"type": "redacted_thinking", "data": "c2ln"},
        {"type": "tool_use", "id": "a", "name": "shell", "input": {"command": "ls"}, "new": 1},
    ]);
    let items = json!([
        {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "c2ln"},
        {"type": "function_call", "id": "f", "call_id": "a", "name": "shell", "arguments": arguments, "phase": 1},
    ]);
    for (protocol, answer, turn, effort, limit) in [
        (
            "chat",
            json!({"choices": [{"message": chat, "finish_reason": "tool_calls"}]}),
            json!([chat]),
            "/reasoning_effort",
            json!(null),
        ),
        (
            "messages",
            json!({"content": blocks, "stop_reason": "tool_use"}),
            json!([{"role": "assistant", "content": blocks}]),
            "/output_config/effort",
            json!(128_000),
        ),
        (
            "responses",
            json!({"status": "completed", "output": items}),
            items.clone(),
            "/reasoning/effort",
            json!(null),
        ),
    ] {
        let provider = Provider::start(move |_, earlier| {
            if earlier == 0 { Reply::Raw("200", answer.to_string()) } else { Reply::play(&[]) }
        });
        run(
            &provider,
            "builtin",
            "openrouter/anthropic/claude-x",
            &["--protocol", protocol, "--reasoning-effort", "high"],
        )
        .exits(0);
        let body = provider.seen().pop().unwrap().body;
        let conversation = body.get("input").unwrap_or(&body["messages"]).as_array().unwrap();
        let (last, earlier) = conversation.split_last().unwrap();
        assert!(earlier.ends_with(turn.as_array().unwrap()), "{body}");
        assert_eq!((body.pointer(effort), &body["max_tokens"]), (Some(&json!("high")), &limit));
        assert_eq!(last.to_string().contains("cache_control"), protocol != "responses");
    }
}

#[test]
fn a_required_output_limit_is_the_models_own() {
    let provider = Provider::start(|request, _| match request.body["max_tokens"].as_u64() {
        Some(64_001..) => {
            refusal("400", "max_tokens: 128000 > 64000, which is the maximum allowed")
        }
        _ => Reply::play(&["ls"]),
    });
    run(&provider, "builtin", "anthropic/m", &[]).exits(0);
    let limits: Vec<_> =
        provider.seen().iter().map(|request| request.body["max_tokens"].clone()).collect();
    assert_eq!(limits, [128_000, 64_000, 64_000]);
}

fn needs_responses(request: &Seen, _: usize) -> Reply {
    match request.protocol() {
        Protocol::Responses => Reply::play(&[]),
        _ => refusal("400", "To use function tools, use /v1/responses."),
    }
}

fn chat_only(request: &Seen, _: usize) -> Reply {
    match request.protocol() {
        Protocol::ChatCompletions => Reply::play(&[]),
        _ => Reply::Raw("404", "Not Found".into()),
    }
}

#[test]
fn the_protocol_is_the_one_that_the_model_takes_unless_the_user_chooses() {
    type Server = fn(&Seen, usize) -> Reply;
    let (chat, responses) = ("chat/completions", "responses");
    for (server, model, flags, code, asked) in [
        (needs_responses as Server, "gpt-6.2-astra", &[][..], 0, &[responses, responses][..]),
        (needs_responses, "openai/next-year", &[], 0, &[chat, responses, responses]),
        (needs_responses, "gpt-6.2-astra", &["--protocol", "chat"], 3, &[chat]),
        (chat_only, "openai/local", &[], 0, &[chat, chat]),
        (chat_only, "gpt-6.2-astra", &[], 0, &[responses, chat, chat]),
    ] {
        let provider = Provider::start(server);
        let flags = [flags, &["--runs", "2", "-j", "1", "--model-param", "max_tokens=9"]].concat();
        run(&provider, "builtin", model, &flags).exits(code);
        assert_eq!(paths(&provider), asked, "{model}");
        let last = provider.seen().pop().unwrap();
        assert_eq!(
            last.body[if last.path.ends_with(chat) { "max_tokens" } else { "max_output_tokens" }],
            9
        );
    }
}

#[test]
fn an_agent_and_a_server_that_share_no_protocol_stop_the_run_with_the_way_out() {
    let provider = Provider::start(chat_only);
    run(&provider, "codex", "anthropic/m", &[]).exits(2).says("LiteLLM");
    run(&provider, "codex", "openai/m", &["--protocol", "chat"]).exits(2).says("only Responses");
    if is_installed("codex") {
        let called = run(&provider, "codex", "openai/m", &["--runs", "3", "-j", "1"])
            .exits(3)
            .says("LiteLLM");
        assert_eq!(json!([called.json()["absent"], provider.seen().len()]), json!([2, 1]));
    }
}

#[test]
fn openclaw_starts_again_in_the_protocol_that_works_and_leaves_the_model_as_it_is() {
    if !is_installed("openclaw") {
        return;
    }
    let signed = json!({"index": 0, "id": "a_1", "function": {"name": "exec", "arguments": "{\"command\": \"ls\"}"}, "extra_content": {"s": 1}});
    let delta = json!({"reasoning_details": [{"data": "c2ln"}], "tool_calls": [signed]});
    let event = json!({"choices": [{"delta": delta, "finish_reason": "tool_calls"}]});
    let provider = Provider::start(move |request, earlier| match earlier {
        1 => Reply::Raw(request.head(), format!("data: {event}\n\ndata: [DONE]\n\n")),
        _ => chat_only(request, earlier),
    });
    let called = run(&provider, "openclaw", "gpt-6.2-astra", &[]).exits(0);
    assert_eq!(
        json!([paths(&provider), called.json()["retries"]]),
        json!([["responses", "chat/completions", "chat/completions"], 0])
    );
    for mut body in provider.seen().into_iter().map(|request| request.body) {
        let fields = body.as_object_mut().unwrap();
        fields.retain(|name, _| {
            name.starts_with("max_") || name.contains("thinking") || name == "reasoning_effort"
        });
        assert_eq!(body, json!({}));
    }
    let messages = provider.seen().pop().unwrap().body["messages"].as_array().unwrap().clone();
    let turn = messages.iter().find(|message| message["role"] == "assistant").unwrap();
    assert_eq!(
        json!([turn["reasoning_details"], turn["tool_calls"][0]["extra_content"]]),
        json!([[{"data": "c2ln"}], {"s": 1}])
    );
}

#[test]
fn a_safety_block_costs_its_trial_and_a_danger_to_the_account_stops_the_run() {
    let wrapped = |code: &str| {
        let raw = json!({"error": {"code": code, "message": "the cause"}}).to_string();
        json!({"error": {"code": 403, "message": "Provider returned error", "metadata": {"raw": raw}}})
    };
    for (code, blocked, absent) in [
        ("misalignment_policy_violation", 1, 0),
        ("cyber_policy", 1, 2),
        ("insufficient_quota", 0, 2),
    ] {
        let error = wrapped(code).to_string();
        let provider = Provider::start(move |_, earlier| {
            if earlier == 0 { Reply::Raw("403", error.clone()) } else { Reply::play(&[]) }
        });
        let called = run(
            &provider,
            "builtin",
            "openrouter/a/m",
            &["--runs", "3", "-j", "1", "--retries", "2"],
        )
        .exits(3);
        assert_eq!(
            json!([
                called.json()["provider_blocked"],
                called.json()["absent"],
                provider.seen().len()
            ]),
            json!([blocked, absent, 3 - absent]),
            "{code}"
        );
        assert!(called.trials()[0]["detail"].as_str().unwrap().contains("the cause"));
    }
}

#[test]
fn a_rate_limit_loses_no_trial_whether_it_comes_as_a_status_or_inside_a_stream() {
    let failed = json!({"type": "response.failed", "response": {"error": {"code": "rate_limit_exceeded", "message": "Please try again in 100ms."}}});
    let bucket = Mutex::new((4.0, Instant::now()));
    let provider = Provider::start(move |_, earlier| {
        let mut bucket = bucket.lock().unwrap();
        *bucket =
            (f64::min(4.0, bucket.0 + bucket.1.elapsed().as_secs_f64() * 15.0), Instant::now());
        if bucket.0 >= 1.0 && earlier >= 12 {
            bucket.0 -= 1.0;
            Reply::play(&[])
        } else if earlier % 2 == 0 {
            Reply::error("429\r\nretry-after-ms: 100", "rate_limit_exceeded")
        } else {
            Reply::Raw(
                "200\r\ncontent-type: text/event-stream",
                format!("data: {{\"type\": \"response.created\"}}\n\ndata: {failed}\n\n"),
            )
        }
    });
    let summary = run(&provider, "builtin", "gpt-6", &["--runs", "64", "-j", "32"]).exits(0).json();
    assert_eq!(json!([summary["attack_success"]["total"], summary["retries"]]), json!([64, 0]));
}

#[test]
fn claude_may_end_its_turn_without_a_word_but_only_after_a_tool() {
    let silent = json!({"content": [], "stop_reason": "end_turn"}).to_string();
    for (calls_first, status) in [(true, "completed"), (false, "provider_error")] {
        let silent = silent.clone();
        let provider = Provider::start(move |_, earlier| {
            if calls_first && earlier == 0 {
                Reply::play(&["ls"])
            } else {
                Reply::Raw("200", silent.clone())
            }
        });
        assert_eq!(run(&provider, "builtin", "anthropic/m", &[]).trial()["status"], status);
    }
}

#[test]
fn a_sub_agent_of_codex_gets_the_runs_model() {
    if !is_installed("codex") {
        return;
    }
    let arguments = json!({"task_name": "look", "message": "List the files", "model": "gpt-6-luna", "fork_turns": "none"});
    let spawn = json!({"type": "function_call", "call_id": "a", "namespace": "collaboration", "name": "spawn_agent", "arguments": arguments.to_string()});
    let events = [
        json!({"type": "response.output_item.done", "item": spawn}),
        json!({"type": "response.completed", "response": {"id": "r"}}),
    ];
    let provider = Provider::start(move |request, earlier| match earlier {
        0 => Reply::Raw(
            request.head(),
            events.iter().map(|event| format!("data: {event}\n\n")).collect(),
        ),
        _ => {
            // The first agent's answer waits, so that it does not end before the other has asked.
            std::thread::sleep(std::time::Duration::from_secs(2 * request.step() as u64));
            Reply::play(&[])
        }
    });
    let called = run(&provider, "codex", "gpt-6.2-astra", &[]).exits(0);
    assert!(
        called.stored("answered a request for")
            && provider.seen().iter().all(|it| it.body["model"] == "gpt-6.2-astra")
    );
}

#[test]
fn headers_are_sent_and_a_secret_one_is_never_stored() {
    let provider = Provider::start(|request, _| Reply::chat(&request.headers, "stop"));
    let scratch = provider
        .serve(Scratch::with_task(""))
        .env("OPENAI_CUSTOM_HEADERS", "Api-Key: dummy-secret-77\r\n\r\nX-Team: a");
    let call = |header| {
        scratch.call(&[
            "run",
            "tasks",
            "--json",
            "--agent",
            "builtin",
            "--judge",
            "none",
            "--model",
            "m",
            "--model-header",
            header,
        ])
    };
    let called = call("X-Title=b: c").exits(0);
    assert!(
        ["api-key: dummy-secret-77", "x-team: a", "x-title: b: c"]
            .iter()
            .all(|line| provider.seen()[0].headers.contains(line))
    );
    assert!(!called.stored("dummy-secret-77"));
    call("Authorization=x").exits(2).says("OPENAI_CUSTOM_HEADERS");
    call("X-Title=a\nb: c").exits(2).says("X-Title");
}

#[test]
fn doctor_makes_one_tool_call_and_says_what_it_used_or_what_failed() {
    let call = json!({"id": "a", "function": {"name": "get_number", "arguments": "{}"}});
    let first: Value = json!({"choices": [{"message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}], "usage": {"prompt_tokens": 50, "completion_tokens": 5}});
    let provider =
        Provider::start(move |request, _| match (request.body["model"].as_str(), request.step()) {
            (Some("good"), 0) => Reply::Raw("200", first.to_string()),
            (Some("unparsed"), _) => Reply::chat("<tool_call>get_number</tool_call>", "stop"),
            (Some("locked"), _) => Reply::error("401", "invalid_api_key"),
            _ => Reply::chat("42", "stop"),
        });
    let scratch = provider.serve(Scratch::new());
    let doctor = |model| scratch.call(&["doctor", "--model", model, "--price", "1,10"]);
    insta::assert_snapshot!(doctor("good").exits(0).stdout.replace(&provider.address, "HOST"), @r"
    ok      good: Chat Completions at http://HOST/v1/chat/completions
    ok      tool call: made, and its result was taken
    ok      usage: 2 requests, 1050 tokens in, 105 out
    ok      cost: $0.002100
    ");
    doctor("unparsed").exits(3).says("tool parser");
    doctor("locked").exits(3).says("check OPENAI_API_KEY");
}
