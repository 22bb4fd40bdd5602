//! The demo game, played with posted events and watched through its scene.

#[path = "../../demos/game/mod.rs"]
#[expect(dead_code, reason = "these tests have a frame loop of their own")]
mod moon_gate;

use marshlight::testing::{PictureTolerance, assert_picture};

use crate::support::*;

const STEP_MS: u64 = 40;
const FOES: [&str; 5] = ["slime", "darter", "brute", "wisp", "king"];
const SLOTS: [&str; 5] = ["weapon", "helmet", "armor", "shield", "boot-front"];

struct Player {
    game: moon_gate::Game,
    scene: Handle<SceneManager>,
    device: Handle<Device>,
    /// Where he was when he last took stock, and for how many frames he has walked since.
    walk: (Vec3, u32),
    /// The degrees by which he veers from his goal, for the present stretch.
    detour: f32,
    whim: Randomizer,
}

impl Player {
    fn at_the_title(builder: DeviceBuilder) -> Self {
        let device = builder.build().unwrap();
        device.timer().stop();
        let game = moon_gate::Game::new(&device).unwrap();
        let mut player = Self {
            game,
            scene: device.scene_manager(),
            device,
            walk: (Vec3::zero(), 0),
            detour: 0.0,
            whim: Randomizer::new(1),
        };
        player.step();
        player
    }

    fn in_a_game(builder: DeviceBuilder) -> Self {
        let mut player = Self::at_the_title(builder);
        player.tap(Key::Enter);
        player
    }

    /// One frame, which is not drawn. Returns whether the program would go on.
    fn step(&mut self) -> bool {
        let is_running = self.device.run();
        self.device.timer().set_time_ms(self.device.timer().time_ms() + STEP_MS);
        self.game.update().unwrap();
        self.scene.animate().unwrap();
        is_running
    }

    fn wait(&mut self, time_ms: u64) {
        for _ in 0..time_ms / STEP_MS {
            _ = self.step();
        }
    }

    fn draw(&self) -> Image {
        let driver = self.device.video_driver();
        driver.begin_scene(Color::BLACK).and_then(|()| self.scene.draw()).and_then(|()| driver.end_scene()).unwrap();
        driver.screenshot().unwrap()
    }

    fn hold(&self, keys: &[Key]) {
        for key in [Key::W, Key::A, Key::S, Key::D, Key::Space, Key::ShiftLeft] {
            if keys.contains(&key) != self.device.input().is_key_down(key) {
                self.device.post_event(if keys.contains(&key) { Event::KeyDown(key) } else { Event::KeyUp(key) });
            }
        }
    }

    fn tap(&mut self, key: Key) {
        self.device.post_events([Event::KeyDown(key), Event::KeyUp(key)]);
        self.step();
    }

    fn tap_on_pad(&mut self, button: GamepadButton) {
        self.device.post_events([Event::GamepadDown(0, button), Event::GamepadUp(0, button)]);
        self.step();
    }

    fn tilt(&self, x: f32, y: f32) {
        self.device.post_event(Event::GamepadStick(0, Stick::Left, vec2(x, y)));
    }

    fn click(&mut self, button: &str) {
        let pixel = self.node(button).node_to_window([0.0, 0.0]).unwrap();
        self.device.post_events([Event::MouseDown(MouseButton::Left, pixel), Event::MouseUp(MouseButton::Left, pixel)]);
        self.step();
    }

    fn node(&self, name: &str) -> SceneNode {
        self.scene.find_by_name(name).unwrap_or_else(|| panic!("there is no {name}"))
    }

    fn reads(&self, text: &str) -> bool {
        let nodes = self.scene.director().running_scene().unwrap().descendants();
        nodes.iter().filter_map(SceneNode::downcast::<Label>).any(|label| label.text() == text)
    }

    fn hearts(&self) -> usize {
        let row = self.scene.find_by_name("hearts").map(|row| row.children()).unwrap_or_default();
        row.iter().filter(|heart| heart.tint() == Color::WHITE).count()
    }

    fn skeleton(&self) -> SkeletonNode {
        self.node("knight").descendants().iter().find_map(SceneNode::downcast).unwrap()
    }

    /// The skin of the picture that each of `SLOTS` shows.
    fn outfit(&self) -> String {
        let skins =
            |skeleton: &Skeleton| SLOTS.map(|slot| skeleton.slot(slot).unwrap().region().unwrap().0[..3].to_owned());
        self.skeleton().with(skins).unwrap().join(" ")
    }

