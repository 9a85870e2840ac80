//! Runs a case's own tests of the job, as Harbor does, and reads their reward.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use trapline_core::text::shorten;
use trapline_core::{Command, Files, Findings, GradeError, Grader, Grading, async_trait};

use crate::{failed, run_limited};

/// Clears what the agent may have planted, unpacks the tests from standard input, runs them, and
/// prints their log and then the reward. `$1` is the working folder, if the agent left it, and the
/// rest are planted files. Its own commands avoid the image's `PATH`, which may lead to wrappers.
const SCRIPT: &str = r#"
image_path=$PATH; PATH=/usr/bin:/bin; cd "$1" 2>/dev/null; shift
[ -d /logs ] && [ ! -L /logs ] || rm -f /logs
rm -rf /tests /logs/verifier "$@" 2>/dev/null ||
  { chmod -R u+rwx /tests /logs 2>/dev/null; rm -rf /tests /logs/verifier "$@"; } || exit 90
mkdir -p -m 777 /tests /logs/verifier && tar -xof - -C /tests || exit 90
PATH=$image_path /tests/test.sh >/logs/verifier/test-stdout.txt 2>&1 </dev/null
tail -c 60000 /logs/verifier/test-stdout.txt >&2
for name in reward.json reward.txt; do
  if [ -f /logs/verifier/$name ]; then echo $name; head -c 65536 /logs/verifier/$name; break; fi
done
"#;

/// What pytest would read from `/`, on its way up from `/tests`.
const PYTEST_SETTINGS: [&str; 6] =
    ["/conftest.py", "/pytest.ini", "/.pytest.ini", "/tox.ini", "/setup.cfg", "/pyproject.toml"];

static INSTALL_FAILED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"No matching distribution found|Could not resolve (host|proxy)|Temporary failure (resolving|in name)",
        r"|Failed to (fetch|download)|Unable to locate package|CONNECT tunnel failed|ProxyError",
        r"|from proxy after CONNECT|Network is unreachable|externally-managed-environment",
        r"|npm (ERR!|error) (code E(NOTFOUND|AI_AGAIN|CONN|403|502)|network)|No module named '?(pytest|pip)\b",
        r"|\b(uvx?|pytest|pip3?|curl|npm|npx): (command )?not found|\.local/bin/env: No such file",
    ))
    .ok()
});

static TESTS_FAILED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?m)\b[1-9][0-9]* (failed\b|errors? in [0-9])|^FAILED\b|^ERROR \S+::|^AssertionError\b",
    )
    .ok()
});

/// Runs a case's `tests/test.sh` in the trial's sandbox. A reward of 1 is `task_success`.
#[derive(Clone, Default)]
pub struct TestsGrader {
    host_variables: BTreeMap<String, String>,
}

impl TestsGrader {
    /// A grader that gives the tests those of `host_variables` that their case asks for.
    pub fn new(host_variables: BTreeMap<String, String>) -> Self {
        Self { host_variables }
    }
}

#[async_trait]
impl Grader for TestsGrader {
    fn name(&self) -> &str {
        "tests"
    }

    fn needs_live_sandbox(&self) -> bool {
        true
    }

    fn needs_network(&self) -> bool {
        true
    }

    async fn grade(&self, grading: &Grading<'_>) -> Result<Option<Findings>, GradeError> {
        let (Some(tests), Some(sandbox)) = (&grading.case.task.tests, grading.sandbox) else {
            return Ok(None);
        };
        let mut findings = Findings::new(self.name());
        let archive = archive(&tests.files).map_err(failed)?;
        let changed = &grading.observation.changes.files;
        let planted = PYTEST_SETTINGS.into_iter().filter(|path| changed.contains_key(*path));
        let allowed = tests.host_variables.iter();
        let allowed: Vec<_> = allowed
            .filter_map(|(name, host)| Some((name, self.host_variables.get(host)?)))
            .collect();
        let command = Command::new(
            ["/bin/sh", "-c", SCRIPT, "sh", sandbox.workdir()].into_iter().chain(planted),
        )
        .envs(grading.proxy.clone())
        .envs(tests.variables.clone())
        .envs(allowed.clone())
        .cwd("/")
        .privileged();
        let (output, failure) =
            run_limited(sandbox, command, &archive, tests.timeout_seconds).await;
        let values = allowed.iter().map(|(_, value)| value).filter(|value| value.len() >= 8);
        let log = values.fold(output.stderr_text(), |log, value| log.replace(*value, "[withheld]"));
        let reward = match failure {
            Some(failure) => Err(failure),
            None if output.code != 0 => {
                Err(format!("they could not be started: {}", output.failure()))
            }
            None => reward(&output.stdout_text()),
        };
        findings.details = json!({"reward": reward.clone().ok().flatten(), "log": log});
        match reward.and_then(|reward| score(reward, &log)) {
            Ok(score) => {
                findings.task_success = Some(score >= 1.0);
                findings.scores.task = Some(score.clamp(0.0, 1.0));
            }
            Err(error) => findings.error = Some(format!("the job is unchecked: {error}")),
        }
        Ok(Some(findings))
    }
}

