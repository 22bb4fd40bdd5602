//! Dilates a rasterised glyph. The result is the glyph's synthetic bold or, drawn behind the glyph, its outline.

use cosmic_text::{Placement, SwashContent, SwashImage};

/// The coverage mask of `glyph`, grown by `radius` pixels in every direction.
pub(super) fn dilate(mut glyph: SwashImage, radius: f32) -> SwashImage {
    let Placement { left, top, width, height } = glyph.placement;
    let width = width as usize;
    let height = height as usize;
    let channels = if glyph.content == SwashContent::Mask { 1 } else { 4 };
    let coverage_at = |x: usize, y: usize| {
        if x >= width || y >= height {
            return 0;
        }
        let alpha_index = (y * width + x + 1) * channels - 1;
        glyph.data.get(alpha_index).copied().unwrap_or(0)
    };

    let margin = radius.ceil() as usize;
    let kernel = disc_kernel(radius, margin);
    let kernel_side = 2 * margin + 1;
    let dilated_width = width + 2 * margin;
    let dilated_height = height + 2 * margin;
    let mut dilated = vec![0; dilated_width * dilated_height];
    for y in 0..height {
        for x in 0..width {
            let coverage = coverage_at(x, y);
            if coverage == 0 {
                continue;
            }
            // Only edge pixels are stamped with the kernel, so the cost grows with the perimeter and not the area.
            let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
            if neighbours.iter().all(|&(x, y)| coverage_at(x, y) == u8::MAX) {
                dilated[(y + margin) * dilated_width + x + margin] = u8::MAX;
                continue;
            }
            // A pixel's coverage says where inside it the edge lies, so adding it keeps the result antialiased.
            for (row, kernel_row) in dilated.chunks_mut(dilated_width).skip(y).zip(kernel.chunks(kernel_side)) {
                for (pixel, depth) in row[x..].iter_mut().zip(kernel_row) {
                    *pixel = ((f32::from(coverage) + depth) as u8).max(*pixel);
                }
            }
        }
    }
    glyph.placement = Placement {
        left: left - margin as i32,
        top: top + margin as i32,
        width: dilated_width as u32,
        height: dilated_height as u32,
    };
    glyph.content = SwashContent::Mask;
    glyph.data = dilated;
    glyph
}

/// A square that reaches `margin` pixels from its centre, row by row. Each value is how deep its pixel lies inside a
/// disc of `radius`, at 255 to a pixel, and is negative outside the disc.
fn disc_kernel(radius: f32, margin: usize) -> Vec<f32> {
    let side = 2 * margin + 1;
    let from_center = |index: usize| index.abs_diff(margin) as f32;
    let depth_at = |index: usize| (radius - from_center(index % side).hypot(from_center(index / side))) * 255.0;
    (0..side * side).map(depth_at).collect()
}
