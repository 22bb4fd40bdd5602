// Reads the shadow maps. chunks/shadows.rs defines the names in capitals and sets the uniforms.

#if ML_SHADOW_MAPS > 0
uniform mat4 ml_world_to_shadow0, ml_world_to_shadow1, ml_world_to_shadow2, ml_world_to_shadow3;
uniform sampler2DShadow ml_shadow_map0, ml_shadow_map1, ml_shadow_map2, ml_shadow_map3;

// Percentage-closer filtering: four bilinear comparisons cover three by three texels. The position is offset along the
// normal, against shadow acne.
float ml_filter_shadow_map(sampler2DShadow map, mat4 world_to_shadow, vec3 position, vec3 normal) {
    float texel_size = 1.0 / float(textureSize(map, 0).x);
    float w = (world_to_shadow * vec4(position, 1.0)).w;
    float world_texel_size = 2.0 * texel_size * w / length(transpose(world_to_shadow)[0].xyz);
    vec4 clip = world_to_shadow * vec4(position + normal * 1.5 * world_texel_size, 1.0);
    vec3 coord = clip.xyz / clip.w * 0.5 + 0.5;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * 1.25 * texel_size;
        sum += textureLod(map, vec3(coord.xy + offset, coord.z), 0.0);
    }
    // The map has a margin of a texel at its sides but none in depth, since a spot light's depths crowd close to 1.
    bool is_in_map = clip.w > 0.0 && all(lessThanEqual(abs(coord - 0.5), vec3(vec2(0.5 - texel_size), 0.5)));
    return is_in_map ? sum / 4.0 : 1.0;
}
#endif

// The fraction of a light that reaches a point. `shadow` is the index of the light's shadow, or -1 if it has none.
float shadow_visibility(int shadow, vec3 world_position, vec3 geometric_normal) {
#if ML_SHADOW_MAPS > 0
    if (shadow == 0) return ml_filter_shadow_map(ml_shadow_map0, ml_world_to_shadow0, world_position, geometric_normal);
#endif
#if ML_SHADOW_MAPS > 1
    if (shadow == 1) return ml_filter_shadow_map(ml_shadow_map1, ml_world_to_shadow1, world_position, geometric_normal);
#endif
#if ML_SHADOW_MAPS > 2
    if (shadow == 2) return ml_filter_shadow_map(ml_shadow_map2, ml_world_to_shadow2, world_position, geometric_normal);
#endif
#if ML_SHADOW_MAPS > 3
    if (shadow == 3) return ml_filter_shadow_map(ml_shadow_map3, ml_world_to_shadow3, world_position, geometric_normal);
#endif
    return 1.0;
}
