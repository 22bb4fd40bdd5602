//! Everything that the back-end trait offers, drawn headless and read back.
//!
//! Each test first makes its calls on the Null back end, which checks them against the rules of the trait.

use crate::base::Result;
use crate::device::headless;
use crate::gpu::*;

const ONE_TEXEL: Extent = Extent::new(1, 1);

/// Covers the viewport with one triangle, at the depth `u_depth` in clip space.
const COVERING_VERTEX_SHADER: &str = "uniform float u_depth;
    void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, u_depth, 1.0); }";

fn on_each_backend(test: impl Fn(&Gpu) -> Result<()>) {
    test(&Gpu::new(Box::new(NullBackend::new()))).unwrap();
    test(&Gpu::new(Box::new(headless::open().unwrap()))).unwrap();
}

/// A draw call that covers the viewport.
#[derive(Clone, Copy)]
struct Cover<'a> {
    /// GLSL that goes before `main`.
    declarations: &'a str,
    /// The GLSL expression for the colour.
    color: &'a str,
    depth: f32,
    state: RenderState,
    stencil_reference: u8,
    textures: &'a [TextureBinding<'a>],
    uniform_blocks: &'a [UniformBlockBinding<'a>],
}

impl<'a> Cover<'a> {
    fn new(color: &'a str) -> Self {
        Self {
            declarations: "",
            color,
            depth: 0.0,
            state: RenderState::DEFAULT,
            stencil_reference: 0,
            textures: &[],
            uniform_blocks: &[],
        }
    }

    /// Draws into the first texel of `pass`, which is begun and ended.
    fn draw(self, gpu: &Gpu, pass: PassDesc) -> Result<()> {
        let fragment = format!("{} out vec4 result; void main() {{ result = {}; }}", self.declarations, self.color);
        let program = gpu.create_program(&ProgramDesc { vertex: COVERING_VERTEX_SHADER, fragment: &fragment })?;
        let pipeline = gpu.create_pipeline(&PipelineDesc { program: program.id(), state: self.state })?;
        let call = DrawCall {
            textures: self.textures,
            uniform_blocks: self.uniform_blocks,
            uniforms: &|set| set("u_depth", UniformValue::Float(self.depth)),
            stencil_reference: self.stencil_reference,
            ..plain_draw(pipeline.id())
        };
        draw_in_pass(gpu, pass, &call)
    }

    /// Draws into a float texture, and compares the colour with `expected`.
    #[track_caller]
    fn assert_draws(self, gpu: &Gpu, expected: [f32; 4]) -> Result<()> {
        let target = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba32Float, ONE_TEXEL), None)?;
        self.draw(gpu, color_pass(target.id().into()))?;
        assert_floats(gpu, target.id().into(), &expected)
    }
}

fn plain_draw(pipeline: PipelineId) -> DrawCall<'static> {
    DrawCall {
        pipeline,
        viewport: ONE_TEXEL.region(),
        vertex_buffers: &[],
        vertex_count: 3,
        indices: None,
        instance_count: 1,
        textures: &[],
        uniform_blocks: &[],
        uniforms: &|_| {},
        stencil_reference: 0,
    }
}

fn draw_in_pass(gpu: &Gpu, pass: PassDesc, call: &DrawCall<'_>) -> Result<()> {
    let mut backend = gpu.backend()?;
    backend.begin_pass(&pass)?;
    let drawn = backend.draw(call);
    backend.end_pass();
    drawn
}

fn color_pass(color: TextureView) -> PassDesc {
    PassDesc { color: Some(color), depth_stencil: None, clear: Clear::default() }
}

fn run_empty_pass(gpu: &Gpu, pass: PassDesc) -> Result<()> {
    gpu.backend()?.begin_pass(&pass)?;
    gpu.backend()?.end_pass();
    Ok(())
}

fn nearest<'a>(name: &'a str, texture: &Owned<TextureId>) -> TextureBinding<'a> {
    let sampler = SamplerDesc { mipmap_filter: Some(FilterMode::Nearest), ..SamplerDesc::NEAREST };
    TextureBinding { name, texture: texture.id(), sampler }
}

#[track_caller]
fn assert_bytes(gpu: &Gpu, view: TextureView, expected: &[u8]) -> Result<()> {
    if gpu.info().rasterizes {
        let actual = gpu.backend()?.read_texture(view)?;
        let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| a.abs_diff(*b) <= 1);
        assert!(is_near, "{actual:?} is not {expected:?}");
    }
    Ok(())
}

