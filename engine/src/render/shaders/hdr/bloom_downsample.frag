// Halves a level of bloom with the binomial filter 1 5 10 10 5 1, which three bilinear reads along each axis make. It is
// wide enough that a glow keeps its shape as its source moves from texel to texel.

uniform sampler2D u_source;

out vec4 frag_color;

void main() {
    const vec3 OFFSETS = vec3(-5.0, 0.0, 5.0) / 3.0;
    const vec3 WEIGHTS = vec3(6.0, 20.0, 6.0) / 32.0;
    vec2 size = vec2(textureSize(u_source, 0));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 position = 2.0 * gl_FragCoord.xy + vec2(OFFSETS[x], OFFSETS[y]);
            sum += WEIGHTS[x] * WEIGHTS[y] * texture(u_source, position / size).rgb;
        }
    }
    frag_color = vec4(sum, 1.0);
}
