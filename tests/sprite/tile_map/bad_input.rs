//! Bad tile maps: which give an error, and which only a warning.

use marshlight::io::Limits;

use super::*;

#[test]
fn a_damaged_map_is_refused_with_the_file_the_line_and_the_cause() {
    let fixture = Fixture::null();
    let zstd = r#"<layer><data encoding="base64" compression="zstd">KLUv/QBYQQAAAQAA</data></layer>"#;
    let far_chunk = r#"<chunk x="2147483647" y="0" width="1" height="1">1</chunk>"#;
    let cases = [
        ("", layer("", "1,2,3"), "3 cells"),
        ("", layer("", "1,2,3,x"), "\"x\""),
        ("", layer(r#"opacity="0,5""#, "1,2,3,4"), "0,5"),
        ("", r#"<objectgroup><object><polygon points="0,5,1,5"/></object></objectgroup>"#.into(), "points"),
        ("", zstd.into(), "compressed"),
        ("", zstd.replace("zstd", "lzma"), "lzma"),
        ("", SET.replace(r#"tilewidth="2""#, r#"tilewidth="0""#), "tilewidth"),
        (r#"infinite="1""#, layer("", far_chunk), "origin"),
        (r#"orientation="oblique""#, String::new(), "oblique"),
        (r#"width="4000000000" height="4000000000""#, layer("", "1"), "unpacked_bytes"),
    ];
    for (attributes, inside, words) in cases {
        let error = fixture.try_map(attributes, &inside).unwrap_err();
        assert!(error.file().unwrap().ends_with("map.tmx") && error.cause().contains(words), "{error}");
        assert_eq!(error.place(), Some(Place::Line(1)), "{error}");
    }
}

#[test]
fn a_fault_in_json_is_named_by_its_path() {
    let fixture = Fixture::null();
    let text = r#"{"width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
        "layers": [{"type": "tilelayer", "data": [0.5]}]}"#;
    let error = fixture.try_load("a.tmj", text).unwrap_err();
    assert!(error.cause().starts_with("layers[0].data[0]: "), "{error}");
    let error = fixture.try_load("a.tmj", r#"{"type": "tileset"}"#).unwrap_err();
    assert!(error.cause().contains("should be map"), "{error}");
}

#[test]
fn a_missing_tile_set_or_template_is_named_with_the_map_that_needs_it() {
    let fixture = Fixture::null();
    for inside in
        [r#"<tileset firstgid="1" source="lost"/>"#, r#"<objectgroup><object template="lost"/></objectgroup>"#]
    {
        let error = fixture.try_map("", inside).unwrap_err();
        assert!(error.file().unwrap().ends_with("map.tmx") && error.cause().contains("\"lost\""), "{error}");
    }
}

#[test]
fn a_map_that_fails_leaves_no_keyed_texture_in_the_cache() {
    let fixture = Fixture::null();
    let keyed = SET.replace("source", r#"trans="ff00ff" source"#);
    let error = fixture.try_map("", &(keyed + &SET.replace("sheet", "lost"))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert!(fixture.device.video_driver().texture_cache().is_empty() && fixture.layer.children().is_empty());
}

#[test]
fn scattered_cells_and_many_colour_keys_count_against_the_limits() {
    let fixture = Fixture::null();
    let mut limits = Limits::default();
    limits.unpacked_bytes = 10_000;
    limits.image_bytes = 500;
    fixture.device.file_system().set_limits(limits);
    let chunks = (0..20).map(|index| format!(r#"<chunk x="{index}00" y="0" width="1" height="1">1</chunk>"#));
    let sets = (10..30).map(|key| SET.replace("source", &format!(r#"trans="0000{key}" source"#)));
    for (inside, limit) in [(layer("", &chunks.collect::<String>()), "unpacked_bytes"), (sets.collect(), "image_bytes")]
    {
        let error = fixture.try_map(r#"infinite="1""#, &inside).unwrap_err();
        assert!(error.kind() == ErrorKind::LimitExceeded && error.cause().contains(limit), "{error}");
    }
}

#[test]
fn what_is_not_drawn_as_in_tiled_gives_one_warning_that_names_the_file() {
    let fixture = Fixture::null();
    let text = |attributes| format!("<objectgroup><object><text {attributes}>a</text></object></objectgroup>");
    let cases = [
        (layer(r#"mode="overlay""#, "0,0,0,0"), "overlay"),
        (layer(r#"tintcolor="reddish""#, "0,0,0,0"), "reddish"),
        (layer("", "5,6,0,0"), "no tile set has"),
        (r#"<imagelayer><image source="lost.png"/></imagelayer>"#.into(), "lost.png"),
        (text(r#"strikeout="1""#), "struck out"),
        (text(r#"halign="justify""#), "justify"),
        ("<soundlayer/>".into(), "soundlayer"),
    ];
    for (inside, words) in cases {
        let (_, warnings) = with_warnings(|| fixture.map("", &format!("{SET}{inside}{inside}")));
        assert!(matches!(&*warnings, [only] if only.contains("map.tmx") && only.contains(words)), "{warnings:?}");
    }
}

#[test]
fn names_in_an_undeclared_code_page_need_the_caller_to_name_it() {
    let fixture = Fixture::null();
    fixture.write_image("é.png", &SHEET);
    let write = |inside: &str| {
        let text = format!(r#"<map width="1" height="1" tilewidth="2" tileheight="2">{inside}</map>"#);
        fixture.folder.write("latin.tmx", text.chars().map(|letter| letter as u8).collect::<Vec<_>>())
    };
    let (_, warnings) = with_warnings(|| fixture.layer.add_tile_map(write(&layer(r#"name="é""#, "0"))).unwrap());
    assert!(matches!(&*warnings, [warning] if warning.contains("UTF-8")), "{warnings:?}");
    let path = write(&(SET.replace("sheet", "é") + &layer(r#"name="é""#, "0")));
    let error = fixture.layer.add_tile_map(&path).unwrap_err();
    assert!(error.cause().contains("UTF-8"), "{error}");
    fixture.device.file_system().set_encoding("windows-1252").unwrap();
    assert!(fixture.layer.add_tile_map(&path).unwrap().layer("é").is_some());
}

#[test]
fn absurd_numbers_draw_without_a_panic_or_a_hang() {
    let fixture = Fixture::drawing();
    for number in ["3e38", "-3e38", "0", "1e-40"] {
        let fields = |names: &str| names.split(' ').map(|name| format!(r#"{name}="{number}" "#)).collect::<String>();
        let offsets = fields("offsetx offsety parallaxx parallaxy");
        let object = fields("x y width height rotation");
        let layers = [
            layer(&offsets, "1,2,3,4"),
            format!(r#"<imagelayer {offsets} repeatx="1" repeaty="1"><image source="sheet.png"/></imagelayer>"#),
            format!(
                r#"<objectgroup><object gid="1" {object}/>
                <object {object}><text wrap="1">a b</text></object></objectgroup>"#
            ),
        ];
        let set = set_with(&fields("spacing"), &format!("<tileoffset {}/>", fields("x y")));
        let attributes = format!(r#"orientation="hexagonal" {}"#, fields("hexsidelength"));
        let map = fixture.map(&attributes, &format!("{set}<group {offsets}>{}</group>", layers.concat()));
        for zoom in [1.0, 1e-20] {
            map.set_scale([zoom; 2]);
            screenshot(&fixture.device);
            assert!(fixture.device.video_driver().frame_stats().triangles < 140_000);
        }
    }
}
