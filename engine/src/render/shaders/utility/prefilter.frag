// Draws one level of a cube atlas: with FROM_PANORAMA the sharpest, and otherwise a blur of another atlas.
// With RGBE, atlases have a shared exponent in place of half floats.

#include <cube_atlas>
#include <panorama>

uniform sampler2D u_source;
uniform float u_level;
// Multiplies the panorama's radiance.
uniform float u_scale;
// A texel for each ring of taps: its angle from the middle, its number of taps, each tap's weight, and the level.
uniform sampler2D u_rings;

in vec2 v_clip;
out vec4 o_color;

vec3 texel_direction(float size) {
    vec2 texel = floor((0.5 + 0.5 * v_clip) * vec2(6.0 * size, size));
    int face = int((texel.x + 0.5) / size);
    texel.x -= float(face) * size;
    vec3 turned = vec3((face & 1) == 0 ? 1.0 : -1.0, (2.0 * texel - (size - 1.0)) / (size - 1.0));
    return normalize(face < 2 ? turned : face < 4 ? turned.zxy : turned.yzx);
}

#if FROM_PANORAMA
vec3 filtered(mat3 frame, float size) {
    vec3 sum = vec3(0.0);
    vec2 offset = vec2(0.5, 0.25) / size;
    for (int tap = 0; tap < 4; tap++) {
        sum += ml_panorama(u_source, frame * vec3(offset, 1.0)) * (0.25 * u_scale);
        offset = vec2(-offset.y, offset.x);
    }
    return sum;
}
#else
vec3 filtered(mat3 frame, float size) {
    vec2 texel_size = 1.0 / vec2(textureSize(u_source, 0));
    int ring_count = textureSize(u_rings, 0).x;
    vec3 sum = vec3(0.0);
    for (int index = 0; index < ring_count; index++) {
        vec4 ring = texelFetch(u_rings, ivec2(index, 0), 0);
        vec2 turn = vec2(cos(6.28318531 / ring.y), sin(6.28318531 / ring.y));
        vec3 tap = vec3(sin(ring.x), 0.0, cos(ring.x));
        for (float count = 0.5; count < ring.y; count++) {
            vec2 position = ml_cube_position(ml_cube_coordinates(frame * tap), ring.w);
#if RGBE
            sum += ml_rgbe_bilinear(u_source, position) * ring.z;
#else
            sum += textureLod(u_source, position * texel_size, 0.0).rgb * ring.z;
#endif
            tap.xy = vec2(tap.x * turn.x - tap.y * turn.y, tap.x * turn.y + tap.y * turn.x);
        }
    }
    return sum;
}
#endif

void main() {
    float size = ml_cube_face_size(u_level);
    vec3 radiance = min(filtered(ml_frame_around(texel_direction(size)), size), 65000.0);
#if RGBE
    float exponent = floor(log2(max(max(radiance.r, radiance.g), max(radiance.b, 1e-20)) * (256.0 / 255.5))) + 1.0;
    o_color = vec4(floor(radiance * exp2(8.0 - exponent) + 0.5), exponent + 128.0) / 255.0;
#else
    o_color = vec4(radiance, 1.0);
#endif
}
