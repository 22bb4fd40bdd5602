//! What glTF's materials and their extensions become.

use marshlight::video::{MapKind, Pbr, TextureMatrix, UvSet};
use serde_json::{Value, json};

use crate::support::gltf_samples::*;
use crate::support::meshes::*;
use crate::support::modern_samples::*;
use crate::support::*;

/// The quad in `material`. Texture n is the file `n.png`, for n up to 16.
fn quad_in(material: Value) -> Gltf {
    let mut gltf = plain_quad();
    gltf.json["images"] = (0..=16).map(|index| json!({"uri": format!("{index}.png")})).collect();
    gltf.json["textures"] = (0..=16).map(|index| json!({"source": index})).collect();
    gltf.json["materials"] = json!([material]);
    gltf.primitive()["material"] = 0.into();
    gltf
}

fn material_of(json: Value) -> Material {
    first_material(&load("a.gltf", quad_in(json).text())).clone()
}

fn pbr(material: &Material) -> &Pbr {
    material.pbr.as_ref().unwrap()
}

#[test]
fn no_material_and_an_empty_one_are_both_a_white_rough_metal() {
    let absent = first_material(&load("a.gltf", plain_quad().text())).clone();
    for material in [absent, material_of(json!({}))] {
        assert_eq!(pbr(&material), pbr(&Material::pbr(1.0, 1.0)));
        assert_eq!((material.color, material.material_type), (Color::WHITE, MaterialType::Solid));
    }
}

