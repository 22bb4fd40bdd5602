//! The savers of the built-in animator types.

use super::animator_factories::{GRAVITY_FRAMES_PER_SECOND, PLAYBACKS, ROTATION_STEPS_PER_SECOND};
use super::{blends, game_animators, ik, key_map, keyframes};
use crate::animators::{
    CollisionResponse, Deletion, FlyCircle, FlyStraight, FollowSpline, FpsCamera, OrbitCamera, Playback, Rotation,
    TextureAnimation,
};
use crate::base::Result;
use crate::irr::metadata::is_in_transient_subtree;
use crate::irr::savers::Saver;
use crate::irr::{Attributes, SaveContext};
use crate::nodes::RootMotionAnimator;
use crate::scene::{Animator, UpdateStage, WeakNode};

/// The values of `ml:Stage`. An unknown value reads as the first.
pub(crate) const STAGES: &[(&str, UpdateStage)] = &[
    ("main", UpdateStage::Main),
    ("early", UpdateStage::Early),
    ("afterPose", UpdateStage::AfterPose),
    ("late", UpdateStage::Late),
];

/// The `Type` that each saver writes, in the order of [`built_in`] and in Irrlicht's letter case. A type that
/// Irrlicht lacks starts with `ml:`, so that it cannot clash with a program's own.
const TYPE_NAMES: [&str; 20] = [
    "rotation",
    "flyCircle",
    "flyStraight",
    "followSpline",
    "texture",
    "deletion",
    "collisionResponse",
    "cameraFPS",
    "cameraMaya",
    "ml:keyframes",
    "ml:spring",
    "ml:follow",
    "ml:lookAt",
    "ml:followCamera",
    "ml:shake",
    "ml:followPath",
    "ml:twoBoneIk",
    "ml:jointLookAt",
    "ml:footPlacement",
    "ml:rootMotion",
];

pub(crate) fn built_in() -> Vec<Saver<Animator>> {
    let savers: [fn(&str) -> Saver<Animator>; TYPE_NAMES.len()] = [
        |name| Saver::animator(name, rotation),
        |name| Saver::animator(name, fly_circle),
        |name| Saver::animator(name, fly_straight),
        |name| Saver::animator(name, follow_spline),
        |name| Saver::animator(name, texture),
        |name| Saver::animator(name, deletion),
        |name| Saver::animator(name, collision_response),
        |name| Saver::animator(name, fps_camera),
        |name| Saver::animator(name, orbit_camera),
        |name| Saver::animator(name, keyframes::save),
        |name| Saver::animator(name, game_animators::save_spring),
        |name| Saver::animator(name, game_animators::save_follow),
        |name| Saver::animator(name, game_animators::save_look_at),
        |name| Saver::animator(name, game_animators::save_follow_camera),
        |name| Saver::animator(name, game_animators::save_shake),
        |name| Saver::animator(name, game_animators::save_follow_path),
        |name| Saver::animator(name, ik::save_two_bone),
        |name| Saver::animator(name, ik::save_joint_look_at),
        |name| Saver::animator(name, ik::save_foot_placement),
        |name| Saver::animator(name, |_, _: &RootMotionAnimator, _| Ok(())),
    ];
    savers.iter().zip(TYPE_NAMES).map(|(saver, name)| saver(name)).collect()
}

/// Whether `type_name` is exactly what a built-in saver writes, including its letter case.
pub(crate) fn is_canonical_type_name(type_name: &str) -> bool {
    TYPE_NAMES.contains(&type_name) || [blends::WEIGHTED, blends::ADDITIVE].contains(&type_name)
}

fn rotation(_: &SaveContext<'_>, rotation: &Rotation, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Rotation", rotation.degrees_per_second() / ROTATION_STEPS_PER_SECOND);
    Ok(())
}

fn fly_circle(_: &SaveContext<'_>, circle: &FlyCircle, attributes: &mut Attributes) -> Result<()> {
    let [radius, second_radius] = circle.radii();
    let axis = circle.axis();
    attributes.set("Center", circle.center);
    attributes.set("Radius", radius);
    attributes.set("Speed", circle.radians_per_ms());
    attributes.set("Direction", axis);
    attributes.set("RadiusEllipsoid", if second_radius == radius { 0.0 } else { second_radius });
    attributes.set_unless_default("ml:Start", circle.start_laps(), 0.0);
    // Write the ellipse's own axes if `Direction` cannot reproduce them: a degenerate ellipse has no normal, and a
    // tilted one's is rounded.
    if FlyCircle::ellipse(circle.center, radius, second_radius).with_axis(axis).semi_axes() != circle.semi_axes()
        || second_radius == 0.0
    {
        attributes.set("ml:FirstSpoke", circle.semi_axes()[0]);
        attributes.set("ml:SecondSpoke", circle.semi_axes()[1]);
    }
    Ok(())
}

