//! The options that say what a skeleton wears and plays, and when; `view` and `inspect` both take them.

use std::str::FromStr;

use clap::Args;
use marshlight::Result;
use marshlight::prelude::*;

#[derive(Args)]
#[command(next_help_heading = "Spine skeletons")]
pub struct SkeletonOptions {
    /// A skin to wear; may be repeated, and later ones win
    #[arg(long, value_name = "NAME")]
    skin: Vec<String>,
    /// A skin for one slot; may be repeated
    #[arg(long, value_name = "SLOT=SKIN[,at=MS]", value_parser = parse_slot_skin)]
    slot_skin: Vec<Order>,
    /// Repeat the --animation
    #[arg(long = "loop", requires = "animation")]
    loops: bool,
    /// An animation, with any of track=N, at=MS, loop, mix=MS, queue, delay=MS, alpha=A, speed=S, add; may be repeated
    #[arg(long, value_name = "NAME[,SETTING...]", value_parser = parse_play)]
    play: Vec<Order>,
    /// Fade a track out
    #[arg(long, value_name = "track=N[,at=MS][,mix=MS]", value_parser = |text: &str| parse_settings(Verb::Stop, text))]
    stop: Vec<Order>,
    /// Also run a frame at every multiple of this, as a game would
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_number(text).and_then(at_least_a_tenth))]
    step: Option<f64>,
}

#[derive(Clone)]
struct Order {
    verb: Verb,
    at_ms: f64,
    is_queued: bool,
    settings: Vec<Setting>,
}

#[derive(Clone)]
enum Verb {
    Play(String),
    Stop,
    SlotSkin(String, String),
}

impl Verb {
    fn takes(&self, setting: &str) -> bool {
        match self {
            Self::Play(_) => true,
            Self::Stop => matches!(setting, "track" | "at" | "mix" | "queue" | "delay"),
            Self::SlotSkin(..) => setting == "at",
        }
    }
}

#[derive(Clone, Copy)]
enum Setting {
    Track(usize),
    Loop,
    Mix(u64),
    Delay(u64),
    Alpha(f32),
    Speed(f32),
    Add,
}

fn parse_number<T: FromStr>(text: &str) -> Result<T, String> {
    let is_sensible = text.parse().is_ok_and(|number: f64| number.is_finite() && number >= 0.0);
    text.parse().ok().filter(|_| is_sensible).ok_or_else(|| format!("{text:?} is not a number that fits here"))
}

fn at_least_a_tenth(step_ms: f64) -> Result<f64, String> {
    if step_ms >= 0.1 { Ok(step_ms) } else { Err("give 0.1 or more".to_owned()) }
}

fn parse_play(text: &str) -> Result<Order, String> {
    let (name, settings) = text.split_once(',').unwrap_or((text, ""));
    parse_settings(Verb::Play(name.to_owned()), settings)
}

fn parse_slot_skin(text: &str) -> Result<Order, String> {
    let (pair, settings) = text.split_once(',').unwrap_or((text, ""));
    let (slot, skin) = pair.split_once('=').ok_or("give SLOT=SKIN")?;
    parse_settings(Verb::SlotSkin(slot.to_owned(), skin.to_owned()), settings)
}

fn parse_settings(verb: Verb, text: &str) -> Result<Order, String> {
    let mut order = Order { verb, at_ms: 0.0, is_queued: false, settings: Vec::new() };
    for word in text.split_terminator(',') {
        match word.split_once('=').unwrap_or((word, "")) {
            (key, _) if !order.verb.takes(key) => return Err(format!("{word:?} is no setting of this option")),
            ("at", value) => order.at_ms = parse_number(value)?,
            ("queue", "") => order.is_queued = true,
            ("loop", "") => order.settings.push(Setting::Loop),
            ("add", "") => order.settings.push(Setting::Add),
            ("track", value) => order.settings.push(Setting::Track(parse_number(value)?)),
            ("mix", value) => order.settings.push(Setting::Mix(parse_number(value)?)),
            ("delay", value) => order.settings.push(Setting::Delay(parse_number(value)?)),
            ("alpha", value) => order.settings.push(Setting::Alpha(parse_number(value)?)),
            ("speed", value) => order.settings.push(Setting::Speed(parse_number(value)?)),
            _ => return Err(format!("{word:?} is no setting")),
        }
    }
    Ok(order)
}

