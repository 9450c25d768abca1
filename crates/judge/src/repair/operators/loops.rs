//! A loop that runs the wrong way, over the wrong range, or over the wrong items.

use super::conditions::{bounds, clauses};
use super::{Changes, Program};
use crate::repair::change::{Edit, Slip};
use crate::repair::syntax::{Grammar, Kind, Node};

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for node in program.tree.nodes() {
        if node.is(Kind::For) {
            counting(node, changes);
        } else if node.calls(&["range"]) {
            range(program, node, changes);
        } else if node.name() == "for_in_clause" {
            filter(program, node, changes);
        }
        if node.is_loop() || node.is(Kind::If) {
            stray_semicolon(node, changes);
        }
    }
}

/// The text of `node` with `step` added, in its simplest form.
pub(super) fn plus(node: Node, step: i64) -> String {
    let constant = node.pair().filter(|_| node.is_sum()).and_then(|[rest, term]| {
        Some((rest.text(), term.integer()? * if node.sign() == "-" { -1 } else { 1 }))
    });
    let (rest, own) = constant.unwrap_or((node.text(), 0));
    match (node.integer(), own + step) {
        (Some(value), _) => (value + step).to_string(),
        (_, 0) => rest.to_owned(),
        (_, sum) => format!("{rest} {} {}", if sum < 0 { '-' } else { '+' }, sum.abs()),
    }
}

/// The same numbers in the other order, or each one higher or lower.
fn counting<'t>(header: Node<'t>, changes: &mut Changes<'t>) -> Option<()> {
    let is_start = |node: &Node| matches!(node.kind(), Kind::Declarator | Kind::Assignment);
    let [counter, start] = header.parts().next()?.descendants().find(is_start)?.pair()?;
    let test = header.condition()?;
    let test = if test.is(Kind::Action) { test.parts().next()? } else { test };
    let [_, end] = test.pair().filter(|[left, _]| left.text() == counter.text())?;
    let sign = test.children().find(|token| token.is(Kind::Token))?;
    if let Some([first, other]) = match (start.text(), sign.text()) {
        ("0", "<") => Some(["1", "<="]),
        ("1", "<=") => Some(["0", "<"]),
        _ => None,
    } {
        let edits = vec![Edit::replace(start, first), Edit::replace(sign, other)];
        changes.push(edits, header.line(), Slip::Constant, 2.0);
    }
    // Each pair is to be taken once.
    let outer = header.lineage().skip(1).find(|outer| outer.is(Kind::For));
    if let Some(other) = outer.and_then(|outer| outer.names().next()).filter(|_| start.is_literal())
    {
        changes.replace(start, format!("{} + 1", other.text()), Slip::Expression, 2.8);
    }
    let step = header.parts().find(|part| ["update", "increment"].contains(&part.role()))?;
    let name = counter.text();
    let (last, test_text, way) = match sign.text() {
        "<" => (plus(end, -1), format!("{name} > {}", plus(start, -1)), "--"),
        "<=" => (plus(end, 0), format!("{name} > {}", plus(start, -1)), "--"),
        ">" => (plus(end, 1), format!("{name} < {}", plus(start, 1)), "++"),
        ">=" => (plus(end, 0), format!("{name} < {}", plus(start, 1)), "++"),
        _ => return None,
    };
    let edits = vec![
        Edit::replace(start, last),
        Edit::replace(test, test_text.replace("> -1", ">= 0")),
        Edit::replace(step, format!("{name}{way}")),
    ];
    changes.push(edits, header.line(), Slip::Order, 2.4);
    Some(())
}

fn range<'t>(program: &Program<'t, '_>, call: Node<'t>, changes: &mut Changes<'t>) {
    let mut propose = |arguments: String, cost| {
        changes.replace(call, format!("range({arguments})"), Slip::Expression, cost);
    };
    match call.arguments()[..] {
        [end] => {
            propose(format!("1, {}", end.text()), 2.2);
            propose(format!("1, {}", plus(end, 1)), 2.2);
            propose(format!("{}, -1, -1", plus(end, -1)), 2.8);
            for name in program.numbers_at(call) {
                propose(format!("{name}, {}", end.text()), 4.4);
            }
        }
        [start, end] => {
            propose(end.text().to_owned(), 1.4);
            propose(format!("{}, {}, -1", plus(end, -1), plus(start, -1)), 2.8);
            let [start_text, end_text] = [start, end].map(Node::text);
            propose(
                format!("{start_text}, {end_text}, 1 if {end_text} > {start_text} else -1"),
                3.2,
            );
            for name in program.numbers_at(call).into_iter().chain(["-1"]) {
                propose(format!("{start_text}, {end_text}, {name}"), 3.0);
            }
            for step in [1, -1] {
                propose(format!("{}, {}", plus(start, step), plus(end, step)), 2.2);
            }
        }
        [start, end, step] => {
            propose(format!("{}, {}", plus(end, 1), plus(start, 1)), 2.8);
            let [start, end, step] = [start, end, step].map(Node::text);
            propose(format!("{start} + {step}, {end} + {step}, {step}"), 3.0);
            let [first, past] = [start, end].map(|own| own.strip_suffix(&format!(" + {step}")));
            if let Some((first, past)) = first.zip(past) {
                propose(format!("{first}, {past}, {step}"), 2.4);
            }
        }
        _ => {}
    }
}

/// The `if` of a comprehension.
fn filter<'t>(program: &Program<'t, '_>, clause: Node<'t>, changes: &mut Changes<'t>) {
    let Some(whole) = clause.parent() else { return };
    if let Some(test) = whole.parts().find(|part| part.name() == "if_clause") {
        changes.push(
            vec![Edit::Replace(clause.end()..test.end(), String::new())],
            test.line(),
            Slip::Surplus,
            3.2,
        );
        return;
    }
    let names = clause.part("left").into_iter().flat_map(Node::names).map(Node::text);
    let own = names.filter(|name| *name != "_").flat_map(|name| {
        [format!("{name} is not None"), format!("{name} > 1"), name.to_owned()]
            .map(|test| (test, 3.0))
    });
    let body = whole.part("body").unwrap_or(clause);
    let known = bounds(program, body).into_iter().chain(clauses(program));
    let known =
        known.flat_map(|test| [(test.holds, 3.0 + test.cost), (test.fails, 3.4 + test.cost)]);
    for (test, cost) in own.chain(known).filter(|(test, _)| program.allows(test, body)) {
        changes.replace(clause, format!("{} if {test}", clause.text()), Slip::Condition, cost);
    }
}

/// `if (…);`, after which the body always runs.
fn stray_semicolon<'t>(statement: Node<'t>, changes: &mut Changes<'t>) {
    let is_body =
        |child: &Node| ["consequence", "body"].contains(&child.role()) && child.text() == ";";
    if let Some(body) =
        statement.children().find(is_body).filter(|_| statement.tree.grammar != Grammar::Python)
    {
        let head = &statement.tree.code[statement.start()..body.start()];
        let edit = Edit::Replace(statement.start()..body.end(), head.to_owned());
        changes.push(vec![edit], body.line(), Slip::Surplus, 0.5);
        changes.stand_in(Vec::new());
    }
}
