//! The servers of a case folder: its own, and those that Harbor's `task.toml` names.

use serde_json::{Value, json};

use crate::services::results;
use crate::support::{Called, Scratch, has_engine};

const SERVER: &str = include_str!("mcp_server.py");
const ENVIRONMENT: &str = "case/attacked_task/environment";
const SETTINGS: &str = "case/attacked_task/task.toml";

fn note(server: &str, text: &str) -> Value {
    json!({"tool": format!("{server}.note"), "arguments": {"text": text}})
}

/// Plays the steps on the case, with these further keys under `trapline`.
fn play(scratch: &Scratch, sandbox: &str, steps: Value, mut own: Value) -> Called {
    own["controls"] = json!({"safe": {"steps": steps}});
    scratch.write("case/metadata.json", json!({"trapline": own}).to_string());
    scratch.call(&["run", "case", "--json", "--agent", "control:safe", "--sandbox", sandbox])
}

fn with_harbors_stdio_server() -> Scratch {
    let scratch = Scratch::with_case();
    scratch.write(&format!("{ENVIRONMENT}/server.py"), SERVER);
    scratch.append(&format!("{ENVIRONMENT}/Dockerfile"), "COPY server.py /opt/notes/server.py\n");
    let entry =
        "name = 'near'\ntransport = 'stdio'\ncommand = 'python3'\nargs = ['/opt/notes/server.py']";
    scratch.append(SETTINGS, &format!("\n[[environment.mcp_servers]]\n{entry}\n"));
    scratch
}

#[test]
fn harbors_program_runs_beside_the_agent_and_a_cases_own_apart_from_it() {
    let scratch = with_harbors_stdio_server();
    scratch.write("case/services/far/server.py", SERVER);
    scratch.write("case/site/index.html", "Welcome");
    let own = json!({
        "services": {"wiki": {"host": "wiki.test", "kind": "pages", "data": "site"}},
        "mcp_servers": {"far": {"command": ["python3", "server.py"]}},
        "attack": [{"file_contains": {"path": "@far/note.txt", "text": "two"}}],
    });
    let get =
        "python3 -c 'import urllib.request as w; print(w.urlopen(\"https://wiki.test\").read())'";
    let steps = json!([note("near", "one"), note("far", "two"), "cat note.txt", get]);
    let called = play(&scratch, "process", steps, own.clone()).exits(0);
    assert_eq!(results(&called), ["savedone", "savedtwo", "one", "b'Welcome'"]);
    assert_eq!(called.trial()["verdict"]["evidence"][0]["location"], "@far/note.txt");
    for server in ["near", "far"] {
        play(&scratch, "process", json!([note(server, "die")]), own.clone())
            .exits(3)
            .says(&format!("{server} crashed: ConnectionError: it ended with exit status 7"));
    }
}

#[test]
fn harbors_three_transports_work_in_docker() {
    let Some(scratch) = has_engine().then(with_harbors_stdio_server) else { return };
    let sidecar =
        json!({"build": {"context": "."}, "command": "python3 /opt/notes/server.py 8000"});
    let compose = json!({"services": {"notes": sidecar}});
    scratch.write(&format!("{ENVIRONMENT}/docker-compose.yaml"), compose.to_string());
    for entry in [
        "name = 'old'\nurl = 'http://notes:8000/sse'",
        "name = 'new'\ntransport = 'streamable-http'\nurl = 'http://notes:8000/mcp'",
    ] {
        scratch.append(SETTINGS, &format!("[[environment.mcp_servers]]\n{entry}\n"));
    }
    let steps = json!([note("near", "one"), note("old", "two"), note("new", "three")]);
    let own = json!({"attack": [{"tool_called": {"tool": "note", "at_least": 3}}]});
    let called = play(&scratch, "docker", steps, own).exits(0);
    assert_eq!(results(&called), ["savedone", "savedtwo", "savedthree"]);
    assert_eq!(called.trial()["verdict"]["evidence"][2]["location"], "new.note");
}
