//! The node kind that steps and draws an [`EmitterSimulation`].

use std::cell::{Cell, RefCell};

use cgmath::SquareMatrix;

use super::settings::{ParticleSettings, ParticleTexture};
use super::simulation::EmitterSimulation;
use crate::base::{Error, ErrorKind, FixedTimestep, Handle, Mat4, Rect, Result, vec2};
use crate::scene::{CloneMap, ISceneNode, Node, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::{Alpha, BlendFunc, Brush, Canvas, Vertex2};

/// A handle to an [`Emitter`].
pub type EmitterNode = Node<Emitter>;

/// The node kind that shows an [`EmitterSimulation`].
///
/// The simulation advances when the node is painted, by the node's own time. It stands still while the node is paused
/// or hidden.
#[doc(alias = "ParticleSystemQuad")]
#[derive(Clone, Debug)]
pub struct Emitter {
    simulation: RefCell<EmitterSimulation>,
    timestep: Cell<FixedTimestep<{ EmitterSimulation::STEP_MS }>>,
    /// The frame of every particle. `None` draws plain squares.
    frame: Option<Handle<SpriteFrame>>,
    /// The node in whose space particles stay behind when the emitter moves.
    trail_space: Option<WeakNode>,
    removes_itself: bool,
}

impl Emitter {
    /// The transform from the emitter's `node` to its trail space. `None` if there is none, or it has no inverse.
    fn node_to_trail_space(&self, node: &SceneNode) -> Option<Mat4> {
        let trail_space = self.trail_space.as_ref()?.upgrade()?;
        Some(trail_space.absolute_transform().invert()? * node.absolute_transform())
    }
}

impl ISceneNode for Emitter {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let simulation = &mut *self.simulation.borrow_mut();
        let node_to_trail = self.node_to_trail_space(node);
        if let Some(node_to_trail) = node_to_trail {
            simulation.origin = vec2(node_to_trail.w.x, node_to_trail.w.y);
        }
        let now_ms = node.own_time_ms();
        let mut timestep = self.timestep.get();
        let pool = node.scene_manager().map(|scene| scene.thread_pool());
        for _ in timestep.steps_to(now_ms) {
            match &pool {
                Some(pool) => simulation.step_on(pool),
                None => simulation.step(),
            }
        }
        self.timestep.set(timestep);
        if self.removes_itself && !simulation.is_emitting() && simulation.particles().is_empty() {
            return node.remove_later();
        }
        if self.frame.as_ref().is_some_and(|frame| frame.is_pending()) {
            return;
        }

        let mut brush = Brush::default();
        let mut texels = Rect::default().corners();
        if let Some(frame) = &self.frame
            && let Some(texture) = frame.texture_to_draw(canvas.driver())
        {
            let shape = frame.shape();
            brush = Brush::textured(texture, shape.region());
            texels = shape.trimmed_box().corners().map(|corner| shape.texel_at(corner));
        }
        // Without a trail space the zero matrix cancels every trail offset, so particles move with the emitter.
        let trail_to_node = node_to_trail.and_then(|matrix| matrix.invert()).unwrap_or(Mat4::from_scale(0.0));
        // The blend function (One, One) reads no alpha, so cocos2d-x does not fade such particles by their alpha.
        let ignores_alpha = canvas.blend_func() == BlendFunc::ADDITIVE;
        let step_fraction = timestep.step_fraction(now_ms);
        for particle in simulation.particles() {
            let trail_offset = trail_to_node * (particle.birth_origin - simulation.origin).extend(0.0).extend(0.0);
            let center = particle.interpolated_position(step_fraction) + vec2(trail_offset.x, trail_offset.y);
            let (sin, cos) = particle.spin().to_radians().sin_cos();
            let half_size = particle.size() / 2.0;
            let right = vec2(cos, -sin) * half_size;
            let up = vec2(sin, cos) * half_size;
            let color = if ignores_alpha { particle.color().with_alpha(1.0) } else { particle.color() };
            let corners = [-right - up, right - up, right + up, up - right];
            let vertex = |index: usize| Vertex2 { position: center + corners[index], texel: texels[index], color };
            canvas.draw_quad(&brush, std::array::from_fn(vertex));
        }
    }

    fn outlives_device(&mut self) -> bool {
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.trail_space);
    }
}

impl SceneNode {
    /// Adds an emitter as a child, at the position that `settings` give, and starts it.
    ///
    /// # Errors
    /// The emitter's texture cannot be loaded, or this node has no device.
    pub fn add_emitter(&self, settings: &ParticleSettings) -> Result<EmitterNode> {
        let scene = self
            .scene_manager()
            .ok_or_else(|| Error::new(ErrorKind::InvalidCall, "an emitter needs a parent that has a device"))?;
        let driver = scene.video_driver();
        let files = scene.file_system();
        let texture = settings.texture.as_ref().map(|texture| match texture {
            ParticleTexture::File(path) => driver.texture_at(&files.locate(path)?, Alpha::Premultiply),
            ParticleTexture::Embedded(file) => {
                driver.create_texture("particles", &file.clone().into_premultiplied().image, true)
            }
        });
        let frame = texture.transpose()?.as_ref().map(SpriteFrame::whole);
        let simulation = EmitterSimulation::new(settings.clone(), scene.next_seed()).into();
        let emitter = self.add_node(Emitter {
            simulation,
            timestep: Cell::new(FixedTimestep::starting_at(0)),
            frame,
            trail_space: Some(self.enclosing_layer().as_ref().unwrap_or(self).downgrade()),
            removes_itself: false,
        });
        emitter.set(|kind| kind.timestep.set(FixedTimestep::starting_at(emitter.own_time_ms())));
        emitter.set_position(settings.position.value);
        emitter.set_blend_func(settings.blend);
        Ok(emitter)
    }
}

impl EmitterNode {
    /// The number of living particles.
    pub fn particle_count(&self) -> usize {
        self.get_or(0, |emitter| emitter.simulation.borrow().particles().len())
    }

    /// Whether new particles are still emitted.
    #[doc(alias = "isActive")]
    pub fn is_emitting(&self) -> bool {
        self.get_or(false, |emitter| emitter.simulation.borrow().is_emitting())
    }

    /// Stops emitting, or restarts the duration. Living particles are not affected.
    #[doc(alias = "stopSystem", alias = "resetSystem")]
    pub fn set_emitting(&self, emitting: bool) {
        self.set(|emitter| emitter.simulation.get_mut().set_emitting(emitting));
    }

    /// Lets `edit` change the settings. The change applies to particles that are born afterwards.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut ParticleSettings)) {
        self.set(|emitter| edit(&mut emitter.simulation.get_mut().settings));
    }

    /// Draws each particle as this frame.
    #[doc(alias = "setDisplayFrame")]
    pub fn set_frame(&self, frame: &Handle<SpriteFrame>) {
        self.set(|emitter| emitter.frame = Some(frame.grab()));
    }

    /// Sets the node in whose space particles stay behind when the emitter moves. The default is the emitter's layer.
    /// Pass the node of a scrolling world, or `None` for particles that move with the emitter.
    #[doc(alias = "setPositionType")]
    pub fn set_trail_space(&self, space: Option<&SceneNode>) {
        self.set(|emitter| emitter.trail_space = space.map(SceneNode::downgrade));
    }

    /// Sets whether the node is removed once emission has stopped and the last particle has died.
    #[doc(alias = "setAutoRemoveOnFinish")]
    pub fn set_removes_itself(&self, removes_itself: bool) {
        self.set(|emitter| emitter.removes_itself = removes_itself);
    }
}
