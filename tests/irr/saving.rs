//! Saving scenes as `.irr` files.

use std::fs;

use marshlight::irr::Attributes;
use marshlight::video::{BlendFactor, BlendFunc, Relief, TextureMatrix};

use crate::support::*;

/// Saves `scene` and loads the file on a new device. Asserts that saving it again gives the same file.
pub fn reloaded(scene: &SceneManager, folder: &Folder) -> Result<(Handle<Device>, Handle<SceneManager>)> {
    let (device, copy) = null_device();
    let (outcome, warnings) = with_warnings(|| {
        scene.save_scene(folder.path("first.irr"))?;
        copy.load_scene(folder.path("first.irr"))?;
        copy.save_scene(folder.path("second.irr"))
    });
    assert_eq!(warnings, [""; 0]);
    outcome?;
    assert_eq!(fs::read_to_string(folder.path("first.irr"))?, fs::read_to_string(folder.path("second.irr"))?);
    Ok((device, copy))
}

pub fn named(scene: &SceneManager, name: &str) -> SceneNode {
    scene.find_by_name(name).unwrap()
}

/// Builds the scene that `tests/data/scenes/version_1.irr` holds.
fn build_sample_scene(scene: &SceneManager) -> Result<()> {
    scene.set_ambient_light(Color::rgb(0.1, 0.2, 0.3));
    scene.set_fog(Fog::exp2(Color::BLUE, 0.02));
    let plan = scene.add_camera([0.0, 90.0, 0.0], [0.0, 0.0, 1.0]);
    plan.set_name("plan");
    plan.set_orthographic(40.0);
    plan.add_animator(FpsCamera::new(7.0).with_keys([(Key::I, FpsAction::Forward)]));
    scene.add_camera([1.0; 3], [0.0; 3]).set_perspective(50.0);
    scene.set_active_camera(&plan)?;
    let sun = scene.add_directional_light([1.0, -1.0, 0.0], Color::RED);
    sun.set_name("sun");
    sun.set_casts_shadows(true);
    let pillar = scene.add_mesh(&Mesh::cylinder(2.0, 9.0, 12).with_material(Material::lit().with_color(Color::GREEN)));
    pillar.set_name("pillar");
    pillar.set_tint(Color::BLUE);
    pillar.set_opacity(0.5);
    pillar.edit_user_data(|data| data.set("Gold", 250));
    pillar.add_animator(FlyCircle::new([0.0; 3], 4.0).with_lap_ms(4000).with_start(0.25));
    pillar.add_animator(Deletion::new(1500));
    Ok(())
}

fn assert_is_sample_scene(scene: &SceneManager) -> Result<()> {
    assert_eq!((scene.ambient_light(), scene.fog()), (Color::rgb(0.1, 0.2, 0.3), Fog::exp2(Color::BLUE, 0.02)));
    let plan = scene.active_camera().unwrap();
    assert_eq!((&*plan.name(), plan.aspect_ratio()), ("plan", None));
    assert!(matches!(plan.projection(), Projection::Orthographic { height: 40.0, .. }));
    assert!(named(scene, "sun").downcast::<Light>().unwrap().light_data().shadows.is_some());
    let pillar = named(scene, "pillar");
    assert_eq!((pillar.tint(), pillar.opacity(), pillar.material().color), (Color::BLUE, 0.5, Color::GREEN));
    assert_eq!(pillar.user_data().get("Gold")?, Some(250));
    assert_near(pillar.bounds().size(), [4.0, 9.0, 4.0]);
    animate_at(scene, 1000);
    assert_near(pillar.position(), [4.0, 0.0, 0.0]);
    animate_at(scene, 1501);
    assert!(!pillar.is_in_scene());
    Ok(())
}

#[test]
fn what_irrlicht_has_no_attribute_for_comes_back() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    build_sample_scene(&scene)?;
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_is_sample_scene(&copy)
}