#[test]
fn each_factor_reaches_its_field_and_colours_become_srgb() {
    let material = material_of(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.2159, 0, 1], "metallicFactor": 0.1, "roughnessFactor": 0.2},
        "emissiveFactor": [0.2159, 0, 0],
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 3},
            "KHR_materials_ior": {"ior": 4},
            "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [0, 1, 0]},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.6, "clearcoatRoughnessFactor": 0.7},
            "KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.8},
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.9, "anisotropyRotation": std::f32::consts::PI},
            "KHR_materials_iridescence": {
                "iridescenceFactor": 0.11, "iridescenceIor": 12,
                "iridescenceThicknessMinimum": 13, "iridescenceThicknessMaximum": 14,
            },
            "KHR_materials_transmission": {"transmissionFactor": 0.15},
            "KHR_materials_volume": {"thicknessFactor": 16, "attenuationDistance": 17, "attenuationColor": [1, 0, 0]},
        },
    }));
    assert_eq!([material.color, material.emissive].map(Color::to_rgba8), [[255, 128, 0, 255], [128, 0, 0, 255]]);
    let it = pbr(&material);
    assert_eq!([it.metallic, it.roughness, it.emissive_strength, it.ior, it.specular], [0.1, 0.2, 3.0, 4.0, 0.5]);
    assert_eq!([it.clearcoat, it.clearcoat_roughness, it.sheen_roughness, it.anisotropy], [0.6, 0.7, 0.8, 0.9]);
    assert_eq!(
        [it.iridescence, it.iridescence_ior, it.iridescence_min_nm, it.iridescence_max_nm],
        [0.11, 12.0, 13.0, 14.0]
    );
    assert_eq!(
        [it.transmission, it.thickness, it.attenuation_distance, it.anisotropy_degrees],
        [0.15, 16.0, 17.0, 180.0]
    );
    let colors = [it.attenuation_color, it.specular_color, it.sheen_color].map(Color::to_rgba8);
    assert_eq!(colors, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn each_map_gets_its_own_texture_which_is_trilinear_by_default() {
    let map = |index: usize| json!({"index": index});
    let material = material_of(json!({
        "pbrMetallicRoughness": {"metallicRoughnessTexture": map(1), "baseColorTexture": map(16)},
        "normalTexture": {"index": 0, "scale": -2}, "emissiveTexture": map(2),
        "occlusionTexture": {"index": 3, "strength": 0.25},
        "extensions": {
            "KHR_materials_transmission": {"transmissionTexture": map(4)},
            "KHR_materials_volume": {"thicknessTexture": map(5)},
            "KHR_materials_clearcoat": {
                "clearcoatTexture": map(6), "clearcoatRoughnessTexture": map(7),
                "clearcoatNormalTexture": {"index": 8, "scale": 3},
            },
            "KHR_materials_sheen": {"sheenColorTexture": map(9), "sheenRoughnessTexture": map(10)},
            "KHR_materials_specular": {"specularTexture": map(11), "specularColorTexture": map(12)},
            "KHR_materials_anisotropy": {"anisotropyTexture": map(13)},
            "KHR_materials_iridescence": {"iridescenceTexture": map(14), "iridescenceThicknessTexture": map(15)},
        },
    }));
    let it = pbr(&material);
    for (index, &kind) in MapKind::ALL.iter().enumerate() {
        let map = it.map(kind).unwrap();
        assert_eq!((map.texture.name(), map.sampler.filter), (format!("{index}.png").as_str(), Filter::Trilinear));
    }
    assert_eq!((texture_name(&material), material.sampler.filter), ("16.png", Filter::Trilinear));
    assert_eq!([it.normal_scale, it.occlusion_strength, it.clearcoat_normal_scale], [-2.0, 0.25, 3.0]);
}

#[test]
fn alpha_modes_keep_the_files_alpha_and_cutoff() {
    let modes = [
        ("OPAQUE", MaterialType::Solid, 1.0, 0.0),
        ("MASK", MaterialType::Mask, 0.25, 0.1),
        ("BLEND", MaterialType::Alpha, 0.25, 0.0),
    ];
    for (mode, material_type, alpha, cutoff) in modes {
        let base = json!({"baseColorFactor": [1, 1, 1, 0.25], "baseColorTexture": {"index": 0}});
        let it = material_of(json!({"alphaMode": mode, "alphaCutoff": 0.1, "pbrMetallicRoughness": base}));
        assert_eq!((it.material_type, it.color.a, it.alpha_cutoff), (material_type, alpha, cutoff));
    }
}

/// Where the first corner reads the base colour's texture, and each other map.
fn sampled_points(mesh: &Mesh) -> Vec<Vec2> {
    let corner = corners(mesh)[0];
    let point = |set: UvSet, matrix: TextureMatrix| {
        let uv = if set == UvSet::First { corner.uv } else { corner.second_uv };
        let [u, v, origin] = matrix.columns();
        (origin + u * uv.x + v * uv.y).map(|number| (number * 1000.0).round() / 1000.0)
    };
    let material = first_material(mesh);
    let others = pbr(material).maps().map(|(_, map)| point(map.uv_set, map.matrix));
    [point(pbr(material).base_color_uv_set, material.texture_matrix)].into_iter().chain(others).collect()
}

/// Gives every vertex the coordinates (n + 1, 10) in each set n from 0 to 3.
fn with_four_uv_sets(mut gltf: Gltf) -> Gltf {
    for set in 0..4 {
        let uvs = gltf.floats("VEC2", &[set as f32 + 1.0, 10.0].repeat(4));
        gltf.primitive()["attributes"][format!("TEXCOORD_{set}")] = uvs.into();
    }
    gltf
}

#[test]
fn a_material_may_use_any_two_uv_sets_and_a_third_is_reported() {
    let folder = Folder::new();
    folder.write_image("0.png", Color::WHITE);
    let map = |set: usize| json!({"index": 0, "texCoord": set});
    for (base, normal) in (0..4).flat_map(|base| (0..4).map(move |normal| (base, normal))) {
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": map(base)}, "normalTexture": map(normal)});
        let mesh = load("a.gltf", with_four_uv_sets(quad_in(material)).text());
        assert_eq!(sampled_points(&mesh), [base, normal].map(|set| vec2(set as f32 + 1.0, 10.0)));
        assert_eq!(corners(&mesh)[0].uv.x, base as f32 + 1.0);
    }
    let material = json!({"normalTexture": map(0), "emissiveTexture": map(1), "occlusionTexture": map(2)});
    let (mesh, warnings) = load_in(&folder, "a.gltf", with_four_uv_sets(quad_in(material)).text());
    assert_eq!(left_out(&warnings, "a.gltf"), "a third set of texture coordinates");
    assert!(pbr(first_material(&mesh)).map(MapKind::Occlusion).is_none());
}

#[test]
fn each_map_has_its_own_transform() {
    let map = |transform: Value| json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    let turned = map(json!({"offset": [5, 0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]}));
    for (scale, base) in [([4, 2], vec2(5.0, 21.0)), ([0, 2], vec2(1.0, 21.0))] {
        let material = json!({
            "pbrMetallicRoughness": {"baseColorTexture": map(json!({"offset": [1, 1], "scale": scale}))},
            "normalTexture": turned, "emissiveTexture": {"index": 0}, "occlusionTexture": map(json!({"texCoord": 1})),
        });
        let mesh = load("a.gltf", with_four_uv_sets(quad_in(material)).text());
        assert_eq!(sampled_points(&mesh), [base, vec2(35.0, -2.0), vec2(1.0, 10.0), vec2(2.0, 10.0)]);
    }
}

#[test]
fn an_embedded_image_is_one_texture_for_all_its_maps_under_any_extension() {
    let png = std::fs::read(Folder::new().write_image("a.png", Color::RED)).unwrap();
    let maps =
        json!({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1}, "emissiveTexture": {"index": 2}});
    let mut gltf = quad_in(maps);
    gltf.json["images"] = json!([{"bufferView": gltf.view(&png)}]);
    gltf.json["textures"] = json!([
        {"source": 0},
        {"extensions": {"KHR_texture_basisu": {"source": 0}}},
        {"extensions": {"EXT_texture_webp": {"source": 0}}},
    ]);
    let mesh = load("a.glb", gltf.binary());
    let textures: Vec<_> = pbr(first_material(&mesh)).maps().map(|(_, map)| &map.texture).collect();
    assert_eq!((textures[0].name(), &textures[1..]), ("a.glb#image0", &[textures[0]; 2][..]));
}

