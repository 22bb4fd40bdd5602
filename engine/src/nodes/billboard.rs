//! Pictures that always face the camera.

use cgmath::InnerSpace;

use super::shared::{Shape, shared_mesh};
use crate::base::{Aabb, Color, Handle, IntoVec2, Mat4, Vec2, Vec3, accept, vec2, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneManager, SceneNode, on_the_scene_too};
use crate::video::{Geometry, Material, Vertex};

/// A handle to a [`Billboard`].
#[doc(alias = "IBillboardSceneNode")]
pub type BillboardNode = Node<Billboard>;

/// The node kind that shows its material on an upright quad parallel to the screen. As in Irrlicht, only the node's
/// absolute position matters: no rotation or scale changes the quad. It costs one `render` call a frame.
#[derive(Clone, Debug)]
pub struct Billboard {
    outline: Outline,
    /// The outline, shrunk to fit the unit square so that billboards of all sizes share it.
    quad: Handle<Mesh>,
}

#[derive(Clone, Copy, Debug)]
struct Outline {
    size: Vec2,
    top_width: f32,
    /// Top and bottom.
    shades: [Color; 2],
}

impl Outline {
    fn rectangle(size: Vec2) -> Self {
        Self { size, top_width: size.x, shades: [Color::WHITE; 2] }
    }

    fn widest(&self) -> f32 {
        self.size.x.abs().max(self.top_width.abs()).max(f32::MIN_POSITIVE)
    }
}

impl Billboard {
    fn new(scene: Option<&SceneManager>, outline: Outline) -> Self {
        let (widths, shades) =
            ([outline.top_width, outline.size.x].map(|width| width / outline.widest()), outline.shades);
        let shape = Shape::Quad { widths: widths.map(f32::to_bits), shades: shades.map(Color::to_rgba8) };
        let corner = |(u, row): (f32, usize)| {
            let position = [(u - 0.5) * widths[row], 0.5 - row as f32, 0.0];
            Vertex::new(position).with_normal(-Vec3::unit_z()).with_uv([u, row as f32]).with_color(shades[row])
        };
        let quad = shared_mesh(scene, shape, || {
            let corners = [(0.0, 0), (1.0, 0), (1.0, 1), (0.0, 1)].map(corner);
            Mesh::new([MeshBuffer::new(
                &Geometry::from_valid(corners.into(), vec![0, 1, 2, 0, 2, 3]),
                Material::default(),
            )])
        });
        Self { outline, quad }
    }
}

impl ISceneNode for Billboard {
    /// It culls itself, because a box in the node's space would shrink with the node's scale.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        // It faces the camera in a shadow map too, or it would cut through its own shadow.
        let (view, center) = (context.camera_view(), node.absolute_position());
        let size = vec2(self.outline.widest(), self.outline.size.y);
        let reach = vec3(1.0, 1.0, 1.0) * (size.magnitude() / 2.0);
        if context.is_for_shadows() || view.sees(Aabb::new(center - reach, center + reach)) {
            let [x, y, z] = [view.right() * size.x, view.up() * size.y, view.forward()].map(|axis| axis.extend(0.0));
            let to_world = Mat4::from_cols(x, y, z, center.extend(1.0));
            context.draw_at(self.quad.buffers()[0].geometry(), &node.material(), to_world);
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a white, lit billboard of this width and height.
    #[doc(alias = "addBillboardSceneNode")]
    pub fn add_billboard(&self, size: impl IntoVec2) -> BillboardNode {
        let size = Some(size.into_vec2()).filter(|size| accept("SceneNode::add_billboard", &size.extend(0.0)));
        self.add_node(Billboard::new(
            self.scene_manager().as_deref(),
            Outline::rectangle(size.unwrap_or(vec2(0.0, 0.0))),
        ))
    }
}

on_the_scene_too!(add_billboard(size: impl IntoVec2) -> BillboardNode);

impl BillboardNode {
    /// Its width at the bottom, and its height.
    pub fn size(&self) -> Vec2 {
        self.outline().size
    }

    /// Makes it a rectangle of this width and height.
    pub fn set_size(&self, size: impl IntoVec2) {
        let size = size.into_vec2();
        if accept("BillboardNode::set_size", &size.extend(0.0)) {
            self.set_outline(Outline { size, top_width: size.x, ..self.outline() });
        }
    }

    /// Its width at the top.
    pub fn top_width(&self) -> f32 {
        self.outline().top_width
    }

    /// Makes it a trapezium, until the next `set_size`.
    pub fn set_top_width(&self, top_width: f32) {
        if accept("BillboardNode::set_top_width", &top_width) {
            self.set_outline(Outline { top_width, ..self.outline() });
        }
    }

    /// The colours of its top and bottom corners.
    pub fn gradient(&self) -> (Color, Color) {
        self.outline().shades.into()
    }

    /// Colours its top and bottom corners. For one colour `set_tint` is cheaper.
    #[doc(alias = "setColor")]
    pub fn set_gradient(&self, top: Color, bottom: Color) {
        if [top, bottom].iter().all(|shade| accept("BillboardNode::set_gradient", shade)) {
            self.set_outline(Outline { shades: [top, bottom], ..self.outline() });
        }
    }

    fn outline(&self) -> Outline {
        self.get_or(Outline::rectangle(vec2(0.0, 0.0)), |billboard| billboard.outline)
    }

    fn set_outline(&self, outline: Outline) {
        self.set(|billboard| *billboard = Billboard::new(self.scene_manager().as_deref(), outline));
    }
}
