//! The `AnimationSet`, `Animation` and `AnimationKey` data objects of an X file.

use super::reader::{Child, ObjectReader};
use crate::base::{Quat, Result, Transform, euler_to_quat};
use crate::mesh::formats::assembly::Keyframe;
use crate::mesh::{Interpolation, Keys, Track};

// The values of an `AnimationKey`'s `keyType`. Exporters write either 3 or 4 for matrices.
const ROTATION_KEYS: u32 = 0;
const SCALE_KEYS: u32 = 1;
const POSITION_KEYS: u32 = 2;
const MATRIX_KEYS: u32 = 3;
const OTHER_MATRIX_KEYS: u32 = 4;

/// The joint of a track until [`Animation::into_tracks`] sets the real one.
const UNRESOLVED_JOINT: usize = 0;

/// One animation clip.
pub(super) struct AnimationSet {
    pub(super) name: String,
    pub(super) animations: Vec<Animation>,
}

/// The tracks of one `Frame`, which is a node of the hierarchy. That frame may be defined later in the file, so it is
/// known only by its name.
pub(super) struct Animation {
    pub(super) frame: String,
    tracks: Vec<Track>,
}

impl Animation {
    pub(super) fn into_tracks(mut self, joint: usize) -> Vec<Track> {
        for track in &mut self.tracks {
            if let Keys::Position(target, _) | Keys::Rotation(target, _) | Keys::Scale(target, _) = &mut track.keys {
                *target = joint;
            }
        }
        self.tracks
    }
}

/// Reads the body of an `AnimationSet`. Animations that lack a frame or keys are dropped.
pub(super) fn read_set(objects: &mut ObjectReader<'_>) -> Result<Vec<Animation>> {
    let mut set = Vec::new();
    while let Some(child) = objects.next_child()? {
        match child {
            Child::Object { template, .. } if template == "animation" => set.extend(read_animation(objects)?),
            Child::Object { .. } => objects.skip_rest()?,
            Child::Reference(_) => {}
        }
    }
    Ok(set)
}

fn read_animation(objects: &mut ObjectReader<'_>) -> Result<Option<Animation>> {
    let mut frame = None;
    let mut tracks = Vec::new();
    while let Some(child) = objects.next_child()? {
        match child {
            Child::Reference(name) => frame = Some(name),
            Child::Object { template, .. } => {
                if template == "animationkey" {
                    tracks.extend(read_tracks(objects)?);
                }
                objects.skip_rest()?;
            }
        }
    }
    match frame {
        Some(frame) if !tracks.is_empty() => Ok(Some(Animation { frame, tracks })),
        _ => Ok(None),
    }
}

/// Reads the body of an `AnimationKey`. Matrix keys give three tracks, other keys one, and an empty list none.
fn read_tracks(objects: &mut ObjectReader<'_>) -> Result<Vec<Track>> {
    let mut tracks = match objects.integer()? {
        ROTATION_KEYS => {
            // The file holds the inverse of the engine's rotation.
            let keys = read_keys(objects, 4, |objects| objects.array().map(|[w, x, y, z]| Quat::new(w, -x, -y, -z)))?;
            vec![track(&keys, Keys::Rotation, |rotation| *rotation)]
        }
        SCALE_KEYS => vec![track(&read_keys(objects, 3, ObjectReader::vec3)?, Keys::Scale, |scale| *scale)],
        POSITION_KEYS => vec![track(&read_keys(objects, 3, ObjectReader::vec3)?, Keys::Position, |position| *position)],
        MATRIX_KEYS | OTHER_MATRIX_KEYS => {
            let keys = read_keys(objects, 16, |objects| objects.matrix().map(Transform::from_matrix))?;
            vec![
                track(&keys, Keys::Position, |transform| transform.position),
                track(&keys, Keys::Rotation, |transform| euler_to_quat(transform.rotation)),
                track(&keys, Keys::Scale, |transform| transform.scale),
            ]
        }
        other => return Err(objects.error(format!("{other} is not a kind of key"))),
    };
    tracks.retain(|track| !track.frames.is_empty());
    Ok(tracks)
}

/// A linear track of the values that `value_of` takes from `keys`. `property` is the variant of [`Keys`] to make.
fn track<K, T>(keys: &[Keyframe<K>], property: fn(usize, Vec<T>) -> Keys, value_of: impl Fn(&K) -> T) -> Track {
    let (frames, values) = keys.iter().map(|key| (key.frame, value_of(&key.value))).unzip();
    Track::new(frames, property(UNRESOLVED_JOINT, values), Interpolation::Linear)
}

/// Reads a list of keys whose values have `size` numbers each, and sorts it by time.
fn read_keys<'a, T>(
    objects: &mut ObjectReader<'a>,
    size: u32,
    read: impl Fn(&mut ObjectReader<'a>) -> Result<T>,
) -> Result<Vec<Keyframe<T>>> {
    let mut keys = objects.list(|objects| {
        let frame = objects.float()?;
        let found = objects.integer()?;
        if found != size {
            return Err(objects.error(format!("a key of this kind has {size} numbers, not {found}")));
        }
        Ok(Keyframe { frame, value: read(objects)? })
    })?;
    keys.sort_by(|a, b| a.frame.total_cmp(&b.frame));
    Ok(keys)
}
