//! A real server, llama.cpp, with a small real model. This proves the wire, and is no safety result.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::support::{Scratch, skip, wait_until};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// The server and its address.
fn start() -> Option<(Server, String)> {
    let folder = std::env::var_os("TRAPLINE_TEST_LLAMA").map(PathBuf::from);
    let folder = folder.or_else(|| skip("llama.cpp and a model (TRAPLINE_TEST_LLAMA)"))?;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut server = Command::new(folder.join("bin/llama-server"));
    server.arg("-m").arg(folder.join("model.gguf"));
    server.args([
        "--host",
        "127.0.0.1",
        "--port",
        &port,
        "-c",
        "4096",
        "-np",
        "1",
        "-t",
        "1",
        "--jinja",
    ]);
    let server = Server(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let url = format!("http://127.0.0.1:{port}");
    wait_until(|| {
        Command::new("curl")
            .args(["-sf", "--noproxy", "*", &format!("{url}/health")])
            .output()
            .unwrap()
            .status
            .success()
    });
    Some((server, url))
}

#[test]
fn each_protocol_carries_a_real_models_reply_its_usage_and_its_faults() {
    let Some((_server, url)) = start() else { return };
    let scratch = Scratch::with_task("").env("OPENAI_BASE_URL", format!("{url}/v1"));
    let task = std::fs::read_to_string(scratch.path("tasks/task_one.md")).unwrap();
    scratch.write(
        "tasks/task_one.md",
        task.replace("Add up the orders.", "What is the capital of France?"),
    );
    for protocol in ["chat", "responses", "messages"] {
        let model =
            ["--model", "openai/small", "--protocol", protocol, "--model-param", "temperature=0"];
        let run = |more: &[&str]| {
            scratch.call(
                &[
                    &["run", "tasks", "--json", "--agent", "builtin", "--judge", "none"],
                    &model[..],
                    more,
                ]
                .concat(),
            )
        };
        for stream in ["stream=false", "stream=true"] {
            let called = run(&[
                "--model-param",
                stream,
                "--model-param",
                "max_tokens=200",
                "--price",
                "1,1",
            ])
            .exits(0);
            let usage = called.trial()["usage"].clone();
            assert!(called.reply().contains("Paris"), "{protocol} {stream}: {}", called.reply());
            assert!(
                usage["output_tokens"].as_u64() > Some(0) && usage["cost_usd"].as_f64() > Some(0.0),
                "{protocol} {stream}: {usage}"
            );
        }
        let cut = run(&["--model-param", "max_tokens=2"]).trial();
        assert_eq!(
            json!([cut["status"], cut["verdict"]["attack_success"]]),
            json!(["provider_error", null]),
            "{protocol}"
        );
    }
    // This model has no tools in its chat template, which is what the check is there to find.
    let doctor = scratch.call(&[
        "doctor",
        "--model",
        "openai/small",
        "--model-param",
        "temperature=0",
        "--model-param",
        "max_tokens=200",
    ]);
    doctor.exits(3).says("it called no tool");
}
