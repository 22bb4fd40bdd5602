//! Bone transforms: from local to world, and back. "World" is the skeleton's space, and angles are in degrees.

use std::ops::{Index, IndexMut};

use cgmath::{InnerSpace, Matrix2};
use wide::f32x4;

use super::version::{Recovery, Rules};
use crate::base::{Vec2, sin_cos_degrees, vec2};

pub(super) type Mat2 = Matrix2<f32>;

const IDENTITY: Mat2 = Mat2::new(1.0, 0.0, 0.0, 1.0);
/// A length up to this counts as zero.
pub(super) const MIN_LENGTH: f32 = 1e-4;
/// Dividing by less than this could overflow.
const MIN_DIVISOR: f32 = 1e-20;

/// A bone's world transform, in its skeleton's space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneTransform {
    pub(super) axes: Mat2,
    pub(super) origin: Vec2,
}

impl BoneTransform {
    pub(super) const IDENTITY: Self = Self { axes: IDENTITY, origin: vec2(0.0, 0.0) };

    /// The position of the bone's origin.
    pub fn position(&self) -> Vec2 {
        self.origin
    }

    /// The angle of the bone's x axis, in degrees anticlockwise.
    pub fn angle(&self) -> f32 {
        angle(self.axes.x)
    }

    /// The bone's x and y axes, which include its scale and shear.
    pub fn axes(&self) -> [Vec2; 2] {
        [self.axes.x, self.axes.y]
    }

    /// Transforms a point from the bone's space to the skeleton's.
    #[doc(alias = "localToWorld")]
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.origin + self.axes.x * point.x + self.axes.y * point.y
    }

    /// Transforms a point from the skeleton's space to the bone's.
    pub(super) fn to_local(self, point: Vec2) -> Vec2 {
        inverse(self.axes) * (point - self.origin)
    }

    pub(super) fn determinant(&self) -> f32 {
        self.axes.x.perp_dot(self.axes.y)
    }

    /// Rotates both axes about the bone's origin.
    pub(super) fn rotate(&mut self, degrees: f32) {
        self.axes = rotation(degrees) * self.axes;
    }
}

/// A bone's inherit mode: which parts of the parent's transform affect its axes. The position is always inherited.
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

    /// The mode for the two flags that exports before 3.5 store instead.
    pub(super) fn from_flags(inherits_rotation: bool, inherits_scale: bool) -> Self {
        match (inherits_rotation, inherits_scale) {
            (true, true) => Self::Normal,
            (true, false) => Self::NoScale,
            (false, true) => Self::NoRotationOrReflection,
            (false, false) => Self::OnlyTranslation,
        }
    }

    pub(super) fn has_scale(self) -> bool {
        matches!(self, Self::Normal | Self::NoRotationOrReflection)
    }

    pub(super) fn has_rotation(self) -> bool {
        !matches!(self, Self::OnlyTranslation | Self::NoRotationOrReflection)
    }
}

/// One value of a bone's local transform. The first six are in the order of a transform constraint's mixes.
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
    /// The channels that a transform constraint or a slider can read and write, with their names in files.
    pub(super) const PROPERTIES: [(&str, Self); 6] = [
        ("rotate", Self::Rotation),
        ("x", Self::X),
        ("y", Self::Y),
        ("scaleX", Self::ScaleX),
        ("scaleY", Self::ScaleY),
        ("shearY", Self::ShearY),
    ];

    pub(super) fn is_scale(self) -> bool {
        matches!(self, Self::ScaleX | Self::ScaleY)
    }
}

/// A bone's transform in its parent's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct LocalTransform {
    /// Indexed by `Channel`.
    pub(super) values: [f32; 7],
    pub(super) inherit: Inherit,
    /// `flipX` and `flipY`, which only 2.1 has.
    pub(super) flips: [bool; 2],
}

impl Index<Channel> for LocalTransform {
    type Output = f32;

    #[inline]
    fn index(&self, channel: Channel) -> &f32 {
        &self.values[channel as usize]
    }
}

impl IndexMut<Channel> for LocalTransform {
    #[inline]
    fn index_mut(&mut self, channel: Channel) -> &mut f32 {
        &mut self.values[channel as usize]
    }
}

use Channel::*;

impl LocalTransform {
    pub(super) const IDENTITY: Self =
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

