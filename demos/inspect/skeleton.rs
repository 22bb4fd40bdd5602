//! What `inspect` says of a Spine skeleton.

use marshlight::prelude::*;
use marshlight::spine::{AttachmentKind, ConstraintKind, Piece, Slot};
use serde::Serialize;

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
    constraints: Named<Vec<String>>,
    pages: Vec<PageReport>,
    frames: Vec<Frame>,
}

/// An object, in this order.
struct Named<T>(Vec<(String, T)>);

impl<T: Serialize> Serialize for Named<T> {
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
    bones: Named<Option<[f32; 6]>>,
    order: Vec<String>,
    slots: Named<Shown>,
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
struct Shown {
    attachment: Option<String>,
    #[serde(flatten)]
    shape: Option<Shape>,
    #[serde(flatten)]
    picture: Option<Picture>,
}

#[derive(Serialize)]
struct Shape {
    r#type: String,
    vertices: Vec<f32>,
}

#[derive(Serialize)]
struct Picture {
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
            .map(|it| BoneReport { name: it.name().to_owned(), parent: it.parent().map(bone) })
            .collect(),
        slots: data
            .slots()
            .iter()
            .map(|it| SlotReport { name: it.name().to_owned(), bone: bone(it.bone()), blend: word(it.blend_mode()) })
            .collect(),
        skins: data.skins().map(str::to_owned).collect(),
        events: data.events().iter().map(|event| event.name.clone()).collect(),
        animations: data
            .animations()
            .iter()
            .map(|it| AnimationReport { name: it.name().to_owned(), duration: it.duration_ms() })
            .collect(),
        constraints: Named(
            kinds.map(|kind| (word(kind), data.constraints(kind).map(str::to_owned).collect())).collect(),
        ),
        pages: data
            .pages()
            .iter()
            .map(|it| PageReport { name: it.name.clone(), size: it.size, pma: it.premultiplied })
            .collect(),
        frames,
    })
}

fn frame_at(time: u64, skeleton: &mut Skeleton, script: &mut Script) -> marshlight::Result<Frame> {
    let (mut events, mut completed) = (Vec::new(), Vec::new());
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
        _ = clipped.insert(piece.slot.data().name().to_owned(), piece.is_clipped.then(|| measure_clip(&piece)))
    });
    let bones = skeleton.data().bones().iter().zip(skeleton.bones()).map(|(data, bone)| {
        let numbers =
            bone.map(|bone| (bone.axes(), bone.position())).map(|([x, y], at)| [x.x, x.y, y.x, y.y, at.x, at.y]);
        (data.name().to_owned(), numbers)
    });
    let order: Vec<_> = skeleton.slots().map(|slot| slot.data().name().to_owned()).collect();
    let slots = order
        .iter()
        .zip(skeleton.slots())
        .map(|(name, slot)| (name.clone(), shown(slot, clipped.remove(name).flatten())));
    Ok(Frame { time, bones: Named(bones.collect()), slots: Named(slots.collect()), order, events, completed })
}

fn shown(slot: Slot<'_>, clipped: Option<Clipped>) -> Shown {
    let flat = |points: &[Vec2]| points.iter().flat_map(|point| [point.x, point.y]).collect();
    let shape = |kind: AttachmentKind| Shape { r#type: word(kind), vertices: flat(&slot.vertices()) };
    let picture = slot.region().map(|(region, page)| Picture {
        region: region.to_owned(),
        page: page.name.clone(),
        color: slot.color().to_array(),
        dark: slot.dark_color().map(|dark| [dark.r, dark.g, dark.b]),
        texels: flat(slot.texels()),
        triangles: slot.triangles().to_vec(),
        clipped,
    });
    Shown {
        attachment: slot.attachment().map(|it| it.0.to_owned()),
        shape: slot.attachment().map(|it| shape(it.1)),
        picture,
    }
}

fn measure_clip(piece: &Piece<'_>) -> Clipped {
    let weigh = |vertices: &[Vec2], triangles: &[u32]| {
        triangles.as_chunks().0.iter().fold([0.0; 3], |[area, x, y], corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| vertices[index as usize].map(f64::from));
            let (own, middle) = ((b - a).perp_dot(c - a).abs(), (a + b + c) / 3.0);
            [area + own, x + middle.x * own, y + middle.y * own]
        })
    };
    let ([left, x, y], [whole, ..]) =
        (weigh(piece.vertices, piece.triangles), weigh(&piece.slot.vertices(), piece.slot.triangles()));
    Clipped {
        percent: if whole > 0.0 { 100.0 * left / whole } else { 0.0 },
        centroid: (left > 0.0).then(|| [x / left, y / left]),
    }
}

fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
