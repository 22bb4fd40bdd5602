//! Windows and sliders that edit a scene's light, shadows and material. Drag beside them to circle the scene.
//!
//! It needs the engine's feature `egui-0-33`.

use std::f32::consts::TAU;

use marshlight::egui_0_33::{Gui, egui};
use marshlight::prelude::*;

const DUSK: Color = Color::rgb8(38, 40, 66);
const GLAZES: [(&str, &str); 3] =
    [("Marble", "media/marble.jpg"), ("Earth", "media/earth.jpg"), ("Storms", "media/gas_giant.jpg")];

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("GUI").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let ball = build_the_terrace(&scene, &driver)?;
    let light = scene.add_directional_light([0.0, -1.0, 0.0], Color::WHITE);
    let mut sun = Sun { bearing: 262.0, height: 30.0, color: [255, 214, 160], casts_shadows: true, resolution: 2048 };
    let mut glazes = Vec::new();
    for (name, file) in GLAZES {
        glazes.push((name, driver.texture(file)?));
    }
    let mut material = Material::lit().with_texture(&glazes[1].1).with_specular(Color::gray(0.6), 40.0);

    // The GUI gets events before the camera does, so dragging a slider does not turn the view.
    let camera = scene.add_camera([-7.0, 17.0, -48.0], [-7.0, 8.0, 0.0]);
    camera.set_perspective(44.0);
    camera.add_animator(OrbitCamera::new().with_distance_limits(20.0, 120.0));
    let gui = Gui::new(&scene);

    while device.next_frame().await {
        sun.apply_to(&light);
        ball.set_material(material.clone());
        driver.begin_scene(DUSK)?;
        scene.draw_all()?;
        // egui is an immediate-mode GUI: each frame declares its widgets, which edit plain values.
        gui.draw(|ctx| {
            let window =
                |title, y| egui::Window::new(title).default_pos([12.0, y]).default_width(220.0).resizable(false);
            window("Sun", 12.0).show(ctx, |ui| sun.edit(ui));
            window("Ball", 178.0).show(ctx, |ui| edit_material(ui, &gui, &mut material, &glazes));
        })?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: add a slider for the timer's speed.
}

struct Sun {
    bearing: f32,
    height: f32,
    color: [u8; 3],
    casts_shadows: bool,
    resolution: u32,
}

impl Sun {
    fn edit(&mut self, ui: &mut egui::Ui) {
        ui.add(egui::Slider::new(&mut self.bearing, 0.0..=360.0).suffix("°").text("Bearing"));
        ui.add(egui::Slider::new(&mut self.height, 5.0..=90.0).suffix("°").text("Height"));
        ui.horizontal(|ui| {
            ui.color_edit_button_srgb(&mut self.color);
            ui.label("Colour");
        });
        ui.checkbox(&mut self.casts_shadows, "Shadows");
        ui.add_enabled(self.casts_shadows, egui::Slider::new(&mut self.resolution, 64..=4096).text("Texels"));
    }

    fn apply_to(&self, light: &LightNode) {
        let (across, along) = self.bearing.to_radians().sin_cos();
        let [r, g, b] = self.color;
        light.point_at([across, -self.height.to_radians().tan().min(1000.0), -along]);
        light.set_color(Color::rgb8(r, g, b) * 1.6);
        let shadows = Shadows::default().with_resolution(self.resolution).with_distance(130.0);
        light.edit_light_data(|data| data.shadows = self.casts_shadows.then_some(shadows));
    }
}

fn edit_material(ui: &mut egui::Ui, gui: &Gui, material: &mut Material, glazes: &[(&str, Handle<Texture>)]) {
    ui.horizontal(|ui| {
        for (name, texture) in glazes {
            // Any texture, a render target too, can be shown.
            let picture = egui::Image::new(gui.image(texture)).maintain_aspect_ratio(false);
            let button = egui::Button::image(picture.fit_to_exact_size([58.0, 40.0].into()));
            if ui.add(button.selected(material.texture.as_ref() == Some(texture))).on_hover_text(*name).clicked() {
                material.texture = Some(texture.grab());
            }
        }
    });
    ui.add(egui::Slider::new(&mut material.shininess, 0.0..=128.0).text("Shininess"));
    ui.horizontal(|ui| {
        ui.checkbox(&mut material.flat_shading, "Facets");
        ui.checkbox(&mut material.wireframe, "Wireframe");
    });
}

/// A paved floor, and columns around a ball on steps. Returns the ball.
fn build_the_terrace(scene: &SceneManager, driver: &VideoDriver) -> marshlight::Result<MeshNode> {
    scene.set_ambient_light(Color::rgb(0.24, 0.26, 0.42));
    scene.set_fog(Fog::exp2(DUSK, 0.009));
    let stone = |file| {
        driver.texture(file).map(|texture| Material::lit().with_texture(&texture).with_filter(Filter::Trilinear))
    };
    let paving = stone("media/flagstones.jpg")?.with_fog(true);
    let marble = stone("media/marble.jpg")?.with_fog(true);
    scene.add_mesh(&Mesh::plane([700.0, 700.0], [1, 1], [30.0, 30.0]).with_material(paving));
    for (radius, height) in [(9.0, 0.9), (7.0, 1.8), (2.6, 4.0)] {
        scene.add_mesh(&Mesh::cylinder(radius, height, 48).with_material(marble.clone()));
    }
    let shaft = Mesh::cylinder(1.2, 15.0, 32).with_material(marble.clone());
    let slab = Mesh::cube(1.0).with_material(marble);
    for step in 0..6u8 {
        let (sin, cos) = (f32::from(step) / 10.0 * TAU).sin_cos();
        let foot = vec3(cos, 0.0, sin) * 15.0;
        scene.add_mesh(&shaft).set_position(foot);
        for height in [0.4, 15.4] {
            let end = Transform::new(foot + Vec3::unit_y() * height, [0.0; 3], [3.3, 0.8, 3.3]);
            scene.add_mesh(&slab).set_transform(end);
        }
    }
    let ball = scene.add_mesh(&Mesh::sphere(6.0, 48, 24));
    ball.set_position([0.0, 9.8, 0.0]);
    ball.add_animator(Rotation::new([0.0, -12.0, 0.0]));
    Ok(ball)
}
