//! Prints cells in the coordinates that `run` asks for, and with their layers.

use super::{Checker, build};
use crate::ir::{Arithmetic, Coordinates, Expr, Op, Reducer, Type};

impl Checker<'_> {
    /// A `def` that prints is checked once for all its callers, so this applies to the whole file.
    pub(super) fn print_cells_as_asked(&mut self) {
        if self.declarations.printed != Coordinates::default() || self.code.has_layers {
            self.rewrite_all(Self::shown_as_asked);
        }
    }

    fn shown_as_asked(&mut self, expr: Expr) -> Expr {
        let packed = if let Op::Show(packed) = *expr.op() { Some(packed) } else { None };
        expr.map_operands(|operand| {
            let value = self.shown_as_asked(operand);
            packed.and_then(|packed| self.printed_form(value.clone(), packed)).unwrap_or(value)
        })
    }

    /// A printable value, with each cell and direction in it as the numbers to print.
    fn printed_form(&mut self, value: Expr, packed: bool) -> Option<Expr> {
        let (printed, span, ty) =
            (self.declarations.printed, value.span, self.as_printed(&value.ty));
        if ty == value.ty {
            return Some(value);
        } else if value.ty.item().is_some() {
            return self.fold_each(value, (Reducer::List, &ty), |this, item| {
                this.printed_form(item, packed)
            });
        }
        self.evaluate_once(value, |this, whole| {
            if whole.ty.is_field() {
                return this.text_of_layers(&whole, packed);
            } else if let Type::Tuple(parts) = &whole.ty {
                let parts =
                    (0..parts.len()).map(|i| this.printed_form(build::part(&whole, i), packed));
                return Some(build::tuple(parts.collect::<Option<Vec<_>>>()?, span));
            }
            let shift = Expr::int(if whole.ty == Type::Cell { printed.shift() } else { 0 }, span);
            let counted = |line| build::arithmetic(line, Arithmetic::Subtract, shift.clone());
            let mut numbers: Vec<Expr> =
                this.coordinates(&whole).into_iter().map(counted).collect();
            printed.reorder(&mut numbers);
            Some(build::tuple(numbers, span))
        })
    }

    /// The type of what [`Self::printed_form`] gives.
    fn as_printed(&self, ty: &Type) -> Type {
        let parts: Vec<Type> = ty.inner().into_iter().map(|part| self.as_printed(part)).collect();
        let has_layers = self.code.has_layers;
        match ty {
            Type::Cell | Type::Direction => {
                Type::Tuple(std::iter::repeat_n(Type::Int, 2 + usize::from(has_layers)).collect())
            }
            Type::Field | Type::SymbolField if has_layers => Type::Text,
            _ if parts.iter().eq(ty.inner()) => ty.clone(),
            Type::Tuple(_) => Type::Tuple(parts.into_iter().collect()),
            _ => Type::list(parts[0].clone()),
        }
    }
}
