//! A parsed model file as plain data: a tree of nodes, with the meshes, skins and animations that they use.
//!
//! All values are in the engine's left-handed space, and colours are sRGB. It holds no handle, so any thread can make it.

use std::ops::Range;

use serde_json::Value;

use super::{Binding, MaterialData, MeshPart, Track};
use crate::base::{Error, Mat4, Place, Quat, Vec3, vec2};
use crate::video::{Image, LightData, MapKind, TextureMatrix};

/// What the glTF, FBX and Collada parsers return. A model is built from it, or it is flattened into one mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelData {
    /// The file's nodes in depth-first order, so each parent comes before its children.
    pub(crate) nodes: Vec<NodeData>,
    /// The meshes that [`NodeData::mesh`] indexes. Any number of nodes may show one.
    pub(crate) meshes: Vec<ModelMeshData>,
    /// The skins that [`NodeData::skin`] indexes. A binding's `joint` is an index into `nodes`.
    pub(crate) skins: Vec<Vec<Binding>>,
    /// The materials that [`MeshPart::material`] indexes.
    pub(crate) materials: Vec<MaterialData>,
    /// As [`MeshData::images`](super::MeshData::images).
    pub(crate) images: Vec<(String, Image)>,
    /// The names of the material variants.
    pub(crate) variants: Vec<String>,
    /// The rest value of each scalar channel: the nodes' morph weights, and the numbers of `animated_values`.
    pub(crate) weights: Vec<f32>,
    /// What the animations change besides transforms and morph weights.
    pub(crate) animated_values: Vec<AnimatedValue>,
    pub(crate) animations: Vec<AnimationData>,
    /// The size of the files that were parsed. The memory that the model may expand to is in proportion to it.
    pub(crate) file_bytes: usize,
    /// Where the file describes its scene.
    pub(crate) site: Site,
}

/// Where a file describes something, for the errors that are found after it has been parsed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Site {
    pub(crate) place: Option<Place>,
    /// A JSON path or an object's name, which goes before the cause. It may be empty.
    pub(crate) label: String,
}

impl Site {
    pub(crate) fn at(place: Place) -> Self {
        Self { place: Some(place), label: String::new() }
    }

    pub(crate) fn labelled(label: String) -> Self {
        Self { place: None, label }
    }

    /// `error` with this site's label and place.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let error = match self.label.as_str() {
            "" => error,
            label => Error::new(error.kind(), format!("{label}: {}", error.cause())),
        };
        self.place_error(error)
    }

    /// `error` with this site's place, unless it has a place already.
    pub(crate) fn place_error(&self, error: Error) -> Error {
        match self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    /// The node's name in the file, or "".
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    pub(crate) transform: NodeTransform,
    /// Whether the file shows the node. Hiding one hides all below it.
    pub(crate) is_visible: bool,
    /// False for a node outside the file's default scene. It has nothing on it, but may be a joint or a parent.
    pub(crate) is_in_scene: bool,
    /// Whether a skin lists the node, even one that no node uses. A parser need not set it for [`ModelData::skins`].
    pub(crate) is_joint: bool,
    pub(crate) mesh: Option<usize>,
    /// With a skin, the joints alone place the mesh's weighted vertices, in the model's space. The node's transform does not.
    pub(crate) skin: Option<usize>,
    /// The range of [`ModelData::weights`] that holds the weights of the mesh's morph targets.
    pub(crate) morph_weights: Range<usize>,
    /// If this is not empty, the mesh is drawn once at each of these, in the node's space, and not at the node itself.
    pub(crate) instances: Vec<NodeTransform>,
    /// A light that shines along the node's **-Z**, as in glTF.
    pub(crate) light: Option<LightData>,
    /// A camera that looks along the node's **-Z** with its +Y up, as in glTF.
    pub(crate) camera: Option<CameraData>,
    /// glTF's `extras`, or the user properties of another format. `Null` if there are none.
    pub(crate) extras: Value,
    pub(crate) site: Site,
}

impl NodeData {
    /// A visible node with nothing on it.
    pub(crate) fn new(name: String, parent: Option<usize>, transform: NodeTransform) -> Self {
        Self {
            name,
            parent,
            transform,
            is_visible: true,
            is_in_scene: true,
            is_joint: false,
            mesh: None,
            skin: None,
            morph_weights: 0..0,
            instances: Vec::new(),
            light: None,
            camera: None,
            extras: Value::Null,
            site: Site::default(),
        }
    }
}

/// From a node's space to its parent's.
#[derive(Clone, Copy, Debug)]
pub(crate) enum NodeTransform {
    /// Kept apart, because a matrix does not tell which axis a negative scale is on, and an animation may replace only one.
    Parts { position: Vec3, rotation: Quat, scale: Vec3 },
    /// It may have shear.
    Matrix(Mat4),
}

