//! Random edits, made outside and inside animators, checked against a simple reference model.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::*;

/// The numbers in an edit select among the nodes that are alive.
#[derive(Clone, Debug)]
enum Edit {
    Add,
    AddWithoutDevice,
    Reparent(usize, usize),
    Remove(usize),
    Grab(usize),
    Drop(usize),
    Place(usize, [i8; 5]),
    Animate(usize),
    Hide(usize, bool),
    Read(usize),
}

#[derive(Clone, Debug)]
enum Step {
    Edit(Edit),
    /// Each animator that runs makes the next of these edits.
    Frame(Vec<Edit>),
}

struct Modelled {
    real: WeakNode,
    handles: Vec<SceneNode>,
    parent: Option<usize>,
    children: Vec<usize>,
    matrix: Mat4,
    animated: bool,
    visible: bool,
    /// Whether the node was hidden by its own animator, which then keeps running.
    hidden_by_animator: bool,
    alive: bool,
}

/// Node 0 is the root.
struct World {
    scene: Handle<SceneManager>,
    nodes: Vec<Modelled>,
    script: Vec<Edit>,
    running: Option<usize>,
    called: Vec<usize>,
    /// The nodes that were due when the frame began, and have been due ever since.
    still_due: Vec<usize>,
    /// The nodes that have been in the scene since the frame began. One that comes out of hiding in mid-frame may get its turn.
    still_present: Vec<usize>,
}

type Shared = Rc<RefCell<World>>;

impl World {
    fn add(&mut self, node: SceneNode, parent: Option<usize>) {
        let index = self.nodes.len();
        let real = node.downgrade();
        let matrix = Mat4::identity();
        let handles = vec![node];
        self.nodes.push(Modelled {
            real,
            handles,
            parent: None,
            children: vec![],
            matrix,
            animated: false,
            visible: true,
            hidden_by_animator: false,
            alive: true,
        });
        self.link(index, parent);
    }

    fn link(&mut self, child: usize, parent: Option<usize>) {
        if let Some(old) = std::mem::replace(&mut self.nodes[child].parent, parent) {
            self.nodes[old].children.retain(|&other| other != child);
        }
        if let Some(parent) = parent {
            self.nodes[parent].children.push(child);
        }
    }

    fn self_and_ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.nodes[index].parent)
    }

    fn count(&self, index: usize) -> usize {
        let node = &self.nodes[index];
        node.handles.len() + usize::from(node.parent.is_some() || index == 0) + usize::from(self.running == Some(index))
    }

    fn is_visible_in_tree(&self, index: usize) -> bool {
        self.self_and_ancestors(index).last() == Some(0)
            && self.self_and_ancestors(index).all(|index| self.nodes[index].visible)
    }

    fn is_due(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        (node.visible || node.hidden_by_animator) && node.parent.is_some_and(|parent| self.is_visible_in_tree(parent))
    }

    fn tree_order(&self, index: usize) -> Vec<usize> {
        std::iter::once(index)
            .chain(self.nodes[index].children.iter().flat_map(|&child| self.tree_order(child)))
            .collect()
    }

    fn destroy_unowned(&mut self) {
        while let Some(dead) = (0..self.nodes.len()).find(|&index| self.nodes[index].alive && self.count(index) == 0) {
            self.nodes[dead].alive = false;
            for child in self.nodes[dead].children.clone() {
                self.link(child, None);
            }
        }
        self.still_due = self.still_due.iter().copied().filter(|&index| self.is_due(index)).collect();
        self.still_present = self
            .still_present
            .iter()
            .copied()
            .filter(|&index| self.self_and_ancestors(index).last() == Some(0))
            .collect();
    }

    fn edit(&mut self, edit: Edit, shared: &Shared) {
        let alive: Vec<usize> = (1..self.nodes.len()).filter(|&index| self.nodes[index].alive).collect();
        let pick = |choice: usize| alive[choice % alive.len()];
        let real = |world: &Self, index: usize| world.nodes[index].real.upgrade().unwrap();
        match edit {
            Edit::AddWithoutDevice => self.add(SceneNode::new(), None),
            Edit::Add => self.add(self.scene.add_cube(1.0).into(), Some(0)),
            _ if alive.is_empty() => {}
            Edit::Reparent(child, parent) => {
                let child = pick(child);
                let parent = if parent % 5 == 0 { 0 } else { pick(parent) };
                let makes_a_cycle = self.self_and_ancestors(parent).any(|above| above == child);
                assert_eq!(real(self, parent).add_child(&real(self, child)).is_err(), makes_a_cycle);
                if !makes_a_cycle {
                    self.link(child, Some(parent));
                }
            }
            Edit::Remove(node) => {
                real(self, pick(node)).remove();
                self.link(pick(node), None);
            }
            Edit::Grab(node) => {
                let handle = real(self, pick(node));
                self.nodes[pick(node)].handles.push(handle);
            }
            Edit::Drop(node) => {
                if let Some(handle) = self.nodes[pick(node)].handles.pop() {
                    assert_eq!(handle.drop(), self.count(pick(node)) == 0);
                }
            }
            Edit::Place(node, numbers) => {
                let [x, y, a, b, c] = numbers.map(f32::from);
                let scale = vec3(1.0 + x / 1000.0, if c < -100.0 { -1.0 } else { 1.0 }, 1.0);
                real(self, pick(node)).set_transform(Transform::new([x / 16.0, y / 16.0, 1.0], [a, b, c], scale));
                let turn = Mat4::from_angle_z(Deg(c)) * Mat4::from_angle_y(Deg(b)) * Mat4::from_angle_x(Deg(a));
                let shift = Mat4::from_translation(vec3(x / 16.0, y / 16.0, 1.0));
                self.nodes[pick(node)].matrix = shift * turn * Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
            }
            Edit::Animate(node) => {
                if !std::mem::replace(&mut self.nodes[pick(node)].animated, true) {
                    real(self, pick(node)).add_animator(scripted_animator(pick(node), shared));
                }
            }
            Edit::Hide(node, hidden) => {
                real(self, pick(node)).set_visible(!hidden);
                self.nodes[pick(node)].visible = !hidden;
                self.nodes[pick(node)].hidden_by_animator = hidden && self.running == Some(pick(node));
            }
            Edit::Read(node) => self.check_transform(pick(node)),
        }
        self.destroy_unowned();
        self.check_counts();
    }

    fn check_counts(&self) {
        for (index, node) in self.nodes.iter().enumerate() {
            let real = node.real.upgrade();
            assert_eq!(real.as_ref().map_or(0, |real| real.reference_count() - 1), self.count(index), "node {index}");
            let children: Vec<_> =
                node.children.iter().map(|&child| self.nodes[child].real.upgrade().unwrap()).collect();
            assert_eq!(real.map_or(vec![], |real| real.children()), children, "node {index}");
        }
    }

    fn check_transform(&self, index: usize) {
        let expected =
            self.self_and_ancestors(index).fold(Mat4::identity(), |below, index| self.nodes[index].matrix * below);
        let actual = self.nodes[index].real.upgrade().unwrap().absolute_transform();
        for column in 0..4 {
            assert_near(actual[column].truncate(), expected[column].truncate());
        }
    }
}

