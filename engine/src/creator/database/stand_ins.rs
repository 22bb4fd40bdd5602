//! The editor's own pictures and particles, which projects use and do not hold. Ours have the same uuids and measures.

use std::sync::LazyLock;

use serde_json::json;

use super::AssetInfo;
use crate::base::{Color, Rect, Vec2, vec2};
use crate::creator::Uuid;
use crate::creator::project::frame_document;
use crate::io::Location;
use crate::sprite::FrameShape;
use crate::video::Image;

#[derive(Clone, Copy)]
enum Look {
    /// With corners of this radius.
    Box(f32),
    Glow,
    Tick,
}

/// The name, the uuids of the frame and the texture, the size, the trimmed rect, the borders at the sides and at the
/// ends, the colour and the shape.
type Picture = (&'static str, &'static str, &'static str, [u8; 2], [u8; 4], [u8; 2], [u8; 3], Look);

#[rustfmt::skip]
const PICTURES: [Picture; 20] = [
    ("default-particle", "4300f941-ba03-4d19-bdb1-959ef40f1852", "600301aa-3357-4a10-b086-84f011fa32ba",
        [64, 64], [2, 2, 61, 61], [0, 0], [255, 255, 255], Look::Glow),
    ("default_btn_disabled", "29158224-f8dd-4661-a796-1ffab537140e", "71561142-4c83-4933-afca-cb7a17f67053",
        [40, 40], [0, 0, 40, 40], [12, 12], [125, 125, 125], Look::Box(4.0)),
    ("default_btn_normal", "f0048c10-f03e-4c97-b9d3-3506e1d58952", "e851e89b-faa2-4484-bea6-5c01dd9f06e2",
        [40, 40], [0, 0, 40, 40], [12, 12], [218, 218, 218], Look::Box(4.0)),
    ("default_btn_pressed", "e9ec654c-97a2-4787-9325-e6a10375219a", "b43ff3c2-02bb-4874-81f7-f2dea6970f18",
        [40, 40], [0, 0, 40, 40], [12, 12], [82, 82, 82], Look::Box(4.0)),
    ("default_editbox_bg", "ff0e91c7-55c6-4086-a39f-cb6e457b8c3b", "edd215b9-2796-4a05-aaf5-81f96c9281ce",
        [40, 40], [0, 0, 40, 40], [12, 12], [125, 125, 125], Look::Box(4.0)),
    ("default_panel", "9bbda31e-ad49-43c9-aaf2-f7d9896bac69", "d81ec8ad-247c-4e62-aa3c-d35c4193c7af",
        [20, 20], [0, 0, 20, 20], [6, 6], [242, 242, 242], Look::Box(4.0)),
    ("default_progressbar", "67e68bc9-dad5-4ad9-a2d8-7e03d458e32f", "cfef78f1-c8df-49b7-8ed0-4c953ace2621",
        [30, 15], [0, 0, 30, 15], [10, 4], [239, 239, 239], Look::Box(7.0)),
    ("default_progressbar_bg", "88e79fd5-96b4-4a77-a1f4-312467171014", "99170b0b-d210-46f1-b213-7d9e3f23098a",
        [60, 15], [0, 0, 60, 15], [10, 4], [123, 123, 123], Look::Box(7.0)),
    ("default_radio_button_off", "e7aba14b-f956-4480-b254-8d57832e273f", "567dcd80-8bf4-4535-8a5a-313f1caf078a",
        [32, 32], [3, 3, 26, 26], [0, 0], [239, 239, 239], Look::Box(13.0)),
    ("default_radio_button_on", "1a32fc76-f0bd-4f66-980f-56929c0ca0b3", "9d60001f-b5f4-4726-a629-2659e3ded0b8",
        [32, 32], [1, 1, 30, 30], [0, 0], [16, 156, 244], Look::Box(15.0)),
    ("default_scrollbar", "31d8962d-babb-4ec7-be19-8e9f54a4ea99", "0291c134-b3da-4098-b7b5-e397edbe947f",
        [30, 15], [0, 0, 30, 15], [10, 4], [218, 218, 218], Look::Box(7.0)),
    ("default_scrollbar_bg", "c9fa51ff-3f01-4601-8f80-325d1b11dab7", "4bab67cb-18e6-4099-b840-355f0473f890",
        [30, 15], [0, 0, 30, 15], [10, 4], [145, 145, 145], Look::Box(7.0)),
    ("default_scrollbar_vertical", "5c3bb932-6c3c-468f-88a9-c8c61d458641", "d6d3ca85-4681-47c1-b5dd-d036a9d39ea2",
        [15, 30], [0, 0, 15, 30], [4, 10], [218, 218, 218], Look::Box(7.0)),
    ("default_scrollbar_vertical_bg", "5fe5dcaa-b513-4dc5-a166-573627b3a159", "617323dd-11f4-4dd3-8eec-0caf6b3b45b9",
        [15, 30], [0, 0, 15, 30], [4, 10], [145, 145, 145], Look::Box(7.0)),
    ("default_sprite", "8cdb44ac-a3f6-449f-b354-7cd48cf84061", "6e056173-d285-473c-b206-40a7fff5386e",
        [40, 40], [0, 2, 40, 36], [0, 0], [100, 100, 100], Look::Box(4.0)),
    ("default_sprite_splash", "a23235d1-15db-4b95-8439-a2e005bfff91", "0275e94c-56a7-410f-bd1a-fc7483f7d14a",
        [2, 2], [0, 0, 2, 2], [0, 0], [255, 255, 255], Look::Box(0.5)),
    ("default_toggle_checkmark", "90004ad6-2f6d-40e1-93ef-b714375c6f06", "73a0903d-d80e-4e3c-aa67-f999543c08f5",
        [28, 28], [4, 5, 20, 18], [0, 0], [1, 255, 37], Look::Tick),
    ("default_toggle_disabled", "7168db62-0edc-42e5-be5d-682cf6c4a165", "c25b9d50-c8fc-4d27-beeb-6e7c1f2e5c0f",
        [28, 28], [0, 0, 28, 28], [0, 0], [64, 64, 66], Look::Box(4.0)),
    ("default_toggle_normal", "6827ca32-0107-4552-bab2-dfb31799bb44", "d29077ba-1627-4a72-9579-7b56a235340c",
        [28, 28], [0, 0, 28, 28], [0, 0], [123, 123, 123], Look::Box(4.0)),
    ("default_toggle_pressed", "7d4ffd94-42d6-4045-9db7-a744229adfc4", "b181c1e4-0a72-4a91-bfb0-ae6f36ca60bd",
        [28, 28], [0, 0, 28, 28], [0, 0], [117, 117, 117], Look::Box(4.0)),
];

const PARTICLES: &str = "b2687ac4-099e-403c-a192-ff477686f4f5";
const PARTICLES_PLIST: &str = "<plist><dict>
<key>maxParticles</key><integer>150</integer><key>duration</key><real>-1</real>
<key>particleLifespan</key><real>0.6</real><key>angleVariance</key><real>180</real><key>speed</key><real>90</real>
<key>startParticleSize</key><real>40</real><key>finishParticleSize</key><real>10</real>
<key>startColorRed</key><real>1</real><key>startColorGreen</key><real>0.6</real>
<key>startColorBlue</key><real>0.3</real><key>startColorAlpha</key><real>0.6</real>
<key>blendFuncSource</key><integer>770</integer><key>blendFuncDestination</key><integer>1</integer>
</dict></plist>";

pub(in crate::creator) fn stand_ins() -> &'static [AssetInfo] {
    static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| PICTURES.iter().map(draw).collect());
    static ASSETS: LazyLock<Vec<AssetInfo>> = LazyLock::new(|| {
        let pictures = PICTURES.iter().zip(&*FILES).filter_map(|(picture, file)| texture_and_frame(picture, file));
        let document =
            json!({ "__type__": "cc.ParticleAsset", "_native": ".plist", "texture": { "__uuid__": PICTURES[0].2 } });
        pictures.flatten().chain(stand_in(PARTICLES, "atom.plist", document, PARTICLES_PLIST.as_bytes())).collect()
    });
    &ASSETS
}

