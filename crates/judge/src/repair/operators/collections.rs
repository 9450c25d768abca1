//! Slips with lists, maps and objects: an alias for a copy, the wrong end or part, a total that is overwritten.

use super::{Changes, Program};
use crate::repair::change::Slip;
use crate::repair::scope::Sort;
use crate::repair::syntax::{Grammar, Kind, Node};

type Propose<'a> = &'a mut dyn FnMut(String, f32);

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for node in program.tree.nodes() {
        let mut propose =
            |text: String, cost: f32| changes.replace(node, text, Slip::Expression, cost);
        if node.is_expression() && program.is_value(node) {
            copies(program, node, &mut propose);
            parts(program, node, &mut propose);
            ends(program, node, &mut propose);
            taken(program, node, &mut propose);
            dimensions(program, node, &mut propose);
        }
        if node.is_in(Kind::Action) {
            totals(program, node, &mut propose);
            lost_result(program, node, &mut propose);
        }
        spreads(node, &mut propose);
    }
}

/// Whether `node` may be a list or an object that something else has too.
fn may_be_shared(program: &Program, node: Node) -> bool {
    let is_number = program.scopes.is_number(node);
    match node.kind() {
        Kind::Name => {
            program.scopes.variable(node).is_some_and(|known| known.sort != Sort::Truth)
                && !(is_number
                    && (program.grammar.is_compiled() || program.is_counted_with(node.text())))
        }
        Kind::Index | Kind::Member => !(is_number && program.grammar.is_compiled()),
        _ => node.calls(&["at", "get", "peek", "peekFirst", "peekLast", "getFirst", "getLast"]),
    }
}

fn copies(program: &Program, node: Node, propose: Propose) {
    let text = node.text();
    let is_stored = node.parent().is_some_and(|outer| match outer.kind() {
        Kind::Declarator | Kind::Assignment => outer.sign() == "=",
        Kind::Arguments => outer.parent().is_some_and(|call| call.is_in(Kind::Action)),
        Kind::Function | Kind::List | Kind::Return => true,
        _ => outer.name() == "pair" && node.role() == "value" || node.role() == "body",
    });
    if is_stored && may_be_shared(program, node) {
        let doubt =
            if node.is_in(Kind::Declarator) || node.is_in(Kind::Assignment) { 0.0 } else { 0.5 };
        let has = |name| program.tree.nodes().any(|other| other.name() == name);
        let mut copy = |text: String, cost: f32| propose(text, cost + doubt);
        match program.grammar {
            Grammar::Python => {
                copy(format!("{text}.copy()"), 1.8);
                copy(format!("[list(item) for item in {text}]"), 3.8);
            }
            Grammar::JavaScript => {
                copy(format!("[...{text}]"), 1.6);
                copy(format!("{text}.map((item) => [...item])"), 3.8);
                if has("object") || has("class_body") {
                    let spread = format!("{{ ...{text} }}");
                    copy(if node.role() == "body" { format!("({spread})") } else { spread }, 1.6);
                }
            }
            Grammar::Java => {
                copy(format!("{text}.clone()"), 1.6);
                if program.tree.code.contains("ArrayList") {
                    copy(format!("new ArrayList<>({text})"), 3.2);
                }
            }
            Grammar::C | Grammar::Cpp => {}
        }
    }
    // A copy, where the original was to be changed.
    let spread = node
        .parts()
        .next()
        .filter(|first| first.name() == "spread_element" && node.parts().count() == 1);
    let original = spread.and_then(|spread| spread.parts().next());
    if let Some(original) = original.or(node.receiver().filter(|_| node.calls(&["clone"]))) {
        propose(original.text().to_owned(), 2.8);
    }
}

