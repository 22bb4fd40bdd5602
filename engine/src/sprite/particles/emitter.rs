//! The node that shows particles.

use std::cell::{Cell, RefCell};

use cgmath::SquareMatrix;

use super::{EmitterSimulation, ParticleSettings, ParticleTexture};
use crate::base::{Error, ErrorKind, Handle, Mat4, Rect, Result, StepClock, vec2};
use crate::scene::{ISceneNode, Node, SceneNode, WeakNode};
use crate::sprite::SpriteFrame;
use crate::video::{Alpha, BlendFactor, Brush, Canvas, Vertex2};

/// A handle to an [`Emitter`].
pub type EmitterNode = Node<Emitter>;

/// The node kind that shows a [`EmitterSimulation`]. It moves on as it is drawn, by its node's own time, so it stands
/// still while that is paused or hidden.
#[doc(alias = "ParticleSystemQuad")]
#[derive(Clone, Debug)]
pub struct Emitter {
    system: RefCell<EmitterSimulation>,
    clock: Cell<StepClock<{ EmitterSimulation::STEP_MS }>>,
    /// `None` for plain squares.
    frame: Option<Handle<SpriteFrame>>,
    trail_space: Option<WeakNode>,
    removes_itself: bool,
}

impl ISceneNode for Emitter {
    fn paint(&self, node: &SceneNode, canvas: &mut Canvas<'_>) {
        let (system, now_ms) = (&mut *self.system.borrow_mut(), node.own_time_ms());
        let to_space =
            self.trail_space.as_ref().and_then(WeakNode::upgrade).and_then(|space| {
                space.absolute_transform().invert().map(|to_space| to_space * node.absolute_transform())
            });
        system.origin = to_space.map_or(system.origin, |to_space| vec2(to_space.w.x, to_space.w.y));
        let mut clock = self.clock.get();
        clock.steps_to(now_ms).for_each(|_| system.step());
        self.clock.set(clock);
        if self.removes_itself && !system.is_emitting() && system.particles().is_empty() {
            return node.remove_later();
        }
        if self.frame.as_ref().is_some_and(|frame| frame.is_awaiting()) {
            return;
        }

        let from_space = to_space.and_then(|to_space| to_space.invert()).unwrap_or(Mat4::from_scale(0.0));
        let picture =
            self.frame.as_ref().and_then(|frame| Some((frame.texture_to_draw(canvas.driver)?, frame.shape())));
        let brush = picture.map(|(texture, shape)| Brush::textured(texture, shape.region())).unwrap_or_default();
        let texels = picture.map_or(Rect::default().corners(), |(_, shape)| {
            shape.trimmed_box().corners().map(|corner| shape.texel_at(corner))
        });
        // With neither factor reading alpha, cocos2d-x does not fade the particles by it.
        let ignores_alpha =
            (canvas.pen.blend.source, canvas.pen.blend.destination) == (BlendFactor::One, BlendFactor::One);
        let between_steps = clock.share_left(now_ms);
        for particle in system.particles() {
            let trail = from_space * (particle.origin - system.origin).extend(0.0).extend(0.0);
            let center = particle.position_between_steps(between_steps) + vec2(trail.x, trail.y);
            let ((sin, cos), half) = (particle.spin().to_radians().sin_cos(), particle.size() / 2.0);
            let (right, up) = (vec2(cos, -sin) * half, vec2(sin, cos) * half);
            let color = if ignores_alpha { particle.color().with_alpha(1.0) } else { particle.color() };
            let corners = [-right - up, right - up, right + up, up - right];
            canvas.draw_quad(
                &brush,
                std::array::from_fn(|index| Vertex2 { position: center + corners[index], texel: texels[index], color }),
            );
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl SceneNode {
    /// Adds an emitter as a child, at the position that `settings` give, and starts it.
    ///
    /// # Errors
    /// Its texture cannot be loaded, or this node has no device.
    pub fn add_emitter(&self, settings: &ParticleSettings) -> Result<EmitterNode> {
        let scene = self
            .scene_manager()
            .ok_or_else(|| Error::new(ErrorKind::InvalidCall, "an emitter needs a parent that has a device"))?;
        let (driver, files) = (&scene.services.driver, &scene.services.files);
        let texture = settings.texture.as_ref().map(|texture| match texture {
            ParticleTexture::File(path) => driver.texture_at(&files.locate(path)?, Alpha::Premultiply),
            ParticleTexture::Embedded(file) => {
                driver.upload("particles", &file.clone().into_premultiplied().image, true)
            }
        });
        let frame = texture.transpose()?.as_ref().map(SpriteFrame::whole);
        let system = EmitterSimulation::new(settings.clone(), scene.services.next_seed()).into();
        let emitter = self.add_node(Emitter {
            system,
            clock: Cell::new(StepClock::starting_at(0)),
            frame,
            trail_space: Some(self.sprite_layer().as_deref().unwrap_or(self).downgrade()),
            removes_itself: false,
        });
        emitter.set(|own| own.clock.set(StepClock::starting_at(emitter.own_time_ms())));
        emitter.set_position(settings.position.value);
        emitter.set_blend_func(settings.blend);
        Ok(emitter)
    }
}

impl EmitterNode {
    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.get_or(0, |emitter| emitter.system.borrow().particles().len())
    }

    /// Whether it is still emitting.
    #[doc(alias = "isActive")]
    pub fn is_emitting(&self) -> bool {
        self.get_or(false, |emitter| emitter.system.borrow().is_emitting())
    }

    /// Stops emitting, or starts its duration again. The living particles go on.
    #[doc(alias = "stopSystem", alias = "resetSystem")]
    pub fn set_emitting(&self, emitting: bool) {
        self.set(|emitter| emitter.system.get_mut().set_emitting(emitting));
    }

    /// Lets `edit` change the settings, for the particles that are yet to be born.
    pub fn edit_settings(&self, edit: impl FnOnce(&mut ParticleSettings)) {
        self.set(|emitter| edit(&mut emitter.system.get_mut().settings));
    }

    /// Draws each particle as this frame.
    #[doc(alias = "setDisplayFrame")]
    pub fn set_frame(&self, frame: &Handle<SpriteFrame>) {
        self.set(|emitter| emitter.frame = Some(frame.grab()));
    }

    /// The node in whose space particles stay behind when the emitter moves: at first its layer. Give a world that
    /// scrolls, or `None` for particles that move with the emitter.
    #[doc(alias = "setPositionType")]
    pub fn set_trail_space(&self, space: Option<&SceneNode>) {
        self.set(|emitter| emitter.trail_space = space.map(SceneNode::downgrade));
    }

    /// Has it removed when it has stopped and its last particle has died.
    #[doc(alias = "setAutoRemoveOnFinish")]
    pub fn set_removes_itself(&self, removes_itself: bool) {
        self.set(|emitter| emitter.removes_itself = removes_itself);
    }
}
