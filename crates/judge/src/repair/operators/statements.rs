//! A statement that is dropped or moved, or that steers the run in another way.

use super::{Changes, Program, distinct};
use crate::repair::change::{Change, Edit, Gap, Slip, portable};
use crate::repair::scope::{Sort, Variable, is_scanned};
use crate::repair::syntax::{Grammar, Kind, Node};

/// A statement is moved past at most this many places.
const FARTHEST: usize = 24;
/// A longer statement is not moved: its neighbours are.
const MOST_LINES: usize = 8;
/// What it is worth that a statement comes to stand beside one with the same names.
const KINSHIP_WORTH: f32 = 0.4;

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    for statement in program.statements() {
        let lines = statement.text().lines().count();
        if !statement.is(Kind::Declaration) && lines <= 2 {
            changes.push(vec![Edit::Remove(statement)], statement.line(), Slip::Surplus, 3.6);
        }
        if lines <= MOST_LINES {
            relocate(program, statement, changes);
        }
        if statement.is(Kind::Action) {
            statement.parts().for_each(|effect| assignment_form(program, effect, changes));
        }
        if statement.is(Kind::If) && lines <= MOST_LINES {
            // The column before the row.
            if let Some(text) = program.mirrored(statement).into_iter().next() {
                changes.replace(statement, text, Slip::Order, 3.4);
            }
        }
        match statement.kind() {
            Kind::Jump | Kind::Return => jump(program, statement, changes),
            Kind::If | Kind::While => branch(program, statement, changes),
            Kind::Action if statement.function().is_some() => {
                // A recursive call whose value is lost, or after which the search goes on.
                let is_own_call =
                    statement.parts().any(|call| call.is(Kind::Call) && call.receiver().is_none());
                if is_own_call {
                    changes.replace(
                        statement,
                        format!("return {}", statement.text()),
                        Slip::Missing,
                        3.0,
                    );
                }
            }
            Kind::Declaration => {
                unshadow(program, statement, changes);
                initialise(program, statement, changes);
            }
            _ => {}
        }
    }
}

fn relocate<'t>(program: &Program<'t, '_>, statement: Node<'t>, changes: &mut Changes<'t>) {
    let gaps = program.gaps.iter().filter(|gap| !statement.holds(gap.block));
    let gaps: Vec<&Gap> = gaps.collect();
    let home = gaps.partition_point(|gap| gap.at() <= statement.start());
    let text = portable(statement);
    // What a declaration gives its name, for a check of what it needs and for a stand-in.
    let declarators: Vec<_> = statement.parts().filter(|part| part.is(Kind::Declarator)).collect();
    let values = declarators.iter().filter_map(|declarator| declarator.part("value"));
    let needed = match statement.parts().next() {
        _ if statement.is(Kind::Declaration) => {
            values.map(Node::text).collect::<Vec<_>>().join(" ")
        }
        Some(first) if first.is(Kind::Assignment) && program.grammar == Grammar::Python => {
            first.part("right").map_or("", Node::text).to_owned()
        }
        _ if statement.is_simple() => text.clone(),
        _ => {
            let is_outer = |name: &Node| {
                program.scopes.variable(*name).is_none_or(|known| !statement.holds(known.name))
            };
            statement.names().filter(is_outer).map(Node::text).collect::<Vec<_>>().join(" ")
        }
    };
    let around = gaps.iter().filter(|gap| gap.neighbours().any(|other| other == statement));
    let at_home = kinship(statement, around.flat_map(|gap| gap.neighbours()));
    for (place, &&gap) in gaps.iter().enumerate() {
        let beside = gap.beside();
        let distance = place.abs_diff(home);
        let is_lost = statement.is(Kind::Jump) && (beside.loop_depth() == 0 || gap.after.is_some());
        if gap.neighbours().any(|other| other == statement)
            || distance > FARTHEST
            || is_lost
            || beside.function() != statement.function()
            || !program.scopes.allow(&needed, gap.block, gap.at())
        {
            continue;
        }
        let is_same_block = Some(gap.block) == statement.parent();
        let is_in_line =
            statement.parent().is_some_and(|own| own.holds(gap.block) || gap.block.holds(own));
        let cost = 1.9
            + 0.2 * distance.min(6) as f32
            + 0.04 * distance as f32
            + if is_same_block {
                0.0
            } else if is_in_line {
                0.3
            } else {
                1.2
            }
            + KINSHIP_WORTH * (at_home - kinship(statement, gap.neighbours()))
            + if statement.is_simple() { 0.0 } else { 0.5 }
            + if gap.block.is(Kind::Block) { 0.0 } else { 0.8 };
        let edits = vec![Edit::Remove(statement), Edit::Insert(gap, text.clone())];
        let mut change =
            Change { edits, stand_in: None, line: statement.line(), slip: Slip::Place, cost };
        if statement.is(Kind::Declaration) {
            if !stays_in_scope(program, statement, gap) {
                continue;
            }
            // Further on, a declaration does what an assignment there would.
            let assignments: Option<Vec<String>> =
                declarators.iter().map(|declarator| assignment(*declarator)).collect();
            let assignments =
                assignments.filter(|all| !all.is_empty() && gap.at() > statement.end());
            change.stand_in = assignments
                .filter(|_| statement.parent().is_some_and(|own| own.holds(gap.block)))
                .map(|all| vec![Edit::Insert(gap, all.concat())]);
        }
        changes.0.push(change);
    }
}

