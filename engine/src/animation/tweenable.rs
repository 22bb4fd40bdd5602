//! The values that can be interpolated, by tweens and between keyframes.

use cgmath::{InnerSpace, One, VectorSpace};

use crate::base::{Color, Handle, Quat, Transform, Vec2, Vec3};
use crate::video::{Texture, TextureMatrix};

/// A value that [`Keyframes`](super::Keyframes) and [`Action::tween`](crate::animators::Action::tween) can interpolate.
///
/// [`tween`](Self::tween) alone is enough for linear, eased and smooth keys.
#[doc(alias = "Animatable", alias = "Lerp")]
pub trait Tweenable: Clone + 'static {
    /// Interpolates from `self`, at an `amount` of 0, to `other`, at 1. Eases that overshoot, and smooth keys, pass
    /// amounts outside that range.
    fn tween(&self, other: &Self, amount: f32) -> Self;

    /// The sum of each value times its weight, which [cubic keys](super::Keyframe::cubic) need to apply their tangents.
    /// The default is `None`, for a type that cannot be added. The tangents of such a type count as flat.
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn weighted_sum(values: [&Self; 4], weights: [f32; 4]) -> Option<Self> {
        None
    }
}

macro_rules! tweenable_vectors {
    ($($type:ty),*) => {$(
        impl Tweenable for $type {
            #[inline]
            fn tween(&self, other: &Self, amount: f32) -> Self {
                *self + (*other - *self) * amount
            }

            fn weighted_sum([a, b, c, d]: [&Self; 4], weights: [f32; 4]) -> Option<Self> {
                Some(*a * weights[0] + *b * weights[1] + *c * weights[2] + *d * weights[3])
            }
        }
    )*};
}

tweenable_vectors!(f32, Vec2, Vec3);

/// Spherical linear interpolation along the shorter arc. The rotations need not be normalised, and the result is.
impl Tweenable for Quat {
    fn tween(&self, other: &Self, amount: f32) -> Self {
        normalize_or_identity(*self).slerp(normalize_or_identity(*other), amount)
    }

    fn weighted_sum([a, b, c, d]: [&Self; 4], weights: [f32; 4]) -> Option<Self> {
        Some(normalize_or_identity(a * weights[0] + b * weights[1] + c * weights[2] + d * weights[3]))
    }
}

fn normalize_or_identity(rotation: Quat) -> Quat {
    if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() }
}

impl Tweenable for Color {
    fn tween(&self, other: &Self, amount: f32) -> Self {
        self.lerp(*other, amount)
    }

    fn weighted_sum(values: [&Self; 4], weights: [f32; 4]) -> Option<Self> {
        let sum = |channel: fn(&Self) -> &f32| f32::weighted_sum(values.map(channel), weights);
        Some(Self::rgba(sum(|color| &color.r)?, sum(|color| &color.g)?, sum(|color| &color.b)?, sum(|color| &color.a)?))
    }
}

impl Tweenable for Transform {
    fn tween(&self, other: &Self, amount: f32) -> Self {
        self.interpolate(*other, amount)
    }
}

/// Each column moves in a straight line, so a matrix that is tweened through a wide rotation shrinks on the way.
impl Tweenable for TextureMatrix {
    fn tween(&self, other: &Self, amount: f32) -> Self {
        let from = self.columns();
        let to = other.columns();
        Self::from_columns(std::array::from_fn(|column| from[column].lerp(to[column], amount)))
    }
}

macro_rules! tweenable_discrete {
    ($($type:ty),*) => {$(
        /// The first value holds until the amount reaches 1.
        impl Tweenable for $type {
            fn tween(&self, other: &Self, amount: f32) -> Self {
                Self::clone(if amount < 1.0 { self } else { other })
            }
        }
    )*};
}

tweenable_discrete!(bool, Option<Handle<Texture>>);
