//! The panel's scene tree.

use marshlight::egui_0_33::egui::{self, Button, ScrollArea, Ui};
use marshlight::prelude::*;

const HEIGHT: f32 = 130.0;
const INDENT: f32 = 12.0;
/// Deeper rows are indented no further, so that their names stay in sight.
const MOST_INDENTS: usize = 10;

/// It owns no node between frames, so the counts that the panel shows are the scene's own.
pub struct Tree {
    selected: Option<WeakNode>,
    unfolded: Vec<WeakNode>,
}

impl Tree {
    pub fn new(scene: &SceneManager) -> Self {
        Self { selected: scene.root().children().first().map(SceneNode::downgrade), unfolded: Vec::new() }
    }

    pub fn selected(&self) -> Option<SceneNode> {
        self.selected.as_ref()?.upgrade()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &SceneManager) {
        let (rows, row_height) = (self.rows(scene), ui.spacing().interact_size.y);
        let area = ScrollArea::vertical().max_height(HEIGHT).auto_shrink([false, true]);
        area.show_rows(ui, row_height, rows.len(), |ui, in_sight| {
            for row in &rows[in_sight] {
                ui.horizontal(|ui| self.show_row(ui, row));
            }
        });
    }

    fn rows(&self, scene: &SceneManager) -> Vec<Row> {
        let unfolded: Vec<_> = self.unfolded.iter().filter_map(WeakNode::upgrade).collect();
        let below = |node: &SceneNode, depth| node.children().into_iter().rev().map(move |child| (child, depth));
        let (mut rows, mut waiting): (_, Vec<_>) = (Vec::new(), below(scene.root(), 0).collect());
        while let Some((node, depth)) = waiting.pop() {
            let is_unfolded = unfolded.contains(&node);
            if is_unfolded {
                waiting.extend(below(&node, depth + 1));
            }
            rows.push(Row { node, depth, is_unfolded });
        }
        rows
    }

    fn show_row(&mut self, ui: &mut Ui, Row { node, depth, is_unfolded }: &Row) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(INDENT * (*depth).min(MOST_INDENTS) as f32);
        let (_, arrow) = ui.allocate_exact_size(egui::Vec2::splat(INDENT), egui::Sense::click());
        if !node.children().is_empty() {
            egui::collapsing_header::paint_default_icon(ui, f32::from(*is_unfolded), &arrow);
            if arrow.clicked() {
                self.unfolded.retain(|other| other.upgrade().is_some_and(|other| other != *node));
                self.unfolded.extend((!is_unfolded).then(|| node.downgrade()));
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
    is_unfolded: bool,
}

pub fn title(type_name: String, name: &str) -> String {
    if name.is_empty() { type_name } else { format!("{name} ({type_name})") }
}
