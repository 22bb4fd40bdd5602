// The terms of microfacet reflection, as in appendix B of the glTF specification and in its extensions.
// `alpha` is the square of the roughness.

// The weight of the reflectance at grazing incidence, in Schlick's approximation of Fresnel's equations.
float schlick_weight(float cosine) {
    float x = clamp(1.0 - cosine, 0.0, 1.0);
    float x2 = x * x;
    return x2 * x2 * x;
}

// The GGX distribution, times Smith's height-correlated visibility.
float ggx_lobe(float alpha, float n_dot_l, float n_dot_v, float n_dot_h) {
    float alpha2 = alpha * alpha;
    float spread = max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * alpha2;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2));
    float shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return 0.5 * alpha2 / max(PBR_PI * spread * spread * (masking + shadowing), 1e-20);
}

#if ANISOTROPY
// As ggx_lobe, with one alpha along x and another along y. The vectors are in a space where the normal is z.
float anisotropic_ggx_lobe(vec2 alpha, vec3 to_light, vec3 to_eye, vec3 halfway) {
    vec3 stretched = vec3(halfway.xy / alpha, halfway.z);
    float spread = dot(stretched, stretched);
    float masking = to_light.z * length(vec3(to_eye.xy * alpha, to_eye.z));
    float shadowing = to_eye.z * length(vec3(to_light.xy * alpha, to_light.z));
    return 0.5 / max(PBR_PI * alpha.x * alpha.y * spread * spread * (masking + shadowing), 1e-20);
}
#endif

#if SHEEN
// The fitted logarithm of how much fibres hide each other, up to a cosine of one half.
float sheen_masking_fit(float cosine, float alpha) {
    float smoothness = (1.0 - alpha) * (1.0 - alpha);
    vec3 curve = mix(vec3(21.5473, 3.82987, 0.19823), vec3(25.3245, 3.32435, 0.16801), smoothness);
    vec2 line = mix(vec2(-1.97760, -4.32054), vec2(-1.27393, -4.85967), smoothness);
    return curve.x / (1.0 + curve.y * pow(max(cosine, 1e-6), curve.z)) + line.x * cosine + line.y;
}

// Past one half, the fit is turned about its end.
float sheen_masking(float cosine, float alpha) {
    float fit = sheen_masking_fit(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? fit : 2.0 * sheen_masking_fit(0.5, alpha) - fit);
}

// Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017: their distribution, times their visibility.
float sheen_lobe(float alpha, float n_dot_l, float n_dot_v, float n_dot_h) {
    float sin2 = max(1.0 - n_dot_h * n_dot_h, 1e-6);
    float distribution = (2.0 + 1.0 / alpha) * pow(sin2, 0.5 / alpha) / (2.0 * PBR_PI);
    float hidden = 1.0 + sheen_masking(n_dot_v, alpha) + sheen_masking(n_dot_l, alpha);
    return distribution / max(4.0 * n_dot_l * n_dot_v * hidden, 1.0);
}
#endif

// The share of an even light that microfacets reflect at their first bounce, and at all later ones.
struct Scattering {
    vec3 single;
    vec3 multiple;
};

// Fdez-Aguera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019.
// `split_sum` is the scale and the bias of environment_brdf.
Scattering microfacet_scattering(vec3 f0, float f90, vec2 split_sum) {
    vec3 single = f0 * split_sum.x + f90 * split_sum.y;
    vec3 rebound = mix(f0, vec3(f90), 1.0 / 21.0) * clamp(1.0 - split_sum.x - split_sum.y, 0.0, 0.99);
    return Scattering(single, single * rebound / (1.0 - rebound));
}
