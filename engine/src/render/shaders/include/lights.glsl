// The scene's lights. chunks/lights.rs defines the names in capitals and sets the uniforms.

#include <shadows>

// One light, as it arrives at a point.
struct Light {
    // The unit vector towards the light.
    vec3 direction;
    // What distance, range and cone leave of the light.
    float attenuation;
    // What shadows leave of the light.
    float visibility;
    // The colours for Blinn-Phong lighting, times the intensity.
    vec3 diffuse;
    vec3 specular;
    vec3 ambient;
    // For physically based lighting: linear, and not yet attenuated.
    vec3 irradiance;
};

#if ML_LIGHTS > 0
// A light's values are packed into three uniforms, because each uniform costs a lookup by name in every draw. It is a
// struct because the OpenGL back end refuses an array of plain values that has one element in use.
struct ml_PackedLight {
    mat3 vectors; // position, direction, attenuation
    mat4 colors; // diffuse, specular, ambient, irradiance
    vec3 scalars; // cosine of the cutoff, spot exponent, shadow
};
uniform ml_PackedLight ml_lights[ML_LIGHTS];
#endif

// How many lights may reach a point.
int light_count(vec3 world_position) {
    return ML_LIGHTS;
}

// Light `i` of those that `light_count` counts. `geometric_normal` has length 1, and no normal map in it.
Light light_at(int i, vec3 world_position, vec3 geometric_normal) {
#if ML_LIGHTS > 0
    mat3 vectors = ml_lights[i].vectors;
    mat4 colors = ml_lights[i].colors;
    vec3 scalars = ml_lights[i].scalars;
    Light light = Light(-vectors[1], 1.0, 1.0, colors[0].rgb, colors[1].rgb, colors[2].rgb, colors[3].rgb);
#if ML_LIGHTS > ML_DIRECTIONAL_LIGHTS
    if (i >= ML_DIRECTIONAL_LIGHTS) {
        vec3 offset = vectors[0] - world_position;
        float range = max(length(offset), 1e-6);
        light.direction = offset / range;
        light.attenuation = 1.0 / max(dot(vectors[2], vec3(1.0, range, range * range)), 1e-6);
#if ML_SPOT_LIGHTS
        float cos_angle = -dot(offset, vectors[1]) / range;
        light.attenuation *= cos_angle >= scalars.x ? pow(max(cos_angle, 1e-6), scalars.y) : 0.0;
#endif
    }
#endif
    light.visibility = shadow_visibility(int(scalars.z), world_position, geometric_normal);
    return light;
#else
    return Light(vec3(0.0, 1.0, 0.0), 0.0, 1.0, vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
#endif
}
