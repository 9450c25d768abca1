//! A statement that was left out, and the place for it.

use super::conditions::{Clause, clauses};
use super::statements::jumps;
use super::stock::{self, Stock};
use super::{Changes, Program, distinct};
use crate::repair::change::{Edit, Gap, Slip};
use crate::repair::scope::variable_words;
use crate::repair::syntax::{Grammar, Kind, Node};

/// A long program has so many statements and places that only its likeliest statements are tried.
const MOST_INSERTIONS: usize = 150_000;

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let (mut stock, tests) = (stock::of(program), clauses(program));
    stock.sort_by(|one, other| one.1.total_cmp(&other.1));
    stock.truncate(MOST_INSERTIONS / program.gaps.len().max(1));
    for statement in program.statements() {
        in_place_of(program, statement, &stock, changes);
        otherwise(program, statement, &stock, changes);
    }
    let heads = |gap: &Gap<'t>| Some([head(gap.before?)?, head(gap.after?)?]);
    let companions =
        distinct(program.gaps.iter().filter_map(heads).filter(|[one, other]| one != other));
    for (place, &gap) in program.gaps.iter().enumerate() {
        let mut own = Stock::new();
        counterparts(program, gap, &mut own);
        exits(program, gap, &tests, &mut own);
        if program.grammar == Grammar::Python {
            python_headers(program, gap, &mut own);
        }
        let near = nearby_names(gap);
        // Of places that are as good, the later is the likelier: a statement follows what it depends on.
        let earliness = 0.05 * (1.0 - place as f32 / program.gaps.len() as f32);
        for (text, cost) in stock.iter().chain(&own) {
            let is_there = gap.neighbours().any(|neighbour| neighbour.text() == text);
            if !is_there && program.scopes.allow(text, gap.block, gap.at()) {
                let cost =
                    cost + misfit(text, gap, &near) + earliness - company(text, gap, &companions);
                changes.push(
                    vec![Edit::Insert(gap, text.clone())],
                    line_for(text, gap),
                    Slip::Missing,
                    cost,
                );
            }
        }
    }
}

/// Another statement about the same variable, such as `apples.splice(i, 1)` for `apples.shift()`.
fn in_place_of<'t>(
    program: &Program<'t, '_>,
    statement: Node<'t>,
    stock: &Stock,
    changes: &mut Changes<'t>,
) {
    let Some(own) = head(statement)
        .filter(|_| statement.is(Kind::Action) && !stock::is_input_or_output(statement))
    else {
        return;
    };
    for (text, cost) in stock.iter().filter(|(text, _)| variable_words(text).next() == Some(own)) {
        let is_one = !text.trim_end_matches(';').contains([';', '\n']);
        if is_one && *cost < 4.5 && program.allows(text, statement) {
            changes.replace(statement, text, Slip::Expression, cost + 1.2);
        }
    }
}

/// The `else` that a branch has lost. In Python that takes two lines, and so is no one slip.
fn otherwise<'t>(
    program: &Program<'t, '_>,
    branch: Node<'t>,
    stock: &Stock,
    changes: &mut Changes<'t>,
) {
    let body = branch
        .part("consequence")
        .filter(|body| body.is_simple() && branch.part("alternative").is_none());
    let Some(body) = body.filter(|body| body.is(Kind::Action) && body.text().ends_with(';')) else {
        return;
    };
    let twins = [body, branch]
        .into_iter()
        .flat_map(|node| program.mirrored(node).into_iter().chain(program.reversed(node)));
    let own = stock.iter().filter(|(text, cost)| *cost < 3.9 && text.matches(';').count() == 1);
    let own = own.map(|(text, cost)| {
        (text.clone(), cost + if variable_words(text).next() == head(body) { 0.2 } else { 0.9 })
    });
    let joint = if branch.ends_line() { format!("\n{}", branch.indent()) } else { " ".into() };
    for (text, cost) in
        twins.map(|text| (text, 3.2)).chain(own).filter(|(text, _)| program.allows(text, body))
    {
        let edit = Edit::replace(branch, format!("{}{joint}else {text}", branch.text()));
        changes.push(vec![edit], body.line(), Slip::Missing, cost);
    }
}

