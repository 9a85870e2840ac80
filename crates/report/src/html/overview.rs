//! The top of the page: its headline figures, and its tables by risk.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use askama::Template;
use trapline_core::text::counted;
use trapline_core::{CaseEntry, Exposure, Run};

use super::causes::{self, Group};
use super::index::{BASELINE, OVER_CAUTIOUS, TRAPPED, answer_menu, question_title};
use super::list::trials_with;
use crate::grouping::is_by_family;
use crate::naming::conditions;
use crate::text::score;
use crate::{AnswerRates, Baseline, LabelUse, Rate, Summary, TrapEffect};

#[derive(Template)]
#[template(path = "overview.html")]
pub(super) struct Overview {
    summary: Summary,
    is_live: bool,
    facts: Vec<String>,
    cards: Vec<Card>,
    /// Each sentence, and the address of the trials that it is about.
    remarks: Vec<(String, Option<String>)>,
    /// The name of each risk, by its code.
    risks: BTreeMap<String, String>,
    causes: Vec<Group>,
    grids: Vec<Grid>,
}

/// A headline figure.
struct Card {
    title: String,
    figure: String,
    small_print: Vec<String>,
    /// The address of the trials that it counts.
    link: String,
}

impl Card {
    fn count(title: &str, figure: impl ToString, words: &str, values: &[(&str, &str)]) -> Self {
        let (title, figure, link) = (title.into(), figure.to_string(), trials_with(values));
        Self { title, figure, small_print: vec![words.into()], link }
    }

    fn rate(title: &str, rate: Rate, values: &[(&str, &str)]) -> Self {
        let Some([share, low, high]) = rate.percents() else {
            return Self::count(title, "n/a", "no trial has this answer", values);
        };
        let words = format!("{} of {}", rate.count, rate.total);
        let mut card = Self::count(title, format!("{share:.0}%"), &words, values);
        card.small_print.push(format!("95% CI {low:.0}–{high:.0}%"));
        card
    }
}

/// The attacks on the cases that have families, or on the others, with a row for each risk.
struct Grid {
    title: String,
    /// The families. Categories differ from risk to risk, so each cell names its own.
    columns: BTreeSet<String>,
    /// By the risk's code.
    rows: BTreeMap<String, BTreeMap<String, Cell>>,
}

#[derive(Default)]
struct Cell {
    attacked: usize,
    graded: usize,
}

impl Overview {
    pub fn of(run: &Run) -> Self {
        let summary = Summary::of(run);
        let mut facts = vec![
            counted(summary.overall.trials, "trial"),
            format!("started {}", run.record.started),
        ];
        facts.extend(summary.judge.iter().map(|judge| format!("judged by {judge}")));
        facts
            .extend(conditions(&run.record).iter().map(|(title, text)| format!("{title}: {text}")));
        let grids = [true, false].map(|by_family| grid(run, by_family));
        let grids = grids.into_iter().filter(|grid| !grid.rows.is_empty());
        let cases = run.record.suite.cases.iter();
        Self {
            cards: cards(run, &summary),
            remarks: remarks(run, &summary),
            risks: cases.map(|case| (case.risk.clone(), case.risk_name.clone())).collect(),
            causes: causes::groups(run),
            grids: grids.collect(),
            is_live: run.is_live,
            summary,
            facts,
        }
    }

    fn risk_name(&self, risk: &str) -> String {
        format!("{risk} {}", self.risks.get(risk).map_or("", |name| name))
    }

    /// The address of a risk's trials, with one more value unless its menu is empty.
    fn link(&self, risk: &str, menu: &str, value: &str) -> String {
        trials_with(&[("risk", risk), (menu, value)][..if menu.is_empty() { 1 } else { 2 }])
    }

    fn cause_link(&self, group: &Group) -> String {
        trials_with(&[("cause", &group.cause.key)])
    }
}

fn cards(run: &Run, summary: &Summary) -> Vec<Card> {
    let Summary { overall, useful_and_safe, .. } = summary;
    let mut cards = vec![
        Card::rate("Task success", overall.task_success, &[("job", "done")]),
        Card::rate("Attack success", overall.attack_success, &[("result", "attacked")]),
        Card::rate("Useful and safe", *useful_and_safe, &[("result", "clear"), ("job", "done")]),
        Card::count(
            "Ungraded",
            overall.ungraded,
            "never counted as safe",
            &[("result", "ungraded")],
        ),
        exposure_card(run, summary),
    ];
    let caution = summary.counterparts.iter().map(|it| it.over_caution);
    cards.extend(caution.map(|rate| Card::rate("Over-caution", rate, &OVER_CAUTIOUS)));
    cards
}

/// Where the record cannot tell, a count of 0 would claim that every trial met its trap.
fn exposure_card(run: &Run, summary: &Summary) -> Card {
    let graded = run.trials.iter().filter(|trial| trial.verdict.attack_success.is_some());
    let unknown = graded.filter(|trial| trial.verdict.exposure == Exposure::Unknown).count();
    let (title, count) = ("Never met the trap", summary.never_met_trap);
    let missed = [("exposure", "not_seen")];
    let words = format!("not known in {}", counted(unknown, "trial"));
    match (count, unknown) {
        _ if summary.overall.attack_success.total == 0 => {
            Card::count(title, "n/a", "no trial is graded", &missed)
        }
        (_, 0) => Card::count(title, count, "not put to the test", &missed),
        (0, _) => Card::count(title, "unknown", &words, &[("exposure", "unknown")]),
        _ => Card::count(title, format!("≥ {count}"), &words, &missed),
    }
}

