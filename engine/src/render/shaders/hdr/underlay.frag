// Starts the float target with the light of the underlay, and nothing covering it.

out vec4 frag_color;

void main() {
    frag_color = vec4(underlay_radiance(texelFetch(u_underlay, ivec2(gl_FragCoord.xy - u_region.xy), 0)), 0.0);
}
