//! A small skeleton with a part of each kind, as a `.skel` file in the layout of each version.
//!
//! A version is written as 38 for 3.8.

pub const SKEL_VERSIONS: [u8; 9] = [34, 35, 36, 37, 38, 40, 41, 42, 43];
pub const ATLAS: &str = "page.png\nsize: 4,4\ntile\nbounds: 0,0,4,4\n";

const STRINGS: [&str; 4] = ["tile", "rail", "step", "gold"];
pub const TRIANGLE: [f32; 6] = [0.0, 0.0, 9.0, 0.0, 0.0, 9.0];
pub const PATH: [f32; 12] = [0.0, -2.0, 0.0, 0.0, 0.0, 2.0, 5.0, 2.0, 5.0, 0.0, 5.0, -2.0];
pub const PATH_LENGTHS: [f32; 2] = [8.0, 16.0];

/// A `.skel` file whose animation "all" turns the bone "aim" by 90 degrees in a second.
pub fn full_skel(version: u8) -> Vec<u8> {
    Skel { bytes: Vec::new(), version, has_extras: false }.write()
}

/// The file of `full_skel`, with the nonessential data.
pub fn full_skel_with_extras(version: u8) -> Vec<u8> {
    Skel { bytes: Vec::new(), version, has_extras: true }.write()
}

struct Skel {
    bytes: Vec<u8>,
    version: u8,
    has_extras: bool,
}

impl Skel {
    fn write(mut self) -> Vec<u8> {
        self.header();
        self.bones_and_slots();
        match self.version {
            43 => self.constraints_of_4_3(),
            42 => self.constraints_of_4_2(),
            _ => self.constraints(),
        }
        if self.version >= 42 {
            self.packed_skins();
        } else {
            self.skins();
        }
        self.put(&[1]).name("step").put(&[0]).floats(&[0.0]).put(&[0]).since(37, &[0]);
        self.put(&[1 + u8::from(self.version >= 43)]);
        self.animation();
        if self.version >= 43 {
            self.animation_of_slider();
        }
        self.bytes
    }

    fn header(&mut self) {
        let version = self.version;
        _ = if version >= 40 { self.put(&[9; 8]) } else { self.text("hash") };
        self.text(&format!("{}.{}.9", version / 10, version % 10)).floats(&[100.0; 2]);
        self.floats_since(38, &[100.0; 2]).floats_since(42, &[100.0]);
        self.bytes.push(self.has_extras.into());
        if self.has_extras {
            self.floats_since(35, &[30.0]).text("images").since(37, &[2, b'a']);
        }
        if version >= 38 {
            self.put(&[4]).text(STRINGS[0]).text(STRINGS[1]).text(STRINGS[2]).text(STRINGS[3]);
        }
    }