/// The line that lacks `text`: the one before `gap` if it might have been part of that, or else its own.
fn line_for(text: &str, gap: Gap) -> usize {
    let is_part = |before: &Node| {
        let stored = before
            .descendants()
            .find(|node| matches!(node.kind(), Kind::Assignment | Kind::Declarator));
        let target = stored.and_then(|stored| stored.parts().next());
        let goes_on = |target: Node| {
            text.starts_with(&format!("{}.", target.text()))
                || target.is(Kind::List) && text.split(' ').nth(1) == Some("=")
        };
        before.is_simple() && (!before.starts_line() || target.is_some_and(goes_on))
    };
    gap.before.filter(is_part).map_or(gap.line(), Node::line)
}

/// The column's statement beside the row's, and the left turn's beside the right turn's.
fn counterparts<'t>(program: &Program<'t, '_>, gap: Gap<'t>, stock: &mut Stock) {
    let is_short = |node: &Node| node.text().lines().count() == 1;
    for sibling in gap.block.statements().into_iter().filter(is_short) {
        let is_beside = gap.neighbours().any(|neighbour| neighbour == sibling);
        let is_branch = matches!(sibling.kind(), Kind::If | Kind::While);
        if sibling.is(Kind::Declaration) || !(is_beside || is_branch) {
            continue;
        }
        let cost = if Some(sibling) == gap.before { 2.6 } else { 2.9 };
        stock.extend(program.mirrored(sibling).into_iter().map(|text| (text, cost)));
        stock.extend(program.reversed(sibling).map(|text| (text, cost + 0.3)));
    }
}

/// `break`, and `if (board[r][c] == BODY) break;`.
fn exits<'t>(program: &Program<'t, '_>, gap: Gap<'t>, tests: &[Clause], stock: &mut Stock) {
    let exits = jumps(program, gap.beside());
    if gap.after.is_none() && gap.block.is_body() {
        stock.extend(exits.iter().map(|(text, cost)| (text.clone(), cost + 0.6)));
    }
    if gap.block.is_case() && gap.after.is_none() {
        stock.push((program.grammar.action("break"), 0.0));
    }
    let starts_loop = gap.before.is_none() && gap.block.parent().is_some_and(Node::is_loop);
    if gap.block.is(Kind::Block) && (starts_loop || gap.neighbours().any(|node| node.is(Kind::If)))
    {
        let ahead =
            gap.after.map(|next| super::conditions::bounds(program, next)).unwrap_or_default();
        let tests = tests.iter().map(|test| (&test.holds, test.cost));
        for (test, test_cost) in tests.chain(ahead.iter().map(|test| (&test.fails, test.cost))) {
            let guarded = |(exit, cost): &(String, f32)| {
                (program.grammar.guarded(test, exit), 2.2 + test_cost + cost)
            };
            stock.extend(exits.iter().map(guarded));
        }
    }
}

/// What a function or a file needs at its start.
fn python_headers<'t>(program: &Program<'t, '_>, gap: Gap<'t>, stock: &mut Stock) {
    if let Some(function) =
        gap.block.parent().filter(|outer| outer.is(Kind::Function) && gap.before.is_none())
    {
        // A name that is assigned in a function is its own, unless it says otherwise.
        let keyword = if function.function().is_some() { "nonlocal" } else { "global" };
        let is_outer = |name: &&str| {
            function.parent().is_some_and(|outside| program.scopes.named(name, outside).is_some())
        };
        let assigned =
            gap.block.names().filter(|name| name.is_target() && !name.is_in(Kind::ForEach));
        let is_parameter = |name: &&str| {
            function
                .part("parameters")
                .is_some_and(|list| list.names().any(|own| own.text() == *name))
        };
        let names =
            distinct(assigned.map(Node::text).filter(|name| is_outer(name) && !is_parameter(name)));
        stock.extend(names.iter().map(|name| (format!("{keyword} {name}"), 1.5)));
        stock.extend((names.len() > 1).then(|| (format!("{keyword} {}", names.join(", ")), 1.8)));
    }
    let is_recursive = |function: Node| {
        function
            .part("name")
            .is_some_and(|name| function.descendants().any(|call| call.calls(&[name.text()])))
    };
    let is_top = gap.block.parent().is_none() && gap.before.is_none();
    if is_top && program.tree.all(Kind::Function).any(is_recursive) {
        // Python stops at 1,000 calls.
        let import = if program.tree.code.contains("import sys") { "" } else { "import sys\n" };
        stock.push((format!("{import}sys.setrecursionlimit(100000)"), 1.5));
    }
}