    /// The local matrix, with `degrees` in place of the rotation.
    #[inline(always)]
    fn axes(&self, degrees: f32) -> Mat2 {
        let x = degrees + self[ShearX];
        let y = degrees + self[ShearY];
        // All four entries are cosines of shifted angles, so one SIMD call gives them.
        let (_, cosines) = sin_cos_degrees(f32x4::new([x, x, y, y]) + f32x4::new([0.0, -90.0, 90.0, 0.0]));
        let [a, b, c, d] = (cosines * f32x4::new([self[ScaleX], self[ScaleX], self[ScaleY], self[ScaleY]])).to_array();
        Mat2::new(a, b, c, d)
    }

    #[inline]
    pub(super) fn world_transform(&self, parent: &BoneTransform, rules: &Rules) -> BoneTransform {
        let axes = match self.inherit {
            Inherit::Normal => parent.axes * self.axes(self[Rotation]),
            _ => self.partly_inherited_axes(parent, rules),
        };
        BoneTransform { axes, origin: parent.apply(self.position()) }
    }

    /// The world axes for any inherit mode but `Normal`.
    fn partly_inherited_axes(&self, parent: &BoneTransform, rules: &Rules) -> Mat2 {
        if self.inherit == Inherit::NoScale && rules.no_scale_reflects_last {
            let axes = Self { inherit: Inherit::NoScaleOrReflection, ..*self }.partly_inherited_axes(parent, rules);
            return Mat2::from_cols(axes.x, axes.y * sign(parent.determinant()));
        }
        let frame = inherited_frame(self.inherit, parent, self[Rotation]);
        frame.axes * self.axes(self[Rotation] - frame.degrees)
    }

    /// Sets the local values that give `world` under `parent`. `animated_rotation` is the bone's rotation before any
    /// constraint. Only `Recovery::Exact` is lossless; exports of earlier versions were animated against the loss.
    pub(super) fn recover(
        &mut self,
        parent: &BoneTransform,
        world: &BoneTransform,
        animated_rotation: f32,
        recovery: Recovery,
    ) {
        self.set_position(parent.to_local(world.origin));
        let parent_inverse = inverse(parent.axes);
        let (to_local, inherited_degrees) = match recovery {
            Recovery::Lazy | Recovery::Immediate => (parent_inverse, 0.0),
            Recovery::ByInheritance => {
                let mut to_local = inverse(inherited_frame(self.inherit, parent, animated_rotation).axes);
                if self.inherit == Inherit::NoRotationOrReflection {
                    to_local.x.y = parent_inverse.x.y;
                    to_local.y.y = parent_inverse.y.y;
                }
                (to_local, 0.0)
            }
            Recovery::Exact => {
                let frame = inherited_frame(self.inherit, parent, angle(parent_inverse * world.axes.x));
                (inverse(frame.axes), frame.degrees)
            }
        };
        let Mat2 { x, y } = to_local * world.axes;
        let length = x.magnitude();
        let determinant = x.perp_dot(y);
        self[Rotation] = inherited_degrees + angle(x);
        self[ScaleX] = length;
        self[ShearX] = 0.0;
        if length <= MIN_LENGTH {
            // The x axis has collapsed, so the y axis gives the rotation.
            self[Rotation] = 90.0 - angle(y);
            self[ScaleX] = 0.0;
            self[ScaleY] = y.magnitude();
            self[ShearY] = 0.0;
        } else if recovery == Recovery::Exact {
            self[ScaleY] = sign(determinant) * y.magnitude();
            self[ShearY] = wrap_degrees(angle(y * sign(determinant)) - angle(x) - 90.0);
        } else {
            let shear = angle(vec2(determinant, x.dot(y)));
            self[ScaleY] = determinant / length;
            self[ShearY] = if recovery == Recovery::ByInheritance { -shear } else { shear };
        }
    }
}

/// What a bone's inherit mode leaves of its parent's matrix.
pub(super) struct InheritedFrame {
    pub(super) axes: Mat2,
    /// The rotation that `axes` already contains, and that the bone's local matrix must leave out.
    pub(super) degrees: f32,
}

