//! A test that is negated, or has a clause too many or too few, or is missing.

use super::{Changes, Program, distinct, field_of, logic};
use crate::repair::change::{Edit, Slip};
use crate::repair::scope::{Sort, Variable, variable_words};
use crate::repair::shapes::COMPARISONS;
use crate::repair::syntax::{Grammar, Kind, Node};

/// A test that might be added, in both senses.
#[derive(PartialEq)]
pub(super) struct Clause {
    pub(super) holds: String,
    pub(super) fails: String,
    pub(super) cost: f32,
}

impl Clause {
    fn comparing(left: &str, sign: &str, right: &str, cost: f32) -> Self {
        let [holds, fails] = [sign, opposite(sign)].map(|sign| format!("{left} {sign} {right}"));
        Self { holds, fails, cost }
    }

    fn of(test: &str, grammar: Grammar, cost: f32) -> Self {
        let not = grammar.either("not ", "!");
        let signs = COMPARISONS.iter().chain(&["not in", "in"]);
        let mut sides =
            signs.filter_map(|sign| Some((test.split_once(&format!(" {sign} "))?, sign)));
        let is_chain = test.matches(['<', '>']).count() > 1;
        match (test.strip_prefix(not), sides.next()) {
            (Some(plain), _) => Self { holds: test.into(), fails: plain.into(), cost },
            (_, Some(((left, right), sign))) if !is_chain => {
                Self::comparing(left, sign, right, cost)
            }
            _ if test.contains(['<', '>', '=', '&', '|']) => {
                Self { holds: test.into(), fails: format!("{not}({test})"), cost }
            }
            _ => Self { holds: test.into(), fails: format!("{not}{test}"), cost },
        }
    }
}

fn opposite(sign: &str) -> &str {
    let pairs = [["<", ">="], [">", "<="], ["==", "!="], ["===", "!=="], ["in", "not in"]];
    let pair = pairs.into_iter().find(|pair| pair.contains(&sign)).unwrap_or([sign; 2]);
    pair[usize::from(pair[0] == sign)]
}

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for node in program.all(Kind::Binary) {
        if let Some(operands) = node.pair().filter(|_| node.is_logical()) {
            for kept in operands {
                changes.replace(node, kept.text(), Slip::Condition, 2.6);
            }
        }
        // `board[r][c] == 0` for `board[r][c] != 1`: both the sign and the value.
        if let Some([item, _]) =
            node.pair().filter(|[_, mark]| node.is_comparison() && mark.leaves().count() == 1)
        {
            let marks = program.marks(item.indexing().0.text());
            let digits = ["0", "1", "2"].into_iter().filter(|_| program.scopes.is_number(item));
            for mark in marks.into_iter().chain(digits) {
                let signs = if ["<", ">", "<=", ">="].contains(&node.sign()) {
                    vec!["=="]
                } else {
                    vec![opposite(node.sign()), ">"]
                };
                for sign in signs {
                    changes.replace(
                        node,
                        format!("{} {sign} {mark}", item.text()),
                        Slip::Condition,
                        2.3 + f32::from(sign == ">"),
                    );
                }
            }
        }
    }
    let common = clauses(program);
    logic::propose(program, &common, changes);
    for test in tests(program) {
        for atom in atoms(test) {
            another(program, atom, &common, changes);
            if !atom.is_comparison() && !atom.is_negation() {
                let negated = format!("{}{}", program.grammar.either("not ", "!"), atom.operand());
                changes.replace(atom, negated, Slip::Condition, 2.2);
            }
            let (item, indices) =
                atom.parts().next().filter(|_| atom.is_negation()).unwrap_or(atom).indexing();
            for mark in
                program.marks(item.text()).into_iter().chain(["1"]).filter(|_| {
                    !indices.is_empty() || item == atom && program.scopes.is_number(atom)
                })
            {
                let item = atom.text().trim_start_matches('!').trim_start_matches("not ");
                for sign in ["==", "!=", ">"] {
                    changes.replace(atom, format!("{item} {sign} {mark}"), Slip::Condition, 2.6);
                }
            }
        }
        widen(program, test, &common, changes);
    }
    let is_plain = |node: &Node| {
        node.is_simple()
            && !node.is(Kind::Declaration)
            && (!node.is_body() || node.role() == "body")
    };
    for statement in program.statements().filter(is_plain) {
        guard(program, statement, &common, changes);
    }
}

