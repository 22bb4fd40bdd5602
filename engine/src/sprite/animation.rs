//! Frame animations: their data, their files, and the action that plays them.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::{Sprite, SpriteFrame, SpriteFrameCache};
use crate::animators::{Action, IAction, Moment, cloned_action};
use crate::base::{Error, ErrorKind, Event, Handle, Result};
use crate::io::{Plist, PlistValue};
use crate::scene::{SceneNode, WeakNode};

/// Times that ought to be equal, such as 3 × 0.2 s and 600 ms, differ by less than this.
const ROUNDING_MS: f64 = 1e-4;
/// A file's unit below this counts as none, or a repeat would run countless rounds in each frame.
const SHORTEST_UNIT_MS: f64 = 0.1;
/// After a leap of the clock only so many frames' notifications are made up for.
const MOST_CATCH_UPS: u64 = 10_000;

/// Frames to be shown one after another. It is an owner of each.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Animation {
    /// The frames.
    pub frames: Vec<AnimationFrame>,
    /// How long one of their units is.
    pub unit_ms: f64,
    /// How many times it goes through them.
    pub loops: u32,
    /// Whether the sprite goes back to its earlier frame at the end.
    pub restores: bool,
}

/// One step of an [`Animation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationFrame {
    /// What is shown.
    pub frame: Handle<SpriteFrame>,
    /// For how long.
    pub units: f32,
    /// If there is one, a [`FrameShown`] is posted when this frame is reached.
    pub notification: Option<BTreeMap<String, NoteValue>>,
}

/// A value in a frame's notification.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum NoteValue {
    Flag(bool),
    Number(f64),
    Text(String),
}

/// The custom event that is posted for a frame that has a notification.
#[doc(alias = "AnimationFrameDisplayedNotification")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameShown {
    /// The sprite.
    pub node: WeakNode,
    /// What the frame carries.
    pub notification: BTreeMap<String, NoteValue>,
}

/// The content of an animations plist.
#[doc(alias = "AnimationCache")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationFile {
    /// 1 or 2.
    pub format: u8,
    /// The atlases that it names, which have been loaded.
    pub spritesheets: Vec<String>,
    /// By name.
    pub animations: BTreeMap<String, Animation>,
}

impl AnimationFrame {
    /// A step that has no notification.
    pub fn new(frame: &Handle<SpriteFrame>, units: f32) -> Self {
        Self { frame: frame.grab(), units, notification: None }
    }
}

impl Animation {
    /// Each of `frames` for `frame_ms`, once.
    pub fn new(frames: impl IntoIterator<Item = Handle<SpriteFrame>>, frame_ms: u64) -> Self {
        let frames = frames.into_iter().map(|frame| AnimationFrame::new(&frame, 1.0)).collect();
        Self { frames, unit_ms: frame_ms as f64, loops: 1, restores: false }
    }

    /// How long all its loops take.
    pub fn duration_ms(&self) -> f64 {
        self.loop_ms() * f64::from(self.loops)
    }

    /// The frame that is shown at this time: from the end on, the last.
    pub fn frame_at(&self, time_ms: f64) -> Option<&AnimationFrame> {
        self.step(self.steps_before(time_ms))
    }

    fn ends_ms(&self) -> impl Iterator<Item = f64> {
        let lengths = self.frames.iter().map(|frame| (f64::from(frame.units) * self.unit_ms).max(0.0));
        lengths.scan(0.0, |end_ms, length_ms| Some(*end_ms + length_ms).inspect(|sum| *end_ms = *sum))
    }

    fn loop_ms(&self) -> f64 {
        self.ends_ms().last().unwrap_or(0.0)
    }

    /// Counted through all the loops.
    fn steps_before(&self, time_ms: f64) -> u64 {
        let (time_ms, loop_ms, count) = (time_ms.max(0.0) + ROUNDING_MS, self.loop_ms(), self.frames.len() as u64);
        if time_ms >= self.duration_ms() {
            return (count * u64::from(self.loops.max(1))).saturating_sub(1);
        }
        time_ms.div_euclid(loop_ms) as u64 * count
            + self.ends_ms().take_while(|&end_ms| end_ms <= time_ms % loop_ms).count() as u64
    }

    fn step(&self, number: u64) -> Option<&AnimationFrame> {
        self.frames.get(number.checked_rem(self.frames.len() as u64)? as usize)
    }
}

impl SpriteFrameCache {
    /// Reads an animations plist, and adds the atlases that it names. A frame that no atlas has is left out with a
    /// warning, and so is an animation that has none left.
    ///
    /// # Errors
    /// The file or one of those atlases is missing or malformed. The caches are then as they were.
    #[doc(alias = "addAnimationsWithFile")]
    pub fn load_animations(&self, path: impl AsRef<Path>) -> Result<AnimationFile> {
        let file = self.files.read(path)?;
        let load =
            || Plist::parse(&file, &self.files.limits()).and_then(|root| self.read_animations(&root, file.path()));
        self.all_or_nothing(load).map_err(|error| error.in_file(file.path()))
    }

