//! The scene graph: the tree, transforms, animators, timers and events.

mod animator_rules;
mod background;
mod components;
mod duplication;
mod editing_while_running;
mod events;
mod extraction;
mod hierarchy;
mod large_scenes;
mod listeners;
mod long_lists;
mod nodes_2d;
mod pure_animators;
mod random_edits;
mod scheduler;
mod stages;
mod threads;
mod transforms;
mod update_order;
mod world_space;
