//! Tweens: actions that interpolate one property from one value to another.

use cgmath::{ElementWise, VectorSpace, Zero};

use super::{Action, IAction, Moment, cloned_action};
use crate::animation::Tweenable;
use crate::base::{Color, IntoVec2, IntoVec3, Vec2, Vec3, vec3};
use crate::scene::{Property, SceneNode};

impl Action {
    /// Rotates the node about Z by `degrees`, anticlockwise.
    pub fn rotate_by(duration_ms: u64, degrees: f32) -> Self {
        Self::rotate_by_3d(duration_ms, [0.0, 0.0, degrees])
    }

    /// Rotates the node about Z to the angle `degrees`, the shorter way round.
    pub fn rotate_to(duration_ms: u64, degrees: f32) -> Self {
        Tween::action(duration_ms, Property::ANGLE, Goal::TurnTo(vec3(degrees, 0.0, 0.0)))
    }

    /// Adds to each Euler angle.
    pub fn rotate_by_3d(duration_ms: u64, degrees: impl IntoVec3) -> Self {
        Tween::action(duration_ms, Property::ROTATION, Goal::TurnBy(degrees.into_vec3()))
    }

    /// Takes each Euler angle to a value, the shorter way round.
    pub fn rotate_to_3d(duration_ms: u64, degrees: impl IntoVec3) -> Self {
        Tween::action(duration_ms, Property::ROTATION, Goal::TurnTo(degrees.into_vec3()))
    }

    /// Multiplies the scale. Two numbers leave z as it is.
    pub fn scale_by(duration_ms: u64, factors: impl IntoVec3) -> Self {
        Tween::action(duration_ms, Property::SCALE, Goal::Times(factors.into_vec3_or(1.0)))
    }

    /// Takes the scale to a value. Two numbers mean z = 1.
    pub fn scale_to(duration_ms: u64, scale: impl IntoVec3) -> Self {
        Self::tween_to(duration_ms, Property::SCALE, scale.into_vec3_or(1.0))
    }

    /// Adds to the skew.
    pub fn skew_by(duration_ms: u64, degrees: impl IntoVec2) -> Self {
        Tween::action(duration_ms, Property::SKEW, Goal::By(degrees.into_vec2().extend(0.0)))
    }

    /// Takes the skew to a value.
    pub fn skew_to(duration_ms: u64, degrees: impl IntoVec2) -> Self {
        Self::tween_to(duration_ms, Property::SKEW, degrees.into_vec2())
    }

    /// Adds to the content size.
    pub fn resize_by(duration_ms: u64, change: impl IntoVec2) -> Self {
        Tween::action(duration_ms, Property::CONTENT_SIZE, Goal::By(change.into_vec2().extend(0.0)))
    }

    /// Takes the content size to a value.
    pub fn resize_to(duration_ms: u64, size: impl IntoVec2) -> Self {
        Self::tween_to(duration_ms, Property::CONTENT_SIZE, size.into_vec2())
    }

    /// Adds to the tint's red, green and blue, each of which goes from 0 to 1.
    pub fn tint_by(duration_ms: u64, change: [f32; 3]) -> Self {
        Tween::action(duration_ms, Property::TINT, Goal::By(change.into()))
    }

    /// Takes the tint to a colour.
    pub fn tint_to(duration_ms: u64, tint: Color) -> Self {
        Self::tween_to(duration_ms, Property::TINT, tint)
    }

    /// Takes the opacity to a value from 0 to 1.
    pub fn fade_to(duration_ms: u64, opacity: f32) -> Self {
        Self::tween_to(duration_ms, Property::OPACITY, opacity)
    }

    /// Takes the opacity to 1. Reversed, it fades out.
    pub fn fade_in(duration_ms: u64) -> Self {
        Tween::action(duration_ms, Property::OPACITY, Goal::Fade { is_in: true })
    }

    /// Takes the opacity to 0. Reversed, it fades in.
    pub fn fade_out(duration_ms: u64) -> Self {
        Tween::action(duration_ms, Property::OPACITY, Goal::Fade { is_in: false })
    }

