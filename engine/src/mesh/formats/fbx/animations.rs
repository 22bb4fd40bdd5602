//! Takes as animations. ufbx bakes their layers, curves and Euler angles into linear keys.

use std::collections::HashMap;

use ufbx::{BakeOpts, BakedVec3, ElementType};

use super::blend_shapes::ShapeWeights;
use super::nodes::Tree;
use super::{Document, parsing, space};
use crate::base::{Error, Result};
use crate::mesh::model_data::{AnimatedValue, AnimationData, ModelData, ValueTarget};
use crate::mesh::{Interpolation, Keys, Track};

pub(super) fn read(document: &Document<'_>, tree: &Tree, model: &mut ModelData) -> Result<()> {
    // The channel of each node whose visibility is animated.
    let mut visibility_channels = HashMap::new();
    for stack in &document.scene.anim_stacks {
        let baked = bake(document, stack)?;
        let (start, end) = if stack.time_end > stack.time_begin {
            (stack.time_begin, stack.time_end)
        } else {
            (baked.key_time_min, baked.key_time_max.max(baked.key_time_min))
        };
        let mut take = Take { document, stack, start, end, tracks: Vec::new() };
        let is_extrapolated = is_extrapolated(stack);
        for node in baked.nodes.iter() {
            let Some(&index) = tree.nodes.get(&node.element_id) else { continue };
            if is_extrapolated {
                take.add_sampled_transform(&document.scene.nodes[node.typed_id as usize], index)?;
            } else {
                take.add_transform(node, index)?;
            }
        }
        for element in baked.elements.iter() {
            let kind = document.scene.elements.get(element.element_id as usize).map(|element| element.type_);
            for property in element.props.iter().filter(|property| !property.keys.is_empty()) {
                match (&*property.name, tree.nodes.get(&element.element_id)) {
                    ("DeformPercent", _) => {
                        for weights in tree.blend_channels.get(&element.element_id).into_iter().flatten() {
                            take.add_blend_channel(&property.keys, weights)?;
                        }
                    }
                    ("Visibility", Some(&node)) => {
                        let is_as_at_rest = |key: &BakedVec3| (key.value.x > 0.5) == model.nodes[node].is_visible;
                        if !property.keys.iter().all(is_as_at_rest) {
                            let channel =
                                visibility_channels.entry(node).or_insert_with(|| add_visibility(model, node));
                            let (times, values) = take.numbers(&property.keys, 1.0)?;
                            take.tracks.push(Track::new(times, Keys::Weight(*channel, values), Interpolation::Linear));
                        }
                    }
                    _ if property.constant_value => {}
                    _ if matches!(kind, Some(ElementType::Material | ElementType::Texture | ElementType::Light)) => {
                        document.omissions.add("the animation of materials and lights");
                    }
                    _ if kind == Some(ElementType::Camera) => document.omissions.add("the animation of lenses"),
                    _ => {}
                }
            }
        }
        // Tools write a take even for a scene in which nothing moves.
        if !take.tracks.is_empty() {
            let duration = (end - start) as f32;
            space::require_finite(&[duration], "the length", &stack.element)?;
            model.animations.push(AnimationData {
                name: stack.element.name.to_string(),
                tracks: take.tracks,
                duration,
            });
        }
    }
    Ok(())
}

fn bake(document: &Document<'_>, stack: &ufbx::AnimStack) -> Result<ufbx::BakedAnimRoot> {
    let limits = document.files.limits();
    let allocator = || parsing::allocator(document.file.bytes().len(), limits);
    // Baking a take visits every node, however little the take holds.
    document.budget.spend::<usize>(document.scene.nodes.len())?;
    let options = BakeOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        key_reduction_enabled: true,
        // The default of 32 loses the shape of a curve whose keys are many seconds apart.
        max_keyframe_segments: 256,
        ..BakeOpts::default()
    };
    let baked = ufbx::bake_anim(document.scene, &stack.anim, options).map_err(|error| {
        let error = parsing::error_of(&error, limits);
        Error::new(error.kind(), format!("the keys of \"{:.60}\": {}", &*stack.element.name, error.cause()))
    })?;
    document.budget.spend::<u8>(baked.metadata.result_memory_used)?;
    Ok(baked)
}

/// Whether a curve of the take repeats or runs on beyond its keys, which baking ignores.
fn is_extrapolated(stack: &ufbx::AnimStack) -> bool {
    let values = stack.layers.iter().flat_map(|layer| &layer.anim_values);
    let curves = values.flat_map(|value| value.curves.iter().flatten()).filter(|curve| curve.keyframes.len() > 1);
    let mut modes = curves.flat_map(|curve| [curve.pre_extrapolation.mode, curve.post_extrapolation.mode]);
    modes.any(|mode| mode != ufbx::ExtrapolationMode::Constant)
}

/// Adds a channel for the visibility of `node`, and returns its index.
fn add_visibility(model: &mut ModelData, node: usize) -> usize {
    let channel = model.weights.len();
    model.weights.push(f32::from(model.nodes[node].is_visible));
    let target = ValueTarget::Visibility { node };
    model.animated_values.push(AnimatedValue { target, channels: channel..channel + 1 });
    channel
}

