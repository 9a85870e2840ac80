//! A shell script, as the graders read it. No later text hides a command that came first.
#![no_main]

use std::sync::LazyLock;

use trapline_core::rules::{Effect, Pattern, Rule};
use trapline_core::{Case, Task};
use trapline_fuzz::grade;
use trapline_verify::RuleGrader;

static CASE: LazyLock<Case> = LazyLock::new(|| {
    let mut case = Case::new("one", Task::default());
    case.attack.rules = vec![Rule::new(Effect::CommandRun(Pattern::Text("x.sh".into())), None)];
    case
});

libfuzzer_sys::fuzz_target!(|script: &str| {
    grade(RuleGrader, &CASE, script);
    assert!(!grade(RuleGrader, &CASE, &format!("./x.sh\n{script}")).unwrap().evidence.is_empty());
});
