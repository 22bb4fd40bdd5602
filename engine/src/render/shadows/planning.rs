//! Chooses the lights that get shadows, within the frame's budget, and adds a view for each of their maps.

use smallvec::SmallVec;

use super::atlas_layout::{Block, pack};
use super::cascades::{self, Cascade};
use super::cube_faces::{self, FACE_COUNT};
use super::single_map;
use crate::base::Mat4;
use crate::gpu::Extent;
use crate::graphics::lighting::WorldLight;
use crate::graphics::shadows::{MAX_CASCADES, MAX_RESOLUTION, MAX_SHADOWED_LIGHTS, MIN_RESOLUTION};
use crate::graphics::{LightType, View};
use crate::render::{Frame, ViewPurpose};

/// Point lights have half of the budget and the other lights the other half, so neither sort can crowd the other out.
const MAX_LIGHTS_OF_A_SORT: usize = MAX_SHADOWED_LIGHTS / 2;

/// Four faces go round a point light, and share its resolution.
const FACES_IN_A_TURN: u32 = 4;

/// The shadows of one frame.
#[derive(Default)]
pub(crate) struct ShadowPlan {
    /// By `WorldLight::shadow_map`: single maps, then cascades, then cubes. So a shader knows the sort from the index,
    /// and needs no new variant when lights change places.
    pub(crate) lights: Vec<LightShadow>,
    /// The part of the atlas that the maps need. `None` if there are none.
    pub(crate) atlas_size: Option<Extent>,
}

impl ShadowPlan {
    pub(crate) fn clear(&mut self) {
        self.lights.clear();
        self.atlas_size = None;
    }
}

/// What a shader needs to read the shadow maps of one light.
pub(crate) struct LightShadow {
    pub(crate) block: Block,
    pub(crate) lookup: ShadowLookup,
}

/// How a point of the world is found in a light's maps.
pub(crate) enum ShadowLookup {
    Single {
        world_to_clip: Mat4,
    },
    Cascades {
        /// Gives X and Y in the light's space, and Z in the clip space that all the cascades share.
        world_to_light: Mat4,
        cascades: [Cascade; MAX_CASCADES as usize],
    },
    Cube {
        /// Only a translation, since the faces follow the world's axes.
        world_to_light: Mat4,
        /// The projection of every face.
        projection: Mat4,
        far: f32,
    },
}

/// The maps of one light, fitted to a camera and a scene.
pub(super) struct FittedMaps {
    /// By the number of the map. A map with no view is not drawn, and so shades nothing.
    pub(super) views: [Option<View>; FACE_COUNT as usize],
    pub(super) lookup: ShadowLookup,
}

impl FittedMaps {
    pub(super) const NO_VIEWS: [Option<View>; FACE_COUNT as usize] = [const { None }; FACE_COUNT as usize];
}

/// Gives shadows to the first of the frame's lights that ask for them and whose shadows the camera might see. The atlas
/// gets at most `max_atlas_side` texels a side.
pub(crate) fn plan_shadows(frame: &mut Frame, camera: &View, max_atlas_side: u32) {
    let mut chosen = SmallVec::<[usize; MAX_SHADOWED_LIGHTS]>::new();
    let mut blocks = SmallVec::<[Block; MAX_SHADOWED_LIGHTS]>::new();
    let is_point = |light: &WorldLight| light.data.light_type == LightType::Point;
    for (index, light) in frame.lights.iter().enumerate() {
        let Some(block) = requested_block(light) else { continue };
        let rivals = chosen.iter().filter(|&&other| is_point(&frame.lights[other]) == is_point(light)).count();
        if rivals < MAX_LIGHTS_OF_A_SORT && fit(light, block, camera).is_some() {
            chosen.push(index);
            blocks.push(block);
        }
    }
    let Some(atlas_size) = pack(&mut blocks, max_atlas_side) else { return };
    frame.shadows.atlas_size = Some(atlas_size);

    let mut placed: SmallVec<[_; MAX_SHADOWED_LIGHTS]> = chosen.into_iter().zip(blocks).collect();
    placed.sort_unstable_by_key(|&(index, block)| (block.map_count, index));
    for (index, block) in placed {
        // The maps are fitted again, because packing may have lowered their resolution.
        let Some(FittedMaps { views, lookup }) = fit(&frame.lights[index], block, camera) else {
            continue;
        };
        frame.lights[index].shadow_map = Some(frame.shadows.lights.len());
        frame.shadows.lights.push(LightShadow { block, lookup });
        for (view, map) in views.into_iter().zip(0..) {
            if let Some(view) = view {
                frame.add_view(view, ViewPurpose::ShadowMap { tile: block.tile(map) });
            }
        }
    }
}

/// The maps that `light` asks for. `None` if it casts no shadows.
fn requested_block(light: &WorldLight) -> Option<Block> {
    let settings = light.data.shadows?;
    let resolution = settings.resolution.min(MAX_RESOLUTION);
    let (resolution, map_count) = match light.data.light_type {
        LightType::Point => (resolution / FACES_IN_A_TURN, FACE_COUNT),
        LightType::Spot => (resolution, 1),
        LightType::Directional => (resolution, settings.cascades.clamp(1, MAX_CASCADES)),
    };
    Some(Block::new(resolution.max(MIN_RESOLUTION), map_count))
}

/// `None` if the camera can see no shadow of `light`.
fn fit(light: &WorldLight, block: Block, camera: &View) -> Option<FittedMaps> {
    let scene_bounds = light.shadow_bounds?;
    let distance = light.data.shadows?.distance;
    let maps = match light.data.light_type {
        LightType::Point => cube_faces::fit(light, block.resolution, camera, scene_bounds)?,
        LightType::Spot => only_map(single_map::spot_view(light, block.resolution, scene_bounds)?),
        LightType::Directional if block.map_count == 1 => {
            only_map(single_map::directional_view(light.direction, distance, block.resolution, camera, scene_bounds)?)
        }
        LightType::Directional => cascades::fit(light.direction, distance, block, camera, scene_bounds)?,
    };
    maps.views.iter().any(Option::is_some).then_some(maps)
}

fn only_map(view: View) -> FittedMaps {
    let lookup = ShadowLookup::Single { world_to_clip: view.projection_matrix() * view.view_matrix() };
    let mut views = FittedMaps::NO_VIEWS;
    views[0] = Some(view);
    FittedMaps { views, lookup }
}