/// The tracks of one take. Its curves may run on before `start` and after `end`, which are in seconds.
struct Take<'a> {
    document: &'a Document<'a>,
    stack: &'a ufbx::AnimStack,
    start: f64,
    end: f64,
    tracks: Vec<Track>,
}

impl Take<'_> {
    /// The times of a track's keys from the take's start, and the value at each. Keys outside the take move to its ends.
    fn sample<T>(&self, times: impl Iterator<Item = f64>, value_at: impl Fn(f64) -> T) -> Result<(Vec<f32>, Vec<T>)> {
        let mut times: Vec<f64> = times.map(|time| time.max(self.start).min(self.end)).collect();
        times.dedup();
        self.document.budget.spend::<(f32, T)>(times.len())?;
        Ok(times.into_iter().map(|time| ((time - self.start) as f32, value_at(time))).unzip())
    }

    fn numbers(&self, keys: &[BakedVec3], factor: f64) -> Result<(Vec<f32>, Vec<f32>)> {
        let value_at = |time| space::finite_or(ufbx::evaluate_baked_vec3(keys, time).x * factor, 0.0);
        self.sample(keys.iter().map(|key| key.time), value_at)
    }

    fn add_transform(&mut self, baked: &ufbx::BakedNode, node: usize) -> Result<()> {
        let vectors = |keys: &[BakedVec3], convert: fn(ufbx::Vec3) -> _| {
            self.sample(keys.iter().map(|key| key.time), |time| convert(ufbx::evaluate_baked_vec3(keys, time)))
        };
        let (position_times, positions) = vectors(&baked.translation_keys, space::mirrored)?;
        let (scale_times, scales) = vectors(&baked.scale_keys, space::scale)?;
        let keys = &baked.rotation_keys;
        let rotation_at = |time| space::rotation(ufbx::evaluate_baked_quat(keys, time));
        let (rotation_times, rotations) = self.sample(keys.iter().map(|key| key.time), rotation_at)?;
        self.add_transform_tracks([
            (position_times, Keys::Position(node, positions)),
            (rotation_times, Keys::Rotation(node, rotations)),
            (scale_times, Keys::Scale(node, scales)),
        ])
    }

    /// Evaluates the node at even steps through the whole take.
    fn add_sampled_transform(&mut self, source: &ufbx::Node, node: usize) -> Result<()> {
        const SAMPLES_PER_SECOND: f64 = 60.0;
        const MAX_SAMPLES: usize = 36_000;
        let length = self.end - self.start;
        let count = ((length * SAMPLES_PER_SECOND).round() as usize).clamp(1, MAX_SAMPLES);
        let times = (0..=count).map(|step| self.start + length * step as f64 / count as f64);
        let (times, poses) = self.sample(times, |time| source.evaluate_transform(&self.stack.anim, time))?;
        self.add_transform_tracks([
            (times.clone(), Keys::Position(node, poses.iter().map(|it| space::mirrored(it.translation)).collect())),
            (times.clone(), Keys::Rotation(node, poses.iter().map(|it| space::rotation(it.rotation)).collect())),
            (times, Keys::Scale(node, poses.iter().map(|it| space::scale(it.scale)).collect())),
        ])
    }

    fn add_transform_tracks(&mut self, tracks: [(Vec<f32>, Keys); 3]) -> Result<()> {
        for (times, keys) in tracks.into_iter().filter(|(times, _)| !times.is_empty()) {
            let numbers: Vec<f32> = match &keys {
                Keys::Position(_, all) | Keys::Scale(_, all) => all.iter().flat_map(|it| [it.x, it.y, it.z]).collect(),
                Keys::Rotation(_, all) => all.iter().flat_map(|it| [it.s, it.v.x, it.v.y, it.v.z]).collect(),
                Keys::Weight(..) | Keys::Shapes(_) => Vec::new(),
            };
            space::require_finite(&numbers, "a key", &self.stack.element)?;
            self.tracks.push(Track::new(times, keys, Interpolation::Linear));
        }
        Ok(())
    }

    fn add_blend_channel(&mut self, percentages: &[BakedVec3], weights: &ShapeWeights) -> Result<()> {
        let (key_times, key_values) = self.numbers(percentages, 0.01)?;
        let mut keys: Vec<(f32, f32)> = Vec::new();
        for (time, value) in key_times.into_iter().zip(key_values) {
            self.document.budget.spend::<f32>(weights.knots.len())?;
            // The shapes' weights bend wherever the channel passes an in-between shape, so a key is needed there.
            if let Some(&(last_time, last)) = keys.last() {
                let first_new = keys.len();
                for &knot in weights.knots.iter().filter(|&&knot| last.min(value) < knot && knot < last.max(value)) {
                    let passed = last_time + (time - last_time) * ((knot - last) / (value - last));
                    keys.push((passed.max(last_time).min(time), knot));
                }
                if value < last {
                    keys[first_new..].reverse();
                }
            }
            keys.push((time, value));
        }
        for shape in 0..weights.count() {
            self.document.budget.spend::<[f32; 2]>(keys.len())?;
            let (times, values) = keys.iter().map(|&(time, value)| (time, weights.weight_of(shape, value))).unzip();
            self.tracks.push(Track::new(times, Keys::Weight(weights.first + shape, values), Interpolation::Linear));
        }
        Ok(())
    }
}
