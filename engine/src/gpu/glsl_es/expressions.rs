//! Expressions: their types, and the conversions that desktop GLSL makes in them without being asked.

use std::ops::Range;

use super::RENAMED_PREFIX;
use super::built_ins::{self, Arguments};
use super::parser::{Parser, Signature, Symbol};
use super::tokens::TokenKind;
use super::types::{Scalar, Type};

/// From the loosest binding to the tightest.
const BINARY_OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(super) struct Expression {
    ty: Type,
    pub(super) tokens: Range<usize>,
}

impl Parser<'_> {
    /// Converts `value` to the kind of number that `target` has, if desktop GLSL would.
    pub(super) fn convert_to(&mut self, mut value: Expression, target: &Type) -> Expression {
        self.convert(&mut value, target.scalar());
        value
    }

    fn convert(&mut self, value: &mut Expression, target: Option<Scalar>) {
        if let (&Type::Vector(from, size), Some(to)) = (&value.ty, target)
            && from.converts_to(to)
        {
            self.tokens.wrap(value.tokens.clone(), &to.type_name(size));
            value.ty = Type::Vector(to, size);
        }
    }

    fn make_alike(&mut self, values: &mut [Expression]) {
        let target = values.iter().filter_map(|value| value.ty.scalar()).max();
        for value in values {
            self.convert(value, target);
        }
    }

    /// The expression that began at `start` and has just ended.
    fn ended(&self, start: usize, ty: Type) -> Expression {
        Expression { ty, tokens: start..self.position }
    }

    pub(super) fn expression(&mut self) -> Option<Expression> {
        let start = self.position;
        let mut last = self.assignment()?;
        while self.accept(",") {
            last = self.assignment()?;
        }
        Some(self.ended(start, last.ty))
    }

    /// An expression with no comma operator.
    pub(super) fn assignment(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let start = parser.position;
            let left = parser.binary(0)?;
            let ty = if parser.accept("?") {
                let if_true = parser.expression()?;
                parser.expect(":")?;
                let mut branches = [if_true, parser.assignment()?];
                parser.make_alike(&mut branches);
                let [first, second] = branches;
                parser.rewrite_struct_choice(&first.ty, [first.tokens, second.tokens], start..parser.position);
                first.ty
            } else if parser.accept_any(&["=", "+=", "-=", "*=", "/=", "%=", "&=", "^=", "|="]) {
                let value = parser.assignment()?;
                parser.convert_to(value, &left.ty);
                left.ty
            } else {
                if parser.accept_any(&["<<=", ">>="]) {
                    parser.assignment()?;
                }
                left.ty
            };
            Some(parser.ended(start, ty))
        })
    }

    fn binary(&mut self, min_precedence: usize) -> Option<Expression> {
        let start = self.position;
        let mut left = self.unary()?;
        while let Some(precedence) = BINARY_OPERATORS.iter().position(|operators| operators.contains(&self.peek(0)))
            && precedence >= min_precedence
        {
            let operator = self.peek(0).to_owned();
            self.position += 1;
            let mut operands = [left, self.nested(|parser| parser.binary(precedence + 1))?];
            let is_shift = matches!(&*operator, "<<" | ">>");
            if !is_shift {
                self.make_alike(&mut operands);
            }
            let ty = match &*operator {
                "||" | "^^" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">=" => Type::BOOL,
                _ if is_shift => operands[0].ty.clone(),
                _ => Type::of_arithmetic(&operands[0].ty, &operator, &operands[1].ty),
            };
            left = self.ended(start, ty);
        }
        Some(left)
    }

    /// No prefix operator changes a type.
    fn unary(&mut self) -> Option<Expression> {
        let start = self.position;
        while self.accept_any(&["+", "-", "!", "~", "++", "--"]) {}
        let mut ty = self.primary()?;
        loop {
            if self.accept("[") {
                self.expression()?;
                self.expect("]")?;
                ty = ty.element();
            } else if self.accept(".") {
                let name = self.word()?;
                // The only method is an array's `length()`.
                ty = if self.accept("(") { self.expect(")").map(|()| Type::INT)? } else { ty.member(&name) };
            } else if !self.accept_any(&["++", "--"]) {
                return Some(self.ended(start, ty));
            }
        }
    }

    fn primary(&mut self) -> Option<Type> {
        if self.accept("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner.ty);
        }
        if let TokenKind::Number(scalar) = self.tokens.get(self.position)?.kind {
            self.position += 1;
            return Some(Type::Vector(scalar, 1));
        }
        let name_token = self.position..self.position + 1;
        let name = self.word()?;
        if let Some(ty) = self.type_named(&name) {
            return self.constructor(ty);
        }
        if self.peek(0) == "(" {
            return self.call(&name, name_token);
        }
        let Some(Symbol::Variable { ty, is_constant, stand_in }) = self.symbol(&name).cloned() else {
            self.has_read_variable |= name.starts_with("gl_");
            return Some(built_ins::variable(&name));
        };
        self.has_read_variable |= !is_constant;
        if let Some(stand_in) = stand_in {
            self.tokens.replace(name_token, stand_in);
        }
        Some(ty)
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        self.expect("(")?;
        self.accept("void");
        while !self.accept(")") {
            self.accept(",");
            arguments.push(self.assignment()?);
        }
        Some(arguments)
    }

    /// The constructors of vectors and matrices convert for themselves, in GLSL ES too.
    fn constructor(&mut self, ty: Type) -> Option<Type> {
        let ty = self.array_suffix(ty)?;
        for (index, mut argument) in self.arguments()?.into_iter().enumerate() {
            let target = match &ty {
                Type::Array(element) => element.scalar(),
                Type::Struct(fields) => fields.get(index).and_then(|field| field.ty.scalar()),
                _ => None,
            };
            self.convert(&mut argument, target);
        }
        Some(ty)
    }

    fn call(&mut self, name: &str, name_token: Range<usize>) -> Option<Type> {
        let mut arguments = self.arguments()?;
        if let Some(Signature { parameters, result }) = self.overload_for(name, &arguments) {
            if built_ins::function(name).is_some() {
                self.tokens.replace(name_token, format!("{RENAMED_PREFIX}{name}"));
            }
            for (argument, parameter) in arguments.iter_mut().zip(&parameters) {
                self.convert(argument, parameter.scalar());
            }
            self.has_read_variable = true;
            return Some(result);
        }
        let name = built_ins::modern_function_name(name);
        self.tokens.replace(name_token, name.to_owned());
        let Some(function) = built_ins::function(name).filter(|_| !arguments.is_empty()) else {
            return Some(Type::Unknown);
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            match function.arguments {
                Arguments::FloatsExcept(offset) if index == offset => {}
                Arguments::Floats | Arguments::FloatsExcept(_) => self.convert(argument, Some(Scalar::Float)),
                Arguments::Alike | Arguments::AsGiven => {}
            }
        }
        if let Arguments::Alike = function.arguments {
            self.make_alike(&mut arguments);
        }
        Some((function.result)(&arguments.into_iter().map(|argument| argument.ty).collect::<Vec<_>>()))
    }

    /// The shader's own function of this name that takes the arguments with the fewest conversions.
    fn overload_for(&self, name: &str, arguments: &[Expression]) -> Option<Signature> {
        let conversions = |signature: &Signature| {
            let pairs = arguments.iter().zip(&signature.parameters);
            let differing: Vec<_> = pairs.filter(|(argument, parameter)| argument.ty != **parameter).collect();
            let fits = arguments.len() == signature.parameters.len()
                && differing.iter().all(|(argument, parameter)| argument.ty.converts_to(parameter));
            fits.then_some(differing.len())
        };
        let candidates = self.functions.get(name)?.iter().filter_map(|own| Some((conversions(own)?, own)));
        candidates.min_by_key(|(conversions, _)| *conversions).map(|(_, signature)| signature.clone())
    }
}