fn fly_straight(_: &SaveContext<'_>, flight: &FlyStraight, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Start", flight.start);
    attributes.set("End", flight.end);
    attributes.set("TimeForWay", flight.duration_ms as u64);
    set_playback(flight.playback, &[Playback::PingPongAndHold, Playback::PingPong], attributes);
    Ok(())
}

fn follow_spline(_: &SaveContext<'_>, spline: &FollowSpline, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Speed", spline.points_per_second);
    attributes.set("Tightness", spline.tightness);
    set_playback(spline.playback, &[Playback::PingPong], attributes);
    for (&point, number) in spline.points.iter().zip(1..) {
        attributes.append(&format!("Point{number}"), point);
    }
    Ok(())
}

fn texture(context: &SaveContext<'_>, animation: &TextureAnimation, attributes: &mut Attributes) -> Result<()> {
    attributes.set("TimePerFrame", animation.frame_ms);
    set_playback(animation.playback, &[], attributes);
    for (texture, number) in animation.textures.iter().zip(1..) {
        attributes.append(&format!("Texture{number}"), context.texture(Some(texture)));
    }
    Ok(())
}

/// Writes `playback`. `irrlicht_ping_pongs` lists the ping-pong modes that Irrlicht has for this type of animator.
fn set_playback(playback: Playback, irrlicht_ping_pongs: &[Playback], attributes: &mut Attributes) {
    attributes.set("Loop", matches!(playback, Playback::Loop | Playback::PingPong));
    if !irrlicht_ping_pongs.is_empty() {
        let is_ping_pong = matches!(playback, Playback::PingPongOnce | Playback::PingPongAndHold | Playback::PingPong);
        attributes.set("PingPong", is_ping_pong);
    }
    if !matches!(playback, Playback::OnceAndHold | Playback::Loop) && !irrlicht_ping_pongs.contains(&playback) {
        attributes.set_choice("ml:Playback", &PLAYBACKS, playback);
    }
}

fn deletion(_: &SaveContext<'_>, deletion: &Deletion, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Delay", deletion.delay_ms);
    Ok(())
}

fn collision_response(context: &SaveContext<'_>, body: &CollisionResponse, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Radius", body.settings.radius());
    attributes.set("Gravity", body.settings.gravity() / GRAVITY_FRAMES_PER_SECOND);
    attributes.set("Translation", body.offset);
    attributes.set_for_irrlicht("AnimateCameraTarget", true);
    attributes.set("ml:StepHeight", body.settings.step_height());
    attributes.set("ml:JumpSpeed", body.jump_speed);
    if let Some(world) = body.world.as_ref().and_then(WeakNode::upgrade) {
        match context.record_indices.get(&world) {
            Some(&number) => attributes.set("ml:World", number as u64),
            None if is_in_transient_subtree(&world) || context.request_record(&world) => {}
            None => {
                let remedy = "Give the body another world, or make its world transient";
                return Err(
                    context.cannot_save(format!("what it collides with is not among the saved nodes. {remedy}"))
                );
            }
        }
    }
    if body.on_hit.is_some() {
        context.warn("a body's hit callback is left out");
    }
    Ok(())
}

fn fps_camera(_: &SaveContext<'_>, controls: &FpsCamera, attributes: &mut Attributes) -> Result<()> {
    let default = FpsCamera::new(0.0);
    attributes.set("ml:Speed", controls.units_per_second);
    attributes.set("ml:TurnSpeed", controls.degrees_per_pixel);
    attributes.set("ml:StaysLevel", controls.stays_level);
    attributes.set_unless_default(
        "ml:Keys",
        key_map::format_bindings(&controls.keys),
        key_map::format_bindings(&default.keys),
    );
    attributes.set_unless_default(
        "ml:StickTurnSpeed",
        controls.stick_degrees_per_second,
        default.stick_degrees_per_second,
    );
    attributes.set_unless_default("ml:UsesGamepads", controls.uses_gamepads, true);
    attributes.set_unless_default(
        "ml:Gamepad",
        controls.gamepad_id.map_or(-1, |id| i32::try_from(id).unwrap_or(i32::MAX)),
        -1,
    );
    Ok(())
}

fn orbit_camera(_: &SaveContext<'_>, controls: &OrbitCamera, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Spin", controls.spin_degrees_per_second);
    attributes.set("ml:LeastDistance", controls.min_distance);
    attributes.set("ml:MostDistance", controls.max_distance);
    Ok(())
}
