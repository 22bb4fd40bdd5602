//! The animator that plays a clip.

use std::rc::Rc;

use super::{Clip, Timeline, Track, WrapMode};
use crate::animation::EventCursor;
use crate::base::{Handle, Result, check_finite};
use crate::creator::assets::Content;
use crate::creator::components::{ScriptCall, call_scripts};
use crate::creator::{Asset, Call, Value};
use crate::scene::{ISceneNodeAnimator, NameFinder, PerNode, SceneNode, WeakNode};

/// Plays an animation clip on any node. A track whose node or component is missing is left out.
/// The clip's events become [`Call`]s of that node's scripts.
#[doc(alias = "AnimationState")]
#[derive(Clone, Debug)]
pub struct ClipPlayer {
    /// Keeps the clip's asset loaded while the player lives.
    _asset: Handle<Asset>,
    clip: Rc<Clip>,
    timeline: Timeline,
    playbacks: PerNode<Playback>,
}

/// The clip's progress on one node.
#[derive(Debug)]
struct Playback {
    start_ms: u64,
    next_event: EventCursor,
    /// Whether a clip that plays once has reached its end.
    has_ended: bool,
    /// The node that each track animates, or `None` where that node is missing.
    targets: Vec<Option<WeakNode>>,
}

impl ClipPlayer {
    /// A player that uses the clip's speed and wrap mode.
    ///
    /// # Errors
    /// The asset is not an animation clip.
    pub fn new(asset: &Handle<Asset>) -> Result<Self> {
        let Content::Clip(clip) = &asset.content else { return Err(asset.type_mismatch("animation clip")) };
        Ok(Self { _asset: asset.grab(), clip: Rc::clone(clip), timeline: clip.timeline(), playbacks: PerNode::new() })
    }

    /// Replaces the clip's speed. A speed below 0 plays backwards.
    #[must_use]
    pub fn with_speed(mut self, speed: f32) -> Self {
        if check_finite("ClipPlayer::with_speed", &speed) {
            self.timeline.speed = speed.into();
        }
        self
    }

    /// Replaces the clip's wrap mode.
    #[must_use]
    pub fn with_wrap_mode(mut self, mode: WrapMode) -> Self {
        self.timeline.wrap_mode = mode;
        self
    }

    /// Applies the clip's first frame at once, since an animator that has just been added first runs in the next frame.
    pub(in crate::creator) fn apply_first_frame(&self, node: &SceneNode) {
        let mut finder = NameFinder::default();
        for (track, value) in self.clip.sample_on(self.timeline, 0) {
            if let Some(target) = target_of(track, node, &mut finder) {
                apply_value(track, &target, value);
            }
        }
    }
}

impl ISceneNodeAnimator for ClipPlayer {
    fn on_attach(&mut self, node: &SceneNode, start_ms: u64) {
        let mut finder = NameFinder::default();
        let targets = self
            .clip
            .tracks
            .iter()
            .map(|track| target_of(track, node, &mut finder).map(|target| target.downgrade()))
            .collect();
        self.playbacks
            .insert(node, Playback { start_ms, next_event: EventCursor::default(), has_ended: false, targets });
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(playback) = self.playbacks.get_mut(node) else { return };
        let elapsed_ms = time_ms.saturating_sub(playback.start_ms);
        for ((track, value), target) in self.clip.sample_on(self.timeline, elapsed_ms).zip(&playback.targets) {
            if let Some(target) = target.as_ref().and_then(WeakNode::upgrade) {
                apply_value(track, &target, value);
            }
        }
        let played = self.timeline.played_seconds(elapsed_ms);
        playback.has_ended |= !self.timeline.repeats() && played >= self.timeline.duration;
        let timeline = self.timeline.for_events();
        let events = &self.clip.events;
        let crossed =
            std::iter::from_fn(|| playback.next_event.next_crossing(timeline, events, |event| event.seconds, played));
        let calls = crossed.map(|index| {
            let event = &events[index];
            let call =
                Call { handler: event.handler.clone(), arguments: event.arguments.clone(), sender: node.downgrade() };
            ScriptCall { target: node.downgrade(), script: None, call }
        });
        let calls: Vec<_> = calls.collect();
        if !calls.is_empty() {
            call_scripts(node, calls, None);
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playbacks.get(node).is_some_and(|playback| playback.has_ended)
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.playbacks.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// Follows the track's path down from `node`.
fn target_of(track: &Track, node: &SceneNode, finder: &mut NameFinder) -> Option<SceneNode> {
    let mut names = track.path.split('/').filter(|name| !name.is_empty());
    names.try_fold(node.grab(), |node, name| finder.child(&node, name))
}

fn apply_value(track: &Track, node: &SceneNode, value: Value) {
    if let Some(property) = track.node_property() {
        property.set(node, &value);
    } else if let Some(class) = &track.component
        && let Some(component) = node.component(class)
    {
        component.set_or_warn(&track.property, value);
    }
}
