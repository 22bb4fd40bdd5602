// Reads an HDR scene and its underlay. A `pixel` counts from the corner of the camera's viewport.

#include <color>

uniform sampler2D u_scene;
uniform sampler2D u_underlay;
// The viewport's x, y, width and height in the framebuffer.
uniform vec4 u_region;
uniform float u_exposure;

struct ScenePixel {
    // Exposed.
    vec3 light;
    // The share of the underlay that the scene hides.
    float coverage;
    // The underlay's stored colour, premultiplied.
    vec4 underlay;
    // The exposed light that stood for the underlay in the float target.
    vec3 underlay_light;
};

// About the light that is tone mapped to an underlay's colour, not exposed. White is 1, since any more would burn through
// what is blended over it.
vec3 underlay_radiance(vec4 underlay) {
    vec3 color = srgb_to_linear(underlay.rgb / max(underlay.a, 1e-6));
    return ml_finite(ml_inverse_tone_map(color, 1.0) * underlay.a / u_exposure);
}

ScenePixel read_scene(ivec2 pixel) {
    vec4 drawn = texelFetch(u_scene, pixel + ivec2(u_region.xy), 0);
    vec4 underlay = texelFetch(u_underlay, pixel, 0);
    vec3 radiance = ml_finite(drawn.rgb);
    float coverage = drawn.a < 1.0 ? max(drawn.a, 0.0) : 1.0;
    vec3 behind = underlay_radiance(underlay);
    // Where only the rounding to half floats tells the two apart, nothing was drawn.
    bool is_untouched = coverage == 0.0 && all(lessThanEqual(abs(radiance - behind), behind * 0.002 + 1e-7));
    return ScenePixel((is_untouched ? behind : radiance) * u_exposure, coverage, underlay, behind * u_exposure);
}

// The part of a pixel's light that bloom may scatter. The underlay is a finished picture, and does not glow. The limit
// keeps a glint that covers a pixel in one frame and none in the next from flashing a wide halo.
vec3 bloom_source(ScenePixel scene) {
    const float MAX_LIGHT = 128.0;
    vec3 light = max(scene.light - scene.underlay_light * (1.0 - scene.coverage), 0.0);
    return light * (MAX_LIGHT / max(ml_peak(light), MAX_LIGHT));
}

