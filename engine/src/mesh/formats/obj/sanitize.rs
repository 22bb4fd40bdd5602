//! The OBJ sanitiser: validates a file's geometry line by line, and feeds it to tobj in a form that it reads correctly.
//!
//! Every error must be found here, where its line is known. tobj must never fail on the sanitised text.
//! It parses the vertex data, and makes the vertices of the corners that `corners.rs` passes on.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use super::chunks::ChunkReader;
use super::clean_lines::{Attribute, AttributeCounts, CleanLine, CornerFormat, absolute_index, clean_line};
use super::corners::{Corner, CornerWelder, Faces};
use super::statements::{Statement, Statements, excerpt, without_comment};
use crate::base::{Error, ErrorKind, HAS_THREADS, Result};
use crate::mesh::formats::tokenizer::parse_decimal;
use crate::video::Topology;

/// The size from which sanitised text is handed to tobj as a chunk. A shorter file is parsed on a single thread.
///
/// This assumes that a chunk of this size makes the cost of sending it, or of starting a thread, negligible, and still
/// fits in a core's cache. To measure it again, change it and run `marshlight bench obj`.
const CHUNK_BYTES: usize = 1 << 17;

/// The size of a chunk that is borrowed from the file. It takes no memory, so it is larger, which lets the sanitiser
/// get far enough ahead to read the faces while tobj still reads the vertex data.
const BORROWED_BYTES: usize = 4 * CHUNK_BYTES;

/// How many chunks the sanitiser's thread may be ahead of tobj, which bounds the copied text to about 2 MiB.
///
/// This assumes that tobj is the slower of the two, so that the queue is seldom empty. To measure it again, change it
/// and run `marshlight bench obj`.
const MAX_QUEUED_CHUNKS: usize = 16;

/// tobj needs a colour for every vertex or for none. This value in the red channel marks a vertex that had none.
pub(super) const NO_COLOR: f32 = -1e9;
const NO_COLOR_TEXT: &str = " -1e9 0 0";

pub(super) struct ParsedObj {
    /// The vertices of each of `structure.runs`.
    pub(super) models: Vec<tobj::Model>,
    pub(super) structure: ObjStructure,
}

/// Everything that an OBJ file says besides its vertices.
#[derive(Default)]
pub(super) struct ObjStructure {
    /// The argument of each `mtllib` statement.
    pub(super) libraries: Vec<String>,
    pub(super) runs: Vec<FaceRun>,
    /// The faces of each of `runs`, which are not yet triangulated.
    pub(super) faces: Vec<Faces>,
    /// The unsupported kinds of element that the file has, such as curves.
    pub(super) unsupported: BTreeSet<&'static str>,
    /// Whether a vertex has a colour although the first had none. tobj was then given no colours.
    has_late_colors: bool,
}

/// Consecutive faces that agree in all of these fields. tobj makes one model of each run.
#[derive(Clone, Default)]
pub(super) struct FaceRun {
    /// Empty if objects are ignored.
    pub(super) object: Arc<str>,
    pub(super) group: Arc<str>,
    pub(super) material: Arc<str>,
    /// The smoothing group, or 0 for none.
    pub(super) smoothing: u32,
    /// Each line or point is kept as a triangle that repeats its last corner.
    pub(super) topology: Topology,
    /// tobj misaligns texture coordinates and normals if one model mixes corner formats.
    corner_format: CornerFormat,
}

/// What an `o` statement does.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Objects {
    /// Nothing, as in Irrlicht.
    #[default]
    Ignored,
    /// It starts a run, outside any group.
    Kept,
}

/// Parses an OBJ file's text. A file whose vertex colours start after its first vertex is parsed twice.
pub(super) fn parse_geometry(text: &str, objects: Objects) -> Result<ParsedObj> {
    let parsed = parse(text, objects, false)?;
    if !parsed.structure.has_late_colors {
        return Ok(parsed);
    }
    drop(parsed);
    parse(text, objects, true)
}

/// Sanitises and parses `text`. With `has_colors`, every position is given a colour.
///
/// A long text is sanitised on a second thread while tobj reads it. That assumes a free core, on which sanitising adds
/// nothing to the load time. To measure it again, always take the single-threaded branch and run
/// `marshlight bench obj`.
fn parse(text: &str, objects: Objects, has_colors: bool) -> Result<ParsedObj> {
    if text.len() < CHUNK_BYTES || !HAS_THREADS {
        let mut chunks = Vec::new();
        let structure = sanitize(text, objects, has_colors, |chunk| chunks.push(chunk))?;
        return Ok(ParsedObj { models: parse_with_tobj(chunks.into_iter())?, structure });
    }
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_CHUNKS);
    std::thread::scope(|scope| {
        // A send fails only if tobj has stopped reading, and then tobj has an error to report.
        let sanitizing = std::thread::Builder::new()
            .spawn_scoped(scope, move || sanitize(text, objects, has_colors, |chunk| _ = sender.send(chunk)))?;
        // The receiver must be dropped before the join, or the other thread could block for ever in a send.
        let models = parse_with_tobj(receiver.into_iter());
        let structure = sanitizing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(ParsedObj { models: models?, structure })
    })
}

