//! Loading a scene file and saving it again keeps what its author wrote.

use std::fs;

use crate::support::*;

/// Loads `from` on a new device, saves it as `to`, and returns the bytes.
fn resave(folder: &Folder, from: &str, to: &str) -> Result<Vec<u8>> {
    let (_device, scene) = null_device();
    scene.load_scene(folder.path(from))?;
    scene.save_scene(folder.path(to))?;
    Ok(fs::read(folder.path(to))?)
}

/// The text after one round trip in place. Asserts that a second round trip changes nothing.
fn resaved(folder: &Folder, name: &str) -> String {
    let [first, second] = [(); 2].map(|()| String::from_utf8(resave(folder, name, name).unwrap()).unwrap());
    assert_eq!(first, second);
    first
}

#[track_caller]
fn assert_once_and_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        assert_eq!(text.matches(part).count(), 1, "{part} in {text}");
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is too early in {text}")).1;
    }
}

#[test]
fn a_repeated_attribute_does_not_take_over_from_the_one_that_was_read() {
    let folder = Folder::new();
    for repeat in ["true", "maybe"] {
        let text = format!(
            r#"<irr_scene><node type="camera"><attributes>
                <bool name="ml:FollowsRotation" value="false"/><bool name="ML:followsrotation" value="{repeat}"/>
                <string name="Loot" value="gold"/><string name="Loot" value="gems"/>
            </attributes></node></irr_scene>"#
        );
        folder.write("a.irr", text);
        let saved = resaved(&folder, "a.irr");
        assert!(!saved.to_lowercase().contains("followsrotation"), "{saved}");
        assert_once_and_in_order(&saved, &["gold", "gems"]);
    }
}

const ANNOTATED: &str = r#"<?xml version="1.0"?>
<!DOCTYPE irr_scene>
<?editor grid="4"?>
<!-- prolog -->
<irr_scene author='Mo "M" &amp; co'>
  <editor><node type="hidden"/> a &lt; b </editor>
  <!-- <node type="cube"/> the boss, for later -->
  <node type="cube" locked="yes">
    <!-- before the attributes -->
    <attributes>
      <string name="Name" value="first" lang="en"/> <!-- beside the name -->
      <!-- before the size -->
      <float name="Size" value="2"><range least="1"/></float>
      <!-- after the last attribute -->
    </attributes>
    <materials kind="pbr"><!-- before the material --><attributes/><!-- after the material --></materials>
    <animators><!-- no animators yet --></animators>
    <userData><attributes><note name="Todo">paint it</note></attributes></userData>
    <script><![CDATA[if (a < b) {}]]></script>
    loose &amp; free
  </node>
  <!-- between -->
  <node type="empty"><attributes><string name="Name" value="second"/></attributes></node>
  <!-- last -->
</irr_scene>
<!-- epilog -->"#;

#[test]
fn comments_instructions_and_unknown_elements_stay_in_their_places() {
    let folder = Folder::new();
    folder.write("a.irr", ANNOTATED);
    let parts = [
        "<!DOCTYPE irr_scene>",
        r#"<?editor grid="4"?>"#,
        "<!-- prolog -->",
        r#"<irr_scene author="Mo &quot;M&quot; &amp; co">"#,
        r#"<editor><node type="hidden"/> a &lt; b </editor>"#,
        r#"<!-- <node type="cube"/> the boss, for later -->"#,
        r#"<node type="cube" locked="yes">"#,
        "<!-- before the attributes -->",
        r#"value="first" lang="en" /> <!-- beside the name -->"#,
        "<!-- before the size -->\n\t\t\t<float name=\"Size\" value=\"2\"><range least=\"1\"/></float>",
        "<!-- after the last attribute -->",
        r#"<materials kind="pbr">"#,
        "<!-- before the material -->",
        "Shininess",
        "<!-- after the material -->",
        "<!-- no animators yet -->",
        r#"<note name="Todo">paint it</note>"#,
        "<script><![CDATA[if (a < b) {}]]></script>",
        "loose &amp; free",
        "<!-- between -->",
        "\"second\"",
        "<!-- last -->",
        "</irr_scene>",
        "<!-- epilog -->",
    ];
    assert_once_and_in_order(&resaved(&folder, "a.irr"), &parts);
}

