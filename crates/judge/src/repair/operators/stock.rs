//! The statements that a program might lack: twins of its own, and others made of its own words.

use super::{Program, are_alike, containers, distinct, fields};
use crate::repair::change::portable;
use crate::repair::scope::{Sort, Variable};
use crate::repair::syntax::{Grammar, Kind, Node};

/// Statements, each with its cost.
pub(super) type Stock = Vec<(String, f32)>;

pub(super) fn of(program: &Program) -> Stock {
    let mut stock = Stock::new();
    twins(program, &mut stock);
    for item in program.items() {
        stores(program, item, &mut stock);
    }
    for variable in program.scopes.variables.iter().filter(|known| !known.is_constant()) {
        updates(program, variable, &mut stock);
        copies(program, variable, &mut stock);
    }
    containers::stock(program, &mut stock);
    fields::stock(program, &mut stock);
    stock.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    stock.dedup_by(|later, first| later.0 == first.0);
    stock
}

pub(super) fn is_input_or_output(node: Node) -> bool {
    let words = ["input", "scanf", "cin", "read", "next", "print", "cout", "log"];
    node.leaves()
        .any(|leaf| words.iter().any(|word| leaf.text().starts_with(word) && leaf.text() != "next"))
}

fn twins(program: &Program, stock: &mut Stock) {
    let is_table = |node: &Node| {
        let own = node.names().next().and_then(|name| program.scopes.variable(name));
        own.is_some_and(|known| {
            node.holds(known.name) && !known.text().contains(char::is_lowercase)
        }) || node.leaves().filter(|leaf| leaf.is(Kind::Number)).count() > 6
    };
    for statement in
        program.statements().filter(|node| node.text().lines().count() <= 2 && !is_table(node))
    {
        match statement.kind() {
            Kind::Action if is_input_or_output(statement) => stock.push((portable(statement), 4.6)),
            Kind::Action => {
                stock.push((portable(statement), 3.2));
                let is_open = !statement.text().ends_with(';');
                let ended =
                    |text: String| if is_open { program.grammar.action(&text) } else { text };
                stock.extend(
                    program.recoupled(statement).into_iter().map(|text| (ended(text), 3.7)),
                );
                stock.extend(
                    variations(program, statement)
                        .into_iter()
                        .map(|(text, cost)| (ended(text), cost)),
                );
                // What a loop does in each round, done once for the start.
                for counter in statement.names().filter(|name| {
                    name.is_in(Kind::List) || name.role() == "index" || name.is_in(Kind::Arguments)
                }) {
                    let first = program.rewritten(statement, vec![(counter.range(), "0".into())]);
                    stock.extend(
                        first
                            .filter(|_| program.scopes.is_number(counter))
                            .map(|text| (ended(text), 4.6)),
                    );
                }
            }
            Kind::If => {
                stock.push((portable(statement), 4.2));
                stock.extend(
                    program
                        .mirrored(statement)
                        .into_iter()
                        .take(1)
                        .filter(|text| !text.contains('\n'))
                        .map(|text| (text, 4.6)),
                );
            }
            _ => {}
        }
    }
}

/// `statement` with no steps in it, for the other way, and for another cell.
fn variations<'t>(program: &Program<'t, '_>, statement: Node<'t>) -> Stock {
    let mut texts = Stock::from_iter(program.steady(statement).map(|text| (text, 3.4)));
    texts.extend(program.reversed(statement).map(|text| (text, 4.6)));
    for one in statement.descendants().filter(|node| {
        node.is_in(Kind::Arguments) && node.integer().is_some_and(|value| value.abs() == 1)
    }) {
        let other = if one.integer() == Some(1) { "-1" } else { "1" };
        texts.extend(
            program.rewritten(statement, vec![(one.range(), other.into())]).map(|text| (text, 3.8)),
        );
    }
    let call = statement.parts().find(|call| call.is(Kind::Call) && call.receiver().is_none());
    let arguments = call.map(Node::arguments).unwrap_or_default();
    if let [before @ .., row, col] = &arguments[..]
        && program.scopes.is_number(*row)
        && program.scopes.is_number(*col)
    {
        let steady =
            before.iter().filter_map(|other| Some((other.range(), program.steady(*other)?)));
        let couples =
            program.couples.iter().map(|couple| couple.map(|part| part.text().to_owned()));
        for [new_row, new_col] in pairs(program).into_iter().chain(couples) {
            let splices = steady.clone().chain([(row.range(), new_row), (col.range(), new_col)]);
            texts.extend(program.rewritten(statement, splices.collect()).map(|text| (text, 4.0)));
        }
    }
    texts
}

