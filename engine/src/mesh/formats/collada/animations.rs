//! Animations and clips. A channel changes numbers of a node's transform elements, whose product is sampled into
//! position, rotation and scale keys.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::curves::Curve;
use super::document::{Document, descendants, name_of, number_attribute, own_size};
use super::nodes::{FileNode, Tree};
use super::transforms::{Parts, StepKind};
use crate::base::Result;
use crate::io::Element;
use crate::mesh::model_data::AnimationData;
use crate::mesh::{Interpolation, Keys, Track};

/// A file with no clips has one animation, with no name, of all its channels.
pub(super) fn read<'a>(document: &Document<'a>, tree: &Tree<'a>) -> Result<Vec<AnimationData>> {
    let root = document.root;
    let mut animations = Vec::new();
    for element in root.all("library_animation_clips").flat_map(|library| library.all("animation_clip")) {
        let mut clip = Clip::new(document, tree);
        for instance in element.all("instance_animation") {
            if let Some(animation) = document.instantiated(instance, "animation") {
                clip.add_channels_below(animation)?;
            }
        }
        let start = number_attribute(element, "start")?.unwrap_or(0.0);
        let end = number_attribute(element, "end")?.filter(|&end| end > start);
        animations.extend(clip.sample(name_of(element), start, end)?);
    }
    if animations.is_empty() {
        let mut clip = Clip::new(document, tree);
        for library in root.all("library_animations") {
            clip.add_channels_below(library)?;
        }
        animations.extend(clip.sample("", 0.0, None)?);
    }
    Ok(animations)
}

/// The target of a channel, such as `arm/rotateX.ANGLE`, `arm/transform(3)(0)` or `face-weights(2)`.
struct Target<'a> {
    id: &'a str,
    sid: Option<&'a str>,
    /// The index of the first number that the channel sets.
    first: usize,
}

impl<'a> Target<'a> {
    fn parse(text: &'a str) -> Self {
        let mut path = text.trim();
        let mut first = 0;
        let split_index = |path: &'a str| {
            let (rest, index) = path.strip_suffix(')')?.rsplit_once('(')?;
            Some((rest, usize::from(index.parse::<u16>().ok()?)))
        };
        if let Some((rest, last)) = split_index(path) {
            // Exporters give a matrix's column before its row.
            (path, first) = split_index(rest).map_or((rest, last), |(rest, column)| (rest, 4 * last + column));
        } else if let Some((rest, member)) = path.rsplit_once('.')
            && let Some(index) = ["X", "Y", "Z", "ANGLE"].iter().position(|name| name.eq_ignore_ascii_case(member))
        {
            (path, first) = (rest, index);
        }
        let sid = path.rsplit_once('/').map(|(_, sid)| sid);
        Self { id: path.split_once('/').map_or(path, |(id, _)| id), sid, first }
    }
}

/// A curve that sets numbers of one of a node's steps, from the number `first` on.
struct StepChannel<'a> {
    curve: Rc<Curve<'a>>,
    step: usize,
    first: usize,
}

/// The channels of one clip.
struct Clip<'a, 'b> {
    document: &'b Document<'a>,
    tree: &'b Tree<'a>,
    by_node: BTreeMap<usize, Vec<StepChannel<'a>>>,
    /// For each animated morph weight, a curve and which of its numbers the weight is.
    by_weight: BTreeMap<usize, (Rc<Curve<'a>>, usize)>,
    last_key_time: f64,
}

impl<'a, 'b> Clip<'a, 'b> {
    fn new(document: &'b Document<'a>, tree: &'b Tree<'a>) -> Self {
        Self { document, tree, by_node: BTreeMap::new(), by_weight: BTreeMap::new(), last_key_time: 0.0 }
    }

    fn add_channels_below(&mut self, animation: &Element) -> Result<()> {
        for element in descendants(animation) {
            self.document.spend::<u8>(own_size(element), element)?;
            if element.is("channel") {
                self.add_channel(element)?;
            }
        }
        Ok(())
    }

