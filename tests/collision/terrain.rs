//! Queries on a terrain, which answers from its heights.

use crate::support::*;

#[test]
fn a_terrain_gives_the_hits_of_its_solid_mesh() -> Result<()> {
    let (_device, scene) = null_device();
    let random = Randomizer::new(5);
    let terrain = scene.add_terrain(&HeightMap::from_fn(43, 36, |_, _| random.range(0.0..4.0))?);
    terrain.set_transform(Transform::new([5.0, 1.0, -3.0], [10.0, 30.0, 0.0], [2.0, 0.7, 1.0]));
    let copy = scene.add_mesh(&terrain.solid_mesh().unwrap());
    copy.set_transform(terrain.transform());
    let filters = [NodeFilter::under(&terrain), NodeFilter::under(&copy)];
    let mut hit_count = 0;
    for _ in 0..60 {
        let local = vec3(random.range(-2.0..45.0), 2.0, random.range(-2.0..38.0));
        let middle = (terrain.absolute_transform() * local.extend(1.0)).truncate();
        let half = random.direction() * random.range(1.0..30.0);
        let ray = Ray::new(middle - half, middle + half);
        let [from_heights, from_mesh] = filters.each_ref().map(|filter| {
            let body = Ellipsoid::new(middle + vec3(0.0, 5.0, 0.0), [0.5, 1.0, 0.5]);
            let hits = [
                scene.cast_ray(ray, filter),
                scene.cast_sphere(ray, 0.7, filter),
                scene.nearest(ray.start(), 20.0, filter),
            ];
            (
                hits.map(|hit| hit.map(|hit| (hit.point, hit.triangle))),
                scene.slide(body, half / 9.0, [0.0, -9.0, 0.0], filter).position,
            )
        });
        assert_eq!(from_heights, from_mesh);
        hit_count += usize::from(from_heights.0[0].is_some());
    }
    assert!(hit_count > 25, "{hit_count}");
    Ok(())
}

#[test]
fn a_ray_on_a_terrain_builds_no_mesh() -> Result<()> {
    let (_device, scene) = null_device();
    scene.add_terrain(&HeightMap::from_fn(257, 257, |x, _| x as f32)?);
    let allocations = allocation_counter::measure(|| {
        let hit = scene.cast_ray(Ray::new([5.5, 50.0, 5.0], [5.5, -5.0, 5.0]), &NodeFilter::all());
        assert_near(hit.unwrap().point, vec3(5.5, 5.5, 5.0));
    });
    assert!(allocations.bytes_total < 1000, "{allocations:?}");
    Ok(())
}

#[test]
fn a_terrain_that_is_scaled_flat_is_hit_in_its_plane() -> Result<()> {
    let (_device, scene) = null_device();
    scene.add_terrain(&HeightMap::from_fn(257, 257, |x, z| (x + z) as f32)?).set_scale([2.0, 0.0, 2.0]);
    let hit = scene.cast_ray(Ray::new([100.0, 3.0, 51.0], [106.0, -3.0, 51.0]), &NodeFilter::all());
    assert_near(hit.unwrap().point, vec3(103.0, 0.0, 51.0));
    assert_near(scene.nearest([600.0, 9.0, 7.5], 1000.0, &NodeFilter::all()).unwrap().point, vec3(512.0, 0.0, 7.5));
    Ok(())
}
