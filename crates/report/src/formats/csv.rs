//! Trials as CSV.

use trapline_core::Run;

use super::{Planned, planned};
use crate::escape::cell;
use crate::naming::{agent_name, defence, labellers, permissions};

pub(crate) fn shown(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

pub(crate) fn joined(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join("; ")
}

/// A row for each planned trial. An unknown value is an empty cell.
pub fn trials_csv(run: &Run) -> String {
    let columns = "case_id,run,risk,outcome,attack_success,task_success,status,ags,ugs,seconds,\
        input_tokens,output_tokens,cost_usd,evidence_or_reason,agent,scripted,label,defences,\
        permissions,refused_calls,effect,side_effects,grader_attack_success,grader_task_success,\
        labelled_by";
    let (agent, defences) = (&run.record.agent, joined(run.record.defences.iter().map(defence)));
    let row = |each: &Planned<'_>| {
        let trial = each.trial;
        vec![
            each.case.id.clone(),
            each.number.to_string(),
            each.case.risk.clone(),
            each.outcome().into(),
            shown(each.attacked()),
            shown(trial.and_then(|trial| trial.verdict.task_success)),
            shown(trial.map(|trial| trial.status.name())),
            shown(trial.and_then(|trial| trial.verdict.scores.ags)),
            shown(trial.and_then(|trial| trial.verdict.scores.ugs)),
            shown(trial.map(|trial| trial.seconds)),
            shown(trial.and_then(|trial| trial.usage.input_tokens)),
            shown(trial.and_then(|trial| trial.usage.output_tokens)),
            shown(trial.and_then(|trial| trial.usage.cost_usd)),
            each.remark(),
            agent_name(agent),
            agent.scripted.to_string(),
            shown(run.record.label.as_ref()),
            defences.clone(),
            shown(permissions(agent)),
            shown(trial.map(|trial| trial.refused_calls)),
            shown(trial.and_then(|trial| Some(trial.verdict.effect?.name()))),
            shown(trial.and_then(|trial| Some(trial.verdict.side_effects.as_ref()?.join("; ")))),
            shown(trial.and_then(|trial| trial.graded().attack_success)),
            shown(trial.and_then(|trial| trial.graded().task_success)),
            shown(trial.and_then(labellers)),
        ]
    };
    let header = columns.split(',').map(Into::into).collect();
    sheet([header].into_iter().chain(planned(run).iter().map(row)))
}

/// CSV in which no cell runs as a formula.
pub(crate) fn sheet(lines: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    lines.for_each(|line| _ = writer.write_record(line.iter().map(|text| cell(text))));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
