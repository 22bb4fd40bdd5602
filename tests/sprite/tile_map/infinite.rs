//! Infinite maps.

use super::*;

const INFINITE: &str = r#"infinite="1""#;

fn chunk(x: i32, y: i32, cells: &str) -> String {
    format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">{cells}</chunk>"#)
}

#[test]
fn an_infinite_map_is_as_large_as_the_chunks_that_hold_its_tiles() {
    let fixture = Fixture::drawing();
    let chunks = chunk(-16, -1, "2,3") + &chunk(14, -16, "0,1") + &chunk(64, 64, "0,0");
    let object = r#"<objectgroup><object id="1" gid="4" x="-28" y="0"/></objectgroup>"#;
    let map = fixture.map(INFINITE, &format!("{SET}{}{}{object}", layer("", &chunks), layer("", "")));
    assert_eq!((map.is_infinite(), map.first_cell(), map.cell_counts()), (true, (-16, -16), (32, 16)));
    assert_eq!(fixture.letters(6, 2), "RRGGMB RRGGBB");

    let ground = &map.layers()[0];
    ground.set_tile(20, 3, Tile::new(4));
    ground.set_tile(0, 15, None);
    let tiles: Vec<_> = ground.tiles().iter().map(|placed| (placed.column, placed.row, placed.tile.gid)).collect();
    assert_eq!(tiles, [(31, 0, 1), (20, 3, 4), (1, 15, 3)]);
    assert_eq!(map.cell_at([3.0, 1.0]), Some((1, 15)));
}

#[test]
fn the_gap_between_chunks_costs_no_memory_and_no_drawing() {
    let fixture = Fixture::drawing();
    let inside = format!("{SET}{}", layer("", &(chunk(0, 15, "2,3") + &chunk(900_000_000, -900_000_000, "1,1"))));
    let memory =
        allocation_counter::measure(|| assert_eq!(fixture.map(INFINITE, &inside).layers()[0].tiles().len(), 4));
    assert!(memory.bytes_max < 500_000, "{memory:?}");
    assert_eq!(fixture.letters(4, 1), "RRGG");
    assert_eq!(fixture.device.video_driver().frame_stats().triangles, 4);
}

#[test]
fn objects_of_an_infinite_isometric_map_stand_on_their_cells() {
    let fixture = Fixture::null();
    let point = r#"<objectgroup><object id="1" x="-25" y="205"><point/></object></objectgroup>"#;
    let attributes = format!(r#"{INFINITE} orientation="isometric" height="7" tilewidth="20" tileheight="10""#);
    let map = fixture.map(&attributes, &format!("{SET}{}{point}", layer("", &chunk(-3, 20, "1,0"))));
    assert_eq!((map.first_cell(), map.content_size()), ((-16, 16), vec2(320.0, 160.0)));
    assert_eq!(map.object_by_id(1).unwrap().position, map.cell_box(13, 4).center());
}
