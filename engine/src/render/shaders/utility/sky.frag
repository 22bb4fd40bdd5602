// Draws an environment as the sky. With BLURRED, the panorama gives way to the prefiltered cube map.

#include <color>
#include <environment>
#include <panorama>

uniform sampler2D u_panorama;
// From (x, y, 1) in clip space to a direction in the world.
uniform mat3 u_clip_to_world;
uniform float u_intensity;
uniform float u_blur;
// Linear, with the opacity in alpha.
uniform vec4 u_tint;

in vec2 v_clip;
out vec4 o_color;

#if BLURRED
// A texel of a rough level covers much of the screen, so a circle of taps hides the creases of bilinear filtering.
vec3 blurred_radiance(vec3 direction) {
    const int TAPS = 7;
    mat3 frame = ml_frame_around(direction);
    float radius = 0.9 / (6.0 + 1.0 / (u_blur * u_blur));
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float angle = float(tap) * (6.28318531 / float(TAPS));
        sum += environment_radiance(frame * vec3(radius * cos(angle), radius * sin(angle), 1.0), u_blur);
    }
    return sum / float(TAPS);
}
#endif

void main() {
    vec3 direction = normalize(u_clip_to_world * vec3(v_clip, 1.0));
    vec3 radiance = ml_panorama(u_panorama, ml_environment_from_world * direction) * u_intensity;
#if BLURRED
    float share = smoothstep(0.0, 0.1, u_blur);
    radiance = radiance * (1.0 - share) + blurred_radiance(direction) * share;
#endif
    o_color = vec4(output_radiance(radiance * u_tint.rgb), u_tint.a);
}