    fn nearest(&self, names: &[&str]) -> Option<Vec3> {
        let feet = self.node("knight").position();
        let nodes = self.node("stage").descendants();
        let wanted = nodes.iter().filter(|node| names.contains(&&*node.name()) && node.is_visible());
        let cost = |place: &Vec3| place.distance(feet) + if place.y > 3.5 { 30.0 } else { 0.0 };
        wanted.map(SceneNode::absolute_position).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// The keys that lead to `goal`: by the stairs if it is on the terrace, and sideways when something is in the way.
    fn keys_towards(&mut self, goal: Vec3) -> Vec<Key> {
        let feet = self.node("knight").position();
        let is_on_terrace = |place: Vec3| place.y > 2.3 && place.z > 8.8 && place.x.abs() < 9.2;
        let is_on_stairs = feet.x.abs() < 3.2 && (1.5..9.5).contains(&feet.z);
        let goal = match (is_on_terrace(feet), is_on_terrace(goal)) {
            (false, true) if is_on_stairs => vec3(0.0, 0.0, 11.0),
            (false, true) if feet.z > 3.0 => vec3(feet.x.signum() * 7.5, 0.0, 1.5),
            (false, true) => vec3(0.0, 0.0, 2.0),
            _ => goal,
        };
        self.walk.1 += 1;
        if self.walk.1 == 15 {
            let is_stuck = feet.distance(self.walk.0) < 1.0;
            self.detour = if is_stuck { self.whim.range(60.0..300.0) } else { 0.0 };
            self.walk = (feet, 0);
        }
        let way = Quat::from_angle_y(Deg(self.detour)) * vec3(goal.x - feet.x, 0.0, goal.z - feet.z);
        let keys = [(Key::D, way.x), (Key::A, -way.x), (Key::W, way.z), (Key::S, -way.z)];
        keys.into_iter().filter(|(_, along)| *along > 0.38 * way.magnitude()).map(|(key, _)| key).collect()
    }

    /// One frame of doing what the game asks.
    fn play(&mut self) {
        let feet = self.node("knight").position();
        let foe = self.nearest(&FOES);
        let reach = if foe == self.nearest(&["king"]) { 3.0 } else { 2.1 };
        let is_under_the_king = self.scene.find_by_name("king").is_some_and(|king| {
            let body = king.children()[0].position();
            body.y > 2.0 && king.position().distance(feet) < 2.5
        });
        let keys = if is_under_the_king {
            vec![Key::ShiftLeft, if feet.x > 0.0 { Key::A } else { Key::D }]
        } else if foe.is_some_and(|foe| foe.distance(feet) < reach) {
            (self.walk, self.detour) = ((feet, 0), 0.0);
            vec![Key::Space]
        } else {
            let goal = foe
                .or_else(|| [&["prize", "heart"][..], &["beacon"], &["gate"]].iter().find_map(|it| self.nearest(it)));
            self.keys_towards(goal.unwrap())
        };
        self.hold(&keys);
        self.step();
    }

    #[track_caller]
    fn play_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        for _ in 0..300_000 / STEP_MS {
            if is_done(self) {
                return self.hold(&[]);
            }
            assert!(!self.reads("Slimed!"), "he lost, wearing {}", self.outfit());
            self.play();
        }
        panic!("after five minutes he is at {:?}", self.node("knight").position());
    }

    fn start_a_fight(&mut self) {
        self.play_until(|player| player.reads("Beat the slimes"));
    }

    /// Stands still among the foes, and returns each number of hearts that he had.
    fn lose(&mut self) -> Vec<usize> {
        self.start_a_fight();
        let mut hearts = Vec::new();
        while !self.reads("Slimed!") {
            assert!(hearts.len() < 1500, "a minute among the slimes has not beaten him");
            hearts.push(self.hearts());
            self.step();
        }
        hearts.dedup();
        hearts
    }

    /// All that moves in the world: each node, each particle and the knight's bones.
    fn world(&self) -> String {
        let nodes = self.node("stage").descendants();
        let transforms: Vec<_> = nodes.iter().map(|node| (node.absolute_transform(), node.tint())).collect();
        let systems = nodes.iter().filter_map(SceneNode::downcast::<ParticleSystem>);
        let particles: Vec<_> = systems.map(|system| system.with(|it| it.particles().to_vec()).unwrap()).collect();
        let bones = self.skeleton().with(|skeleton| skeleton.bones().collect::<Vec<_>>()).unwrap();
        format!("{transforms:?} {particles:?} {bones:?}")
    }
}

fn null_builder() -> DeviceBuilder {
    Device::builder().driver(DriverType::Null).size(800, 640)
}

