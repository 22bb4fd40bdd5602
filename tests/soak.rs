//! Loading and unloading for a long time.

use crate::mesh_samples::b3d;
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
fn ten_thousand_loads_leave_objects_gpu_resources_and_memory_as_they_were() {
    let (folder, (device, scene)) = (Folder::new(), gl_device());
    folder.write("a.obj", TRIANGLE_OBJ);
    folder.write("a.b3d", b3d(&[("skin.png", 1)], 1.0, 0));
    folder.write_picture("red.png", Color::RED);
    folder.write_picture("skin.png", Color::BLUE);
    let (path, driver) = (folder.write("scene.irr", SCENE), device.video_driver());
    let round = || {
        let top = scene.load_scene(&path).unwrap();
        draw_frame_at(&device, device.timer().time_ms() + 16).unwrap();
        let loaded = driver.gpu_resources();
        top.nodes().iter().for_each(|loaded| loaded.node().remove());
        drop(top);
        assert_eq!((scene.mesh_cache().remove_unused(), driver.texture_cache().remove_unused()), (2, 2));
        loaded
    };
    // The first rounds compile programs and grow the lists that frames reuse.
    (0..200).for_each(|_| _ = round());
    let loaded = round();
    let before = driver.gpu_resources();
    assert!(loaded.textures == before.textures + 2 && loaded.geometries > before.geometries, "{loaded:?} {before:?}");

    assert_nothing_left_alive(|| {
        let memory = allocation_counter::measure(|| (0..10_000).for_each(|_| assert_eq!(round(), loaded)));
        // The least leak would be a byte a round. The driver's lists rise and fall by a few entries.
        assert!(memory.bytes_current.abs() < 1000, "{memory:?}");
    });
    assert_eq!(driver.gpu_resources(), before);
}
