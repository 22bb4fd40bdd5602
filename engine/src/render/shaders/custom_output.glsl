// Ends a user's fragment shader under an HDR camera. custom_output.rs defines the names that <color> does not.

#include <color>

void main() {
    ml_main();
    vec4 ml_color = ml_user_output();
    ml_color.rgb = ML_CONVERTS_ITSELF == 1 ? ml_finite(ml_color.rgb) : output_stored(ml_color.rgb);
    // A float target does not clamp alpha before it blends. An opaque surface covers its pixel whatever it wrote.
    float ml_alpha = ml_finite(ml_color.aaa).x;
    ml_color.a = clamp(ml_alpha, float(ML_OUTPUT_OPAQUE), 1.0 + float(ML_AMBIENT_SHARE * ML_WRITES_SHARE));
    ML_OUTPUT = ml_color;
}
