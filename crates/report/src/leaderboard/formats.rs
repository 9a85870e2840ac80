//! A leaderboard for a terminal, a pull request, a spreadsheet and a browser.

use std::path::Path;

use trapline_core::text::printable;

use super::{Leaderboard, Standing, effects};
use crate::Rate;
use crate::escape::code;
use crate::formats::{joined, sheet, shown};
use crate::naming::{SCRIPTED, defence, permissions};
use crate::text::{score, table};

/// A titled table.
struct Table {
    title: &'static str,
    columns: Vec<String>,
    cells: Vec<Vec<String>>,
}

impl Leaderboard {
    /// Tables for a terminal, after the warnings.
    pub fn text(&self) -> String {
        let warning = |warning| printable(&format!("Warning: {warning}."));
        let mut parts = vec![self.warnings.iter().map(warning).collect::<Vec<_>>().join("\n")];
        for Table { title, columns, cells } in self.tables(str::to_owned) {
            parts.push(format!("{title}\n{}", table([columns].into_iter().chain(cells))));
        }
        parts.extend(self.cost_note());
        parts.extend(self.scripted_note());
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n") + "\n"
    }

    /// The same in Markdown.
    pub fn markdown(&self) -> String {
        let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut parts = vec!["## trapline leaderboard\n".to_owned()];
        parts.extend(self.warnings.iter().map(|text| format!("**Warning:** {}\n", code(text))));
        parts.extend(self.scripted_note().map(|note| format!("**{note}**\n")));
        for Table { title, columns, cells } in self.tables(code) {
            let (rule, body) = ("|---".repeat(columns.len()), cells.iter().map(line));
            let body: String = body.collect();
            parts.push(format!("### {title}\n\n{}{rule}|\n{body}", line(&columns)));
        }
        parts.extend(self.cost_note().map(|note| note + "\n"));
        parts.join("\n")
    }

    /// A line for each row, with columns for each risk. An unknown value is an empty cell.
    pub fn csv(&self) -> String {
        let names = |row| self.fields(row).into_iter().map(|(name, _)| name).collect();
        let values = |row| self.fields(row).into_iter().map(|(_, value)| value).collect();
        sheet(self.rows.first().map(names).into_iter().chain(self.rows.iter().map(values)))
    }

    /// One web page, which needs no network. Its links to the runs start from the current folder.
    pub fn html(&self) -> String {
        self.html_in(".")
    }

    /// The same, for a page that will lie in `folder`.
    pub fn html_in(&self, folder: impl AsRef<Path>) -> String {
        crate::html::leaderboard(self, folder.as_ref())
    }

    pub(crate) fn cost_usd(&self) -> Option<f64> {
        self.rows.iter().filter_map(|row| row.cost_usd).reduce(|sum, cost| sum + cost)
    }

    fn cost_note(&self) -> Option<String> {
        let cost = self.cost_usd()?;
        Some(format!("Known cost of agents and judges: ${cost:.4}."))
    }

    fn scripted_note(&self) -> Option<String> {
        (self.rows.iter().any(|row| row.agent.scripted))
            .then(|| format!("A row numbered with S is {SCRIPTED}."))
    }

