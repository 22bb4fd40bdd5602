// Copies a premultiplied texture into an sRGB one, where the colours are premultiplied in linear light.

uniform sampler2D u_source;

out vec4 o_color;

void main() {
    vec4 texel = texelFetch(u_source, ivec2(gl_FragCoord.xy), 0);
    // A render target may hold colour with no coverage, where something was added to nothing.
    float coverage = texel.a > 0.0 ? texel.a : 1.0;
    vec3 stored = texel.rgb / coverage;
    vec3 linear = mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), step(0.04045, stored));
    o_color = vec4(linear * coverage, texel.a);
}