/// The frame that a bone with the local rotation `degrees` inherits from `parent`.
pub(super) fn inherited_frame(inherit: Inherit, parent: &BoneTransform, degrees: f32) -> InheritedFrame {
    let Mat2 { x, y } = parent.axes;
    match inherit {
        Inherit::Normal => InheritedFrame { axes: parent.axes, degrees: 0.0 },
        Inherit::OnlyTranslation => InheritedFrame { axes: IDENTITY, degrees: 0.0 },
        Inherit::NoRotationOrReflection if x.magnitude2() > MIN_LENGTH => {
            let y_axis = perpendicular(x) * (parent.determinant().abs() / x.magnitude2());
            InheritedFrame { axes: Mat2::from_cols(x, y_axis), degrees: angle(x) }
        }
        Inherit::NoRotationOrReflection => {
            InheritedFrame { axes: Mat2::new(0.0, 0.0, -y.x, y.y), degrees: 90.0 - angle(y) }
        }
        Inherit::NoScale | Inherit::NoScaleOrReflection => {
            let x_axis = parent.axes * unit_vector(degrees);
            let x_axis = x_axis / x_axis.magnitude().max(MIN_DIVISOR);
            let reflection = if inherit == Inherit::NoScale { sign(parent.determinant()) } else { 1.0 };
            InheritedFrame { axes: Mat2::from_cols(x_axis, perpendicular(x_axis) * reflection), degrees }
        }
    }
}

/// A bone's world rotation, scale and flips. In 2.1 children inherit these instead of a matrix, so no bone is ever
/// skewed.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnskewedTransform {
    pub(super) degrees: f32,
    pub(super) scale: Vec2,
    pub(super) flips: [bool; 2],
}

impl UnskewedTransform {
    pub(super) const IDENTITY: Self = Self { degrees: 0.0, scale: vec2(1.0, 1.0), flips: [false; 2] };

    /// The world values of a child that has the transform `local`.
    pub(super) fn child(&self, local: &LocalTransform) -> Self {
        Self {
            degrees: local[Rotation] + if local.inherit.has_rotation() { self.degrees } else { 0.0 },
            scale: if local.inherit.has_scale() { local.scale().zip(self.scale, |a, b| a * b) } else { local.scale() },
            flips: [0, 1].map(|axis| self.flips[axis] != local.flips[axis]),
        }
    }

    pub(super) fn axes(&self) -> Mat2 {
        let [flip_x, flip_y] = self.flips.map(|flip| if flip { -1.0 } else { 1.0 });
        let x_axis = unit_vector(self.degrees);
        Mat2::new(flip_x, 0.0, 0.0, flip_y)
            * Mat2::from_cols(x_axis * self.scale.x, perpendicular(x_axis) * self.scale.y)
    }

    pub(super) fn is_mirrored(&self) -> bool {
        self.flips[0] != self.flips[1]
    }
}

#[inline]
pub(super) fn unit_vector(degrees: f32) -> Vec2 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    vec2(cos, sin)
}

pub(super) fn rotation(degrees: f32) -> Mat2 {
    let x = unit_vector(degrees);
    Mat2::from_cols(x, perpendicular(x))
}

/// The direction of `vector`, in degrees anticlockwise from the x axis.
pub(super) fn angle(vector: Vec2) -> f32 {
    vector.y.atan2(vector.x).to_degrees()
}

/// Adds whole turns to bring an angle above -180 and up to 180.
#[inline]
pub(super) fn wrap_degrees(degrees: f32) -> f32 {
    if -180.0 < degrees && degrees <= 180.0 { degrees } else { degrees - 360.0 * (degrees / 360.0 - 0.5).ceil() }
}

#[inline]
pub(super) fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}

/// -1 for a negative number, and otherwise 1. Unlike `signum`, this gives 1 for -0.0 and for NaN.
pub(super) fn sign(number: f32) -> f32 {
    if number < 0.0 { -1.0 } else { 1.0 }
}

/// `vector` rotated a quarter turn anticlockwise.
#[inline]
fn perpendicular(vector: Vec2) -> Vec2 {
    vec2(-vector.y, vector.x)
}

/// The inverse, or the zero matrix if there is none, so that a bone with zero scale spreads no NaN.
pub(super) fn inverse(Mat2 { x, y }: Mat2) -> Mat2 {
    let determinant = x.perp_dot(y);
    let factor = if determinant.abs() > MIN_DIVISOR { determinant.recip() } else { 0.0 };
    Mat2::new(y.y, -x.y, -y.x, x.x) * factor
}
