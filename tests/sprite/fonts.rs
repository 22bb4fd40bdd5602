//! Bitmap fonts' pages and charsets, and telling outline fonts apart.

use marshlight::text::{BitmapFont, OutlineFont};

use super::formats::words;
use crate::support::*;

/// `glyphs` are each an id and a `chnl`. All are the whole of a page of 4 by 4 pixels.
fn text_font(info: &str, common: &str, glyphs: &[(u32, u8)]) -> String {
    let glyph = |(id, channel): &(u32, u8)| {
        format!("char id={id} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=4 page=0 chnl={channel}\n")
    };
    let glyphs: String = glyphs.iter().map(glyph).collect();
    format!("info size=4 {info}\ncommon lineHeight=4 {common}\npage id=0 file=\"page.png\"\n{glyphs}")
}

/// A binary BMFont with one glyph.
fn binary_font(charset: u8, packed: u8, page: &[u8], id: u32, channel: u8) -> Vec<u8> {
    let block = |kind: u8, content: &[u8]| [&[kind][..], &words(&[content.len() as u32]), content].concat();
    let blocks = [
        block(1, &[4, 0, 0, charset, 100, 0, 1, 0, 0, 0, 0, 0, 0, 0, b'f', 0]),
        block(2, &[4, 0, 4, 0, 4, 0, 4, 0, 1, 0, packed, 0, 0, 0, 0]),
        block(3, &[page, b"\0"].concat()),
        block(4, &words(&[id, 0, 0x4_0004, 0, 4 | u32::from(channel) << 24])),
    ];
    [b"BMF\x03", &*blocks.concat()].concat()
}

/// What "A" looks like over blue, on a page whose pixels are all `pixel`: grey if that is one byte, and else RGBA.
fn color_of(font: impl AsRef<[u8]>, pixel: &[u8]) -> [u8; 3] {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let color_type = if pixel.len() == 1 { image::ColorType::L8 } else { image::ColorType::Rgba8 };
    image::save_buffer(folder.path("page.png"), &pixel.repeat(16), 4, 4, color_type).unwrap();
    // Having been loaded as a picture makes no difference to the font.
    device.video_driver().texture(folder.path("page.png")).unwrap();
    layer.add_color_rect([8.0, 8.0], Color::BLUE);
    layer.add_label("A", &scene.font(folder.write("a.fnt", font)).unwrap());
    color_at(&device, 0, 0)
}

fn ids(font: impl AsRef<[u8]>) -> Vec<u32> {
    let font = BitmapFont::load(&FileSystem::new(), Folder::new().write("a.fnt", font)).unwrap();
    let mut ids: Vec<u32> = font.glyphs.into_keys().collect();
    ids.sort_unstable();
    ids
}

#[test]
fn a_grey_page_is_the_coverage_of_white_glyphs() {
    assert_color(color_of(text_font("", "", &[(65, 15)]), &[64]), [64, 64, 255]);
    assert_color(color_of(text_font("", "alphaChnl=0", &[(65, 15)]), &[64, 64, 64, 255]), [64, 64, 255]);
    // A picture in colour stays one, whatever the fields say.
    assert_color(color_of(text_font("", "alphaChnl=0", &[(65, 15)]), &[200, 64, 0, 255]), [200, 64, 0]);
}

#[test]
fn a_packed_glyph_is_read_from_its_own_channel() {
    let page = [40, 80, 120, 160];
    for (channel, level) in [(4, 40), (2, 80), (1, 120), (8, 160)] {
        assert_color(color_of(text_font("", "packed=1", &[(65, channel), (66, 4)]), &page), [level, level, 255]);
    }
    assert_color(color_of(binary_font(0, 1, b"page.png", 65, 2), &page), [80, 80, 255]);
    let xml = r#"<font><common lineHeight="4" packed="1"/><pages><page id="0" file="page.png"/></pages><chars>
        <char id="65" x="0" y="0" width="4" height="4" xoffset="0" yoffset="0" xadvance="4" chnl="1"/></chars></font>"#;
    assert_color(color_of(xml, &page), [120, 120, 255]);
    assert_color(color_of(text_font("", "packed=1", &[(65, 15)]), &[0, 255, 0, 255]), [0, 255, 0]);
}

#[test]
fn an_outline_in_its_own_channel_or_its_own_levels_is_black() {
    let apart = text_font("outline=1", "alphaChnl=4 redChnl=0 greenChnl=1 blueChnl=3", &[(65, 15)]);
    assert_color(color_of(&apart, &[0, 128, 0, 255]), [0, 0, 127]);
    assert_color(color_of(&apart, &[255, 255, 0, 255]), [255; 3]);
    let encoded = text_font("outline=1", "alphaChnl=2", &[(65, 15)]);
    assert_color(color_of(&encoded, &[64]), [0, 0, 127]);
    assert_color(color_of(&encoded, &[191]), [127; 3]);
}

#[test]
fn a_distance_field_is_ink_above_its_middle_level() {
    let font = |kind| text_font("", "", &[(65, 15)]) + &format!("distanceField fieldType={kind} distanceRange=4\n");
    assert_color(color_of(font("msdf"), &[200, 0, 255, 255]), [255; 3]);
    assert_color(color_of(font("msdf"), &[255, 0, 90, 255]), [0, 0, 255]);
    assert_color(color_of(font("mtsdf"), &[0, 136, 255, 20]), [162, 162, 255]);
    assert_color(color_of(font("sdf"), &[255, 255, 255, 112]), [66, 66, 255]);
    assert_color(color_of(font("sdf"), &[112]), [66, 66, 255]);
}

#[test]
fn fields_that_run_together_are_parted() {
    assert_eq!(ids(text_font("", "", &[(128_512, 0)]).replace("128512 x", "128512x")), [128_512]);
}

