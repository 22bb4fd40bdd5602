// Colours a pixel by Irrlicht's equations, in the world's space. The names in capitals are defined by programs.rs.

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

uniform float u_relief_depth;

uniform mat4 u_view;
uniform vec3 u_eye;
uniform vec3 u_forward;
uniform vec3 u_ambient_light;
uniform vec3 u_fog_color;
uniform vec3 u_fog; // end, 1 / (end - start), density

out vec4 pixel;

vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

vec3 surface_normal() {
#if FLAT_SHADING && NEEDS_NORMAL
    vec3 facet = unit(cross(dFdx(v_position), dFdy(v_position)));
    return dot(facet, v_normal) < 0.0 ? -facet : facet;
#elif NEEDS_NORMAL
    return unit(v_normal);
#else
    return vec3(0.0);
#endif
}

#if NORMAL_MAP
// The ways that the normal map's right and up lie here, from how its coordinates change between pixels.
mat3 relief_axes(vec3 normal) {
    vec3 across_y = cross(dFdy(v_position), normal), across_x = cross(normal, dFdx(v_position));
    vec2 along_x = dFdx(v_second_uv), along_y = dFdy(v_second_uv);
    float side = dot(dFdx(v_position), across_y) < 0.0 ? -1.0 : 1.0;
    vec3 right = unit(across_y * along_x.x + across_x * along_y.x), down = unit(across_y * along_x.y + across_x * along_y.y);
    return mat3(right * side, -down * side, normal);
}
#endif

#if SPHERE_MAP || REFLECTION
vec2 sphere_uv(vec3 normal) {
    vec3 ray = mat3(u_view) * reflect(unit(v_position - u_eye), normal);
    return 0.5 + vec2(ray.x, -ray.y) / (2.0 * length(vec3(ray.xy, 1.0 - ray.z)));
}
#endif

#if LIGHTS > 0
// Structs, because glium panics on an array of plain values that has one element in use.
struct Light {
    mat3 place;  // position, direction, attenuation
    mat3 colors; // diffuse, specular, ambient
    vec3 cone;   // cosine of the edge, falloff, shadow map or -1
};
uniform Light u_lights[LIGHTS];

#if SHADOWS > 0
uniform mat4 u_to_shadow0, u_to_shadow1, u_to_shadow2, u_to_shadow3;
uniform sampler2DShadow u_shadow0, u_shadow1, u_shadow2, u_shadow3;

// How much of a light gets here. Four filtered reads cover three by three texels.
float sunniness(sampler2DShadow map, mat4 to_shadow) {
    float texel = 1.0 / float(textureSize(map, 0).x);
    float reach = 2.0 * texel * (to_shadow * vec4(v_position, 1.0)).w / length(transpose(to_shadow)[0].xyz);
    vec4 clip = to_shadow * vec4(v_position + unit(v_normal) * 1.5 * reach, 1.0);
    vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) sum += texture(map, vec3(at.xy + (vec2(i & 1, i >> 1) - 0.5) * 1.25 * texel, at.z));
    // Depth has no margin: a spot's depths crowd close to 1.
    return clip.w > 0.0 && all(lessThanEqual(abs(at - 0.5), vec3(vec2(0.5 - texel), 0.5))) ? sum / 4.0 : 1.0;
}

vec4 sunniness() {
    vec4 each = vec4(sunniness(u_shadow0, u_to_shadow0));
#if SHADOWS > 1
    each.y = sunniness(u_shadow1, u_to_shadow1);
#endif
#if SHADOWS > 2
    each.z = sunniness(u_shadow2, u_to_shadow2);
#endif
#if SHADOWS > 3
    each.w = sunniness(u_shadow3, u_to_shadow3);
#endif
    return each;
}
#endif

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

vec4 lit(vec4 vertex, vec3 normal, inout vec3 highlight) {
    vec3 ambient_light = u_ambient_light;
    vec3 diffuse_light = vec3(0.0);
#if LIGHTS > 0
#if SHADOWS > 0
    vec4 sunny = sunniness();
#endif
    for (int i = 0; i < LIGHTS; i++) {
        vec4 light = reach(i);
        float facing = dot(normal, light.xyz);
        ambient_light += light.w * u_lights[i].colors[2];
#if SHADOWS > 0
        light.w *= u_lights[i].cone.z < 0.0 ? 1.0 : sunny[int(max(u_lights[i].cone.z, 0.0))];
#endif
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
    vec3 normal = surface_normal();
    vec2 shift = vec2(0.0);
#if NORMAL_MAP
    mat3 axes = relief_axes(normal);
#if PARALLAX
    vec3 to_eye = unit(u_eye - v_position) * axes;
    shift = vec2(to_eye.x, -to_eye.y) * (texture(u_second_texture, v_second_uv).a - 0.5) * u_relief_depth;
#endif
    normal = unit(axes * (texture(u_second_texture, v_second_uv + shift).xyz * 2.0 - 1.0));
#endif
#if LIT
    shade = lit(shade, normal, highlight);
#endif
#if TEXTURED && SPHERE_MAP
    texel = texture(u_texture, sphere_uv(normal));
#elif TEXTURED
    texel = texture(u_texture, v_uv + shift);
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
    shade = SHADED == 1 ? clamp(shade, 0.0, 1.0) : vec4(1.0);
    vec3 color = texel.rgb * shade.rgb;
#if LIGHTMAP
    color *= second.rgb * float(GAIN);
#elif LIGHTMAP_ADD
    color += second.rgb;
#elif DETAIL_MAP
    color += second.rgb - 0.5;
#elif TWO_LAYERS
    color = mix(second.rgb * shade.rgb, color, shade.a);
#elif REFLECTION
    color *= second.rgb;
#endif
    pixel = vec4(clamp(color + highlight, 0.0, 1.0), 1.0) * tint;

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
#elif ANY_BLEND
    pixel.a *= texel.a * shade.a;
#endif
}
