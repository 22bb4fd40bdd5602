//! Trimmed and filled sprites, hidden content, and labels in boxes, as they are put on the screen.

use marshlight::sprite::FrameShape;

use crate::support::*;

const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

/// The left, bottom, right and top edges of what is not black, measured as `color_at` does.
fn drawn_bounds(device: &Device) -> [i32; 4] {
    let image = screenshot(device);
    let all = (0..64).flat_map(|y| (0..64).map(move |x| (x, y)));
    let lit = all.filter(|&(x, y)| image.pixel(x, y).unwrap()[..3] != BLACK);
    lit.map(|(x, y)| (x as i32 - 32, 31 - y as i32)).fold([99, 99, -99, -99], |[left, bottom, right, top], (x, y)| {
        [left.min(x), bottom.min(y), right.max(x + 1), top.max(y + 1)]
    })
}

/// A green square of `side` with a red rim of 2, trimmed from off the middle of a picture of 20.
fn trimmed_frame(scene: &SceneManager, side: u32) -> Handle<SpriteFrame> {
    let is_inside = |at: u32| (2..side - 2).contains(&at);
    let image = Image::from_fn(side, side, |x, y| if is_inside(x) && is_inside(y) { Color::GREEN } else { Color::RED });
    let mut shape = FrameShape::new(Rect::at([0.0; 2], [side as f32; 2]));
    (shape.source_size, shape.offset) = (vec2(20.0, 20.0), vec2(3.0, -1.0));
    SpriteFrame::new(&scene.video_driver().add_texture(&format!("{side}"), &image).unwrap(), shape)
}

fn add_white_sprite(scene: &SceneManager, layer: &SceneNode) -> SpriteNode {
    let sprite = layer.add_sprite(&SpriteFrame::whole(&texture_of(scene, "white", Color::WHITE)));
    sprite.set_content_size([40.0; 2]);
    sprite
}

fn for_each_font(test: impl Fn(&Device, &SceneNode, &Font)) {
    for is_bitmap in [false, true] {
        let (device, scene, layer) = gl_device_2d();
        let font = if is_bitmap { scene.font(media("title.fnt")).unwrap() } else { Font::default() };
        test(&device, &layer, &font.with_size(12.0));
    }
}

fn add_boxed(layer: &SceneNode, text: &str, font: &Font, overflow: Overflow, size: [f32; 2]) -> LabelNode {
    let label = layer.add_label(text, font);
    label.set_overflow(overflow);
    label.set_content_size(size);
    label
}

#[test]
fn a_trimmed_sprite_fills_its_box_in_every_mode() {
    let (device, scene, layer) = gl_device_2d();
    layer.set_filter(Filter::Nearest);
    let sprite = layer.add_sprite(&trimmed_frame(&scene, 8));
    sprite.set_content_size([40.0; 2]);
    assert_eq!(drawn_bounds(&device), [-2, -10, 14, 6]);
    sprite.set_trimmed(true);
    let modes = [
        (SpriteMode::Simple, [RED, RED, RED, GREEN]),
        (SpriteMode::Sliced { borders: [2.0; 4] }, [RED, GREEN, GREEN, GREEN]),
        (SpriteMode::Tiled, [RED, GREEN, RED, GREEN]),
    ];
    for (mode, colors) in modes {
        sprite.set_mode(mode);
        assert_eq!(drawn_bounds(&device), [-20, -20, 20, 20], "{mode:?}");
        assert_eq!([-19, -18, -12, -9].map(|x| color_at(&device, x, 0)), colors, "{mode:?}");
    }
    sprite.set_fill(0.5);
    assert_eq!(drawn_bounds(&device), [-20, -20, 0, 20]);

    sprite.set_content_size([8.0; 2]);
    sprite.set_frame(&trimmed_frame(&scene, 12));
    assert_eq!(sprite.content_size(), vec2(12.0, 12.0));
}

#[test]
fn a_straight_fill_begins_at_its_start_and_stops_at_the_edge() {
    let (device, scene, layer) = gl_device_2d();
    let sprite = add_white_sprite(&scene, &layer);
    let cases = [
        (FillDirection::Right, 0.1, [-16, -20, 4, 20]),
        (FillDirection::Left, 0.1, [-4, -20, 16, 20]),
        (FillDirection::Up, 0.75, [-20, 10, 20, 20]),
        (FillDirection::Down, -3.0, [-20, 0, 20, 20]),
    ];
    for (direction, start, expected) in cases {
        sprite.set_mode(SpriteMode::Filled { direction, amount: 0.5 });
        sprite.set_fill_start(start);
        assert_eq!(drawn_bounds(&device), expected, "{direction:?}");
    }
}

#[test]
fn a_round_fill_wraps_its_start_and_turns_about_its_center() {
    let (device, scene, layer) = gl_device_2d();
    let sprite = add_white_sprite(&scene, &layer);
    sprite.set_fill_center([0.25, 0.75]);
    let cases = [
        (FillDirection::Clockwise, 0.25, [-10, -20, 20, 10]),
        (FillDirection::Clockwise, -0.25, [-20, 10, -10, 20]),
        (FillDirection::Anticlockwise, 7.25, [-20, -20, -10, 10]),
    ];
    for (direction, start, expected) in cases {
        sprite.set_mode(SpriteMode::Filled { direction, amount: 0.25 });
        sprite.set_fill_start(start);
        assert_eq!(drawn_bounds(&device), expected, "{direction:?} from {start}");
    }
    sprite.set_fill(1.0);
    sprite.set_fill_center([-2.0, -2.0]);
    assert_eq!(drawn_bounds(&device), [-20, -20, 20, 20]);
}

