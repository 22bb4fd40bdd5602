//! Skins of a whole skeleton and of single slots, under animations that key attachments.

use marshlight::sprite::FrameShape;

use crate::support::*;

/// Two knights of one skeleton, both in LV1.
fn knights(scene: &SceneManager) -> [SkeletonNode; 2] {
    let data = scene.skeleton_data(media("knight.json")).unwrap();
    let layer = scene.add_sprite_layer();
    let knights = [(); 2].map(|()| layer.add_skeleton(&data));
    for knight in knights.iter() {
        knight.set_skin("LV1").unwrap();
    }
    knights
}

fn shown_attachment(knight: &SkeletonNode, slot: &str) -> String {
    knight.with(|skeleton| skeleton.slot(slot).unwrap().attachment().map_or("nothing", |it| it.0).to_owned()).unwrap()
}

#[test]
fn a_slots_skin_holds_through_keys_fades_and_loops_on_its_own_skeleton_alone() {
    let (_device, scene) = null_device();
    let [dressed, plain] = knights(&scene);
    for (slot, skin) in [("weapon", "LV2"), ("shield", "LV4"), ("boot-front", "LV4"), ("slash", "LV3")] {
        dressed.set_slot_skin(slot, skin).unwrap();
    }
    for knight in [&dressed, &plain] {
        knight.set_default_mix_ms(200);
        knight.play(Play::new("walk").looping()).unwrap();
        knight.queue(Play::new("attack").looping().after_ms(1700)).unwrap();
        knight.queue(Play::new("idle").looping().after_ms(1700)).unwrap();
    }
    let mut weapons = Vec::new();
    let mut slashes = Vec::new();
    for time_ms in (0..4500).step_by(16) {
        animate_at(&scene, time_ms);
        assert_eq!(
            ["shield", "boot-front", "boot-back"].map(|slot| shown_attachment(&dressed, slot)),
            ["LV4/shield", "LV4/boot-front", "LV1/boot-back"]
        );
        assert_eq!(shown_attachment(&plain, "weapon"), shown_attachment(&dressed, "weapon").replace("LV2", "LV1"));
        assert_eq!(
            (shown_attachment(&plain, "shield"), shown_attachment(&plain, "slash")),
            ("LV1/shield".to_owned(), shown_attachment(&dressed, "slash"))
        );
        weapons.push(shown_attachment(&dressed, "weapon"));
        slashes.push(shown_attachment(&dressed, "slash") != "nothing");
    }
    weapons.dedup();
    slashes.dedup();
    assert_eq!(weapons, ["LV2/blade", "LV2/blade-swing"].repeat(4)[..7]);
    assert_eq!(slashes, [false, true].repeat(4)[..7]);
}

#[test]
fn a_change_of_skin_shows_at_once_with_the_key_that_is_in_force() {
    let (_device, scene) = null_device();
    let [knight, _] = knights(&scene);
    knight.play("attack").unwrap();
    animate_at(&scene, 330);
    knight.set_slot_skin("blade", "LV3").unwrap();
    knight.set_slot_skin("helmet", "LV3").unwrap();
    knight.set_skins(&["LV1", "LV4"]).unwrap();
    let worn = |knight| ["weapon", "helmet", "armor"].map(|slot| shown_attachment(knight, slot)).join(" ");
    assert_eq!(worn(&knight), "LV3/blade-swing LV3/helmet LV4/armor");

    let copy = knight.duplicate().unwrap();
    knight.clear_slot_skin("weapon").unwrap();
    assert_eq!(worn(&knight), "LV4/blade-swing LV3/helmet LV4/armor");
    knight.clear_slot_skins();
    knight.set_attachment("armor", None).unwrap();
    assert_eq!(worn(&knight), "LV4/blade-swing LV4/helmet nothing");
    animate_at(&scene, 700);
    assert_eq!(worn(&copy), "LV3/blade LV3/helmet LV4/armor");
}

#[test]
fn a_wrong_name_is_named_and_changes_nothing() {
    let (_device, scene) = null_device();
    let [knight, _] = knights(&scene);
    let errors = [
        knight.set_skins(&["LV2", "velvet"]),
        knight.set_slot_skin("weapon", "velvet"),
        knight.set_slot_skin("velvet", "LV2"),
        knight.set_attachment("weapon", Some("velvet")),
        knight.play("velvet"),
        knight.drive_bone("velvet", None),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert!(error.cause().contains("\"velvet\"") && error.file().unwrap().ends_with("knight.json"), "{error}");
    }
    assert_eq!(shown_attachment(&knight, "weapon"), "LV1/blade");
}

#[test]
fn any_sprite_frame_can_stand_in_for_a_picture() {
    let (device, scene) = gl_device();
    let [knight, other] = knights(&scene);
    other.remove();
    let corners = knight.with(|skeleton| skeleton.slot("shield").unwrap().vertices()).unwrap();
    knight.set_position(vec2(32.0, 32.0) - (corners[0] + corners[2]) / 2.0);
    let own = screenshot(&device);
    // Packed a quarter clockwise, so its top is on the right.
    let sheet = Image::from_fn(8, 8, |x, _| if x < 4 { Color::RED } else { Color::BLUE });
    let mut shape = FrameShape::new(Rect::new(0.0, 0.0, 8.0, 8.0));
    shape.rotated = true;
    let frame = SpriteFrame::new(&device.video_driver().add_texture("sheet", &sheet).unwrap(), shape);
    knight.set_picture("shield", "shield", Some(&frame)).unwrap();
    assert_eq!([-15, 15].map(|y| color_at(&device, 0, y)), [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(frame.reference_count(), 2);
    knight.set_picture("shield", "shield", None).unwrap();
    assert_eq!((screenshot(&device), frame.reference_count()), (own, 1));
}
