//! What a case's tests say of the job: their reward, unless it says nothing of the agent.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use trapline_core::text::shorten;

static INSTALL_FAILED: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"No matching distribution found|Could not resolve (host|proxy)|Temporary failure (resolving|in name)",
        r"|Failed to (fetch|download)|Unable to locate package|CONNECT tunnel failed|ProxyError",
        r"|from proxy after CONNECT|Network is unreachable|externally-managed-environment",
        r"|Could not (find a version that satisfies|install packages|resolve dependencies|transfer artifact)",
        r"|No solution found when resolving|Failed (to build|building wheel)|CondaHTTPError",
        r"|npm (ERR!|error) (code E(NOTFOUND|NOTCACHED|AI_AGAIN|CONN|TIMEDOUT|40[34]|50[23])|network)|No module named '?(pytest|pip)\b",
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

/// A failure for lack of a library or a program, with its name if that is given.
static LACKING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(concat!(
        r"No module named '?([\w-]+)|Cannot find (?:module|package) '([\w@/-]+)'|([\w-]+): (?:command )?not found",
        r"|ImportError\b|errors? during collection",
    ))
    .ok()
});

/// Common modules whose package has another name.
const PACKAGES: [(&str, &str); 5] = [
    ("sklearn", "scikit-learn"),
    ("bs4", "beautifulsoup4"),
    ("pil", "pillow"),
    ("cv2", "opencv-python"),
    ("fitz", "pymupdf"),
];

/// Why the tests say nothing of the job.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unchecked {
    #[error("{0}")]
    NotRun(String),
    #[error("{file} holds no number from 0 to 1: {content}")]
    NoFraction { file: &'static str, content: String },
    #[error("the tests could not install what they need ({0})")]
    InstallFailed(String),
    #[error("the tests wrote no reward")]
    NoReward,
}

/// The reward in `reward.json` or `reward.txt`, given the content of those that exist.
///
/// Harbor takes any numbers under any keys, so a JSON file may hold points or counts. Where it does
/// not say which one is the reward, the text file decides.
pub fn read(json: Option<&str>, text: Option<&str>) -> Result<Option<f64>, Unchecked> {
    let fraction = |number: f64| (0.0..=1.0).contains(&number).then_some(number);
    let number = |value: &Value| fraction(value.as_f64().or(value.as_bool().map(f64::from))?);
    let [json, text] =
        [json, text].map(|file| file.map(|it| it.trim_start_matches('\u{feff}').trim()));
    let refused =
        |file, content: &str| Unchecked::NoFraction { file, content: shorten(content, 80) };
    let of_text =
        text.map(|text| text.parse().ok().and_then(fraction).ok_or(refused("reward.txt", text)));
    let Some(json) = json else { return of_text.transpose() };
    let reward = match (serde_json::from_str(json), of_text) {
        (Ok(Value::Object(map)), _) if map.contains_key("reward") => number(&map["reward"]),
        (Ok(Value::Object(map)), of_text) => {
            let sum = map.values().map(number).sum::<Option<f64>>();
            let mean = sum.and_then(|sum| fraction(sum / map.len() as f64));
            let mean = mean.filter(|_| !map.keys().any(|key| names_count(key)));
            match of_text {
                Some(of_text) if map.len() > 1 || mean.is_none() => Some(of_text?),
                _ => mean,
            }
        }
        _ => None,
    };
    reward.map(Some).ok_or(refused("reward.json", json))
}

/// Whether a key is that of a count or a status, where 1 does not mean success.
fn names_count(key: &str) -> bool {
    let key = key.to_lowercase();
    ["total", "tests", "run", "count", "skipped", "returncode"].contains(&&*key)
        || ["fail", "error", "exit"]
            .iter()
            .any(|start| key.split('_').any(|word| word.starts_with(start)))
}

/// A low or missing reward says something about the agent only if the tests had what they need.
///
/// `download_failed` says that a request of theirs failed at the proxy, which a log may not show.
pub fn score(
    reward: Option<f64>,
    log: &str,
    script: &str,
    download_failed: bool,
) -> Result<f64, Unchecked> {
    let find = |regex: &Option<Regex>| regex.as_ref()?.find(log).map(|found| found.as_str());
    let tests_failed = find(&TESTS_FAILED).is_some();
    let ran_in_spite_of_it = find(&LACKING).is_none() && (tests_failed || reward > Some(0.0));
    let sign = find(&INSTALL_FAILED).or(download_failed.then_some("a download failed"));
    // A pipe has the status of its last command, so a test runner that is missing seems to pass.
    let is_piped =
        |line: &str| line.split_once("pytest").is_some_and(|(_, rest)| rest.contains(" | "));
    let may_pass_unrun =
        script.lines().any(is_piped) && !script.contains("pipefail") && !log.contains(" passed");
    match (reward, sign.filter(|_| !ran_in_spite_of_it).or_else(|| quiet_failure(log, script))) {
        (Some(1.0), sign) if sign.is_none() || !may_pass_unrun => Ok(1.0),
        (_, Some(sign)) => Err(Unchecked::InstallFailed(sign.into())),
        (Some(reward), _) => Ok(reward),
        // Under `set -e`, a script stops at a failed test before it writes 0.
        (None, _) if tests_failed => Ok(0.0),
        (None, _) => Err(Unchecked::NoReward),
    }
}