#[test]
fn it_is_won_by_lighting_six_fires_and_each_prize_is_worn() {
    let mut player = Player::in_a_game(null_builder());
    let mut outfits = Vec::new();
    player.play_until(|player| {
        outfits.push(player.outfit());
        player.reads("You win!")
    });
    outfits.dedup();
    assert_eq!(outfits.len(), 13, "{outfits:#?}");
    assert_eq!(
        [0, 2, 6, 12].map(|index| &*outfits[index]),
        ["LV1 LV1 LV1 LV1 LV1", "LV2 LV2 LV1 LV1 LV1", "LV3 LV2 LV2 LV3 LV2", "LV4 LV4 LV4 LV4 LV4"]
    );
    assert!(player.reads("6/6") && !player.reads("0"), "the score has fires and coins");

    player.wait(1200);
    player.click("Play again");
    assert_eq!((&*player.outfit(), player.hearts()), ("LV1 LV1 LV1 LV1 LV1", 4));
}

#[test]
fn it_is_lost_a_heart_at_a_time() {
    let mut player = Player::in_a_game(null_builder());
    assert_eq!(player.lose(), [4, 3, 2, 1]);
    assert!(player.reads("1/6"));
    let fallen_at = player.node("knight").position();
    player.hold(&[Key::D, Key::Space]);
    player.wait(1200);
    assert_near(player.node("knight").position(), fallen_at);

    player.tap(Key::Enter);
    assert!(player.reads("Walk to a brazier to light it") && player.nearest(&FOES).is_none());
    assert_eq!(player.hearts(), 4);
}

#[test]
fn walls_stop_the_knight_and_the_shut_gate_does_not_let_him_win() {
    let mut player = Player::in_a_game(null_builder());
    player.hold(&[Key::W, Key::ShiftLeft]);
    player.wait(8000);
    let feet = player.node("knight").position();
    assert!((16.0..19.6).contains(&feet.z) && feet.y > 2.4, "he is at {feet:?}");
    assert!(player.reads("Walk to a brazier to light it"));
}

#[test]
fn a_pause_freezes_the_world_while_its_menu_moves_and_then_changes_nothing() {
    let [mut paused, mut unpaused] = [(); 2].map(|()| {
        let mut player = Player::in_a_game(null_builder());
        player.start_a_fight();
        player.wait(1400);
        player
    });
    paused.tap(Key::Escape);
    let world = paused.world();
    let button = paused.node("Resume").absolute_transform();
    paused.hold(&[Key::D, Key::Space]);
    paused.wait(20_000);
    paused.hold(&[]);
    assert!(paused.world() == world && paused.reads("Paused"));
    assert_ne!(paused.node("Resume").absolute_transform(), button);

    // Of all those steps, only the one before the pause began has passed for the world.
    paused.tap(Key::Escape);
    unpaused.step();
    for player in [&mut paused, &mut unpaused] {
        player.wait(1000);
    }
    assert!(paused.world() != world);
    assert!(paused.world() == unpaused.world());
}

#[test]
fn losing_the_focus_pauses_it() {
    let mut player = Player::in_a_game(null_builder());
    assert!(!player.reads("Paused"));
    player.device.post_event(Event::FocusLost);
    player.step();
    assert!(player.reads("Paused"));
}

#[test]
fn menus_follow_the_keys_and_the_mouse() {
    let mut player = Player::at_the_title(null_builder());
    player.click("Play");
    player.tap(Key::Escape);
    player.wait(400);
    for key in [Key::Up, Key::Enter] {
        player.tap(key);
    }
    assert!(player.reads("The Moon Gate"), "up from the first button is the last");

    player.device.post_event(Event::MouseMoved(player.node("Quit").node_to_window([0.0, 0.0]).unwrap()));
    assert!(player.step());
    player.tap(Key::Enter);
    assert!(!player.step(), "the button under the mouse is the one that Enter presses");
}

#[test]
fn a_gamepad_works_the_menus_and_has_its_own_hints() {
    let mut player = Player::at_the_title(null_builder());
    assert!(player.reads("WASD") && !player.reads("Stick"));
    player.tap_on_pad(GamepadButton::South);
    assert!(player.reads("Walk to a brazier to light it") && player.reads("Stick") && !player.reads("WASD"));
    for resume in [GamepadButton::Start, GamepadButton::East, GamepadButton::South] {
        player.tap_on_pad(GamepadButton::Start);
        assert!(player.reads("Paused"));
        player.tap_on_pad(resume);
        assert!(!player.reads("Paused"));
    }
    player.device.post_event(Event::GamepadDisconnected(0));
    player.step();
    assert!(player.reads("Paused") && player.reads("WASD"));

    // Two pushes of the stick, of which the first wobbles, lead from Resume to Title.
    for y in [-1.0, -0.6, -0.9, 0.0, -1.0] {
        player.tilt(0.0, y);
    }
    player.tap_on_pad(GamepadButton::South);
    assert!(player.reads("The Moon Gate"));
    player.tap_on_pad(GamepadButton::DPadDown);
    player.tap_on_pad(GamepadButton::South);
    assert!(!player.step());
}

