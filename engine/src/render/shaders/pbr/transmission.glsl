// The light that comes through a surface, from the copy of the picture that submit/backdrop.rs has made.

uniform sampler2D u_backdrop;
uniform mat4 u_view_projection;

// A surface whose index of refraction is near that of air scatters little, however rough it is.
float transmission_roughness(Surface surface) {
    return surface.roughness * clamp(2.0 / max(u_transmission.z, 1e-3) - 2.0, 0.0, 1.0);
}

// The length of the way through the solid, in world units.
float path_length() {
#if VOLUME
    return u_transmission.y * THICKNESS_TEXEL.g * v_scale;
#else
    return 0.0;
#endif
}

// The share of the light that the solid does not absorb, by the Beer-Lambert law.
vec3 volume_transmittance(float path) {
    return VOLUME == 1 ? exp(-u_absorption * path) : vec3(1.0);
}

// The radiance behind the point at which the refracted ray leaves the solid, and in alpha the coverage there.
vec4 backdrop_radiance(Surface surface, float path) {
    vec3 exit = v_position + refract(-surface.to_eye, surface.normal, u_transmission.z) * path;
    vec4 clip = u_view_projection * vec4(exit, 1.0);
    vec2 uv = clamp(clip.xy / max(clip.w, 1e-12) * 0.5 + 0.5, 0.0, 1.0);
#if ROUGH_TRANSMISSION
    vec2 size = vec2(textureSize(u_backdrop, 0));
    float level = log2(size.x) * transmission_roughness(surface);
    // Four reads around the point hide the squares of a small mip level. At level 0 they coincide.
    vec2 spread = 0.4 * (exp2(level) - 1.0) / size;
    vec4 pixel = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        pixel += 0.25 * textureLod(u_backdrop, uv + spread * (vec2(i & 1, i >> 1) * 2.0 - 1.0), level);
    }
#else
    vec4 pixel = textureLod(u_backdrop, uv, 0.0);
#endif
    return vec4(radiance_of_output(pixel.rgb), pixel.a);
}
