//! Task success against attack success, as inline SVG.

use askama::Template;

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

#[derive(Template)]
#[template(path = "plot.html")]
pub(super) struct Plot<'a> {
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: String,
    row: &'a Standing,
    /// None if a rate is unknown.
    marker: Option<Marker>,
}

struct Marker {
    at: Point,
    /// The SVG path of the two intervals.
    intervals: String,
    /// The SVG path towards the true point, if the marker had to move.
    leader: Option<String>,
}

impl<'a> Plot<'a> {
    pub fn of(board: &'a Leaderboard) -> Self {
        let mut taken = Vec::new();
        let entry = |(key, row)| Entry { key, row, marker: marker(row, &mut taken) };
        Self { entries: board.keyed().into_iter().map(entry).collect() }
    }
}

/// Each percentage that has a rule, with its place on both axes.
fn ticks() -> [(u8, f64, f64); 5] {
    [0, 25, 50, 75, 100].map(|percent| {
        let [x, y] = [ACROSS, UP].map(|axis| along(axis, f64::from(percent) / 100.0));
        (percent, x, y)
    })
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

fn marker(row: &Standing, taken: &mut Vec<Point>) -> Option<Marker> {
    let [x, left, right] = placed(row.overall.attack_success, ACROSS)?;
    let [y, bottom, top] = placed(row.overall.task_success, UP)?;
    let at @ (at_x, at_y) = free_place((x, y), taken);
    taken.push(at);
    let distance = (at_x - x).hypot(at_y - y);
    let leader = (distance > 0.0).then(|| {
        // The line stops short of the other marker's number.
        let [from_x, from_y] = [(x, at_x), (y, at_y)].map(|ends| along(ends, RADIUS / distance));
        format!("M{from_x:.1} {from_y:.1}L{at_x:.1} {at_y:.1}")
    });
    let intervals = format!("M{left:.1} {y:.1}H{right:.1}M{x:.1} {bottom:.1}V{top:.1}");
    Some(Marker { at, intervals, leader })
}