impl NodeTransform {
    pub(crate) fn matrix(self) -> Mat4 {
        match self {
            Self::Parts { position, rotation, scale } => {
                let scaling = Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
                Mat4::from_translation(position) * Mat4::from(rotation) * scaling
            }
            Self::Matrix(matrix) => matrix,
        }
    }
}

/// A mesh in its node's space.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelMeshData {
    pub(crate) name: String,
    /// An influence's `binding` indexes the skin of the node that shows the mesh. A morph target's `weight` counts from
    /// the start of that node's `morph_weights`.
    pub(crate) parts: Vec<MeshPart>,
    /// The materials that the variants give to the parts. A part keeps its own in a variant that does not list it.
    pub(crate) variant_materials: Vec<VariantMaterial>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct VariantMaterial {
    /// An index into [`ModelData::variants`].
    pub(crate) variant: usize,
    /// An index into [`ModelMeshData::parts`].
    pub(crate) part: usize,
    /// An index into [`ModelData::materials`].
    pub(crate) material: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CameraData {
    /// The camera's number in the file. Several nodes may have the same one.
    pub(crate) index: usize,
    pub(crate) lens: Lens,
    pub(crate) near: f32,
    /// `None` for a camera that sees without end.
    pub(crate) far: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Lens {
    /// The vertical field of view.
    Perspective { fov_degrees: f32 },
    /// The height of the whole view.
    Orthographic { height: f32 },
}

#[derive(Clone, Debug)]
pub(crate) struct AnimationData {
    /// The animation's name in the file, or "".
    pub(crate) name: String,
    /// Times are in seconds. A track's joint is an index into [`ModelData::nodes`], and its weight one into
    /// [`ModelData::weights`].
    pub(crate) tracks: Vec<Track>,
    /// In seconds. A channel that is not read may make it longer than the tracks.
    pub(crate) duration: f32,
}

impl AnimationData {
    /// An animation that ends at its last key.
    pub(crate) fn new(name: String, tracks: Vec<Track>) -> Self {
        let duration = tracks.iter().filter_map(|track| track.frames.last().copied()).fold(0.0, f32::max);
        Self { name, tracks, duration }
    }
}

/// A value that `KHR_animation_pointer` animates. Each of its numbers is a scalar channel, so the mixer samples and
/// blends it as it does a morph weight. The numbers are glTF's: radians, linear colours, candela and lux.
#[derive(Clone, Debug)]
pub(crate) struct AnimatedValue {
    pub(crate) target: ValueTarget,
    /// The range of [`ModelData::weights`] that holds the numbers.
    pub(crate) channels: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ValueTarget {
    /// `material` indexes [`ModelData::materials`].
    Material {
        material: usize,
        value: MaterialValue,
    },
    Light {
        node: usize,
        value: LightValue,
    },
    Camera {
        node: usize,
        value: CameraValue,
    },
    /// The node is visible while the one number is above one half.
    Visibility {
        node: usize,
    },
}

/// The matrix for the numbers of [`MaterialValue::TextureTransform`]. glTF's rotation is the engine's, reversed.
pub(crate) fn texture_matrix_of([x, y, radians, width, height]: [f32; 5]) -> TextureMatrix {
    let (sin, cos) = radians.sin_cos();
    TextureMatrix::from_columns([vec2(cos, -sin) * width, vec2(sin, cos) * height, vec2(x, y)])
}

/// One number each, but for those that say otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MaterialValue {
    /// Four numbers.
    BaseColor,
    /// Three numbers.
    Emissive,
    /// Three numbers.
    SpecularColor,
    /// Three numbers.
    SheenColor,
    /// Three numbers.
    AttenuationColor,
    /// Five numbers of `KHR_texture_transform`: the offset, the rotation and the scale. `None` is the base colour's map.
    TextureTransform(Option<MapKind>),
    AlphaCutoff,
    Metallic,
    Roughness,
    NormalScale,
    OcclusionStrength,
    EmissiveStrength,
    Ior,
    Specular,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormalScale,
    SheenRoughness,
    Anisotropy,
    AnisotropyRotation,
    Iridescence,
    IridescenceIor,
    IridescenceMinThickness,
    IridescenceMaxThickness,
    Transmission,
    Thickness,
    AttenuationDistance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightValue {
    /// Three numbers.
    Color,
    Intensity,
    Range,
    InnerCone,
    OuterCone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CameraValue {
    FieldOfView,
    /// Half the height of an orthographic view.
    HalfHeight,
    Near,
    Far,
}