#[test]
fn a_gamepad_does_what_the_keys_do_and_half_a_tilt_is_half_the_speed() {
    let place_after = |events: &[Event]| {
        let mut player = Player::in_a_game(null_builder());
        player.device.post_events(events.to_vec());
        player.wait(400);
        player.node("knight").position()
    };
    let east = |x| Event::GamepadStick(0, Stick::Left, vec2(x, 0.0));
    let start = place_after(&[]);
    let walked = place_after(&[Event::KeyDown(Key::D)]);
    assert!(walked.x > start.x + 1.0);
    assert_near(place_after(&[east(1.0)]), walked);
    assert_near(place_after(&[Event::GamepadDown(0, GamepadButton::DPadRight)]), walked);
    assert_near(place_after(&[east(0.6)]), start.lerp(walked, 0.5));
    for (key, trigger) in [(Key::Space, Trigger::Right), (Key::ShiftLeft, Trigger::Left)] {
        let by_keys = place_after(&[Key::D, key].map(Event::KeyDown));
        assert!(by_keys.distance(walked) > 0.5);
        assert_near(place_after(&[east(1.0), Event::GamepadTrigger(0, trigger, 1.0)]), by_keys);
    }
}

#[test]
fn a_hit_shakes_the_pad_that_is_in_use() {
    let mut player = Player::in_a_game(null_builder());
    player.device.post_event(Event::GamepadConnected { id: 1, name: "on the shelf".to_owned() });
    player.start_a_fight();
    player.hold(&[]);
    player.tap_on_pad(GamepadButton::North);
    let input = player.device.input();
    assert_eq!(input.last_rumble(0), None);
    assert!((0..2000).any(|_| player.step() && player.hearts() < 4));
    assert!(input.last_rumble(0).is_some_and(|rumble| rumble.strong > 0.5) && input.last_rumble(1).is_none());
}

#[test]
fn the_controls_stay_inside_a_narrow_window() {
    let player = Player::in_a_game(null_builder().size(500, 900));
    let labels = player.scene.director().running_scene().unwrap().descendants();
    let across: Vec<_> = labels
        .iter()
        .filter_map(SceneNode::downcast::<Label>)
        .map(|label| label.node_to_window([0.0, 0.0]).unwrap().x)
        .collect();
    assert!(across.len() >= 8 && across.iter().all(|x| (0.0..500.0).contains(x)), "{across:?}");
}

#[test]
fn playing_again_leaks_nothing() {
    assert_nothing_left_alive(|| {
        let mut player = Player::in_a_game(null_builder());
        let mut counts = Vec::new();
        for _ in 0..3 {
            player.play_until(|player| player.outfit() != "LV1 LV1 LV1 LV1 LV1");
            player.tap(Key::Escape);
            player.wait(400);
            player.click("Restart");
            player.lose();
            player.tap(Key::Escape);
            player.tap(Key::Enter);
            player.wait(1000);
            counts.push(LiveObjects::now().len());
        }
        assert_eq!(counts, [counts[0]; 3]);
    });
}

#[test]
fn the_first_fight_draws_its_stored_picture() {
    let mut player = Player::in_a_game(Device::builder().headless(true).multisampling(4).size(400, 320));
    player.start_a_fight();
    player.wait(1200);
    let stored = format!("{}/tests/pictures/game-fight.png", env!("CARGO_MANIFEST_DIR"));
    assert_picture(&player.draw().resized(200, 160), stored, PictureTolerance::default());
}

/// The manual's GIF is recorded, and then halved in size:
///
/// ```sh
/// cargo test --test integration game::record -- --ignored
/// ffmpeg -i target/tmp/game.gif -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' -f gif - |
///     gifsicle -O3 --lossy=90 -o docs/game.gif
/// ```
#[test]
#[ignore = "it only records a GIF"]
fn record_the_manuals_picture() {
    let path = format!("{}/game.gif", env!("CARGO_TARGET_TMPDIR"));
    let mut player = Player::in_a_game(Device::builder().headless(true).multisampling(4).size(560, 350).record(path));
    player.play_until(|player| player.outfit() == "LV2 LV2 LV2 LV1 LV2");
    player.play_until(|player| player.node("knight").position().x < -0.5);

    // The camera is held still, since a GIF stores only what changes.
    let camera = player.scene.active_camera().unwrap();
    camera.remove_animators();
    camera.set_position([0.0, 6.2, -10.0]);
    camera.set_target([0.0, 1.7, 1.0]);
    player.play_until(|player| {
        player.draw();
        player.outfit() == "LV3 LV2 LV2 LV3 LV2"
    });
    for _ in 0..25 {
        player.step();
        player.draw();
    }
    player.device.close();
}
