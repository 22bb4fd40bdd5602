//! The options that say what a skeleton wears and plays, and when; `view` and `inspect` both take them.

use std::str::FromStr;

use clap::Args;
use marshlight::Result;
use marshlight::prelude::*;

/// A longer stretch of steps, as after a leap of the clock, is run as one frame.
const MAX_STEPS: f64 = 100_000.0;

#[derive(Args)]
#[command(next_help_heading = "Spine skeletons")]
pub struct SkeletonOptions {
    /// A skin to wear; may be repeated, and later ones win
    #[arg(long, value_name = "NAME")]
    skin: Vec<String>,
    /// A skin for one slot; may be repeated
    #[arg(long, value_name = "SLOT=SKIN[,at=MS]", value_parser = parse_slot_skin)]
    slot_skin: Vec<Command>,
    /// Repeat the --animation
    #[arg(long = "loop", requires = "animation")]
    loops: bool,
    /// An animation, with any of track=N, at=MS, loop, mix=MS, queue, delay=MS, alpha=A, speed=S, add; may be repeated
    #[arg(long, value_name = "NAME[,SETTING...]", value_parser = parse_play)]
    play: Vec<Command>,
    /// Fade a track out
    #[arg(long, value_name = "track=N[,at=MS][,mix=MS]", value_parser = |text: &str| parse_settings(Operation::Stop, text))]
    stop: Vec<Command>,
    /// Also run a frame at every multiple of this, as a game would
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_number(text).and_then(at_least_a_tenth))]
    step: Option<f64>,
    /// For view: whether the pages' colours are multiplied by alpha [default: as the atlas or the pictures say]
    #[arg(long, value_name = "true|false")]
    pub premultiplied: Option<bool>,
}

/// One `--play`, `--stop` or `--slot-skin`, and the time at which it is due.
#[derive(Clone)]
struct Command {
    operation: Operation,
    at_ms: f64,
    is_queued: bool,
    settings: Vec<Setting>,
}

#[derive(Clone)]
enum Operation {
    Play(String),
    Stop,
    SlotSkin { slot: String, skin: String },
}

