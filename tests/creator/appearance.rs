//! Each visual property of a Creator component is drawn, or else gives a warning.

use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

fn sprite_of(frame: &Value) -> Value {
    json!({ "__type__": "cc.Sprite", "_sizeMode": 0, "_spriteFrame": { "__uuid__": frame } })
}

fn show(folder: &Folder, scene: &SceneManager, side: u32, components: Value) -> SceneNode {
    write_scene(folder, json!([node("A", sized(side, side), components, json!([]))]));
    scene.open_assets(folder.path("game")).unwrap().add_scene("a").unwrap().find_by_name("A").unwrap()
}

#[test]
fn a_sprite_is_grey_by_its_state_its_material_or_its_button() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    folder.write_image("game/assets/green.png", Color::rgb8(0, 255, 0));
    import_game(&folder);
    let sprite = sprite_of(&meta_of(&folder, "green.png")["subMetas"]["green"]["uuid"]);
    let material = json!([{ "__uuid__": "3a7bb79f-32fd-422e-ada2-96f518fed422" }]);
    for (key, value) in [("_state", json!(1)), ("_materials", material)] {
        let mut sprite = sprite.clone();
        sprite[key] = value;
        let node = show(&folder, &scene, 20, json!([sprite]));
        assert_color(color_at(&device, 0, 0), [182; 3]);
        node.remove();
    }
    let button = json!({ "__type__": "cc.Button", "_N$interactable": false, "_N$enableAutoGrayEffect": true });
    let node = show(&folder, &scene, 20, json!([button, sprite]));
    assert_color(color_at(&device, 0, 0), [182; 3]);
    node.component("cc.Button").unwrap().set("interactable", true).unwrap();
    assert_color(color_at(&device, 0, 0), [0, 255, 0]);
}

#[test]
fn a_mesh_sprite_shows_only_its_polygon() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    folder.write_image("game/assets/sheet.png", Color::RED);
    let keys = [
        ("textureRect", "{{0,0},{4,4}}"),
        ("spriteOffset", "{0,0}"),
        ("spriteSize", "{4,4}"),
        ("spriteSourceSize", "{4,4}"),
        ("triangles", "0 1 2"),
        ("vertices", "0 0 4 0 0 4"),
        ("verticesUV", "0 0 4 0 0 4"),
    ];
    let keys = keys.map(|(key, value)| format!("<key>{key}</key><string>{value}</string>")).concat();
    let metadata = "<key>metadata</key><dict><key>format</key><integer>3</integer></dict>";
    let frames = format!("<key>frames</key><dict><key>a.png</key><dict>{keys}</dict></dict>");
    folder.write("game/assets/sheet.plist", format!("<plist><dict>{frames}{metadata}</dict></plist>"));
    import_game(&folder);
    let mut sprite = sprite_of(&meta_of(&folder, "sheet.plist")["subMetas"]["a.png"]["uuid"]);
    sprite["_type"] = json!(4);
    show(&folder, &scene, 40, json!([sprite]));
    assert_eq!([color_at(&device, -10, 10), color_at(&device, 10, -10)], [[255, 0, 0], [0; 3]]);
}

#[test]
fn a_label_is_bold_italic_or_underlined() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    let [plain, bold, italic, underlined] = [0, 1, 2, 4].map(|flags| {
        let label = json!({ "__type__": "cc.Label", "_string": "I", "_fontSize": 40, "_styleFlags": flags });
        let node = show(&folder, &scene, 0, json!([label]));
        let picture = screenshot(&device);
        node.remove();
        let inked_in = |y| (0..64).filter(|&x| picture.pixel(x, y).unwrap()[0] > 127).collect::<Vec<_>>();
        (0..64).map(inked_in).filter(|row| !row.is_empty()).collect::<Vec<_>>()
    });
    let stem = plain[0].len();
    assert!(plain.iter().all(|row| *row == plain[0]));
    assert!(bold[5].len() > stem && italic[0][0] >= italic.last().unwrap()[0] + 5);
    assert!(underlined.len() > plain.len() && underlined.last().unwrap().len() > 2 * stem);
}

/// A font of size 32 whose `A` is a block of 8 by 8 at the top of its line, on the page `block.png`.
fn add_block_font(folder: &Folder, common: &str, glyph: &str) -> Value {
    let font = format!(
        "info size=32\ncommon lineHeight=32 base=28 pages=1 {common}\npage id=0 file=\"block.png\"\n\
         char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0 {glyph}\n"
    );
    folder.write("game/assets/block.fnt", font);
    import_game(folder);
    json!({ "__uuid__": meta_of(folder, "block.fnt")["uuid"] })
}

#[test]
fn a_bitmap_label_shrinks_with_its_line_height() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    Image::from_fn(8, 8, |_, _| Color::WHITE).save(folder.path("game/assets/block.png")).unwrap();
    let label = json!({
        "__type__": "cc.Label", "_string": "A", "_fontSize": 96, "_lineHeight": 40, "_N$overflow": 2,
        "_N$file": add_block_font(&folder, "", ""),
    });
    // At size 48 a line is 60 high, and the block is 12 by 12 in the top left corner of the box.
    show(&folder, &scene, 60, json!([label]));
    let points = [(-29, 29), (-19, 18), (-17, 18), (-19, 16)];
    assert_eq!(points.map(|(x, y)| color_at(&device, x, y)[0]), [255, 255, 0, 0]);
}

