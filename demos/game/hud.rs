//! The head-up display during play. It is given the whole `Status` each frame, and animates what has changed.

use marshlight::Result;
use marshlight::prelude::*;

use super::art::{Art, INK, MOONLIGHT, add_anchor};
use super::gear::Part;
use super::waves::WAVES;
use super::world::Status;
use super::{Command, controls, menu, screens};

const UNFILLED: Color = Color::rgba(0.12, 0.08, 0.2, 0.7);
/// The goal arrow's distance, in points, from the window's sides, and from its top and bottom.
const ARROW_MARGIN: Vec2 = vec2(105.0, 125.0);

pub struct Hud {
    screen: SceneNode,
    shown: Status,
    hearts: SceneNode,
    stars: Vec<SpriteNode>,
    coins: LabelNode,
    task: LabelNode,
    cards: Vec<SpriteNode>,
    king_bar: SpriteNode,
    arrow: ShapesNode,
}

impl Hud {
    pub fn new(art: &Art, status: Status) -> Result<Self> {
        let screen = art.scene.director().create_scene();
        let [top_left, top, top_right, bottom] =
            [[0.0, 1.0], [0.5, 1.0], [1.0, 1.0], [0.5, 0.0]].map(|fractions| add_anchor(&screen, fractions));

        let hearts = top_left.add_empty();
        hearts.set_name("hearts");
        hearts.set_position([32.0, -34.0]);
        hearts.set_scale([0.58, 0.58]);

        let row = top.add_empty();
        row.set_position([0.0, -32.0]);
        row.set_scale([0.6, 0.6]);
        let stars = (0..WAVES.len()).map(|index| art.add_sprite(&row, "star.png", [(index as f32 - 2.5) * 64.0, 0.0]));
        let stars = stars.collect::<Result<Vec<_>>>()?;
        for star in &stars {
            star.set_tint(UNFILLED);
        }
        let task = art.add_heading(&top, status.task, 26.0, [0.0, -72.0]);

        let king_bar = art.add_sprite(&top, "bar.png", [0.0, -106.0])?;
        king_bar.set_mode(SpriteMode::Filled { direction: FillDirection::Right, amount: 1.0 });
        king_bar.set_tint(Color::rgb8(255, 84, 110));
        let bar_background = art.add_sprite(&king_bar, "bar.png", [0.0, 0.0])?;
        bar_background.set_tint(UNFILLED);
        bar_background.set_local_z(-1);

        art.add_sprite(&top_right, "coin_0.png", [-36.0, -34.0])?.set_scale([0.85, 0.85]);
        let coins = art.add_heading(&top_right, "0", 38.0, [-64.0, -34.0]);
        coins.set_name("coins");
        coins.set_anchor([1.0, 0.5]);

        let mut cards = Vec::new();
        for part in Part::ALL {
            let card = art.add_nine_slice(&top_left, "button.png", [54.0, 54.0], 22.0)?;
            card.set_position([40.0, -92.0 - 58.0 * cards.len() as f32]);
            card.set_tint(UNFILLED);
            part.add_icon(art, &card, status.outfit.grade(part), 42.0)?;
            cards.push(card);
        }

        let arrow = screen.add_shapes();
        let outline = [[22.0, 0.0], [-14.0, 18.0], [-6.0, 0.0], [-14.0, -18.0]];
        arrow.fill_polygon(outline, MOONLIGHT);
        arrow.stroke_polygon(outline, 3.0, INK);
        controls::add_hints(art, &bottom)?;
        screens::flash(&screen, Color::BLACK, 500);

        menu::on_escape(art, &screen, &[GamepadButton::Start], Command::Pause);
        let on_focus = Listener::focus(|has_focus, dispatch| {
            if !has_focus {
                dispatch.scene().post_event(Event::custom(Command::Pause));
            }
        });
        art.scene.event_dispatcher().add_to_node(&screen, on_focus);
        let on_unplugging = Listener::gamepad(|event, dispatch| {
            if let Event::GamepadDisconnected(_) = event {
                dispatch.scene().post_event(Event::custom(Command::Pause));
            }
        });
        art.scene.event_dispatcher().add_to_node(&screen, on_unplugging);

        let hud = Self { screen, shown: status, hearts, stars, coins, task, cards, king_bar, arrow };
        hud.show_hearts(art, &status)?;
        Ok(hud)
    }

    pub fn screen(&self) -> &SceneNode {
        &self.screen
    }

    pub fn show(&mut self, art: &Art, status: Status) -> Result<()> {
        let before = std::mem::replace(&mut self.shown, status);
        if (status.hearts, status.outfit) != (before.hearts, before.outfit) {
            self.show_hearts(art, &status)?;
        }
        if status.hearts < before.hearts {
            screens::flash(&self.screen, Color::rgba(0.9, 0.0, 0.1, 0.3), 160);
        }
        for star in &self.stars[before.fires..status.fires] {
            star.set_tint(Color::WHITE);
            pulse(star, 2.4);
        }
        if status.coins != before.coins {
            self.coins.set_text(&status.coins.to_string());
            pulse(&self.coins, 1.35);
        }
        if status.task != before.task {
            self.task.set_text(status.task);
            pulse(&self.task, 1.4);
        }
        for (card, part) in self.cards.iter().zip(Part::ALL) {
            if status.outfit.grade(part) != before.outfit.grade(part) {
                card.remove_children();
                part.add_icon(art, card, status.outfit.grade(part), 42.0)?;
                pulse(card, 1.8);
            }
        }
        self.king_bar.set_visible(status.king_health.is_some());
        self.king_bar.set_fill(status.king_health.unwrap_or(0.0));
        self.point_to(status.goal.and_then(|pixel| self.screen.window_to_node(pixel)));
        Ok(())
    }

    fn show_hearts(&self, art: &Art, status: &Status) -> Result<()> {
        self.hearts.remove_children();
        for index in 0..status.outfit.max_hearts() {
            let heart = art.add_sprite(&self.hearts, "heart.png", [index as f32 * 62.0, 0.0])?;
            heart.set_tint(if index < status.hearts { Color::WHITE } else { UNFILLED });
            if index + 1 == status.hearts {
                pulse(&heart, 1.6);
            }
        }
        Ok(())
    }

    /// Points the arrow at `goal` if that is near the window's edge or beyond it, and otherwise hides the arrow.
    fn point_to(&self, goal: Option<Vec2>) {
        let window = self.screen.content_box();
        let offset = goal.map_or(Vec2::zero(), |goal| goal - window.center());
        let room = window.size() / 2.0 - ARROW_MARGIN;
        let excess = (offset.x / room.x).abs().max((offset.y / room.y).abs());
        self.arrow.set_visible(excess > 1.3);
        self.arrow.set_position(window.center() + offset / excess.max(1.0));
        self.arrow.set_angle(offset.y.atan2(offset.x).to_degrees());
    }
}

fn pulse(node: &SceneNode, scale: f32) {
    node.remove_animators();
    node.set_scale([scale, scale]);
    node.add_animator(Action::scale_to(350, [1.0; 3]).eased(Ease::Out(Curve::Back)));
}
