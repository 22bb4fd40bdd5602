//! Tiny glTF files that are compressed, or that use many extensions.

use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use super::modern_samples::{Gltf, floats};

/// The corners of a rectangle of 2 by 1 that faces +Z.
pub const QUAD: [f32; 12] = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 1.0, 0.0, 0.0, 1.0, 0.0];
pub const QUAD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// `QUAD` from Draco's encoder, with Edgebreaker and positions of 11 bits. Attribute 0 is red as three bytes, 1 is the
/// texture coordinates (x / 2, y), 2 the normals and 3 the positions.
pub const DRACO_QUAD: &[u8] = b"\
    \x44\x52\x41\x43\x4f\x02\x02\x01\x01\x00\x00\x00\x04\x02\x03\x02\x00\x00\x01\x1f\xff\x01\x11\xff\x01\x11\xff\x01\
    \x11\xff\x01\x11\x04\x00\x00\x00\x01\x00\x00\x02\x00\x00\xff\x00\x00\x01\x02\x02\x03\x01\x00\x01\x01\x03\x09\x02\
    \x01\x01\x00\x01\x01\x09\x03\x00\x02\x00\x01\x00\x09\x03\x00\x03\x02\x01\x01\x01\x00\x02\x03\x01\x40\x01\x00\x01\
    \x00\x00\x00\x00\x00\xff\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x80\x3f\x00\x00\x00\
    \x00\x00\x00\x80\x3f\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\
    \x00\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\
    \x00\x00\x00\x80\x3f\x01\x01\x01\x00\x0c\x03\x01\x20\x01\x10\x1f\x01\x10\x03\x00\x14\x90\x08\xc0\xff\x01\x20\x00\
    \x00\x00\x00\x00\xff\x07\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x40\x0b";

/// `QUAD` with normals, and the texture coordinates (x / 2, 1 - y), which show a picture upright.
pub fn plain_quad() -> Gltf {
    let mut gltf = Gltf::new(&QUAD);
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, 6, &QUAD_INDICES.map(|index| index as u8)).into();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(4)).into();
    let uvs = gltf.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    gltf.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
    gltf
}

pub fn draco_quad() -> Gltf {
    draco_quad_of(DRACO_QUAD)
}

/// The document of `DRACO_QUAD`, with `stream` in its place. Accessor 0 has the positions, and 1 the indices.
pub fn draco_quad_of(stream: &[u8]) -> Gltf {
    let mut gltf = Gltf::new(&[]);
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.json["accessors"] = json!([
        {"type": "VEC3", "componentType": 5126, "count": 4},
        {"type": "SCALAR", "componentType": 5123, "count": 6},
        {"type": "VEC2", "componentType": 5126, "count": 4},
        {"type": "VEC3", "componentType": 5121, "count": 4, "normalized": true},
    ]);
    let ids = json!({"COLOR_0": 0, "TEXCOORD_0": 1, "NORMAL": 2, "POSITION": 3});
    *gltf.primitive() = json!({
        "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 2, "COLOR_0": 3}, "indices": 1,
        "extensions": {"KHR_draco_mesh_compression": {"bufferView": gltf.view(stream), "attributes": ids}},
    });
    gltf
}

/// `QUAD` in this `version` of meshopt's vertex format. View 1 has the positions, and 2 the indices.
pub fn meshopt_quad(version: i32) -> Gltf {
    let mut gltf = Gltf::new(&[]);
    let name = ["EXT_meshopt_compression", "KHR_meshopt_compression"][version as usize];
    gltf.json["extensionsUsed"] = json!([name]);
    gltf.json["extensionsRequired"] = json!([name]);
    gltf.json["buffers"] = json!([{"byteLength": 1000, "extensions": {name: {"fallback": true}}}]);
    let positions = meshopt_vertices(&floats(&QUAD), 12, version);
    let view = gltf.meshopt_view(&positions, json!({"mode": "ATTRIBUTES", "count": 4, "byteStride": 12}));
    gltf.json["accessors"][0] = json!({"bufferView": view, "type": "VEC3", "componentType": 5126, "count": 4});

    let mut stream = vec![0; 100];
    let (length, mode, stride, component) = match version {
        0 => (indexcodec::encode_index_buffer(&mut stream, &QUAD_INDICES), "TRIANGLES", 2, 5123),
        _ => (indexcodec::encode_index_sequence(&mut stream, &QUAD_INDICES), "INDICES", 4, 5125),
    };
    let view = gltf.meshopt_view(&stream[..length], json!({"mode": mode, "count": 6, "byteStride": stride}));
    let indices = json!({"bufferView": view, "type": "SCALAR", "componentType": component, "count": 6});
    gltf.primitive()["indices"] = gltf.push("accessors", indices).into();
    gltf
}

