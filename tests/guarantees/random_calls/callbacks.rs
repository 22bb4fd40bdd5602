//! One type that implements every trait of the engine's, and makes a random call from each method and from `Drop`.

use std::rc::Weak;

use super::World;
use crate::support::*;

#[derive(Clone)]
pub struct Hook {
    world: Weak<World>,
    /// What makes cycles, and has dropping a callback destroy nodes.
    owned_node: Option<SceneNode>,
    _owned_scene: Option<Handle<SceneManager>>,
    pub mesh: Option<Handle<Mesh>>,
}

impl Hook {
    pub fn new(world: &World) -> Self {
        let owned = world.flag().then(|| {
            let node = if world.flag() { world.node() } else { world.node().add_empty() };
            if world.one_in(3) {
                node.remove_later();
            }
            (node, world.one_in(4).then(|| world.scene()))
        });
        let (owned_node, owned_scene) = owned.unzip();
        Self { world: world.this.clone(), owned_node, _owned_scene: owned_scene.flatten(), mesh: None }
    }

    pub fn fire(&self) {
        self.with_world(World::call_from_user_code);
    }

    fn with_world<R: Default>(&self, work: impl FnOnce(&World) -> R) -> R {
        self.world.upgrade().map(|world| work(&world)).unwrap_or_default()
    }

    fn fire_and_remap(&mut self, map: &CloneMap) {
        // The pool gets a handle to a copy that is not finished.
        if let Some(copy) = self.owned_node.as_ref().and_then(|node| map.copy_of(node)) {
            self.with_world(|world| world.keep(copy));
        }
        self.fire();
        map.remap(&mut self.owned_node);
    }

    fn fire_and_copy(&self) -> Box<Self> {
        self.fire();
        Box::new(self.clone())
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        self.with_world(World::call_from_destructor);
    }
}

impl ISceneNodeAnimator for Hook {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {
        self.fire();
    }

    fn on_attach(&mut self, _: &SceneNode, _: u64) {
        self.fire();
    }

    fn on_detach(&mut self, _: &SceneNode) {
        self.fire();
    }

    fn has_finished(&self, _: &SceneNode) -> bool {
        self.fire();
        self.with_world(|world| world.one_in(8))
    }

    fn on_event(&mut self, _: &SceneNode, _: &Event) -> bool {
        self.fire();
        false
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        self.fire_and_copy()
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.fire_and_remap(map);
    }
}

impl ISceneNode for Hook {
    fn mesh(&self) -> Option<&Handle<Mesh>> {
        self.fire();
        self.mesh.as_ref()
    }

    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        self.fire();
        self.with_world(|world| {
            for buffer in world.mesh().buffers() {
                context.draw(buffer.geometry(), &node.material());
                context.draw_at(buffer.geometry(), buffer.material(), world.matrix());
            }
            context.draw_line(world.vec3(), world.vec3(), world.color());
        });
    }

    fn paint(&self, _: &SceneNode, canvas: &mut Canvas<'_>) {
        let hook = self.clone();
        canvas.draw_custom(move |_| {
            hook.fire();
            Ok(())
        });
        self.with_world(|world| {
            canvas.set_global_z(world.number());
            canvas.clipped(&world.rect().corners(), |canvas| {
                self.fire();
                canvas.fill_rect(world.rect(), world.color());
                let corners = world.rect().corners().map(|corner| Vertex2::colored(corner, Color::RED));
                canvas.draw_triangles(&Brush::default(), &corners, &[0, world.count(), 2, 3]);
            });
        });
    }

    fn updater(&self) -> Option<fn(&SceneNode)> {
        Some(|node| _ = node.downcast::<Self>().map(|typed| typed.with_mut(|hook| hook.fire())))
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        self.fire_and_copy()
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.fire_and_remap(map);
    }
}

/// A component that holds a `Hook`. Each `N` is another type, so one node can have several.
pub struct HookComponent<const N: usize>(pub Hook);

impl<const N: usize> Clone for HookComponent<N> {
    fn clone(&self) -> Self {
        Self(*self.0.fire_and_copy())
    }
}

impl<const N: usize> IComponent for HookComponent<N> {
    fn on_attach(&mut self, _: &SceneNode) {
        self.0.fire();
    }

    fn on_detach(&mut self, _: &SceneNode) {
        self.0.fire();
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.0.fire_and_remap(map);
    }

    fn finish_duplicate(copy: &SceneNode) -> Result<()> {
        copy.with_component(|component: &Self| component.0.fire())
    }

    fn outlives_device(&self) -> bool {
        self.0.fire();
        false
    }
}

impl IAction for Hook {
    fn duration_ms(&self) -> f64 {
        self.with_world(|world| world.among(&[0.0, 30.0, 50.0, -1.0, f64::NAN, f64::INFINITY]))
    }

    fn start(&mut self, _: &SceneNode) {
        self.fire();
    }

    fn update(&mut self, _: &Moment<'_>) {
        self.fire();
    }

    fn stop(&mut self, _: &SceneNode) {
        self.fire();
    }

    fn create_clone(&self) -> Box<dyn IAction> {
        self.fire_and_copy()
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.fire_and_remap(map);
    }
}

impl IParticleEmitter for Hook {
    fn rate(&mut self, _: &Randomizer) -> f32 {
        self.fire();
        self.with_world(World::number)
    }

    fn emit(&mut self, _: &Randomizer) -> Particle {
        self.fire();
        Particle::new([self.with_world(World::number); 3], [1.0; 3], self.with_world(World::count))
    }

    fn create_clone(&self) -> Box<dyn IParticleEmitter> {
        self.fire_and_copy()
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.fire_and_remap(map);
    }
}

impl IParticleAffector for Hook {
    fn affect(&mut self, _: &mut [Particle], _: f32) {
        self.fire();
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        self.fire_and_copy()
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        self.fire_and_remap(map);
    }
}

impl IEventReceiver for Hook {
    fn on_event(&mut self, _: &Event) -> bool {
        self.fire();
        false
    }
}

impl marshlight::mesh::IMeshLoader for Hook {
    fn reads_extension(&self, extension: &str) -> bool {
        self.fire();
        extension == "atlas"
    }

    fn load(&self, _: &marshlight::io::File, _: &FileSystem) -> Result<marshlight::mesh::MeshData> {
        self.fire();
        Ok(Default::default())
    }
}
