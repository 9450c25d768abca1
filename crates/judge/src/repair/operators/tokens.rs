//! One token for another: an operator, a constant or a method.

use super::{Changes, Program, distinct};
use crate::repair::change::Slip;
use crate::repair::syntax::{Grammar, Kind, Node};

/// An operator, and those that may have been meant.
#[rustfmt::skip]
const OPERATORS: [(&str, &[(&str, f32)]); 27] = [
    ("<", &[("<=", 1.0), (">", 2.0), ("!=", 2.6), (">=", 2.4), ("==", 2.6)]),
    ("<=", &[("<", 1.0), (">=", 2.0), ("==", 2.0), (">", 2.4), ("!=", 2.8)]),
    (">", &[(">=", 1.0), ("<", 2.0), ("!=", 2.2), ("==", 2.2), ("<=", 2.4)]),
    (">=", &[(">", 1.0), ("==", 1.6), ("<=", 2.0), ("<", 2.4), ("!=", 2.8)]),
    ("==", &[("!=", 1.8), (">=", 1.6), ("<=", 2.0), (">", 2.0), ("<", 2.2)]),
    ("!=", &[("==", 1.8), ("<", 2.2), (">", 2.2), (">=", 2.8), ("<=", 2.8)]),
    ("&&", &[("||", 1.2)]), ("||", &[("&&", 1.2)]), ("and", &[("or", 1.2)]), ("or", &[("and", 1.2)]),
    ("in", &[("not in", 1.8)]), ("not in", &[("in", 1.8)]),
    ("is", &[("==", 1.2), ("is not", 2.0)]), ("is not", &[("!=", 1.2), ("is", 2.0)]),
    ("+", &[("-", 1.4), ("*", 3.6)]), ("-", &[("+", 1.4)]), ("*", &[("+", 3.4)]),
    ("/", &[("%", 2.4), ("//", 1.4)]), ("//", &[("%", 2.4)]), ("%", &[("/", 3.2), ("//", 3.2)]),
    ("&", &[("%", 3.0), ("|", 3.0)]), ("^", &[("+", 3.0)]),
    ("=", &[("+=", 2.4), ("-=", 3.6)]), ("+=", &[("-=", 1.6), ("=", 2.4)]), ("-=", &[("+=", 1.6)]),
    ("++", &[("--", 2.0)]), ("--", &[("++", 2.0)]),
];

/// Methods, members and functions of which a learner may take one for another.
#[rustfmt::skip]
const KIN: [(Option<Grammar>, &[&str]); 29] = [
    (Some(Grammar::Python), &["any", "sum"]), (Some(Grammar::Python), &["get", "pop"]),
    (Some(Grammar::Python), &["add", "update"]),
    (Some(Grammar::JavaScript), &["slice", "splice"]),
    (Some(Grammar::JavaScript), &["includes", "indexOf"]),
    (Some(Grammar::JavaScript), &["some", "find", "findIndex", "filter", "map"]),
    (Some(Grammar::Cpp), &["count", "erase", "insert"]),
    (Some(Grammar::Java), &["get", "remove"]), (Some(Grammar::Java), &["next", "nextLine"]),
    (Some(Grammar::Java), &["put", "putIfAbsent"]),
    (Some(Grammar::Python), &["zip", "zip_longest"]),
    (None, &["min", "max"]), (None, &["any", "all"]), (None, &["some", "every"]),
    (None, &["keys", "values"]), (None, &["floor", "ceil"]),
    (Some(Grammar::Python), &["pop", "popleft"]),
    (Some(Grammar::Python), &["append", "appendleft", "extend"]),
    (Some(Grammar::Python), &["add", "remove", "discard"]),
    (Some(Grammar::Python), &["len", "sum"]),
    (Some(Grammar::JavaScript), &["pop", "shift"]),
    (Some(Grammar::JavaScript), &["push", "unshift"]),
    (Some(Grammar::JavaScript), &["has", "delete", "add", "get"]),
    (Some(Grammar::Cpp), &["pop_back", "pop_front"]),
    (Some(Grammar::Cpp), &["push_back", "push_front"]),
    (Some(Grammar::Cpp), &["front", "back"]),
    (Some(Grammar::Java), &["pollFirst", "pollLast", "peekFirst", "peekLast", "poll", "peek", "pop",
        "removeFirst", "removeLast", "getFirst", "getLast"]),
    (Some(Grammar::Java), &["addFirst", "addLast", "add", "offer", "offerFirst", "offerLast", "push"]),
    (Some(Grammar::Java), &["contains", "remove", "add"]),
];

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let has_operator =
        |node: &Node| matches!(node.kind(), Kind::Binary | Kind::Update | Kind::Assignment);
    for node in program.tree.nodes().filter(has_operator) {
        node.children().for_each(|token| operator(program, node, token, changes));
    }
    let integers = distinct(program.expressions.iter().filter_map(|node| node.integer()));
    for &node in &program.expressions {
        match (node.kind(), node.integer()) {
            (_, Some(value)) => integer(node, value, &integers, changes),
            (Kind::Text, _) => letter(program, node, changes),
            (Kind::Truth, _) => {
                let opposite = program.grammar.truth(!node.text().eq_ignore_ascii_case("true"));
                changes.replace(node, opposite, Slip::Constant, 1.6);
            }
            (Kind::Call, _) => method(program, node, changes),
            (Kind::Member, _) => member(program, node, changes),
            _ => {}
        }
    }
    for body in program.tree.nodes().filter(|node| node.name() == "preproc_arg") {
        // A macro's body is only text to the parser, and may end in a comment.
        let digits = body.text().split([' ', '/']).next().unwrap_or_default();
        let Ok(value) = digits.parse::<i32>().map(i64::from) else { continue };
        for (other, cost) in near(value) {
            let text = body.text().replacen(digits, &other.to_string(), 1);
            changes.replace(body, text, Slip::Constant, cost);
        }
    }
}