pub fn meshopt_vertices(bytes: &[u8], stride: usize, version: i32) -> Vec<u8> {
    let count = bytes.len() / stride;
    let mut stream = vec![0; vertexcodec::encode_vertex_buffer_bound(count, stride)];
    let length = vertexcodec::encode_vertex_buffer_level(&mut stream, bytes, count, stride, 2, version);
    stream[..length].to_vec()
}

impl Gltf {
    /// Adds a view of the fallback buffer that `stream` decodes to, under the extension that the document requires.
    pub fn meshopt_view(&mut self, stream: &[u8], mut settings: Value) -> usize {
        let index = self.view(stream);
        let name = self.json["extensionsRequired"][0].as_str().unwrap().to_owned();
        let view = &mut self.json["bufferViews"][index];
        for key in ["buffer", "byteOffset", "byteLength"] {
            settings[key] = view[key].clone();
        }
        let [count, stride] = ["count", "byteStride"].map(|key| settings[key].as_u64().unwrap());
        *view =
            json!({"buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": {name: settings}});
        index
    }

    /// Adds a channel to the first animation, which takes what `pointer` names through `values` in one second.
    pub fn animate_pointer(&mut self, pointer: &str, kind: &str, values: &[f32]) {
        let sampler = json!({"input": self.floats("SCALAR", &[0.0, 1.0]), "output": self.floats(kind, values)});
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([{"name": "go", "samplers": [], "channels": []}]);
        }
        let animation = &mut self.json["animations"][0];
        let index = animation["samplers"].as_array().unwrap().len();
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        animation["samplers"].as_array_mut().unwrap().push(sampler);
        animation["channels"].as_array_mut().unwrap().push(json!({"sampler": index, "target": target}));
    }
}

/// An instanced quad with a normal map and the variant "gold", a spot light and a camera. The animation "go" changes the
/// material, the light and the camera.
pub fn furnished_gltf() -> Gltf {
    let mut gltf = plain_quad();
    let instances = json!({"attributes": {"TRANSLATION": gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 5.0])}});
    gltf.json["nodes"] = json!([
        {"name": "quad", "mesh": 0, "extras": {"hp": 3}, "extensions": {"EXT_mesh_gpu_instancing": instances}},
        {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    gltf.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 2, "zfar": 50}}]);
    let spot = json!({"innerConeAngle": 0.25, "outerConeAngle": 0.5});
    let light = json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 10, "range": 7, "spot": spot});
    gltf.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [light]}, "KHR_materials_variants": {"variants": [{"name": "gold"}]}});
    gltf.json["images"] = json!([{"uri": "map.png"}]);
    gltf.json["textures"] = json!([{"source": 0}]);
    let moved = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}});
    gltf.json["materials"] = json!([{"normalTexture": moved}, {"pbrMetallicRoughness": {"roughnessFactor": 0.25}}]);
    gltf.primitive()["material"] = 0.into();
    gltf.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}});
    let offset = "/materials/0/normalTexture/extensions/KHR_texture_transform/offset";
    gltf.animate_pointer(offset, "VEC2", &[0.0, 0.0, 4.0, 8.0]);
    gltf.animate_pointer("/extensions/KHR_lights_punctual/lights/0/range", "SCALAR", &[7.0, 9.0]);
    gltf.animate_pointer("/cameras/0/perspective/yfov", "SCALAR", &[1.0, 2.0]);
    gltf
}