    fn add_channel(&mut self, channel: &Element) -> Result<()> {
        let Self { document, tree, .. } = *self;
        let Some(curve) = Curve::read(document, document.follow(channel, "source", "sampler")?)? else { return Ok(()) };
        let curve = Rc::new(curve);
        let Target { id, sid, first } = Target::parse(channel.attribute("target").unwrap_or_default());
        let mut is_used = false;
        for &node in tree.nodes_with("id", id) {
            let steps = &tree.nodes[node].steps;
            document.spend::<StepChannel<'_>>(steps.len() + 1, channel)?;
            if let Some(step) = steps.iter().position(|step| sid.is_some() && step.sid == sid) {
                self.by_node.entry(node).or_default().push(StepChannel { curve: Rc::clone(&curve), step, first });
                is_used = true;
            }
        }
        for weights in tree.morph_weights.get(id).into_iter().flatten() {
            document.spend::<StepChannel<'_>>(curve.width, channel)?;
            for (weight, component) in weights.clone().skip(first).zip(0..curve.width) {
                self.by_weight.insert(weight, (Rc::clone(&curve), component));
                is_used = true;
            }
        }
        if is_used {
            self.last_key_time = self.last_key_time.max(curve.end());
        } else {
            document.omissions.add("the animation of anything but transforms and morph weights");
        }
        Ok(())
    }

    /// `None` if the clip changes nothing. With no `end`, it lasts until its last key.
    fn sample(&self, name: &str, start: f64, end: Option<f64>) -> Result<Option<AnimationData>> {
        let end = end.unwrap_or(self.last_key_time).max(start);
        let within_clip = |mut times: Vec<f64>| {
            for time in &mut times {
                *time = time.clamp(start, end);
            }
            times.sort_by(f64::total_cmp);
            times.dedup_by(|later, earlier| *later - *earlier < 1e-5);
            times
        };
        let seconds = |time: f64| ((time - start) as f32).min(f32::MAX);
        let track =
            |times: &[f64], keys| Track::new(times.iter().copied().map(seconds).collect(), keys, Interpolation::Linear);
        let mut tracks = Vec::new();
        for (&index, channels) in &self.by_node {
            let node = &self.tree.nodes[index];
            let mut times = Vec::new();
            for StepChannel { curve, step, first } in channels {
                let has_angles = node.steps[*step].kind == StepKind::Rotate && first + curve.width == 4;
                curve.add_sample_times(has_angles, &mut times, self.document)?;
            }
            let times = within_clip(times);
            let poses = self.poses(node, channels, &times)?;
            tracks.push(track(&times, Keys::Position(index, poses.iter().map(|pose| pose.position).collect())));
            tracks.push(track(&times, Keys::Rotation(index, poses.iter().map(|pose| pose.rotation).collect())));
            tracks.push(track(&times, Keys::Scale(index, poses.iter().map(|pose| pose.scale).collect())));
        }
        for (&weight, (curve, component)) in &self.by_weight {
            let mut times = Vec::new();
            curve.add_sample_times(false, &mut times, self.document)?;
            let times = within_clip(times);
            let values = times.iter().map(|&time| curve.at(time, *component) as f32).collect();
            tracks.push(track(&times, Keys::Weight(weight, values)));
        }
        Ok((!tracks.is_empty()).then(|| AnimationData { name: name.to_owned(), tracks, duration: seconds(end) }))
    }

    /// The transform of `node` at each of `times`.
    fn poses(&self, node: &FileNode<'_>, channels: &[StepChannel<'_>], times: &[f64]) -> Result<Vec<Parts>> {
        // Besides its memory, each key costs the work of every step and channel.
        let key_bytes = 2 * size_of::<Parts>() + 16 * (node.steps.len() + channels.len());
        self.document.spend::<u8>(times.len().saturating_mul(key_bytes), node.element)?;
        let mut steps = node.steps.clone();
        let mut mirror_axis = None;
        let mut poses = Vec::with_capacity(times.len());
        for &time in times {
            for StepChannel { curve, step, first } in channels {
                for (number, component) in steps[*step].numbers.iter_mut().skip(*first).zip(0..curve.width) {
                    *number = curve.at(time, component);
                }
            }
            let product = steps.iter().fold(node.base, |product, step| product * step.matrix());
            let pose = Parts::of(self.document.space.matrix(product, node.element)?, mirror_axis);
            // A mirror that moved to another axis between two keys would turn the node inside out on the way.
            mirror_axis = mirror_axis.or(pose.mirror_axis());
            poses.push(pose);
        }
        Ok(poses)
    }
}
