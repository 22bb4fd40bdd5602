//! Thickening a glyph's picture, which drawn behind the glyph is its outline.

use cosmic_text::{Placement, SwashContent, SwashImage};

/// The glyph's shape, grown by `radius` pixels all round.
pub(super) fn thicken(mut glyph: SwashImage, radius: f32) -> SwashImage {
    let Placement { left, top, width, height } = glyph.placement;
    let (width, height, margin) = (width as usize, height as usize, radius.ceil() as usize);
    let channels = if glyph.content == SwashContent::Mask { 1 } else { 4 };
    let ink = |x: usize, y: usize| {
        let alpha = (x < width && y < height).then(|| glyph.data.get((y * width + x + 1) * channels - 1));
        alpha.flatten().copied().unwrap_or(0)
    };
    let (grown_width, grown_height, side) = (width + 2 * margin, height + 2 * margin, 2 * margin + 1);
    let from_middle = |index: usize| index.abs_diff(margin) as f32;
    let reaches: Vec<f32> =
        (0..side * side).map(|at| (radius - from_middle(at % side).hypot(from_middle(at / side))) * 255.0).collect();

    let mut grown = vec![0; grown_width * grown_height];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).filter(|&(x, y)| ink(x, y) > 0) {
        // Only the rim is spread, so the work goes with the glyph's perimeter and not its area.
        let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        if neighbours.iter().all(|&(x, y)| ink(x, y) == u8::MAX) {
            grown[(y + margin) * grown_width + x + margin] = u8::MAX;
            continue;
        }
        // How much of a pixel is inked tells where in it the edge lies.
        let own = f32::from(ink(x, y));
        for (row, reaches) in grown.chunks_mut(grown_width).skip(y).zip(reaches.chunks(side)) {
            row[x..].iter_mut().zip(reaches).for_each(|(pixel, reach)| *pixel = ((own + reach) as u8).max(*pixel));
        }
    }
    let (left, top) = (left - margin as i32, top + margin as i32);
    glyph.placement = Placement { left, top, width: grown_width as u32, height: grown_height as u32 };
    (glyph.content, glyph.data) = (SwashContent::Mask, grown);
    glyph
}
