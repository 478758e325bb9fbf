//! One pass over all the declarations, and what each part of a file may do.

mod coordinates;
mod totals;

use std::collections::BTreeSet;

use super::declarations::Declared;
use super::{Checker, build};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::ir::{Effects, Entry, Expr, Program, Role, Sides, Type, VarId};
use crate::language::syntax::ast::{self, ItemKind};
use crate::support::limits;

/// Where an entry stands, which decides what it may read and do.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// A size, a count or a place, which depends on values in the input alone.
    Size,
    /// The condition of an `if` that decides what is read, which is as limited.
    Branch,
    Setup,
    Input,
    Run,
    Move,
    /// A `when` rule, a test or a recipe.
    Turn,
}

impl Checker<'_> {
    pub(super) fn program(
        &mut self,
        settings: &[(String, String)],
        query: Option<&ast::Expr>,
    ) -> Program {
        let built_in = [
            ("board", Type::Unit),
            ("mover", Type::Piece),
            ("again", Type::Bool),
            ("case", Type::Int),
        ];
        for (name, ty) in built_in {
            self.code.add_var(name, ty, Role::Outer, Span::default());
        }
        self.code.has_layers = self.declares_layers();
        self.declare_options(settings);
        self.declare_pieces();
        self.declare_form();
        let promises = self.requirements();
        let input = self.input();
        let board = self.board();
        let (setup, first_values) = self.setup();
        let game = self.game(first_values);
        if let (Some(input), Some(game)) = (&input, &game) {
            self.check_logged_moves(input, game);
        }
        let (run, totals) = (self.run(), self.totals());
        // The cases of a file that only has `finally` are still run.
        let run = run.or_else(|| {
            let nothing = Expr::steps([], self.code.entry(totals.as_ref()?.body).span);
            Some(self.code.add_entry(nothing))
        });
        let query = query.map(|query| {
            let value = self.top_level(Span::default(), |this| this.expr(query));
            self.entry(value, Context::Turn)
        });
        let mut program = Program {
            sources: Sources::default(),
            doc: self.declarations.doc.to_owned(),
            options: Vec::new(),
            code: Default::default(),
            board,
            setup,
            game,
            input,
            run,
            accept: None,
            tests: self.tests(),
            recipes: self.recipes(),
            query,
            warnings: Vec::new(),
        };
        program.accept = self.accept(&program);
        self.finish_game(&mut program);
        self.check_unused_defs();
        self.note_globals();
        self.check_settings_matter();
        self.order_input(&mut program, promises);
        if let Some(input) = &mut program.input {
            input.totals = totals;
        }
        self.check_axes();
        self.print_cells_as_asked();
        self.keep_layers_apart();
        // A logged move is played even if it is illegal.
        let moves =
            program.game.iter().filter(|_| program.input.is_none()).flat_map(|own| &own.moves);
        let cells = moves.flat_map(|rule| &rule.choices).filter(|choice| choice.is_cell);
        self.leave_out_holes(cells.map(|choice| choice.var));
        program.options = std::mem::take(&mut self.options);
        program.code = std::mem::take(&mut self.code);
        program
    }

    fn board(&mut self) -> Option<Sides<Entry>> {
        let (item, board) = self.declarations.board()?;
        Some(self.top_level(item.span, |this| this.size(&board.sides)))
    }

    pub(super) fn size(&mut self, written: &Sides<ast::Expr>) -> Sides<Entry> {
        let sides = written.as_ref().map(|side| self.count(side));
        let known = sides.map(|side| {
            let side = self.code.entry(side).clone();
            let is_fixed = Effects::of(&side, &self.code).reads.is_empty();
            is_fixed.then(|| self.constant(&side)).flatten()
        });
        if let Ok(known) = known.try_map(|side| side.map(|side| side.as_int()).ok_or(()))
            && known.size().is_none()
        {
            self.report(
                Diagnostic::error("limit", format!("a board cannot be {known}"))
                    .at(written.as_ref().first().span.to(written.width.span), "this size")
                    .help(known.allowed()),
            );
        }
        sides
    }

    /// Replaces each entry and the body of each function, once all have been checked.
    pub(super) fn rewrite_all(&mut self, rewrite: impl Fn(&mut Self, Expr) -> Expr) {
        if !self.errors.is_empty() {
            return;
        }
        for index in 0..self.code.entries.len() {
            self.code.entries[index] = rewrite(self, self.code.entries[index].clone());
        }
        for index in 0..self.code.functions.len() {
            self.code.functions[index].body =
                rewrite(self, self.code.functions[index].body.clone());
        }
    }

    /// A number that the reader needs before any rule runs.
    pub(super) fn count(&mut self, count: &ast::Expr) -> Entry {
        let count = self.expr_as(count, &Type::Int);
        self.entry(count, Context::Size)
    }

    /// Also gives its first part alone, which sets the `var`s, if a game will need that.
    fn setup(&mut self) -> (Entry, Option<Entry>) {
        let mut steps = Vec::new();
        let mut later = BTreeSet::new();
        let vars = self.declarations.each(|kind| match kind {
            ItemKind::Var(name, value) => Some((name, value)),
            _ => None,
        });
        for (_, (name, value)) in vars.into_iter().rev() {
            self.declare_state(name, value);
            let Some(Some((var, value))) = self.first_values.get(&name.text).cloned() else {
                continue;
            };
            later.insert(var);
            let reads = Effects::of(&value, &self.code).reads;
            if let Some((_, &span)) = reads.iter().find(|(var, _)| later.contains(var)) {
                self.report(super::names::no_value_yet(span));
            }
            steps.push(build::assign(var, value));
        }
        steps.reverse();
        let first_values =
            self.code.form.takes_any_size.then(|| Expr::steps(steps.clone(), Span::default()));
        let first_values = first_values.map(|steps| self.code.add_entry(steps));
        let setup = self.declarations.one(|kind| match kind {
            ItemKind::Setup(block) => Some(block),
            _ => None,
        });
        steps.extend(setup.map(|(item, block)| self.top_level(item.span, |this| this.body(block))));
        let span = setup.map_or(Span::default(), |(item, _)| item.keyword);
        (self.entry(Expr::steps(steps, span), Context::Setup), first_values)
    }

    fn run(&mut self) -> Option<Entry> {
        let run = self.declarations.one(|kind| match kind {
            ItemKind::Run(_, block) => Some(block),
            _ => None,
        });
        let (item, block) = run?;
        let body = self.top_level(item.span, |this| this.body(block));
        Some(self.entry(body, Context::Run))
    }

    /// A `def` that nothing calls has no argument types, but its names can still be checked.
    fn check_unused_defs(&mut self) {
        let used = self.usage.names.clone();
        self.only_unused_left = true;
        for item in &self.declarations.items {
            if let ItemKind::Def(def) = &item.kind
                && !self.usage.names.contains(&def.name.text)
                && let Some((Declared::Def(_), _)) = self.declarations.names.get(&*def.name.text)
            {
                let unknown = vec![Type::Unknown; def.params.as_ref().map_or(0, Vec::len)];
                self.top_level(item.span, |this| this.instance(def, unknown, def.name.span));
            }
        }
        self.usage.names = used;
    }

    pub(super) fn entry(&mut self, expr: Expr, context: Context) -> Entry {
        if self.within_depth(&expr) {
            self.check_context(&expr, context);
        }
        self.code.add_entry(expr)
    }

    pub(super) fn within_depth(&mut self, expr: &Expr) -> bool {
        let fits = expr.depth() <= limits::EXPRESSION_DEPTH;
        if !fits {
            self.report(
                Diagnostic::error("limit", "this rule is too deeply nested")
                    .at(Span { end: expr.span.start, ..expr.span }, "starting here")
                    .help("give its parts names with `def`"),
            );
        }
        fits
    }

    fn check_context(&mut self, expr: &Expr, context: Context) {
        let effects = Effects::of(expr, &self.code);
        let mut refuse = |span: Option<&Span>, message: &str, help: &str| {
            if let Some(&span) = span {
                let error = Diagnostic::error("wrong-place", message).at(span, "used here");
                self.errors.push(error.help(help));
            }
        };
        if context != Context::Run {
            let help = "print in `run`, or in a `def` that `run` calls";
            refuse(effects.prints.as_ref(), "only `run` can print", help);
        }
        if context != Context::Move {
            let help = "`again` gives the mover another move";
            refuse(effects.writes.get(&VarId::AGAIN), "`again` belongs in a `move`", help);
        }
        if !matches!(context, Context::Move | Context::Turn) {
            let help = match self.code.pieces.kinds.first() {
                None => "`mover`, `opponent`, `mine` and `theirs` have a meaning in `move` and \
                         `when`; here, name the piece"
                    .to_owned(),
                Some(kind) => format!(
                    "only `move` and `when` have a mover; here, say whose, as in `{}`",
                    self.code.pieces.all[kind.pieces[0]].name
                ),
            };
            refuse(effects.reads.get(&VarId::MOVER), "it is nobody's turn here", &help);
        }
        let message = match context {
            Context::Size => "a size or count cannot use this",
            Context::Branch => "an `if` that decides what is read cannot use this",
            _ => return,
        };
        let is_known = |var: &VarId| {
            let var = self.code.var(*var);
            var.role == Role::Input && !var.ty.lies_on_board()
        };
        let other = effects.reads.iter().find(|(var, _)| !is_known(var)).map(|(_, span)| span);
        let help = "work it out from options and from the input's lines, without its grids";
        refuse(effects.needs_board.as_ref().or(other), message, help);
    }
}
