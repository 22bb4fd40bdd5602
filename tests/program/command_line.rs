//! The program, run from a folder of its own.

use serde_json::{Value, json};

use crate::support::*;

const SCENE: &str = r#"<irr_scene><node type="cube">
  <attributes><string name="Name" value="a &quot;box&quot;" /></attributes>
  <materials><attributes><bool name="Lighting" value="false" /></attributes></materials>
  <animators><attributes><string name="Type" value="deletion" /></attributes></animators>
</node></irr_scene>"#;

fn json_from(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(arguments).stdout).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_arguments_and_no_display_it_says_so_and_writes_a_picture_of_roll() {
    let folder = Folder::new();
    let RunOutput { status, stderr: messages, .. } = folder.run("");
    assert!(status == 0 && messages.contains("no display") && messages.contains("marshlight-roll.png"), "{messages}");
    assert_eq!(load_image(folder.path("marshlight-roll.png")).size(), (800, 640));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_opengl_it_says_what_to_install() {
    let folder = Folder::new();
    let output = folder
        .program()
        .args(["demo", "--headless"])
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none.json")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("apt install libegl1"), "{output:?}");
}

#[test]
fn bad_usage_is_status_2_and_a_bad_file_is_status_1() {
    let folder = Folder::new();
    for arguments in [
        "dance",
        "demo nothing",
        "view",
        "view a.obj --size 0x5",
        "view a.irr --camera 1,2",
        "bench animate --frames 0",
        "bench obj --shuffled",
        "bench animate --file a.json",
    ] {
        assert_eq!(folder.run(arguments).status, 2, "{arguments}");
    }
    folder.write("cut.irr", &SCENE[..99]);
    for (arguments, message) in
        [("inspect gone.obj", "gone.obj: there is no"), ("view cut.irr --screenshot out.png", "cut.irr, line 2")]
    {
        let RunOutput { status, stdout: output, stderr: errors } = folder.run(arguments);
        assert!(status == 1 && output.is_empty() && errors.contains(message), "{errors}");
    }
    assert_eq!(folder.names(), ["cut.irr"]);
}

#[test]
fn inspect_measures_a_model() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl unused\nnewmtl red\nKd 1 0 0\n");
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl red\n{TRIANGLE_OBJ}"));
    let report = json_from(&folder, "inspect a.obj --json");
    assert_eq!((&report["area"], &report["bounds"]["min"]), (&json!(0.5), &json!([-1.0, 0.0, 0.0])));
    assert_eq!(
        report["materials"],
        json!([{"name": "red", "triangles": 1, "diffuse": [1.0, 0.0, 0.0], "texture": null}])
    );
    assert!(folder.run("inspect a.obj").stdout.contains("bounds     (-1, 0, 0) to (0, 1, 0)\n"));
}

#[test]
fn inspect_samples_a_scene_at_times_in_any_order() {
    let folder = Folder::new();
    folder.write("a.irr", SCENE);
    let samples = &json_from(&folder, "inspect a.irr --json --times 6000,100")["samples"];
    assert_eq!(
        (&samples[0], &samples[1]["nodes"][0]["name"]),
        (&json!({"time": 6000, "nodes": []}), &json!("a \"box\""))
    );
}

#[test]
fn view_frames_a_model_of_any_size_anywhere() {
    let folder = Folder::new();
    let pictures = [(0.001, 0.0), (1.0, 0.0), (5000.0, 90_000.0)].map(|(size, x)| {
        folder.write("a.obj", format!("v {x} 0 0\nv {} 0 0\nv {x} {size} 0\nf 1 2 3\n", x + size));
        assert_eq!(folder.run("view a.obj --size 80x60 --screenshot out.png").status, 0);
        load_image(folder.path("out.png"))
    });
    let lit_pixels = pictures[1].rgba().chunks(4).filter(|pixel| pixel[0] > 100).count();
    assert!((400..2400).contains(&lit_pixels), "{lit_pixels}");
    assert!(
        pictures.iter().all(|picture| marshlight::testing::PictureTolerance::default().accepts(picture, &pictures[1]))
    );
}

