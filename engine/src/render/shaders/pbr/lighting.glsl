// Lights a Surface, layer by layer: the base, the sheen over it, and the clear coat over both.

// The reflectance of the clear coat at normal incidence, which has an index of refraction of 1.5.
const float CLEARCOAT_F0 = 0.04;

// The radiance that each layer sends to the eye, before the layers above it take their share.
struct Layers {
    vec3 base;
    vec3 sheen;
    vec3 clearcoat;
};

// How the base layer answers light that comes from all around.
struct Albedo {
    // Reflected at the first bounce, which keeps the image of the environment.
    vec3 specular;
    // Reflected at later bounces, which do not.
    vec3 multiple;
    // What enters a dielectric and is not absorbed at its surface. It is then scattered back or transmitted.
    vec3 body;
    // The factor for a highlight that gives it the energy of the later bounces.
    vec3 highlight_gain;
};

Albedo base_albedo(Surface surface) {
    vec2 split_sum = environment_brdf(surface.n_dot_v, surface.roughness);
    Scattering dielectric = microfacet_scattering(surface.dielectric_f0, surface.dielectric_f90, split_sum);
    Scattering metal = microfacet_scattering(surface.base_color, 1.0, split_sum);
#if IRIDESCENCE
    Scattering film = microfacet_scattering(surface.iridescence_fresnel, 0.0, vec2(split_sum.x + split_sum.y, 0.0));
    dielectric.single = mix(dielectric.single, film.single, surface.iridescence);
    dielectric.multiple = mix(dielectric.multiple, film.multiple, surface.iridescence);
    metal.single = mix(metal.single, film.single, surface.iridescence);
    metal.multiple = mix(metal.multiple, film.multiple, surface.iridescence);
#endif
    Albedo albedo;
    albedo.specular = mix(dielectric.single, metal.single, surface.metallic);
    albedo.multiple = mix(dielectric.multiple, metal.multiple, surface.metallic);
    float entering = max(1.0 - max_channel(dielectric.single + dielectric.multiple), 0.0);
    albedo.body = surface.base_color * (entering * (1.0 - surface.metallic));
    albedo.highlight_gain = 1.0 + albedo.multiple / max(albedo.specular, 1e-4);
    return albedo;
}

// The direction in which the environment is seen in a surface. That of a rough one leans towards the normal.
vec3 dominant_reflection(vec3 to_eye, vec3 normal, float roughness) {
    float alpha = roughness * roughness;
    return unit_or_zero(mix(reflect(-to_eye, normal), normal, alpha * alpha));
}

// The normal that reflects the environment. Anisotropy bends it, as if the surface were made of fine cylinders.
vec3 reflecting_normal(Surface surface) {
#if ANISOTROPY
    vec3 axis = surface.anisotropy_bitangent;
    vec3 cylinder_normal = unit_or_zero(surface.to_eye - axis * dot(axis, surface.to_eye));
    float isotropy = 1.0 - surface.anisotropy * (1.0 - surface.roughness);
    isotropy *= isotropy;
    return unit_or_zero(mix(cylinder_normal, surface.normal, isotropy * isotropy));
#else
    return surface.normal;
#endif
}

Layers environment_light(Surface surface, Albedo albedo) {
    Layers layers = Layers(vec3(0.0), vec3(0.0), vec3(0.0));
    vec3 reflection = dominant_reflection(surface.to_eye, reflecting_normal(surface), surface.roughness);
    vec3 diffuse = albedo.multiple + albedo.body * (1.0 - surface.transmission);
    layers.base = albedo.specular * environment_radiance(reflection, surface.roughness)
        + diffuse * environment_irradiance(surface.normal);
#if SHEEN
    vec3 sheen = environment_sheen(reflect(-surface.to_eye, surface.normal), surface.sheen_roughness);
    layers.sheen = sheen * sheen_albedo(surface.n_dot_v, surface.sheen_roughness);
#endif
#if CLEARCOAT
    vec3 coat_reflection = dominant_reflection(surface.to_eye, surface.clearcoat_normal, surface.clearcoat_roughness);
    vec2 split_sum =
        environment_brdf(facing_cosine(surface.clearcoat_normal, surface.to_eye), surface.clearcoat_roughness);
    layers.clearcoat = environment_radiance(coat_reflection, surface.clearcoat_roughness)
        * (CLEARCOAT_F0 * split_sum.x + split_sum.y);
#endif
    return layers;
}

