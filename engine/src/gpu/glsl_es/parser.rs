//! The recursive-descent parser's state, and its statements. Each method gives `None` at a syntax error.

use rustc_hash::FxHashMap;

use super::struct_choices::GlobalStruct;
use super::tokens::{TokenKind, Tokens};
use super::types::Type;
use crate::gpu::ShaderStage;

/// The deepest nesting of statements and expressions that is followed.
const MAX_DEPTH: usize = 128;

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Symbol {
    Variable {
        ty: Type,
        is_constant: bool,
        /// The variable that is read in its place.
        stand_in: Option<String>,
    },
    Struct(Type),
}

#[derive(Clone)]
pub(super) struct Signature {
    pub(super) parameters: Vec<Type>,
    pub(super) result: Type,
}

pub(super) struct Parser<'a> {
    pub(super) tokens: &'a mut Tokens,
    /// The index of the next token. Only those before it may be edited.
    pub(super) position: usize,
    /// The innermost is last.
    scopes: Vec<FxHashMap<String, Symbol>>,
    /// The overloads of each of the shader's own functions.
    pub(super) functions: FxHashMap<String, Vec<Signature>>,
    /// That of the function that is being parsed.
    pub(super) return_type: Type,
    /// Set by an expression that is not a constant one.
    pub(super) has_read_variable: bool,
    /// The functions that have been added to give global variables their values.
    pub(super) initializers: Vec<String>,
    pub(super) global_structs: Vec<GlobalStruct>,
    pub(super) stage: ShaderStage,
    /// Whether an `out` variable has been declared.
    pub(super) has_output: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Edits a whole shader, up to any syntax error. Returns the functions that must be called before its `main`.
    pub(super) fn edit(tokens: &'a mut Tokens, stage: ShaderStage) -> Vec<String> {
        let mut parser = Self {
            tokens,
            position: 0,
            scopes: vec![FxHashMap::default()],
            functions: FxHashMap::default(),
            return_type: Type::Unknown,
            has_read_variable: false,
            initializers: Vec::new(),
            global_structs: Vec::new(),
            stage,
            has_output: false,
            depth: 0,
        };
        while parser.statement().is_some() {}
        parser.initializers
    }

    /// The text of the token that is `ahead` after the next. It is empty past the end.
    pub(super) fn peek(&self, ahead: usize) -> &str {
        self.tokens.get(self.position + ahead).map_or("", |token| &token.text)
    }

    pub(super) fn accept(&mut self, text: &str) -> bool {
        self.accept_any(&[text])
    }

    pub(super) fn accept_any(&mut self, texts: &[&str]) -> bool {
        let is_next = texts.contains(&self.peek(0));
        self.position += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Option<()> {
        self.accept(text).then_some(())
    }

    pub(super) fn word(&mut self) -> Option<String> {
        let word = self.tokens.get(self.position).filter(|token| token.kind == TokenKind::Word)?.text.clone();
        self.position += 1;
        Some(word)
    }

    pub(super) fn skip_past(&mut self, text: &str) -> Option<()> {
        while !self.accept(text) {
            self.tokens.get(self.position)?;
            self.position += 1;
        }
        Some(())
    }

    pub(super) fn is_global(&self) -> bool {
        self.scopes.len() == 1
    }

    pub(super) fn declare(&mut self, name: &str, symbol: Symbol) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.to_owned(), symbol);
        }
    }

    pub(super) fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name))
    }

    pub(super) fn type_named(&self, name: &str) -> Option<Type> {
        match self.symbol(name) {
            Some(Symbol::Struct(ty)) => Some(ty.clone()),
            _ => Type::named(name),
        }
    }

    pub(super) fn in_scope<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.scopes.push(FxHashMap::default());
        let parsed = parse(self);
        self.scopes.pop();
        parsed
    }

    /// Every cycle of the grammar goes through here, so that no input overflows the stack.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth > MAX_DEPTH { None } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    /// The statements after a `{`, and the `}`.
    pub(super) fn block(&mut self) -> Option<()> {
        while !self.accept("}") {
            self.statement()?;
        }
        Some(())
    }

    fn statement(&mut self) -> Option<()> {
        self.nested(Self::statement_at_this_depth)
    }

    fn statement_at_this_depth(&mut self) -> Option<()> {
        if self.accept(";") {
            Some(())
        } else if self.accept("{") {
            self.in_scope(Self::block)
        } else if self.accept("if") {
            self.if_chain()
        } else if self.accept_any(&["while", "switch"]) {
            self.condition_and_body()
        } else if self.accept("do") {
            // Its tail reads as a `while` with an empty body.
            self.statement()?;
            self.statement()
        } else if self.accept("for") {
            self.in_scope(Self::for_loop)
        } else if self.accept_any(&["case", "default"]) {
            self.skip_past(":")
        } else if self.accept_any(&["precision", "break", "continue", "discard"]) {
            self.skip_past(";")
        } else if self.accept("return") {
            if self.peek(0) != ";" {
                let value = self.expression()?;
                self.convert_to(value, &self.return_type.clone());
            }
            self.expect(";")
        } else if self.is_at_declaration() {
            self.declaration()
        } else {
            self.expression()?;
            self.expect(";")
        }
    }

    fn condition_and_body(&mut self) -> Option<()> {
        self.expect("(")?;
        self.expression()?;
        self.expect(")")?;
        self.statement()
    }

    fn if_chain(&mut self) -> Option<()> {
        self.condition_and_body()?;
        while self.accept("else") {
            if !self.accept("if") {
                return self.statement();
            }
            self.condition_and_body()?;
        }
        Some(())
    }

    fn for_loop(&mut self) -> Option<()> {
        self.expect("(")?;
        self.statement()?;
        self.statement()?;
        if self.peek(0) != ")" {
            self.expression()?;
        }
        self.expect(")")?;
        self.statement()
    }
}