fn parse_with_tobj<'a>(chunks: impl Iterator<Item = Cow<'a, str>>) -> Result<Vec<tobj::Model>> {
    let no_libraries = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let options =
        tobj::LoadOptions { triangulate: false, ignore_points: false, ignore_lines: false, ..tobj::GPU_LOAD_OPTIONS };
    let parsed = tobj::load_obj_buf(&mut ChunkReader::new(chunks), &options, no_libraries);
    parsed.map(|(models, _)| models).map_err(|error| Error::new(ErrorKind::Malformed, error))
}

/// Sanitises `text`, and passes the result to `emit` in chunks. Long stretches of clean lines are borrowed, not copied.
fn sanitize<'a>(
    text: &'a str,
    objects: Objects,
    has_colors: bool,
    mut emit: impl FnMut(Cow<'a, str>),
) -> Result<ObjStructure> {
    let mut sanitizer = Sanitizer { starts_run: true, objects, has_colors, ..Sanitizer::default() };
    let mut statements = Statements::new(text);
    let mut send = |chunk: Cow<'a, str>| {
        if !chunk.is_empty() {
            emit(chunk);
        }
    };
    loop {
        let vertex_data = sanitizer.take_clean_vertex_data(&mut statements);
        if vertex_data.len() >= CHUNK_BYTES {
            send(std::mem::take(&mut sanitizer.output).into());
            send(vertex_data.into());
            continue;
        }
        sanitizer.output.push_str(vertex_data);
        if !sanitizer.take_clean_faces(&mut statements) {
            let Some(statement) = statements.next() else { break };
            sanitizer.add_statement(&statement).map_err(|cause| statement.error(cause))?;
        }
        if sanitizer.output.len() >= CHUNK_BYTES {
            send(std::mem::take(&mut sanitizer.output).into());
        }
    }
    sanitizer.finish_run();
    send(sanitizer.output.into());
    Ok(sanitizer.structure)
}

#[derive(Default)]
struct Sanitizer {
    /// The sanitised text that has not been sent yet.
    output: String,
    structure: ObjStructure,
    objects: Objects,
    /// The current object, group, material, smoothing group and corner format.
    run: FaceRun,
    /// Whether the next face starts a new run.
    starts_run: bool,
    /// Whether tobj is given a colour after every position.
    has_colors: bool,
    counts: AttributeCounts,
    welder: CornerWelder,
    /// The corners of the face that is being read.
    corners: Vec<Corner>,
}