#[test]
fn a_font_that_is_packed_into_channels_is_drawn_also_from_an_auto_atlas() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    let page =
        Image::from_fn(8, 8, |x, _| if x < 4 { Color::rgba8(255, 0, 0, 0) } else { Color::rgba8(0, 255, 0, 255) });
    page.save(folder.path("game/assets/block.png")).unwrap();
    add_asset(&folder, "all.pac", 2, json!({}));
    let font = add_block_font(&folder, "packed=1", "chnl=4");
    let label = json!({ "__type__": "cc.Label", "_string": "A", "_fontSize": 64, "_lineHeight": 64, "_N$file": font });
    write_scene(&folder, json!([node("A", json!({}), json!([label]), json!([]))]));
    succeed(&folder, "build game --out out");
    for source in ["game", "out"] {
        let layer = scene.open_assets(folder.path(source)).unwrap().add_scene("a").unwrap();
        assert_eq!([color_at(&device, -5, 24), color_at(&device, 5, 24)], [[255; 3], [0; 3]], "{source}");
        layer.remove();
    }
}

#[test]
fn a_skeleton_has_the_scale_of_its_meta() {
    let folder = market();
    let (_device, scene) = null_device();
    let heights = [1.0, 0.5].map(|scale| {
        edit_json(folder.path("game/assets/spine/knight.json.meta"), |meta| meta["scale"] = json!(scale));
        let assets = scene.open_assets(folder.path("game")).unwrap();
        let asset = assets.load(assets.database().find(AssetType::SkeletonData, "knight").unwrap().uuid()).unwrap();
        let node = scene.root().add_skeleton(&asset.skeleton_data(false).unwrap());
        node.with(|skeleton| skeleton.bones().flatten().map(|bone| bone.position().y).fold(0.0, f32::max)).unwrap()
    });
    assert!(heights[0] > 10.0 && (heights[1] - heights[0] / 2.0).abs() < 0.01, "{heights:?}");
}

#[test]
fn what_is_not_drawn_as_asked_is_warned_of_once() {
    let folder = empty_project();
    let (_device, scene) = null_device();
    add_asset(&folder, "glow.mtl", 2, json!({}));
    let rect = json!({ "__type__": "cc.Rect", "width": 0.5, "height": 1 });
    let cases = [
        (json!({ "__type__": "cc.Sprite", "_materials": [{ "__uuid__": uuid(2) }] }), "glow.mtl"),
        (json!({ "__type__": "cc.Label", "_N$fontFamily": "Impact" }), "Impact"),
        (json!({ "__type__": "cc.LabelShadow", "_blur": 3 }), "blur"),
        (json!({ "__type__": "cc.Camera", "_ortho": false }), "3D"),
        (json!({ "__type__": "cc.Camera", "_rect": rect }), "viewports"),
        (json!({ "__type__": "cc.Graphics" }), "cc.Graphics"),
    ];
    let nodes = cases.iter().chain(&cases).map(|(component, _)| node("A", json!({}), json!([component]), json!([])));
    write_scene(&folder, nodes.collect());
    let (_, warnings) = with_warnings(|| scene.open_assets(folder.path("game")).unwrap().add_scene("a").unwrap());
    assert_eq!(warnings.len(), cases.len(), "{warnings:?}");
    for (warning, (_, word)) in warnings.iter().zip(cases) {
        assert!(warning.contains("a.fire") && warning.contains(word), "{warning}");
    }
}

#[test]
fn a_font_whose_picture_asks_for_point_filtering_stays_sharp() {
    let folder = empty_project();
    let (device, scene) = gl_device();
    let stripes = Image::from_fn(8, 8, |x, _| if x % 2 == 0 { Color::WHITE } else { Color::BLACK });
    stripes.save(folder.path("game/assets/block.png")).unwrap();
    let font = add_block_font(&folder, "", "");
    edit_json(folder.path("game/assets/block.png.meta"), |meta| meta["filterMode"] = json!("point"));
    let label = json!({ "__type__": "cc.Label", "_string": "A", "_fontSize": 128, "_lineHeight": 32, "_N$file": font });
    show(&folder, &scene, 0, json!([label])).set_position([0.0, -48.0]);
    let picture = screenshot(&device);
    let levels: std::collections::BTreeSet<_> = picture.rgba().iter().step_by(4).copied().collect();
    assert_eq!(levels, [0, 255].into());
}

#[test]
fn particles_whose_picture_asks_for_point_filtering_give_a_warning() {
    let folder = empty_project();
    let (_device, scene) = null_device();
    folder.write_image("game/assets/dot.png", Color::RED);
    import_game(&folder);
    edit_json(folder.path("game/assets/dot.png.meta"), |meta| meta["filterMode"] = json!("point"));
    let frame = json!({ "__uuid__": meta_of(&folder, "dot.png")["subMetas"]["dot"]["uuid"] });
    let particles = json!({ "__type__": "cc.ParticleSystem", "_spriteFrame": frame });
    let (_, warnings) = with_warnings(|| show(&folder, &scene, 0, json!([particles])));
    assert!(warnings.len() == 1 && warnings[0].contains("point filtering"), "{warnings:?}");
}

#[test]
fn letters_that_no_font_has_give_a_warning() {
    let folder = empty_project();
    let (_device, scene) = null_device();
    scene.disable_system_fonts();
    let warnings_for =
        |text| with_warnings(|| show(&folder, &scene, 0, json!([{ "__type__": "cc.Label", "_string": text }]))).1;
    assert_eq!(warnings_for("Start\n\tagain"), [""; 0]);
    assert!(matches!(&*warnings_for("开始"), [only] if only.contains("a.fire") && only.contains("--system-font")));
}