/// A list without its first or its last item, or only its last few.
fn parts<'t>(program: &Program<'t, '_>, node: Node<'t>, propose: Propose) {
    let (Some(outer), text) = (node.parent(), node.text()) else { return };
    let call = node.lineage().skip(1).take(3).find(|outer| outer.is(Kind::Call));
    let is_searched = outer.is(Kind::Binary)
        && outer.sign().ends_with("in")
        && outer.parts().last() == Some(node)
        || call.is_some_and(|call| {
            call.receiver() == Some(node)
                && call.calls(&["some", "every", "includes", "forEach", "map", "reduce", "filter"])
        });
    let is_added = node.role() == "right" && outer.sign() == "+="
        || outer.name() == "spread_element"
        || outer.is(Kind::Arguments)
            && call.is_some_and(|call| call.calls(&["extend", "concat", "zip"]));
    let is_list = node.is(Kind::Call) || may_be_shared(program, node);
    if program.grammar.is_compiled()
        || !is_list
        || !(is_searched || is_added || outer.is(Kind::Return))
    {
        return;
    }
    let cost = if outer.is(Kind::Return) { 4.0 } else { 2.8 };
    for part in program.grammar.either(["[1:]", "[:-1]"], [".slice(1)", ".slice(0, -1)"]) {
        propose(format!("{text}{part}"), cost);
    }
    for name in program.numbers_at(node).into_iter().filter(|_| is_searched) {
        propose(
            program.grammar.either(format!("{text}[-{name}:]"), format!("{text}.slice(-{name})")),
            3.8,
        );
    }
}

/// The last item for the first, and the reverse.
fn ends(program: &Program, node: Node, propose: Propose) {
    let Some(outer) = node.lineage().skip(1).find(|outer| !outer.name().contains("argument"))
    else {
        return;
    };
    let list = if outer.calls(&["get", "remove"]) {
        outer.receiver()
    } else {
        outer.pair().filter(|_| outer.is(Kind::Index)).map(|[list, _]| list)
    };
    let Some(list) = list.filter(|list| *list != node) else { return };
    if node.integer() == Some(0) && program.grammar != Grammar::Python {
        // A row and a column are picked by 0 and 1 too.
        let cost = if list.is(Kind::Name) { 3.0 } else { 4.4 };
        for length in program.lengths(list) {
            propose(format!("{length} - 1"), cost);
        }
    } else if node.is_sum() {
        propose("0".into(), if node.text().contains(list.text()) { 2.4 } else { 4.2 });
    }
}

/// An end of a queue that is looked at, where it should be taken off.
fn taken(program: &Program, node: Node, propose: Propose) {
    let is_kept = node.is(Kind::Index) && !node.is_in(Kind::Index) && !node.is_in(Kind::Binary);
    let Some([list, end]) = node.pair().filter(|[list, _]| is_kept && !list.is(Kind::Index)) else {
        return;
    };
    let methods: &[&str] = match (program.grammar, end.text()) {
        (Grammar::Python, "0") => &["popleft()", "pop(0)"],
        (Grammar::JavaScript, "0") => &["shift()"],
        (Grammar::Python | Grammar::JavaScript, last)
            if last.ends_with('1') && last.contains('-') =>
        {
            &["pop()"]
        }
        _ => &[],
    };
    for method in methods {
        propose(format!("{}.{method}", list.text()), 2.6);
    }
}

/// The number of rows for the length of one, and the items for the different items.
fn dimensions<'t>(program: &Program<'t, '_>, node: Node<'t>, propose: Propose) {
    let Some(outer) = node.parent() else { return };
    let is_measured = match outer.kind() {
        Kind::Arguments => outer.parent().is_some_and(|call| call.calls(&["len"])),
        Kind::Member | Kind::Call => {
            outer.parts().next() == Some(node)
                && outer
                    .parts()
                    .nth(1)
                    .is_some_and(|name| ["length", "size"].contains(&name.text()))
        }
        _ => false,
    };
    if !is_measured {
        return;
    }
    let text = node.text();
    let counters =
        node.lineage().filter(|outer| outer.is_loop()).filter_map(|outer| outer.names().next());
    let counters = counters.filter(|name| program.scopes.is_number(*name)).map(Node::text);
    let is_flat = program.grammar.is_compiled()
        && program
            .scopes
            .variable(node)
            .is_some_and(|known| known.declared.matches(['[', '<']).count() < 2);
    for index in counters.chain(["0"]).filter(|_| !is_flat) {
        propose(format!("{text}[{index}]"), 2.8);
    }
    if let Some([rows, _]) = node.pair().filter(|_| node.is(Kind::Index)) {
        propose(rows.text().to_owned(), 2.6);
    }
    match program.grammar {
        Grammar::Python => propose(format!("set({text})"), 3.0),
        Grammar::JavaScript => {
            propose(format!("[...new Set({text})]"), 3.4);
            propose(format!("{text}.filter((count) => count > 1)"), 3.8);
        }
        _ => {}
    }
}

