//! Saving a scene and loading it again, with an animator of your own and user data. What you see has come from the
//! file. Space drops a crate, S saves, and L goes back to what was saved.

use std::f32::consts::TAU;
use std::path::Path;

use marshlight::prelude::*;

/// Lifts and lowers a node.
#[derive(Clone)]
struct Bob {
    middle: Vec3,
    height: f32,
}

impl ISceneNodeAnimator for Bob {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let wave = ((time_ms % 3000) as f32 / 3000.0 * TAU).sin();
        node.set_position(self.middle + Vec3::unit_y() * self.height * wave);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Save and load").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();

    // A type of your own needs a saver, which writes its attributes, and a factory, which reads them.
    scene.add_animator_saver("bob", |_, bob: &Bob, attributes| {
        attributes.set("Middle", bob.middle);
        attributes.set("Height", bob.height);
        Ok(())
    });
    scene.add_animator_factory("bob", |_, attributes| {
        let middle = attributes.get_or("Middle", Vec3::zero())?;
        let height = attributes.get_or("Height", 1.0)?;
        Ok(Bob { middle, height }.into())
    });

    // A browser has no temporary folder. It keeps what a page saves in that page's storage.
    let folder = if cfg!(target_family = "wasm") { None } else { Some(tempfile::tempdir()?) };
    let file = folder.as_ref().map_or(Path::new(""), |folder| folder.path()).join("yard.irr");
    build_the_yard(&scene, &driver)?;
    scene.save_scene(&file)?;
    println!("The scene is in {}", file.display());

    // Loading adds to what is there, so the scene is emptied first.
    let reload = || {
        scene.clear();
        scene.load_scene(&file).map(drop)
    };
    reload()?;

    while device.next_frame().await {
        if input.was_key_pressed(Key::Space) {
            add_crate(&scene, &driver)?;
        } else if input.was_key_pressed(Key::S) {
            scene.save_scene(&file)?;
        } else if input.was_key_pressed(Key::L) {
            reload()?;
        }
        driver.begin_scene(scene.fog().color)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: change a number in the file with a text editor, and press L.
}

fn build_the_yard(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<()> {
    scene.set_fog(Fog::exp2(Color::rgb8(150, 178, 212), 0.008));
    scene.set_ambient_light(Color::rgb(0.4, 0.44, 0.56));
    scene.add_directional_light([0.7, -0.7, 0.4], Color::rgb(0.9, 0.8, 0.62)).set_casts_shadows(true);
    let camera = scene.add_camera([0.0, 21.0, -50.0], [0.0, 6.0, 0.0]);
    camera.set_perspective(46.0);
    camera.add_animator(OrbitCamera::new().with_spin(4.0));

    // Files are saved as their paths, and generated shapes as their numbers.
    let textured = |path| driver.texture(path).map(|texture| Material::lit().with_texture(&texture).with_fog(true));
    let stone = textured("media/flagstones.jpg")?.with_filter(Filter::Trilinear);
    scene.add_mesh(&Mesh::plane([700.0, 700.0], [1, 1], [30.0, 30.0])).set_material(stone);
    scene.add_mesh(&Mesh::cylinder(4.0, 6.0, 40)).set_material(textured("media/marble.jpg")?);
    let globe = scene.add_sphere(5.0);
    globe.set_material(textured("media/earth.jpg")?);
    globe.add_animator(Rotation::new([0.0, 30.0, 0.0]));
    globe.add_animator(Bob { middle: vec3(0.0, 13.0, 0.0), height: 1.2 });
    for _ in 0..7 {
        add_crate(scene, driver)?;
    }
    Ok(())
}

/// Crates lie on a spiral. How many there are is in the root's user data, so it is saved and loaded with them.
fn add_crate(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<()> {
    let count: i32 = scene.root().user_data().get_or("Crates", 0)?;
    scene.root().edit_user_data(|data| data.set("Crates", count + 1));

    let node = scene.add_cube(5.0);
    let degrees = count as f32 * 137.5;
    let (sin, cos) = degrees.to_radians().sin_cos();
    node.set_position(vec3(cos, 0.0, sin) * 6.0 * (count as f32 + 4.0).sqrt() + vec3(0.0, 2.5, 0.0));
    node.set_rotation([0.0, degrees, 0.0]);
    node.set_material(Material::lit().with_texture(&driver.texture("media/crate.png")?).with_fog(true));
    Ok(())
}
