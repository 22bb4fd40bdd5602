//! The volume light node kind: a visible shaft of light, drawn as crossed additive quads.

use crate::base::{Color, Finite, Handle, Vec3, check_finite, try_normalize, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{BlendFactor, BlendFunc, Geometry, Material, MaterialType, Vertex};

const MAX_SLICES: u32 = 1024;

/// The shape and colours of a [`VolumeLight`]. The default is Irrlicht's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightShaft {
    /// The number of gaps between the shaft's quads, along X and along Z. Each is from 1 to 1024, and 32 by default.
    /// More gaps are smoother and brighter.
    #[doc(alias = "SubdivideU", alias = "SubdivideV")]
    pub slices: [u32; 2],
    /// The colour at the shaft's base. The default is a blue green. Alpha is not used.
    pub foot_color: Color,
    /// The colour at the shaft's far end. The default is black, which is invisible.
    pub tail_color: Color,
    /// The size of the base in X and Z, and the length of the rays in Y. The default is 1, 1.2, 1.
    #[doc(alias = "LightDimensions")]
    pub size: Vec3,
    /// The rays spread from a point this many ray lengths below the base. The default is 8.
    #[doc(alias = "LPDistance")]
    pub source_distance: f32,
}

impl Default for LightShaft {
    fn default() -> Self {
        Self {
            slices: [32, 32],
            foot_color: Color::rgba8(0, 230, 180, 51),
            tail_color: Color::TRANSPARENT,
            size: vec3(1.0, 1.2, 1.0),
            source_distance: 8.0,
        }
    }
}

impl Finite for LightShaft {
    fn is_all_finite(&self) -> bool {
        [self.foot_color, self.tail_color].iter().all(Color::is_all_finite)
            && (self.size * 2.0).is_all_finite()
            && self.source_distance.is_finite()
    }
}

impl LightShaft {
    fn foot(&self, [u, v]: [f32; 2]) -> Vertex {
        let position = [(u - 0.5) * self.size.x, 0.0, (v - 0.5) * self.size.z];
        Vertex::new(position).with_uv([u, v]).with_color(self.foot_color.with_alpha(1.0))
    }

    fn tail(&self, uv: [f32; 2]) -> Vertex {
        let foot = self.foot(uv);
        let ray = try_normalize(foot.position + Vec3::unit_y() * self.source_distance * self.size.y)
            .unwrap_or(Vec3::unit_y());
        Vertex { position: foot.position + ray * self.size.y, color: self.tail_color.with_alpha(1.0), ..foot }
    }

    /// The base, which faces up, and the two-sided quads that stand on it.
    fn geometry(&self) -> Handle<Geometry> {
        let mut vertices = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].map(|uv| self.foot(uv)).to_vec();
        let mut indices = vec![0, 1, 2, 0, 2, 3];
        let [along_x, along_z] = self.slices.map(|count| (0..=count).map(move |index| index as f32 / count as f32));
        for [from, to] in along_x.map(|u| [[u, 0.0], [u, 1.0]]).chain(along_z.map(|v| [[0.0, v], [1.0, v]])) {
            indices.extend([0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2].map(|corner| vertices.len() as u32 + corner));
            vertices.extend([self.foot(from), self.foot(to), self.tail(to), self.tail(from)]);
        }
        Geometry::from_valid(vertices, indices)
    }
}

/// A handle to a [`VolumeLight`].
#[doc(alias = "IVolumeLightSceneNode")]
pub type VolumeLightNode = Node<VolumeLight>;

/// The node kind that shows rays rising along +Y from a glowing rectangle. It lights nothing, and has no collision. A
/// texture lies on the rectangle, and each ray has the colour of the texel that it starts from.
#[derive(Clone, Debug)]
pub struct VolumeLight {
    shaft: LightShaft,
    mesh: Handle<Mesh>,
}

impl VolumeLight {
    fn new(shaft: LightShaft) -> Self {
        let shaft = LightShaft { slices: shaft.slices.map(|count| count.clamp(1, MAX_SLICES)), ..shaft };
        let additive = MaterialType::Blend(BlendFunc::new(BlendFactor::SourceColor, BlendFactor::One));
        Self { shaft, mesh: Mesh::new([MeshBuffer::new(&shaft.geometry(), Material::unlit().with_type(additive))]) }
    }
}

impl ISceneNode for VolumeLight {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    fn solid_mesh(&self) -> Option<Handle<Mesh>> {
        None
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a shaft of light about one unit across. Scale the node to size it.
    #[doc(alias = "addVolumeLightSceneNode")]
    pub fn add_volume_light(&self) -> VolumeLightNode {
        self.add_node(VolumeLight::new(LightShaft::default()))
    }
}

forward_to_root!(add_volume_light() -> VolumeLightNode);

impl VolumeLightNode {
    /// The shaft's shape and colours.
    pub fn shaft(&self) -> LightShaft {
        self.get_or(LightShaft::default(), |light| light.shaft)
    }

    /// Lets `edit` change the shaft's shape and colours.
    #[doc(alias = "setFootColor", alias = "setTailColor", alias = "setSubDivideU", alias = "setSubDivideV")]
    pub fn edit_shaft(&self, edit: impl FnOnce(&mut LightShaft)) {
        let mut shaft = self.shaft();
        edit(&mut shaft);
        if check_finite("VolumeLightNode::edit_shaft", &shaft) {
            self.set(|light| *light = VolumeLight::new(shaft));
        }
    }
}