#[test]
fn a_comment_outlives_the_node_beside_it_and_is_not_doubled_by_reloading() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("a.irr", ANNOTATED);
    scene.load_scene(&path)?;
    scene.clear();
    scene.load_scene(&path)?;
    scene.load_scene(folder.write("prop.irr", "<!DOCTYPE irr_scene><irr_scene><!-- a prop --></irr_scene>"))?;
    scene.find_by_name("first").unwrap().remove();
    scene.save_scene(&path)?;
    let parts = ["DOCTYPE", "the boss", "between", "\"second\"", "<!-- last", "a prop", "epilog"];
    assert_once_and_in_order(&fs::read_to_string(path)?, &parts);
    Ok(())
}

#[test]
fn spellings_stay_until_their_values_change() -> Result<()> {
    let folder = Folder::new();
    let text = r#"<irr_scene><attributes><enum name="FogType" value="FogCubic"/></attributes>
    <node type="LIGHT"><attributes><enum name="LightType" value="Area"/></attributes></node>
    <node type="Cube"><materials><attributes><enum name="Type" value="TRANS_ADD"/>
        <enum name="TextureWrapU1" value="texture_clamp_clamp"/></attributes></materials>
      <animators><attributes><string name="Type" value="FlyCircle"/></attributes></animators></node></irr_scene>"#;
    let path = folder.write("a.irr", text);
    let parts = ["FogCubic", "LIGHT", "Area", "\"Cube", "TRANS_ADD", "texture_clamp_clamp\"", "FlyCircle"];
    assert_once_and_in_order(&resaved(&folder, "a.irr"), &parts);

    let (_device, scene) = null_device();
    scene.load_scene(&path)?.nodes()[1].node().set_material(Material::lit());
    scene.save_scene(&path)?;
    let saved = fs::read_to_string(path)?;
    assert!(saved.contains("\"solid\"") && !saved.contains("TRANS_ADD") && !saved.contains("texture_clamp_clamp"));
    Ok(())
}

/// Each node names `paths` in the order mesh, height map, two textures, and a texture that only a factory could use.
fn scene_naming([mesh, heights, first, second, unknown]: [&str; 5]) -> String {
    format!(
        r#"<irr_scene><node type="mesh"><attributes><string name="Mesh" value="{mesh}"/></attributes></node>
        <node type="terrain"><attributes><string name="Heightmap" value="{heights}"/></attributes>
        <materials><attributes><texture name="Texture1" value="{first}"/><texture name="Texture2" value="{second}"/>
        </attributes></materials></node>
        <node type="portal"><attributes><texture name="Swirl" value="{unknown}"/></attributes></node></irr_scene>"#
    )
}

#[test]
fn paths_stay_as_written_and_are_rebased_only_for_another_folder() -> Result<()> {
    let folder = Folder::new();
    folder.write("levels/art/a.obj", TRIANGLE_OBJ);
    folder.write_image("levels/art/h.png", Color::RED);
    folder.write_image("levels/t.png", Color::RED);
    let written = [r"ART\A.obj", "./art/../art/h.png", r"C:\Mo\t.png", "T.PNG", r"art\h.png"];
    folder.write("levels/a.irr", scene_naming(written));
    assert_once_and_in_order(&resaved(&folder, "levels/a.irr"), &written);

    let moved = String::from_utf8(resave(&folder, "levels/a.irr", "b.irr")?).unwrap();
    let counts = ["\"levels/art/a.obj", "\"levels/art/h.png", "\"levels/t.png"].map(|path| moved.matches(path).count());
    assert_eq!(counts, [1, 2, 2], "{moved}");
    Ok(())
}

#[test]
fn the_paths_of_missing_files_stay_as_written() {
    let folder = Folder::new();
    let written = [r"art\a.obj", "art/h.png", r"C:\Mo\t.png", "../u.png", "v.png"];
    folder.write("levels/a.irr", scene_naming(written));
    assert_once_and_in_order(&resaved(&folder, "levels/a.irr"), &written);
}

