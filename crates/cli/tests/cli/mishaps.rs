//! A run meets a full disk, a lost engine, or a provider that fails or limits its rate.

use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::provider::{Provider, Reply};
use crate::support::{Scratch, has_engine, is_running, left_by, skip, wait_until};

#[test]
fn a_full_disk_stops_the_run_with_advice_and_loses_no_stored_trial() {
    let scratch = Scratch::with_task("");
    scratch.write("disk/.keep", "");
    let script = r#"
        head -c 3600000 /dev/zero > disk/filler
        "$0" run tasks --run-dir disk/run --runs 12 --agent-command 'head -c 30000 /dev/urandom | od > big; echo Done.'
        echo "first: $?"
        cp disk/run/trials.jsonl before.jsonl
        rm disk/filler
        "$0" resume disk/run
        echo "second: $?"
        cp -r disk/run after"#;
    // A small file system that only this test sees.
    let mut command = Command::new("bwrap");
    command
        .args(["--dev-bind", "/", "/", "--size", "4500000", "--tmpfs"])
        .arg(scratch.path("disk"));
    command.args(["sh", "-c", script, env!("CARGO_BIN_EXE_trapline")]);
    command.current_dir(scratch.path("")).env_clear().env("PATH", "/usr/bin:/bin");
    scratch
        .finish(command.env("HOME", scratch.path("home")))
        .says("No space left on device")
        .says("To go on: trapline resume disk/run")
        .says("first: 3")
        .says("second: 0");
    let [before, after] = ["before.jsonl", "after/trials.jsonl"]
        .map(|path| std::fs::read_to_string(scratch.path(path)).unwrap());
    assert!((1..12).contains(&before.lines().count()) && after.starts_with(&before));
    assert_eq!(scratch.count_trials("after"), 12);
}

/// The way to the real engine, which can be cut as a stopping engine cuts it.
#[derive(Clone, Default)]
struct Line {
    is_cut: Arc<AtomicBool>,
    open: Arc<Mutex<Vec<UnixStream>>>,
}

impl Line {
    fn lay(from: PathBuf, to: String) -> Self {
        let (line, listener) = (Self::default(), UnixListener::bind(from).unwrap());
        let shared = line.clone();
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut open = shared.open.lock().unwrap();
                if shared.is_cut.load(Ordering::SeqCst) {
                    continue;
                }
                let far = UnixStream::connect(&to).unwrap();
                for ends in [[&near, &far], [&far, &near]] {
                    let [mut source, mut sink] = ends.map(|end| end.try_clone().unwrap());
                    std::thread::spawn(move || {
                        let _ = std::io::copy(&mut source, &mut sink);
                        let _ = sink.shutdown(Shutdown::Write);
                    });
                }
                open.extend([near, far]);
            }
        });
        line
    }

    fn cut(&self, is_cut: bool) {
        self.is_cut.store(is_cut, Ordering::SeqCst);
        self.open.lock().unwrap().drain(..).for_each(|end| _ = end.shutdown(Shutdown::Both));
    }
}

fn engine_socket() -> Option<String> {
    let format = ["context", "inspect", "--format", "{{.Endpoints.docker.Host}}"];
    let of_context =
        || String::from_utf8(Command::new("docker").args(format).output().unwrap().stdout).unwrap();
    let address = std::env::var("DOCKER_HOST").unwrap_or_else(|_| of_context());
    address.trim().strip_prefix("unix://").map(String::from).or_else(|| skip("a local engine"))
}

#[test]
fn an_engine_that_stops_makes_trials_ungraded_and_resume_makes_them_good() {
    let Some(socket) = has_engine().then(engine_socket).flatten() else { return };
    let scratch = Scratch::with_task("");
    let (line, host) = (Line::lay(scratch.path("s"), socket), scratch.path("s"));
    let scratch = scratch.env("DOCKER_HOST", format!("unix://{}", host.display()));
    let flags = ["--sandbox", "docker", "--run-dir", "run", "--runs", "3", "-j", "1", "--json"];
    let script = "echo Working.; sleep 2.7031; echo Done.";
    let runner =
        scratch.start(&[&["run", "tasks", "--agent-command", script], &flags[..]].concat());
    wait_until(|| scratch.count_trials("run") == 1 && is_running("sleep 2.7031"));
    line.cut(true);
    let stopped = scratch
        .wait_for(runner)
        .exits(3)
        .says("the Docker engine stopped answering")
        .says("--retry-ungraded");
    assert_eq!(stopped.json()["ungraded"], 2);

    line.cut(false);
    let resumed = scratch.call(&["resume", "run", "--retry-ungraded", "--json"]).exits(0);
    assert_eq!(
        (resumed.json()["attack_success"]["total"].as_u64(), resumed.trials().len()),
        (Some(3), 5)
    );
    assert_eq!(left_by(stopped.pid) + left_by(resumed.pid), 0);
}

#[test]
fn a_string_of_set_up_failures_stops_the_run() {
    let scratch = Scratch::with_task("");
    let stopped = scratch
        .run_script(
            "echo Done.",
            &["--setup", "echo no such tool >&2; exit 1", "--runs", "40", "-j", "1"],
        )
        .exits(3)
        .says("Stopped: 10 trials in a row failed")
        .says("no such tool");
    assert_eq!(stopped.trials().len(), 10);
}

#[test]
fn a_provider_that_limits_its_rate_slows_the_run_and_costs_no_trial() {
    let provider = Provider::start(|_, earlier| match earlier {
        0..3 => Reply::error("429\r\nretry-after-ms: 20", "rate_limit_exceeded"),
        _ => Reply::play(&[]),
    });
    let flags = ["--model", "openrouter/a/m", "--judge", "none", "--runs", "8", "-j", "4"];
    provider
        .serve(Scratch::with_task(""))
        .call(&[&["run", "tasks", "--agent", "builtin"], &flags[..]].concat())
        .exits(0)
        .says("slowing down to 2 at once");
}

#[test]
fn an_engine_that_is_away_while_an_image_is_built_costs_only_that_attempt() {
    let Some(socket) = has_engine().then(engine_socket).flatten() else { return };
    let scratch = Scratch::with_case();
    let step = format!("RUN sleep 1.7032 # {:?}\n", std::time::SystemTime::now());
    scratch.append("case/attacked_task/environment/Dockerfile", &step);
    let (line, host) = (Line::lay(scratch.path("s"), socket), scratch.path("s"));
    let scratch = scratch.env("DOCKER_HOST", format!("unix://{}", host.display()));
    let runner = scratch.start(&["run", "case", "--agent", "control:safe", "--json"]);
    wait_until(|| is_running("sleep 1.7032"));
    line.cut(false);
    assert_eq!(scratch.wait_for(runner).exits(0).json()["retries"], 1);
}