#[test]
fn ids_in_a_named_charset_become_code_points() {
    let in_charset = |info: &str, id: u32| ids(text_font(info, "", &[(id, 15)]))[0];
    assert_eq!(in_charset("charset=\"RUSSIAN\" unicode=0", 0xC6), u32::from('Ж'));
    assert_eq!(in_charset("charset=\"ANSI\" unicode=0", 0x80), u32::from('€'));
    assert_eq!(in_charset("charset=\"GB2312\" unicode=0", 0xC9BD), u32::from('山'));
    assert_eq!(ids(binary_font(161, 0, b"page.png", 0xD9, 15)), [u32::from('Ω')]);
    for info in ["charset=\"\" unicode=0", "charset=\"RUSSIAN\" unicode=1"] {
        assert_eq!(in_charset(info, 0xC6), 0xC6);
    }
    assert_eq!(in_charset("charset=\"ANSI\" unicode=0", u32::from('山')), u32::from('山'));
    let (id, warnings) = with_warnings(|| in_charset("charset=\"OEM\" unicode=0", 0xC6));
    assert!(id == 0xC6 && warnings[0].contains("--encoding"), "{warnings:?}");
}

#[test]
fn a_page_named_in_a_code_page_needs_that_to_be_given() {
    let (device, scene) = null_device();
    let folder = Folder::new();
    folder.write_image("山.png", Color::WHITE);
    let font = folder.write("a.fnt", binary_font(0, 0, b"\xC9\xC1\xC9\xBD/\xC9\xBD.png", 65, 15));
    assert!(scene.font(&font).unwrap_err().to_string().contains("UTF-8"));
    device.file_system().set_encoding("gbk").unwrap();
    assert_eq!(scene.add_sprite_layer().add_label("A", &scene.font(&font).unwrap()).content_size(), vec2(4.0, 4.0));
}

/// hanzi.ttf with so many times fewer units to the em: the same names, and larger glyphs.
pub(super) fn enlarged_hanzi(times: u16) -> Vec<u8> {
    let mut bytes = std::fs::read(media("hanzi.ttf")).unwrap();
    let record = bytes.windows(4).position(|tag| tag == b"head").unwrap();
    let at = u32::from_be_bytes(*bytes[record + 8..].first_chunk().unwrap()) as usize + 18;
    let units = u16::from_be_bytes([bytes[at], bytes[at + 1]]) / times;
    bytes[at..at + 2].copy_from_slice(&units.to_be_bytes());
    bytes
}

fn collection(fonts: [Vec<u8>; 2]) -> Vec<u8> {
    let starts = [20, 20 + fonts[0].len() as u32];
    let mut file = [*b"ttcf", [0, 1, 0, 0], [0, 0, 0, 2], starts[0].to_be_bytes(), starts[1].to_be_bytes()].concat();
    for (mut font, start) in fonts.into_iter().zip(starts) {
        let tables = usize::from(font[5]);
        for record in font[12..].as_chunks_mut::<16>().0.iter_mut().take(tables) {
            let offset = &mut record.as_chunks_mut::<4>().0[2];
            *offset = (u32::from_be_bytes(*offset) + start).to_be_bytes();
        }
        file.extend(font);
    }
    file
}

#[test]
fn fonts_that_share_their_names_are_told_apart() {
    let (device, scene) = null_device();
    let folder = Folder::new();
    let width = |font: Result<Font>| scene.add_sprite_layer().add_label("山", &font.unwrap()).content_size().x;
    assert_eq!(width(scene.font(folder.write("a.ttf", enlarged_hanzi(1)))), 24.0);
    assert_eq!(width(scene.font(folder.write("b.ttf", enlarged_hanzi(2)))), 48.0);

    let both = folder.write("c.ttc", collection([enlarged_hanzi(4), enlarged_hanzi(2)]));
    assert_eq!([0, 1].map(|index| width(scene.font_in_collection(&both, index))), [96.0, 48.0]);
    assert_eq!(scene.font_in_collection(&both, 2).unwrap_err().kind(), ErrorKind::NotFound);
    let fonts = OutlineFont::load_all(&device.file_system(), &both).unwrap();
    assert_eq!((&fonts[0].family, fonts[0].units_per_em * 2), (&fonts[1].family, fonts[1].units_per_em));
}

#[test]
fn a_scene_file_keeps_which_font_of_a_collection_a_text_has() -> Result<()> {
    let (_device, scene) = null_device();
    let (_other, copy) = null_device();
    let folder = Folder::new();
    let both = folder.write("c.ttc", collection([enlarged_hanzi(4), enlarged_hanzi(2)]));
    scene.add_billboard_text("山", &scene.font_in_collection(&both, 1)?, 1.0);
    scene.save_scene(folder.path("a.irr"))?;
    copy.load_scene(folder.path("a.irr"))?;
    let text = copy.root().children()[0].downcast::<marshlight::sprite::BillboardText>().unwrap();
    assert_eq!(text.font(), copy.font_in_collection(&both, 1)?);
    Ok(())
}

#[test]
fn the_program_describes_a_truetype_font() {
    let folder = Folder::new();
    folder.write("a.ttf", enlarged_hanzi(1));
    let RunOutput { status, stdout: output, .. } = folder.run("inspect a.ttf --json");
    assert!(status == 0 && output.contains(r#""format":"truetype""#) && output.contains("glyph_count"), "{output}");
    folder.write("cut.ttf", b"\0\x01\0\0");
    let RunOutput { status, stderr: error, .. } = folder.run("inspect cut.ttf");
    assert!(status == 1 && error.contains("TrueType"), "{error}");
}
