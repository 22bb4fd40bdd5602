//! Tiny files of the mesh formats, built byte by byte. Each holds the same triangle.

/// The triangle in the engine's space. It faces -Z.
pub const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.5], [0.0, 1.0, 0.5], [1.0, 0.0, 0.5]];

/// The texture coordinates of those corners, in the formats that have any.
pub const UVS: [[f32; 2]; 3] = [[0.125, 0.875], [0.125, 0.375], [0.625, 0.875]];

/// A file name and its content.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("sample.md2", md2(&["fly1", "fly2"])),
        ("sample.md3", md3()),
        ("sample.b3d", b3d(&[("skin.png", 1)], 1.0, 0)),
        ("sample.ms3d", ms3d(1.0, &[])),
        ("sample.3ds", three_ds(&[])),
        ("text.ply", text_ply().into()),
        ("little.ply", binary_ply(false)),
        ("big.ply", binary_ply(true)),
        ("text.stl", TEXT_STL.into()),
        ("binary.stl", binary_stl()),
    ]
}

/// How far along +X a sample's triangle has moved by its last frame, with its joint "bone" if it is not an MD2.
pub fn travel(name: &str) -> Option<f32> {
    match name.rsplit('.').next()? {
        "md2" | "b3d" | "ms3d" => Some(1000.0),
        // Its coordinates end at 512.
        "md3" => Some(500.0),
        _ => None,
    }
}

pub fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn shorts(numbers: &[i16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn padded(text: &str, length: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(length).collect()
}

/// An MD2 file with frames of these names. The triangle has moved in the last one.
pub fn md2(frames: &[&str]) -> Vec<u8> {
    let count = frames.len() as i32;
    let header = ints(&[8, 4, 4, 52, 0, 3, 3, 1, 0, count, 68, 68, 80, 92, 92 + 52 * count, 92 + 52 * count]);
    let mut file = [b"IDP2".into(), header, shorts(&[0, 3, 0, 1, 2, 3]), shorts(&[0, 1, 2, 0, 1, 2])].concat();
    for (index, name) in frames.iter().enumerate() {
        file.extend(floats(&[0.5, 1.0, 0.25, if index + 1 == frames.len() { 1000.0 } else { 0.0 }, 0.5, 0.0]));
        file.extend(padded(name, 16));
        file.extend([0, 0, 0, 0, 0, 0, 4, 0, 2, 0, 0, 0]);
    }
    file
}

/// An MD3 file, whose tag also makes a quarter turn, from +X to +Z.
fn md3() -> Vec<u8> {
    let header = [b"IDP3".into(), ints(&[15]), padded("", 64), ints(&[0, 2, 1, 1, 0, 108, 220, 444, 704])];
    let tags = [
        [padded("bone", 64), floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])].concat(),
        [padded("bone", 64), floats(&[500.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0])].concat(),
    ];
    let normal = i16::from_le_bytes([64, 191]);
    let shape = |x: i16| shorts(&[x, 32, 0, normal, x, 32, 64, normal, x + 64, 32, 0, normal]);
    let surface = [
        [b"IDP3".into(), padded("body", 64), ints(&[0, 2, 1, 3, 1, 108, 120, 188, 212, 260])].concat(),
        [ints(&[0, 1, 2]), padded("models/skin.tga", 68), floats(UVS.as_flattened())].concat(),
        [shape(0), shape(500 * 64)].concat(),
    ];
    [header.concat(), vec![0; 112], tags.concat(), surface.concat()].concat()
}

pub fn b3d_chunk(kind: &str, content: &[Vec<u8>]) -> Vec<u8> {
    [kind.into(), ints(&[content.concat().len() as i32]), content.concat()].concat()
}

