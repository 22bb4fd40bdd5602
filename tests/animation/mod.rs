//! The pure maths of animation.

mod keyframes;
