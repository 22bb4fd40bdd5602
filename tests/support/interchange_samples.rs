//! Tiny Collada and FBX files. In each sample a triangle and the joint "bone" go from the origin to 1000 along +X.

/// File names and contents.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    #[cfg(feature = "fbx")]
    let fbx = [("text.fbx", fbx::skinned().text()), ("binary.fbx", fbx::skinned().binary())];
    #[cfg(not(feature = "fbx"))]
    let fbx = [];
    [("sample.dae", skinned_collada().into_bytes())].into_iter().chain(fbx).collect()
}

/// A Collada file with these libraries, and these nodes in its scene.
pub fn collada(libraries: &str, nodes: &str) -> String {
    format!(
        "<COLLADA version='1.5.0'>\n{libraries}\n\
        <library_visual_scenes><visual_scene id='scene'>\n{nodes}\n</visual_scene></library_visual_scenes></COLLADA>"
    )
}

pub fn source(id: &str, stride: usize, numbers: &str) -> String {
    format!(
        "<source id='{id}'><float_array>{numbers}</float_array>\
        <technique_common><accessor stride='{stride}'/></technique_common></source>"
    )
}

/// A library with the geometry `id`. `VERTEX` in `faces` stands for the input of its positions.
pub fn geometry(id: &str, positions: &str, faces: &str) -> String {
    let faces = faces.replace("VERTEX", &format!("<input semantic='VERTEX' source='#{id}-vertices'/>"));
    format!(
        "<library_geometries><geometry id='{id}'><mesh>{}<vertices id='{id}-vertices'>\
        <input semantic='POSITION' source='#{id}-points'/></vertices>{faces}</mesh></geometry></library_geometries>",
        source(&format!("{id}-points"), 3, positions)
    )
}

/// The geometry "shape": the origin, +X and +Y.
pub fn collada_triangle() -> String {
    geometry("shape", "0 0 0 1 0 0 0 1 0", "<triangles material='slot'>VERTEX<p>0 1 2</p></triangles>")
}

/// The clip "go", with keys at 0 and 1 seconds. `inputs` go into its sampler.
pub fn collada_clip(target: &str, values: &str, inputs: &str) -> String {
    format!(
        "<library_animations><animation id='keys'>{}{}<sampler id='curve'><input semantic='INPUT' source='#times'/>\
        <input semantic='OUTPUT' source='#values'/>{inputs}</sampler><channel source='#curve' target='{target}'/>\
        </animation></library_animations><library_animation_clips><animation_clip name='go'>\
        <instance_animation url='#keys'/></animation_clip></library_animation_clips>",
        source("times", 1, "0 1"),
        source("values", 1, values)
    )
}

pub fn skinned_collada() -> String {
    let skin = format!(
        "<library_controllers><controller id='skin'><skin source='#shape'>\
        <source id='names'><Name_array>b</Name_array></source>{}{}<joints><input semantic='JOINT' source='#names'/>\
        <input semantic='INV_BIND_MATRIX' source='#binds'/></joints><vertex_weights>\
        <input semantic='WEIGHT' source='#weights' offset='1'/><vcount>1 1 1</vcount><v>0 0 0 0 0 0</v>\
        </vertex_weights></skin></controller></library_controllers>",
        source("binds", 16, "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"),
        source("weights", 1, "1")
    );
    collada(
        &(collada_triangle() + &skin + &collada_clip("bone/at.X", "0 -1000", "")),
        "<node><instance_controller url='#skin'/></node>\
        <node id='bone' sid='b'><translate sid='at'>0 0 0</translate></node>",
    )
}

#[cfg(feature = "fbx")]
pub mod fbx {
    /// An FBX file's records, as in a text file. An array is `NAME: *COUNT { a: VALUES }`, all on one line.
    #[derive(Clone)]
    pub struct Fbx(pub String);

