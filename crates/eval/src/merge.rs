//! Joins the shards of a run into the run that one machine would have made.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::{Value, json};
use trapline_core::{Run, RunRecord, TrialRecord};

use crate::store::{Side, StoredRun, Writer, append_labels};
use crate::{Eval, EvalError, Event};

/// The most names in one message.
const NAMES_SHOWN: usize = 20;

impl Eval {
    /// Copies the shards in `dirs` into one new run, which is placed as [`Eval::run`] would.
    ///
    /// Shards that differ in cases, agent, judge, defences or settings, or that hold the same
    /// trial, are refused. Missing shards and trials are named in an [`Event::Notice`], and are
    /// absent from the result, which can be resumed.
    pub fn merge<P: AsRef<Path>>(
        &self,
        dirs: impl IntoIterator<Item = P>,
    ) -> Result<Run, EvalError> {
        self.join(dirs.into_iter().map(StoredRun::open).collect::<Result<_, _>>()?)
    }

    pub(crate) fn join(&self, mut shards: Vec<StoredRun>) -> Result<Run, EvalError> {
        check_shards(&mut shards)?;
        let runs: Vec<_> = shards.iter().map(StoredRun::run).collect();
        let first = shards.first().ok_or(EvalError::Invalid("there is nothing to merge".into()))?;

        let mut record = first.run().record.clone();
        record.settings.shard = None;
        record.started =
            runs.iter().map(|run| run.record.started.clone()).min().unwrap_or_default();
        let (cases, defences) = (first.cases()?, first.defences()?);
        let writer = Writer::assemble(&self.new_run_dir(&record)?, &cases, &defences)?;
        let place: HashMap<_, _> = cases.iter().map(|case| &case.id).zip(0..).collect();
        for side in Side::ALL {
            let mut lines = Vec::new();
            for shard in &shards {
                let seed = shard.run().record.settings.seed;
                for mut line in shard.lines(side).cloned() {
                    line.take_labels();
                    writer.copy_trial(shard, &line)?;
                    line.seed = line.seed.or(Some(seed)).filter(|own| *own != record.settings.seed);
                    lines.push(line);
                }
            }
            // The sort is stable, so each trial's standing line stays its last.
            lines.sort_by_key(|line| (line.run, place.get(&line.case_id).copied()));
            writer.append(&lines, side)?;
        }
        let labels: Vec<_> = runs.iter().flat_map(|run| run.labels.clone()).collect();
        append_labels(writer.dir(), &labels)?;
        // Last, so that a merge that is cut short leaves nothing that could pass for a run.
        writer.publish(&record)?;
        let merged = StoredRun::open(writer.dir())?;
        self.write_views(&merged)?;
        let notices = gaps(&runs, merged.run()).into_iter().chain(doubts(&runs));
        notices.for_each(|notice| (self.listener)(Event::Notice(&notice)));
        Ok(merged.into_run())
    }
}

/// Puts them in their order, and fails unless they are shards of one run.
pub(crate) fn check_shards(shards: &mut [StoredRun]) -> Result<(), EvalError> {
    shards.sort_by_key(|shard| shard.run().record.settings.shard.map(|shard| shard.index));
    let conflicts = conflicts(&Vec::from_iter(shards.iter().map(StoredRun::run)));
    if conflicts.is_empty() {
        return Ok(());
    }
    let list = conflicts.join("\n  ");
    Err(EvalError::Invalid(format!("these are not shards of one run:\n  {list}")))
}

/// Everything that shards of one run agree in, by name.
fn terms(record: &RunRecord) -> Vec<(String, Value)> {
    let defences: Vec<_> = record.defences.iter().map(|defence| &defence.digest).collect();
    let mut terms = json!({
        "agent": record.agent.identity(),
        "judge": record.judge,
        "label": record.label,
        "defences": defences,
        "number of shards": record.settings.shard.map(|shard| shard.count),
    });
    for (name, value) in json!(record.settings).as_object().into_iter().flatten() {
        if !["shard", "jobs", "seed"].contains(&name.as_str()) {
            terms[name] = value.clone();
        }
    }
    let of_machine = record.run_options().of_machine().entries();
    for (name, value) in &record.options {
        if !of_machine.contains_key(name) {
            terms[name] = value.clone();
        }
    }
    terms
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, term)| (name.clone(), term.clone()))
        .collect()
}

