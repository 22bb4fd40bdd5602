//! A soak test: loading and unloading many times leaks nothing.

use crate::support::classic_samples::b3d;
use crate::support::*;

const SCENE: &str = r#"<irr_scene>
<node type="mesh"><attributes><string name="Mesh" value="a.obj"/><vector3d name="Scale" value="20, 20, 20"/></attributes>
  <materials><attributes><texture name="Texture1" value="red.png"/><bool name="Lighting" value="false"/>
    <bool name="BackfaceCulling" value="false"/></attributes></materials>
  <node type="animatedMesh"><attributes><string name="Mesh" value="a.b3d"/></attributes>
    <animators><attributes><string name="Type" value="rotation"/></attributes></animators></node>
</node>
<node type="light"/>
</irr_scene>"#;

#[test]
fn thousands_of_loads_leave_objects_gpu_resources_and_memory_as_they_were() {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    folder.write("a.obj", TRIANGLE_OBJ);
    folder.write("a.b3d", b3d(&[("skin.png", 1)], 1.0, 0));
    folder.write_image("red.png", Color::RED);
    folder.write_image("skin.png", Color::BLUE);
    let path = folder.write("scene.irr", SCENE);
    let driver = device.video_driver();
    let round = || {
        let top = scene.load_scene(&path).unwrap();
        draw_frame_at(&device, device.timer().time_ms() + 16).unwrap();
        let loaded = driver.gpu_resources();
        for loaded in top.nodes().iter() {
            loaded.node().remove();
        }
        drop(top);
        assert_eq!((scene.mesh_cache().remove_unused(), driver.texture_cache().remove_unused()), (2, 2));
        loaded
    };
    // The first rounds compile programs and grow the lists that frames reuse.
    for _ in 0..200 {
        round();
    }
    let loaded = round();
    let before = driver.gpu_resources();
    assert!(loaded.textures == before.textures + 2 && loaded.geometries > before.geometries, "{loaded:?} {before:?}");

    let rounds = if is_exhaustive() { 10_000 } else { 1500 };
    assert_nothing_left_alive(|| {
        let memory = allocation_counter::measure(|| {
            for _ in 0..rounds {
                assert_eq!(round(), loaded);
            }
        });
        // The least leak would be a byte a round. The driver's lists rise and fall by a few entries.
        assert!(memory.bytes_current.abs() < 1000, "{memory:?}");
    });
    assert_eq!(driver.gpu_resources(), before);
}
