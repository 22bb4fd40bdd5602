//! `grab` and `drop`, narrated. A count is the number of owners that you can name. Read what it prints as you watch.

use marshlight::prelude::*;

fn main() -> marshlight::Result<()> {
    marshlight::launch(run(Device::builder().title("Reference counts").size(800, 640).multisampling(4)))
}

pub async fn run(builder: DeviceBuilder) -> marshlight::Result<()> {
    let before = LiveObjects::now();
    let device = builder.build()?;
    tell_the_story(&device).await?;
    while draw_frame(&device).await? {}

    // Dropping the device empties its scene and its caches. The report would list whatever had survived.
    println!("The device is dropped. Destroyed: {}", device.drop());
    println!("Objects left alive: {}", LiveObjects::since(&before).len());
    Ok(()) // Try next: call `drop` twice on one handle, and read what the compiler says.
}

async fn tell_the_story(device: &Device) -> marshlight::Result<()> {
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    scene.add_camera([0.0, 12.0, -30.0], [0.0, 3.0, 0.0]).set_perspective(50.0);
    scene.set_ambient_light(Color::gray(0.35));
    scene.add_light([-10.0, 22.0, -16.0], Color::rgb(1.0, 0.93, 0.8), 26.0);
    let stage = scene.add_mesh(&Mesh::cylinder(15.0, 1.0, 64));
    stage.set_position([0.0, -1.0, 0.0]);
    stage.set_material(Material::lit().with_texture(&driver.texture("media/flagstones.jpg")?));
    let say = |count: usize, story: &str| {
        println!("{count}  {story}");
        wait(device, 1200)
    };

    let cube = scene.add_cube(7.0);
    cube.set_position([-6.0, 3.5, 0.0]);
    say(cube.reference_count(), "A new cube has two owners: our handle, and its parent.").await?;

    let wood = driver.texture("media/crate.png")?;
    say(wood.reference_count(), "So has a new texture: our handle, and the cache.").await?;
    cube.set_texture(&wood);
    say(wood.reference_count(), "The cube's material grabs the texture.").await?;

    let spin = Animator::new(Rotation::new([0.0, 50.0, 0.0]));
    say(spin.reference_count(), "A new animator is ours alone.").await?;
    cube.add_animator(&spin);
    say(spin.reference_count(), "The cube grabs the animator, and turns.").await?;

    // A weak handle is no owner, so it can watch what happens once we have let go.
    let watched = spin.downgrade();
    let spin_count = || watched.upgrade().map_or(0, |spin| spin.reference_count() - 1);
    spin.drop();
    say(spin_count(), "We drop the animator. The cube keeps it alive, and goes on turning.").await?;

    let twin = cube.duplicate()?;
    twin.set_position([6.0, 3.5, 0.0]);
    say(wood.reference_count(), "A duplicate of the cube shares the texture, and has its own copy of the animator.")
        .await?;

    cube.remove();
    say(cube.reference_count(), "The first cube is removed. Its parent has dropped it, but our handle has not.")
        .await?;
    scene.root().add_child(&cube)?;
    say(cube.reference_count(), "So it can be put back.").await?;

    cube.remove();
    println!("   It is removed again, and we drop it. Destroyed: {}", cube.drop());
    say(spin_count(), "Its animator has gone with it.").await?;

    driver.texture_cache().remove(&wood);
    say(wood.reference_count(), "The cache lets go of the texture. We and the duplicate have it, so it is still drawn.")
        .await
}

async fn wait(device: &Device, duration_ms: u64) -> marshlight::Result<()> {
    let end_ms = device.timer().time_ms() + duration_ms;
    while device.timer().time_ms() < end_ms && draw_frame(device).await? {}
    Ok(())
}

/// Returns `false` once the window has been closed.
async fn draw_frame(device: &Device) -> marshlight::Result<bool> {
    if !device.next_frame().await {
        return Ok(false);
    }
    device.video_driver().begin_scene(Color::rgb8(30, 34, 48))?;
    device.scene_manager().draw_all()?;
    device.video_driver().end_scene()?;
    Ok(true)
}
