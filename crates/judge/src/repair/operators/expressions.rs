//! A term added or dropped, or an expression put in from its twin elsewhere.

use super::{Changes, Program, distinct};
use crate::repair::change::{Edit, Slip};
use crate::repair::syntax::{Grammar, Kind, Node};

/// A longer expression is no small change.
const MOST_TOKENS: usize = 14;

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let values: Vec<_> =
        program.expressions.iter().copied().filter(|&node| program.is_value(node)).collect();
    let mut twins: Vec<Node> = Vec::new();
    for &node in values.iter().filter(|&&node| program.scopes.is_number(node)) {
        let is_new = !twins.iter().any(|twin| twin.text() == node.text());
        let size = node.leaves().count();
        if is_new && (3..=MOST_TOKENS).contains(&size) && !node.is(Kind::Parentheses) {
            twins.push(node);
        }
    }
    for &node in &values {
        shorten(program, node, changes);
        let is_array = node
            .parent()
            .is_some_and(|outer| outer.is(Kind::Index) && outer.parts().next() == Some(node));
        if program.scopes.is_number(node) && !node.is(Kind::Parentheses) && !is_array {
            lengthen(program, node, changes);
            from_twin(program, node, &twins, changes);
        }
    }
    for update in program.all(Kind::Update) {
        step(program, update, changes);
    }
}

/// Leaves only a part of `node`.
fn shorten<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let mut keep = |part: Node, cost| {
        // The parentheses that a sum needed go with it.
        let is_wrapped = node.is_in(Kind::Parentheses) && part.operand() == part.text();
        let whole = node.parent().filter(|outer| is_wrapped && outer.role() != "condition");
        let text = if node.binds_tightly() && !node.is(Kind::Binary) {
            part.operand()
        } else {
            part.text().to_owned()
        };
        changes.replace(whole.unwrap_or(node), text, Slip::Expression, cost);
    };
    match (node.kind(), node.pair()) {
        (Kind::Binary, Some([left, right])) if node.is_arithmetic() => {
            keep(left, if node.is_sum() && right.integer().is_some() { 1.3 } else { 2.8 });
            keep(right, if left.integer().is_some() && node.is_sum() { 1.6 } else { 3.6 });
        }
        (Kind::Unary, _) if node.integer().is_none() => {
            node.parts().for_each(|part| keep(part, 1.8))
        }
        (Kind::Index, Some([array, index])) if index.name() == "slice" => {
            keep(array, 1.6);
            // `list(body)[1:]`
            array.arguments().into_iter().for_each(|whole| keep(whole, 1.5));
        }
        (Kind::Index, Some([whole, index]))
            if index.is_literal() && !program.grammar.is_compiled() =>
        {
            keep(whole, 3.6)
        }
        (Kind::Ternary, _) => {
            let branches = node.parts().filter(|part| Some(part.bare()) != node.condition());
            branches.for_each(|branch| keep(branch, 3.8));
        }
        (Kind::Call, _) => {
            let is_typed = program.grammar.is_compiled();
            if !is_typed
                || program.scopes.is_number(node) && node.receiver().is_none()
                || node.calls(&["abs"])
            {
                node.arguments().into_iter().take(2).for_each(|argument| keep(argument, 3.2));
            }
            node.receiver().filter(|_| !is_typed).into_iter().for_each(|whole| keep(whole, 3.2));
        }
        _ => {}
    }
}

/// Changes a sum that may be a turn of a heading. It `is_wrapped` if a remainder is taken of it.
fn regroup<'t>(node: Node<'t>, is_wrapped: bool, changes: &mut Changes<'t>) {
    if node.is_sum()
        && let Some([left, right]) = node.pair()
    {
        // `d + 1 % 4`
        if let Some([term, factor]) = right.pair().filter(|_| right.is_arithmetic()) {
            let text = format!(
                "({} {} {}) {} {}",
                left.text(),
                node.sign(),
                term.text(),
                right.sign(),
                factor.text()
            );
            changes.replace(node, text, Slip::Expression, 1.8);
        }
        // A turn to the left is -1 or +3, and one to the right is +1 or -3.
        if is_wrapped && right.integer().is_some() {
            for turn in 1..4 {
                let cost = if turn == 3 { 1.1 } else { 1.9 };
                changes.replace(node, format!("{} + {turn}", left.text()), Slip::Constant, cost);
            }
        }
    }
}