#[test]
fn a_stored_file_of_version_1_keeps_loading() -> Result<()> {
    let (_device, scene) = null_device();
    scene.load_scene(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/scenes/version_1.irr"))?;
    assert_is_sample_scene(&scene)
}

#[test]
fn animators_move_their_nodes_as_before() -> Result<()> {
    use Playback::{Loop, Once, OnceAndHold, PingPong, PingPongAndHold, PingPongOnce};
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let points = [[0.0; 3], [5.0, 1.0, 0.0], [2.0, 2.0, 9.0]];
    for playback in [Once, OnceAndHold, Loop, PingPongOnce, PingPongAndHold, PingPong] {
        scene.add_cube(1.0).add_animator(FlyStraight::new([1.0; 3], [9.0, 0.0, 3.0], 900).with_playback(playback));
        scene.add_sphere(2.0).add_animator(FollowSpline::new(points).with_speed(2.0).with_playback(playback));
    }
    for (radius, second_radius) in [(3.0, 3.0), (-2.0, 7.0), (0.0, 5.0), (5.0, 0.0)] {
        let circle = FlyCircle::ellipse([1.0; 3], radius, second_radius).with_radians_per_ms(-0.003);
        scene.add_billboard([2.0, 3.0]).add_animator(circle.with_axis([1.0, 2.0, 3.0]).with_start(0.75));
    }
    scene.add_empty().add_animator(Rotation::new([-90.0, 25.0, 700.0]));
    let (_other, copy) = reloaded(&scene, &folder)?;
    for time_ms in [0, 400, 1300, 2900, 60_000] {
        let [before, after] = [&scene, &copy].map(|scene| {
            animate_at(scene, time_ms);
            scene.root().children().iter().map(|node| (node.transform(), node.animators().len())).collect::<Vec<_>>()
        });
        assert_eq!(before, after, "at {time_ms} ms");
    }
    Ok(())
}

#[test]
fn every_type_of_material_comes_back_with_every_relief() -> Result<()> {
    use MaterialType::*;
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let plain = [Solid, Additive, Alpha, AlphaTest, VertexAlpha, LightmapAdd, TwoLayers, DetailMap, SphereMap];
    let lightmaps = [0, 1, 2, 3, 4].into_iter().flat_map(|gain| [true, false].map(|shaded| Lightmap { gain, shaded }));
    let blends = [BlendFunc::MULTIPLY, BlendFunc::new(BlendFactor::Zero, BlendFactor::Zero)].map(Blend);
    for material_type in plain.into_iter().chain(lightmaps).chain(blends).chain([Reflection, TransparentReflection]) {
        for relief in
            [Relief::None, Relief::NormalMap, Relief::Parallax { depth: 0.1 }, Relief::Parallax { depth: 0.0 }]
        {
            let mut material = Material::unlit().with_type(material_type).with_wrap(Wrap::MirrorClamp);
            (material.relief, material.casts_shadows, material.emissive) = (relief, false, Color::rgb(0.3, 0.1, 1.5));
            (material.second_sampler.mipmaps, material.second_sampler.filter) = (false, Filter::Nearest);
            material.second_texture_matrix = TextureMatrix::new([0.5, 0.0], 30.0, [2.0, 3.0]);
            scene.add_cube(1.0).set_material(material.with_culling(Culling::Front));
        }
    }
    let (_other, copy) = reloaded(&scene, &folder)?;
    for (before, after) in scene.root().children().iter().zip(copy.root().children()) {
        assert_eq!(before.material(), after.material());
    }
    Ok(())
}

#[test]
fn a_model_keeps_its_clip_its_followers_and_the_pictures_inside_its_file() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let mesh = scene.mesh(media("warden.glb"))?;
    let warden = scene.add_animated_mesh(&mesh);
    warden.play(Motion::clip_at(1).once())?;
    warden.set_speed(0.5);
    warden.set_frame(0.25);
    warden.edit_materials(|materials| materials[0].wireframe = true);
    warden.add_joint_follower(mesh.joint_names().last().unwrap())?.set_name("hand");
    let (_other, copy) = reloaded(&scene, &folder)?;
    for scene in [&scene, &copy] {
        animate_at(scene, 300);
    }
    assert_eq!(named(&copy, "hand").absolute_transform(), named(&scene, "hand").absolute_transform());
    let material_of =
        |node: &SceneNode| (node.material().wireframe, node.material().texture.map(|texture| texture.size()));
    assert_eq!(material_of(&copy.root().children()[0]), material_of(&warden));
    Ok(())
}

