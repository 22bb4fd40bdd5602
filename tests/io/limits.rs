//! Each limit rejects input in every format that it covers, names itself in the error, and allocates little first.

use std::path::Path;

use marshlight::io::Limits;
use serde_json::json;

use crate::support::creator_projects::*;
use crate::support::gltf_samples::*;
use crate::support::modern_samples::Gltf;
use crate::support::*;

/// Loads `path` according to its extension. A folder is a Creator project, whose scene or prefab is added.
fn load(path: &Path, limits: Limits) -> Result<()> {
    let (device, scene) = null_device();
    device.file_system().set_limits(limits);
    let layer = scene.add_sprite_layer();
    match path.extension().map_or("", |extension| extension.to_str().unwrap()) {
        "" => layer.add_prefab(&scene.open_assets(path)?.load(uuid(1).parse()?)?).map(drop),
        "irr" => scene.load_scene(path).map(drop),
        "plist" => ParticleSettings::load(&device.file_system(), path).map(drop),
        "tmx" => layer.add_tile_map(path).map(drop),
        "json" => scene.skeleton_data(path).map(drop),
        "fnt" => scene.font(path).map(drop),
        "pvr" | "png" | "gif" => device.video_driver().texture(path).map(drop),
        _ => scene.mesh(path).map(drop),
    }
}

#[track_caller]
fn assert_refused(path: &Path, limits: Limits, words: &str) {
    let memory = allocation_counter::measure(|| {
        let error = load(path, limits).unwrap_err();
        let is_named = error.cause().contains(words) && error.file().is_some();
        assert!(error.kind() == ErrorKind::LimitExceeded && is_named, "{}: {error}", path.display());
    });
    assert!(memory.bytes_max < 3_000_000, "{}: {memory:?}", path.display());
}

