//! Materials as attributes. Irrlicht's attributes hold what they can, and `ml:` extensions hold the rest.

pub(crate) mod conversions;
pub(crate) mod reading;
pub(crate) mod writing;