#[test]
fn water_and_particles_keep_their_generated_meshes() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let water = scene.add_water_surface(&Mesh::plane([50.0, 20.0], [8, 8], [1.0, 1.0]), Waves::default());
    let sparks = scene.add_particle_system(ShapeEmitter::mesh(&Mesh::cone(2.0, 5.0, 8)));
    sparks.set_material(Material::unlit().with_color(Color::RED));
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_eq!(copy.root().children()[0].bounds(), water.bounds());
    assert_eq!(copy.root().children()[1].material(), sparks.material());
    Ok(())
}

#[test]
fn a_body_meets_the_same_world() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let body = scene.add_empty();
    let floor = scene.add_mesh(&Mesh::plane([50.0, 50.0], [1, 1], [1.0, 1.0]));
    body.set_position([0.0, 5.0, 0.0]);
    body.add_animator(CollisionResponse::new(&floor, [3.0; 3]));
    let (_other, copy) = reloaded(&scene, &folder)?;
    for frame in 0..20 {
        animate_at(&copy, frame * 100);
    }
    assert!((copy.root().children()[0].position().y - 3.0).abs() < 0.1);
    Ok(())
}

#[test]
fn names_come_back_unchanged() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let names = [
        "a < b && c > d",
        "\"it's\"",
        "one\ntwo\r\nthree\r\t",
        " 宝箱 🎁 ",
        "&amp;&#10;",
        "NaN",
        "a\0b\u{1}c\u{FFFF}",
        "\u{FFFD}E9",
    ];
    for name in names.iter() {
        scene.add_empty().set_name(name);
    }
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_eq!(copy.root().children().iter().map(SceneNode::name).collect::<Vec<_>>(), names);
    Ok(())
}

#[test]
fn a_name_with_control_characters_is_valid_xml_and_can_be_edited() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.add_empty().set_name("a\0b\u{1}c");
    scene.save_scene(folder.path("a.irr"))?;
    let edited = fs::read_to_string(folder.path("a.irr"))?.replace(r#"value="abc""#, r#"value="new""#);
    let loaded = scene.load_scene(folder.write("a.irr", edited))?;
    assert_eq!(loaded.nodes()[0].node().name(), "new");
    Ok(())
}

#[test]
fn a_pose_that_code_has_set_comes_back() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let mesh = scene.mesh(media("warden.glb"))?;
    let joint = mesh.joint_names().nth(2).unwrap();
    let warden = scene.add_animated_mesh(&mesh);
    warden.drive_joint(joint, JointDrive::Position(vec3(1.0, 2.0, 3.0)))?;
    warden.drive_joint(joint, JointDrive::Turn(Quat::new(0.8, 0.0, 0.6, 0.0)))?;
    warden.set_morph_weight(1, 0.25);
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_eq!(copy.root().children()[0].downcast::<AnimatedMesh>().unwrap().joint(joint), warden.joint(joint));
    assert!(fs::read_to_string(folder.path("second.irr"))?.contains(r#""ml:MorphWeight1" value="0.25""#));
    Ok(())
}

#[test]
fn skew_and_the_roots_own_transform_and_animators_come_back() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.root().set_scale([2.0; 3]);
    scene.root().add_animator(Rotation::new([0.0, 90.0, 0.0]));
    let cube = scene.add_cube(-1.0);
    cube.set_skew([10.0, 20.0]);
    cube.set_axis_angles([30.0, 30.0]);
    cube.set_local_z(-4);
    cube.set_normalized_position([0.5, 0.5]);
    cube.set_position([1.0, 2.0, 3.0]);
    cube.set_blend_func(BlendFunc::MULTIPLY);
    let (_other, copy) = reloaded(&scene, &folder)?;
    copy.clear();
    copy.load_scene(folder.path("first.irr"))?;
    assert_eq!(copy.root().animators().len(), 1);
    for scene in [&scene, &copy] {
        animate_at(scene, 0);
        animate_at(scene, 500);
    }
    let loaded = &copy.root().children()[0];
    assert_eq!(loaded.absolute_transform(), cube.absolute_transform());
    assert_eq!((loaded.local_z(), loaded.blend_func()), (-4, BlendFunc::MULTIPLY));
    assert_eq!(corners(&loaded.solid_mesh().unwrap()), corners(&Mesh::cube(-1.0)));
    Ok(())
}

