//! Rust source as HTML, with a class on each token that has a colour.

use maud::{Markup, html};
use rustc_lexer::{LiteralKind, TokenKind, tokenize};

const KEYWORDS: &str = "as async await break const continue dyn else enum false fn for if impl in let loop match mod \
    move mut pub return self static struct trait true type use where while";

pub fn highlighted(source: &str) -> Markup {
    let mut rest = source;
    let tokens = tokenize(source).map(|token| {
        let text;
        (text, rest) = rest.split_at(token.len);
        (class_of(token.kind, text), text)
    });
    html! {
        @for (class, text) in tokens {
            @if let Some(class) = class { span class=(class) { (text) } } @else { (text) }
        }
    }
}

fn class_of(kind: TokenKind, text: &str) -> Option<&'static str> {
    match kind {
        TokenKind::LineComment | TokenKind::BlockComment { .. } => Some("comment"),
        TokenKind::Literal { kind: LiteralKind::Int { .. } | LiteralKind::Float { .. }, .. } => Some("number"),
        TokenKind::Literal { .. } => Some("string"),
        TokenKind::Ident if KEYWORDS.split(' ').any(|keyword| keyword == text) => Some("keyword"),
        TokenKind::Ident if text.starts_with(char::is_uppercase) => Some("type"),
        _ => None,
    }
}
