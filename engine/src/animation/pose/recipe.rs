//! [`PoseRecipe`]: what a mixer wants sampled and blended at one moment, as plain data that any thread can evaluate.
//!
//! A recipe holds frames and weights, and no clock. Every animation in it must be baked for the skeleton that the
//! recipe is evaluated with.

use std::cell::RefCell;
use std::sync::Arc;

use super::{BakedAnimation, JointHierarchy, JointMask, JointTransform, LocalPose};

/// Layers of weighted clip samples, which apply in order on top of the rest pose.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoseRecipe {
    layers: Vec<LayerEntry>,
    /// The samples of all the layers, layer by layer.
    samples: Vec<ClipSample>,
}

#[derive(Clone, Debug)]
struct LayerEntry {
    layer: RecipeLayer,
    sample_count: usize,
}

impl LayerEntry {
    fn identity(&self) -> impl PartialEq {
        let Self { layer: RecipeLayer { weight, mask, is_additive }, sample_count } = self;
        (*weight, mask.as_ref().map(Arc::as_ptr), *is_additive, *sample_count)
    }
}

/// How the blend of a layer's samples is combined with the layers below.
#[derive(Clone, Debug)]
pub(crate) struct RecipeLayer {
    /// From 0 to 1. An additive layer may have more, which exaggerates it.
    pub(crate) weight: f32,
    /// `None` is every joint and every morph weight.
    pub(crate) mask: Option<Arc<JointMask>>,
    /// Whether the layer adds each sample's difference from its reference frame, instead of replacing the pose.
    pub(crate) is_additive: bool,
}

/// One animation at one frame.
#[derive(Clone, Debug)]
pub(crate) struct ClipSample {
    /// `None` stands for the result of the layers below, which for the first layer is the rest pose.
    pub(crate) animation: Option<Arc<BakedAnimation>>,
    pub(crate) frame: f32,
    /// Relative to the weights of the layer's other samples.
    pub(crate) weight: f32,
    /// In an additive layer, the frame of the animation at which the sample changes nothing.
    pub(crate) reference_frame: f32,
    pub(crate) pinned_joint: Option<PinnedJoint>,
}

impl ClipSample {
    pub(crate) fn new(animation: Option<Arc<BakedAnimation>>, frame: f32, weight: f32) -> Self {
        Self { animation, frame, weight, reference_frame: 0.0, pinned_joint: None }
    }

    fn identity(&self) -> impl PartialEq {
        let Self { animation, frame, weight, reference_frame, pinned_joint } = self;
        (animation.as_ref().map(Arc::as_ptr), *frame, *weight, *reference_frame, *pinned_joint)
    }
}

/// A transform that replaces one joint's sampled one. Root motion holds the root joint in place with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PinnedJoint {
    pub(crate) joint: usize,
    pub(crate) transform: JointTransform,
}

/// The intermediate poses of an evaluation. They carry nothing from one evaluation to the next.
#[derive(Default)]
struct Scratch {
    layer: LocalPose,
    sample: LocalPose,
    reference: LocalPose,
}

