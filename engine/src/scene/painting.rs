//! Turning the nodes under a layer into a queue of 2D commands.

use smallvec::SmallVec;

use super::graph::{Slot, Step, Store, Visit};
use super::layer_camera::through;
use super::{LayerCamera, Node, SceneManager, SceneNode, SpriteLayer};
use crate::base::{Affine, Color, Vec2};
use crate::video::{Brush, Canvas, Culling, Pen, Queue, Surface, Vertex2, View};

/// A layer that has been visited, and waits to be drawn.
pub(super) struct PaintedLayer {
    pub(super) queue: Queue,
    pub(super) surface: Surface,
    /// From the camera; `None` for an overlay.
    pub(super) remoteness: Option<f32>,
}

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(super) struct Easel {
    visit: Visit,
    pub(super) spare_queues: Vec<Queue>,
}

impl SceneManager {
    /// The layers in the 3D scene from far to near, and then the overlays in order.
    pub(super) fn paint_layers(
        &self,
        view: Option<&View>,
        has_overlays: bool,
        easel: &mut Easel,
    ) -> SmallVec<[PaintedLayer; 4]> {
        let store = self.graph.store.borrow();
        let layers: SmallVec<[_; 4]> = store
            .outermost_layers()
            .into_iter()
            .filter_map(|slot| store.node(slot))
            .map(|node| node.downgrade())
            .collect();
        drop(store);
        let layers = layers.iter().filter_map(|layer| layer.upgrade()?.downcast::<SpriteLayer>());
        let layers = layers.filter(|layer| has_overlays || layer.settings().fit.is_none());
        let mut painted: SmallVec<[_; 4]> = layers.filter_map(|layer| self.paint_layer(&layer, view, easel)).collect();
        painted.sort_by(|a, b| b.remoteness.unwrap_or(f32::MIN).total_cmp(&a.remoteness.unwrap_or(f32::MIN)));
        painted
    }

    fn paint_layer(&self, layer: &Node<SpriteLayer>, view: Option<&View>, easel: &mut Easel) -> Option<PaintedLayer> {
        let (surface, mut queue) = (layer.surface(view)?, easel.spare_queues.pop().unwrap_or_default());
        layer.fit_content_to_picture();
        let mut canvas = Canvas::new(&mut queue, &surface, &self.services.driver);
        match layer.cameras() {
            None => paint_nodes(layer, u32::MAX, None, &mut easel.visit, &mut canvas),
            Some(cameras) => paint_through(&cameras, layer, &mut easel.visit, &mut canvas),
        }
        let middle = layer.affine().apply(layer.content_box().center().extend(0.0));
        let remoteness = view.filter(|_| layer.settings().fit.is_none()).map(|view| view.remoteness(middle));
        Some(PaintedLayer { queue, surface, remoteness })
    }
}

fn paint_through(cameras: &[LayerCamera], layer: &Node<SpriteLayer>, visit: &mut Visit, canvas: &mut Canvas<'_>) {
    for camera in cameras {
        let Some(lens) = camera.lens(layer).map(Affine::from) else { continue };
        // As groups, so that no global z gets under the background or over a later camera.
        if let Some(color) = camera.background {
            canvas.group(|canvas| canvas.fill_rect(canvas.content_box(), color));
        }
        layer.set_lens_in_use(Some(lens));
        canvas.group(|canvas| paint_nodes(layer, camera.groups, Some(&lens), visit, canvas));
        layer.set_lens_in_use(None);
    }
}

fn paint_nodes(layer: &SceneNode, groups: u32, lens: Option<&Affine>, visit: &mut Visit, canvas: &mut Canvas<'_>) {
    let graph = layer.graph();
    graph.store.borrow().visit(layer.slot(), groups, visit);
    for &step in &visit.steps {
        match step {
            Step::Paint { slot, arrival, color } => {
                let mut store = graph.store.borrow_mut();
                // An earlier `paint` may have done anything.
                let node = store.child(slot).filter(|_| store.is_shown(slot) && store.arrival(slot) == arrival);
                canvas.pen = pen_of(&mut store, slot, color, lens);
                drop(store);
                node.inspect(|node| paint(node, canvas));
            }
            Step::BeginGroup(slot) => {
                canvas.pen = pen_of(&mut graph.store.borrow_mut(), slot, Color::WHITE, lens);
                canvas.queue.begin_group(canvas.pen.global_z);
                if graph.store.borrow().planar(slot).clips {
                    canvas.clip_group(&canvas.content_box().corners());
                }
            }
            Step::BeginMask(stencil) => canvas.queue.begin_mask(stencil),
            Step::EndMask(stencil) => canvas.queue.end_mask(stencil),
            Step::EndGroup => canvas.queue.end_group(),
        }
    }
}

#[inline]
fn pen_of(store: &mut Store, slot: Slot, color: Color, lens: Option<&Affine>) -> Pen {
    let (transform, planar) = (through(lens, store.transforms.absolute(&store.tree, slot)), store.planar(slot));
    Pen { transform, color, global_z: planar.global_z, blend: planar.blend, content_box: planar.content_box() }
}

#[inline]
fn paint(node: &SceneNode, canvas: &mut Canvas<'_>) {
    if let Ok(Some(kind)) = node.0.kind.try_borrow().as_deref() {
        kind.paint(node, canvas);
    }
}

/// A mesh as it is seen from the front of its layer: unlit, and without the triangles that face away.
pub(super) fn paint_mesh(node: &SceneNode, canvas: &mut Canvas<'_>) {
    let Some(mesh) = node.with_store(|store, slot| store.mesh(slot)) else { return };
    // The node's own rotation may tilt the mesh out of the plane, so its parent's space is drawn in.
    let to_parent = node.with_store(|store, slot| store.transforms.relative_affine(slot));
    let lens = node.sprite_layer().and_then(|layer| layer.lens_in_use());
    canvas.pen.transform = node.parent().map_or(canvas.pen.transform, |parent| through(lens.as_ref(), parent.affine()));
    for (buffer, material) in mesh.buffers().iter().zip(node.materials()) {
        let (width, height) = material.texture.as_ref().map_or((1, 1), |texture| texture.size());
        let flatten = |vertex: &crate::video::Vertex| Vertex2 {
            position: to_parent.apply(vertex.position).truncate(),
            texel: Vec2::new(vertex.uv.x * width as f32, vertex.uv.y * height as f32),
            color: vertex.color * material.color,
        };
        let vertices: Vec<Vertex2> = buffer.geometry().vertices().iter().map(flatten).collect();
        let is_seen = |corners: &&[u32; 3]| {
            let [a, b, c] = corners.map(|index| vertices[index as usize].position);
            material.culling == Culling::None || ((b - a).perp_dot(c - a) < 0.0) != to_parent.mirrors()
        };
        let indices: Vec<u32> =
            buffer.geometry().indices().as_chunks().0.iter().filter(is_seen).flatten().copied().collect();
        canvas.draw_triangles(&Brush { texture: material.texture.as_ref(), ..Brush::default() }, &vertices, &indices);
    }
}
