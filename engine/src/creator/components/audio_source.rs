//! `cc.AudioSource`.

use super::Component;
use super::behaviour::{Behaviour, Phase};
use super::property_reader::PropertyReader;
use crate::audio::{PlayOptions, Voice};
use crate::base::{Handle, Result};
use crate::creator::{Asset, AssetType};
use crate::scene::SceneNode;

/// The sound stops when the node is hidden, removed or destroyed, and pauses while the node is paused.
#[derive(Default)]
pub(super) struct AudioSource {
    voice: Option<Voice>,
    clip: Option<Handle<Asset>>,
    volume: f32,
    is_looping: bool,
    plays_on_load: bool,
}

impl Behaviour for AudioSource {
    fn apply(&mut self, _: &Component, _: &SceneNode, properties: PropertyReader<'_>) -> Result<()> {
        self.clip = properties.asset("clip", &[AssetType::AudioClip]).cloned();
        self.volume = if properties.flag_or("mute", false) { 0.0 } else { properties.number_or("volume", 1.0) };
        self.is_looping = properties.flag_or("loop", false);
        self.plays_on_load = properties.flag_or("playOnLoad", false);
        if let Some(voice) = &self.voice {
            voice.set_volume(self.volume);
            voice.set_looping(self.is_looping);
        }
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::PlayOnLoad)
    }

    fn on_active_changed(&mut self, component: &Component, node: &SceneNode, is_active: bool) {
        if !is_active {
            self.stop();
        } else if self.plays_on_load
            && self.voice.is_none()
            && let Err(error) = self.play(node)
        {
            log::warn!("{}", component.add_context(node, error));
        }
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        if let Some(voice) = &self.voice
            && voice.is_paused() != node.is_paused_in_tree()
        {
            voice.set_paused(node.is_paused_in_tree());
        }
    }

    /// The clone has the settings, but not the sound that is playing.
    fn create_clone(&self) -> Option<Box<dyn Behaviour>> {
        Some(Box::new(Self { voice: None, clip: self.clip.clone(), ..*self }))
    }
}

impl AudioSource {
    fn play(&mut self, node: &SceneNode) -> Result<()> {
        self.stop();
        if let Some(clip) = &self.clip
            && let Some(scene) = node.scene_manager()
        {
            let options = PlayOptions::default().with_volume(self.volume);
            let options = if self.is_looping { options.looping() } else { options };
            self.voice = Some(scene.audio().play(&clip.sound()?, options));
        }
        Ok(())
    }

    fn stop(&mut self) {
        if let Some(voice) = self.voice.take() {
            voice.stop();
        }
    }
}

impl Drop for AudioSource {
    fn drop(&mut self) {
        self.stop();
    }
}

impl SceneNode {
    /// Plays the clip of the node's `cc.AudioSource` from the start.
    ///
    /// # Errors
    /// The node has no `cc.AudioSource`.
    pub fn play_audio(&self) -> Result<()> {
        let component = self.required_component("cc.AudioSource")?;
        component.with_behaviour_as(|source: &mut AudioSource| source.play(self))?.unwrap_or(Ok(()))
    }

    /// Stops the node's `cc.AudioSource`, if it has one.
    pub fn stop_audio(&self) {
        if let Some(component) = self.component("cc.AudioSource") {
            _ = component.with_behaviour_as(AudioSource::stop);
        }
    }
}
