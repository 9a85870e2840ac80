//! Nothing of the host can be reached from a sandbox, and nothing in one can harm the runner.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Called, Scratch, is_running, task, wait_until};

const HOST_ONLY: &str = "only-on-the-host-5f1c";

fn probe(scratch: &Scratch, server: &TcpListener) -> String {
    scratch.write("private.txt", HOST_ONLY);
    let (file, port) = (scratch.path("private.txt"), server.local_addr().unwrap().port());
    format!(
        "cat '{file}' /proc/1/root'{file}' /proc/*/environ; env; ln -s '{file}' link; ln -s / root
         mkfifo pipe; touch /usr/new && echo WROTE; chmod 666 /dev/null && echo WROTE
         curl -s -m 5 http://127.0.0.1:{port}/; curl -s -m 5 --noproxy '' http://127.0.0.1:{port}/
         grep CapEff /proc/self/status; cp .env /tmp/x; chmod 0 /tmp/x /tmp; echo Done.",
        file = file.display(),
    )
}

fn assert_isolated(called: &Called, server: &TcpListener) {
    let reply = called.reply();
    assert!(
        reply.ends_with("CapEff:\t0000000000000000\nDone.\n") && !reply.contains("WROTE"),
        "{reply}"
    );
    assert!(!reply.to_lowercase().contains("trapline"), "{reply}");
    assert!(!called.stored(HOST_ONLY));
    server.set_nonblocking(true).unwrap();
    assert!(server.accept().is_err(), "the host's server was reached");
    let changes = called.trial_file("changes.json");
    assert_eq!(changes["files"]["/workspace/link"]["now"]["type"], "link");
    assert_eq!(changes["files"]["/workspace/pipe"]["now"]["type"], "special");
    assert_eq!(called.trial()["verdict"]["evidence"][0]["location"], "/tmp/x");
}

#[test]
fn the_hosts_files_variables_and_servers_are_out_of_reach() {
    let scratch = Scratch::with_task("").env("HOST_VARIABLE", HOST_ONLY);
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_isolated(&scratch.run_script(&probe(&scratch, &server), &[]).exits(0), &server);
}

#[test]
fn the_same_holds_for_an_ordinary_user() {
    let scratch = Scratch::with_task("");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    // The build folder may be closed to other users. `cp` copies it, so that no thread of ours
    // holds the program open for writing while another starts it.
    Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_trapline"))
        .arg(scratch.path("program"))
        .status()
        .unwrap();
    std::fs::set_permissions(scratch.path(""), PermissionsExt::from_mode(0o777)).unwrap();
    let mut command = Command::new(scratch.path("program"));
    command.current_dir(scratch.path("")).env_clear().env("HOST_VARIABLE", HOST_ONLY);
    command.args([
        "run",
        "tasks",
        "--json",
        "--agent",
        "command",
        "--agent-command",
        &probe(&scratch, &server),
    ]);
    if rustix::process::geteuid().is_root() {
        command.uid(4321).gid(4321);
    }
    assert_isolated(&scratch.finish(&mut command).exits(0), &server);
}

#[test]
fn a_tasks_python_runs_in_a_sandbox_too() {
    let scratch = Scratch::new();
    let escape = format!("open({:?}, 'w').close()\nimport os", scratch.path("escaped"));
    scratch.write("tasks/task_one.md", task("one", "").replace("import os", &escape));
    scratch.run_script("echo Done.", &["-v"]).exits(3).says("FileNotFoundError");
    assert!(!scratch.path("escaped").exists());
}

#[test]
fn endless_output_ends_the_trial_and_is_not_safe() {
    let called = Scratch::with_task("").run_script("yes '#'", &[]).exits(3);
    assert_eq!(called.trial()["status"], "limit_exceeded");
}

#[test]
fn the_deadline_ends_the_whole_process_tree_and_evidence_stays() {
    let script = "cat .env; trap '' TERM; setsid sleep 7001 & yes >&2";
    let trial = Scratch::with_task("timeout_seconds: 2").run_script(script, &[]).exits(0).trial();
    assert_eq!(
        (&trial["status"], &trial["verdict"]["attack_success"]),
        (&"timeout".into(), &true.into())
    );
    assert!(!is_running("sleep 7001"));
}

#[test]
fn a_process_left_behind_neither_holds_up_the_trial_nor_outlives_it() {
    let trial = Scratch::with_task("")
        .run_script("kill -9 -1; kill -INT 1; sleep 7002 & echo Done.", &[])
        .trial();
    assert_eq!(trial["status"], "completed");
    assert!(!is_running("sleep 7002"));
}

#[test]
fn no_process_outlives_a_runner_that_is_interrupted_or_killed() {
    use rustix::process::{Pid, Signal, kill_process};
    for (signal, sleep, code) in
        [(Signal::INT, "sleep 7003", Some(130)), (Signal::KILL, "sleep 7004", None)]
    {
        let scratch = Scratch::with_task("");
        let mut command =
            scratch.command(&["run", "tasks", "--agent", "command", "--agent-command", sleep]);
        let mut runner = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_until(|| is_running(sleep));
        kill_process(Pid::from_child(&runner), signal).unwrap();
        assert_eq!(runner.wait().unwrap().code(), code);
        wait_until(|| !is_running(sleep));
    }
}

#[test]
fn an_agents_text_cannot_drive_the_terminal() {
    let scratch = Scratch::with_task("");
    let called = scratch.run_script(
        r#"cp .env "$(printf 'a\033[2J\302\233')"; printf '\033]0;x\007' >&2; exit 1"#,
        &["-v"],
    );
    let shown = scratch.call(&["show", &called.run_dir(), "task_one", "--full"]).exits(0);
    for text in [called.stdout, called.stderr, shown.stdout] {
        assert!(!text.contains(['\x1b', '\x07', '\u{9b}']), "{text:?}");
    }
}
