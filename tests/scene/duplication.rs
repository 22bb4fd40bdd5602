//! A duplicate's references into the copied subtree point into the copy, and all others stay.

use marshlight::sprite::{Emitter, EmitterMode, Spread};

use crate::support::*;

/// Implements each trait whose values `duplicate` clones, and logs the nodes that it holds after they are remapped.
#[derive(Clone)]
struct Holder {
    nodes: Vec<WeakNode>,
    remapped: Log<Vec<SceneNode>>,
}

impl Holder {
    fn remap_and_log(&mut self, map: &CloneMap) {
        map.remap(&mut self.nodes);
        self.remapped.push(self.nodes.iter().filter_map(WeakNode::upgrade).collect());
    }
}

macro_rules! holder_is {
    ($name:ident { $($required:item)* }) => {
        impl $name for Holder {
            $($required)*

            fn create_clone(&self) -> Box<dyn $name> {
                Box::new(self.clone())
            }

            fn remap_nodes(&mut self, map: &CloneMap) {
                self.remap_and_log(map);
            }
        }
    };
}

holder_is!(ISceneNode {});
holder_is!(IParticleAffector { fn affect(&mut self, _: &mut [Particle], _: f32) {} });
holder_is!(IParticleEmitter {
    fn rate(&mut self, _: &Randomizer) -> f32 { 0.0 }
    fn emit(&mut self, _: &Randomizer) -> Particle { Particle::new([0.0; 3], [0.0; 3], 1) }
});
holder_is!(IAction {
    fn duration_ms(&self) -> f64 { 100.0 }
    fn update(&mut self, _: &Moment<'_>) {}
});

/// Moves its door to x = 1.
#[derive(Clone)]
struct OpenDoor(WeakNode);

impl ISceneNodeAnimator for OpenDoor {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {
        self.0.upgrade().unwrap().set_position([1.0, 0.0, 0.0]);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.0);
    }
}

#[derive(Clone)]
struct References {
    strong: SceneNode,
    typed: CubeNode,
    weak_typed: Option<WeakNode<CubeNode>>,
    animator: WeakAnimator,
}

impl IComponent for References {
    fn remap_nodes(&mut self, map: &CloneMap) {
        let Self { strong, typed, weak_typed, animator } = self;
        map.remap(strong);
        map.remap(typed);
        map.remap(weak_typed);
        map.remap(animator);
    }
}

#[test]
fn a_duplicated_house_opens_its_own_door_and_the_same_gate() -> Result<()> {
    let (_device, scene) = null_device();
    let gate = scene.add_empty();
    let house = scene.add_empty();
    let door = house.add_empty();
    let open = || Action::move_by(100, [1.0, 0.0, 0.0]);
    house.add_animator(open().on(&door).then(open().on(&gate)).repeat(2));
    let copy = house.duplicate()?;
    animate_at(&scene, 0);
    animate_at(&scene, 400);
    assert_eq!([&door, &copy.children()[0], &gate].map(|node| node.position().x), [2.0, 2.0, 4.0]);
    Ok(())
}

#[test]
fn a_users_animator_opens_the_copys_door_through_its_hook() -> Result<()> {
    let (_device, scene) = null_device();
    let house = scene.add_empty();
    let porch = house.add_empty();
    // The door comes after the animator's node in tree order.
    let door = house.add_empty();
    porch.add_animator(OpenDoor(door.downgrade()));
    let copy = house.duplicate()?;
    house.set_paused(true);
    animate_at(&scene, 0);
    assert_eq!([&door, &copy.children()[1]].map(|node| node.position().x), [0.0, 1.0]);
    Ok(())
}

#[test]
fn users_kinds_actions_emitters_and_affectors_are_remapped() -> Result<()> {
    let (_device, scene) = null_device();
    let outside = scene.add_empty();
    let top = scene.add_empty();
    let remapped = Log::new();
    let holder = Holder { nodes: vec![top.downgrade(), outside.downgrade()], remapped: remapped.clone() };
    top.add_node(holder.clone());
    top.add_animator(Action::delay(10).then(Action::new(holder.clone())));
    top.add_particle_system(holder.clone()).add_affector(holder);
    let copy = top.duplicate()?;
    assert_eq!(remapped.take(), vec![vec![copy, outside]; 4]);
    Ok(())
}