#[track_caller]
fn assert_floats(gpu: &Gpu, view: TextureView, expected: &[f32]) -> Result<()> {
    if gpu.info().rasterizes {
        let bytes = gpu.backend()?.read_texture(view)?;
        let actual: Vec<_> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect();
        let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.005);
        assert!(is_near, "{actual:?} is not {expected:?}");
    }
    Ok(())
}

#[test]
fn a_float_target_keeps_and_blends_values_outside_0_to_1() {
    on_each_backend(|gpu| {
        let texels = bytemuck::cast_slice(&[100.0f32, -2.0, 0.25, 1.0]);
        let target = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba16Float, ONE_TEXEL), Some(texels))?;
        let add = BlendComponent::Add { source: BlendFactor::One, destination: BlendFactor::One };
        let state = RenderState { blend: Some(BlendState { color: add, alpha: add }), ..RenderState::DEFAULT };
        Cover { state, ..Cover::new("vec4(28.0, -1.5, 4.0, 1.0)") }.draw(gpu, color_pass(target.id().into()))?;
        assert_floats(gpu, target.id().into(), &[128.0, -3.5, 4.25, 2.0])
    });
}

#[test]
fn an_srgb_texture_is_decoded_when_sampled_and_encoded_when_drawn_into() {
    on_each_backend(|gpu| {
        // sRGB 188 is 0.503 in linear light. Alpha is never converted.
        let srgb =
            gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8Srgb, ONE_TEXEL), Some(&[188, 0, 255, 51]))?;
        let sampling = Cover::new("texture(image, vec2(0.5))");
        Cover { declarations: "uniform sampler2D image;", textures: &[nearest("image", &srgb)], ..sampling }
            .assert_draws(gpu, [0.503, 0.0, 1.0, 0.2])?;

        let plain = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8, ONE_TEXEL), None)?;
        for (target, half) in [(srgb.id().into(), 188), (plain.id().into(), 128)] {
            Cover::new("vec4(0.0, 0.5, 1.0, 0.2)").draw(gpu, color_pass(target))?;
            assert_bytes(gpu, target, &[0, half, 255, 51])?;
            let clear = Clear { color: Some([0.5, 0.0, 0.0, 1.0]), ..Clear::default() };
            run_empty_pass(gpu, PassDesc { clear, ..color_pass(target) })?;
            assert_bytes(gpu, target, &[half, 0, 0, 255])?;
        }
        Ok(())
    });
}

#[test]
fn each_face_and_mip_level_of_a_cube_map_is_written_or_drawn_into_and_sampled() {
    on_each_backend(|gpu| {
        let desc = TextureDesc::new(TextureFormat::Rgba16Float, Extent::new(2, 2));
        let cube =
            gpu.create_texture(&TextureDesc { kind: TextureKind::Cube, mipmaps: Mipmaps::Levels(2), ..desc }, None)?;
        for layer in 0..6 {
            let face = TextureView { texture: cube.id(), level: 0, layer };
            gpu.backend()?.write_texture(face, desc.size.region(), bytemuck::cast_slice(&[layer as f32; 16]))?;
            Cover::new(&format!("vec4({})", 10 + layer)).draw(gpu, color_pass(TextureView { level: 1, ..face }))?;
        }
        for (layer, direction) in
            ["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"].iter().enumerate()
        {
            let color =
                format!("vec4(textureLod(sky, vec3({direction}), 0.0).r, textureLod(sky, vec3({direction}), 1.0).rgb)");
            let drawn = 10.0 + layer as f32;
            Cover {
                declarations: "uniform samplerCube sky;",
                textures: &[nearest("sky", &cube)],
                ..Cover::new(&color)
            }
            .assert_draws(gpu, [layer as f32, drawn, drawn, drawn])?;
        }
        assert_floats(gpu, TextureView { texture: cube.id(), level: 1, layer: 4 }, &[14.0; 4])
    });
}

