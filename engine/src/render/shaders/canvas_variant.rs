//! The features that `canvas.vert` and `canvas.frag` are compiled for.

use crate::render::canvas::ShaderNeeds;
use crate::render::chunks::color::ColorVariant;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CanvasVariant {
    /// Whether the batch has more than one texture.
    pub(crate) many_textures: bool,
    /// Whether a texture is chosen by indexing the array of samplers, rather than by branches.
    pub(crate) indexes_samplers: bool,
    /// Whether the batch draws the shape of a stencil.
    pub(crate) is_mask: bool,
    /// Whether varyings are interpolated with no perspective correction, which an overlay does not need.
    pub(crate) noperspective: bool,
    pub(crate) needs: ShaderNeeds,
    pub(crate) color: ColorVariant,
}

impl CanvasVariant {
    /// The `#define`s that the shaders test.
    pub(super) fn preamble(self) -> String {
        let Self { many_textures, indexes_samplers, is_mask, noperspective, needs, color } = self;
        let ShaderNeeds { has_gradients, has_tints, has_dark_colors, has_repeats } = needs;
        let mut preamble = String::new();
        if indexes_samplers {
            preamble += "#version 400 core\n";
        }
        for (name, is_on) in [
            ("MANY_TEXTURES", many_textures),
            ("INDEXES_SAMPLERS", indexes_samplers),
            ("IS_MASK", is_mask),
            ("HAS_TINTS", has_tints),
            ("HAS_DARK", has_dark_colors),
            ("HAS_REPEATS", has_repeats),
        ] {
            preamble += &format!("#define {name} {}\n", u8::from(is_on));
        }
        preamble += &color.defines();
        let uv_interpolation = if noperspective { "noperspective" } else { "smooth" };
        let color_interpolation = if has_gradients { uv_interpolation } else { "flat" };
        preamble += &format!("#define UV_INTERPOLATION {uv_interpolation}\n");
        preamble + &format!("#define COLOR_INTERPOLATION {color_interpolation}\n")
    }
}
