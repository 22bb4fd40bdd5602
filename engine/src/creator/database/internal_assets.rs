//! Substitutes for the editor's internal images and particles, which projects refer to but do not contain.
//!
//! The substitutes are drawn by code. They have the same uuids, sizes and borders as the editor's.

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
enum Shape {
    RoundedBox { radius: f32 },
    Glow,
    CheckMark,
}

struct InternalImage {
    name: &'static str,
    frame_uuid: &'static str,
    texture_uuid: &'static str,
    size: [u8; 2],
    /// The trimmed rectangle: x, y, width and height.
    rect: [u8; 4],
    /// The nine-slice borders: at the left and the right, and at the top and the bottom.
    borders: [u8; 2],
    rgb: [u8; 3],
    shape: Shape,
}

#[rustfmt::skip]
const IMAGES: [InternalImage; 20] = [
    InternalImage {
        name: "default-particle",
        frame_uuid: "4300f941-ba03-4d19-bdb1-959ef40f1852", texture_uuid: "600301aa-3357-4a10-b086-84f011fa32ba",
        size: [64, 64], rect: [2, 2, 61, 61], borders: [0, 0], rgb: [255, 255, 255],
        shape: Shape::Glow,
    },
    InternalImage {
        name: "default_btn_disabled",
        frame_uuid: "29158224-f8dd-4661-a796-1ffab537140e", texture_uuid: "71561142-4c83-4933-afca-cb7a17f67053",
        size: [40, 40], rect: [0, 0, 40, 40], borders: [12, 12], rgb: [125, 125, 125],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_btn_normal",
        frame_uuid: "f0048c10-f03e-4c97-b9d3-3506e1d58952", texture_uuid: "e851e89b-faa2-4484-bea6-5c01dd9f06e2",
        size: [40, 40], rect: [0, 0, 40, 40], borders: [12, 12], rgb: [218, 218, 218],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_btn_pressed",
        frame_uuid: "e9ec654c-97a2-4787-9325-e6a10375219a", texture_uuid: "b43ff3c2-02bb-4874-81f7-f2dea6970f18",
        size: [40, 40], rect: [0, 0, 40, 40], borders: [12, 12], rgb: [82, 82, 82],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_editbox_bg",
        frame_uuid: "ff0e91c7-55c6-4086-a39f-cb6e457b8c3b", texture_uuid: "edd215b9-2796-4a05-aaf5-81f96c9281ce",
        size: [40, 40], rect: [0, 0, 40, 40], borders: [12, 12], rgb: [125, 125, 125],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_panel",
        frame_uuid: "9bbda31e-ad49-43c9-aaf2-f7d9896bac69", texture_uuid: "d81ec8ad-247c-4e62-aa3c-d35c4193c7af",
        size: [20, 20], rect: [0, 0, 20, 20], borders: [6, 6], rgb: [242, 242, 242],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_progressbar",
        frame_uuid: "67e68bc9-dad5-4ad9-a2d8-7e03d458e32f", texture_uuid: "cfef78f1-c8df-49b7-8ed0-4c953ace2621",
        size: [30, 15], rect: [0, 0, 30, 15], borders: [10, 4], rgb: [239, 239, 239],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_progressbar_bg",
        frame_uuid: "88e79fd5-96b4-4a77-a1f4-312467171014", texture_uuid: "99170b0b-d210-46f1-b213-7d9e3f23098a",
        size: [60, 15], rect: [0, 0, 60, 15], borders: [10, 4], rgb: [123, 123, 123],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_radio_button_off",
        frame_uuid: "e7aba14b-f956-4480-b254-8d57832e273f", texture_uuid: "567dcd80-8bf4-4535-8a5a-313f1caf078a",
        size: [32, 32], rect: [3, 3, 26, 26], borders: [0, 0], rgb: [239, 239, 239],
        shape: Shape::RoundedBox { radius: 13.0 },
    },
    InternalImage {
        name: "default_radio_button_on",
        frame_uuid: "1a32fc76-f0bd-4f66-980f-56929c0ca0b3", texture_uuid: "9d60001f-b5f4-4726-a629-2659e3ded0b8",
        size: [32, 32], rect: [1, 1, 30, 30], borders: [0, 0], rgb: [16, 156, 244],
        shape: Shape::RoundedBox { radius: 15.0 },
    },
    InternalImage {
        name: "default_scrollbar",
        frame_uuid: "31d8962d-babb-4ec7-be19-8e9f54a4ea99", texture_uuid: "0291c134-b3da-4098-b7b5-e397edbe947f",
        size: [30, 15], rect: [0, 0, 30, 15], borders: [10, 4], rgb: [218, 218, 218],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_scrollbar_bg",
        frame_uuid: "c9fa51ff-3f01-4601-8f80-325d1b11dab7", texture_uuid: "4bab67cb-18e6-4099-b840-355f0473f890",
        size: [30, 15], rect: [0, 0, 30, 15], borders: [10, 4], rgb: [145, 145, 145],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_scrollbar_vertical",
        frame_uuid: "5c3bb932-6c3c-468f-88a9-c8c61d458641", texture_uuid: "d6d3ca85-4681-47c1-b5dd-d036a9d39ea2",
        size: [15, 30], rect: [0, 0, 15, 30], borders: [4, 10], rgb: [218, 218, 218],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_scrollbar_vertical_bg",
        frame_uuid: "5fe5dcaa-b513-4dc5-a166-573627b3a159", texture_uuid: "617323dd-11f4-4dd3-8eec-0caf6b3b45b9",
        size: [15, 30], rect: [0, 0, 15, 30], borders: [4, 10], rgb: [145, 145, 145],
        shape: Shape::RoundedBox { radius: 7.0 },
    },
    InternalImage {
        name: "default_sprite",
        frame_uuid: "8cdb44ac-a3f6-449f-b354-7cd48cf84061", texture_uuid: "6e056173-d285-473c-b206-40a7fff5386e",
        size: [40, 40], rect: [0, 2, 40, 36], borders: [0, 0], rgb: [100, 100, 100],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_sprite_splash",
        frame_uuid: "a23235d1-15db-4b95-8439-a2e005bfff91", texture_uuid: "0275e94c-56a7-410f-bd1a-fc7483f7d14a",
        size: [2, 2], rect: [0, 0, 2, 2], borders: [0, 0], rgb: [255, 255, 255],
        shape: Shape::RoundedBox { radius: 0.5 },
    },
    InternalImage {
        name: "default_toggle_checkmark",
        frame_uuid: "90004ad6-2f6d-40e1-93ef-b714375c6f06", texture_uuid: "73a0903d-d80e-4e3c-aa67-f999543c08f5",
        size: [28, 28], rect: [4, 5, 20, 18], borders: [0, 0], rgb: [1, 255, 37],
        shape: Shape::CheckMark,
    },
    InternalImage {
        name: "default_toggle_disabled",
        frame_uuid: "7168db62-0edc-42e5-be5d-682cf6c4a165", texture_uuid: "c25b9d50-c8fc-4d27-beeb-6e7c1f2e5c0f",
        size: [28, 28], rect: [0, 0, 28, 28], borders: [0, 0], rgb: [64, 64, 66],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_toggle_normal",
        frame_uuid: "6827ca32-0107-4552-bab2-dfb31799bb44", texture_uuid: "d29077ba-1627-4a72-9579-7b56a235340c",
        size: [28, 28], rect: [0, 0, 28, 28], borders: [0, 0], rgb: [123, 123, 123],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
    InternalImage {
        name: "default_toggle_pressed",
        frame_uuid: "7d4ffd94-42d6-4045-9db7-a744229adfc4", texture_uuid: "b181c1e4-0a72-4a91-bfb0-ae6f36ca60bd",
        size: [28, 28], rect: [0, 0, 28, 28], borders: [0, 0], rgb: [117, 117, 117],
        shape: Shape::RoundedBox { radius: 4.0 },
    },
];

const PARTICLES_UUID: &str = "b2687ac4-099e-403c-a192-ff477686f4f5";
const PARTICLES_PLIST: &str = "<plist><dict>
<key>maxParticles</key><integer>150</integer><key>duration</key><real>-1</real>
<key>particleLifespan</key><real>0.6</real><key>angleVariance</key><real>180</real><key>speed</key><real>90</real>
<key>startParticleSize</key><real>40</real><key>finishParticleSize</key><real>10</real>
<key>startColorRed</key><real>1</real><key>startColorGreen</key><real>0.6</real>
<key>startColorBlue</key><real>0.3</real><key>startColorAlpha</key><real>0.6</real>
<key>blendFuncSource</key><integer>770</integer><key>blendFuncDestination</key><integer>1</integer>
</dict></plist>";

pub(in crate::creator) fn internal_assets() -> &'static [AssetInfo] {
    static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| IMAGES.iter().map(InternalImage::to_png).collect());
    static ASSETS: LazyLock<Vec<AssetInfo>> = LazyLock::new(|| {
        let images = IMAGES.iter().zip(&*FILES).filter_map(|(image, file)| image.texture_and_frame(file));
        let texture = json!({ "__uuid__": IMAGES[0].texture_uuid });
        let document = json!({ "__type__": "cc.ParticleAsset", "_native": ".plist", "texture": texture });
        let particles = internal_asset(PARTICLES_UUID, "atom.plist", document, PARTICLES_PLIST.as_bytes());
        images.flatten().chain(particles).collect()
    });
    &ASSETS
}

