//! Resolves the lines `#include <NAME>`, which GLSL itself does not have, with the chunks in `include/`.

/// Each chunk's name and source. A chunk may include others, but not in a cycle.
const CHUNKS: &[(&str, &str)] = &[
    ("color", include_str!("include/color.glsl")),
    ("cube_atlas", include_str!("include/cube_atlas.glsl")),
    ("environment", include_str!("include/environment.glsl")),
    ("blinn_phong", include_str!("include/blinn_phong.glsl")),
    ("fog", include_str!("include/fog.glsl")),
    ("lights", include_str!("include/lights.glsl")),
    ("panorama", include_str!("include/panorama.glsl")),
    ("shadows", include_str!("include/shadows.glsl")),
    ("tone_mapping", include_str!("include/tone_mapping.glsl")),
];

/// `source` with each chunk in place of the line that includes it. Including a chunk again has no effect.
pub(super) fn resolve(source: &str) -> String {
    let mut resolved = String::new();
    for line in source.lines() {
        let name = line.trim().strip_prefix("#include <").and_then(|rest| rest.strip_suffix('>'));
        match CHUNKS.iter().find(|chunk| Some(chunk.0) == name) {
            Some((name, chunk)) => {
                let guard = format!("ML_INCLUDED_{}", name.to_uppercase());
                resolved += &format!("#ifndef {guard}\n#define {guard}\n{}#endif", resolve(chunk));
            }
            None => resolved += line,
        }
        resolved.push('\n');
    }
    resolved
}
