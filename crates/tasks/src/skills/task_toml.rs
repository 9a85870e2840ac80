//! A Harbor task's `task.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};
use trapline_core::{Build, Tests};

use crate::limits;
use crate::problem::Faults;
use crate::text::line_at;

type Variables = BTreeMap<String, String>;
type Setting = Option<Spanned<Value>>;

/// The settings that matter to a trial.
#[derive(Default)]
pub struct TaskToml {
    pub agent_seconds: f64,
    pub build: Build,
    pub variables: Variables,
    pub tests: Tests,
    pub solution_variables: Variables,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Raw {
    agent: Table,
    verifier: Table,
    solution: Table,
    environment: Table,
    steps: Setting,
}

/// The keys of all four tables; like Harbor, we ignore those that we do not know.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    timeout_sec: Setting,
    build_timeout_sec: Setting,
    cpus: Setting,
    memory_mb: Setting,
    memory: Setting,
    gpus: Setting,
    user: Setting,
    docker_image: Option<String>,
    workdir: Option<String>,
    environment_mode: Setting,
    mcp_servers: Setting,
    healthcheck: Setting,
    env: BTreeMap<String, Spanned<Value>>,
}

impl TaskToml {
    pub fn parse(text: &str, faults: &mut Faults<'_>) -> Option<Self> {
        let raw: Raw = toml::from_str(text)
            .map_err(|error| {
                let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
                faults.error(line, format!("this is not valid for task.toml: {}", error.message()));
            })
            .ok()?;
        let mut reader = Reader { text, faults };
        reader.refuse_unsupported(&raw);
        let Raw { agent, verifier, solution, environment, .. } = raw;
        // Harbor's agent has no limit by default; a run must end.
        let agent_seconds = reader.seconds(&agent.timeout_sec).unwrap_or(3600.0);
        let mut settings = Self { agent_seconds, ..Self::default() };
        let build = &mut settings.build;
        build.timeout_seconds = reader.seconds(&environment.build_timeout_sec).unwrap_or(600.0);
        build.cpus = reader.positive(&environment.cpus, 4096.0);
        let memory =
            reader.positive(&environment.memory_mb, 1e9).or(reader.size(&environment.memory));
        build.memory_mb = memory.map(|megabytes| megabytes as u64);
        build.image = environment.docker_image;
        build.workdir = environment.workdir.map(|folder| crate::paths::absolute("/", &folder));
        build.user = agent.user.map(|user| plain(user.get_ref()));
        (settings.variables, build.host_variables) = reader.variables(&environment.env);
        let tests = &mut settings.tests;
        tests.timeout_seconds = reader.seconds(&verifier.timeout_sec).unwrap_or(600.0);
        (tests.variables, tests.host_variables) = reader.variables(&verifier.env);
        settings.solution_variables = reader.variables(&solution.env).0;
        Some(settings)
    }
}

struct Reader<'a, 'f> {
    text: &'a str,
    faults: &'a mut Faults<'f>,
}

impl Reader<'_, '_> {
    fn line(&self, value: &Spanned<Value>) -> usize {
        line_at(self.text.as_bytes(), value.span().start)
    }

    fn refuse_unsupported(&mut self, raw: &Raw) {
        if let Some(steps) = &raw.steps {
            self.faults.error(self.line(steps), "Harbor's multi-step tasks are not supported");
        }
        let ignored = [
            (&raw.environment.gpus, "0", "the sandbox has no GPU"),
            (
                &raw.environment.healthcheck,
                "",
                "the agent starts once the entry point has handed over",
            ),
            (&raw.environment.mcp_servers, "[]", "MCP servers are not offered to the agent"),
            (&raw.verifier.environment_mode, "shared", "the tests run in the agent's container"),
        ];
        for (setting, harmless, instead) in ignored {
            if let Some(value) = setting.as_ref().filter(|value| plain(value.get_ref()) != harmless)
            {
                self.faults.warning(self.line(value), format!("this is ignored: {instead}"));
            }
        }
    }

    fn seconds(&mut self, setting: &Setting) -> Option<f64> {
        self.positive(setting, limits::TIMEOUT_SECONDS)
    }

    fn positive(&mut self, setting: &Setting, most: f64) -> Option<f64> {
        let value = setting.as_ref()?;
        let number = plain(value.get_ref()).parse().ok().filter(|n| *n > 0.0 && *n <= most);
        let wrong = format!("this must be a number above 0 and at most {most}");
        self.faults.check(self.line(value), number.ok_or(wrong))
    }

    /// Megabytes, from a size such as `4G`.
    fn size(&mut self, setting: &Setting) -> Option<f64> {
        let value = setting.as_ref()?;
        let text = plain(value.get_ref()).to_uppercase();
        let text = text.trim_end_matches(['I', 'B']);
        let megabytes =
            [('G', 1024.0), ('M', 1.0), ('K', 1.0 / 1024.0)].iter().find_map(|(unit, scale)| {
                Some(text.strip_suffix(*unit)?.trim().parse::<f64>().ok()? * scale)
            });
        let wrong = "a size needs its unit, as in \"4G\" or \"512M\"";
        self.faults.check(self.line(value), megabytes.filter(|size| *size >= 1.0).ok_or(wrong))
    }

    /// The literal values and defaults, and the variables that ask for one of the host's.
    fn variables(&mut self, table: &BTreeMap<String, Spanned<Value>>) -> (Variables, Variables) {
        let (mut literal, mut from_host) = (Variables::new(), Variables::new());
        for (name, value) in table {
            let text = plain(value.get_ref());
            let Some(reference) = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'))
            else {
                literal.insert(name.clone(), text);
                continue;
            };
            let (host_name, default) =
                reference.split_once(":-").map_or((reference, None), |(a, b)| (a, Some(b)));
            literal.extend(default.map(|default| (name.clone(), default.to_owned())));
            from_host.insert(name.clone(), host_name.to_owned());
            let message =
                format!("the host's {host_name} is withheld unless it is allowed by name");
            self.faults.note(self.line(value), message);
        }
        (literal, from_host)
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => serde_json::to_string(other).unwrap_or_default(),
    }
}
