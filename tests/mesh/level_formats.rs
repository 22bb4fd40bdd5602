//! Quake 3 levels and Irrlicht's own mesh files.

use marshlight::io::Limits;

use crate::support::damage::*;
use crate::support::meshes::{left_out, texture_name};
use crate::support::zip::zip;
use crate::support::*;

const ENTITIES: &str = "{\"classname\" \"start\"\r\n\"origin\" \"1 2 3\" \"Angle\" \"180\" \"team\" \"a {b}\"}\0";
const LIGHTMAP_M4: MaterialType = MaterialType::Lightmap { gain: 4, shaded: false };

#[derive(Clone, Copy)]
enum Face {
    /// With its texture and its lightmap.
    Triangle(i32, i32),
    Patch,
    Flare,
}

/// All faces share nine vertices: a grid of 3 by 3, 16 apart, whose middle is raised by 16. Lightmaps are gray.
fn level(textures: &[(&str, i32)], faces: &[Face], lightmaps: &[u8]) -> Vec<u8> {
    let words = |words: &[i32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let mut lumps = vec![Vec::new(); 17];
    lumps[0] = ENTITIES.into();
    for (name, flags) in textures {
        lumps[1].extend(name.bytes().chain([0; 64]).take(64).chain(words(&[*flags, 0])));
    }
    lumps[7] = words(&[0, 0, 0, 0, 0, 0, 0, faces.len() as i32, 0, 0]);
    for point in 0..9 {
        let u = (point % 3) as f32 / 2.0;
        let v = (point / 3) as f32 / 2.0;
        let height = if point == 4 { 16.0 } else { 0.0 };
        let numbers = [32.0 * u, 32.0 * v, height, u, v, u, v, 0.0, 0.0, 1.0];
        lumps[10].extend(numbers.into_iter().flat_map(f32::to_le_bytes).chain([10, 20, 100, 255]));
    }
    lumps[11] = words(&[0, 6, 2]);
    for face in faces {
        let (texture, face_type, lightmap) = match *face {
            Face::Triangle(texture, lightmap) => (texture, 1, lightmap),
            Face::Patch => (0, 2, -1),
            Face::Flare => (0, 4, -1),
        };
        lumps[13].extend(words(&[&[texture, -1, face_type, 0, 9, 0, 3, lightmap][..], &[0; 16], &[3, 3]].concat()));
    }
    lumps[14] = lightmaps.iter().flat_map(|&gray| vec![gray; 128 * 128 * 3]).collect();
    let mut file = b"IBSP\x2e\0\0\0".to_vec();
    let mut offset = 144;
    for lump in &lumps {
        file.extend(words(&[offset, lump.len() as i32]));
        offset += lump.len() as i32;
    }
    [file, lumps.concat()].concat()
}

fn load(name: &str, bytes: impl AsRef<[u8]>) -> Result<Handle<Mesh>> {
    null_device().1.mesh(Folder::new().write(name, bytes))
}

#[test]
fn a_level_has_y_up_and_bright_vertices_and_no_sky_or_flares() {
    let faces = [Face::Triangle(0, -1), Face::Triangle(1, -1), Face::Flare];
    let (mesh, warnings) = with_warnings(|| load("a.BSP", level(&[("wall", 0), ("sky", 4)], &faces, &[])).unwrap());
    assert_eq!(left_out(&warnings[..1], "a.BSP"), "flares; the sky");
    let [buffer] = mesh.buffers() else { panic!("{mesh:?}") };
    let corners: Vec<_> = buffer.geometry().triangles().flatten().collect();
    let places: Vec<[f32; 3]> = corners.iter().map(|corner| corner.position.into()).collect();
    assert_eq!(places, [[0.0; 3], [0.0, 0.0, 32.0], [32.0, 0.0, 0.0]]);
    assert_eq!((corners[1].normal, corners[1].uv), (Vec3::unit_y(), vec2(0.0, 1.0)));
    assert_eq!(corners[1].color.to_rgba8(), [40, 80, 255, 255]);
    assert!(!buffer.material().lighting && buffer.material().material_type == MaterialType::Solid);
}

#[test]
fn a_patch_is_curved_and_counts_against_the_limit() {
    let bytes = level(&[("wall", 0)], &[Face::Patch, Face::Patch], &[]);
    let mesh = load("a.bsp", &bytes).unwrap();
    assert_eq!((mesh.triangle_count(), mesh.bounds().max()), (256, vec3(32.0, 4.0, 32.0)));
    let mut triangles = mesh.buffers()[0].geometry().triangles();
    assert!(triangles.all(|[a, b, c]| (b.position - a.position).cross(c.position - a.position).y > 0.0));

    let (device, scene) = null_device();
    let mut limits = Limits::default();
    limits.generated_triangles = 255;
    device.file_system().set_limits(limits);
    assert_eq!(scene.mesh(Folder::new().write("a.bsp", bytes)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn each_face_is_lit_by_its_own_lightmap_of_one_shared_picture() {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let grays = [10, 20, 30, 40, 50];
    folder.write_image("textures/wall.tga", Color::WHITE);
    for (lightmap, gray) in (0..).zip(grays) {
        let bytes = level(&[("textures/wall", 0)], &[Face::Triangle(0, lightmap)], &grays);
        let node = scene.add_mesh(&scene.mesh(folder.write(&format!("maps/{lightmap}.bsp"), bytes)).unwrap());
        node.set_rotation([-90.0, 0.0, 0.0]);
        for (x, y) in [(0, 0), (10, 10), (29, 0)] {
            assert_color(color_at(&device, x, y), [gray * 4; 3]);
        }
        node.remove();
    }
    let faces = [Face::Triangle(0, 0), Face::Triangle(0, 4), Face::Triangle(0, -1), Face::Triangle(0, 5)];
    let (mesh, warnings) = with_warnings(|| load("a.bsp", level(&[("gone", 0)], &faces, &grays)).unwrap());
    let parts = mesh.buffers().iter().map(|it| (it.material().material_type, it.geometry().triangles().len()));
    assert_eq!(parts.collect::<Vec<_>>(), [(MaterialType::Solid, 2), (LIGHTMAP_M4, 2)]);
    assert!(warnings.len() == 1 && warnings[0].contains("gone.jpg"), "{warnings:?}");
}

#[test]
fn shader_scripts_give_a_still_picture_and_its_blending() {
    let script =
        "// fx/none {\r\nFX\\Flame\r\n{\r\ncull none\r\n{ animMap 10 art/a.tga art/b.tga\r\nblendFunc GL_ONE GL_ONE }}
        /* fx/grate { } */ fx/grate { { map art/b.tga\n alphaFunc GE128 } { map $lightmap\n blendFunc filter } }
        fx/lamp { { map $lightmap } { map art/a.tga\n tcGen environment } { map art/b.tga\n blendFunc filter } }
        fx/glass { { map art/a.tga\n blendFunc blend } }
        fx/fog { surfaceparm fog } } fx/unfinished { {";
    let names = ["fx/flame", "fx/grate", "fx/lamp", "fx/glass", "fx/fog"].map(|name| (name, 0));
    let bytes = level(&names, &[0, 1, 2, 3, 4].map(|texture| Face::Triangle(texture, 0)), &[64]);
    let folder = Folder::new();
    let (device, scene) = null_device();
    let [a, b] = ["a.jpg", "b.tga"].map(|name| std::fs::read(folder.write_image(name, Color::WHITE)).unwrap());
    let art = zip(&[("Scripts/FX.Shader", script.as_bytes()), ("ART/a.jpg", &a), ("art/b.tga", &b)]);
    for (name, archive) in [("map.pk3", zip(&[("maps/a.bsp", &bytes)])), ("art.pk3", art)] {
        device.file_system().add_archive(folder.write(name, archive)).unwrap();
    }
    let (mesh, warnings) = with_warnings(|| scene.mesh("maps/a.bsp").unwrap());
    let surfaces =
        mesh.buffers().iter().map(MeshBuffer::material).map(|it| (texture_name(it), it.material_type, it.culling));
    let expected = [
        ("a.jpg", MaterialType::Additive, Culling::None),
        ("b.tga", MaterialType::AlphaTest, Culling::Back),
        ("b.tga", LIGHTMAP_M4, Culling::Back),
        ("a.jpg", MaterialType::Alpha, Culling::Back),
        ("", MaterialType::Solid, Culling::Both),
    ];
    assert_eq!(surfaces.collect::<Vec<_>>(), expected);
    let unshown = "all pictures of a shader but one; fog; the movement of shaders; \
        the scaling, tinting and reflection of shaders' stages";
    assert_eq!(left_out(&warnings, "a.bsp"), unshown);
    assert_eq!(mesh.buffers()[0].geometry().vertices()[0].color, Color::WHITE);
}

const IRRMESH: &str = r#"<mesh><buffer><material><enum name="Type" value="lightmap_light_m2"/>
<texture name="Texture2" value="b.png"/><enum name="TextureWrap2" value="texture_clamp_mirror"/></material>
<vertices type="2tcoords" vertexCount="3">
0 0 0 0 0 -1 80ff0000 0 0 0 0
0 1 0 0 0 -1 ffffffff 0 1 .5 .25
1 0 0 0 0 -1 ffffffff 1 0 0 0
</vertices><indices indexCount="3">0 1 2</indices></buffer></mesh>"#;

#[test]
fn an_irrmesh_reads_alike_in_every_encoding() {
    let marked = format!("\u{feff}{}", IRRMESH.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let utf32 = marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
    for bytes in [IRRMESH.into(), utf16, utf32, marked.into_bytes()] {
        let mesh = load("a.IrrMesh", bytes).unwrap();
        let material = mesh.buffers()[0].material();
        let vertices = mesh.buffers()[0].geometry().vertices();
        let second = Vertex::new([0.0, 1.0, 0.0]).with_normal([0.0, 0.0, -1.0]).with_uv([0.0, 1.0]);
        assert_eq!((vertices[0].color.to_rgba8(), vertices[1]), ([255, 0, 0, 128], second.with_second_uv([0.5, 0.25])));
        assert_eq!(material.material_type, MaterialType::Lightmap { gain: 2, shaded: true });
        assert_eq!(material.second_texture.as_ref().unwrap().name(), "b.png");
        assert_eq!((material.sampler.wrap_v, material.second_sampler.wrap_v), (Wrap::Repeat, Wrap::Mirror));
    }
}

#[test]
fn an_irrmesh_may_hold_tangents() {
    let text = r#"<mesh><buffer><vertices type="standard" vertexCount="1">0 0 0 0 0 1 0 3 4</vertices></buffer>
        <buffer><vertices type="tangents" vertexCount="1">0 0 0 0 0 1 0 0 0 1 0 0 0 -1 0</vertices></buffer></mesh>"#;
    let mesh = load("a.irrmesh", text).unwrap();
    let tangents = mesh.buffers().iter().map(|buffer| buffer.geometry().vertices()[0].tangent.into());
    assert_eq!(tangents.collect::<Vec<[f32; 4]>>(), [[0.0; 4], [1.0, 0.0, 0.0, -1.0]]);
}

#[test]
fn an_irrmesh_fails_at_the_line_of_its_fault() {
    let faults = [
        (".25", "x", 5),
        (">0 1 2", ">0 1 3", 7),
        ("vertexCount=\"3", "vertexCount=\"4000000000", 7),
        ("indexCount=\"3", "indexCount=\"3000000000", 7),
        ("2tcoords", "other", 3),
    ];
    let folder = Folder::new();
    let (_device, scene) = null_device();
    for (good, bad, line) in faults {
        let path = folder.write("a.irrmesh", IRRMESH.replace(good, bad));
        let spent = allocation_counter::measure(|| {
            assert_eq!(scene.mesh(&path).unwrap_err().place(), Some(Place::Line(line)), "{bad}");
        });
        assert!(spent.bytes_max < 100_000);
    }
}

#[test]
fn a_damaged_file_loads_or_fails_with_its_name_and_place() {
    let bsp = level(&[("wall", 0)], &[Face::Triangle(0, -1), Face::Patch], &[]);
    for (name, whole) in [("a.bsp", &bsp[..]), ("a.irrmesh", IRRMESH.as_bytes())] {
        let (_device, scene) = null_device();
        assert!(load_errors(&scene, name, 300_000, truncations(whole)).iter().all(Option::is_some), "{name}");
        load_errors(&scene, name, 300_000, bit_flips(whole).chain(huge_counts(whole)));
    }
}
