//! How long an animator has been running on each of its nodes.

use crate::scene::{PerNode, SceneNode};

#[derive(Clone, Debug, Default)]
pub(super) struct ElapsedTimes(PerNode<ElapsedTime>);

#[derive(Debug, Default)]
struct ElapsedTime {
    start_ms: u64,
    elapsed_ms: u64,
}

impl ElapsedTimes {
    pub(super) fn start(&mut self, node: &SceneNode, start_ms: u64) {
        self.0.insert(node, ElapsedTime { start_ms, elapsed_ms: 0 });
    }

    pub(super) fn stop(&mut self, node: &SceneNode) {
        self.0.remove(node);
    }

    /// Returns the time since the start on `node`. An animator that is called by hand, with no `on_attach`, started at 0.
    #[inline(always)]
    pub(super) fn advance(&mut self, node: &SceneNode, time_ms: u64) -> u64 {
        let time = self.0.get_or_default(node);
        time.elapsed_ms = time_ms.saturating_sub(time.start_ms);
        time.elapsed_ms
    }

    /// The time that `advance` last returned for `node`.
    pub(super) fn get_ms(&self, node: &SceneNode) -> u64 {
        self.0.get(node).map_or(0, |time| time.elapsed_ms)
    }
}

/// Implements `on_attach`, `on_detach` and `create_clone` for an animator that has a field `elapsed: ElapsedTimes`.
macro_rules! timed_animator_methods {
    () => {
        fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
            self.elapsed.start(node, time_ms);
        }

        fn on_detach(&mut self, node: &SceneNode) {
            self.elapsed.stop(node);
        }

        fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
            Box::new(self.clone())
        }
    };
}
pub(super) use timed_animator_methods;
