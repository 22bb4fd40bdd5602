//! What one frame of a scene draws beside its ready-made batches, and the order in which everything is drawn.
//!
//! The list keeps its memory from frame to frame, but no handle: drawing a frame never changes a count.

use std::ops::Range;

use cgmath::InnerSpace;

use smallvec::SmallVec;

use super::lighting::PlacedLight;
use super::pass::{Environment, Purpose};
use super::shadows::MOST_SHADOWS;
use super::{Batch, Fog, Geometry, LightData, LightType, Material, Members, Placements, VideoDriver, View};
use crate::base::{Aabb, Affine, Color, Handle, Result, Vec3, unit};

/// The view, the ambient light and the fog.
type Setting<'a> = (&'a View, Color, Fog);

#[derive(Default)]
pub(crate) struct DrawList {
    looks: Vec<(Handle<Geometry>, Material)>,
    first: Vec<Item>,
    opaque: Vec<Item>,
    blended: Vec<Item>,
    blended_drawn: usize,
    transforms: Vec<Affine>,
    tints: Vec<Color>,
    palettes: Vec<Affine>,
    lights: Vec<PlacedLight>,
    /// What each light that has a shadow map sees.
    shadows: Vec<View>,
    members: Vec<Members>,
}

#[derive(Clone, Copy)]
enum Stage {
    First,
    Opaque,
    Blended,
    ShadowMap(usize),
}

#[derive(Clone, Copy)]
struct Item {
    look: u32,
    placement: u32,
    remoteness: f32,
    /// Breaks ties, so that equally remote things keep one order from frame to frame.
    arrival: u64,
    /// Its start and end in `palettes`.
    palette: [u32; 2],
}

impl DrawList {
    pub(crate) fn add(
        &mut self,
        view: &View,
        (geometry, material): (&Handle<Geometry>, &Material),
        (transform, tint): (Affine, Color),
        arrival: u64,
    ) {
        let remoteness = view.remoteness(transform.apply(geometry.bounds().center()));
        self.push(
            (geometry, material),
            (transform, tint),
            Item { look: 0, placement: 0, remoteness, arrival, palette: [0; 2] },
        );
    }

    pub(crate) fn add_first(&mut self, look: (&Handle<Geometry>, &Material), placement: (Affine, Color), arrival: u64) {
        let item =
            self.place(look, placement, Item { look: 0, placement: 0, remoteness: 0.0, arrival, palette: [0; 2] });
        self.first.push(item);
    }

    /// The parts of one mesh, which share a palette and are sorted by the one point `center`.
    pub(crate) fn add_skinned(
        &mut self,
        view: &View,
        looks: impl Iterator<Item = (Handle<Geometry>, Material)>,
        (palette, center): (&[Affine], Vec3),
        (placement, arrival): ((Affine, Color), u64),
    ) {
        let (start, remoteness) = (self.palettes.len() as u32, view.remoteness(placement.0.apply(center)));
        self.palettes.extend(palette);
        let item = Item { look: 0, placement: 0, remoteness, arrival, palette: [start, self.palettes.len() as u32] };
        looks.for_each(|(geometry, material)| self.push((&geometry, &material), placement, item));
    }

    #[inline]
    fn push(&mut self, look: (&Handle<Geometry>, &Material), placement: (Affine, Color), item: Item) {
        let item = self.place(look, placement, item);
        if look.1.is_blended() || placement.1.a < 1.0 { &mut self.blended } else { &mut self.opaque }.push(item);
    }

    #[inline]
    fn place(
        &mut self,
        (geometry, material): (&Handle<Geometry>, &Material),
        (transform, tint): (Affine, Color),
        item: Item,
    ) -> Item {
        if self.looks.last().is_none_or(|last| last.0 != *geometry || last.1 != *material) {
            self.looks.push((geometry.grab(), material.clone()));
        }
        self.transforms.push(transform);
        self.tints.push(tint);
        Item { look: self.looks.len() as u32 - 1, placement: self.transforms.len() as u32 - 1, ..item }
    }

    pub(crate) fn add_light(&mut self, data: LightData, transform: &Affine) {
        let direction = unit(transform.column(2)).unwrap_or(Vec3::unit_z());
        self.lights.push(PlacedLight { data, position: transform.position(), direction, shadow: None });
    }

    /// Puts the directional lights first and then the nearest, and returns the views of the shadow maps to be drawn.
    pub(crate) fn plan_lights(&mut self, camera: &View, scene: impl FnOnce() -> Option<Aabb>) -> SmallVec<[View; 1]> {
        let remoteness = |light: &PlacedLight| match light.data.light_type {
            LightType::Directional => -1.0,
            _ => (light.position - camera.eye()).magnitude2(),
        };
        self.lights.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        let Some(scene) = self.lights.iter().any(|light| light.data.shadows.is_some()).then(scene).flatten() else {
            return SmallVec::new();
        };
        let casters = self.lights.iter_mut().filter_map(|light| Some((light.shadow_view(camera, scene)?, light)));
        for (view, light) in casters.take(MOST_SHADOWS) {
            light.shadow = Some(self.shadows.len());
            self.shadows.push(view);
        }
        self.shadows.iter().cloned().collect()
    }

