// Colours a pixel of a 2D triangle. Everything is premultiplied. The names in capitals are defined by canvas.rs.

SMOOTH in vec2 v_uv;
SHADED in vec4 v_color;
flat in vec3 v_dark;
flat in vec4 v_region;
flat in int v_slot;

uniform float u_alpha_threshold;

out vec4 pixel;

#if !MANY_TEXTURES
uniform sampler2D u_texture;

vec4 texel(vec2 uv) {
    return texture(u_texture, uv);
}
#elif INDEXES_SAMPLERS
uniform sampler2D u_textures[8];

// llvmpipe shades one triangle at a time, so there the index is uniform; a branch would read every texture.
vec4 texel(vec2 uv) {
    return texture(u_textures[v_slot], uv);
}
#else
uniform sampler2D u_textures[8];

vec4 texel(vec2 uv) {
    vec2 dx = dFdx(v_uv), dy = dFdy(v_uv);
#define SLOT(index) if (v_slot == index) return textureGrad(u_textures[index], uv, dx, dy);
    SLOT(0) SLOT(1) SLOT(2) SLOT(3) SLOT(4) SLOT(5) SLOT(6)
    return textureGrad(u_textures[7], uv, dx, dy);
}
#endif

void main() {
    vec4 color = texel(clamp(v_uv, v_region.xy, v_region.zw));
    pixel = color * v_color;
#if HAS_DARK
    pixel.rgb += (color.a - color.rgb) * v_dark;
#endif
#if IS_MASK
    if (pixel.a <= u_alpha_threshold) discard;
#endif
}
