// The first level of bloom. Each pixel is read by itself, so that one that is not finite spoils no other.

out vec4 frag_color;

void main() {
    ivec2 corner = 2 * ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        sum += bloom_source(read_scene(min(corner + ivec2(i & 1, i >> 1), ivec2(u_region.zw) - 1)));
    }
    frag_color = vec4(sum / 4.0, 1.0);
}
