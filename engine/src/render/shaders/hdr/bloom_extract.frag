// The light that bloom scatters. Each pixel is read by itself, so that one that is not finite spoils no other.

out vec4 frag_color;

void main() {
    frag_color = vec4(bloom_source(read_scene(ivec2(gl_FragCoord.xy))), 1.0);
}
