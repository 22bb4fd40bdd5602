//! Spine files: their versions, their syntax variants, and their errors.

use crate::support::*;

const ATLAS: &str = "\npage.png\nsize: 4,4\nfilter: Linear,Linear\ntile\n  rotate: false\n  xy: 0, 0\n  size: 4, 4\n";

fn json(version: &str) -> String {
    format!(
        r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{{"name": "root"}}, {{"name": "arm", "parent": "root"}}],
        "slots": [{{"name": "s", "bone": "arm", "attachment": "tile"}}],
        "skins": {{"default": {{"s": {{"tile": {{"width": 2, "height": 2}}}}}}}},
        "animations": {{"spin": {{"bones": {{"arm": {{"rotate": [{{"angle": 0}}, {{"time": 1, "angle": 270}}]}}}}}}}}}}"#
    )
}

/// The skeleton of `json` in the binary form of 4.2, with a weighted mesh, a deform and a draw order key besides.
fn skel(version: &str) -> Vec<u8> {
    let text = |text: &str| [&[text.len() as u8 + 1], text.as_bytes()].concat();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<_>>();
    let bone = floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 5.0]);
    let vertex = |x, y| [vec![1, 1], floats(&[x, y, 1.0])].concat();
    let header = [vec![9; 8], text(version), floats(&[0.0, 0.0, 0.0, 0.0, 100.0]), vec![0, 1], text("tile")];
    let bones = [vec![2], text("root"), bone.clone(), vec![0, 0], text("arm"), vec![0], bone, vec![0, 0]];
    let slots = [vec![1], text("s"), vec![1], vec![255; 8], vec![1, 0], vec![0; 4]];
    let mesh = [
        vec![1, 0, 1, 1, 0x82, 3, 3],
        vertex(0.0, 0.0),
        vertex(1.0, 0.0),
        vertex(0.0, 1.0),
        floats(&[0.5; 6]),
        vec![0, 1, 2, 0, 0],
    ];
    let turn = [vec![1], text("spin"), vec![3, 0, 1, 1, 1, 0, 2, 0], floats(&[0.0, 0.0, 1.0, 270.0]), vec![0; 5]];
    let deform = [
        vec![1, 0, 1, 0, 1, 1, 0, 1, 0],
        floats(&[0.0]),
        vec![1, 5],
        floats(&[3.0]),
        vec![1],
        floats(&[0.0]),
        vec![1, 0, 0, 0],
    ];
    [&header[..], &bones, &slots, &mesh, &turn, &deform].concat().concat()
}

fn load(folder: &Folder, name: &str, content: impl AsRef<[u8]>) -> Result<SkeletonData> {
    SkeletonData::load(&FileSystem::new(), folder.write(name, content), Some(&folder.write("any.atlas", ATLAS)))
}

fn angle_half_way(data: SkeletonData) -> Option<f32> {
    let mut skeleton = Skeleton::new(&Handle::new(data));
    skeleton.play("spin").ok()?;
    skeleton.advance(500.0);
    skeleton.pose();
    skeleton.bounds();
    skeleton.bone("arm").map(|arm| arm.angle().round())
}

#[test]
fn each_version_is_played_by_its_own_rules_or_the_nearest() {
    let folder = Folder::new();
    for (version, rules, degrees, warnings) in [
        ("Dev", "2.1", -45.0, 0),
        ("3.2.01", "3.5", -45.0, 1),
        ("3.8.99", "3.8", -45.0, 0),
        ("4.0.1-beta", "4.0", 135.0, 0),
    ] {
        let (data, logged) = with_warnings(|| load(&folder, "a.json", json(version)).unwrap());
        assert_eq!((data.rules_version(), logged.len()), (rules, warnings));
        assert_eq!(angle_half_way(data), Some(degrees));
    }
    assert_eq!(angle_half_way(load(&folder, "a.skel", skel("4.2.11")).unwrap()), Some(135.0));
}

