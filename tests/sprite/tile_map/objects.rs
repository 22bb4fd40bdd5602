//! Objects: their positions, their shapes, and those that are drawn.

use marshlight::sprite::{ObjectAlignment, ObjectShape};

use super::*;

fn group(attributes: &str, objects: &[&str]) -> String {
    let objects: String = objects.iter().map(|attributes| format!("<object {attributes}/>")).collect();
    format!("<objectgroup {attributes}>{objects}</objectgroup>")
}

#[test]
fn a_tile_object_is_stretched_flipped_aligned_and_turned_about_its_position() {
    let fixture = Fixture::drawing();
    let draw = |set: &str, object: &str| fixture.draw("", &(set.to_owned() + &group("", &[object])));
    assert_eq!(draw(SET, r#"gid="1" x="1" y="3""#), ".... .RG. .BY. ....");
    assert_eq!(draw(SET, r#"gid="2147483649" y="4" width="4""#), ".... .... GGRR YYBB");
    assert_eq!(draw(SET, r#"gid="1" x="2" y="2" rotation="90""#), ".... .... ..BR ..YG");
    let top_right = set_with(r#"objectalignment="topright""#, "");
    assert_eq!(draw(&top_right, r#"gid="1" x="2" y="2""#), ".... .... RG.. BY..");
    assert_eq!(draw(&top_right, r#"gid="1" x="2" y="2" rotation="90""#), "BR.. YG.. .... ....");
    let offset = set_with("", r#"<tileoffset x="1" y="-1"/>"#);
    assert_eq!(draw(&offset, r#"gid="2" y="4" width="4" height="2""#), ".... ..RR ..RR ....");
}

#[test]
fn tile_objects_are_drawn_from_the_top_down_or_in_order_and_can_be_hidden() {
    let fixture = Fixture::drawing();
    let objects = [r#"id="1" gid="2" y="3""#, r#"id="2" gid="3" y="2""#, r#"id="3" gid="2" x="2" y="4" visible="0""#];
    assert_eq!(fixture.draw("", &format!("{SET}{}", group(r#"draworder="index""#, &objects))), "GG.. GG.. RR.. ....");
    let map = fixture.map("", &format!("{SET}{}", group("", &objects)));
    assert_eq!(fixture.letters(4, 4), "GG.. RR.. RR.. ....");
    map.set_object_visible(1, false);
    map.set_object_visible(3, true);
    assert_eq!(fixture.letters(4, 4), "GG.. GG.. ..RR ..RR");
}

#[test]
fn a_tile_object_has_its_own_opacity_and_its_layers_tint_and_offset() {
    let fixture = Fixture::drawing();
    let objects = group(r##"tintcolor="#800000" offsetx="5""##, &[r#"id="1" gid="2" y="4" opacity="0.5""#]);
    let map = fixture.map("", &format!("{SET}{objects}"));
    assert_color(color_at(&fixture.device, 5, 0), [64, 0, 0]);
    assert_eq!(map.object_by_id(1).unwrap().position, vec2(5.0, 0.0));
}

#[test]
fn objects_of_an_isometric_map_are_in_the_space_that_it_is_drawn_in() {
    let fixture = Fixture::null();
    let objects = r#"<objectgroup><object id="1" gid="1" x="16" y="16" width="6" height="8"/>
        <object id="2" x="16" width="16" height="16"/>
        <object id="3"><polyline points="0,0 16,0"/></object></objectgroup>"#;
    let map = fixture.map(r#"orientation="isometric" tilewidth="32" tileheight="16""#, &format!("{SET}{objects}"));
    let [tree, field, path] = [1, 2, 3].map(|id| map.object_by_id(id).unwrap());
    assert_eq!((tree.rect, tree.alignment), (Rect::new(29.0, 16.0, 6.0, 8.0), ObjectAlignment::Bottom));
    assert_eq!(field.rect, map.cell_box(1, 0));
    assert_eq!(field.corners, [vec2(32.0, 16.0), vec2(48.0, 8.0), vec2(64.0, 16.0), vec2(48.0, 24.0)]);
    assert_eq!(path.position, vec2(32.0, 32.0));
    assert_eq!(path.shape, ObjectShape::Polyline(vec![vec2(0.0, 0.0), vec2(16.0, -8.0)]));
    assert!(map.object_by_id(0).is_none() && map.object_by_id(4).is_none());
}

#[test]
fn text_is_drawn_in_its_colour_and_cut_to_its_box() {
    let fixture = Fixture::drawing();
    let object =
        |text: &str| format!(r#"<objectgroup><object id="1" x="1" width="2" height="4">{text}</object></objectgroup>"#);
    let block = object(r##"<text color="#00ff00" pixelsize="30" halign="center" valign="center">█</text>"##);
    let (letters, warnings) = with_warnings(|| fixture.draw("", &block));
    assert_eq!((&*letters, warnings.len()), (".GG. .GG. .GG. .GG.", 0));

    let (map, warnings) =
        with_warnings(|| fixture.map("", &object(r#"<text fontfamily="Papyrus" wrap="1">a&lt;b</text>"#)));
    let ObjectShape::Text(text) = map.object_by_id(1).unwrap().shape else { panic!("it is not text") };
    assert_eq!((&*text.text, &*text.font_family, text.font_size, text.wraps), ("a<b", "Papyrus", 16.0, true));
    assert!(matches!(&*warnings, [warning] if warning.contains("Papyrus")), "{warnings:?}");
}

#[test]
fn collision_shapes_are_in_the_tiles_space_and_follow_its_flips_into_a_cell() {
    let fixture = Fixture::null();
    let shapes = r#"<objectgroup><object x="0.5" width="1.5" height="0.5"/><object><capsule/></object></objectgroup>"#;
    let set = set_with("", &format!(r#"<tile id="0" class="ledge">{shapes}</tile>"#));
    let map = fixture.map("", &(set + &layer("", "0,1073741825,0,0")));
    let info = map.tile_info(1);
    assert_eq!((&*info.class, info.collision_shapes[0].rect), ("ledge", Rect::new(0.5, 1.5, 1.5, 0.5)));
    assert_eq!(info.collision_shapes[1].shape, ObjectShape::Capsule);
    assert_eq!(map.layers()[0].tile_to_layer(1, 0, [0.5, 1.5]), Some(vec2(2.5, 2.5)));
    assert!(map.tile_info(2).collision_shapes.is_empty());
}
