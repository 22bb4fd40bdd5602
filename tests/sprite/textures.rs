//! The GPU texture containers and their compressions, on blocks whose colours are worked out by hand.

use std::io::Write;

use flate2::write::{DeflateEncoder, ZlibEncoder};
use image::ImageEncoder;
use marshlight::video::{Container, PixelFormat, TextureFile};

use super::formats::{load_whole_and_damaged, words};
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// Red and blue, with the top row red and the others blue.
const BC1: [u8; 8] = [0x00, 0xF8, 0x1F, 0x00, 0x00, 0x55, 0x55, 0x55];
/// Both halves are (136, 68, 34), and the smallest modifier adds 2.
const ETC: [u8; 8] = [0x88, 0x44, 0x22, 0, 0, 0, 0, 0];
/// A base of 100 and a multiplier of 2. The first pixel adds 14 times that, and the others take 3 times that away.
const EAC: [u8; 8] = [100, 0x20, 0xE0, 0, 0, 0, 0, 0];
/// One colour all over: (255, 128, 0, 64).
const ASTC: [u8; 16] = [0xFC, 0xFD, 255, 255, 255, 255, 255, 255, 255, 255, 128, 128, 0, 0, 64, 64];

fn load(name: &str, bytes: &[u8]) -> Result<TextureFile> {
    TextureFile::load(&FileSystem::new(), Folder::new().write(name, bytes))
}

/// The first pixel of the top row, and that of the bottom row.
fn top_and_bottom_pixels(bytes: &[u8]) -> [[u8; 4]; 2] {
    let image = load("picture", bytes).unwrap().image;
    [0, image.size().1 - 1].map(|y| image.pixel(0, y).unwrap())
}

/// `format` is the flags, the four letters, the bits and the masks.
fn dds(side: u32, format: [u32; 7], caps2: u32, data: &[u8]) -> Vec<u8> {
    let start = words(&[124, 0x1007, side, side, 0, 0, 0]);
    [b"DDS ", &*start, &[0; 44], &words(&[32]), &words(&format), &words(&[0x1000, caps2, 0, 0, 0]), data].concat()
}

fn four_cc(letters: &[u8; 4], data: &[u8]) -> Vec<u8> {
    dds(4, [4, u32::from_le_bytes(*letters), 0, 0, 0, 0, 0], 0, data)
}

fn dx10(format: u32, layers: u32, alpha_mode: u32, data: &[u8]) -> Vec<u8> {
    four_cc(b"DX10", &[&*words(&[format, 3, 0, layers, alpha_mode]), data].concat())
}

/// `format` is OpenGL's type, its size, the format and the internal format.
fn ktx1(format: [u32; 4], side: u32, key_value: &[u8], data: &[u8]) -> Vec<u8> {
    let mut metadata = [&*words(&[key_value.len() as u32]), key_value].concat();
    metadata.resize(metadata.len().next_multiple_of(4), 0);
    let rest = words(&[0, side, side, 0, 0, 1, 1, metadata.len() as u32]);
    let level = [&*words(&[data.len() as u32]), data].concat();
    [b"\xABKTX 11\xBB\r\n\x1A\n\x01\x02\x03\x04", &*words(&format), &rest, &metadata, &level].concat()
}

#[derive(Default)]
struct Ktx2<'a> {
    format: u32,
    color_model: u32,
    scheme: u32,
    is_premultiplied: bool,
    key_value: &'a [u8],
    unpacked_length: u32,
}

impl Ktx2<'_> {
    /// A KTX 2 file of 4 by 4 pixels that holds `data`.
    fn with(self, data: &[u8]) -> Vec<u8> {
        let model = self.color_model | 1 << 16 | u32::from(self.is_premultiplied) << 24;
        let description = words(&[44, 0, 40 << 16 | 2, model, 0x0303, 16, 0, 0x037F_0000, 0, 0, u32::MAX]);
        let mut metadata = [&*words(&[self.key_value.len() as u32]), self.key_value].concat();
        metadata.resize(metadata.len().next_multiple_of(4), 0);
        let [metadata_bytes, length] = [metadata.len() as u32, data.len() as u32];
        let header = words(&[self.format, 1, 4, 4, 0, 0, 1, 1, self.scheme, 104, 44, 148, metadata_bytes, 0, 0, 0, 0]);
        let unpacked = if self.scheme == 0 { length } else { self.unpacked_length };
        let index = words(&[148 + metadata_bytes, 0, length, 0, unpacked, 0]);
        [b"\xABKTX 20\xBB\r\n\x1A\n", &*header, &index, &description, &metadata, data].concat()
    }
}