#[test]
fn a_shared_animator_is_still_shared() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let spin = Animator::new(Rotation::new([0.0, 90.0, 0.0]));
    scene.add_empty().add_animator(&spin);
    scene.add_empty().add_animator(Rotation::new([0.0, 90.0, 0.0]));
    scene.add_empty().add_animator(&spin);
    let (_other, copy) = reloaded(&scene, &folder)?;
    let animators: Vec<_> = copy.root().children().iter().flat_map(SceneNode::animators).collect();
    assert!(animators[0] == animators[2] && animators[0] != animators[1]);
    Ok(())
}

#[test]
fn a_seed_that_was_set_gives_the_same_particles() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let emitter = ShapeEmitter::cylinder([0.1; 3], [1.0, 2.0, 3.0], 5.0, 2.0).with_direction([0.3, 0.7, 0.1]);
    scene.add_particle_system(emitter).set_seed(u64::MAX - 1);
    let (_other, copy) = reloaded(&scene, &folder)?;
    let [before, after] = [&scene, &copy].map(|scene| {
        let system = scene.root().children()[0].downcast::<ParticleSystem>().unwrap();
        system.burst(1);
        system.with(|kind| kind.particles()[0].position).unwrap()
    });
    assert_near(before, after);
    Ok(())
}

#[test]
fn a_text_keeps_its_font() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    for file in ["title.fnt", "hanzi.ttf"] {
        scene.add_billboard_text("A", &scene.font(media(file))?.with_size(40.0), 3.0);
    }
    let (_other, copy) = reloaded(&scene, &folder)?;
    let saved = fs::read_to_string(folder.path("second.irr"))?;
    assert!(saved.contains("title.fnt") && saved.contains("hanzi.ttf"));
    let text = copy.root().children()[1].downcast::<marshlight::sprite::BillboardText>().unwrap();
    assert_eq!(text.font(), copy.font(media("hanzi.ttf"))?.with_size(40.0));
    Ok(())
}

const FOREIGN: &str = r#"<irr_scene><attributes><position name="Grid" value="4, 4" /></attributes>
<userData><attributes><string name="Author" value="Mo" /></attributes></userData>
<node type="portal"><attributes><string name="Name" value="gate" /><texture name="Swirl" value="art/red.png" />
    <stringwarray name="Exits" count="1" value0="north" /></attributes>
  <materials><attributes><enum name="Type" value="plasma" /><int name="LODBias1" value="3" /></attributes>
    <attributes><float name="Param2" value="7" /></attributes></materials>
  <animators><attributes><string name="Type" value="wobble" /><triangle name="Path" value="1, 2" /></attributes>
    <attributes><string name="Type" value="rotation" /><bool name="Eased" value="true" /></attributes></animators>
  <userData><attributes><binary name="Key" value="00ff" /></attributes></userData>
  <node type="light"><attributes><float name="Radius" value="12.5" /></attributes></node>
</node>
<node type="animatedMesh"><attributes><string name="Mesh" value="lost.md2" /><int name="EndFrame" value="44" />
</attributes></node><node type="cameraFPS" /></irr_scene>"#;

