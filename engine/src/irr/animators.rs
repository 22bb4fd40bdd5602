//! The built-in animator types of an `.irr` file. As in Irrlicht, one that has reached its end keeps the node there.

use super::nodes::FPS_UNITS_PER_SECOND;
use super::{Attributes, LoadContext};
use crate::animators::{
    CollisionResponse, Deletion, FlyCircle, FlyStraight, FollowSpline, FpsCamera, OrbitCamera, Playback, Rotation,
    TextureAnimation,
};
use crate::base::{Result, Vec3, vec3};
use crate::scene::Animator;

/// Irrlicht does not save the delay, and loads every deletion with this one.
const DELETION_DELAY_MS: u64 = 5000;

/// Irrlicht adds its falling speed to the position once a frame, so its gravity grows with the frame rate.
const GRAVITY_FRAMES_PER_SECOND: f32 = 60.0;

const ZERO: Vec3 = vec3(0.0, 0.0, 0.0);

/// `type_name` is in lower case. `None` for one that is not built in.
pub(super) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<Animator>> {
    Ok(Some(match type_name {
        "rotation" => Rotation::new(attributes.get_or("Rotation", ZERO)? * 100.0).into(),
        "flycircle" => fly_circle(attributes)?.into(),
        "flystraight" => fly_straight(attributes)?.into(),
        "followspline" => follow_spline(attributes)?.into(),
        "texture" => texture(context, attributes)?.into(),
        "deletion" => Deletion::new(DELETION_DELAY_MS).into(),
        "collisionresponse" => collision_response(attributes)?.into(),
        "camerafps" => FpsCamera::new(FPS_UNITS_PER_SECOND).into(),
        "cameramaya" => OrbitCamera::new().into(),
        _ => return Ok(None),
    }))
}

/// The file does not say what it collides with, so as in Irrlicht it does nothing until it is given a world.
fn collision_response(attributes: &Attributes) -> Result<CollisionResponse> {
    Ok(CollisionResponse::without_world(attributes.get_or("Radius", vec3(30.0, 60.0, 30.0))?)
        .with_gravity(attributes.get_or("Gravity", vec3(0.0, -10.0, 0.0))? * GRAVITY_FRAMES_PER_SECOND)
        .with_offset(attributes.get_or("Translation", ZERO)?))
}

fn fly_circle(attributes: &Attributes) -> Result<FlyCircle> {
    let radius = attributes.get_or("Radius", 100.0)?;
    let second_radius = attributes.get::<f32>("RadiusEllipsoid")?.filter(|&radius| radius != 0.0);
    Ok(FlyCircle::ellipse(attributes.get_or("Center", ZERO)?, radius, second_radius.unwrap_or(radius))
        .with_radians_per_ms(attributes.get_or("Speed", 0.001)?)
        .with_axis(attributes.get_or("Direction", ZERO)?))
}

fn fly_straight(attributes: &Attributes) -> Result<FlyStraight> {
    let playback = match (attributes.get_or("Loop", false)?, attributes.get_or("PingPong", false)?) {
        (false, false) => Playback::OnceAndHold,
        (false, true) => Playback::PingPongAndHold,
        (true, false) => Playback::Loop,
        (true, true) => Playback::PingPong,
    };
    let (start, end) = (attributes.get_or("Start", ZERO)?, attributes.get_or("End", ZERO)?);
    Ok(FlyStraight::new(start, end, attributes.get_or("TimeForWay", 10_000.0f64)? as u64).with_playback(playback))
}

fn follow_spline(attributes: &Attributes) -> Result<FollowSpline> {
    let playback = match (attributes.get_or("Loop", true)?, attributes.get_or("PingPong", false)?) {
        (false, _) => Playback::OnceAndHold,
        (true, false) => Playback::Loop,
        (true, true) => Playback::PingPong,
    };
    Ok(FollowSpline::new(attributes.numbered::<Vec3>("Point")?)
        .with_speed(attributes.get_or("Speed", 1.0)?)
        .with_tightness(attributes.get_or("Tightness", 0.5)?)
        .with_playback(playback))
}

fn texture(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TextureAnimation> {
    let paths = attributes.numbered::<String>("Texture")?;
    let textures = paths.iter().filter(|path| !path.is_empty()).map(|path| context.texture(path));
    let playback = if attributes.get_or("Loop", true)? { Playback::Loop } else { Playback::OnceAndHold };
    let frame_ms = attributes.get_or("TimePerFrame", 250.0f64)? as u64;
    Ok(TextureAnimation::new(textures.collect::<Result<Vec<_>>>()?, frame_ms).with_playback(playback))
}
