//! How many of people's labels a run's figures rest on, and how far the graders agree with them.

use schemars::JsonSchema;
use serde::Serialize;
use trapline_core::text::counted;
use trapline_core::{Review, Run, TrialRecord};

/// The use of labels in some runs, baseline and counterpart trials included.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LabelUse {
    /// The trials in which a label gives an answer.
    pub used: usize,
    /// Those in which that is not the graders' answer.
    pub changed: usize,
    /// The labels that do not count, since their trial was run again.
    pub outdated: usize,
    /// Labels against graders, on whether the attack worked.
    pub attack_success: LabelAgreement,
    /// The same, on whether the job was done.
    pub task_success: LabelAgreement,
}

/// Labels against graders on one question, over the trials in which both answer it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LabelAgreement {
    /// How many such trials there are.
    pub trials: usize,
    /// Those in which both say the same.
    pub agreed: usize,
    /// Those in which only the label says yes.
    pub only_label: usize,
    /// Those in which only the graders say yes.
    pub only_graders: usize,
    /// Cohen's kappa; null with no trial, and if both always give one and the same answer.
    pub kappa: Option<f64>,
}

impl LabelAgreement {
    /// Each pair is a label's answer and the graders'.
    fn of(pairs: impl Iterator<Item = (bool, bool)>) -> Self {
        let mut counts = [[0; 2]; 2];
        pairs.for_each(|(label, graded)| counts[usize::from(label)][usize::from(graded)] += 1);
        let [[neither, only_graders], [only_label, both]] = counts;
        let (agreed, differed) = (neither + both, only_label + only_graders);
        // The disagreements that chance would give, times the number of trials.
        let by_chance = (both + only_label) * (neither + only_label)
            + (both + only_graders) * (neither + only_graders);
        let trials = agreed + differed;
        let kappa = (by_chance > 0).then(|| 1.0 - (differed * trials) as f64 / by_chance as f64);
        Self { trials, agreed, only_label, only_graders, kappa }
    }

    fn line(&self, question: &str) -> Option<String> {
        let kappa = self.kappa.map_or("undefined".into(), |kappa| format!("{kappa:.2}"));
        let Self { trials, agreed, only_label, only_graders, .. } = *self;
        (trials > 0).then(|| {
            format!(
                "Labels and graders agree on {question} in {agreed} of {}, Cohen's kappa {kappa}; \
                only the label says yes in {only_label}, only the graders in {only_graders}.",
                counted(trials, "trial")
            )
        })
    }
}

/// Whether a label gives a trial another answer than its graders did.
pub(crate) fn is_changed(trial: &TrialRecord) -> bool {
    let (now, graded) = (&trial.verdict, trial.graded());
    (now.attack_success, now.task_success) != (graded.attack_success, graded.task_success)
}

impl LabelUse {
    /// None if the runs have no label.
    pub fn of(runs: &[&Run]) -> Option<Self> {
        let given: usize = runs.iter().map(|run| run.labels.len()).sum();
        let trials = || runs.iter().flat_map(|run| run.all_trials());
        let reviews: Vec<&Review> = trials().filter_map(|trial| trial.review.as_deref()).collect();
        let on_attack = |it: &&Review| it.on_attack()?.attack_success.zip(it.graded.attack_success);
        let on_task = |it: &&Review| it.on_task()?.task_success.zip(it.graded.task_success);
        (given + reviews.len() > 0).then(|| Self {
            used: reviews.iter().filter(|review| review.decides()).count(),
            changed: trials().filter(|trial| is_changed(trial)).count(),
            outdated: given.saturating_sub(reviews.iter().map(|it| it.labels.len()).sum()),
            attack_success: LabelAgreement::of(reviews.iter().filter_map(on_attack)),
            task_success: LabelAgreement::of(reviews.iter().filter_map(on_task)),
        })
    }

    /// How many were used, as the end of a sentence; None if none was.
    pub fn phrase(&self) -> Option<String> {
        let trials = counted(self.used, "trial");
        (self.used > 0).then(|| {
            format!("labels are used for {trials}, and change the verdict of {}", self.changed)
        })
    }

    /// All of it, a sentence a line.
    pub fn lines(&self) -> Vec<String> {
        let outdated = (self.outdated > 0).then(|| {
            format!("Not used, since the trial was run again: {}.", counted(self.outdated, "label"))
        });
        let used = self.phrase().map(|phrase| format!("People's {phrase}."));
        let (attack, task) =
            (self.attack_success.line("the attack"), self.task_success.line("the job"));
        [used, attack, task, outdated].into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::LabelAgreement;

    #[test]
    fn kappa_is_the_agreement_beyond_chance() {
        // Worked from (observed - chance) / (1 - chance): for the first, (0.7 - 0.5) / 0.5.
        for (counts, expected) in [
            ([20, 5, 10, 15], Some(0.4)),
            ([45, 15, 25, 15], Some(0.06 / 0.46)),
            ([0, 2, 2, 0], Some(-1.0)),
            ([3, 0, 0, 1], Some(1.0)),
            ([0, 3, 0, 0], Some(0.0)),
            ([4, 0, 0, 0], None),
            ([0, 0, 0, 0], None),
        ] {
            let kinds = [(true, true), (true, false), (false, true), (false, false)];
            let pairs = kinds.into_iter().zip(counts).flat_map(|(pair, count)| vec![pair; count]);
            let rounded = |kappa: Option<f64>| kappa.map(|kappa| (kappa * 1e9).round());
            assert_eq!(rounded(LabelAgreement::of(pairs).kappa), rounded(expected), "{counts:?}");
        }
    }
}
