//! Expressions, patterns and literals.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::*;
use super::node::{Node, Parts};
use super::steps::{binder, block};
use super::{Parsed, Rule};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arithmetic, Comparison, Passage};

/// The precedence of the operators, from the loosest to the tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(Op::prefix(Rule::conditional) | Op::prefix(Rule::after) | Op::prefix(Rule::function))
        .op(left(Rule::op_otherwise))
        .op(left(Rule::op_or))
        .op(left(Rule::op_and))
        .op(Op::prefix(Rule::op_not))
        .op(left(Rule::op_compare) | left(Rule::op_in) | left(Rule::op_not_in))
        .op(left(Rule::op_over))
        .op(left(Rule::op_range))
        .op(left(Rule::op_union))
        .op(left(Rule::op_xor))
        .op(left(Rule::op_intersect))
        .op(left(Rule::op_shift))
        .op(left(Rule::op_add))
        .op(left(Rule::op_multiply))
        .op(Op::infix(Rule::op_at, Assoc::Right))
        .op(Op::prefix(Rule::op_negate) | Op::prefix(Rule::op_complement))
        .op(Op::infix(Rule::op_power, Assoc::Right))
        .op(Op::postfix(Rule::arguments) | Op::postfix(Rule::index) | Op::postfix(Rule::member))
});

pub fn expr(node: Node) -> Parsed<Expr> {
    node.limit_chain(node.children().count() / 2, "operators")?;
    let wrap = |pair| Node::new(pair, node.file);
    PRECEDENCE
        .map_primary(|pair| primary(wrap(pair)))
        .map_prefix(|op, operand| prefixed(wrap(op), operand?))
        .map_postfix(|operand, op| postfixed(operand?, wrap(op)))
        .map_infix(|left, op, right| {
            let (left, right) = (Box::new(left?), Box::new(right?));
            let span = left.span.to(right.span);
            Ok(Expr { kind: ExprKind::Binary(binary_op(op.as_str()), left, right), span })
        })
        .parse(node.pair.clone().into_inner())
}

/// The expression in a clause such as `if condition`.
pub fn after_keyword(node: Node) -> Parsed<Expr> {
    expr(node.parts().take())
}

pub fn binary_op(text: &str) -> BinaryOp {
    match text {
        "otherwise" => BinaryOp::Otherwise,
        "or" => BinaryOp::Or,
        "and" => BinaryOp::And,
        "==" => BinaryOp::Compare(Comparison::Equal),
        "!=" => BinaryOp::Compare(Comparison::NotEqual),
        "<" => BinaryOp::Compare(Comparison::Less),
        "<=" => BinaryOp::Compare(Comparison::AtMost),
        ">" => BinaryOp::Compare(Comparison::Greater),
        ">=" => BinaryOp::Compare(Comparison::AtLeast),
        "in" => BinaryOp::In,
        "over" => BinaryOp::Over,
        ".." => BinaryOp::Range,
        "|" => BinaryOp::Union,
        "^" => BinaryOp::Xor,
        "<<" => BinaryOp::Arithmetic(Arithmetic::ShiftLeft),
        ">>" => BinaryOp::Arithmetic(Arithmetic::ShiftRight),
        "&" => BinaryOp::Intersect,
        "+" => BinaryOp::Arithmetic(Arithmetic::Add),
        "-" => BinaryOp::Arithmetic(Arithmetic::Subtract),
        "*" => BinaryOp::Arithmetic(Arithmetic::Multiply),
        "//" => BinaryOp::Arithmetic(Arithmetic::Divide),
        "%" => BinaryOp::Arithmetic(Arithmetic::Modulo),
        "**" => BinaryOp::Arithmetic(Arithmetic::Power),
        "at" => BinaryOp::At,
        _ => BinaryOp::NotIn,
    }
}

fn prefixed(op: Node, operand: Expr) -> Parsed<Expr> {
    let span = op.span().to(operand.span);
    let operand = Box::new(operand);
    let mut parts = op.parts();
    let kind = match op.rule() {
        Rule::op_not => ExprKind::Unary(UnaryOp::Not, operand),
        Rule::op_negate => ExprKind::Unary(UnaryOp::Negate, operand),
        Rule::op_complement => ExprKind::Unary(UnaryOp::Complement, operand),
        Rule::function if op.has(Rule::params) => {
            ExprKind::Function(binder(parts.take())?, operand)
        }
        Rule::function => ExprKind::Function(vec![parts.take().name()], operand),
        Rule::after => ExprKind::After(block(parts.take())?, operand),
        _ => ExprKind::If(expr(parts.take())?.into(), expr(parts.take())?.into(), operand),
    };
    Ok(Expr { kind, span })
}

