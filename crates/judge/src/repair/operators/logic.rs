//! A slip in the form of a whole test: its brackets, its bounds, or a branch that has lost it.

use super::conditions::{Clause, atoms, tests};
use super::loops::plus;
use super::{Changes, Program};
use crate::repair::change::{Edit, Slip};
use crate::repair::syntax::{Grammar, Kind, Node};

pub(super) fn propose<'t>(program: &Program<'t, '_>, common: &[Clause], changes: &mut Changes<'t>) {
    let not = program.grammar.either("not ", "!");
    for test in tests(program) {
        for step in [1, -1] {
            shift_bounds(test, step, changes);
        }
        if test.is_logical() {
            changes.replace(test, format!("{not}({})", test.text()), Slip::Condition, 3.0);
        }
    }
    for node in program.expressions.iter().copied() {
        regroup(node, not, changes);
    }
    // `return test;` in a loop, which so looks at one item only.
    for exit in program.tree.all(Kind::Return).filter(|exit| exit.loop_depth() > 0) {
        let Some(test) =
            exit.parts().next().filter(|test| test.is_comparison() || test.is_logical())
        else {
            continue;
        };
        for (test, value) in
            [(test.text().to_owned(), true), (format!("{not}({})", test.text()), false)]
        {
            let exit_with =
                program.grammar.action(&format!("return {}", program.grammar.truth(value)));
            changes.replace(exit, program.grammar.guarded(&test, &exit_with), Slip::Condition, 2.0);
        }
    }
    for branch in program.tree.all(Kind::If) {
        narrow_else(program, branch, common, changes);
    }
}

/// Moves every bound of `test` by `step`, as if the board were counted from 1 and not from 0.
fn shift_bounds<'t>(test: Node<'t>, step: i64, changes: &mut Changes<'t>) {
    let mut edits = Vec::new();
    for comparison in test.descendants().filter(|node| node.is_comparison()) {
        let children: Vec<_> = comparison.children().collect();
        for three in children.windows(3) {
            let &[left, sign, right] = three else { continue };
            let (toggled, raises_right) = match sign.text() {
                "<" => ("<=", true),
                ">=" => (">", true),
                "<=" => ("<", false),
                ">" => (">=", false),
                _ => continue,
            };
            let is_left = left.integer().is_some();
            let bound = if is_left { left } else { right };
            let toggles = bound.integer().is_none() && raises_right == (step > 0);
            edits.push(if toggles {
                Edit::replace(sign, toggled)
            } else {
                Edit::replace(bound, plus(bound, step))
            });
        }
    }
    if edits.len() > 1 {
        changes.push(edits, test.line(), Slip::Constant, 2.0);
    }
}

/// Brackets that were left out, or put round too much.
fn regroup<'t>(node: Node<'t>, not: &str, changes: &mut Changes<'t>) {
    let is_operation = |node: Node| node.is_logical() || node.is_arithmetic();
    if node.is(Kind::Parentheses) && node.role() != "condition" {
        let is_operand =
            node.parent().is_some_and(|outer| is_operation(outer) || outer.is_negation());
        if is_operand && matches!(node.bare().kind(), Kind::Binary | Kind::Ternary) {
            changes.replace(node, node.bare().text(), Slip::Expression, 3.2);
        }
    }
    let mut bracket = |first: Node, last: Node, cost| {
        let range = first.start()..last.end();
        let text = format!("({})", &node.tree.code[range.clone()]);
        changes.push(vec![Edit::Replace(range, text)], node.line(), Slip::Expression, cost);
    };
    if let Some([left, right]) = node.pair().filter(|_| is_operation(node)) {
        let binds_closer = |inner: Node| is_operation(inner) && inner.sign() != node.sign();
        if let Some([inner, _]) = right.pair().filter(|_| binds_closer(right)) {
            bracket(left, inner, 2.4);
        }
        if let Some([_, inner]) = left.pair().filter(|_| binds_closer(left) || left.sign() == "-") {
            bracket(inner, right, 2.6);
        }
    }
    // `a + b ? c : d` tests the sum.
    if let Some(test) = node.condition().filter(|_| node.is(Kind::Ternary)) {
        let first = node.parts().next().unwrap_or(test);
        let sums = std::iter::successors(Some(first), |outer| {
            outer.parts().next().filter(|_| outer.is(Kind::Binary))
        });
        for [_, term] in sums.filter(|sum| sum.is_sum()).filter_map(Node::pair) {
            bracket(term, node, 1.8);
        }
    }
    if node.is_logical()
        && !node.parent().is_some_and(Node::is_logical)
        && atoms(node)[0].is_negation()
        && let Some(rest) = node.text().strip_prefix(not)
    {
        changes.replace(node, format!("{not}({rest})"), Slip::Condition, 2.2);
    }
}

/// `else` where `else if (…)` was meant.
fn narrow_else<'t>(
    program: &Program<'t, '_>,
    branch: Node<'t>,
    common: &[Clause],
    changes: &mut Changes<'t>,
) {
    let is_word = |leaf: &Node| leaf.text() == "else" && leaf.statement() == Some(branch);
    let Some((word, test)) = branch.leaves().filter(is_word).last().zip(branch.condition()) else {
        return;
    };
    let rest = program.tree.code[word.end()..].trim_start();
    if rest.starts_with("if") || word.is_in(Kind::Ternary) {
        return;
    }
    let last =
        branch.parts().filter_map(|part| part.condition().filter(|_| part.is(Kind::Else))).last();
    let test = last.unwrap_or(test);
    let own =
        program.mirrored(test).into_iter().chain(program.reversed(test)).map(|text| (text, 2.6));
    let known = common.iter().flat_map(|clause| {
        [&clause.holds, &clause.fails].map(|text| (text.clone(), 3.6 + clause.cost))
    });
    for (text, cost) in own.chain(known).filter(|(text, _)| program.allows(text, word)) {
        let head = if program.grammar == Grammar::Python {
            format!("elif {text}")
        } else {
            format!("else if ({text})")
        };
        changes.replace(word, head, Slip::Condition, cost);
    }
}
