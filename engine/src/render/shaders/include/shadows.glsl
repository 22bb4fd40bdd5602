// Shadows: how much of a light reaches a point. All the maps are tiles of one atlas, which render/shadows lays out.
// chunks/shadows.rs defines the names in capitals and sets the uniforms.

// The lights are in this order, and each name is a number of lights.
#define ML_SHADOWED_LIGHTS (ML_SHADOW_SINGLE_MAPS + ML_SHADOW_CASCADES + ML_SHADOW_CUBES)

#if ML_SHADOWED_LIGHTS > 0
struct ml_LightShadow {
    // Into the clip space of a single map, and otherwise into the light's space.
    mat4 from_world;
    // The first texel of the light's maps in the atlas, their resolution, and their number.
    vec4 block;
#if ML_SHADOW_CASCADES
    // A column for each cascade: the offset and the scale from the light's space, and the depth at which it ends.
    mat4 cascades;
#endif
#if ML_SHADOW_CASCADES || ML_SHADOW_CUBES
    // The depth at which each cascade starts to blend, or a cube's focal length, depth scale, depth offset and far plane.
    vec4 parameters;
#endif
};
uniform ml_LightShadow ml_shadows[ML_SHADOWED_LIGHTS];
uniform sampler2DShadow ml_shadow_atlas;

// A point is moved this many texels along its normal before it is looked up, against shadow acne.
const float ML_SHADOW_NORMAL_OFFSET = 1.5;

// Percentage-closer filtering: four bilinear comparisons cover three by three texels. `coord` runs from 0 to 1 over
// the map, and is kept so far inside it that no texel of another map is read.
float ml_shadow_filter(vec4 block, int map, vec3 coord) {
    const float spread = 0.625;
    vec2 atlas_texel = 1.0 / vec2(textureSize(ml_shadow_atlas, 0));
    vec2 first_texel = block.xy + vec2(map & 1, map >> 1) * block.z;
    vec2 center = first_texel + clamp(coord.xy * block.z, spread + 0.5, block.z - spread - 0.5);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) * 2.0 - 1.0) * spread;
        sum += textureLod(ml_shadow_atlas, vec3(center * atlas_texel + offset * atlas_texel, coord.z), 0.0);
    }
    return sum / 4.0;
}

// A map has a margin of a texel at its sides but none in depth, since a spot light's depths crowd close to 1.
bool ml_shadow_map_holds(vec4 block, vec3 coord) {
    return all(lessThanEqual(abs(coord - 0.5), vec3(vec2(0.5 - 1.0 / block.z), 0.5)));
}

#if ML_SHADOW_SINGLE_MAPS
float ml_shadow_of_single_map(int shadow, vec3 position, vec3 normal) {
    mat4 world_to_clip = ml_shadows[shadow].from_world;
    vec4 block = ml_shadows[shadow].block;
    float w = (world_to_clip * vec4(position, 1.0)).w;
    float world_texel_size = 2.0 / block.z * w / length(transpose(world_to_clip)[0].xyz);
    vec4 clip = world_to_clip * vec4(position + normal * ML_SHADOW_NORMAL_OFFSET * world_texel_size, 1.0);
    vec3 coord = clip.xyz / clip.w * 0.5 + 0.5;
    return clip.w > 0.0 && ml_shadow_map_holds(block, coord) ? ml_shadow_filter(block, 0, coord) : 1.0;
}
#endif

#if ML_SHADOW_CASCADES
// Gives the depth of a point along the camera's view.
uniform vec4 ml_shadow_depth_plane;

// Selects rather than indexes, because a software renderer reads an indexed uniform for each pixel in turn.
vec4 ml_shadow_cascade(mat4 cascades, int index) {
    return index < 2 ? (index == 0 ? cascades[0] : cascades[1]) : (index == 2 ? cascades[2] : cascades[3]);
}

float ml_shadow_in_cascade(int shadow, int index, vec3 position, vec3 normal) {
    vec4 block = ml_shadows[shadow].block;
    vec4 cascade = ml_shadow_cascade(ml_shadows[shadow].cascades, index);
    float world_texel_size = 2.0 / (block.z * cascade.z);
    position += normal * ML_SHADOW_NORMAL_OFFSET * world_texel_size;
    vec4 in_light = ml_shadows[shadow].from_world * vec4(position, 1.0);
    vec3 coord = vec3(in_light.xy * cascade.z + cascade.xy, in_light.z) * 0.5 + 0.5;
    return ml_shadow_map_holds(block, coord) ? ml_shadow_filter(block, index, coord) : 1.0;
}

