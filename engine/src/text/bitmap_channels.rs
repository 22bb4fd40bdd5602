//! Converts BMFont pages that are not plain colour images: greyscale pages, channel-packed pages, distance fields, and
//! pages with the outline in a channel.
//!
//! Each becomes white glyphs, with a black outline if the font has one, so that a label's tint colours them. Imported
//! Creator fonts store the serialised types here, so renaming a field or a variant changes a file format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::video::{Image, PixelFormat, TextureFile};

const ALPHA: usize = 3;

/// The bit of BMFont's `chnl` that stands for red, green, blue and alpha.
const CHANNEL_BITS: [u8; 4] = [4, 2, 1, 8];

/// What a font declares that one channel of its pages holds: BMFont's `alphaChnl`, `redChnl` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ChannelContent {
    #[default]
    Unknown,
    Glyph,
    /// The glyph's shape together with its outline.
    Outline,
    /// The outline in the values 0 to 127, and the glyph over it in the values 128 to 255.
    GlyphAndOutline,
    Zero,
    One,
}

impl ChannelContent {
    /// The content for the value that BMFont writes, from 0 to 4.
    pub(super) fn from_number(number: u8) -> Self {
        let known = [Self::Glyph, Self::Outline, Self::GlyphAndOutline, Self::Zero, Self::One];
        known.get(usize::from(number)).copied().unwrap_or_default()
    }

    fn holds_glyphs(self) -> bool {
        matches!(self, Self::Glyph | Self::Outline | Self::GlyphAndOutline)
    }
}

/// The parameters of a signed distance field font. A texel holds its distance from the glyph's edge, and the middle
/// value lies on the edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DistanceField {
    /// Whether this is an MSDF: the distance is the median of red, green and blue, and alpha is ignored.
    pub(super) is_multi_channel: bool,
    /// The distance in pixels between the values 0 and 255.
    pub(super) range: u8,
}

impl DistanceField {
    /// The antialiased coverage of a texel whose stored distance is `level`.
    fn coverage(self, level: u8) -> u8 {
        const EDGE: f32 = 127.5;
        ((f32::from(level) - EDGE) * f32::from(self.range) + EDGE).round() as u8
    }
}

/// What a font declares about the channels of its pages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PageChannels {
    /// The contents of red, green, blue and alpha.
    pub(super) contents: [ChannelContent; 4],
    pub(super) has_outline: bool,
    /// BMFont's `packed`: each channel holds different glyphs.
    pub(super) is_packed: bool,
    pub(super) distance_field: Option<DistanceField>,
    /// The `chnl` bit mask of each glyph of a packed font, by glyph id.
    pub(super) glyph_masks: BTreeMap<u32, u8>,
}

impl PageChannels {
    /// The conversion that the page of the glyph `id` needs for that glyph.
    pub(crate) fn conversion_for(&self, id: u32) -> PageConversion {
        let mask = self.glyph_masks.get(&id);
        let packed_channel = CHANNEL_BITS.iter().position(|bit| Some(bit) == mask);
        // A packed font's glyphs that use several channels are full-colour icons.
        let contents = if self.is_packed && packed_channel.is_none() { Default::default() } else { self.contents };
        PageConversion { contents, has_outline: self.has_outline, packed_channel, distance_field: self.distance_field }
    }
}

/// One way of converting a page image into a texture. A packed page needs one for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PageConversion {
    contents: [ChannelContent; 4],
    has_outline: bool,
    /// The RGBA index of the channel to extract from a packed page.
    packed_channel: Option<usize>,
    distance_field: Option<DistanceField>,
}

/// How a page's pixels encode its glyphs. Channels are RGBA indices.
#[derive(Clone, Copy)]
enum PageEncoding {
    /// One channel holds the glyphs' coverage.
    Coverage(usize),
    /// One channel holds [`ChannelContent::GlyphAndOutline`].
    GlyphAndOutline(usize),
    SeparateOutline {
        glyph: usize,
        outline: usize,
    },
    DistanceInAlpha(DistanceField),
    DistanceInColors(DistanceField),
}