    fn bones_and_slots(&mut self) {
        self.put(&[4]);
        for (name, parent) in [("root", &[][..]), ("arm", &[0]), ("hand", &[1]), ("aim", &[0])] {
            self.text(name).put(parent).floats(&[0.0, 3.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
            match self.version {
                34 => self.floats(&[5.0]).put(&[1, 1]),
                43 => self.put(&[0]).floats(&[5.0]),
                _ => self.floats(&[5.0]).put(&[0]),
            };
            self.since(38, &[0]).extras(0, 4).extras(42, 2).extras(43, 8);
        }
        self.put(&[4]);
        for (name, key) in [("cut", "rail"), ("s", "tile"), ("cloth", "tile"), ("rail", "rail")] {
            self.text(name).put(&[1]).put(&[255; 4]).since(36, &[255; 4]).shared(key).put(&[0]).extras(42, 1);
        }
    }

    fn constraints(&mut self) {
        self.put(&[1]).text("reach").since(35, &[0]).since(38, &[0]).put(&[2, 1, 2, 3]);
        self.floats(&[1.0]).floats_since(38, &[1.0]).put(&[255]).since(37, &[0, 1, 0]);
        self.put(&[1]).text("copy").since(35, &[1]).since(38, &[0]).put(&[1, 2, 3]).since(36, &[0, 0]);
        self.floats(&[0.5; 10]).floats_since(40, &[0.5; 2]);
        self.put(&[1]).text("ride").since(35, &[2]).since(38, &[0]).put(&[1, 2, 3, 1, 0, 2]);
        self.floats(&[0.5; 5]).floats_since(40, &[0.5]);
    }

    fn constraints_of_4_2(&mut self) {
        self.put(&[1]).text("reach").put(&[0, 2, 1, 2, 3, 0b1010_1000]).floats(&[1.0]);
        self.put(&[1]).text("copy").put(&[1, 1, 2, 3, 0b1111_1000]).floats(&[0.5; 5]).put(&[127]).floats(&[0.5; 7]);
        self.put(&[1]).text("ride").put(&[2, 0, 1, 2, 3, 0b1001_0001]).floats(&[0.5; 6]);
        self.put(&[1]).text("sway").put(&[3, 2, 0b1010]).floats(&[1.0; 2]).put(&[60]).floats(&[0.5; 5]).put(&[0]);
    }

    fn constraints_of_4_3(&mut self) {
        self.put(&[5]).text("reach").put(&[0, 2, 1, 2, 3, 0b1011_0110, 2]).floats(&[1.0]);
        self.text("copy").put(&[2, 1, 2, 3, 0b11_0000, 1]).floats(&[1.0]).put(&[1, 2]).floats(&[2.0, 9.0, 3.0]);
        self.put(&[0b10]).floats(&[0.5]).put(&[0b100]).floats(&[0.5]);
        self.text("ride").put(&[1, 1, 2, 3, 0b1010_0010]).floats(&[0.5; 6]);
        self.text("sway").put(&[3, 2, 0b1_1010]).floats(&[1.0, 1.0, -2.5]).put(&[60]).floats(&[0.5; 5]).put(&[0]);
        self.text("knob").put(&[4, 0b1111_0000]).floats(&[0.5]).put(&[3]).floats(&[1.0]).put(&[1]).floats(&[0.1, 0.2]);
    }

    /// The skin "gold" has a linked mesh.
    fn skins(&mut self) {
        let no_sequence = &[0][..usize::from(self.version == 41)];
        let clipping_or_box: &[u8] = if self.version >= 36 { &[6, 2] } else { &[1] };
        self.put(&[4, 0, 1]).shared("rail").put(&[0]).put(clipping_or_box).put(&[3, 0]).floats(&TRIANGLE).extras(0, 4);
        self.put(&[1, 1]).shared("tile").put(&[0, 0, 0]).floats(&[0.0; 3]).floats(&[1.0; 4]);
        self.put(&[255; 4]).put(no_sequence);
        self.put(&[2, 1]).shared("tile").put(&[0, 2, 0, 255, 255, 255, 255, 3]).floats(&[0.5; 6]);
        self.put(&[3, 0, 0, 0, 1, 0, 2, 1]).weighted_triangle().put(&[3]).put(no_sequence).extras(0, 11);
        self.put(&[3, 1]).shared("rail").put(&[0, 4, 1, 1, 6, 0]).floats(&PATH).floats(&PATH_LENGTHS).extras(0, 4);

        self.put(&[1]).shared("gold").since(38, &[0; 4]).put(&[1, 2, 1]).shared("tile");
        self.put(&[0, 3, 0, 255, 0, 0, 255, 0]).shared("tile").put(&[1]).put(no_sequence).extras(0, 8);
    }

    fn packed_skins(&mut self) {
        self.put(&[4, 0, 1]).shared("rail").put(&[6, 2, 3]).floats(&TRIANGLE).extras(0, 4);
        self.put(&[1, 1]).shared("tile").put(&[0]).floats(&[0.0; 2]).floats(&[1.0; 4]);
        self.put(&[2, 1]).shared("tile").put(&[0b1000_0010, 3, 3]).since(43, &[6]).weighted_triangle();
        self.floats(&[0.5; 6]).put(&[0, 1, 2]).since(43, &[0]).extras(0, 10);
        self.put(&[3, 1]).shared("rail").put(&[0b11_0100, 6]).floats(&PATH).floats(&PATH_LENGTHS).extras(0, 4);

        let no_bones_or_constraints = &[0; 5][..if self.version >= 43 { 2 } else { 5 }];
        self.put(&[1]).text("gold").extras(0, 4).put(no_bones_or_constraints).put(&[1, 2, 1]).shared("tile");
        self.put(&[0b1010_0011, 255, 0, 0, 255]).since(43, &[2]).put(&[0]).shared("tile").extras(0, 8);
    }

    fn weighted_triangle(&mut self) -> &mut Self {
        for corner in TRIANGLE.chunks(2) {
            self.put(&[1, 2]).floats(corner).floats(&[1.0]);
        }
        self
    }

    fn animation(&mut self) {
        // In 4.3 a constraint is counted among those of all kinds.
        let [copy, ride, sway] = if self.version >= 43 { [1, 2, 3] } else { [0; 3] };
        self.text("all").since(40, &[9]);
        self.put(&[1, 1, 2, 0, 1]).floats(&[0.5]).shared("tile").put(&[1]).one_key().put(&[204; 4]);
        self.put(&[1, 3, 1, 0, 2]).since(40, &[1]).floats(&[0.0, 0.0]);
        if self.version >= 40 {
            self.floats(&[1.0, 90.0]).put(&[2]).floats(&[0.25, 22.5, 0.75, 67.5]);
        } else {
            self.put(&[2]).floats(&[0.25, 0.25, 0.75, 0.75]).floats(&[1.0, 90.0]);
        }
        if self.version >= 42 {
            self.put(&[1, 0, 1, 0, 0b1011]).floats(&[0.0, 0.5]);
        } else {
            self.put(&[1, 0]).one_key().floats(&[0.5]).floats_since(38, &[0.0]).put(&[1]).since(37, &[0, 0]);
        }
        self.put(&[1, copy]).one_key().floats(&[0.25; 4]).floats_since(40, &[0.25; 2]);
        self.put(&[1, ride, 1, 0]).one_key().floats(&[0.25]);
        if self.version >= 42 {
            self.put(&[1, sway + 1, 1, 5]).one_key().floats(&[3.0]);
        }
        if self.version >= 43 {
            self.put(&[1, 4, 1, 1]).one_key().floats(&[0.75]);
        }
        self.put(&[1, 0, 1, 2, 1]).shared("tile").since(41, &[0]).one_key().put(&[1, 2]).floats(&[3.0]);
        self.put(&[1]).floats(&[0.3]).put(&[1, 1, 1]);
        if self.version >= 43 {
            self.put(&[1, 2, 1, 3, 1]).floats(&[0.4]).put(&[1, 0, 1]);
        }
        self.put(&[1]).floats(&[0.1]).put(&[0, 14]).floats(&[0.0]).put(&[0]).extras(43, 4);
    }

    /// With the end of the file, which gives it to the slider.
    fn animation_of_slider(&mut self) {
        self.text("lift").put(&[1, 0, 1, 1, 1, 3, 2, 0]).floats(&[0.0, 0.0, 1.0, 8.0]).put(&[0]);
        self.put(&[0; 9]).extras(43, 4).put(&[1]);
    }

    /// The start of a timeline with curves whose one key is at time 0.
    fn one_key(&mut self) -> &mut Self {
        self.put(&[1]).since(40, &[0]).floats(&[0.0])
    }

    fn put(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn since(&mut self, version: u8, bytes: &[u8]) -> &mut Self {
        if self.version >= version { self.put(bytes) } else { self }
    }

    /// Nonessential bytes. Each is 1, which is also an empty string and the count of a list of one.
    fn extras(&mut self, version: u8, count: usize) -> &mut Self {
        if self.has_extras { self.since(version, &vec![1; count]) } else { self }
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.put(&[text.len() as u8 + 1]).put(text.as_bytes())
    }

    /// One of `STRINGS`.
    fn shared(&mut self, text: &str) -> &mut Self {
        let index = STRINGS.iter().position(|&own| own == text).unwrap();
        if self.version >= 38 { self.put(&[index as u8 + 1]) } else { self.text(text) }
    }

    fn name(&mut self, text: &str) -> &mut Self {
        if self.version >= 42 { self.text(text) } else { self.shared(text) }
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
        self
    }

    fn floats_since(&mut self, version: u8, numbers: &[f32]) -> &mut Self {
        if self.version >= version { self.floats(numbers) } else { self }
    }
}
