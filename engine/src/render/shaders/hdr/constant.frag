// Writes one value, for a pass that does its work by blending.

uniform float u_value;

out vec4 frag_color;

void main() {
    frag_color = vec4(u_value);
}
