//! The checks of [`AnimatorCheck`] for an animator that keeps history, such as a spring.
//!
//! A simulation samples its surroundings once a frame, and catches up only so far after a long one. So its poses cannot
//! be the same at every frame rate. They can only approach a limit.

use super::AnimatorCheck;
use super::animator_check::FRAME_RATES;
use super::pose::Pose;

impl AnimatorCheck<'_> {
    /// Runs every check for a simulation: those of [`assert_all`](Self::assert_all), with
    /// [`assert_converges`](Self::assert_converges) in place of the same pose at any frame rate.
    #[track_caller]
    pub fn assert_all_for_simulation(&self) {
        self.assert_converges();
        self.assert_rules_of_every_animator();
    }

    /// Asserts that a simulation converges as its frames get shorter: throughout the run, its poses at 250 and at 1000
    /// frames a second nearly agree. A field may differ by the tolerance, plus 5% of how far it gets from its start.
    ///
    /// An animator that takes one step a frame, however long that frame is, fails.
    #[track_caller]
    pub fn assert_converges(&self) {
        const COARSE_RATE: u64 = 250;
        const FINE_RATE: u64 = 1000;
        /// The first sample, which is early enough to catch a simulation that soon comes to rest at either rate.
        const FIRST_SAMPLE_MS: u64 = 12;
        const SAMPLES: u64 = 100;
        const SHARE_OF_RANGE: f32 = 0.05;

        // The samples are densest at the start, where most simulations move fastest.
        let later_ms = |index: u64| self.duration_ms.saturating_mul(index * index) / (SAMPLES * SAMPLES);
        let elapsed_times = (1..=SAMPLES).map(|index| later_ms(index).max(FIRST_SAMPLE_MS));
        let mut sample_times: Vec<u64> = elapsed_times.map(|ms| self.start_ms.saturating_add(ms)).collect();
        sample_times.dedup();

        let start = self.start().pose(0);
        let coarse = self.poses_at_rate(&sample_times, COARSE_RATE);
        let fine = self.poses_at_rate(&sample_times, FINE_RATE);
        let ranges = ranges_from(&start, &fine);
        let tolerance = |field: usize| self.tolerance + SHARE_OF_RANGE * ranges.get(field).unwrap_or(&0.0);
        for ((coarse, fine), time_ms) in coarse.iter().zip(&fine).zip(sample_times) {
            if let Some(difference) = coarse.difference(fine, tolerance) {
                let rates = format!("at {COARSE_RATE} frames a second than at {FINE_RATE}");
                panic!("the simulation does not converge: its pose at {time_ms} ms is different {rates}: {difference}");
            }
        }
    }

    /// Asserts that a simulation comes to rest: for the last tenth of the run it keeps one pose, which is the same at
    /// 30, 60, 240 and 1000 frames a second. Any target must have stopped well before then.
    #[track_caller]
    pub fn assert_settles(&self) {
        /// Thousandths of the run. They are spaced unevenly, so that an oscillation cannot hide between them.
        const SAMPLES: [u64; 5] = [900, 913, 942, 979, 1000];
        let sample_times =
            SAMPLES.map(|share| self.start_ms.saturating_add(self.duration_ms.saturating_mul(share) / 1000));
        let rest = self.poses_at_rate(&sample_times, FRAME_RATES[0]).remove(SAMPLES.len() - 1);
        for rate in FRAME_RATES {
            for (pose, time_ms) in self.poses_at_rate(&sample_times, rate).iter().zip(sample_times) {
                if let Some(difference) = pose.difference(&rest, |_| self.tolerance) {
                    panic!("the simulation has not settled by {time_ms} ms at {rate} frames a second: {difference}");
                }
            }
        }
    }

    #[track_caller]
    fn poses_at_rate(&self, sample_times: &[u64], rate: u64) -> Vec<Pose> {
        let mut trial = self.start();
        let mut poses = Vec::new();
        for &time_ms in sample_times {
            trial.play_to(time_ms, rate);
            poses.push(trial.pose(0));
        }
        poses
    }
}

/// How far each field gets from its value in `start`. That is infinite for a switch that changes, such as visibility,
/// whose moment may differ by a frame.
fn ranges_from(start: &Pose, poses: &[Pose]) -> Vec<f32> {
    let mut ranges = vec![0.0_f32; start.fields().len()];
    for pose in poses {
        for ((range, field), first) in ranges.iter_mut().zip(pose.fields()).zip(start.fields()) {
            *range = range.max(field.distance(first));
        }
    }
    ranges
}
