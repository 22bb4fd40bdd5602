//! Users' objects that own nodes: dropping one is safe at any time, and the device breaks every cycle through one.

use std::cell::RefCell;
use std::rc::Rc;

use crate::support::*;

/// A material whose shader's callback is the only owner of a lamp.
fn material_that_owns_a_lamp(scene: &SceneManager) -> (Material, WeakNode<LightNode>) {
    let lamp = scene.add_light([0.0; 3], Color::WHITE, 9.0);
    lamp.remove();
    let source = ShaderSource::new("f", "uniform vec3 lamp; out vec4 pixel; void main() { pixel = vec4(lamp, 1); }");
    let shader = scene.video_driver().add_shader(None, source).unwrap();
    let watched = lamp.downgrade();
    shader.on_draw(move |shader, _| shader.set("lamp", lamp.absolute_position()));
    (Material::unlit().with_shader(&shader), watched)
}

#[test]
fn a_node_goes_at_once_with_the_material_that_owned_it() {
    let ways: [fn(&SceneManager); 4] = [
        |scene| scene.clear(),
        |scene| scene.root().children()[0].set_material(Material::lit()),
        |scene| scene.root().children()[0].reset_materials(),
        |scene| scene.create_scene_manager().root().add_child(&scene.root().children().remove(0)).unwrap(),
    ];
    for (index, release) in ways.into_iter().enumerate() {
        let (_device, scene) = null_device();
        let (material, lamp) = material_that_owns_a_lamp(&scene);
        scene.add_cube(1.0).set_material(material);
        assert!(lamp.upgrade().is_some());
        release(&scene);
        assert!(lamp.upgrade().is_none(), "way {index}");
    }
}

#[test]
fn a_long_chain_of_nodes_that_own_each_other_through_shaders_is_dropped() {
    let drop_chain = || {
        let (_device, scene) = null_device();
        let first = SceneNode::new();
        let watched = first.downgrade();
        let last = (0..1000).fold(first, |previous, _| {
            let source = ShaderSource::new("f", "out vec4 pixel; void main() { pixel = vec4(1); }");
            let shader = scene.video_driver().add_shader(None, source).unwrap();
            shader.on_draw(move |shader, _| shader.set("lamp", previous.position()));
            let node = SceneNode::new();
            node.set_material(Material::unlit().with_shader(&shader));
            node
        });
        drop(last);
        assert!(watched.upgrade().is_none());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(drop_chain).unwrap().join().unwrap();
}

#[derive(Clone)]
struct Owner(Option<SceneNode>);

impl ISceneNode for Owner {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl IParticleAffector for Owner {
    fn affect(&mut self, _: &mut [Particle], _: f32) {}

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(self.clone())
    }
}

impl IParticleEmitter for Owner {
    fn rate(&mut self, _: &Randomizer) -> f32 {
        0.0
    }

    fn emit(&mut self, _: &Randomizer) -> Particle {
        Particle::new([0.0; 3], [0.0; 3], 1)
    }

    fn create_clone(&self) -> Box<dyn IParticleEmitter> {
        Box::new(self.clone())
    }
}

#[test]
fn the_device_breaks_cycles_through_kinds_emitters_and_affectors() {
    assert_nothing_left_alive(|| {
        let (_device, scene) = null_device();
        let parent = scene.add_empty();
        parent.add_node(Owner(Some(parent.grab())));
        let own = scene.add_node(Owner(None));
        own.with_mut(|owner| owner.0 = Some(own.grab().into())).unwrap();
        let system = scene.add_particle_system(ShapeEmitter::point());
        system.add_affector(Owner(Some(system.grab().into())));
        system.set_emitter(Owner(Some(system.grab().into())));
    });
}

#[test]
fn closing_breaks_a_cycle_through_the_recordings_callback() {
    let folder = Folder::new();
    assert_nothing_left_alive(|| {
        let holder = Rc::new(RefCell::new(None));
        let captured = Rc::clone(&holder);
        let builder = Device::builder().headless(true).size(8, 8).record(folder.path("a.gif"));
        let device = builder.on_recorded_frame(move |_| _ = captured.borrow()).build().unwrap();
        holder.replace(Some(device.grab()));
        device.close();
    });
}

#[test]
fn kinds_that_can_hold_no_node_outlive_the_device() {
    #[derive(Clone)]
    struct Score(u32);
    impl ISceneNode for Score {
        fn create_clone(&self) -> Box<dyn ISceneNode> {
            Box::new(self.clone())
        }
    }
    let (device, scene, layer) = gl_device_2d();
    let score = scene.add_node(Score(7));
    let owner = scene.add_node(Owner(None));
    let texture = texture_of(&scene, "t", Color::RED);
    let map = HeightMap::from_fn(2, 2, |_, _| 0.0).unwrap();
    let built_in: Vec<SceneNode> = vec![
        scene.add_cube(2.0).into(),
        scene.add_sphere(2.0).into(),
        scene.add_mesh(&Mesh::cube(1.0)).into(),
        scene.add_animated_mesh(&Mesh::cube(1.0)).into(),
        scene.add_particle_system(ShapeEmitter::point()).into(),
        scene.add_terrain(&map).into(),
        scene.add_billboard_text("a", &Font::default(), 1.0).into(),
        layer.add_sprite(&SpriteFrame::whole(&texture)).into(),
        layer.add_label("a", &Font::default()).into(),
        layer.add_tile_map(media("island.tmx")).unwrap().into(),
    ];
    device.close();
    assert_eq!(score.with(|score| score.0).unwrap(), 7);
    assert_eq!(owner.with(|_| ()).unwrap_err().kind(), ErrorKind::Closed);
    let kept = [
        built_in[0].downcast::<Cube>().is_some(),
        built_in[1].downcast::<Sphere>().is_some(),
        built_in[2].downcast::<MeshInstance>().is_some(),
        built_in[3].downcast::<AnimatedMesh>().is_some(),
        built_in[4].downcast::<ParticleSystem>().is_some(),
        built_in[5].downcast::<Terrain>().is_some(),
        built_in[6].downcast::<BillboardText>().is_some(),
        built_in[7].downcast::<Sprite>().is_some(),
        built_in[8].downcast::<Label>().is_some(),
        built_in[9].downcast::<marshlight::sprite::TileMap>().is_some(),
    ];
    assert_eq!(kept, [true; 10]);
}
