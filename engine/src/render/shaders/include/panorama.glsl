// Reads textures whose texels are three mantissas and a shared exponent, as an `HdrImage`'s are. The GPU cannot filter
// those, so four are decoded and then mixed.

vec3 ml_rgbe_texel(sampler2D image, int x, int y) {
    vec4 texel = texelFetch(image, ivec2(x, y), 0);
    return texel.rgb * (255.0 * exp2(floor(texel.a * 255.0 + 0.5) - 136.0));
}

// `position` is in texels. The image wraps round from side to side.
vec3 ml_rgbe_bilinear(sampler2D image, vec2 position) {
    ivec2 last = textureSize(image, 0) - 1;
    vec2 corner = floor(position - 0.5);
    vec2 weight = position - 0.5 - corner;
    ivec2 low = ivec2(corner);
    int left = low.x < 0 ? last.x : min(low.x, last.x);
    int right = low.x >= last.x ? 0 : max(low.x + 1, 0);
    int top = clamp(low.y, 0, last.y);
    int bottom = clamp(low.y + 1, 0, last.y);
    return mix(
        mix(ml_rgbe_texel(image, left, top), ml_rgbe_texel(image, right, top), weight.x),
        mix(ml_rgbe_texel(image, left, bottom), ml_rgbe_texel(image, right, bottom), weight.x),
        weight.y);
}

// What an equirectangular image shows in a direction, which may have any length.
vec3 ml_panorama(sampler2D image, vec3 direction) {
    const float TURN = 6.28318531;
    float out_from_axis = length(direction.xz);
    float longitude = out_from_axis > 0.0 ? atan(direction.x, direction.z) : 0.0;
    vec2 uv = vec2(0.5 + longitude / TURN, 2.0 * atan(out_from_axis, direction.y) / TURN);
    return ml_rgbe_bilinear(image, uv * vec2(textureSize(image, 0)));
}
