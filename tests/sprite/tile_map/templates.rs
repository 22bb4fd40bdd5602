//! What a Tiled map's objects take from templates and classes.

use marshlight::io::Limits;
use marshlight::sprite::ObjectShape;

use crate::support::*;

fn map_of(inside: &str) -> String {
    format!(r#"<map width="1" height="1" tilewidth="1" tileheight="1">{inside}</map>"#)
}

#[test]
fn templates_find_their_tile_set_by_its_file_and_do_not_read_it_again() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let mut limits = Limits::default();
    limits.unpacked_bytes = 30_000;
    scene.file_system().set_limits(limits);
    let set = format!(r#"<tileset name="tiles" tilewidth="1" tileheight="1">{}</tileset>"#, " ".repeat(10_000));
    for name in ["a/tiles.tsx", "b/tiles.tsx"] {
        folder.write(name, &set);
    }
    let objects = (1..=5).map(|gid| {
        let template =
            format!(r#"<template><tileset firstgid="1" source="../b/tiles.tsx"/><object gid="{gid}"/></template>"#);
        folder.write(&format!("things/{gid}.tx"), template);
        format!(r#"<object name="{gid}" template="things/{gid}.tx"/>"#)
    });
    let objects = format!("<objectgroup>{}</objectgroup>", objects.collect::<String>());
    let sets = r#"<tileset firstgid="1" source="a/tiles.tsx"/><tileset firstgid="501" source="b/tiles.tsx"/>"#;
    let layer = scene.add_sprite_layer();
    let map = layer.add_tile_map(folder.write("a.tmx", map_of(&format!("{sets}{objects}")))).unwrap();
    assert_eq!(map.object("2").unwrap().shape, ObjectShape::Tile(Tile::new(502)));

    // A tile set that the map does not list comes after those that it does, once for all templates.
    let only_a = r#"<tileset firstgid="7" source="a/tiles.tsx"/>"#;
    let map = layer.add_tile_map(folder.write("a.tmx", map_of(&format!("{only_a}{objects}")))).unwrap();
    assert_eq!(Vec::from_iter(map.tile_sets().iter().map(|set| set.first_gid)), [7, 8]);
    assert_eq!(map.object("2").unwrap().shape, ObjectShape::Tile(Tile::new(9)));
}

#[test]
fn the_members_of_a_class_are_properties_with_dotted_names() {
    let class = r#"<properties><property name="door" type="class">
        <properties><property name="key" value="red"/></properties></property></properties>"#;
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let map = scene.add_sprite_layer().add_tile_map(folder.write("a.tmx", map_of(class))).unwrap();
    assert_eq!(Vec::from_iter(map.properties()), [("door.key".into(), "red".into())]);
}