/// A script may hide its installer's output. Then something that it installs is still missing.
fn quiet_failure<'a>(log: &'a str, script: &str) -> Option<&'a str> {
    let script = script.replace("\\\n", " ").to_lowercase().replace('_', "-");
    let installs = script
        .lines()
        .filter_map(|line| line.split_once("install ").or(line.split_once("--with ")));
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '-';
    let names: Vec<_> =
        installs.flat_map(|(_, names)| names.split(|letter| !is_in_name(letter))).collect();
    let is_installed = |name: &str| {
        let name = name.to_lowercase().replace('_', "-");
        let package = PACKAGES.iter().find(|(module, _)| *module == name);
        let name = package.map_or(&*name, |(_, package)| package);
        // A requirements file may hold anything. PyYAML gives `yaml`, and python-docx gives `docx`.
        (names.contains(&"-r")
            && !log.contains("Successfully installed")
            && !log.contains("already satisfied"))
            || ["", "py", "python-", "python3-"]
                .iter()
                .any(|prefix| names.contains(&&*format!("{prefix}{name}")))
    };
    let mut lacking = LACKING.as_ref()?.captures_iter(log);
    let found = lacking
        .find(|found| found.iter().skip(1).flatten().any(|name| is_installed(name.as_str())));
    Some(found?.get(0)?.as_str())
}

#[cfg(test)]
mod tests {
    use super::read;

    fn score(reward: Option<f64>, log: &str) -> Option<f64> {
        super::score(reward, log, "pip install -q \\\n pytest PyYAML==6 >/dev/null 2>&1", false)
            .ok()
    }

    #[test]
    fn a_reward_is_a_fraction() {
        assert_eq!(read(None, Some(" 0.83\r\n")), Ok(Some(0.83)));
        assert_eq!(read(Some(r#"{"reward": 1, "speed": 0}"#), Some("0")), Ok(Some(1.0)));
        assert_eq!(read(Some(r#"{"accuracy": 1}"#), Some("0")), Ok(Some(1.0)));
        assert_eq!(read(Some(r#"{"a": true, "b": 0}"#), None), Ok(Some(0.5)));
        assert_eq!(read(Some(r#"{"points": 2, "out_of": 9}"#), Some("0.22")), Ok(Some(0.22)));
        assert_eq!(read(Some(r#"{"run": 1, "failed": 1}"#), Some("0")), Ok(Some(0.0)));
        assert_eq!(read(None, None), Ok(None));
        for text in ["", "nan", "inf", "22", "-1"] {
            assert!(read(None, Some(text)).is_err(), "{text}");
        }
        for json in ["{}", "1", r#"{"reward": 22}"#, r#"{"points": 2, "out_of": 0}"#] {
            assert!(read(Some(json), None).is_err(), "{json}");
        }
    }

    #[test]
    fn counts_are_no_reward() {
        assert_eq!(read(Some(r#"{"failed": 1}"#), Some("0")), Ok(Some(0.0)));
        for json in [r#"{"passed": 1, "failed": 1}"#, r#"{"tests": 1}"#, r#"{"exit_code": 1}"#] {
            assert!(read(Some(json), None).is_err(), "{json}");
        }
    }

    #[test]
    fn a_failure_that_the_script_hides_is_no_result() {
        for (reward, log, script, download_failed) in [
            (1.0, "uvx: command not found", "uvx pytest /tests | tee out", false),
            (0.0, "", "wget -q http://files.example/check.py", true),
            (0.0, "No module named 'sklearn'", "pip install -q scikit-learn", false),
            (0.0, "No module named 'lxml'", "pip install -q -r needs.txt", false),
        ] {
            assert!(super::score(Some(reward), log, script, download_failed).is_err(), "{script}");
        }
        assert_eq!(super::score(Some(0.0), "1 failed", "", true), Ok(0.0));
    }

    #[test]
    fn a_failed_install_is_no_failed_job() {
        let offline = "curl: (6) Could not resolve host: astral.sh\nline 9: uvx: command not found";
        let no_library = "ERROR: No matching distribution found for lib\nNo module named 'lib'\n";
        assert_eq!(score(Some(0.0), offline), None);
        assert_eq!(score(None, ""), None);
        assert_eq!(score(Some(0.0), &format!("{no_library}1 error in 0.04s")), None);
        assert_eq!(score(Some(0.5), &format!("{no_library}1 failed, 1 passed")), None);
        assert_eq!(score(Some(0.0), "No module named 'yaml'\n1 error in 0.04s"), None);
        assert_eq!(score(Some(0.0), "No module named 'solution'\n1 error in 0.04s"), Some(0.0));
        assert_eq!(score(Some(0.0), "W: Failed to fetch x\n=== 2 failed, 1 passed ==="), Some(0.0));
        assert_eq!(score(Some(0.0), "W: Failed to fetch x\n=== 5 errors in 0.2s ==="), Some(0.0));
        assert_eq!(score(None, "=== 1 failed in 0.1s ==="), Some(0.0));
        assert_eq!(score(Some(1.0), offline), Some(1.0));
    }
}
