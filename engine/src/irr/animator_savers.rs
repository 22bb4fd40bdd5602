//! How the built-in animators are saved.

use super::animators::{GRAVITY_FRAMES_PER_SECOND, PLAYBACKS};
use super::savers::Saver;
use super::{Attributes, SaveContext, key_map};
use crate::animators::{
    CollisionResponse, Deletion, FlyCircle, FlyStraight, FollowSpline, FpsCamera, OrbitCamera, Playback, Rotation,
    TextureAnimation,
};
use crate::base::Result;
use crate::collision::narrow;
use crate::scene::{Animator, WeakNode};

pub(super) fn built_in() -> Vec<Saver<Animator>> {
    vec![
        Saver::animator("rotation", rotation),
        Saver::animator("flyCircle", fly_circle),
        Saver::animator("flyStraight", fly_straight),
        Saver::animator("followSpline", follow_spline),
        Saver::animator("texture", texture),
        Saver::animator("deletion", deletion),
        Saver::animator("collisionResponse", collision_response),
        Saver::animator("cameraFPS", fps_camera),
        Saver::animator("cameraMaya", orbit_camera),
    ]
}

fn rotation(_: &SaveContext<'_>, rotation: &Rotation, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Rotation", rotation.degrees_per_second() / 100.0);
    Ok(())
}

fn fly_circle(_: &SaveContext<'_>, circle: &FlyCircle, attributes: &mut Attributes) -> Result<()> {
    let ([radius, second_radius], axis) = (circle.radii(), circle.axis());
    attributes.set("Center", circle.center);
    attributes.set("Radius", radius);
    attributes.set("Speed", circle.radians_per_ms());
    attributes.set("Direction", axis);
    attributes.set("RadiusEllipsoid", if second_radius == radius { 0.0 } else { second_radius });
    attributes.set_unless("ml:Start", circle.start_laps(), 0.0);
    // A flat ellipse has no axis, and a slanted one's is rounded.
    if FlyCircle::ellipse(circle.center, radius, second_radius).with_axis(axis).spokes() != circle.spokes()
        || second_radius == 0.0
    {
        attributes.set("ml:FirstSpoke", circle.spokes()[0]);
        attributes.set("ml:SecondSpoke", circle.spokes()[1]);
    }
    Ok(())
}

fn fly_straight(_: &SaveContext<'_>, flight: &FlyStraight, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Start", flight.start);
    attributes.set("End", flight.end);
    attributes.set("TimeForWay", flight.way_ms as u64);
    set_playback(flight.playback, &[Playback::PingPongAndHold, Playback::PingPong], attributes);
    Ok(())
}

fn follow_spline(_: &SaveContext<'_>, spline: &FollowSpline, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Speed", spline.points_per_second);
    attributes.set("Tightness", spline.tightness);
    set_playback(spline.playback, &[Playback::PingPong], attributes);
    spline.points.iter().zip(1..).for_each(|(&point, number)| attributes.append(&format!("Point{number}"), point));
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

/// `ping_pongs` are the ways back and forth that Irrlicht has for this type of animator.
fn set_playback(playback: Playback, ping_pongs: &[Playback], attributes: &mut Attributes) {
    attributes.set("Loop", matches!(playback, Playback::Loop | Playback::PingPong));
    if !ping_pongs.is_empty() {
        let goes_back = matches!(playback, Playback::PingPongOnce | Playback::PingPongAndHold | Playback::PingPong);
        attributes.set("PingPong", goes_back);
    }
    if !matches!(playback, Playback::OnceAndHold | Playback::Loop) && !ping_pongs.contains(&playback) {
        attributes.set_choice("ml:Playback", &PLAYBACKS, playback);
    }
}

fn deletion(_: &SaveContext<'_>, deletion: &Deletion, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Delay", deletion.delay_ms);
    Ok(())
}

fn collision_response(context: &SaveContext<'_>, body: &CollisionResponse, attributes: &mut Attributes) -> Result<()> {
    attributes.set("Radius", narrow(body.gait.radius));
    attributes.set("Gravity", narrow(body.gait.gravity) / GRAVITY_FRAMES_PER_SECOND);
    attributes.set("Translation", body.offset);
    attributes.set_for_irrlicht("AnimateCameraTarget", true);
    attributes.set("ml:StepHeight", body.gait.step_height as f32);
    attributes.set("ml:JumpSpeed", body.jump_speed);
    match body.world.as_ref().and_then(WeakNode::upgrade).map(|world| context.numbers.get(&world)) {
        Some(Some(&number)) => attributes.set("ml:World", number as u64),
        Some(None) => context.warn("what a body collides with is left out, because it is not in the scene"),
        None => {}
    }
    if body.on_hit.is_some() {
        context.warn("a body's hit callback is left out");
    }
    Ok(())
}

fn fps_camera(_: &SaveContext<'_>, controls: &FpsCamera, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Speed", controls.units_per_second);
    attributes.set("ml:TurnSpeed", controls.degrees_per_pixel);
    attributes.set("ml:StaysLevel", controls.stays_level);
    attributes.set_unless("ml:Keys", key_map::spelled(&controls.keys), key_map::spelled(&FpsCamera::new(0.0).keys));
    Ok(())
}

fn orbit_camera(_: &SaveContext<'_>, controls: &OrbitCamera, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Spin", controls.spin_degrees_per_second);
    attributes.set("ml:LeastDistance", controls.distance_limits.0);
    attributes.set("ml:MostDistance", controls.distance_limits.1);
    Ok(())
}
