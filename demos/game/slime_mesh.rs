//! The slime's mesh, built from spheres. It rests on its origin, has a radius of 1, and faces +Z.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{GOLD, INK};

/// Builds the mesh. Its first material is the body's, which each node gives its own colour.
pub fn slime_mesh(is_crowned: bool) -> Result<Handle<Mesh>> {
    let large_sphere = Mesh::sphere(1.0, 20, 14);
    let small_sphere = Mesh::sphere(1.0, 12, 8);
    let sphere = large_sphere.buffers()[0].geometry();
    let mut vertices = sphere.vertices().to_vec();
    for Vertex { position, .. } in &mut vertices {
        // Flatten the sphere's lower half, and draw its top to a tip.
        position.y =
            0.55 + if position.y < 0.0 { 0.55 * position.y } else { 0.9 * position.y + 0.3 * position.y.powi(16) };
    }
    let body = Mesh::new([MeshBuffer::new(&sphere.with_vertices(vertices)?, Material::lit())]);

    let mut buffers = Vec::new();
    let mut add = |shape: &Mesh, position: [f32; 3], scale: [f32; 3], material: Material| {
        let matrix =
            Mat4::from_translation(position.into()) * Mat4::from_nonuniform_scale(scale[0], scale[1], scale[2]);
        buffers.push(MeshBuffer::new(shape.transformed(matrix).buffers()[0].geometry(), material));
    };
    let plain = |color| Material::unlit().with_color(color).with_casts_shadows(false);
    add(&body, [0.0; 3], [1.0; 3], Material::lit().with_specular(Color::WHITE, 40.0));
    // An inverted hull: the back faces of a larger copy show as an outline, like the knight's.
    add(&body, [0.0, -0.02, 0.0], [1.06; 3], plain(INK).with_culling(Culling::Front));
    // Each eye has a rim, a white, a pupil and a highlight.
    for x in [-0.33, 0.33] {
        add(&small_sphere, [x, 0.92, 0.8], [0.26, 0.3, 0.17], plain(INK));
        add(&small_sphere, [x, 0.93, 0.84], [0.23, 0.27, 0.17], plain(Color::WHITE));
        add(&small_sphere, [x * 0.92, 0.95, 0.96], [0.14, 0.18, 0.08], plain(INK));
        add(&small_sphere, [x * 0.92 + 0.05, 1.03, 1.02], [0.05; 3], plain(Color::WHITE));
    }
    // The mouth and the tongue.
    add(&small_sphere, [0.0, 0.54, 0.95], [0.2, 0.12, 0.08], plain(INK));
    add(&small_sphere, [0.0, 0.51, 1.0], [0.12, 0.06, 0.05], plain(Color::rgb8(255, 127, 159)));
    if is_crowned {
        let gold = Material::lit().with_color(GOLD).with_emissive(GOLD * 0.35);
        add(&Mesh::cylinder(0.48, 0.3, 12), [0.0, 1.35, 0.0], [1.0; 3], gold.clone());
        for point in 0..6u8 {
            let (sin, cos) = (f32::from(point) * 60.0).to_radians().sin_cos();
            add(&Mesh::cone(0.15, 0.4, 6), [sin * 0.34, 1.65, cos * 0.34], [1.0; 3], gold.clone());
        }
    }
    Ok(Mesh::new(buffers))
}