    /// Takes any [`Property`] from the value that it has when the action starts to `value`. On a node that lacks the
    /// property, the action takes the same time and changes nothing.
    pub fn tween_to<T: Tweenable>(duration_ms: u64, property: Property<T>, value: T) -> Self {
        Self::new(TweenTo { duration_ms, property, start: None, end: value })
    }

    /// Calls `apply` in each frame with a value between `from` and `to`: a number, a vector, a colour or any other
    /// [`Tweenable`].
    #[doc(alias = "ActionFloat")]
    pub fn tween<T>(duration_ms: u64, from: T, to: T, apply: impl FnMut(&SceneNode, T) + Clone + 'static) -> Self
    where
        T: Tweenable,
    {
        Self::new(CustomTween { duration_ms: duration_ms as f64, from, to, apply })
    }

    /// Does nothing for `duration_ms`.
    #[doc(alias = "DelayTime")]
    pub fn delay(duration_ms: u64) -> Self {
        Self::wait(duration_ms as f64)
    }

    /// Hides the node for the first half of each of `beats` equal intervals, and then restores its visibility.
    pub fn blink(duration_ms: u64, beats: u32) -> Self {
        Self::new(Blink { duration_ms, beats, was_visible: true })
    }

    /// As `delay`, for a duration that need not be a whole number.
    pub(super) fn wait(duration_ms: f64) -> Self {
        Self::new(CustomTween { duration_ms, from: 0.0, to: 0.0, apply: |_: &SceneNode, _| {} })
    }
}

/// A tween of a property to a fixed value.
#[derive(Clone)]
struct TweenTo<T> {
    duration_ms: u64,
    property: Property<T>,
    /// `None` until the action starts, and on a node that lacks the property.
    start: Option<T>,
    end: T,
}

impl<T: Tweenable> IAction for TweenTo<T> {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.start = self.property.get(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let Some(start) = &self.start else { return };
        let progress = moment.progress();
        // The end is exact, whatever the rounding of `tween`.
        let value = if progress == 1.0 { self.end.clone() } else { start.tween(&self.end, progress) };
        self.property.set(moment.node(), value);
    }

    cloned_action!();
}

/// A property's value as up to three numbers, on which a [`Goal`] does its arithmetic.
trait Coordinates: Copy + 'static {
    fn to_vec3(self) -> Vec3;
    fn from_vec3(vector: Vec3) -> Self;
}

macro_rules! coordinates {
    ($($type:ty: |$value:ident| $to_vec3:expr, |$vector:ident| $from_vec3:expr;)*) => {$(
        impl Coordinates for $type {
            fn to_vec3(self) -> Vec3 {
                let $value = self;
                $to_vec3
            }

            fn from_vec3($vector: Vec3) -> Self {
                $from_vec3
            }
        }
    )*};
}

coordinates! {
    f32: |number| vec3(number, 0.0, 0.0), |vector| vector.x;
    Vec2: |vector| vector.extend(0.0), |vector| vector.truncate();
    Vec3: |vector| vector, |vector| vector;
    Color: |color| color.to_rgb().into(), |vector| Color::rgb(vector.x, vector.y, vector.z);
}

/// Where a tween takes its property.
#[derive(Clone, Copy)]
enum Goal {
    /// Adds to the value.
    By(Vec3),
    /// Adds to angles in degrees.
    TurnBy(Vec3),
    /// Multiplies the value.
    Times(Vec3),
    /// Goes to angles in degrees, the shorter way round.
    TurnTo(Vec3),
    /// Goes to 1 or to 0. Unlike a [`TweenTo`], this can be reversed.
    Fade { is_in: bool },
}

/// A relative rotation reduces a start angle beyond this to one turn, or an endless spin would lose `f32` precision.
const MAX_START_DEGREES: f32 = 1440.0;

