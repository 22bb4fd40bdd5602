//! The particle system node kind, which steps a simulation by the node's time and draws it.

use std::any::Any;
use std::cell::RefCell;

use cgmath::{SquareMatrix, VectorSpace};

use super::quads::{QuadBuilder, QuadView};
use super::simulation::Simulation;
use super::{IParticleAffector, IParticleEmitter, Particle, ShapeEmitter};
use crate::base::{Aabb, FixedTimestep, Handle, MAX_PARTICLES, Mat4, ThreadPool, Vec3, vec3};
use crate::scene::{CloneMap, DrawContext, ISceneNode, Node, SceneNode, forward_to_root};
use crate::video::{Material, MaterialType};

const MAX_WARM_UP_MS: u32 = 300_000;

/// A handle to [`ParticleSystem`].
#[doc(alias = "IParticleSystemSceneNode")]
pub type ParticleSystemNode = Node<ParticleSystem>;

/// The space in which a system's particles are simulated, and in which its affectors work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleSpace {
    /// Particles stay behind when the node moves, as smoke does.
    #[default]
    World,
    /// Particles move and rotate with the node.
    Local,
}

/// The node kind that shows particles as quads parallel to the screen, in the node's material and in one draw call. As
/// with a billboard, no scale changes the quads' size. Particles cast no shadows.
///
/// The system steps by its node's own time, so it stands still while the node is paused or hidden.
pub struct ParticleSystem {
    simulation: Simulation,
    space: ParticleSpace,
    pub(crate) removes_itself: bool,
    /// The seed that `set_seed` was last given, which scene files save.
    pub(crate) chosen_seed: Option<u64>,
    /// `None` in a duplicate until its first update, when it learns its node's time.
    clock: Option<FixedTimestep<{ Self::STEP_MS }>>,
    /// Lets the steps of one frame interpolate the emitter's position.
    last_update: Option<LastUpdate>,
    /// How far the node's time is past the last step, from 0 to 1.
    step_fraction: f32,
    quads: RefCell<QuadBuilder>,
}

/// When and where the emitter was at the previous update.
#[derive(Clone, Copy)]
struct LastUpdate {
    /// The node's own time.
    time_ms: u64,
    /// In the particles' space.
    position: Vec3,
}

impl ParticleSystem {
    /// The fixed time step. Drawing interpolates particles between steps.
    pub const STEP_MS: u64 = 20;

    pub(crate) const DEFAULT_MAX: usize = 16_384;

    fn new(simulation: Simulation) -> Self {
        Self {
            simulation,
            space: ParticleSpace::default(),
            removes_itself: false,
            chosen_seed: None,
            clock: None,
            last_update: None,
            step_fraction: 0.0,
            quads: RefCell::default(),
        }
    }

    /// The living particles, oldest first.
    pub fn particles(&self) -> &[Particle] {
        self.simulation.particles()
    }

    /// The emitter, if it is an `E`.
    #[doc(alias = "getEmitter")]
    pub fn emitter<E: IParticleEmitter>(&self) -> Option<&E> {
        (&*self.simulation.emitter as &dyn Any).downcast_ref()
    }

    /// The emitter for editing, if it is an `E`.
    pub fn emitter_mut<E: IParticleEmitter>(&mut self) -> Option<&mut E> {
        (&mut *self.simulation.emitter as &mut dyn Any).downcast_mut()
    }

    /// The first affector that is an `A`, for editing.
    pub fn affector_mut<A: IParticleAffector>(&mut self) -> Option<&mut A> {
        self.simulation.affectors.iter_mut().find_map(|affector| (&mut **affector as &mut dyn Any).downcast_mut())
    }

    /// The affectors, in the order in which they run.
    #[doc(alias = "getAffectors")]
    pub fn affectors(&self) -> impl ExactSizeIterator<Item = &dyn IParticleAffector> {
        self.simulation.affectors.iter().map(|affector| &**affector)
    }

    /// The matrix from the node's space to the particles' space.
    fn emitter_transform(&self, node: &SceneNode) -> Mat4 {
        if self.space == ParticleSpace::World { node.absolute_transform() } else { Mat4::identity() }
    }

