//! Extraction of 2D layers: has the nodes under each layer paint into a queue of canvas commands.
//!
//! `paint` is user code and may edit the scene, so the store is never borrowed across it.

use smallvec::SmallVec;

use super::graph::{PaintOrder, PaintStep, Slot, Store};
use super::layer_camera::apply_view_transform;
use super::{LayerCamera, SceneManager, SceneNode, WeakNode};
use crate::base::{Affine, Color, Vec2};
use crate::render::Frame;
use crate::video::{Brush, Canvas, Culling, Pen, Vertex, Vertex2, View};

impl SceneManager {
    /// Paints each visible layer into `frame`, in tree order. Without a camera, layers in the 3D scene are skipped.
    pub(super) fn paint_layers(
        &self,
        camera: Option<&View>,
        with_overlays: bool,
        frame: &mut Frame,
        order: &mut PaintOrder,
    ) {
        let layers: SmallVec<[WeakNode; 4]> = {
            let store = self.graph.store.borrow();
            let slots = store.outermost_layers();
            slots.into_iter().filter_map(|slot| store.node(slot)).map(|node| node.downgrade()).collect()
        };
        for layer in layers.iter().filter_map(WeakNode::upgrade) {
            let Some(settings) = layer.layer_settings() else { continue };
            if settings.is_overlay() && !with_overlays {
                continue;
            }
            let Some(surface) = settings.surface(layer.viewport(), camera) else { continue };
            layer.fit_content_to_viewport();

            let mut queue = frame.take_spare_queue();
            let mut canvas = Canvas::new(&mut queue, &surface, &self.services.driver);
            match settings.active_cameras() {
                None => paint_subtree(&layer, u32::MAX, None, order, &mut canvas),
                Some(cameras) => paint_for_cameras(&layer, cameras, order, &mut canvas),
            }
            queue.run_jobs(&surface, Some(&self.services.thread_pool));
            let sort_depth = match camera {
                Some(camera) if !settings.is_overlay() => {
                    Some(camera.sort_depth(layer.affine().apply(layer.content_box().center().extend(0.0))))
                }
                _ => None,
            };
            frame.add_layer(queue, surface, sort_depth);
        }
    }
}

fn paint_for_cameras(layer: &SceneNode, cameras: &[LayerCamera], order: &mut PaintOrder, canvas: &mut Canvas<'_>) {
    let graph = layer.graph();
    for camera in cameras {
        let Some(view_transform) = camera.view_transform(layer).map(Affine::from) else { continue };
        // Each is a group, so that no global z can get under the background or over a later camera.
        if let Some(color) = camera.background {
            canvas.group(|canvas| canvas.fill_rect(canvas.content_box(), color));
        }
        graph.layer_view_transform.set(Some(view_transform));
        scopeguard::defer!(graph.layer_view_transform.set(None));
        canvas.group(|canvas| paint_subtree(layer, camera.culling_mask, Some(&view_transform), order, canvas));
    }
}

fn paint_subtree(
    layer: &SceneNode,
    culling_mask: u32,
    view_transform: Option<&Affine>,
    order: &mut PaintOrder,
    canvas: &mut Canvas<'_>,
) {
    let graph = layer.graph();
    graph.store.borrow().build_paint_order(layer.slot(), culling_mask, order);
    for &step in &order.steps {
        match step {
            PaintStep::Paint { slot, sequence, color } => {
                let mut store = graph.store.borrow_mut();
                // An earlier `paint` may have hidden, moved or destroyed this node.
                if !store.is_visible_in_tree(slot) || store.sequence(slot) != sequence {
                    continue;
                }
                let Some(node) = store.node(slot) else { continue };
                canvas.pen = pen_for(&mut store, slot, color, view_transform);
                drop(store);
                paint_node(&node, canvas);
            }
            PaintStep::BeginGroup(slot) => {
                canvas.pen = pen_for(&mut graph.store.borrow_mut(), slot, Color::WHITE, view_transform);
                canvas.queue.begin_group(canvas.pen.global_z);
                if graph.store.borrow().node_2d(slot).clips {
                    canvas.clip_group(&canvas.content_box().corners());
                }
            }
            PaintStep::BeginMask(stencil) => canvas.queue.begin_mask(stencil),
            PaintStep::EndMask(stencil) => canvas.queue.end_mask(stencil),
            PaintStep::EndGroup => canvas.queue.end_group(),
        }
    }
}

#[inline]
fn pen_for(store: &mut Store, slot: Slot, color: Color, view_transform: Option<&Affine>) -> Pen {
    let transform = apply_view_transform(view_transform, store.transforms.absolute(&store.tree, slot));
    let node = store.node_2d(slot);
    Pen { transform, color, global_z: node.global_z, blend: node.blend, content_box: node.content_box() }
}

#[inline]
fn paint_node(node: &SceneNode, canvas: &mut Canvas<'_>) {
    if let Ok(Some(kind)) = node.0.kind.try_borrow().as_deref() {
        kind.paint(node, canvas);
    }
}

/// The default `paint`: the node's mesh as seen from the front of its layer, unlit and with back faces culled.
pub(super) fn paint_mesh(node: &SceneNode, canvas: &mut Canvas<'_>) {
    let Some(mesh) = node.with_store(|store, slot| store.mesh(slot)) else { return };
    // The node's own rotation may tilt the mesh out of the plane, so the mesh is flattened in the parent's space.
    let to_parent = node.with_store(|store, slot| store.transforms.relative_affine(slot));
    if let Some(parent) = node.parent() {
        let view_transform = node.graph().layer_view_transform.get();
        canvas.pen.transform = apply_view_transform(view_transform.as_ref(), parent.affine());
    }
    for (buffer, material) in mesh.buffers().iter().zip(node.materials()) {
        let (width, height) = material.texture.as_ref().map_or((1, 1), |texture| texture.size());
        let flatten = |vertex: &Vertex| Vertex2 {
            position: to_parent.apply(vertex.position).truncate(),
            texel: Vec2::new(vertex.uv.x * width as f32, vertex.uv.y * height as f32),
            color: vertex.color * material.color,
        };
        let vertices: Vec<Vertex2> = buffer.geometry().vertices().iter().map(flatten).collect();
        let survives_culling = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
            let is_clockwise = (b - a).perp_dot(c - a) < 0.0;
            material.culling == Culling::None || is_clockwise != to_parent.mirrors()
        };
        let (triangles, _) = buffer.geometry().indices().as_chunks();
        let indices: Vec<u32> = triangles.iter().filter(survives_culling).flatten().copied().collect();
        canvas.draw_triangles(&Brush { texture: material.texture.as_ref(), ..Brush::default() }, &vertices, &indices);
    }
}