#[test]
fn each_layer_of_an_array_is_written_or_drawn_into_and_sampled() {
    on_each_backend(|gpu| {
        for (format, level_188) in [(TextureFormat::Rgba8, 0.737), (TextureFormat::Rgba8Srgb, 0.503)] {
            let desc =
                TextureDesc { kind: TextureKind::Array { layers: 3 }, ..TextureDesc::new(format, Extent::new(2, 1)) };
            let array = gpu.create_texture(&desc, None)?;
            let layer = |layer| TextureView { texture: array.id(), level: 0, layer };
            gpu.backend()?.write_texture(layer(1), desc.size.region(), &[0; 8])?;
            gpu.backend()?.write_texture(layer(1), Region { x: 1, y: 0, width: 1, height: 1 }, &[188, 0, 0, 255])?;
            Cover::new("vec4(0, 1, 0, 0)").draw(gpu, color_pass(layer(2)))?;
            let sampling = Cover::new("texture(pages, vec3(0.75, 0.5, 1)) + texture(pages, vec3(0.25, 0.5, 2))");
            Cover { declarations: "uniform sampler2DArray pages;", textures: &[nearest("pages", &array)], ..sampling }
                .assert_draws(gpu, [level_188, 1.0, 0.0, 1.0])?;
            assert_bytes(gpu, layer(1), &[0, 0, 0, 0, 188, 0, 0, 255])?;
        }
        Ok(())
    });
}

#[test]
fn depth_is_drawn_into_each_kind_of_texture_and_compared_by_a_sampler() {
    on_each_backend(|gpu| {
        for format in [TextureFormat::Depth24, TextureFormat::Depth32Float] {
            for (kind, layer, sampler_type, coordinates) in [
                (TextureKind::D2, 0, "sampler2DShadow", "vec3(0.5, 0.5,"),
                (TextureKind::Array { layers: 2 }, 1, "sampler2DArrayShadow", "vec4(0.5, 0.5, 1,"),
                (TextureKind::Cube, 3, "samplerCubeShadow", "vec4(0, -1, 0,"),
            ] {
                let map = gpu.create_texture(&TextureDesc { kind, ..TextureDesc::new(format, ONE_TEXEL) }, None)?;
                let pass = PassDesc {
                    color: None,
                    depth_stencil: Some(TextureView { texture: map.id(), level: 0, layer }),
                    clear: Clear { depth: Some(1.0), ..Clear::default() },
                };
                let state =
                    RenderState { depth_compare: CompareFunction::Less, depth_write: true, ..RenderState::DEFAULT };
                // -0.5 in clip space is stored as 0.25.
                Cover { state, depth: -0.5, ..Cover::new("vec4(0)") }.draw(gpu, pass)?;

                let sampler = SamplerDesc { compare: Some(CompareFunction::LessEqual), ..SamplerDesc::NEAREST };
                let color = format!("vec4(texture(map, {coordinates} 0.2)), texture(map, {coordinates} 0.3)), 0, 0)");
                Cover {
                    declarations: &format!("uniform {sampler_type} map;"),
                    textures: &[TextureBinding { name: "map", texture: map.id(), sampler }],
                    ..Cover::new(&color)
                }
                .assert_draws(gpu, [1.0, 0.0, 0.0, 0.0])?;
            }
        }
        Ok(())
    });
}

#[test]
fn an_integer_texture_is_fetched_exactly() {
    on_each_backend(|gpu| {
        let size = Extent::new(3, 1);
        let indices = gpu.create_texture(&TextureDesc::new(TextureFormat::R32Uint, size), None)?;
        let texels = bytemuck::cast_slice(&[1u32, 4_000_000_007, 3]);
        gpu.backend()?.write_texture(indices.id().into(), size.region(), texels)?;
        let fetching = Cover::new("vec4(texelFetch(indices, ivec2(1, 0), 0).r % 1000u)");
        Cover { declarations: "uniform usampler2D indices;", textures: &[nearest("indices", &indices)], ..fetching }
            .assert_draws(gpu, [7.0; 4])?;
        assert_bytes(gpu, indices.id().into(), texels)
    });
}

#[test]
fn generated_mipmaps_follow_a_write() {
    on_each_backend(|gpu| {
        let desc =
            TextureDesc { mipmaps: Mipmaps::Generated, ..TextureDesc::new(TextureFormat::Rgba8, Extent::new(2, 2)) };
        let texture = gpu.create_texture(&desc, Some(&[0; 16]))?;
        gpu.backend()?.write_texture(texture.id().into(), ONE_TEXEL.region(), &[200, 100, 40, 0])?;
        assert_bytes(gpu, TextureView { texture: texture.id(), level: 1, layer: 0 }, &[50, 25, 10, 0])
    });
}