float ml_shadow_of_cascades(int shadow, vec3 position, vec3 normal) {
    float depth = dot(ml_shadow_depth_plane, vec4(position, 1.0));
    vec4 ends = transpose(ml_shadows[shadow].cascades)[3];
    vec4 blend_starts = ml_shadows[shadow].parameters;
    // The whole part counts the cascades that have ended, and the fraction is the blend into the next.
    float progress = dot(clamp((depth - blend_starts) / max(ends - blend_starts, 1e-20), 0.0, 1.0), vec4(1.0));
    int index = int(progress);
    int count = int(ml_shadows[shadow].block.w);
    if (index >= count) return 1.0;
    float visibility = ml_shadow_in_cascade(shadow, index, position, normal);
    if (fract(progress) > 0.0) {
        float next = index + 1 < count ? ml_shadow_in_cascade(shadow, index + 1, position, normal) : 1.0;
        visibility = mix(visibility, next, fract(progress));
    }
    return visibility;
}
#endif

#if ML_SHADOW_CUBES
// The faces are in the order +X, -X, +Y, -Y, +Z, -Z. Up is +Y, and +Z for the faces that look along Y.
float ml_shadow_of_cube(int shadow, vec3 position, vec3 normal) {
    vec4 block = ml_shadows[shadow].block;
    vec4 projection = ml_shadows[shadow].parameters;
    vec3 ray = position + ml_shadows[shadow].from_world[3].xyz;
    float depth = max(abs(ray.x), max(abs(ray.y), abs(ray.z)));
    if (depth > projection.w) return 1.0;
    float world_texel_size = 2.0 * depth / (block.z * projection.x);
    ray += normal * ML_SHADOW_NORMAL_OFFSET * world_texel_size;

    vec3 extent = abs(ray);
    int axis = extent.x >= max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    // Right, up and forward of the face that looks along the positive axis. The opposite face mirrors right and forward.
    vec3 in_face = axis == 0 ? vec3(-ray.z, ray.y, ray.x) : axis == 1 ? vec3(-ray.x, ray.z, ray.y) : ray;
    int face = 2 * axis + (in_face.z < 0.0 ? 1 : 0);
    in_face.xz *= in_face.z < 0.0 ? -1.0 : 1.0;
    vec3 projected = vec3(in_face.xy * projection.x, projection.z) / max(in_face.z, 1e-20);
    projected.z += projection.y;
    return ml_shadow_filter(block, face, clamp(projected * 0.5 + 0.5, 0.0, 1.0));
}
#endif
#endif

// The fraction of a light that reaches a point of a surface. `shadow` is the light's index among those with shadows, or
// -1 if it has none. `geometric_normal` has length 1.
float shadow_visibility(int shadow, vec3 world_position, vec3 geometric_normal) {
    if (shadow < 0) return 1.0;
#if ML_SHADOW_SINGLE_MAPS
    if (shadow < ML_SHADOW_SINGLE_MAPS) return ml_shadow_of_single_map(shadow, world_position, geometric_normal);
#endif
#if ML_SHADOW_CASCADES
    if (shadow < ML_SHADOW_SINGLE_MAPS + ML_SHADOW_CASCADES) {
        return ml_shadow_of_cascades(shadow, world_position, geometric_normal);
    }
#endif
#if ML_SHADOW_CUBES
    if (shadow < ML_SHADOWED_LIGHTS) return ml_shadow_of_cube(shadow, world_position, geometric_normal);
#endif
    return 1.0;
}

// The visibility of each of the eight lights that may have shadows. A software renderer runs every branch, so a
// `shadow_visibility` in a loop over lights costs it a lookup of each sort for every light, with or without shadows.
// Here each index is a constant, which leaves one lookup for each light that has shadows.
mat2x4 ml_all_shadows(vec3 position, vec3 normal) {
    mat2x4 visibilities = mat2x4(vec4(1.0), vec4(1.0));
#if ML_SHADOWED_LIGHTS > 0
    visibilities[0].x = shadow_visibility(0, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 1
    visibilities[0].y = shadow_visibility(1, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 2
    visibilities[0].z = shadow_visibility(2, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 3
    visibilities[0].w = shadow_visibility(3, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 4
    visibilities[1].x = shadow_visibility(4, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 5
    visibilities[1].y = shadow_visibility(5, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 6
    visibilities[1].z = shadow_visibility(6, position, normal);
#endif
#if ML_SHADOWED_LIGHTS > 7
    visibilities[1].w = shadow_visibility(7, position, normal);
#endif
    return visibilities;
}

// One of the values of `ml_all_shadows`.
float ml_pick_shadow(mat2x4 visibilities, int shadow) {
    vec4 four = ML_SHADOWED_LIGHTS > 4 && shadow >= 4 ? visibilities[1] : visibilities[0];
    vec2 two = ML_SHADOWED_LIGHTS > 2 && (shadow & 2) != 0 ? four.zw : four.xy;
    return ML_SHADOWED_LIGHTS > 1 && (shadow & 1) != 0 ? two.y : two.x;
}
