// The fragment shader for meshes: Irrlicht's fixed-function equations, per pixel and in world space.
// mesh_variant.rs defines the names in capitals.

#include <fog>
#include <lights>

#if ML_OUTPUT_LINEAR || ML_OUTPUT_EXPOSED
#include <color>
#endif

#if NEEDS_POSITION
in vec3 v_position;
#else
const vec3 v_position = vec3(0.0);
#endif
#if NEEDS_NORMAL
in vec3 v_normal;
#else
const vec3 v_normal = vec3(0.0);
#endif
#if TEXTURED
in vec2 v_uv;
uniform sampler2D u_texture;
#endif
#if SECOND_TEXTURED
in vec2 v_second_uv;
uniform sampler2D u_second_texture;
#endif
#if VERTEX_COLORS
in vec4 v_color;
#endif
#if TINTED
flat in vec4 v_tint;
#endif

uniform vec4 u_color;
uniform vec4 u_diffuse;
uniform vec3 u_ambient;
uniform vec3 u_specular;
uniform vec3 u_emissive;
uniform float u_shininess;
uniform float u_alpha_cutoff;

uniform float u_parallax_depth;

uniform mat4 u_view;
uniform vec3 u_eye;
uniform vec3 u_ambient_light;

out vec4 frag_color;

// As normalize, but a zero vector stays zero.
vec3 safe_normalize(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

vec3 surface_normal() {
#if FLAT_SHADING && NEEDS_NORMAL
    vec3 face_normal = safe_normalize(cross(dFdx(v_position), dFdy(v_position)));
    return dot(face_normal, v_normal) < 0.0 ? -face_normal : face_normal;
#elif NEEDS_NORMAL
    return safe_normalize(v_normal);
#else
    return vec3(0.0);
#endif
}

#if NORMAL_MAP
// The tangent, bitangent and normal, from screen-space derivatives, so that the mesh needs no tangents.
mat3 tangent_frame(vec3 normal) {
    vec3 dy_perpendicular = cross(dFdy(v_position), normal);
    vec3 dx_perpendicular = cross(normal, dFdx(v_position));
    vec2 duv_dx = dFdx(v_second_uv);
    vec2 duv_dy = dFdy(v_second_uv);
    float handedness = dot(dFdx(v_position), dy_perpendicular) < 0.0 ? -1.0 : 1.0;
    vec3 tangent = safe_normalize(dy_perpendicular * duv_dx.x + dx_perpendicular * duv_dy.x);
    vec3 bitangent = safe_normalize(dy_perpendicular * duv_dx.y + dx_perpendicular * duv_dy.y);
    // v grows downwards, and the map's green points up.
    return mat3(tangent * handedness, -bitangent * handedness, normal);
}

// A map of two channels, such as BC5, has no blue. Its z is reconstructed, since a normal has length 1.
vec3 decode_normal(vec3 color) {
    vec3 normal = color * 2.0 - 1.0;
    return color.b > 0.0 ? normal : vec3(normal.xy, sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0)));
}
#endif

#if SPHERE_MAP || REFLECTION
vec2 sphere_uv(vec3 normal) {
    vec3 reflected = mat3(u_view) * reflect(safe_normalize(v_position - u_eye), normal);
    return 0.5 + vec2(reflected.x, -reflected.y) / (2.0 * length(vec3(reflected.xy, 1.0 - reflected.z)));
}
#endif

// The part of the result of `apply_lighting` that ambient occlusion may take away.
vec3 ambient_term = vec3(0.0);

// Blinn-Phong lighting. The specular term is returned apart, because the texture does not multiply it.
vec4 apply_lighting(vec4 vertex_color, vec3 normal, inout vec3 specular) {
    vec3 ambient_light = u_ambient_light;
    vec3 diffuse_light = vec3(0.0);
    int count = light_count(v_position, safe_normalize(v_normal));
    for (int i = 0; i < count; i++) {
        Light light = light_at(i, v_position, safe_normalize(v_normal));
        float n_dot_l = dot(normal, light.direction);
        float strength = light.attenuation * light.visibility;
        ambient_light += light.attenuation * light.ambient;
        diffuse_light += strength * max(n_dot_l, 0.0) * light.diffuse;
#if SPECULAR
        float n_dot_h = dot(normal, safe_normalize(light.direction + safe_normalize(u_eye - v_position)));
        specular += (n_dot_l > 0.0 ? strength * pow(max(n_dot_h, 1e-6), u_shininess) : 0.0) * light.specular;
#endif
    }
    vec4 diffuse = VERTEX_IS_DIFFUSE == 1 ? vertex_color : u_diffuse;
    vec3 ambient = VERTEX_IS_AMBIENT == 1 ? vertex_color.rgb : u_ambient;
    vec3 emissive = VERTEX_IS_EMISSIVE == 1 ? vertex_color.rgb : u_emissive;
    specular *= VERTEX_IS_SPECULAR == 1 ? vertex_color.rgb : u_specular;
    ambient_term = ambient_light * ambient;
    return vec4(emissive + ambient_term + diffuse_light * diffuse.rgb, diffuse.a);
}