/// `board[r][c] = 0`, for the array of `item`.
fn stores<'t>(program: &Program<'t, '_>, item: Node<'t>, stock: &mut Stock) {
    let ((array, indices), grammar) = (item.indexing(), program.grammar);
    let marks = program.marks(array.text());
    let is_tested = item.lineage().any(|outer| outer.role() == "condition");
    let is_written =
        program.items().any(|other| other.indexing().0.text() == array.text() && other.is_target());
    if marks.is_empty() && !is_written && !is_tested {
        return;
    }
    let is_truth =
        program.scopes.variable(array).is_some_and(|known| known.mentions(&["bool", "false"]));
    let usual = if is_truth {
        [true, false].map(|value| (grammar.truth(value), 0.0)).into()
    } else {
        vec![("0", 0.1), ("1", 0.3), ("2", 0.5)]
    };
    let has_names = !is_truth && marks.iter().any(|mark| mark.starts_with(char::is_uppercase));
    let named = program
        .scopes
        .variables
        .iter()
        .filter(|known| has_names && known.is_constant() && known.sort == Sort::Scalar);
    let values: Vec<_> =
        named.map(Variable::text).chain(marks).map(|mark| (mark, 0.0)).chain(usual).collect();

    let mut places = vec![(item.text().to_owned(), 3.3)];
    if indices.len() == 2 {
        let starts = ["0", "1"].map(|first| format!("{}[{first}][{first}]", array.text()));
        places.extend(program.recoupled(item).into_iter().map(|text| (text, 3.8)));
        places.extend(starts.map(|text| (text, 3.5)));
        let ends =
            pairs(program).into_iter().map(|[row, col]| format!("{}[{row}][{col}]", array.text()));
        places.extend(ends.map(|text| (text, 4.0)));
    }
    for (place, cost) in places {
        stock.extend(
            values.iter().map(|(value, extra)| {
                (grammar.action(&format!("{place} = {value}")), cost + extra)
            }),
        );
    }
    let mut add = |text: String, cost: f32| stock.push((grammar.action(&text), cost));
    if !is_written || indices.len() == 1 && program.scopes.is_number(item) && !is_truth {
        add(
            format!("{}{}", item.text(), grammar.either(" += 1", "++")),
            if is_written { 4.0 } else { 3.2 },
        );
    }
    // What it is compared with, such as the time of the last visit.
    let test = item.lineage().take(3).find(|outer| outer.is_comparison());
    for name in test
        .into_iter()
        .flat_map(Node::names)
        .filter(|name| !item.holds(*name) && program.scopes.is_number(*name))
    {
        add(format!("{} = {}", item.text(), name.text()), 3.8);
    }
}

/// The row and the column of each cell that is at hand but never looked into, such as a queue's tail.
fn pairs(program: &Program) -> Vec<[String; 2]> {
    let is_unread = |known: &&Variable| {
        known.first_value.is_some_and(|value| match value.kind() {
            Kind::Call | Kind::Index => {
                known.reads() == 0
                    && !known.name.is_in(Kind::List)
                    && (known.sort != Sort::Scalar || !program.grammar.is_compiled())
            }
            Kind::List => {
                !known.name.is_in(Kind::List)
                    && (2..=3).contains(&value.parts().count())
                    && !value.parts().any(|part| part.is(Kind::List))
            }
            _ => false,
        })
    };
    let mut cells: Vec<String> = program
        .scopes
        .variables
        .iter()
        .filter(is_unread)
        .map(|known| known.text().to_owned())
        .collect();
    for queue in
        program.scopes.variables.iter().filter(|known| {
            known.mentions(&["deque<", "queue<"]) && program.grammar == Grammar::Cpp
        })
    {
        cells.extend(["front", "back"].map(|end| format!("{}.{end}()", queue.text())));
    }
    let fields = program.all(Kind::Member).filter_map(|node| node.parts().last());
    let fields = distinct(fields.map(Node::text));
    let mut parts = vec![["[0]", "[1]"]];
    parts.extend((program.grammar == Grammar::Cpp).then_some([".first", ".second"]));
    parts.extend(
        [[".x", ".y"], [".y", ".x"], [".r", ".c"], [".row", ".col"]]
            .into_iter()
            .filter(|[row, _]| fields.contains(&&row[1..])),
    );
    cells
        .iter()
        .flat_map(|cell| parts.iter().map(move |parts| parts.map(|part| format!("{cell}{part}"))))
        .collect()
}

