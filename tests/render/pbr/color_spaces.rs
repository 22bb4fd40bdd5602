//! One texture that is read both as sRGB and as it is stored.

use marshlight::io::File;
use marshlight::mesh::{IMeshLoader, MaterialData, MeshData, MeshPart};

use super::*;

fn checkers() -> Image {
    Image::from_fn(256, 256, |x, y| Color::gray(((x + y) % 2) as f32))
}

/// Loads a square with an unlit physically based material, whose texture is `checkers`.
struct CheckeredSquare;

impl IMeshLoader for CheckeredSquare {
    fn reads_extension(&self, extension: &str) -> bool {
        extension == "square"
    }

    fn load(&self, _: &File, _: &FileSystem) -> Result<MeshData> {
        let mut material = MaterialData::from(&unlit_pbr(Color::WHITE));
        material.texture = Some("checkers".to_owned());
        let mut part = MeshPart::new(square_corners().into(), vec![0, 1, 2, 0, 2, 3]);
        part.material = Some(0);
        let mut data = MeshData::default();
        data.parts.push(part);
        data.materials.push(material);
        data.images.push(("checkers".to_owned(), checkers()));
        Ok(data)
    }
}

#[test]
fn mipmaps_average_light_for_one_kind_of_material_and_bytes_for_the_other() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let texture = driver.create_texture("checkers", &checkers(), false)?;
    let square = add_square(&scene, 16.0, 0.0, Material::unlit().with_texture(&texture));
    assert_pixel(&device, [0, 0], [128; 3]);
    assert_eq!(driver.gpu_resources().textures, 1);
    square.set_material(unlit_pbr(Color::WHITE).with_texture(&texture));
    assert_gray(&device, [0, 0], 0.5);
    assert_eq!(driver.gpu_resources().textures, 2);
    Ok(())
}

#[test]
fn a_models_colour_texture_is_held_once_until_another_kind_of_material_reads_it() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    scene.add_mesh_loader(CheckeredSquare);
    scene.file_system().add_embedded("a.square", &[]);
    let square = scene.add_mesh(&scene.mesh("a.square")?);
    assert_gray(&device, [0, 0], 0.5);
    assert_eq!(driver.gpu_resources().textures, 1);
    square.edit_materials(|materials| materials[0].pbr = None);
    assert_pixel(&device, [0, 0], [128; 3]);
    assert_eq!(driver.gpu_resources().textures, 2);
    Ok(())
}

#[test]
fn every_change_to_a_dynamic_texture_or_a_render_target_shows() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let dot = |level| Image::from_fn(1, 1, |_, _| linear_gray(level));
    let dynamic = driver.create_dynamic_texture("dynamic", &dot(0.0))?;
    let target = driver.add_render_target("target", 1, 1)?;
    add_square(&scene, 16.0, 0.0, unlit_pbr(Color::WHITE).with_texture(&dynamic));
    add_square(&scene, 48.0, 1.0, unlit_pbr(Color::WHITE).with_texture(&target));
    for level in [0.2, 0.6] {
        driver.update_texture(&dynamic, 0, 0, &dot(level))?;
        driver.draw_into(&target, linear_gray(level / 2.0), || Ok(()))?;
        assert_gray(&device, [0, 0], level);
        assert_gray(&device, [16, 0], level / 2.0);
    }
    Ok(())
}
