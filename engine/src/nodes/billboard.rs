//! Billboards: quads that always face the camera.

use cgmath::InnerSpace;

use super::shape_cache::{ShapeKey, shared_mesh};
use crate::base::{Aabb, Color, Handle, IntoVec2, Mat4, Vec2, Vec3, check_finite, vec2, vec3};
use crate::mesh::{Mesh, MeshBuffer};
use crate::scene::{DrawContext, ISceneNode, Node, SceneManager, SceneNode, forward_to_root};
use crate::video::{Geometry, Material, Vertex};

/// A handle to a [`Billboard`].
#[doc(alias = "IBillboardSceneNode")]
pub type BillboardNode = Node<Billboard>;

/// The node kind that shows its material on an upright quad parallel to the screen. As in Irrlicht, only the node's
/// absolute position matters: no rotation or scale changes the quad. It costs one `render` call a frame.
#[derive(Clone, Debug)]
pub struct Billboard {
    shape: QuadShape,
    /// The shape scaled to fit the unit square, so that billboards of all sizes share one mesh.
    quad: Handle<Mesh>,
}

/// A billboard's trapezium and vertex colours. `size.x` is the width at the bottom.
#[derive(Clone, Copy, Debug)]
struct QuadShape {
    size: Vec2,
    top_width: f32,
    top_color: Color,
    bottom_color: Color,
}

impl QuadShape {
    fn rectangle(size: Vec2) -> Self {
        Self { size, top_width: size.x, top_color: Color::WHITE, bottom_color: Color::WHITE }
    }

    fn max_width(&self) -> f32 {
        self.size.x.abs().max(self.top_width.abs()).max(f32::MIN_POSITIVE)
    }
}

impl Billboard {
    fn new(scene: Option<&SceneManager>, shape: QuadShape) -> Self {
        // Both arrays are indexed by row: the top, then the bottom.
        let widths = [shape.top_width, shape.size.x].map(|width| width / shape.max_width());
        let colors = [shape.top_color, shape.bottom_color];
        let key = ShapeKey::Quad { widths: widths.map(f32::to_bits), colors: colors.map(Color::to_rgba8) };
        let corner = |u: f32, row: usize| {
            let position = [(u - 0.5) * widths[row], 0.5 - row as f32, 0.0];
            Vertex::new(position).with_normal(-Vec3::unit_z()).with_uv([u, row as f32]).with_color(colors[row])
        };
        let quad = shared_mesh(scene, key, || {
            let corners = vec![corner(0.0, 0), corner(1.0, 0), corner(1.0, 1), corner(0.0, 1)];
            let geometry = Geometry::from_valid(corners, vec![0, 1, 2, 0, 2, 3]);
            Mesh::new([MeshBuffer::new(&geometry, Material::default())])
        });
        Self { shape, quad }
    }
}

impl ISceneNode for Billboard {
    /// A billboard culls itself, because bounds in the node's space would shrink with the node's scale.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        // The quad faces the camera in a shadow map too, or it would cut through its own shadow.
        let view = context.camera_view();
        let center = node.absolute_position();
        let size = vec2(self.shape.max_width(), self.shape.size.y);
        let extent = vec3(1.0, 1.0, 1.0) * (size.magnitude() / 2.0);
        if context.is_for_shadows() || view.sees(Aabb::new(center - extent, center + extent)) {
            let [x, y, z] = [view.right() * size.x, view.up() * size.y, view.forward()].map(|axis| axis.extend(0.0));
            let to_world = Mat4::from_cols(x, y, z, center.extend(1.0));
            context.draw_at(self.quad.buffers()[0].geometry(), &node.material(), to_world);
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds a white, lit billboard of this width and height.
    #[doc(alias = "addBillboardSceneNode")]
    pub fn add_billboard(&self, size: impl IntoVec2) -> BillboardNode {
        let size = size.into_vec2();
        let size = if check_finite("SceneNode::add_billboard", &size.extend(0.0)) { size } else { vec2(0.0, 0.0) };
        self.add_node(Billboard::new(self.scene_manager().as_deref(), QuadShape::rectangle(size)))
    }
}

forward_to_root!(add_billboard(size: impl IntoVec2) -> BillboardNode);

impl BillboardNode {
    /// The billboard's width at the bottom, and its height.
    pub fn size(&self) -> Vec2 {
        self.shape().size
    }

    /// Makes the billboard a rectangle of this width and height.
    pub fn set_size(&self, size: impl IntoVec2) {
        let size = size.into_vec2();
        if check_finite("BillboardNode::set_size", &size.extend(0.0)) {
            self.set_shape(QuadShape { size, top_width: size.x, ..self.shape() });
        }
    }

    /// The billboard's width at the top.
    pub fn top_width(&self) -> f32 {
        self.shape().top_width
    }

    /// Makes the billboard a trapezium, until the next `set_size`.
    pub fn set_top_width(&self, top_width: f32) {
        if check_finite("BillboardNode::set_top_width", &top_width) {
            self.set_shape(QuadShape { top_width, ..self.shape() });
        }
    }

    /// The colours of the top and the bottom vertices.
    pub fn gradient(&self) -> (Color, Color) {
        let QuadShape { top_color, bottom_color, .. } = self.shape();
        (top_color, bottom_color)
    }

    /// Colours the top and the bottom vertices. For a single colour, `set_tint` is cheaper.
    #[doc(alias = "setColor")]
    pub fn set_gradient(&self, top: Color, bottom: Color) {
        if [top, bottom].iter().all(|color| check_finite("BillboardNode::set_gradient", color)) {
            self.set_shape(QuadShape { top_color: top, bottom_color: bottom, ..self.shape() });
        }
    }

    fn shape(&self) -> QuadShape {
        self.get_or(QuadShape::rectangle(vec2(0.0, 0.0)), |billboard| billboard.shape)
    }

    fn set_shape(&self, shape: QuadShape) {
        self.set(|billboard| *billboard = Billboard::new(self.scene_manager().as_deref(), shape));
    }
}