fn scripted_animator(index: usize, shared: &Shared) -> Animator {
    let shared = Rc::downgrade(shared);
    Animator::from_fn(move |_, _| {
        let shared = shared.upgrade().unwrap();
        let world = &mut *shared.borrow_mut();
        // The node that ran before has been released by now.
        world.running = Some(index);
        world.destroy_unowned();
        assert!(world.still_present.contains(&index) && world.is_due(index), "node {index} was not due");
        world.called.push(index);
        if let Some(edit) = world.script.pop() {
            world.edit(edit, &shared);
        }
    })
}

fn run_frame(device: &Device, shared: &Shared, script: Vec<Edit>) {
    let mut world = shared.borrow_mut();
    let due: Vec<_> = world.tree_order(0).into_iter().filter(|&node| world.nodes[node].animated).collect();
    world.still_present = due.clone();
    (world.script, world.called, world.still_due) = (script, vec![], due.clone());
    world.destroy_unowned();
    drop(world);
    draw_frame_at(device, 0).unwrap();

    let mut world = shared.borrow_mut();
    world.running = None;
    world.destroy_unowned();
    world.check_counts();
    assert!(world.still_due.iter().all(|node| world.called.contains(node)), "a node missed its turn");
    assert_eq!(world.called, due.into_iter().filter(|node| world.called.contains(node)).collect::<Vec<_>>());
    let shown: Vec<_> = world.tree_order(0).into_iter().filter(|&node| world.is_visible_in_tree(node)).collect();
    let cubes = shown.iter().filter_map(|&node| world.nodes[node].real.upgrade()?.downcast::<Cube>()).count();
    assert_eq!(device.video_driver().frame_stats().triangles, 12 * cubes);
    for &node in &shown {
        world.check_transform(node);
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    let node = || 0..1000usize;
    prop_oneof![
        3 => Just(Edit::Add),
        1 => Just(Edit::AddWithoutDevice),
        5 => (node(), node()).prop_map(|(child, parent)| Edit::Reparent(child, parent)),
        2 => node().prop_map(Edit::Remove),
        1 => node().prop_map(Edit::Grab),
        4 => node().prop_map(Edit::Drop),
        4 => (node(), any::<[i8; 5]>()).prop_map(|(node, numbers)| Edit::Place(node, numbers)),
        4 => node().prop_map(Edit::Animate),
        1 => (node(), any::<bool>()).prop_map(|(node, hidden)| Edit::Hide(node, hidden)),
        2 => node().prop_map(Edit::Read),
    ]
}

#[test]
fn counts_transforms_and_order_agree_with_a_simple_model() {
    let frame = proptest::collection::vec(edit(), 0..8).prop_map(Step::Frame);
    let steps = proptest::collection::vec(prop_oneof![6 => edit().prop_map(Step::Edit), 1 => frame], 0..200);
    let cases = if is_exhaustive() { 400 } else { 100 };
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let outcome =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(&steps, |steps| {
            assert_nothing_left_alive(|| {
                let (device, scene) = null_device();
                scene.add_camera([0.0, 0.0, -1000.0], [0.0; 3]).remove();
                let mut world = World {
                    scene: scene.grab(),
                    nodes: vec![],
                    script: vec![],
                    running: None,
                    called: vec![],
                    still_due: vec![],
                    still_present: vec![],
                };
                world.add(scene.root().grab(), None);
                let shared = Rc::new(RefCell::new(world));
                for step in steps {
                    match step {
                        Step::Edit(edit) => shared.borrow_mut().edit(edit, &shared),
                        Step::Frame(script) => run_frame(&device, &shared, script),
                    }
                }
            });
            Ok(())
        });
    outcome.unwrap();
}
