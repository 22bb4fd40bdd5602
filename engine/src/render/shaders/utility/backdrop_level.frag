// Makes one mip level of the backdrop of glass from the level before. submit/backdrop.rs draws it.

uniform sampler2D u_source;
uniform float u_source_level;
uniform vec2 u_resolution;
// Whether the texels are stored colours, which must be averaged as light.
uniform bool u_is_srgb;

out vec4 frag_color;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 uv = (gl_FragCoord.xy + vec2(i & 1, i >> 1) * 0.5 - 0.25) / u_resolution;
        vec4 texel = textureLod(u_source, uv, u_source_level);
        // Squaring is near enough to the sRGB curve for an average, and far cheaper on a software renderer.
        sum += 0.25 * vec4(u_is_srgb ? texel.rgb * texel.rgb : texel.rgb, texel.a);
    }
    frag_color = vec4(u_is_srgb ? sqrt(sum.rgb) : sum.rgb, sum.a);
}
