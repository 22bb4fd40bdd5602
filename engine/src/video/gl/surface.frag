// Colours a pixel by Irrlicht's equations, in the world's space. The names in capitals are defined by programs.rs.

#if NEEDS_POSITION
in vec3 v_position;
#endif
#if LIGHTS > 0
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

uniform vec3 u_eye;
uniform vec3 u_forward;
uniform vec3 u_ambient_light;
uniform vec3 u_fog_color;
uniform vec3 u_fog; // end, 1 / (end - start), density

out vec4 pixel;

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

#if LIGHTS > 0
// Structs, because glium panics on an array of plain values that has one element in use.
struct Light {
    mat3 place;  // position, direction, attenuation
    mat3 colors; // diffuse, specular, ambient
    vec2 cone;   // cosine of the edge, falloff
};
uniform Light u_lights[LIGHTS];

vec3 surface_normal() {
#if FLAT_SHADING
    vec3 facet = unit(cross(dFdx(v_position), dFdy(v_position)));
    return dot(facet, v_normal) < 0.0 ? -facet : facet;
#else
    return unit(v_normal);
#endif
}

// The unit vector towards light i, and in w its strength here.
vec4 reach(int i) {
#if LIGHTS > DIRECTIONAL_LIGHTS
    if (i >= DIRECTIONAL_LIGHTS) {
        vec3 offset = u_lights[i].place[0] - v_position;
        float range = max(length(offset), 1e-6);
        float strength = 1.0 / max(dot(u_lights[i].place[2], vec3(1.0, range, range * range)), 1e-6);
#if SPOTS
        float along = -dot(offset, u_lights[i].place[1]) / range;
        strength *= along >= u_lights[i].cone.x ? pow(max(along, 1e-6), u_lights[i].cone.y) : 0.0;
#endif
        return vec4(offset / range, strength);
    }
#endif
    return vec4(-u_lights[i].place[1], 1.0);
}
#endif

vec4 lit(vec4 vertex, inout vec3 highlight) {
    vec3 ambient_light = u_ambient_light;
    vec3 diffuse_light = vec3(0.0);
#if LIGHTS > 0
    vec3 normal = surface_normal();
    for (int i = 0; i < LIGHTS; i++) {
        vec4 light = reach(i);
        float facing = dot(normal, light.xyz);
        ambient_light += light.w * u_lights[i].colors[2];
        diffuse_light += light.w * max(facing, 0.0) * u_lights[i].colors[0];
#if HIGHLIGHTS
        float mirroring = dot(normal, unit(light.xyz + unit(u_eye - v_position)));
        highlight += (facing > 0.0 ? light.w * pow(max(mirroring, 1e-6), u_shininess) : 0.0) * u_lights[i].colors[1];
#endif
    }
#endif
    vec4 diffuse = VERTEX_IS_DIFFUSE == 1 ? vertex : u_diffuse;
    vec3 ambient = VERTEX_IS_AMBIENT == 1 ? vertex.rgb : u_ambient;
    vec3 emissive = VERTEX_IS_EMISSIVE == 1 ? vertex.rgb : u_emissive;
    highlight *= VERTEX_IS_SPECULAR == 1 ? vertex.rgb : u_specular;
    return vec4(emissive + ambient_light * ambient + diffuse_light * diffuse.rgb, diffuse.a);
}

#if FOG
// The share of the surface's own colour that is left.
float clarity() {
    float z = FOG_BY_RANGE == 1 ? distance(v_position, u_eye) : dot(v_position - u_eye, u_forward);
    float thickness = u_fog.z * z;
    float left = FOG_LINEAR == 1 ? (u_fog.x - z) * u_fog.y : exp(FOG_EXP == 1 ? -thickness : -thickness * thickness);
    return clamp(left, 0.0, 1.0);
}
#endif

void main() {
    vec4 shade = u_color;
    vec4 texel = vec4(1.0);
    vec4 tint = vec4(1.0);
    vec3 highlight = vec3(0.0);
#if VERTEX_COLORS
    shade *= v_color;
#endif
#if LIT
    shade = lit(shade, highlight);
#endif
#if TEXTURED
    texel = texture(u_texture, v_uv);
#endif
#if PREMULTIPLIED
    texel.rgb /= max(texel.a, 1e-6);
#endif
#if TINTED
    tint = v_tint;
#endif
    vec4 second = vec4(1.0);
#if SECOND_TEXTURED
    second = texture(u_second_texture, v_second_uv);
#endif
    shade = SHADED == 1 ? clamp(shade, 0.0, 1.0) : vec4(1.0);
    vec3 color = texel.rgb * shade.rgb;
#if LIGHTMAP
    color *= second.rgb * float(GAIN);
#elif LIGHTMAP_ADD
    color += second.rgb;
#endif
    pixel = vec4(min(color + highlight, 1.0), 1.0) * tint;

#if FOG
    pixel.rgb = mix(u_fog_color, pixel.rgb, clarity());
#endif
#if ADDITIVE
    pixel.rgb *= tint.a;
#elif TEXTURE_ALPHA
    if (texel.a <= u_alpha_cutoff) discard;
    pixel.a *= texel.a;
#elif ALPHA_TEST
    if (texel.a * shade.a <= 0.5) discard;
#elif VERTEX_ALPHA
    pixel.a *= shade.a;
#endif
}
