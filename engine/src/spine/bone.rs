//! From a bone's local values to its world transform, and back. Angles are in degrees.

use std::ops::{Index, IndexMut};

use cgmath::{InnerSpace, Matrix2};
use wide::f32x4;

use super::version::{Recovery, Rules};
use crate::base::{Vec2, sin_cos_degrees, vec2};

pub(super) type Mat2 = Matrix2<f32>;

const IDENTITY: Mat2 = Mat2::new(1.0, 0.0, 0.0, 1.0);
/// Lengths up to this count as none.
pub(super) const TINY: f32 = 1e-4;

/// Where a bone is, in its skeleton's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneTransform {
    pub(super) axes: Mat2,
    pub(super) origin: Vec2,
}

impl BoneTransform {
    pub(super) const IDENTITY: Self = Self { axes: IDENTITY, origin: vec2(0.0, 0.0) };

    /// Where it starts.
    pub fn position(&self) -> Vec2 {
        self.origin
    }

    /// The way in which it points, in degrees anticlockwise.
    pub fn angle(&self) -> f32 {
        angle(self.axes.x)
    }

    /// Its own x and y axes, which are scaled and may be skewed.
    pub fn axes(&self) -> [Vec2; 2] {
        [self.axes.x, self.axes.y]
    }

    /// A point of its own space in the skeleton's.
    #[doc(alias = "localToWorld")]
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.origin + self.axes.x * point.x + self.axes.y * point.y
    }

    pub(super) fn to_local(self, point: Vec2) -> Vec2 {
        inverse(self.axes) * (point - self.origin)
    }

    pub(super) fn determinant(&self) -> f32 {
        self.axes.x.perp_dot(self.axes.y)
    }

    pub(super) fn turn(&mut self, degrees: f32) {
        self.axes = rotation(degrees) * self.axes;
    }
}

/// What a bone takes from its parent, beside its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inherit {
    Normal,
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
}

impl Inherit {
    pub(super) const NAMES: [(&str, Self); 5] = [
        ("normal", Self::Normal),
        ("onlyTranslation", Self::OnlyTranslation),
        ("noRotationOrReflection", Self::NoRotationOrReflection),
        ("noScale", Self::NoScale),
        ("noScaleOrReflection", Self::NoScaleOrReflection),
    ];

    pub(super) fn has_scale(self) -> bool {
        matches!(self, Self::Normal | Self::NoRotationOrReflection)
    }

    pub(super) fn has_rotation(self) -> bool {
        !matches!(self, Self::OnlyTranslation | Self::NoRotationOrReflection)
    }
}

/// One of a bone's local values. The first six are also a transform constraint's mixes, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Channel {
    Rotation,
    X,
    Y,
    ScaleX,
    ScaleY,
    ShearY,
    ShearX,
}

impl Channel {
    pub(super) fn is_scale(self) -> bool {
        matches!(self, Self::ScaleX | Self::ScaleY)
    }
}

/// A bone's values in its parent's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub(super) values: [f32; 7],
    pub(super) inherit: Inherit,
    pub(super) flips: [bool; 2],
}

impl Index<Channel> for Local {
    type Output = f32;

    #[inline]
    fn index(&self, channel: Channel) -> &f32 {
        &self.values[channel as usize]
    }
}

impl IndexMut<Channel> for Local {
    #[inline]
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.values[channel as usize]
    }
}

use Channel::*;

impl Local {
    pub(super) const REST: Self =
        Self { values: [0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0], inherit: Inherit::Normal, flips: [false; 2] };

    #[inline]
    pub(super) fn position(&self) -> Vec2 {
        vec2(self[X], self[Y])
    }

    pub(super) fn set_position(&mut self, position: Vec2) {
        (self[X], self[Y]) = position.into();
    }

    #[inline]
    pub(super) fn scale(&self) -> Vec2 {
        vec2(self[ScaleX], self[ScaleY])
    }

    #[inline(always)]
    fn axes(&self, degrees: f32) -> Mat2 {
        let (x, y) = (degrees + self[ShearX], degrees + self[ShearY]);
        let (_, cosines) = sin_cos_degrees(f32x4::new([x, x, y, y]) + f32x4::new([0.0, -90.0, 90.0, 0.0]));
        let [a, b, c, d] = (cosines * f32x4::new([self[ScaleX], self[ScaleX], self[ScaleY], self[ScaleY]])).to_array();
        Mat2::new(a, b, c, d)
    }

    #[inline]
    pub(super) fn world(&self, parent: &BoneTransform, rules: &Rules) -> BoneTransform {
        let axes = match self.inherit {
            Inherit::Normal => parent.axes * self.axes(self[Rotation]),
            _ => self.unusual_axes(parent, rules),
        };
        BoneTransform { axes, origin: parent.apply(self.position()) }
    }

    fn unusual_axes(&self, parent: &BoneTransform, rules: &Rules) -> Mat2 {
        if self.inherit == Inherit::NoScale && rules.unscaled_bones_reflect_last {
            let axes = Self { inherit: Inherit::NoScaleOrReflection, ..*self }.unusual_axes(parent, rules);
            return Mat2::from_cols(axes.x, axes.y * sign(parent.determinant()));
        }
        let (frame, degrees) = frame_of(self.inherit, parent, self[Rotation]);
        frame * self.axes(self[Rotation] - degrees)
    }

