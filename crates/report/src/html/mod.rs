//! Web pages of one file each, which need no network. Their markup is in `templates/`.

mod blocks;
mod board;
mod causes;
mod detail;
mod diff;
mod effects;
mod explorer;
mod index;
mod list;
mod opening;
mod overview;
mod plot;
mod run;
mod timeline;

pub(crate) use board::leaderboard;
pub use detail::DAMAGE;
pub use explorer::case_explorer;
pub use run::Page;

const END: &str = "\n</body>\n</html>\n";

/// How red a cell is, in percent, if any of its trials was attacked.
fn heat(attacked: usize, graded: usize) -> Option<usize> {
    (32 * attacked).checked_div(graded).filter(|_| attacked > 0).map(|share| 10 + share)
}
