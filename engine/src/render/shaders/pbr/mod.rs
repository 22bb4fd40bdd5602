//! The shader of physically based materials, and the variants that it is compiled in.

mod maps;
mod variant;

pub(crate) use maps::{MapSlot, MapUse};
pub(crate) use variant::{PbrVariant, ShadingVariant};

pub(super) const VERTEX_SOURCE: &str = concat!(include_str!("../model_transform.glsl"), include_str!("main.vert"));

/// Each file uses only what those before it define.
pub(super) const FRAGMENT_SOURCE: &str = concat!(
    include_str!("inputs.glsl"),
    "#if LIT\n",
    include_str!("brdf.glsl"),
    "#if IRIDESCENCE\n",
    include_str!("thin_film.glsl"),
    "#endif\n",
    include_str!("surface.glsl"),
    "#if TRANSMISSION\n",
    include_str!("transmission.glsl"),
    "#endif\n",
    include_str!("lighting.glsl"),
    "#endif\n",
    include_str!("main.frag"),
);
