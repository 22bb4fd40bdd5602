//! Particle systems in Irrlicht's scene files.

use crate::support::*;

/// `attributes` is `name=value` pairs between semicolons.
fn scene_file(folder: &Folder, systems: usize, attributes: &str) -> std::path::PathBuf {
    let pairs = attributes.split(';').filter_map(|pair| pair.trim().split_once('='));
    let lines: Vec<_> = pairs.map(|(name, value)| format!(r#"<string name="{name}" value="{value}"/>"#)).collect();
    let node = format!("<node type=\"particleSystem\"><attributes>\n{}</attributes></node>", lines.join("\n"));
    folder.write("in.irr", format!("<irr_scene>{}</irr_scene>", node.repeat(systems)))
}

fn first_system(scene: &SceneManager, path: &std::path::Path) -> Result<ParticleSystemNode> {
    Ok(scene.load_scene(path)?.nodes()[0].node().downcast().unwrap())
}

fn assert_alike(systems: [&ParticleSystemNode; 2]) {
    let [first, second] = systems.map(|system| {
        system.set_seed(7);
        system.warm_up(1000);
        particles_of(system)
    });
    assert!(first.len() > 20 && first.len() == second.len());
    assert_eq!(systems[0].particle_space(), systems[1].particle_space());
    for (a, b) in first.iter().zip(second) {
        assert!(a.position.distance(b.position) < 1e-2, "{a:?} {b:?}");
        assert_eq!((a.color, a.size, a.life_ms, a.angle), (b.color, b.size, b.life_ms, b.angle));
    }
}

#[test]
fn a_file_gives_the_system_that_code_would() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let attributes = "GlobalParticles=false; ParticleWidth=2; ParticleHeight=3; Emitter=Box; Box=1, 2, 3;
        Direction=0.04, 0, 0; MinParticlesPerSecond=40; MaxParticlesPerSecond=60; MinStartColor=ffff0000;
        MaxStartColor=ff0000ff; MinLifeTime=800; MaxLifeTime=900; MaxAngleDegrees=30;
        Affector=Gravity; Gravity=0, -0.03, 0; TimeForceLost=500; Affector=Rotate; PivotPoint=1, 0, 0; Speed=0, 90, 0;
        Affector=Vortex; Speed=3; Affector=Attract; Point=0, 9, 0; Speed=5; AffectZ=false; Attract=false;
        Affector=FadeOut; TargetColor=ff000000; FadeOutTime=300; Affector=Scale; ScaleToWidth=4; ScaleToHeight=6";
    let (loaded, warnings) = with_warnings(|| first_system(&scene, &scene_file(&folder, 1, attributes)));
    assert!(warnings.len() == 1 && warnings[0].contains("Vortex"), "{warnings:?}");

    let emitter = ShapeEmitter::cuboid([-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]).with_direction([1.0, 0.0, 0.0]);
    let emitter = emitter.with_speed(40.0, 40.0).with_rate(40.0, 60.0).with_color(Color::RED, Color::BLUE);
    let made =
        scene.add_particle_system(emitter.with_life_ms(800, 900).with_spread(30.0).with_size([2.0, 3.0], [2.0, 3.0]));
    made.set_particle_space(ParticleSpace::Local);
    made.add_affector(GravityAffector::settling([0.0, -30.0, 0.0], 500));
    made.add_affector(RotationAffector::new([1.0, 0.0, 0.0], [0.0, 90.0, 0.0]));
    made.add_affector(AttractionAffector::new([0.0, 9.0, 0.0], -5.0).with_axes([true, true, false]));
    made.add_affector(FadeAffector::new(Color::BLACK, 300));
    made.add_affector(ScaleAffector::new([4.0, 6.0]));
    assert_alike([&loaded?, &made]);
    Ok(())
}

#[test]
fn counts_are_held_to_the_limits_and_bad_numbers_have_a_line() {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let load = |systems, attributes| scene.load_scene(scene_file(&folder, systems, attributes)).map(drop);
    let crowd = "Emitter=Point; MaxParticlesPerSecond=300000; MaxLifeTime=4000";
    for (systems, attributes) in [(2, crowd), (1, "Emitter=Point; MaxParticlesPerSecond=1e38; MaxLifeTime=1e30")] {
        assert_eq!(load(systems, attributes).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    let error = load(1, "Emitter=Point; Affector=Gravity; Gravity=down").unwrap_err();
    assert_eq!(error.place(), Some(Place::Line(4)));
    assert!(scene.root().children().is_empty());
    load(1, crowd).unwrap();
}

#[test]
fn every_built_in_emitter_and_affector_outlasts_saving_twice() -> Result<()> {
    let folder = Folder::new();
    for shape in 0..7 {
        let (_device, scene) = null_device();
        let emitter = match shape {
            0 => ShapeEmitter::point().with_direction([1.0, 2.0, 3.0]),
            1 => ShapeEmitter::cuboid([1.0, 0.0, 0.0], [5.0, 0.0, 2.0]).with_speed(0.0, 0.0),
            2 => ShapeEmitter::sphere([1.0; 3], 2.0).with_speed(-9.0, 3.0),
            3 => ShapeEmitter::ring([1.0; 3], 4.0, 1.0).with_angle(10.0, 20.0).with_spin(-5.0, 5.0),
            4 => ShapeEmitter::cylinder([1.0; 3], [1.0, 0.0, 0.0], 2.0, 5.0).with_size([1.0, 2.0], [3.0, 4.0]),
            5 => ShapeEmitter::tube([1.0; 3], [0.0, 0.0, 1.0], 2.0, 5.0).with_color(Color::gray(0.3), Color::RED),
            _ => ShapeEmitter::mesh(&scene.mesh(folder.write("a.obj", TRIANGLE_OBJ))?),
        };
        let made = scene.add_particle_system(emitter.with_rate(50.5, 300.0).with_spread(12.5).with_life_ms(700, 1500));
        made.set_particle_space(if shape == 1 { ParticleSpace::Local } else { ParticleSpace::World });
        made.set_max_particles(90);
        made.add_affector(GravityAffector::settling([3.0, 0.0, 0.0], 5000));
        made.add_affector(GravityAffector::new([0.0, -90.0, 0.0]));
        made.add_affector(RotationAffector::new([1.0; 3], [10.0, 20.0, 30.0]));
        made.add_affector(AttractionAffector::new([4.0; 3], -3.0).with_axes([false, true, true]));
        made.add_affector(ScaleAffector::new([1.0, -2.0]));
        made.add_affector(FadeAffector::new(Color::BLUE, 600));
        let path = folder.path("out.irr");
        let mut loaded = made.grab();
        for _ in 0..2 {
            scene.save_scene(&path)?;
            scene.clear();
            loaded = first_system(&scene, &path)?;
        }
        assert_alike([&made, &loaded]);
    }
    Ok(())
}

#[test]
fn unknown_emitters_and_affectors_are_saved_in_their_places() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let attributes = "Emitter=Vortex; Radius=7; RemovesItself=true;
        Affector=Swirl; Radius=8; MaxSpeed=900; Affector=Scale; Extra=1; Affector=FadeOut";
    let mut path = scene_file(&folder, 1, attributes);
    for _ in 0..2 {
        scene.clear();
        first_system(&scene, &path)?;
        path = folder.path("out.irr");
        scene.save_scene(&path)?;
    }
    let saved = std::fs::read_to_string(path).unwrap();
    let words = ["RemovesItself", "Vortex", r#""Radius" value="7""#, "Swirl", r#""Radius" value="8""#, "900"];
    let words = words.into_iter().chain(["ScaleToWidth", "Extra", "FadeOutTime"]);
    let places: Vec<_> = words.map(|word| saved.match_indices(word).map(|found| found.0).collect::<Vec<_>>()).collect();
    assert!(places.iter().all(|places| places.len() == 1) && places.is_sorted(), "{saved}");
    Ok(())
}
