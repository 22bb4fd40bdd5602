//! The pixels that sprites, labels, particles and maps draw.

use marshlight::sprite::FrameShape;

use crate::support::*;

fn lit_pixels(device: &Device) -> usize {
    screenshot(device).rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

#[track_caller]
fn assert_same(a: &Image, b: &Image) {
    assert!(a.rgba().chunks(4).any(|pixel| pixel[..3] != [0; 3]), "the picture is blank");
    assert!(a.rgba().iter().zip(b.rgba()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn tiles_show_no_seam_and_no_neighbour_at_any_zoom() {
    let (device, _, layer) = gl_device_2d();
    let folder = Folder::new();
    Image::from_fn(12, 12, |x, y| if (x / 4, y / 4) == (1, 1) { Color::GREEN } else { Color::RED })
        .save(folder.path("t.png"))
        .unwrap();
    let tmx = format!(
        r#"<map orientation="orthogonal" width="40" height="40" tilewidth="4" tileheight="4">
        <tileset firstgid="1" tilewidth="4" tileheight="4"><image source="t.png" width="12" height="12"/></tileset>
        <layer name="l" width="40" height="40"><data encoding="csv">{}</data></layer></map>"#,
        ["5"; 1600].join(",")
    );
    let map = layer.add_tile_map(folder.write("map.tmx", tmx)).unwrap();
    for zoom in [0.61, 1.0, 1.37, 3.3] {
        map.set_scale([zoom; 2]);
        map.set_position([-40.3, -41.7]);
        assert!(screenshot(&device).rgba().chunks(4).all(|pixel| pixel[..3] == [0, 255, 0]), "at {zoom}");
    }
    map.set_scale([1.0; 2]);
    map.set_position([0.0, -160.0]);
    map.layer("l").unwrap().set_tile(0, 0, None);
    assert_eq!((lit_pixels(&device), map.cell_at([5.0, 159.0])), (32 * 32 - 16, Some((1, 0))));
}

#[test]
fn straight_and_premultiplied_art_match_side_by_side_and_while_fading() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let driver = scene.video_driver();
    let color = Color::rgba8(200, 100, 0, 128);
    let straight = folder.write_image("straight.png", color);
    let json = r#"{"frames": {"f": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}, "meta": {"image": "packed.png"}}"#;
    folder.write_image("packed.png", color);
    scene.sprite_frames().add_file(folder.write("atlas.json", json)).unwrap();
    let multiplied = driver.premultiplied_texture(folder.write_image("multiplied.png", Color::rgba8(100, 50, 0, 128)));
    let frames = [
        SpriteFrame::whole(&driver.texture(straight).unwrap()),
        SpriteFrame::whole(&multiplied.unwrap()),
        scene.sprite_frames().frame("f").unwrap(),
    ];
    layer.add_color_rect([64.0; 2], Color::BLUE).set_anchor([0.5; 2]);
    let group = layer.add_empty();
    group.set_cascades_opacity(true);
    for (frame, x) in frames.iter().zip([0.0, 8.0, 16.0]) {
        group.add_sprite(frame).set_position([x, 0.0]);
    }
    for (opacity, expected) in [(1.0, [100, 50, 127]), (0.5, [50, 25, 191])] {
        group.set_opacity(opacity);
        for x in [0, 8, 16] {
            assert_color(color_at(&device, x, 0), expected);
        }
    }
}

#[test]
fn a_trimmed_and_rotated_frame_draws_where_its_original_would() {
    let (device, scene, layer) = gl_device_2d();
    layer.set_filter(Filter::Nearest);
    // 10x6 pixels, of which those from (1, 2) to (7, 5) are not clear.
    let art = |x: u32, y: u32| match (x, y) {
        (1..7, 2..5) => Color::rgb8(x as u8 * 36, y as u8 * 60, 90),
        _ => Color::TRANSPARENT,
    };
    let add = |name, image| scene.video_driver().add_texture(name, &image).unwrap();
    let original = SpriteFrame::whole(&add("original", Image::from_fn(10, 6, art)));
    let mut shape = FrameShape::new(Rect::new(0.0, 0.0, 6.0, 3.0));
    (shape.rotated, shape.offset, shape.source_size) = (true, vec2(-1.0, -0.5), vec2(10.0, 6.0));
    let packed = SpriteFrame::new(&add("packed", Image::from_fn(3, 6, |x, y| art(1 + y, 4 - x))), shape);

    let filled = |direction| SpriteMode::Filled { direction, amount: 0.75 };
    let modes = [
        SpriteMode::Simple,
        SpriteMode::Sliced { borders: [3.0, 2.0, 5.0, 3.0] },
        SpriteMode::Tiled,
        filled(FillDirection::Left),
        filled(FillDirection::Clockwise),
    ];
    for (mode, flips) in modes.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let sprite = layer.add_sprite(&original);
        sprite.set_mode(mode);
        sprite.set_content_size([40.0, 24.0]);
        sprite.set_flip_x(flips);
        sprite.set_flip_y(flips);
        let expected = screenshot(&device);
        sprite.add_animator(Action::animate(&Animation::new([packed.grab()], 100)));
        assert_same(&screenshot(&device), &expected);
        assert_eq!(sprite.frame(), packed);
        sprite.remove();
    }
}

#[test]
fn the_content_scale_factor_turns_pixels_into_points() {
    let (_device, scene, layer) = gl_device_2d();
    scene.set_content_scale_factor(2.0);
    assert_eq!(
        layer.add_sprite(&SpriteFrame::whole(&texture_of(&scene, "2x2", Color::RED))).content_size(),
        vec2(1.0, 1.0)
    );
}

#[test]
fn a_missing_glyph_comes_from_another_font_or_is_a_box() {
    let (device, scene, layer) = gl_device_2d();
    scene.disable_system_fonts();
    let drawn = |font: &Font| {
        let label = layer.add_label("山", font);
        assert!(lit_pixels(&device) > 20);
        (screenshot(&device), label.remove()).0
    };
    drawn(&scene.font(media("title.fnt")).unwrap());
    let boxed = drawn(&Font::default());
    let own = drawn(&scene.font(media("hanzi.ttf")).unwrap());
    let borrowed = drawn(&Font::default());
    assert!(own != boxed && borrowed != boxed);
}

#[test]
fn text_wraps_without_spaces_and_at_any_width() {
    let (_device, scene, layer) = gl_device_2d();
    for file in ["hanzi.ttf", "title.fnt"] {
        let label = layer.add_label("山上有日月ab山下有水", &scene.font(media(file)).unwrap());
        let line = label.content_size();
        label.set_max_width(line.x * 0.6);
        assert!(label.content_size().x <= line.x * 0.6 && (label.content_size().y / line.y).round() == 2.0, "{file}");
        label.set_max_width(0.01);
        assert_eq!((label.content_size().y / line.y).round(), 11.0, "{file}");
    }
}

#[test]
fn particles_are_the_same_at_any_frame_rate_and_wait_while_paused() {
    let run = |step_ms| {
        let (device, scene, layer) = gl_device_2d();
        let emitter =
            layer.add_emitter(&ParticleSettings::load(&device.file_system(), media("sparks.plist")).unwrap()).unwrap();
        for time_ms in (0..=400).step_by(step_ms) {
            draw_frame_at(&device, time_ms).unwrap();
        }
        let before = screenshot(&device);
        emitter.set_paused(true);
        animate_at(&scene, 600);
        assert_same(&before, &screenshot(&device));
        emitter.set_paused(false);
        emitter.set_emitting(false);
        emitter.set_removes_itself(true);
        for time_ms in (600..6000).step_by(200) {
            draw_frame_at(&device, time_ms).unwrap();
        }
        assert!(emitter.drop());
        before
    };
    assert_same(&run(4), &run(100));
}

#[test]
fn the_program_inspects_and_views_each_sort_of_2d_file() {
    let folder = Folder::new();
    let files = [
        ("tiles.png", "texture"),
        ("game.plist", "atlas"),
        ("game_animations.plist", "animations"),
        ("sparks.plist", "particles"),
        ("title.fnt", "font"),
        ("island.tmx", "map"),
    ];
    for (file, kind) in files {
        let run = |verb: &str, options: &str| {
            folder.program().args([verb, &media(file)]).args(options.split(' ')).output().unwrap()
        };
        assert!(run("inspect", "--json").stdout.starts_with(format!("{{\"kind\":\"{kind}\"").as_bytes()), "{file}");
        assert!(run("view", "--size 300x200 --time 300 --background 000000 --screenshot out.png").status.success());
        assert!(
            load_image(folder.path("out.png")).rgba().chunks(4).filter(|pixel| pixel[0] > 100).count() > 200,
            "{file}"
        );
    }
}

#[test]
fn a_paragraph_separator_breaks_the_line_between_two_directions() {
    let height = |text| SceneNode::new().add_label(text, &Font::default()).content_size().y;
    assert_eq!(height("a\u{2029}א"), 2.0 * height("a"));
}

#[test]
fn particles_stay_behind_a_moving_parent_unless_told_otherwise() {
    for (leaves_a_trail, is_left_lit) in [(true, true), (false, false)] {
        let (device, _, layer) = gl_device_2d();
        let hero = layer.add_empty();
        let emitter = hero.add_emitter(&ParticleSettings::default()).unwrap();
        if !leaves_a_trail {
            emitter.set_trail_space(None);
        }
        draw_frame_at(&device, 100).unwrap();
        hero.set_position([500.0, 0.0]);
        assert_eq!(lit_pixels(&device) > 0, is_left_lit);
    }
}

#[test]
fn a_map_object_takes_what_it_lacks_from_its_template() {
    let (_device, _, layer) = gl_device_2d();
    let folder = Folder::new();
    let properties = |pairs: &[(&str, u8)]| {
        pairs.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#)).collect::<String>()
    };
    let bat = r#"name="bat" type="enemy" width="4" height="2""#;
    let own = properties(&[("hp", 1), ("speed", 2)]);
    folder.write("bat.tx", format!("<template><object {bat}><properties>{own}</properties></object></template>"));
    let object = format!(
        r#"<object template="bat.tx" x="1" y="2" width="5"><properties>{}</properties></object>"#,
        properties(&[("hp", 9)])
    );
    let tmx = format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><objectgroup>{object}</objectgroup></map>"#
    );
    let bat = layer.add_tile_map(folder.write("map.tmx", tmx)).unwrap().object("bat").unwrap();
    assert_eq!((&*bat.class, bat.rect), ("enemy", Rect::new(1.0, 4.0, 5.0, 2.0)));
    assert_eq!([&bat.properties["hp"], &bat.properties["speed"]], ["9", "2"]);
}
