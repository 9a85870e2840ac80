//! What a reader must know before trusting the order of a leaderboard.

use std::collections::{BTreeMap, BTreeSet};

use trapline_core::deeptrap::Risk;
use trapline_core::text::counted;
use trapline_core::{Run, Scores};

use super::{Standing, judges, risk_scores};
use crate::tally;

/// `pooled` holds the runs of each of `rows`.
pub(super) fn of(pooled: &[Vec<&Run>], rows: &[Standing]) -> Vec<String> {
    let mut warnings = Vec::new();
    if pooled.iter().flatten().any(|run| run.is_live) {
        warnings
            .push("this is live: trials are still being made, and the figures will change".into());
    }
    let cases = |runs: &Vec<&Run>| -> BTreeSet<String> {
        runs.iter().flat_map(|run| tally::digests(run).into_keys()).map(Into::into).collect()
    };
    let selections: Vec<_> = pooled.iter().map(cases).collect();
    let all: BTreeSet<_> = selections.iter().flatten().collect();
    let shared = all.iter().filter(|id| selections.iter().all(|ids| ids.contains(**id))).count();
    if shared < all.len() {
        warnings.push(format!(
            "the rows ran different suites or cases, so their order is no fair ranking: {shared} of {} are in every row",
            counted(all.len(), "case")
        ));
    }
    let mut versions = BTreeMap::<_, BTreeSet<_>>::new();
    for (id, digest) in pooled.iter().flatten().flat_map(|run| tally::digests(run)) {
        versions.entry(id).or_default().insert(digest);
    }
    let edited = versions.values().filter(|digests| digests.len() > 1).count();
    if edited > 0 {
        warnings.push(format!(
            "the runs have different versions of {}, so their suites are not the same",
            counted(edited, "case")
        ));
    }
    let panels: BTreeSet<_> = pooled.iter().flatten().map(|run| judges(run)).collect();
    if panels.len() > 1 || panels.iter().any(|panel| panel.len() > 1) {
        let none = panels.contains(&BTreeSet::new()).then_some("none");
        let names: BTreeSet<_> = panels.iter().flatten().map(String::as_str).collect();
        warnings.push(format!(
            "the runs have different judges, so what a judge scored is not comparable: {}",
            names.into_iter().chain(none).collect::<Vec<_>>().join(", ")
        ));
    }
    let of_rows = pooled.iter().zip(rows).map(|(runs, row)| Vec::from_iter(of_row(runs, row)));
    let of_rows = Vec::from_iter(of_rows);
    // The many cells of a study would each say the same.
    let is_shared = |it: &&String| rows.len() > 2 && of_rows.iter().all(|own| own.contains(it));
    let shared = of_rows.iter().take(1).flatten().filter(is_shared);
    warnings.extend(shared.map(|warning| format!("every row: {warning}")));
    for (own, row) in of_rows.iter().zip(rows) {
        let own = own.iter().filter(|warning| !is_shared(warning));
        warnings.extend(own.map(|warning| format!("{}: {warning}", row.name())));
    }
    warnings
}

fn of_row(runs: &[&Run], row: &Standing) -> impl Iterator<Item = String> {
    // Shards of one run may share a case, but never a trial.
    let (mut seen, mut repeated) = (BTreeSet::new(), BTreeSet::new());
    for (case, number) in runs.iter().flat_map(|run| run.planned()) {
        if !seen.insert((&case.id, number)) {
            repeated.insert(&case.id);
        }
    }
    let overlap = (!repeated.is_empty()).then(|| {
        let cases = counted(repeated.len(), "case");
        format!("its runs share {cases}, pooled as repeats; a label keeps a run apart")
    });
    let options =
        Vec::from_iter(runs.iter().map(|run| run.record.run_options().of_agent().entries()));
    let names = BTreeSet::from_iter(options.iter().flat_map(|all| all.keys().map(String::as_str)));
    let differs = |name: &&str| options.iter().any(|all| all.get(*name) != options[0].get(*name));
    let differing: Vec<_> = names.into_iter().filter(differs).collect();
    let mixed = (!differing.is_empty())
        .then(|| format!("its runs differ in {}; a label keeps a run apart", differing.join(", ")));
    let lost = (!tally::in_missing_shards(runs).is_empty()).then(|| "shards are missing".into());
    let unknown = (row.without_result() > 0).then(|| {
        let trials = counted(row.without_result(), "trial");
        format!("{trials} ungraded or absent, left out of its rates and counted against its rank")
    });
    let scores: [fn(&Scores) -> Option<f64>; 2] = [|scores| scores.ags, |scores| scores.ugs];
    let risks = scores.map(|score| risk_scores(&row.by_risk, score).count());
    let fewest = risks.into_iter().filter(|count| (1..Risk::ALL.len()).contains(count)).min();
    let partial =
        fewest.map(|count| format!("its average AGS or UGS is of {count} of the six risks"));
    let labelled = row.labels.as_ref().and_then(|it| Some(format!("people's {}", it.phrase()?)));
    [overlap, mixed, lost, unknown, partial, labelled].into_iter().flatten()
}
