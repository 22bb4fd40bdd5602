//! Actions that take one property straight from a value to another.

use cgmath::{ElementWise, VectorSpace, Zero};

use super::{Action, IAction, Moment, cloned_action};
use crate::base::{Color, IntoVec2, IntoVec3, Vec3, vec3};
use crate::scene::SceneNode;

/// A property of a node, as up to three numbers.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    pub(crate) get: fn(&SceneNode) -> Vec3,
    pub(crate) set: fn(&SceneNode, Vec3),
}

const ROTATION: Channel = Channel { get: SceneNode::rotation, set: |node, value| node.set_rotation(value) };
const ANGLE: Channel = Channel { get: |node| vec3(node.angle(), 0.0, 0.0), set: |node, value| node.set_angle(value.x) };
const SCALE: Channel = Channel { get: SceneNode::scale, set: |node, value| node.set_scale(value) };
const SKEW: Channel =
    Channel { get: |node| node.skew().extend(0.0), set: |node, value| node.set_skew(value.truncate()) };
const SIZE: Channel =
    Channel { get: |node| node.content_size().extend(0.0), set: |node, value| node.set_content_size(value.truncate()) };
const OPACITY: Channel =
    Channel { get: |node| vec3(node.opacity(), 0.0, 0.0), set: |node, value| node.set_opacity(value.x) };
const TINT: Channel = Channel {
    get: |node| node.tint().to_rgb().into(),
    set: |node, value| node.set_tint(Color::rgb(value.x, value.y, value.z)),
};

impl Action {
    /// Turns about Z by so many degrees, anticlockwise.
    pub fn rotate_by(duration_ms: u64, degrees: f32) -> Self {
        Self::rotate_by_3d(duration_ms, [0.0, 0.0, degrees])
    }

    /// Turns about Z to an angle, the shorter way round.
    pub fn rotate_to(duration_ms: u64, degrees: f32) -> Self {
        Tween::action(duration_ms, ANGLE, Aim::TurnTo(vec3(degrees, 0.0, 0.0)))
    }

    /// Adds to each Euler angle.
    pub fn rotate_by_3d(duration_ms: u64, degrees: impl IntoVec3) -> Self {
        Tween::action(duration_ms, ROTATION, Aim::TurnBy(degrees.into_vec3()))
    }

    /// Takes each Euler angle to a value, the shorter way round.
    pub fn rotate_to_3d(duration_ms: u64, degrees: impl IntoVec3) -> Self {
        Tween::action(duration_ms, ROTATION, Aim::TurnTo(degrees.into_vec3()))
    }

    /// Multiplies the scale. Two numbers leave z as it is.
    pub fn scale_by(duration_ms: u64, factors: impl IntoVec3) -> Self {
        Tween::action(duration_ms, SCALE, Aim::Times(factors.into_vec3_or(1.0)))
    }

    /// Takes the scale to a value. Two numbers mean z = 1.
    pub fn scale_to(duration_ms: u64, scale: impl IntoVec3) -> Self {
        Self::channel_to(duration_ms, SCALE, scale.into_vec3_or(1.0))
    }

    /// Adds to the skew.
    pub fn skew_by(duration_ms: u64, degrees: impl IntoVec2) -> Self {
        Tween::action(duration_ms, SKEW, Aim::By(degrees.into_vec2().extend(0.0)))
    }

    /// Takes the skew to a value.
    pub fn skew_to(duration_ms: u64, degrees: impl IntoVec2) -> Self {
        Self::channel_to(duration_ms, SKEW, degrees.into_vec2().extend(0.0))
    }

    /// Adds to the content size.
    pub fn resize_by(duration_ms: u64, change: impl IntoVec2) -> Self {
        Tween::action(duration_ms, SIZE, Aim::By(change.into_vec2().extend(0.0)))
    }

    /// Takes the content size to a value.
    pub fn resize_to(duration_ms: u64, size: impl IntoVec2) -> Self {
        Self::channel_to(duration_ms, SIZE, size.into_vec2().extend(0.0))
    }

    /// Adds to the tint's red, green and blue, each of which goes from 0 to 1.
    pub fn tint_by(duration_ms: u64, change: [f32; 3]) -> Self {
        Tween::action(duration_ms, TINT, Aim::By(change.into()))
    }

    /// Takes the tint to a colour.
    pub fn tint_to(duration_ms: u64, tint: Color) -> Self {
        Self::channel_to(duration_ms, TINT, tint.to_rgb().into())
    }

    /// Takes the opacity to a value from 0 to 1.
    pub fn fade_to(duration_ms: u64, opacity: f32) -> Self {
        Self::channel_to(duration_ms, OPACITY, vec3(opacity, 0.0, 0.0))
    }

    /// Takes the opacity to 1. Reversed, it fades out.
    pub fn fade_in(duration_ms: u64) -> Self {
        Tween::action(duration_ms, OPACITY, Aim::ToEnd(true))
    }

    /// Takes the opacity to 0. Reversed, it fades in.
    pub fn fade_out(duration_ms: u64) -> Self {
        Tween::action(duration_ms, OPACITY, Aim::ToEnd(false))
    }

