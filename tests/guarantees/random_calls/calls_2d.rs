//! Random calls on the 2D layer, Spine's skeletons and Creator's prefabs.

use marshlight::sprite::{Emitter, Shapes, TileLayer, TileMap};

use super::World;
use super::callbacks::Hook;
use super::values::one_of;
use crate::support::*;

pub fn call(world: &World) {
    match world.below(5) {
        0..=1 => add_node(world),
        2 => call_director(world),
        _ => change_node(world),
    }
}

fn add_node(world: &World) {
    let node =
        world.node_of::<SpriteLayer>().filter(|_| !world.one_in(4)).map_or_else(|| world.node(), SceneNode::from);
    one_of!(world;
        world.keep(world.scene().add_sprite_layer()),
        world.keep(world.scene().add_sprite_layer()),
        world.keep(node.add_sprite_plane(world.vec2())),
        world.keep(node.add_node(Hook::new(world))),
        world.frame().map(|frame| world.keep(node.add_sprite(&frame))),
        world.keep(node.add_label(world.text(), &world.font())),
        world.keep(node.add_color_rect(world.vec2(), world.color())),
        world.keep(node.add_shapes()),
        {
            let mut settings = ParticleSettings::default();
            settings.max_particles = world.few();
            settings.life.value = world.number();
            node.add_emitter(&settings).map(|emitter| world.keep(emitter))
        },
        world.one_in(4).then(|| node.add_tile_map(world.path("island.tmx")).map(|map| {
            if let Some(layer) = map.layers().pop() { world.keep(layer); }
            world.keep(map);
        })),
        world.one_in(4).then(|| world.scene().skeleton_data(world.path("knight.json"))
            .map(|data| world.keep(node.add_skeleton(&data)))),
        world.one_in(12).then(|| world.scene().open_assets("market").and_then(|assets| assets.add_scene("Market"))
            .map(|layer| {
            world.keep(world.among(&layer.descendants()));
            world.keep(layer);
        })),
    );
}

fn change_node(world: &World) {
    let flat_points = || world.points().into_iter().map(Vec3::truncate);
    one_of!(world;
        world.node_of::<SpriteLayer>().map(|layer| {
            let policy = world.among(&[FitPolicy::ShowAll, FitPolicy::Expand, FitPolicy::NoBorder]);
            (layer.set_design_resolution(world.vec2(), policy), layer.visible_rect())
        }),
        world.node_of::<Sprite>().map(|sprite| one_of!(world;
            world.frame().map(|frame| sprite.set_frame(&frame)),
            (sprite.set_mode(SpriteMode::Tiled), sprite.set_content_size(world.vec2())),
            (sprite.set_fill(world.number()), sprite.set_fill_start(world.number()),
                sprite.set_fill_center(world.vec2())),
            (sprite.set_trimmed(world.flag()), sprite.set_flip_y(world.flag())),
        )),
        world.node_of::<Label>().map(|label| one_of!(world;
            (label.set_text(world.text()), label.set_font(&world.font())),
            (label.set_line_height(world.number()), label.set_letter_spacing(world.number()),
                label.set_max_width(world.number())),
            (label.set_overflow(world.among(&[Overflow::Clamp, Overflow::Shrink])),
                label.set_content_size(world.vec2())),
            (label.set_outline(world.color(), world.number()), label.set_shadow(world.color(), world.vec2())),
        )),
        world.node_of::<Shapes>().map(|shapes| one_of!(world;
            shapes.fill_polygon(flat_points(), world.color()),
            shapes.fill_circle(world.vec2(), world.number(), world.color()),
            shapes.stroke_line(flat_points(), world.number(), world.color()),
            shapes.stroke_polygon(flat_points(), world.number(), world.color()),
            shapes.stroke_bezier([world.vec2(), world.vec2(), world.vec2(), world.vec2()], world.number(),
                world.color()),
        )),
        world.node_of::<Emitter>().map(|emitter| one_of!(world;
            emitter.edit_settings(|_| world.call_from_user_code()),
            (emitter.set_trail_space(Some(&world.node())), emitter.set_removes_itself(true),
                emitter.set_emitting(world.flag())),
        )),
        world.node_of::<TileMap>().map(|map| (map.cell_at(world.vec2()), map.cell_box(world.count(), world.count()))),
        world.node_of::<TileLayer>()
            .map(|layer| layer.set_tile(world.count(), world.count(), Tile::new(world.count()))),
        world.node_of::<Skeleton>().map(|skeleton| one_of!(world;
            skeleton.play("attack"),
            skeleton.queue(Play::new(world.text()).looping()),
            (skeleton.set_speed(world.number()), skeleton.set_default_mix_ms(world.ms())),
            (skeleton.set_track_alpha(world.index(), world.number()),
                skeleton.set_track_speed(world.index(), world.number())),
            (skeleton.set_skin("LV1"), skeleton.set_slot_skin("weapon", world.text()), skeleton.reset_pose()),
            skeleton.add_bone_follower(world.text()).map(|follower| world.keep(follower)),
            {
                let hook = Hook::new(world);
                skeleton.on_event(move |_, _| hook.fire());
            },
        )),
        world.node().component("cc.Widget").map(|widget| widget.set("left", world.number())),
        world.node().play_clip(world.text()),
        world.scene().set_content_scale_factor(world.number()),
        one_of!(world;
            world.scene().sprite_frames().add_file(world.path("game.plist")),
            world.scene().sprite_frames().remove_unused(),
        ),
    );
}

fn call_director(world: &World) {
    let director = world.scene().director();
    let transition = world.among(&[
        Transition::CUT,
        Transition::fade(world.ms(), world.color()),
        Transition::slide(world.ms(), Side::Top),
    ]);
    one_of!(world;
        world.keep(director.create_scene()),
        director.replace(&world.node(), transition),
        director.push(&world.node(), transition),
        (director.depth() > 1).then(|| director.pop(transition)),
        director.pop_to_root(transition),
        if world.one_in(4) { director.pause() } else { director.resume() },
        director.set_shows_statistics(world.one_in(4)),
    );
}
