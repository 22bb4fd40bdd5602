// The entry point of the fragment shader for physically based materials: alpha, tone mapping, tint and fog.

#if (TINTED || ML_FOG) && !DEPTH_ONLY
// Tint and fog work on stored colours under any camera, so that they look as they do on Irrlicht's materials.
vec3 tinted_and_fogged(vec3 pixel) {
#if ML_OUTPUT_LINEAR
    pixel = ml_stored_of_radiance(pixel);
#endif
#if TINTED
    pixel *= v_tint.rgb;
#endif
#if ML_FOG
    pixel = mix(ML_OUTPUT_LINEAR == 1 ? u_fog_color : output_stored(u_fog_color), pixel, fog_factor(v_position));
#endif
    return ML_OUTPUT_LINEAR == 1 ? output_stored(pixel) : pixel;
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
    shaded.a *= v_tint.a;
#endif
    shaded.a *= BLENDS_BY_ALPHA == 1 ? base_color.a : 1.0;
    frag_color = vec4(output_radiance(shaded.rgb), clamp(shaded.a, 0.0, 1.0));
#if TINTED || ML_FOG
    frag_color.rgb = tinted_and_fogged(frag_color.rgb);
    ambient = frag_color.rgb - tinted_and_fogged(output_radiance(shaded.rgb - ambient));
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
