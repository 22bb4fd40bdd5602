//! A keyframe animation as plain data, for scene files.

use std::any::Any;

use super::tracks::{Track, TypedChannel};
use super::{KeyframeAnimation, TrackTarget};
use crate::animation::{KeyInterpolation, Keyframe, Tweenable};
use crate::animators::Playback;
use crate::base::{Color, Handle, Quat, Vec2, Vec3};
use crate::scene::{Property, PropertyValue};
use crate::video::{Texture, TextureMatrix};

pub(crate) struct StoredAnimation {
    /// The tracks of built-in properties.
    pub(crate) tracks: Vec<StoredTrack>,
    /// Whether there are other tracks, whose properties are code.
    pub(crate) has_custom_tracks: bool,
    pub(crate) has_events: bool,
    pub(crate) playback: Playback,
    pub(crate) speed: f32,
    pub(crate) is_reversed: bool,
}

pub(crate) struct StoredTrack {
    pub(crate) target: TrackTarget,
    /// A name that [`Property::from_name`] knows.
    pub(crate) property: String,
    pub(crate) keys: Vec<Keyframe<PropertyValue>>,
}

impl KeyframeAnimation {
    pub(crate) fn stored(&self) -> StoredAnimation {
        let tracks: Vec<_> = self.clip.tracks.iter().filter_map(Track::stored).collect();
        StoredAnimation {
            has_custom_tracks: tracks.len() < self.clip.tracks.len(),
            tracks,
            has_events: self.clip.events.count() > 0,
            playback: self.clip.timeline.playback,
            speed: self.speed as f32,
            is_reversed: self.clip.timeline.is_reversed,
        }
    }

    /// As [`with_min_duration_ms`](Self::with_min_duration_ms), for a duration that may have a fraction.
    pub(crate) fn with_stored_duration_ms(mut self, duration_ms: f64) -> Self {
        self.clip.timeline.extend_to(duration_ms);
        self
    }
}

impl Track {
    fn stored(&self) -> Option<StoredTrack> {
        let for_each_value_type = [
            Self::stored_as::<PropertyValue>,
            Self::stored_as::<bool>,
            Self::stored_as::<f32>,
            Self::stored_as::<Vec2>,
            Self::stored_as::<Vec3>,
            Self::stored_as::<Quat>,
            Self::stored_as::<Color>,
            Self::stored_as::<TextureMatrix>,
            Self::stored_as::<Option<Handle<Texture>>>,
        ];
        for_each_value_type.iter().find_map(|stored| stored(self))
    }

    /// `None` unless the track sets a built-in property to values of type `T`.
    fn stored_as<T: Tweenable + Into<PropertyValue>>(&self) -> Option<StoredTrack> {
        let channel = (&*self.channel as &dyn Any).downcast_ref::<TypedChannel<T>>()?;
        let name = channel.property.name();
        if channel.property.is_custom() || Property::from_name(name).is_err() {
            return None;
        }
        let keys = channel.keyframes.keys().iter().cloned().map(untyped_key).collect();
        Some(StoredTrack { target: self.target.clone(), property: name.to_owned(), keys })
    }
}

fn untyped_key<T: Into<PropertyValue>>(key: Keyframe<T>) -> Keyframe<PropertyValue> {
    let interpolation = match key.interpolation {
        KeyInterpolation::Step => KeyInterpolation::Step,
        KeyInterpolation::Linear => KeyInterpolation::Linear,
        KeyInterpolation::Eased(ease) => KeyInterpolation::Eased(ease),
        KeyInterpolation::Smooth => KeyInterpolation::Smooth,
        KeyInterpolation::Cubic { in_tangent, out_tangent } => {
            KeyInterpolation::Cubic { in_tangent: in_tangent.into(), out_tangent: out_tangent.into() }
        }
    };
    Keyframe::new(key.time_ms, key.value.into(), interpolation)
}
