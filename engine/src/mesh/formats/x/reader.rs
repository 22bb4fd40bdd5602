//! A pull parser for the nested data objects of an X file, and for the values in them.
//!
//! After entering an object, a caller must either read its children until `next_child` gives `None`, or call
//! `skip_rest`.

use std::fmt::Display;

use super::tokens::{Separator, Token, Tokens};
use crate::base::{Color, Error, Mat4, Place, Result, Vec3, vec3};
use crate::io::Encoding;

const DECIMAL_COMMA: &str =
    "a number has a decimal comma, but in a .x file commas separate numbers. Export it with points";

/// What a data object holds after its own values.
pub(super) enum Child {
    /// A nested data object, which the parser has entered. The name of its `template` is in lower case.
    Object { template: String, name: String },
    /// A reference to another data object by its name.
    Reference(String),
}

pub(super) struct ObjectReader<'a> {
    tokens: Tokens<'a>,
    /// How many data objects are open.
    depth: usize,
    encoding: Encoding,
    /// The separator after the last number that was read.
    separator: Separator,
    /// Whether the members of vectors and colours have been seen with semicolons between them, as the format asks.
    members_have_semicolons: bool,
    /// Whether such members have been seen with bare commas between them. Some exporters separate them so, but none
    /// uses both separators, so a file that has both has decimal commas.
    members_have_commas: bool,
}

impl<'a> ObjectReader<'a> {
    /// `encoding` is that of the names in `bytes`.
    pub(super) fn new(bytes: &'a [u8], encoding: Encoding) -> Result<Self> {
        Ok(Self {
            tokens: Tokens::new(bytes)?,
            depth: 0,
            encoding,
            separator: Separator::Other,
            members_have_semicolons: false,
            members_have_commas: false,
        })
    }

    pub(super) fn place(&self) -> Place {
        self.tokens.place()
    }

    pub(super) fn error(&self, cause: impl Display) -> Error {
        Error::malformed(self.place(), cause)
    }

    fn unexpected(&self, token: Token<'_>, wanted: &str) -> Error {
        let found = match token {
            Token::Word(text) | Token::Quoted(text) => {
                format!("there is {:?}", self.encoding.decode(&text[..text.len().min(40)]))
            }
            Token::Number(number) => format!("there is {number:?}"),
            Token::Open => "a block starts".to_owned(),
            Token::Close => "the block ends".to_owned(),
            Token::End => "the file ends".to_owned(),
        };
        self.error(format!("{wanted} should follow, but {found}"))
    }

    /// The next child of the open data object. `None` once that object, or at the top level the file, has ended.
    pub(super) fn next_child(&mut self) -> Result<Option<Child>> {
        loop {
            match self.tokens.next()? {
                Token::End if self.depth == 0 => return Ok(None),
                Token::End => return Err(self.unexpected(Token::End, "`}`")),
                // Some exporters close more than they have opened.
                Token::Close if self.depth == 0 => {}
                Token::Close => {
                    self.depth -= 1;
                    return Ok(None);
                }
                Token::Open => return self.name(false).map(|name| Some(Child::Reference(name))),
                token @ Token::Word(template) if token.number().is_none() => {
                    let name = self.name(true)?;
                    self.depth += 1;
                    return Ok(Some(Child::Object {
                        template: self.encoding.decode(template).to_ascii_lowercase(),
                        name,
                    }));
                }
                // Skip values that the caller has not read.
                _ => {}
            }
        }
    }

    /// Reads a name: the words up to the `{` that opens a data object, or up to the `}` that closes a reference.
    fn name(&mut self, opens_object: bool) -> Result<String> {
        let mut words = Vec::new();
        loop {
            match self.tokens.next()? {
                Token::Word(word) | Token::Quoted(word) => words.push(word),
                Token::Open if opens_object => break,
                Token::Close if !opens_object => break,
                other => return Err(self.unexpected(other, if opens_object { "`{`" } else { "`}`" })),
            }
        }
        Ok(self.encoding.decode(&words.join(&b' ')).into())
    }

