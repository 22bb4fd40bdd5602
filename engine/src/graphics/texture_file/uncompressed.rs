//! Uncompressed pixels in any channel layout. Each channel is a bit field of a little-endian integer.

use super::PixelFormat;

/// The layouts that [`PixelFormat`] has a name for.
const NAMED_LAYOUTS: [(&str, PixelFormat); 10] = [
    ("r8g8b8a8", PixelFormat::Rgba8888),
    ("b8g8r8a8", PixelFormat::Bgra8888),
    ("a4b4g4r4", PixelFormat::Rgba4444),
    ("a1b5g5r5", PixelFormat::Rgba5551),
    ("r8g8b8", PixelFormat::Rgb888),
    ("b5g6r5", PixelFormat::Rgb565),
    ("l8", PixelFormat::I8),
    ("r8", PixelFormat::I8),
    ("l8a8", PixelFormat::Ai88),
    ("a8", PixelFormat::A8),
];

/// How the bits of a channel are interpreted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ChannelType {
    /// Unsigned normalised: from 0 to 1.
    Unorm,
    /// Signed normalised: from -1 to 1. A value of 0 decodes to mid-grey.
    Snorm,
    /// A float of 32 or 16 bits, or an unsigned float of 11 or 10 bits.
    Float,
    /// RGB9E5: three 9-bit mantissas, which share the exponent in the pixel's top 5 bits.
    SharedExponent,
}

/// Where one channel is in a pixel. `bits` is 0 for a channel that the format lacks.
#[derive(Clone, Copy, Default, PartialEq)]
struct BitField {
    shift: u32,
    bits: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChannelLayout {
    pub(super) bytes_per_pixel: usize,
    /// Red, green, blue and alpha.
    fields: [BitField; 4],
    channel_type: ChannelType,
}

impl ChannelLayout {
    /// Parses `layout`, which lists the channels and their bit widths from the lowest bit up, such as `b5g6r5`. `l` is
    /// luminance, and any letter outside `rgbal` is padding. Returns `None` unless a pixel is 1 to 16 whole bytes, with
    /// at most 32 bits in a channel.
    pub(super) fn new(layout: &str, channel_type: ChannelType) -> Option<Self> {
        let letters = layout.chars().filter(char::is_ascii_alphabetic);
        let widths = layout.split(|letter: char| letter.is_ascii_alphabetic()).skip(1);
        let mut fields = [BitField::default(); 4];
        let mut shift = 0;
        for (letter, width) in letters.zip(widths) {
            let bits = width.parse().ok().filter(|bits| (1..=32).contains(bits))?;
            if channel_type == ChannelType::Float && !matches!(bits, 10 | 11 | 16 | 32) {
                return None;
            }
            if let Some(channel) = "rgba".find(if letter == 'l' { 'r' } else { letter }) {
                fields[channel] = BitField { shift, bits };
            }
            shift += bits;
        }
        Self::with_fields(shift, fields, channel_type)
    }

    /// A layout from the bit masks of red, green, blue and alpha, as DDS gives them.
    pub(super) fn from_masks(bits_per_pixel: u32, masks: [u32; 4], channel_type: ChannelType) -> Option<Self> {
        let field_of = |mask: u32| {
            let shift = mask.trailing_zeros() % 32;
            BitField { shift, bits: (mask >> shift).trailing_ones() }
        };
        Self::with_fields(bits_per_pixel, masks.map(field_of), channel_type)
    }

    fn with_fields(bits_per_pixel: u32, mut fields: [BitField; 4], channel_type: ChannelType) -> Option<Self> {
        if !bits_per_pixel.is_multiple_of(8) || !(8..=128).contains(&bits_per_pixel) {
            return None;
        }
        // A lone colour channel is shown as grey.
        if fields[1].bits == 0 && fields[2].bits == 0 {
            fields[1] = fields[0];
            fields[2] = fields[0];
        }
        Some(Self { bytes_per_pixel: bits_per_pixel as usize / 8, fields, channel_type })
    }

    pub(super) fn pixel_format(self) -> PixelFormat {
        let named = NAMED_LAYOUTS.iter().find(|(layout, _)| Self::new(layout, ChannelType::Unorm) == Some(self));
        match (named, self.channel_type) {
            (Some((_, format)), _) => *format,
            (None, ChannelType::Float | ChannelType::SharedExponent) => PixelFormat::Float,
            (None, ChannelType::Unorm | ChannelType::Snorm) => PixelFormat::Integer,
        }
    }

    /// Decodes rows that start `row_bytes` apart to 8-bit RGBA.
    pub(super) fn decode(self, data: &[u8], width: usize, row_bytes: usize) -> Vec<u8> {
        let is_rgba = self.pixel_format() == PixelFormat::Rgba8888;
        let mut rgba = Vec::with_capacity(data.len().div_ceil(row_bytes) * width * 4);
        for row in data.chunks(row_bytes) {
            let row = &row[..width * self.bytes_per_pixel];
            if is_rgba {
                rgba.extend_from_slice(row);
                continue;
            }
            for stored in row.chunks_exact(self.bytes_per_pixel) {
                let mut bytes = [0; 16];
                bytes[..stored.len()].copy_from_slice(stored);
                let pixel = u128::from_le_bytes(bytes);
                let [red, green, blue, alpha] = self.fields;
                let alpha = if alpha.bits == 0 { u8::MAX } else { self.channel_to_u8(pixel, alpha) };
                rgba.extend([
                    self.channel_to_u8(pixel, red),
                    self.channel_to_u8(pixel, green),
                    self.channel_to_u8(pixel, blue),
                    alpha,
                ]);
            }
        }
        rgba
    }

    fn channel_to_u8(self, pixel: u128, BitField { shift, bits }: BitField) -> u8 {
        if bits == 0 {
            return 0;
        }
        let max = (1u64 << bits) - 1;
        let value = (pixel >> shift) as u64 & max;
        let from_integer = |value: u64| ((value * 255 + max / 2) / max) as u8;
        let from_float = |value: f32| (value * 255.0).round() as u8;
        match self.channel_type {
            ChannelType::Unorm => from_integer(value),
            ChannelType::Snorm => from_integer(value ^ 1 << (bits - 1)),
            ChannelType::Float if bits == 32 => from_float(f32::from_bits(value as u32)),
            // A half float with its sign bit set is negative, and clamps to 0.
            ChannelType::Float if bits == 16 && value >= 0x8000 => 0,
            ChannelType::Float => from_float(small_float(value, bits.min(15) - 5)),
            // The exponent starts at bit 27. Its bias is 15, and 9 more for the mantissa's bits.
            ChannelType::SharedExponent => from_float(value as f32 * 2f32.powi((pixel >> 27) as i32 - 24)),
        }
    }
}

/// Decodes an unsigned float with a 5-bit exponent, as in half floats and R11G11B10.
fn small_float(value: u64, mantissa_bits: u32) -> f32 {
    let exponent = (value >> mantissa_bits) as i32;
    let fraction = (value & ((1 << mantissa_bits) - 1)) as f32 / (1 << mantissa_bits) as f32;
    if exponent == 0 { fraction * 2f32.powi(-14) } else { (1.0 + fraction) * 2f32.powi(exponent - 15) }
}
