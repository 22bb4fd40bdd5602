//! A preprocessed shader as tokens that can be edited and written out again.

use std::fmt::Write;
use std::ops::Range;

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Location, PreprocessorError, Punct, TokenValue};

use super::types::Scalar;

/// Stands for `##` while macros are expanded.
const PASTE: &str = "ml_paste";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    Number(Scalar),
    Punctuation,
}

pub(super) struct Token {
    pub(super) kind: TokenKind,
    /// Once the parser has passed the token, this may be any text.
    pub(super) text: String,
    /// Counted from 0.
    line: usize,
}

pub(super) struct Tokens(Vec<Token>);

impl Tokens {
    /// The tokens up to any error of the preprocessor, and then that error as directives for the compiler to report.
    pub(super) fn preprocess(source: &str) -> (Self, String) {
        // The preprocessor refuses these characters even in a branch that it skips, and has no `##`.
        let is_foreign = |character: char| !character.is_ascii() || "\"'$@`".contains(character);
        let text = source.replace(is_foreign, "]").replace("##", &format!(" {PASTE} "));
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |location: Location| line_ends.partition_point(|&end| end < location.start as usize);
        let mut preprocessor = Preprocessor::new(&text);
        _ = preprocessor.add_define("__VERSION__", "330");
        let mut tokens: Vec<Token> = Vec::new();
        let mut line = 0;
        for token in preprocessor {
            let token = match token {
                Ok(token) => token,
                Err((error, location)) => return (Self(tokens), error_directives(&error, source, line_of(location))),
            };
            // A macro's tokens may be located at its definition.
            line = line_of(token.location).max(line);
            let (kind, text) = match token.value {
                TokenValue::Ident(word) => (TokenKind::Word, word),
                TokenValue::Integer(int) if int.signed => (TokenKind::Number(Scalar::Int), int.value.to_string()),
                TokenValue::Integer(uint) => (TokenKind::Number(Scalar::Uint), format!("{}u", uint.value)),
                TokenValue::Float(float) => {
                    (TokenKind::Number(Scalar::Float), format!("{:?}", float.value.min(f32::MAX)))
                }
                TokenValue::Punct(punctuation) => (TokenKind::Punctuation, spelling(punctuation).to_owned()),
                TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_) => continue,
            };
            let is_pasted = tokens.pop_if(|last| last.text == PASTE).is_some();
            match tokens.last_mut() {
                Some(last) if is_pasted => last.text += &text,
                _ => tokens.push(Token { kind, text, line }),
            }
        }
        (Self(tokens), String::new())
    }

    pub(super) fn get(&self, index: usize) -> Option<&Token> {
        self.0.get(index)
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.0.iter().any(|token| token.text == word)
    }

    /// `new_name` is given each token, and whether a `(` follows it.
    pub(super) fn rename(&mut self, new_name: impl Fn(&str, bool) -> Option<String>) {
        let mut is_called = false;
        for token in self.0.iter_mut().rev() {
            if let Some(name) = new_name(&token.text, is_called) {
                token.text = name;
            }
            is_called = token.text == "(";
        }
    }

    pub(super) fn append_to(&mut self, index: usize, text: &str) {
        self.0[index].text += text;
    }

    /// Makes the tokens of `range` the argument of `function`.
    pub(super) fn wrap(&mut self, range: Range<usize>, function: &str) {
        self.0[range.start].text.insert_str(0, &format!("{function}("));
        self.0[range.end - 1].text.push(')');
    }

    pub(super) fn text(&self, range: Range<usize>) -> String {
        self.0[range].iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// `range` must not be empty.
    pub(super) fn replace(&mut self, range: Range<usize>, text: String) {
        for token in &mut self.0[range.clone()] {
            token.text.clear();
        }
        self.0[range.start].text = text;
    }

    /// The shader, with each token on the line that it came from.
    pub(super) fn to_lines(&self) -> String {
        let mut text = String::new();
        let mut line = 0;
        for token in &self.0 {
            text.extend(std::iter::repeat_n('\n', token.line - line));
            line = token.line;
            _ = write!(text, "{} ", token.text);
        }
        text
    }
}

fn error_directives(error: &PreprocessorError, source: &str, line: usize) -> String {
    let directive = match source.lines().nth(line) {
        Some(own) if *error == PreprocessorError::ErrorDirective => own.to_owned(),
        _ => format!("#error the preprocessor cannot read this: {error:?}"),
    };
    format!("#line {}\n{directive}\n", line + 1)
}

fn spelling(punctuation: Punct) -> &'static str {
    match punctuation {
        Punct::AddAssign => "+=",
        Punct::SubAssign => "-=",
        Punct::MulAssign => "*=",
        Punct::DivAssign => "/=",
        Punct::ModAssign => "%=",
        Punct::LeftShiftAssign => "<<=",
        Punct::RightShiftAssign => ">>=",
        Punct::AndAssign => "&=",
        Punct::XorAssign => "^=",
        Punct::OrAssign => "|=",
        Punct::Increment => "++",
        Punct::Decrement => "--",
        Punct::LogicalAnd => "&&",
        Punct::LogicalOr => "||",
        Punct::LogicalXor => "^^",
        Punct::LessEqual => "<=",
        Punct::GreaterEqual => ">=",
        Punct::EqualEqual => "==",
        Punct::NotEqual => "!=",
        Punct::LeftShift => "<<",
        Punct::RightShift => ">>",
        Punct::LeftBrace => "{",
        Punct::RightBrace => "}",
        Punct::LeftParen => "(",
        Punct::RightParen => ")",
        Punct::LeftBracket => "[",
        Punct::RightBracket => "]",
        Punct::LeftAngle => "<",
        Punct::RightAngle => ">",
        Punct::Semicolon => ";",
        Punct::Comma => ",",
        Punct::Colon => ":",
        Punct::Dot => ".",
        Punct::Equal => "=",
        Punct::Bang => "!",
        Punct::Minus => "-",
        Punct::Tilde => "~",
        Punct::Plus => "+",
        Punct::Star => "*",
        Punct::Slash => "/",
        Punct::Percent => "%",
        Punct::Pipe => "|",
        Punct::Caret => "^",
        Punct::Ampersand => "&",
        Punct::Question => "?",
    }
}
