//! Maps as text, the shipped ones and the generator.

use proptest::prelude::*;
use sidestep_core::arena::planner::{Grid, Limits, Planner};
use sidestep_core::arena::{Cell, Map, MapError, MapFault, MapName, Supply, Tile};

use crate::stage::{arena, rng_of};

const PLAIN: &str = "#####\n#H.~#\n#..A#\n#####\n";
const MOVING_AI: &str = "type octile\nheight 4\nwidth 5\nmap\n@@@@@\nTHGWO\n@.SA@\n@@@@@\n";

#[test]
fn each_symbol_is_its_tile() {
    let map: Map = PLAIN.parse().unwrap();
    let row = [0, 1, 2, 3, 9].map(|x| map.tile(Cell(x, 1)));
    assert_eq!(row, [Tile::Wall, Tile::Floor, Tile::Floor, Tile::Pit, Tile::Wall]);
    assert_eq!(map.supplies(), [(Cell(1, 1), Supply::Health), (Cell(3, 2), Supply::Ammunition)]);
    assert_eq!((map.size(), map.to_string()), ((5, 4), PLAIN.into()));
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    for text in [PLAIN, MOVING_AI] {
        for saved in [
            text.into(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            format!("\n{text}\n \n\r\n"),
            text.trim_end().into(),
            text.replace('\n', " \t\n"),
            text.to_uppercase(),
            text.to_lowercase(),
            text.replace("height 4\nwidth 5", "width 5.0\nheight 4"),
        ] {
            assert_eq!(saved.parse::<Map>(), PLAIN.parse(), "{saved:?}");
        }
    }
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_cause() {
    use MapFault::*;
    let most = Map::MAX_SIDE;
    for (text, line, fault) in [
        (String::new(), 1, Empty),
        ("\u{feff}\r\n\r\n".into(), 1, Empty),
        ("type octile\nheight 1\nwidth 2\nmap\n".into(), 4, Empty),
        ("...\n\n..\n".into(), 3, Ragged { found: 2, width: 3 }),
        ("...\r\r\n..\r".into(), 3, Ragged { found: 2, width: 3 }),
        (MOVING_AI.replace("width 5", "width 6"), 5, Ragged { found: 5, width: 6 }),
        (MOVING_AI.replace("height 4", "height 3"), 8, Height { found: 4, height: 3 }),
        (MOVING_AI.replace("height 4", "height 9"), 8, Height { found: 4, height: 9 }),
        (MOVING_AI.replace("height 4", "height -4"), 2, Header { expected: "height NUMBER" }),
        (MOVING_AI.replace("width 5\n", ""), 3, Header { expected: "width NUMBER" }),
        (MOVING_AI.replace("map\n", ""), 4, Header { expected: "map" }),
        (MOVING_AI.replace("width 5", "width 4000000"), 3, Oversized { found: 4_000_000, most }),
        (".".repeat(most + 1), 1, Oversized { found: most + 1, most }),
        ("..\n".repeat(most + 9), most + 1, Oversized { found: most + 1, most }),
        ("...\n.é.\n".into(), 2, Symbol { symbol: 'é', column: 2 }),
        ("##\n~~\n".into(), 1, NoGoal),
        ("\n.#\n#.\n".into(), 2, NoGoal),
        ("..#.\n..#H\n".into(), 2, Unreachable { column: 4 }),
        ("H.\n".repeat(Map::MAX_SUPPLIES + 1), Map::MAX_SUPPLIES + 1, Supplies),
    ] {
        assert_eq!(text.parse::<Map>(), Err(MapError { line, fault }));
    }
}

#[test]
fn every_floor_tile_of_a_shipped_map_can_be_reached() {
    let maps: Vec<_> = MapName::ALL.iter().filter_map(|name| name.shipped()).collect();
    assert_eq!(maps.len(), 4);
    for map in maps {
        assert_eq!(map.reachable().len(), map.to_string().matches(['.', 'H', 'A']).count());
    }
}

#[test]
fn maps_that_are_read_from_one_text_are_one_in_memory() {
    let read = |text: &str| serde_json::from_value::<Map>(text.into()).unwrap();
    let is_shared = |one: &Map, other: &Map| std::ptr::eq(one.reachable(), other.reachable());
    let first = read(PLAIN);
    assert!(is_shared(&first, &read(PLAIN)) && is_shared(&first, &read(MOVING_AI)));
    assert_ne!(first, read(&PLAIN.replace('~', ".")));

    let rooms = MapName::Rooms.shipped().unwrap();
    assert!(is_shared(rooms, &read(&rooms.to_string())));
}

#[test]
fn a_generated_map_depends_on_its_seed_alone() {
    let map = |seed| arena("generated", "", seed).world().map.clone();
    assert_eq!(map(1), map(1));
    assert_ne!(map(1), map(2));
}

proptest! {
    #![proptest_config(crate::cases(200))]

    #[test]
    fn a_generated_map_hangs_together_and_survives_as_text(seed: u64) {
        let (map, mut planner) = (Map::generate(&mut rng_of(seed)), Planner::default());
        let cells = map.reachable();
        for &cell in cells.iter().step_by(7).chain(map.supplies().iter().map(|(cell, _)| cell)) {
            prop_assert!(planner.search(&map, cells[0], cell, Limits::EXACT, || 0.0).reached);
        }
        prop_assert_eq!(map.to_string().parse::<Map>(), Ok(map));
    }

    #[test]
    fn any_text_is_a_map_or_has_a_line_at_fault(text in "(type x\nheight [0-3]\nwidth [0-3]\nmap\n)?([.#~Hé]{0,3}\r?\n){0,4}") {
        match text.parse::<Map>() {
            Ok(map) => prop_assert_eq!(map.to_string().parse::<Map>(), Ok(map)),
            Err(error) => prop_assert!((1..=text.lines().count().max(1)).contains(&error.line)),
        }
    }
}
