//! Counts the live textures and geometries of a device, for `GpuResources`.

use std::rc::Rc;

/// Counts the tokens that it has given out and that have not been dropped.
#[derive(Default)]
pub(crate) struct ResourceCounter(Rc<()>);

/// Kept beside a resource for as long as the resource is to be counted.
pub(crate) struct CountToken {
    _count: Rc<()>,
}

impl ResourceCounter {
    pub(crate) fn token(&self) -> CountToken {
        CountToken { _count: Rc::clone(&self.0) }
    }

    pub(crate) fn count(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}
