//! Atlas data other than rectangles: alpha conventions, pages, tags, slices and borders.

use marshlight::sprite::Atlas;

use crate::support::*;

fn plist(metadata: &str) -> String {
    format!(
        "<plist><dict><key>frames</key><dict><key>a</key><dict><key>frame</key><string>{{{{0,0}},{{4,4}}}}</string>\
        </dict></dict><key>metadata</key><dict><key>format</key><integer>2</integer>\
        <key>textureFileName</key><string>sheet.png</string>{metadata}</dict></dict></plist>"
    )
}

/// Frames of one pixel, side by side.
fn frames(names: &[&str]) -> String {
    let frame = |(x, name)| format!(r#"{{"filename": "{name}", "frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}}}"#);
    format!("[{}]", names.iter().enumerate().map(frame).collect::<Vec<_>>().join(","))
}

fn load(json: &str) -> Result<Atlas> {
    Atlas::load(&FileSystem::new(), Folder::new().write("a.json", json))
}

/// The column of each frame that a tag plays.
fn played_columns(names: &[&str], tags: &str, tag: &str) -> Vec<f32> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    folder.write_image("a.png", Color::RED);
    let json = format!(r#"{{"frames": {}, "meta": {{"frameTags": [{tags}]}}}}"#, frames(names));
    scene.sprite_frames().add_file(folder.write("a.json", json)).unwrap();
    let animation = scene.sprite_frames().sequence(tag).unwrap();
    let once: Vec<f32> = animation.frames.iter().map(|step| step.frame.shape().rect.x).collect();
    once.repeat(animation.loops as usize)
}

#[test]
fn an_atlas_gives_its_picture_its_own_alpha_whoever_loads_that_first() {
    let premultiplied = "<key>premultiplyAlpha</key><true/>";
    let alpha_only = "<key>pixelFormat</key><string>A8</string>";
    // Each over white: as the atlas means it, and as the picture is by itself.
    let cases = [(premultiplied, 0.5, [255; 3], [191; 3]), (alpha_only, 1.0, [127; 3], [128; 3])];
    for (metadata, alpha, in_atlas, alone) in cases {
        for picture_is_first in [true, false] {
            let (device, scene, layer) = gl_device_2d();
            let folder = Folder::new();
            let picture = folder.write_image("sheet.png", Color::rgba(0.5, 0.5, 0.5, alpha));
            let earlier = picture_is_first.then(|| device.video_driver().texture(&picture).unwrap());
            scene.sprite_frames().add_file(folder.write("a.plist", plist(metadata))).unwrap();
            let texture = earlier.unwrap_or_else(|| device.video_driver().texture(&picture).unwrap());
            layer.add_color_rect([64.0, 64.0], Color::WHITE).set_position([-32.0, -32.0]);
            layer.add_sprite(&scene.sprite_frames().frame("a").unwrap());
            layer.add_sprite(&SpriteFrame::whole(&texture)).set_position([10.0, 0.0]);
            assert_color(color_at(&device, 0, 0), in_atlas);
            assert_color(color_at(&device, 10, 0), alone);
        }
    }
}

#[test]
fn an_a8_atlas_is_black_where_its_picture_is_white() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    folder.write_image("sheet.png", Color::rgb(0.75, 0.75, 0.75));
    scene
        .sprite_frames()
        .add_file(folder.write("a.plist", plist("<key>pixelFormat</key><string>A8</string>")))
        .unwrap();
    layer.add_color_rect([8.0, 8.0], Color::RED);
    layer.add_sprite(&scene.sprite_frames().frame("a").unwrap());
    assert_color(color_at(&device, 0, 0), [64, 0, 0]);
}

