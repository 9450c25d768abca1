//! The traps of each language: text taken for a number, a line's end, an alias taken for a copy.

use super::{Changes, Program};
use crate::repair::change::Slip;
use crate::repair::scope::is_scanned;
use crate::repair::syntax::{Grammar, Kind, Node};

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for &node in program
        .expressions
        .iter()
        .filter(|&&node| program.is_value(node) || node.is_target() && node.is(Kind::List))
    {
        let mut propose =
            |text: String, cost: f32| changes.replace(node, text, Slip::Expression, cost);
        match program.grammar {
            Grammar::Python => python(program, node, &mut propose),
            Grammar::JavaScript => javascript(program, node, &mut propose),
            Grammar::Java => java(program, node, &mut propose),
            Grammar::C | Grammar::Cpp => c(node, &mut propose),
        }
        keys(program, node, &mut propose);
    }
    for node in program.tree.nodes() {
        headers(program, node, changes);
    }
}

type Propose<'a> = &'a mut dyn FnMut(String, f32);

/// Whether `node` is stored, compared or used as a key, where text would not do for a number.
fn is_kept(node: Node) -> bool {
    matches!(node.kind(), Kind::Name | Kind::Index | Kind::Member | Kind::Call)
        && node.parent().is_some_and(|outer| match outer.kind() {
            Kind::Index => outer.parts().next() != Some(node),
            Kind::Binary => !outer.is_logical(),
            kind => {
                matches!(kind, Kind::List | Kind::Arguments | Kind::Assignment | Kind::Declarator)
                    || outer.name() == "pair"
            }
        })
}

/// Whether `node` comes from the input with no conversion on the way, as far as two steps back show.
fn is_raw(program: &Program, node: Node) -> bool {
    let is_read = |node: Node| {
        ["split", "input", "read", "line"].iter().any(|word| node.text().contains(word))
    };
    let source =
        |name: Node| program.scopes.variable(name).and_then(|known| known.name.statement());
    let is_filled = |name: Node| {
        let mentions = program
            .scopes
            .variable(name)
            .into_iter()
            .flat_map(|known| known.uses.iter().chain([&known.name]));
        mentions
            .filter_map(|mention| mention.statement())
            .any(|statement| statement.is_simple() && statement.text().contains("split"))
    };
    let is_converted = |statement: Node| {
        ["map(int", "map(Number"].iter().any(|call| statement.text().contains(call))
    };
    let mut sources = node.names().filter_map(source).filter(|statement| statement.is_simple());
    is_read(node)
        || sources.any(|statement| {
            is_read(statement) || !is_converted(statement) && statement.names().any(is_filled)
        })
}

/// The cost of making a number of `node`. That is best done where it is stored, and not at each use.
fn conversion(node: Node) -> f32 {
    if node.is_in(Kind::Binary) { 2.2 } else { 1.0 }
}

