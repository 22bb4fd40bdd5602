//! `AnimationSet` blocks.

use super::blocks::{Blocks, Child};
use crate::base::{Quat, Result, Transform, euler_to_quat};
use crate::mesh::{Interpolation, Keys, Track};

/// The tracks of one frame. It may be defined later in the file, so their joint is not set yet.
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

/// Those of a set's animations that have a frame and keys.
pub(super) fn read_set(blocks: &mut Blocks<'_>) -> Result<Vec<Animation>> {
    let mut set = Vec::new();
    while let Some(child) = blocks.child()? {
        match child {
            Child::Block { kind, .. } if kind == "animation" => set.extend(read_animation(blocks)?),
            Child::Block { .. } => blocks.leave()?,
            Child::Reference(_) => {}
        }
    }
    Ok(set)
}

fn read_animation(blocks: &mut Blocks<'_>) -> Result<Option<Animation>> {
    let (mut frame, mut tracks) = (None, Vec::new());
    while let Some(child) = blocks.child()? {
        match child {
            Child::Reference(name) => frame = Some(name),
            Child::Block { kind, .. } => {
                if kind == "animationkey" {
                    tracks.extend(read_tracks(blocks)?);
                }
                blocks.leave()?;
            }
        }
    }
    Ok(frame.filter(|_| !tracks.is_empty()).map(|frame| Animation { frame, tracks }))
}

fn read_tracks(blocks: &mut Blocks<'_>) -> Result<Vec<Track>> {
    let (frames, keys) = match blocks.integer()? {
        0 => {
            // The file has the inverse rotation.
            let (frames, keys) = read_keys(blocks, 4, |it| it.floats().map(|[w, x, y, z]| Quat::new(w, -x, -y, -z)))?;
            (frames, vec![Keys::Rotation(0, keys)])
        }
        1 => read_keys(blocks, 3, Blocks::vec3).map(|(frames, keys)| (frames, vec![Keys::Scale(0, keys)]))?,
        2 => read_keys(blocks, 3, Blocks::vec3).map(|(frames, keys)| (frames, vec![Keys::Position(0, keys)]))?,
        3 | 4 => {
            let (frames, keys) = read_keys(blocks, 16, |blocks| blocks.matrix().map(Transform::from_matrix))?;
            let positions = Keys::Position(0, keys.iter().map(|key| key.position).collect());
            let rotations = Keys::Rotation(0, keys.iter().map(|key| euler_to_quat(key.rotation)).collect());
            (frames, vec![positions, rotations, Keys::Scale(0, keys.iter().map(|key| key.scale).collect())])
        }
        other => return Err(blocks.error(format!("{other} is not a kind of key"))),
    };
    let keys = keys.into_iter().filter(|_| !frames.is_empty());
    Ok(keys.map(|keys| Track::new(frames.clone(), keys, Interpolation::Linear)).collect())
}

/// Frames in rising order, and their values, which have `size` numbers each.
fn read_keys<'a, T>(
    blocks: &mut Blocks<'a>,
    size: u32,
    read: impl Fn(&mut Blocks<'a>) -> Result<T>,
) -> Result<(Vec<f32>, Vec<T>)> {
    let mut keys = blocks.list(|blocks| {
        let (frame, found) = (blocks.float()?, blocks.integer()?);
        if found != size {
            return Err(blocks.error(format!("a key of this kind has {size} numbers, not {found}")));
        }
        Ok((frame, read(blocks)?))
    })?;
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(keys.into_iter().unzip())
}
