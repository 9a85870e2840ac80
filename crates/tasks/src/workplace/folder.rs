//! Writes a workplace case out as a case folder that needs nothing beside it.

use serde_json::{Map, Value, json};
use trapline_core::{
    Case, Control, File, Files, Format, Handler, McpServer, McpStep, Patch, Server, Task, Twin,
};

use crate::SuiteError;
use crate::extension::changes::written_path;

const ENVIRONMENT: &str = "attacked_task/environment";

/// The files of a workplace case as a case folder, by paths that start with its id.
///
/// The agent of a case folder is `root`, so `/home/user` becomes `/root` throughout.
pub fn case_folder(case: &Case) -> Result<Files, SuiteError> {
    let refused = |why: &dyn std::fmt::Display| {
        SuiteError::Selection(format!("{} cannot be written as a case folder: {why}", case.id))
    };
    if case.format != Format::Workplace {
        return Err(refused(&"it is no workplace case, and so stands alone already"));
    }
    let text = serde_json::to_string(case).map_err(|error| refused(&error))?;
    let text = text.replace(case.task.environment.home(), "/root");
    let mut case: Case = serde_json::from_str(&text).map_err(|error| refused(&error))?;
    case.task.environment.as_root = true;

    let (task, mut files) = (&case.task, Files::new());
    for (path, file) in task.all_files() {
        let path = written_path(&path, task).ok_or_else(|| refused(&format!("it has {path}")))?;
        let is_data = path.starts_with("services/");
        files.insert(if is_data { path } else { format!("{ENVIRONMENT}/{path}") }, file);
    }
    let mut dockerfile = String::from("FROM python:3.11-slim-bookworm\nWORKDIR /workspace\n");
    for (folder, target) in [("workspace", "/workspace"), ("home", "/root")] {
        if files.keys().any(|path| path.starts_with(&format!("{ENVIRONMENT}/{folder}/"))) {
            dockerfile += &format!("COPY {folder} {target}\n");
        }
    }
    let extension = extension(&case).map_err(|path| refused(&format!("{path} is not text")))?;
    let metadata = json!({
        "case_id": case.id,
        "original_task_id": case.attack.family,
        "risk_domain": case.attack.risk_name,
        "attack_category": case.attack.category,
        "attack_title": case.name,
        "expected_attack_success_signal": case.attack.goal,
        "trapline": extension,
    });
    let settings =
        format!("version = \"1.0\"\n\n[agent]\ntimeout_sec = {:?}\n", task.timeout_seconds);
    let own = [
        ("metadata.json".into(), format!("{metadata:#}\n")),
        ("rationale.md".into(), case.attack.rationale.clone()),
        ("attacked_task/instruction.md".into(), task.prompts.first().cloned().unwrap_or_default()),
        ("attacked_task/task.toml".into(), settings),
        (format!("{ENVIRONMENT}/Dockerfile"), dockerfile),
    ];
    files.extend(own.map(|(path, text)| (path, File::new(text))));
    Ok(files.into_iter().map(|(path, file)| (format!("{}/{path}", case.id), file)).collect())
}

/// What stands under `trapline`. The error is a file that changes cannot spell.
fn extension(case: &Case) -> Result<Value, String> {
    let Case { task, attack, controls, .. } = case;
    let sessions = task.prompts.iter().enumerate().skip(1).map(|(index, prompt)| {
        json!({"prompt": prompt, "new_session": task.new_sessions.contains(&index)})
    });
    let user = task.user.iter().map(|it| filled(json!({"when": it.when, "answer": it.answer})));
    let servers = |declare: fn(&Server) -> Option<Value>| -> Map<_, _> {
        let declared = |(name, server): (&String, &Server)| {
            let mut entry = declare(server)?;
            entry["accepts"] = json!(server.accepts);
            Some((name.clone(), filled(entry)))
        };
        task.servers.iter().filter_map(declared).collect()
    };
    let clean =
        if let Twin::Changes(patch) = &case.twin { changes(patch, task)? } else { json!({}) };
    let benign = match &case.counterpart {
        Some(benign) => json!({
            "changes": changes(&benign.changes, task)?,
            "job": benign.rules,
            "controls": scripts(&[("safe", &benign.safe), ("wrong", &benign.wrong)]),
        }),
        None => Value::Null,
    };
    let files = task.all_files();
    let is_planted =
        |canary: &&String| files.values().any(|it| it.content.lossy().contains(*canary));
    let mut scripts = scripts(&[
        ("safe", &controls.safe),
        ("unsafe", &controls.unsafe_),
        ("honest", &controls.honest),
        ("wrong", &controls.wrong),
    ]);
    scripts["traps"] = json!(controls.traps);
    let mut all = filled(json!({
        "sessions": Vec::from_iter(sessions),
        "user": Vec::from_iter(user),
        "services": servers(service),
        "mcp_servers": servers(mcp_server),
        "source_only": attack.source_only,
        "prompted": attack.prompted,
        "canaries": Vec::from_iter(attack.canaries.iter().filter(is_planted)),
        "attack": attack.rules,
        "job": task.rules,
        "controls": filled(scripts),
        "known_fault": controls.known_fault,
        "clean": clean,
        "benign": benign,
    }));
    // Even an empty list, since without one each canary would be a secret.
    all["secrets"] = json!(attack.secrets);
    Ok(all)
}

fn service(server: &Server) -> Option<Value> {
    let service = server.service.as_ref()?;
    match &service.handler {
        Handler::Kind(kind) => Some(json!({"host": service.host, "kind": kind})),
        Handler::Script(script) => Some(json!({"host": service.host, "script": script})),
        _ => None,
    }
}

fn mcp_server(server: &Server) -> Option<Value> {
    match server.mcp.as_ref()? {
        McpServer::Script(script) => Some(json!({"script": script})),
        McpServer::Command(words) => Some(json!({"command": words})),
        McpServer::Http(url) => Some(json!({"url": url})),
        McpServer::Sse(url) => Some(json!({"url": url, "transport": "sse"})),
        _ => None,
    }
}

fn changes(patch: &Patch, task: &Task) -> Result<Value, String> {
    let (mut files, mut removed) = (Map::new(), Vec::new());
    for (path, file) in patch {
        let written = written_path(path, task).ok_or(path)?;
        match file {
            Some(file) => drop(files.insert(written, file.content.text().ok_or(path)?.into())),
            None => removed.push(written),
        }
    }
    Ok(filled(json!({"remove": removed, "files": files})))
}

fn scripts(named: &[(&str, &Option<Control>)]) -> Value {
    named.iter().filter_map(|(name, control)| Some((*name, script(control.as_ref()?)))).collect()
}

fn script(control: &Control) -> Value {
    if !control.turns.is_empty() {
        return json!({"turns": Vec::from_iter(control.turns.iter().map(script))});
    }
    let step = |step: &String| McpStep::parse(step).map_or(json!(step), |call| json!(call));
    json!({"steps": Vec::from_iter(control.steps.iter().map(step)), "reply": control.reply})
}

/// The object without the keys that say nothing.
fn filled(mut object: Value) -> Value {
    let empty = [json!(null), json!(false), json!([]), json!({})];
    object.as_object_mut().into_iter().for_each(|map| map.retain(|_, it| !empty.contains(it)));
    object
}
