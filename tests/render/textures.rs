//! Textures that a program updates.

use crate::support::*;

#[test]
fn an_update_changes_only_its_region_of_a_dynamic_texture() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let texture = driver.create_dynamic_texture("page", &Image::from_fn(2, 2, |_, _| Color::RED))?;
    driver.update_texture(&texture, 1, 0, &Image::from_fn(1, 1, |_, _| Color::BLUE))?;
    add_square(&scene, 64.0, 0.0, Material::unlit().with_texture(&texture).with_filter(Filter::Nearest));
    assert_eq!(color_at(&device, 16, 16), [0, 0, 255]);
    assert_eq!([(-16, 16), (16, -16)].map(|(x, y)| color_at(&device, x, y)), [[255, 0, 0]; 2]);
    Ok(())
}

#[test]
fn an_update_is_refused_outside_the_texture_and_for_a_static_or_foreign_one() -> Result<()> {
    let dot = Image::from_fn(1, 1, |_, _| Color::BLUE);
    for (device, scene) in [null_device(), gl_device()] {
        let driver = device.video_driver();
        let page = driver.create_dynamic_texture("page", &dot)?;
        let error_kind = |texture: &Texture, x| driver.update_texture(texture, x, 0, &dot).unwrap_err().kind();
        assert_eq!([1, u32::MAX].map(|x| error_kind(&page, x)), [ErrorKind::InvalidCall; 2]);
        assert_eq!(error_kind(&texture_of(&scene, "static", Color::RED), 0), ErrorKind::InvalidCall);
        let foreign = null_device().0.video_driver().create_dynamic_texture("foreign", &dot)?;
        assert_eq!(error_kind(&foreign, 0), ErrorKind::WrongDevice);
        driver.update_texture(&page, 1, 1, &Image::from_rgba(0, 0, Vec::new())?)?;
        device.close();
        assert_eq!(error_kind(&page, 0), ErrorKind::Closed);
    }
    Ok(())
}
