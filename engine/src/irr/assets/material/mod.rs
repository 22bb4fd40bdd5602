//! Materials as attributes. Irrlicht's attributes hold what they can, and `ml:` extensions hold the rest.

pub(crate) mod color_maps;
pub(crate) mod conversions;
mod model_textures;
mod pbr;
pub(crate) mod reading;
pub(crate) mod writing;
