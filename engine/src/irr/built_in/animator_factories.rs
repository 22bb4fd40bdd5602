//! The factories of the built-in animator types. As in Irrlicht, an animator that has finished holds its node in place.

use super::key_map::KeyMap;
use super::node_factories::FPS_UNITS_PER_SECOND;
use super::{game_animators, ik, keyframes};
use crate::animators::{
    CollisionResponse, Deletion, FlyCircle, FlyStraight, FollowSpline, FpsCamera, OrbitCamera, Playback, Rotation,
    TextureAnimation,
};
use crate::base::{Result, Vec3, vec3};
use crate::irr::{Attributes, LoadContext};
use crate::nodes::RootMotionAnimator;
use crate::scene::Animator;

/// Irrlicht does not save the delay, and loads every deletion with this one.
const DELETION_DELAY_MS: f64 = 5000.0;

/// Irrlicht adds the falling speed to the position once a frame, so its gravity depends on the frame rate. Conversions
/// assume this rate.
pub(crate) const GRAVITY_FRAMES_PER_SECOND: f32 = 60.0;

/// Irrlicht's rotation rate is in degrees per 10 ms.
pub(crate) const ROTATION_STEPS_PER_SECOND: f32 = 100.0;

pub(crate) const PLAYBACKS: [(&str, Playback); 6] = [
    ("Once", Playback::Once),
    ("OnceAndHold", Playback::OnceAndHold),
    ("Loop", Playback::Loop),
    ("PingPongOnce", Playback::PingPongOnce),
    ("PingPongAndHold", Playback::PingPongAndHold),
    ("PingPong", Playback::PingPong),
];

const ZERO: Vec3 = vec3(0.0, 0.0, 0.0);

/// Creates an animator of the built-in `type_name`, which must be in lower case. Returns `None` for any other type.
pub(crate) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<Animator>> {
    Ok(Some(match type_name {
        "rotation" => Rotation::new(attributes.get_or("Rotation", ZERO)? * ROTATION_STEPS_PER_SECOND).into(),
        "flycircle" => fly_circle(attributes)?.into(),
        "flystraight" => fly_straight(attributes)?.into(),
        "followspline" => follow_spline(attributes)?.into(),
        "texture" => texture(context, attributes)?.into(),
        "deletion" => Deletion::new(attributes.get_or("ml:Delay", DELETION_DELAY_MS)? as u64).into(),
        "collisionresponse" => collision_response(attributes)?.into(),
        "camerafps" => fps_camera(attributes)?.into(),
        "cameramaya" => orbit_camera(attributes)?.into(),
        "ml:keyframes" => keyframes::load(context, attributes)?.into(),
        "ml:spring" => game_animators::load_spring(context, attributes)?.into(),
        "ml:follow" => game_animators::load_follow(context, attributes)?.into(),
        "ml:lookat" => game_animators::load_look_at(context, attributes)?.into(),
        "ml:followcamera" => game_animators::load_follow_camera(context, attributes)?.into(),
        "ml:shake" => game_animators::load_shake(attributes)?.into(),
        "ml:followpath" => game_animators::load_follow_path(attributes)?.into(),
        "ml:twoboneik" => ik::load_two_bone(context, attributes)?.into(),
        "ml:jointlookat" => ik::load_joint_look_at(context, attributes)?.into(),
        "ml:footplacement" => ik::load_foot_placement(context, attributes)?.into(),
        "ml:rootmotion" => RootMotionAnimator.into(),
        _ => return Ok(None),
    }))
}

/// Creates the animator without a world, because Irrlicht's files do not name one. It does nothing until it gets a
/// world, from `ml:World` or from the program.
fn collision_response(attributes: &Attributes) -> Result<CollisionResponse> {
    let body = CollisionResponse::without_world(attributes.get_or("Radius", vec3(30.0, 60.0, 30.0))?)
        .with_gravity(attributes.get_or("Gravity", vec3(0.0, -10.0, 0.0))? * GRAVITY_FRAMES_PER_SECOND)
        .with_offset(attributes.get_or("Translation", ZERO)?);
    let step_height = attributes.get_or("ml:StepHeight", body.settings.step_height())?;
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
    let [first, second] = circle.semi_axes();
    Ok(circle
        .with_semi_axes([attributes.get_or("ml:FirstSpoke", first)?, attributes.get_or("ml:SecondSpoke", second)?]))
}

fn fly_straight(attributes: &Attributes) -> Result<FlyStraight> {
    let playback = match (attributes.get_or("Loop", false)?, attributes.get_or("PingPong", false)?) {
        (false, false) => Playback::OnceAndHold,
        (false, true) => Playback::PingPongAndHold,
        (true, false) => Playback::Loop,
        (true, true) => Playback::PingPong,
    };
    let start = attributes.get_or("Start", ZERO)?;
    let end = attributes.get_or("End", ZERO)?;
    Ok(FlyStraight::new(start, end, attributes.get_or("TimeForWay", 10_000.0f64)? as u64)
        .with_playback(read_playback(attributes, playback)))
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
        .with_playback(read_playback(attributes, playback)))
}

fn texture(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TextureAnimation> {
    let paths = attributes.numbered::<String>("Texture")?;
    let textures = paths.iter().filter(|path| !path.is_empty()).map(|path| context.texture(path));
    let playback = if attributes.get_or("Loop", true)? { Playback::Loop } else { Playback::OnceAndHold };
    let frame_ms = attributes.get_or("TimePerFrame", 250.0f64)? as u64;
    Ok(TextureAnimation::new(textures.collect::<Result<Vec<_>>>()?, frame_ms)
        .with_playback(read_playback(attributes, playback)))
}

/// The mode in `ml:Playback`, or else `irrlicht_playback`. Irrlicht's `Loop` and `PingPong` cannot express every mode.
fn read_playback(attributes: &Attributes, irrlicht_playback: Playback) -> Playback {
    attributes.choice("ml:Playback", &PLAYBACKS).unwrap_or(irrlicht_playback)
}

fn fps_camera(attributes: &Attributes) -> Result<FpsCamera> {
    let mut controls = FpsCamera::new(attributes.get_or("ml:Speed", FPS_UNITS_PER_SECOND)?);
    controls.degrees_per_pixel = attributes.get_or("ml:TurnSpeed", controls.degrees_per_pixel)?;
    controls.stays_level = attributes.get_or("ml:StaysLevel", false)?;
    attributes.apply("ml:Keys", |KeyMap(keys)| controls.keys = keys)?;
    controls.stick_degrees_per_second = attributes.get_or("ml:StickTurnSpeed", controls.stick_degrees_per_second)?;
    controls.uses_gamepads = attributes.get_or("ml:UsesGamepads", true)?;
    controls.gamepad_id = u32::try_from(attributes.get_or("ml:Gamepad", -1_i32)?).ok();
    Ok(controls)
}

fn orbit_camera(attributes: &Attributes) -> Result<OrbitCamera> {
    let controls = OrbitCamera::new().with_spin(attributes.get_or("ml:Spin", 0.0)?);
    let min = attributes.get_or("ml:LeastDistance", controls.min_distance)?;
    let max = attributes.get_or("ml:MostDistance", controls.max_distance)?;
    Ok(controls.with_distance_limits(min, max))
}