    /// Finds the values that give `world`. `animated_rotation` is what the bone had before any constraint.
    pub(super) fn recover(&mut self, [parent, world]: [&BoneTransform; 2], animated_rotation: f32, recovery: Recovery) {
        self.set_position(parent.to_local(world.origin));
        let undo_parent = inverse(parent.axes);
        let (undo, degrees) = match recovery {
            Recovery::Late | Recovery::AtOnce => (undo_parent, 0.0),
            Recovery::ByInheritance => {
                let mut undo = inverse(frame_of(self.inherit, parent, animated_rotation).0);
                if self.inherit == Inherit::NoRotationOrReflection {
                    (undo.x.y, undo.y.y) = (undo_parent.x.y, undo_parent.y.y);
                }
                (undo, 0.0)
            }
            Recovery::Exact => {
                let (frame, degrees) = frame_of(self.inherit, parent, angle(undo_parent * world.axes.x));
                (inverse(frame), degrees)
            }
        };
        let Mat2 { x, y } = undo * world.axes;
        let (length, area) = (x.magnitude(), x.perp_dot(y));
        (self[Rotation], self[ScaleX], self[ShearX]) = (degrees + angle(x), length, 0.0);
        if length <= TINY {
            (self[Rotation], self[ScaleX], self[ScaleY], self[ShearY]) = (90.0 - angle(y), 0.0, y.magnitude(), 0.0);
        } else if recovery == Recovery::Exact {
            (self[ScaleY], self[ShearY]) = (sign(area) * y.magnitude(), wrap(angle(y * sign(area)) - angle(x) - 90.0));
        } else {
            let shear = angle(vec2(area, x.dot(y)));
            (self[ScaleY], self[ShearY]) =
                (area / length, if recovery == Recovery::ByInheritance { -shear } else { shear });
        }
    }
}

/// The axes that a bone inherits, and how much of its `degrees` of rotation they already hold.
pub(super) fn frame_of(inherit: Inherit, parent: &BoneTransform, degrees: f32) -> (Mat2, f32) {
    let Mat2 { x, y } = parent.axes;
    match inherit {
        Inherit::Normal => (parent.axes, 0.0),
        Inherit::OnlyTranslation => (IDENTITY, 0.0),
        Inherit::NoRotationOrReflection if x.magnitude2() > TINY => {
            (Mat2::from_cols(x, left_of(x) * (parent.determinant().abs() / x.magnitude2())), angle(x))
        }
        Inherit::NoRotationOrReflection => (Mat2::new(0.0, 0.0, -y.x, y.y), 90.0 - angle(y)),
        Inherit::NoScale | Inherit::NoScaleOrReflection => {
            let along = parent.axes * direction(degrees);
            let along = along / along.magnitude().max(1e-20);
            let side = if inherit == Inherit::NoScale { sign(parent.determinant()) } else { 1.0 };
            (Mat2::from_cols(along, left_of(along) * side), degrees)
        }
    }
}

/// What bones that stay square hand on in place of a matrix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Square {
    pub(super) degrees: f32,
    pub(super) scale: Vec2,
    pub(super) flips: [bool; 2],
}

impl Square {
    pub(super) const REST: Self = Self { degrees: 0.0, scale: vec2(1.0, 1.0), flips: [false; 2] };

    pub(super) fn child(&self, local: &Local) -> Self {
        Self {
            degrees: local[Rotation] + if local.inherit.has_rotation() { self.degrees } else { 0.0 },
            scale: if local.inherit.has_scale() { local.scale().zip(self.scale, |a, b| a * b) } else { local.scale() },
            flips: [0, 1].map(|axis| self.flips[axis] != local.flips[axis]),
        }
    }

    pub(super) fn axes(&self) -> Mat2 {
        let ([x, y], along) = (self.flips.map(|flip| if flip { -1.0 } else { 1.0 }), direction(self.degrees));
        Mat2::new(x, 0.0, 0.0, y) * Mat2::from_cols(along * self.scale.x, left_of(along) * self.scale.y)
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.flips[0] != self.flips[1]
    }
}

#[inline]
pub(super) fn direction(degrees: f32) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    vec2(cos, sin)
}

pub(super) fn rotation(degrees: f32) -> Mat2 {
    let x = direction(degrees);
    Mat2::from_cols(x, left_of(x))
}

pub(super) fn angle(vector: Vec2) -> f32 {
    vector.y.atan2(vector.x).to_degrees()
}

/// The same direction, from above -180 to 180.
#[inline]
pub(super) fn wrap(degrees: f32) -> f32 {
    if -180.0 < degrees && degrees <= 180.0 { degrees } else { degrees - 360.0 * (degrees / 360.0 - 0.5).ceil() }
}

#[inline]
pub(super) fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

/// 1 for 0.
pub(super) fn sign(number: f32) -> f32 {
    if number < 0.0 { -1.0 } else { 1.0 }
}

#[inline]
fn left_of(vector: Vec2) -> Vec2 {
    vec2(-vector.y, vector.x)
}

/// Zero if there is none, so that a bone scaled to nothing spreads no NaN.
pub(super) fn inverse(Mat2 { x, y }: Mat2) -> Mat2 {
    let area = x.perp_dot(y);
    Mat2::new(y.y, -x.y, -y.x, x.x) * if area.abs() > 1e-20 { area.recip() } else { 0.0 }
}
