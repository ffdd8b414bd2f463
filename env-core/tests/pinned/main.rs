//! The duel and the arena play as their golden file says, bit for bit.

mod batch;
mod cases;
mod table;

use sidestep_core::arena::Arena;
use sidestep_core::duel::Duel;

#[test]
fn the_games_match_their_golden_file() {
    table::check("tests/pinned/digests.txt", batch::COLUMNS, &cases::all(), |case| {
        match case.split_once(' ').unwrap() {
            ("duel", words) => batch::play::<Duel>(words),
            (_, words) => batch::play::<Arena>(words),
        }
    });
}
