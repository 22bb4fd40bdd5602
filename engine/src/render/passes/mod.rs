//! The passes of a frame, in order. To add one, write a file here with a `run` function, and give it a line in `PASSES`.
//!
//! A pass reads the [`Frame`] and draws through the [`Encoder`]. It knows no node, and never calls back into the scene.
//!
//! - `opaque.rs` is the shortest example: it takes the camera's context and draw list, and draws a part of the list.
//! - `encoder.renderer` draws what is in no list, such as lines or a full-screen quad. Draw with it only below
//!   `return_scene_arrays`, because a custom shader's callback must not run while the scene's arrays are on loan.
//! - A pass that needs a view of its own adds that in `render/view_planning.rs`, with a new `ViewPurpose`. The scene
//!   extracts a list for it.

mod background;
mod debug_lines;
mod hdr;
mod opaque;
mod overlay;
mod shadow;
mod transparent;

use super::encoder::{Encoder, InstanceLoan};
use super::{Frame, Renderer};
use crate::base::{Result, StepTimer, ThreadPool};

struct Pass {
    /// What the frame's statistics call the pass. The times of passes that share a name add up.
    name: &'static str,
    run: fn(&Frame, &mut Encoder<'_>) -> Result<()>,
}

const PASSES: &[Pass] = &[
    Pass { name: "shadows", run: shadow::run },
    Pass { name: "hdr", run: hdr::begin },
    Pass { name: "background", run: background::run },
    Pass { name: "opaque", run: opaque::run_scene_batches },
    // A pass that calls `draw_scene_batches` goes above this line.
    Pass { name: "opaque", run: return_scene_arrays },
    Pass { name: "opaque", run: opaque::run_items },
    Pass { name: "ambient occlusion", run: hdr::ambient_occlusion },
    Pass { name: "debug lines", run: debug_lines::run },
    Pass { name: "transparent", run: transparent::run },
    Pass { name: "hdr", run: hdr::finish },
    Pass { name: "overlays", run: overlay::run },
];

/// Runs every pass over `frame`, whose scene batches index the arrays of `loan`. Stops at the first error.
///
/// The passes may run user code, but only after they have dropped `loan`.
pub(crate) fn draw_frame(
    renderer: &Renderer,
    pool: &ThreadPool,
    frame: &mut Frame,
    loan: InstanceLoan<'_>,
    timer: &mut StepTimer,
) -> Result<()> {
    frame.sort();
    timer.end_step("batching");
    frame.cluster_lights();
    timer.end_step("lights");
    let mut scratch = std::mem::take(&mut frame.scratch);
    let mut encoder = Encoder::new(renderer, pool, loan, &mut scratch);
    let outcome = PASSES.iter().try_for_each(|pass| {
        let outcome = (pass.run)(frame, &mut encoder);
        timer.end_step(pass.name);
        outcome
    });
    drop(encoder);
    frame.scratch = scratch;
    outcome
}

/// Lets the later passes run user code without a copy of the scene's arrays being made first.
fn return_scene_arrays(_: &Frame, encoder: &mut Encoder<'_>) -> Result<()> {
    encoder.return_scene_arrays();
    Ok(())
}
