//! Checks an OBJ file's geometry, and feeds it to tobj in a form that tobj reads correctly.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::sync::{Arc, mpsc};

use super::clean::{CleanLine, clean_line};
use super::statements::{Statement, Statements, excerpt, without_comment};
use crate::base::{Error, ErrorKind, Result};

const CHUNK_BYTES: usize = 1 << 17;

/// What a file says besides its geometry.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) libraries: Vec<String>,
    /// tobj makes one model of each.
    pub(super) runs: Vec<Run>,
}

/// Consecutive faces that are alike in all of this.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub(super) group: Arc<str>,
    pub(super) material: Arc<str>,
    pub(super) smoothing: u32,
    /// Whether corners have texture coordinates, and normals. tobj misaligns them if one model mixes forms.
    form: [bool; 2],
}

/// For a long text, tidying runs on a thread of its own, a few chunks ahead of tobj.
pub(super) fn parse_geometry(text: &str) -> Result<(Vec<tobj::Model>, Outline)> {
    if text.len() < CHUNK_BYTES {
        let mut chunks = Vec::new();
        let outline = tidy(text, |chunk| chunks.push(chunk))?;
        return Ok((parse_tidy(chunks.into_iter())?, outline));
    }
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::scope(|scope| {
        // If tobj has stopped listening, it has an error of its own to report.
        let tidying = std::thread::Builder::new().spawn_scoped(scope, move || tidy(text, |it| _ = sender.send(it)))?;
        // This drops the receiver, or the other thread could wait for ever to send.
        let parsed = parse_tidy(receiver.into_iter());
        let outline = tidying.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok((parsed?, outline))
    })
}

fn parse_tidy<'a>(rest: impl Iterator<Item = Cow<'a, str>>) -> Result<Vec<tobj::Model>> {
    let no_libraries = |_: &_| Err(tobj::LoadError::OpenFileFailed);
    let mut chunks = Chunks { rest, chunk: Cow::default(), bytes_read: 0 };
    let parsed = tobj::load_obj_buf(&mut chunks, &tobj::GPU_LOAD_OPTIONS, no_libraries);
    parsed.map(|(models, _)| models).map_err(|error| Error::new(ErrorKind::Malformed, error))
}

fn tidy<'a>(text: &'a str, mut take: impl FnMut(Cow<'a, str>)) -> Result<Outline> {
    let (mut tidier, mut statements) = (Tidier { starts_run: true, ..Tidier::default() }, Statements::new(text));
    let mut send = |chunk: Cow<'a, str>| _ = (!chunk.is_empty()).then(|| take(chunk));
    loop {
        let clean = tidier.pass_clean_lines(&mut statements);
        if clean.len() >= CHUNK_BYTES {
            send(std::mem::take(&mut tidier.output).into());
            send(clean.into());
            continue;
        }
        tidier.output.push_str(clean);
        let Some(statement) = statements.next() else { break };
        tidier.add(&statement).map_err(|cause| statement.error(cause))?;
        if tidier.output.len() >= CHUNK_BYTES {
            send(std::mem::take(&mut tidier.output).into());
        }
    }
    send(tidier.output.into());
    Ok(tidier.outline)
}

#[derive(Default)]
struct Tidier {
    output: String,
    outline: Outline,
    run: Run,
    starts_run: bool,
    /// Positions, texture coordinates and normals so far.
    counts: [usize; 3],
}