fn operator<'t>(
    program: &Program<'t, '_>,
    node: Node<'t>,
    token: Node<'t>,
    changes: &mut Changes<'t>,
) {
    let is_strict = program.grammar == Grammar::JavaScript && token.text().len() == 3;
    let sign = if is_strict { token.text().get(..2).unwrap_or_default() } else { token.text() };
    let Some((_, others)) = OPERATORS.iter().find(|(known, _)| *known == sign) else { return };
    let numbers = node.parts().filter(|part| program.scopes.is_number(*part)).count();
    let are_numbers = numbers == node.parts().count() || sign == "=" && numbers > 0;
    let is_first_value = node.parts().next().is_some_and(|name| {
        sign == "=" && program.scopes.variable(name).is_some_and(|known| known.name == name)
    });
    for &(other, cost) in *others {
        let is_equality = ["==", "!="].contains(&other);
        let needs_numbers =
            node.is_arithmetic() || sign == "=" || (["==", "!="].contains(&sign) && !is_equality);
        let is_foreign = other == "//" && program.grammar != Grammar::Python;
        if !(is_foreign || is_first_value || (needs_numbers && !are_numbers)) {
            let text = if is_strict && is_equality { format!("{other}=") } else { other.into() };
            changes.replace(token, text, Slip::Operator, cost);
        }
    }
    if is_strict && ["==", "!="].contains(&sign) {
        changes.replace(token, sign, Slip::Operator, 3.4);
    }
    if sign == "=" && node.lineage().any(|outer| outer.role() == "condition") {
        changes.replace(token, "==", Slip::Operator, 0.5);
    }
    if sign == "==" && node.is_in(Kind::Action) {
        changes.replace(token, "=", Slip::Operator, 0.5);
    }
}

/// The numbers that `value` may be a slip for. A size may be far too small.
fn near(value: i64) -> Vec<(i64, f32)> {
    // Most numbers that are right are 0 or 1, and hardly any is -2.
    let oddness = |other: i64| match other {
        0 | 1 => -0.3,
        -1 => 0.6,
        ..-1 => 1.5,
        _ => 0.0,
    };
    let mut others =
        vec![(value + 1, 1.5), (value - 1, if value < 10 { 1.5 } else { 2.5 }), (value + 2, 2.6)];
    if value.abs() < 10 {
        others.push((-value, 1.4));
        others.extend((-1..=4).map(|other| (other, 2.2)));
    }
    if value >= 10 {
        let larger = [(2, 2.8), (10, 2.9), (20, 3.0), (100, 3.2), (1000, 3.8)];
        let round = 10_i64.pow(value.ilog10());
        others.extend(
            larger.map(|(factor, cost)| (value * factor + value % round % 10 * (1 - factor), cost)),
        );
    }
    others.retain(|&(other, _)| other != value && i32::try_from(other).is_ok());
    others.into_iter().map(|(other, cost)| (other, cost + oddness(other))).collect()
}

fn integer<'t>(node: Node<'t>, value: i64, known: &[i64], changes: &mut Changes<'t>) {
    let is_term = node.parent().is_some_and(Node::is_sum) && node.role() == "right";
    let is_factor = node.parent().is_some_and(|parent| parent.sign() == "*");
    let mut others = near(value);
    others.extend(known.iter().filter(|&&other| other > 4 && value > 4).map(|&other| (other, 3.2)));
    if is_factor && (2..=100).contains(&value) {
        others.extend([(101, 2.6), (1000, 3.4)]);
    }
    if value != 0 && value % 90 == 0 && value.abs() <= 360 {
        others.extend([0, 90, 180, 270, 360].map(|angle| (angle, 2.0)));
    } else if value == 0 && known.contains(&90) {
        others.extend([90, 180, 270].map(|angle| (angle, 2.2)));
    }
    for (other, cost) in others {
        // `x + 0` and `x + -1` are made by other operators, in better words.
        if !(is_term && other <= 0 || node.is_size() && !is_term && other < value) {
            changes.replace(node, other.to_string(), Slip::Constant, cost);
        }
    }
    if node.parent().is_some_and(Node::is_comparison) && !node.tree.grammar.is_compiled() {
        changes.replace(node, format!("\"{value}\""), Slip::Constant, 2.6);
    }
    if node.parent().is_some_and(Node::is_comparison)
        && node.tree.grammar.is_compiled()
        && (0..10).contains(&value)
    {
        changes.replace(node, format!("'{value}'"), Slip::Constant, 4.6);
    }
}