pub fn b3d_node(name: &str, z: f32, children: &[Vec<u8>]) -> Vec<u8> {
    let pose = floats(&[0.0, 0.0, z, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    b3d_chunk("NODE", &[padded(name, name.len() + 1), pose, children.concat()])
}

/// The triangle at z = 0, with no normals, and second texture coordinates of (0.25, 0.75).
pub fn b3d_mesh(brush: i32) -> Vec<u8> {
    let vertices = CORNERS.iter().zip(UVS).flat_map(|(&[x, y, _], [u, v])| floats(&[x, y, 0.0, u, v, 0.25, 0.75]));
    let vertices = b3d_chunk("VRTS", &[ints(&[0, 2, 2]), vertices.collect()]);
    b3d_chunk("MESH", &[ints(&[brush]), vertices, b3d_chunk("TRIS", &[ints(&[-1, 0, 1, 2])])])
}

pub fn b3d_flight() -> Vec<u8> {
    b3d_chunk("KEYS", &[ints(&[1, 1]), floats(&[0.0; 3]), ints(&[11]), floats(&[1000.0, 0.0, 0.0])])
}

/// A B3D file with one orange brush, of these textures and their flags.
pub fn b3d(textures: &[(&str, i32)], opacity: f32, effects: i32) -> Vec<u8> {
    let texture = |&(path, flags): &(&str, i32)| {
        [padded(path, path.len() + 1), ints(&[flags, 2]), floats(&[0.0, 0.0, 1.0, 1.0, 0.0])].concat()
    };
    let layers: Vec<i32> = (0..textures.len() as i32).collect();
    let paint = [padded("paint", 6), floats(&[1.0, 0.2, 0.0, opacity, 0.0]), ints(&[1, effects]), ints(&layers)];
    let weights = [0, 1, 2].map(|vertex| [ints(&[vertex]), floats(&[1.0])].concat());
    let bone = b3d_node("bone", 0.0, &[b3d_chunk("BONE", &weights), b3d_flight()]);
    let content = [
        ints(&[1]),
        b3d_chunk("TEXS", &textures.iter().map(texture).collect::<Vec<_>>()),
        b3d_chunk("BRUS", &[ints(&[layers.len() as i32]), paint.concat()]),
        b3d_node("root", 0.5, &[b3d_mesh(0), b3d_chunk("ANIM", &[ints(&[0, 10]), floats(&[10.0])]), bone]),
    ];
    b3d_chunk("BB3D", &content)
}

/// Joint 0, "bone", comes before its parent, and at rest is turned a quarter about Z. `tail` follows the joints.
pub fn ms3d(opacity: f32, tail: &[u8]) -> Vec<u8> {
    let points = CORNERS.map(|[x, y, z]| [vec![0], floats(&[x, y, -z]), vec![0, 1]].concat());
    let uvs = [0, 1].map(|axis| [2, 1, 0].map(|corner| UVS[corner][axis]));
    let triangle = [shorts(&[0, 2, 1, 0]), floats(&[0.0, 0.0, 1.0].repeat(3)), floats(uvs.as_flattened()), vec![1, 0]];
    let colors = floats(&[0.2, 0.2, 0.2, 1.0, 1.0, 0.2, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
    let material = [padded("paint", 32), colors, floats(&[20.0, opacity]), vec![0], padded(".\\skin.png", 256)];
    let joint = |name, parent, turn, keys| {
        let pose = floats(&[0.0, 0.0, turn, 0.0, 0.0, 0.0]);
        [vec![0], padded(name, 32), padded(parent, 32), pose, shorts(&[0, keys])].concat()
    };
    let keys = floats(&[0.1, 0.0, 0.0, 0.0, 1.1, 0.0, -1000.0, 0.0]);
    let sections = [
        [b"MS3D000000".into(), ints(&[4]), shorts(&[3]), points.concat(), shorts(&[1]), triangle.concat()].concat(),
        [shorts(&[1]), vec![0], padded("body", 32), shorts(&[1, 0]), vec![0]].concat(),
        [shorts(&[1]), material.concat(), floats(&[10.0, 0.0]), ints(&[11]), shorts(&[2])].concat(),
        [joint("bone", "root", std::f32::consts::FRAC_PI_2, 2), keys, joint("root", "", 0.0, 0)].concat(),
        tail.into(),
    ];
    sections.concat()
}

pub fn three_ds_chunk(id: u16, content: &[Vec<u8>]) -> Vec<u8> {
    [id.to_le_bytes().into(), ints(&[content.concat().len() as i32 + 6]), content.concat()].concat()
}

/// A 3DS file. Its orange material follows the object, and has these further chunks.
pub fn three_ds(options: &[Vec<u8>]) -> Vec<u8> {
    let chunk = three_ds_chunk;
    let group = chunk(0x4130, &[padded("paint", 6), shorts(&[1, 0])]);
    let mesh = [
        chunk(0x4110, &[shorts(&[3]), floats(CORNERS.map(|[x, y, z]| [x, z, y]).as_flattened())]),
        chunk(0x4120, &[shorts(&[1, 2, 1, 0, 7]), group]),
        chunk(0x4140, &[shorts(&[3]), floats(UVS.map(|[u, v]| [u, 1.0 - v]).as_flattened())]),
    ];
    let material = [
        chunk(0xA000, &[padded("paint", 6)]),
        chunk(0xA020, &[chunk(0x0011, &[vec![255, 51, 0]])]),
        chunk(0xA200, &[chunk(0xA300, &[padded("SKIN.PNG", 9)])]),
        options.concat(),
    ];
    let object = chunk(0x4000, &[padded("body", 5), chunk(0x4100, &mesh)]);
    chunk(0x4D4D, &[chunk(0x0002, &[ints(&[3])]), chunk(0x3D3D, &[object, chunk(0xAFFF, &material)])])
}

fn ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\ncomment a triangle\nelement vertex 3\nproperty float x\nproperty float y\n\
         property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty short unused\n\
         element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

pub fn text_ply() -> String {
    ply_header("ascii") + "0 0.5 0 255 51 0 7\n0 0.5 1 255 51 0 7\n1 0.5 0 255 51 0 7\n3 2 1 0\n"
}

fn binary_ply(big_endian: bool) -> Vec<u8> {
    let mut file = ply_header(if big_endian { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
    let word = if big_endian { u32::to_be_bytes } else { u32::to_le_bytes };
    for [x, y, z] in CORNERS {
        file.extend([x, z, y].map(f32::to_bits).map(word).as_flattened());
        file.extend([255, 51, 0, 7, 7]);
    }
    file.push(3);
    file.extend([2, 1, 0].map(word).as_flattened());
    file
}

pub const TEXT_STL: &str = "solid one facet\nfacet normal 0 0 0\nouter loop\n\
    vertex -1 0 0.5\nvertex 0 1 0.5\nvertex 0 0 5e-1\nendloop\nendfacet\nendsolid one facet\n";

fn binary_stl() -> Vec<u8> {
    let corners = floats(&[-1.0, 0.0, 0.5, 0.0, 1.0, 0.5, 0.0, 0.0, 0.5]);
    [padded("solid, though binary", 80), ints(&[1]), floats(&[f32::NAN; 3]), corners, shorts(&[0])].concat()
}