impl Tidier {
    /// Returns the lines up to the first that needs tidying or starts a run, or else about a chunk of them.
    fn pass_clean_lines<'a>(&mut self, statements: &mut Statements<'a>) -> &'a str {
        let all = statements.rest().as_bytes();
        let (mut rest, mut lines) = (all, 0);
        while all.len() - rest.len() < CHUNK_BYTES
            && let Some((line, after)) = clean_line(rest, &self.counts)
        {
            match line {
                CleanLine::Vector { list } => self.counts[list] += 1,
                CleanLine::Face { form } if self.starts_run || form != self.run.form => break,
                CleanLine::Face { .. } => {}
            }
            (rest, lines) = (after, lines + 1);
        }
        statements.skip_lines(lines, all.len() - rest.len())
    }

    fn add(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        let (keyword, rest) = statement.keyword_and_rest();
        let is = |name: &str| keyword.eq_ignore_ascii_case(name);
        if is("f") {
            return self.add_face(without_comment(rest));
        }
        if let Some(list) = ["v", "vt", "vn"].into_iter().position(is) {
            return self.add_vector(list, rest);
        }
        if is("mtllib") {
            self.outline.libraries.push(rest.to_owned());
        } else if is("usemtl") {
            (self.run.material, self.starts_run) = (rest.into(), true);
        } else if is("g") {
            let name = Some(without_comment(rest)).filter(|name| !name.is_empty());
            (self.run.group, self.starts_run) = (name.unwrap_or("default").into(), true);
        } else if is("s") {
            let group = without_comment(rest).parse().unwrap_or(rest.eq_ignore_ascii_case("on").into());
            // Smoothing only matters to faces that have no normals.
            self.starts_run |= group != self.run.smoothing && !self.run.form[1];
            self.run.smoothing = group;
        }
        Ok(())
    }

    fn add_vector(&mut self, list: usize, numbers: &str) -> Result<(), String> {
        let (keyword, needed, wanted) = [("v", 3, 3), ("vt", 1, 2), ("vn", 3, 3)][list];
        // Microsoft's C library spells NaN and infinity as `-1.#IND00`, `1.#INF00` and `-nan(ind)`.
        let numbers = if numbers.contains("1.#") { numbers } else { without_comment(numbers) };
        let mut words = numbers.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let is_no_number = |word: &str| word.parse::<f32>().is_ok() || word.contains("1.#") || word.contains("nan(");
        self.output.push_str(keyword);
        for found in 0..wanted {
            let number = match words.next() {
                Some(word) if word.parse().is_ok_and(f32::is_finite) => word,
                // Exporters write these for the normals and texture coordinates of triangles that have no area.
                Some(word) if keyword != "v" && is_no_number(word) => "0",
                Some(word) => return Err(format!("`{keyword}` has {}, which is not a finite number", excerpt(word))),
                None if found >= needed => "0",
                None => return Err(format!("`{keyword}` has {found} of the {needed} numbers that it needs")),
            };
            self.output.extend([" ", number]);
        }
        self.output.push('\n');
        self.counts[list] += 1;
        Ok(())
    }

    fn add_face(&mut self, corners: &str) -> Result<(), String> {
        let (mut count, mut in_all) = (0, [true; 2]);
        for corner in corners.split_ascii_whitespace() {
            let form = self.check_corner(corner)?;
            in_all = [in_all[0] & form[0], in_all[1] & form[1]];
            count += 1;
        }
        if count < 3 {
            return Err(format!("a face has {count} of the 3 corners that it needs"));
        }
        if std::mem::take(&mut self.starts_run) || in_all != self.run.form {
            self.run.form = in_all;
            self.outline.runs.push(self.run.clone());
            self.output.push_str("g\n");
        }
        self.output.push_str("f ");
        if in_all == [true; 2] {
            self.output.push_str(corners);
        } else {
            corners.split_ascii_whitespace().for_each(|corner| self.write_corner(corner));
        }
        self.output.push('\n');
        Ok(())
    }

    /// Returns the corner's form.
    fn check_corner(&self, corner: &str) -> Result<[bool; 2], String> {
        let mut present = [false; 3];
        let malformed = || format!("a face has the corner {}, which is not v, v/vt, v//vn or v/vt/vn", excerpt(corner));
        for (list, digits) in corner.as_bytes().split(|&byte| byte == b'/').enumerate() {
            let count = *self.counts.get(list).ok_or_else(malformed)?;
            if list > 0 && digits.is_empty() {
                continue;
            }
            let distance = magnitude(digits).ok_or_else(malformed)?;
            // Some exporters index a list that they never wrote, or write 0 for "none".
            present[list] = list == 0 || (count > 0 && distance > 0);
            if present[list] && !(1..=count).contains(&distance) {
                let (index, what) = (String::from_utf8_lossy(digits), ["vertex", "texture coordinate", "normal"][list]);
                return Err(format!("a face uses {what} {index}, but only {count} come before it"));
            }
        }
        Ok([present[1], present[2]])
    }

    /// Writes only the indices that every corner of the face has.
    fn write_corner(&mut self, corner: &str) {
        let [has_uv, has_normal] = self.run.form;
        for (index, keep) in corner.split('/').zip([true, has_uv, has_normal]) {
            self.output.extend([if keep { index } else { "" }, "/"]);
        }
        self.output.pop();
        self.output.push(' ');
    }
}

/// The size of a whole number that may have a sign.
fn magnitude(number: &[u8]) -> Option<usize> {
    let digits = number.strip_prefix(b"-").or(number.strip_prefix(b"+")).unwrap_or(number);
    let add = |sum: usize, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + usize::from(digit - b'0'));
    (1..10).contains(&digits.len()).then(|| digits.iter().try_fold(0, add))?
}

/// The tidy text, as it arrives. No chunk is empty.
struct Chunks<'a, I> {
    rest: I,
    chunk: Cow<'a, str>,
    bytes_read: usize,
}

impl<'a, I: Iterator<Item = Cow<'a, str>>> Read for Chunks<'a, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&amount| self.consume(amount))
    }
}

impl<'a, I: Iterator<Item = Cow<'a, str>>> BufRead for Chunks<'a, I> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.bytes_read == self.chunk.len() {
            (self.chunk, self.bytes_read) = (self.rest.next().unwrap_or_default(), 0);
        }
        Ok(&self.chunk.as_bytes()[self.bytes_read..])
    }

    /// This is what tobj calls. A chunk is whole lines and already text, which saves a tenth of the time.
    fn read_line(&mut self, line: &mut String) -> io::Result<usize> {
        let rest = self.fill_buf()?;
        let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        line.push_str(&self.chunk[self.bytes_read..][..length]);
        self.consume(length);
        Ok(length)
    }

    fn consume(&mut self, amount: usize) {
        self.bytes_read += amount;
    }
}
