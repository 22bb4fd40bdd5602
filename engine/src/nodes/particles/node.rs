//! The node that steps particles and draws them.

use std::any::Any;
use std::cell::RefCell;

use cgmath::{SquareMatrix, VectorSpace};

use super::quads::{Quads, Sight};
use super::simulation::Simulation;
use super::{IParticleAffector, IParticleEmitter, Particle};
use crate::base::{Aabb, Mat4, StepClock, Vec3, vec3};
use crate::scene::{DrawContext, ISceneNode, Node, SceneNode, on_the_scene_too};
use crate::video::{Material, MaterialType};

/// A handle to [`ParticleSystem`].
#[doc(alias = "IParticleSystemSceneNode")]
pub type ParticleSystemNode = Node<ParticleSystem>;

/// The space in which a system's particles live, and its affectors work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleSpace {
    /// They stay behind when the node moves, as smoke does.
    #[default]
    World,
    /// They move and turn with the node.
    Local,
}

/// The node kind that shows particles as quads parallel to the screen, in the node's material and in one draw. As with
/// a billboard, no scale changes the quads' size. They cast no shadows.
///
/// It steps by its node's own time, so it stands still while that is paused or hidden.
pub struct ParticleSystem {
    simulation: Simulation,
    space: ParticleSpace,
    pub(crate) removes_itself: bool,
    /// `None` in a copy, until it knows its node's time.
    clock: Option<StepClock<{ Self::STEP_MS }>>,
    /// The node's own time and its absolute position, as of the last frame.
    last_seen: Option<(u64, Vec3)>,
    between_steps: f32,
    quads: RefCell<Quads>,
}

impl ParticleSystem {
    /// The length of a step. Between steps, particles are drawn part of the way.
    pub const STEP_MS: u64 = 20;

    pub(crate) const DEFAULT_MAX: usize = 16_384;

    fn new(simulation: Simulation) -> Self {
        let (space, removes_itself, clock, last_seen, between_steps, quads) = Default::default();
        Self { simulation, space, removes_itself, clock, last_seen, between_steps, quads }
    }

    /// The living particles, oldest first.
    pub fn particles(&self) -> &[Particle] {
        self.simulation.particles()
    }

    /// Its emitter, if that is an `E`.
    #[doc(alias = "getEmitter")]
    pub fn emitter<E: IParticleEmitter>(&self) -> Option<&E> {
        (&*self.simulation.emitter as &dyn Any).downcast_ref()
    }

    /// Its emitter to change, if that is an `E`.
    pub fn emitter_mut<E: IParticleEmitter>(&mut self) -> Option<&mut E> {
        (&mut *self.simulation.emitter as &mut dyn Any).downcast_mut()
    }

    /// Its first affector that is an `A`, to change.
    pub fn affector_mut<A: IParticleAffector>(&mut self) -> Option<&mut A> {
        self.simulation.affectors.iter_mut().find_map(|affector| (&mut **affector as &mut dyn Any).downcast_mut())
    }

    /// Its affectors, in the order in which they run.
    #[doc(alias = "getAffectors")]
    pub fn affectors(&self) -> impl ExactSizeIterator<Item = &dyn IParticleAffector> {
        self.simulation.affectors.iter().map(|affector| &**affector)
    }

    /// From the node's space to the particles'.
    fn placement(&self, node: &SceneNode) -> Mat4 {
        if self.space == ParticleSpace::World { node.absolute_transform() } else { Mat4::identity() }
    }

    /// From the particles' space to the world.
    fn space_transform(&self, node: &SceneNode) -> Mat4 {
        if self.space == ParticleSpace::World { Mat4::identity() } else { node.absolute_transform() }
    }

    fn world_bounds(&self, node: &SceneNode) -> Option<Aabb> {
        let extent = self.simulation.extent()?;
        let centers = extent.centers.transformed(self.space_transform(node));
        let reach = vec3(1.0, 1.0, 1.0) * extent.reach;
        Some(Aabb::new(centers.min() - reach, centers.max() + reach))
    }

    fn catch_up(&mut self, node: &SceneNode) {
        let (now_ms, mut placement) = (node.own_time_ms(), self.placement(node));
        let here = placement.w.truncate();
        let (then_ms, there) = self.last_seen.replace((now_ms, here)).unwrap_or((now_ms, here));
        let clock = self.clock.get_or_insert(StepClock::starting_at(now_ms));
        for step_ms in clock.steps_to(now_ms) {
            // Each step emits from where the node was then, so that a trail is even at any frame rate.
            let share_back = (now_ms - step_ms) as f32 / now_ms.saturating_sub(then_ms).max(1) as f32;
            placement.w = here.lerp(there, share_back.min(1.0)).extend(1.0);
            self.simulation.step(placement);
        }
        self.between_steps = clock.share_left(now_ms);
        if self.removes_itself && !self.simulation.is_emitting && self.particles().is_empty() {
            node.remove_later();
        }
    }
}

