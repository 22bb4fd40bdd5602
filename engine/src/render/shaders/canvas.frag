// The fragment shader for 2D triangles. Every colour is premultiplied. canvas_variant.rs defines the names in capitals.

#if ML_OUTPUT_LINEAR || ML_OUTPUT_EXPOSED
#include <color>
#endif

UV_INTERPOLATION in vec2 v_uv;
COLOR_INTERPOLATION in vec4 v_color;
flat in vec3 v_dark;
flat in vec4 v_region;
flat in int v_slot;

uniform float u_alpha_threshold;

out vec4 frag_color;

#if HAS_REPEATS
flat in vec2 v_repeats;
#endif

#if MANY_TEXTURES
uniform sampler2D u_textures[8];
#else
uniform sampler2D u_texture;
#endif

// RETURN_FROM_SLOT(READ) returns READ(sampler) for the sampler in this triangle's texture slot.
#if !MANY_TEXTURES
#define RETURN_FROM_SLOT(READ) return READ(u_texture);
#elif INDEXES_SAMPLERS
// llvmpipe shades one triangle at a time, so there the index is uniform; a branch would read every texture.
#define RETURN_FROM_SLOT(READ) return READ(u_textures[v_slot]);
#else
#define SLOT(READ, index) if (v_slot == index) return READ(u_textures[index]);
#define FIRST_SLOTS(READ) SLOT(READ, 0) SLOT(READ, 1) SLOT(READ, 2) SLOT(READ, 3) SLOT(READ, 4) SLOT(READ, 5)
#define RETURN_FROM_SLOT(READ) FIRST_SLOTS(READ) SLOT(READ, 6) return READ(u_textures[7]);
#endif

vec4 sample_texture(vec2 uv) {
#if HAS_REPEATS || (MANY_TEXTURES && !INDEXES_SAMPLERS)
    // The derivatives that choose the mip level are taken before any branch, and before the coordinates are wrapped.
    vec2 dx = dFdx(v_uv);
    vec2 dy = dFdy(v_uv);
#define SAMPLE(source) textureGrad(source, uv, dx, dy)
#else
#define SAMPLE(source) texture(source, uv)
#endif
    RETURN_FROM_SLOT(SAMPLE)
}

#if HAS_REPEATS
ivec2 texture_size() {
#define SIZE(source) textureSize(source, 0)
    RETURN_FROM_SLOT(SIZE)
}

// v_region runs between the centres of the outer texels, so the period is one texel more.
vec2 wrap_uv(vec2 uv) {
    vec2 texel_size = 1.0 / vec2(texture_size());
    vec2 corner = v_region.xy - 0.5 * texel_size;
    vec2 period = v_region.zw - v_region.xy + texel_size;
    return mix(uv, corner + mod(uv - corner, period), greaterThan(v_repeats, vec2(0.5)));
}
#else
#define wrap_uv(uv) uv
#endif

void main() {
    vec4 color = sample_texture(clamp(wrap_uv(v_uv), v_region.xy, v_region.zw));
    frag_color = color;
#if HAS_TINTS
    frag_color *= v_color;
#endif
#if HAS_DARK
    frag_color.rgb += (color.a - color.rgb) * v_dark;
#endif
#if IS_MASK
    if (frag_color.a <= u_alpha_threshold) discard;
#endif
#if ML_OUTPUT_LINEAR || ML_OUTPUT_EXPOSED
    // Colour beyond alpha is a glow, which is added whole.
    vec3 body = min(frag_color.rgb, frag_color.a);
    vec3 glow = frag_color.rgb - body;
    frag_color.rgb = output_stored(body / max(frag_color.a, 1e-6)) * frag_color.a + output_stored(glow);
#endif
}
