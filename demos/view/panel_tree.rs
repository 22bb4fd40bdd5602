//! The panel's view of the scene tree, in which a node is selected.

use marshlight::egui_0_33::egui::{self, Button, ScrollArea, Ui};
use marshlight::prelude::*;

const HEIGHT: f32 = 130.0;
const INDENT: f32 = 12.0;
/// Deeper rows are indented no further, so that their names stay in sight.
const MAX_INDENTS: usize = 10;
const MAX_UNFOLDED_AT_START: usize = 100;

/// The tree view's state. It holds only weak handles between frames, so it does not add to the reference counts shown.
pub struct Tree {
    selected: Option<WeakNode>,
    expanded: Vec<WeakNode>,
}

impl Tree {
    pub fn new(scene: &SceneManager) -> Self {
        let first = scene.root().children().into_iter().next();
        // A model's own nodes are what there is to see, so they start unfolded.
        let model = first.iter().filter(|node| node.as_model().is_some());
        let nodes = model.flat_map(|model| std::iter::once(model.grab()).chain(model.descendants()));
        let expanded = nodes.take(MAX_UNFOLDED_AT_START).map(|node| node.downgrade()).collect();
        Self { selected: first.as_ref().map(SceneNode::downgrade), expanded }
    }

    pub fn selected(&self) -> Option<SceneNode> {
        self.selected.as_ref()?.upgrade()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &SceneManager) {
        let rows = self.rows(scene);
        let row_height = ui.spacing().interact_size.y;
        let area = ScrollArea::vertical().max_height(HEIGHT).auto_shrink([false, true]);
        area.show_rows(ui, row_height, rows.len(), |ui, visible_rows| {
            for row in &rows[visible_rows] {
                ui.horizontal(|ui| self.show_row(ui, row));
            }
        });
    }

    /// One row for each node whose ancestors are all expanded, depth first.
    fn rows(&self, scene: &SceneManager) -> Vec<Row> {
        let expanded: Vec<_> = self.expanded.iter().filter_map(WeakNode::upgrade).collect();
        let children_of = |node: &SceneNode, depth| node.children().into_iter().rev().map(move |child| (child, depth));
        let mut rows = Vec::new();
        let mut stack: Vec<_> = children_of(scene.root(), 0).collect();
        while let Some((node, depth)) = stack.pop() {
            let is_expanded = expanded.contains(&node);
            if is_expanded {
                stack.extend(children_of(&node, depth + 1));
            }
            rows.push(Row { node, depth, is_expanded });
        }
        rows
    }

    fn show_row(&mut self, ui: &mut Ui, Row { node, depth, is_expanded }: &Row) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(INDENT * (*depth).min(MAX_INDENTS) as f32);
        let (_, arrow) = ui.allocate_exact_size(egui::Vec2::splat(INDENT), egui::Sense::click());
        if !node.children().is_empty() {
            egui::collapsing_header::paint_default_icon(ui, f32::from(*is_expanded), &arrow);
            if arrow.clicked() {
                self.expanded.retain(|other| other.upgrade().is_some_and(|other| other != *node));
                if !is_expanded {
                    self.expanded.push(node.downgrade());
                }
            }
        }
        let is_selected = self.selected().as_ref() == Some(node);
        if ui.add(Button::selectable(is_selected, title(node.type_name(), &node.name())).truncate()).clicked() {
            self.selected = (!is_selected).then(|| node.downgrade());
        }
    }
}

struct Row {
    node: SceneNode,
    depth: usize,
    is_expanded: bool,
}

pub fn title(type_name: String, name: &str) -> String {
    if name.is_empty() { type_name } else { format!("{name} ({type_name})") }
}
