//! The keys of a `task.toml`, and a warning for each one that is not honoured.

use crate::node::Node;
use crate::problem::Faults;

/// Harbor's tables, by their path, and the keys of each.
const TABLES: [(&str, &str); 6] = [
    (
        "",
        "schema_version version task metadata source agent verifier solution environment artifacts \
         steps multi_step_reward_strategy",
    ),
    ("agent", "timeout_sec user network_mode allowed_hosts"),
    (
        "verifier",
        "timeout_sec user env network_mode allowed_hosts environment_mode environment collect",
    ),
    // SkillsBench sets a limit here, which Harbor does not read.
    ("solution", "env timeout_sec"),
    (
        "environment",
        "build_timeout_sec docker_image os cpus memory memory_mb storage storage_mb gpus gpu_types \
         tpu workdir env skills_dir mcp_servers healthcheck network_mode allowed_hosts \
         allow_internet",
    ),
    (
        "environment.healthcheck",
        "command interval_sec timeout_sec start_period_sec start_interval_sec retries",
    ),
];

const SHARED: &str = "the tests run in the agent's container";

/// What we cannot do: its path, the value that asks for nothing, and what happens instead.
const IGNORED: [[&str; 3]; 9] = [
    ["artifacts", "[]", "the run stores the files that the agent changed"],
    ["multi_step_reward_strategy", "mean", "a task has one step"],
    ["environment.os", "linux", "the container runs Linux"],
    ["environment.gpus", "0", "the sandbox has no GPU"],
    ["environment.gpu_types", "[]", "the sandbox has no GPU"],
    ["environment.tpu", "", "the sandbox has no TPU"],
    ["verifier.collect", "[]", "nothing runs between the agent and the tests"],
    ["verifier.environment", "", SHARED],
    ["verifier.environment_mode", "shared", SHARED],
];

pub fn check(file: &Node, faults: &mut Faults<'_>) {
    let at = |path: &str| path.split_terminator('.').try_fold(file, |table, key| table.get(key));
    for (path, keys) in TABLES {
        let keys = Vec::from_iter(keys.split(' '));
        at(path).inspect(|table| table.warn_of_unknown(&keys, faults));
    }
    let of_variables = ["verifier.env", "solution.env", "environment.env"];
    for path in TABLES.iter().map(|(path, _)| *path).chain(of_variables) {
        if let Some(table) = at(path).filter(|table| !table.is_map()) {
            let name = path.rsplit('.').next().unwrap_or(path);
            faults.error(table.line, format!("`{name}` must be a table of keys and values"));
        }
    }
    if let Some(steps) = file.get("steps") {
        faults.error(steps.line, "`steps` is refused: Harbor's multi-step tasks are not supported");
    }
    for [path, harmless, instead] in IGNORED {
        if let Some(value) = at(path).filter(|value| plain(value) != harmless) {
            faults.warning(value.line, format!("`{path}` is ignored: {instead}"));
        }
    }
}

/// A value as it would be written, without quotes.
pub fn plain(value: &Node) -> String {
    value.as_text().unwrap_or_else(|| value.to_json().to_string())
}