    /// The matrix from the particles' space to world space.
    fn particles_to_world(&self, node: &SceneNode) -> Mat4 {
        if self.space == ParticleSpace::World { Mat4::identity() } else { node.absolute_transform() }
    }

    fn world_bounds(&self, node: &SceneNode) -> Option<Aabb> {
        let extent = self.simulation.extent()?;
        let centers = extent.centers.transformed(self.particles_to_world(node));
        let padding = vec3(1.0, 1.0, 1.0) * extent.max_radius;
        Some(Aabb::new(centers.min() - padding, centers.max() + padding))
    }

    fn advance_to_now(&mut self, node: &SceneNode) {
        let now_ms = node.own_time_ms();
        let mut emitter_transform = self.emitter_transform(node);
        let current = LastUpdate { time_ms: now_ms, position: emitter_transform.w.truncate() };
        let previous = self.last_update.replace(current).unwrap_or(current);
        let elapsed_ms = now_ms.saturating_sub(previous.time_ms).max(1);
        let clock = self.clock.get_or_insert(FixedTimestep::starting_at(now_ms));
        let pool = thread_pool_of(node);
        for step_ms in clock.steps_to(now_ms) {
            // Each step emits from where the node was then, so that a trail is even at any frame rate.
            let fraction_back = (now_ms - step_ms) as f32 / elapsed_ms as f32;
            emitter_transform.w = current.position.lerp(previous.position, fraction_back.min(1.0)).extend(1.0);
            self.simulation.step(emitter_transform, pool.as_deref());
        }
        self.step_fraction = clock.step_fraction(now_ms);
        if self.removes_itself && !self.simulation.is_emitting && self.particles().is_empty() {
            node.remove_later();
        }
    }
}

fn thread_pool_of(node: &SceneNode) -> Option<Handle<ThreadPool>> {
    node.scene_manager().map(|scene| scene.thread_pool())
}

impl ISceneNode for ParticleSystem {
    /// A system culls itself, because bounds in the node's space would move and shrink with the node, and the quads do
    /// not.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        if context.is_for_shadows() || !self.world_bounds(node).is_some_and(|bounds| context.view().sees(bounds)) {
            return;
        }
        let material = node.material();
        let is_blended = material.is_blended() || node.opacity() < 1.0;
        let is_sorted = is_blended && material.material_type != MaterialType::Additive;
        let view = QuadView {
            to_world: (self.space == ParticleSpace::Local).then(|| node.absolute_transform().into()),
            step_fraction: self.step_fraction,
            sort_direction: is_sorted.then(|| context.view().forward()),
        };
        let mut builder = self.quads.borrow_mut();
        context.draw_quads(builder.build(self.particles(), &view, thread_pool_of(node).as_deref()), &material);
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| {
            if let Some(node) = node.downcast::<Self>() {
                node.set(|system| system.advance_to_now(&node));
            }
        })
    }

    /// Drops custom emitters and affectors, which may hold the node and so form a cycle.
    fn outlives_device(&mut self) -> bool {
        self.simulation.affectors.clear();
        if self.emitter::<ShapeEmitter>().is_none() {
            self.simulation.emitter = Box::new(ShapeEmitter::point().with_rate(0.0, 0.0));
        }
        true
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        // The copy starts its own clock at its first update.
        let Self {
            ref simulation,
            space,
            removes_itself,
            chosen_seed,
            step_fraction,
            clock: _,
            last_update: _,
            quads: _,
        } = *self;
        Box::new(Self { space, removes_itself, chosen_seed, step_fraction, ..Self::new(simulation.clone()) })
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.simulation.emitter.remap_nodes(map);
        for affector in &mut self.simulation.affectors {
            affector.remap_nodes(map);
        }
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
        let seed = self.scene_manager().map_or(0, |scene| scene.next_seed());
        let node = self.add_node(ParticleSystem::new(Simulation::new(Box::new(emitter), seed)));
        node.set(|system| system.clock = Some(FixedTimestep::starting_at(node.own_time_ms())));
        node.set_material(Material::unlit());
        node
    }
}