void main() {
    vec4 base_color = u_color;
    vec4 texel = vec4(1.0);
    vec4 tint = vec4(1.0);
    vec3 specular = vec3(0.0);
#if VERTEX_COLORS
    base_color *= v_color;
#endif
    // Lighting may replace the alpha, but a mask must cut the same holes as in the shadow, which is unlit.
    float unlit_alpha = base_color.a;
    vec3 normal = surface_normal();
    vec2 parallax_offset = vec2(0.0);
#if NORMAL_MAP
    mat3 tbn = tangent_frame(normal);
#if PARALLAX
    vec3 to_eye = safe_normalize(u_eye - v_position) * tbn;
    parallax_offset = vec2(to_eye.x, -to_eye.y) * (texture(u_second_texture, v_second_uv).a - 0.5) * u_parallax_depth;
#endif
    normal = safe_normalize(tbn * decode_normal(texture(u_second_texture, v_second_uv + parallax_offset).rgb));
#endif
#if LIT
    base_color = apply_lighting(base_color, normal, specular);
#endif
#if TEXTURED && SPHERE_MAP
    texel = texture(u_texture, sphere_uv(normal));
#elif TEXTURED
    texel = texture(u_texture, v_uv + parallax_offset);
#endif
#if PREMULTIPLIED
    texel.rgb /= max(texel.a, 1e-6);
#endif
#if TINTED
    tint = v_tint;
#endif
    vec4 second = vec4(1.0);
#if SECOND_TEXTURED && REFLECTION
    second = texture(u_second_texture, sphere_uv(normal));
#elif SECOND_TEXTURED
    second = texture(u_second_texture, v_second_uv);
#endif
#if ML_AMBIENT_SHARE && LIT && SHADED
    vec3 direct_share = clamp(base_color.rgb - ambient_term, 0.0, 1.0) / clamp(base_color.rgb, 1e-6, 1.0);
#endif
    base_color = SHADED == 1 ? clamp(base_color, 0.0, 1.0) : vec4(1.0);
    vec3 color = texel.rgb * base_color.rgb;
#if LIGHTMAP
    color *= second.rgb * float(LIGHTMAP_GAIN);
#elif LIGHTMAP_ADD
    color += second.rgb;
#elif DETAIL_MAP
    color += second.rgb - 0.5;
#elif TWO_LAYERS
    color = mix(second.rgb * base_color.rgb, color, base_color.a);
#elif REFLECTION
    color *= second.rgb;
#endif
    frag_color = vec4(clamp(color + specular, 0.0, 1.0), 1.0) * tint;

#if ML_FOG
    frag_color.rgb = mix(u_fog_color, frag_color.rgb, fog_factor(v_position));
#endif
#if ADDITIVE
    frag_color.rgb *= tint.a;
#elif TEXTURE_ALPHA
    if (texel.a <= u_alpha_cutoff) discard;
    frag_color.a *= texel.a;
#elif ALPHA_TEST
    if (texel.a * base_color.a <= 0.5) discard;
#elif ALPHA_MASK
    if (texel.a * unlit_alpha < u_alpha_cutoff) discard;
#elif VERTEX_ALPHA
    frag_color.a *= base_color.a;
#elif CUSTOM_BLEND
    frag_color.a *= texel.a * base_color.a;
#endif

#if ML_OUTPUT_LINEAR || ML_OUTPUT_EXPOSED
    // A float target does not clamp alpha before it blends.
    frag_color = vec4(output_stored(frag_color.rgb), ML_OUTPUT_OPAQUE == 1 ? 1.0 : clamp(frag_color.a, 0.0, 1.0));
#endif
#if ML_AMBIENT_SHARE && LIT && SHADED
    vec3 without_ambient = clamp(color * direct_share + specular, 0.0, 1.0) * tint.rgb;
#if ML_FOG
    without_ambient = mix(u_fog_color, without_ambient, fog_factor(v_position));
#endif
    frag_color.a = output_opaque_alpha(frag_color.rgb, frag_color.rgb - output_stored(without_ambient));
#endif
}
