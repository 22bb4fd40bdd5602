//! Your own kind of node: a pyramid made of pyramids. Space splits it further.

use marshlight::prelude::*;

const CORNERS: [Vec3; 4] =
    [vec3(0.0, 1.0, 0.0), vec3(0.0, -0.33, -0.94), vec3(0.82, -0.33, 0.47), vec3(-0.82, -0.33, 0.47)];

/// Sierpiński's pyramid: four copies of itself at half the size, `depth` times over.
#[derive(Clone)]
struct Sierpinski {
    pyramid: Handle<Geometry>,
    depth: u32,
}

impl ISceneNode for Sierpinski {
    // With a box around it, the node is skipped whenever the camera looks elsewhere.
    fn bounds(&self) -> Option<Aabb> {
        Some(self.pyramid.bounds())
    }

    // Nothing is drawn at once. The engine collects the copies, sees that they are alike, and draws them together.
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        let material = node.material();
        let mut places = vec![node.absolute_transform()];
        let halves = CORNERS.map(|corner| Mat4::from_translation(corner / 2.0) * Mat4::from_scale(0.5));
        for _ in 0..self.depth {
            places = places.iter().flat_map(|place| halves.map(|half| place * half)).collect();
        }
        for place in places {
            context.draw_at(&self.pyramid, &material, place);
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

/// Four triangles in four colours. Seen from outside, each one's corners run clockwise.
fn pyramid() -> marshlight::Result<Handle<Geometry>> {
    let faces = [[0, 2, 1], [0, 3, 2], [0, 1, 3], [1, 2, 3]];
    let colors = [(255, 176, 59), (36, 196, 186), (240, 84, 110), (130, 110, 240)];
    let vertices = faces.iter().zip(colors).flat_map(|(face, (r, g, b))| {
        let [first, second, third] = face.map(|corner| CORNERS[corner]);
        let normal = (second - first).cross(third - first).normalize();
        [first, second, third].map(|corner| Vertex::new(corner).with_normal(normal).with_color(Color::rgb8(r, g, b)))
    });
    Geometry::new(vertices.collect(), (0..12).collect())
}

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("A custom node").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let input = device.input();
    scene.add_camera([0.0, 10.0, -38.0], [0.0, 2.5, 0.0]).set_perspective(40.0);
    scene.set_ambient_light(Color::gray(0.4));
    scene.add_light([6.0, 16.0, -22.0], Color::WHITE, 15.0);

    // It is a node like any other: it has a transform and a material, and takes animators.
    let fractal = scene.add_node(Sierpinski { pyramid: pyramid()?, depth: 4 });
    fractal.set_scale([13.0; 3]);
    fractal.set_rotation([0.0, -20.0, 0.0]);
    fractal.set_material(Material::lit().with_color(Color::WHITE));
    fractal.add_animator(Rotation::new([0.0, 20.0, 0.0]));

    while device.next_frame().await {
        if input.was_key_pressed(Key::Space) {
            // The handle knows the kind, so it leads back to our own type.
            fractal.with_mut(|kind| kind.depth = (kind.depth + 1) % 7)?;
        }
        driver.begin_scene(Color::rgb8(18, 20, 34))?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(()) // Try next: have `render` call `context.draw_line` along the outer edges.
}
