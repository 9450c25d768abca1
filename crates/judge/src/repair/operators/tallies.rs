//! A count that is taken in the wrong way: once for many, from one list of several, or by a key that clashes.

use super::{Changes, Program};
use crate::repair::change::Slip;
use crate::repair::syntax::{Grammar, Kind, Node};

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for branch in program.tree.all(Kind::If) {
        once_for_many(program, branch, changes);
    }
    for &node in program.expressions.iter().filter(|node| program.is_value(**node)) {
        let is_kept = matches!(node.role(), "value" | "right")
            && !node.is_in(Kind::Binary)
            && !node.is_in(Kind::ForEach)
            || node.is_in(Kind::Return);
        if is_kept && !node.is(Kind::Name) && node.leaves().count() <= 16 {
            for size in sizes(program, node) {
                changes.replace(node, size, Slip::Expression, 3.6);
            }
        }
        longest(program, node, changes);
        key(program, node, changes);
    }
}

/// The sizes of the containers that `node` names.
fn sizes(program: &Program, node: Node) -> Vec<String> {
    let is_container = |name: &Node| {
        program.scopes.variable(*name).is_some()
            && !program.scopes.is_number(*name)
            && !name.is_in(Kind::Index)
    };
    node.names().filter(is_container).flat_map(|name| program.lengths(name)).collect()
}

/// `if (risks > 0) total++;` for `total += risks;`.
fn once_for_many<'t>(program: &Program<'t, '_>, branch: Node<'t>, changes: &mut Changes<'t>) {
    let (Some(test), Some(body)) = (branch.condition(), branch.part("consequence")) else { return };
    let ([only], None) = (&body.statements()[..], branch.part("alternative")) else { return };
    let is_step = |effect: &Node| {
        effect.sign() == "++" || effect.sign() == "+=" && effect.text().ends_with('1')
    };
    let Some(total) = only.parts().find(is_step).and_then(|step| step.parts().next()) else {
        return;
    };
    let counted = if test.is_comparison() { test.parts().next() } else { Some(test) };
    let counted = counted
        .filter(|count| program.scopes.is_number(*count))
        .map(|count| count.text().to_owned());
    for count in counted.into_iter().chain(sizes(program, test)) {
        let text = program.grammar.action(&format!("{} += {count}", total.text()));
        changes.replace(branch, text, Slip::Expression, 2.8);
    }
}

/// The length of the first list, or the number of lists, for the length of the longest.
fn longest<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let measured = match program.grammar {
        Grammar::Python if node.calls(&["len"]) => node.arguments().first().copied(),
        Grammar::JavaScript if node.is(Kind::Member) && node.text().ends_with(".length") => {
            node.parts().next()
        }
        _ => None,
    };
    let Some((lists, indices)) =
        measured.map(Node::indexing).filter(|(_, indices)| indices.len() < 2)
    else {
        return;
    };
    let text = program.grammar.either(
        format!("max(map(len, {}))", lists.text()),
        format!("Math.max(...{}.map((list) => list.length))", lists.text()),
    );
    changes.replace(node, text, Slip::Expression, if indices.is_empty() { 3.8 } else { 2.8 });
}

/// A number that stands for a cell, and is the same for two cells, or for two ticks.
fn key<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let Some([left, right]) = node.pair().filter(|_| node.is_arithmetic()) else { return };
    let are_axes = program.partners(left.text()).contains(&right.text())
        || program.mirrored(left).iter().any(|other| other == right.text());
    if are_axes && ["+", "*"].contains(&node.sign()) {
        changes.replace_by_sum(
            node,
            format!("{} * 101 + {}", left.text(), right.text()),
            Slip::Expression,
            3.2,
        );
    }
    let factor = left
        .pair()
        .filter(|_| node.sign() == "+" && left.sign() == "*")
        .map(|[_, factor]| factor.text());
    let Some(factor) = factor.filter(|_| !node.parent().is_some_and(Node::is_arithmetic)) else {
        return;
    };
    for name in program
        .numbers_at(node)
        .into_iter()
        .filter(|name| node.names().all(|own| own.text() != *name))
    {
        changes.replace(
            node,
            format!("{name} * {factor} * {factor} + {}", node.text()),
            Slip::Expression,
            4.4,
        );
    }
}