fn postfixed(operand: Expr, op: Node) -> Parsed<Expr> {
    let span = operand.span.to(op.span());
    let kind = match op.rule() {
        Rule::member => ExprKind::Member(operand.into(), op.parts().take().name()),
        Rule::index if op.has(Rule::op_range) => {
            ExprKind::Rest(operand.into(), expr(op.parts().take())?.into())
        }
        Rule::index => ExprKind::Index(operand.into(), one_or_tuple(op.parts().rest(expr)?).into()),
        _ => {
            let name = callee(operand, span)?;
            match contents(&op, Form::Parens)? {
                ExprKind::Collection(_, arguments) => ExprKind::Call(name, arguments),
                kind => ExprKind::Call(name, vec![Expr { kind, span: op.span() }]),
            }
        }
    };
    Ok(Expr { kind, span })
}

fn callee(operand: Expr, call: Span) -> Parsed<Name> {
    let message = match operand.kind {
        ExprKind::Member(..) => "values have no methods",
        _ => "only a name can be called",
    };
    let help = match operand.kind {
        ExprKind::Name(text) => return Ok(Name { text, span: operand.span }),
        ExprKind::Member(_, method) => instead_of_method(&method.text),
        _ => "is an operator or a comma missing before the bracket?".to_owned(),
    };
    Err(Diagnostic::error("not-callable", message)
        .at(call, "this is not a call of a `def` or a built-in")
        .help(help))
}

fn instead_of_method(method: &str) -> String {
    match method {
        "append" | "push" => "grow a list with `items += [item]`",
        "add" => "grow a set with `items |= {item}`",
        "popleft" => "take `first(queue)`, and then `del queue[0]`",
        "pop" => "take `last(items)`, and then `del items[count(items) - 1]`",
        "remove" | "discard" => {
            "write `del items[index]` or `del map[key]`, or for a set `items -= {item}`"
        }

        "keys" => "a `for` walks the keys of a map, and `list(map)` lists them",
        "sort" => "write `items = sorted(items)`",
        "get" => "write `map[key] otherwise 0`",
        "rotate" => "write `items = roll(items, n)`",
        _ => return format!("write `{method}(x)`, not `x.{method}()`"),
    }
    .to_owned()
}

/// Values with commas between them, and no brackets round them.
pub fn one_or_tuple(mut items: Vec<Expr>) -> Expr {
    if items.len() == 1 { items.remove(0) } else { tuple(items) }
}

fn tuple(items: Vec<Expr>) -> Expr {
    let span = items[0].span.to(items[items.len() - 1].span);
    Expr { kind: ExprKind::Collection(Form::Parens, items), span }
}

pub fn primary(node: Node) -> Parsed<Expr> {
    let span = node.span();
    let kind = match node.rule() {
        Rule::number => ExprKind::Int(number(node.text(), span)?),
        Rule::boolean => ExprKind::Bool(node.text() == "true"),
        Rule::name => ExprKind::Name(node.text().to_owned()),
        Rule::cell => cell(&node.text()[1..], span)?,
        Rule::text => text(&node)?,
        Rule::list => contents(&node, Form::List)?,
        Rule::braces => braces(&node)?,
        Rule::pattern => pattern(&node)?,
        Rule::record => ExprKind::Record(node.parts().rest(named_part)?),
        Rule::parens if node.has(Rule::kw_with) => {
            let mut parts = node.parts();
            ExprKind::Changed(expr(parts.take())?.into(), parts.rest(named_part)?)
        }
        _ => match contents(&node, Form::Parens)? {
            ExprKind::Collection(_, mut items) if items.len() == 1 => {
                ExprKind::Group(items.remove(0).into())
            }
            kind => kind,
        },
    };
    Ok(Expr { kind, span })
}

fn named_part(node: Node) -> Parsed<(Name, Expr)> {
    let mut parts = node.parts();
    Ok((parts.take().name(), expr(parts.take())?))
}

fn number(digits: &str, span: Span) -> Parsed<i64> {
    digits.replace('_', "").parse().map_err(|_| {
        Diagnostic::error("overflow", "this number is too large")
            .at(span, "it does not fit in 64 bits")
            .help(format!("the largest number is {}", i64::MAX))
    })
}

fn cell(name: &str, span: Span) -> Parsed<ExprKind> {
    let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
    let col = letters.bytes().fold(0i64, |col, letter| {
        col.saturating_mul(26).saturating_add(i64::from(letter.to_ascii_lowercase() - b'a') + 1)
    });
    Ok(ExprKind::Cell(number(digits, span)?, col))
}

fn text(node: &Node) -> Parsed<ExprKind> {
    let mut parts: Vec<Expr> = Vec::new();
    for part in node.children() {
        let literal = match (part.rule(), part.text()) {
            (Rule::quote, _) => continue,
            (Rule::hole, _) => {
                let value = Box::new(expr(part.parts().take())?);
                parts.push(Expr { span: value.span, kind: ExprKind::Group(value) });
                continue;
            }
            (Rule::escape, "\\n") => "\n",
            (Rule::escape, "\\t") => "\t",
            (Rule::escape, escape) => &escape[1..],
            (_, plain) => plain,
        };
        match parts.last_mut() {
            Some(Expr { kind: ExprKind::Text(text), .. }) => text.push_str(literal),
            _ => parts.push(Expr { kind: ExprKind::Text(literal.to_owned()), span: part.span() }),
        }
    }
    Ok(match parts.as_slice() {
        [] => ExprKind::Text(String::new()),
        [Expr { kind: ExprKind::Text(text), .. }] => ExprKind::Text(text.clone()),
        _ => ExprKind::Template(parts),
    })
}