forward_to_root!(add_particle_system(emitter: impl IParticleEmitter) -> ParticleSystemNode);

/// Use [`with`](Node::with) and [`with_mut`](Node::with_mut) to reach the particles, the emitter and the affectors.
impl ParticleSystemNode {
    /// Replaces the emitter. The living particles are kept.
    pub fn set_emitter(&self, emitter: impl IParticleEmitter) {
        // Swapped out, so that the old emitter is dropped after the node's borrow has ended.
        let mut emitter: Box<dyn IParticleEmitter> = Box::new(emitter);
        self.set(|system| std::mem::swap(&mut system.simulation.emitter, &mut emitter));
    }

    /// Adds an affector, which runs after the existing ones.
    pub fn add_affector(&self, affector: impl IParticleAffector) {
        self.set(|system| system.simulation.affectors.push(Box::new(affector)));
    }

    /// Drops all affectors.
    #[doc(alias = "removeAllAffectors")]
    pub fn remove_affectors(&self) {
        // Moved out, so that the affectors are dropped after the node's borrow has ended.
        let mut removed = Vec::new();
        self.set(|system| removed = std::mem::take(&mut system.simulation.affectors));
    }

    /// Whether the system spawns particles at its emitter's rate.
    pub fn is_emitting(&self) -> bool {
        self.get_or(false, |system| system.simulation.is_emitting)
    }

    /// Stops or starts emitting. The living particles are kept, and bursts work either way.
    pub fn set_emitting(&self, emitting: bool) {
        self.set(|system| system.simulation.is_emitting = emitting);
    }

    /// Emits `count` particles at once, up to [`max_particles`](Self::max_particles).
    pub fn burst(&self, count: usize) {
        self.set(|system| system.simulation.emit(count, system.emitter_transform(self)));
    }

    /// Simulates this much time at once, so that a fire is already burning when it is first seen. The time is capped at
    /// five minutes.
    pub fn warm_up(&self, time_ms: u32) {
        let steps = u64::from(time_ms.min(MAX_WARM_UP_MS)) / ParticleSystem::STEP_MS;
        self.set(|system| {
            for _ in 0..steps {
                system.simulation.step(system.emitter_transform(self), thread_pool_of(self).as_deref());
            }
        });
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.get_or(0, |system| system.particles().len())
    }

    /// Removes the living particles.
    pub fn clear_particles(&self) {
        self.set(|system| system.simulation.clear());
    }

    /// A box in world space around all the quads, whichever way they face. `None` if there are none.
    #[doc(alias = "getBoundingBox")]
    pub fn particle_bounds(&self) -> Option<Aabb> {
        self.get_or(None, |system| system.world_bounds(self))
    }

    /// How many particles may be alive at once; 16,384 unless set.
    pub fn max_particles(&self) -> usize {
        self.get_or(0, |system| system.simulation.max_particles)
    }

    /// Sets how many particles may be alive at once, capped at 2,097,152. None is spawned while the system is full.
    pub fn set_max_particles(&self, max: usize) {
        self.set(|system| system.simulation.max_particles = max.min(MAX_PARTICLES));
    }

    /// The space in which the particles are simulated.
    pub fn particle_space(&self) -> ParticleSpace {
        self.get_or(ParticleSpace::World, |system| system.space)
    }

    /// Sets the space in which the particles are simulated. A change removes the living particles.
    #[doc(alias = "setParticlesAreGlobal")]
    pub fn set_particle_space(&self, space: ParticleSpace) {
        self.set(|system| {
            if std::mem::replace(&mut system.space, space) != space {
                system.simulation.clear();
                system.last_update = None;
            }
        });
    }

    /// Reseeds the system's random numbers. Each new system of a device gets the next seed, and a duplicate gets its
    /// original's.
    pub fn set_seed(&self, seed: u64) {
        self.set(|system| {
            system.simulation.random.reset(seed);
            system.chosen_seed = Some(seed);
        });
    }

    /// Has the node removed once it is not emitting and its last particle has died.
    pub fn set_removes_itself(&self, removes_itself: bool) {
        self.set(|system| system.removes_itself = removes_itself);
    }
}
