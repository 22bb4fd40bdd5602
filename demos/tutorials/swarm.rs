//! A galaxy of 100,000 nodes, each with an animator of its own. Drag to circle it; the wheel zooms.

use std::f32::consts::TAU;

use marshlight::prelude::*;

const STARS: usize = 100_000;
const RADIUS: f32 = 100.0;

/// Moves a star round an ellipse. Each ellipse is turned a little further than the next smaller one. Where they crowd
/// together they form spiral arms, which stay in place although every star moves.
#[derive(Clone)]
struct Orbit {
    center: Vec3,
    axes: [Vec3; 2],
    lap_ms: u64,
    head_start_ms: u64,
}

impl ISceneNodeAnimator for Orbit {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let laps = ((time_ms + self.head_start_ms) % self.lap_ms) as f32 / self.lap_ms as f32;
        let (sin, cos) = (laps * TAU).sin_cos();
        node.set_position(self.center + self.axes[0] * cos + self.axes[1] * sin);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Swarm").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let random = device.randomizer();

    // Nodes that share a mesh and a material are drawn as one batch. Their tints and transforms may all differ.
    let star = Mesh::cone(0.2, 0.3, 3).with_material(Material::unlit());
    for _ in 0..STARS {
        let radius_fraction = random.fraction().powf(1.3);
        let (sin, cos) = (radius_fraction * 8.0 + random.range(-0.25..0.25)).sin_cos();
        let axes = [vec3(cos, 0.0, sin), vec3(-sin, 0.0, cos) * 0.7].map(|axis| axis * radius_fraction * RADIUS);
        let center = random.direction() * random.fraction() * (2.0 + 7.0 * (1.0 - radius_fraction).powi(6));
        let lap_ms = 9000 + (radius_fraction * 50_000.0) as u64;

        let node = scene.add_mesh(&star);
        let color = Color::rgb(1.0, 0.82, 0.55).lerp(Color::rgb(0.35, 0.55, 1.0), (radius_fraction * 1.6).min(1.0));
        node.set_tint(if random.index(30) == 0 { Color::rgb(1.0, 0.5, 0.75) } else { color * random.range(0.5..1.3) });
        node.add_animator(Orbit { center, axes, lap_ms, head_start_ms: random.index(lap_ms as usize) as u64 });
    }
    let core = scene.add_billboard([90.0, 70.0]);
    core.set_material(
        Material::unlit().with_texture(&driver.texture("media/glow.png")?).with_type(MaterialType::Additive),
    );
    core.set_tint(Color::rgb(1.0, 0.8, 0.55));

    let camera = scene.add_camera([0.0, 105.0, -135.0], [0.0, -10.0, 0.0]);
    camera.set_perspective(50.0);
    camera.add_animator(OrbitCamera::new());

    let mut shown_rate = 0.0;
    while device.next_frame().await {
        driver.begin_scene(Color::rgb8(3, 4, 12))?;
        scene.draw_all()?;
        driver.end_scene()?;
        if shown_rate != driver.frames_per_second() {
            shown_rate = driver.frames_per_second();
            let nodes = scene.stats().nodes_in_view;
            let batches = driver.frame_stats().batches;
            device.set_title(&format!("Swarm: {nodes} nodes in {batches} batches, {shown_rate:.0} frames a second"));
        }
    }
    Ok(()) // Try next: give each star a `Rotation` too.
}