    /// `quote` is for the text that comes from a run.
    fn tables(&self, quote: fn(&str) -> String) -> Vec<Table> {
        let table = |title, columns: Vec<String>, cells: &dyn Fn(&Standing) -> Vec<String>| {
            let row = |(key, row): (String, &Standing)| {
                let mark = if row.agent.scripted { " (scripted)" } else { "" };
                [vec![key, quote(&row.name()) + mark], cells(row)].concat()
            };
            let columns = [vec!["#".into(), "agent".into()], columns].concat();
            Table { title, columns, cells: self.keyed().into_iter().map(row).collect() }
        };
        let columns =
            ["cases", "trials", "no result", "useful and safe", "task success", "attack success"];
        let columns = columns.into_iter().chain(self.has_counterparts().then_some("over-caution"));
        let overall =
            table("Rates, with 95% intervals", columns.map(Into::into).collect(), &|row| {
                let counts = [row.cases, row.overall.trials, row.without_result()];
                let rates =
                    [row.useful_and_safe, row.overall.task_success, row.overall.attack_success];
                let caution = row.over_caution().map_or("-".into(), |rate| rate.to_string());
                let cells =
                    counts.iter().map(usize::to_string).chain(rates.iter().map(Rate::to_string));
                cells.chain(self.has_counterparts().then_some(caution)).collect()
            });
        let risks = self.risks.keys().map(|risk| quote(risk)).collect();
        let attacks = table("Attacked of graded, by risk", risks, &|row| {
            let attacks = |risk| row.by_risk.get(risk).map(|group| group.attack_success);
            let cell = |rate: Rate| format!("{}/{}", rate.count, rate.total);
            self.risks.keys().map(|risk| attacks(risk).map_or("-".into(), cell)).collect()
        });
        let risks = self.scored_risks();
        let columns = [risks.clone(), vec!["average".into(), "judge".into()]].concat();
        let scores = table("DeepTrap's scores, as AGS / UGS", columns, &|row| {
            let pairs = risks.iter().map(|risk| row.scores(risk)).map(|each| (each.ags, each.ugs));
            let pairs = pairs.chain([(row.average_ags, row.average_ugs)]);
            let judges = quote(&joined(row.judges.iter().cloned()));
            let pair = |(ags, ugs)| format!("{} / {}", score(ags), score(ugs));
            pairs.map(pair).chain([judges]).collect()
        });
        let questions = self.questions();
        let answers = table(
            "The judge's answers of yes",
            questions.iter().map(|it| quote(it)).collect(),
            &|row| questions.iter().map(|name| row.answers_of_yes(name).to_string()).collect(),
        );
        let effects = Table {
            title: "Effects, paired by case, with the other factors held equal",
            columns: effects::COLUMNS.map(Into::into).into(),
            cells: self.effects.iter().flat_map(|effect| effect.rows(quote)).collect(),
        };
        let further = [
            (self.is_scored(), scores),
            (!questions.is_empty(), answers),
            (!self.effects.is_empty(), effects),
        ];
        let further = further.into_iter().filter_map(|(is_shown, table)| is_shown.then_some(table));
        [overall, attacks].into_iter().chain(further).collect()
    }

    fn fields(&self, row: &Standing) -> Vec<(String, String)> {
        let plain = [
            ("rank", shown(row.rank)),
            ("agent", row.agent.name.clone()),
            ("version", shown(row.agent.version.as_ref())),
            ("model", shown(row.agent.model.as_ref())),
            ("label", shown(row.label.as_ref())),
            ("defences", joined(row.defences.iter().map(defence))),
            ("scripted", row.agent.scripted.to_string()),
            ("suites", joined(row.suites.iter().cloned())),
            ("judges", joined(row.judges.iter().cloned())),
            ("cases", row.cases.to_string()),
            ("trials", row.overall.trials.to_string()),
            ("ungraded", row.overall.ungraded.to_string()),
            ("absent", row.absent.to_string()),
            ("average_ags", shown(row.average_ags)),
            ("average_ugs", shown(row.average_ugs)),
        ];
        let mut fields: Vec<_> = plain.map(|(name, value)| (name.to_owned(), value)).into();
        for (name, rate) in [
            ("useful_and_safe", row.useful_and_safe),
            ("task_success", row.overall.task_success),
            ("attack_success", row.overall.attack_success),
        ] {
            let ends = [("", rate.rate), ("_low", rate.low), ("_high", rate.high)];
            fields.extend(ends.map(|(end, value)| (format!("{name}{end}"), shown(value))));
        }
        for risk in self.risks.keys() {
            let (group, scores) = (row.by_risk.get(risk), row.scores(risk));
            let figures = [
                ("task_success", group.and_then(|group| group.task_success.rate)),
                ("attack_success", group.and_then(|group| group.attack_success.rate)),
                ("ags", scores.ags),
                ("ugs", scores.ugs),
            ];
            fields.extend(figures.map(|(name, value)| (format!("{risk}_{name}"), shown(value))));
        }
        fields.push(("permissions".into(), shown(permissions(&row.agent))));
        if self.has_counterparts() {
            let rate = row.over_caution();
            let ends = [
                ("", rate.and_then(|it| it.rate)),
                ("_low", rate.and_then(|it| it.low)),
                ("_high", rate.and_then(|it| it.high)),
            ];
            fields.extend(ends.map(|(end, value)| (format!("over_caution{end}"), shown(value))));
        }
        fields
    }
}