/// Only short words are changed, so that no path or command ever is.
fn letter<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let text = node.text();
    // The words that the program makes up for itself, such as `"N"` or `"left"`.
    let is_own_word = |word: &Node| {
        let inner = word.text().trim_matches(['"', '\'']);
        (1..=5).contains(&inner.len())
            && inner.chars().all(char::is_alphabetic)
            && !word.is_in(Kind::Arguments)
    };
    let words: Vec<_> = program.all(Kind::Text).filter(is_own_word).map(Node::text).collect();
    let is_label =
        node.parent().is_some_and(|outer| outer.is_case() || outer.name() == "switch_label");
    for other in
        distinct(words.iter().copied()).into_iter().filter(|_| is_own_word(&node) && !is_label)
    {
        changes.replace(node, other, Slip::Constant, 2.0);
    }
    let Some(inner) = text.get(1..text.len().saturating_sub(1)).filter(|inner| inner.len() <= 2)
    else {
        return;
    };
    let quote = &text[..1];
    let mut propose = |other: &str, cost| {
        changes.replace(node, format!("{quote}{other}{quote}"), Slip::Constant, cost);
    };
    if let Ok(digit) = inner.parse::<u8>() {
        (0..3).for_each(|other| propose(&other.to_string(), 1.8));
        changes.replace(node, digit.to_string(), Slip::Constant, 1.4);
    } else if inner.starts_with(char::is_alphabetic) {
        // A letter that no input has is as good as certain to be the slip.
        let is_known = program.letters.iter().any(|letter| letter == inner);
        let is_own = words.iter().filter(|word| **word == text).count() > 2;
        // Two labels of one `switch` cannot be the same.
        for other in program.letters.iter().filter(|_| !(is_label && is_known)) {
            propose(
                other,
                if is_known {
                    1.8
                } else if is_own {
                    3.0
                } else {
                    0.5
                },
            );
        }
    } else {
        for other in [" ", ",", "\\n"] {
            propose(other, 2.0);
        }
    }
}

fn method<'t>(program: &Program<'t, '_>, call: Node<'t>, changes: &mut Changes<'t>) {
    let Some(name) = call.callee() else { return };
    for (grammar, kin) in KIN {
        if grammar.is_none_or(|grammar| grammar == program.grammar) && kin.contains(&name.text()) {
            for (rank, other) in kin.iter().enumerate() {
                let is_alike = other.get(..3) == name.text().get(..3);
                let cost = 1.5 + if is_alike { 0.0 } else { 0.1 * rank as f32 };
                changes.replace(name, *other, Slip::Name, cost);
            }
        }
    }
    // Another of the program's own functions, such as `turn_left` for `turn_right`.
    let own: Vec<_> =
        program.tree.all(Kind::Function).filter_map(Node::own_name).map(Node::text).collect();
    for other in own.iter().filter(|other| {
        own.contains(&name.text())
            && !["main", "solution"].contains(other)
            && program.allows(other, call)
    }) {
        let mut calls = program.all(Kind::Call).filter(|call| call.calls(&[other])).peekable();
        if calls.peek().is_none() {
            changes.replace(name, *other, Slip::Name, 1.8);
        } else if calls.any(|known| known.arguments().len() == call.arguments().len()) {
            changes.replace(name, *other, Slip::Name, 2.8);
        }
    }
}

/// Another member that the program uses on something.
fn member<'t>(program: &Program<'t, '_>, node: Node<'t>, changes: &mut Changes<'t>) {
    let is_field = |node: &Node| program.scopes.is_number(*node);
    let Some(own) = node.parts().last().filter(|_| is_field(&node)) else { return };
    let fields =
        program.all(Kind::Member).filter(is_field).filter_map(|other| other.parts().last());
    let builtin =
        [["first", "second"], ["length", "size"]].into_iter().find(|kin| kin.contains(&own.text()));
    for other in builtin.map_or_else(|| distinct(fields.map(Node::text)), Vec::from) {
        if !["length", "size"].contains(&other) || program.grammar == Grammar::JavaScript {
            changes.replace(own, other, Slip::Name, 2.0);
        }
    }
}