/// A tween whose end depends on its start, or that can be reversed.
#[derive(Clone)]
struct Tween<T> {
    duration_ms: u64,
    property: Property<T>,
    goal: Goal,
    start: Vec3,
    /// The value that this tween last left. Any difference from it is a change by others, which a relative tween keeps.
    last: Vec3,
}

/// The angle that is equivalent to `degrees` and lies between -180 and 180.
fn shortest_turn(degrees: f32) -> f32 {
    if degrees.abs() > 180.0 { degrees - 360.0 * (degrees / 360.0).round() } else { degrees }
}

impl<T: Coordinates> Tween<T> {
    fn action(duration_ms: u64, property: Property<T>, goal: Goal) -> Action {
        Action::new(Self { duration_ms, property, goal, start: Vec3::zero(), last: Vec3::zero() })
    }

    fn value_on(&self, node: &SceneNode) -> Vec3 {
        self.property.get(node).map_or(Vec3::zero(), T::to_vec3)
    }
}

impl<T: Coordinates> IAction for Tween<T> {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.last = self.value_on(node);
        self.start = match self.goal {
            Goal::TurnBy(_) => {
                self.last.map(|angle| if angle.abs() > MAX_START_DEGREES { angle % 360.0 } else { angle })
            }
            Goal::TurnTo(_) => self.last % 360.0,
            _ => self.last,
        };
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let now = self.value_on(moment.node());
        let t = moment.progress();
        let value = match self.goal {
            Goal::By(change) | Goal::TurnBy(change) => {
                self.start += now - self.last;
                self.start + change * t
            }
            Goal::Times(factors) => {
                let scaled_by_others = now.zip(self.last, |now, last| if last == 0.0 { 1.0 } else { now / last });
                self.start.mul_assign_element_wise(scaled_by_others);
                self.start.lerp(self.start.mul_element_wise(factors), t)
            }
            Goal::Fade { is_in } => self.start * (1.0 - t) + Vec3::unit_x() * (f32::from(is_in) * t),
            Goal::TurnTo(end) => self.start + (end - self.start).map(shortest_turn) * t,
        };
        self.property.set(moment.node(), T::from_vec3(value));
        self.last = self.value_on(moment.node());
    }

    fn reversed(&self) -> Option<Action> {
        let goal = match self.goal {
            Goal::By(change) => Goal::By(-change),
            Goal::TurnBy(change) => Goal::TurnBy(-change),
            Goal::Times(factors) if factors.x * factors.y * factors.z != 0.0 => Goal::Times(factors.map(f32::recip)),
            Goal::Fade { is_in } => Goal::Fade { is_in: !is_in },
            Goal::Times(_) | Goal::TurnTo(_) => return None,
        };
        Some(Self::action(self.duration_ms, self.property.clone(), goal))
    }

    cloned_action!();
}

/// A tween that hands its value to a callback.
#[derive(Clone)]
struct CustomTween<T, F> {
    duration_ms: f64,
    from: T,
    to: T,
    apply: F,
}

impl<T: Tweenable, F: FnMut(&SceneNode, T) + Clone + 'static> IAction for CustomTween<T, F> {
    fn duration_ms(&self) -> f64 {
        self.duration_ms
    }

    fn update(&mut self, moment: &Moment<'_>) {
        (self.apply)(moment.node(), self.from.tween(&self.to, moment.progress()));
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(Self { from: self.to.clone(), to: self.from.clone(), ..self.clone() }))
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
        // In `f64`, because `Moment::progress` is too coarse for many beats.
        let progress = if self.duration_ms == 0 { 1.0 } else { moment.elapsed_ms() / self.duration_ms as f64 };
        let is_blinking = !moment.is_before_start() && progress < 1.0;
        let visible = if is_blinking { (progress * f64::from(self.beats)).fract() > 0.5 } else { self.was_visible };
        moment.node().set_visible_by_animator(visible);
    }

    fn stop(&mut self, node: &SceneNode) {
        node.set_visible_by_animator(self.was_visible);
    }

    fn reversed(&self) -> Option<Action> {
        Some(Action::new(self.clone()))
    }

    cloned_action!();
}
