//! Works out the sizes, counts and conditions that reading depends on, from the values read so far.

use crate::engines::backend::Backend;
use crate::ir::{
    Code, Effects, Engine, Entry, Fault, Input, InputKind, Sides, Size, Type, Value, VarId,
    all_steps,
};
use crate::support::limits;

pub struct Calculator<'c> {
    code: &'c Code,
    pub engine: Box<dyn Engine>,
    /// The work allowed for one case, and the case that has last been given it.
    budget: u64,
    fuelled_case: u64,
    /// By entry, the variables that it reads.
    uses: Vec<Vec<VarId>>,
    /// The rest are by variable. Only what some entry depends on is kept, apart from plain numbers.
    is_kept: Vec<bool>,
    pub numbers: Vec<i64>,
    /// Each with whether the engine has yet to be given it.
    others: Vec<(Value, bool)>,
}

impl<'c> Calculator<'c> {
    pub fn new(backend: &'c Backend, input: &Input) -> Self {
        let (code, steps) = (&backend.program.code, all_steps(&input.steps));
        let mut uses = vec![Vec::new(); code.entries.len()];
        let mut is_kept = vec![false; code.vars.len()];
        let sides = backend.program.board.into_iter().flat_map(Sides::each);
        for entry in sides.chain(steps.iter().flat_map(|step| step.measures())) {
            uses[entry.0] = Effects::of(code.entry(entry), code).reads.into_keys().collect();
            uses[entry.0].iter().for_each(|var| is_kept[var.0] = true);
        }
        let mut has_much_to_do = false;
        for step in steps {
            has_much_to_do |= matches!(step.kind, InputKind::If(_));
            let InputKind::Repeat(repeat) = &step.kind else { continue };
            for list in &repeat.lists {
                list.parts.iter().for_each(|part| is_kept[part.0] |= is_kept[list.var.0]);
            }
        }
        has_much_to_do |=
            code.vars.iter().zip(&is_kept).any(|(var, &is)| is && var.ty != Type::Int);
        Self {
            code,
            engine: if has_much_to_do { backend.engine(Size::UNIT) } else { backend.calculator() },
            budget: backend.budget.max(limits::CONSTANT_WORK),
            fuelled_case: 0,
            uses,
            is_kept,
            numbers: vec![0; code.vars.len()],
            others: vec![(Value::Unit, false); code.vars.len()],
        }
    }

    #[inline]
    pub fn keeps(&self, var: VarId) -> bool {
        self.is_kept[var.0]
    }

    pub fn get(&self, var: VarId) -> Value {
        match self.code.var(var).ty {
            Type::Int => Value::Int(self.numbers[var.0]),
            _ => self.others[var.0].0.clone(),
        }
    }

    pub fn set(&mut self, var: VarId, value: Value) {
        match self.code.var(var).ty {
            Type::Int => self.numbers[var.0] = value.as_int(),
            _ => self.others[var.0] = (value, true),
        }
    }

    /// Takes from `engine` each value that reading depends on, and that `input` does not read.
    pub fn take_values(&mut self, engine: &dyn Engine, input: &Input) {
        let steps = all_steps(&input.steps);
        let own: Vec<VarId> = steps.iter().flat_map(|step| step.targets()).collect();
        for var in (0..self.is_kept.len()).map(VarId) {
            if self.keeps(var) && !own.contains(&var) {
                self.set(var, engine.get(var));
            }
        }
    }

    /// Works out `entry` for the case with this number.
    pub fn eval(&mut self, entry: Entry, case: u64) -> Result<Value, Fault> {
        if std::mem::replace(&mut self.fuelled_case, case) != case {
            self.engine.refuel(self.budget);
        }
        for &var in &self.uses[entry.0] {
            let (value, is_new) = &mut self.others[var.0];
            if self.code.var(var).ty == Type::Int {
                self.engine.set_int(var, self.numbers[var.0]);
            } else if std::mem::take(is_new) {
                self.engine.set(var, value);
            }
        }
        self.engine.eval(entry)
    }
}