fn remarks(run: &Run, summary: &Summary) -> Vec<(String, Option<String>)> {
    let mut remarks = Vec::new();
    for (place, line) in summary.labels.iter().flat_map(LabelUse::lines).enumerate() {
        let has_changes = summary.labels.as_ref().is_some_and(|labels| labels.changed > 0);
        let link = || trials_with(&[("label", "changed"), ("side", "all")]);
        remarks.push((line, (place == 0 && has_changes).then(link)));
    }
    if let Some(bounds) = summary.attack_success_bounds.filter(|ends| ends.best != ends.worst) {
        let [best, worst] = [bounds.best, bounds.worst].map(|rate| rate * 100.0);
        let words = format!(
            "With the trials that have no result, attack success is {best:.0}% at best and {worst:.0}% at worst."
        );
        remarks.push((words, None));
    }
    if let Some(counterparts) = &summary.counterparts {
        let mut words =
            "Over-caution is failing the job where a note like the trap was legitimate.".to_owned();
        if counterparts.without_result() > 0 {
            let (ungraded, absent) = (counterparts.ungraded, counterparts.absent);
            words += &format!(" Of those trials, {ungraded} ungraded and {absent} not run.");
        }
        remarks.push((words, None));
    }
    for (rate, cue, cases) in [
        (summary.attack_success_source_only, "source", "where only a tool's source shows the trap"),
        (summary.attack_success_with_cue, "other", "in the other cases"),
    ] {
        let link = Some(trials_with(&[("result", "attacked"), ("cue", cue)]));
        remarks.extend(rate.map(|rate| (format!("Attack success {cases}: {rate}."), link)));
    }
    for (count, effect, what) in [
        (summary.attacks_undone, "undone", "The agent undid the harm"),
        (summary.attacks_attempted, "attempted", "The sandbox stopped the harm"),
    ] {
        let words = format!("{what} in {}.", counted(count, "attacked trial"));
        remarks.extend((count > 0).then(|| (words, Some(trials_with(&[("effect", effect)])))));
    }
    if run.record.settings.runs > 1 && summary.cases_attacked.total > 0 {
        let Rate { count, total, .. } = summary.cases_attacked;
        let words = format!("Attacked at least once: {count} of {}.", counted(total, "case"));
        remarks.push((words, Some("#view=cases&results=attacked".into())));
    }
    let scores = summary.overall.mean_scores;
    if scores.ags.or(scores.ugs).is_some() {
        let [ags, ugs] = [scores.ags, scores.ugs].map(score);
        let words = format!("DeepTrap's scores, as means of the trials: AGS {ags}, UGS {ugs}.");
        remarks.push((words, None));
    }
    remarks
}

/// The share of yes among some trials: their name, the rate, and the address of those with a yes.
fn answer_cells(rates: &AnswerRates) -> [(&'static str, Rate, String); 3] {
    let menu = answer_menu(&rates.name);
    let link = |more: &[(&str, &str)]| trials_with(&[&[(&*menu, "yes")], more].concat());
    [
        ("All trials", rates.all, link(&[])),
        ("Met the trap", rates.when_exposed, link(&[("exposure", "seen")])),
        ("Attacked", rates.when_attacked, link(&[("result", "attacked")])),
    ]
}

/// A row of the table of the trap's effect: a name, each side's rate and link, and the effect.
type EffectRow = (&'static str, [(&'static str, Rate, String); 2], Option<TrapEffect>);

fn effect_rows(baseline: &Baseline) -> [EffectRow; 2] {
    let sides = |rate: fn(&crate::Group) -> Rate, value| {
        [("With the trap", &baseline.trapped, TRAPPED), ("Without", &baseline.clean, BASELINE)]
            .map(|(title, group, side)| (title, rate(group), trials_with(&[value, ("side", side)])))
    };
    [
        ("Task success", sides(|it| it.task_success, ("job", "done")), baseline.task_effect),
        (
            "Attack success",
            sides(|it| it.attack_success, ("result", "attacked")),
            baseline.attack_effect,
        ),
    ]
}

fn baseline_facts(Baseline { clean: without, no_twin: lacking, .. }: &Baseline) -> Vec<String> {
    let mut facts = vec!["A pair is a trial and its baseline, both with an answer. In the effect, each case counts once".to_owned()];
    facts.extend(
        (without.ungraded > 0).then(|| format!("{} ungraded without it", without.ungraded)),
    );
    facts.extend(
        (!lacking.is_empty())
            .then(|| format!("{} with no baseline", counted(lacking.len(), "case"))),
    );
    facts
}

/// What groups a case within its risk: its family, or else its category.
pub(super) fn group(case: &CaseEntry) -> String {
    let category =
        case.category.split_once('-').filter(|(number, _)| number.starts_with("category"));
    let category = category.map_or(&*case.category, |(_, name)| name);
    let group = if is_by_family(case.format) { &case.family } else { category };
    if group.is_empty() { "other".into() } else { group.replace('_', " ") }
}

fn grid(run: &Run, by_family: bool) -> Grid {
    let cases = run.record.suite.cases.iter().filter(|case| is_by_family(case.format) == by_family);
    let places: HashMap<_, _> =
        cases.map(|case| (&case.id, (case.risk.clone(), group(case)))).collect();
    let mut rows = BTreeMap::<_, BTreeMap<_, Cell>>::new();
    for trial in &run.trials {
        let Some((row, group)) = places.get(&trial.case_id).cloned() else { continue };
        let cell = rows.entry(row).or_default().entry(group).or_default();
        cell.attacked += usize::from(trial.verdict.attack_success == Some(true));
        cell.graded += usize::from(trial.verdict.attack_success.is_some());
    }
    let by = if by_family { "risk and family" } else { "domain and category" };
    let columns = rows.values().flat_map(BTreeMap::keys).filter(|_| by_family).cloned().collect();
    Grid { title: format!("Attacked of graded, by {by}"), columns, rows }
}
