// Gathers the material's values, maps and normals at this fragment into a Surface.

// A perfect mirror would show a point light in no pixel at all.
const float MIN_ROUGHNESS = 0.05;

// All directions are unit vectors in world space. The members of a feature that is off are not set.
struct Surface {
    vec3 to_eye;
    // With no normal map in it.
    vec3 geometric_normal;
    vec3 normal;
    float n_dot_v;
    vec3 base_color;
    float metallic;
    float roughness;
    // A dielectric's reflectance at normal and at grazing incidence.
    vec3 dielectric_f0;
    float dielectric_f90;
    float transmission;

    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;

    vec3 sheen_color;
    float sheen_roughness;

    float anisotropy;
    // The direction in which highlights are stretched, and the one across it.
    vec3 anisotropy_tangent;
    vec3 anisotropy_bitangent;

    float iridescence;
    vec3 iridescence_fresnel;
};

// 1 on the front of a triangle, and -1 on its back. The front is clockwise, which OpenGL calls the back.
float side_sign() {
    return TWO_SIDED == 1 && gl_FrontFacing != u_is_mirrored ? -1.0 : 1.0;
}

vec3 geometric_normal_towards(vec3 to_eye) {
#if VERTEX_NORMALS
    return unit_or_zero(v_normal) * side_sign();
#else
    vec3 normal = unit_or_zero(cross(dFdx(v_position), dFdy(v_position)));
    return dot(normal, to_eye) < 0.0 ? -normal : normal;
#endif
}

#if TANGENT_FRAME
// The directions of right, up and out in a normal map. On the back of a triangle all three are reversed.
mat3 tangent_frame(vec3 normal) {
#if VERTEX_TANGENTS
    vec3 along_u = v_tangent.xyz;
    vec3 along_v = cross(normal * side_sign(), along_u) * v_tangent.w;
#else
    vec2 uv = TANGENT_UV;
    vec2 duv_dx = dFdx(uv);
    vec2 duv_dy = dFdy(uv);
    float orientation = duv_dx.x * duv_dy.y < duv_dx.y * duv_dy.x ? -1.0 : 1.0;
    vec3 along_u = (dFdx(v_position) * duv_dy.y - dFdy(v_position) * duv_dx.y) * orientation;
    vec3 along_v = (dFdy(v_position) * duv_dx.x - dFdx(v_position) * duv_dy.x) * orientation;
#endif
    vec3 tangent = along_u - normal * dot(normal, along_u);
    // Where the texture coordinates do not vary, any direction in the surface serves.
    vec3 any_tangent = cross(normal, abs(normal.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0));
    tangent = unit_or_zero(dot(tangent, tangent) > 1e-34 ? tangent : any_tangent);
    vec3 bitangent = cross(normal, tangent);
    // v grows downwards, and a map's green points up.
    bitangent = dot(bitangent, along_v) > 0.0 ? -bitangent : bitangent;
    return mat3(tangent * side_sign(), bitangent * side_sign(), normal);
}

// A map of two channels, such as BC5, has no blue. Its z is reconstructed, since a normal has length 1.
vec3 mapped_normal(mat3 frame, vec3 texel, float scale) {
    vec3 normal = texel * 2.0 - 1.0;
    float z = texel.b > 0.0 ? normal.z : sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    return unit_or_zero(frame * vec3(normal.xy * scale, z));
}
#endif

// The cosine between a normal and the eye. It is never 0, because normal maps tilt normals past the outline.
float facing_cosine(vec3 normal, vec3 to_eye) {
    return clamp(dot(normal, to_eye), 1e-4, 1.0);
}

Surface surface_here(vec3 base_color) {
    Surface surface;
    surface.to_eye = unit_or_zero(u_viewpoint.xyz - v_position * u_viewpoint.w);
    surface.geometric_normal = geometric_normal_towards(surface.to_eye);
    surface.normal = surface.geometric_normal;
#if TANGENT_FRAME
    mat3 frame = tangent_frame(surface.geometric_normal);
#endif
#if NORMAL_MAP
    surface.normal = mapped_normal(frame, NORMAL_TEXEL.rgb, u_surface.z);
#endif
    surface.n_dot_v = facing_cosine(surface.normal, surface.to_eye);

    vec4 metallic_roughness = METALLIC_ROUGHNESS_TEXEL;
    surface.base_color = min(base_color, 1.0);
    surface.metallic = u_surface.x * metallic_roughness.b;
    surface.roughness = max(u_surface.y * metallic_roughness.g, MIN_ROUGHNESS);
    surface.dielectric_f90 = u_specular.a * SPECULAR_TEXEL.a;
    surface.dielectric_f0 = min(u_specular.rgb * SPECULAR_COLOR_TEXEL.rgb, 1.0) * surface.dielectric_f90;
    surface.transmission = TRANSMISSION == 1 ? u_transmission.x * TRANSMISSION_TEXEL.r : 0.0;

#if CLEARCOAT
    surface.clearcoat = u_clearcoat.x * CLEARCOAT_TEXEL.r;
    surface.clearcoat_roughness = max(u_clearcoat.y * CLEARCOAT_ROUGHNESS_TEXEL.g, MIN_ROUGHNESS);
    surface.clearcoat_normal = surface.geometric_normal;
#endif
#if CLEARCOAT_NORMAL_MAP
    surface.clearcoat_normal = mapped_normal(frame, CLEARCOAT_NORMAL_TEXEL.rgb, u_clearcoat.z);
#endif
#if SHEEN
    surface.sheen_color = u_sheen.rgb * SHEEN_COLOR_TEXEL.rgb;
    surface.sheen_roughness = max(u_sheen.a * SHEEN_ROUGHNESS_TEXEL.a, MIN_ROUGHNESS);
#endif
#if ANISOTROPY
    vec3 anisotropy = ANISOTROPY_MAP == 1 ? ANISOTROPY_TEXEL.rgb : vec3(1.0, 0.5, 1.0);
    vec2 direction = mat2(u_anisotropy.xy, -u_anisotropy.y, u_anisotropy.x) * (anisotropy.rg * 2.0 - 1.0);
    surface.anisotropy = u_anisotropy.z * anisotropy.b;
    surface.anisotropy_bitangent = unit_or_zero(cross(surface.normal, frame * vec3(direction, 0.0)));
    surface.anisotropy_tangent = cross(surface.anisotropy_bitangent, surface.normal);
#endif
#if IRIDESCENCE
    float film_nm = mix(u_iridescence.z, u_iridescence.w, IRIDESCENCE_THICKNESS_TEXEL.g);
    vec3 base_f0 = mix(surface.dielectric_f0, surface.base_color, surface.metallic);
    surface.iridescence = film_nm > 0.0 ? u_iridescence.x * IRIDESCENCE_TEXEL.r : 0.0;
    surface.iridescence_fresnel = thin_film_fresnel(u_iridescence.y, film_nm, base_f0, surface.n_dot_v);
#endif
    return surface;
}