#[test]
fn what_is_unknown_survives_and_is_copied_with_its_node() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    folder.write_image("in/art/red.png", Color::RED);
    scene.load_scene(folder.write("in/a.irr", FOREIGN))?;
    named(&scene, "gate").duplicate()?;
    scene.save_scene(folder.path("b.irr"))?;
    let text = fs::read_to_string(folder.path("b.irr"))?;
    let elements = FOREIGN.split_inclusive('>').map(str::trim).filter(|element| element.contains(" name="));
    for element in elements.map(|element| element.replace("art/", "in/art/")) {
        let is_copied = !["Grid", "Author", "Mesh", "EndFrame"].iter().any(|name| element.contains(name));
        assert_eq!(text.matches(&element).count(), 1 + usize::from(is_copied), "{element} in {text}");
    }
    assert_eq!((text.matches("\"portal\"").count(), text.matches("cameraFPS").count()), (2, 1));

    // New nodes take the places of the old ones, and nothing else of theirs.
    scene.clear();
    assert!((0..8).all(|_| scene.add_empty().user_data().is_empty()));
    Ok(())
}

#[test]
fn users_types_are_saved_by_their_savers_or_else_as_they_were_loaded() -> Result<()> {
    #[derive(Clone)]
    struct Trigger(f32);
    impl ISceneNode for Trigger {
        fn create_clone(&self) -> Box<dyn ISceneNode> {
            Box::new(self.clone())
        }
    }
    let folder = Folder::new();
    let (_device, scene) = null_device();
    scene.add_node_saver("trigger", |_, node: &Node<Trigger>, to| node.with(|kind| to.set("Reach", kind.0)));
    scene.add_node_factory("trigger", |context, from| {
        Ok(context.scene().add_node(Trigger(from.get_or("Reach", 0.0)?)).into())
    });
    scene.add_node_factory("lamp", |context, from| {
        let post = context.scene().add_cube(from.get_or("Height", 0.0)?);
        post.add_empty().set_name("bulb");
        post.add_animator(Rotation::new([0.0, 1.0, 0.0]));
        Ok(post.into())
    });
    let lamp =
        r#"<irr_scene><node type="lamp"><attributes><int name="Height" value="6"/></attributes></node></irr_scene>"#;
    scene.load_scene(folder.write("a.irr", lamp))?;
    scene.add_node(Trigger(2.5));
    scene.save_scene(folder.path("a.irr"))?;
    scene.clear();
    scene.load_scene(folder.path("a.irr"))?;
    let [lamp, trigger] = &scene.root().children()[..] else { panic!() };
    assert_eq!((lamp.bounds().size().y, lamp.children().len(), lamp.animators().len()), (6.0, 1, 1));
    assert_eq!(trigger.downcast::<Trigger>().unwrap().with(|kind| kind.0)?, 2.5);
    Ok(())
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("a.irr", "old");
    scene.add_cube(1.0);
    assert_eq!(scene.save_scene(folder.path("absent/a.irr")).unwrap_err().kind(), ErrorKind::Io);
    scene.add_node_saver("box", |_, _: &CubeNode, _: &mut Attributes| {
        Err(marshlight::Error::new(ErrorKind::InvalidCall, "no"))
    });
    assert!(scene.save_scene(&path).unwrap_err().to_string().ends_with("a.irr: no"));
    assert_eq!((fs::read_to_string(path).unwrap(), folder.names()), ("old".into(), vec!["a.irr".into()]));
}

#[test]
fn nodes_may_be_nested_to_any_depth() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    (0..20_000).fold(scene.add_empty(), |parent, _| parent.add_empty()).set_name("leaf");
    let (_other, copy) = reloaded(&scene, &folder)?;
    assert_eq!(std::iter::successors(named(&copy, "leaf").parent(), SceneNode::parent).count(), 20_001);
    Ok(())
}

#[test]
fn convert_writes_paths_that_move_with_the_folder() -> Result<()> {
    let folder = Folder::new();
    folder.write("game/art/a.obj", TRIANGLE_OBJ);
    folder.write("game/levels/b.irr", "");
    let node = r#"<node type="mesh"><attributes><string name="Mesh" value="ART\a.obj"/></attributes></node>"#;
    folder.write("game/a.irr", format!("<irr_scene>{node}</irr_scene>"));
    assert_eq!(folder.run("convert game/a.irr --out game/levels/b.irr"), RunOutput::default());
    assert!(fs::read_to_string(folder.path("game/levels/b.irr"))?.contains("\"../art/a.obj\""));
    assert_eq!(folder.run("convert game/a.irr --out b.obj").status, 2);
    Ok(())
}
