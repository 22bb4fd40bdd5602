//! OBJ and MTL files, clean and as people really save them.

use crate::support::*;

const QUAD: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nvn 0 0 1\nf 1/1/1 2/2/1 3/2/1 4/1/1\n";

fn load(folder: &Folder, text: impl AsRef<[u8]>) -> Result<Handle<Mesh>> {
    null_device().1.mesh(folder.write("model.obj", text))
}

fn corners(text: impl AsRef<[u8]>) -> Vec<Vertex> {
    crate::support::corners(&load(&Folder::new(), text).unwrap())
}

#[test]
fn x_is_mirrored_v_is_flipped_and_a_quad_is_a_reversed_fan() {
    let corners = corners(QUAD);
    let places: Vec<[f32; 2]> = corners.iter().map(|corner| corner.position.truncate().into()).collect();
    assert_eq!(places, [[-2.0, 1.0], [-2.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-2.0, 1.0], [0.0, 0.0]]);
    assert_eq!(
        (corners[0].uv, corners[0].normal, corners[0].color),
        (vec2(1.0, 0.75), Vec3::unit_z(), Color::gray(0.8))
    );
}

#[test]
fn untidy_spellings_read_like_the_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{QUAD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        QUAD.replace('\n', "\r\n").into_bytes(),
        QUAD.replace('\n', "\r").into_bytes(),
        QUAD.replace(' ', "\t").into_bytes(),
        QUAD.replace(' ', "  ").replace('\n', " # note\n\n").into_bytes(),
        QUAD.replace(' ', " \\\n").into_bytes(),
        QUAD.to_uppercase().trim_end().into(),
        QUAD.replace("vt 0 0", "vt 0").replace("v 2 1 0", "v +2. 1e0 .0 1").into_bytes(),
        QUAD.replace("vn 0 0 1", "vn -1.#IND00 -nan(ind) 1 # no area").into_bytes(),
        QUAD.replace("1/1/1 2/2/1", "-4/-2/-1 -3/-1/-1").into_bytes(),
        [b"\xEF\xBB\xBF", QUAD.as_bytes()].concat(),
        [b"# caf\xE9\no thing\nl 1 2\n", QUAD.as_bytes()].concat(),
        utf16,
    ];
    for text in spellings.iter() {
        assert_eq!(corners(text), corners(QUAD), "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn faces_of_different_forms_keep_their_own_coordinates() {
    let corners = corners(format!("{QUAD}f 1 2 3\nf 1//1 2//1 3//1\nf 1/2 2/2 3/2\n"));
    let uvs: Vec<[f32; 2]> = corners.iter().step_by(3).skip(2).map(|corner| corner.uv.into()).collect();
    assert_eq!(uvs, [[0.0, 0.0], [0.0, 0.0], [1.0, 0.75]]);
    assert!(corners.iter().all(|corner| corner.normal == Vec3::unit_z()));
}

#[test]
fn missing_normals_are_flat_or_smooth_as_the_file_says() {
    let roof = |smoothing| {
        corners(format!("v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns {smoothing}\nf 1 2 3\nf 1 4 2\n"))[2].normal
    };
    assert_near(roof("1"), [0.0, 1.0, 0.0]);
    assert_near(roof("off"), vec3(-1.0, 1.0, 0.0).normalize());
}

#[test]
fn a_long_file_is_read_whole_and_its_errors_have_the_right_line() {
    let rows = (0..30_000).map(|row| {
        format!("v {row} 0 0\nv {row} 1 0\nv {row} 0 1{}\nf -3 -2 -1\n", if row % 9000 == 0 { " #" } else { "" })
    });
    let text: String = rows.collect();
    assert!(corners(&text).iter().zip(0..).all(|(corner, index)| corner.position.x == -(index / 3) as f32));
    assert_eq!(load(&Folder::new(), text + "f 1 2 90001\n").unwrap_err().place(), Some(Place::Line(120_001)));
}

#[test]
fn materials_survive_spaces_options_tabs_and_single_numbers() -> Result<()> {
    let folder = Folder::new();
    folder.write_image("maps/old brick.png", Color::RED);
    let library = b"# \xE9\nnewmtl\tpale glass\nKd 0.5\nd 0.25\nNs 500\n\nnewmtl wall\nmap_Kd -s 2 2 1 Maps\\Old Brick.png -clamp on\n";
    folder.write("my things.mtl", library);
    let text = format!("mtllib my things.mtl\nusemtl pale glass\n{TRIANGLE_OBJ}usemtl\twall\nf 3 2 1\n");
    let (mesh, warnings) = with_warnings(|| load(&folder, text));
    let mesh = mesh?;
    let glass = mesh.buffers()[0].material();
    let wall = mesh.buffers()[1].material();
    assert_eq!(
        (glass.diffuse, glass.shininess, glass.material_type),
        (Color::gray(0.5).with_alpha(0.25), 64.0, MaterialType::VertexAlpha)
    );
    assert_eq!((wall.texture.as_ref().unwrap().size(), warnings), ((4, 4), vec![]));
    Ok(())
}

#[test]
fn a_missing_library_or_texture_is_a_warning_that_names_it() {
    let folder = Folder::new();
    folder.write("there.mtl", "newmtl a\nmap_Kd lost.png\n");
    for (library, missing) in [("gone.mtl", "gone.mtl"), ("there.mtl", "lost.png")] {
        let (mesh, warnings) =
            with_warnings(|| load(&folder, format!("mtllib {library}\nusemtl a\n{TRIANGLE_OBJ}")).unwrap());
        assert_eq!((mesh.triangle_count(), mesh.buffers()[0].material().diffuse), (1, Color::gray(0.8)));
        assert!(warnings.len() == 1 && warnings[0].contains(missing), "{warnings:?}");
    }
}

#[test]
fn a_fault_is_reported_with_file_line_and_cause() {
    let folder = Folder::new();
    folder.write("bad.mtl", "newmtl a\nKd 1 x 1\n");
    let faults = [
        ("f 1 2 4", "model.obj, line 5: a face uses vertex 4, but only 3 come before it"),
        ("f 1 2 0", "model.obj, line 5: a face uses vertex 0, but only 3 come before it"),
        ("f 1 2", "model.obj, line 5: a face has 2 of the 3 corners that it needs"),
        ("v 1 2", "model.obj, line 5: `v` has 2 of the 3 numbers that it needs"),
        ("v 1 nan 2", "model.obj, line 5: `v` has \"nan\", which is not a finite number"),
        ("v 0 0 1.#INF00", "model.obj, line 5: `v` has \"1.#INF00\", which is not a finite number"),
        ("mtllib bad.mtl", "bad.mtl, line 2: `Kd` has \"x\", which is not a finite number"),
    ];
    for (line, message) in faults {
        let error = load(&folder, format!("{TRIANGLE_OBJ}{line}\n")).unwrap_err();
        assert!(error.to_string().ends_with(message), "{error}");
    }
}

#[test]
fn a_file_cut_or_damaged_anywhere_loads_or_names_itself() {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let damaged = (0..QUAD.len()).flat_map(|at| {
        ["/", "-", "\0", "\\\n", "\u{a0}", "99999999999999999999"].map(|junk| [&QUAD[..at], junk, &QUAD[at..]].concat())
    });
    for text in damaged.chain((0..QUAD.len()).map(|at| QUAD[..at].to_owned())) {
        scene.mesh_cache().clear();
        let path = folder.write("model.obj", &text);
        match scene.mesh(&path) {
            Ok(mesh) => assert!(mesh.triangle_count() > 0),
            Err(error) => assert!(
                error.file() == Some(&path) && (error.place().is_some() || error.cause().contains("no face")),
                "{error}"
            ),
        }
    }
}

#[test]
fn equal_corners_are_one_vertex_however_they_are_spelled() {
    let mesh = crate::support::meshes::load(
        "welded.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nvn 0 0 1\n\
         f 1/1/1 2/1/1 3/1/1\nf -3/-2/-1 00000002/1/1 3/2/1\nv 1 1 0\nF +1/1/1 000000002/1/1 -1/1/1 -2/-1/1\n\
         g other\nf 3/2/1 2/1/1 4/1/1\n",
    );
    let [first, other] = [0, 1].map(|index| mesh.buffers()[index].geometry());
    assert_eq!((first.vertices().len(), first.indices().len()), (5, 12));
    assert_eq!(first.indices()[..6], [2, 1, 0, 3, 1, 0]);
    let positions: Vec<_> = other.vertices().iter().map(|vertex| vertex.position).collect();
    assert_eq!(positions, [vec3(0.0, 1.0, 0.0), vec3(-1.0, 0.0, 0.0), vec3(-1.0, 1.0, 0.0)]);
}
