//! An animator that plays a flipbook of textures.

use super::Playback;
use super::elapsed::{ElapsedTimes, timed_animator_methods};
use crate::base::Handle;
use crate::scene::{ISceneNodeAnimator, SceneNode};
use crate::video::Texture;

/// Puts one texture after another on all of a node's materials, and by default loops. The animator grabs each texture.
#[doc(alias = "createTextureAnimator")]
#[derive(Clone, Debug)]
pub struct TextureAnimation {
    pub(crate) textures: Vec<Handle<Texture>>,
    pub(crate) frame_ms: u64,
    pub(crate) playback: Playback,
    elapsed: ElapsedTimes,
}

impl TextureAnimation {
    /// Shows each of `textures` for `frame_ms`, which is at least 1.
    pub fn new(textures: impl IntoIterator<Item = Handle<Texture>>, frame_ms: u64) -> Self {
        let textures = textures.into_iter().collect();
        let frame_ms = frame_ms.max(1);
        Self { textures, frame_ms, playback: Playback::Loop, elapsed: ElapsedTimes::default() }
    }

    /// Sets whether the animation stops at the last texture, loops, or goes back and forth.
    #[must_use]
    pub fn with_playback(self, playback: Playback) -> Self {
        Self { playback, ..self }
    }

    /// The length of one pass, in frames. A ping-pong turns round on the last frame, so its pass is one frame shorter.
    fn pass_frames(&self) -> f64 {
        let is_one_way = matches!(self.playback, Playback::Once | Playback::OnceAndHold | Playback::Loop);
        let count = self.textures.len();
        (if is_one_way { count } else { count.saturating_sub(1) }) as f64
    }
}

impl ISceneNodeAnimator for TextureAnimation {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let frames = self.elapsed.advance(node, time_ms) / self.frame_ms;
        let index = self.playback.position(frames as f64, self.pass_frames()) as usize;
        if let Some(texture) = self.textures.get(index).or(self.textures.last())
            && node.material().texture.as_ref() != Some(texture)
        {
            node.set_texture(texture);
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.playback.has_finished((self.elapsed.get_ms(node) / self.frame_ms) as f64, self.pass_frames())
    }

    timed_animator_methods!();
}
