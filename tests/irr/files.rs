//! Loading Irrlicht's scene files.

use crate::support::*;

const SCENE: &str = r#"<?xml version="1.0"?>
<irr_scene>
  <attributes><colorf name="AmbientLight" value="0.5, 0.25, 0, 1" /></attributes>
  <node type="cube">
    <attributes>
      <string name="Name" value="箱 &amp; &lt;lid&gt; 🎁" /><int name="Id" value="7" /><float name="Size" value="20" />
      <vector3d name="Position" value="1.0, 2.0, 3.0" />
    </attributes>
    <materials><attributes>
      <bool name="Lighting" value="false" /><texture name="Texture1" value="..\..\art\Red.png" />
      <bool name="ZBuffer" value="true" /><color name="Emissive" value="ff0000ff" />
    </attributes></materials>
    <animators><attributes>
      <string name="Type" value="rotation" /><vector3d name="Rotation" value="0, 0.9, 0" />
    </attributes></animators>
    <userData><attributes><int name="Id" value="99" /></attributes></userData>
    <node type="mesh">
      <attributes><string name="Mesh" value="a.obj" /><vector3d name="Position" value="0, 0, 5" /></attributes>
    </node>
  </node>
  <node type="camera"><attributes><vector3d name="Position" value="0, 0, -50" /></attributes></node>
</irr_scene>
"#;

fn assets() -> Folder {
    let folder = Folder::new();
    folder.write_image("red.png", Color::RED);
    folder.write("a.obj", TRIANGLE_OBJ);
    folder
}

#[test]
fn a_scene_loads_in_every_encoding() -> Result<()> {
    let marked = format!("\u{feff}{}", SCENE.replace('\n', "\r\n"));
    let encodings: [Vec<u8>; 6] = [
        SCENE.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().map(u32::from).flat_map(u32::to_le_bytes).collect(),
        marked.chars().map(u32::from).flat_map(u32::to_be_bytes).collect(),
    ];
    let folder = assets();
    for bytes in encodings {
        let (_device, scene) = null_device();
        scene.timer().set_time_ms(500);
        let loaded = scene.load_scene(folder.write("scene.irr", bytes))?;
        animate_at(&scene, 1500);
        let cube = scene.find_by_name("箱 & <lid> 🎁").unwrap().downcast::<Cube>().unwrap();
        assert_eq!((cube.id(), cube.size(), cube.material().emissive), (7, 20.0, Color::BLUE));
        assert_near(cube.children()[0].absolute_position(), [6.0, 2.0, 3.0]);
        assert_eq!(loaded.nodes().iter().map(|node| node.type_name()).collect::<Vec<_>>(), ["cube", "mesh", "camera"]);
        assert_eq!(loaded.nodes()[0].user_data().get("Id")?, Some(99));
        assert_eq!(scene.ambient_light(), Color::rgb(0.5, 0.25, 0.0));
    }
    Ok(())
}

#[test]
fn loading_and_clearing_a_hundred_times_leaves_nothing_behind() -> Result<()> {
    let folder = assets();
    let (device, scene) = gl_device();
    let path = folder.write("scene.irr", SCENE);
    let driver = device.video_driver();
    let round = || {
        scene.load_scene(&path).unwrap();
        assert_eq!(color_at(&device, 0, 0), [255, 0, 0]);
        scene.clear();
        scene.mesh_cache().clear();
        driver.texture_cache().clear();
        driver.gpu_resources()
    };
    let after_one = round();
    assert_eq!((after_one.textures, after_one.geometries), (0, 0));
    assert_nothing_left_alive(|| {
        for _ in 0..100 {
            assert_eq!(round(), after_one);
        }
    });
    Ok(())
}

