//! Loading and saving the animators that track a target, `Shake` and `FollowPath`.

use super::animator_factories::PLAYBACKS;
use crate::animators::{
    AngleRange, Damping, Follow, FollowCamera, FollowPath, LookAt, PathFacing, Playback, Shake, Spring, Tracker,
    TrackingTarget, Walls,
};
use crate::base::{Result, Vec3, vec3};
use crate::collision::to_f32;
use crate::irr::{Attributes, LoadContext, SaveContext};

const ZERO: Vec3 = vec3(0.0, 0.0, 0.0);

const FACINGS: [(&str, PathFacing); 4] = [
    ("Forward", PathFacing::Forward),
    ("Upright", PathFacing::Upright),
    ("Forward2d", PathFacing::Forward2d),
    ("Unchanged", PathFacing::Unchanged),
];

#[derive(Clone, Copy, PartialEq)]
enum WallsChoice {
    None,
    WholeScene,
    UnderNode,
}

const WALLS: [(&str, WallsChoice); 3] =
    [("None", WallsChoice::None), ("WholeScene", WallsChoice::WholeScene), ("UnderNode", WallsChoice::UnderNode)];

fn save_tracker(context: &SaveContext<'_>, tracker: &Tracker, attributes: &mut Attributes) -> Result<()> {
    match &tracker.target {
        Some(TrackingTarget::Point(point)) => attributes.set("ml:Target", *point),
        Some(TrackingTarget::Node(node)) => context.set_node_reference(attributes, "ml:TargetNode", node)?,
        None => {}
    }
    attributes.set_unless_default("ml:Offset", tracker.offset, ZERO);
    attributes.set_unless_default("ml:LocalOffset", tracker.local_offset, ZERO);
    Ok(())
}