    pub(crate) fn draw_shadow_map(
        &mut self,
        driver: &VideoDriver,
        (index, view): (usize, &View),
        for_each_batch: impl FnOnce(&mut dyn FnMut(Batch<'_>)),
    ) -> Result<()> {
        driver.render(|renderer| renderer.clear_shadow_map(index, view.viewport.width))?;
        self.sort_items();
        self.draw_solids(driver, (view, Color::BLACK, Fog::default()), Stage::ShadowMap(index), for_each_batch)
    }

    /// Draws the skies, the ready-made batches, the opaque items and the debugging lines, and sorts the rest.
    pub(crate) fn draw_opaque(
        &mut self,
        driver: &VideoDriver,
        setting: Setting<'_>,
        for_each_batch: impl FnOnce(&mut dyn FnMut(Batch<'_>)),
    ) -> Result<()> {
        self.sort_items();
        self.draw_items(driver, setting, 0..self.first.len(), Stage::First)?;
        self.draw_solids(driver, setting, Stage::Opaque, for_each_batch)?;
        driver.draw_lines_through(setting.0)
    }

    fn draw_solids(
        &mut self,
        driver: &VideoDriver,
        setting: Setting<'_>,
        stage: Stage,
        for_each_batch: impl FnOnce(&mut dyn FnMut(Batch<'_>)),
    ) -> Result<()> {
        let (environment, mut outcome) = (environment(setting, stage, &self.lights, &self.shadows), Ok(()));
        for_each_batch(&mut |batch| {
            if outcome.is_ok() {
                outcome = driver.draw_batch(&environment, batch);
            }
        });
        outcome.and_then(|()| self.draw_items(driver, setting, 0..self.opaque.len(), stage))
    }

    /// Goes on through the blended items, from far to near, as far as those that are more remote than `remoteness`.
    pub(crate) fn draw_blended_beyond(
        &mut self,
        remoteness: f32,
        driver: &VideoDriver,
        setting: Setting<'_>,
    ) -> Result<()> {
        let end = self.blended.partition_point(|item| item.remoteness > remoteness).max(self.blended_drawn);
        let start = std::mem::replace(&mut self.blended_drawn, end);
        self.draw_items(driver, setting, start..end, Stage::Blended)
    }

    fn draw_items(
        &mut self,
        driver: &VideoDriver,
        setting: Setting<'_>,
        range: Range<usize>,
        stage: Stage,
    ) -> Result<()> {
        let environment = environment(setting, stage, &self.lights, &self.shadows);
        let placements = Placements { transforms: &self.transforms, tints: &self.tints };
        let look = |item: &Item| &self.looks[item.look as usize];
        let items = match stage {
            Stage::First => &self.first,
            Stage::Blended => &self.blended,
            Stage::Opaque | Stage::ShadowMap(_) => &self.opaque,
        };
        items[range].chunk_by(|a, b| a.palette == b.palette && (a.look == b.look || look(a) == look(b))).try_for_each(
            |run| {
                self.members.clear();
                self.members.extend(run.iter().map(|item| Members::new(item.placement, 1)));
                let ((geometry, material), members) = (look(&run[0]), &self.members);
                let blended = material.is_blended() || self.tints[run[0].placement as usize].a < 1.0;
                let palette = &self.palettes[run[0].palette[0] as usize..run[0].palette[1] as usize];
                driver.draw_batch(&environment, Batch { geometry, material, placements, members, blended, palette })
            },
        )
    }

    pub(crate) fn clear(&mut self) {
        self.looks.clear();
        self.first.clear();
        self.shadows.clear();
        self.opaque.clear();
        self.blended.clear();
        self.blended_drawn = 0;
        self.transforms.clear();
        self.tints.clear();
        self.palettes.clear();
        self.lights.clear();
    }

    fn sort_items(&mut self) {
        self.first.sort_unstable_by_key(|item| (item.arrival, item.placement));
        self.opaque.sort_unstable_by_key(|item| {
            let (geometry, material) = &self.looks[item.look as usize];
            let texture = material.texture.as_ref().map(|texture| texture.ticket().number());
            (texture, geometry.ticket().number(), item.placement)
        });
        self.blended.sort_unstable_by(|a, b| {
            b.remoteness.total_cmp(&a.remoteness).then((a.arrival, a.placement).cmp(&(b.arrival, b.placement)))
        });
    }
}

fn environment<'a>(
    (view, ambient, fog): Setting<'a>,
    stage: Stage,
    lights: &'a [PlacedLight],
    shadows: &'a [View],
) -> Environment<'a> {
    let purpose =
        if let Stage::ShadowMap(index) = stage { Purpose::ShadowMap(index) } else { Purpose::Picture(shadows) };
    Environment { view, ambient, fog, lights, purpose }
}