#[test]
fn an_unknown_version_is_refused_with_those_that_work_even_with_no_atlas() {
    let folder = Folder::new();
    for (name, content, found) in [
        ("a.json", json("5.0.2").into_bytes(), "5.0.2"),
        ("a.skel", skel("4.4.07"), "4.4.07"),
        ("a.skel", skel("3.3.07"), "3.3.07"),
    ] {
        let error = SkeletonData::load(&FileSystem::new(), folder.write(name, content), None).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported
                && [name, found, ".skel for 3.4 to 3.8 and 4.0 to 4.3"]
                    .iter()
                    .all(|word| error.to_string().contains(word)),
            "{error}"
        );
    }
}

#[test]
fn what_is_missing_or_wrong_is_named_with_its_place() {
    let faults = [
        (r#""parent": "root""#, r#""parent": "hip""#, r#"bones[1].parent: no bone is named "hip""#),
        (r#""width": 2"#, r#""path": "cape""#, r#"any.atlas is named "cape""#),
        (
            r#""width": 2"#,
            r#""type": "linkedmesh", "parent": "tile", "skin": "gold""#,
            r#"skins.default.s.tile: no skin is named "gold""#,
        ),
        (r#""width": 2"#, r#""type": "linkedmesh", "parent": "tile""#, "which is no mesh"),
        (r#""time": 1"#, r#""time": "soon""#, "animations.spin.bones.arm.rotate[1].time: this should be a number"),
        (r#""animations":"#, "", "a.json, line 4"),
    ];
    for (good, bad, expected) in faults {
        let error = load(&Folder::new(), "a.json", json("3.8.1").replace(good, bad)).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("a.json"), "{error}");
    }
}

#[test]
fn a_damaged_binary_loads_or_fails_with_its_offset() {
    let folder = Folder::new();
    let whole = skel("4.2.11");
    for length in 0..whole.len() {
        assert!(matches!(load(&folder, "a.skel", &whole[..length]).unwrap_err().place(), Some(Place::Offset(_))));
    }
    for bit in 0..whole.len() * 8 {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let spent = allocation_counter::measure(|| match load(&folder, "a.skel", &bytes) {
            Ok(data) => _ = angle_half_way(data),
            Err(error) => assert!(error.place().is_some() || error.kind() == ErrorKind::Unsupported, "{error}"),
        });
        assert!(spent.bytes_max < 100_000);
    }
}

#[test]
fn files_as_people_save_them_load_and_a_missing_page_leaves_the_caches_alone() {
    let (device, scene) = null_device();
    let folder = Folder::new();
    let path = folder.write("Hero.JSON", format!("\u{feff}{}", json("3.8.1")));
    folder.write("hero.atlas.txt", format!("\u{feff}{ATLAS}\nart\\More.png\n").replace('\n', "\r\n"));
    folder.write_image("page.png", Color::RED);
    let error = scene.skeleton_data(&path).unwrap_err().to_string();
    assert!(error.contains("hero.atlas.txt") && error.contains("More.png"), "{error}");
    assert!(scene.skeleton_cache().is_empty() && device.video_driver().texture_cache().is_empty());
    folder.write_image("art/more.png", Color::RED);
    assert_eq!(scene.skeleton_data(&path).unwrap().pages().len(), 2);
}

#[test]
fn the_program_inspects_and_views_a_skeleton() {
    let folder = Folder::new();
    let run = |verb: &str, options: &str| {
        let options = format!("--skin LV1 --slot-skin weapon=LV2,at=100 --play attack {options}");
        folder.program().args([verb, &media("knight.json")]).args(options.split(' ')).output().unwrap()
    };
    let report: serde_json::Value = serde_json::from_slice(&run("inspect", "--json --times 0,340").stdout).unwrap();
    assert_eq!(
        [0, 1].map(|at| &report["frames"][at]["slots"]["weapon"]["attachment"]),
        ["LV1/blade", "LV2/blade-swing"]
    );
    assert_eq!(report["frames"][1]["events"][0]["name"], "hit");
    assert!(run("view", "--size 100x100 --background 000000 --screenshot out.png").status.success());
    assert!(load_image(folder.path("out.png")).rgba().chunks(4).filter(|pixel| pixel[1] > 60).count() > 1000);
    for misuse in ["--play walk,mix=soon", "--loop", "--stop track=0,loop", "--slot-skin weapon=LV2,mix=100"] {
        assert_eq!(run("inspect", misuse).status.code(), Some(2), "{misuse}");
    }
    assert!(run("inspect", "--animation walk --loop").status.success());
}
