//! What the program says elsewhere, put where it may have been meant too.

use super::stock::is_input_or_output;
use super::{Changes, Program, are_alike, field_of};
use crate::repair::change::Slip;
use crate::repair::scope::Variable;
use crate::repair::syntax::{Grammar, Kind, Node};

/// A line is compared with those that are at most this far off.
const FARTHEST: usize = 8;
/// A longer expression is no small change.
const MOST_TOKENS: usize = 24;

pub(super) fn propose<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    mirror_images(program, changes);
    same_slot(program, changes);
    for node in program.tree.root().names().filter(|name| !name.is_label()) {
        field_for_name(program, node, changes);
    }
    for node in program.all(Kind::Member).chain(program.items()).chain(program.all(Kind::Call)) {
        name_for_part(program, node, changes);
    }
}

/// Makes the column's line what the row's line is, and one way's line what the other way's is.
fn mirror_images<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let is_item = |node: Node| {
        node.is_expression() && (node.is_in(Kind::List) || node.is_in(Kind::Arguments))
    };
    let is_unit = |node: &Node| {
        (node.is_statement()
            || node.is(Kind::Declarator)
            || node.role() == "condition"
            || is_item(*node))
            && node.leaves().count() > 2
            && !node.text().contains('\n')
    };
    let units: Vec<_> =
        program.tree.nodes().filter(is_unit).map(|node| (node, node.line())).collect();
    for &(model, model_line) in &units {
        let images = program.mirrored(model).into_iter().map(|text| (text, 2.5));
        let images: Vec<_> =
            images.chain(program.reversed(model).map(|text| (text, 3.0))).collect();
        for &(node, line) in &units {
            let is_peer = if is_item(model) {
                node.parent() == model.parent()
            } else {
                node.name() == model.name()
            };
            if !is_peer
                || line.abs_diff(model_line) > FARTHEST
                || node.holds(model)
                || model.holds(node)
            {
                continue;
            }
            // A statement must already be about the same thing as the image.
            let lead = node
                .names()
                .next()
                .filter(|_| !is_item(node))
                .map_or(0, |name| name.end() - node.start());
            for (image, cost) in &images {
                if image.starts_with(&node.text()[..lead])
                    && program.scopes.allow(image, node, node.end())
                {
                    changes.rewrite(node, image, Slip::Expression, *cost);
                }
            }
        }
    }
}

/// What `node` serves as, such as a key of `seen`, or the value of `answer`.
fn slot(node: Node<'_>) -> Option<(&'static str, &str, usize)> {
    let parent = node.parent()?;
    let item = if parent.name() == "subscript_argument_list" { parent.parent()? } else { parent };
    let (array, indices) = item.indexing();
    if indices.last() == Some(&node) {
        return Some(("key", array.text(), indices.len() - 1));
    }
    let place = parent.parts().position(|part| part == node)?;
    match parent.kind() {
        Kind::Arguments => {
            let call = parent.parent()?;
            Some(("key", call.receiver().or(call.callee())?.text(), place))
        }
        Kind::Assignment | Kind::Declarator if place > 0 => {
            let target = parent.parts().next()?;
            Some(("value", target.indexing().0.text(), 0))
        }
        Kind::Binary if parent.sign().ends_with("in") && place == 0 => {
            Some(("key", parent.parts().last()?.text(), 0))
        }
        Kind::Binary if parent.is_comparison() => {
            let other = parent.pair()?[1 - place];
            (!other.is_literal()).then(|| ("bound", other.text(), 0))
        }
        Kind::Return => Some(("result", "", node.function()?.id)),
        _ => None,
    }
}

/// Puts in what serves the same end elsewhere, as it is or for the first item.
fn same_slot<'t>(program: &Program<'t, '_>, changes: &mut Changes<'t>) {
    let is_small =
        |node: &&Node| node.leaves().count() <= MOST_TOKENS && !is_input_or_output(**node);
    let slotted: Vec<_> = program
        .expressions
        .iter()
        .filter(is_small)
        .filter_map(|&node| Some((node, slot(node)?)))
        .collect();
    for &(twin, its_slot) in slotted.iter().filter(|(twin, _)| !twin.is_literal()) {
        let others = program.reindexed(twin).into_iter().map(|text| (text, 4.4));
        let texts: Vec<_> = [(twin.text().to_owned(), 3.2)].into_iter().chain(others).collect();
        for &(node, _) in
            slotted.iter().filter(|(node, slot)| *slot == its_slot && !twin.holds(*node))
        {
            for (text, cost) in texts.iter().filter(|(text, _)| program.allows(text, node)) {
                changes.replace(node, text, Slip::Expression, *cost);
            }
        }
    }
}

/// `self.x` for `x`, and any other field for a name.
fn field_for_name<'t>(program: &Program<'t, '_>, name: Node<'t>, changes: &mut Changes<'t>) {
    let Some(own) =
        program.scopes.variable(name).filter(|own| own.name != name || name.is_target())
    else {
        return;
    };
    let hides_field = program.scopes.variables.iter().any(|field| {
        field.text() == name.text()
            && field.name != own.name
            && field.is_field()
            && field.is_visible(name, name.start())
    });
    if hides_field && program.grammar.is_compiled() {
        let this = if program.grammar == Grammar::Java { "this." } else { "this->" };
        changes.replace(name, format!("{this}{}", name.text()), Slip::Name, 2.0);
    }
    for &field in program.fields.iter().filter(|field| program.allows(field.text(), name)) {
        if field_of(field) == name.text() {
            changes.replace(name, field.text(), Slip::Name, 2.2);
        } else if program.scopes.is_number(name)
            && program.scopes.is_number(field)
            && program.is_value(name)
        {
            let cost = if are_alike(field_of(field), name.text()) { 3.4 } else { 5.0 };
            changes.replace(name, field.text(), Slip::Name, cost);
        }
    }
}

/// `nr` for `self.r`, and `r` for `start[0]`.
fn name_for_part<'t>(program: &Program<'t, '_>, part: Node<'t>, changes: &mut Changes<'t>) {
    // What a copy was made of, for the copy.
    let is_copy = |known: &&Variable| {
        known.first_value.is_some_and(|value| value.text().contains(part.text()))
    };
    for copy in program.scopes.visible(part).filter(is_copy).filter(|_| program.is_value(part)) {
        changes.replace(part, copy.text(), Slip::Name, 3.2);
    }
    if !(program.scopes.is_number(part) && program.is_value(part)) || is_input_or_output(part) {
        return;
    }
    for name in program.numbers_at(part) {
        let is_alike = part.is(Kind::Member) && (name.ends_with(field_of(part)));
        changes.replace(part, name, Slip::Name, if is_alike { 2.6 } else { 4.8 });
    }
    // The same field of something else.
    let is_namesake = |other: &&Node| part.is(Kind::Member) && field_of(**other) == field_of(part);
    for other in
        program.fields.iter().filter(is_namesake).filter(|other| program.allows(other.text(), part))
    {
        changes.replace(part, other.text(), Slip::Name, 2.8);
    }
}