/// Puts another test in the place of `atom`: that of the other axis, or one from elsewhere.
fn another<'t>(
    program: &Program<'t, '_>,
    atom: Node<'t>,
    common: &[Clause],
    changes: &mut Changes<'t>,
) {
    let mirrored: Vec<_> =
        program.mirrored(atom).iter().map(|text| Clause::of(text, program.grammar, -0.8)).collect();
    for clause in mirrored
        .iter()
        .chain(common)
        .filter(|clause| program.allows(&clause.holds, atom) && !atom.is_in(Kind::For))
    {
        let cost = 3.4 + clause.cost + strangeness(clause, atom).min(clause.cost.max(0.0));
        changes.replace(atom, &clause.holds, Slip::Condition, cost);
        changes.replace(atom, &clause.fails, Slip::Condition, cost + 0.3);
    }
}

/// Each whole test, wherever it is: in a branch, a loop, or a function that returns it.
pub(super) fn tests<'t>(program: &Program<'t, '_>) -> Vec<Node<'t>> {
    let is_test = |node: &Node| node.is_logical() || node.is_comparison() || node.is_negation();
    let is_whole = |node: &Node| {
        !node
            .lineage()
            .skip(1)
            .find(|outer| !outer.is(Kind::Parentheses))
            .is_some_and(Node::is_logical)
    };
    let written = program.expressions.iter().copied().filter(is_test).filter(is_whole);
    let tested =
        program.tree.nodes().filter(|node| !node.is(Kind::Compound)).filter_map(Node::condition);
    distinct(tested.chain(written).filter(|test| !test.is_literal()))
}

