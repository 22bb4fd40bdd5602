//! Lists of quads that face the camera, as instances and as vertices.

use marshlight::video::{Capabilities, Quad, Quads};

use crate::support::*;

#[derive(Clone)]
struct Confetti(Quads);

impl ISceneNode for Confetti {
    fn render(&self, node: &SceneNode, context: &mut DrawContext<'_>) {
        context.draw_quads(&self.0, &node.material());
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[test]
fn quads_have_their_own_size_angle_and_colour_in_one_draw_call() {
    let mut turned = Quad::new([10.0, 10.0, 0.0], [30.0, 4.0]);
    turned.angle = 45.0;
    turned.color = Color::RED;
    let list = [Quad::new([-16.0, -16.0, 0.0], [20.0, 10.0]), turned, Quad::new([f32::NAN; 3], [99.0; 2])];
    for capabilities in [Capabilities::GPU, Capabilities::SOFTWARE] {
        let (device, scene) = gl_device();
        let driver = device.video_driver();
        driver.set_capabilities(capabilities);
        let mut quads = Quads::new();
        quads.fill(None, list.len(), |index| list[index]);
        let node = scene.add_node(Confetti(quads));
        let top_left_is_blue = Image::from_fn(4, 4, |x, y| if x < 2 && y < 2 { Color::BLUE } else { Color::WHITE });
        node.set_material(Material::unlit().with_texture(&driver.add_texture("corner", &top_left_is_blue).unwrap()));

        let colors = [(-22, -13), (-10, -19), (-16, -9), (18, 17), (18, 2)].map(|(x, y)| color_at(&device, x, y));
        assert_eq!(colors, [[0, 0, 255], [255; 3], [0; 3], [255, 0, 0], [0; 3]]);
        assert_eq!((driver.frame_stats().draw_calls, driver.frame_stats().triangles), (1, 6));
        node.set_tint(Color::GREEN);
        assert_eq!(color_at(&device, -10, -19), [0, 255, 0]);
    }
}
