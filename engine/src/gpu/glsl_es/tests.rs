use super::*;

/// The translation with no header and no spaces.
fn translated(source: &str) -> String {
    let text = translate(source, ShaderStage::Fragment);
    text.split_once("#line 1\n").unwrap().1.split_whitespace().collect()
}

fn assert_becomes(statement: &str, expected: &str) {
    let globals =
        "uniform float x; uniform int n; uniform vec3 v; uniform ivec2 p; uniform mat4 m; uniform sampler2D s;
        struct Lamp { float power; int id; }; float twice(float a) { return a; } int same(int a) { return a; }";
    let text = translated(&format!("{globals} float f() {{ {statement} }}"));
    let expected: String = expected.split_whitespace().collect();
    assert_eq!(text.split_once("floatf(){").unwrap().1, expected + "}");
}

#[test]
fn integers_become_floats_where_desktop_glsl_converts_them() {
    assert_becomes("float a = 1, b = n / 2;", "float a = float(1), b = float(n / 2);");
    assert_becomes("return 1 / 2 * x + -n;", "return float(1 / 2) * x + float(-n);");
    assert_becomes("vec2 a = p; a *= 2;", "vec2 a = vec2(p); a *= float(2);");
    assert_becomes("if (v.x > 0) return n > 0 ? 1 : x;", "if (v.x > float(0)) return n > 0 ? float(1) : x;");
    assert_becomes("return (m * vec4(v, 1))[0] - 1;", "return (m * vec4(v, 1))[0] - float(1);");
    assert_becomes("return twice(same(3));", "return twice(float(same(3)));");
    assert_becomes("Lamp l = Lamp(1, 2); l.id += 1;", "Lamp l = Lamp(float(1), 2); l.id += 1;");
    assert_becomes("float w[] = float[](1, x);", "float w[] = float[](float(1), x);");
}

#[test]
fn built_in_functions_convert_by_their_signatures() {
    assert_becomes("return pow(x, 2) + max(n, 1);", "return pow(x, float(2)) + float(max(n, 1));");
    assert_becomes("clamp(v, 0, 1);", "clamp(v, float(0), float(1));");
    assert_becomes("1 / textureSize(s, 0).x + x;", "float(1 / textureSize(s, 0).x) + x;");
    assert_becomes("textureLodOffset(s, v.xy, 0, p);", "textureLodOffset(s, v.xy, float(0), p);");
    assert_becomes("texelFetch(s, p, 0).r * 2;", "texelFetch(s, p, 0).r * float(2);");
}

#[test]
fn a_name_has_the_type_of_its_innermost_declaration() {
    assert_becomes(
        "for (int x = 0; x < 3; x++) if (x > 1) x += 1; else x -= 1; return x + 1;",
        "for (int x = 0; x < 3; x++) if (x > 1) x += 1; else x -= 1; return x + float(1);",
    );
}

#[test]
fn a_macro_converts_where_it_is_used_and_lines_keep_their_numbers() {
    let text = translate("#version 330\n#define N 4\nfloat a[N];\n\nconst float b = N;", ShaderStage::Vertex);
    let lines: Vec<_> = text.split_once("#line 1\n").unwrap().1.lines().map(str::trim).collect();
    assert_eq!(lines, ["", "", "float a [ 4 ] ;", "", "const float b = float(4) ;"]);
}

#[test]
fn old_and_reserved_names_are_replaced() {
    let source = "varying vec2 sample; uniform sampler2D s; void main() { gl_FragColor = texture2D(s, sample); }";
    assert!(translate(source, ShaderStage::Fragment).contains("out vec4 ml_frag_color;"));
    let text = translated(source);
    assert!(text.starts_with("invec2ml_renamed_sample;"), "{text}");
    assert!(text.contains("ml_frag_color=texture(s,ml_renamed_sample)"), "{text}");
    assert_eq!(with_source_names("ml_renamed_sample"), "sample");
}

#[test]
fn globals_get_their_values_before_main() {
    let text = translated("uniform float a = 2; float b = a, c = 1.0; void main() {}");
    assert!(text.contains("ml_value_a=ml_is_set_a?a:ml_default_a;"), "{text}");
    assert!(text.contains("floatb,c=1.0;voidml_initialize_1(){b=ml_value_a;}"), "{text}");
    assert!(text.ends_with("voidmain(){ml_initialize_0();ml_initialize_1();ml_renamed_main();}"), "{text}");
}

#[test]
fn a_broken_shader_is_passed_on_for_the_compiler_to_report() {
    assert_eq!(translated("#version 330\n#error no such chunk"), "#line2#errornosuchchunk");
    assert_eq!(translated("float a = 1; float ) 2"), "floata=float(1);float)2");
    let source = include_str!("../../render/shaders/include/tone_mapping.glsl");
    for end in (0..source.len()).step_by(37).filter(|&end| source.is_char_boundary(end)) {
        assert!(translate(&source[..end], ShaderStage::Fragment).starts_with(HEADER));
    }
    for opener in ["(", "{", "a[", "a=", "if(a)", "struct{"] {
        let nested = format!("void f() {{ {}", opener.repeat(5_000));
        assert_eq!(translated(&nested), nested.replace(' ', ""));
    }
}