impl Sanitizer {
    /// Consumes and returns clean lines of vertex data, up to about `BORROWED_BYTES` of them.
    fn take_clean_vertex_data<'a>(&mut self, statements: &mut Statements<'a>) -> &'a str {
        let all = statements.rest().as_bytes();
        let mut rest = all;
        let mut lines = 0;
        while all.len() - rest.len() < BORROWED_BYTES
            && rest.starts_with(b"v")
            && let Some((CleanLine::VertexData(attribute), after)) =
                clean_line(rest, &self.counts, self.has_colors, &mut self.corners)
        {
            self.counts[attribute as usize] += 1;
            rest = after;
            lines += 1;
        }
        statements.skip_lines(lines, all.len() - rest.len())
    }

    /// Consumes clean faces, up to about a chunk of them. Returns whether there were any.
    fn take_clean_faces(&mut self, statements: &mut Statements<'_>) -> bool {
        let all = statements.rest().as_bytes();
        let mut rest = all;
        let mut lines = 0;
        while all.len() - rest.len() < CHUNK_BYTES
            && let Some((CleanLine::Face(corner_format), after)) =
                clean_line(rest, &self.counts, self.has_colors, &mut self.corners)
        {
            self.enter_run(Topology::Triangles, corner_format);
            self.welder.add_face(&self.corners, &mut self.output);
            rest = after;
            lines += 1;
        }
        statements.skip_lines(lines, all.len() - rest.len());
        lines > 0
    }

    /// The slow path: validates one statement, and writes to `output` what tobj needs of it.
    fn add_statement(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        let (keyword, rest) = statement.keyword_and_rest();
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("f") {
            return self.add_face(without_comment(rest));
        }
        if let Some(attribute) = Attribute::ALL.into_iter().find(|&attribute| is(syntax_of(attribute).keyword)) {
            return self.add_vertex_data(attribute, rest);
        }
        if is("mtllib") {
            self.structure.libraries.push(rest.to_owned());
        } else if is("usemtl") {
            self.run.material = rest.into();
            self.starts_run = true;
        } else if is("g") {
            let name = without_comment(rest);
            self.run.group = if name.is_empty() { "default" } else { name }.into();
            self.starts_run = true;
        } else if is("o") && self.objects == Objects::Kept {
            self.run.object = without_comment(rest).into();
            self.run.group = Arc::default();
            self.starts_run = true;
        } else if is("s") {
            let group = without_comment(rest).parse().unwrap_or(rest.eq_ignore_ascii_case("on").into());
            // Smoothing only matters to faces that have no normals.
            self.starts_run |= group != self.run.smoothing && !self.run.corner_format.has_normal;
            self.run.smoothing = group;
        } else if is("l") {
            self.add_lines_or_points(Topology::Lines, without_comment(rest));
        } else if is("p") {
            self.add_lines_or_points(Topology::Points, without_comment(rest));
        } else if is("curv") || is("surf") {
            self.structure.unsupported.insert("free-form curves and surfaces");
        }
        Ok(())
    }

    /// Sanitises a `v`, `vt` or `vn` statement, whose arguments are `numbers`.
    fn add_vertex_data(&mut self, attribute: Attribute, numbers: &str) -> Result<(), String> {
        let Syntax { keyword, required_numbers, written_numbers, .. } = syntax_of(attribute);
        // Microsoft's C library spells NaN and infinity as `-1.#IND00`, `1.#INF00` and `-nan(ind)`.
        let numbers = if numbers.contains("1.#") { numbers } else { without_comment(numbers) };
        let mut words = numbers.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        self.output.push_str(keyword);
        for found in 0..written_numbers {
            let number = match words.next() {
                Some(word) if is_finite(word) => word,
                // Exporters write NaN or infinity for the normals and texture coordinates of degenerate triangles.
                Some(word) if keyword != "v" && is_nan_or_infinity(word) => "0",
                Some(word) => return Err(format!("`{keyword}` has {}, which is not a finite number", excerpt(word))),
                None if found >= required_numbers => "0",
                None => return Err(format!("`{keyword}` has {found} of the {required_numbers} numbers that it needs")),
            };
            self.write_number(number);
        }
        if keyword == "v" {
            self.add_color([words.next(), words.next(), words.next()])?;
        }
        self.output.push('\n');
        self.counts[attribute as usize] += 1;
        Ok(())
    }

    /// Sanitises the three words after a position, which are a vertex colour if all are there. A single word is the
    /// weight `w`, which only curves use.
    fn add_color(&mut self, words: [Option<&str>; 3]) -> Result<(), String> {
        let [Some(red), Some(green), Some(blue)] = words else {
            if self.has_colors {
                self.output.push_str(NO_COLOR_TEXT);
            }
            return Ok(());
        };
        let channels = [red, green, blue];
        if let Some(word) = channels.into_iter().find(|word| !is_finite(word) && !is_nan_or_infinity(word)) {
            return Err(format!("`v` has the colour {}, which is not a number", excerpt(word)));
        }
        self.has_colors |= self.counts[Attribute::Position as usize] == 0;
        if self.has_colors {
            for channel in channels {
                self.write_number(if is_finite(channel) { channel } else { "0" });
            }
        } else {
            self.structure.has_late_colors = true;
        }
        Ok(())
    }

    /// Writes a space and `number`, with a decimal point in place of a decimal comma.
    fn write_number(&mut self, number: &str) {
        match number.split_once(',') {
            Some((whole, fraction)) => self.output.extend([" ", whole, ".", fraction]),
            None => self.output.extend([" ", number]),
        }
    }

    /// Sanitises an `f` statement. An index is kept only if every corner of the face has one.
    fn add_face(&mut self, corners: &str) -> Result<(), String> {
        self.corners.clear();
        let mut common_format = CornerFormat { has_uv: true, has_normal: true };
        for corner in corners.split_ascii_whitespace() {
            let corner = self.read_corner(corner)?;
            common_format.has_uv &= CornerFormat::of(corner).has_uv;
            common_format.has_normal &= CornerFormat::of(corner).has_normal;
            self.corners.push(corner);
        }
        if self.corners.len() < 3 {
            return Err(format!("a face has {} of the 3 corners that it needs", self.corners.len()));
        }
        for [_, uv, normal] in &mut self.corners {
            *uv *= u32::from(common_format.has_uv);
            *normal *= u32::from(common_format.has_normal);
        }
        self.enter_run(Topology::Triangles, common_format);
        self.welder.add_face(&self.corners, &mut self.output);
        Ok(())
    }

    /// Sanitises an `l` statement, which is a chain of lines, or a `p` statement. Only positions are kept. Exporters leave
    /// stray ones in files whose faces are sound, so a broken one is left out and is no error.
    fn add_lines_or_points(&mut self, topology: Topology, corners: &str) {
        let positions = corners.split_ascii_whitespace().filter_map(|corner| corner.split('/').next());
        let Ok(positions) = positions.map(|position| self.read_corner(position)).collect::<Result<Vec<_>, _>>() else {
            self.structure.unsupported.insert("lines or points whose vertices are not there");
            return;
        };
        for ends in positions.windows(if topology == Topology::Lines { 2 } else { 1 }) {
            self.enter_run(topology, CornerFormat { has_uv: false, has_normal: false });
            let last = ends[ends.len() - 1];
            self.welder.add_face(&[ends[0], last, last], &mut self.output);
        }
    }

    fn continues_run(&self, topology: Topology, corner_format: CornerFormat) -> bool {
        !self.starts_run && topology == self.run.topology && corner_format == self.run.corner_format
    }

    /// Starts a new run, unless the next element belongs to the current one.
    fn enter_run(&mut self, topology: Topology, corner_format: CornerFormat) {
        if !self.continues_run(topology, corner_format) {
            self.finish_run();
            self.starts_run = false;
            self.run.topology = topology;
            self.run.corner_format = corner_format;
            self.structure.runs.push(self.run.clone());
            // A `g` statement makes tobj start a new model.
            self.output.push_str("g\n");
        }
    }

    fn finish_run(&mut self) {
        if !self.structure.runs.is_empty() {
            self.structure.faces.push(self.welder.finish_run(&mut self.output));
        }
    }

    /// Reads a corner, and checks that its indices are well formed and in range.
    fn read_corner(&self, corner: &str) -> Result<Corner, String> {
        let mut indices = Corner::default();
        let malformed = || format!("a face has the corner {}, which is not v, v/vt, v//vn or v/vt/vn", excerpt(corner));
        for (attribute, digits) in corner.as_bytes().split(|&byte| byte == b'/').enumerate() {
            let count = *self.counts.get(attribute).ok_or_else(malformed)?;
            if attribute > 0 && digits.is_empty() {
                continue;
            }
            let magnitude = parse_magnitude(digits).ok_or_else(malformed)?;
            // Some exporters index a list that they never wrote, or write 0 for "none".
            if attribute == 0 || (count > 0 && magnitude > 0) {
                indices[attribute] = absolute_index(magnitude, digits.starts_with(b"-"), count).ok_or_else(|| {
                    let index = String::from_utf8_lossy(digits);
                    let what = syntax_of(Attribute::ALL[attribute]).name;
                    format!("a face uses {what} {index}, but only {count} come before it")
                })?;
            }
        }
        Ok(indices)
    }
}

