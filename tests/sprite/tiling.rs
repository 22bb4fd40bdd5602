//! Tiled sprites of very many tiles.

use marshlight::sprite::FrameShape;

use crate::support::*;

/// Four pixels of different colours, in the middle of a magenta texture.
fn checker(scene: &SceneManager, edit: impl FnOnce(&mut FrameShape)) -> Handle<SpriteFrame> {
    let image = Image::from_fn(6, 6, |x, y| match (x, y) {
        (2, 2) => Color::RED,
        (3, 2) => Color::GREEN,
        (2, 3) => Color::BLUE,
        (3, 3) => Color::WHITE,
        _ => Color::rgb(1.0, 0.0, 1.0),
    });
    let mut shape = FrameShape::new(Rect::new(2.0, 2.0, 2.0, 2.0));
    edit(&mut shape);
    SpriteFrame::new(&scene.video_driver().add_texture("checker", &image).unwrap(), shape)
}

fn add_tiled(layer: &SceneNode, frame: &Handle<SpriteFrame>, size: [f32; 2]) -> SpriteNode {
    let sprite = layer.add_sprite(frame);
    sprite.set_mode(SpriteMode::Tiled);
    sprite.set_anchor([0.0, 0.0]);
    sprite.set_content_size(size);
    sprite
}

#[test]
fn a_strip_of_one_texel_fills_a_bar_of_any_width() {
    let (device, scene) = gl_device();
    device.set_size(1280, 2).unwrap();
    for source_size in [vec2(1.0, 2.0), vec2(1.0, 3.0)] {
        let strip = checker(&scene, |shape| {
            shape.rect.width = 1.0;
            shape.offset.y = (2.0 - source_size.y) / 2.0;
            shape.source_size = source_size;
        });
        let bar = add_tiled(&scene.add_sprite_layer(), &strip, [1280.0, 2.0]);
        assert!(screenshot(&device).rgba()[..1280 * 4].chunks(4).all(|pixel| pixel == [255, 0, 0, 255]));
        bar.remove();
    }
}

#[test]
fn many_tiles_are_one_quad_that_looks_as_separate_tiles_do() {
    for (rotated, flipped) in [(false, false), (true, false), (false, true)] {
        let (device, scene) = gl_device();
        device.set_size(80, 80).unwrap();
        let layer = scene.add_sprite_layer();
        let frame = checker(&scene, |shape| shape.rotated = rotated);
        // Another texture in the same batch.
        layer.add_color_rect([1.0, 1.0], Color::BLACK);
        let sprite = add_tiled(&layer, &frame, [21.0, 21.0]);
        sprite.set_position([-1.0, -3.0]);
        sprite.set_flip_x(flipped);
        let few = screenshot(&device);
        sprite.set_content_size([1001.0, 1001.0]);
        let many = screenshot(&device);
        assert_eq!(device.video_driver().frame_stats().triangles, 4);
        for (x, y) in (0..16).flat_map(|x| (64..80).map(move |y| (x, y))) {
            assert_eq!([many.pixel(x, y), many.pixel(x + 60, y - 60)], [few.pixel(x, y); 2], "{x}, {y}");
        }
    }
}

#[test]
fn an_absurd_number_of_tiles_is_bounded_work() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    for (source_side, most_triangles) in [(2.0, 2), (3.0, 600_000)] {
        let frame = checker(&scene, |shape| shape.source_size = vec2(source_side, source_side));
        let sprite = add_tiled(&layer, &frame, [1e30, 1e30]);
        sprite.set_scale([1e-6; 2]);
        draw_frame_at(&device, 0).unwrap();
        assert!((1..=most_triangles).contains(&device.video_driver().frame_stats().triangles));
        sprite.remove();
    }
}