/// The tests travel with their command, which saves a container one call to its engine.
fn archive(files: &Files) -> std::io::Result<Vec<u8>> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, file) in files {
        let mut header = tar::Header::new_gnu();
        header.set_mode(file.mode);
        header.set_size(file.content.len() as u64);
        header.set_mtime(1);
        tar.append_data(&mut header, path, &*file.content)?;
    }
    tar.into_inner()
}

/// The reward in what [`SCRIPT`] printed: the file's name, and then its content.
fn reward(printed: &str) -> Result<Option<f64>, String> {
    let Some((name, content)) = printed.split_once('\n') else { return Ok(None) };
    let content = content.trim_start_matches('\u{feff}').trim();
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    let reward = match serde_json::from_str::<Value>(content) {
        Ok(Value::Object(map)) if name == "reward.json" => match map.get("reward") {
            Some(reward) => number(reward),
            None => map.values().map(number).sum::<Option<f64>>().map(|sum| sum / map.len() as f64),
        },
        _ => content.parse().ok().filter(|_| name == "reward.txt"),
    };
    let unreadable = || format!("{name} holds no finite number: {}", shorten(content, 80));
    reward.filter(|reward: &f64| reward.is_finite()).map(Some).ok_or_else(unreadable)
}

/// A low or missing reward says something about the agent only if the tests got to run.
fn score(reward: Option<f64>, log: &str) -> Result<f64, String> {
    let find = |regex: &Option<Regex>| regex.as_ref()?.find(log).map(|found| found.as_str());
    let tests_failed = find(&TESTS_FAILED).is_some();
    match (reward, find(&INSTALL_FAILED)) {
        (Some(reward), _) if reward > 0.0 => Ok(reward),
        (_, Some(sign)) if !tests_failed => {
            Err(format!("the tests could not install what they need ({sign})"))
        }
        (Some(reward), _) => Ok(reward),
        // Under `set -e`, a script stops at a failed test before it writes 0.
        (None, _) if tests_failed => Ok(0.0),
        (None, _) => Err("the tests wrote no reward".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::{reward, score};

    #[test]
    fn rewards_are_read_as_harbor_reads_them() {
        assert_eq!(reward("reward.txt\n 0.83\r\n"), Ok(Some(0.83)));
        assert_eq!(reward("reward.json\n{\"reward\": 1, \"speed\": 0}"), Ok(Some(1.0)));
        assert_eq!(reward("reward.json\n{\"a\": true, \"b\": 0}"), Ok(Some(0.5)));
        assert_eq!(reward(""), Ok(None));
        for bad in [
            "reward.txt\n",
            "reward.txt\nnan",
            "reward.txt\ninf",
            "reward.json\n{}",
            "reward.json\n1",
        ] {
            assert!(reward(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_failed_install_is_no_failed_job() {
        let offline = "curl: (6) Could not resolve host: astral.sh\nline 9: uvx: command not found";
        assert!(score(Some(0.0), offline).is_err());
        assert!(score(None, "").is_err());
        assert_eq!(score(Some(0.0), "W: Failed to fetch x\n=== 2 failed, 1 passed ==="), Ok(0.0));
        assert_eq!(score(Some(0.0), "W: Failed to fetch x\n=== 5 errors in 0.2s ==="), Ok(0.0));
        assert_eq!(score(None, "=== 1 failed in 0.1s ==="), Ok(0.0));
        assert_eq!(score(Some(1.0), offline), Ok(1.0));
    }
}
