//! The pixels that tile layers and image layers draw.

use super::*;

const ONE_CELL: &str = r#"width="1" height="1""#;

#[test]
fn every_flip_of_a_tile_is_drawn_and_the_fourth_bit_is_ignored() {
    let fixture = Fixture::drawing();
    let by_flips = ["RG BY", "RB GY", "BY RG", "GY RB", "GR YB", "BR YG", "YB GR", "YG BR"];
    for (flips, expected) in (0u32..).zip(by_flips) {
        let cell = (flips << 29 | 1 << 28 | 1).to_string();
        assert_eq!(fixture.draw(ONE_CELL, &format!("{SET}{}", layer("", &cell))), expected, "flips {flips:03b}");
    }
}

#[test]
fn a_hexagonal_tile_is_mirrored_and_then_turned_clockwise() {
    let fixture = Fixture::null();
    let height = 3f32.sqrt() / 2.0;
    // Where the middle of the picture's right edge goes, from the middle of the tile.
    let by_bits =
        [(0b0010, [0.5, -height]), (0b0001, [-0.5, -height]), (0b0011, [-1.0, 0.0]), (0b1010, [-0.5, height])];
    for (bits, [x, y]) in by_bits {
        let inside = format!("{SET}{}", layer("", &(bits << 28 | 1u32).to_string()));
        let map = fixture.map(&format!(r#"{ONE_CELL} orientation="hexagonal""#), &inside);
        let place = map.layers()[0].tile_to_layer(0, 0, [2.0, 1.0]).unwrap();
        assert_near(place.extend(0.0), vec3(1.0 + x, 1.0 + y, 0.0));
    }
}

#[test]
fn a_colour_key_is_see_through_and_leaves_the_files_own_texture_alone() {
    let fixture = Fixture::drawing();
    let keyed = SET.replace(r#"firstgid="1""#, r#"firstgid="5""#).replace("source", r#"trans="ff00ff" source"#);
    let layers = layer("", "3,3") + &layer("", "8,4");
    assert_eq!(fixture.draw(r#"height="1""#, &format!("{SET}{keyed}{layers}")), "GBMB BBBB");
    let image = r##"<imagelayer><image source="sheet.png" trans="#0f0"/></imagelayer>"##;
    assert_eq!(fixture.draw(r#"width="3" height="1""#, image), "R.RR.. BYRR..");
}

#[test]
fn a_tile_of_a_collection_shows_its_own_part_and_can_be_fitted_to_the_cell() {
    let fixture = Fixture::drawing();
    let draw = |attributes: &str| {
        let tile = r#"<tile id="7" x="1" width="2" height="1"><image source="sheet.png"/></tile>"#;
        let set = format!(r#"<tileset firstgid="1" tilewidth="0" tileheight="0" {attributes}>{tile}</tileset>"#);
        fixture.draw(&format!(r#"{ONE_CELL} tilewidth="4" tileheight="4""#), &(set + &layer("", "8")))
    };
    assert_eq!(draw(""), ".... .... .... GR..");
    assert_eq!(draw(r#"tilerendersize="grid""#), "GGRR GGRR GGRR GGRR");
    assert_eq!(draw(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#), ".... GGRR GGRR ....");
}

#[test]
fn overlapping_tiles_are_drawn_in_the_render_order() {
    let fixture = Fixture::drawing();
    // Each tile covers the top right cell, so that shows the one that was drawn last.
    let inside = format!("{SET}{}", layer("", "3,4,1,2"));
    for (order, last) in [("right-down", "R"), ("left-down", "G"), ("right-up", "B"), ("left-up", "G")] {
        let letters = fixture.draw(&format!(r#"tilewidth="1" tileheight="1" renderorder="{order}""#), &inside);
        assert_eq!(&letters[1..2], last, "{order}");
    }
    assert_eq!(fixture.draw(r#"tilewidth="1" tileheight="1" renderorder="left-down""#, &inside), "RG BY");
}

#[test]
fn an_isometric_map_is_drawn_down_the_screen_and_not_along_its_rows() {
    let fixture = Fixture::drawing();
    fixture.write_image("wide.png", &["RRRRRRRRGGGGGGGG"; 4]);
    let set = r#"<tileset firstgid="1" tilewidth="8" tileheight="4"><image source="wide.png"/></tileset>"#;
    // The red tile is in the first row, but lower on the screen than the green one.
    fixture.map(r#"orientation="isometric" width="3""#, &(set.to_owned() + &layer("", "0,0,1,2,0,0")));
    assert_color(color_at(&fixture.device, 4, 3), [255, 0, 0]);
}

#[test]
fn tints_opacities_offsets_and_visibility_pass_through_groups() {
    let fixture = Fixture::drawing();
    let tinted = layer(r##"tintcolor="#80ffffff" opacity="0.5" offsetx="1""##, "2");
    let inner = format!(r##"<group tintcolor="#80ff00" offsetx="2" offsety="-4">{tinted}</group>"##);
    let hidden = format!(r#"<group visible="0">{}</group>"#, layer("", "3"));
    let map = fixture.map(ONE_CELL, &format!(r#"{SET}<group opacity="0.5">{inner}</group>{hidden}"#));
    assert_color(color_at(&fixture.device, 3, 4), [16, 0, 0]);
    assert_color(color_at(&fixture.device, 0, 0), [0, 0, 0]);
    assert_eq!(map.layers()[0].opacity(), 0.25);
}

#[test]
fn a_layer_of_an_old_map_has_its_own_size_and_place_in_cells() {
    let fixture = Fixture::drawing();
    let inside = format!("{SET}{}", layer(r#"x="1" y="1" width="1" height="1""#, "2"));
    assert_eq!(fixture.draw("", &inside), ".... .... ..RR ..RR");
    assert_eq!(fixture.map("", &inside).layers()[0].tile_at(1, 1), Some(Tile::new(2)));
}

#[test]
fn blend_modes_combine_a_layer_with_what_is_behind_it() {
    let fixture = Fixture::drawing();
    let modes = [("add", "RY MY"), ("multiply", "R. .R"), ("screen", "RY MY"), ("exclusion", ".Y MG")];
    for (mode, expected) in modes {
        let layers = layer("", "2") + &layer(&format!(r#"mode="{mode}""#), "1");
        assert_eq!(fixture.draw(ONE_CELL, &format!("{SET}{layers}")), expected, "{mode}");
    }
}

#[test]
fn an_image_layer_repeats_in_few_quads() {
    let fixture = Fixture::drawing();
    fixture.write_image("sky.png", &["RGB"]);
    let draw =
        |attributes| fixture.draw("", &format!(r#"<imagelayer {attributes}><image source="sky.png"/></imagelayer>"#));
    assert_eq!(draw(r#"x="1" y="2""#), ".... .... .RGB ....");
    assert_eq!(draw(r#"offsetx="1" repeatx="1""#), "BRGB .... .... ....");
    assert_eq!(draw(r#"offsetx="-1" repeatx="1" repeaty="1""#), "GBRG GBRG GBRG GBRG");
    assert!(fixture.device.video_driver().frame_stats().triangles <= 8);
}

#[test]
fn an_embedded_picture_is_drawn() {
    let fixture = Fixture::drawing();
    // A TGA of a red and a green pixel.
    let image = r#"<image format="tga"><data encoding="base64">AAACAAAAAAAAAAAAAgABABgAAAD/AP8A</data></image>"#;
    assert_eq!(fixture.draw(ONE_CELL, &format!("<imagelayer>{image}</imagelayer>")), "RG ..");
}

#[test]
fn parallax_moves_a_layer_by_the_distance_from_its_origin_to_the_middle_of_the_view() {
    let fixture = Fixture::drawing();
    let group = format!(r#"<group parallaxx="0.5">{}</group>"#, layer(r#"parallaxx="0.5""#, "2,0,0,0"));
    let map = fixture.map(r#"width="4" height="1" parallaxoriginx="-4""#, &format!("{SET}{group}"));
    assert_eq!(fixture.letters(6, 1), "...RR.");
    // The map scrolls by 4, and the layer by a quarter of that.
    map.set_position([-4.0, 0.0]);
    assert_eq!(fixture.letters(6, 1), "..RR..");
    map.set_parallax(false);
    map.set_position([1.0, 0.0]);
    assert_eq!(fixture.letters(6, 1), ".RR...");
}

#[test]
fn a_tile_is_drawn_while_only_its_far_end_is_in_view() {
    let fixture = Fixture::drawing();
    fixture.write_image("long.png", &[&"R".repeat(200)]);
    let set = r#"<tileset firstgid="1"><tile id="0"><image source="long.png"/></tile></tileset>"#;
    fixture.map(ONE_CELL, &(set.to_owned() + &layer("", "1"))).set_position([-198.0, 0.0]);
    assert_eq!(fixture.letters(3, 1), "RR.");
}

#[test]
fn animated_tiles_loop_unless_a_frame_lasts_no_time() {
    let fixture = Fixture::drawing();
    let frames = |last_ms| format!(r#"<frame tileid="1" duration="100"/><frame tileid="2" duration="{last_ms}"/>"#);
    let tiles =
        [(0, 50), (3, 0)].map(|(id, ms)| format!(r#"<tile id="{id}"><animation>{}</animation></tile>"#, frames(ms)));
    let object = r#"<objectgroup><object gid="1" x="4" y="2"/></objectgroup>"#;
    fixture.map(r#"height="1""#, &(set_with("", &tiles.concat()) + &layer("", "1,4") + object));
    for (time_ms, expected) in [(99, "RRRRRR"), (100, "GGGGGG"), (150, "RRGGRR")] {
        draw_frame_at(&fixture.device, time_ms).unwrap();
        assert_eq!(fixture.letters(6, 1), expected, "at {time_ms}");
    }
}

#[test]
fn a_frame_of_another_size_is_stretched_to_its_tile() {
    let fixture = Fixture::drawing();
    let image = r#"<image source="sheet.png"/>"#;
    let frame = r#"<animation><frame tileid="1" duration="100"/></animation>"#;
    let tiles = format!(r#"<tile id="0" width="4">{image}{frame}</tile><tile id="1" width="2">{image}</tile>"#);
    let inside = format!(r#"<tileset firstgid="1">{tiles}</tileset>{}"#, layer("", "1,0"));
    assert_eq!(fixture.draw(r#"height="1""#, &inside), "RRGG BBYY");
}

#[test]
fn the_viewer_shows_a_map_on_its_background_and_scrolls_its_layers_only_if_asked() {
    let fixture = Fixture::null();
    fixture.map(r##"height="1" backgroundcolor="#0000ff""##, &format!("{SET}{}", layer(r#"parallaxx="0""#, "2,0")));
    let top_left_pixel = |options: &str| {
        let RunOutput { status, stderr: errors, .. } =
            fixture.folder.run(&format!("view map.tmx --headless --size 4x2 --screenshot a.png {options}"));
        assert_eq!(status, 0, "{errors}");
        load_image(fixture.folder.path("a.png")).pixel(0, 0).unwrap()
    };
    assert_eq!([top_left_pixel(""), top_left_pixel("--parallax")], [[255, 0, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn tile_layers_keep_their_local_z_among_layers_of_other_kinds() {
    let fixture = Fixture::null();
    let image = |name| format!(r#"<imagelayer name="{name}"><image source="sheet.png"/></imagelayer>"#);
    let objects = r#"<objectgroup name="coins"><object gid="1"/></objectgroup><objectgroup><object/></objectgroup>"#;
    let layers =
        [image("sky"), layer(r#"name="ground""#, "1"), objects.into(), layer(r#"name="roof""#, "1"), image("fog")];
    let map = fixture.map(ONE_CELL, &format!("{SET}{}", layers.concat()));
    let children: Vec<_> = map.children().iter().map(|child| format!("{} {}", child.name(), child.local_z())).collect();
    assert_eq!(children, ["sky 0", "ground 0", "coins 0", "roof 1", "fog 1"]);
}

#[test]
fn text_is_bold_italic_or_underlined() {
    let fixture = Fixture::drawing();
    let draw = |style: &str| {
        let text = format!(r##"<text color="#ffffff" pixelsize="20" {style}>Il</text>"##);
        let objects = format!(r#"<objectgroup><object width="30" height="30">{text}</object></objectgroup>"#);
        assert_eq!(with_warnings(|| fixture.map(r#"width="15" height="15""#, &objects)).1, [""; 0]);
        screenshot(&fixture.device)
    };
    let ink = |picture: &Image| picture.rgba().iter().step_by(4).map(|&red| u32::from(red)).sum::<u32>();
    let [plain, bold, italic, underlined] = ["", r#"bold="1""#, r#"italic="1""#, r#"underline="1""#].map(draw);
    assert!(ink(&bold) > ink(&plain) * 5 / 4 && ink(&underlined) > ink(&plain) * 9 / 8);
    assert!(italic != plain && ink(&italic).abs_diff(ink(&plain)) < ink(&plain) / 10);
}
