//! A small glTF model with one of everything. glTF is mirrored in X as it loads, and the comments give the engine's X.

use serde_json::{Value, json};

use super::modern_samples::Gltf;
use super::*;

/// A square of side 8 around the origin, which faces the camera of a `gl_device`.
const SQUARE: [f32; 18] =
    [-4.0, -4.0, 0.0, -4.0, 4.0, 0.0, 4.0, 4.0, 0.0, -4.0, -4.0, 0.0, 4.0, 4.0, 0.0, 4.0, -4.0, 0.0];

/// `walls`, `door` and `fan` are red squares, which the variant "night" makes blue. `flag` is a green square on the bone
/// `hand`, with a morph target that lifts it by 10. `lamp` has a spot light and camera 1.
///
/// Each clip lasts a second. "open" turns the door by 90 degrees. "slide" moves the fan to x = 10, and "wave" moves the
/// hand to x = 20. "lift" plays the morph target. "glow" changes the red material, the light and the camera.
pub fn house() -> Gltf {
    let mut gltf = Gltf::new(&SQUARE);
    let joints = gltf.accessor("VEC4", 5121, 6, &[1, 0, 0, 0].repeat(6));
    let weights = gltf.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(6));
    let lifted = gltf.floats("VEC3", &[0.0, 10.0, 0.0].repeat(6));
    let unlit = |color: [f32; 4]| json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}});
    gltf.json["materials"] =
        json!([unlit([1.0, 0.0, 0.0, 1.0]), unlit([0.0, 1.0, 0.0, 1.0]), unlit([0.0, 0.0, 1.0, 1.0])]);
    gltf.json["meshes"] = json!([
        {"name": "square", "primitives": [{
            "attributes": {"POSITION": 0}, "material": 0,
            "extensions": {"KHR_materials_variants": {"mappings": [{"material": 2, "variants": [0]}]}},
        }]},
        {"name": "cloth", "primitives": [{
            "attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights}, "material": 1,
            "targets": [{"POSITION": lifted}],
        }]},
    ]);
    gltf.json["nodes"] = json!([
        {"name": "walls", "mesh": 0, "translation": [0, -20, 0], "children": [1]},
        {
            "name": "door", "mesh": 0, "translation": [-10, 0, 0], "children": [2],
            "extras": {"locked": true, "keys": 2, "mass": 1.5, "sound": "creak", "push": [1, 2, 3], "tags": ["a"]},
        },
        {"name": "knob", "translation": [-2, 0, 0]},
        {"name": "fan", "mesh": 0, "translation": [0, 20, 0]},
        {"name": "hip", "children": [5]},
        {"name": "hand", "translation": [0, 5, 0]},
        {"name": "flag", "mesh": 1, "skin": 0},
        {"name": "lamp", "translation": [0, 0, 30], "camera": 1, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    gltf.json["scenes"] = json!([{"nodes": [0, 3, 4, 6, 7]}]);
    gltf.json["skins"] = json!([{"joints": [4, 5]}]);
    let camera = json!({"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.5, "zfar": 200}});
    gltf.json["cameras"] = json!([camera, camera]);
    gltf.json["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": std::f32::consts::PI, "spot": {}}]},
        "KHR_materials_variants": {"variants": [{"name": "night"}]},
    });
    gltf.json["animations"] = json!([]);

    let of_node = |node: usize, path: &str| json!({"node": node, "path": path});
    let of_pointer = |to: &str| json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": to}}});
    let half = std::f32::consts::FRAC_1_SQRT_2;
    add_clip(&mut gltf, "open", &[(of_node(1, "rotation"), "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, -half, 0.0, half])]);
    add_clip(&mut gltf, "slide", &[(of_node(3, "translation"), "VEC3", &[0.0, 20.0, 0.0, -10.0, 20.0, 0.0])]);
    add_clip(&mut gltf, "wave", &[(of_node(5, "translation"), "VEC3", &[0.0, 5.0, 0.0, -20.0, 5.0, 0.0])]);
    add_clip(&mut gltf, "lift", &[(of_node(6, "weights"), "SCALAR", &[0.0, 1.0])]);
    let base_color = of_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor");
    let intensity = of_pointer("/extensions/KHR_lights_punctual/lights/0/intensity");
    let glow: [(Value, &str, &[f32]); 3] = [
        (base_color, "VEC4", &[1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0, 1.0]),
        (intensity, "SCALAR", &[0.0, 8.0 * std::f32::consts::PI]),
        (of_pointer("/cameras/1/perspective/yfov"), "SCALAR", &[0.0, std::f32::consts::PI]),
    ];
    add_clip(&mut gltf, "glow", &glow);
    gltf
}

/// Each channel is a target, the type of its values, and its values at 0 and 1 seconds.
fn add_clip(gltf: &mut Gltf, name: &str, channels: &[(Value, &str, &[f32])]) {
    let input = gltf.floats("SCALAR", &[0.0, 1.0]);
    let samplers =
        channels.iter().map(|(_, kind, values)| json!({"input": input, "output": gltf.floats(kind, values)}));
    let samplers: Vec<_> = samplers.collect();
    let channels: Vec<_> =
        channels.iter().enumerate().map(|(index, (target, ..))| json!({"sampler": index, "target": target})).collect();
    let animations = gltf.json["animations"].as_array_mut().unwrap();
    animations.push(json!({"name": name, "samplers": samplers, "channels": channels}));
}

/// Writes `gltf` into `folder` as house.gltf, and adds a copy of it that is named "house".
pub fn add_gltf(scene: &SceneManager, folder: &Folder, gltf: &Gltf) -> ModelNode {
    let node = scene.add_model(&scene.model(folder.write("house.gltf", gltf.text())).unwrap());
    node.set_name("house");
    node
}

pub fn add_house(scene: &SceneManager) -> ModelNode {
    add_gltf(scene, &Folder::new(), &house())
}

#[track_caller]
pub fn part(top: &SceneNode, name: &str) -> SceneNode {
    top.find_by_name(name).unwrap_or_else(|| panic!("there is no node {name:?}"))
}

/// The centre of a node's bounds in world space.
#[track_caller]
pub fn center_of(top: &SceneNode, name: &str) -> Vec3 {
    part(top, name).absolute_bounds().center()
}

pub fn rgb(color: Color) -> [f32; 3] {
    [color.r, color.g, color.b]
}