impl PageConversion {
    /// Converts `page` into premultiplied white glyphs. Returns `None` if the page is drawn as it is.
    pub(crate) fn convert(self, page: &TextureFile) -> Result<Option<Image>> {
        let Some(encoding) = self.detect_encoding(page) else { return Ok(None) };
        let pixels = page.image.rgba().as_chunks::<4>().0.iter().flat_map(|pixel| {
            let [white, alpha] = match encoding {
                PageEncoding::Coverage(channel) => [pixel[channel]; 2],
                PageEncoding::GlyphAndOutline(channel) => {
                    let level = pixel[channel];
                    [level.saturating_sub(u8::MAX - level), level.saturating_mul(2)]
                }
                PageEncoding::SeparateOutline { glyph, outline } => [pixel[glyph], pixel[outline].max(pixel[glyph])],
                PageEncoding::DistanceInAlpha(field) => [field.coverage(pixel[ALPHA]); 2],
                PageEncoding::DistanceInColors(field) => {
                    let [red, green, blue, _] = *pixel;
                    let median = blue.clamp(red.min(green), red.max(green));
                    [field.coverage(median); 2]
                }
            };
            [white, white, white, alpha]
        });
        let (width, height) = page.image.size();
        Image::from_rgba(width, height, pixels.collect()).map(Some)
    }

    /// Returns `None` for a plain colour image.
    fn detect_encoding(self, page: &TextureFile) -> Option<PageEncoding> {
        let pixels = page.image.rgba().as_chunks::<4>().0;
        let has_uniform_alpha = |alpha: u8| pixels.iter().all(|pixel| pixel[ALPHA] == alpha);
        if let Some(field) = self.distance_field {
            let is_in_colors = field.is_multi_channel || has_uniform_alpha(u8::MAX);
            return Some(if is_in_colors {
                PageEncoding::DistanceInColors(field)
            } else {
                PageEncoding::DistanceInAlpha(field)
            });
        }
        // In a packed font, and in a single-channel page, `alphaChnl` says what every channel holds.
        let single_channel = match page.pixel_format {
            PixelFormat::I8 | PixelFormat::Bc4 | PixelFormat::EacR11 => Some(0),
            PixelFormat::A8 => Some(ALPHA),
            _ => self.packed_channel,
        };
        if let Some(channel) = single_channel {
            return Some(self.single_channel_encoding(channel, self.contents[ALPHA]));
        }
        let colors = &self.contents[..ALPHA];
        let channel_of = |content| self.contents.iter().position(|&declared| declared == content);
        let separate_outline = match (channel_of(ChannelContent::Glyph), channel_of(ChannelContent::Outline)) {
            (Some(glyph), Some(outline)) if self.has_outline => Some(PageEncoding::SeparateOutline { glyph, outline }),
            _ => None,
        };
        // Many tools write the channel fields without regard to their pages, so the pixels must confirm them.
        match self.contents[ALPHA] {
            ChannelContent::Unknown => None,
            content @ (ChannelContent::Zero | ChannelContent::One) => {
                let channel = colors.iter().position(|content| content.holds_glyphs())?;
                let encoding = separate_outline.unwrap_or(self.single_channel_encoding(channel, colors[channel]));
                // Black text on white is an inverted channel, which no field of the file records.
                let white_pixels = pixels.iter().filter(|pixel| pixel[..ALPHA] == [u8::MAX; 3]).count();
                let is_inverted =
                    white_pixels > pixels.len() / 2 && pixels.last().is_some_and(|last| last[channel] == u8::MAX);
                let is_as_declared =
                    has_uniform_alpha(u8::MAX) || content == ChannelContent::Zero && has_uniform_alpha(0);
                if is_as_declared && !is_inverted { Some(encoding) } else { None }
            }
            // A greyscale page that was saved again as RGB.
            content if pixels.iter().all(|&[red, green, blue, alpha]| [green, blue, alpha] == [red, red, u8::MAX]) => {
                Some(self.single_channel_encoding(0, content))
            }
            ChannelContent::GlyphAndOutline
                if self.has_outline && !colors.iter().any(|content| content.holds_glyphs()) =>
            {
                Some(PageEncoding::GlyphAndOutline(ALPHA))
            }
            // With the outline in alpha and the glyph in every colour channel, the page is a plain colour image.
            ChannelContent::Outline if colors == [ChannelContent::Glyph; 3] => None,
            _ => separate_outline,
        }
    }

    fn single_channel_encoding(self, channel: usize, content: ChannelContent) -> PageEncoding {
        if content == ChannelContent::GlyphAndOutline && self.has_outline {
            PageEncoding::GlyphAndOutline(channel)
        } else {
            PageEncoding::Coverage(channel)
        }
    }
}
