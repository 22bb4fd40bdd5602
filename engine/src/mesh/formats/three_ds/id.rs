//! The ids of the 3DS chunks that the parser reads.

// Values, which many chunks contain.
pub(super) const FLOAT_COLOR: u16 = 0x0010;
pub(super) const BYTE_COLOR: u16 = 0x0011;
pub(super) const LINEAR_BYTE_COLOR: u16 = 0x0012;
pub(super) const LINEAR_FLOAT_COLOR: u16 = 0x0013;
pub(super) const INT_PERCENTAGE: u16 = 0x0030;
pub(super) const FLOAT_PERCENTAGE: u16 = 0x0031;

// The editor section, its objects, and the root chunk.
pub(super) const EDITOR: u16 = 0x3D3D;
pub(super) const OBJECT: u16 = 0x4000;
pub(super) const MESH: u16 = 0x4100;
pub(super) const POSITIONS: u16 = 0x4110;
pub(super) const FACES: u16 = 0x4120;
pub(super) const FACE_MATERIAL: u16 = 0x4130;
pub(super) const UVS: u16 = 0x4140;
pub(super) const SMOOTHING_GROUPS: u16 = 0x4150;
pub(super) const MESH_MATRIX: u16 = 0x4160;
pub(super) const LIGHT: u16 = 0x4600;
pub(super) const MAIN: u16 = 0x4D4D;

// Materials and their texture maps.
pub(super) const NAME: u16 = 0xA000;
pub(super) const AMBIENT: u16 = 0xA010;
pub(super) const DIFFUSE: u16 = 0xA020;
pub(super) const SPECULAR: u16 = 0xA030;
pub(super) const SHININESS: u16 = 0xA040;
pub(super) const SHININESS_STRENGTH: u16 = 0xA041;
pub(super) const TRANSPARENCY: u16 = 0xA050;
pub(super) const TWO_SIDED: u16 = 0xA081;
pub(super) const ADDITIVE: u16 = 0xA083;
pub(super) const SELF_ILLUMINATION: u16 = 0xA084;
pub(super) const WIREFRAME: u16 = 0xA085;
pub(super) const TEXTURE: u16 = 0xA200;
pub(super) const OPACITY_MAP: u16 = 0xA210;
pub(super) const BUMP_MAP: u16 = 0xA230;
pub(super) const PATH: u16 = 0xA300;
pub(super) const TILING: u16 = 0xA351;
pub(super) const U_SCALE: u16 = 0xA354;
pub(super) const V_SCALE: u16 = 0xA356;
pub(super) const U_OFFSET: u16 = 0xA358;
pub(super) const V_OFFSET: u16 = 0xA35A;
pub(super) const MAP_ANGLE: u16 = 0xA35C;
pub(super) const MATERIAL: u16 = 0xAFFF;

// The keyframer section and its nodes.
pub(super) const KEYFRAMER: u16 = 0xB000;
pub(super) const AMBIENT_NODE: u16 = 0xB001;
pub(super) const OBJECT_NODE: u16 = 0xB002;
pub(super) const SPOTLIGHT_NODE: u16 = 0xB007;
pub(super) const NODE_HEADER: u16 = 0xB010;
pub(super) const PIVOT: u16 = 0xB013;
pub(super) const POSITION_TRACK: u16 = 0xB020;
pub(super) const ROTATION_TRACK: u16 = 0xB021;
pub(super) const SCALE_TRACK: u16 = 0xB022;
pub(super) const MORPH_TRACK: u16 = 0xB026;
pub(super) const HIDE_TRACK: u16 = 0xB029;
pub(super) const NODE_ID: u16 = 0xB030;
