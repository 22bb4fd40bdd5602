//! Radiance and OpenEXR files, as `HdrImage`s and as ordinary textures.

use marshlight::formats::FileKind;
use marshlight::io::Limits;
use marshlight::video::{Container, TextureFile};

use crate::support::damage::{bit_flips, huge_counts, truncations};
use crate::support::meshes::replaced;
use crate::support::*;

/// The two pixels of each sample file.
const PIXELS: [[f32; 3]; 2] = [[0.5, 0.25, 0.0], [64.0, 32.0, 1.0]];

fn radiance_file() -> Vec<u8> {
    [b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n".as_slice(), &[128, 64, 0, 128, 128, 64, 2, 135]].concat()
}

/// One uncompressed scan line of floats. `last_column` ends the data window, and is 1 in a sound file.
fn exr_file(last_column: i32) -> Vec<u8> {
    let numbers = |numbers: &[i32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
    let channel = |name: &[u8]| [name, &numbers(&[2, 0, 1, 1])].concat();
    let mut file = vec![0x76, 0x2F, 0x31, 0x01, 2, 0, 0, 0];
    for (name_and_type, value) in [
        ("channels\0chlist\0", [channel(b"B\0"), channel(b"G\0"), channel(b"R\0"), vec![0]].concat()),
        ("compression\0compression\0", vec![0]),
        ("dataWindow\0box2i\0", numbers(&[0, 0, last_column, 0])),
        ("displayWindow\0box2i\0", numbers(&[0, 0, 1, 0])),
        ("lineOrder\0lineOrder\0", vec![0]),
        ("pixelAspectRatio\0float\0", 1_f32.to_le_bytes().into()),
        ("screenWindowCenter\0v2f\0", vec![0; 8]),
        ("screenWindowWidth\0float\0", 1_f32.to_le_bytes().into()),
    ] {
        file.extend([name_and_type.as_bytes(), &numbers(&[value.len() as i32]), &value].concat());
    }
    file.push(0);
    file.extend(numbers(&[file.len() as i32 + 8, 0, 0, 24]));
    file.extend([2, 1, 0].into_iter().flat_map(|channel| PIXELS.map(|pixel| pixel[channel].to_le_bytes())).flatten());
    file
}

fn samples() -> [(&'static str, Vec<u8>, Container); 2] {
    [("a.hdr", radiance_file(), Container::Hdr), ("a.exr", exr_file(1), Container::Exr)]
}

#[test]
fn a_file_keeps_its_range_as_an_hdr_image_and_is_encoded_to_srgb_as_a_texture() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = null_device();
    let files = scene.file_system();
    for (name, bytes, container) in samples() {
        let path = folder.write(name, bytes);
        let image = HdrImage::load(&files, &path)?;
        assert_eq!([0, 1, 2].map(|x| image.pixel(x, 0)), [Some(PIXELS[0]), Some(PIXELS[1]), None]);
        assert_eq!(device.video_driver().environment(&path)?.size(), (2, 1));
        let (file, warnings) = with_warnings(|| TextureFile::load(&files, &path).unwrap());
        assert_eq!((file.container, file.image.rgba()), (container, &[188, 137, 0, 255, 255, 255, 255, 255][..]));
        assert!(warnings[0].contains("cut to the range"));
        assert_eq!(scene.file_kind(&path)?, FileKind::Texture);
        assert_eq!(file.image.save(&path).unwrap_err().kind(), ErrorKind::Unsupported);
    }
    Ok(())
}

#[test]
fn values_that_are_no_light_become_black_and_infinity_the_largest_half_float() -> Result<()> {
    let image = HdrImage::from_rgb(3, 1, &[f32::NAN, -1.0, 2.0, f32::INFINITY, 0.0, 0.0, 0.999, 0.0, 1e-40])?;
    let expected = [[0.0, 0.0, 2.0], [65_536.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    assert_eq!([0, 1, 2].map(|x| image.pixel(x, 0).unwrap()), expected);
    assert_eq!(HdrImage::from_rgb(u32::MAX, u32::MAX, &[0.0; 3]).unwrap_err().kind(), ErrorKind::InvalidCall);
    Ok(())
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let files = FileSystem::new();
    let error_of = |name: &str, bytes: Vec<u8>| {
        files.add_embedded(name, bytes.leak());
        HdrImage::load(&files, name).err().map(|error| error.kind())
    };
    let wide = replaced(&radiance_file(), b"+X 2", b"+X 20000");
    assert_eq!([error_of("a.hdr", wide), error_of("a.exr", exr_file(20_000))], [Some(ErrorKind::LimitExceeded); 2]);
    for (image_bytes, expected) in [(24, None), (23, Some(ErrorKind::LimitExceeded))] {
        let mut limits = Limits::default();
        limits.image_bytes = image_bytes;
        files.set_limits(limits);
        assert_eq!(samples().map(|(name, bytes, _)| error_of(name, bytes)), [expected; 2]);
    }
}

#[test]
fn a_damaged_file_loads_or_names_itself_in_little_memory() {
    let files = FileSystem::new();
    for (name, whole, _) in samples() {
        let load = |bytes: Vec<u8>| {
            files.add_embedded(name, bytes.leak());
            let mut error = None;
            let memory = allocation_counter::measure(|| error = HdrImage::load(&files, name).err());
            assert!(memory.bytes_max < 32 << 20, "{name}: {} bytes", memory.bytes_max);
            error.inspect(|error| assert!(error.file().is_some_and(|file| file.ends_with(name)), "{error}"))
        };
        assert!(truncations(&whole).all(|cut| load(cut).is_some()));
        assert!(bit_flips(&whole).chain(huge_counts(&whole)).filter_map(load).count() > 10);
    }
}
