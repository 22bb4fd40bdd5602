// Light from all around: the scene's environment, if it has one, plus its ambient light. All values are linear, all
// directions are in world space, and roughness is perceptual, as in glTF.

#include <cube_atlas>

// By the square root of n·v and by roughness: the split sum's scale and bias, and the albedo of sheen.
uniform sampler2D ml_brdf_table;
uniform vec3 ml_ambient_light;

vec3 ml_added_ambient_light = vec3(0.0);

// Adds light that is the same from every direction to what the functions below return for this fragment.
void add_ambient_light(vec3 radiance) {
    ml_added_ambient_light += radiance;
}

#if ML_ENVIRONMENT
uniform sampler2D ml_environment_atlas;
uniform mat3 ml_environment_from_world;
// The size of a texel in xy, the factor from texels to radiance in z, and the last blurred level in w.
uniform vec4 ml_environment;

vec3 ml_environment_level(vec3 coordinates, float level) {
    return textureLod(ml_environment_atlas, ml_cube_position(coordinates, level) * ml_environment.xy, 0.0).rgb;
}
#endif

// The radiance of a white matt surface whose normal is `n`.
vec3 environment_irradiance(vec3 n) {
    vec3 radiance = ml_ambient_light + ml_added_ambient_light;
#if ML_ENVIRONMENT
    // With an alpha of 1 the GGX distribution is even, so level 0 is weighted by the cosine alone.
    radiance += ml_environment_level(ml_cube_coordinates(ml_environment_from_world * n), 0.0) * ml_environment.z;
#endif
    return radiance;
}

// The mean radiance in the GGX lobe around the reflected direction `r`.
vec3 environment_radiance(vec3 r, float roughness) {
    vec3 radiance = ml_ambient_light + ml_added_ambient_light;
#if ML_ENVIRONMENT
    vec3 coordinates = ml_cube_coordinates(ml_environment_from_world * r);
    float last_blurred = ml_environment.w;
    float exact = -log2(clamp(roughness * roughness, 1e-8, 1.0));
    float level = min(floor(exact), last_blurred);
    // Past the last blurred level, the mirror's share grows as alpha falls to 0.
    float sharper = exact < last_blurred ? exact - level : 1.0 - exp2(last_blurred - exact);
    radiance += ml_environment.z
        * mix(ml_environment_level(coordinates, level), ml_environment_level(coordinates, level + 1.0), sharper);
#endif
    return radiance;
}

// The mean radiance in the sheen lobe around `r`. That lobe is wide at any roughness, so the widest GGX lobe serves.
vec3 environment_sheen(vec3 r, float roughness) {
    return environment_irradiance(r);
}

vec3 ml_brdf(float n_dot_v, float roughness) {
    vec2 size = vec2(textureSize(ml_brdf_table, 0));
    vec2 place = vec2(sqrt(clamp(n_dot_v, 0.0, 1.0)), clamp(roughness, 0.0, 1.0));
    return textureLod(ml_brdf_table, (place * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// A surface reflects `f0 * x + f90 * y` of `environment_radiance`, in one bounce.
vec2 environment_brdf(float n_dot_v, float roughness) {
    return ml_brdf(n_dot_v, roughness).xy;
}

// The share of even light that a white sheen reflects.
float sheen_albedo(float n_dot_v, float roughness) {
    return ml_brdf(n_dot_v, roughness).z;
}
