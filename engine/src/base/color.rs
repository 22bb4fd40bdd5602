//! Colours.

use std::ops::Mul;

use wide::f32x4;

use super::Finite;

/// Red, green, blue and alpha, where 0 is none and 1 is full. A light may be brighter than 1.
///
/// A colour is sRGB, as in a colour picker. Irrlicht's materials light and blend it as stored. A physically based
/// material decodes it to linear light first.
#[doc(alias = "SColor", alias = "SColorf")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the channels explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

#[expect(missing_docs, reason = "the names explain themselves")]
impl Color {
    pub const BLACK: Self = Self::gray(0.0);
    pub const WHITE: Self = Self::gray(1.0);
    pub const RED: Self = Self::rgb(1.0, 0.0, 0.0);
    pub const GREEN: Self = Self::rgb(0.0, 1.0, 0.0);
    pub const BLUE: Self = Self::rgb(0.0, 0.0, 1.0);
    pub const YELLOW: Self = Self::rgb(1.0, 1.0, 0.0);
    pub const TRANSPARENT: Self = Self::rgba(0.0, 0.0, 0.0, 0.0);
}

impl Color {
    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self::rgba(r, g, b, 1.0)
    }

    /// A colour with alpha.
    pub const fn rgba(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque grey.
    pub const fn gray(level: f32) -> Self {
        Self::rgb(level, level, level)
    }

    /// An opaque colour from channels of 0 to 255.
    pub const fn rgb8(r: u8, g: u8, b: u8) -> Self {
        Self::rgba8(r, g, b, 255)
    }

    /// A colour from channels of 0 to 255. Irrlicht's `SColor` takes alpha first; this takes it last.
    pub const fn rgba8(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self::rgba(r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, a as f32 / 255.0)
    }

    /// The colour whose red, green and blue are these amounts of linear light, as glTF gives them.
    pub fn from_linear([r, g, b, a]: [f32; 4]) -> Self {
        let encode = |linear: f32| match linear {
            ..=0.003_130_8 => linear * 12.92,
            // In this form, 1 gives exactly 1.
            _ => 1.055 * (linear.powf(1.0 / 2.4) - 1.0) + 1.0,
        };
        Self::rgba(encode(r), encode(g), encode(b), a)
    }

    /// Red, green and blue as amounts of linear light, and alpha as it is.
    pub fn to_linear(self) -> [f32; 4] {
        let decode = |stored: f32| match stored {
            ..=0.040_45 => stored / 12.92,
            _ => ((stored - 1.0) / 1.055 + 1.0).powf(2.4),
        };
        [decode(self.r), decode(self.g), decode(self.b), self.a]
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The colour `amount` of the way to `other`.
    #[must_use]
    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * amount;
        Self::rgba(mix(self.r, other.r), mix(self.g, other.g), mix(self.b, other.b), mix(self.a, other.a))
    }

    /// The channels in the order red, green, blue, alpha.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Red, green, blue and alpha, rounded and clamped to 0 to 255.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        let levels = (f32x4::new(self.to_array()) * 255.0 + 0.5).fast_max(f32x4::ZERO).fast_min(f32x4::splat(255.0));
        levels.fast_trunc_int().to_array().map(|level| level as u8)
    }

    #[inline]
    pub(crate) fn to_premultiplied_rgba8(self) -> [u8; 4] {
        (self * self.a.clamp(0.0, 1.0)).to_rgba8()
    }

    pub(crate) const fn to_rgb(self) -> [f32; 3] {
        [self.r, self.g, self.b]
    }
}

/// Modulates one colour by another, channel by channel.
impl Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::rgba(self.r * other.r, self.g * other.g, self.b * other.b, self.a * other.a)
    }
}

/// Brightens or dims a colour, and keeps its alpha.
impl Mul<f32> for Color {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        self * Self::gray(factor)
    }
}

impl Finite for Color {
    fn is_all_finite(&self) -> bool {
        self.to_array().iter().all(|channel| channel.is_finite())
    }
}
