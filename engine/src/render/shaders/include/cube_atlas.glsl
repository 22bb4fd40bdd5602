// A cube map with its levels in one 2D texture. `submit/environment/atlas.rs` has the same layout.
//
// Level k is a row of six faces, and is blurred for a GGX alpha of 2^-k. A real cube map's levels must halve in size,
// which leaves the roughest too coarse. The outer texels of a face lie exactly on the cube's edges, so neighbouring
// faces agree there, and plain bilinear filtering has no seams.

float ml_cube_face_size(float level) {
    return 12.0 + floor(exp2(level + 1.0) + 0.5);
}

// The place on the face, from 0 to 1, in xy, and the face's number in z.
vec3 ml_cube_coordinates(vec3 direction) {
    vec3 extent = abs(direction);
    vec4 turned = extent.x >= max(extent.y, extent.z) ? vec4(direction, 0.0)
        : extent.y >= extent.z ? vec4(direction.yzx, 2.0) : vec4(direction.zxy, 4.0);
    return vec3(0.5 + turned.yz * (0.5 / max(abs(turned.x), 1e-20)), turned.w + float(turned.x < 0.0));
}

// Where those coordinates are in the atlas, in texels.
vec2 ml_cube_position(vec3 coordinates, float level) {
    float size = ml_cube_face_size(level);
    // The margin keeps rounding from letting in a trace of the next face, which may hold the sun.
    vec2 in_face = clamp(coordinates.xy * (size - 1.0), 0.005, size - 1.005) + 0.5;
    return in_face + vec2(coordinates.z * size, 12.0 * level + size - 14.0);
}

// Two unit vectors at right angles to the unit vector `axis` and to each other, and then `axis`.
mat3 ml_frame_around(vec3 axis) {
    vec3 across = normalize(cross(abs(axis.y) < 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), axis));
    return mat3(across, cross(axis, across), axis);
}