#[test]
fn view_walks_on_a_scene() {
    let folder = Folder::new();
    folder.write("a.irr", SCENE);
    folder.run("view a.irr --size 20x20 --headless --walk --time 1000");
    let picture = load_image(folder.path("marshlight-a.png"));
    assert_eq!([picture.pixel(0, 5), picture.pixel(0, 19)], [Some([0, 0, 0, 255]), Some([255; 4])]);
}

#[test]
fn view_draws_a_scene_at_a_time_from_a_camera_and_records_it() {
    let folder = Folder::new();
    folder.write("a.irr", SCENE);
    for (options, level) in [("--camera -30,0,0,0,0,0", 255), ("--camera -30,0,0,-31,0,0", 0), ("--time 5001", 0)] {
        folder.run(&format!("view a.irr --size 20x20 --headless {options}"));
        assert_eq!(
            load_image(folder.path("marshlight-a.png")).pixel(10, 10),
            Some([level, level, level, 255]),
            "{options}"
        );
    }
    assert_eq!(
        folder.run("view a.irr --size 20x20 --record out.gif --duration 200").stderr,
        "5 frames were written to out.gif\n"
    );
    assert_eq!(load_image(folder.path("out.gif")).size(), (20, 20));
}

#[test]
fn each_benchmark_does_its_work() {
    for (workload, triangles) in [
        ("animate", 2400),
        ("hierarchy", 2400),
        ("churn", 2400),
        ("animated-churn", 2400),
        ("cubes", 2400),
        ("obj", 200),
    ] {
        let report = json_from(&Folder::new(), &format!("bench {workload} --nodes 200 --frames 2"));
        assert_eq!((&report["workload"], &report["triangles"]), (&json!(workload), &json!(triangles)));
    }
    let seen = json_from(&Folder::new(), "bench static --nodes 10000 --frames 2")["triangles"].as_u64().unwrap() / 12;
    assert!((900..1200).contains(&seen), "{seen}");
}

#[test]
fn pure_animators_give_the_checksum_of_the_built_in_ones() {
    let [built_in, one_thread, three_threads] = ["", " --pure --threads 1", " --pure --threads 3"]
        .map(|options| json_from(&Folder::new(), &format!("bench animate --nodes 4200 --frames 1{options}")));
    assert_eq!(one_thread["checksum"], built_in["checksum"]);
    assert_eq!(three_threads["checksum"], built_in["checksum"]);
}

#[test]
fn the_growth_benchmark_times_each_case_at_two_sizes() {
    let report = json_from(&Folder::new(), "bench growth --nodes 3 --frames 1");
    let cases = report["cases"].as_array().unwrap();
    assert!(!cases.is_empty() && cases.iter().all(|case| case["ms"].is_f64() && case["ms_at_ten_times"].is_f64()));
}

#[test]
fn the_loading_benchmark_loads_in_one_frame_and_over_several() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE_OBJ);
    for (workload, programs) in [("loading", 0), ("loading-first", 1)] {
        let report = json_from(&folder, &format!("bench {workload} --file a.obj"));
        assert_eq!((&report["triangles"], &report["blocking"]["frames"]), (&json!(1), &json!(1)));
        assert_eq!(report["background"]["programs"], programs);
        assert!(report["background"]["frames"].as_u64().unwrap() > 1);
    }
}

#[test]
fn the_crowd_benchmark_has_no_triangles_and_one_result_on_any_number_of_threads() {
    let [one, three] = [1, 3]
        .map(|threads| json_from(&Folder::new(), &format!("bench crowd --nodes 100 --frames 1 --threads {threads}")));
    assert_eq!((&one["triangles"], &one["checksum"]), (&json!(null), &three["checksum"]));
}

#[test]
fn an_unfriendly_benchmark_does_the_same_work_as_the_friendly_one() {
    for workload in ["animate", "hierarchy", "static", "churn"] {
        let [friendly, unfriendly] = ["", " --shuffled --materials 50 --own-animators"]
            .map(|options| json_from(&Folder::new(), &format!("bench {workload} --nodes 400 --frames 3{options}")));
        assert_eq!(friendly["triangles"], unfriendly["triangles"], "{workload}");
        let gap = friendly["checksum"].as_f64().unwrap() - unfriendly["checksum"].as_f64().unwrap();
        assert!(gap.abs() < 0.002, "{workload}: {gap}");
    }
}

