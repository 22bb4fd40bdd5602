//! How long an animator has been running on each of its nodes.

use crate::scene::{PerNode, SceneNode};

#[derive(Clone, Debug, Default)]
pub(super) struct Stopwatches(PerNode<Stopwatch>);

#[derive(Debug, Default)]
struct Stopwatch {
    start_ms: u64,
    elapsed_ms: u64,
}

impl Stopwatches {
    pub(super) fn start(&mut self, node: &SceneNode, start_ms: u64) {
        self.0.insert(node, Stopwatch { start_ms, elapsed_ms: 0 });
    }

    pub(super) fn stop(&mut self, node: &SceneNode) {
        self.0.remove(node);
    }

    /// Returns the time since the start. An animator that is called by hand, with no `on_attach`, started at 0.
    #[inline(always)]
    pub(super) fn advance(&mut self, node: &SceneNode, time_ms: u64) -> u64 {
        let watch = self.0.get_or_default(node);
        watch.elapsed_ms = time_ms.saturating_sub(watch.start_ms);
        watch.elapsed_ms
    }

    /// What `advance` last returned.
    pub(super) fn elapsed_ms(&self, node: &SceneNode) -> u64 {
        self.0.get(node).map_or(0, |watch| watch.elapsed_ms)
    }
}

/// The methods that every animator with a field `stopwatches` has alike.
macro_rules! timed_animator_methods {
    () => {
        fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
            self.stopwatches.start(node, time_ms);
        }

        fn on_detach(&mut self, node: &SceneNode) {
            self.stopwatches.stop(node);
        }

        fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
            Box::new(self.clone())
        }
    };
}
pub(super) use timed_animator_methods;