const LATIN_1: &[u8] = b"<irr_scene><!-- \xE9t\xE9 --><node type=\"empty\">\
    <attributes><string name=\"Name\" value=\"caf\xE9\"/></attributes></node></irr_scene>";

#[test]
fn bytes_of_an_undeclared_code_page_are_kept_or_the_save_says_why_not() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let path = folder.write("a.irr", LATIN_1);
    let saved = resave(&folder, "a.irr", "a.irr")?;
    let as_latin_1: String = saved.iter().map(|&byte| char::from(byte)).collect();
    assert_once_and_in_order(&as_latin_1, &["<?xml version=\"1.0\"?>", "été", "\"café\""]);

    scene.load_scene(&path)?;
    scene.add_empty().set_name("宝箱");
    assert!(scene.save_scene(&path).unwrap_err().to_string().contains("UTF-8"));
    assert_eq!(fs::read(&path)?, saved);

    assert_eq!(folder.run("convert a.irr --encoding windows-1252 --out b.irr").status, 0);
    assert_once_and_in_order(&fs::read_to_string(folder.path("b.irr"))?, &["UTF-8", "été", "\"café\""]);
    Ok(())
}

#[test]
fn decimal_commas_are_read_or_refused() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let load = |position: &str| {
        let text = format!(
            r#"<irr_scene><attributes>
            <colorf name="AmbientLight" value="0,500000, 0,250000, 0,000000, 1,000000"/></attributes>
            <node type="cube"><attributes><float name="Size" value="2,5"/><vector3d name="Position" value="{position}"/>
            </attributes></node></irr_scene>"#
        );
        scene.load_scene(folder.write("a.irr", text)).map(|loaded| loaded.nodes()[0].node().grab())
    };
    let cube = load("1,500000, 2,250000, -3,000000")?;
    assert_eq!((cube.position(), cube.bounds().size().x), (vec3(1.5, 2.25, -3.0), 2.5));
    assert_eq!(scene.ambient_light(), Color::rgb(0.5, 0.25, 0.0));
    assert_eq!(load("1,5, 2, -3,25")?.position(), vec3(1.5, 2.0, -3.25));
    assert_eq!(load("1,5,2")?.position(), vec3(1.0, 5.0, 2.0));
    assert_eq!(load("0,100000,0")?.position(), vec3(0.0, 100_000.0, 0.0));
    assert!(load("1,500000, 2").is_err() && load("1,5,2,5,3,5").is_err());

    let vertex = |x| format!("{x} 0,0 0,0  0,0 1,0 0,0  ffffffff 0,0 0,0 ");
    let vertices = ["0,0", "1,500000", "0,5"].map(vertex).concat();
    let buffer = format!(
        r#"<vertices type="standard" vertexCount="3">{vertices}</vertices><indices indexCount="3">0 1 2</indices>"#
    );
    let mesh = scene.mesh(folder.write("a.irrmesh", format!("<mesh><buffer>{buffer}</buffer></mesh>")))?;
    assert_eq!(mesh.bounds().size().x, 1.5);
    Ok(())
}

#[test]
fn settings_that_would_change_the_look_are_warned_of_once() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let cube = |layer: &str, mask: u8, bias: i8| {
        format!(
            r#"<node type="cube"><materials><attributes><texture name="Texture3" value="{layer}"/>
            <int name="ColorMask" value="{mask}"/><int name="LODBias1" value="{bias}"/>
            </attributes></materials></node>"#
        )
    };
    let warnings_of = |nodes: String| {
        let path = folder.write("a.irr", format!("<irr_scene>{nodes}</irr_scene>"));
        with_warnings(|| scene.load_scene(path).unwrap()).1
    };
    assert_eq!(warnings_of(cube("", 15, 0)), [""; 0]);
    let warnings = warnings_of(cube("c.png", 7, -2).repeat(2));
    assert_once_and_in_order(&warnings.concat(), &["third and fourth textures", "ColorMask", "LODBias1"]);
    assert!(warnings.iter().all(|warning| warning.contains("a.irr")));
    assert_once_and_in_order(&resaved(&folder, "a.irr").replacen("c.png", "", 1), &["c.png"]);
    Ok(())
}