/// From 0 to 1, how many of its names `statement` shares with the most alike of `others`.
fn kinship<'t>(statement: Node<'t>, others: impl Iterator<Item = Node<'t>>) -> f32 {
    let names = |node: Node<'t>| {
        distinct(
            node.condition()
                .filter(|_| node.text().contains('\n'))
                .unwrap_or(node)
                .names()
                .map(Node::text),
        )
    };
    let own = names(statement);
    let share = |other: Vec<&str>| {
        let shared = other.iter().filter(|name| own.contains(name)).count();
        shared as f32 / (own.len() + other.len() - shared).max(1) as f32
    };
    others.filter(|other| *other != statement).map(names).map(share).fold(0.0, f32::max)
}

/// Whether all that uses what `declaration` declares could still see it at `gap`, and it would matter.
fn stays_in_scope(program: &Program, declaration: Node, gap: Gap) -> bool {
    let declared: Vec<_> =
        program.scopes.variables.iter().filter(|known| declaration.holds(known.name)).collect();
    let is_seen = |name: &Node| gap.block.holds(*name) && name.start() >= gap.at();
    let is_fixed = declaration.names().all(|name| declared.iter().any(|known| known.name == name));
    let changes_loop =
        gap.neighbours().any(|beside| beside.loop_depth() != declaration.loop_depth());
    declared.iter().all(|known| known.uses.iter().all(is_seen)) && (changes_loop || !is_fixed)
}

fn assignment(declarator: Node) -> Option<String> {
    let [name, value] = declarator.pair().filter(|[name, _]| name.is(Kind::Name))?;
    Some(format!("{} = {};", name.text(), value.text()))
}

/// `int d = …` within a block, which hides the `d` that was meant.
fn unshadow<'t>(program: &Program<'t, '_>, declaration: Node<'t>, changes: &mut Changes<'t>) {
    let Some(first) = declaration.parts().find(|part| part.is(Kind::Declarator)) else { return };
    let outside = declaration.parent().and_then(Node::parent);
    let is_hiding = first
        .names()
        .next()
        .zip(outside)
        .is_some_and(|(name, outside)| program.scopes.named(name.text(), outside).is_some());
    if is_hiding {
        let rest = &program.tree.code[first.start()..declaration.end()];
        changes.replace(declaration, rest, Slip::Name, 1.5);
    }
}

/// A local variable in C starts with whatever was in its place.
fn initialise<'t>(program: &Program<'t, '_>, declaration: Node<'t>, changes: &mut Changes<'t>) {
    let is_unset = |known: &&Variable| {
        declaration.holds(known.name)
            && known.first_value.is_none()
            && !known.uses.iter().any(|name| name.lineage().take(3).any(is_scanned))
    };
    for variable in program
        .scopes
        .variables
        .iter()
        .filter(is_unset)
        .filter(|_| matches!(program.grammar, Grammar::C | Grammar::Cpp))
    {
        let Some(whole) = declaration.parts().find(|part| part.holds(variable.name)) else {
            continue;
        };
        let zero = match &variable.sort {
            Sort::Scalar | Sort::Truth => "0",
            Sort::Other(declared) if declared.ends_with("[]") => "{0}",
            Sort::Other(_) => continue,
        };
        changes.replace(whole, format!("{} = {zero}", whole.text()), Slip::Missing, 2.4);
    }
}

