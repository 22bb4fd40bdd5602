//! Skies: a box or a dome that is centred on the camera and drawn behind everything else.

use std::f32::consts::{FRAC_PI_2, TAU};

use cgmath::{InnerSpace, Matrix, Matrix3};

use crate::base::{Aabb, Finite, Handle, Mat4, Vec3, check_finite, vec2, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{DepthTest, Geometry, Material, Sampler, Texture, Vertex, View, Wrap};

const MAX_SEGMENTS: u32 = 1024;

/// A handle to a [`SkyBox`].
pub type SkyBoxNode = Node<SkyBox>;

/// The node kind that shows six textures on a cube around the camera. It rotates with its node, but never comes nearer.
///
/// Its materials are, in order, those of the faces at −Z, +X, +Z, −X, +Y and −Y. They are always unlit and clamped.
#[derive(Clone, Debug)]
pub struct SkyBox(Handle<Mesh>);

impl SkyBox {
    pub(crate) fn new() -> Self {
        let [x, y, z] = [Vec3::unit_x(), Vec3::unit_y(), Vec3::unit_z()];
        let face = |right: Vec3, down: Vec3| {
            let inwards = right.cross(down);
            let geometry = grid(1, 1, |u, v| {
                let position = (right * (2.0 * u - 1.0) + down * (2.0 * v - 1.0) - inwards) / 3f32.sqrt();
                Vertex::new(position).with_normal(inwards).with_uv([u, v])
            });
            MeshBuffer::new(&geometry, sky_material(Material::unlit().with_wrap(Wrap::Clamp)))
        };
        Self(Mesh::new([face(-x, -y), face(-z, -y), face(x, -y), face(z, -y), face(-z, x), face(-z, -x)]))
    }
}

/// The shape of a [`SkyDome`]. The default is Irrlicht's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DomeShape {
    /// Segments of longitude, from 3 to 1024. The default is 16.
    #[doc(alias = "HorizontalResolution")]
    pub columns: u32,
    /// Segments of latitude, from 1 to 1024. The default is 8.
    #[doc(alias = "VerticalResolution")]
    pub rows: u32,
    /// The fraction of the texture that is used, from its top. The default is 0.9.
    #[doc(alias = "TexturePercentage")]
    pub texture_share: f32,
    /// How far down the dome reaches: 1 ends at the horizon, and 2, the default, is a whole sphere.
    #[doc(alias = "SpherePercentage")]
    pub hemispheres: f32,
    /// The radius that scene files store. The default is 1000. Drawing ignores it, and fits the dome to the camera's
    /// range.
    pub radius: f32,
}

impl Default for DomeShape {
    fn default() -> Self {
        Self { columns: 16, rows: 8, texture_share: 0.9, hemispheres: 2.0, radius: 1000.0 }
    }
}

impl Finite for DomeShape {
    fn is_all_finite(&self) -> bool {
        vec3(self.texture_share, self.hemispheres, self.radius).is_all_finite()
    }
}

/// A handle to a [`SkyDome`].
pub type SkyDomeNode = Node<SkyDome>;

/// The node kind that shows an unlit panorama on a sphere around the camera. It rotates with its node.
#[derive(Clone, Debug)]
pub struct SkyDome {
    shape: DomeShape,
    mesh: Handle<Mesh>,
}

impl SkyDome {
    pub(crate) fn new(shape: DomeShape) -> Self {
        let shape = DomeShape {
            columns: shape.columns.clamp(3, MAX_SEGMENTS),
            rows: shape.rows.clamp(1, MAX_SEGMENTS),
            hemispheres: shape.hemispheres.abs().min(2.0),
            ..shape
        };
        let geometry = grid(shape.columns, shape.rows, |u, v| {
            let (east, north) = (TAU * u.fract()).sin_cos();
            let (up, out) = (FRAC_PI_2 * (1.0 - shape.hemispheres * v)).sin_cos();
            let position = vec3(out * east, up, out * north);
            Vertex::new(position).with_normal(-position).with_uv([u, shape.texture_share * v])
        });
        let sampler = Sampler { wrap_v: Wrap::Clamp, ..Sampler::default() };
        let material = sky_material(Material { sampler, ..Material::unlit() });
        Self { shape, mesh: Mesh::new([MeshBuffer::new(&geometry, material)]) }
    }
}

impl SceneNode {
    /// Adds a sky box. The textures are in Irrlicht's order: top, bottom, left (+X), right, front (−Z) and back.
    #[doc(alias = "addSkyBoxSceneNode")]
    pub fn add_sky_box(&self, [top, bottom, left, right, front, back]: [&Handle<Texture>; 6]) -> SkyBoxNode {
        let sky = self.add_node(SkyBox::new());
        sky.edit_materials(|materials| {
            for (material, texture) in materials.iter_mut().zip([front, left, back, right, top, bottom]) {
                material.texture = Some(texture.grab());
            }
        });
        sky
    }

