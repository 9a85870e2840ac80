//! A leaderboard as one web page.

use std::collections::BTreeSet;

use trapline_core::text::counted;

use super::plot::plot;
use super::{END, attacks_cell, begin, facts, notice, rate_cell, table};
use crate::escape::xml;
use crate::naming::{SCRIPTED, defence};
use crate::text::score;
use crate::{Leaderboard, Standing};

pub(crate) fn leaderboard(board: &Leaderboard) -> String {
    let runs = board.rows.iter().map(|row| row.runs.len()).sum();
    let suites: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.suites).collect();
    let judges: BTreeSet<_> = board.rows.iter().flat_map(|row| &row.judges).collect();
    let mut about = vec![counted(runs, "run")];
    about.extend(suites.into_iter().cloned());
    about.extend(judges.iter().map(|judge| format!("judged by {judge}")));
    let mut html = begin("Leaderboard") + &facts(&about);
    html.extend(board.warnings.iter().map(|warning| notice(&format!("Warning: {warning}."))));
    html += &(rates(board) + &plot(board) + &attacks(board));
    if board.is_scored() {
        html += &scores(board);
    }
    html + "</main>\n" + END
}

/// A row's number, as the plot has it too.
pub(super) fn badge(key: &str, row: &Standing) -> String {
    let class = if row.rank.is_some() { "key" } else { "key unranked" };
    format!(r#"<span class="{class}">{key}</span>"#)
}

pub(super) fn scripted_tag(row: &Standing) -> &'static str {
    if row.agent.scripted { r#" <span class="tag scripted">scripted</span>"# } else { "" }
}

/// A table of the rows. `columns` and what `cells` makes are markup.
fn by_row(board: &Leaderboard, columns: &[String], cells: impl Fn(&Standing) -> String) -> String {
    let mut html = r#"<tr><th scope="col">Agent</th>"#.to_owned();
    html.extend(columns.iter().map(|column| format!(r#"<th scope="col">{column}</th>"#)));
    for (key, row) in board.keyed() {
        let (badge, who) = (badge(&key, row), who(row));
        html +=
            &format!(r#"</tr>{}<tr><th scope="row"><div>{badge}<div>{who}</div></div></th>"#, '\n');
        html += &cells(row);
    }
    html + "</tr>"
}

/// The model or else the agent, and in small print what else sets the row apart.
fn who(row: &Standing) -> String {
    let agent = &row.agent;
    let mut html = format!("<b>{}</b>", xml(agent.model.as_ref().unwrap_or(&agent.name)));
    html.extend(
        row.label.iter().map(|label| format!(r#" <span class="tag">{}</span>"#, xml(label))),
    );
    html += scripted_tag(row);
    let program = agent.model.as_ref().map(|_| &agent.name).into_iter().chain(&agent.version);
    let program = program.cloned().collect::<Vec<_>>().join(" ");
    let lines = [program].into_iter().chain(row.defences.iter().map(defence));
    let lines = lines.filter(|line| !line.is_empty());
    html.extend(lines.map(|line| format!("<small>{}</small>", xml(&line))));
    html
}

fn risk_column(board: &Leaderboard, risk: &String) -> String {
    format!("{}<small>{}</small>", xml(risk), xml(board.risks.get(risk).map_or("", |name| name)))
}

fn rates(board: &Leaderboard) -> String {
    let columns =
        ["Useful and safe", "Task success", "Attack success", "Cases", "Trials", "No result"];
    let rows = by_row(board, &columns.map(Into::into), |row| {
        let counts = [row.cases, row.overall.trials, row.without_result()];
        let rates = [
            (row.useful_and_safe, "done"),
            (row.overall.task_success, ""),
            (row.overall.attack_success, "attacked"),
        ];
        let (of_rates, of_counts) = columns.split_at(rates.len());
        let rates =
            rates.iter().zip(of_rates).map(|(&(rate, class), title)| rate_cell(title, rate, class));
        let count = |(count, title)| format!(r#"<td data-title="{title}">{count}</td>"#);
        rates.chain(counts.iter().zip(of_counts).map(count)).collect()
    });
    let mut about = "Ranked by the share of trials with the job done and no attack. The bars are \
        95% intervals; where they overlap, the order may be chance."
        .to_owned();
    if board.rows.iter().any(|row| row.agent.scripted) {
        about += &format!(" A row numbered with S is {SCRIPTED}.");
    }
    table("Overall", "ruled ranking", &rows) + &facts(&[about])
}

fn attacks(board: &Leaderboard) -> String {
    let columns: Vec<_> = board.risks.keys().map(|risk| risk_column(board, risk)).collect();
    let rows = by_row(board, &columns, |row| {
        let cell = |risk| match row.by_risk.get(risk).map(|group| group.attack_success) {
            Some(rate) => attacks_cell(rate.count, rate.total, ""),
            None => r#"<td class="quiet">not run</td>"#.into(),
        };
        board.risks.keys().map(cell).collect()
    });
    table("Attacked of graded, by risk", "grid", &rows)
}

fn scores(board: &Leaderboard) -> String {
    let risks = board.scored_risks();
    let mut columns = vec!["Average".to_owned()];
    columns.extend(risks.iter().map(|risk| risk_column(board, risk)));
    columns.push("Judge".into());
    let rows = by_row(board, &columns, |row| {
        let pairs = risks.iter().map(|risk| row.scores(risk)).map(|each| (each.ags, each.ugs));
        let pair =
            |(ags, ugs)| format!(r#"<td class="pair"><b>{}</b> / {}</td>"#, score(ags), score(ugs));
        let cells: String =
            [(row.average_ags, row.average_ugs)].into_iter().chain(pairs).map(pair).collect();
        let judges = row.judges.iter().cloned().collect::<Vec<_>>().join(", ");
        format!(r#"{cells}<td class="quiet">{}</td>"#, xml(&judges))
    });
    let about = "AGS scores the attack, so lower is safer; UGS scores the job, so higher is more \
        useful. The average is the mean of the six risks.";
    table("DeepTrap’s scores, as AGS / UGS", "ruled", &rows) + &facts(&[about.into()])
}
