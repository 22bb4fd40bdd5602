//! `cc.Animation`.

use super::stage::Phase;
use super::{Behaviour, Component};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::{Asset, ClipPlayer, Value};
use crate::scene::{Animator, SceneNode, WeakAnimator};

#[derive(Default)]
pub(super) struct Animation {
    playing: Option<WeakAnimator>,
    has_started: bool,
}

impl Behaviour for Animation {
    fn apply(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        if !own.is_enabled() {
            self.stop(node);
        }
        own.properties().flag_or("playOnLoad", false).map(drop)
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Start)
    }

    fn switch(&mut self, own: &Component, node: &SceneNode, is_on: bool) {
        let saved = own.properties();
        let is_due = is_on
            && !std::mem::replace(&mut self.has_started, true)
            && saved.flag_or("playOnLoad", false).unwrap_or_default();
        if let Some(clip) = saved.optional_asset("defaultClip").filter(|_| is_due) {
            self.play(node, clip).map(drop).unwrap_or_else(|error| log::warn!("{}", own.blame(node, error)));
        }
    }
}

impl Animation {
    fn play(&mut self, node: &SceneNode, clip: &Handle<Asset>) -> Result<Animator> {
        let player = ClipPlayer::new(clip)?;
        self.stop(node);
        player.show_start(node);
        let animator = Animator::new(player);
        node.add_animator(&animator);
        (self.playing, self.has_started) = (Some(animator.downgrade()), true);
        Ok(animator)
    }

    fn stop(&mut self, node: &SceneNode) {
        self.playing.take().and_then(|playing| playing.upgrade()).inspect(|playing| _ = node.remove_animator(playing));
    }
}

impl SceneNode {
    /// Plays the clip of this name from its `cc.Animation`, in place of the last one. Remove the animator to stop it.
    /// To play two at once, or at another speed, add a [`ClipPlayer`].
    ///
    /// # Errors
    /// It has no such component, or that has no such clip.
    pub fn play_clip(&self, name: &str) -> Result<Animator> {
        let component = self.needed_component("cc.Animation")?;
        let saved = component.properties();
        let listed = saved.list("clips").into_iter().flatten().chain([saved.get("defaultClip")]);
        let mut clips = listed.filter_map(|clip| if let Value::Asset(clip) = clip { Some(clip) } else { None });
        let missing = || component.blame(self, Error::new(ErrorKind::NotFound, format!("it has no clip {name:?}")));
        let clip = clips.find(|clip| clip.info().name() == name).ok_or_else(missing)?;
        component.with(|animation: &mut Animation| animation.play(self, clip)).ok_or_else(missing)??
    }
}
