// Doubles a level of bloom with a tent filter, to be blended over the finer level.

uniform sampler2D u_source;
uniform float u_share;

out vec4 frag_color;

void main() {
    const vec3 WEIGHTS = vec3(0.25, 0.5, 0.25);
    vec2 size = vec2(textureSize(u_source, 0));
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 position = 0.5 * gl_FragCoord.xy + vec2(x - 1, y - 1);
            sum += WEIGHTS[x] * WEIGHTS[y] * texture(u_source, position / size).rgb;
        }
    }
    frag_color = vec4(sum, u_share);
}
