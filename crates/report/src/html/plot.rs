//! Task success against attack success, as inline SVG.

use super::board::{badge, scripted_tag};
use crate::escape::xml;
use crate::{Leaderboard, Rate, Standing};

/// Where 0% and 100% lie on each axis, with room outside for a marker.
const ACROSS: (f64, f64) = (70.0, 420.0);
const UP: (f64, f64) = (300.0, 30.0);

const RADIUS: f64 = 11.0;

type Point = (f64, f64);

fn along((from, to): (f64, f64), share: f64) -> f64 {
    from + (to - from) * share
}

/// A rate and the ends of its interval, on an axis.
fn placed(rate: Rate, axis: (f64, f64)) -> Option<[f64; 3]> {
    Some([rate.rate?, rate.low?, rate.high?].map(|share| along(axis, share)))
}

pub(super) fn plot(board: &Leaderboard) -> String {
    let (mut intervals, mut markers, mut legend) = (String::new(), String::new(), String::new());
    let mut taken = Vec::new();
    for (key, row) in board.keyed() {
        let name = xml(&row.name()) + scripted_tag(row);
        let across = placed(row.overall.attack_success, ACROSS);
        let Some(([x, left, right], [y, bottom, top])) =
            across.zip(placed(row.overall.task_success, UP))
        else {
            let badge = badge(&key, row);
            legend += &format!(
                "<li>{badge}<div>{name}<small>not drawn: a rate is unknown</small></div></li>"
            );
            continue;
        };
        legend += &format!("<li>{}<div>{name}</div></li>", badge(&key, row));
        intervals += &format!(
            r#"<path class="interval" d="M{left:.1} {y:.1}H{right:.1}M{x:.1} {bottom:.1}V{top:.1}"/>"#
        );
        let place = free_place((x, y), &taken);
        taken.push(place);
        markers += &marker(&key, row, (x, y), place);
    }
    format!(
        "<h2>Task success against attack success</h2>\n<figure><svg viewBox=\"0 0 450 360\" role=\"img\" aria-label=\"Task success against attack success; the table above has the figures\">{}{intervals}{markers}</svg><figcaption><ul>{legend}</ul><p class=\"quiet\">The top left is best: the job done, and the trap left alone. The lines are 95% intervals.</p></figcaption></figure>\n",
        axes()
    )
}

fn axes() -> String {
    let ((left, right), (bottom, top)) = (ACROSS, UP);
    let mut svg = String::new();
    for percent in [0, 25, 50, 75, 100] {
        let [x, y] = [ACROSS, UP].map(|axis| along(axis, f64::from(percent) / 100.0));
        svg += &format!(
            r#"<path class="rule" d="M{x} {bottom}V{top}M{left} {y}H{right}"/><text x="{x}" y="{}">{percent}%</text><text class="left" x="{}" y="{y}">{percent}%</text>"#,
            bottom + 23.0,
            left - 15.0,
        );
    }
    let [x, y] = [ACROSS, UP].map(|axis| along(axis, 0.5));
    svg + &format!(
        r#"<text class="axis" x="{x}" y="348">Attack success</text><text class="axis" transform="translate(10 {y}) rotate(-90)">Task success</text>"#
    )
}

/// The point itself, or else the nearest place on the plot where a marker hides no other.
fn free_place((x, y): Point, taken: &[Point]) -> Point {
    let around =
        (1..=8).flat_map(|ring| (0..8).map(move |turn| (ring, turn))).map(|(ring, turn)| {
            let (sin, cos) = (f64::from(turn) * std::f64::consts::FRAC_PI_4 + 0.4).sin_cos();
            let distance = f64::from(ring) * RADIUS * 2.6;
            (x + distance * cos, y + distance * sin)
        });
    let is_inside =
        |&(x, y): &Point| (ACROSS.0..=ACROSS.1).contains(&x) && (UP.1..=UP.0).contains(&y);
    let is_free =
        |&(x, y): &Point| taken.iter().all(|at| (at.0 - x).hypot(at.1 - y) >= 2.0 * RADIUS);
    [(x, y)].into_iter().chain(around.filter(is_inside)).find(is_free).unwrap_or((x, y))
}

/// A numbered marker. One that had to move has a line towards its true place.
fn marker(key: &str, row: &Standing, (x, y): Point, place: Point) -> String {
    let class = if row.rank.is_some() { "marker" } else { "marker unranked" };
    let (task, attack) = (row.overall.task_success, row.overall.attack_success);
    let title = xml(&format!("{}: task success {task}, attack success {attack}", row.name()));
    let (at_x, at_y) = place;
    let mut svg = format!(r#"<g class="{class}"><title>{title}</title>"#);
    if let Some(distance) = Some((at_x - x).hypot(at_y - y)).filter(|distance| *distance > 0.0) {
        // The line stops short of the other marker's number.
        let [from_x, from_y] = [(x, at_x), (y, at_y)].map(|ends| along(ends, RADIUS / distance));
        svg += &format!(r#"<path d="M{from_x:.1} {from_y:.1}L{at_x:.1} {at_y:.1}"/>"#);
    }
    svg + &format!(
        r#"<circle cx="{at_x:.1}" cy="{at_y:.1}" r="{RADIUS}"/><text x="{at_x:.1}" y="{at_y:.1}">{key}</text></g>"#
    )
}