thread_local! {
    /// One for each thread, so that the intermediate poses of a whole crowd stay in that core's cache.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl PoseRecipe {
    /// Removes every layer, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        let Self { layers, samples } = self;
        layers.clear();
        samples.clear();
    }

    pub(crate) fn push_layer(&mut self, layer: RecipeLayer) {
        self.layers.push(LayerEntry { layer, sample_count: 0 });
    }

    /// Adds a sample to the last layer. A sample whose weight is not above 0 is left out.
    pub(crate) fn push_sample(&mut self, sample: ClipSample) {
        if sample.weight > 0.0
            && let Some(entry) = self.layers.last_mut()
        {
            entry.sample_count += 1;
            self.samples.push(sample);
        }
    }

    /// Whether any sample is of an animation, and not of the pose below.
    pub(crate) fn has_animation(&self) -> bool {
        self.samples.iter().any(|sample| sample.animation.is_some())
    }

    /// Whether the two recipes sample the same frames with the same weights.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.layers.iter().map(LayerEntry::identity).eq(other.layers.iter().map(LayerEntry::identity))
            && self.samples.iter().map(ClipSample::identity).eq(other.samples.iter().map(ClipSample::identity))
    }

    /// Overwrites this recipe with `source`, reusing the memory.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        let Self { layers, samples } = self;
        layers.clone_from(&source.layers);
        samples.clone_from(&source.samples);
    }

    /// Overwrites `pose` with the recipe's result. What no sample animates is as in `base`, usually the rest pose.
    pub(crate) fn evaluate_into(&self, hierarchy: &JointHierarchy, base: &LocalPose, pose: &mut LocalPose) {
        let outcome =
            SCRATCH.try_with(|scratch| self.evaluate_layers(hierarchy, base, pose, &mut scratch.borrow_mut()));
        if outcome.is_err() {
            // The thread is ending, and a destructor has read a joint after the scratch poses were dropped.
            self.evaluate_layers(hierarchy, base, pose, &mut Scratch::default());
        }
    }

    fn evaluate_layers(
        &self,
        hierarchy: &JointHierarchy,
        base: &LocalPose,
        pose: &mut LocalPose,
        scratch: &mut Scratch,
    ) {
        // While this is set, the pose so far is `base`, and `pose` has not been written.
        let mut is_at_rest = true;
        let mut later_samples = self.samples.as_slice();
        for LayerEntry { layer, sample_count } in &self.layers {
            let samples;
            (samples, later_samples) = later_samples.split_at(*sample_count);
            if samples.is_empty() || layer.weight <= 0.0 {
                continue;
            }
            let below = if is_at_rest { base } else { &*pose };
            scratch.blend_samples(samples, &SampleContext { hierarchy, base, below, is_additive: layer.is_additive });

            let mask = layer.mask.as_deref();
            if !layer.is_additive && mask.is_none() && layer.weight >= 1.0 {
                pose.copy_from(&scratch.layer);
            } else {
                if is_at_rest {
                    pose.copy_from(base);
                }
                if layer.is_additive {
                    pose.add_delta(&scratch.layer, layer.weight, mask);
                } else {
                    pose.blend_with(&scratch.layer, layer.weight.min(1.0), mask);
                }
            }
            is_at_rest = false;
        }
        if is_at_rest {
            pose.copy_from(base);
        }
    }
}

impl Scratch {
    /// Writes the weighted average of `samples` to `self.layer`. Each sample is blended into the average of the earlier
    /// ones, so two samples give an exact slerp.
    fn blend_samples(&mut self, samples: &[ClipSample], context: &SampleContext<'_>) {
        let Some((first, others)) = samples.split_first() else { return };
        context.write_sample(first, &mut self.layer, &mut self.reference);
        let mut total_weight = first.weight;
        for sample in others {
            context.write_sample(sample, &mut self.sample, &mut self.reference);
            total_weight += sample.weight;
            self.layer.blend_with(&self.sample, sample.weight / total_weight, None);
        }
    }
}

/// What the samples of one layer share.
struct SampleContext<'a> {
    hierarchy: &'a JointHierarchy,
    base: &'a LocalPose,
    /// The result of the layers below.
    below: &'a LocalPose,
    is_additive: bool,
}

impl SampleContext<'_> {
    /// Overwrites `output` with the sample's pose, or in an additive layer with its delta.
    fn write_sample(&self, sample: &ClipSample, output: &mut LocalPose, reference: &mut LocalPose) {
        let Some(animation) = &sample.animation else {
            return if self.is_additive { output.set_to_zero_delta(self.below) } else { output.copy_from(self.below) };
        };
        animation.sample_over(self.base, sample.frame, output);
        if let Some(PinnedJoint { joint, transform }) = sample.pinned_joint
            && joint < self.hierarchy.hierarchy_joints().len()
        {
            output.set_joint_transform(joint, transform);
        }
        if self.is_additive {
            animation.sample_over(self.base, sample.reference_frame, reference);
            output.subtract_reference(reference);
        }
    }
}
