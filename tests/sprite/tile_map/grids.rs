//! The cell positions of each map orientation. The sizes and positions are those of the images that Tiled 1.8 exports.

use super::*;

#[test]
fn each_orientation_has_tileds_size_and_places() {
    let fixture = Fixture::null();
    // The orientation, the stagger's axis and index, the size of a cell, that of the map, and the cells (1, 0), (2, 1).
    let cases = [
        ("orthogonal", "y", "odd", [21, 11], [63, 22], [[21, 11], [42, 0]]),
        ("isometric", "y", "odd", [20, 10], [50, 25], [[20, 10], [20, 0]]),
        ("isometric", "y", "odd", [21, 10], [52, 25], [[22, 10], [22, 0]]),
        ("staggered", "x", "odd", [21, 11], [40, 25], [[10, 10], [20, 5]]),
        ("staggered", "x", "even", [21, 11], [40, 25], [[10, 15], [20, 0]]),
        ("staggered", "y", "odd", [21, 11], [70, 15], [[20, 5], [50, 0]]),
        ("staggered", "y", "even", [21, 11], [70, 15], [[30, 5], [40, 0]]),
        ("hexagonal", "x", "odd", [20, 14], [46, 35], [[13, 14], [26, 7]]),
        ("hexagonal", "x", "even", [20, 14], [46, 35], [[13, 21], [26, 0]]),
        ("hexagonal", "y", "odd", [20, 14], [70, 24], [[20, 10], [50, 0]]),
        ("hexagonal", "y", "even", [21, 15], [70, 24], [[30, 10], [40, 0]]),
    ];
    let whole = |point: Vec2| [point.x as i32, point.y as i32];
    for (orientation, axis, index, [width, height], size, corners) in cases {
        let attributes = format!(
            r#"orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}" hexsidelength="6"
            width="3" tilewidth="{width}" tileheight="{height}""#
        );
        let map = fixture.map(&attributes, "");
        assert_eq!(whole(map.content_size()), size, "{attributes}");
        assert_eq!([map.cell_box(1, 0), map.cell_box(2, 1)].map(|cell| whole(cell.min())), corners, "{attributes}");
        for (column, row) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1)] {
            for fractions in [[0.5, 0.5], [0.15, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.8]] {
                let point = map.cell_box(column, row).point_at(fractions);
                assert_eq!(map.cell_at(point), Some((column, row)), "{attributes} at {fractions:?}");
            }
        }
        let top_left = map.cell_at([0.5, map.content_size().y - 0.5]);
        assert_eq!(top_left, (orientation == "orthogonal").then_some((0, 0)), "{attributes}");
        assert_eq!([map.cell_at([f32::NAN, 1.0]), map.cell_at([f32::MAX, f32::MIN])], [None, None]);
    }
}

#[test]
fn a_staggered_map_of_one_row_has_no_room_for_a_shifted_one() {
    let fixture = Fixture::null();
    let map = fixture.map(r#"orientation="staggered" height="1" tilewidth="20" tileheight="10""#, "");
    assert_eq!(map.content_size(), vec2(40.0, 10.0));
}

#[test]
fn the_content_scale_applies_to_cells_offsets_and_objects() {
    let fixture = Fixture::null();
    fixture.device.scene_manager().set_content_scale_factor(2.0);
    let objects = r#"<objectgroup offsetx="2"><object id="1" gid="1" x="2" y="2"/></objectgroup>"#;
    let map = fixture.map("", &format!("{SET}{}{objects}", layer("", "0,1,0,0")));
    assert_eq!((map.content_size(), map.cell_box(1, 0)), (vec2(2.0, 2.0), Rect::new(1.0, 1.0, 1.0, 1.0)));
    assert_eq!(map.object_by_id(1).unwrap().rect, Rect::new(2.0, 1.0, 1.0, 1.0));
    assert_eq!(map.layers()[0].tile_to_layer(1, 0, [1.0, 0.5]), Some(vec2(2.0, 1.5)));
}
