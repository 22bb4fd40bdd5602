//! The `inspect` report on a Spine skeleton: its setup data, and its pose at the requested times.

use marshlight::cgmath::Vector2;
use marshlight::prelude::*;
use marshlight::spine::{AttachmentKind, ConstraintKind, Piece, Slot};
use serde::Serialize;

use super::name_of;
use crate::script::Script;

#[derive(Serialize)]
pub struct Report {
    kind: &'static str,
    version: Option<String>,
    format: &'static str,
    bones: Vec<BoneReport>,
    slots: Vec<SlotReport>,
    skins: Vec<String>,
    events: Vec<String>,
    animations: Vec<AnimationReport>,
    constraints: OrderedMap<Vec<String>>,
    pages: Vec<PageReport>,
    frames: Vec<Frame>,
}

/// Serialises as a JSON object whose keys keep this order.
struct OrderedMap<T>(Vec<(String, T)>);

impl<T: Serialize> Serialize for OrderedMap<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
struct BoneReport {
    name: String,
    parent: Option<String>,
}

#[derive(Serialize)]
struct SlotReport {
    name: String,
    bone: String,
    blend: String,
}

#[derive(Serialize)]
struct AnimationReport {
    name: String,
    duration: f64,
}

#[derive(Serialize)]
struct PageReport {
    name: String,
    size: Option<(u32, u32)>,
    pma: bool,
}

#[derive(Serialize)]
struct Frame {
    time: u64,
    bones: OrderedMap<Option<[f32; 6]>>,
    order: Vec<String>,
    slots: OrderedMap<SlotPose>,
    events: Vec<EventReport>,
    completed: Vec<String>,
}

#[derive(Serialize)]
struct EventReport {
    name: String,
    track: usize,
    int: i32,
    float: f32,
    string: String,
}

#[derive(Serialize)]
struct SlotPose {
    attachment: Option<String>,
    #[serde(flatten)]
    shape: Option<Shape>,
    #[serde(flatten)]
    textured_mesh: Option<TexturedMesh>,
}

#[derive(Serialize)]
struct Shape {
    r#type: String,
    vertices: Vec<f32>,
}

#[derive(Serialize)]
struct TexturedMesh {
    region: String,
    page: String,
    color: [f32; 4],
    dark: Option<[f32; 3]>,
    texels: Vec<f32>,
    triangles: Vec<u32>,
    clipped: Option<Clipped>,
}

#[derive(Serialize)]
struct Clipped {
    percent: f64,
    centroid: Option<[f64; 2]>,
}

pub fn report(mut skeleton: Skeleton, mut script: Script, times: &[u64]) -> marshlight::Result<Report> {
    let data = skeleton.data().grab();
    let frames =
        times.iter().map(|&time| frame_at(time, &mut skeleton, &mut script)).collect::<marshlight::Result<_>>()?;
    let bone = |index: usize| data.bones()[index].name().to_owned();
    let kinds = [ConstraintKind::Ik, ConstraintKind::Transform, ConstraintKind::Path, ConstraintKind::Physics];
    let kinds = kinds.into_iter().chain((data.rules_version() >= "4.3").then_some(ConstraintKind::Slider));
    Ok(Report {
        kind: "spine",
        version: data.version().map(str::to_owned),
        format: data.rules_version(),
        bones: data
            .bones()
            .iter()
            .map(|data| BoneReport { name: data.name().to_owned(), parent: data.parent().map(bone) })
            .collect(),
        slots: data
            .slots()
            .iter()
            .map(|slot| SlotReport {
                name: slot.name().to_owned(),
                bone: bone(slot.bone()),
                blend: name_of(slot.blend_mode()),
            })
            .collect(),
        skins: data.skins().map(str::to_owned).collect(),
        events: data.events().iter().map(|event| event.name.clone()).collect(),
        animations: data
            .animations()
            .iter()
            .map(|animation| AnimationReport { name: animation.name().to_owned(), duration: animation.duration_ms() })
            .collect(),
        constraints: OrderedMap(
            kinds.map(|kind| (name_of(kind), data.constraints(kind).map(str::to_owned).collect())).collect(),
        ),
        pages: data
            .pages()
            .iter()
            .map(|page| PageReport { name: page.name.clone(), size: page.size, pma: page.premultiplied })
            .collect(),
        frames,
    })
}