/// Writes a.gltf: a white matt square that faces +Z, a variant that makes it glow red, and a camera that it fills. With
/// an `intensity`, a directional light shines squarely on it.
fn write_square_model(folder: &Folder, intensity: Option<f32>) {
    let corners: [f32; 18] = [-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., -1., 0., 1., 1., 0., -1., 1., 0.];
    folder.write("a.bin", corners.map(f32::to_le_bytes).concat());
    let matt = |color: [f32; 4]| json!({"baseColorFactor": color, "metallicFactor": 0});
    let no_specular = json!({"KHR_materials_specular": {"specularFactor": 0}});
    let mappings = json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    let model = json!({
        "asset": {"version": "2.0"},
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": intensity.unwrap_or(0.0)}]},
            "KHR_materials_variants": {"variants": [{"name": "red"}]},
        },
        "scenes": [{"nodes": if intensity.is_some() { vec![0, 1, 2] } else { vec![0, 1] }}],
        "nodes": [
            {"mesh": 0},
            {"camera": 0, "translation": [0, 0, 1]},
            {"extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions": mappings}]}],
        "materials": [
            {"pbrMetallicRoughness": matt([1.0; 4]), "extensions": no_specular},
            {"pbrMetallicRoughness": matt([0.0, 0.0, 0.0, 1.0]), "extensions": no_specular, "emissiveFactor": [0.5, 0, 0]},
        ],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"uri": "a.bin", "byteLength": 72}],
    });
    folder.write("a.gltf", model.to_string());
}

fn middle_of_view(folder: &Folder, options: &str) -> [u8; 3] {
    let output = folder.run(format!("view a.gltf --size 32x32 --screenshot out.png {options}").trim_end());
    assert_eq!(output.status, 0, "{}", output.stderr);
    let [r, g, b, _] = load_image(folder.path("out.png")).pixel(16, 16).unwrap();
    [r, g, b]
}

#[test]
fn view_lights_a_fixed_view_by_the_files_lights_and_the_environment_alone() {
    let folder = Folder::new();
    // A radiance of 0.18, which PBR Neutral makes 0.14.
    write_square_model(&folder, Some(0.18 * std::f32::consts::PI));
    assert_color(middle_of_view(&folder, "--camera 0,0,3,0,0,0"), [105; 3]);
    assert_color(middle_of_view(&folder, "--file-camera 0 --variant red"), [188, 0, 0]);
    assert_color(
        middle_of_view(&folder, "--file-camera 0 --exposure 2 --tone-mapping none --bloom --ambient-occlusion"),
        [162; 3],
    );
    // A Radiance file of 2 by 1 pixels of 0.25, which makes 0.43 with the light.
    folder.write(
        "gray.hdr",
        [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"[..], &[128, 128, 128, 127].repeat(2)].concat(),
    );
    assert_color(middle_of_view(&folder, "--file-camera 0 --environment gray.hdr"), [168; 3]);

    for (options, status, message) in [
        ("--file-camera 3", 1, "a.gltf: no node has camera 3"),
        ("--variant blue", 1, "red"),
        ("--environment gone.hdr", 1, "gone.hdr"),
        ("--exposure 0", 2, "above 0"),
        ("--tone-mapping filmic", 2, "agx"),
    ] {
        let output = folder.run(&format!("view a.gltf --screenshot out.png {options}"));
        assert!(output.status == status && output.stderr.contains(message), "{options}: {}", output.stderr);
    }
}

#[test]
fn view_with_no_options_lights_a_model_well_whatever_its_own_lights() {
    let folder = Folder::new();
    for intensity in [None, Some(0.001), Some(100_000.0)] {
        write_square_model(&folder, intensity);
        let [level, ..] = middle_of_view(&folder, "");
        assert!((180..=252).contains(&level), "{level} under a light of {intensity:?}");
    }
}