fn python<'t>(program: &Program<'t, '_>, node: Node<'t>, propose: Propose) {
    let text = node.text();
    if is_kept(node) {
        let doubt = if is_raw(program, node) { 0.0 } else { 2.2 };
        propose(format!("int({text})"), conversion(node) + 1.3 * doubt);
        propose(format!("{text}.strip()"), 2.8 + doubt);
        propose(format!("str({text})"), 5.0);
        if !program.scopes.is_number(node) || node.is(Kind::Index) {
            propose(format!("tuple({text})"), 3.4);
            propose(format!("list({text})"), 2.8);
        }
    }
    let arguments: Vec<_> = node.arguments().into_iter().map(Node::text).collect();
    match (node.callee().map_or("", Node::text), &arguments[..]) {
        ("enumerate", [items]) => propose(format!("enumerate({items}, 1)"), 2.2),
        ("enumerate", [items, _]) => propose(format!("enumerate({items})"), 1.6),
        ("pop", []) => propose(text.replace("pop()", "pop(0)"), 1.6),
        ("pop", [_]) => propose(text.replace("pop(0)", "pop()"), 1.6),
        ("list", [items]) => {
            propose(format!("tuple({items})"), 2.6);
            propose(format!("set({items})"), 2.6);
        }
        ("set" | "deque", [item]) if item.starts_with(['(', '[']) => {
            propose(text.replacen(item, &format!("[{item}]"), 1), 1.6)
        }
        ("set" | "tuple", [items]) => propose(format!("list({items})"), 2.6),
        ("split", _) => {
            propose(format!("list(map(int, {text}))"), 2.2);
            node.receiver()
                .into_iter()
                .for_each(|line| propose(format!("{}.split()", line.text()), 1.6));
        }
        _ => {}
    }
    if node.is(Kind::List) && text.starts_with(['[', '(']) && !node.is_target() {
        let inner = &text[1..text.len() - 1];
        propose(
            if text.starts_with('[') { format!("({inner})") } else { format!("[{inner}]") },
            2.4,
        );
    }
    // `[[0] * n] * n` is one row, n times.
    if let Some([rows, count]) = node.pair().filter(|_| node.sign() == "*")
        && let Some(row) =
            rows.parts().next().filter(|row| rows.is(Kind::List) && !row.is_literal())
    {
        propose(format!("[{} for _ in range({})]", row.text(), count.bare().text()), 0.8);
    }
    let is_iterated = node.role() == "right"
        && node
            .parent()
            .is_some_and(|outer| outer.is(Kind::ForEach) || outer.name() == "for_in_clause");
    if is_iterated && !node.calls(&["range"]) {
        propose(format!("{text}[1:]"), 2.6);
        propose(format!("{text}.values()"), 2.4);
    }
    if let Some([items, index]) = node.pair().filter(|[_, index]| index.name() == "slice") {
        let own = index.text();
        let other_side = own
            .strip_suffix(':')
            .map(|from| format!(":{from}"))
            .or(own.strip_prefix(':').map(|to| format!("{to}:")));
        let last_few = own.strip_prefix(':').map(|count| format!("-{count}:"));
        for slice in ["1:".into(), ":-1".into()].into_iter().chain(other_side).chain(last_few) {
            propose(format!("{}[{slice}]", items.text()), 2.4);
        }
    } else if let Some([map, key]) = node
        .pair()
        .filter(|[map, key]| node.is(Kind::Index) && map.is(Kind::Name) && !key.is_literal())
    {
        propose(format!("{}.get({}, 0)", map.text(), key.text()), 3.8);
    }
    if let (Some(map), [key], true) = (node.receiver(), &arguments[..], node.calls(&["get"])) {
        propose(format!("{}.get({key}, 0)", map.text()), 2.4);
    }
}

fn javascript<'t>(program: &Program<'t, '_>, node: Node<'t>, propose: Propose) {
    let text = node.text();
    if is_kept(node) {
        let doubt = if is_raw(program, node) { 0.0 } else { 2.2 };
        propose(format!("Number({text})"), conversion(node) + 1.3 * doubt);
        propose(format!("{text}.trim()"), 2.8 + doubt);
        propose(format!("String({text})"), if node.is_in(Kind::Binary) { 5.0 } else { 4.2 });
        if !program.scopes.is_number(node) || node.is(Kind::Index) {
            propose(format!("[...{text}]"), 2.8);
        }
    }
    let receiver = node.receiver().map_or("", Node::text);
    match (node.callee().map_or("", Node::text), &node.arguments()[..]) {
        ("split", _) => propose(format!("{text}.map(Number)"), 1.6),
        ("map", [function]) if function.text() == "parseInt" => {
            propose(format!("{receiver}.map(Number)"), 0.5)
        }
        ("toString" | "readFileSync", _) => propose(format!("{text}.trim()"), 2.6),
        ("sort", []) => propose(format!("{receiver}.sort((a, b) => a - b)"), 1.2),
        ("join", []) => propose(format!("{receiver}.join(\",\")"), 2.0),
        ("get", [_]) => propose(format!("({text} ?? 0)"), 2.2),
        // Every place holds the same array.
        ("fill", [item]) if !item.is_literal() => {
            propose(format!("{receiver}.fill().map(() => {})", item.text()), 0.8)
        }
        ("splice", [place]) => propose(format!("{receiver}.splice({}, 1)", place.text()), 1.2),
        ("indexOf" | "findIndex", _)
            if !node.is_in(Kind::Binary) && !node.is_in(Kind::Declarator) =>
        {
            propose(format!("({text} >= 0)"), 1.6);
        }
        ("Array", [_]) => propose(format!("{text}.fill(0)"), 2.6),
        // Arrays are equal only to themselves.
        ("includes", [item]) if item.is(Kind::List) => {
            propose(
                format!("{receiver}.some((item) => String(item) === String({}))", item.text()),
                0.8,
            );
        }
        ("includes", [item]) => {
            let test = format!("JSON.stringify(item) === JSON.stringify({})", item.text());
            propose(format!("{receiver}.some((item) => {test})"), 2.4);
        }
        _ => {}
    }
    if node.is(Kind::List) && node.is_in(Kind::Arguments) {
        propose(format!("{text}.join()"), 3.0);
    }
    // Arrays and objects are equal only to themselves.
    if let Some([left, right]) = node.pair().filter(|pair| {
        node.is_comparison()
            && node.sign().contains("==")
            && !pair.iter().any(|side| side.is_literal())
    }) {
        let [left, right] = [left, right].map(|side| format!("JSON.stringify({})", side.text()));
        propose(format!("{left} {} {right}", node.sign()), 4.2);
    }
    if node.is(Kind::Index) && node.parent().is_some_and(Node::is_sum) {
        propose(format!("({text} ?? 0)"), 2.8);
    }
    if let Some([left, right]) = node.pair().filter(|_| node.is_arithmetic() && node.sign() == "/")
    {
        propose(format!("Math.floor({} / {})", left.text(), right.text()), 1.4);
    }
    if node.role() == "right" && node.is_in(Kind::ForEach) {
        propose(format!("{text}.slice(1)"), 2.6);
        propose(format!("{text}.values()"), 2.4);
    }
}

