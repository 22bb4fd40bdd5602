// The scene's lights. chunks/lights.rs defines the names in capitals and sets the uniforms.

#include <shadows>

// One light, as it arrives at a point.
struct Light {
    // The unit vector towards the light.
    vec3 direction;
    // What distance, range and cone leave of the light.
    float attenuation;
    // What shadows leave of the light.
    float visibility;
    // The colours for Blinn-Phong lighting, times the intensity.
    vec3 diffuse;
    vec3 specular;
    vec3 ambient;
    // For physically based lighting: linear, and not yet attenuated.
    vec3 irradiance;
};

// The shadows at the point that `light_count` was last given, if it was given a normal too.
bool ml_has_read_shadows = false;
mat2x4 ml_read_shadows = mat2x4(1.0);

// The light that render/lights/packing.rs has packed, at a point. The columns of `shape` are:
//   0  the position and 1 / range, or for a directional light the direction towards it and -1
//   1  the three attenuation factors, and the index of the shadow
//   2  a spot's axis, and the cosine of its outer cone
//   3  a spot's exponent, and the slope of its soft edge or 0
Light ml_unpack_light(mat4 shape, mat4 colors, bool is_directional, vec3 position, vec3 normal) {
    vec3 ambient = ML_LIGHTS_HAVE_AMBIENT == 1 ? colors[2].rgb : vec3(0.0);
    Light light = Light(shape[0].xyz, 1.0, 1.0, colors[0].rgb, colors[1].rgb, ambient, colors[3].rgb);
    if (!is_directional) {
        vec3 offset = shape[0].xyz - position;
        float light_distance = max(length(offset), 1e-6);
        vec3 powers = vec3(1.0, light_distance, light_distance * light_distance);
        light.direction = offset / light_distance;
        light.attenuation = 1.0 / max(dot(shape[1].xyz, powers), 1e-6);
#if ML_LIGHT_RANGES
        float fraction = min(light_distance * shape[0].w, 1.0);
        light.attenuation *= 1.0 - (fraction * fraction) * (fraction * fraction);
#endif
#if ML_SPOT_LIGHTS
        float cos_angle = -dot(offset, shape[2].xyz) / light_distance;
        light.attenuation *= cos_angle >= shape[2].w ? pow(max(cos_angle, 1e-6), shape[3].x) : 0.0;
#endif
#if ML_SOFT_CONES
        float edge = shape[3].y > 0.0 ? clamp((cos_angle - shape[2].w) * shape[3].y, 0.0, 1.0) : 1.0;
        light.attenuation *= edge * edge;
#endif
    }
    if (ML_SHADOWED_LIGHTS > 0 && shape[1].w >= 0.0 && light.attenuation > 0.0) {
        int shadow = int(shape[1].w);
        light.visibility =
            ml_has_read_shadows ? ml_pick_shadow(ml_read_shadows, shadow) : shadow_visibility(shadow, position, normal);
    }
    return light;
}

#if ML_CLUSTERED
// Eight texels for each light. The global lights come first.
uniform sampler2D ml_light_texture;
uniform int ml_light_count;

// Where element `index` is in a texture that holds an array. submit/light_textures.rs has the same width.
ivec2 ml_texel(int index) {
    return ivec2(index & 1023, index >> 10);
}

mat4 ml_light_matrix(ivec2 texel) {
    return mat4(
        texelFetch(ml_light_texture, texel, 0),
        texelFetch(ml_light_texture, texel + ivec2(1, 0), 0),
        texelFetch(ml_light_texture, texel + ivec2(2, 0), 0),
        texelFetch(ml_light_texture, texel + ivec2(3, 0), 0)
    );
}
#elif ML_LIGHTS > 0
// Two uniforms a light, because each uniform costs a lookup by name in every draw. It is a struct because the OpenGL
// back end refuses an array of plain values that has one element in use.
struct ml_PackedLight {
    mat4 shape;
    mat4 colors;
};
uniform ml_PackedLight ml_lights[ML_LIGHTS];
#endif

#if ML_LIGHT_LISTS
// render/lights/clusters.rs describes the lists, and render/lights/grid.rs the grid.
uniform usampler2D ml_light_lists;
uniform int ml_global_light_count;
uniform mat4 ml_world_to_grid;
uniform vec4 ml_grid; // columns, rows, slices, slices in an octave

// What `light_count` found: how many lights are taken in their own order, and where the list of the rest starts.
int ml_unlisted_count = 0;
int ml_list_start = 0;

int ml_list_element(int index) {
    return int(texelFetch(ml_light_lists, ml_texel(index), 0).r);
}
#endif

// How many lights may reach a point.
int light_count(vec3 world_position) {
    ml_has_read_shadows = false;
#if ML_LIGHT_LISTS
    vec4 place = ml_world_to_grid * vec4(world_position, 1.0);
    vec2 tile = (place.xy / place.w * 0.5 + 0.5) * ml_grid.xy;
    float slice = log2(1.0 + max(place.z, 0.0)) * ml_grid.w;
    ivec3 size = ivec3(ml_grid.xyz);
    ivec3 cell = clamp(ivec3(min(vec3(tile, slice), ml_grid.xyz)), ivec3(0), size - 1);
    int cluster = (cell.z * size.y + cell.y) * size.x + cell.x;
    // A point off the screen, such as a vertex that a custom shader lights, has no cluster. It takes every light.
    bool is_in_grid = all(lessThan(abs(place.xy), place.ww));
    ml_unlisted_count = is_in_grid ? ml_global_light_count : ml_light_count;
    ml_list_start = ml_list_element(cluster);
    return ml_unlisted_count + (is_in_grid ? ml_list_element(cluster + 1) - ml_list_start : 0);
#elif ML_CLUSTERED
    return ml_light_count;
#else
    return ML_LIGHTS;
#endif
}

// The same count. It also reads the point's shadows for `light_at`, which is much faster on a software renderer.
int light_count(vec3 world_position, vec3 geometric_normal) {
    int count = light_count(world_position);
    ml_read_shadows = ml_all_shadows(world_position, geometric_normal);
    ml_has_read_shadows = true;
    return count;
}

// Light `i` of those that the last call of `light_count` counted. `geometric_normal` has length 1, and no normal map.
Light light_at(int i, vec3 world_position, vec3 geometric_normal) {
#if ML_LIGHT_LISTS
    if (i >= ml_unlisted_count) i = ml_list_element(ml_list_start + i - ml_unlisted_count);
#endif
#if ML_CLUSTERED
    // The compiler removes the reads of the texels that nothing uses.
    ivec2 texel = ml_texel(i * 8);
    mat4 shape = ml_light_matrix(texel);
    mat4 colors = ml_light_matrix(texel + ivec2(4, 0));
    return ml_unpack_light(shape, colors, shape[0].w < 0.0, world_position, geometric_normal);
#elif ML_LIGHTS > 0
    bool is_directional = ML_LIGHTS == ML_DIRECTIONAL_LIGHTS || i < ML_DIRECTIONAL_LIGHTS;
    return ml_unpack_light(ml_lights[i].shape, ml_lights[i].colors, is_directional, world_position, geometric_normal);
#else
    return Light(vec3(0.0, 1.0, 0.0), 0.0, 1.0, vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
#endif
}