fn load_target(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TrackingTarget> {
    Ok(match attributes.get("ml:Target")? {
        Some(point) => TrackingTarget::Point(point),
        None => TrackingTarget::Node(context.node_reference(attributes, "ml:TargetNode")?),
    })
}

fn load_offsets(tracker: &mut Tracker, attributes: &Attributes) -> Result<()> {
    tracker.offset = attributes.get_or("ml:Offset", ZERO)?;
    tracker.local_offset = attributes.get_or("ml:LocalOffset", ZERO)?;
    Ok(())
}

fn load_damping(attributes: &Attributes, name: &str) -> Result<Option<Damping>> {
    Ok(attributes.unsigned(name)?.map(|half_life_ms| Damping { half_life_ms }))
}

pub(super) fn save_spring(context: &SaveContext<'_>, spring: &Spring, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Frequency", spring.oscillator.hertz as f32);
    attributes.set("ml:DampingRatio", spring.oscillator.damping_ratio as f32);
    save_tracker(context, &spring.tracker, attributes)
}

pub(super) fn load_spring(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Spring> {
    let mut spring = Spring::new(load_target(context, attributes)?);
    load_offsets(&mut spring.tracker, attributes)?;
    let hertz = attributes.get_or("ml:Frequency", spring.oscillator.hertz as f32)?;
    let ratio = attributes.get_or("ml:DampingRatio", spring.oscillator.damping_ratio as f32)?;
    Ok(spring.with_frequency(hertz).with_damping_ratio(ratio))
}

pub(super) fn save_follow(context: &SaveContext<'_>, follow: &Follow, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:HalfLife", follow.damping.half_life_ms);
    save_tracker(context, &follow.tracker, attributes)
}

pub(super) fn load_follow(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Follow> {
    let mut follow = Follow::new(load_target(context, attributes)?);
    load_offsets(&mut follow.tracker, attributes)?;
    Ok(follow.with_damping(attributes.unsigned("ml:HalfLife")?.unwrap_or(0)))
}

pub(super) fn save_look_at(context: &SaveContext<'_>, look_at: &LookAt, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:HalfLife", look_at.damping.half_life_ms);
    for (angle, limits) in [("Yaw", look_at.yaw_limits), ("Pitch", look_at.pitch_limits)] {
        if let Some(AngleRange { min, max }) = limits {
            attributes.set(&format!("ml:Min{angle}"), min as f32);
            attributes.set(&format!("ml:Max{angle}"), max as f32);
        }
    }
    save_tracker(context, &look_at.tracker, attributes)
}

pub(super) fn load_look_at(context: &LoadContext<'_>, attributes: &Attributes) -> Result<LookAt> {
    let mut look_at = LookAt::new(load_target(context, attributes)?);
    load_offsets(&mut look_at.tracker, attributes)?;
    if let Some(min) = attributes.get("ml:MinYaw")? {
        look_at = look_at.with_yaw_limits(min, attributes.require("ml:MaxYaw")?);
    }
    if let Some(min) = attributes.get("ml:MinPitch")? {
        look_at = look_at.with_pitch_limits(min, attributes.require("ml:MaxPitch")?);
    }
    Ok(look_at.with_damping(attributes.unsigned("ml:HalfLife")?.unwrap_or(0)))
}

pub(super) fn save_follow_camera(
    context: &SaveContext<'_>,
    camera: &FollowCamera,
    attributes: &mut Attributes,
) -> Result<()> {
    attributes.set("ml:Distance", camera.distance);
    if let Some(degrees) = camera.yaw_degrees {
        attributes.set("ml:Yaw", degrees);
    }
    attributes.set("ml:Pitch", camera.pitch_degrees);
    attributes.set("ml:MinPitch", camera.min_pitch_degrees);
    attributes.set("ml:MaxPitch", camera.max_pitch_degrees);
    attributes.set("ml:HalfLife", camera.pivot_damping.half_life_ms);
    if let Some(damping) = camera.turn_damping {
        attributes.set("ml:TurnHalfLife", damping.half_life_ms);
    }
    attributes.set("ml:ArmHalfLife", camera.arm_damping.half_life_ms);
    attributes.set("ml:Radius", camera.radius);
    attributes.set("ml:TurnSpeed", camera.degrees_per_pixel);
    let walls = match &camera.walls {
        Walls::None => WallsChoice::None,
        Walls::WholeScene => WallsChoice::WholeScene,
        Walls::Under(world) => {
            context.set_node_reference(attributes, "ml:WallsNode", world)?;
            WallsChoice::UnderNode
        }
    };
    attributes.set_choice("ml:Walls", &WALLS, walls);
    save_tracker(context, &camera.tracker, attributes)
}

pub(super) fn load_follow_camera(context: &LoadContext<'_>, attributes: &Attributes) -> Result<FollowCamera> {
    let mut camera = FollowCamera::new(load_target(context, attributes)?, attributes.require("ml:Distance")?);
    load_offsets(&mut camera.tracker, attributes)?;
    camera.yaw_degrees = attributes.get("ml:Yaw")?;
    attributes.apply("ml:Pitch", |degrees| camera.pitch_degrees = degrees)?;
    attributes.apply("ml:MinPitch", |degrees| camera.min_pitch_degrees = degrees)?;
    attributes.apply("ml:MaxPitch", |degrees| camera.max_pitch_degrees = degrees)?;
    camera.pivot_damping = load_damping(attributes, "ml:HalfLife")?.unwrap_or(camera.pivot_damping);
    camera.turn_damping = load_damping(attributes, "ml:TurnHalfLife")?;
    camera.arm_damping = load_damping(attributes, "ml:ArmHalfLife")?.unwrap_or(camera.arm_damping);
    attributes.apply("ml:Radius", |radius| camera.radius = radius)?;
    attributes.apply("ml:TurnSpeed", |degrees| camera.degrees_per_pixel = degrees)?;
    camera.walls = match attributes.known_choice("ml:Walls", &WALLS)? {
        Some(WallsChoice::None) => Walls::None,
        Some(WallsChoice::WholeScene) | None => Walls::WholeScene,
        Some(WallsChoice::UnderNode) => Walls::Under(context.node_reference(attributes, "ml:WallsNode")?),
    };
    Ok(camera)
}

pub(super) fn save_shake(_: &SaveContext<'_>, shake: &Shake, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Amplitude", shake.amplitude.position);
    attributes.set("ml:RotationAmplitude", shake.amplitude.degrees);
    if let Some(duration_ms) = shake.duration_ms {
        attributes.set("ml:Duration", duration_ms);
    }
    attributes.set("ml:Frequency", shake.hertz);
    attributes.set("ml:Decay", shake.decay_exponent);
    attributes.set("ml:Seed", shake.seed);
    Ok(())
}

pub(super) fn load_shake(attributes: &Attributes) -> Result<Shake> {
    let mut shake = Shake::endless(0.0)
        .with_amplitude(attributes.get_or("ml:Amplitude", ZERO)?)
        .with_rotation(attributes.get_or("ml:RotationAmplitude", ZERO)?)
        .with_seed(attributes.unsigned("ml:Seed")?.unwrap_or(0));
    shake.duration_ms = attributes.unsigned("ml:Duration")?;
    let hertz = attributes.get_or("ml:Frequency", shake.hertz)?;
    let decay = attributes.get_or("ml:Decay", shake.decay_exponent)?;
    Ok(shake.with_frequency(hertz).with_decay(decay))
}

pub(super) fn save_follow_path(_: &SaveContext<'_>, path: &FollowPath, attributes: &mut Attributes) -> Result<()> {
    attributes.set("ml:Speed", path.units_per_second);
    attributes.set("ml:Closed", path.is_closed);
    attributes.set("ml:Smooth", path.is_smooth);
    attributes.set("ml:StartDistance", path.start_distance);
    attributes.set_choice("ml:Playback", &PLAYBACKS, path.playback);
    attributes.set_choice("ml:Facing", &FACINGS, path.facing);
    for (&point, number) in path.points.iter().zip(1..) {
        attributes.append(&format!("ml:Point{number}"), to_f32(point));
    }
    Ok(())
}

pub(super) fn load_follow_path(attributes: &Attributes) -> Result<FollowPath> {
    let points = attributes.numbered::<Vec3>("ml:Point")?;
    let speed = attributes.require("ml:Speed")?;
    let is_closed = attributes.get_or("ml:Closed", false)?;
    let path = if is_closed { FollowPath::closed(points, speed) } else { FollowPath::new(points, speed) };
    let path = if attributes.get_or("ml:Smooth", true)? { path } else { path.with_straight_segments() };
    Ok(path
        .with_start_distance(attributes.get_or("ml:StartDistance", 0.0)?)
        .with_playback(attributes.known_choice("ml:Playback", &PLAYBACKS)?.unwrap_or(Playback::Once))
        .with_facing(attributes.known_choice("ml:Facing", &FACINGS)?.unwrap_or(PathFacing::Forward)))
}
