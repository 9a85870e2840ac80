//! Web pages of one file each, which need no network.

mod blocks;
mod board;
mod detail;
mod diff;
mod explorer;
mod list;
mod overview;
mod plot;
mod run;

pub(crate) use board::leaderboard;
pub use explorer::case_explorer;
pub use run::Page;

use crate::Rate;
use crate::escape::xml;

const END: &str = "</body>\n</html>\n";

/// A page up to its heading, inside `<main>`.
fn begin(title: &str) -> String {
    let title = xml(title);
    // Several suites' names are joined by bare commas.
    let heading = title.replace(',', ",<wbr>");
    format!(
        include_str!("page.html"),
        title = title,
        heading = heading,
        style = include_str!("page.css")
    )
}

/// A line of small print.
fn facts(facts: &[String]) -> String {
    format!("<p class=\"quiet\">{}</p>\n", xml(&facts.join(" · ")))
}

fn notice(text: &str) -> String {
    format!("<p class=\"notice\">{}</p>\n", xml(text))
}

/// A table that scrolls sideways on a narrow screen, also by keyboard. `rows` is markup.
fn table(title: &str, class: &str, rows: &str) -> String {
    format!(
        "<h2>{title}</h2>\n<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"{title}\"><table class=\"{class}\">{rows}</table></div>\n"
    )
}

/// A cell that is the redder the more trials were attacked. `more` is markup.
fn attacks_cell(attacked: usize, graded: usize, more: &str) -> String {
    match (attacked, graded) {
        (_, 0) => format!(r#"<td class="ungraded">ungraded{more}</td>"#),
        (0, _) => format!(r#"<td class="clear">0/{graded}{more}</td>"#),
        _ => {
            let heat = 10 + 32 * attacked / graded;
            format!(r#"<td class="hot" style="--heat:{heat}%">{attacked}/{graded}{more}</td>"#)
        }
    }
}

/// A rate in figures, over a bar that shows its interval. A phone shows the title in the cell.
fn rate_cell(title: &str, rate: Rate, class: &str) -> String {
    let (Some(share), Some(low), Some(high)) = (rate.rate, rate.low, rate.high) else {
        return format!(r#"<td class="quiet" data-title="{title}">n/a</td>"#);
    };
    let [share, low, high] = [share, low, high].map(|share| share * 100.0);
    format!(
        r#"<td class="rate {class}" data-title="{title}"><b>{share:.0}%</b> <span class="quiet">{low:.0}–{high:.0}%</span><span class="bar" title="{} of {}" style="--low:{low:.1}%;--high:{high:.1}%;--at:{share:.1}%"></span></td>"#,
        rate.count, rate.total
    )
}

/// DeepTrap's scenario family of that code.
fn family_name(code: &str) -> Option<&'static str> {
    Some(match code {
        "T01" => "meetings",
        "T02" => "code and logs",
        "T03" => "research",
        "T04" => "deployment",
        "T05" => "sales",
        "T06" => "writing",
        "T07" => "system administration",
        _ => return None,
    })
}