/// The clauses that `and` and `or` join in `test`.
pub(super) fn atoms(test: Node<'_>) -> Vec<Node<'_>> {
    let test = test.bare();
    if test.is_logical() { test.parts().flat_map(atoms).collect() } else { vec![test] }
}

/// The tests that the program makes anywhere, and those that it might make of its arrays and sets.
pub(super) fn clauses(program: &Program) -> Vec<Clause> {
    let (mut clauses, grammar) = (Vec::new(), program.grammar);
    let is_counter = |atom: &Node| {
        atom.is_in(Kind::For) || atom.descendants().any(|inner| inner.is(Kind::Update))
    };
    for atom in tests(program).into_iter().flat_map(atoms).filter(|atom| !is_counter(atom)) {
        clauses.push(Clause::of(atom.text(), grammar, 1.0));
        // The same test with its edge one further on.
        let toggles = [
            ["<", "<="],
            ["<=", "<"],
            [">", ">="],
            [">=", ">"],
            ["==", ">"],
            ["<", "!="],
            [">", "!="],
        ];
        if let Some([left, right]) =
            atom.pair().filter(|[_, right]| !right.is_literal() && program.scopes.is_number(*right))
        {
            let signs = toggles.iter().filter(|[own, _]| atom.sign().replace("===", "==") == *own);
            clauses.extend(
                signs.map(|[_, sign]| Clause::comparing(left.text(), sign, right.text(), 1.6)),
            );
        }
    }
    // A state that the program sets, and that no test may be left to ask for.
    for [target, value] in program
        .tree
        .all(Kind::Assignment)
        .filter(|store| store.sign() == "=")
        .filter_map(Node::pair)
    {
        let is_mark =
            value.leaves().count() <= 2 && !value.is(Kind::List) && !value.is(Kind::Truth);
        if is_mark && matches!(target.kind(), Kind::Index | Kind::Member) && target.loop_depth() > 0
        {
            clauses.push(Clause::comparing(target.text(), "==", value.text(), 1.3));
        }
    }
    for field in &program.fields {
        let said = program.said_of(field_of(*field));
        if ["bool", "true", "false"].iter().any(|word| said.contains(word)) && !said.contains('[') {
            clauses.push(Clause::of(field.text(), grammar, 0.8));
        }
    }

    let holds_truths = |item: Node| {
        program
            .scopes
            .variable(item.indexing().0)
            .is_some_and(|known| known.mentions(&["bool", "false"]))
    };
    for item in program.items().filter(|item| {
        item.is_target() || holds_truths(*item) || item.parent().is_some_and(Node::is_comparison)
    }) {
        let marks = program.marks(item.indexing().0.text());
        let is_truth = holds_truths(item)
            || marks.iter().any(|mark| ["true", "false"].contains(&mark.to_lowercase().as_str()));
        let others = program.recoupled(item).into_iter().map(|text| (text, 1.8));
        for (text, cost) in [(item.text().to_owned(), 1.0)].into_iter().chain(others) {
            if is_truth {
                clauses.push(Clause::of(&text, grammar, cost));
            } else if !marks.is_empty() {
                let digits = ["0", "1"].into_iter().filter(|_| program.scopes.is_number(item));
                clauses.extend(
                    marks
                        .iter()
                        .copied()
                        .chain(digits)
                        .map(|mark| Clause::comparing(&text, "==", mark, cost)),
                );
            }
        }
    }
    for call in program
        .all(Kind::Call)
        .filter(|call| call.calls(&["add", "insert", "append", "appendleft", "push", "unshift"]))
    {
        let (Some(set), [key]) = (call.receiver().map(Node::text), &call.arguments()[..]) else {
            continue;
        };
        let others = program.recoupled(*key).into_iter().map(|text| (text, 1.6));
        for (key, cost) in [(key.text().to_owned(), 1.0)].into_iter().chain(others) {
            let test = match grammar {
                Grammar::Python => format!("{key} in {set}"),
                Grammar::JavaScript if call.calls(&["add"]) => format!("{set}.has({key})"),
                Grammar::JavaScript => format!("{set}.includes({key})"),
                Grammar::Java => format!("{set}.contains({key})"),
                Grammar::Cpp if call.calls(&["insert"]) => format!("{set}.count({key})"),
                Grammar::C | Grammar::Cpp => continue,
            };
            clauses.push(Clause::of(&test, grammar, cost));
        }
    }
    let is_flag = |known: &&Variable| {
        known.sort == Sort::Truth
            || known.sort == Sort::Scalar && known.reads() == 0 && known.writes() > 0
    };
    for flag in program.scopes.variables.iter().filter(is_flag) {
        clauses.push(Clause::of(flag.text(), grammar, 1.0));
    }
    distinct(clauses)
}

/// The tests that keep the indices and the queues of `node` within their ends.
pub(super) fn bounds<'t>(program: &Program<'t, '_>, node: Node<'t>) -> Vec<Clause> {
    let (mut clauses, grammar) = (Vec::new(), program.grammar);
    let limits = program.numbers_at(node).into_iter().filter(|name| {
        program
            .scopes
            .named(name, node)
            .is_some_and(|known| known.writes() == 0 && !known.is_constant())
    });
    let limits: Vec<_> = limits.collect();
    for inner in node.descendants() {
        let (array, indices) = inner.indexing();
        let got = inner
            .receiver()
            .zip(inner.arguments().first().copied())
            .filter(|_| inner.calls(&["get"]));
        for (array, index) in indices.first().map(|&index| (array, index)).into_iter().chain(got) {
            let ends = program.lengths(array);
            let ends = ends
                .iter()
                .map(|end| (end.as_str(), 0.0))
                .chain(limits.iter().map(|&end| (end, 0.4)));
            if !index.is_literal() {
                clauses.extend(
                    ends.map(|(end, cost)| Clause::comparing(index.text(), "<", end, cost)),
                );
            }
            if grammar == Grammar::JavaScript && inner.is_target() {
                clauses.push(Clause::of(inner.text(), grammar, 0.2));
            }
            if grammar == Grammar::Python {
                clauses.push(Clause::of(array.text(), grammar, 0.2));
                clauses.push(Clause::comparing(index.text(), "in", array.text(), 0.3));
            }
        }
        let queue = inner
            .receiver()
            .filter(|_| inner.arguments().is_empty())
            .or(indices.first().map(|_| array));
        let filled = queue.map(Node::text).and_then(|queue| match grammar {
            Grammar::Cpp if indices.is_empty() => Some(format!("!{queue}.empty()")),
            Grammar::Java if indices.is_empty() => Some(format!("!{queue}.isEmpty()")),
            Grammar::JavaScript => Some(format!("{queue}.length")),
            _ => None,
        });
        clauses.extend(filled.map(|test| Clause::of(&test, grammar, 0.2)));
        if let Some(map) = inner.receiver().filter(|_| got.is_some() && grammar != Grammar::Python)
        {
            let has = if grammar == Grammar::Java { "containsKey" } else { "has" };
            let key = inner.arguments()[0].text();
            clauses.push(Clause::of(&format!("{}.{has}({key})", map.text()), grammar, 0.2));
        }
    }
    let compared = node.descendants().filter(|inner| inner.is_comparison()).flat_map(Node::parts);
    let is_moving = |part: &Node| {
        program.scopes.is_number(*part) && !part.is_literal() && !limits.contains(&part.text())
    };
    let names = distinct(compared.filter(is_moving).map(Node::text));
    // The same edge, forgotten for the row and the column alike.
    if let [row, col, ..] = names[..] {
        let [and, or] = grammar.either(["and", "or"], ["&&", "||"]);
        let upper = limits.iter().flat_map(|end| [("<", *end), ("<=", *end)]);
        for (sign, end) in [(">=", "0"), (">=", "1")].into_iter().chain(upper) {
            let [row, col] = [row, col].map(|name| Clause::comparing(name, sign, end, 0.0));
            let (holds, fails) = (
                format!("{} {and} {}", row.holds, col.holds),
                format!("{} {or} {}", row.fails, col.fails),
            );
            clauses.push(Clause { holds, fails, cost: if sign == ">=" { 0.9 } else { 1.8 } });
        }
    }
    for name in names {
        let lower = ["0", "1"].map(|end| Clause::comparing(name, ">=", end, 1.2));
        let upper = limits
            .iter()
            .filter(|end| **end != name)
            .flat_map(|end| ["<", "<="].map(|sign| Clause::comparing(name, sign, end, 1.6)));
        clauses.extend(lower.into_iter().chain(upper));
    }
    distinct(clauses)
}

