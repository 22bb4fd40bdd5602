//! `cc.Animation`: a node's list of clips, of which one plays at a time.

use super::Component;
use super::behaviour::{Behaviour, Phase};
use super::property_reader::PropertyReader;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::{Asset, AssetType, ClipPlayer, Value};
use crate::scene::{Animator, CloneMap, SceneNode, WeakAnimator};

#[derive(Clone, Default)]
pub(super) struct Animation {
    /// The [`ClipPlayer`] that this component last gave its node.
    player: Option<WeakAnimator>,
    /// Whether the component has been active or has played a clip. Either ends the wait of `play_on_load`.
    has_started: bool,
    /// The default clip is the last.
    clips: Vec<Handle<Asset>>,
    /// The default clip, if it is to play when the component first becomes active.
    play_on_load: Option<Handle<Asset>>,
}

impl Behaviour for Animation {
    fn apply(&mut self, component: &Component, node: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        if !component.is_enabled() {
            self.stop(node);
        }
        let default_clip = properties.asset("defaultClip", &[AssetType::AnimationClip]);
        self.clips.clear();
        for item in properties.list("clips") {
            match item {
                Value::Asset(clip) if clip.info().is(AssetType::AnimationClip) => self.clips.push(clip.grab()),
                Value::Null => {}
                _ => properties.warn("the items of `clips` should be animation clips, so some are left out"),
            }
        }
        self.clips.extend(default_clip.cloned());
        self.play_on_load = if properties.flag_or("playOnLoad", false) { default_clip.cloned() } else { None };
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::PlayOnLoad)
    }

    fn on_active_changed(&mut self, component: &Component, node: &SceneNode, is_active: bool) {
        if !is_active || self.has_started {
            return;
        }
        self.has_started = true;
        if let Some(clip) = self.play_on_load.clone()
            && let Err(error) = self.play(node, &clip)
        {
            log::warn!("{}", component.add_context(node, error));
        }
    }

    fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
        Some(Box::new(Self { has_started: false, ..self.clone() }))
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.player);
    }

    /// A clip that the original was playing has been cloned with the node's animators, and replaces `play_on_load`.
    fn finish_duplicate(&mut self, node: &SceneNode) {
        let player = self.player.as_ref().and_then(WeakAnimator::upgrade);
        self.has_started = player.is_some_and(|player| node.animators().contains(&player));
    }
}

impl Animation {
    fn play(&mut self, node: &SceneNode, clip: &Handle<Asset>) -> Result<Animator> {
        let player = ClipPlayer::new(clip)?;
        self.stop(node);
        player.apply_first_frame(node);
        let animator = Animator::new(player);
        node.add_animator(&animator);
        self.player = Some(animator.downgrade());
        self.has_started = true;
        Ok(animator)
    }

    fn stop(&mut self, node: &SceneNode) {
        if let Some(player) = self.player.take().and_then(|player| player.upgrade()) {
            node.remove_animator(&player);
        }
    }
}

impl SceneNode {
    /// Plays the clip of this name from the node's `cc.Animation`, in place of the last one. Remove the returned
    /// animator to stop it. To play two clips at once, or at another speed, add a [`ClipPlayer`].
    ///
    /// # Errors
    /// The node has no `cc.Animation`, or that has no such clip.
    pub fn play_clip(&self, name: &str) -> Result<Animator> {
        let component = self.required_component("cc.Animation")?;
        let outcome = component.with_behaviour_as(|animation: &mut Animation| {
            let clip = animation.clips.iter().find(|clip| clip.info().name() == name)?.grab();
            Some(animation.play(self, &clip))
        })?;
        let no_clip =
            || component.add_context(self, Error::new(ErrorKind::NotFound, format!("it has no clip {name:?}")));
        outcome.flatten().ok_or_else(no_clip)?
    }
}
