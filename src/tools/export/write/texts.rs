//! Builds texts, and prints them, part by part.

use super::regions::unkept;
use super::{Cpp, Writer};
use crate::ir::{Expr, Term, Type, Value};
use crate::tools::export::spelling::literal;

impl Writer<'_> {
    /// Nothing catches a value that is missing in `print`, so half a line is never seen.
    pub(super) fn print(&mut self, text: &Expr) {
        self.write_text("output", text);
        self.write_literal("output", "\n");
    }

    pub(super) fn built_text(&mut self, text: &Expr) -> Cpp {
        let name = self.blank(&Type::Text, &self.title(text, "text"));
        self.scoped(|own| own.write_text(&name, text));
        Cpp::fixed(name)
    }

    fn write_literal(&mut self, out: &str, text: &str) {
        if !text.is_empty() {
            self.line(format!("write({out}, {});", literal(text)));
        }
    }

    fn write_text(&mut self, out: &str, text: &Expr) {
        match unkept(text).term() {
            Term::Const(Value::Text(text)) => self.write_literal(out, &text),
            Term::Concat { parts } => {
                parts.iter().for_each(|part| self.scoped(|own| own.write_text(out, part)));
            }
            Term::Show { packed, value } => {
                let shown = self.value(value);
                self.show(out, shown, &value.ty, packed);
            }
            _ => {
                let text = self.value(text);
                self.show(out, text, &Type::Text, false);
            }
        }
    }

    fn show(&mut self, out: &str, value: Cpp, ty: &Type, packed: bool) {
        let (gap, bare) = (if packed { "" } else { " " }, &value.bare);
        let line = match ty {
            Type::Bool => format!("{value} ? write({out}, \"true\") : write({out}, \"false\");"),
            Type::Text => format!("write_text({out}, {bare});"),
            Type::Symbol => format!("write_symbol({out}, {bare});"),
            Type::Piece => format!("write_symbol({out}, {});", self.sole_code(&value).bare),
            Type::Int | Type::Kind | Type::Unknown => format!("write_number({out}, {bare});"),
            Type::Field | Type::SymbolField => {
                let has_symbols = *ty == Type::SymbolField;
                return self
                    .miss_if(format_args!("!write_field({out}, {bare}, {has_symbols}, {packed})"));
            }
            Type::Cell | Type::Direction | Type::Tuple(_) => {
                let value = self.named(value, ty, "shown");
                let parts = match ty {
                    Type::Tuple(parts) => (parts.iter().enumerate())
                        .map(|(index, ty)| (format!("std::get<{index}>({value})"), ty))
                        .collect(),
                    _ => vec![
                        (format!("{value}.row"), &Type::Int),
                        (format!("{value}.col"), &Type::Int),
                    ],
                };
                for (index, (part, ty)) in parts.into_iter().enumerate() {
                    self.write_literal(out, if index == 0 { "" } else { gap });
                    self.show(out, value.part(part), ty, packed);
                }
                return;
            }
            _ => {
                let (value, item) =
                    (self.named(value, ty, "shown"), ty.item().unwrap_or(Type::Unknown));
                let is_later = (!packed).then(|| self.blank(&Type::Bool, "is_later"));
                return self.each_in(&value, ty, &mut |own, each| {
                    if let Some(is_later) = &is_later {
                        own.line(format!(
                            "if (std::exchange({is_later}, true)) write({out}, \" \");"
                        ));
                    }
                    own.show(out, each.value, &item, packed);
                });
            }
        };
        self.line(line);
    }
}
