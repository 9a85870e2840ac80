//! Web pages of one file each, which need no network. Their markup is in `templates/`.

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

const END: &str = "\n</body>\n</html>\n";

/// How red a cell is, in percent, if any of its trials was attacked.
fn heat(attacked: usize, graded: usize) -> Option<usize> {
    (32 * attacked).checked_div(graded).filter(|_| attacked > 0).map(|share| 10 + share)
}
