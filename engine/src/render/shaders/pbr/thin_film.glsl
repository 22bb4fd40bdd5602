// The reflectance of a thin film over a surface, for iridescence. It follows Belcour and Barla, "A Practical Extension
// to Microfacet Theory for the Modeling of Varying Iridescence", 2017, as KHR_materials_iridescence simplifies it.

// The Fourier transform of a Gaussian that fits a part of the eye's sensitivity, with a phase shift.
vec3 sensitivity_lobes(vec3 height, vec3 center, vec3 variance, float phase, vec3 shift) {
    return height * sqrt(2.0 * PBR_PI * variance) * cos(center * phase + shift) * exp(-variance * phase * phase);
}

// The colour, in linear RGB, of the interference between two paths whose lengths differ by `path_nm`.
vec3 interference_color(float path_nm, vec3 shift) {
    const mat3 XYZ_TO_RGB =
        mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float phase = 2.0e-9 * PBR_PI * path_nm;
    vec3 heights = vec3(5.4856e-13, 4.4201e-13, 5.2481e-13);
    vec3 centers = vec3(1.6810e6, 1.7953e6, 2.2084e6);
    vec3 variances = vec3(4.3278e9, 9.3046e9, 6.6121e9);
    vec3 xyz = sensitivity_lobes(heights, centers, variances, phase, shift);
    // The sensitivity X has a second peak, in the blue.
    xyz.x += sensitivity_lobes(vec3(9.7470e-14), vec3(2.2399e6), vec3(4.5282e9), phase, shift).x;
    return XYZ_TO_RGB * xyz / 1.0685e-7;
}

vec3 interface_reflectance(vec3 ior_before, vec3 ior_after, float cosine) {
    vec3 amplitude = (ior_after - ior_before) / (ior_after + ior_before);
    return mix(amplitude * amplitude, vec3(1.0), schlick_weight(cosine));
}

// The film lies between air and a base that reflects `base_f0` at normal incidence. `film_ior` is at least 1.
vec3 thin_film_fresnel(float film_ior, float film_nm, vec3 base_f0, float cos_outside) {
    float cos_inside = sqrt(max(1.0 - (1.0 - cos_outside * cos_outside) / (film_ior * film_ior), 0.0));
    vec3 base_amplitude = sqrt(min(base_f0, 0.9999));
    vec3 base_ior = (1.0 + base_amplitude) / (1.0 - base_amplitude);
    vec3 top = interface_reflectance(vec3(1.0), vec3(film_ior), cos_outside);
    vec3 bottom = interface_reflectance(vec3(film_ior), base_ior, cos_inside);

    // Reflection off a thinner medium shifts the phase by half a turn. Seen from inside, the air always is one.
    vec3 shift = PBR_PI * (1.0 + vec3(lessThan(base_ior, vec3(film_ior))));
    float path_nm = 2.0 * film_ior * film_nm * cos_inside;

    // Airy's sum over the paths that bounce inside the film: its mean, and then two orders of interference.
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 from_inside = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    vec3 reflectance = top + from_inside;
    vec3 amplitude = from_inside - (1.0 - top);
    for (int order = 1; order <= 2; order++) {
        amplitude *= sqrt(round_trip);
        reflectance += 2.0 * amplitude * interference_color(float(order) * path_nm, float(order) * shift);
    }
    return clamp(reflectance, 0.0, 1.0);
}
