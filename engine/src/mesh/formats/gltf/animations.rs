//! Animations, each of which becomes a list of tracks and a clip. Their frames are seconds.

use std::collections::BTreeMap;

use super::nodes::{Node, Tree, placement};
use super::{Document, mirrored, mirrored_rotation, name_of, required};
use crate::base::{Result, Vec3};
use crate::io::Json;
use crate::mesh::{Interpolation, Keys, MeshClip, Track};

const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("LINEAR", Interpolation::Linear), ("STEP", Interpolation::Step), ("CUBICSPLINE", Interpolation::CubicSpline)];

pub(super) fn read(document: &Document<'_>, tree: &Tree<'_>) -> Result<(Vec<Vec<Track>>, Vec<MeshClip>)> {
    let (mut animations, mut clips) = (Vec::new(), Vec::new());
    for animation in document.root.get("animations").items()? {
        let (mut tracks, mut duration) = (Vec::new(), 0.0_f32);
        let mut paths_of: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for channel in animation.get("channels").items()? {
            let (reference, target) = (required(channel.get("sampler"))?, channel.get("target"));
            let sampler = animation.get("samplers").item(reference.count()?);
            let sampler = sampler.ok_or_else(|| reference.error("the animation has no such sampler"))?;
            let times = read_times(document, sampler.get("input"))?;
            let Some(&last) = times.last() else { continue };
            duration = duration.max(last);
            // A channel with no node is for an extension.
            if let Some(node) = target.get("node").present() {
                let (node, path) = (document.find("nodes", node)?.0, target.get("path").text()?);
                tracks.extend(read_tracks(document, sampler, &times, &tree.nodes[node], path)?);
                paths_of.entry(node).or_default().push(path);
            }
        }
        for (node, paths) in paths_of {
            hold_the_rest(&tree.nodes[node], &paths, &mut tracks)?;
        }
        clips.push(MeshClip::new(name_of(animation)?.to_owned(), animations.len(), 0.0, duration));
        animations.push(tracks);
    }
    Ok((animations, clips))
}

fn read_times(document: &Document<'_>, input: Json<'_>) -> Result<Vec<f32>> {
    let times = document.floats::<1>(input)?.into_flattened();
    let early = times.windows(2).position(|pair| pair[1] < pair[0]);
    early.map_or(Ok(times), |key| Err(input.error(format!("key {} is earlier than the one before it", key + 1))))
}

fn read_tracks(
    document: &Document<'_>,
    sampler: Json<'_>,
    times: &[f32],
    node: &Node<'_>,
    path: &str,
) -> Result<Vec<Track>> {
    let (output, interpolation) = (sampler.get("output"), sampler.get("interpolation").choice(&INTERPOLATIONS)?);
    let values_in_track = times.len() * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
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
    Ok(keys.into_iter().map(|keys| Track::new(times.to_vec(), keys, interpolation)).collect())
}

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

/// A matrix whose scale is zero or negative does not tell its rotation from its scale, so those become tracks.
fn hold_the_rest(node: &Node<'_>, paths: &[&str], tracks: &mut Vec<Track>) -> Result<()> {
    let (_, rotation, scale) = placement(node.json)?;
    if let Some(joint) = node.joint.filter(|_| scale.x.min(scale.y).min(scale.z) <= 0.0) {
        let held = [("rotation", Keys::Rotation(joint, vec![rotation])), ("scale", Keys::Scale(joint, vec![scale]))];
        let held = held.into_iter().filter(|(path, _)| !paths.contains(path));
        tracks.extend(held.map(|(_, keys)| Track::new(vec![0.0], keys, Interpolation::Step)));
    }
    Ok(())
}
