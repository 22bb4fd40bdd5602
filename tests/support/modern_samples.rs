//! Tiny glTF and DirectX files. In each a triangle and the joint "bone" go from the origin to 1000 along +X.

pub use super::classic_samples::floats;
use serde_json::{Value, json};

/// File names and contents.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let gltf = skinned_gltf();
    vec![
        ("sample.gltf", gltf.text()),
        ("sample.glb", gltf.binary()),
        ("text.x", format!("xof 0303txt 0032\n{SKINNED_X}").into()),
        ("binary.x", binary_x(SKINNED_X, 32)),
    ]
}

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A glTF document that is being put together, and its one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// One node with a mesh of one primitive, which has these positions.
    pub fn new(positions: &[f32]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats("VEC3", positions);
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "type": kind, "componentType": component, "count": count}))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        self.accessor(kind, 5126, numbers.len() / width, &floats(numbers))
    }

    /// Adds one animation, "go", of one channel with keys at 0 and 1 seconds.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let kind = match path {
            "weights" => "SCALAR",
            "rotation" => "VEC4",
            _ => "VEC3",
        };
        let input = self.floats("SCALAR", &[0.0, 1.0]);
        let output = self.floats(kind, values);
        self.json["animations"] = json!([{
            "name": "go", "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        }]);
    }

    /// The document as JSON, with the buffer at `uri`. The buffers that `json` lists come after that one.
    pub fn text_with(&self, uri: Option<&str>) -> Vec<u8> {
        let mut json = self.json.clone();
        let others = self.json["buffers"].as_array().cloned().unwrap_or_default();
        json["buffers"] = [json!({"byteLength": self.buffer.len()})].into_iter().chain(others).collect();
        if let Some(uri) = uri {
            json["buffers"][0]["uri"] = uri.into();
        }
        json.to_string().into()
    }

    pub fn text(&self) -> Vec<u8> {
        self.text_with(Some(&data_uri(&self.buffer)))
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut text = self.text_with(None);
        text.resize(text.len().next_multiple_of(4), b' ');
        let [whole, first, second] =
            [28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()].map(|it| (it as u32).to_le_bytes());
        [&b"glTF\x02\0\0\0"[..], &whole, &first, b"JSON", &text, &second, b"BIN\0", &self.buffer].concat()
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = bytes.chunks(3).flat_map(|chunk| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*chunk.get(at).unwrap_or(&0)));
        (0..4).map(move |at| if at <= chunk.len() { char::from(DIGITS[bits >> (18 - 6 * at) & 63]) } else { '=' })
    });
    format!("data:application/octet-stream;base64,{}", digits.collect::<String>())
}

pub fn skinned_gltf() -> Gltf {
    let mut gltf = Gltf::new(&TRIANGLE);
    gltf.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"name": "bone"}]);
    gltf.json["skins"] = json!([{"joints": [1]}]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor("VEC4", 5121, 3, &[0; 12]).into();
    let weights = gltf.accessor("VEC4", 5121, 3, &[255, 0, 0, 0].repeat(3));
    gltf.json["accessors"][weights]["normalized"] = true.into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    gltf.animate(1, "translation", "LINEAR", &[0.0, 0.0, 0.0, -1000.0, 0.0, 0.0]);
    gltf
}

/// A skinned X file without its header. Its animation lasts a second.
pub const SKINNED_X: &str = r#"Frame bone { }
Mesh {
  3; 0.;0.;0.;, 0.;1.;0.;, 1.;0.;0.;;
  1; 3;0,1,2;;
  MeshNormals { 1; 0.;0.;-1.;; 1; 3;0,0,0;; }
  MeshMaterialList { 1; 1; 0;; Material { 1.;1.;1.;1.;; 0.; 0.;0.;0.;; 0.;0.;0.;; } }
  SkinWeights { "bone"; 3; 0,1,2; 1.,1.,1.; 1.,0.,0.,0., 0.,1.,0.,0., 0.,0.,1.,0., 0.,0.,0.,1.;; }
}
AnimationSet go { Animation { { bone } AnimationKey { 2; 2; 0;3;0.,0.,0.;;, 25;3;1000.,0.,0.;;; } } }
"#;

/// The binary file for text in which braces stand apart and every float has a point.
pub fn binary_x(text: &str, float_bits: u32) -> Vec<u8> {
    let token_of = |word: &str| match word {
        "{" => 10_u16,
        "}" => 11,
        "template" => 31,
        _ if word.starts_with('"') => 2,
        _ if word.parse::<u32>().is_ok() => 6,
        _ if word.parse::<f64>().is_ok() => 7,
        _ => 1,
    };
    let counted = |text: &str| [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let words: Vec<&str> = text.split([' ', '\n', ',', ';']).filter(|word| !word.is_empty()).collect();
    let mut bytes = format!("xof 0303bin 00{float_bits}").into_bytes();
    for run in words.chunk_by(|a, b| token_of(a) == token_of(b) && matches!(token_of(a), 6 | 7)) {
        let token = token_of(run[0]);
        bytes.extend(token.to_le_bytes());
        if matches!(token, 6 | 7) {
            bytes.extend((run.len() as u32).to_le_bytes());
        }
        for word in run {
            match (token, float_bits) {
                (1, _) => bytes.extend(counted(word)),
                (2, _) => bytes.extend([counted(word.trim_matches('"')), vec![20, 0]].concat()),
                (6, _) => bytes.extend(word.parse::<u32>().unwrap().to_le_bytes()),
                (7, 32) => bytes.extend(word.parse::<f32>().unwrap().to_le_bytes()),
                (7, _) => bytes.extend(word.parse::<f64>().unwrap().to_le_bytes()),
                _ => {}
            }
        }
    }
    bytes
}