fn stand_in(uuid: &str, name: &str, document: serde_json::Value, file: &'static [u8]) -> Option<AssetInfo> {
    let path = format!("internal/{name}");
    let mut asset = AssetInfo::new(Uuid::parse(uuid)?, "", path.clone().into(), Ok(document));
    asset.place_at(&path);
    Some(AssetInfo { is_stand_in: true, native: Some(Location::embedded(path.into(), file)), ..asset })
}

fn texture_and_frame(
    &(name, frame, texture, size, rect, borders, ..): &Picture,
    file: &'static [u8],
) -> Option<[AssetInfo; 2]> {
    let texture =
        stand_in(texture, &format!("{name}.png"), json!({ "__type__": "cc.Texture2D", "content": "0" }), file)?;
    let (rect, source_size) = (rect_of(rect), Vec2::from(size.map(f32::from)));
    let offset = vec2(rect.center().x - source_size.x / 2.0, source_size.y / 2.0 - rect.center().y);
    let borders = [0, 1, 0, 1].map(|axis| borders[axis].into());
    let document =
        frame_document(name, texture.uuid, &FrameShape { offset, source_size, borders, ..FrameShape::new(rect) });
    let mut frame = AssetInfo::new(Uuid::parse(frame)?, "", texture.file.clone(), Ok(document));
    frame.place_in(&texture);
    Some([texture, AssetInfo { is_stand_in: true, ..frame }])
}

fn rect_of(numbers: [u8; 4]) -> Rect {
    let [x, y, width, height] = numbers.map(f32::from);
    Rect::new(x, y, width, height)
}

fn draw(&(.., size, rect, _, [r, g, b], look): &Picture) -> Vec<u8> {
    let (rect, length) = (rect_of(rect), |offset: Vec2| offset.x.hypot(offset.y));
    let image = Image::from_fn(size[0].into(), size[1].into(), |x, y| {
        let offset = vec2(x as f32 + 0.5, y as f32 + 0.5) - rect.center();
        let cover = match look {
            Look::Box(radius) => {
                let beyond = offset.zip(rect.size(), |along, side| (along.abs() - side / 2.0 + radius).max(0.0));
                radius + 0.5 - length(beyond)
            }
            Look::Glow => 1.1 - 2.2 * length(offset) / rect.width,
            Look::Tick => 2.5 - (offset.y - 6.0 + (offset.x + 3.0).abs()).abs() * 0.7,
        };
        Color::rgb8(r, g, b).with_alpha(cover.clamp(0.0, 1.0))
    });
    image.encode(image::ImageFormat::Png).unwrap_or_default()
}