#[test]
fn sixteen_textures_are_sampled_in_one_draw() {
    on_each_backend(|gpu| {
        let desc = TextureDesc::new(TextureFormat::Rgba8, ONE_TEXEL);
        let textures = (0..16).map(|level| gpu.create_texture(&desc, Some(&[level; 4]))).collect::<Result<Vec<_>>>()?;
        let names: Vec<_> = (0..16).map(|index| format!("image{index}")).collect();
        let bindings: Vec<_> = names.iter().zip(&textures).map(|(name, texture)| nearest(name, texture)).collect();
        let reads: Vec<_> = names.iter().map(|name| format!("255.0 * texture({name}, vec2(0.5))")).collect();
        let declarations = format!("uniform sampler2D {};", names.join(", "));
        Cover { declarations: &declarations, textures: &bindings, ..Cover::new(&reads.join(" + ")) }
            .assert_draws(gpu, [120.0; 4])
    });
}

#[test]
fn uniform_blocks_are_read_from_their_buffers_and_can_be_rewritten() {
    on_each_backend(|gpu| {
        let contents = Some(bytemuck::cast_slice(&[2.0f32, 0.0, 0.0, 0.0]));
        let camera = gpu.create_buffer(&BufferDesc { kind: BufferKind::Uniform, contents })?;
        let lights = gpu.create_buffer(&BufferDesc { kind: BufferKind::Uniform, contents: None })?;
        let cover = Cover {
            declarations: "layout(std140) uniform Camera { float exposure; };
                layout(std140) uniform Lights { vec4 colors[2]; };",
            uniform_blocks: &[
                UniformBlockBinding { name: "Camera", buffer: camera.id() },
                UniformBlockBinding { name: "Lights", buffer: lights.id() },
            ],
            ..Cover::new("exposure * (colors[0] + colors[1])")
        };
        for red in [1.0f32, 5.0] {
            let colors = [[red, 0.0, 0.0, 0.0], [0.0, 2.0, 3.0, 4.0]];
            gpu.backend()?.write_buffer(lights.id(), bytemuck::cast_slice(&colors))?;
            cover.assert_draws(gpu, [2.0 * red, 4.0, 6.0, 8.0])?;
        }
        Ok(())
    });
}

#[test]
fn a_blank_buffer_is_written_in_ranges_that_lie_inside_it() {
    on_each_backend(|gpu| {
        let write = |buffer, start, colors: &[[f32; 4]]| {
            gpu.backend()?.write_buffer_range(buffer, start, bytemuck::cast_slice(colors))
        };
        let blank = gpu.create_blank_buffer(BufferKind::Uniform, 3)?;
        write(blank.id(), 1, &[[0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 3.0, 4.0]])?;
        write(blank.id(), 0, &[[1.0, 0.0, 0.0, 0.0]])?;
        write(blank.id(), 3, &[])?;
        assert_breaks(write(blank.id(), 2, &[[9.0; 4]; 2]), "inside the buffer");
        assert_breaks(write(blank.id(), usize::MAX, &[[9.0; 4]]), "inside the buffer");
        assert_breaks(gpu.backend()?.write_buffer_range(blank.id(), 0, &[0; 4]), "whole number");
        assert_breaks(gpu.backend()?.write_buffer(blank.id(), &[0; 16]), "only a stream");
        let fixed = gpu.create_buffer(&BufferDesc { kind: BufferKind::Uniform, contents: Some(&[0; 16]) })?;
        assert_breaks(write(fixed.id(), 0, &[[9.0; 4]]), "only a blank");
        Cover {
            declarations: "layout(std140) uniform Lights { vec4 colors[3]; };",
            uniform_blocks: &[UniformBlockBinding { name: "Lights", buffer: blank.id() }],
            ..Cover::new("colors[0] + 2.0 * colors[1] + 3.0 * colors[2]")
        }
        .assert_draws(gpu, [1.0, 4.0, 9.0, 12.0])
    });
}

static POSITIONS: VertexLayout =
    VertexLayout::of::<[f32; 2]>(VertexStep::Vertex, &[VertexAttribute::new("position", VertexFormat::Float2, 0)]);

