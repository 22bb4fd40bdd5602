//! A small `.skel` file with a part of each kind, in the layout of each version.

struct Skel {
    bytes: Vec<u8>,
    /// As 38 for 3.8.
    version: u8,
}

const TILE: u8 = 1;
const RAIL: u8 = 2;

/// Its one animation, "all", turns the bone "aim" by 90 degrees in a second.
pub fn full_skel(version: u8) -> Vec<u8> {
    let mut skel = Skel { bytes: Vec::new(), version };
    let packs = version >= 42;
    _ = if version >= 40 { skel.put(&[9; 8]) } else { skel.text("hash") };
    skel.text(&format!("{}.{}.1", version / 10, version % 10)).floats(&[100.0; 5][..4 + usize::from(packs)]);
    skel.put(&[0, 2]).text("tile").text("rail").put(&[4]);
    for (name, parent) in [("root", &[][..]), ("arm", &[0]), ("hand", &[1]), ("aim", &[0])] {
        skel.text(name).put(parent).floats(&[0.0, 3.0, 1.0, 1.0, 1.0, 0.0, 0.0, 5.0]).put(&[0, 0]);
    }
    skel.put(&[4]);
    for (name, key) in [("cut", RAIL), ("s", TILE), ("cloth", TILE), ("rail", RAIL)] {
        skel.text(name).put(&[1]).put(&[255; 8]).put(&[key, 0]);
    }
    if packs {
        skel.packed_constraints_and_skin();
    } else {
        skel.constraints_and_skin();
    }
    // No more skins, and one event.
    skel.put(&[0, 1]);
    _ = if packs { skel.text("step") } else { skel.put(&[TILE]) };
    skel.put(&[0]).floats(&[0.0]).put(&[0, 0]);
    skel.animation();
    skel.bytes
}

const TRIANGLE: [f32; 6] = [0.0, 0.0, 9.0, 0.0, 0.0, 9.0];
const PATH: [f32; 14] = [0.0, -2.0, 0.0, 0.0, 0.0, 2.0, 5.0, 2.0, 5.0, 0.0, 5.0, -2.0, 8.0, 16.0];

impl Skel {
    fn constraints_and_skin(&mut self) {
        let (axes, no_sequence) = (usize::from(self.version >= 40), &[0][..usize::from(self.version == 41)]);
        self.put(&[1]).text("reach").put(&[0, 0, 2, 1, 2, 3]).floats(&[1.0, 1.0]).put(&[1, 0, 1, 0]);
        self.put(&[1]).text("copy").put(&[1, 0, 1, 2, 3, 0, 0]).floats(&[0.5; 12][..10 + 2 * axes]);
        self.put(&[1]).text("ride").put(&[2, 0, 1, 2, 3, 1, 0, 2]).floats(&[0.5; 6][..5 + axes]);
        self.put(&[4, 0, 1, RAIL, 0, 6, 2, 3, 0]).floats(&TRIANGLE);
        self.put(&[1, 1, TILE, 0, 0, 0]).floats(&[1.0; 7]).put(&[255; 4]).put(no_sequence);
        self.put(&[2, 1, TILE, 0, 2, 0, 255, 255, 255, 255, 3]).floats(&[0.5; 6]).put(&[3, 0, 0, 0, 1, 0, 2, 0]);
        self.floats(&TRIANGLE).put(&[3]).put(no_sequence);
        self.put(&[3, 1, RAIL, 0, 4, 1, 1, 6, 0]).floats(&PATH);
    }

    fn packed_constraints_and_skin(&mut self) {
        self.put(&[1]).text("reach").put(&[0, 2, 1, 2, 3, 0b1010_1010]).floats(&[1.0]);
        self.put(&[1]).text("copy").put(&[1, 1, 2, 3, 0, 0b110]).floats(&[0.5; 2]);
        self.put(&[1]).text("ride").put(&[2, 0, 1, 2, 3, 0b1_0001]).floats(&[0.5; 5]);
        self.put(&[1]).text("sway").put(&[3, 2, 0b1010]).floats(&[1.0; 2]).put(&[60]).floats(&[0.5; 5]).put(&[0]);
        self.put(&[4, 0, 1, RAIL, 6, 2, 3]).floats(&TRIANGLE);
        self.put(&[1, 1, TILE, 0]).floats(&[1.0; 6]);
        self.put(&[2, 1, TILE, 2, 3, 3]).floats(&TRIANGLE).floats(&[0.5; 6]).put(&[0, 1, 2]);
        self.put(&[3, 1, RAIL, 0b11_0100, 6]).floats(&PATH);
    }

    fn animation(&mut self) {
        let (is_4, packs) = (usize::from(self.version >= 40), self.version >= 42);
        self.put(&[1]).text("all").put(&[9][..is_4]);
        self.put(&[1, 1, 2, 0, 1]).floats(&[0.5]).put(&[TILE, 1]).one_key().put(&[200; 4]);
        self.put(&[1, 3, 1, 0, 2]).put(&[1][..is_4]).floats(&[0.0, 0.0]);
        _ = match is_4 {
            0 => self.put(&[2]).floats(&[0.25, 0.25, 0.75, 0.75]).floats(&[1.0, 90.0]),
            _ => self.floats(&[1.0, 90.0]).put(&[2]).floats(&[0.25, 22.5, 0.75, 67.5]),
        };
        self.put(&[1, 0]);
        _ = if packs { self.put(&[1, 0, 1]).floats(&[0.0]) } else { self.one_key().floats(&[1.0; 2]).put(&[1, 0, 0]) };
        self.put(&[1, 0]).one_key().floats(&[0.5; 6][..4 + 2 * is_4]);
        self.put(&[1, 0, 1, 0]).one_key().floats(&[0.5]);
        if packs {
            self.put(&[1, 1, 1, 5]).one_key().floats(&[3.0]);
        }
        self.put(&[1, 0, 1, 2, 1, TILE]);
        if self.version >= 41 {
            self.put(&[0]);
        }
        self.one_key().put(&[1, 2]).floats(&[3.0]);
        self.put(&[1]).floats(&[0.3]).put(&[1, 1, 1]);
        self.put(&[1]).floats(&[0.1]).put(&[0, 0]).floats(&[0.0]).put(&[0]);
    }

    /// The start of a timeline with curves whose one key is at time 0.
    fn one_key(&mut self) -> &mut Self {
        let counts = &[1, 0][..1 + usize::from(self.version >= 40)];
        self.put(counts).floats(&[0.0])
    }

    fn put(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.put(&[text.len() as u8 + 1]).put(text.as_bytes())
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
        self
    }
}