fn internal_asset(uuid: &str, name: &str, document: serde_json::Value, file: &'static [u8]) -> Option<AssetInfo> {
    let path = format!("internal/{name}");
    let mut asset = AssetInfo::new(Uuid::parse(uuid)?, "", path.clone().into(), Ok(document));
    asset.set_path(&path);
    Some(AssetInfo { is_internal: true, native: Some(Location::embedded(path.into(), file)), ..asset })
}

impl InternalImage {
    fn texture_and_frame(&self, file: &'static [u8]) -> Option<[AssetInfo; 2]> {
        let document = json!({ "__type__": "cc.Texture2D", "content": "0" });
        let texture = internal_asset(self.texture_uuid, &format!("{}.png", self.name), document, file)?;
        let rect = self.rect();
        let source_size = Vec2::from(self.size.map(f32::from));
        let offset = vec2(rect.center().x - source_size.x / 2.0, source_size.y / 2.0 - rect.center().y);
        let borders = [0, 1, 0, 1].map(|axis| self.borders[axis].into());
        let shape = FrameShape { offset, source_size, borders, ..FrameShape::new(rect) };
        let document = frame_document(self.name, texture.uuid, &shape);
        let mut frame = AssetInfo::new(Uuid::parse(self.frame_uuid)?, "", texture.file.clone(), Ok(document));
        frame.set_parent_asset(&texture);
        Some([texture, AssetInfo { is_internal: true, ..frame }])
    }

    fn rect(&self) -> Rect {
        let [x, y, width, height] = self.rect.map(f32::from);
        Rect::new(x, y, width, height)
    }

    fn to_png(&self) -> Vec<u8> {
        let rect = self.rect();
        let [r, g, b] = self.rgb;
        let length = |offset: Vec2| offset.x.hypot(offset.y);
        let image = Image::from_fn(self.size[0].into(), self.size[1].into(), |x, y| {
            let offset = vec2(x as f32 + 0.5, y as f32 + 0.5) - rect.center();
            // Each shape is a distance field, which clamping turns into antialiased coverage.
            let coverage = match self.shape {
                Shape::RoundedBox { radius } => {
                    let outside = offset.zip(rect.size(), |along, side| (along.abs() - side / 2.0 + radius).max(0.0));
                    radius + 0.5 - length(outside)
                }
                Shape::Glow => 1.1 - 2.2 * length(offset) / rect.width,
                Shape::CheckMark => 2.5 - (offset.y - 6.0 + (offset.x + 3.0).abs()).abs() * 0.7,
            };
            Color::rgb8(r, g, b).with_alpha(coverage.clamp(0.0, 1.0))
        });
        image.encode(image::ImageFormat::Png).unwrap_or_default()
    }
}