static COLORS: VertexLayout =
    VertexLayout::of::<[u8; 4]>(VertexStep::Instance, &[VertexAttribute::new("color", VertexFormat::Unorm8x4, 0)]);

#[test]
fn instances_of_a_range_of_indices_are_drawn_multisampled_and_resolved() {
    on_each_backend(|gpu| {
        let buffer = |kind, bytes| gpu.create_buffer(&BufferDesc { kind, contents: Some(bytes) });
        // Each instance covers the left half of its own texel.
        let corners: &[[f32; 2]] = &[[-1.0, -1.0], [-0.5, -1.0], [-0.5, 1.0], [-1.0, 1.0], [9.0, 0.0]];
        let positions = buffer(BufferKind::Vertex(&POSITIONS), bytemuck::cast_slice(corners))?;
        let colors = buffer(BufferKind::Vertex(&COLORS), &[200, 0, 0, 0, 0, 100, 0, 0])?;
        let indices =
            buffer(BufferKind::Index(IndexFormat::U16), bytemuck::cast_slice(&[0u16, 4, 3, 0, 1, 2, 0, 2, 3]))?;
        let program = gpu.create_program(&ProgramDesc {
            vertex: "in vec2 position; in vec4 color; out vec4 tint;
                void main() { tint = color; gl_Position = vec4(position.x + float(gl_InstanceID), position.y, 0, 1); }",
            fragment: "in vec4 tint; out vec4 result; void main() { result = tint; }",
        })?;
        let pipeline = gpu.create_pipeline(&PipelineDesc { program: program.id(), state: RenderState::DEFAULT })?;

        let desc = TextureDesc::new(TextureFormat::Rgba8, Extent::new(2, 1));
        let samples =
            gpu.create_texture(&TextureDesc { kind: TextureKind::Renderbuffer { samples: 4 }, ..desc }, None)?;
        let resolved = gpu.create_texture(&desc, None)?;
        let call = DrawCall {
            viewport: desc.size.region(),
            vertex_buffers: &[positions.id(), colors.id()],
            vertex_count: corners.len(),
            indices: Some(IndexRange { buffer: indices.id(), start: 3, count: 6 }),
            instance_count: 2,
            ..plain_draw(pipeline.id())
        };
        let clear = Clear { color: Some([0.0; 4]), ..Clear::default() };
        draw_in_pass(gpu, PassDesc { clear, ..color_pass(samples.id().into()) }, &call)?;
        gpu.backend()?.resolve(samples.id(), resolved.id().into())?;
        assert_bytes(gpu, resolved.id().into(), &[100, 0, 0, 0, 0, 50, 0, 0])
    });
}

#[test]
fn a_blit_can_flip_rows() {
    on_each_backend(|gpu| {
        let desc = TextureDesc::new(TextureFormat::Rgba8, Extent::new(1, 2));
        let source = gpu.create_texture(&desc, Some(&[10, 10, 10, 10, 90, 90, 90, 90]))?;
        let destination = gpu.create_texture(&desc, None)?;
        gpu.backend()?.blit(&Blit {
            source: source.id().into(),
            source_region: desc.size.region(),
            destination: destination.id().into(),
            destination_region: desc.size.region(),
            flip_y: true,
        })?;
        assert_bytes(gpu, destination.id().into(), &[90, 90, 90, 90, 10, 10, 10, 10])
    });
}

#[test]
fn a_stencil_clear_reaches_the_bits_that_the_last_draw_could_not_write() {
    on_each_backend(|gpu| {
        let color = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8, ONE_TEXEL), None)?;
        let desc = TextureDesc::new(TextureFormat::Depth24Stencil8, ONE_TEXEL);
        let stencil =
            gpu.create_texture(&TextureDesc { kind: TextureKind::Renderbuffer { samples: 1 }, ..desc }, None)?;
        let pass = PassDesc { depth_stencil: Some(stencil.id().into()), ..color_pass(color.id().into()) };
        let clearing =
            PassDesc { clear: Clear { color: Some([0.0; 4]), stencil: Some(0), ..Clear::default() }, ..pass };
        let with_stencil = |color, read, write| Cover {
            state: RenderState { stencil: Some(StencilMasks { read, write }), ..RenderState::DEFAULT },
            stencil_reference: 2,
            ..Cover::new(color)
        };
        with_stencil("vec4(0)", 0, 2).draw(gpu, clearing)?;
        with_stencil("vec4(1)", 2, 0).draw(gpu, pass)?;
        assert_bytes(gpu, color.id().into(), &[255; 4])?;
        with_stencil("vec4(1)", 2, 0).draw(gpu, clearing)?;
        assert_bytes(gpu, color.id().into(), &[0; 4])
    });
}