/// A turn that does not wrap round, and a maximum that keeps only the last value.
fn assignment_form<'t>(program: &Program<'t, '_>, effect: Node<'t>, changes: &mut Changes<'t>) {
    let is_store = matches!(effect.kind(), Kind::Assignment | Kind::Update);
    let Some(variable) =
        effect.parts().next().filter(|_| is_store).and_then(|name| program.scopes.variable(name))
    else {
        return;
    };
    let name = variable.text();
    if variable.sort != Sort::Scalar || effect.holds(variable.name) {
        return;
    }
    if let Some(value) =
        effect.part("right").filter(|_| effect.sign() != "=" && program.is_heading(name))
    {
        let sum = format!("{name} {} {}", effect.sign().trim_end_matches('='), value.operand());
        changes.replace(effect, format!("{name} = ({sum} + 4) % 4"), Slip::Expression, 2.8);
    }
    for turn in [1, 3].into_iter().filter(|_| program.is_heading(name)) {
        changes.replace(effect, format!("{name} = ({name} + {turn}) % 4"), Slip::Expression, 2.6);
    }
    if let Some(value) = effect
        .part("right")
        .filter(|value| !value.is_literal() && value.names().all(|used| used.text() != name))
    {
        let larger = program.grammar.larger(name, value.text());
        changes.replace(effect, format!("{name} = {larger}"), Slip::Expression, 2.0);
    }
}

fn jump<'t>(program: &Program<'t, '_>, statement: Node<'t>, changes: &mut Changes<'t>) {
    for (other, cost) in jumps(program, statement) {
        changes.replace(statement, other, Slip::Operator, cost);
    }
}

/// The ways to leave the block that `statement` is in, each with its cost.
pub(super) fn jumps<'t>(program: &Program<'t, '_>, statement: Node<'t>) -> Vec<(String, f32)> {
    let mut jumps = Vec::new();
    let is_in_case = statement.parent().is_some_and(Node::is_case);
    let is_in_loop = statement.loop_depth() > 0;
    jumps.extend((is_in_loop || is_in_case).then(|| (program.grammar.action("break"), 1.6)));
    jumps.extend(is_in_loop.then(|| (program.grammar.action("continue"), 1.9)));
    if let Some(function) = statement.function() {
        let returns = function
            .descendants()
            .filter(|node| node.is(Kind::Return) && node.function() == Some(function));
        jumps.extend(
            returns
                .filter(|node| program.allows(node.text(), statement))
                .map(|node| (portable(node), 2.2)),
        );
        if function
            .part("type")
            .is_none_or(|kind| kind.text() == "void" || !program.grammar.is_compiled())
        {
            jumps.push((program.grammar.action("return"), 2.0));
        }
    }
    jumps
}

/// `if` for `while`, `if` for `else if`, and the reverse of each.
fn branch<'t>(program: &Program<'t, '_>, statement: Node<'t>, changes: &mut Changes<'t>) {
    let Some(keyword) = statement.children().next() else { return };
    let others: Vec<_> = statement.parts().filter(|part| part.role() == "alternative").collect();
    match keyword.text() {
        "while" => changes.replace(keyword, "if", Slip::Operator, 2.8),
        "if" if others.is_empty() => changes.replace(keyword, "while", Slip::Operator, 2.2),
        _ => {}
    }
    let siblings = statement.parent().map(Node::statements).unwrap_or_default();
    let previous = siblings.windows(2).find(|pair| pair[1] == statement).map(|pair| pair[0]);
    if let Some(previous) =
        previous.filter(|previous| previous.is(Kind::If) && statement.is(Kind::If))
    {
        let (joined, line) = (program.grammar.either("elif", "else if"), statement.line());
        let between = &program.tree.code[previous.start()..keyword.start()];
        // One edit over both, which a schema can switch as a whole.
        let whole = format!("{between}{joined}{}", &statement.text()[2..]);
        changes.push(
            vec![Edit::Replace(previous.start()..statement.end(), whole)],
            line,
            Slip::Operator,
            2.0,
        );
        // `else` for a second `if`, whose test the first may have upset.
        if let Some(test) = statement.part("condition") {
            let whole = format!("{between}else{}", &program.tree.code[test.end()..statement.end()]);
            changes.push(
                vec![Edit::Replace(previous.start()..statement.end(), whole)],
                line,
                Slip::Condition,
                2.8,
            );
        }
    }
    let is_else = |token: &Node| {
        ["else", "elif"].contains(&token.text()) && token.statement() == Some(statement)
    };
    for word in statement.leaves().filter(is_else).filter(|_| statement.is(Kind::If)) {
        if program.grammar != Grammar::Python {
            let rest = program.tree.code[word.end()..].trim_start_matches(' ');
            let edit =
                Edit::Replace(word.start()..program.tree.code.len() - rest.len(), String::new());
            changes.push(vec![edit], word.line(), Slip::Operator, 2.2);
        } else if word.text() == "elif" {
            changes.replace(word, "if", Slip::Operator, 2.0);
        }
    }
    for other in statement.parts().filter(|part| part.name() == "elif_clause") {
        if let Some(test) = other.part("condition") {
            changes.push(
                vec![Edit::Replace(other.start()..test.end(), "else".into())],
                other.line(),
                Slip::Condition,
                3.4,
            );
        }
    }
}