fn pvr3(format: u32, data: &[u8]) -> Vec<u8> {
    [&*words(&[0x0352_5650, 0, format, 0, 0, 0, 4, 4, 1, 1, 1, 1, 0]), data].concat()
}

fn pkm(format: u8, data: &[u8]) -> Vec<u8> {
    [b"PKM 20\0", &[format, 0, 4, 0, 4, 0, 4, 0, 4][..], data].concat()
}

/// An `.astc` file of 5 by 5 pixels, in one block of 6 by 6.
fn astc(block: &[u8]) -> Vec<u8> {
    [&[0x13, 0xAB, 0xA1, 0x5C, 6, 6, 1, 5, 0, 0, 5, 0, 0, 1, 0, 0], block].concat()
}

/// A Zstandard frame of one raw block.
fn zstd(data: &[u8]) -> Vec<u8> {
    [&[0x28, 0xB5, 0x2F, 0xFD, 0x20, data.len() as u8, (data.len() as u8) << 3 | 1, 0, 0], data].concat()
}

/// A solid-colour UASTC block. The colour (10, 20, 30, 255) follows the 5 bits of the mode.
fn uastc() -> Vec<u8> {
    Ktx2 { color_model: 166, ..Ktx2::default() }.with(&(0xFF1E_140A_u128 << 5 | 0x17).to_le_bytes())
}

/// A CgBI file of one half-transparent red pixel.
fn cgbi() -> Vec<u8> {
    let mut stream = DeflateEncoder::new(Vec::new(), Default::default());
    stream.write_all(&[0, 0, 0, 128, 128]).unwrap();
    let chunk = |name: &[u8], data: &[u8]| [&(data.len() as u32).to_be_bytes(), name, data, &[0; 4]].concat();
    let chunks = [
        chunk(b"CgBI", &[0x50, 0, 0x20, 2]),
        chunk(b"IHDR", &[0, 0, 0, 1, 0, 0, 0, 1, 8, 6, 0, 0, 0]),
        chunk(b"IDAT", &stream.finish().unwrap()),
        chunk(b"IEND", &[]),
    ];
    [b"\x89PNG\r\n\x1A\n", &*chunks.concat()].concat()
}

#[test]
fn a_block_gives_the_same_pixels_in_every_container() {
    let ktx2 = |format, data: &[u8]| Ktx2 { format, ..Ktx2::default() }.with(data);
    let compressed = |format, data: &[u8]| ktx1([0, 1, 0, format], 4, b"", data);
    let bc1 = [four_cc(b"DXT1", &BC1), dx10(71, 1, 0, &BC1), compressed(0x83F1, &BC1), ktx2(133, &BC1), pvr3(7, &BC1)];
    assert_eq!(bc1.map(|file| top_and_bottom_pixels(&file)), [[RED, BLUE]; 5]);

    let etc2 = [EAC, ETC].concat();
    let etc2 = [pkm(3, &etc2), compressed(0x9278, &etc2), ktx2(151, &etc2), pvr3(23, &etc2)];
    assert_eq!(etc2.map(|file| top_and_bottom_pixels(&file)), [[[138, 70, 36, 128], [138, 70, 36, 94]]; 4]);

    let eac = [pkm(5, &EAC), compressed(0x9270, &EAC), ktx2(153, &EAC), pvr3(25, &EAC)];
    assert_eq!(eac.map(|file| top_and_bottom_pixels(&file)), [[[128, 128, 128, 255], [94, 94, 94, 255]]; 4]);

    let astc = [astc(&ASTC), compressed(0x93B7, &ASTC), ktx2(158, &ASTC), pvr3(40, &ASTC)];
    assert_eq!(astc.map(|file| top_and_bottom_pixels(&file)), [[[255, 128, 0, 64]; 2]; 4]);
}