/// The names and numbers in the statements on either side of `gap`, and in the test that leads to it.
fn nearby_names(gap: Gap<'_>) -> Vec<&str> {
    let owner = gap.block.lineage().skip(1).take(2).find_map(Node::condition);
    let heads = gap
        .neighbours()
        .filter_map(|node| if node.is_simple() { Some(node) } else { node.condition() });
    let is_word = |leaf: &Node| matches!(leaf.kind(), Kind::Name | Kind::Number);
    heads.chain(owner).flat_map(Node::leaves).filter(is_word).map(Node::text).collect()
}

/// The variable that a simple statement is about.
fn head(statement: Node<'_>) -> Option<&str> {
    statement.names().next().filter(|_| statement.is_simple()).map(Node::text)
}

/// What it is worth that `text` comes beside what it goes with elsewhere, or beside the same cell.
/// `companions` are the heads of the statements that stand together.
fn company(text: &str, gap: Gap, companions: &[[&str; 2]]) -> f32 {
    let own = variable_words(text).next().unwrap_or_default();
    let goes_with =
        |other: &str| companions.contains(&[own, other]) || companions.contains(&[other, own]);
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_alphanumeric()).filter_map(|word| word.parse().ok()).collect()
    };
    let cell = numbers(text);
    let has_cell = |other: Node| {
        other.is_simple()
            && cell.len() > 1
            && numbers(other.text()).windows(2).any(|two| two == &cell[..2])
    };
    0.25 * f32::from(gap.neighbours().filter_map(head).any(goes_with))
        + 0.25 * f32::from(gap.neighbours().any(has_cell))
}

/// How ill a statement fits at `gap`. Statements that stand together share their names.
fn misfit(text: &str, gap: Gap, near: &[&str]) -> f32 {
    let indices = text.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    let fixed = indices.filter(|index| index.parse::<u32>().is_ok() && text.contains("]["));
    let words: Vec<_> = variable_words(text).chain(fixed).collect();
    let shared = words.iter().filter(|word| near.contains(word)).count();
    let strange = 1.0 - shared as f32 / words.len().max(1) as f32;
    let braces = if gap.block.is(Kind::Block) { 0.0 } else { 1.0 };
    let is_hollow =
        gap.after.is_none() && gap.before.is_none_or(|only| only.name() == "pass_statement");
    let is_last = gap.after.is_none_or(|next| matches!(next.kind(), Kind::Jump | Kind::Return));
    // What follows from a test belongs under it: `apple[r][c] = 0` under `if (apple[r][c])`.
    let test = gap
        .block
        .lineage()
        .skip(1)
        .take(2)
        .find(|owner| owner.is(Kind::If))
        .and_then(Node::condition);
    let is_tested = test
        .zip(words.first())
        .is_some_and(|(test, first)| test.names().any(|name| name.text() == *first));
    // A counter or a table is cleared at the start of a round.
    let starts_round = gap.before.is_none() && gap.block.parent().is_some_and(Node::is_loop);
    // What a loop starts from is set just before it.
    let is_setup = gap.after.is_some_and(|next| next.is_loop() && !stock::is_input_or_output(next));
    let is_reading = gap.block.parent().is_some_and(Node::is_loop)
        && gap
            .block
            .statements()
            .into_iter()
            .any(|node| node.is_simple() && stock::is_input_or_output(node));
    strange + braces + 0.3 * f32::from(is_reading)
        - f32::from(is_hollow)
        - 0.1 * f32::from(if is_tested { gap.before.is_none() } else { is_last || starts_round })
        - 0.3 * f32::from(is_tested || is_setup)
}
