//! The animation data of a parsed mesh: joints, skin weights, morph targets and keyframe tracks.
//!
//! All values are in the engine's left-handed space. A loader converts them before it fills these types.

use crate::animation::Interpolation;
use crate::base::{Mat4, Quat, Vec3};

/// The frame rate of a mesh whose file gives none.
pub(super) const DEFAULT_FRAMES_PER_SECOND: f32 = 25.0;

/// A joint (bone) of a skeleton.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointData {
    /// The joint's name. It is empty for a joint that exists only as the parent of others.
    pub name: String,
    /// The index of the parent joint, which must come before this one. `None` for a root.
    pub parent: Option<usize>,
    /// The local transform in the rest pose, from the joint's space to its parent's. Whichever of its position,
    /// rotation and scale no track animates keeps this value.
    pub rest: Mat4,
}

/// An entry of the skinning matrix palette: a joint and an inverse bind matrix. A joint may have several bindings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// An index into [`RigData::joints`].
    pub joint: usize,
    /// The inverse bind matrix, which takes the stored vertices to the joint's space.
    pub inverse_bind: Mat4,
}

/// A skin weight: how strongly one binding moves one vertex.
///
/// A vertex's weights are normalised to add up to 1. A vertex that has no weight is not skinned.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Influence {
    /// An index into [`MeshPart::vertices`](super::MeshPart::vertices).
    pub vertex: u32,
    /// An index into [`RigData::bindings`].
    pub binding: u32,
    /// The weight, relative to the vertex's other weights.
    pub weight: f32,
}

/// A morph target (blend shape) of a part: the offsets that are added to its vertices at a weight of 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MorphTarget {
    /// An index into [`RigData::morph_weights`]. Targets of several parts may share one weight.
    pub weight: usize,
    /// A position offset for each vertex.
    pub positions: Vec<Vec3>,
    /// A normal offset for each vertex. Leave it empty if the normals do not change.
    pub normals: Vec<Vec3>,
    /// A tangent offset for each vertex. Leave it empty if the tangents do not change.
    pub tangents: Vec<Vec3>,
}

/// The keys of one animated property, packed as files store them. The mesh turns them into
/// [`Keyframes`](crate::animation::Keyframes). Before the first key and after the last, that key's value holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// The time of each key, in frames. The times must not decrease.
    pub frames: Vec<f32>,
    /// The animated property, and its value at each key.
    pub keys: Keys,
    /// How values between two keys are computed.
    pub interpolation: Interpolation,
}

/// The property that a [`Track`] animates, with its value at each key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Keys {
    /// The index of a joint, and its positions in its parent's space.
    Position(usize, Vec<Vec3>),
    /// The index of a joint, and its rotations. They need not be normalised.
    Rotation(usize, Vec<Quat>),
    /// The index of a joint, and its scales.
    Scale(usize, Vec<Vec3>),
    /// The index of a morph weight, and its values.
    Weight(usize, Vec<f32>),
    /// Vertex animation with a morph target for each key, as in MD2. The value is the index of the first key's morph
    /// weight. Key n sets the weight n places after that one to 1, and the other keys' weights to 0.
    Shapes(usize),
}

/// An animation clip: a named range of frames in one of a mesh's animations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshClip {
    /// The clip's name in the file, or "".
    pub name: String,
    /// An index into [`RigData::animations`].
    pub animation: usize,
    /// The frame at which the clip starts.
    pub first_frame: f32,
    /// The frame at which the clip ends.
    pub last_frame: f32,
}

/// A mesh's skeleton, morph weights and animations. The default describes a static mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RigData {
    /// The skeleton's joints. Each parent comes before its children.
    pub joints: Vec<JointData>,
    /// The bindings that [`Influence::binding`] indexes.
    pub bindings: Vec<Binding>,
    /// The value of each morph weight in the rest pose.
    pub morph_weights: Vec<f32>,
    /// The animations, each a list of tracks. Most formats have only one.
    pub animations: Vec<Vec<Track>>,
    /// The clips. If this is empty, each animation becomes one unnamed clip.
    pub clips: Vec<MeshClip>,
    /// The frame rate of the animations, 25 by default. A format that counts in seconds has 1.
    pub frames_per_second: f32,
}

impl Default for RigData {
    fn default() -> Self {
        Self {
            joints: Vec::new(),
            bindings: Vec::new(),
            morph_weights: Vec::new(),
            animations: Vec::new(),
            clips: Vec::new(),
            frames_per_second: DEFAULT_FRAMES_PER_SECOND,
        }
    }
}

/// Defines `new` for each type. The types are `#[non_exhaustive]`, so a custom loader cannot write struct literals.
macro_rules! constructors {
    ($($type:ident { $($field:ident: $field_type:ty),* })*) => {$(
        impl $type {
            /// Makes a value from all of its fields, which are documented on the type.
            pub fn new($($field: $field_type),*) -> Self {
                Self { $($field),* }
            }
        }
    )*};
}

constructors! {
    JointData { name: String, parent: Option<usize>, rest: Mat4 }
    Binding { joint: usize, inverse_bind: Mat4 }
    Influence { vertex: u32, binding: u32, weight: f32 }
    Track { frames: Vec<f32>, keys: Keys, interpolation: Interpolation }
    MeshClip { name: String, animation: usize, first_frame: f32, last_frame: f32 }
}