#[test]
fn only_bc1_has_a_clear_colour_when_its_colours_rise() {
    let colors = [0x1F, 0x00, 0x00, 0xF8, 0xFF, 0xFF, 0xFF, 0xFF];
    assert_eq!(top_and_bottom_pixels(&four_cc(b"DXT1", &colors))[0], [0; 4]);
    assert_eq!(top_and_bottom_pixels(&four_cc(b"DXT3", &[[0x88; 8], colors].concat()))[0], [170, 0, 85, 136]);
    assert_eq!(
        top_and_bottom_pixels(&four_cc(b"DXT5", &[[200, 0, 0, 0, 0, 0, 0, 0], colors].concat()))[0],
        [170, 0, 85, 200]
    );
}

#[test]
fn the_other_compressions_give_their_colours() {
    let level = |first: u8| [first, 0, 0, 0, 0, 0, 0, 0];
    assert_eq!(top_and_bottom_pixels(&four_cc(b"ATI1", &level(77)))[0], [77, 77, 77, 255]);
    assert_eq!(top_and_bottom_pixels(&four_cc(b"BC5S", &[level(0), level(127)].concat()))[0], [128, 255, 0, 255]);
    // Mode 6, with the 7 bits of the first red and the first alpha set, and no parity bit.
    let bc7 = 0x40u128 | 0x7F << 7 | 0x7F << 49;
    assert_eq!(top_and_bottom_pixels(&dx10(98, 1, 0, &bc7.to_le_bytes()))[0], [254, 0, 0, 254]);
    // Mode 11, whose first red is 462 of 1023, which comes to the half float 0.5.
    assert_eq!(top_and_bottom_pixels(&dx10(95, 1, 0, &(3u128 | 462 << 5).to_le_bytes()))[0], [128, 0, 0, 255]);
    let atc = [[0x44; 8], [0x00, 0x7C, 0, 0, 0, 0, 0, 0]].concat();
    assert_eq!(top_and_bottom_pixels(&ktx1([0, 1, 0, 0x8C93], 4, b"", &atc))[0], [255, 0, 0, 68]);
    let basis = load("a.ktx2", &uastc()).unwrap();
    assert_eq!((basis.pixel_format, basis.image.pixel(3, 3)), (PixelFormat::Basis, Some([10, 20, 30, 255])));
}

#[test]
fn uncompressed_pixels_are_read_by_their_masks_and_numbers() {
    let masked = |format, data: &[u8]| top_and_bottom_pixels(&dds(1, format, 0, data))[0];
    assert_eq!(masked([0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], &[1, 2, 3, 4]), [3, 2, 1, 4]);
    assert_eq!(masked([0x40, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], &[1, 2, 3, 4]), [3, 2, 1, 255]);
    assert_eq!(masked([0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0], &[0xE0, 0x07]), [0, 255, 0, 255]);
    assert_eq!(masked([0x2_0001, 0, 16, 0xFF, 0, 0, 0xFF00], &[9, 7]), [9, 9, 9, 7]);
    assert_eq!(masked([0x2, 0, 8, 0, 0, 0, 0xFF], &[7]), [0, 0, 0, 7]);

    // As half floats: 0.5, 2, -1 and 1.
    let halves = dds(1, [4, 113, 0, 0, 0, 0, 0], 0, &[0, 0x38, 0, 0x40, 0, 0xBC, 0, 0x3C]);
    let (pixels, warnings) = with_warnings(|| top_and_bottom_pixels(&halves));
    assert!(pixels[0] == [128, 255, 0, 255] && warnings[0].contains("from 0 to 1"), "{pixels:?} {warnings:?}");

    let padded_rows = [1, 2, 3, 0, 0, 0, 0, 0, 4, 5, 6, 0, 0, 0, 0, 0];
    assert_eq!(
        top_and_bottom_pixels(&ktx1([0x1401, 1, 0x1907, 0x8051], 2, b"", &padded_rows)),
        [[1, 2, 3, 255], [4, 5, 6, 255]]
    );
}