#[track_caller]
fn assert_breaks<T>(outcome: Result<T>, rule: &str) {
    let message = outcome.err().expect("the call was accepted").to_string();
    assert!(message.contains(rule), "{message}");
}

#[test]
fn a_dead_id_and_a_wrong_description_are_errors_on_every_backend() {
    on_each_backend(|gpu| {
        let desc = TextureDesc::new(TextureFormat::Rgba8, Extent::new(2, 1));
        let dead = gpu.create_texture(&desc, None)?.id();
        let successor = gpu.create_texture(&desc, None)?;
        let write = |texture: TextureId, region| gpu.backend()?.write_texture(texture.into(), region, &[0; 4]);
        assert_breaks(write(dead, ONE_TEXEL.region()), "destroyed");
        assert_breaks(write(successor.id(), Region { x: 2, ..ONE_TEXEL.region() }), "inside the texture");
        assert_breaks(gpu.create_texture(&desc, Some(&[0; 4])), "exactly fill");
        assert_breaks(gpu.create_texture(&TextureDesc { kind: TextureKind::Cube, ..desc }, None), "square");
        assert_breaks(gpu.create_texture(&TextureDesc { mipmaps: Mipmaps::Levels(3), ..desc }, None), "mip levels");
        gpu.close();
        assert!(!successor.is_alive() && gpu.create_texture(&desc, None).is_err());
        Ok(())
    });
}

#[test]
fn the_null_backend_names_the_rule_that_a_draw_breaks() -> Result<()> {
    let gpu = &Gpu::new(Box::new(NullBackend::new()));
    let target = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8, ONE_TEXEL), None)?;
    let pass = color_pass(target.id().into());
    let white = Cover::new("vec4(1)");
    assert_breaks(Cover { textures: &[nearest("image", &target)], ..white }.draw(gpu, pass), "cannot be sampled");
    let state = RenderState { depth_write: true, ..RenderState::DEFAULT };
    assert_breaks(Cover { state, ..white }.draw(gpu, pass), "needs a depth attachment");

    let program = gpu.create_program(&ProgramDesc { vertex: "", fragment: "" })?;
    let pipeline = gpu.create_pipeline(&PipelineDesc { program: program.id(), state: RenderState::DEFAULT })?;
    let empty = gpu.create_buffer(&BufferDesc { kind: BufferKind::Vertex(&POSITIONS), contents: None })?;
    let call = DrawCall { vertex_buffers: &[empty.id()], ..plain_draw(pipeline.id()) };
    assert_breaks(draw_in_pass(gpu, pass, &call), "every vertex");
    assert_breaks(gpu.backend()?.draw(&call), "open pass");
    Ok(())
}

#[test]
fn the_depth_of_a_renderbuffer_is_resolved_into_a_texture_and_sampled() {
    on_each_backend(|gpu| {
        for samples in [1, 4] {
            let desc = TextureDesc::new(TextureFormat::Depth24Stencil8, ONE_TEXEL);
            let drawn =
                gpu.create_texture(&TextureDesc { kind: TextureKind::Renderbuffer { samples }, ..desc }, None)?;
            let resolved = gpu.create_texture(&desc, None)?;
            let clear = Clear { depth: Some(0.25), ..Clear::default() };
            gpu.backend()?.begin_pass(&PassDesc { color: None, depth_stencil: Some(drawn.id().into()), clear })?;
            gpu.backend()?.end_pass();
            gpu.backend()?.resolve(drawn.id(), resolved.id().into())?;
            let textures = &[TextureBinding { name: "depth", texture: resolved.id(), sampler: SamplerDesc::NEAREST }];
            let cover = Cover::new("vec4(texelFetch(depth, ivec2(0), 0).r)");
            Cover { declarations: "uniform sampler2D depth;", textures, ..cover }.assert_draws(gpu, [0.25; 4])?;
        }
        Ok(())
    });
}
