//! Random calls of the methods that every node has.

use super::callbacks::{Hook, HookComponent};
use super::values::one_of;
use super::{World, actions};
use crate::support::*;

pub fn call(world: &World) {
    let node = world.node();
    let animator =
        || world.animators.pick(world).filter(|_| world.one_in(3)).unwrap_or_else(|| actions::animator(world));
    one_of!(world;
        world.keep(node.add_empty()),
        world.keep(node.add_node(Hook::new(world))),
        {
            let mut hook = Hook::new(world);
            hook.mesh = Some(world.mesh());
            world.keep(node.add_node(hook));
        },
        {
            // With no device there would be nothing to break its cycles.
            let alone = SceneNode::new();
            if node.add_child(&alone).is_ok() {
                world.keep(alone);
            }
        },
        world.node_of::<Hook>().map(|typed| typed.with_mut(|hook| {
            hook.mesh = world.flag().then(|| world.mesh());
            hook.fire();
        })),
        world.node_of::<Hook>().map(|typed| typed.with(Hook::fire)),
        node.add_child(&world.node()),
        world.scene().root().add_child(&node),
        node.remove(),
        node.remove_later(),
        world.one_in(4).then(|| node.remove_children()),
        world.nodes.drop_one(world),
        world.nodes.drop_one(world),
        (node.descendants().len() < 20).then(|| node.duplicate().map(|copy| world.keep(copy))),
        world.one_in(3).then(|| node.cleanup()),
        node.insert_component(HookComponent::<0>(Hook::new(world))),
        node.insert_component(HookComponent::<1>(Hook::new(world))),
        node.with_component(|component: &HookComponent<0>| component.0.fire()),
        node.with_component_mut(|component: &mut HookComponent<0>| component.0.fire()),
        node.with_component_mut(|_: &mut HookComponent<1>| node.remove_component::<HookComponent<1>>()),
        (node.remove_component::<HookComponent<0>>(), node.has_component::<HookComponent<1>>()),
        node.add_animator(animator()),
        node.add_animator(animator()),
        node.add_animator(animator()),
        node.animators().pop().map(|animator| world.animators.add(world, animator)),
        node.remove_animator(&animator()),
        node.remove_animators(),
        node.remove_animators_by_tag(1),
        animator().set_tag(1),
        animator().step(&node, world.ms()),
        animator().create_clone(),
        animator().with_mut(|action: &mut Action| action.set_speed(world.number())),
        animator().with_mut(|hook: &mut Hook| hook.fire()),
        world.animators.drop_one(world),
        node.set_paused(world.one_in(3)),
        node.set_visible(!world.one_in(3)),
        node.set_transform(Transform::new(world.vec3(), world.vec3(), world.vec3())),
        (node.translate(world.vec3()), node.rotate(world.vec3()), node.point_at(world.vec3())),
        node.set_orientation(Quat::from_sv(world.number(), world.vec3())),
        (node.absolute_transform(), node.absolute_bounds(), node.orientation(), node.own_time_ms()),
        Transform::from_matrix(node.absolute_transform()).interpolate(node.transform(), world.number()),
        (node.set_tint(world.color()), node.set_opacity(world.number()), node.displayed_color()),
        node.set_material(world.material()),
        node.set_material(world.material()),
        node.edit_materials(|_| world.call_from_user_code()),
        (node.reset_materials(), node.material_at(world.index())),
        (node.set_name(world.text()), node.find_by_name(world.text()), node.set_id(i32::MIN), node.find_by_id(0)),
        node.edit_user_data(|data| {
            data.set(world.text(), world.number());
            world.call_from_user_code();
        }),
        (node.set_anchor(world.vec2()), node.set_content_size(world.vec2()), node.box_in_parent()),
        (node.set_skew(world.vec2()), node.set_axis_angles(world.vec2()), node.set_angle(world.number())),
        node.set_normalized_position(world.vec2()),
        (node.reorder(world.count() as i32), node.set_global_z(world.number())),
        (node.set_clips(world.flag()), node.set_content_visible(world.flag()), node.set_cascades_opacity(world.flag())),
        node.set_stencil(world.flag().then(|| Stencil::default().with_alpha_threshold(world.number()))),
        (node.window_to_node(world.vec2()), node.node_to_window(world.vec2()), node.hit_test(world.vec2())),
        (node.convert_to(&world.node(), world.vec2()), format!("{node:?}")),
    );
}
