//! WebGL refuses `c ? a : b` on structs. It becomes `take(c ? keep(a) : keep(b))`, which still evaluates one branch.

use std::ops::Range;
use std::rc::Rc;

use super::parser::Parser;
use super::types::Type;

/// A struct that is declared outside any function.
pub(super) struct GlobalStruct {
    pub(super) name: String,
    pub(super) ty: Type,
    /// The `;` after which its two functions go. `None` once they are there.
    pub(super) end_token: Option<usize>,
}

impl Parser<'_> {
    /// Rewrites the conditional expression `whole`, if `ty` is a global struct.
    pub(super) fn rewrite_struct_choice(&mut self, ty: &Type, branches: [Range<usize>; 2], whole: Range<usize>) {
        let Type::Struct(fields) = ty else { return };
        let is_this = |known: &&mut GlobalStruct| matches!(&known.ty, Type::Struct(own) if Rc::ptr_eq(own, fields));
        let Some(GlobalStruct { name, end_token, .. }) = self.global_structs.iter_mut().find(is_this) else { return };
        if let Some(index) = end_token.take() {
            let kept = format!("ml_kept_{name}");
            let keep = format!("bool ml_keep_{name}({name} ml_value) {{ {kept} = ml_value; return true; }}");
            let take = format!("{name} ml_take_{name}(bool ml_is_kept) {{ return {kept}; }}");
            self.tokens.append_to(index, &format!(" {name} {kept}; {keep} {take}"));
        }
        for branch in branches {
            self.tokens.wrap(branch, &format!("ml_keep_{name}"));
        }
        self.tokens.wrap(whole, &format!("ml_take_{name}"));
    }
}
