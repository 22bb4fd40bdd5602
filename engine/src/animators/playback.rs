//! What an animator does when it reaches its end.

/// How an animator plays its path or its frames: once, in a loop, or back and forth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// From start to end. Then the animator has finished, and is detached.
    Once,
    /// From start to end. Then the animator stays attached and holds the node at the end, as Irrlicht's animators do.
    OnceAndHold,
    /// From start to end, again and again.
    Loop,
    /// There and back. Then the animator has finished, and is detached.
    PingPongOnce,
    /// There and back. Then the animator stays attached and holds the node at the start.
    PingPongAndHold,
    /// There and back, again and again.
    PingPong,
}

impl Playback {
    /// The position on a path of `length`, from 0 to `length`, after travelling `distance` in all.
    pub(super) fn position(self, distance: f64, length: f64) -> f64 {
        let ping_pong = |distance: f64| length - (length - distance).abs();
        match self {
            _ if length == 0.0 => 0.0,
            Self::Once | Self::OnceAndHold => distance.clamp(0.0, length),
            Self::Loop => distance.rem_euclid(length),
            Self::PingPongOnce | Self::PingPongAndHold => ping_pong(distance.clamp(0.0, 2.0 * length)),
            Self::PingPong => ping_pong(distance.rem_euclid(2.0 * length)),
        }
    }

    pub(super) fn has_finished(self, distance: f64, length: f64) -> bool {
        match self {
            Self::Once => distance >= length,
            Self::PingPongOnce => distance >= 2.0 * length,
            _ => false,
        }
    }
}
