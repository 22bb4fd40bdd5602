//! Declarations of variables, structs and functions, and the initializers that GLSL ES does not allow.

use std::ops::Range;

use super::parser::{Parser, Signature, Symbol};
use super::struct_choices::GlobalStruct;
use super::tokens::TokenKind;
use super::types::{Field, Type};
use super::{IS_SET_PREFIX, RENAMED_PREFIX, built_ins};
use crate::gpu::ShaderStage;

const QUALIFIERS: [&str; 12] = [
    "const",
    "uniform",
    "in",
    "out",
    "inout",
    "centroid",
    "flat",
    "smooth",
    "noperspective",
    "invariant",
    "highp",
    "layout",
];

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Constant,
    Uniform,
    Other,
}

/// One of the variables of a declaration.
struct Declarator {
    name: String,
    ty: Type,
    /// The name, and any array size.
    name_tokens: Range<usize>,
    /// The expression after `=`.
    initializer: Option<Range<usize>>,
    is_initializer_constant: bool,
}

impl Parser<'_> {
    pub(super) fn is_at_declaration(&self) -> bool {
        let first = self.peek(0);
        QUALIFIERS.contains(&first) || first == "struct" || (self.type_named(first).is_some() && self.peek(1) != "(")
    }

    pub(super) fn declaration(&mut self) -> Option<()> {
        let start = self.position;
        let struct_name = (self.peek(0) == "struct" && self.is_global()).then(|| self.peek(1).to_owned());
        // GLSL ES wants locations for several outputs. Only the first is ever drawn, so the rest become variables.
        let is_output = self.peek(0) == "out" && self.stage == ShaderStage::Fragment;
        let storage = self.qualifiers()?;
        if is_output && std::mem::replace(&mut self.has_output, true) {
            self.tokens.replace(start..start + 1, String::new());
        }
        // Such as `invariant gl_Position;`.
        if self.peek(0) == ";" || self.peek(1) == ";" {
            return self.skip_past(";");
        }
        let is_block = self.peek(1) == "{" && self.peek(0) != "struct";
        let type_start = self.position;
        let ty = self.type_specifier()?;
        let type_tokens = type_start..self.position;
        if self.accept(";") {
            if let Some(name) = struct_name {
                self.global_structs.push(GlobalStruct { name, ty: ty.clone(), end_token: Some(self.position - 1) });
            }
            if let (true, Type::Struct(fields)) = (is_block, &ty) {
                for Field { name, ty } in fields.iter() {
                    self.declare(name, Symbol::Variable { ty: ty.clone(), is_constant: false, stand_in: None });
                }
            }
            return Some(());
        }
        if self.peek(1) == "(" {
            return self.function(ty);
        }
        let declarators = self.declarators(&ty, storage)?;
        if storage == Storage::Uniform && declarators.iter().any(has_default) {
            self.rewrite_uniforms(start, type_tokens, &declarators);
        } else if storage == Storage::Other && self.is_global() {
            self.defer_initializers(&declarators);
        }
        Some(())
    }

    fn qualifiers(&mut self) -> Option<Storage> {
        let mut storage = Storage::Other;
        loop {
            if self.accept("const") {
                storage = Storage::Constant;
            } else if self.accept("uniform") {
                storage = Storage::Uniform;
            } else if self.accept("layout") {
                self.skip_past(")")?;
            } else if !self.accept_any(&QUALIFIERS) {
                return Some(storage);
            }
        }
    }

    /// A type's name, a struct's definition or an interface block, with any array size.
    fn type_specifier(&mut self) -> Option<Type> {
        let is_struct = self.accept("struct");
        let name = self.word().unwrap_or_default();
        let ty = if self.accept("{") { self.nested(Self::fields)? } else { self.type_named(&name)? };
        if is_struct {
            self.declare(&name, Symbol::Struct(ty.clone()));
        }
        self.array_suffix(ty)
    }

    fn fields(&mut self) -> Option<Type> {
        let mut fields = Vec::new();
        while !self.accept("}") {
            self.qualifiers()?;
            let ty = self.type_specifier()?;
            while !self.accept(";") {
                self.accept(",");
                fields.push(Field { name: self.word()?, ty: self.array_suffix(ty.clone())? });
            }
        }
        Some(Type::Struct(fields.into()))
    }

    pub(super) fn array_suffix(&mut self, element: Type) -> Option<Type> {
        if !self.accept("[") {
            return Some(element);
        }
        if self.peek(0) != "]" {
            self.expression()?;
        }
        self.expect("]")?;
        Some(Type::Array(Box::new(element)))
    }

    /// The variables of a declaration, and its `;`.
    fn declarators(&mut self, base_type: &Type, storage: Storage) -> Option<Vec<Declarator>> {
        let mut declarators = Vec::new();
        loop {
            let start = self.position;
            let name = self.word()?;
            let ty = self.array_suffix(base_type.clone())?;
            let name_tokens = start..self.position;
            self.has_read_variable = false;
            let mut initializer = None;
            if self.accept("=") {
                let value = self.assignment()?;
                initializer = Some(self.convert_to(value, &ty).tokens);
            }
            let declarator =
                Declarator { name, ty, name_tokens, initializer, is_initializer_constant: !self.has_read_variable };
            let stand_in = (storage == Storage::Uniform && has_default(&declarator)).then(|| declarator.stand_in());
            let is_constant = storage == Storage::Constant;
            self.declare(&declarator.name, Symbol::Variable { ty: declarator.ty.clone(), is_constant, stand_in });
            declarators.push(declarator);
            if !self.accept(",") {
                return self.expect(";").map(|()| declarators);
            }
        }
    }

    fn function(&mut self, result: Type) -> Option<()> {
        let name = self.word()?;
        // GLSL ES does not let a shader overload a built-in function.
        if built_ins::function(&name).is_some() {
            self.tokens.replace(self.position - 1..self.position, format!("{RENAMED_PREFIX}{name}"));
        }
        self.expect("(")?;
        self.in_scope(|parser| {
            let parameters = parser.parameters()?;
            parser.functions.entry(name).or_default().push(Signature { parameters, result: result.clone() });
            parser.return_type = result;
            if parser.accept("{") { parser.block() } else { parser.expect(";") }
        })
    }

    fn parameters(&mut self) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        self.accept("void");
        while !self.accept(")") {
            self.accept(",");
            self.qualifiers()?;
            let mut ty = self.type_specifier()?;
            if self.tokens.get(self.position)?.kind == TokenKind::Word {
                let name = self.word()?;
                ty = self.array_suffix(ty)?;
                self.declare(&name, Symbol::Variable { ty: ty.clone(), is_constant: false, stand_in: None });
            }
            types.push(ty);
        }
        Some(types)
    }

    /// Returns the definition of a function that runs `body` before `main`.
    fn add_initializer(&mut self, body: &str) -> String {
        let function = format!("ml_initialize_{}", self.initializers.len());
        let definition = format!("void {function}() {{ {body} }}");
        self.initializers.push(function);
        definition
    }

    /// Moves into a function each initializer of a global that is not constant.
    fn defer_initializers(&mut self, declarators: &[Declarator]) {
        let mut assignments = String::new();
        for Declarator { name, initializer, is_initializer_constant, .. } in declarators {
            if let (Some(value), false) = (initializer, is_initializer_constant) {
                assignments += &format!("{name} = {};", self.tokens.text(value.clone()));
                self.tokens.replace(value.start - 1..value.end, String::new());
            }
        }
        if !assignments.is_empty() {
            let function = self.add_initializer(&assignments);
            self.tokens.replace(self.position - 1..self.position, format!("; {function}"));
        }
    }

    /// Gives each uniform that has a default a stand-in, which takes the uniform's value once that has been set.
    fn rewrite_uniforms(&mut self, start: usize, type_tokens: Range<usize>, declarators: &[Declarator]) {
        let element = self.tokens.text(type_tokens.start..type_tokens.start + 1);
        let mut text = String::new();
        for declarator in declarators {
            let Some(value) = declarator.initializer.clone() else {
                let [ty, name] = [&type_tokens, &declarator.name_tokens].map(|range| self.tokens.text(range.clone()));
                text += &format!("uniform {ty} {name}; ");
                continue;
            };
            let name = &declarator.name;
            let stand_in = declarator.stand_in();
            let default = format!("ml_default_{name}");
            let (brackets, size, each, index) = if matches!(declarator.ty, Type::Array(_)) {
                let each = format!("for (int ml_i = 0; ml_i < {default}.length(); ml_i++)");
                ("[]", format!("[{default}.length()]"), each, "[ml_i]")
            } else {
                Default::default()
            };
            text += &format!("const {element} {default}{brackets} = {}; ", self.tokens.text(value));
            text += &format!("uniform {element} {name}{size}; uniform bool {IS_SET_PREFIX}{name}{size}; ");
            text += &format!("{element} {stand_in}{size}; ");
            text += &self.add_initializer(&format!(
                "{each} {stand_in}{index} = {IS_SET_PREFIX}{name}{index} ? {name}{index} : {default}{index};"
            ));
        }
        self.tokens.replace(start..self.position, text);
    }
}

impl Declarator {
    fn stand_in(&self) -> String {
        format!("ml_value_{}", self.name)
    }
}

/// Whether a uniform has a default that can be rewritten. That of a struct is left for the compiler to refuse.
fn has_default(uniform: &Declarator) -> bool {
    uniform.initializer.is_some() && uniform.ty.element().scalar().is_some()
}
