// The fragment shader for meshes: Irrlicht's fixed-function equations, per pixel and in world space.
// mesh_variant.rs defines the names in capitals.

#if NEEDS_POSITION
in vec3 v_position;
#endif
#if NEEDS_NORMAL
in vec3 v_normal;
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
uniform vec3 u_forward;
uniform vec3 u_ambient_light;
uniform vec3 u_fog_color;
uniform vec3 u_fog; // end, 1 / (end - start), density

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

#if LIGHTS > 0
// Structs, because the OpenGL back end refuses an array of plain values that has one element in use.
struct Light {
    mat3 vectors;
    mat3 colors;
    vec3 scalars;
};
uniform Light u_lights[LIGHTS];

// A light's nine values are packed into three uniforms, because each uniform costs a lookup by name in every draw.
#define LIGHT_POSITION(i) u_lights[i].vectors[0]
#define LIGHT_DIRECTION(i) u_lights[i].vectors[1]
#define LIGHT_ATTENUATION(i) u_lights[i].vectors[2]
#define LIGHT_DIFFUSE(i) u_lights[i].colors[0]
#define LIGHT_SPECULAR(i) u_lights[i].colors[1]
#define LIGHT_AMBIENT(i) u_lights[i].colors[2]
#define LIGHT_COS_CUTOFF(i) u_lights[i].scalars.x
#define LIGHT_SPOT_EXPONENT(i) u_lights[i].scalars.y
// -1 for a light that has no shadow map.
#define LIGHT_SHADOW_MAP(i) u_lights[i].scalars.z

#if SHADOW_MAPS > 0
uniform mat4 u_world_to_shadow0, u_world_to_shadow1, u_world_to_shadow2, u_world_to_shadow3;
uniform sampler2DShadow u_shadow_map0, u_shadow_map1, u_shadow_map2, u_shadow_map3;

// The fraction of a light that reaches this fragment. Percentage-closer filtering: four bilinear comparisons cover
// three by three texels. The position is offset along the normal, against shadow acne.
float shadow_visibility(sampler2DShadow map, mat4 world_to_shadow) {
    float texel_size = 1.0 / float(textureSize(map, 0).x);
    float w = (world_to_shadow * vec4(v_position, 1.0)).w;
    float world_texel_size = 2.0 * texel_size * w / length(transpose(world_to_shadow)[0].xyz);
    vec4 clip = world_to_shadow * vec4(v_position + safe_normalize(v_normal) * 1.5 * world_texel_size, 1.0);
    vec3 coord = clip.xyz / clip.w * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * 1.25 * texel_size;
        sum += texture(map, vec3(coord.xy + offset, coord.z));
    }
    // The map has a margin of a texel at its sides but none in depth, since a spot light's depths crowd close to 1.
    bool is_in_map = clip.w > 0.0 && all(lessThanEqual(abs(coord - 0.5), vec3(vec2(0.5 - texel_size), 0.5)));
    return is_in_map ? sum / 4.0 : 1.0;
}

// The visibility in each of the shadow maps.
vec4 shadow_visibilities() {
    vec4 visibilities = vec4(shadow_visibility(u_shadow_map0, u_world_to_shadow0));
#if SHADOW_MAPS > 1
    visibilities.y = shadow_visibility(u_shadow_map1, u_world_to_shadow1);
#endif
#if SHADOW_MAPS > 2
    visibilities.z = shadow_visibility(u_shadow_map2, u_world_to_shadow2);
#endif
#if SHADOW_MAPS > 3
    visibilities.w = shadow_visibility(u_shadow_map3, u_world_to_shadow3);
#endif
    return visibilities;
}
#endif

