//! What an animator does when it reaches its end.

/// How an animator goes through its way or its pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// From start to end. Then it has finished, and is detached.
    Once,
    /// From start to end, where it stays attached and keeps the node. This is what Irrlicht's animators do.
    OnceAndHold,
    /// From start to end, again and again.
    Loop,
    /// There and back. Then it has finished, and is detached.
    PingPongOnce,
    /// There and back, where it stays attached and keeps the node.
    PingPongAndHold,
    /// There and back, again and again.
    PingPong,
}

impl Playback {
    /// Where on a way of this `length` it is, having covered `distance`.
    pub(super) fn place(self, distance: f64, length: f64) -> f64 {
        let there_and_back = |distance: f64| length - (length - distance).abs();
        match self {
            _ if length == 0.0 => 0.0,
            Self::Once | Self::OnceAndHold => distance.clamp(0.0, length),
            Self::Loop => distance.rem_euclid(length),
            Self::PingPongOnce | Self::PingPongAndHold => there_and_back(distance.clamp(0.0, 2.0 * length)),
            Self::PingPong => there_and_back(distance.rem_euclid(2.0 * length)),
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