fn java(program: &Program, node: Node, propose: Propose) {
    if let Some([left, right]) =
        node.pair().filter(|_| ["==", "!="].contains(&node.sign()) && node.is(Kind::Binary))
    {
        let not = if node.sign() == "!=" { "!" } else { "" };
        let is_text = [left, right].iter().any(|side| side.name() == "string_literal");
        let is_plain =
            |side: Node| side.is_literal() || side.is(Kind::Name) && program.scopes.is_number(side);
        if is_text || !(is_plain(left) || is_plain(right)) {
            let cost = if is_text { 0.5 } else { 3.0 };
            propose(format!("{not}{}.equals({})", left.operand(), right.text()), cost);
        }
    }
    if let ([key], true) = (&node.arguments()[..], node.calls(&["get"])) {
        let map = node.receiver().map_or("", Node::text);
        propose(format!("{map}.getOrDefault({}, 0)", key.text()), 3.0);
    }
    if let [letter] = node.arguments()[..]
        && letter.name() == "character_literal"
        && node.calls(&["equals"])
    {
        propose(node.text().replace('\'', "\""), 0.5);
    }
    // `remove(i)` takes out the item at that place, and `remove(Integer.valueOf(i))` that number.
    if let ([item], true) = (&node.arguments()[..], node.calls(&["remove"]))
        && let Some(list) = node.receiver()
    {
        propose(format!("{}.remove(Integer.valueOf({}))", list.text(), item.text()), 2.4);
    }
    if node.calls(&["charAt", "read"]) {
        propose(format!("({} - '0')", node.text()), 2.6);
    }
    if node.calls(&["readLine", "nextLine"]) {
        propose(format!("{}.trim()", node.text()), 3.4);
    }
}

fn c(node: Node, propose: Propose) {
    // `memset` counts bytes, and not items.
    if let ([array, value, _], true) = (&node.arguments()[..], node.calls(&["memset"])) {
        propose(format!("memset({0}, {1}, sizeof({0}))", array.text(), value.text()), 1.4);
    }
    // Without a space before it, `%c` reads the space or the line's end.
    if node.is(Kind::Text) && node.text().contains("%c") {
        propose(node.text().replace("%c", " %c"), 1.0);
    }
}

