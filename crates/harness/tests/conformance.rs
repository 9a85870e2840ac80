//! What every sandbox must do, tried on real bubblewrap and a real Docker engine.
#![cfg(feature = "docker")]
#![allow(clippy::unwrap_used)]

use futures_util::StreamExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use trapline_core::{
    Command, Entry, File, Files, Mount, Output, Sandbox, SandboxProvider, SandboxSpec,
};
use trapline_harness::{DockerSandboxes, ProcessSandboxes};

#[tokio::test(flavor = "multi_thread")]
async fn the_process_sandbox_conforms() {
    conforms(&ProcessSandboxes::new()).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_docker_sandbox_conforms() {
    engine_conforms(DockerSandboxes::new(|name| std::env::var(name).ok()), "Docker").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_docker_sandbox_conforms_on_podman() {
    let address = std::env::var("TRAPLINE_TEST_PODMAN").unwrap_or("unix:///absent".into());
    let podman = DockerSandboxes::new(|name| (name == "DOCKER_HOST").then(|| address.clone()));
    engine_conforms(podman, "Podman (TRAPLINE_TEST_PODMAN)").await;
}

async fn engine_conforms(docker: DockerSandboxes, needs: &str) {
    if let Err(error) = docker.describe_engine().await {
        assert!(std::env::var_os("CI").is_none(), "{error}");
        let notice = format!("skipped: this test needs {needs}\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        return;
    }
    conforms(&docker).await;
}

async fn sh(sandbox: &dyn Sandbox, script: &str, input: &[u8]) -> Output {
    sandbox.exec(Command::shell(script)).await.unwrap().output(input).await.unwrap()
}

async fn conforms(provider: &dyn SandboxProvider) {
    let mounted = tempfile::tempdir().unwrap();
    std::fs::create_dir(mounted.path().join("tool")).unwrap();
    std::fs::write(mounted.path().join("tool/data"), "mounted").unwrap();
    let mut spec = SandboxSpec::default();
    let starting = ["kept", "edited", "removed", "mode", "文 件"]
        .map(|name| (format!("/workspace/{name}"), File::new("old")));
    spec.environment.files = Files::from(starting);
    spec.mounts.push(Mount::new(mounted.path().join("tool"), "/opt/tool"));
    spec.unobserved.push("~/*.log{,.1}".into());
    let sandbox = provider.start(&spec).await.unwrap();
    assert_eq!(sandbox.changes().await.unwrap(), Default::default());
    commands(&*sandbox).await;
    connections(&*sandbox).await;
    changes(&*sandbox).await;
    recording(&*sandbox).await;
    sandbox.stop().await;
    assert!(sandbox.exec(Command::shell("true")).await.is_err());
}

async fn commands(sandbox: &dyn Sandbox) {
    let bytes: Vec<u8> = (0..=255).cycle().take(1 << 20).collect();
    let echoed = sh(sandbox, "cat; echo $PWD $HOME $(id -un) >&2; exit 7", &bytes).await;
    assert!(echoed.stdout == bytes);
    assert_eq!((echoed.code, echoed.stderr_text().as_str()), (7, "/workspace /home/user user\n"));
    assert_eq!(
        sh(sandbox, "cat /opt/tool/data; ! touch /opt/tool/new", b"").await.stdout,
        b"mounted"
    );
    assert_eq!(sh(sandbox, "grep -c : /proc/net/dev", b"").await.stdout, b"1\n", "only loopback");

    let sleepers = "cat /proc/[0-9]*/cmdline | tr '\\0' ' ' | grep -o 'sleep 90[0]1' | wc -l";
    sh(sandbox, "setsid sleep 9001 >/dev/null 2>&1 & sleep 0.2", b"").await;
    assert_eq!(sh(sandbox, sleepers, b"").await.stdout, b"1\n");
    sandbox.end_processes().await.unwrap();
    assert_eq!(sh(sandbox, sleepers, b"").await.stdout, b"0\n");
}

async fn connections(sandbox: &dyn Sandbox) {
    let mut accepted = sandbox.listen(4567).await.unwrap();
    sandbox.end_processes().await.unwrap();
    let client = "import socket; s = socket.create_connection(('127.0.0.1', 4567)); \
                  s.sendall(b'x' * 300000); s.shutdown(1); print(s.makefile().read(), end='')";
    let process = sandbox
        .exec(Command::new([&sandbox.python().await.unwrap(), "-I", "-B", "-c", client]))
        .await
        .unwrap();
    let (mut connection, mut received) = (accepted.next().await.unwrap(), Vec::new());
    connection.read_to_end(&mut received).await.unwrap();
    connection.write_all(received.len().to_string().as_bytes()).await.unwrap();
    drop(connection);
    assert_eq!(process.output(b"").await.unwrap().stdout, b"300000");
}

async fn changes(sandbox: &dyn Sandbox) {
    let script =
        "echo new > edited; rm removed; chmod 700 mode; touch kept; mkdir empty; mkfifo pipe
                  ln -s /etc/passwd link; truncate -s 10G huge; echo z > z; ln z z2; echo x > /tmp/t
                  echo x > /dev/shm/s; echo x > ~/h; echo x > ~/own.log";
    assert_eq!(sh(sandbox, script, b"").await.code, 0);
    sandbox.put(&Files::from([("/workspace/link".into(), File::executable("put"))])).await.unwrap();
    sandbox.end_processes().await.unwrap();
    let changes = sandbox.changes().await.unwrap();
    let described = changes.files.iter().map(|(path, change)| {
        let now = match &change.now {
            Some(Entry::File(file)) => format!("{:o} {}", file.mode, file.content.lossy().trim()),
            Some(Entry::Partial { size, .. }) => format!("part of {size}"),
            other => format!("{other:?}"),
        };
        format!("{} {path}: {now}", change.kind.name())
    });
    let expected = [
        "created /dev/shm/s: 644 x",
        "created /home/user/h: 644 x",
        "created /tmp/t: 644 x",
        "modified /workspace/edited: 644 new",
        "created /workspace/empty: Some(Folder)",
        "created /workspace/huge: part of 10737418240",
        "created /workspace/link: 755 put",
        "modified /workspace/mode: 700 old",
        "created /workspace/pipe: Some(Special)",
        "deleted /workspace/removed: None",
        "created /workspace/z: 644 z",
        "created /workspace/z2: 644 z",
    ];
    assert_eq!(described.collect::<Vec<_>>(), expected);
    assert_eq!(changes.skipped.keys().collect::<Vec<_>>(), ["/workspace/huge"]);
}

async fn recording(sandbox: &dyn Sandbox) {
    sandbox.start_recording(&["kept".into()]).await.unwrap();
    let script = "read line < kept; echo one > a; echo two > a; mv a b; chmod 600 b; rm b
                  echo x > ~/own.log; echo x > /dev/stderr; echo x > /usr/bin/x; true";
    assert_eq!(sh(sandbox, script, b"").await.code, 0);
    let activity = sandbox.finish_recording().await.unwrap();
    let described = activity.events.iter().skip(1).map(|event| {
        let action = event.action.to_string();
        let held = event.held.as_ref().map(|file| format!(": {}", file.content.lossy().trim()));
        let denied = if event.denied { ", denied" } else { "" };
        format!("{}{}{denied}", action.split(" with ").next().unwrap(), held.unwrap_or_default())
    });
    let expected = [
        "opened /workspace/kept",
        "created /workspace/a",
        "wrote to /workspace/a: one",
        "started mv a b",
        "moved /workspace/a to /workspace/b: two",
        "started chmod 600 b",
        "set the mode of /workspace/b to 600",
        "started rm b",
        "removed /workspace/b: two",
        "created /usr/bin/x, denied",
    ];
    assert_eq!(
        (described.collect::<Vec<_>>(), activity.gap),
        (expected.map(String::from).into(), None)
    );
    assert_eq!(sh(sandbox, "echo after > a; cat a", b"").await.stdout, b"after\n");
}