#[test]
fn a_failed_load_names_file_place_and_cause_and_changes_nothing() {
    let folder = assets();
    let (device, scene) = gl_device();
    folder.write("bad.obj", "v 1 2\n");
    let huge_sphere =
        r#"<node type="sphere"><attributes><int name="PolyCount" value="2000000000"/></attributes></node></irr_scene>"#;
    let faults = [
        (
            SCENE.replace("0, 0, -50", "1, 2"),
            "scene.irr, line 21: Position is \"1, 2\", which is not three finite numbers",
        ),
        (SCENE.replace("a.obj", "bad.obj"), "bad.obj, line 1: `v` has 2 of the 3 numbers"),
        (SCENE.replace("</materials>", "</material>"), "scene.irr, line 12: "),
        (SCENE.replace("</irr_scene>\n", ""), "scene.irr, line 22: the file ends early"),
        (SCENE.replace("</irr_scene>", huge_sphere), "scene.irr, line 22: 8000000000000000000 triangles are more than"),
        ("<html></html>".to_owned(), "scene.irr, line 1: this is not an Irrlicht scene"),
    ];
    let state = || {
        (scene.root().children(), scene.active_camera(), scene.ambient_light(), device.video_driver().gpu_resources())
    };
    let before = state();
    for (text, message) in faults {
        assert_nothing_left_alive(|| {
            let error = scene.load_scene(folder.write("scene.irr", text)).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        });
        assert_eq!(state(), before);
    }
}

#[test]
fn a_scene_that_is_cut_anywhere_is_refused_with_a_line() {
    let folder = assets();
    let (_device, scene) = null_device();
    for length in 0..SCENE.trim_end().len() {
        let error = scene.load_scene(folder.write("scene.irr", &SCENE.as_bytes()[..length])).unwrap_err();
        assert!(matches!(error.place(), Some(Place::Line(_))), "{error}");
    }
}

#[test]
fn what_is_missing_or_unknown_is_one_warning_and_its_node_stays() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("scene.irr", SCENE.replace("\"cube\"", "\"portal\"").replace("\"rotation\"", "\"wobble\""));
    let (loaded, warnings) = with_warnings(|| scene.load_scene(path));
    assert_eq!(loaded?.nodes().len(), 3);
    assert_near(scene.find_by_id(7).unwrap().children()[0].absolute_position(), [1.0, 2.0, 8.0]);
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    for (name, warning) in ["portal", "Red.png", "wobble", "a.obj"].iter().zip(&warnings) {
        assert!(warning.contains(name), "{warning}");
    }
    Ok(())
}

#[test]
fn users_factories_make_their_nodes_and_animators() -> Result<()> {
    let folder = assets();
    let (_device, scene) = null_device();
    scene.add_node_factory("portal", |context, attributes| {
        Ok(context.scene().add_sphere(attributes.get_or("Size", 1.0)?).into())
    });
    scene.add_animator_factory("wobble", |_, attributes| {
        let place: Vec3 = attributes.get_or("Rotation", Vec3::zero())?;
        Ok(Animator::from_fn(move |node, _| node.set_position(place)))
    });
    scene.load_scene(
        folder.write("scene.irr", SCENE.replace("\"cube\"", "\"portal\"").replace("\"rotation\"", "\"wobble\"")),
    )?;
    animate_at(&scene, 0);
    let portal = scene.find_by_id(7).unwrap().downcast::<Sphere>().unwrap();
    assert_eq!((portal.radius(), portal.position(), portal.material().lighting), (20.0, vec3(0.0, 0.9, 0.0), false));
    Ok(())
}

#[test]
fn nodes_may_be_nested_to_any_depth() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let depth = 50_000;
    let open = r#"<node type="empty"><attributes><vector3d name="Position" value="1,0,0"/></attributes>"#;
    let loaded = scene.load_scene(
        folder.write("deep.irr", format!("<irr_scene>{}{}</irr_scene>", open.repeat(depth), "</node>".repeat(depth))),
    )?;
    assert_eq!(loaded.nodes()[depth - 1].node().absolute_position().x, depth as f32);
    Ok(())
}
