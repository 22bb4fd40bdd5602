// The tutorials, in the order of reading. To add one, write `NAME.rs` in this folder and give it a line here.
//
// `mod.rs` turns each line into a module and a choice of `marshlight demo`. `tests/program/tutorials.rs` turns it into a
// test, which compares the frame at `screenshot_ms` with `tests/pictures/NAME.png`.
tutorials! {
    hello { screenshot_ms: 500, summary: "Load a textured OBJ model, light it and look at it" }
    movement { screenshot_ms: 1500, summary: "The built-in animators, and a first-person camera" }
    roll { screenshot_ms: 1250, summary: "Your own animator and event receiver; W, A, S and D move the globe" }
    keyframes { screenshot_ms: 2150, summary: "Keyframes on transforms, materials, a light and the camera, with events" }
    compose { screenshot_ms: 1500, summary: "Combinators: any animator weighted, additive, time-warped or as an action" }
    refcount { screenshot_ms: 8000, summary: "grab and drop, with the counts narrated as they change" }
    custom_node { screenshot_ms: 1000, summary: "Your own kind of node" }
    solar_system { screenshot_ms: 1500, summary: "Parents and children" }
    lights { screenshot_ms: 500, summary: "Point, spot and directional lights, highlights and fog" }
    materials { screenshot_ms: 1500, summary: "Physically based metal, paint, cloth and glass, in an environment" }
    model { screenshot_ms: 1500, summary: "A glTF file as a tree of nodes, with its light, extras and variants" }
    many_lights { screenshot_ms: 1500, summary: "Hundreds of moving lights, cascaded shadows and bloom" }
    terrain { screenshot_ms: 500, summary: "A valley from a height map, with a sky, a lake and fog" }
    effects { screenshot_ms: 500, summary: "Fire and smoke from particles, shadows, a normal map and water" }
    save_load { screenshot_ms: 500, summary: "Saving a scene and loading it, with your own animator and user data" }
    #[cfg(feature = "egui-0-33")]
    gui { screenshot_ms: 500, summary: "Windows and sliders that edit a scene's light, shadows and material" }
    swarm { screenshot_ms: 32, summary: "100,000 animated nodes" }
    characters { screenshot_ms: 1000, summary: "Skinned characters: clips, fades and joints" }
    crowd { screenshot_ms: 1000, summary: "Hundreds of characters, posed on all cores, that watch a wisp" }
    mixer { screenshot_ms: 1500, summary: "A third-person character: blending by speed, aiming, and feet on a slope" }
    collision { screenshot_ms: 1000, summary: "Walking through a level, and picking with a ray" }
    shaders { screenshot_ms: 1000, summary: "Your own GLSL material, and a post effect" }
    render_target { screenshot_ms: 1000, summary: "Drawing into a texture" }
    split_screen { screenshot_ms: 1000, summary: "Several cameras and viewports" }
    sprites { screenshot_ms: 1500, summary: "A 2D layer, an atlas, and the ways to draw a sprite" }
    actions { screenshot_ms: 1500, summary: "Actions: moving, easing and composing" }
    scenes { screenshot_ms: 1500, summary: "The director's scenes, transitions and timers" }
    events { screenshot_ms: 1500, summary: "Touch, keyboard and custom listeners" }
    labels { screenshot_ms: 1500, summary: "Bitmap and TrueType text, wrapping and fallback" }
    tile_map { screenshot_ms: 1500, summary: "A Tiled map that scrolls with its hero" }
    hud { screenshot_ms: 1500, summary: "A HUD over a 3D scene, and a 2D layer within it" }
    dress_up { screenshot_ms: 1360, summary: "Spine skeletons that mix their outfits slot by slot" }
    prefabs { screenshot_ms: 1500, summary: "A Cocos Creator scene and its prefabs, with Rust for its scripts" }
}