#[test]
fn frames_and_tags_that_share_a_name_are_all_kept() {
    let tags = r#"{"name": "run", "from": 0, "to": 3}, {"name": "run", "from": 1, "to": 1}"#;
    assert_eq!(played_columns(&["a", "a", "a#2", "a"], tags, "run"), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(played_columns(&["", "", "", ""], tags, "run#2"), [1.0]);
}

#[test]
fn a_tag_is_played_in_its_direction_as_often_as_it_says() {
    let play = |direction: &str, repeat: &str| {
        let tag = format!(r#"{{"name": "t", "from": 0, "to": 2, "direction": "{direction}", "repeat": "{repeat}"}}"#);
        played_columns(&["a", "b", "c"], &tag, "t")
    };
    assert_eq!(play("reverse", "2"), [2.0, 1.0, 0.0, 2.0, 1.0, 0.0]);
    assert_eq!(play("pingpong", "0"), [0.0, 1.0, 2.0, 1.0]);
    assert_eq!(play("pingpong", "2"), [0.0, 1.0, 2.0, 1.0, 0.0]);
    assert_eq!(play("pingpong_reverse", "3"), [2.0, 1.0, 0.0, 1.0, 2.0, 1.0, 0.0]);
}

#[test]
fn tags_past_the_last_frame_are_one_warning() {
    let tags = r#"{"name": "cut", "from": 1, "to": 7}, {"name": "gone", "from": 8, "to": 20},
        {"name": "exported", "from": 21, "to": 23}"#;
    let (cut, warnings) = with_warnings(|| played_columns(&["a", "b", "c"], tags, "cut"));
    assert_eq!(cut, [1.0, 2.0]);
    assert!(matches!(&*warnings, [only] if only.contains("a.json: 3 tags")), "{warnings:?}");
    assert_eq!(played_columns(&["a", "b", "c"], tags, "exported"), [0.0, 1.0, 2.0]);
}

#[test]
fn a_slice_is_a_part_of_its_frame_with_a_pivot_and_borders() {
    let atlas = load(
        r#"{"frames": {"f": {"frame": {"x": 100, "y": 50, "w": 20, "h": 20}, "sourceSize": {"w": 32, "h": 32},
            "spriteSourceSize": {"x": 4, "y": 2}}},
        "meta": {"slices": [{"name": "button", "keys": [{"frame": 0, "bounds": {"x": 2, "y": 4, "w": 10, "h": 8},
            "center": {"x": 1, "y": 2, "w": 6, "h": 2}, "pivot": {"x": 5, "y": 2}}]}]}}"#,
    );
    let (name, slice) = &atlas.unwrap().slices[0];
    assert_eq!((&**name, slice.rect), ("button", Rect::new(100.0, 52.0, 8.0, 8.0)));
    assert_eq!((slice.source_size, slice.trimmed_box()), (vec2(10.0, 8.0), Rect::new(2.0, 0.0, 8.0, 8.0)));
    assert_eq!((slice.anchor, slice.borders), (Some(vec2(0.5, 0.75)), [1.0, 4.0, 3.0, 2.0]));
}