/// A key that runs its numbers together, so that (1, 12) and (11, 2) are one, or that lacks a part.
fn keys<'t>(program: &Program<'t, '_>, node: Node<'t>, propose: Propose) {
    let text = node.text();
    if node.is(Kind::Text) && text.contains('}') {
        propose(text.replace("}${", "},${").replace("}{", "},{"), 1.0);
    }
    let is_text = |node: Node| node.is(Kind::Text) || node.calls(&["str", "String", "to_string"]);
    if let Some([left, right]) = node.pair().filter(|_| node.sign() == "+" && node.is(Kind::Binary))
        && !right.is(Kind::Text)
        && node
            .lineage()
            .take_while(|outer| outer.is_sum())
            .last()
            .is_some_and(|whole| whole.descendants().any(is_text))
    {
        propose(format!("{} + \",\" + {}", left.text(), right.text()), 2.0);
        if !program.grammar.is_compiled() && left.sign() == "+" {
            propose(text.replace(" + ", " + \",\" + "), 2.4);
        }
    }
    // A key that leaves out the time.
    let is_joined = node.is_sum()
        && !node.parent().is_some_and(Node::is_sum)
        && node.descendants().any(is_text);
    for name in program
        .numbers_at(node)
        .into_iter()
        .filter(|name| !node.names().any(|own| own.text() == *name))
    {
        if is_joined && program.grammar != Grammar::Python {
            propose(format!("{name} + \",\" + {text}"), 4.2);
        } else if let Some(rest) = text.strip_prefix('`') {
            propose(format!("`${{{name}}},{rest}"), 4.2);
        }
    }
    let is_key = node.is(Kind::List)
        && (2..=3).contains(&node.parts().count())
        && !program.grammar.is_compiled();
    if let Some(first) =
        node.parts().next().filter(|first| is_key && !first.is_literal() && !node.is_target())
    {
        for name in program.numbers_at(node) {
            let (before, after) = text.split_at(first.start() - node.start());
            propose(format!("{before}{name}, {after}"), 4.8);
        }
    }
}

/// Whether the variable that `name` declares is written to, or read into, in whole or in part.
fn is_changed_copy(name: Node, program: &Program) -> bool {
    let is_written = |used: &Node| {
        let is_part = |outer: &Node| {
            outer == used
                || matches!(outer.kind(), Kind::Index | Kind::Member)
                    && outer.start() == used.start()
        };
        let lends_items = used.parent().is_some_and(|outer| {
            outer.is(Kind::ForEach)
                && outer.part("declarator").is_some_and(|item| item.text().starts_with('&'))
        });
        lends_items
            || used.lineage().take_while(is_part).any(|part| part.is_target() || is_scanned(part))
    };
    program.scopes.variable(name).is_some_and(|known| known.uses.iter().any(is_written))
}

/// What a loop or a declaration says before its expressions.
fn headers<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let in_grammar = |grammar| program.grammar == grammar;
    match node.text() {
        "in" if node.is_in(Kind::ForEach) && in_grammar(Grammar::JavaScript) => {
            changes.replace(node, "of", Slip::Operator, 1.0)
        }
        "&" if node.parent().is_some_and(|outer| outer.name() == "reference_declarator") => {
            changes.replace(node, " ", Slip::Operator, 3.4);
        }
        // A lambda that has copies sees no later change.
        "=" if node.name() == "lambda_default_capture" => {
            changes.replace(node, "&", Slip::Operator, 1.0)
        }
        "static" if node.function().is_some() && !node.is(Kind::Token) => {
            changes.replace(node, "", Slip::Surplus, 3.0)
        }
        // A counter that is too narrow, or an index that cannot go below 0.
        "char" | "short" | "byte" | "bool" | "unsigned"
            if node.role() == "type" && node.is_in(Kind::Declaration) =>
        {
            changes.replace(node, "int", Slip::Name, 4.0);
        }
        _ => {}
    }
    // A copy is changed, where the original was meant.
    let is_copy = program.scopes.variable(node).is_some_and(|known| {
        let is_written = |name: &Node| name.lineage().take(4).any(Node::is_target);
        let is_lent = |name: &Node| {
            name.is_in(Kind::Member) || name.is_in(Kind::ForEach) || name.is_in(Kind::Arguments)
        };
        let is_changed = known.uses.iter().any(|name| {
            is_written(name) || is_lent(name) || name.lineage().take(4).any(is_scanned)
        });
        known.name == node && is_changed
    });
    let has_source = node.parent().is_some_and(|outer| {
        outer.is(Kind::ForEach)
            || outer.name() == "parameter_declaration"
            || outer.part("value").is_some_and(|value| {
                matches!(value.kind(), Kind::Index | Kind::Member)
                    || value.calls(&["front", "back", "at"])
            })
    });
    if in_grammar(Grammar::Cpp) && is_copy && has_source {
        changes.replace(
            node,
            format!("&{}", node.text()),
            Slip::Operator,
            if is_changed_copy(node, program) { 2.0 } else { 3.6 },
        );
    }
    // `{ at }`, where `at` is still text or still counts from 1.
    if node.name() == "shorthand_property_identifier" {
        let name = node.text();
        for (value, cost) in [
            (format!("Number({name})"), 0.6),
            (format!("{name} - 1"), 2.6),
            (format!("{name} + 1"), 3.2),
        ] {
            changes.replace(node, format!("{name}: {value}"), Slip::Expression, cost);
        }
    }
}