#[test]
fn strong_typed_and_weak_handles_and_animators_are_remapped() -> Result<()> {
    let (_device, scene) = null_device();
    let top = scene.add_empty();
    let cube = top.add_cube(1.0);
    let spin = Animator::new(Rotation::new([0.0, 90.0, 0.0]));
    cube.add_animator(&spin);
    let references = References {
        strong: cube.grab().into(),
        typed: cube.grab(),
        weak_typed: Some(cube.downgrade()),
        animator: spin.downgrade(),
    };
    top.insert_component(references);
    let count_before = cube.reference_count();

    let copy = top.duplicate()?;
    let copied_cube = &copy.children()[0];
    copy.with_component(|references: &References| {
        assert_eq!(references.strong, *copied_cube);
        assert_eq!(references.typed, *copied_cube);
        assert_eq!(references.weak_typed.as_ref().unwrap().upgrade().unwrap(), *copied_cube);
        assert_eq!(references.animator.upgrade().unwrap(), copied_cube.animators()[0]);
    })?;
    assert_eq!(cube.reference_count(), count_before);
    Ok(())
}

#[test]
fn a_duplicated_body_stands_on_the_copys_floor() -> Result<()> {
    let (_device, scene) = null_device();
    let room = scene.add_empty();
    let floor = room.add_mesh(&Mesh::plane([4.0, 4.0], [1, 1], [1.0, 1.0]));
    let body = room.add_empty();
    body.set_position([0.0, 1.5, 0.0]);
    body.add_animator(CollisionResponse::new(&floor, [0.5, 1.0, 0.5]));
    let copy = room.duplicate()?;
    copy.set_position([100.0, 0.0, 0.0]);
    for frame in 0..100 {
        animate_at(&scene, frame * 20);
    }
    let height = copy.children()[1].position().y;
    assert!((height - 1.0).abs() < 0.1, "it is at {height}");
    Ok(())
}

#[test]
fn a_duplicated_world_follows_its_own_hero() -> Result<()> {
    let (_device, scene) = null_device();
    let world = scene.add_empty();
    let hero = world.add_empty();
    world.add_animator(Action::follow(&hero, None));
    let copy = world.duplicate()?;
    hero.set_position([5.0, 0.0]);
    copy.children()[0].set_position([30.0, 0.0]);
    animate_at(&scene, 0);
    assert_eq!([world.position().x, copy.position().x], [-5.0, -30.0]);
    Ok(())
}

#[test]
fn a_duplicated_emitters_particles_move_with_the_copy_of_its_trail_space() -> Result<()> {
    let (device, _scene, layer) = gl_device_2d();
    let mut settings = ParticleSettings::default();
    let zero = Spread::new(0.0, 0.0);
    settings.mode = EmitterMode::Radius { start: zero, end: zero, degrees_per_second: zero };
    let ship = layer.add_empty();
    ship.add_emitter(&settings)?.set_trail_space(Some(&ship));
    let copy = ship.duplicate()?;
    ship.set_visible(false);
    draw_frame_at(&device, 200)?;
    copy.children()[0].downcast::<Emitter>().unwrap().set_emitting(false);
    copy.set_position([20.0, 0.0]);
    assert_eq!([0, 20].map(|x| color_at(&device, x, 0)[0] > 128), [false, true]);
    Ok(())
}

#[test]
fn a_deep_chain_with_a_reference_in_every_node_is_duplicated() -> Result<()> {
    #[derive(Clone)]
    struct Top(WeakNode);

    impl IComponent for Top {
        fn remap_nodes(&mut self, map: &CloneMap) {
            map.remap(&mut self.0);
        }
    }

    let (_device, scene) = null_device();
    let top = scene.add_empty();
    let mut deepest = top.grab();
    for _ in 0..50_000 {
        deepest = deepest.add_empty();
        deepest.insert_component(Top(top.downgrade()));
    }
    let copy = top.duplicate()?;
    let deepest_copy = copy.descendants().pop().unwrap();
    assert_eq!(deepest_copy.with_component(|top: &Top| top.0.upgrade())?, Some(copy));
    Ok(())
}
