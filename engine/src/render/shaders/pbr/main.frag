// The entry point of the fragment shader for physically based materials: alpha, tint, tone mapping and fog.

#if ML_FOG && !DEPTH_ONLY
// Fog mixes stored colours under any camera, so that it is as thick as on Irrlicht's materials.
vec3 fogged_output(vec3 color, float unfogged) {
#if ML_OUTPUT_LINEAR
    return output_stored(mix(u_fog_color, ml_stored_of_radiance(color), unfogged));
#else
    return mix(output_stored(u_fog_color), color, unfogged);
#endif
}
#endif

void main() {
    vec4 base_color = u_base_color * BASE_COLOR_TEXEL;
#if VERTEX_COLORS
    base_color *= v_color;
#endif

#if DEPTH_ONLY
#if TRANSMISSION
    // A shadow map has no half shadows, so what lets most of the light through casts none.
    if (u_transmission.x * TRANSMISSION_TEXEL.r * (1.0 - u_surface.x * METALLIC_ROUGHNESS_TEXEL.b) > 0.5) discard;
#endif
    frag_color = vec4(1.0);
#else
    vec3 emission = EMISSIVE == 1 ? u_emissive_and_cutoff.rgb * EMISSIVE_TEXEL.rgb : vec3(0.0);
    vec3 ambient = vec3(0.0);
#if LIT
    vec4 shaded = shade(surface_here(base_color.rgb), emission, ambient);
#else
    vec4 shaded = vec4(base_color.rgb + emission, 1.0);
#endif
#if TINTED
    shaded *= v_tint;
    ambient *= v_tint.rgb;
#endif
    shaded.a *= BLENDS_BY_ALPHA == 1 ? base_color.a : 1.0;
    frag_color = vec4(output_radiance(shaded.rgb), clamp(shaded.a, 0.0, 1.0));
#if ML_FOG
    float unfogged = fog_factor(v_position);
    vec3 without_ambient = fogged_output(output_radiance(shaded.rgb - ambient), unfogged);
    frag_color.rgb = fogged_output(frag_color.rgb, unfogged);
    ambient = frag_color.rgb - without_ambient;
#endif
    frag_color.a *= output_opaque_alpha(frag_color.rgb, ambient);
#if ADDITIVE
    frag_color.rgb *= frag_color.a;
#endif
#endif

    // Last, because derivatives are undefined once a neighbouring fragment has been discarded.
#if MASKED
    if (base_color.a < u_emissive_and_cutoff.a) discard;
#endif
}
