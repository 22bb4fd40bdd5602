// Turns an HDR scene into stored colours. hdr_variant.rs defines the names in capitals.

#if BLOOM
uniform sampler2D u_glow;
uniform float u_bloom_strength;
#endif
#if MULTISAMPLED
// The average of the samples, each cut off at u_white first.
uniform sampler2D u_clipped_scene;
uniform float u_white;
#endif

out vec4 frag_color;

// The stored colour, premultiplied, of exposed light over the share `alpha` of a pixel. Light beyond what that share
// can hold is a glow, which is all that there is over a transparent render target.
vec3 stored_color(vec3 light, float alpha) {
    vec3 color = linear_to_srgb(ml_tone_map(light / max(alpha, 1e-6))) * alpha;
    return alpha < 1.0 ? max(color, linear_to_srgb(ml_tone_map(max(light - alpha, 0.0)))) : color;
}

#if BLOOM
vec3 read_glow(vec2 position) {
    vec2 size = vec2(textureSize(u_glow, 0));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        sum += texture(u_glow, (0.5 * position + vec2(i & 1, i >> 1) - 0.5) / size).rgb;
    }
    return sum / 4.0;
}
#endif

void main() {
    vec2 position = gl_FragCoord.xy - u_region.xy;
    ScenePixel scene = read_scene(ivec2(position));
    float alpha = mix(scene.underlay.a, 1.0, scene.coverage);

    vec3 kept = vec3(1.0);
    vec3 glow = vec3(0.0);
#if BLOOM
    kept -= u_bloom_strength * bloom_source(scene) / max(scene.light, 1e-20);
    glow = u_bloom_strength * read_glow(position);
#endif
    vec3 color = stored_color(scene.light * kept + glow, alpha);

#if MULTISAMPLED
    // A channel that lost light to the cut, and yet averages less than white, has both bright and dim samples. Those are
    // taken as two colours, and averaged after tone mapping.
    float white = u_white * u_exposure;
    vec3 clipped = ml_finite(texelFetch(u_clipped_scene, ivec2(gl_FragCoord.xy), 0).rgb) * u_exposure;
    vec3 excess = max(scene.light - clipped, 0.0);
    bvec3 was_cut = greaterThan(excess, vec3(0.01 * white));
    float bright_share = -ml_peak(-mix(vec3(1.0), clipped / white, was_cut));
    if (bright_share > 0.0 && bright_share < 0.99) {
        vec3 bright = mix(clipped, white + excess / bright_share, was_cut);
        vec3 dim = max(scene.light - bright_share * bright, 0.0) / (1.0 - bright_share);
        vec3 mixed = mix(ml_tone_map(dim * kept + glow), ml_tone_map(bright * kept + glow), bright_share);
        color = linear_to_srgb(mixed / max(alpha, bright_share)) * max(alpha, bright_share);
    }
#endif

    // Tone mapping does not quite give the underlay back. The difference is added as far as the underlay still shows.
    float underlay_luminance = ml_luminance(scene.underlay_light);
    float undimmed = underlay_luminance > 0.0 ? ml_luminance(scene.light) / underlay_luminance : 1.0;
    vec3 difference = scene.underlay.rgb - stored_color(scene.underlay_light, scene.underlay.a);
    frag_color = vec4(color + difference * min(1.0 - scene.coverage, undimmed), alpha);
}
