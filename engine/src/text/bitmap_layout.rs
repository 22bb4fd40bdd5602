//! Lays out text in a bitmap font: advances, kerning, line breaking and alignment, by cocos2d-x's rules.

use super::bitmap_font::{BitmapFont, Glyph};
use super::options::TextOptions;
use crate::base::{Rect, Vec2, vec2};

/// Text that has been laid out in a bitmap font. Lengths are in pixels, with y up from the text's bottom left corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextLayout {
    /// The width of the widest line, and the height of all lines.
    pub size: Vec2,
    /// The width of each line, from the top.
    pub line_widths: Vec<f32>,
    /// The glyphs in the text's order. Glyphs with no area, such as spaces, are left out.
    pub glyphs: Vec<PlacedGlyph>,
}

/// One character of a [`TextLayout`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlacedGlyph {
    /// The character.
    pub letter: char,
    /// Where the glyph is drawn.
    pub rect: Rect,
    /// The font's glyph. `None` if the font lacks the character, which is then drawn as a box.
    pub glyph: Option<Glyph>,
    line: usize,
}

/// One character of a word, placed along its line.
struct Advance {
    letter: char,
    glyph: Glyph,
    /// The x of the glyph's left edge.
    left: f32,
    /// The pen's x after the glyph, its kerning and the letter spacing.
    next_pen_x: f32,
}

impl BitmapFont {
    /// Lays out `text`. A line feed starts a new line.
    pub fn layout(&self, text: &str, options: TextOptions) -> TextLayout {
        let letters: Vec<char> = text.chars().collect();
        let max_width = options.max_width.unwrap_or(f32::INFINITY);
        let mut glyphs = Vec::new();
        let mut line_widths = Vec::new();
        let mut rest = &*letters;
        let mut pen_x = 0.0;
        // The pen's x without trailing white space, which does not count towards the width of a wrapped line.
        let mut trimmed_pen_x = 0.0;
        while let Some(&first) = rest.first() {
            let word_length = self.word_length(rest, options);
            let advances = |pen_x| self.advances(rest, word_length, pen_x, options);
            let is_hard_break = first == '\n';
            let may_wrap = pen_x > 0.0 && !is_breaking_space(first);
            let overflows = |advance: Advance| advance.left + advance.glyph.rect.width > max_width;
            if is_hard_break || (may_wrap && advances(pen_x).any(overflows)) {
                line_widths.push(options.line_width(if is_hard_break { pen_x } else { trimmed_pen_x }));
                pen_x = 0.0;
                trimmed_pen_x = 0.0;
            }
            for Advance { letter, glyph, left, next_pen_x } in advances(pen_x) {
                let rect = Rect::at([left, -glyph.offset.y - glyph.rect.height], glyph.rect.size());
                if rect.width * rect.height > 0.0 {
                    let glyph = self.glyphs.get(&letter.into()).copied();
                    glyphs.push(PlacedGlyph { letter, rect, glyph, line: line_widths.len() });
                }
                pen_x = next_pen_x;
                if !is_breaking_space(letter) {
                    trimmed_pen_x = pen_x;
                }
            }
            rest = &rest[word_length..];
        }
        if !letters.is_empty() {
            let is_only_line = line_widths.is_empty();
            line_widths.push(options.line_width(if is_only_line { pen_x } else { trimmed_pen_x }));
        }

        let line_height = options.line_height.unwrap_or(self.line_height);
        let half_leading = (line_height - self.line_height) / 2.0;
        let size = vec2(line_widths.iter().copied().fold(0.0, f32::max), line_widths.len() as f32 * line_height);
        for PlacedGlyph { rect, line, .. } in &mut glyphs {
            rect.x += (size.x - line_widths[*line]) * options.align.fraction();
            rect.y += size.y - *line as f32 * line_height - half_leading;
        }
        TextLayout { size, line_widths, glyphs }
    }

    /// Places the first `count` of `letters`, starting at `pen_x`. The letter after those is only used for kerning.
    fn advances(
        &self,
        letters: &[char],
        count: usize,
        mut pen_x: f32,
        options: TextOptions,
    ) -> impl Iterator<Item = Advance> {
        (0..count).filter_map(move |index| {
            let letter = letters[index];
            let glyph = self.glyph_or_placeholder(letter, options)?;
            let kerning = letters.get(index + 1).and_then(|&next| self.kerning.get(&(letter.into(), next.into())));
            let left = pen_x + glyph.offset.x;
            pen_x += glyph.advance + kerning.unwrap_or(&0.0) + options.letter_spacing;
            Some(Advance { letter, glyph, left, next_pen_x: pen_x })
        })
    }

    /// How many of `letters` must stay together on a line. It is at least 1, so that layout ends at any width.
    fn word_length(&self, letters: &[char], options: TextOptions) -> usize {
        let Some(max_width) = options.max_width else { return 1 };
        let mut pen_x = 0.0;
        let mut length = 0;
        for &letter in letters {
            let Some(glyph) = self.glyph_or_placeholder(letter, options) else { break };
            let fits = pen_x + glyph.offset.x + glyph.rect.width <= max_width;
            if !fits || is_breaking_space(letter) || is_cjk(letter) {
                break;
            }
            pen_x += glyph.advance + options.letter_spacing;
            length += 1;
        }
        length.max(1)
    }

    /// The font's glyph for `letter`, or a placeholder if it has none. `None` for a character that takes no room.
    fn glyph_or_placeholder(&self, letter: char, options: TextOptions) -> Option<Glyph> {
        match self.glyphs.get(&letter.into()) {
            Some(&glyph) if letter != '\n' => Some(glyph),
            _ if options.skips_missing || letter.is_control() => None,
            _ => Some(self.placeholder(letter)),
        }
    }

    /// The metrics of the box that is drawn for a missing glyph. Missing white space only advances the pen.
    fn placeholder(&self, letter: char) -> Glyph {
        // As fractions of the line height.
        const WIDTH: f32 = 0.4;
        const CJK_WIDTH: f32 = 0.7;
        const HEIGHT: f32 = 0.6;
        let width = self.line_height * if is_cjk(letter) { CJK_WIDTH } else { WIDTH };
        let height = self.line_height * HEIGHT;
        let rect = if letter.is_whitespace() { Rect::default() } else { Rect::new(0.0, 0.0, width, height) };
        let side_bearing = height / 10.0;
        let advance = rect.width.max(height / 4.0) + 2.0 * side_bearing;
        Glyph { rect, offset: vec2(side_bearing, height / 3.0), advance, page: 0 }
    }
}

/// Whether `letter` is white space other than a no-break space.
fn is_breaking_space(letter: char) -> bool {
    letter.is_whitespace() && !matches!(letter, '\u{A0}' | '\u{2007}' | '\u{202F}')
}

/// Whether `letter` is Chinese, Japanese, Korean or an emoji. A line may break on either side of those.
fn is_cjk(letter: char) -> bool {
    matches!(u32::from(letter), 0x2E80..=0x9FBF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0xFE30..=0xFE4F | 0x1F004..=0x1F682)
}