impl ISceneNode for ParticleSystem {
    /// It culls itself, because a box in the node's space would move and shrink with the node, and the quads do not.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        if context.is_for_shadows() || !self.world_bounds(node).is_some_and(|bounds| context.view().sees(bounds)) {
            return;
        }
        let material = node.material();
        let is_blended = material.is_blended() || node.opacity() < 1.0;
        let sight = Sight {
            view: context.view(),
            to_world: self.space_transform(node).into(),
            between_steps: self.between_steps,
            is_sorted: is_blended && material.material_type != MaterialType::Additive,
        };
        if let Some(quads) = self.quads.borrow_mut().build(self.particles(), &sight) {
            context.draw_at(&quads, &material, Mat4::identity());
        }
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| node.downcast::<Self>().iter().for_each(|system| system.set(|own| own.catch_up(node))))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        let (space, removes_itself, between_steps) = (self.space, self.removes_itself, self.between_steps);
        Box::new(Self { space, removes_itself, between_steps, ..Self::new(self.simulation.clone()) })
    }
}

impl std::fmt::Debug for ParticleSystem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ParticleSystem({} alive)", self.particles().len())
    }
}

impl SceneNode {
    /// Adds a particle system in an unlit material, which starts to emit now.
    #[doc(alias = "addParticleSystemSceneNode")]
    pub fn add_particle_system(&self, emitter: impl IParticleEmitter) -> ParticleSystemNode {
        let node = self.add_node(ParticleSystem::new(Simulation::new(
            Box::new(emitter),
            self.scene_manager().map_or(0, |scene| scene.services.next_seed()),
        )));
        node.set(|own| own.clock = Some(StepClock::starting_at(node.own_time_ms())));
        node.set_material(Material::unlit());
        node
    }
}

on_the_scene_too!(add_particle_system(emitter: impl IParticleEmitter) -> ParticleSystemNode);

/// [`with`](Node::with) and [`with_mut`](Node::with_mut) lead to its particles, its emitter and its affectors.
impl ParticleSystemNode {
    /// Replaces its emitter. The living particles go on.
    pub fn set_emitter(&self, emitter: impl IParticleEmitter) {
        self.set(|own| own.simulation.emitter = Box::new(emitter));
    }

    /// Adds an affector, which runs after those that it has.
    pub fn add_affector(&self, affector: impl IParticleAffector) {
        self.set(|own| own.simulation.affectors.push(Box::new(affector)));
    }

    /// Drops all its affectors.
    #[doc(alias = "removeAllAffectors")]
    pub fn remove_affectors(&self) {
        self.set(|own| own.simulation.affectors.clear());
    }

    /// Whether its emitter's rate counts.
    pub fn is_emitting(&self) -> bool {
        self.get_or(false, |own| own.simulation.is_emitting)
    }

    /// Stops or starts emitting. The living particles go on, and bursts work either way.
    pub fn set_emitting(&self, emitting: bool) {
        self.set(|own| own.simulation.is_emitting = emitting);
    }

    /// Emits `count` particles at once, as far as there is room.
    pub fn burst(&self, count: usize) {
        self.set(|own| own.simulation.emit(count, own.placement(self)));
    }

    /// Runs it for this long at once, so that a fire is already burning when it is first seen.
    pub fn warm_up(&self, time_ms: u32) {
        let steps = u64::from(time_ms) / ParticleSystem::STEP_MS;
        self.set(|own| (0..steps).for_each(|_| own.simulation.step(own.placement(self))));
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.get_or(0, |own| own.particles().len())
    }

    /// Removes the living particles.
    pub fn clear_particles(&self) {
        self.set(|own| own.simulation.particles_mut().clear());
    }

    /// A box in the world around its quads, whichever way they face. `None` if there are none.
    #[doc(alias = "getBoundingBox")]
    pub fn particle_bounds(&self) -> Option<Aabb> {
        self.get_or(None, |own| own.world_bounds(self))
    }

    /// How many may live at once: 16,384 unless set.
    pub fn max_particles(&self) -> usize {
        self.get_or(0, |own| own.simulation.max_particles)
    }

    /// While this many are alive, none is born.
    pub fn set_max_particles(&self, most: usize) {
        self.set(|own| own.simulation.max_particles = most);
    }

    /// The space in which its particles live.
    pub fn particle_space(&self) -> ParticleSpace {
        self.get_or(ParticleSpace::World, |own| own.space)
    }

    /// Changes that space. If it is another, the living particles are removed.
    #[doc(alias = "setParticlesAreGlobal")]
    pub fn set_particle_space(&self, space: ParticleSpace) {
        self.set(|own| {
            if std::mem::replace(&mut own.space, space) != space {
                own.simulation.particles_mut().clear();
                own.last_seen = None;
            }
        });
    }

    /// Starts its random numbers again. Each new system of a device has the next seed, and a duplicate its original's.
    pub fn set_seed(&self, seed: u64) {
        self.set(|own| own.simulation.random.reset(seed));
    }

    /// Has it removed when it is not emitting and its last particle has died.
    pub fn set_removes_itself(&self, removes_itself: bool) {
        self.set(|own| own.removes_itself = removes_itself);
    }
}