// The unit vector towards light i, with its attenuation at this fragment in w.
vec4 incident_light(int i) {
#if LIGHTS > DIRECTIONAL_LIGHTS
    if (i >= DIRECTIONAL_LIGHTS) {
        vec3 offset = LIGHT_POSITION(i) - v_position;
        float range = max(length(offset), 1e-6);
        float attenuation = 1.0 / max(dot(LIGHT_ATTENUATION(i), vec3(1.0, range, range * range)), 1e-6);
#if SPOT_LIGHTS
        float cos_angle = -dot(offset, LIGHT_DIRECTION(i)) / range;
        attenuation *= cos_angle >= LIGHT_COS_CUTOFF(i) ? pow(max(cos_angle, 1e-6), LIGHT_SPOT_EXPONENT(i)) : 0.0;
#endif
        return vec4(offset / range, attenuation);
    }
#endif
    return vec4(-LIGHT_DIRECTION(i), 1.0);
}
#endif

// Blinn-Phong lighting. The specular term is returned apart, because the texture does not multiply it.
vec4 apply_lighting(vec4 vertex_color, vec3 normal, inout vec3 specular) {
    vec3 ambient_light = u_ambient_light;
    vec3 diffuse_light = vec3(0.0);
#if LIGHTS > 0
#if SHADOW_MAPS > 0
    vec4 visibilities = shadow_visibilities();
#endif
    for (int i = 0; i < LIGHTS; i++) {
        vec4 light = incident_light(i);
        float n_dot_l = dot(normal, light.xyz);
        ambient_light += light.w * LIGHT_AMBIENT(i);
#if SHADOW_MAPS > 0
        light.w *= LIGHT_SHADOW_MAP(i) < 0.0 ? 1.0 : visibilities[int(max(LIGHT_SHADOW_MAP(i), 0.0))];
#endif
        diffuse_light += light.w * max(n_dot_l, 0.0) * LIGHT_DIFFUSE(i);
#if SPECULAR
        float n_dot_h = dot(normal, safe_normalize(light.xyz + safe_normalize(u_eye - v_position)));
        float intensity = n_dot_l > 0.0 ? light.w * pow(max(n_dot_h, 1e-6), u_shininess) : 0.0;
        specular += intensity * LIGHT_SPECULAR(i);
#endif
    }
#endif
    vec4 diffuse = VERTEX_IS_DIFFUSE == 1 ? vertex_color : u_diffuse;
    vec3 ambient = VERTEX_IS_AMBIENT == 1 ? vertex_color.rgb : u_ambient;
    vec3 emissive = VERTEX_IS_EMISSIVE == 1 ? vertex_color.rgb : u_emissive;
    specular *= VERTEX_IS_SPECULAR == 1 ? vertex_color.rgb : u_specular;
    return vec4(emissive + ambient_light * ambient + diffuse_light * diffuse.rgb, diffuse.a);
}

#if FOG
// The fraction of the surface's colour that the fog leaves: 1 with no fog, and 0 in full fog.
float fog_factor() {
    float z = FOG_BY_RANGE == 1 ? distance(v_position, u_eye) : dot(v_position - u_eye, u_forward);
    float thickness = u_fog.z * z;
    float exponent = FOG_EXP == 1 ? -thickness : -thickness * thickness;
    return clamp(FOG_LINEAR == 1 ? (u_fog.x - z) * u_fog.y : exp(exponent), 0.0, 1.0);
}
#endif

void main() {
    vec4 base_color = u_color;
    vec4 texel = vec4(1.0);
    vec4 tint = vec4(1.0);
    vec3 specular = vec3(0.0);
#if VERTEX_COLORS
    base_color *= v_color;
#endif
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

#if FOG
    frag_color.rgb = mix(u_fog_color, frag_color.rgb, fog_factor());
#endif
#if ADDITIVE
    frag_color.rgb *= tint.a;
#elif TEXTURE_ALPHA
    if (texel.a <= u_alpha_cutoff) discard;
    frag_color.a *= texel.a;
#elif ALPHA_TEST
    if (texel.a * base_color.a <= 0.5) discard;
#elif VERTEX_ALPHA
    frag_color.a *= base_color.a;
#elif CUSTOM_BLEND
    frag_color.a *= texel.a * base_color.a;
#endif
}