#[test]
fn hidden_content_leaves_the_children_and_their_clipping() {
    let (device, scene, layer) = gl_device_2d();
    let parent = add_white_sprite(&scene, &layer);
    let child = parent.add_color_rect([30.0; 2], Color::RED);
    parent.set_clips(true);
    parent.set_content_visible(false);
    assert_eq!(
        (drawn_bounds(&device), parent.is_content_visible(), child.is_content_visible()),
        ([0, 0, 20, 20], false, true)
    );
    parent.set_content_visible(true);
    child.set_content_visible(false);
    assert_eq!(color_at(&device, 5, 5), WHITE);
}

#[test]
fn glyphs_stay_in_the_middle_of_a_higher_line_and_spacing_goes_between_them() {
    for_each_font(|device, layer, font| {
        let label = layer.add_label("HHH", font);
        let before = drawn_bounds(device);
        let size = label.content_size();
        label.set_line_height(size.y + 20.0);
        assert_eq!((drawn_bounds(device), label.content_size()), (before, size + vec2(0.0, 20.0)));
        label.set_line_height(None);
        label.set_letter_spacing(5.0);
        let [left, bottom, right, top] = before;
        assert_eq!(
            (drawn_bounds(device), label.content_size()),
            ([left - 5, bottom, right + 5, top], size + vec2(10.0, 0.0))
        );
    });
}

#[test]
fn text_is_aligned_both_ways_in_its_box() {
    for_each_font(|device, layer, font| {
        let label = add_boxed(layer, "H", font, Overflow::Clamp, [60.0; 2]);
        let cases = [
            (Align::Left, VerticalAlign::Top, [-25, 23]),
            (Align::Center, VerticalAlign::Center, [0, 0]),
            (Align::Right, VerticalAlign::Bottom, [25, -23]),
        ];
        for (across, down, [x, y]) in cases {
            label.set_align(across);
            label.set_vertical_align(down);
            let edges @ [left, bottom, right, top] = drawn_bounds(device);
            assert!((left + right - 2 * x).abs() <= 4 && (bottom + top - 2 * y).abs() <= 4, "{across:?} {edges:?}");
        }
    });
}

#[test]
fn clamping_cuts_and_shrinking_fits() {
    for_each_font(|device, layer, font| {
        let label = add_boxed(layer, "HHH HHH HHH HHH", font, Overflow::Clamp, [40.0, 22.0]);
        assert!(matches!(drawn_bounds(device), [-20..=-17, -11, ..=15, _]), "{:?}", drawn_bounds(device));
        label.set_wraps(false);
        assert!(matches!(drawn_bounds(device), [_, -3..=11, 19..=20, _]), "{:?}", drawn_bounds(device));

        label.set_overflow(Overflow::Shrink);
        label.set_text("HHHHHHHH");
        let shrunk = screenshot(device);
        assert_eq!(label.content_size(), vec2(40.0, 22.0));
        let width_at =
            |size: &u8| SceneNode::new().add_label("HHHHHHHH", &font.with_size((*size).into())).content_size().x;
        label.set_overflow(Overflow::Clamp);
        label.set_font(&font.with_size((1..12).rfind(|size| width_at(size) <= 40.0).unwrap().into()));
        assert!(shrunk == screenshot(device));
    });
}

#[test]
fn a_change_of_width_is_noticed_when_painting() {
    for_each_font(|device, layer, font| {
        let label = add_boxed(layer, "HH HH HH", font, Overflow::ResizeHeight, [26.0, 1.0]);
        label.set_line_height(16.0);
        assert_eq!(label.content_size(), vec2(26.0, 48.0));
        label.set_content_size([50.0, 1.0]);
        let first = screenshot(device);
        assert!(label.content_size() == vec2(50.0, 32.0) && first == screenshot(device));
    });
}

#[test]
fn an_outline_goes_round_the_glyphs_and_can_be_taken_away() {
    let (device, _, layer) = gl_device_2d();
    let label = layer.add_label("I", &Font::default().with_size(40.0));
    let plain = screenshot(&device);
    let [left, bottom, right, top] = drawn_bounds(&device);
    for (color, width) in [(Color::TRANSPARENT, 3.0), (Color::RED, 0.0)] {
        label.set_outline(Color::RED, 3.0);
        assert_eq!(drawn_bounds(&device), [left - 3, bottom - 3, right + 3, top + 3]);
        assert_eq!([left - 2, 0, right + 1].map(|x| color_at(&device, x, 0)), [RED, WHITE, RED]);
        label.set_outline(color, width);
        assert!(plain == screenshot(&device));
    }
}

#[test]
fn nan_is_refused_and_extremes_are_harmless() {
    for_each_font(|device, layer, font| {
        let sprite = add_white_sprite(&device.scene_manager(), layer);
        let label = add_boxed(layer, "a b\nc", font, Overflow::Shrink, [30.0; 2]);
        sprite.set_mode(SpriteMode::Filled { direction: FillDirection::Clockwise, amount: 0.3 });
        let set_all = |value: f32| {
            sprite.set_fill_start(value);
            sprite.set_fill_center([value; 2]);
            label.set_line_height(value);
            label.set_letter_spacing(value);
            label.set_outline(Color::RED, value);
            label.set_content_size([value; 2]);
        };
        let before = screenshot(device);
        assert_eq!(with_warnings(|| set_all(f32::NAN)).1.len(), 6);
        assert!(before == screenshot(device));
        for value in [0.0, 1e-40, -5.0, f32::MAX, f32::MIN] {
            set_all(value);
            screenshot(device);
        }
    });
}