    fn read_animations(&self, root: &Plist, path: &Path) -> Result<AnimationFile> {
        let animations = root.get("animations").present().ok_or_else(|| root.error("this has no `animations`"))?;
        let (format, sheets) =
            (root.get("properties").get("format"), root.get("properties").get("spritesheets").items());
        let format = match format.present().map_or(1, |format| format.number() as i64) {
            known @ (1 | 2) => known as u8,
            other => {
                return Err(format.locate(Error::new(
                    ErrorKind::Unsupported,
                    format!("animation format {other} is not read; 1 and 2 are"),
                )));
            }
        };
        sheets
            .iter()
            .try_for_each(|sheet| self.add_file(self.files.locate_beside(path, sheet.text().as_ref())?.path))?;
        let read =
            animations.entries().iter().map(|(name, plist)| (name.clone(), self.read_animation(plist, format, path)));
        let animations = read.filter(|(_, animation)| !animation.frames.is_empty()).collect();
        Ok(AnimationFile {
            format,
            spritesheets: sheets.iter().map(|sheet| sheet.text().to_owned()).collect(),
            animations,
        })
    }

    fn read_animation(&self, plist: &Plist, format: u8, path: &Path) -> Animation {
        let frames = plist.get("frames").items().iter().filter_map(|item| {
            let (name, units) =
                if format == 1 { (item, 1.0) } else { (item.get("spriteframe"), item.get("delayUnits").float()) };
            let frame = self.frame(name.text()).inspect_err(|error| log::warn!("{}: {error}", path.display())).ok()?;
            let notes = item.get("notification").entries().iter().map(|(key, value)| (key.clone(), note_value(value)));
            Some(AnimationFrame { frame, units, notification: (notes.len() > 0).then(|| notes.collect()) })
        });
        Animation {
            frames: frames.collect(),
            unit_ms: Some(plist.get(if format == 1 { "delay" } else { "delayPerUnit" }).number() * 1000.0)
                .filter(|&unit_ms| unit_ms >= SHORTEST_UNIT_MS)
                .unwrap_or(0.0),
            // As in cocos2d-x, -1 is as good as for ever.
            loops: plist
                .get("loops")
                .present()
                .filter(|_| format == 2)
                .map_or(1, |loops| u32::try_from(loops.number() as i64).unwrap_or(u32::MAX)),
            restores: format == 2 && plist.get("restoreOriginalFrame").is_true(),
        }
    }
}

fn note_value(plist: &Plist) -> NoteValue {
    match plist.value {
        PlistValue::Bool(truth) => NoteValue::Flag(truth),
        PlistValue::Number(number) => NoteValue::Number(number),
        _ => NoteValue::Text(plist.text().to_owned()),
    }
}

impl Action {
    /// Shows an animation's frames on a sprite. On any other node it only takes its time.
    pub fn animate(animation: &Animation) -> Self {
        Self::new(Animate { animation: Rc::new(animation.clone()), before: None, steps_reached: 0 })
    }
}

#[derive(Clone)]
struct Animate {
    animation: Rc<Animation>,
    before: Option<Handle<SpriteFrame>>,
    steps_reached: u64,
}

impl IAction for Animate {
    fn duration_ms(&self) -> f64 {
        self.animation.duration_ms()
    }

    fn start(&mut self, node: &SceneNode) {
        self.before = node.downcast::<Sprite>().filter(|_| self.animation.restores).map(|sprite| sprite.frame());
        self.steps_reached = 0;
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let (step, node) = (self.animation.steps_before(moment.elapsed_ms()), moment.node());
        if let (Some(sprite), Some(due)) = (node.downcast::<Sprite>(), self.animation.step(step)) {
            sprite.set_frame(&due.frame);
        }
        let reached = self.steps_reached.max(step.saturating_sub(MOST_CATCH_UPS))..=step;
        let notifications =
            reached.filter(|_| !moment.is_replay()).filter_map(|step| self.animation.step(step)?.notification.clone());
        for notification in notifications {
            node.scene_manager()
                .inspect(|scene| scene.post_event(Event::custom(FrameShown { node: node.downgrade(), notification })));
        }
        self.steps_reached = self.steps_reached.max(step + 1);
    }

    fn stop(&mut self, node: &SceneNode) {
        node.downcast::<Sprite>().zip(self.before.as_ref()).inspect(|(sprite, before)| sprite.set_frame(before));
    }

    fn reversed(&self) -> Option<Action> {
        let frames = self.animation.frames.iter().rev().cloned().collect();
        Some(Action::animate(&Animation { frames, ..*self.animation }))
    }

    cloned_action!();
}
