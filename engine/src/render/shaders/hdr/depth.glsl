// Reads the depth of an HDR scene. A `pixel` counts from the corner of the camera's viewport.

uniform sampler2D u_depth;
// The viewport's x, y, width and height in the framebuffer.
uniform vec4 u_region;
uniform mat4 u_clip_to_view;
uniform float u_radius;

bool is_in_viewport(ivec2 pixel) {
    return all(greaterThanEqual(pixel, ivec2(0))) && all(lessThan(pixel, ivec2(u_region.zw)));
}

// Outside the viewport is as far away as where nothing was drawn.
float depth_at(ivec2 pixel) {
    ivec2 texel = clamp(pixel, ivec2(0), ivec2(u_region.zw) - 1) + ivec2(u_region.xy);
    float depth = texelFetch(u_depth, texel, 0).r;
    return is_in_viewport(pixel) ? depth : 1.0;
}

vec3 view_position(ivec2 pixel, float depth) {
    vec4 position = u_clip_to_view * vec4(vec3((vec2(pixel) + 0.5) / u_region.zw, depth) * 2.0 - 1.0, 1.0);
    return position.xyz / position.w;
}

// How the depth of the surface at `pixel` changes with one step along `axis`. Depth is linear across the picture of a
// plane, so the side whose two neighbours line up with the pixel lies on its surface, and not beyond an edge.
float depth_slope(ivec2 pixel, float depth, ivec2 axis) {
    float before = depth_at(pixel - axis);
    float after = depth_at(pixel + axis);
    float bend_before = abs(2.0 * before - depth_at(pixel - 2 * axis) - depth);
    float bend_after = abs(2.0 * after - depth_at(pixel + 2 * axis) - depth);
    return bend_before < bend_after ? depth - before : after - depth;
}

