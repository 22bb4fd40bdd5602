//! How a parsed mesh moves: joints, morph targets and their keys. All is in the engine's left-handed space.

use crate::base::{Mat4, Quat, Vec3};

/// A node of a skeleton.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointData {
    /// Empty for one that only holds others together.
    pub name: String,
    /// An earlier joint.
    pub parent: Option<usize>,
    /// From its own space to its parent's. Whatever no track sets stays as it is here.
    pub rest: Mat4,
}

/// A way for vertices to follow a joint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// An index into the joints.
    pub joint: usize,
    /// From the vertices as they are stored to the joint's own space.
    pub inverse_bind: Mat4,
}

/// One pull on one vertex. A vertex's weights are scaled to add up to 1, and one that has none stays put.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Influence {
    /// An index into its part's vertices.
    pub vertex: u32,
    /// An index into the bindings.
    pub binding: u32,
    /// How much it counts.
    pub weight: f32,
}

/// Another shape of a part, as what is added to each vertex at a weight of 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MorphTarget {
    /// An index into the mesh's morph weights. Targets of several parts may share one.
    pub weight: usize,
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// Likewise, or none.
    pub normals: Vec<Vec3>,
}

/// The keys of one thing that moves. Before the first and after the last, it holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// When each key is, never falling.
    pub frames: Vec<f32>,
    /// What it sets.
    pub keys: Keys,
    /// How it gets from key to key.
    pub interpolation: Interpolation,
}

/// What a [`Track`] sets, with its value at each key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Keys {
    /// This joint's position in its parent's space.
    Position(usize, Vec<Vec3>),
    /// This joint's rotation. The keys need not be normalised.
    Rotation(usize, Vec<Quat>),
    /// This joint's scale.
    Scale(usize, Vec<Vec3>),
    /// This morph weight.
    Weight(usize, Vec<f32>),
    /// A whole shape at each key: key n turns the morph weight that is n past this one fully on, and the others off.
    Shapes(usize),
}

/// How a [`Track`] gets from key to key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// Evenly; a rotation along the shorter arc.
    #[default]
    Linear,
    /// At once, at the later key.
    Step,
    /// As in glTF: each key has three values, which are its slope before, itself, and its slope after.
    CubicSpline,
}

/// A named stretch of one of a mesh's animations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshClip {
    /// What its file calls it, or "".
    pub name: String,
    /// An index into the animations.
    pub animation: usize,
    /// Where it starts.
    pub first_frame: f32,
    /// Where it ends.
    pub last_frame: f32,
}

/// All that moves a mesh. The default moves nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RigData {
    /// Parents first.
    pub joints: Vec<JointData>,
    /// What the parts' influences choose from.
    pub bindings: Vec<Binding>,
    /// Each morph weight at rest.
    pub morph_weights: Vec<f32>,
    /// Each is a list of tracks. Most formats have only one.
    pub animations: Vec<Vec<Track>>,
    /// If there are none, each animation becomes one that has no name.
    pub clips: Vec<MeshClip>,
    /// 25 unless set. A format that counts in seconds has 1.
    pub frames_per_second: f32,
}

impl Default for RigData {
    fn default() -> Self {
        let (joints, bindings, morph_weights, animations, clips) = Default::default();
        Self { joints, bindings, morph_weights, animations, clips, frames_per_second: 25.0 }
    }
}

/// Loaders outside this crate cannot write these as literals.
macro_rules! constructors {
    ($($type:ident { $($field:ident: $field_type:ty),* })*) => {$(
        impl $type {
            /// From its fields.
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