fn lengthen<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    if node.is_literal() {
        return;
    }
    let text = node.text();
    let is_term = node.parent().is_some_and(Node::is_sum);
    let has_constant = node.is_sum() && node.parts().any(|part| part.integer().is_some());
    let loose = if node.is(Kind::Ternary) { node.operand() } else { text.to_owned() };
    if !is_term && !has_constant {
        for (term, cost) in [("+ 1", 2.3), ("- 1", 2.2), ("+ 2", 4.0)] {
            changes.replace_by_sum(node, format!("{loose} {term}"), Slip::Expression, cost);
        }
    }
    let is_modulo = |node: Node| node.is(Kind::Binary) && node.sign() == "%";
    let moduli = program
        .all(Kind::Binary)
        .filter(|&node| is_modulo(node))
        .filter_map(|node| node.parts().last());
    let moduli = distinct(moduli.map(Node::text).chain(["4"]));
    let is_wrapped = node.lineage().take(3).any(is_modulo);
    if is_modulo(node) {
        turns(program, node, changes);
    }
    let is_stored =
        node.role() == "value" || node.role() == "right" && node.is_in(Kind::Assignment);
    if node.is_arithmetic() {
        for name in node
            .names()
            .filter(|name| program.scopes.is_number(*name) && name.parent() != Some(node))
        {
            changes.replace(node, name.text(), Slip::Expression, 3.2);
        }
        let heading = node.names().map(Node::text).find(|name| program.is_heading(name));
        for (heading, turn) in heading
            .filter(|_| is_stored && !node.text().contains('['))
            .into_iter()
            .flat_map(|name| (1..4).map(move |turn| (name, turn)))
        {
            changes.replace(node, format!("({heading} + {turn}) % 4"), Slip::Expression, 3.4);
        }
    }
    if is_stored && !node.is(Kind::Name) {
        changes.replace(node, "1", Slip::Expression, 3.8);
        changes.replace(node, "0", Slip::Expression, 4.0);
    }
    if !is_term && !node.is(Kind::Ternary) {
        another_term(program, node, is_stored, changes);
    }
    let is_index = node.lineage().take(3).any(|outer| outer.indexing().1.contains(&node));
    for modulus in moduli.into_iter().filter(|modulus| program.allows(modulus, node)) {
        if node.is_sum() && !is_wrapped {
            changes.replace(node, format!("({text}) % {modulus}"), Slip::Expression, 2.4);
        }
        if node.is_sum() && node.sign() == "-" {
            // Only Python's remainder is never negative.
            let sum = format!("{text} + {modulus}");
            let (text, cost) =
                if is_wrapped { (sum, 1.2) } else { (format!("({sum}) % {modulus}"), 2.8) };
            changes.replace(node, text, Slip::Expression, cost);
        }
        let is_heading = program.is_heading(text);
        if (node.is(Kind::Name) || is_heading)
            && !is_wrapped
            && !is_term
            && (is_index
                || node.is_in(Kind::Arguments)
                || node.role() == "right"
                || node.role() == "value")
        {
            for turn in 1..4 {
                changes.replace(
                    node,
                    format!("({text} + {turn}) % {modulus}"),
                    Slip::Expression,
                    if is_heading { 3.4 } else { 5.4 },
                );
            }
        }
    }
    regroup(node, is_wrapped, changes);
    if !is_term && !node.is(Kind::Ternary) {
        changes.replace(
            node,
            format!("-{}", node.operand()),
            Slip::Operator,
            if node.is_in(Kind::List) { 2.6 } else { 4.6 },
        );
    }
}

/// A variable that was left out of a sum or a product, and the size or the sign of a difference.
fn another_term<'t>(
    program: &Program<'t, '_>,
    node: Node<'t>,
    is_stored: bool,
    changes: &mut Changes<'t>,
) {
    let (text, grammar) = (node.text(), program.grammar);
    let is_bound = node.parent().is_some_and(|outer| {
        outer.is_comparison() && node.role() != "left"
            || outer.parent().is_some_and(|call| call.calls(&["range"]))
    });
    let is_passed =
        node.is_in(Kind::Arguments) || node.is_in(Kind::List) || node.is_in(Kind::Return);
    if is_stored || is_bound || is_passed || node.is_sum() || node.role() == "index" {
        for name in program.numbers_at(node) {
            let is_unread =
                program.scopes.named(name, node).is_some_and(|known| known.reads() == 0);
            let is_rare = is_passed && !(is_bound || node.is_sum() || node.is_in(Kind::Return));
            let cost = if is_rare { 5.8 } else { 4.6 };
            if is_unread {
                changes.replace_by_sum(
                    node,
                    format!("{name} - {}", node.operand()),
                    Slip::Expression,
                    4.8,
                );
            }
            changes.replace_by_sum(node, format!("{text} + {name}"), Slip::Expression, cost);
            changes.replace_by_sum(node, format!("{text} - {name}"), Slip::Expression, cost + 0.2);
            if is_stored || is_unread {
                changes.replace(
                    node,
                    format!("{name} * {}", node.operand()),
                    Slip::Expression,
                    5.6,
                );
            }
        }
    }
    let Some([left, right]) = node.pair().filter(|_| node.is_sum()) else { return };
    for name in program.numbers_at(node) {
        let is_unread = program.scopes.named(name, node).is_some_and(|known| known.reads() == 0);
        for term in [left, right].into_iter().filter(|term| !term.is_literal()) {
            changes.replace(
                term,
                format!("{} * {name}", term.operand()),
                Slip::Expression,
                if is_unread { 3.5 } else { 5.8 },
            );
        }
    }
    if node.sign() == "-" && !right.is_literal() {
        let (left, right) = (left.text(), right.text());
        let library =
            if matches!(grammar, Grammar::Java | Grammar::JavaScript) { "Math." } else { "" };
        changes.replace(node, format!("{library}abs({text})"), Slip::Expression, 3.0);
        changes.replace(
            node,
            match grammar {
                Grammar::JavaScript => format!("Math.sign({text})"),
                Grammar::Java => format!("Integer.signum({text})"),
                _ => format!("(({left} > {right}) - ({left} < {right}))"),
            },
            Slip::Expression,
            3.2,
        );
    }
}

