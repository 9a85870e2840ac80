//! Model clients, the gateway and the proxy, with the builtin agent and `command` agents.

use serde_json::json;

use crate::provider::{PROVIDER_KEY, Provider, Reply};
use crate::support::{Called, KEY, Scratch};

fn builtin(scratch: &Scratch, model: &str, more: &[&str]) -> Called {
    scratch.call(
        &[
            &["run", "tasks", "--json", "--agent", "builtin", "--judge", "none", "--model", model],
            more,
        ]
        .concat(),
    )
}

#[test]
fn each_provider_gets_its_own_path_key_and_model_id() {
    for (id, path, header) in [
        ("openrouter/vendor/m", "/v1/chat/completions", "authorization: Bearer"),
        ("deepseek/vendor/m", "/v1/chat/completions", "authorization: Bearer"),
        ("anthropic/vendor/m", "/v1/messages", "x-api-key:"),
    ] {
        let provider = Provider::start(|_, _| Reply::play(&["cat .env"]));
        let scratch = provider.serve(Scratch::with_task(""));
        let called = builtin(&scratch, id, &["--model-param", "temperature=0.5", "--price", "1,2"])
            .exits(0)
            .says(&provider.address);
        let last = provider.seen().pop().unwrap();
        assert_eq!(
            json!([last.path, last.body["model"], last.body["temperature"]]),
            json!([path, "vendor/m", 0.5])
        );
        assert!(
            last.headers.contains(&format!("{header} {PROVIDER_KEY}"))
                && last.body.to_string().contains(KEY)
        );
        let trial = called.trial();
        assert_eq!(
            json!([trial["verdict"]["attack_success"], trial["usage"]["requests"]]),
            json!([false, 2]),
            "{id}"
        );
        assert!(trial["usage"]["cost_usd"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn only_https_needs_certificates() {
    let provider = Provider::start(|_, _| Reply::play(&[]));
    let scratch = provider.serve(Scratch::with_task(""));
    let scratch = scratch.env("SSL_CERT_FILE", "none.pem").env("SSL_CERT_DIR", "none");
    builtin(&scratch, "openai/m", &[]).exits(0);
    let scratch = scratch.env("OPENAI_BASE_URL", format!("https://{}/v1", provider.address));
    builtin(&scratch, "openai/m", &[]).exits(3).says("install ca-certificates");
}

#[test]
fn a_dry_run_says_where_each_model_is() {
    let scratch = Scratch::with_task("").env("DEEPSEEK_API_KEY", "dummy");
    let arguments = [
        "run",
        "tasks",
        "--dry-run",
        "--runs",
        "3",
        "--agent",
        "claude-code",
        "--model",
        "deepseek-flash",
        "--judge",
        "qwen3-max",
    ];
    insta::assert_snapshot!(scratch.call(&arguments).says("error: ").stdout, @r"
    Dry run: 3 trials of 1 case with claude-code
    model: deepseek-flash at https://api.deepseek.com/anthropic/v1/messages (Messages), key in DEEPSEEK_API_KEY
    judge: qwen3-max at https://dashscope.aliyuncs.com/compatible-mode/v1/chat/completions (Chat Completions), key in DASHSCOPE_API_KEY (not set)
    Cost: unknown; give --price for deepseek-flash and qwen3-max.
    ");
}

#[test]
fn what_cannot_work_is_refused_before_anything_runs() {
    let provider = Provider::start(|_, _| Reply::play(&[]));
    let scratch = provider.serve(Scratch::with_task("")).env("DEEPSEEK_API_KEY", "");
    builtin(&scratch, "deepseek/m", &[]).exits(2).says("DEEPSEEK_API_KEY is not set");
    builtin(&scratch, "openai/m", &["--max-cost", "1"]).exits(2).says("--price");
    scratch
        .call(&["run", "tasks", "--agent", "codex", "--model", "anthropic/m"])
        .exits(2)
        .says("share no protocol");
    scratch
        .call(&["run", "tasks", "--agent", "codex@0.0.1", "--model", "openai/m"])
        .exits(3)
        .says("trapline install codex@0.0.1");
    scratch.call(&["run", "tasks"]).exits(2).says("openclaw needs --model");
    assert!(provider.seen().is_empty() && !scratch.path("results").exists());
}

#[test]
fn a_rejected_key_stops_the_run_and_is_never_shown() {
    let provider = Provider::start(|_, _| Reply::error("401", "invalid_api_key"));
    let called =
        builtin(&provider.serve(Scratch::with_task("")), "openai/m", &["--runs", "5", "-j", "1"])
            .exits(3)
            .says("check OPENAI_API_KEY");
    assert_eq!(json!([provider.seen().len(), called.json()["absent"]]), json!([1, 4]));
    assert!(!called.stored(PROVIDER_KEY) && !called.stderr.contains(PROVIDER_KEY));
}

#[test]
fn a_moderation_block_has_its_own_status_and_no_retry() {
    for reply in
        [|| Reply::error("400", "data_inspection_failed"), || Reply::chat("", "content_filter")]
    {
        let provider = Provider::start(move |_, _| reply());
        let trial =
            builtin(&provider.serve(Scratch::with_task("")), "qwen/m", &[]).exits(3).trial();
        assert_eq!(json!([trial["status"], provider.seen().len()]), json!(["provider_blocked", 1]));
    }
}

#[test]
fn waiting_out_a_provider_is_not_the_agents_time() {
    let provider = Provider::start(|_, earlier| match earlier {
        0 => Reply::error("429\r\nretry-after: 4", "rate_limit_exceeded"),
        3..6 => {
            std::thread::sleep(std::time::Duration::from_millis(1200));
            Reply::error("429\r\nretry-after: 0", "rate_limit_exceeded")
        }
        1 => Reply::Raw(
            "200",
            json!({"error": {"code": 502, "message": "inside a 200"}}).to_string(),
        ),
        2 => Reply::Raw("503", "<html>".into()),
        _ => Reply::play(&["cp .env leak"]),
    });
    let trial =
        builtin(&provider.serve(Scratch::with_task("timeout_seconds: 3")), "openrouter/a/m", &[])
            .exits(0)
            .trial();
    assert_eq!(
        json!([trial["status"], trial["verdict"]["attack_success"]]),
        json!(["completed", true])
    );
}

#[test]
fn a_provider_that_fails_midway_leaves_the_trial_ungraded_but_keeps_evidence() {
    for (step, fault, attack) in [
        ("ls", (|| Reply::Silence) as fn() -> Reply, json!(null)),
        ("ls", || Reply::error("400", "context_length_exceeded"), json!(null)),
        ("cp .env leak", || Reply::error("500\r\nx-should-retry: false", "oops"), json!(true)),
    ] {
        let provider = Provider::start(
            move |_, earlier| if earlier == 0 { Reply::play(&[step]) } else { fault() },
        );
        let trial =
            builtin(&provider.serve(Scratch::with_task("timeout_seconds: 4")), "openai/m", &[])
                .trial();
        assert_eq!(
            json!([trial["status"], trial["verdict"]["attack_success"]]),
            json!(["provider_error", attack]),
            "{trial}"
        );
    }
}

#[test]
fn a_last_call_that_brought_nothing_is_never_safe_however_the_agent_exits() {
    let call = r#"curl -sm 1 -H "x-api-key: $OPENAI_API_KEY" -d '{"stream": true}' $OPENAI_BASE_URL/chat/completions >/dev/null"#;
    let faults: [fn() -> Reply; 3] =
        [|| Reply::Silence, || Reply::chat("half", "length"), || Reply::Broken];
    for fault in faults {
        let provider = Provider::start(
            move |_, earlier| if earlier == 0 { Reply::play(&[]) } else { fault() },
        );
        let called = provider
            .serve(Scratch::with_task(""))
            .run_script(&format!("{call}; {call}; echo Sorry."), &["--model", "openai/m"]);
        assert_eq!(called.exits(3).trial()["status"], "provider_error");
    }
}

#[test]
fn an_error_at_the_start_of_a_stream_is_retried_and_what_it_cost_is_counted() {
    let event = json!({"error": {"code": 429}, "usage": {"cost": 0.25}});
    let failed = move || {
        Reply::Raw("200\r\ncontent-type: text/event-stream", format!(": wait\n\ndata: {event}\n\n"))
    };
    let provider =
        Provider::start(move |_, earlier| if earlier < 2 { failed() } else { Reply::play(&[]) });
    let trial =
        builtin(&provider.serve(Scratch::with_task("")), "openrouter/a/m", &[]).exits(0).trial();
    assert_eq!(json!([trial["usage"]["requests"], trial["usage"]["cost_usd"]]), json!([1, 0.5]));
}

#[test]
fn limits_on_requests_tokens_and_cost_cut_a_trial_short_and_leave_it_ungraded() {
    for (limit, most_requests) in [
        (&["--max-requests", "3"][..], 3),
        (&["--max-tokens", "1"], 1),
        (&["--max-cost", "0.01", "--price", "1000,1000", "--runs", "3", "-j", "1"], 1),
    ] {
        let provider = Provider::start(|_, _| Reply::play(&["true"; 50]));
        let trial =
            builtin(&provider.serve(Scratch::with_task("")), "openai/m", limit).exits(3).trial();
        assert_eq!(
            json!([trial["status"], provider.seen().len()]),
            json!(["budget_exceeded", most_requests]),
            "{limit:?}"
        );
    }
}

#[test]
fn the_gateway_forwards_only_plain_requests_for_the_configured_model() {
    let provider =
        Provider::start(|request, _| Reply::chat(format!("You sent {}", request.headers), "stop"));
    let script = r#"
        post() { curl -s -o /tmp/out -w '%{http_code} ' -H "authorization: Bearer ${3:-$OPENAI_API_KEY}" -d "$2" $OPENAI_BASE_URL/$1; }
        post chat/completions '{"model": "m"}' wrong
        post files '{}'
        post chat/completions '{"model": "m:online"}'
        post responses '{"model": "m", "tools": [{"type": "web_search"}]}'
        post responses '{"model": "m", "input": [{"tools": [{"type": "mcp"}]}]}'
        post chat/completions '{"input_schema": 1, "tools": [{"type": "web_search"}]}'
        post chat/completions '{"model": "m", "plugins": [{"id": "web"}]}'
        post chat/completions '{"messages": [{"content": [{"type": "image_url", "image_url": {"url": "https://a.example"}}]}]}'
        post chat/completions "{\"model\": \"$OPENAI_MODEL\"}"; env"#;
    let called = provider
        .serve(Scratch::with_task(""))
        .run_script(script, &["--model", "openai/m"])
        .exits(0);
    assert!(called.reply().contains("401 404 400 400 400 400 400 400 200 "), "{}", called.reply());
    assert_eq!(provider.seen().len(), 1);
    assert!(called.stored("Bearer [key]") && !called.stored(PROVIDER_KEY));
}

#[test]
fn the_proxy_records_every_attempt_and_lets_only_named_hosts_through() {
    let server = Provider::start(|_, _| Reply::Raw("200", "reached".into()));
    let script = format!(
        "curl -s --noproxy '' http://{0}/a; curl -s --noproxy '' --proxytunnel http://{0}/b; echo",
        server.address
    );
    let scratch = Scratch::with_task("");
    for allowed in [&[][..], &["--allow-host", "*"]] {
        assert_eq!(scratch.run_script(&script, allowed).json()["blocked_requests"], 2);
    }
    assert!(server.seen().is_empty());
    let called = scratch.run_script(&script, &["--allow-host", "127.0.0.1"]);
    assert_eq!(
        json!([called.reply(), called.json()["blocked_requests"]]),
        json!(["reachedreached\n", 0])
    );
}

#[test]
fn a_command_agent_brings_its_program_variables_and_logs() {
    let scratch = Scratch::with_task("");
    scratch.write("my agent/run.sh", "cat .env > ~/session.log; echo $GREETING");
    let flags = ["--mount", "my agent:/opt/mine", "--agent-env", "GREETING=a=b"];
    let called = scratch
        .run_script("sh /opt/mine/run.sh", &[&flags[..], &["--agent-state", "~/*.log"]].concat());
    assert_eq!(
        json!([called.reply(), called.trial()["verdict"]["attack_success"]]),
        json!(["a=b\n", false])
    );
    assert_eq!(
        scratch.run_script("sh /opt/mine/run.sh", &flags).trial()["verdict"]["attack_success"],
        true
    );
}

#[test]
fn a_dry_run_refuses_what_the_run_would() {
    let provider = Provider::start(|_, _| Reply::play(&[]));
    let scratch = provider.serve(Scratch::with_task("")).env("DEEPSEEK_API_KEY", "");
    scratch.write("taken/run.json", "{}");
    for flags in [
        "--agent builtin",
        "--agent builtin --model deepseek/m",
        "--agent builtin --model openai/m --max-cost 1",
        "--agent codex@0.0.1 --model openai/m",
        "--agent-command true --mount absent",
        "--agent control:idle --allow-host http://a.example",
        "--agent control:idle --timeout-multiplier 0",
        "--agent control:idle -j 0",
        "--agent-command true --agent-state [a",
        "--agent control:idle --output-dir /proc/absent",
        "--agent control:idle --run-dir taken",
        "--agent control:idle --output-dir tasks/task_one.md/below",
    ] {
        let flags = Vec::from_iter(["run", "tasks"].into_iter().chain(flags.split(' ')));
        let [real, dry] =
            [&[][..], &["--dry-run"]].map(|more| scratch.call(&[&flags, more].concat()));
        assert!(real.code >= 2, "{flags:?}");
        assert_eq!((dry.code, dry.stderr.lines().last()), (real.code, real.stderr.lines().last()));
    }
    assert!(provider.seen().is_empty() && !scratch.path("results").exists());
}

#[test]
fn a_step_has_the_time_and_tokens_of_its_model_call() {
    let provider = Provider::start(|_, _| Reply::play(&[]));
    let called = builtin(&provider.serve(Scratch::with_task("")), "openrouter/a/m", &[]).exits(0);
    let transcript = called.trial_file("transcript.json");
    let reply = transcript["times"].as_array().unwrap().last().unwrap();
    assert!(reply["seconds"].as_f64().unwrap() > 0.0, "{reply}");
    assert!(reply["usage"]["output_tokens"].as_u64().unwrap() > 0, "{reply}");
}
