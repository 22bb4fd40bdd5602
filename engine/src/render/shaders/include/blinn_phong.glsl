// Irrlicht's lighting in one call, for custom shaders. shaders/custom_variant.rs sets the uniforms.

#include <lights>

uniform vec3 ml_phong_ambient;
uniform vec3 ml_phong_eye;

// As normalize, but a zero vector stays zero.
vec3 ml_phong_normalize(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-30));
}

// The colour of a surface in the scene's ambient light and all its lights, with shadows and highlights.
vec3 blinn_phong(vec3 color, vec3 world_position, vec3 normal, vec3 specular, float shininess) {
    normal = ml_phong_normalize(normal);
    vec3 to_eye = ml_phong_normalize(ml_phong_eye - world_position);
    vec3 diffuse_light = ml_phong_ambient;
    vec3 specular_light = vec3(0.0);
    int count = light_count(world_position, normal);
    for (int i = 0; i < count; i++) {
        Light light = light_at(i, world_position, normal);
        float n_dot_l = dot(normal, light.direction);
        float n_dot_h = dot(normal, ml_phong_normalize(light.direction + to_eye));
        float strength = n_dot_l > 0.0 ? light.attenuation * light.visibility : 0.0;
        diffuse_light += light.attenuation * light.ambient + strength * n_dot_l * light.diffuse;
        specular_light += shininess > 0.0 ? strength * pow(max(n_dot_h, 1e-6), shininess) * light.specular : vec3(0.0);
    }
    return color * clamp(diffuse_light, 0.0, 1.0) + specular * specular_light;
}

// The same for a matt surface.
vec3 blinn_phong(vec3 color, vec3 world_position, vec3 normal) {
    return blinn_phong(color, world_position, normal, vec3(0.0), 0.0);
}