impl Operation {
    fn accepts(&self, setting: &str) -> bool {
        match self {
            Self::Play(_) => true,
            Self::Stop => matches!(setting, "track" | "at" | "mix" | "queue" | "delay"),
            Self::SlotSkin { .. } => setting == "at",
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
    match text.parse() {
        Ok(number) if is_sensible => Ok(number),
        _ => Err(format!("{text:?} is not a number that fits here")),
    }
}

fn at_least_a_tenth(step_ms: f64) -> Result<f64, String> {
    if step_ms >= 0.1 { Ok(step_ms) } else { Err("give 0.1 or more".to_owned()) }
}

fn parse_play(text: &str) -> Result<Command, String> {
    let (name, settings) = text.split_once(',').unwrap_or((text, ""));
    parse_settings(Operation::Play(name.to_owned()), settings)
}

fn parse_slot_skin(text: &str) -> Result<Command, String> {
    let (pair, settings) = text.split_once(',').unwrap_or((text, ""));
    let (slot, skin) = pair.split_once('=').ok_or("give SLOT=SKIN")?;
    parse_settings(Operation::SlotSkin { slot: slot.to_owned(), skin: skin.to_owned() }, settings)
}

fn parse_settings(operation: Operation, text: &str) -> Result<Command, String> {
    let mut command = Command { operation, at_ms: 0.0, is_queued: false, settings: Vec::new() };
    for word in text.split_terminator(',') {
        match word.split_once('=').unwrap_or((word, "")) {
            (key, _) if !command.operation.accepts(key) => {
                return Err(format!("{word:?} is no setting of this option"));
            }
            ("at", value) => command.at_ms = parse_number(value)?,
            ("queue", "") => command.is_queued = true,
            ("loop", "") => command.settings.push(Setting::Loop),
            ("add", "") => command.settings.push(Setting::Add),
            ("track", value) => command.settings.push(Setting::Track(parse_number(value)?)),
            ("mix", value) => command.settings.push(Setting::Mix(parse_number(value)?)),
            ("delay", value) => command.settings.push(Setting::Delay(parse_number(value)?)),
            ("alpha", value) => command.settings.push(Setting::Alpha(parse_number(value)?)),
            ("speed", value) => command.settings.push(Setting::Speed(parse_number(value)?)),
            _ => return Err(format!("{word:?} is no setting")),
        }
    }
    Ok(command)
}

impl Command {
    fn apply(&self, skeleton: &mut Skeleton) -> Result<()> {
        let play = match &self.operation {
            Operation::SlotSkin { slot, skin } => return skeleton.set_slot_skin(slot, skin),
            Operation::Play(name) => Play::new(name),
            Operation::Stop => Play::empty(),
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

/// Runs a skeleton's frames: at 0, at each command, at each step, and at each time that it is asked for.
pub struct Script {
    /// The commands that are not yet due, the latest first.
    commands: Vec<Command>,
    step_ms: Option<f64>,
    steps_run: u128,
    time_ms: Option<f64>,
}

impl Script {
    /// Also sets the skins of `skeleton`.
    pub fn new(options: &SkeletonOptions, animation: Option<&str>, skeleton: &mut Skeleton) -> Result<Self> {
        skeleton.set_skins(&options.skin.iter().map(String::as_str).collect::<Vec<_>>())?;
        let settings = if options.loops { vec![Setting::Loop] } else { Vec::new() };
        let first = animation.map(|name| Command {
            operation: Operation::Play(name.to_owned()),
            at_ms: 0.0,
            is_queued: false,
            settings,
        });
        let mut commands: Vec<_> =
            options.slot_skin.iter().chain(&first).chain(&options.play).chain(&options.stop).cloned().collect();
        // Every command is tried on a copy, so that a wrong name is an error even if its time never comes.
        let mut trial_copy = skeleton.clone();
        for command in &commands {
            command.apply(&mut trial_copy)?;
        }
        commands.sort_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
        commands.reverse();
        Ok(Self { commands, step_ms: options.step, steps_run: 0, time_ms: None })
    }

    pub fn plays_nothing(&self) -> bool {
        self.commands.iter().all(|command| matches!(command.operation, Operation::SlotSkin { .. }))
    }

    /// Runs the frames up to `end_ms`, and calls `after_frame` after each.
    pub fn run_until(
        &mut self,
        end_ms: f64,
        skeleton: &mut Skeleton,
        mut after_frame: impl FnMut(&Skeleton),
    ) -> Result<()> {
        self.skip_excess_steps(end_ms);
        while self.time_ms.is_none_or(|time_ms| time_ms < end_ms) {
            let next_step_ms = self.step_ms.map_or(f64::INFINITY, |step_ms| step_ms * (self.steps_run + 1) as f64);
            let next_command_ms = self.commands.last().map_or(f64::INFINITY, |command| command.at_ms);
            let now_ms = if self.time_ms.is_some() { end_ms.min(next_step_ms).min(next_command_ms) } else { 0.0 };
            if now_ms == next_step_ms {
                self.steps_run += 1;
            }
            skeleton.advance(now_ms - self.time_ms.replace(now_ms).unwrap_or(0.0));
            while let Some(command) = self.commands.pop_if(|command| command.at_ms <= now_ms) {
                command.apply(skeleton)?;
            }
            skeleton.pose();
            after_frame(skeleton);
        }
        Ok(())
    }

    fn skip_excess_steps(&mut self, end_ms: f64) {
        let Some(step_ms) = self.step_ms else { return };
        let steps_by_end = (end_ms / step_ms).floor();
        if steps_by_end - self.steps_run as f64 > MAX_STEPS {
            log::warn!("more than {MAX_STEPS} steps are due by {end_ms} ms, so they are run as one frame");
            self.steps_run = steps_by_end as u128;
        }
    }
}