    /// Skips the rest of the open data object, including its children and its closing brace.
    pub(super) fn skip_rest(&mut self) -> Result<()> {
        let depth = self.depth;
        while self.depth >= depth {
            match self.tokens.next()? {
                Token::Open => self.depth += 1,
                Token::Close => self.depth -= 1,
                Token::End => return Err(self.unexpected(Token::End, "`}`")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads a number and converts it. If `convert` gives `None`, the error says that `wanted` was expected.
    fn number<T>(&mut self, wanted: &str, convert: impl FnOnce(f64) -> Option<T>) -> Result<T> {
        let token = self.tokens.next()?;
        self.separator = self.tokens.separator_after(token);
        token.number().and_then(convert).ok_or_else(|| self.unexpected(token, wanted))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        self.number("a finite number", |number| Some(number as f32).filter(|number| number.is_finite()))
    }

    pub(super) fn integer(&mut self) -> Result<u32> {
        self.number("a whole number", |number| Some(number as u32).filter(|&whole| f64::from(whole) == number))
    }

    /// Reads a `DWORD` of raw bits, which some exporters print with a sign.
    pub(super) fn dword(&mut self) -> Result<u32> {
        self.number("a whole number", |number| (number.fract() == 0.0).then_some(number as i64 as u32))
    }

    /// Reads an index into a list of `count` items. `what` names an item in the error.
    pub(super) fn index(&mut self, count: usize, what: &str) -> Result<u32> {
        let index = self.integer()?;
        if index as usize >= count {
            return Err(self.error(format!("{what} {index} is used, but there are only {count}")));
        }
        Ok(index)
    }

    /// Reads a comma-separated array of `N` numbers. If a bare comma follows the last, the file has decimal commas.
    pub(super) fn array<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.float()?;
        }
        if self.separator == Separator::BareComma {
            return Err(self.error(DECIMAL_COMMA));
        }
        Ok(numbers)
    }

    /// Reads the `N` members of a vector or a colour. This is where a decimal comma can be told from a separator.
    pub(super) fn members<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = self.float()?;
            self.members_have_semicolons |= self.separator == Separator::Semicolon && index + 1 < N;
            self.members_have_commas |= self.separator == Separator::BareComma;
            if self.members_have_semicolons && self.members_have_commas {
                return Err(self.error(DECIMAL_COMMA));
            }
        }
        Ok(numbers)
    }

    /// Reads the three numbers of a position or scale key.
    pub(super) fn vec3(&mut self) -> Result<Vec3> {
        self.array::<3>().map(Vec3::from)
    }

    /// Reads a normal. One that is zero or not finite, as that of a degenerate face may be, becomes +Y.
    pub(super) fn normal(&mut self) -> Result<Vec3> {
        let mut number = || self.number("a number", |number| Some(number as f32));
        Ok(crate::base::try_normalize(vec3(number()?, number()?, number()?)).unwrap_or(Vec3::unit_y()))
    }

    pub(super) fn rgb(&mut self) -> Result<Color> {
        self.members().map(|[r, g, b]| Color::rgb(r, g, b))
    }

    pub(super) fn rgba(&mut self) -> Result<Color> {
        self.members().map(|[r, g, b, a]| Color::rgba(r, g, b, a))
    }

    pub(super) fn matrix(&mut self) -> Result<Mat4> {
        self.array::<16>().map(|numbers| *<&Mat4>::from(&numbers))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        match self.tokens.next()? {
            Token::Quoted(text) | Token::Word(text) => Ok(self.encoding.decode(text).into()),
            other => Err(self.unexpected(other, "a string")),
        }
    }

    /// Reads a count and that many items. The list grows as items are read, so a false count allocates nothing.
    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.integer()? {
            items.push(read(self)?);
        }
        Ok(items)
    }
}