#[test]
fn specular_glossiness_keeps_its_colours_and_inverts_its_glossiness() {
    let mut glossy = json!({"diffuseFactor": [0, 0, 1, 1], "specularFactor": [0.2159, 0, 0], "glossinessFactor": 0.75});
    let material = material_of(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    let it = pbr(&material);
    assert_eq!([it.metallic, it.roughness, it.ior], [0.0, 0.25, 0.0]);
    assert_eq!([material.color, it.specular_color].map(Color::to_rgba8), [[0, 0, 255, 255], [128, 0, 0, 255]]);

    let folder = Folder::new();
    let png = std::fs::read(folder.write_image("1.png", Color::rgba8(9, 9, 9, 200))).unwrap();
    glossy["specularGlossinessTexture"] = json!({"index": 1});
    let mut gltf = quad_in(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    for image in [json!({"uri": "1.png"}), json!({"uri": data_uri(&png)})] {
        gltf.json["images"][1] = image;
        let (device, scene) = gl_device();
        let mesh = scene.mesh(folder.write("a.gltf", gltf.text())).unwrap();
        let it = pbr(first_material(&mesh));
        assert!(it.roughness == 1.0 && it.map(MapKind::SpecularColor).is_some());
        let roughness = &it.map(MapKind::MetallicRoughness).unwrap().texture;
        scene.add_camera([0.0, 0.0, -10.0], [0.0, 0.0, 0.0]);
        add_square(&scene, 100.0, 0.0, Material::unlit().with_texture(roughness));
        draw_frame_at(&device, 0).unwrap();
        // 255 - 0.75 × 200, in green.
        assert_color(color_at(&device, 8, 8), [0, 105, 0]);
    }
}