float base_lobe(Surface surface, vec3 to_light, vec3 halfway, float n_dot_l) {
    float alpha = surface.roughness * surface.roughness;
#if ANISOTROPY
    mat3 frame = mat3(surface.anisotropy_tangent, surface.anisotropy_bitangent, surface.normal);
    vec2 alphas = vec2(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha);
    vec3 local_light = vec3((to_light * frame).xy, n_dot_l);
    vec3 local_eye = vec3((surface.to_eye * frame).xy, surface.n_dot_v);
    return anisotropic_ggx_lobe(alphas, local_light, local_eye, halfway * frame);
#else
    return ggx_lobe(alpha, n_dot_l, surface.n_dot_v, dot(surface.normal, halfway));
#endif
}

// Adds what one light reflects off each layer.
void add_direct_light(Surface surface, Albedo albedo, vec3 to_light, vec3 irradiance, inout Layers layers) {
    vec3 halfway = unit_or_zero(to_light + surface.to_eye);
    float n_dot_l = clamp(dot(surface.normal, to_light), 0.0, 1.0);
    float grazing = schlick_weight(dot(surface.to_eye, halfway));
    vec3 dielectric_fresnel = mix(surface.dielectric_f0, vec3(surface.dielectric_f90), grazing);
    vec3 fresnel = mix(dielectric_fresnel, mix(surface.base_color, vec3(1.0), grazing), surface.metallic);
#if IRIDESCENCE
    dielectric_fresnel = mix(dielectric_fresnel, surface.iridescence_fresnel, surface.iridescence);
    fresnel = mix(fresnel, surface.iridescence_fresnel, surface.iridescence);
#endif
    float diffuse = (1.0 - max_channel(dielectric_fresnel)) * (1.0 - surface.metallic) * (1.0 - surface.transmission);
    vec3 specular = fresnel * albedo.highlight_gain * base_lobe(surface, to_light, halfway, n_dot_l);
    layers.base += irradiance * n_dot_l * (surface.base_color * (diffuse / PBR_PI) + specular);
#if SHEEN
    float sheen_alpha = surface.sheen_roughness * surface.sheen_roughness;
    layers.sheen +=
        irradiance * (n_dot_l * sheen_lobe(sheen_alpha, n_dot_l, surface.n_dot_v, dot(surface.normal, halfway)));
#endif
#if CLEARCOAT
    vec3 coat_normal = surface.clearcoat_normal;
    float coat_n_dot_l = clamp(dot(coat_normal, to_light), 0.0, 1.0);
    float coat_alpha = surface.clearcoat_roughness * surface.clearcoat_roughness;
    float coat_lobe =
        ggx_lobe(coat_alpha, coat_n_dot_l, facing_cosine(coat_normal, surface.to_eye), dot(coat_normal, halfway));
    layers.clearcoat += irradiance * (coat_n_dot_l * coat_lobe * mix(CLEARCOAT_F0, 1.0, grazing));
#endif
}

#if TRANSMISSION
// The glow of a light behind the surface, which the backdrop does not show. It is the highlight of the light's mirror
// image in the surface, as KHR_materials_transmission defines for a thin wall.
float transmitted_highlight(Surface surface, vec3 to_light) {
    float n_dot_l = clamp(-dot(surface.normal, to_light), 0.0, 1.0);
    vec3 halfway = unit_or_zero(reflect(to_light, surface.normal) + surface.to_eye);
    float roughness = max(transmission_roughness(surface), MIN_ROUGHNESS);
    return n_dot_l * ggx_lobe(roughness * roughness, n_dot_l, surface.n_dot_v, dot(surface.normal, halfway));
}
#endif

