//! Loading and saving the mixer of an animated mesh, as the section `ml:Mixer`.
//!
//! A node that only plays one clip has no such section, because Irrlicht's attributes and `ml:Clip` describe it.

mod reading;
mod writing;

pub(crate) use reading::load;
pub(crate) use writing::save;

const SECTION: &str = "ml:Mixer";

/// The most items in any list of a mixer. Looking up names and weighing a blend space take quadratic time.
const MAX_LIST_LENGTH: usize = 4096;