#[test]
fn a_ktx_2_level_is_unpacked() {
    let mut zlib = ZlibEncoder::new(Vec::new(), Default::default());
    zlib.write_all(&BC1).unwrap();
    let packed = |scheme, unpacked_length| Ktx2 { format: 133, scheme, unpacked_length, ..Ktx2::default() };
    assert_eq!(top_and_bottom_pixels(&packed(2, 8).with(&zstd(&BC1))), [RED, BLUE]);
    assert_eq!(top_and_bottom_pixels(&packed(3, 8).with(&zlib.finish().unwrap())), [RED, BLUE]);
    assert_eq!(load("a.ktx2", &packed(2, u32::MAX).with(&zstd(&BC1))).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn orientation_swizzle_and_premultiplied_flags_are_followed() {
    assert_eq!(top_and_bottom_pixels(&ktx1([0, 1, 0, 0x83F0], 4, b"KTXorientation\0S=r,T=u\0", &BC1)), [BLUE, RED]);
    let with_key = |key_value| Ktx2 { format: 133, key_value, ..Ktx2::default() }.with(&BC1);
    assert_eq!(top_and_bottom_pixels(&with_key(b"KTXorientation\0ru\0")), [BLUE, RED]);
    assert_eq!(top_and_bottom_pixels(&with_key(b"KTXswizzle\x000r1b\0")), [[0, 255, 255, 0], [0, 0, 255, 255]]);

    let flagged = Ktx2 { format: 133, is_premultiplied: true, ..Ktx2::default() }.with(&BC1);
    let files = [flagged, four_cc(b"DXT4", &[0; 16]), dx10(77, 1, 2, &[0; 16]), cgbi(), four_cc(b"DXT5", &[0; 16])];
    assert_eq!(files.map(|file| load("a", &file).unwrap().premultiplied), [true, true, true, true, false]);
    assert_eq!(top_and_bottom_pixels(&cgbi())[0], [128, 0, 0, 128]);
}

#[test]
fn a_picture_keeps_its_stored_pixels_whatever_its_exif_says() {
    let folder = Folder::new();
    let left_half_white = Image::from_fn(16, 8, |x, _| if x < 8 { Color::WHITE } else { Color::BLACK });
    left_half_white.save(folder.path("a.jpg")).unwrap();
    let plain = std::fs::read(folder.path("a.jpg")).unwrap();
    // Orientation 6: a quarter turn clockwise.
    let exif = b"\xFF\xE1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let (image, warnings) = with_warnings(|| load("a.jpg", &[&plain[..2], exif, &plain[2..]].concat()).unwrap().image);
    assert_eq!(image.size(), (16, 8));
    assert!(image.pixel(2, 4).unwrap()[0] > 240 && image.pixel(13, 4).unwrap()[0] < 15);
    assert!(matches!(&*warnings, [only] if only.contains("a.jpg") && only.contains("Exif")), "{warnings:?}");
}

#[test]
fn a_wide_colour_profile_is_a_warning() {
    let warnings_of = |profile: &[u8]| {
        let mut png = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut png);
        encoder.set_icc_profile(profile.to_vec()).unwrap();
        encoder.write_image(&RED, 1, 1, image::ExtendedColorType::Rgba8).unwrap();
        with_warnings(|| top_and_bottom_pixels(&png)).1
    };
    assert!(warnings_of(b"desc Adobe RGB (1998)")[0].contains("Adobe RGB") && warnings_of(b"desc sRGB").is_empty());
}

#[test]
fn a_tiff_with_associated_alpha_is_premultiplied() {
    let tiff = |extra_samples: u32| {
        let tags = [(256, 1), (257, 1), (258, 8), (262, 2), (273, 8), (277, 4), (279, 4), (338, extra_samples)];
        let entries: Vec<u32> = tags.iter().flat_map(|&(tag, value)| [tag | 3 << 16, 1, value]).collect();
        [b"II*\0\x0C\0\0\0\x40\0\0\x40\x08\0", &*words(&entries), &[0; 4]].concat()
    };
    assert_eq!([1, 2].map(|kind| load("a.tiff", &tiff(kind)).unwrap().premultiplied), [true, false]);
}

#[test]
fn a_file_of_several_pictures_warns_that_one_is_taken() {
    let mut gif = Vec::new();
    let frame = || image::Frame::new(image::RgbaImage::from_pixel(1, 1, RED.into()));
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames([frame(), frame()]).unwrap();
    let cube = dds(4, [4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0], 0xFE00, &BC1.repeat(6));
    for (file, what) in [(cube, "a cube map"), (dx10(71, 2, 0, &BC1.repeat(2)), "an array"), (gif, "an animation")] {
        let (pixels, warnings) = with_warnings(|| top_and_bottom_pixels(&file));
        assert_eq!(pixels[0], RED);
        assert!(
            matches!(&*warnings, [only] if only.contains("picture: this is") && only.contains(what)),
            "{warnings:?}"
        );
    }
    assert_eq!(with_warnings(|| top_and_bottom_pixels(&four_cc(b"DXT1", &BC1))).1, [""; 0]);
}

#[test]
fn an_etc1_texture_takes_its_alpha_from_the_file_beside_it() {
    for in_background in [false, true] {
        let (device, scene, layer) = gl_device_2d();
        device.file_system().add_embedded("a.pkm", pkm(0, &[255, 255, 255, 0, 0, 0, 0, 0]).leak());
        device.file_system().add_embedded("a.pkm@alpha", pkm(0, &ETC).leak());
        if in_background {
            scene.load_texture_in_background("a.pkm", |texture| _ = texture.unwrap());
            while device.video_driver().texture_cache().is_empty() {
                scene.animate().unwrap();
            }
        }
        layer.add_sprite(&SpriteFrame::whole(&device.video_driver().texture("a.pkm").unwrap()));
        assert_color(color_at(&device, 0, 0), [138; 3]);
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let error = load("a.dds", &four_cc(b"UYVY", &[0; 32])).unwrap_err();
    assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains("UYVY"), "{error}");
    assert_eq!(load("a.astc", &astc(&[0; 16])).unwrap_err().place(), Some(Place::Offset(16)));
}

#[test]
fn a_damaged_gpu_texture_loads_or_fails_with_its_place() {
    let zstd = Ktx2 { format: 133, scheme: 2, unpacked_length: 8, ..Ktx2::default() }.with(&zstd(&BC1));
    let files = [
        (Container::Dds, dx10(98, 1, 0, &[0x55; 16])),
        (Container::Dds, dds(2, [0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0], 0, &[7; 8])),
        (Container::Ktx1, ktx1([0x1401, 1, 0x1907, 0x8051], 2, b"KTXorientation\0S=r,T=u\0", &[7; 16])),
        (Container::Ktx2, zstd),
        (Container::Ktx2, uastc()),
        (Container::Astc, astc(&ASTC)),
        (Container::Pkm, pkm(3, &[EAC, ETC].concat())),
        (Container::Png, cgbi()),
    ];
    for (container, whole) in files {
        let file = load_whole_and_damaged("a.ktx", &whole, |files, path| TextureFile::load(files, path));
        assert_eq!(file.container, container);
    }
}

#[test]
fn any_bits_in_a_block_decode_or_are_refused_as_that_block() {
    let random = Randomizer::new(6);
    let files = FileSystem::new();
    for format in (6..=15).chain(22..=40) {
        for _ in 0..100 {
            let block = [(); 16].map(|()| random.range(0.0..256.0) as u8);
            files.add_embedded("a.pvr", pvr3(format, &block).leak());
            if let Err(error) = TextureFile::load(&files, "a.pvr") {
                assert!(error.to_string().contains("not a block of ASTC"), "{format} {block:?}: {error}");
            }
        }
    }
}

/// A `.basis` file of one UASTC block, whose mode is that of one colour all over.
fn basis([red, green, blue, alpha]: [u8; 4]) -> Vec<u8> {
    const HEADER_BYTES: u32 = 77;
    const SLICE_BYTES: u32 = 23;
    let block = (u128::from(u32::from_le_bytes([red, green, blue, alpha])) << 5 | 0x17).to_le_bytes();
    // An image and a level of 0, and alpha; 4 by 4 pixels in 1 by 1 blocks; then the block's place and checksum.
    let slice =
        [&[0, 0, 0, 0, 1, 4, 0, 4, 0, 1, 0, 1, 0], &*words(&[HEADER_BYTES + SLICE_BYTES, 16]), &[0; 2]].concat();
    let mut header = [0; HEADER_BYTES as usize];
    header[..6].copy_from_slice(b"sB\x13\0\x4D\0");
    header[8] = (slice.len() + block.len()) as u8;
    // One slice, one image, UASTC, and the flag for alpha.
    header[14..22].copy_from_slice(&[1, 0, 0, 1, 0, 0, 1, 4]);
    header[65] = HEADER_BYTES as u8;
    [&header[..], &slice, &block].concat()
}

#[test]
fn a_basis_file_is_transcoded() {
    let file = basis([255, 128, 0, 64]);
    let texture = load("a.basis", &file).unwrap();
    assert_eq!((texture.container, texture.image.size()), (Container::Basis, (4, 4)));
    assert_eq!(top_and_bottom_pixels(&file), [[255, 128, 0, 64]; 2]);
    assert!((0..file.len()).all(|length| load("a.basis", &file[..length]).is_err()));
}
