// What the fragment shader of physically based materials is given. variant.rs defines the names in capitals, and has
// the order in which the files of this folder are joined. submit/pbr.rs sets the uniforms.
//
// For each map, variant.rs declares the sampler and defines NAME_TEXEL, which is the texel in linear light or
// vec4(1.0) if there is no such map.

#include <color>
#if LIT
#include <environment>
#include <lights>
#endif
#if ML_FOG
#include <fog>
#endif

#if NEEDS_POSITION
in vec3 v_position;
#endif
#if VERTEX_NORMALS
in vec3 v_normal;
#endif
#if VERTEX_TANGENTS
in vec4 v_tangent;
#endif
#if FIRST_UV
in vec2 v_uv;
#endif
#if SECOND_UV
in vec2 v_second_uv;
#endif
#if VERTEX_COLORS
in vec4 v_color;
#endif
#if TINTED
flat in vec4 v_tint;
#endif
#if VOLUME
flat in float v_scale;
#endif

// Values are packed into vectors, because each uniform costs a lookup by name in every draw. Colours are linear.
uniform vec4 u_base_color;
uniform vec4 u_emissive_and_cutoff;
uniform vec4 u_surface; // metallic, roughness, normal scale, occlusion strength
uniform vec4 u_specular; // a dielectric's reflectance at normal incidence, strength
uniform vec3 u_clearcoat; // strength, roughness, normal scale
uniform vec4 u_sheen; // colour, roughness
uniform vec3 u_anisotropy; // cosine and sine of the rotation, strength
uniform vec4 u_iridescence; // strength, index of refraction, least and greatest thickness in nanometres
uniform vec3 u_transmission; // strength, thickness, 1 / index of refraction
uniform vec3 u_absorption; // for each unit of length
// The eye with w = 1, or for an orthographic view the direction towards it with w = 0.
uniform vec4 u_viewpoint;
// Whether the transform mirrors, so that the triangles' winding is reversed.
uniform bool u_is_mirrored;

out vec4 frag_color;

const float PBR_PI = 3.14159265;

// As normalize, but a zero vector stays zero.
vec3 unit_or_zero(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

float max_channel(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

vec4 unpremultiply_texel(vec4 texel) {
    return vec4(min(texel.rgb / max(texel.a, 1e-6), 1.0), texel.a);
}
