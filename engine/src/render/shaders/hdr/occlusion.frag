// Ambient occlusion by horizons, after Jimenez and others, "Practical Realtime Strategies for Accurate Indirect
// Occlusion" (2016). Writes the unoccluded share of the ambient light in red, and the ambient share of the light in green.

uniform sampler2D u_scene;
uniform vec2 u_projection_scale;

out vec4 frag_color;

const float PI = 3.14159265;
const int SLICES = 2;
const int STEPS = 6;
// The sine of the angle above a surface below which a sample is taken for the surface itself.
const float MIN_ELEVATION = 0.1;

struct Surface {
    ivec2 pixel;
    vec3 position;
    vec3 normal;
    vec3 to_eye;
};

// The angle from the eye to the highest thing within `reach` pixels, or `tangent_angle` if nothing stands up there.
float horizon_angle(Surface surface, vec2 reach, float jitter, float tangent_angle) {
    float lowest = cos(tangent_angle);
    float highest = lowest;
    for (int i = 0; i < STEPS; i++) {
        // Near samples matter most, so the steps grow.
        float along = (float(i) + jitter) / float(STEPS);
        ivec2 pixel = surface.pixel + ivec2(round(reach * along * along + normalize(reach)));
        float depth = depth_at(pixel);
        vec3 offset = view_position(pixel, depth) - surface.position;
        float range = length(offset);
        if (depth < 1.0 && dot(offset, surface.normal) > MIN_ELEVATION * range) {
            float weight = clamp(2.0 - 2.0 * range / u_radius, 0.0, 1.0);
            highest = max(highest, mix(lowest, dot(offset, surface.to_eye) / range, weight));
        }
    }
    return acos(clamp(highest, -1.0, 1.0));
}

// The cosine-weighted light from the arc of a slice between the eye and `angle`.
float light_of_arc(float angle, float normal_angle) {
    return (cos(normal_angle) + 2.0 * angle * sin(normal_angle) - cos(2.0 * angle - normal_angle)) / 4.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = depth_at(pixel);
    float ambient_share = texelFetch(u_scene, pixel + ivec2(u_region.xy), 0).a - 1.0;
    frag_color = vec4(1.0, 0.0, 0.0, 1.0);
    if (!(depth < 1.0 && ambient_share > 0.0)) return;

    vec3 position = view_position(pixel, depth);
    vec3 across = view_position(pixel + ivec2(1, 0), depth + depth_slope(pixel, depth, ivec2(1, 0))) - position;
    vec3 up = view_position(pixel + ivec2(0, 1), depth + depth_slope(pixel, depth, ivec2(0, 1))) - position;
    bool is_perspective = u_clip_to_view[2].w != 0.0;
    vec3 to_eye = is_perspective ? -normalize(position) : vec3(0.0, 0.0, -1.0);
    Surface surface = Surface(pixel, position, normalize(cross(normalize(up), normalize(across))), to_eye);
    vec2 reach = 0.5 * u_region.zw * u_projection_scale * u_radius / (is_perspective ? position.z : 1.0);
    reach *= min(0.5 * u_region.w / reach.y, 1.0);

    // The 16 pixels of a tile each take their own directions and steps, which the blur then averages.
    int in_tile = (pixel.x & 3) + 4 * (pixel.y & 3);
    float jitter = (float((in_tile * 7) & 15) + 0.5) / 16.0;
    float seen = 0.0;
    float whole = 0.0;
    for (int slice = 0; slice < SLICES; slice++) {
        float turn = PI * (float(slice) + (float(in_tile) + 0.5) / 16.0) / float(SLICES);
        vec3 direction = vec3(cos(turn), sin(turn), 0.0);
        vec3 sideways = normalize(direction - dot(direction, to_eye) * to_eye);
        vec2 normal_in_slice = vec2(dot(surface.normal, sideways), max(dot(surface.normal, to_eye), 1e-4));
        float normal_angle = atan(normal_in_slice.x, normal_in_slice.y);
        float ahead = horizon_angle(surface, reach * direction.xy, jitter, PI / 2.0 + normal_angle);
        float behind = horizon_angle(surface, -reach * direction.xy, jitter, PI / 2.0 - normal_angle);
        seen += length(normal_in_slice) * (light_of_arc(ahead, normal_angle) + light_of_arc(-behind, normal_angle));
        whole += length(normal_in_slice) * (cos(normal_angle) + normal_angle * sin(normal_angle));
    }
    // NaN, from a surface too small or too far away to have a normal, fails the comparison.
    frag_color.rg = vec2(seen < whole ? seen / whole : 1.0, ambient_share);
}