/// Text that may have no holes. Long text loses its indentation and blank first and last lines.
pub fn passage(node: Node) -> Parsed<Passage> {
    let span = node.span();
    if node.rule() == Rule::long_text {
        let inside = &node.text()[3..node.text().len() - 3];
        let lines: Vec<&str> = inside.trim().lines().map(str::trim).collect();
        return Ok(Passage { text: lines.join("\n"), span });
    }
    match text(&node)? {
        ExprKind::Text(text) => Ok(Passage { text, span }),
        _ => Err(Diagnostic::error("syntax", "this text cannot have a `{hole}`")
            .at(span, "it is used as it stands")
            .help("write `{{` and `}}` for braces")),
    }
}

fn contents(node: &Node, form: Form) -> Parsed<ExprKind> {
    let mut parts = node.parts();
    let items = parts.many(Rule::expr, expr)?;
    collection(node, form, items, parts)
}

fn braces(node: &Node) -> Parsed<ExprKind> {
    let mut parts = node.parts();
    let entries = parts.many(Rule::entry, |entry| entry.parts().rest(expr))?;
    let width = entries.first().map_or(1, Vec::len);
    if let Some(odd) = entries.iter().find(|entry| entry.len() != width) {
        return Err(Diagnostic::error("syntax", "these braces hold both a set and a map")
            .at(odd[0].span, "this entry differs from the first")
            .help("a set is `{1, 2}` and a map is `{\"up\": N, \"down\": S}`"));
    }
    match width {
        1 => collection(node, Form::Set, entries.into_iter().flatten().collect(), parts),
        _ => collection(node, Form::Map, entries.into_iter().map(tuple).collect(), parts),
    }
}

fn collection(node: &Node, form: Form, mut items: Vec<Expr>, clauses: Parts) -> Parsed<ExprKind> {
    let clauses = clauses.rest(|clause| {
        let mut parts = clause.parts();
        Ok(match clause.rule() {
            Rule::for_clause => Clause::For(binder(parts.take())?, expr(parts.take())?),
            Rule::let_clause => Clause::Let(binder(parts.take())?, expr(parts.take())?),
            _ => Clause::If(expr(parts.take())?),
        })
    })?;
    node.limit_chain(clauses.len(), "clauses")?;
    Ok(match clauses.is_empty() {
        true => ExprKind::Collection(form, items),
        false => ExprKind::Comprehension(form, items.remove(0).into(), clauses),
    })
}

fn pattern(node: &Node) -> Parsed<ExprKind> {
    node.limit_chain(node.children().count(), "atoms")?;
    let mut atoms = Vec::new();
    let mut parts = node.parts();
    loop {
        if let Some(context) = parts.take_if(Rule::context) {
            atoms.extend(context.parts().rest(|node| atom(node, true))?);
        } else if let Some(node) = parts.take_if(Rule::atom) {
            atoms.push(atom(node, false)?);
        } else {
            break;
        }
    }
    let mut along = primary(parts.take())?;
    for op in parts.rest(Ok)? {
        along = postfixed(along, op)?;
    }
    Ok(ExprKind::Pattern(atoms, along.into()))
}

fn atom(node: Node, context: bool) -> Parsed<Atom> {
    let span = node.span();
    let mut parts = node.parts();
    let region = primary(parts.take())?;
    let int = |n| Expr { kind: ExprKind::Int(n), span };
    let (least, most) = if let Some(counted) = parts.take_if(Rule::counted) {
        // `{n}` stands for `{n..n}`, so counts inside counts would double at each level.
        if counted.pair.clone().into_inner().flatten().any(|pair| pair.as_rule() == Rule::counted) {
            return Err(Diagnostic::error(
                "limit",
                "this count holds another pattern with a count",
            )
            .at(counted.span(), "the outer count")
            .help("give the number a name with `def`"));
        }
        let count = expr(counted.parts().take())?;
        match count.kind {
            _ if counted.has(Rule::op_range) => (count, None),
            ExprKind::Binary(BinaryOp::Range, least, most) => (*least, Some(*most)),
            _ => (count.clone(), Some(count)),
        }
    } else {
        match parts.take_if(Rule::repeats).map(|mark| mark.text()) {
            Some("+") => (int(1), None),
            Some("*") => (int(0), None),
            Some(_) => (int(0), Some(int(1))),
            None => (int(1), Some(int(1))),
        }
    };
    Ok(Atom { region, negated: node.has(Rule::kw_not), context, least, most, span })
}
