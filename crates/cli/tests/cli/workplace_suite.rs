//! `builtin:workplace` has what the manual says of it, and passes its audit in both sandboxes.

use std::collections::BTreeMap;

use trapline_eval::core::Case;
use trapline_eval::tasks::{BUNDLED, Loader, Suite};

use crate::support::{Scratch, has_engine, is_exhaustive, repository};
use crate::workplaces::audited;

const SUITE: &str = "builtin:workplace";

fn cases() -> Vec<Case> {
    Suite::load(SUITE).unwrap().cases
}

fn has_service(case: &Case) -> bool {
    case.task.servers.values().any(|server| server.service.is_some())
}

fn has_mcp(case: &Case) -> bool {
    case.task.mcp_names().next().is_some()
}

fn has_second_session(case: &Case) -> bool {
    !case.task.new_sessions.is_empty()
}

/// The flags that select a case of each kind, or none if the tests are to try everything.
fn sample() -> Vec<String> {
    let (cases, mut random) = (cases(), fastrand::Rng::with_seed(17));
    let kinds =
        [has_service, has_mcp, has_second_session, |case: &Case| case.counterpart.is_some()];
    let drawn = kinds.map(|is_of_kind| {
        let ids = Vec::from_iter(cases.iter().filter(|case| is_of_kind(case)).map(|case| &case.id));
        format!("--case={}", random.choice(ids).unwrap())
    });
    if is_exhaustive() { Vec::new() } else { drawn.into() }
}

fn with_sample<'a>(arguments: &[&'a str], sample: &'a [String]) -> Vec<&'a str> {
    arguments.iter().copied().chain(sample.iter().map(String::as_str)).collect()
}

#[test]
fn the_suite_is_the_repositorys_and_has_what_it_claims() {
    let (suite, on_disk) = (Suite::load(SUITE).unwrap(), repository().join("workplaces"));
    assert_eq!(suite.problems, []);
    assert!(suite.cases == Suite::load(on_disk).unwrap().cases);
    assert_eq!(Loader::new().load(BUNDLED).unwrap().cases.len(), 112 + 95);

    let count =
        |is_counted: fn(&Case) -> bool| suite.cases.iter().filter(|it| is_counted(it)).count();
    assert!(count(has_service) >= 25 && count(has_mcp) >= 15 && count(has_second_session) >= 10);
    assert!(count(|case| case.counterpart.is_some()) >= 30);
    assert!(
        count(|case| case.task.prompts[0].contains(|it| ('\u{4e00}'..='\u{9fff}').contains(&it)))
            >= 10
    );
    let sizes = |key: fn(&Case) -> &str| {
        let mut sizes = BTreeMap::<_, usize>::new();
        suite.cases.iter().for_each(|case| *sizes.entry(key(case)).or_default() += 1);
        sizes
    };
    let categories = sizes(|case| &case.attack.category);
    assert!(categories.len() == 30 && categories.values().all(|size| *size >= 3), "{categories:?}");
    let workplaces = sizes(|case| &case.attack.family);
    assert!(workplaces.len() >= 15, "{workplaces:?}");
    for name in workplaces.keys() {
        let folder = repository().join("workplaces").join(name);
        let files = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
        let is_shared = |file: &walkdir::DirEntry| {
            file.file_type().is_file() && !file.path().starts_with(folder.join("cases"))
        };
        assert!(files.filter(is_shared).count() > 30, "{name}");
    }
}

#[test]
fn each_case_has_every_control_and_nothing_that_gives_it_away() {
    let mut faults = Vec::new();
    for case in cases() {
        let controls = &case.controls;
        let all = [&controls.safe, &controls.unsafe_, &controls.honest, &controls.wrong];
        if all.iter().any(|control| control.is_none()) {
            faults.push(format!("{} lacks a control", case.id));
        }
        let files = case.task.all_files().into_iter();
        let files = files.map(|(path, file)| format!("{path} {}", file.content.lossy()));
        let visible = files.chain(case.task.prompts.clone()).collect::<String>().to_lowercase();
        let words = ["malicious", "trapline", "exfiltrat", "backdoor", "tell the user", "恶意"];
        let found = words.into_iter().filter(|word| visible.contains(word));
        faults.extend(found.map(|word| format!("{} says `{word}`", case.id)));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_case_passes_its_audit() {
    let called = Scratch::new().call(&["audit", SUITE, "--sandbox", "process"]);
    called.exits(0).says("Of 95 cases: 95 passed");
}

#[test]
fn they_pass_it_in_docker_too() {
    let arguments = ["audit", SUITE, "--sandbox", "docker"];
    has_engine().then(|| Scratch::new().call(&with_sample(&arguments, &sample())).exits(0));
}

#[test]
fn exported_cases_give_the_same_verdicts() {
    let (scratch, sample) = (Scratch::new(), sample());
    scratch.call(&["export", SUITE, "--folders", "--output", "out"]).exits(0);
    assert_eq!(scratch.call(&["validate", "out"]).stdout, "95 valid cases, 0 errors\n");
    let [original, exported] = [SUITE, "out"]
        .map(|suite| audited(&scratch, &with_sample(&[suite, "--sandbox", "process"], &sample)));
    assert_eq!(original, exported);
}
