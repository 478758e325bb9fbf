//! The built-in values and functions: the names that every rule file may use.
//!
//! `table.rs` has one row for each, and this file turns the rows into types. The checker matches on
//! [`BuiltInValue`] and [`Call`] with no catch-all arm, so a row that it does not implement, or
//! implements with other parameters, is a compile error.

#[cfg(test)]
mod tests;

/// What there is to know about one built-in, short of its meaning.
pub struct Row {
    pub name: &'static str,
    /// The arguments that it must have. A value has none.
    pub parameters: &'static [&'static str],
    /// One more argument that it may have.
    pub optional: Option<&'static str>,
    /// Whether any number of further arguments may follow.
    pub takes_more: bool,
    pub help: &'static str,
    /// An expression, after any lines of declarations that it needs. It is worked out on the board
    /// of the tables in `docs/language.md`, in a game of `black` and `white` with `black` to move.
    pub example: &'static str,
    /// What `print` writes for the example.
    pub prints: &'static str,
}

impl Row {
    pub fn takes(&self, arguments: usize) -> bool {
        let most = self.parameters.len() + usize::from(self.optional.is_some());
        arguments >= self.parameters.len() && (self.takes_more || arguments <= most)
    }

    /// How it is written, such as `zip(items, others, ...)`.
    pub fn usage(&self) -> String {
        if self.parameters.is_empty() {
            return self.name.to_owned();
        }
        let more = if self.takes_more { ", ..." } else { "" };
        let optional = self.optional.map(|name| format!("[, {name}]")).unwrap_or_default();
        format!("{}({}{optional}{more})", self.name, self.parameters.join(", "))
    }
}

/// The names of all the built-ins, in the order of the table.
pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    rows().map(|row| row.name)
}

pub fn rows() -> impl Iterator<Item = &'static Row> {
    table::VALUES.iter().chain(table::FUNCTIONS)
}

macro_rules! built_ins {
    (
        values {$(
            $value:ident $value_name:literal:
                $value_help:literal, $value_example:literal => $value_prints:literal;
        )*}
        functions {$(
            $function:ident $name:literal($($parameter:ident),+) $({$optional:ident})? $([$more:ident])?
                $form:ident:
                $help:literal, $example:literal => $prints:literal;
        )*}
    ) => {
        pub const VALUES: &[Row] = &[$(Row {
            name: $value_name,
            parameters: &[],
            optional: None,
            takes_more: false,
            help: $value_help,
            example: $value_example,
            prints: $value_prints,
        }),*];

        pub const FUNCTIONS: &[Row] = &[$(Row {
            name: $name,
            parameters: &[$(stringify!($parameter)),+],
            optional: built_ins!(@name $($optional)?),
            takes_more: built_ins!(@is_present $($more)?),
            help: $help,
            example: $example,
            prints: $prints,
        }),*];

        #[derive(Clone, Copy)]
        pub enum BuiltInValue { $($value),* }

        #[derive(Clone, Copy)]
        pub enum Function { $($function),* }

        /// A function with its arguments by name.
        pub enum Call<Checked, Written> {
            $($function {
                $($parameter: $form,)+
                $($optional: Option<$form>,)?
                $($more: Vec<$form>)?
            }),*
        }

        impl BuiltInValue {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($value_name => Some(Self::$value),)*
                    _ => None,
                }
            }
        }

        impl Function {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$function),)*
                    _ => None,
                }
            }

            pub fn row(self) -> &'static Row {
                &FUNCTIONS[self as usize]
            }

            /// Names the arguments, of which there must be a number that the row [takes](Row::takes).
            /// If the function wants them checked, they pass through `check`, which may fail.
            pub fn call<'w, Checked, Written>(
                self,
                written: &'w [Written],
                check: impl FnOnce(&'w [Written]) -> Option<Vec<Checked>>,
            ) -> Option<Call<Checked, &'w Written>> {
                Some(match self {
                    $(Self::$function => {
                        let mut arguments = built_ins!(@arguments $form, written, check);
                        Call::$function {
                            $($parameter: arguments.next().expect("the caller counts them"),)+
                            $($optional: arguments.next(),)?
                            $($more: arguments.collect())?
                        }
                    })*
                })
            }
        }
    };
    (@name) => { None };
    (@name $optional:ident) => { Some(stringify!($optional)) };
    (@is_present) => { false };
    (@is_present $more:ident) => { true };
    (@arguments Checked, $written:ident, $check:ident) => { $check($written)?.into_iter() };
    (@arguments Written, $written:ident, $check:ident) => { $written.iter() };
}

// This comes after the macro, which it uses.
mod table;

pub use table::{BuiltInValue, Call, Function};