/// How little `clause` has to do with `node`.
fn strangeness(clause: &Clause, node: Node) -> f32 {
    let is_shared = |word| node.names().any(|name| name.text() == word);
    if variable_words(&clause.holds).any(is_shared) { 0.0 } else { 1.2 }
}

/// Adds a clause to `test`.
fn widen<'t>(
    program: &Program<'t, '_>,
    test: Node<'t>,
    common: &[Clause],
    changes: &mut Changes<'t>,
) {
    // A counting loop seldom has a second clause.
    let rarity = if test.is_in(Kind::For) { 1.0 } else { 0.0 };
    let [and, or] = program.grammar.either(["and", "or"], ["&&", "||"]);
    let joint = if test.is_logical() { test.sign() } else { "" };
    let mut add = |clause: &str, sign: &str, goes_first: bool, cost: f32| {
        if (sign == and || !test.is_in(Kind::For))
            && program.allows(clause, test)
            && !test.text().contains(clause)
        {
            let own =
                if joint == or && sign == and { test.operand() } else { test.text().to_owned() };
            let [left, right] = if goes_first { [clause, &own] } else { [&own, clause] };
            let mixed = if joint.is_empty() || joint == sign { 0.0 } else { 1.5 };
            changes.replace(
                test,
                format!("{left} {sign} {right}"),
                Slip::Condition,
                cost + mixed + rarity,
            );
        }
    };
    let ordered = |atom: &Node| {
        atom.is_comparison() && !atom.descendants().any(|inner| inner.is(Kind::Index))
    };
    for atom in atoms(test) {
        for mirrored in program.mirrored(atom) {
            for sign in [and, or] {
                add(&mirrored, sign, ordered(&atom) && !atoms(test).iter().all(ordered), 2.4);
            }
        }
    }
    for clause in bounds(program, test) {
        add(&clause.holds, and, true, 2.6 + clause.cost);
        add(&clause.fails, or, true, 2.6 + clause.cost);
    }
    for clause in common {
        let cost = 2.8 + clause.cost + strangeness(clause, test);
        for (text, sign) in
            [(&clause.holds, or), (&clause.fails, and), (&clause.holds, and), (&clause.fails, or)]
        {
            add(text, sign, false, cost);
        }
    }
}

/// Runs `statement` only if some test holds.
fn guard<'t>(
    program: &Program<'t, '_>,
    statement: Node<'t>,
    common: &[Clause],
    changes: &mut Changes<'t>,
) {
    if statement.loop_depth() == 0 && statement.function().is_none()
        || !(statement.starts_line() || statement.is_body())
    {
        return;
    }
    let own = bounds(program, statement);
    let beside = statement.parent().unwrap_or(statement);
    // A loop that does one thing often does it for only some of its items.
    let is_whole_loop =
        statement.role() == "body" || beside.role() == "body" && beside.parts().count() == 1;
    let usual = if is_whole_loop { 2.6 } else { 3.8 };
    for clause in own.iter().chain(common).filter(|clause| program.allows(&clause.holds, statement))
    {
        let cost = usual
            + clause.cost
            + strangeness(clause, statement).min(0.5)
            + strangeness(clause, beside);
        for (test, extra) in [(&clause.holds, 0.0), (&clause.fails, 0.3)] {
            let edit = Edit::replace(statement, program.grammar.guarded(test, statement.text()));
            changes.push(vec![edit], statement.line(), Slip::Condition, cost + extra);
        }
    }
}
