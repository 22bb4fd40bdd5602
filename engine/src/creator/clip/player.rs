//! The animator that plays a clip.

use std::rc::Rc;

use super::{Clip, Pace, Track, WrapMode};
use crate::base::{Handle, Result, accept};
use crate::creator::assets::Content;
use crate::creator::components::{call_scripts, set_node_property};
use crate::creator::{Asset, Call, Value};
use crate::scene::{ISceneNodeAnimator, PerNode, SceneNode, WeakNode};

/// Plays an animation clip on any node. A track whose node or component is not there is left out.
/// Its events become [`Call`]s of that node's scripts.
#[doc(alias = "AnimationState")]
#[derive(Clone, Debug)]
pub struct ClipPlayer {
    /// So that it is not released meanwhile.
    _asset: Handle<Asset>,
    clip: Rc<Clip>,
    pace: Pace,
    runs: PerNode<Run>,
}

#[derive(Debug)]
struct Run {
    start_ms: u64,
    /// The furthest that it has played, so that setting the clock back fires nothing again.
    played: Option<f64>,
    /// One for each track.
    targets: Vec<Option<WeakNode>>,
}

impl ClipPlayer {
    /// With the clip's own speed and wrap mode.
    ///
    /// # Errors
    /// The asset is no animation clip.
    pub fn new(asset: &Handle<Asset>) -> Result<Self> {
        let Content::Clip(clip) = &asset.content else { return Err(asset.is_no("animation clip")) };
        Ok(Self { _asset: asset.grab(), clip: Rc::clone(clip), pace: clip.pace(), runs: PerNode::new() })
    }

    /// At another speed; below 0 it plays backwards.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        if accept("ClipPlayer::with_speed", &speed) {
            self.pace.speed = speed.into();
        }
        self
    }

    /// With another wrap mode.
    #[must_use]
    pub fn with_wrap_mode(mut self, mode: WrapMode) -> Self {
        self.pace.mode = mode;
        self
    }

    /// Shows its start at once, since an animator first runs in the next frame.
    pub(in crate::creator) fn show_start(&self, node: &SceneNode) {
        for (track, value) in self.clip.sample_as(self.pace, 0) {
            target_of(track, node).inspect(|target| apply(track, target, value));
        }
    }
}

impl ISceneNodeAnimator for ClipPlayer {
    fn on_attach(&mut self, node: &SceneNode, start_ms: u64) {
        let targets = self.clip.tracks.iter().map(|track| target_of(track, node).map(|it| it.downgrade())).collect();
        self.runs.insert(node, Run { start_ms, played: None, targets });
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(run) = self.runs.get_mut(node) else { return };
        let elapsed_ms = time_ms.saturating_sub(run.start_ms);
        for ((track, value), target) in self.clip.sample_as(self.pace, elapsed_ms).zip(&run.targets) {
            target.as_ref().and_then(WeakNode::upgrade).inspect(|target| apply(track, target, value));
        }
        let played = self.pace.played(elapsed_ms).max(run.played.unwrap_or_default());
        for event in self.clip.events_between(self.pace, run.played.replace(played), played) {
            let call =
                Call { handler: event.handler.clone(), arguments: event.arguments.clone(), sender: node.downgrade() };
            call_scripts(node, None, call);
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        !self.pace.repeats() && self.runs.get(node).is_some_and(|run| run.played >= Some(self.pace.lap))
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.runs.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

fn target_of(track: &Track, node: &SceneNode) -> Option<SceneNode> {
    let mut names = track.path.split('/').filter(|name| !name.is_empty());
    names.try_fold(node.grab(), |node, name| node.children().into_iter().find(|child| child.name() == name))
}

fn apply(track: &Track, node: &SceneNode, value: Value) {
    match &track.component {
        Some(class) => {
            node.component(class).iter().for_each(|component| component.animate(&track.property, value.clone()))
        }
        None => set_node_property(node, &track.property, &value),
    }
}
