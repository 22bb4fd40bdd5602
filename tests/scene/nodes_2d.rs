//! Where 2D nodes are, in what order they are painted, and how they batch.

use crate::support::*;

/// Logs its node's name when its turn in the sorted queue comes.
#[derive(Clone)]
struct Probe(Log<String>);

impl ISceneNode for Probe {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let log = self.0.clone();
        let name = node.name();
        canvas.draw_custom(move |_| {
            log.push(name.to_string());
            Ok(())
        });
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn batches(device: &Device) -> usize {
    draw_frame_at(device, 0).unwrap();
    device.video_driver().frame_stats().batches
}

#[test]
fn a_corner_goes_through_anchor_skew_scale_and_angle() {
    // Angle, scale, skew, axis angles, a point from the content's corner, and where that lands.
    let cases = [
        (0.0, [1.0, 1.0], 0.0, 0.0, [0.0, 0.0], [150.0, 75.0]),
        (-90.0, [1.0, 1.0], 0.0, 0.0, [100.0, 25.0], [200.0, 50.0]),
        (-90.0, [2.0, 1.0], 0.0, 0.0, [0.0, 0.0], [175.0, 200.0]),
        (0.0, [1.0, 1.0], 45.0, 0.0, [0.0, 0.0], [125.0, 75.0]),
        (-90.0, [2.0, 1.0], 45.0, 0.0, [0.0, 0.0], [175.0, 250.0]),
        (0.0, [1.0, 1.0], 0.0, -90.0, [50.0, 50.0], [225.0, 100.0]),
    ];
    for (angle, scale, skew, y_axis, point, [x, y]) in cases {
        let parent = SceneNode::new();
        let node = parent.add_empty();
        node.set_content_size([100.0, 50.0]);
        node.set_anchor([0.5, 0.5]);
        node.set_position([200.0, 100.0]);
        node.set_angle(angle);
        node.set_scale(scale);
        node.set_skew([skew, 0.0]);
        node.set_axis_angles([0.0, y_axis]);
        assert_near(
            node.convert_to(&parent, node.content_box().min() + Vec2::from(point)).unwrap().extend(0.0),
            [x, y, 0.0],
        );
        if (skew, scale) == (0.0, [2.0, 1.0]) {
            let bounds = node.box_in_parent();
            assert_eq!([bounds.x, bounds.y, bounds.width, bounds.height].map(f32::round), [175.0, 0.0, 50.0, 200.0]);
        }
    }
}

#[test]
fn a_pinned_child_follows_its_parents_size() {
    let parent = SceneNode::new();
    let child = parent.add_empty();
    child.set_normalized_position([1.0, 0.5]);
    parent.set_content_size([80.0, 40.0]);
    assert_near(child.position(), [80.0, 20.0, 0.0]);
    parent.set_anchor([0.5, 0.5]);
    assert_near(child.position(), [40.0, 0.0, 0.0]);
}

#[test]
fn nodes_are_drawn_by_global_z_then_local_z_then_insertion_order() {
    let (device, scene) = null_device();
    let log = Log::new();
    let order = || draw_frame_at(&device, 0).map(|()| log.take().concat()).unwrap();
    let family = || {
        scene.clear();
        add_z_order_tree(&scene.add_sprite_layer(), |parent| parent.add_node(Probe(log.clone())).into())
    };
    let [_, a, ..] = family();
    assert_eq!(order(), "BPaACD");
    a.set_local_z(0);
    assert_eq!(order(), "BPaACD");
    a.set_local_z(1);
    assert_eq!(order(), "BPCDaA");
    a.set_local_z(0);
    assert_eq!(order(), "BPCaAD");
    a.set_visible(false);
    assert_eq!(order(), "BPCD");

    let [_, _, _, c, d, small_a] = family();
    for (node, z) in [(small_a, 1.0), (d, -2.0), (c, 1.0)].iter() {
        node.set_global_z(*z);
    }
    assert_eq!(order(), "DBPAaC");
}

#[test]
fn neighbours_share_a_batch_across_textures_but_not_across_blend_functions() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    let frames: Vec<_> =
        (0..9).map(|index| SpriteFrame::whole(&texture_of(&scene, &index.to_string(), Color::WHITE))).collect();
    let sprites = [0, 0, 1, 0].map(|index| layer.add_sprite(&frames[index]));
    assert_eq!(batches(&device), 1);
    sprites[1].set_blend_func(BlendFunc::ADDITIVE);
    assert_eq!(batches(&device), 3);
    sprites[1].set_global_z(1.0);
    assert_eq!(batches(&device), 2);
    sprites[1].set_position([-50.0, 0.0]);
    assert_eq!((batches(&device), device.video_driver().frame_stats().triangles), (1, 6));
    for frame in frames.iter() {
        layer.add_sprite(frame);
    }
    assert_eq!(batches(&device), 2);
}