/// A count or a list that is set, where it should be added to.
fn totals(program: &Program, effect: Node, propose: Propose) {
    let grammar = program.grammar;
    if let (Some(map), &[key, value]) = (effect.receiver().map(Node::text), &effect.arguments()[..])
        && effect.calls(&["set", "put"])
        && !value.is(Kind::Text)
    {
        let key = key.text();
        let text = if grammar == Grammar::Java {
            format!("{map}.put({key}, {map}.getOrDefault({key}, 0) + 1)")
        } else {
            format!("{map}.set({key}, ({map}.get({key}) ?? 0) + 1)")
        };
        propose(text, if value.is_literal() { 2.2 } else { 3.6 });
    }
    let is_store = matches!(effect.kind(), Kind::Assignment | Kind::Update);
    let Some(target) = effect.parts().next().filter(|_| is_store) else { return };
    let (name, value) = (target.text(), effect.part("right"));
    if let Some([map, key]) = target
        .pair()
        .filter(|_| target.is(Kind::Index) && value.is_none_or(|one| one.text() == "1"))
    {
        match grammar {
            Grammar::Python => {
                propose(format!("{name} = {}.get({}, 0) + 1", map.text(), key.text()), 2.6)
            }
            Grammar::JavaScript => propose(format!("{name} = ({name} ?? 0) + 1"), 2.6),
            _ => {}
        }
    }
    let is_first = program.scopes.variable(target).is_some_and(|known| known.name == target);
    let is_list =
        !(program.scopes.is_number(target) && target.is(Kind::Name) || target.is(Kind::List));
    let Some(value) =
        value.filter(|value| effect.sign() == "=" && is_list && !is_first && !value.is_literal())
    else {
        return;
    };
    let forms: &[&str] = match grammar {
        Grammar::Python => &["{name} += {value}", "{name}.append({value})", "{name} |= {value}"],
        Grammar::JavaScript => &["{name}.push(...{value})", "{name}.push({value})"],
        Grammar::Java if target.is(Kind::Name) => &["{name}.addAll({value})"],
        _ => &[],
    };
    for (form, cost) in forms.iter().zip([2.2, 3.0, 3.8]) {
        propose(form.replace("{name}", name).replace("{value}", value.text()), cost);
    }
}

/// A value that is worked out and dropped: `path.concat(leg);`, `turn(d);` or `count(grid);`.
fn lost_result<'t>(program: &Program<'t, '_>, effect: Node<'t>, propose: Propose) {
    let is_own = effect.is(Kind::Call) && program.scopes.is_number(effect);
    let is_pure = effect.calls(&[
        "concat", "filter", "map", "slice", "sorted", "union", "strip", "trim", "max", "min",
    ]);
    if !(is_own || is_pure || effect.is_arithmetic()) {
        return;
    }
    let is_whole = |inner: &Node| {
        program.scopes.variable(*inner).is_some() && !inner.is_label()
            || program.fields.iter().any(|field| field.text() == inner.text())
    };
    for target in effect.descendants().filter(is_whole).take(4) {
        propose(format!("{} = {}", target.text(), effect.text()), if is_own { 2.8 } else { 1.2 });
    }
    for name in program.numbers_at(effect).into_iter().filter(|_| is_own) {
        propose(format!("{name} += {}", effect.text()), 3.4);
    }
}

/// The items of a list as arguments, or the list as one.
fn spreads(node: Node, propose: Propose) {
    let Some(call) = node.parent().filter(|outer| outer.is(Kind::Arguments)).and_then(Node::parent)
    else {
        return;
    };
    let (grammar, text) = (node.tree.grammar, node.text());
    if grammar.is_compiled()
        || !call.calls(&["push", "max", "min", "concat", "zip", "zip_longest", "chain"])
    {
        return;
    }
    let sign = grammar.either("*", "...");
    if let Some(list) = text.strip_prefix(sign) {
        propose(list.to_owned(), 2.4);
    } else if node.is_expression() && !node.is_literal() {
        propose(format!("{sign}{text}"), 2.6);
    }
}
