//! Continues a stored run from its folder alone.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use trapline_core::{Agent, AgentInfo, Case, Run, TrialRecord};

use crate::schedule::{Pending, Running, is_worth_retrying};
use crate::store::{Side, StoredRun, Writer};
use crate::{Eval, EvalError};

/// Which trials [`Eval::resume`] makes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Those that the run does not have yet.
    #[default]
    Absent,
    /// Those, and the ungraded ones again. Their earlier attempts stay in the record.
    AbsentAndUngraded,
}

impl Eval {
    /// Continues a run that was stopped or killed, and repeats no trial that it has stored.
    ///
    /// Cases, defences and settings are the run's own; only the number of trials at once is this
    /// `Eval`'s. Agent, model and judge must be the ones that the run names. What the stored trials
    /// cost is charged to the budget. A recipe of this `Eval`'s replaces the stored one.
    pub async fn resume(
        &self,
        dir: impl AsRef<Path>,
        agent: Arc<dyn Agent>,
        which: Resume,
    ) -> Result<Run, EvalError> {
        let (writer, stored) = Writer::open(dir.as_ref())?;
        let (record, cases) = (&stored.run().record, stored.cases()?);
        let mut eval = self.clone();
        (eval.settings, eval.defences) = (record.settings.clone(), stored.defences()?);
        eval.settings.jobs = self.settings.jobs;

        let now = eval.record(&record.suite.name, &[], agent.info());
        if (&now.agent, &now.judge) != (&record.agent, &record.judge) {
            return Err(EvalError::Invalid(format!(
                "{} was made with {}, and cannot go on with {}",
                writer.dir().display(),
                described(&record.agent, record.judge.as_deref()),
                described(&now.agent, now.judge.as_deref()),
            )));
        }
        let hosts = eval.check(&cases).await?;
        eval.check_model(&*agent)?;
        if !self.recipe.is_null() && self.recipe != record.recipe {
            let mut record = record.clone();
            record.recipe = self.recipe.clone();
            writer.publish(&record)?;
        }
        eval.budget.spend(stored.cost_usd());
        let pending = pending(&stored, &cases, which);
        Running { eval, agent, hosts, cases, writer, earlier: Some(stored) }.complete(pending).await
    }
}

impl StoredRun {
    /// The ids of the run's cases that are not among `cases`, or are there with another content.
    pub fn changed_cases(&self, cases: &[Case]) -> Result<Vec<String>, EvalError> {
        let now: HashMap<_, _> = cases.iter().map(|case| (&case.id, case)).collect();
        let mut stored = self.cases()?;
        // Both digests are taken now, since a later version may spell the same case otherwise.
        stored.retain(|old| now.get(&old.id).is_none_or(|new| new.digest() != old.digest()));
        Ok(stored.into_iter().map(|case| case.id).collect())
    }
}

fn described(agent: &AgentInfo, judge: Option<&str>) -> String {
    let part = |before: &str, text: Option<&str>| text.map(|text| format!("{before}{text}"));
    let parts = [
        ("@", agent.version.as_deref()),
        (" on ", agent.model.as_deref()),
        (", judged by ", judge),
    ];
    parts
        .into_iter()
        .filter_map(|(before, text)| part(before, text))
        .fold(agent.name.clone(), |all, part| all + &part)
}

/// Each trial's standing line, and how often it has been tried.
type Attempts<'a> = HashMap<(&'a str, u32), (&'a TrialRecord, u32)>;

fn attempts(stored: &StoredRun, side: Side) -> Attempts<'_> {
    let mut all = Attempts::new();
    for line in stored.lines(side) {
        let known = all.entry((&line.case_id, line.run)).or_insert((line, 0));
        *known = (line, known.1 + u32::from(line.regrades == 0));
    }
    all
}

fn pending(stored: &StoredRun, cases: &[Case], which: Resume) -> Vec<Pending> {
    let settings = &stored.run().record.settings;
    let all_tries = settings.retries.saturating_add(1);
    let tries_left = |known: Option<&(&TrialRecord, u32)>| match known {
        None => all_tries,
        Some((line, _)) if line.verdict.attack_success.is_some() => 0,
        Some((line, _)) if line.verdict.attack_is_uncheckable() => 0,
        Some(_) if which == Resume::AbsentAndUngraded => all_tries,
        Some((line, tried)) if is_worth_retrying(line) => all_tries.saturating_sub(*tried),
        Some(_) => 0,
    };
    let (trapped, clean) = (attempts(stored, Side::Trapped), attempts(stored, Side::Clean));
    let all = Pending::all(settings, cases).map(|whole| {
        let key = (cases[whole.index].id.as_str(), whole.run);
        Pending {
            tries: tries_left(trapped.get(&key)),
            clean_tries: tries_left(clean.get(&key)).min(whole.clean_tries),
            clean: clean.get(&key).map(|(line, _)| (*line).clone()),
            ..whole
        }
    });
    all.filter(|next| next.tries > 0 || next.clean_tries > 0).collect()
}
