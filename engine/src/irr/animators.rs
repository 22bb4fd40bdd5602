//! The built-in animator types of an `.irr` file. As in Irrlicht, one that has reached its end keeps the node there.

use super::key_map::KeyMap;
use super::nodes::FPS_UNITS_PER_SECOND;
use super::{Attributes, LoadContext};
use crate::animators::{
    CollisionResponse, Deletion, FlyCircle, FlyStraight, FollowSpline, FpsCamera, OrbitCamera, Playback, Rotation,
    TextureAnimation,
};
use crate::base::{Result, Vec3, vec3};
use crate::scene::Animator;

/// Irrlicht does not save the delay, and loads every deletion with this one.
const DELETION_DELAY_MS: f64 = 5000.0;

/// Irrlicht adds its falling speed to the position once a frame, so its gravity grows with the frame rate.
pub(super) const GRAVITY_FRAMES_PER_SECOND: f32 = 60.0;

pub(super) const PLAYBACKS: [(&str, Playback); 6] = [
    ("Once", Playback::Once),
    ("OnceAndHold", Playback::OnceAndHold),
    ("Loop", Playback::Loop),
    ("PingPongOnce", Playback::PingPongOnce),
    ("PingPongAndHold", Playback::PingPongAndHold),
    ("PingPong", Playback::PingPong),
];

const ZERO: Vec3 = vec3(0.0, 0.0, 0.0);

/// `type_name` is in lower case. `None` for one that is not built in.
pub(super) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<Animator>> {
    Ok(Some(match type_name {
        "rotation" => Rotation::new(attributes.get_or("Rotation", ZERO)? * 100.0).into(),
        "flycircle" => fly_circle(attributes)?.into(),
        "flystraight" => fly_straight(attributes)?.into(),
        "followspline" => follow_spline(attributes)?.into(),
        "texture" => texture(context, attributes)?.into(),
        "deletion" => Deletion::new(attributes.get_or("ml:Delay", DELETION_DELAY_MS)? as u64).into(),
        "collisionresponse" => collision_response(attributes)?.into(),
        "camerafps" => fps_camera(attributes)?.into(),
        "cameramaya" => orbit_camera(attributes)?.into(),
        _ => return Ok(None),
    }))
}

/// Irrlicht's files do not say what it collides with, so then it does nothing until it is given a world.
fn collision_response(attributes: &Attributes) -> Result<CollisionResponse> {
    let body = CollisionResponse::without_world(attributes.get_or("Radius", vec3(30.0, 60.0, 30.0))?)
        .with_gravity(attributes.get_or("Gravity", vec3(0.0, -10.0, 0.0))? * GRAVITY_FRAMES_PER_SECOND)
        .with_offset(attributes.get_or("Translation", ZERO)?);
    let step_height = attributes.get_or("ml:StepHeight", body.gait.step_height as f32)?;
    let jump_speed = attributes.get_or("ml:JumpSpeed", body.jump_speed)?;
    Ok(body.with_step_height(step_height).with_jump_speed(jump_speed))
}

fn fly_circle(attributes: &Attributes) -> Result<FlyCircle> {
    let radius = attributes.get_or("Radius", 100.0)?;
    let second_radius = attributes.get::<f32>("RadiusEllipsoid")?.filter(|&radius| radius != 0.0);
    let circle = FlyCircle::ellipse(attributes.get_or("Center", ZERO)?, radius, second_radius.unwrap_or(radius))
        .with_radians_per_ms(attributes.get_or("Speed", 0.001)?)
        .with_axis(attributes.get_or("Direction", ZERO)?)
        .with_start(attributes.get_or("ml:Start", 0.0)?);
    let [first, second] = circle.spokes();
    Ok(circle.with_spokes([attributes.get_or("ml:FirstSpoke", first)?, attributes.get_or("ml:SecondSpoke", second)?]))
}

fn fly_straight(attributes: &Attributes) -> Result<FlyStraight> {
    let playback = match (attributes.get_or("Loop", false)?, attributes.get_or("PingPong", false)?) {
        (false, false) => Playback::OnceAndHold,
        (false, true) => Playback::PingPongAndHold,
        (true, false) => Playback::Loop,
        (true, true) => Playback::PingPong,
    };
    let (start, end) = (attributes.get_or("Start", ZERO)?, attributes.get_or("End", ZERO)?);
    Ok(FlyStraight::new(start, end, attributes.get_or("TimeForWay", 10_000.0f64)? as u64)
        .with_playback(own_playback(attributes, playback)))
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
        .with_playback(own_playback(attributes, playback)))
}

fn texture(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TextureAnimation> {
    let paths = attributes.numbered::<String>("Texture")?;
    let textures = paths.iter().filter(|path| !path.is_empty()).map(|path| context.texture(path));
    let playback = if attributes.get_or("Loop", true)? { Playback::Loop } else { Playback::OnceAndHold };
    let frame_ms = attributes.get_or("TimePerFrame", 250.0f64)? as u64;
    Ok(TextureAnimation::new(textures.collect::<Result<Vec<_>>>()?, frame_ms)
        .with_playback(own_playback(attributes, playback)))
}

/// Irrlicht's attributes, which gave `plain`, cannot tell all the ways apart.
fn own_playback(attributes: &Attributes, plain: Playback) -> Playback {
    attributes.choice("ml:Playback", &PLAYBACKS).unwrap_or(plain)
}

fn fps_camera(attributes: &Attributes) -> Result<FpsCamera> {
    let mut controls = FpsCamera::new(attributes.get_or("ml:Speed", FPS_UNITS_PER_SECOND)?);
    controls.degrees_per_pixel = attributes.get_or("ml:TurnSpeed", controls.degrees_per_pixel)?;
    controls.stays_level = attributes.get_or("ml:StaysLevel", false)?;
    attributes.get("ml:Keys")?.into_iter().for_each(|KeyMap(keys)| controls.keys = keys);
    Ok(controls)
}

fn orbit_camera(attributes: &Attributes) -> Result<OrbitCamera> {
    let controls = OrbitCamera::new().with_spin(attributes.get_or("ml:Spin", 0.0)?);
    let (least, most) = controls.distance_limits;
    let (least, most) = (attributes.get_or("ml:LeastDistance", least)?, attributes.get_or("ml:MostDistance", most)?);
    Ok(controls.with_distance_limits(least, most))
}
