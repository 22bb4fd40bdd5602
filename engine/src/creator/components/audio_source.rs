//! `cc.AudioSource`.

use super::stage::Phase;
use super::{Behaviour, Component};
use crate::audio::{PlayOptions, Voice};
use crate::base::Result;
use crate::creator::Properties;
use crate::scene::SceneNode;

/// It falls silent when its node is hidden, removed or destroyed, and waits while that is paused.
#[derive(Default)]
pub(super) struct AudioSource {
    voice: Option<Voice>,
}

impl Behaviour for AudioSource {
    fn apply(&mut self, own: &Component, _: &SceneNode) -> Result<()> {
        let (volume, is_looping) = settings(&own.properties())?;
        self.voice.iter().for_each(|voice| voice.set_volume(volume));
        self.voice.iter().for_each(|voice| voice.set_looping(is_looping));
        Ok(())
    }

    fn phase(&self) -> Option<Phase> {
        Some(Phase::Start)
    }

    fn switch(&mut self, own: &Component, node: &SceneNode, is_on: bool) {
        if !is_on {
            self.stop();
        } else if own.properties().flag_or("playOnLoad", false).unwrap_or_default() && self.voice.is_none() {
            self.play(own, node).unwrap_or_else(|error| log::warn!("{}", own.blame(node, error)));
        }
    }

    fn update(&mut self, _: &Component, node: &SceneNode) {
        self.voice
            .iter()
            .filter(|voice| voice.is_paused() != node.is_frozen())
            .for_each(|voice| voice.set_paused(node.is_frozen()));
    }
}

impl AudioSource {
    fn play(&mut self, own: &Component, node: &SceneNode) -> Result<()> {
        let saved = own.properties();
        let (volume, is_looping) = settings(&saved)?;
        self.stop();
        if let Some((clip, scene)) = saved.optional_asset("clip").zip(node.scene_manager()) {
            let options = PlayOptions::default().with_volume(volume);
            self.voice = Some(scene.audio().play(&clip.sound()?, if is_looping { options.looping() } else { options }));
        }
        Ok(())
    }

    fn stop(&mut self) {
        self.voice.take().inspect(Voice::stop);
    }
}

impl Drop for AudioSource {
    fn drop(&mut self) {
        self.stop();
    }
}

fn settings(saved: &Properties) -> Result<(f32, bool)> {
    Ok((
        if saved.flag_or("mute", false)? { 0.0 } else { saved.number_or("volume", 1.0)? },
        saved.flag_or("loop", false)?,
    ))
}

impl SceneNode {
    /// Plays the clip of its `cc.AudioSource` from the start.
    ///
    /// # Errors
    /// It has no such component.
    pub fn play_audio(&self) -> Result<()> {
        let component = self.needed_component("cc.AudioSource")?;
        component.with(|source: &mut AudioSource| source.play(&component, self)).unwrap_or(Ok(Ok(())))?
    }

    /// Stops that.
    pub fn stop_audio(&self) {
        self.component("cc.AudioSource").and_then(|component| component.with(AudioSource::stop));
    }
}