#[test]
fn twenty_thousand_sprites_draw_whole() {
    let (device, scene, layer) = gl_device_2d();
    let frame = SpriteFrame::whole(&texture_of(&scene, "white", Color::WHITE));
    for _ in 1..20_000 {
        layer.add_sprite(&frame);
    }
    let last = layer.add_sprite(&frame);
    last.set_position([20.0, 20.0]);
    assert_color(color_at(&device, 20, 20), [255; 3]);
    assert_eq!((batches(&device), device.video_driver().frame_stats().triangles), (1, 40_000));
}

#[test]
fn colour_and_opacity_cascade_only_from_parents_that_ask() {
    let a = SceneNode::new();
    let b = a.add_empty();
    let c = b.add_empty();
    let shown = || [&a, &b, &c].map(|node| node.displayed_color().to_rgba8()[3]);
    for node in [&a, &b] {
        node.set_opacity(128.0 / 255.0);
    }
    assert_eq!(shown(), [128, 128, 255]);
    a.set_cascades_opacity(true);
    assert_eq!(shown(), [128, 64, 255]);
    b.set_cascades_opacity(true);
    assert_eq!(shown(), [128, 64, 64]);

    a.set_tint(Color::rgb8(255, 128, 0));
    b.set_tint(Color::rgb8(100, 100, 100));
    a.set_cascades_tint(true);
    assert_eq!(b.displayed_color().to_rgba8()[..3], [100, 50, 0]);
}

#[test]
fn each_fit_policy_shows_its_part_and_maps_pixels_to_it() {
    let device = Device::builder().driver(DriverType::Null).size(400, 100).build().unwrap();
    let layer = device.scene_manager().add_sprite_layer();
    let cases = [
        (FitPolicy::ShowAll, Rect::new(0.0, 0.0, 100.0, 50.0), [100.0, 100.0]),
        (FitPolicy::ExactFit, Rect::new(0.0, 0.0, 100.0, 50.0), [0.0, 100.0]),
        (FitPolicy::NoBorder, Rect::new(0.0, 12.5, 100.0, 25.0), [0.0, 150.0]),
        (FitPolicy::FixedHeight, Rect::new(0.0, 0.0, 200.0, 50.0), [0.0, 100.0]),
        (FitPolicy::Expand, Rect::new(0.0, 0.0, 200.0, 50.0), [0.0, 100.0]),
        (FitPolicy::FixedWidth, Rect::new(0.0, 0.0, 100.0, 25.0), [0.0, 100.0]),
    ];
    for (policy, visible, [x, y]) in cases {
        layer.set_design_resolution([100.0, 50.0], policy);
        assert_eq!(layer.visible_rect(), visible, "{policy:?}");
        assert_near(layer.node_to_window([0.0, 0.0]).unwrap().extend(0.0), [x, y, 0.0]);
        assert_near(layer.window_to_node([x, y]).unwrap().extend(0.0), [0.0; 3]);
    }
}

#[test]
fn a_plane_is_hidden_by_what_is_in_front_and_an_overlay_is_not() {
    let (device, scene, overlay) = gl_device_2d();
    let card = scene.add_sprite_plane([40.0, 40.0]).add_color_rect([20.0, 20.0], Color::RED);
    add_square(&scene, 20.0, -10.0, unlit(Color::GREEN));
    overlay.add_color_rect([4.0, 4.0], Color::BLUE);
    assert_eq!([2, 7, 15].map(|at| color_at(&device, at, at)), [[0, 0, 255], [0, 255, 0], [255, 0, 0]]);
    assert!(card.hit_test([47.0, 17.0]) && !card.hit_test([17.0, 17.0]));
}

#[test]
fn rectangles_and_stencils_clip_even_children_of_another_global_z() {
    let (device, _, layer) = gl_device_2d();
    let frame = layer.add_empty();
    let content = frame.add_color_rect([60.0, 60.0], Color::WHITE);
    content.set_anchor([0.5, 0.5]);
    content.set_global_z(5.0);
    let lit = || [[5, 5], [15, 5], [-5, 5]].map(|[x, y]| color_at(&device, x, y)[0] > 0);
    frame.set_content_size([10.0, 10.0]);
    frame.set_clips(true);
    assert_eq!(lit(), [true, false, false]);
    frame.set_angle(90.0);
    assert_eq!(lit(), [false, false, true]);

    frame.set_angle(0.0);
    frame.set_clips(false);
    let hole = frame.add_shapes();
    hole.fill_circle([15.0, 5.0], 4.0, Color::WHITE);
    hole.set_stencil(Stencil::default());
    assert_eq!(lit(), [false, true, false]);
    hole.set_stencil(Stencil::default().inverted());
    assert_eq!(lit(), [true, false, true]);
}
