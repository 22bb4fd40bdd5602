//! Placing the glyphs of a bitmap font, and breaking lines, by cocos2d-x's rules.

use super::{BitmapFont, Glyph, TextOptions};
use crate::base::{Rect, Vec2, vec2};

/// Text that has been laid out, in pixels, with y up from its bottom left corner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextLayout {
    /// The widest line's width, and all lines' height.
    pub size: Vec2,
    /// From the top.
    pub line_widths: Vec<f32>,
    /// In the text's order, without those that have no area.
    pub glyphs: Vec<PlacedGlyph>,
}

/// One character of a [`TextLayout`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlacedGlyph {
    /// The character.
    pub letter: char,
    /// Where it is drawn.
    pub rect: Rect,
    /// `None` if the font lacks it, so that it shows as a box.
    pub glyph: Option<Glyph>,
    line: usize,
}

impl BitmapFont {
    /// Lays out `text`. A line feed starts a new line.
    pub fn layout(&self, text: &str, options: TextOptions) -> TextLayout {
        let (mut glyphs, mut line_widths) = (Vec::new(), Vec::new());
        let (letters, most): (Vec<char>, _) = (text.chars().collect(), options.max_width.unwrap_or(f32::INFINITY));
        // The pen, and where it was after the last character that was not white space.
        let (mut rest, mut pen, mut inked) = (&*letters, 0.0, 0.0);
        while let Some(&first) = rest.first() {
            let length = self.word_length(rest, options);
            let steps = |mut pen: f32| {
                (0..length).filter_map(move |index| {
                    let shape = self.shape_of(rest[index], options)?;
                    let kerning =
                        rest.get(index + 1).and_then(|&next| self.kerning.get(&(rest[index].into(), next.into())));
                    let left = pen + shape.offset.x;
                    pen += shape.advance + kerning.unwrap_or(&0.0) + options.letter_spacing;
                    Some((rest[index], shape, left, pen))
                })
            };
            if first == '\n'
                || (pen > 0.0
                    && !is_space(first)
                    && steps(pen).any(|(_, shape, left, _)| left + shape.rect.width > most))
            {
                line_widths.push(options.line_width(if first == '\n' { pen } else { inked }));
                (pen, inked) = (0.0, 0.0);
            }
            for (letter, shape, left, pen_after) in steps(pen) {
                let (rect, glyph) = (
                    Rect::at([left, -shape.offset.y - shape.rect.height], shape.rect.size()),
                    self.glyphs.get(&letter.into()),
                );
                glyphs.extend((rect.width * rect.height > 0.0).then(|| PlacedGlyph {
                    letter,
                    rect,
                    glyph: glyph.copied(),
                    line: line_widths.len(),
                }));
                (pen, inked) = (pen_after, if is_space(letter) { inked } else { pen_after });
            }
            rest = &rest[length..];
        }
        let last = if line_widths.is_empty() { pen } else { inked };
        line_widths.extend((!letters.is_empty()).then_some(options.line_width(last)));

        let line_height = options.line_height.unwrap_or(self.line_height);
        let size = vec2(line_widths.iter().copied().fold(0.0, f32::max), line_widths.len() as f32 * line_height);
        for PlacedGlyph { rect, line, .. } in &mut glyphs {
            rect.x += (size.x - line_widths[*line]) * options.align.share();
            rect.y += size.y - *line as f32 * line_height - (line_height - self.line_height) / 2.0;
        }
        TextLayout { size, line_widths, glyphs }
    }

    /// At least 1, so that any width makes progress.
    fn word_length(&self, letters: &[char], options: TextOptions) -> usize {
        let (Some(most), mut pen) = (options.max_width, 0.0) else { return 1 };
        let belongs = |&&letter: &&char| {
            self.shape_of(letter, options).filter(|_| !is_space(letter) && !is_cjk(letter)).is_some_and(|shape| {
                let right = pen + shape.offset.x + shape.rect.width;
                pen += shape.advance + options.letter_spacing;
                right <= most
            })
        };
        letters.iter().take_while(belongs).count().max(1)
    }

    /// The glyph, or the measures of what stands in for it.
    fn shape_of(&self, letter: char, options: TextOptions) -> Option<Glyph> {
        let stand_in = || {
            let (width, height) = (self.line_height * if is_cjk(letter) { 0.7 } else { 0.4 }, self.line_height * 0.6);
            let rect = if letter.is_whitespace() { Rect::default() } else { Rect::new(0.0, 0.0, width, height) };
            Glyph {
                rect,
                offset: vec2(height / 10.0, height / 3.0),
                advance: rect.width.max(height / 4.0) + height / 5.0,
                page: 0,
            }
        };
        let own = self.glyphs.get(&letter.into()).copied().filter(|_| letter != '\n');
        own.or_else(|| (!options.skips_missing && !letter.is_control()).then(stand_in))
    }
}

/// White space at which a line may be broken.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() && !matches!(letter, '\u{A0}' | '\u{2007}' | '\u{202F}')
}

fn is_cjk(letter: char) -> bool {
    matches!(u32::from(letter), 0x2E80..=0x9FBF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0xFE30..=0xFE4F | 0x1F004..=0x1F682)
}