    /// A file in metres with Y up. `connections` are `CHILD,PARENT` or `CHILD,PARENT,PROPERTY`, with spaces between
    /// them, and `_` for a space in a property's name.
    pub fn file(objects: &str, connections: &str) -> Fbx {
        let connection = |words: &str| match words.split(',').collect::<Vec<_>>()[..] {
            [child, parent, property] => format!("C: \"OP\",{child},{parent},\"{}\"\n", property.replace('_', " ")),
            _ => format!("C: \"OO\",{words}\n"),
        };
        let settings = properties(&[
            ("UpAxis", "1"),
            ("UpAxisSign", "1"),
            ("FrontAxis", "2"),
            ("FrontAxisSign", "1"),
            ("CoordAxis", "0"),
            ("CoordAxisSign", "1"),
            ("UnitScaleFactor", "100.0"),
        ]);
        let connections: String = connections.split_whitespace().map(connection).collect();
        Fbx(format!(
            "FBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\n{settings}}}\n\
            Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        ))
    }

    pub fn properties(values: &[(&str, &str)]) -> String {
        let line = |(name, value): &(&str, &str)| format!("P: \"{name}\",\"\",\"\",\"A\",{value}\n");
        format!("Properties70: {{\n{}}}\n", values.iter().map(line).collect::<String>())
    }

    /// `kind` is the record's name and its class, as in `Model/Mesh`.
    pub fn object(id: u32, kind: &str, name: &str, body: &str) -> String {
        let (record, class) = kind.split_once('/').unwrap_or((kind, ""));
        format!("{record}: {id},\"{record}::{name}\",\"{class}\" {{\n{body}}}\n")
    }

    pub fn array(name: &str, values: &str) -> String {
        format!("{name}: *{} {{ a: {values} }}\n", values.split(',').count())
    }

    /// The geometry 1, whose corners are the origin, +X and +Y, and the node 2.
    pub fn triangle(node: &[(&str, &str)]) -> String {
        let mesh = array("Vertices", "0.0,0,0,1,0,0,0,1,0")
            + &array("PolygonVertexIndex", "0,1,-3")
            + "LayerElementUV: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n"
            + &array("UV", "0.0,0,1,0,0,1")
            + "}\n";
        object(1, "Geometry/Mesh", "shape", &mesh) + &object(2, "Model/Mesh", "body", &properties(node))
    }

    /// The take "go", with a linear curve from 0 to 1 seconds. Connect the curve 23 to the curve node 22, and that to
    /// the layer 21, and that to the take 20.
    pub fn take(values: &str) -> String {
        let curve = array("KeyTime", "0,46186158000")
            + &array("KeyValueFloat", values)
            + &array("KeyAttrFlags", "4")
            + &array("KeyAttrDataFloat", "0.0,0,0,0")
            + &array("KeyAttrRefCount", "2");
        object(20, "AnimationStack", "go", &properties(&[("LocalStart", "0"), ("LocalStop", "46186158000")]))
            + &object(21, "AnimationLayer", "layer", "")
            + &object(22, "AnimationCurveNode", "node", "")
            + &object(23, "AnimationCurve", "curve", &curve)
    }

    pub fn skinned() -> Fbx {
        let identity = "1.0,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
        let cluster = array("Indexes", "0,1,2")
            + &array("Weights", "1.0,1,1")
            + &array("Transform", identity)
            + &array("TransformLink", identity);
        let objects = triangle(&[])
            + &object(3, "Model/LimbNode", "bone", "")
            + &object(4, "Deformer/Skin", "skin", "")
            + &object(5, "Deformer/Cluster", "cluster", &cluster)
            + &take("0.0,-1000");
        file(&objects, "2,0 3,0 1,2 4,1 5,4 3,5 21,20 22,21 22,3,Lcl_Translation 23,22,d|X")
    }

    impl Fbx {
        pub fn text(&self) -> Vec<u8> {
            format!("; FBX 7.4.0 project file\n{}", self.0).into()
        }

        pub fn binary(&self) -> Vec<u8> {
            const END_OF_RECORDS: [u8; 13] = [0; 13];
            let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400_u32.to_le_bytes()].concat();
            // A record starts with the offset of its end.
            let mut open_records = Vec::new();
            for line in self.0.lines() {
                if let Some((name, rest)) = line.split_once(':') {
                    open_records.push(bytes.len());
                    let values: Vec<Vec<u8>> = match rest.split_once("{ a:") {
                        Some((_, array)) => vec![binary_array(array.trim_end_matches('}').trim())],
                        None => rest.trim_end_matches('{').trim().split_terminator(',').map(binary_value).collect(),
                    };
                    bytes.extend([0, values.len(), values.concat().len()].map(|it| (it as u32).to_le_bytes()).concat());
                    bytes.extend([&[name.len() as u8], name.as_bytes(), &values.concat()].concat());
                } else {
                    bytes.extend(END_OF_RECORDS);
                }
                if !line.ends_with('{') {
                    let end = bytes.len() as u32;
                    bytes[open_records.pop().unwrap()..][..4].copy_from_slice(&end.to_le_bytes());
                }
            }
            [&bytes[..], &END_OF_RECORDS].concat()
        }
    }

    fn binary_value(word: &str) -> Vec<u8> {
        if let Some(text) = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            let text = text.split_once("::").map_or(text.to_owned(), |(class, name)| format!("{name}\0\x01{class}"));
            return [b"S", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
        }
        match word.parse::<i64>() {
            Ok(integer) => [b"L", &integer.to_le_bytes()[..]].concat(),
            Err(_) => [b"D", &word.parse::<f64>().unwrap().to_le_bytes()[..]].concat(),
        }
    }

    fn binary_array(words: &str) -> Vec<u8> {
        let has_fractions = words.contains('.');
        let bytes_of = |word: &str| match word.parse::<i64>() {
            Ok(integer) if !has_fractions => integer.to_le_bytes(),
            _ => word.parse::<f64>().unwrap().to_le_bytes(),
        };
        let content: Vec<u8> = words.split(',').flat_map(bytes_of).collect();
        let header = [content.len() / 8, 0, content.len()].map(|number| (number as u32).to_le_bytes()).concat();
        [if has_fractions { b"d" } else { b"l" }, &header[..], &content].concat()
    }
}
