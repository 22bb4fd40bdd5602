//! Nested blocks, and the values in them.

use std::fmt::Display;

use super::tokens::{Token, Tokens, decoded};
use crate::base::{Color, Error, Mat4, Place, Result, Vec3, vec3};

/// What a block holds after its own values.
pub(super) enum Child {
    /// One that has been entered. Its kind is in lower case.
    Block {
        kind: String,
        name: String,
    },
    Reference(String),
}

pub(super) struct Blocks<'a> {
    tokens: Tokens<'a>,
    /// How many blocks are open.
    depth: usize,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self { tokens: Tokens::new(bytes)?, depth: 0 })
    }

    pub(super) fn place(&self) -> Place {
        self.tokens.place()
    }

    pub(super) fn error(&self, cause: impl Display) -> Error {
        Error::malformed(self.place(), cause)
    }

    fn unexpected(&self, token: Token<'_>, wanted: &str) -> Error {
        let found = match token {
            Token::Word(text) | Token::Quoted(text) => format!("there is {:?}", decoded(&text[..text.len().min(40)])),
            Token::Number(number) => format!("there is {number:?}"),
            Token::Open => "a block starts".to_owned(),
            Token::Close => "the block ends".to_owned(),
            Token::End => "the file ends".to_owned(),
        };
        self.error(format!("{wanted} should follow, but {found}"))
    }

    /// The next child of the open block, or `None` once that, or the file, has ended.
    pub(super) fn child(&mut self) -> Result<Option<Child>> {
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
                token @ Token::Word(kind) if token.number().is_none() => {
                    let name = self.name(true)?;
                    self.depth += 1;
                    return Ok(Some(Child::Block { kind: decoded(kind).to_ascii_lowercase(), name }));
                }
                // Values that nothing has asked for.
                _ => {}
            }
        }
    }

    /// The words up to the brace that opens a block or closes a reference.
    fn name(&mut self, is_of_block: bool) -> Result<String> {
        let mut words = Vec::new();
        loop {
            match self.tokens.next()? {
                Token::Word(word) | Token::Quoted(word) => words.push(word),
                Token::Open if is_of_block => break,
                Token::Close if !is_of_block => break,
                other => return Err(self.unexpected(other, if is_of_block { "`{`" } else { "`}`" })),
            }
        }
        Ok(decoded(&words.join(&b' ')).into())
    }

    /// Passes what is left of the open block.
    pub(super) fn leave(&mut self) -> Result<()> {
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

    fn number<T>(&mut self, wanted: &str, convert: impl FnOnce(f64) -> Option<T>) -> Result<T> {
        let token = self.tokens.next()?;
        token.number().and_then(convert).ok_or_else(|| self.unexpected(token, wanted))
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        self.number("a finite number", |number| Some(number as f32).filter(|number| number.is_finite()))
    }

    pub(super) fn integer(&mut self) -> Result<u32> {
        self.number("a whole number", |number| Some(number as u32).filter(|&whole| f64::from(whole) == number))
    }

    /// The number of one of `count` things.
    pub(super) fn index(&mut self, count: usize, thing: &str) -> Result<u32> {
        let index = self.integer()?;
        if index as usize >= count {
            return Err(self.error(format!("{thing} {index} is used, but there are only {count}")));
        }
        Ok(index)
    }

    pub(super) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.float()?;
        }
        Ok(numbers)
    }

    pub(super) fn vec3(&mut self) -> Result<Vec3> {
        self.floats::<3>().map(Vec3::from)
    }

    /// That of a face with no area may not be finite.
    pub(super) fn normal(&mut self) -> Result<Vec3> {
        let mut number = || self.number("a number", |number| Some(number as f32));
        Ok(crate::base::unit(vec3(number()?, number()?, number()?)).unwrap_or(Vec3::unit_y()))
    }

    pub(super) fn rgb(&mut self) -> Result<Color> {
        self.floats().map(|[r, g, b]| Color::rgb(r, g, b))
    }

    pub(super) fn rgba(&mut self) -> Result<Color> {
        Ok(self.rgb()?.with_alpha(self.float()?))
    }

    pub(super) fn matrix(&mut self) -> Result<Mat4> {
        self.floats::<16>().map(|numbers| *<&Mat4>::from(&numbers))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        match self.tokens.next()? {
            Token::Quoted(text) | Token::Word(text) => Ok(decoded(text).into()),
            other => Err(self.unexpected(other, "a string")),
        }
    }

    /// A count and that many items. The list grows as they come, so a false count costs nothing.
    pub(super) fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.integer()? {
            items.push(read(self)?);
        }
        Ok(items)
    }
}
