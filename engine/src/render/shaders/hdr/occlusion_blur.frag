// Blurs the occlusion along one axis, but only on the same surface. The tent filter cancels a pattern of four pixels.
// hdr_variant.rs defines IS_LAST.

uniform sampler2D u_occlusion;
uniform float u_intensity;

out vec4 frag_color;

void main() {
#if IS_LAST
    const ivec2 AXIS = ivec2(0, 1);
    ivec2 pixel = ivec2(gl_FragCoord.xy - u_region.xy);
#else
    const ivec2 AXIS = ivec2(1, 0);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
#endif
    float depth = depth_at(pixel);
    float slope = depth_slope(pixel, depth, AXIS);
    vec2 center = texelFetch(u_occlusion, pixel, 0).rg;
    float sum = center.r;
    float total = 1.0;
    for (int i = 0; i < 6; i++) {
        int steps = i < 3 ? i - 3 : i - 2;
        ivec2 other = clamp(pixel + steps * AXIS, ivec2(0), ivec2(u_region.zw) - 1);
        vec2 occlusion = texelFetch(u_occlusion, other, 0).rg;
        float on_plane = view_position(other, depth + float(steps) * slope).z;
        float weight = 1.0 - abs(view_position(other, depth_at(other)).z - on_plane) / (0.25 * u_radius);
        // A pixel with no ambient light has no occlusion computed.
        if (weight > 0.0 && occlusion.g > 0.0) {
            weight *= 1.0 - float(abs(steps)) / 4.0;
            sum += weight * occlusion.r;
            total += weight;
        }
    }
#if IS_LAST
    frag_color = vec4(vec3(mix(1.0, pow(clamp(sum / total, 1e-4, 1.0), u_intensity), center.g)), 1.0);
#else
    frag_color = vec4(sum / total, center.g, 0.0, 1.0);
#endif
}
