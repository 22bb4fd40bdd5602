//! A flip book.

use super::Playback;
use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::Handle;
use crate::scene::{ISceneNodeAnimator, SceneNode};
use crate::video::Texture;

/// Puts one texture after another on all of a node's materials, and by default loops. It is an owner of each.
#[doc(alias = "createTextureAnimator")]
#[derive(Clone, Debug)]
pub struct TextureAnimation {
    pub(crate) textures: Vec<Handle<Texture>>,
    pub(crate) frame_ms: u64,
    pub(crate) playback: Playback,
    stopwatches: Stopwatches,
}

impl TextureAnimation {
    /// Shows each of `textures` for `frame_ms`, which is at least 1.
    pub fn new(textures: impl IntoIterator<Item = Handle<Texture>>, frame_ms: u64) -> Self {
        let (textures, frame_ms) = (textures.into_iter().collect(), frame_ms.max(1));
        Self { textures, frame_ms, playback: Playback::Loop, stopwatches: Stopwatches::default() }
    }

    /// Stopping at the last texture, or going back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// Going back and forth turns on the last frame, where the others go past it.
    fn length(&self) -> f64 {
        let goes_past = matches!(self.playback, Playback::Once | Playback::OnceAndHold | Playback::Loop);
        self.textures.len().saturating_sub(usize::from(!goes_past)) as f64
    }
}

impl ISceneNodeAnimator for TextureAnimation {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let frames = self.stopwatches.advance(node, time_ms) / self.frame_ms;
        let due =
            self.textures.get(self.playback.place(frames as f64, self.length()) as usize).or(self.textures.last());
        if let Some(texture) = due.filter(|&due| node.material().texture.as_ref() != Some(due)) {
            node.set_texture(texture);
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished((self.stopwatches.elapsed_ms(node) / self.frame_ms) as f64, self.length())
    }

    timed_animator_methods!();
}
