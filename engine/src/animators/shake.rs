//! An animator that shakes its node.
//!
//! The shake is a blend layer, so no other animator sees it or builds on it. Change a layer only inside
//! `without_blends`, or the node keeps showing the old offset.

use std::cell::Cell;
use std::rc::Rc;

use cgmath::{ElementWise, VectorSpace, Zero};

use super::tracking::set_if_finite;
use crate::base::{IntoVec3, Randomizer, Vec3, euler_to_quat};
use crate::scene::{IBlendLayer, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};

/// Spreads neighbouring seeds far apart, so that one seed's noise is not another's a moment later. 2⁶⁴ over the golden
/// ratio.
const SEED_STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// Shakes a node with smooth noise that dies away, on top of whatever else moves the node.
///
/// The offset is a function of the seed and the time since the start. It starts at zero, and leaves no trace when the
/// animator finishes or is removed. Several shakes on one node add up. The animator runs in [`UpdateStage::Late`].
///
/// A camera shows the rotation only if it [follows its rotation](crate::nodes::CameraNode::set_follows_rotation).
#[doc(alias = "CameraShake", alias = "wiggle")]
#[derive(Clone, Debug)]
pub struct Shake {
    pub(crate) amplitude: Offset,
    /// `None` for a shake that neither fades nor ends.
    pub(crate) duration_ms: Option<u64>,
    pub(crate) hertz: f32,
    pub(crate) decay_exponent: f32,
    pub(crate) seed: u64,
    runs: PerNode<Run>,
}

#[derive(Debug)]
struct Run {
    start_ms: u64,
    elapsed_ms: u64,
    layer: Rc<OffsetLayer>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset {
    /// In the parent's space.
    pub(crate) position: Vec3,
    /// About the node's own axes.
    pub(crate) degrees: Vec3,
}

impl Offset {
    const ZERO: Self = Self { position: Vec3::new(0.0, 0.0, 0.0), degrees: Vec3::new(0.0, 0.0, 0.0) };
}

#[derive(Debug)]
struct OffsetLayer(Cell<Offset>);

impl IBlendLayer for OffsetLayer {
    fn apply(&self, node: &SceneNode) {
        let Offset { position, degrees } = self.0.get();
        node.translate(position);
        if !degrees.is_zero() {
            node.set_orientation(node.orientation() * euler_to_quat(degrees));
        }
    }
}

impl Shake {
    /// A shake of up to `amplitude` along each of the parent's axes, which fades out over `duration_ms` and finishes.
    pub fn new(amplitude: f32, duration_ms: u64) -> Self {
        Self { duration_ms: Some(duration_ms), ..Self::endless(amplitude) }
    }

    /// A shake that keeps its strength until it is removed, like that of an engine or of a hand-held camera.
    pub fn endless(amplitude: f32) -> Self {
        let shake = Self {
            amplitude: Offset::ZERO,
            duration_ms: None,
            hertz: 20.0,
            decay_exponent: 2.0,
            seed: 0,
            runs: PerNode::new(),
        };
        shake.with_amplitude([amplitude; 3])
    }

    /// Sets the greatest offset along each of the parent's axes. Two numbers keep a 2D node in its plane.
    #[must_use]
    pub fn with_amplitude(mut self, amplitude: impl IntoVec3) -> Self {
        set_if_finite("Shake::with_amplitude", &mut self.amplitude.position, amplitude.into_vec3());
        self
    }

    /// Sets the greatest turn about each of the node's own axes. The default is none.
    #[must_use]
    pub fn with_rotation(mut self, degrees: impl IntoVec3) -> Self {
        set_if_finite("Shake::with_rotation", &mut self.amplitude.degrees, degrees.into_vec3());
        self
    }

    /// Sets how many times a second the node heads for a new random offset. The default is 20.
    #[must_use]
    pub fn with_frequency(mut self, hertz: f32) -> Self {
        set_if_finite("Shake::with_frequency", &mut self.hertz, hertz.abs());
        self
    }

    /// Sets how the shake fades: its strength is the fraction of the duration that is left, to the power of `exponent`.
    /// The default is 2. With 0 the shake keeps its strength to the end.
    #[must_use]
    pub fn with_decay(mut self, exponent: f32) -> Self {
        set_if_finite("Shake::with_decay", &mut self.decay_exponent, exponent);
        self
    }

    /// Sets the seed of the noise. The default is 0. Nodes that are shaken with one seed at one time move alike.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn strength_at(&self, elapsed_ms: u64) -> f32 {
        match self.duration_ms {
            None => 1.0,
            Some(duration_ms) if elapsed_ms >= duration_ms => 0.0,
            Some(duration_ms) => (1.0 - elapsed_ms as f32 / duration_ms as f32).powf(self.decay_exponent.max(0.0)),
        }
    }

    /// The random values, each from -1 to 1, that the noise passes through. The first are zero, so the node starts
    /// without a jump.
    fn lattice_point(&self, index: u64) -> Offset {
        if index == 0 {
            return Offset::ZERO;
        }
        let random = Randomizer::new(self.seed.wrapping_mul(SEED_STRIDE).wrapping_add(index));
        let vector = || Vec3::from([(); 3].map(|()| random.range(-1.0..1.0)));
        Offset { position: vector(), degrees: vector() }
    }

    fn offset_at(&self, elapsed_ms: u64) -> Offset {
        let phase = elapsed_ms as f64 * f64::from(self.hertz) / 1000.0;
        let from = self.lattice_point(phase as u64);
        let to = self.lattice_point((phase as u64).wrapping_add(1));
        let fraction = phase.fract() as f32;
        let smoothstep = fraction * fraction * (3.0 - 2.0 * fraction);
        let strength = self.strength_at(elapsed_ms);
        Offset {
            position: from.position.lerp(to.position, smoothstep).mul_element_wise(self.amplitude.position) * strength,
            degrees: from.degrees.lerp(to.degrees, smoothstep).mul_element_wise(self.amplitude.degrees) * strength,
        }
    }
}

impl ISceneNodeAnimator for Shake {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(run) = self.runs.get_mut(node) else { return };
        run.elapsed_ms = time_ms.saturating_sub(run.start_ms);
        let elapsed_ms = run.elapsed_ms;
        let layer = Rc::clone(&run.layer);
        node.without_blends(|| layer.0.set(self.offset_at(elapsed_ms)));
    }

    fn stage(&self) -> UpdateStage {
        UpdateStage::Late
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let layer = Rc::new(OffsetLayer(Cell::new(Offset::ZERO)));
        node.add_blend_layer(&layer);
        node.without_blends(|| self.runs.insert(node, Run { start_ms: time_ms, elapsed_ms: 0, layer }));
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        let Some(duration_ms) = self.duration_ms else { return false };
        self.runs.get(node).is_some_and(|run| run.elapsed_ms >= duration_ms)
    }

    fn on_detach(&mut self, node: &SceneNode) {
        node.without_blends(|| drop(self.runs.remove(node)));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
