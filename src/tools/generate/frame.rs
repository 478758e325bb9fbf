//! The lines before and after the cases of an input: their count, or a closing line.

use super::draft::allowed::Allowed;
use crate::diagnostic::Diagnostic;
use crate::engines::backend::Backend;
use crate::ir::{Cases, Input, Size, all_steps};

/// The most cases in an input whose statement sets no limit.
const USUAL_CASES: i64 = 100;

pub struct Frame {
    /// How many cases the statement allows.
    pub counts: Allowed,
    /// The format fixes the number of cases, so no other could even be read.
    pub is_fixed: bool,
    cases: Cases,
}

impl Frame {
    pub fn new(backend: &Backend, input: &Input) -> Result<Self, Diagnostic> {
        let reads_to_the_end = all_steps(&input.steps).iter().any(|step| input.is_used_up_by(step));
        let (counts, is_fixed) = match &input.cases {
            Cases::Exactly(count) => (Allowed::range(*count as i64..=*count as i64), true),
            Cases::One => (Allowed::range(1..=1), true),
            _ if reads_to_the_end => (Allowed::range(1..=1), true),
            Cases::Counted(Some(domain), span) => {
                let counts = Allowed::of(&backend.calculator().eval(domain.values)?, Size::UNIT);
                let counts = counts.and_then(|counts| counts.within(&Allowed::range(1..=i64::MAX)));
                let none = Diagnostic::error("cannot-generate", "an input can have no cases")
                    .at(*span, "this allows no count above 0")
                    .help("give a range such as `cases 1..50`");
                (counts.ok_or(none)?, false)
            }
            _ => (Allowed::range(1..=USUAL_CASES), false),
        };
        Ok(Self { counts, is_fixed, cases: input.cases.clone() })
    }

    pub fn opening(&self, cases: u64) -> String {
        if let Cases::Counted(..) = self.cases { format!("{cases}\n") } else { String::new() }
    }

    pub fn closing(&self) -> String {
        if let Cases::Until(Some(words)) = &self.cases {
            format!("{words}\n")
        } else {
            String::new()
        }
    }

    /// Whether this case would be taken for the closing line.
    pub fn is_closed_by(&self, case: &str) -> bool {
        let (closing, mut words) = (self.closing(), case.split_whitespace());
        !closing.is_empty() && closing.split_whitespace().all(|word| words.next() == Some(word))
    }
}