/// `time += 1`, `moved = true`, and a variable set back to its first value.
fn updates(program: &Program, variable: &Variable, stock: &mut Stock) {
    let (name, grammar) = (variable.text(), program.grammar);
    let mut add = |text: String, cost: f32| stock.push((grammar.action(&text), cost));
    let base = match (variable.is_stuck(), variable.writes()) {
        (true, _) => 2.4,
        (false, 0) => 4.2,
        _ => 3.6,
    };
    match &variable.sort {
        Sort::Truth => {
            for value in [true, false] {
                add(format!("{name} = {}", grammar.truth(value)), base);
            }
        }
        Sort::Scalar if variable.reads() > 0 => {
            add(format!("{name}{}", grammar.either(" += 1", "++")), base);
            add(format!("{name}{}", grammar.either(" -= 1", "--")), base + 1.4);
            let first = variable.first_value.filter(|value| value.is_literal()).map(Node::text);
            add(format!("{name} = {}", first.unwrap_or("0")), base + 0.2);
            add(format!("{name} = 1"), base + 1.0);
            for (turn, cost) in program.turns(name) {
                add(turn, base + cost);
            }
        }
        Sort::Scalar => {}
        Sort::Other(_) => {
            let is_fresh = |value: &Node| {
                !(is_input_or_output(*value)
                    || !name.contains(char::is_lowercase)
                    || value.is(Kind::Function)
                    || value.is(Kind::List) && grammar.is_compiled())
            };
            if let Some(value) =
                variable.first_value.filter(|value| is_fresh(value) && value.text().len() < 80)
            {
                add(format!("{name} = {}", value.text()), 4.2);
            } else if matches!(grammar, Grammar::C | Grammar::Cpp)
                && variable.declared.ends_with("[]")
                && variable.first_value.is_none()
            {
                let prefix = if program.tree.code.contains("string")
                    || program.tree.code.contains("bits/")
                {
                    ""
                } else {
                    "__builtin_"
                };
                add(format!("{prefix}memset({name}, 0, sizeof({name}))"), 3.6);
            }
        }
    }
}

/// `r = nr`, `r, c = nr, nc` and `longest = max(longest, length)`.
fn copies(program: &Program, variable: &Variable, stock: &mut Stock) {
    let (name, grammar) = (variable.text(), program.grammar);
    let mut add = |text: String, cost: f32| stock.push((grammar.action(&text), cost));
    // A copy that is changed, and then put back.
    if let Some(source) =
        variable.first_value.filter(|value| matches!(value.kind(), Kind::Index | Kind::Member))
        && !variable.name.is_in(Kind::List)
        && variable.uses.iter().any(|used| used.lineage().take(2).any(Node::is_target))
    {
        add(format!("{} = {name}", source.text()), 3.2);
    }
    let is_kin =
        |other: &&Variable| other.sort == variable.sort && ![name, "_"].contains(&other.text());
    for other in program.scopes.variables.iter().filter(is_kin) {
        let is_derived =
            other.first_value.is_some_and(|value| value.names().any(|used| used.text() == name));
        let is_longer = are_alike(name, other.text()) && other.text().len() > name.len();
        if is_derived || is_longer {
            add(
                format!("{name} = {}", other.text()),
                if is_derived && is_longer { 3.0 } else { 3.8 },
            );
        } else if variable.writes() == 0
            && variable
                .first_value
                .is_some_and(|value| !value.is_literal() && !is_input_or_output(value))
            && other.name.loop_depth() > variable.name.loop_depth()
            && other.name.function() == variable.name.function()
        {
            // What one round ends with, the next starts from.
            add(format!("{name} = {}", other.text()), 4.4);
        } else if variable.sort == Sort::Scalar && (other.reads() == 0 || variable.is_stuck()) {
            add(format!("{name} = {}", other.text()), 4.6);
            add(format!("{name} += {}", other.text()), 4.6);
            add(format!("{name} = {}", grammar.larger(name, other.text())), 4.6);
        }
    }
    let lists = program
        .scopes
        .variables
        .iter()
        .filter(|other| variable.is_stuck() && matches!(other.sort, Sort::Other(_)));
    for length in
        lists.flat_map(|list| program.lengths(list.name)).filter(|_| variable.sort == Sort::Scalar)
    {
        add(format!("{name} = {}", grammar.larger(name, &length)), 4.4);
        add(format!("{name} += {length}"), 4.4);
    }
    for couple in
        program.couples.iter().filter(|[row, col]| row.text() == name && col.is(Kind::Name))
    {
        for other in
            program.couples.iter().filter(|[row, _]| row.text() != name && !row.is_literal())
        {
            let [[row, col], [new_row, new_col]] =
                [couple, other].map(|couple| couple.map(Node::text));
            let text = grammar.either(
                format!("{row}, {col} = {new_row}, {new_col}"),
                format!("{row} = {new_row}; {col} = {new_col}"),
            );
            add(text, if are_alike(row, new_row) { 3.0 } else { 4.6 });
        }
    }
}
