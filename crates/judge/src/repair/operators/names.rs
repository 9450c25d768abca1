//! Another name in scope, and two things exchanged.

use super::{Changes, Program, are_alike, couples_in, distinct};
use crate::repair::change::{Edit, Gap, Slip};
use crate::repair::scope::{Sort, Variable, is_scanned};
use crate::repair::syntax::{Kind, Node};

/// In a longer list, such as a table of moves, only so many items are exchanged.
const MOST_ITEMS: usize = 8;

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let is_free = |name: &Node| !name.is_label() && name.name() != "shorthand_property_identifier";
    for name in program.tree.root().names().filter(is_free) {
        other_name(program, name, changes);
    }
    for &node in program.expressions.iter().filter(|node| node.integer().is_some()) {
        let is_in_table = node.is_in(Kind::List) && node.function().is_none();
        for name in program.numbers_at(node).into_iter().filter(|_| !is_in_table) {
            let is_constant = program.scopes.named(name, node).is_some_and(Variable::is_constant);
            // A loop that takes the same item in each round has lost its counter.
            let is_counter = node.lineage().any(|outer| {
                outer.is_loop() && outer.names().next().is_some_and(|first| first.text() == name)
            });
            let is_index = node.lineage().take(3).any(|outer| outer.indexing().1.contains(&node));
            let cost = if is_counter && is_index {
                3.0
            } else if is_constant {
                3.4
            } else {
                4.2
            };
            changes.replace(node, name, Slip::Name, cost);
        }
    }
    for node in program.tree.nodes() {
        if node.name() == "structured_binding_declarator" {
            exchange_bound(program, node, changes);
        }
        exchange(node, changes);
        other_couple(program, node, changes);
    }
    for statement in program.statements() {
        rename_throughout(program, statement, changes);
        // The row's place for the column's, all through a line.
        let is_axis =
            |leaf: &Node| ["0", "1"].contains(&leaf.text()) && leaf.statement() == Some(statement);
        let axes: Vec<_> = statement.leaves().filter(is_axis).collect();
        if axes.len() > 2 {
            let edits = axes
                .iter()
                .map(|&axis| Edit::replace(axis, if axis.text() == "0" { "1" } else { "0" }));
            changes.push(edits.collect(), statement.line(), Slip::Order, 3.2);
        }
    }
}

fn other_name<'t>(program: &Program<'t, '_>, name: Node<'t>, changes: &mut Changes<'t>) {
    let Some(own) = program.scopes.variable(name) else { return };
    if own.name == name && !name.is_target() {
        return;
    }
    let partners = program.partners(name.text());
    for other in program.scopes.visible(name).filter(|other| other.text() != "_") {
        let mut cost =
            match (partners.contains(&other.text()), are_alike(name.text(), other.text())) {
                (true, _) => 1.7,
                (false, true) if name.text().len() + other.text().len() > 2 => 2.0,
                _ if own.is_constant() && other.is_constant() => 1.7,
                _ => 3.0,
            };
        if other.is_constant() && (name.is_target() || is_scanned(name)) {
            continue;
        }
        if own.sort != other.sort {
            if program.grammar.is_compiled() {
                continue;
            }
            cost += 2.5;
        }
        changes.replace(name, other.text(), Slip::Name, cost);
    }
    if own.sort == Sort::Scalar && program.is_value(name) {
        for (value, cost) in [("0", 3.2), ("1", 3.2), ("2", 4.4), ("4", 4.4)] {
            changes.replace(name, value, Slip::Constant, cost);
        }
    }
}