    /// Gives `apply` each value on the way from one number, vector, colour or other [`Tweenable`] to another.
    #[doc(alias = "ActionFloat")]
    pub fn tween<T>(duration_ms: u64, from: T, to: T, apply: impl FnMut(&SceneNode, T) + Clone + 'static) -> Self
    where
        T: Tweenable,
    {
        Self::new(AnyTween { duration_ms: duration_ms as f64, ends: [from, to], apply })
    }

    /// Does nothing for a while.
    #[doc(alias = "DelayTime")]
    pub fn delay(duration_ms: u64) -> Self {
        Self::wait(duration_ms as f64)
    }

    /// Has the node hidden for the first half of each of so many beats, and then as it was.
    pub fn blink(duration_ms: u64, beats: u32) -> Self {
        Self::new(Blink { duration_ms, beats, was_visible: true })
    }

    pub(super) fn wait(duration_ms: f64) -> Self {
        Self::new(AnyTween { duration_ms, ends: [0.0; 2], apply: |_: &SceneNode, _| {} })
    }

    pub(crate) fn channel_to(duration_ms: u64, channel: Channel, value: Vec3) -> Self {
        Tween::action(duration_ms, channel, Aim::To(value))
    }
}

/// A value that [`Action::tween`] can take from one end to another.
pub trait Tweenable: Clone + 'static {
    /// The value `amount` of the way to `other`.
    fn tween(&self, other: &Self, amount: f32) -> Self;
}

macro_rules! tweenable {
    ($($kind:ty: $mix:expr;)*) => {$(
        impl Tweenable for $kind {
            fn tween(&self, other: &Self, amount: f32) -> Self {
                $mix(*self, *other, amount)
            }
        }
    )*};
}

tweenable! {
    f32: |from, to, amount| from + (to - from) * amount;
    crate::base::Vec2: VectorSpace::lerp;
    Vec3: VectorSpace::lerp;
    crate::base::Quat: crate::base::Quat::slerp;
    crate::base::Transform: crate::base::Transform::interpolate;
    Color: Color::lerp;
}

#[derive(Clone, Copy)]
enum Aim {
    By(Vec3),
    TurnBy(Vec3),
    Times(Vec3),
    To(Vec3),
    TurnTo(Vec3),
    /// 1 or 0.
    ToEnd(bool),
}

#[derive(Clone)]
struct Tween {
    duration_ms: u64,
    channel: Channel,
    aim: Aim,
    start: Vec3,
    /// The property as it was left. What differs from this was done by others.
    last: Vec3,
}

impl Tween {
    fn action(duration_ms: u64, channel: Channel, aim: Aim) -> Action {
        Action::new(Self { duration_ms, channel, aim, start: Vec3::zero(), last: Vec3::zero() })
    }
}

impl IAction for Tween {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.last = (self.channel.get)(node);
        self.start = match self.aim {
            // Or else an endless spin would outgrow an f32.
            Aim::TurnBy(_) => self.last.map(|angle| if angle.abs() > 1440.0 { angle % 360.0 } else { angle }),
            Aim::TurnTo(_) => self.last % 360.0,
            _ => self.last,
        };
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let (now, t) = ((self.channel.get)(moment.node), moment.progress());
        let value = match self.aim {
            Aim::By(change) | Aim::TurnBy(change) => {
                self.start += now - self.last;
                self.start + change * t
            }
            Aim::Times(factors) => {
                self.start.mul_assign_element_wise(
                    now.zip(self.last, |now, last| if last == 0.0 { 1.0 } else { now / last }),
                );
                self.start.lerp(self.start.mul_element_wise(factors), t)
            }
            Aim::To(end) => self.start * (1.0 - t) + end * t,
            Aim::ToEnd(is_one) => self.start * (1.0 - t) + Vec3::unit_x() * (f32::from(is_one) * t),
            Aim::TurnTo(end) => {
                self.start
                    + (end - self.start)
                        .map(|way| if way.abs() > 180.0 { way - 360.0 * (way / 360.0).round() } else { way })
                        * t
            }
        };
        (self.channel.set)(moment.node, value);
        self.last = (self.channel.get)(moment.node);
    }

    fn reversed(&self) -> Option<Action> {
        let aim = match self.aim {
            Aim::By(change) => Aim::By(-change),
            Aim::TurnBy(change) => Aim::TurnBy(-change),
            Aim::Times(factors) if factors.x * factors.y * factors.z != 0.0 => Aim::Times(factors.map(f32::recip)),
            Aim::ToEnd(is_one) => Aim::ToEnd(!is_one),
            Aim::Times(_) | Aim::To(_) | Aim::TurnTo(_) => return None,
        };
        Some(Self::action(self.duration_ms, self.channel, aim))
    }

    cloned_action!();
}

#[derive(Clone)]
struct AnyTween<T, F> {
    duration_ms: f64,
    ends: [T; 2],
    apply: F,
}

impl<T: Tweenable, F: FnMut(&SceneNode, T) + Clone + 'static> IAction for AnyTween<T, F> {
    fn duration_ms(&self) -> f64 {
        self.duration_ms
    }

    fn update(&mut self, moment: &Moment<'_>) {
        (self.apply)(moment.node, self.ends[0].tween(&self.ends[1], moment.progress()));
    }

    fn reversed(&self) -> Option<Action> {
        let [from, to] = self.ends.clone();
        Some(Action::new(Self { ends: [to, from], ..self.clone() }))
    }

    cloned_action!();
}

#[derive(Clone)]
struct Blink {
    duration_ms: u64,
    beats: u32,
    was_visible: bool,
}

impl IAction for Blink {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.was_visible = node.is_visible();
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let is_over = moment.is_undone || moment.progress >= 1.0;
        moment.node.set_visible_by_action(if is_over {
            self.was_visible
        } else {
            (moment.progress * f64::from(self.beats)).fract() > 0.5
        });
    }

    fn stop(&mut self, node: &SceneNode) {
        node.set_visible_by_action(self.was_visible);
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(self.clone()))
    }

    cloned_action!();
}
