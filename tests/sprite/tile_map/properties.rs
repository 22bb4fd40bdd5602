//! Properties, as text and with their types.

use marshlight::sprite::PropertyValue;
use serde_json::json;

use super::*;

#[test]
fn both_formats_give_the_same_types_and_the_same_text() {
    let fixture = Fixture::null();
    let xml = r##"<properties>
        <property name="boss" type="object" value="7"/>
        <property name="dark" type="bool" value="true"/>
        <property name="door" type="class"><properties><property name="keys" type="int" value="2"/></properties>
        </property>
        <property name="fog" type="color" value="#80ff0000"/>
        <property name="loot" type="list"><item type="float" value="0.5"/><item value="gem"/></property>
        <property name="song" type="file" value="a.ogg"/>
    </properties>"##;
    let properties = json!([
        { "name": "boss", "type": "object", "value": 7 },
        { "name": "dark", "type": "bool", "value": true },
        { "name": "door", "type": "class", "value": { "keys": 2 } },
        { "name": "fog", "type": "color", "value": "#80ff0000" },
        { "name": "loot", "type": "list", "value": [{ "type": "float", "value": 0.5 }, { "value": "gem" }] },
        { "name": "song", "type": "file", "value": "a.ogg" },
    ]);
    let json = json!({ "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1, "properties": properties });
    let typed = [
        PropertyValue::Object(7),
        PropertyValue::Bool(true),
        PropertyValue::Class([("keys".to_owned(), PropertyValue::Int(2))].into()),
        PropertyValue::Color(Color::rgba8(255, 0, 0, 128)),
        PropertyValue::List(vec![PropertyValue::Float(0.5), PropertyValue::String("gem".into())]),
        PropertyValue::File(fixture.folder.path("a.ogg")),
    ];
    for map in [fixture.map("", xml), fixture.try_load("a.tmj", &json.to_string()).unwrap()] {
        assert_eq!(Vec::from_iter(map.typed_properties().into_values()), typed);
        let text: Vec<_> = map.properties().iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(text.join(" "), "boss=7 dark=true door.keys=2 fog=#80ff0000 loot.0=0.5 loot.1=gem song=a.ogg");
    }
}

#[test]
fn a_decimal_comma_is_read_and_a_value_of_the_wrong_type_stays_text() {
    let fixture = Fixture::null();
    let list = r#"<properties><property name="a" type="float" value="1,5"/><property name="b" type="int" value="many"/>
        </properties>"#;
    let (map, warnings) = with_warnings(|| fixture.map("", list));
    let values = Vec::from_iter(map.typed_properties().into_values());
    assert_eq!(values, [PropertyValue::Float(1.5), PropertyValue::String("many".into())]);
    assert!(matches!(&*warnings, [warning] if warning.contains("many")), "{warnings:?}");
}

#[test]
fn an_object_overrules_its_template_and_that_its_tile_member_by_member() {
    let fixture = Fixture::null();
    let list = |members: &[&str], value: &str| {
        let members: String =
            members.iter().map(|name| format!(r#"<property name="{name}" value="{value}"/>"#)).collect();
        let class = format!(r#"<property name="stats" type="class"><properties>{members}</properties></property>"#);
        format!("<properties>{class}</properties>")
    };
    let tile = format!(r#"<tile id="0" type="bat">{}</tile>"#, list(&["a", "b", "c"], "tile"));
    fixture.folder.write("a.tx", format!("<template><object>{}</object></template>", list(&["a", "b"], "template")));
    let object = format!(
        r#"<objectgroup><object id="1" gid="1" template="a.tx">{}</object></objectgroup>"#,
        list(&["a"], "own")
    );
    let bat = fixture.map("", &(set_with("", &tile) + &object)).object_by_id(1).unwrap();
    let expected = ["own", "template", "tile"];
    assert_eq!((&*bat.class, Vec::from_iter(bat.properties.values().map(String::as_str))), ("bat", expected.into()));
    let PropertyValue::Class(stats) = &bat.typed_properties["stats"] else { panic!("it is not a class") };
    assert_eq!(Vec::from_iter(stats.values().cloned()), expected.map(|text| PropertyValue::String(text.into())));
}

#[test]
fn a_layer_knows_its_group_and_the_map_its_background() {
    let fixture = Fixture::null();
    let list = r#"<properties><property name="floor" value="2"/></properties>"#;
    let inside = format!(r#"<group name="upstairs">{list}{}</group>"#, layer(r#"id="4" class="walls""#, "0,0,0,0"));
    let map = fixture.map(r##"class="house" backgroundcolor="#336699""##, &inside);
    let info = map.layers()[0].info();
    let group = info.group.unwrap();
    assert_eq!((info.id, &*info.class, &*group.name, &*group.properties["floor"]), (4, "walls", "upstairs", "2"));
    assert_eq!((&*map.class(), map.background_color()), ("house", Some(Color::rgb8(0x33, 0x66, 0x99))));
}