#[test]
fn polygons_and_borders_are_read_from_json() {
    let frame = |keys: &str| {
        let atlas =
            load(&format!(r#"{{"frames": {{"f": {{"frame": {{"x": 0, "y": 0, "w": 10, "h": 8}}, {keys}}}}}}}"#));
        atlas.map(|atlas| atlas.frames[0].1.clone())
    };
    assert_eq!(frame(r#""scale9Borders": {"x": 1, "y": 2, "w": 6, "h": 2}"#).unwrap().borders, [1.0, 4.0, 3.0, 2.0]);
    let pixi = r#""borders": {"left": 1, "top": 2, "right": 3, "bottom": 4}"#;
    assert_eq!(frame(pixi).unwrap().borders, [1.0, 4.0, 3.0, 2.0]);

    let points = r#""vertices": [[0, 0], [10, 0], [0, 8]], "verticesUV": [[0, 0], [10, 0], [0, 8]]"#;
    let mesh = frame(&format!(r#"{points}, "triangles": [[0, 1, 2]]"#)).unwrap().mesh.unwrap();
    assert_eq!(mesh.vertices, [vec2(0.0, 8.0), vec2(10.0, 8.0), vec2(0.0, 0.0)]);
    assert_eq!(frame(&format!(r#"{points}, "triangles": [[0, 1, 3]]"#)).unwrap_err().kind(), ErrorKind::Malformed);
}

#[test]
fn each_page_of_a_phaser_atlas_has_its_own_texture() {
    let (device, scene) = null_device();
    let folder = Folder::new();
    let page = |image: &str, name: &str| format!(r#"{{"image": "{image}", "frames": {}}}"#, frames(&[name]));
    let atlas = folder.write("a.json", format!(r#"{{"textures": [{}, {}]}}"#, page("0.png", "a"), page("1.png", "b")));
    folder.write_image("0.png", Color::RED);
    assert_eq!(scene.sprite_frames().add_file(&atlas).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(device.video_driver().texture_cache().is_empty());

    folder.write_image("1.png", Color::RED);
    scene.sprite_frames().add_file(&atlas).unwrap();
    for (name, picture) in [("a", "0.png"), ("b", "1.png")] {
        assert!(scene.sprite_frames().frame(name).unwrap().texture().unwrap().name().ends_with(picture));
    }
}

#[test]
fn the_files_of_a_split_pack_are_added_together() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    folder.write_image("sheet.png", Color::RED);
    let write = |file: &str, frame: &str, related: &str| {
        let meta = format!(r#"{{"image": "sheet.png", "related_multi_packs": [{related}]}}"#);
        let animations = r#"{"walk": ["a", "b"]}"#;
        folder.write(file, format!(r#"{{"frames": {}, "meta": {meta}, "animations": {animations}}}"#, frames(&[frame])))
    };
    let first = write("0.json", "a", r#""1.json", "lost.json""#);
    write("1.json", "b", r#""0.json", "lost.json""#);
    let ((), warnings) = with_warnings(|| scene.sprite_frames().add_file(&first).unwrap());
    assert!(matches!(&*warnings, [only] if only.contains("lost.json")), "{warnings:?}");
    assert_eq!(scene.sprite_frames().sequence_in(&first, "walk").unwrap().frames.len(), 2);
}

#[test]
fn scaled_art_is_a_warning_unless_the_content_scale_agrees() {
    let folder = Folder::new();
    folder.write_image("a.png", Color::RED);
    let atlas = folder.write("a.json", format!(r#"{{"frames": {}, "meta": {{"scale": "0,5"}}}}"#, frames(&["a"])));
    let warnings_at = |content_scale| {
        let (_device, scene) = null_device();
        scene.set_content_scale_factor(content_scale);
        with_warnings(|| scene.sprite_frames().add_file(&atlas).unwrap()).1
    };
    assert!(warnings_at(1.0)[0].contains("set_content_scale_factor(0.5)") && warnings_at(0.5).is_empty());
}

#[test]
fn a_plist_has_its_decimal_commas_read_and_its_unread_keys_reported() {
    let load = |keys: &str| {
        let text = format!("<plist><dict><key>maxParticles</key><real>10</real>{keys}</dict></plist>");
        ParticleSettings::load(&FileSystem::new(), Folder::new().write("a.plist", text))
    };
    let settings = load("<key>duration</key><real>0,25</real><key>angle</key><string>-1,5</string>").unwrap();
    assert_eq!((settings.duration, settings.angle.value), (0.25, -1.5));
    assert_eq!(load("<key>duration</key><real>1.000,5</real>").unwrap_err().place(), Some(Place::Line(1)));

    let keys = "<key>particleLifespan</key><real>1</real><key>emissionRate</key><real>3</real>\
        <key>blendFuncSource</key><integer>32769</integer>";
    let warnings = with_warnings(|| load(keys).unwrap()).1;
    assert!(warnings[0].contains("emissionRate") && warnings[1].contains("blend factor"), "{warnings:?}");
}
