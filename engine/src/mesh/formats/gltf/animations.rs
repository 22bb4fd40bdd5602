//! glTF animations. Each becomes a list of tracks and one clip. Key times stay in seconds.

use std::collections::BTreeMap;

use super::document::Document;
use super::json::{mirrored, mirrored_rotation, name_of, required};
use super::nodes::{Node, Tree, Trs};
use crate::animation::Keyframe;
use crate::base::{Quat, Result, Vec3};
use crate::io::Json;
use crate::mesh::{Interpolation, Keys, MeshClip, RigData, Track};

const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("LINEAR", Interpolation::Linear), ("STEP", Interpolation::Step), ("CUBICSPLINE", Interpolation::CubicSpline)];

/// Adds the document's animations and their clips to `rig`.
pub(super) fn read(document: &Document<'_>, tree: &Tree<'_>, rig: &mut RigData) -> Result<()> {
    for animation in document.root.get("animations").items()? {
        let mut tracks = Vec::new();
        let mut duration = 0.0_f32;
        // For each node, the target paths that this animation's channels animate.
        let mut paths_of: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for channel in animation.get("channels").items()? {
            let reference = required(channel.get("sampler"))?;
            let target = channel.get("target");
            let sampler = animation.get("samplers").item(reference.count()?);
            let sampler = sampler.ok_or_else(|| reference.error("the animation has no such sampler"))?;
            let times = read_times(document, sampler.get("input"))?;
            let Some(&last) = times.last() else { continue };
            duration = duration.max(last);
            // A channel with no target node belongs to an extension.
            if let Some(node) = target.get("node").present() {
                let node = document.find("nodes", node)?.index;
                let path = target.get("path").text()?;
                tracks.extend(read_tracks(document, sampler, &times, &tree.nodes[node], path)?);
                paths_of.entry(node).or_default().push(path);
            }
        }
        for (node, paths) in paths_of {
            key_ambiguous_rest(&tree.nodes[node], &paths, &mut tracks)?;
        }
        rig.clips.push(MeshClip::new(name_of(animation)?.to_owned(), rig.animations.len(), 0.0, duration));
        rig.animations.push(tracks);
    }
    Ok(())
}

/// Reads a sampler's `input`: the key times, which must not decrease.
fn read_times(document: &Document<'_>, input: Json<'_>) -> Result<Vec<f32>> {
    let times = document.floats::<1>(input)?.into_flattened();
    if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
        return Err(input.error(format!("key {} is earlier than the one before it", key + 1)));
    }
    Ok(times)
}

/// The tracks of one channel: one for a joint's translation, rotation or scale, or one for each of a node's morph
/// weights.
fn read_tracks(
    document: &Document<'_>,
    sampler: Json<'_>,
    times: &[f32],
    node: &Node<'_>,
    path: &str,
) -> Result<Vec<Track>> {
    let output = sampler.get("output");
    let interpolation = sampler.get("interpolation").choice(&INTERPOLATIONS)?;
    let values_in_track = times.len() * interpolation.values_per_key();
    let keys = match (path, node.joint) {
        ("translation", Some(joint)) => {
            vec![Keys::Position(joint, values(document, output, values_in_track, mirrored)?)]
        }
        ("rotation", Some(joint)) => {
            vec![Keys::Rotation(joint, values(document, output, values_in_track, mirrored_rotation)?)]
        }
        ("scale", Some(joint)) => {
            vec![Keys::Scale(joint, values::<_, 3>(document, output, values_in_track, Vec3::from)?)]
        }
        ("weights", _) if !node.weights.is_empty() => {
            let count = node.weights.len();
            let all = values(document, output, values_in_track.saturating_mul(count), |[weight]| weight)?;
            document.spend::<Track>(count, output)?;
            let keys = |index: usize| all[index..].iter().step_by(count).copied().collect();
            node.weights.clone().zip(0..).map(|(weight, index)| Keys::Weight(weight, keys(index))).collect()
        }
        _ => Vec::new(),
    };
    // Many channels may share one sampler, and the mesh unpacks the keys for each of them.
    match path {
        "weights" => document.spend::<Keyframe<f32>>(keys.len().saturating_mul(times.len()), output)?,
        _ => document.spend::<Keyframe<Quat>>(keys.len() * times.len(), output)?,
    }
    Ok(keys.into_iter().map(|keys| Track::new(times.to_vec(), keys, interpolation)).collect())
}

/// Reads a sampler's `output`, which must have `count` elements.
fn values<T, const N: usize>(
    document: &Document<'_>,
    output: Json<'_>,
    count: usize,
    convert: impl Fn([f32; N]) -> T,
) -> Result<Vec<T>> {
    let values = document.floats(output)?;
    if values.len() != count {
        return Err(output.error(format!("this has {} values, but the keys need {count}", values.len())));
    }
    Ok(values.into_iter().map(convert).collect())
}

/// Adds constant tracks for the rest rotation and scale of a node whose scale is zero or negative on some axis, unless
/// they are among the animated `paths`. Such a node's rest matrix cannot be decomposed into the same values again.
fn key_ambiguous_rest(node: &Node<'_>, paths: &[&str], tracks: &mut Vec<Track>) -> Result<()> {
    let Trs { rotation, scale, .. } = Trs::read(node.json)?;
    let is_ambiguous = scale.x.min(scale.y).min(scale.z) <= 0.0;
    if is_ambiguous && let Some(joint) = node.joint {
        let constant = |keys| Track::new(vec![0.0], keys, Interpolation::Step);
        if !paths.contains(&"rotation") {
            tracks.push(constant(Keys::Rotation(joint, vec![rotation])));
        }
        if !paths.contains(&"scale") {
            tracks.push(constant(Keys::Scale(joint, vec![scale])));
        }
    }
    Ok(())
}