    /// Adds a smooth, whole sphere of sky. The panorama's top row is straight up, and its bottom row straight down.
    #[doc(alias = "addSkyDomeSceneNode")]
    pub fn add_sky_dome(&self, panorama: &Handle<Texture>) -> SkyDomeNode {
        let shape = DomeShape { columns: 48, rows: 24, texture_share: 1.0, ..DomeShape::default() };
        let sky = self.add_node(SkyDome::new(shape));
        sky.set_texture(panorama);
        sky
    }
}

forward_to_root!(add_sky_box(sides: [&Handle<Texture>; 6]) -> SkyBoxNode);
forward_to_root!(add_sky_dome(panorama: &Handle<Texture>) -> SkyDomeNode);

impl SkyDomeNode {
    /// The dome's shape.
    pub fn shape(&self) -> DomeShape {
        self.get_or(DomeShape::default(), |dome| dome.shape)
    }

    /// Lets `edit` change the dome's shape.
    pub fn edit_shape(&self, edit: impl FnOnce(&mut DomeShape)) {
        let mut shape = self.shape();
        edit(&mut shape);
        if check_finite("SkyDomeNode::edit_shape", &shape) {
            self.set(|dome| *dome = SkyDome::new(shape));
        }
    }
}

/// The `ISceneNode` methods that both skies share. A sky follows the camera, so it has no collision and is never
/// culled.
macro_rules! sky_methods {
    () => {
        fn renders_itself(&self) -> bool {
            true
        }

        fn solid_mesh(&self) -> Option<Handle<Mesh>> {
            None
        }

        fn bounds(&self) -> Option<Aabb> {
            None
        }
    };
}

impl ISceneNode for SkyBox {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.0)
    }

    sky_methods!();

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        draw_sky(&self.0, node, context, |material| material.with_wrap(Wrap::Clamp));
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl ISceneNode for SkyDome {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        Some(&self.mesh)
    }

    sky_methods!();

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        draw_sky(&self.mesh, node, context, |material| material);
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn sky_material(material: Material) -> Material {
    Material { lighting: false, depth_test: DepthTest::Off, depth_write: false, ..material }
}

/// A grid of quads. `vertex_at` is given u, rightwards, and v, downwards, each from 0 to 1.
fn grid(columns: u32, rows: u32, vertex_at: impl Fn(f32, f32) -> Vertex) -> Handle<Geometry> {
    let points = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
    let vertices = points.map(|(column, row)| vertex_at(column as f32 / columns as f32, row as f32 / rows as f32));
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let indices =
        cells.flat_map(|corner| [0, 1, columns + 2, 0, columns + 2, columns + 1].map(|offset| corner + offset));
    Geometry::from_valid(vertices.collect(), indices.collect())
}

/// Draws `mesh`, which must fit the unit sphere, around the eye. The node's translation and overall scale are ignored.
fn draw_sky(mesh: &Mesh, node: &SceneNode, context: &mut DrawContext<'_>, adjust: fn(Material) -> Material) {
    let transform = node.absolute_transform();
    let axes = [transform.x, transform.y, transform.z].map(|axis| axis.truncate());
    let longest = axes.iter().map(|axis| axis.magnitude()).fold(0.0, f32::max);
    if longest.is_normal() {
        let to_world =
            unit_sphere_to_world(context.view()) * Mat4::from(Matrix3::from_cols(axes[0], axes[1], axes[2]) / longest);
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            context.draw_first(buffer.geometry(), &sky_material(adjust(node.material_at(index))), to_world);
        }
    }
}

/// Places the unit sphere so that it fills the view, and neither the near nor the far plane clips the visible part.
fn unit_sphere_to_world(view: &View) -> Mat4 {
    let projection = view.projection_matrix();
    let depth_at = |clip: f32| (clip * projection.w.w - projection.w.z) / (projection.z.z - clip * projection.z.w);
    let near = depth_at(-1.0);
    let far = depth_at(1.0);
    let is_perspective = projection.w.w == 0.0;
    if is_perspective {
        // A very distant far plane is lost in the matrix's rounding, so the near plane limits the radius too.
        let radius = (near * 1000.0).min(if far > near { far * 0.99 } else { f32::MAX });
        return Mat4::from_translation(view.eye()) * Mat4::from_scale(radius);
    }
    // Orthographic rays are parallel, and would all hit one point of an infinitely distant sky. So the sphere is
    // stretched to cover the view volume, which shows the region around that point.
    let side = 2.0 * vec2(projection.x.x, projection.y.y).map(f32::recip).magnitude();
    let rotation = Mat4::from(Matrix3::from_cols(view.right(), view.up(), view.forward()));
    let stretch = Mat4::from_nonuniform_scale(side, side, (far - near) * 0.99);
    Mat4::from_translation(view.eye() + view.forward() * near) * rotation * stretch * rotation.transpose()
}
