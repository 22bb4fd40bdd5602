//! The Rust side of each GLSL chunk in `shaders/include`: the variant that it is compiled for, its textures and its
//! uniforms. Custom shaders include chunks too, so a chunk's private names start with `ml_` or `ML_`.

pub(super) mod color;
pub(super) mod environment;
pub(super) mod fog;
pub(super) mod lights;
pub(super) mod shadows;

use smallvec::SmallVec;

use crate::gpu::TextureBinding;

/// The textures of one draw.
pub(super) type TextureBindings<'a> = SmallVec<[TextureBinding<'a>; 16]>;

/// A line `#define NAME VALUE` for each pair.
pub(super) fn defines<'a>(values: impl IntoIterator<Item = (&'a str, u8)>) -> String {
    values.into_iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
}
