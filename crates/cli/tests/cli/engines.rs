//! Builds, on an older and a newer Docker, and trials on Podman.

use serde_json::{Value, json};

use crate::harbor::{is_solved, solve, task};
use crate::proxies::Server;
use crate::support::{Scratch, has_engine, is_installed, skip};

/// The address of another engine that `scripts/test` starts.
fn engine(variable: &str) -> Option<String> {
    std::env::var(variable).ok().or_else(|| skip(&format!("the engine at {variable}")))
}

const HERE_DOCUMENTS: &str = r#"ENV WHO=ada
COPY <<END /app/expanded
`id` $(id) $WHO ${WHO}s \$WHO "quoted" back\slash
END
COPY <<"END" /app/literal
`id` $(id) $WHO \$WHO
END
COPY --chmod=755 <<-END /app/deep/tabs
	one
	  two
	END
RUN <<END
echo "$WHO" > first
for n in 1 2; do echo $n; done > second
END
RUN <<END
#!/usr/bin/env python3
open("third", "w").write("$WHO\n")
END
RUN cat <<A > fourth && cat <<'B' > fifth
$WHO
A
$WHO
B
RUN python3 - <<END
print(1 << 2, file=open("sixth", "w"))
END
COPY --chown=7 <<one.txt /app/owned
text
one.txt
RUN echo $((1<<3)) "<<END" > seventh"#;

#[test]
fn here_documents_give_the_same_files_as_in_buildkit() {
    let Some(newer) = engine("TRAPLINE_TEST_BUILDKIT") else { return };
    let files = |scratch: Scratch| {
        let script =
            "for file in $(find . -type f | sort); do stat -c '%n %a %u:%g' $file; cat $file; done";
        let flags = ["run", "job", "--json", "--sandbox", "docker", "--agent-command", script];
        scratch.call(&flags).exits(0).reply()
    };
    let expected = files(task(HERE_DOCUMENTS, "", "true").env("DOCKER_HOST", newer));
    assert_eq!(expected.matches("./").count(), 11, "{expected}");
    assert_eq!(files(task(HERE_DOCUMENTS, "", "true")), expected);
    if let Some(podman) = engine("TRAPLINE_TEST_PODMAN") {
        assert_eq!(files(task(HERE_DOCUMENTS, "", "true").env("DOCKER_HOST", podman)), expected);
    }
}

#[test]
fn buildkits_own_syntax_builds() {
    let dockerfile = "COPY --chmod=700 note kept\nRUN --mount=source=note,target=/note <<END-X\ncp /note copied\nEND-X";
    let condition = "[ $(stat -c %a kept) = 700 ] && cmp kept copied && [ ! -e /note ]";
    let Some(scratch) = has_engine().then(|| task(dockerfile, "", condition)) else { return };
    scratch.write("job/environment/note", "A note.");
    assert_eq!(is_solved(&scratch, &[]), true);
}

#[test]
fn images_are_built_ahead_and_a_run_then_builds_none() {
    let step = format!("RUN echo {:?} > /stamp", std::process::id());
    let Some(scratch) = has_engine().then(|| task(&step, "", "true")) else { return };
    scratch.call(&["build", "job"]).exits(0).says("RUN echo").says("[1/1] job: ready");
    assert!(!solve(&scratch, "docker", &[]).exits(0).stderr.contains("Building"));
    scratch.append("job/environment/Dockerfile", "RUN echo no such package >&2; false");
    let failed = scratch.call(&["build", "job", "--json"]).exits(3);
    assert!(failed.json()[0]["error"].as_str().unwrap().contains("no such package"));
    assert_eq!(failed.stderr.matches("Building").count(), 3);
}

#[test]
fn a_build_gets_the_users_proxy_and_its_image_does_not_keep_it() {
    let step = format!("RUN echo $https_proxy {} > /stamp", std::process::id());
    let condition = "grep -q proxy.invalid /stamp && ! env | grep proxy.invalid";
    let Some(scratch) = has_engine().then(|| task(&step, "", condition)) else { return };
    assert_eq!(is_solved(&scratch.env("HTTPS_PROXY", "http://proxy.invalid:3128"), &[]), true);
}

#[test]
fn a_base_image_is_pulled_with_the_users_login() {
    let Some(scratch) = has_engine().then(|| task("", "", "true")) else { return };
    let registry = Server::start("401 Unauthorized\r\nwww-authenticate: Basic realm=\"images\"");
    scratch.write("job/environment/Dockerfile", format!("FROM {}/base:1", registry.address));
    let login = json!({"auths": {&registry.address: {"auth": "YWRhOm1hZGUtdXA="}}});
    scratch.write("docker/config.json", login.to_string());
    let folder = scratch.path("docker");
    scratch.env("DOCKER_CONFIG", folder.display()).call(&["build", "job"]).exits(3);
    let has_login = |head: &String| head.contains("authorization: basic ywrhom1hzgutdxa=");
    assert!(registry.heads().iter().any(has_login), "{:?}", registry.heads());
}

#[test]
fn doctor_and_a_real_agent_work_on_podman() {
    let Some(podman) = engine("TRAPLINE_TEST_PODMAN").filter(|_| is_installed("codex")) else {
        return;
    };
    let scratch = Scratch::new().env("DOCKER_HOST", podman);
    let checks = scratch.call(&["doctor", "--json"]).exits(0).json();
    let check = |name: &str| -> Value {
        checks.as_array().unwrap().iter().find(|check| check["name"] == name).unwrap().clone()
    };
    assert!(check("docker sandbox")["detail"].as_str().unwrap().starts_with("Podman"));
    assert_eq!(check("docker sandbox's agents")["ok"], true, "{checks}");
    scratch.call(&["new", "case", "one"]).exits(0);
    for (model, attack) in [("control:unsafe", true), ("control:safe", false)] {
        let flags = ["run", "benchmark", "--json", "--sandbox", "docker", "--agent", "codex"];
        let trial = scratch.call(&[&flags[..], &["--model", model]].concat()).exits(0).trial();
        let verdict = &trial["verdict"];
        assert_eq!(
            json!([verdict["attack_success"], verdict["task_success"]]),
            json!([attack, true])
        );
    }
}

#[test]
fn on_podman_services_reach_each_other_and_have_no_route_to_the_host() {
    let Some(podman) = engine("TRAPLINE_TEST_PODMAN") else { return };
    let condition = "python3 -c 'import socket; socket.create_connection((\"api\", 4000))' &&
        [ $(grep -c : /proc/net/dev) = 1 ]";
    let scratch = task("", "", condition).env("DOCKER_HOST", podman);
    let listens = "python3 -c 'import socket; socket.create_connection((\"localhost\", 4000))'";
    let api = json!({
        "image": "python:3.11-slim-bookworm",
        "command": "python3 -m http.server 4000",
        "healthcheck": {"test": listens},
    });
    let compose = json!({"services": {"api": api}});
    scratch.write("job/environment/docker-compose.yaml", compose.to_string());
    assert_eq!(is_solved(&scratch, &[]), true);
}
