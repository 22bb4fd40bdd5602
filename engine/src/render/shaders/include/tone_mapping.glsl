// The curve that ML_TONE_MAPPING names, from light of any brightness to linear colours from 0 to 1, and its inverse.
// chunks/color.rs defines that name.

#define ML_NEUTRAL 0
#define ML_ACES 1
#define ML_AGX 2
#define ML_REINHARD 3

#ifndef ML_TONE_MAPPING
#define ML_TONE_MAPPING ML_NEUTRAL
#endif

float ml_peak(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

#if ML_TONE_MAPPING == ML_NEUTRAL

// Takes off the 4% that a dielectric reflects, and less from the darkest colours.
vec3 ml_without_reflection(vec3 color) {
    float least = -ml_peak(-color);
    return color - (least < 0.08 ? least - 6.25 * least * least : 0.04);
}

// Khronos PBR Neutral: takes off the reflection, then compresses and desaturates peaks over 0.76.
vec3 ml_curve(vec3 color) {
    color = ml_without_reflection(color);
    float peak = ml_peak(color);
    if (peak < 0.76) return color;
    float new_peak = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(new_peak), color * new_peak / peak, 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

// Puts back what the curve's first step takes off.
vec3 ml_with_reflection(vec3 color) {
    float least = -ml_peak(-color);
    return color + (least < 0.04 ? sqrt(least / 6.25) - least : 0.04);
}

vec3 ml_inverse_curve(vec3 color, float limit) {
    float new_peak = ml_peak(color);
    if (new_peak >= 0.76) {
        // The curve whitens what it compresses, so a saturated colour cannot have come from a high peak.
        float whiteness = min(-ml_peak(-color) / new_peak, 0.999);
        float highest = min(new_peak + (1.0 / (1.0 - whiteness) - 1.0) / 0.15, limit);
        float peak = max(min(0.0576 / max(1.0 - new_peak, 1e-4) + 0.52, highest), new_peak);
        color = max(mix(vec3(new_peak), color, 0.15 * (peak - new_peak) + 1.0), 0.0) * peak / new_peak;
    }
    return ml_with_reflection(color);
}

#elif ML_TONE_MAPPING == ML_ACES

// The coefficients are Stephen Hill's. Dividing by 0.6 keeps middle grey about as bright as the other curves do.
const mat3 ML_TO_ACES = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777) / 0.6;
const mat3 ML_FROM_ACES = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);

vec3 ml_curve(vec3 color) {
    vec3 x = ML_TO_ACES * color;
    return ML_FROM_ACES * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

// Solves the curve's ratio of quadratics for x.
vec3 ml_inverse_curve(vec3 color, float limit) {
    vec3 y = min(inverse(ML_FROM_ACES) * color, 1.0);
    vec3 a = 1.0 - 0.983729 * y;
    vec3 b = 0.0245786 - 0.432951 * y;
    vec3 c = -0.000090537 - 0.238081 * y;
    return inverse(ML_TO_ACES) * ((sqrt(b * b - 4.0 * a * c) - b) / (2.0 * a));
}

#elif ML_TONE_MAPPING == ML_AGX

// AgX mixes the primaries a little, and puts a sigmoid over the 10 stops below middle grey and the 6.5 above.
const mat3 ML_AGX_INSET = mat3(0.842479, 0.042328, 0.042376, 0.078434, 0.878469, 0.078434, 0.079224, 0.079166, 0.879143);
const float ML_AGX_SLOPE_PER_STOP = 2.0 / 16.5;

// The sigmoid's toe and shoulder each have a power, and a scale that makes them end at 0 and at 1.
vec3 ml_agx_power(vec3 offset) {
    return mix(vec3(3.25), vec3(3.0), lessThan(offset, vec3(0.0)));
}

vec3 ml_agx_scale(vec3 offset) {
    return mix(vec3(0.54146), vec3(0.51228), lessThan(offset, vec3(0.0)));
}

vec3 ml_curve(vec3 color) {
    vec3 x = clamp(log2(max(ML_AGX_INSET * color, 1e-9) / 0.18), -10.0, 6.5) * ML_AGX_SLOPE_PER_STOP;
    vec3 power = ml_agx_power(x);
    vec3 y = x * pow(1.0 + pow(abs(x) / ml_agx_scale(x) + 1e-9, power), -1.0 / power);
    return pow(max(inverse(ML_AGX_INSET) * (y + 0.5), 1e-9), vec3(2.2));
}

vec3 ml_inverse_curve(vec3 color, float limit) {
    vec3 y = clamp(ML_AGX_INSET * pow(max(color, 1e-9), vec3(1.0 / 2.2)), 0.0, 1.0) - 0.5;
    vec3 power = ml_agx_power(y);
    vec3 x = y * pow(1.0 - pow(abs(y) / ml_agx_scale(y) + 1e-9, power), -1.0 / power);
    return inverse(ML_AGX_INSET) * (0.18 * exp2(x / ML_AGX_SLOPE_PER_STOP));
}

#elif ML_TONE_MAPPING == ML_REINHARD

vec3 ml_curve(vec3 color) {
    return color / (1.0 + color);
}

vec3 ml_inverse_curve(vec3 color, float limit) {
    return min(color / max(1.0 - color, 1e-4), limit);
}

#else

vec3 ml_curve(vec3 color) {
    return color;
}

vec3 ml_inverse_curve(vec3 color, float limit) {
    return color;
}

#endif

vec3 ml_tone_map(vec3 radiance) {
    return clamp(ml_curve(radiance), 0.0, 1.0);
}

// The light that maps to `color`, or to a colour near it if none does that is at most `limit`.
vec3 ml_inverse_tone_map(vec3 color, float limit) {
    vec3 radiance = max(ml_inverse_curve(clamp(color, 0.0, 1.0), limit), 0.0);
    return radiance * limit / max(ml_peak(radiance), limit);
}