// Sums the layers. Each takes from those below it what it reflects itself.
vec3 stack_layers(Surface surface, Layers layers, vec3 emission) {
    vec3 radiance = layers.base;
#if SHEEN
    float sheen_share = max_channel(surface.sheen_color) * sheen_albedo(surface.n_dot_v, surface.sheen_roughness);
    radiance = radiance * max(1.0 - sheen_share, 0.0) + surface.sheen_color * layers.sheen;
#endif
    radiance += emission;
#if CLEARCOAT
    float coat_fresnel = mix(CLEARCOAT_F0, 1.0, schlick_weight(dot(surface.clearcoat_normal, surface.to_eye)));
    radiance = radiance * (1.0 - surface.clearcoat * coat_fresnel) + surface.clearcoat * layers.clearcoat;
#endif
    return radiance;
}

// PBR Neutral takes 0.04 off every colour, which is what a dielectric reflects of a light of 1. That is more than all
// that a dim ambient light gives, and would turn metal and shade black. So this adds what the curve takes too much.
vec3 kept_from_black(vec3 radiance, Surface surface) {
#if !ML_ENVIRONMENT && ML_TONE_MAPPING == ML_NEUTRAL
    float dimness = 1.0 - clamp(max_channel(environment_irradiance(surface.normal)), 0.0, 1.0);
    // What is seen through glass has had its share already.
    return mix(radiance, ml_with_reflection(max(radiance, 0.0)), dimness * (1.0 - surface.transmission));
#else
    return radiance;
#endif
}

// The radiance that leaves the surface towards the eye. Alpha is the coverage, which only glass lowers. `ambient` is
// the part of the radiance that comes from the environment.
vec4 shade(Surface surface, vec3 emission, out vec3 ambient) {
    Albedo albedo = base_albedo(surface);
    Layers direct = Layers(vec3(0.0), vec3(0.0), vec3(0.0));
    vec3 lights_ambient = vec3(0.0);
    vec3 from_behind = vec3(0.0);
#if HAS_LIGHTS
    int count = light_count(v_position, surface.geometric_normal);
    for (int i = 0; i < count; i++) {
        Light light = light_at(i, v_position, surface.geometric_normal);
        vec3 irradiance = light.irradiance * (light.attenuation * light.visibility);
        add_direct_light(surface, albedo, light.direction, irradiance, direct);
        lights_ambient += light.ambient * light.attenuation;
#if TRANSMISSION
        from_behind += irradiance * transmitted_highlight(surface, light.direction);
#endif
    }
#endif
#if LIGHTS_HAVE_AMBIENT
    // A colour brighter than white keeps its hue, as the lights' other colours do.
    float brightness = max(max_channel(lights_ambient), 1.0);
    add_ambient_light(srgb_to_linear(max(lights_ambient, 0.0) / brightness) * brightness);
#endif
    float occlusion = OCCLUSION_MAP == 1 ? mix(1.0, OCCLUSION_TEXEL.r, u_surface.w) : 1.0;
    ambient = stack_layers(surface, environment_light(surface, albedo), vec3(0.0)) * occlusion;
    ambient = kept_from_black(ambient, surface);

    float coverage = 1.0;
#if TRANSMISSION
    float path = path_length();
    vec3 transmittance = albedo.body * surface.transmission * volume_transmittance(path);
    vec4 backdrop = backdrop_radiance(surface, path);
    direct.base += transmittance * (backdrop.rgb + from_behind);
    coverage -= dot(transmittance, vec3(1.0 / 3.0)) * max(1.0 - backdrop.a, 0.0);
#endif
    return vec4(stack_layers(surface, direct, emission) + ambient, coverage);
}
