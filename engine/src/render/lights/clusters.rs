//! Lists the lights of each cluster of a view. The memory is kept from frame to frame.

use std::cell::Cell;

use super::grid::{Grid, LightVolume};
use super::packing::{LightFeatures, PackedLight};
use super::reach::{importance, negligible_strength, reach};
use crate::base::Mat4;
use crate::gpu::{SetUniform, UniformValue};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{LightType, View};

/// The most lights that shine in one drawing of a scene. Past it, the least important are dropped.
const MAX_CLUSTERED_LIGHTS: usize = 4096;

/// Once the lists are this long in all, the remaining lights are made global. That is slower to shade, but as right.
const MAX_LIST_ENTRIES: usize = 1 << 20;

/// The grid squares distances, so a light that reaches further than this is global.
const MAX_LISTED_REACH: f32 = 1e12;

/// The lights of a frame as the shaders read them. A *global* light is in no list, and every point is lit by it.
#[derive(Default)]
pub(crate) struct LightClusters {
    /// The global lights, then the listed ones.
    pub(crate) lights: Vec<PackedLight>,
    global_count: usize,
    /// Elements c and c + 1 say where in this same array cluster c's list starts and ends. A list holds indices into
    /// `lights`. Empty if all the lights are global.
    pub(crate) lists: Vec<u32>,
    pub(crate) features: LightFeatures,
    /// The number that the submitter gave to its upload of this data, if it has made one.
    pub(crate) upload: Cell<Option<u64>>,
    world_to_grid: [[f32; 4]; 4],
    grid: Grid,
    candidates: Vec<Candidate>,
    listed: Vec<PackedLight>,
    entries: Vec<Entry>,
}

/// A light that shines on something.
struct Candidate {
    /// Into the frame's lights.
    index: usize,
    reach: f32,
    importance: f32,
    /// `None` for a light with no useful reach.
    volume: Option<LightVolume>,
}

/// Says that a light is in a cluster's list.
struct Entry {
    cluster: u32,
    /// Into `LightClusters::listed`.
    light: u32,
}

impl LightClusters {
    /// Replaces the contents with `lights`, as `view` sees them.
    pub(crate) fn assign(&mut self, lights: &[WorldLight], view: &View) {
        self.upload.set(None);
        self.features = LightFeatures { ranges: true, ..LightFeatures::of(lights) };
        self.choose_candidates(lights, view);
        self.grid = Grid::new(view, self.candidates.iter().filter_map(|candidate| candidate.volume));
        self.world_to_grid = (self.grid.view_to_grid() * view.view_matrix()).into();
        self.find_entries(lights);
        self.build_lists();
    }

    /// Sets the uniforms with which a shader finds the list for a point.
    pub(crate) fn set_uniforms(&self, set: &mut SetUniform<'_>) {
        set("ml_light_count", UniformValue::Int(self.lights.len() as i32));
        set("ml_global_light_count", UniformValue::Int(self.global_count as i32));
        set("ml_world_to_grid", UniformValue::Mat4(self.world_to_grid));
        set("ml_grid", UniformValue::Vec4(self.grid.dimensions()));
    }

    fn choose_candidates(&mut self, lights: &[WorldLight], view: &View) {
        let negligible = negligible_strength(lights);
        let world_to_view = view.view_matrix();
        self.candidates.clear();
        for (index, light) in lights.iter().enumerate() {
            let reach = reach(&light.data, negligible);
            if reach > 0.0 {
                let volume = volume_of(light, reach, world_to_view);
                self.candidates.push(Candidate { index, reach, importance: 0.0, volume });
            }
        }
        if self.candidates.len() > MAX_CLUSTERED_LIGHTS {
            for candidate in &mut self.candidates {
                candidate.importance = importance(&lights[candidate.index], candidate.reach, view);
            }
            // The frame's lights go from near to far, so the index settles a tie in favour of the nearer.
            self.candidates.select_nth_unstable_by(MAX_CLUSTERED_LIGHTS, |a, b| {
                b.importance.total_cmp(&a.importance).then(a.index.cmp(&b.index))
            });
            self.candidates.truncate(MAX_CLUSTERED_LIGHTS);
        }
    }

    /// Fills `lights` and `entries`. A light that is out of view is in no list, but still lights points off the grid.
    fn find_entries(&mut self, frame_lights: &[WorldLight]) {
        let Self { lights, global_count, grid, candidates, listed, entries, .. } = self;
        lights.clear();
        entries.clear();
        for candidate in candidates.iter() {
            let packed = PackedLight::new(&frame_lights[candidate.index], candidate.reach);
            match candidate.volume {
                Some(volume) if entries.len() < MAX_LIST_ENTRIES && !grid.is_mostly_inside(volume) => {
                    let light = listed.len() as u32;
                    grid.for_each_cluster(volume, |cluster| entries.push(Entry { cluster: cluster as u32, light }));
                    listed.push(packed);
                }
                _ => lights.push(packed),
            }
        }
        *global_count = lights.len();
        lights.append(listed);
    }

    /// Sorts `entries` into `lists`, by counting.
    fn build_lists(&mut self) {
        let Self { lights, global_count, lists, grid, entries, .. } = self;
        lists.clear();
        if lights.len() == *global_count {
            return;
        }
        let header_length = grid.cluster_count() + 1;
        lists.resize(header_length + entries.len(), 0);
        for entry in entries.iter() {
            lists[entry.cluster as usize] += 1;
        }
        let mut end = header_length as u32;
        for count in &mut lists[..header_length] {
            end += *count;
            *count = end;
        }
        // Each list is filled from its end, which leaves the header pointing at its start.
        for entry in entries.iter().rev() {
            lists[entry.cluster as usize] -= 1;
            let place = lists[entry.cluster as usize] as usize;
            lists[place] = *global_count as u32 + entry.light;
        }
    }
}

fn volume_of(light: &WorldLight, reach: f32, world_to_view: Mat4) -> Option<LightVolume> {
    if reach > MAX_LISTED_REACH {
        return None;
    }
    let position = (world_to_view * light.position.extend(1.0)).truncate();
    Some(if light.data.light_type == LightType::Spot {
        let axis = (world_to_view * light.direction.extend(0.0)).truncate();
        LightVolume::cone(position, axis, reach, light.data.outer_cone.to_radians().cos())
    } else {
        LightVolume::sphere(position, reach)
    })
}