fn exchange<'t>(node: Node<'t>, changes: &mut Changes<'t>) {
    let (items, cost): (Vec<Node>, _) = match node.kind() {
        Kind::Index => (node.indexing().1, 1.5),
        Kind::List | Kind::Arguments => (node.parts().take(MOST_ITEMS).collect(), 1.6),
        Kind::Text => (node.parts().filter_map(|part| part.parts().next()).collect(), 1.8),
        Kind::Ternary => {
            (node.parts().filter(|part| Some(part.bare()) != node.condition()).collect(), 1.6)
        }
        Kind::Binary if node.sign() == ">>" => {
            let chain = node
                .descendants()
                .filter(|name| name.role() == "right" && name.is_in(Kind::Binary));
            (chain.collect(), 1.5)
        }
        Kind::Binary if node.is_logical() => (node.parts().collect(), 2.2),
        Kind::Binary if ["-", "/", "//", "%"].contains(&node.sign()) => {
            (node.parts().collect(), 2.0)
        }
        Kind::Assignment
            if node.parts().all(|part| {
                matches!(part.kind(), Kind::Name | Kind::Index | Kind::Member | Kind::List)
            }) =>
        {
            (node.parts().collect(), 3.0)
        }
        // `int c = read(), r = read();`
        Kind::Declaration => {
            let declarators = node.parts().filter(|part| part.is(Kind::Declarator));
            let defaults = node.parts().filter(|part| part.role() == "default_value");
            (declarators.filter_map(|part| part.part("value")).chain(defaults).collect(), 2.0)
        }
        _ if node.name() == "array_creation_expression" => {
            (node.parts().filter(|part| part.name() == "dimensions_expr").collect(), 1.6)
        }
        _ if node.name().ends_with("parameters") || node.name() == "parameter_list" => {
            (node.parts().filter_map(|part| part.names().next()).collect(), 3.0)
        }
        _ if node.name() == "dictionary" || node.name() == "object" => {
            (node.parts().filter_map(|pair| pair.part("value")).take(MOST_ITEMS).collect(), 1.6)
        }
        _ => return,
    };
    for (place, &one) in items.iter().enumerate() {
        for &other in &items[place + 1..] {
            let is_format = one.is(Kind::Text) != other.is(Kind::Text);
            if !is_format && !one.holds(other) {
                changes.exchange(one, other, cost);
            }
        }
    }
    if node.is(Kind::Declaration) {
        let names: Vec<_> =
            node.parts().filter_map(|part| part.part("name").or(part.part("declarator"))).collect();
        for pair in names.windows(2).filter(|pair| pair.iter().all(|name| name.is(Kind::Name))) {
            changes.exchange(pair[0], pair[1], 1.7);
        }
    }
    // A table of moves that starts at another heading, or goes round the other way.
    if node.is(Kind::List) && items.len() == 4 {
        for order in [
            [1, 2, 3, 0],
            [3, 0, 1, 2],
            [2, 3, 0, 1],
            [3, 2, 1, 0],
            [1, 0, 3, 2],
            [0, 2, 3, 1],
            [0, 3, 1, 2],
        ] {
            let edits = items
                .iter()
                .zip(order)
                .map(|(&item, from)| Edit::replace(item, items[from].text()));
            changes.push(edits.collect(), node.line(), Slip::Order, 2.6);
        }
    }
}

/// `auto [c, r] = …` in C++. A schema cannot switch a declaration, so it swaps the two just after.
fn exchange_bound<'t>(program: &Program<'t, '_>, names: Node<'t>, changes: &mut Changes<'t>) {
    let (Some([one, other]), Some(statement)) = (names.pair(), names.statement()) else { return };
    let follows = |gap: &&Gap| {
        if statement.is_loop() {
            gap.block.parent() == Some(statement)
        } else {
            gap.before == Some(statement)
        }
    };
    let swap = format!("std::swap({}, {});", one.text(), other.text());
    changes.exchange(one, other, 1.5);
    if let Some(change) = changes.0.last_mut().filter(|_| !statement.text().contains("const")) {
        change.stand_in =
            program.gaps.iter().find(follows).map(|&gap| vec![Edit::Insert(gap, swap)]);
    }
}

/// `board[r][c]` for `board[nr][nc]`.
fn other_couple<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let is_declared =
        |part: Node| program.scopes.variable(part).is_some_and(|known| known.name == part);
    for [row, col] in couples_in(node, program.scopes) {
        for &[new_row, new_col] in program.couples.iter().filter(|_| !is_declared(row)) {
            if program.allows(new_row.text(), row) && program.allows(new_col.text(), col) {
                let is_alike =
                    are_alike(row.text(), new_row.text()) && are_alike(col.text(), new_col.text());
                let edits =
                    vec![Edit::replace(row, new_row.text()), Edit::replace(col, new_col.text())];
                changes.push(edits, row.line(), Slip::Name, if is_alike { 2.0 } else { 3.4 });
            }
        }
    }
}

/// Two names exchanged, or one couple put for another, wherever they are in a statement's own line.
fn rename_throughout<'t>(
    program: &Program<'t, '_>,
    statement: Node<'t>,
    changes: &mut Changes<'t>,
) {
    let is_own = |name: &Node| {
        name.statement() == Some(statement)
            && program.scopes.variable(*name).is_some_and(|known| known.name != *name)
    };
    let names: Vec<_> = statement.names().filter(is_own).collect();
    let texts = distinct(names.iter().map(|name| name.text()));
    let mut rename = |pairs: [(&str, &str); 2], slip, cost| {
        let new =
            |name: &Node| pairs.iter().find(|(old, _)| *old == name.text()).map(|(_, new)| *new);
        let edits = names.iter().filter_map(|name| Some(Edit::replace(*name, new(name)?)));
        changes.push(edits.collect(), statement.line(), slip, cost);
    };
    for (place, &one) in texts.iter().enumerate() {
        for &other in &texts[place + 1..] {
            let sort = |name| program.scopes.named(name, statement).map(|known| &known.sort);
            if sort(one) != sort(other) {
                continue;
            }
            let is_couple = program.partners(one).contains(&other);
            rename([(one, other), (other, one)], Slip::Order, if is_couple { 2.1 } else { 3.4 });
            for couple in
                program.couples.iter().filter(|couple| is_couple && couple[0].is(Kind::Name))
            {
                let [row, col] = couple.map(Node::text);
                if program.allows(row, statement) && program.allows(col, statement) {
                    let cost = if are_alike(one, row) { 2.4 } else { 3.8 };
                    rename([(one, row), (other, col)], Slip::Name, cost);
                }
            }
        }
    }
}
