//! The alignment, wrapping and spacing options that bitmap and outline fonts share.

/// The horizontal alignment of each line within the widest line.
#[doc(alias = "TextHAlignment")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

impl Align {
    /// The fraction of a line's free width that goes to its left: 0, 0.5 or 1.
    pub fn fraction(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Center => 0.5,
            Self::Right => 1.0,
        }
    }
}

/// The vertical alignment of text in a box of another height.
#[doc(alias = "TextVAlignment")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum VerticalAlign {
    #[default]
    Top,
    Center,
    Bottom,
}

impl VerticalAlign {
    /// The fraction of the free height that goes above the text: 0, 0.5 or 1.
    pub fn fraction(self) -> f32 {
        match self {
            Self::Top => 0.0,
            Self::Center => 0.5,
            Self::Bottom => 1.0,
        }
    }
}

/// How text is wrapped, aligned and spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TextOptions {
    /// The horizontal alignment of each line.
    pub align: Align,
    /// The width at which lines wrap. A line breaks between words or CJK characters, and failing that anywhere.
    pub max_width: Option<f32>,
    /// Whether a character that a bitmap font lacks is left out, as in cocos2d-x. Otherwise it is drawn as a box.
    pub skips_missing: bool,
    /// The distance between baselines, or `None` for the font's default. Glyphs are centred in their line.
    pub line_height: Option<f32>,
    /// The tracking: extra advance between one character and the next.
    pub letter_spacing: f32,
}

impl TextOptions {
    /// The width of a line that ends with the pen at `pen_x`, without the letter spacing after its last character.
    pub(super) fn line_width(&self, pen_x: f32) -> f32 {
        if pen_x == 0.0 { 0.0 } else { pen_x - self.letter_spacing }
    }

    /// These options with `scale` applied to every length.
    pub(crate) fn scaled(self, scale: impl Fn(f32) -> f32) -> Self {
        let Self { align, max_width, skips_missing, line_height, letter_spacing } = self;
        Self {
            align,
            max_width: max_width.map(&scale),
            skips_missing,
            line_height: line_height.map(&scale),
            letter_spacing: scale(letter_spacing),
        }
    }
}
