//! The statements that a program with classes and functions might lack: those on fields, and calls.

use super::stock::Stock;
use super::{Program, are_alike, distinct, field_of};
use crate::repair::scope::{Sort, Variable};
use crate::repair::syntax::{Kind, Node};

pub(super) fn stock(program: &Program, stock: &mut Stock) {
    for &field in program.fields.iter().filter(|field| program.scopes.is_number(**field)) {
        updates(program, field, stock);
    }
    for function in program.tree.all(Kind::Function) {
        first_call(program, function, stock);
    }
}

/// `self.time += 1`, `robot.done = true` and `this.row = nextRow`.
fn updates(program: &Program, field: Node, stock: &mut Stock) {
    let (text, name, grammar) = (field.text(), field_of(field), program.grammar);
    let mut add = |text: String, cost: f32| stock.push((grammar.action(&text), cost));
    let is_change = |other: &Node| {
        field_of(*other) == name
            && other.is_target()
            && (other.loop_depth() > 0 || other.parent().is_some_and(|store| store.sign() != "="))
    };
    let base = if program.all(Kind::Member).any(|other| is_change(&other)) { 3.8 } else { 3.2 };
    let said = program.said_of(name);
    if ["bool", "true", "false"].iter().any(|word| said.contains(word)) {
        for value in [true, false] {
            add(format!("{text} = {}", grammar.truth(value)), base - 0.4);
        }
        return;
    }
    add(format!("{text}{}", grammar.either(" += 1", "++")), base);
    add(format!("{text}{}", grammar.either(" -= 1", "--")), base + 1.6);
    add(format!("{text} = 0"), base + 0.6);
    add(format!("{text} = 1"), base + 1.0);
    for (turn, cost) in program.turns(text) {
        add(turn, base + cost);
    }
    for other in
        program.scopes.variables.iter().filter(|known| !known.is_field() && !known.is_constant())
    {
        let is_derived = other.first_value.is_some_and(|value| value.text().contains(text));
        if is_derived || other.text().ends_with(name) {
            add(format!("{text} = {}", other.text()), base + 0.2);
        }
    }
    // A row and its column together.
    for [row, col] in
        program.couples.iter().map(|couple| couple.map(Node::text)).filter(|[row, _]| *row == text)
    {
        for other in program.couples.iter().filter(|[new_row, _]| new_row.is(Kind::Name)) {
            let [new_row, new_col] = other.map(Node::text);
            let both = grammar.either(
                format!("{row}, {col} = {new_row}, {new_col}"),
                format!("{row} = {new_row}; {col} = {new_col}"),
            );
            add(both, if are_alike(name, new_row) { 3.0 } else { 4.6 });
        }
    }
}

/// A call of `function`, if nothing calls it. Its arguments are taken to be named as its parameters are.
fn first_call<'t>(program: &Program<'t, '_>, function: Node<'t>, stock: &mut Stock) {
    let Some(name) = function.own_name().map(Node::text) else { return };
    let is_entry = ["main", "solution", "constructor", "run", "equals", "hashCode"].contains(&name)
        || name.starts_with("__");
    if is_entry || program.tree.root().leaves().filter(|leaf| leaf.text() == name).count() > 1 {
        return;
    }
    let body = function.part("body");
    let is_parameter = |known: &&Variable| {
        function.holds(known.name)
            && body.is_some_and(|body| known.name.end() <= body.start())
            && !["self", name].contains(&known.text())
    };
    let parameters: Vec<_> = program.scopes.variables.iter().filter(is_parameter).collect();
    let outside = |known: &&Variable| !function.holds(known.name) && !known.is_constant();
    let mut lists =
        vec![(parameters.iter().map(|known| known.text()).collect::<Vec<_>>().join(", "), 0.0)];
    match parameters[..] {
        [only] => {
            let fitting = program
                .scopes
                .variables
                .iter()
                .filter(outside)
                .filter(|known| known.sort == only.sort);
            lists.extend(fitting.map(|known| (known.text().to_owned(), 0.6)));
        }
        [_, _] => lists.extend(
            program
                .couples
                .iter()
                .map(|[row, col]| (format!("{}, {}", row.text(), col.text()), 0.6)),
        ),
        _ => {}
    }
    let is_method = function.lineage().any(|outer| outer.is(Kind::Class));
    let owners = program
        .all(Kind::Member)
        .filter_map(|member| member.parts().next())
        .chain(program.all(Kind::Call).filter_map(Node::receiver));
    let is_object = |owner: &Node| {
        is_method
            && (["self", "this"].contains(&owner.text())
                || program.scopes.variable(*owner).is_some())
    };
    let owners = distinct(
        owners.filter(is_object).map(|owner| format!("{}.", owner.text())).chain([String::new()]),
    );
    let gives_value =
        function.descendants().any(|node| node.is(Kind::Return) && node.parts().next().is_some());
    let totals = program.scopes.variables.iter().filter(outside).filter(|known| {
        gives_value && known.sort == Sort::Scalar && known.first_value.is_some_and(Node::is_literal)
    });
    let totals: Vec<_> = totals.map(Variable::text).collect();
    for owner in &owners {
        for (list, extra) in &lists {
            let call = format!("{owner}{name}({list})");
            let mut add =
                |text: String, cost: f32| stock.push((program.grammar.action(&text), cost + extra));
            for total in &totals {
                add(format!("{total} += {call}"), 3.0);
            }
            if gives_value && parameters.len() == 1 {
                add(format!("{list} = {call}"), 2.6);
            }
            add(call, 2.4);
        }
    }
}