fn limits(edit: fn(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    edit(&mut limits);
    limits
}

fn project_of(root: serde_json::Value) -> Folder {
    let folder = empty_project();
    add_asset(&folder, "a.prefab", 1, prefab(root));
    folder
}

fn emitter_plist(count: u32, life: f32) -> String {
    let entries = format!("<key>maxParticles</key><real>{count}</real><key>particleLifespan</key><real>{life}</real>");
    format!("<plist><dict>{entries}</dict></plist>")
}

#[test]
fn a_file_that_just_fits_loads_and_one_less_of_the_limit_refuses_it() {
    type Setter = fn(&mut Limits, u64);
    let leaf = || node("leaf", json!({}), json!([]), json!([]));
    let folder = project_of(node("top", json!({}), json!([]), json!([leaf(), leaf()])));
    let pvr = [0x0352_5650, 0, b'l'.into(), 8, 0, 0, 1, 8, 1, 1, 1, 1, 0, 0, 0].map(u32::to_le_bytes);
    let map = r#"<map width="3" height="1" tilewidth="1" tileheight="1"><layer><data encoding="csv">0,0,0</data></layer></map>"#;
    let cases: [(_, &str, Setter, u64); 7] = [
        (folder.write("a.obj", TRIANGLE_OBJ), "file_bytes", |limits, most| limits.file_bytes = most, 32),
        (folder.write("a.tmx", map), "unpacked_bytes", |limits, most| limits.unpacked_bytes = most, 12),
        (folder.path("a.tmx"), "nesting", |limits, most| limits.nesting = most as u16, 3),
        (folder.write("a.pvr", pvr.concat()), "image_side", |limits, most| limits.image_side = most as u32, 8),
        (folder.path("a.pvr"), "image_bytes", |limits, most| limits.image_bytes = most, 32),
        (folder.path("game"), "nodes", |limits, most| limits.nodes = most, 3),
        (
            folder.write("a.plist", emitter_plist(50, 1.0)),
            "generated_triangles",
            |limits, most| limits.generated_triangles = most,
            100,
        ),
    ];
    for (path, name, set, needed) in cases {
        let mut limits = Limits::default();
        set(&mut limits, needed);
        load(&path, limits).unwrap();
        set(&mut limits, needed - 1);
        assert_refused(&path, limits, &format!("Limits::{name}"));
    }
}

#[test]
fn deep_nesting_is_refused_in_every_format_that_is_read_as_a_tree() {
    let folder = Folder::new();
    let tags = "<a>".repeat(50_000);
    let lists = "[".repeat(50_000);
    for (name, text) in [("a.plist", &tags), ("a.tmx", &tags), ("a.fnt", &tags), ("a.irrmesh", &tags)] {
        assert_refused(&folder.write(name, text), Limits::default(), "Limits::nesting");
    }
    for name in ["a.gltf", "a.json"] {
        assert_refused(&folder.write(name, &lists), Limits::default(), "levels of nesting");
    }
    for (level, count, most) in
        [("[", 20, 10), ("[/*]*/", 50_000, 128), ("[//]\n", 50_000, 128), ("[//]\r", 50_000, 128)]
    {
        folder.write("build/src/settings.js", format!("x={{a:{}", level.repeat(count)));
        let mut limits = Limits::default();
        limits.nesting = most;
        assert_refused(&folder.path("build"), limits, "Limits::nesting");
    }
}

#[test]
fn compressed_and_instanced_gltf_is_refused_before_it_is_expanded() {
    let mut meshopt = meshopt_quad(1);
    meshopt.json["bufferViews"][1]["extensions"]["KHR_meshopt_compression"]["count"] = 1_000_000_000.into();
    let [many_points, many_triangles] = [0, 1].map(|accessor| {
        let mut draco = draco_quad();
        draco.json["accessors"][accessor]["count"] = 2_000_000_000.into();
        draco
    });
    let mut instanced = Gltf::new(&[0.0; 9000]);
    let attributes = json!({"TRANSLATION": instanced.floats("VEC3", &[0.0; 9000])});
    instanced.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    for gltf in [meshopt, many_points, many_triangles, instanced] {
        assert_refused(&Folder::new().write("a.glb", gltf.binary()), Limits::default(), "Limits::unpacked_bytes");
    }
}

#[test]
fn particles_that_die_at_once_count_for_each_birth_in_a_frame() {
    let folder = Folder::new();
    let scene = r#"<irr_scene><node type="particleSystem"><attributes><enum name="Emitter" value="Point"/>
        <int name="MaxParticlesPerSecond" value="100000000"/><int name="MinLifeTime" value="0"/>
        <int name="MaxLifeTime" value="0"/></attributes></node></irr_scene>"#;
    for path in [folder.write("a.irr", scene), folder.write("a.plist", emitter_plist(2_000_000, 0.0))] {
        assert_refused(&path, Limits::default(), "Limits::generated_triangles");
    }
    load(&folder.write("a.plist", emitter_plist(2_000_000, 1.0)), Limits::default()).unwrap();
}

#[test]
fn the_emitters_of_a_prefab_count_together() {
    let component = json!([{ "__type__": "cc.ParticleSystem", "totalParticles": 30 }]);
    let emitter = node("sparks", json!({}), component, json!([]));
    let folder = project_of(node("top", json!({}), json!([]), json!([emitter, emitter])));
    load(&folder.path("game"), limits(|limits| limits.generated_triangles = 120)).unwrap();
    assert_refused(&folder.path("game"), limits(|limits| limits.generated_triangles = 119), "generated_triangles");
}

#[test]
fn a_map_pays_for_each_use_of_a_tile_set_or_a_template() {
    let folder = Folder::new();
    let padding = " ".repeat(1000);
    folder.write("a.tsx", format!(r#"<tileset tilewidth="1" tileheight="1">{padding}</tileset>"#));
    folder.write("a.tx", format!("<template><object/>{padding}</template>"));
    let uses = [r#"<tileset firstgid="1" source="a.tsx"/>"#, r#"<objectgroup><object template="a.tx"/></objectgroup>"#];
    for one in uses {
        let map =
            |count| format!(r#"<map width="1" height="1" tilewidth="1" tileheight="1">{}</map>"#, one.repeat(count));
        let limits = limits(|limits| limits.unpacked_bytes = 10_000);
        load(&folder.write("a.tmx", map(9)), limits).unwrap();
        assert_refused(&folder.write("a.tmx", map(10)), limits, "Limits::unpacked_bytes");
    }
}

#[test]
fn what_multiplies_by_referring_to_itself_is_refused_before_any_of_it_is_made() {
    let folder = empty_project();
    for number in 1..=12 {
        let stub = |id| json!({ "_prefab": { "root": { "__id__": id }, "sync": true, "asset": { "__uuid__": uuid(number + 1) } } });
        let ids = if number < 12 { 1..5 } else { 0..0 };
        let children: Vec<_> = ids.clone().map(|id| json!({ "__id__": id })).collect();
        let top = json!({ "__type__": "cc.Prefab", "data": { "_children": children } });
        add_asset(&folder, &format!("{number}.prefab"), number, [top].into_iter().chain(ids.map(stub)).collect());
    }
    assert_refused(&folder.path("game"), limits(|limits| limits.unpacked_bytes = u64::MAX), "Limits::nodes");
    assert_refused(&folder.path("game"), limits(|limits| limits.nodes = u64::MAX), "Limits::unpacked_bytes");

    // Each array holds the next one twice.
    let arrays = (1..=60).flat_map(|next| [0xA2, next, next]).chain([9]);
    let offsets = (0..=60).map(|number| 8 + 3 * number);
    let trailer = [0x0101, 61, 0, 189].map(u64::to_be_bytes);
    let plist: Vec<u8> = b"bplist00".iter().copied().chain(arrays).chain(offsets).chain(trailer.concat()).collect();
    assert_refused(&folder.write("a.plist", plist), Limits::default(), "Limits::unpacked_bytes");
}

#[test]
fn further_copies_of_a_mesh_in_a_scene_count_as_generated() {
    let folder = Folder::new();
    let limits = limits(|limits| limits.generated_triangles = 2);
    folder.write("a.obj", TRIANGLE_OBJ);
    for kind in ["octree", "waterSurface"] {
        let node =
            format!(r#"<node type="{kind}"><attributes><string name="Mesh" value="a.obj"/></attributes></node>"#);
        let scene = |count| folder.write("a.irr", format!("<irr_scene>{}</irr_scene>", node.repeat(count)));
        load(&scene(3), limits).unwrap();
        assert_refused(&scene(4), limits, "Limits::generated_triangles");
    }
}

#[test]
fn a_tiny_picture_that_claims_to_be_huge_is_refused_by_its_bytes() {
    let folder = Folder::new();
    let gif = b"GIF89a\0\x40\0\x40\x80\0\0\0\0\0\xFF\xFF\xFF,\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0;";
    assert_refused(&folder.write("a.gif", gif), Limits::default(), "Limits::image_bytes");

    image::DynamicImage::new_rgba16(4, 4).save(folder.path("a.png")).unwrap();
    load(&folder.path("a.png"), limits(|limits| limits.image_bytes = 128)).unwrap();
    assert_refused(&folder.path("a.png"), limits(|limits| limits.image_bytes = 127), "Limits::image_bytes");
}