fn frame_at(time: u64, skeleton: &mut Skeleton, script: &mut Script) -> marshlight::Result<Frame> {
    let mut events = Vec::new();
    let mut completed = Vec::new();
    script.run_until(time as f64, skeleton, |skeleton| {
        for TrackEvent { track, animation, kind, .. } in skeleton.events() {
            match kind {
                TrackEventKind::Complete => completed.push(animation.to_owned()),
                TrackEventKind::Key(key) => {
                    events.push(EventReport {
                        name: key.name.clone(),
                        track,
                        int: key.int,
                        float: key.float,
                        string: key.string.clone(),
                    });
                }
                _ => {}
            }
        }
    })?;
    let mut clipped = std::collections::HashMap::new();
    skeleton.for_each_piece(|piece| {
        clipped.insert(piece.slot.data().name().to_owned(), piece.is_clipped.then(|| measure_clip(&piece)));
    });
    let bones = skeleton.data().bones().iter().zip(skeleton.bones()).map(|(data, bone)| {
        let numbers = bone
            .map(|bone| (bone.axes(), bone.position()))
            .map(|([x, y], origin)| [x.x, x.y, y.x, y.y, origin.x, origin.y]);
        (data.name().to_owned(), numbers)
    });
    let order: Vec<_> = skeleton.slots().map(|slot| slot.data().name().to_owned()).collect();
    let slots = order
        .iter()
        .zip(skeleton.slots())
        .map(|(name, slot)| (name.clone(), slot_pose(slot, clipped.remove(name).flatten())));
    Ok(Frame { time, bones: OrderedMap(bones.collect()), slots: OrderedMap(slots.collect()), order, events, completed })
}

fn slot_pose(slot: Slot<'_>, clipped: Option<Clipped>) -> SlotPose {
    let flat = |points: &[Vec2]| points.iter().flat_map(|point| [point.x, point.y]).collect();
    let shape = |kind: AttachmentKind| Shape { r#type: name_of(kind), vertices: flat(&slot.vertices()) };
    let textured_mesh = slot.region().map(|(region, page)| TexturedMesh {
        region: region.to_owned(),
        page: page.name.clone(),
        color: slot.color().to_array(),
        dark: slot.dark_color().map(|dark| [dark.r, dark.g, dark.b]),
        texels: flat(slot.texels()),
        triangles: slot.triangles().to_vec(),
        clipped,
    });
    SlotPose {
        attachment: slot.attachment().map(|(name, _)| name.to_owned()),
        shape: slot.attachment().map(|(_, kind)| shape(kind)),
        textured_mesh,
    }
}

/// How much of a slot's area is left after clipping, and where the centre of that is.
fn measure_clip(piece: &Piece<'_>) -> Clipped {
    let clipped = AreaMoment::of(piece.vertices, piece.triangles);
    let whole = AreaMoment::of(&piece.slot.vertices(), piece.slot.triangles());
    Clipped {
        percent: if whole.area > 0.0 { 100.0 * clipped.area / whole.area } else { 0.0 },
        centroid: (clipped.area > 0.0).then(|| (clipped.moment / clipped.area).into()),
    }
}

/// The area of some triangles, and its first moment. Both are doubled, which cancels out in their ratios.
struct AreaMoment {
    area: f64,
    moment: Vector2<f64>,
}

impl AreaMoment {
    fn of(vertices: &[Vec2], indices: &[u32]) -> Self {
        let mut sum = Self { area: 0.0, moment: Vector2::zero() };
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| vertices[index as usize].map(f64::from));
            let area = (b - a).perp_dot(c - a).abs();
            sum.area += area;
            sum.moment += (a + b + c) / 3.0 * area;
        }
        sum
    }
}
