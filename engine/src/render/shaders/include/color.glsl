// Colour spaces, and what a fragment shader writes into the current target. chunks/color.rs defines the names in
// capitals. With none defined, the target is an ordinary one.

#include <tone_mapping>

#ifndef ML_OUTPUT_LINEAR
#define ML_OUTPUT_LINEAR 0
#define ML_OUTPUT_EXPOSED 0
#define ML_AMBIENT_SHARE 0
#endif

#if ML_OUTPUT_EXPOSED
uniform float ml_exposure;
#else
const float ml_exposure = 1.0;
#endif

vec3 srgb_to_linear(vec3 srgb) {
    vec3 curve = pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, srgb / 12.92, step(srgb, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, linear * 12.92, step(linear, vec3(0.0031308)));
}

// Makes light safe to store in half floats and to blur. NaN fails the comparison, and so becomes 0.
vec3 ml_finite(vec3 radiance) {
    vec3 cut = min(radiance, 65000.0);
    return vec3(radiance.r > 0.0 ? cut.r : 0.0, radiance.g > 0.0 ? cut.g : 0.0, radiance.b > 0.0 ? cut.b : 0.0);
}

float ml_luminance(vec3 linear) {
    return dot(linear, vec3(0.2126, 0.7152, 0.0722));
}

// The light that a stored colour stands for. A colour brighter than white keeps its hue, as a light's does.
vec3 ml_radiance_of_stored(vec3 stored) {
    stored = ml_finite(stored);
    float scale = max(ml_peak(stored), 1.0);
#if ML_TONE_MAPPING == ML_NEUTRAL
    // A stored colour has no reflection in it for the curve to take off. Dark colours would turn darker and more vivid.
    return ml_with_reflection(srgb_to_linear(stored / scale) * scale);
#else
    return srgb_to_linear(stored / scale) * scale;
#endif
}

// The stored colour that stands for this light, which may be brighter than white. It undoes `ml_radiance_of_stored`.
vec3 ml_stored_of_radiance(vec3 radiance) {
#if ML_TONE_MAPPING == ML_NEUTRAL
    radiance = ml_without_reflection(radiance);
#endif
    float scale = max(ml_peak(radiance), 1.0);
    return linear_to_srgb(radiance / scale) * scale;
}

// What to write for a radiance in linear light.
vec3 output_radiance(vec3 radiance) {
#if ML_OUTPUT_LINEAR
    return ml_finite(radiance);
#else
    return linear_to_srgb(ml_tone_map(ml_finite(radiance * ml_exposure)));
#endif
}

// What to write for a stored (sRGB) colour, such as Irrlicht's materials compute.
vec3 output_stored(vec3 stored) {
#if ML_OUTPUT_LINEAR || ML_OUTPUT_EXPOSED
    return output_radiance(ml_radiance_of_stored(stored));
#else
    return stored;
#endif
}

// The alpha for an opaque surface to write, given its light and the part of that which is ambient. It is 1, but for a
// camera with ambient occlusion, whose pass finds above 1 the share of the light that it may take away.
float output_opaque_alpha(vec3 radiance, vec3 ambient_radiance) {
#if ML_AMBIENT_SHARE
    return 1.0 + min(ml_luminance(ml_finite(ambient_radiance)) / max(ml_luminance(ml_finite(radiance)), 1e-9), 1.0);
#else
    return 1.0;
#endif
}

// The radiance that `output_radiance` would turn into this pixel of the target.
vec3 radiance_of_output(vec3 pixel) {
#if ML_OUTPUT_LINEAR
    return ml_finite(pixel);
#else
    // The last bytes below white stand for any brightness at all, which would burn through tinted glass.
    const float MAX_RADIANCE = 2.0;
    return ml_inverse_tone_map(srgb_to_linear(pixel), MAX_RADIANCE) / ml_exposure;
#endif
}
