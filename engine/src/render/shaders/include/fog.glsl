// The scene's fog. chunks/fog.rs defines the names in capitals and sets the uniforms.

uniform vec3 u_fog_color;
// The columns: the eye, the view's direction, and (end, 1 / (end - start), density).
uniform mat3 ml_fog;

// The fraction of the surface's colour that the fog leaves: 1 with no fog, and 0 in full fog.
float fog_factor(vec3 world_position) {
#if ML_FOG
    float z = ML_FOG_BY_RANGE == 1 ? distance(world_position, ml_fog[0]) : dot(world_position - ml_fog[0], ml_fog[1]);
    float thickness = ml_fog[2].z * z;
    float exponent = ML_FOG_EXP == 1 ? -thickness : -thickness * thickness;
    return clamp(ML_FOG_LINEAR == 1 ? (ml_fog[2].x - z) * ml_fog[2].y : exp(exponent), 0.0, 1.0);
#else
    return 1.0;
#endif
}

// A surface's colour as it is seen through the fog.
vec3 apply_fog(vec3 color, vec3 world_position) {
    return ML_FOG == 1 ? mix(u_fog_color, color, fog_factor(world_position)) : color;
}