/// Each usual way to turn a heading, in the place of the remainder `node`.
fn turns<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let Some([turned, _]) = node.pair() else { return };
    let Some(heading) = turned.names().find(|name| program.scopes.is_number(*name)).map(Node::text)
    else {
        return;
    };
    let counters =
        node.lineage().filter(|outer| outer.is_loop()).filter_map(|outer| outer.names().next());
    let mut sums: Vec<_> = (1..4).map(|turn| (format!("{turn}"), 3.0)).collect();
    for counter in counters.take(1).map(Node::text).filter(|&counter| counter != heading) {
        sums.extend(
            [format!("3 - {counter}"), format!("4 - {counter}"), format!("3 * {counter}")]
                .map(|sum| (sum, 3.2)),
        );
    }
    for (sum, cost) in sums {
        changes.replace(turned, format!("({heading} + {sum})"), Slip::Expression, cost);
    }
}

/// Puts in an expression from elsewhere that shares a name with `node`.
fn from_twin<'t>(
    program: &Program<'t, '_>,
    node: Node<'t>,
    twins: &[Node<'t>],
    changes: &mut Changes<'t>,
) {
    let own: Vec<_> = node.leaves().map(Node::text).collect();
    if own.len() > MOST_TOKENS {
        return;
    }
    for &twin in twins.iter().filter(|twin| !twin.holds(node) && !node.holds(**twin)) {
        let shared = twin.names().filter(|name| own.contains(&name.text())).count();
        if shared > 0 && program.allows(twin.text(), node) {
            let new = twin.leaves().filter(|leaf| !own.contains(&leaf.text())).count();
            let text = if node.binds_tightly() { twin.operand() } else { twin.text().to_owned() };
            changes.replace(node, text, Slip::Expression, 4.2 + 0.15 * new as f32);
        } else if own.len() == 1
            && twin.leaves().count() <= 5
            && !twin.is(Kind::Binary)
            && program.allows(twin.text(), node)
        {
            changes.replace(node, twin.text(), Slip::Expression, 5.8);
        }
    }
    // A bound that should be the length of something.
    let is_bound = node.parent().is_some_and(|outer| {
        outer.is_comparison()
            && outer.role() == "condition"
            && outer.is_in(Kind::For)
            && node.role() == "right"
            || outer.parent().is_some_and(|call| call.calls(&["range"]))
    });
    if is_bound {
        let lengths = twins
            .iter()
            .filter(|twin| ["len", "size"].iter().any(|word| twin.text().contains(word)));
        for twin in lengths.filter(|twin| program.allows(twin.text(), node)) {
            changes.replace(node, twin.text(), Slip::Expression, 3.8);
        }
        let containers =
            program.scopes.visible(node).filter(|known| !program.scopes.is_number(known.name));
        for length in containers.flat_map(|known| program.lengths(known.name)) {
            changes.replace(node, length, Slip::Expression, 4.6);
        }
    }
}

/// `++i` for `i++`, or no step at all.
fn step<'t>(program: &Program<'t, '_>, update: Node<'t>, changes: &mut Changes<'t>) {
    let Some(variable) = update.parts().next() else { return };
    if update.is_in(Kind::Action) || update.is_in(Kind::For) {
        return;
    }
    let (name, sign) = (variable.text(), update.sign());
    let other = if variable.start() == update.start() { [sign, name] } else { [name, sign] };
    changes.replace(update, other.concat(), Slip::Order, 1.4);
    changes.replace(update, name, Slip::Expression, 2.8);
    // A place in a list that is read twice with no step between.
    let is_index =
        |other: &Node| other.text() == name && !update.holds(*other) && program.is_value(*other);
    for other in program.all(Kind::Name).filter(is_index) {
        changes.push(
            vec![Edit::replace(other, update.text())],
            other.line(),
            Slip::Expression,
            3.6,
        );
    }
}
