//! The argument of a scheduled callback.

use crate::scene::{SceneManager, SceneNode};

pub(super) type Callback = Box<dyn FnMut(&Tick<'_>)>;

/// One firing of a timer or of a per-frame update.
#[derive(Debug)]
pub struct Tick<'a> {
    pub(super) scene: &'a SceneManager,
    pub(super) node: Option<&'a SceneNode>,
    pub(super) elapsed_ms: f64,
}

impl Tick<'_> {
    /// The time that this call stands for: the interval, the delay, or the length of the frame.
    #[doc(alias = "dt")]
    pub fn seconds(&self) -> f32 {
        (self.elapsed_ms / 1000.0) as f32
    }

    /// The schedule's target, if that is a node.
    pub fn node(&self) -> Option<&SceneNode> {
        self.node
    }

    /// The scene that is being updated.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }
}
