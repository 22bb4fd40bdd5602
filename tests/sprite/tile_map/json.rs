//! Maps, tile sets and templates in JSON, and the encodings of cells.

use marshlight::sprite::{ObjectShape, PropertyValue};
use serde_json::{Value, json};

use super::*;

fn json_map(tile_sets: Value, layers: Value) -> String {
    json!({ "width": 2, "height": 1, "tilewidth": 2, "tileheight": 2, "tilesets": tile_sets, "layers": layers })
        .to_string()
}

#[test]
fn a_json_map_has_every_kind_of_layer_and_may_name_xml_files() {
    let fixture = Fixture::drawing();
    fixture.folder.write("set.tsx", SET);
    fixture.folder.write("a.tx", r#"<template><tileset firstgid="9" source="set.tsx"/><object gid="10"/></template>"#);
    let chunk = json!({ "x": 0, "y": 0, "width": 1, "height": 1, "data": [0x8000_0001u32] });
    let layers = json!([
        { "type": "imagelayer", "image": "sheet.png", "transparentcolor": "#00ff00" },
        { "type": "group", "offsetx": 2, "layers": [{ "type": "tilelayer", "chunks": [chunk] }] },
        { "type": "objectgroup", "objects": [{ "template": "a.tx", "x": 6, "y": 2 }] },
        { "type": "tilelayer", "visible": false, "data": [3, 3] },
    ]);
    fixture.try_load("map.json", &json_map(json!([{ "firstgid": 1, "source": "set.tsx" }]), layers)).unwrap();
    assert_eq!(fixture.letters(8, 2), "R.GR..RR BYYB..RR");
}

#[test]
fn an_xml_map_may_name_json_files() {
    let fixture = Fixture::null();
    let tile = json!({
        "id": 1,
        "type": "wall",
        "animation": [{ "tileid": 2, "duration": 30 }],
        "objectgroup": { "objects": [{ "polygon": [{ "x": 0, "y": 0 }, { "x": 2, "y": 1 }] }] },
    });
    let set = json!({ "type": "tileset", "image": "../sheet.png", "tilewidth": 2, "tileheight": 2, "tiles": [tile] });
    fixture.folder.write("sets/a.tsj", set.to_string());
    let template = json!({ "tileset": { "firstgid": 1, "source": "a.tsj" }, "object": { "gid": 2, "name": "door" } });
    fixture.folder.write("sets/a.tj", template.to_string());
    let inside =
        r#"<tileset firstgid="11" source="sets/a.tsj"/><objectgroup><object template="sets/a.tj"/></objectgroup>"#;
    let map = fixture.map("", inside);
    let door = map.object("door").unwrap();
    assert_eq!((door.shape, &*door.class), (ObjectShape::Tile(Tile::new(12)), "wall"));
    let info = map.tile_info(12);
    assert_eq!((info.animation[0].gid, info.animation[0].duration_ms), (13, 30));
    assert_eq!(info.collision_shapes[0].shape, ObjectShape::Polygon(vec![vec2(0.0, 0.0), vec2(2.0, -1.0)]));
}

#[test]
fn json_from_before_tiled_1_2_has_its_tiles_and_properties() {
    let fixture = Fixture::null();
    let set = json!({
        "firstgid": 1, "image": "sheet.png", "tilewidth": 2, "tileheight": 2,
        "tiles": { "1": { "type": "lava" } },
        "tileproperties": { "1": { "damage": 3 }, "2": { "next": "b.json" } },
        "tilepropertytypes": { "1": { "damage": "float" }, "2": { "next": "file" } },
    });
    let layer = json!({ "type": "tilelayer", "data": [1, 2], "properties": { "depth": "2" } });
    let map = fixture.try_load("map.json", &json_map(json!([set]), json!([layer]))).unwrap();
    let lava = map.tile_info(2);
    assert_eq!((&*lava.class, &lava.typed_properties["damage"]), ("lava", &PropertyValue::Float(3.0)));
    assert_eq!(map.tile_info(3).typed_properties["next"], PropertyValue::File(fixture.folder.path("b.json")));
    assert_eq!(map.layers()[0].properties()["depth"], "2");
}

#[test]
fn every_compression_gives_the_same_cells_in_both_formats() {
    let fixture = Fixture::null();
    let packings = [
        ("", "AQAAAAIAAAA="),
        ("zlib", "eJxjZGBgYAJiAAAYAAQ="),
        ("gzip", "H4sIAAAAAAACA2NkYGBgAmIAfBeBAwgAAAA="),
        ("zstd", "KLUv/QBYQQAAAQAAAAIAAAA="),
    ];
    for (compression, data) in packings {
        let xml = format!(r#"<layer><data encoding="base64" compression="{compression}">{data}</data></layer>"#);
        let json = json!([{ "type": "tilelayer", "encoding": "base64", "compression": compression, "data": data }]);
        let gids = |map: TileMapNode| map.layers()[0].tiles().iter().map(|placed| placed.tile.gid).collect::<Vec<_>>();
        assert_eq!(gids(fixture.map(r#"height="1""#, &xml)), [1, 2], "{compression}");
        assert_eq!(gids(fixture.try_load("map.tmj", &json_map(json!([]), json)).unwrap()), [1, 2], "{compression}");
    }
}

#[test]
fn the_program_takes_json_and_xml_for_maps_by_their_content() {
    let fixture = Fixture::null();
    let objects = json!([{ "type": "objectgroup", "objects": [{ "id": 7, "ellipse": true }] }]);
    fixture.folder.write("a.json", json_map(json!([]), objects));
    let xml = r#"<objectgroup><object id="7"><ellipse/></object></objectgroup>"#;
    fixture.folder.write("a.xml", format!(r#"<map width="2" height="1" tilewidth="2" tileheight="2">{xml}</map>"#));
    for name in ["a.json", "a.xml"] {
        let RunOutput { stdout: output, stderr: errors, .. } = fixture.folder.run(&format!("inspect {name} --json"));
        let report: Value = serde_json::from_str(&output).expect(&errors);
        let object = &report["object_groups"][0]["objects"][0];
        assert_eq!([&report["kind"], &object["id"], &object["shape"]], [&json!("map"), &json!(7), &json!("ellipse")]);
    }
}
