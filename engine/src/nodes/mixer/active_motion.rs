//! A motion that is playing on a layer: one clip, or the clips of a blend space.

use std::sync::Arc;

use smallvec::SmallVec;

use super::blend_space::Blend;
use super::clips::Clip;
use super::fade::Fade;
use super::parameters::{ParameterId, Parameters};
use super::playhead::{Playhead, SyncPoint};

#[derive(Clone, Debug)]
pub(super) struct ActiveMotion {
    /// One playhead for each clip, with weights that add up to 1. Never empty.
    pub(super) playheads: SmallVec<[Playhead; 1]>,
    pub(super) blend: Option<Arc<Blend>>,
    /// Multiplies the layer's speed.
    pub(super) speed: f32,
    /// The cross-fade in which this motion takes over from the earlier ones.
    pub(super) fade_in: Fade,
    /// When the playheads leave their first frame. A clip event on that frame fires in the step that starts then.
    pub(super) departure_ms: u64,
}

impl ActiveMotion {
    pub(super) fn new(playheads: impl IntoIterator<Item = Playhead>, blend: Option<Arc<Blend>>, speed: f32) -> Self {
        Self { playheads: playheads.into_iter().collect(), blend, speed, fade_in: Fade::default(), departure_ms: 0 }
    }

    pub(super) fn at_rest() -> Self {
        Self::new([Playhead::new(Clip::REST, true)], None, 1.0)
    }

    /// The playhead with the most weight, and the first of those that tie. It stands for the whole motion.
    pub(super) fn lead(&self) -> &Playhead {
        let mut lead = &self.playheads[0];
        for playhead in &self.playheads[1..] {
            if playhead.weight > lead.weight {
                lead = playhead;
            }
        }
        lead
    }

    /// Whether a speed of 0 has kept the motion on its first frame.
    pub(super) fn is_held_at_start(&self) -> bool {
        let lead = self.lead();
        lead.frames_per_second == 0.0 && lead.sync.time_ms == self.departure_ms
    }

    pub(super) fn depends_on(&self, parameter: ParameterId) -> bool {
        self.blend.as_ref().is_some_and(|blend| blend.depends_on(parameter))
    }

    /// Starts the clips as `fade_in` starts: from their first frames, or at a negative speed from their last.
    pub(super) fn start(&mut self, fade_in: Fade, layer_speed: f64, parameters: &Parameters) {
        self.fade_in = fade_in;
        self.departure_ms = fade_in.start_ms;
        self.set_rates(layer_speed, parameters);
        for playhead in &mut self.playheads {
            let progress = if playhead.frames_per_second < 0.0 { playhead.clip.length() } else { 0.0 };
            playhead.sync = SyncPoint { time_ms: fade_in.start_ms, progress };
        }
    }

    /// Applies a change of a speed or a parameter from `now_ms` on, without a jump.
    pub(super) fn retime(&mut self, now_ms: u64, layer_speed: f64, parameters: &Parameters) {
        if self.is_held_at_start() {
            self.departure_ms = now_ms;
        }
        for playhead in &mut self.playheads {
            playhead.rebase(now_ms);
        }
        self.set_rates(layer_speed, parameters);
    }

    /// Puts the lead clip at `frame`, and the other clips at the same fraction of their lengths.
    pub(super) fn seek(&mut self, now_ms: u64, frame: f32) {
        let lead = &self.lead().clip;
        let lead_progress = f64::from(frame) - f64::from(lead.first_frame);
        let lead_length = lead.length();
        for playhead in &mut self.playheads {
            let scale = if lead_length > 0.0 { playhead.clip.length() / lead_length } else { 0.0 };
            playhead.sync = SyncPoint { time_ms: now_ms, progress: lead_progress * scale };
        }
    }

    pub(super) fn shift(&mut self, offset_ms: u64) {
        let Self { playheads, blend: _, speed: _, fade_in, departure_ms } = self;
        for playhead in playheads {
            playhead.sync.time_ms = playhead.sync.time_ms.wrapping_add(offset_ms);
        }
        fade_in.shift(offset_ms);
        *departure_ms = departure_ms.wrapping_add(offset_ms);
    }

    fn set_rates(&mut self, layer_speed: f64, parameters: &Parameters) {
        let speed = layer_speed * f64::from(self.speed);
        for playhead in &mut self.playheads {
            playhead.frames_per_second = f64::from(playhead.clip.frames_per_second) * speed;
        }
        if let Some(blend) = &self.blend {
            blend.weigh(&mut self.playheads, speed, parameters);
        }
    }
}