impl Order {
    fn give(&self, skeleton: &mut Skeleton) -> Result<()> {
        let play = match &self.verb {
            Verb::SlotSkin(slot, skin) => return skeleton.set_slot_skin(slot, skin),
            Verb::Play(name) => Play::new(name),
            Verb::Stop => Play::empty(),
        };
        let play = self.settings.iter().fold(play, |play, &setting| match setting {
            Setting::Track(track) => play.on_track(track),
            Setting::Loop => play.looping(),
            Setting::Mix(mix_ms) => play.with_mix_ms(mix_ms),
            Setting::Delay(delay_ms) => play.after_ms(delay_ms),
            Setting::Alpha(alpha) => play.with_alpha(alpha),
            Setting::Speed(speed) => play.with_speed(speed),
            Setting::Add => play.additive(),
        });
        let is_queued = self.is_queued || self.settings.iter().any(|setting| matches!(setting, Setting::Delay(_)));
        if is_queued { skeleton.queue(play) } else { skeleton.play(play) }
    }
}

/// Runs a skeleton's frames: at 0, at each order, at each step, and at each time that it is asked for.
pub struct Script {
    /// Latest first.
    orders: Vec<Order>,
    step_ms: Option<f64>,
    steps_run: u64,
    time_ms: Option<f64>,
}

impl Script {
    /// Dresses `skeleton`.
    pub fn new(options: &SkeletonOptions, animation: Option<&str>, skeleton: &mut Skeleton) -> Result<Self> {
        skeleton.set_skins(&options.skin.iter().map(String::as_str).collect::<Vec<_>>())?;
        let settings = options.loops.then_some(Setting::Loop).into_iter().collect();
        let first =
            animation.map(|name| Order { verb: Verb::Play(name.to_owned()), at_ms: 0.0, is_queued: false, settings });
        let mut orders: Vec<_> =
            options.slot_skin.iter().chain(&first).chain(&options.play).chain(&options.stop).cloned().collect();
        // So that a wrong name is an error even if its time never comes.
        let mut understudy = skeleton.clone();
        orders.iter().try_for_each(|order| order.give(&mut understudy))?;
        orders.sort_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
        orders.reverse();
        Ok(Self { orders, step_ms: options.step, steps_run: 0, time_ms: None })
    }

    pub fn plays_nothing(&self) -> bool {
        self.orders.iter().all(|order| matches!(order.verb, Verb::SlotSkin(..)))
    }

    /// Calls `after_frame` after each frame on the way.
    pub fn run_until(
        &mut self,
        end_ms: f64,
        skeleton: &mut Skeleton,
        mut after_frame: impl FnMut(&Skeleton),
    ) -> Result<()> {
        while self.time_ms.is_none_or(|time_ms| time_ms < end_ms) {
            let next_step_ms = self.step_ms.map_or(f64::INFINITY, |step_ms| step_ms * (self.steps_run + 1) as f64);
            let next_order_ms = self.orders.last().map_or(f64::INFINITY, |order| order.at_ms);
            let now_ms = self.time_ms.map_or(0.0, |_| end_ms.min(next_step_ms).min(next_order_ms));
            self.steps_run += u64::from(now_ms == next_step_ms);
            skeleton.advance(now_ms - self.time_ms.replace(now_ms).unwrap_or(0.0));
            while let Some(order) = self.orders.pop_if(|order| order.at_ms <= now_ms) {
                order.give(skeleton)?;
            }
            skeleton.pose();
            after_frame(skeleton);
        }
        Ok(())
    }
}
