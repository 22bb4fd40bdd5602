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