fn differences(one: &RunRecord, other: &RunRecord) -> Vec<String> {
    let [ours, theirs] = [one, other].map(|record| HashMap::<_, _>::from_iter(terms(record)));
    let names: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let differing = names.into_iter().filter_map(|name| {
        let [ours, theirs] = [&ours, &theirs].map(|terms| terms.get(name).unwrap_or(&Value::Null));
        (ours != theirs).then(|| format!("{name} ({ours} and {theirs})"))
    });
    let cases = (one.suite.digest != other.suite.digest).then(|| {
        let [ours, theirs] = [one, other].map(|record| {
            BTreeSet::from_iter(record.suite.cases.iter().map(|case| (&case.id, &case.digest)))
        });
        let ids = BTreeSet::from_iter(ours.symmetric_difference(&theirs).map(|(id, _)| *id));
        if ids.is_empty() {
            "the order of their cases".into()
        } else {
            format!("their cases ({})", listed(ids))
        }
    });
    differing.chain(cases).collect()
}

fn conflicts(runs: &[&Run]) -> Vec<String> {
    let name = |run: &Run| run.dir.display().to_string();
    let (mut conflicts, mut holders) = (Vec::new(), HashMap::new());
    for (index, run) in runs.iter().enumerate() {
        let differences = differences(&runs[0].record, &run.record);
        let previous = runs[..index].last();
        let same =
            previous.filter(|other| other.record.settings.shard == run.record.settings.shard);
        let mut trials = run.trials.iter().map(|trial| (&trial.case_id, trial.run));
        let shared = trials.find_map(|trial| Some((holders.insert(trial, *run)?, trial)));
        if !differences.is_empty() {
            let (first, list) = (name(runs[0]), differences.join(", "));
            conflicts.push(format!("{first} and {} differ in {list}", name(run)));
        } else if let Some((same, shard)) = same.zip(run.record.settings.shard) {
            conflicts.push(format!("{} and {} are both shard {shard}", name(same), name(run)));
        } else if let Some((other, (case, number))) = shared {
            let both = format!("{} and {}", name(other), name(run));
            conflicts.push(format!("{both} both hold run {number} of {case}"));
        }
    }
    conflicts
}

fn gaps(shards: &[&Run], merged: &Run) -> Vec<String> {
    let parts: Vec<_> = shards.iter().filter_map(|run| run.record.settings.shard).collect();
    let count = parts.first().map_or(0, |shard| shard.count);
    let given = BTreeSet::from_iter(parts.iter().map(|shard| shard.index));
    let missing = (1..=count).filter(|index| !given.contains(index));
    let missing = listed(missing.map(|index| format!("{index}/{count}")));
    let held = |trial: &TrialRecord| (trial.case_id.clone(), trial.run);
    let held = BTreeSet::from_iter(merged.trials.iter().map(held));
    let unfinished = shards.iter().filter_map(|shard| {
        let absent = shard.planned().filter(|(case, run)| !held.contains(&(case.id.clone(), *run)));
        let absent = listed(absent.map(|(case, run)| format!("{} run {run}", case.id)));
        (!absent.is_empty()).then(|| format!("{} lacks {absent}.", shard.dir.display()))
    });
    let missing = (!missing.is_empty()).then(|| format!("Missing shards: {missing}."));
    missing.into_iter().chain(unfinished).collect()
}

/// What may well differ between machines, and may also change a result.
fn doubts(shards: &[&Run]) -> Vec<String> {
    let differing = |what: &str, value: fn(&RunRecord) -> Option<String>| {
        let values = BTreeSet::from_iter(shards.iter().filter_map(|run| value(&run.record)));
        (values.len() > 1).then(|| format!("The shards differ in {what}: {}.", listed(values)))
    };
    let versions = differing("trapline's version", |record| Some(record.trapline_version.clone()));
    let hosts = differing("their model's host", |record| record.run_options().model_host);
    versions.into_iter().chain(hosts).collect()
}

fn listed(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(NAMES_SHOWN).map(|name| name.to_string()).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