/// The statement that defines an item of one attribute.
struct Syntax {
    keyword: &'static str,
    /// What errors call an item.
    name: &'static str,
    /// The fewest numbers that a file may give.
    required_numbers: usize,
    /// The numbers that tobj is given. Missing ones are written as 0.
    written_numbers: usize,
}

fn syntax_of(attribute: Attribute) -> Syntax {
    match attribute {
        Attribute::Position => Syntax { keyword: "v", name: "vertex", required_numbers: 3, written_numbers: 3 },
        Attribute::Uv => Syntax { keyword: "vt", name: "texture coordinate", required_numbers: 1, written_numbers: 2 },
        Attribute::Normal => Syntax { keyword: "vn", name: "normal", required_numbers: 3, written_numbers: 3 },
    }
}

fn is_finite(word: &str) -> bool {
    parse_decimal(word).is_some_and(f32::is_finite)
}

/// Whether `word`, which is known not to be a finite number, is a spelling of NaN or infinity.
fn is_nan_or_infinity(word: &str) -> bool {
    word.parse::<f32>().is_ok() || word.contains("1.#") || word.contains("nan(")
}

/// Parses the absolute value of an index, which may have a sign.
fn parse_magnitude(index: &[u8]) -> Option<usize> {
    /// More digits could overflow a 32-bit `usize`.
    const MAX_DIGITS: usize = 9;
    let digits = index.strip_prefix(b"-").or(index.strip_prefix(b"+")).unwrap_or(index);
    if !(1..=MAX_DIGITS).contains(&digits.len()) {
        return None;
    }
    digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + usize::from(digit - b'0')))
}
