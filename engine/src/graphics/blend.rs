//! Blend functions, for materials and for 2D drawing.

/// How a colour is combined with what is behind it: the new colour times `source`, plus the stored colour
/// times `destination`.
///
/// In 2D, colours are always premultiplied when they are blended, whatever their texture's file held. So there a source
/// of `SourceAlpha` means the same as `One`: alpha is applied once, never twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct BlendFunc {
    pub source: BlendFactor,
    pub destination: BlendFactor,
}

impl BlendFunc {
    /// Ordinary alpha blending of premultiplied colours. The default.
    pub const NORMAL: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSourceAlpha);
    /// Adds the colour to what is behind it.
    pub const ADDITIVE: Self = Self::new(BlendFactor::One, BlendFactor::One);
    /// Multiplies what is behind by the colour, which darkens it.
    pub const MULTIPLY: Self = Self::new(BlendFactor::DestinationColor, BlendFactor::OneMinusSourceAlpha);
    /// Lightens what is behind, but never past white.
    pub const SCREEN: Self = Self::new(BlendFactor::One, BlendFactor::OneMinusSourceColor);
    /// Replaces what is behind.
    pub const DISABLE: Self = Self::new(BlendFactor::One, BlendFactor::Zero);

    /// The function with any pair of factors.
    pub const fn new(source: BlendFactor, destination: BlendFactor) -> Self {
        Self { source, destination }
    }

    /// The equivalent function for premultiplied colours, so that 2D draws that blend alike share a batch.
    #[inline]
    pub(crate) fn for_premultiplied(self) -> Self {
        if self.source == BlendFactor::SourceAlpha { Self { source: BlendFactor::One, ..self } } else { self }
    }
}

impl Default for BlendFunc {
    fn default() -> Self {
        Self::NORMAL
    }
}

/// A factor of a [`BlendFunc`]. Cast to an integer, a factor gives OpenGL's constant for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum BlendFactor {
    Zero = 0,
    One = 1,
    SourceColor = 768,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    DestinationColor,
    OneMinusDestinationColor,
    SourceAlphaSaturate,
}

impl BlendFactor {
    /// The factor that has this OpenGL constant, as cocos2d-x's and Creator's files store it.
    pub(crate) fn from_gl(number: i64) -> Option<Self> {
        use BlendFactor::*;
        let of_source =
            [Zero, One, SourceColor, OneMinusSourceColor, SourceAlpha, OneMinusSourceAlpha, SourceAlphaSaturate];
        let of_destination = [DestinationAlpha, OneMinusDestinationAlpha, DestinationColor, OneMinusDestinationColor];
        of_source.into_iter().chain(of_destination).find(|&factor| factor as i64 == number)
    }
}
