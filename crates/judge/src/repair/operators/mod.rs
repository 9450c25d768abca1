//! The mutation operators: each proposes changes that would undo one kind of slip.
//!
//! The number beside each is its [cost](Change::cost). A slip that learners often make costs about
//! 1, and a change that mostly serves to make up for a slip elsewhere costs 4 or more. A
//! conversion or a copy is cheap too: it can make up for nothing, so if it passes, it was what lacked.

mod collections;
mod conditions;
mod containers;
mod expressions;
mod fields;
mod idioms;
mod logic;
mod loops;
mod missing;
mod names;
mod statements;
mod stock;
mod tallies;
mod tokens;
mod twins;
mod vocabulary;

use std::ops::Range;

use self::vocabulary::field_of;
use super::change::{Change, Edit, Gap, Slip, spliced};
use super::scope::{Scopes, Sort, Variable, is_scanned};
use super::syntax::{Grammar, Kind, Node, Tree};

/// What the operators know of a program.
struct Program<'t, 's> {
    tree: &'t Tree<'t>,
    grammar: Grammar,
    scopes: &'s Scopes<'t>,
    /// The expressions that may be changed.
    expressions: Vec<Node<'t>>,
    gaps: Vec<Gap<'t>>,
    /// Two numbers that stand side by side somewhere, as a row and a column do.
    couples: Vec<[Node<'t>; 2]>,
    /// One mention of each field, with its owner.
    fields: Vec<Node<'t>>,
    /// The short words of the inputs, such as `L` and `D`.
    letters: &'s [String],
}

/// The changes that have been proposed.
struct Changes<'t>(Vec<Change<'t>>);

/// Every change that the operators propose for `tree`, in no order and with repeats.
pub(super) fn propose<'t>(
    tree: &'t Tree<'t>,
    scopes: &Scopes<'t>,
    letters: &[String],
) -> Vec<Change<'t>> {
    let is_fixed = |node: Node| {
        ["import", "preproc_include", "package", "using_", "global_", "nonlocal_", "annotation"]
            .iter()
            .any(|start| node.name().starts_with(start))
            || (node.role() == "type" && !node.is_expression() && tree.grammar == Grammar::Python)
    };
    let is_open = |node: &Node| {
        node.is_expression()
            && node.name() != "shorthand_property_identifier"
            && !node.lineage().any(is_fixed)
    };
    let expressions: Vec<_> = tree.nodes().filter(is_open).collect();
    let (couples, fields) = (couples(tree, scopes), vocabulary::fields(tree, scopes));
    let (grammar, gaps) = (tree.grammar, Gap::all(tree));
    let program = Program { tree, grammar, scopes, expressions, gaps, couples, fields, letters };
    let mut changes = Changes(Vec::new());
    tokens::propose(&program, &mut changes);
    names::propose(&program, &mut changes);
    expressions::propose(&program, &mut changes);
    changes.repeat_in_line(tree);
    conditions::propose(&program, &mut changes);
    idioms::propose(&program, &mut changes);
    collections::propose(&program, &mut changes);
    loops::propose(&program, &mut changes);
    tallies::propose(&program, &mut changes);
    twins::propose(&program, &mut changes);
    statements::propose(&program, &mut changes);
    missing::propose(&program, &mut changes);
    changes.0
}

fn couples<'t>(tree: &'t Tree<'t>, scopes: &Scopes<'t>) -> Vec<[Node<'t>; 2]> {
    let mut couples: Vec<[Node; 2]> = Vec::new();
    for couple in tree.nodes().flat_map(|node| couples_in(node, scopes)) {
        let texts = couple.map(Node::text);
        // Of the fixed cells only a start is worth putting elsewhere, and not each entry of a table.
        let is_entry = couple[0].is_literal() && texts != ["0", "0"] && texts != ["1", "1"];
        let is_read = couple.into_iter().any(stock::is_input_or_output);
        if !(is_entry || is_read || couples.iter().any(|known| known.map(Node::text) == texts)) {
            couples.push(couple);
        }
    }
    couples
}

/// The numbers that stand side by side in `node`: as indices, items, arguments, or in a key's text.
fn couples_in<'t>(node: Node<'t>, scopes: &Scopes<'t>) -> Vec<[Node<'t>; 2]> {
    let items: Vec<Node> = match node.kind() {
        Kind::Index if !node.is_in(Kind::Index) || node.role() == "index" => node.indexing().1,
        Kind::List | Kind::Arguments if node.parts().count() <= 4 => node.parts().collect(),
        Kind::Declaration => node.parts().filter_map(|part| part.names().next()).collect(),
        Kind::Text => node.parts().filter_map(|part| part.parts().next()).collect(),
        _ => Vec::new(),
    };
    let stepped =
        |item: Node<'t>| item.parts().next().filter(|_| item.is(Kind::Update)).unwrap_or(item);
    let items: Vec<_> = items.into_iter().map(stepped).collect();
    let is_number = |item: &Node| scopes.is_number(*item);
    // Names that are only declared together may have nothing to do with each other.
    let are_kin =
        |items: &[Node]| !node.is(Kind::Declaration) || are_alike(items[0].text(), items[1].text());
    let is_even = |items: &[Node]| items[0].is_literal() == items[1].is_literal();
    let couples = items
        .windows(2)
        .filter(|items| items.iter().all(is_number) && are_kin(items) && is_even(items));
    couples.map(|items| [items[0], items[1]]).collect()
}

impl<'t> Program<'t, '_> {
    fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'t>> {
        self.expressions.iter().copied().filter(move |node| node.is(kind))
    }

    fn statements(&self) -> impl Iterator<Item = Node<'t>> {
        self.tree.nodes().filter(|node| node.is_statement())
    }

    /// The items of arrays, with all their indices: `a[i][j]`, but not the `a[i]` in it.
    fn items(&self) -> impl Iterator<Item = Node<'t>> {
        let is_whole =
            |item: &Node| item.parent().is_none_or(|outer| outer.indexing().0 != item.indexing().0);
        self.all(Kind::Index).filter(is_whole)
    }

    /// Whether the variables of `text` can be used where `node` is.
    fn allows(&self, text: &str, node: Node) -> bool {
        self.scopes.allow(text, node, node.start())
    }

    /// Whether `node` is read for its value, and is no name of a function or of what is declared.
    fn is_value(&self, node: Node) -> bool {
        let is_declared = self.scopes.variable(node).is_some_and(|known| known.name == node);
        !(node.is_label()
            || node.is_target()
            || is_declared
            || is_scanned(node)
            || node.is_in(Kind::Action))
    }

    /// The names that go with `name` as a column goes with its row.
    fn partners(&self, name: &str) -> Vec<&'t str> {
        let mut partners = Vec::new();
        let mut note = |[one, other]: [Node<'t>; 2]| {
            partners.extend((one.text() == name).then(|| other.text()));
            partners.extend((other.text() == name).then(|| one.text()));
        };
        self.couples.iter().filter(|couple| couple[0].is(Kind::Name)).copied().for_each(&mut note);
        for pair in self.scopes.variables.windows(2) {
            let [one, other] = [&pair[0], &pair[1]];
            let is_near = other.name.line() - one.name.line() <= 1;
            if is_near && one.sort == other.sort && are_alike(one.text(), other.text()) {
                note([one.name, other.name]);
            }
        }
        distinct(partners)
    }

    /// The text of `node` for the other axis: `c += dc[d]` for `r += dr[d]`.
    fn mirrored(&self, node: Node<'t>) -> Vec<String> {
        const AXES: [[&str; 2]; 5] =
            [["first", "second"], ["x", "y"], ["r", "c"], ["row", "col"], ["0", "1"]];
        let mut variants = vec![Vec::new()];
        for leaf in node.leaves() {
            let is_item = leaf.is(Kind::Number)
                && leaf.lineage().take(3).any(|outer| outer.indexing().1.last() == Some(&leaf));
            let others = if is_item || leaf.is_label() {
                let axes = AXES.iter().filter(|axes| axes.contains(&leaf.text()));
                axes.flatten().copied().filter(|other| *other != leaf.text()).collect()
            } else {
                self.partners(leaf.text())
            };
            let others = if others.is_empty() && leaf.is_label() {
                self.partners(leaf.text())
            } else {
                others
            };
            let Some(other) = others.first() else { continue };
            // An index or a bound may be the same for both axes, so each name but the first may stay.
            let kept = if variants[0].is_empty() && !is_item || variants.len() > 4 {
                Vec::new()
            } else {
                variants.clone()
            };
            for splices in &mut variants {
                splices.push((leaf.range(), (*other).to_owned()));
            }
            variants.extend(kept);
        }
        variants.retain(|splices| !splices.is_empty());
        variants.into_iter().filter_map(|splices| self.rewritten(node, splices)).collect()
    }

    /// The text of `node` for the other way: `if (c == 'L') d = (d + 3) % 4;` for the same with `'D'` and 1.
    fn reversed(&self, node: Node<'t>) -> Option<String> {
        const OPPOSITES: [[&str; 2]; 4] = [["<", ">"], ["++", "--"], ["+=", "-="], ["1", "3"]];
        let turns = node.leaves().any(|leaf| leaf.text() == "%");
        // A counter that the test does not look at, such as the time, goes the same way in both.
        let is_tested =
            |name: Node| node.condition().is_some_and(|test| test.text().contains(name.text()));
        let is_bystander = |leaf: &Node| {
            let step =
                leaf.parent().filter(|step| step.is(Kind::Update) && step.is_in(Kind::Arguments));
            step.is_some_and(|step| !step.parts().any(is_tested))
        };
        let opposite = |leaf: Node| {
            let pair = OPPOSITES
                .iter()
                .find(|pair| pair.contains(&leaf.text()) && (turns || !leaf.is(Kind::Number)));
            let other = pair.map(|pair| pair[usize::from(pair[0] == leaf.text())]);
            let is_letter = self.letters.iter().any(|letter| letter == leaf.text());
            let letter = self.letters.iter().find(|letter| {
                is_letter
                    && leaf.parent().is_some_and(|text| text.is(Kind::Text))
                    && *letter != leaf.text()
            });
            Some((leaf.range(), other.or(letter.map(String::as_str))?.to_owned()))
        };
        self.rewritten(
            node,
            node.leaves().filter(|leaf| !is_bystander(leaf)).filter_map(opposite).collect(),
        )
        .filter(|text| text != node.text())
    }

    fn rewritten(&self, node: Node, splices: Vec<(Range<usize>, String)>) -> Option<String> {
        spliced(self.tree.code, node.range(), splices)
    }

    /// The text of `node` with one of its couples turned to another: `(r, c)` for `(nr, nc)`.
    fn recoupled(&self, node: Node<'t>) -> Vec<String> {
        let own = node.descendants().flat_map(|inner| couples_in(inner, self.scopes));
        let texts = own.flat_map(|[row, col]| {
            self.couples.iter().filter_map(move |[new_row, new_col]| {
                let splices = [(row, new_row), (col, new_col)];
                self.rewritten(
                    node,
                    splices.map(|(old, new)| (old.range(), new.text().into())).into(),
                )
            })
        });
        distinct(texts.filter(|text| text != node.text()))
    }

    /// The variables that hold numbers, and can be used where `node` is.
    fn numbers_at(&self, node: Node<'t>) -> Vec<&'t str> {
        let numbers = self.scopes.visible(node).filter(|known| known.sort == Sort::Scalar);
        distinct(numbers.map(Variable::text).filter(|name| *name != "_"))
    }

    /// The literals and constants that the items of `array` are set to or compared with.
    fn marks(&self, array: &str) -> Vec<&'t str> {
        let is_mark = |node: Node| {
            node.is_literal() || self.scopes.variable(node).is_some_and(Variable::is_constant)
        };
        let uses =
            self.tree.nodes().filter(|node| node.is_comparison() || node.is(Kind::Assignment));
        let marks = uses.filter_map(Node::pair).filter(|&[item, mark]| {
            item.is(Kind::Index) && item.indexing().0.text() == array && is_mark(mark)
        });
        distinct(marks.map(|[_, mark]| mark.text()))
    }
}

impl<'t> Changes<'t> {
    fn push(&mut self, edits: Vec<Edit<'t>>, line: usize, slip: Slip, cost: f32) {
        self.0.push(Change { edits, stand_in: None, line, slip, cost });
    }

    fn replace(&mut self, node: Node<'t>, text: impl Into<String>, slip: Slip, cost: f32) {
        self.push(vec![Edit::replace(node, text)], node.line(), slip, cost);
    }

    /// As [`Self::replace`], with a sum, which gets parentheses if it needs them there.
    fn replace_by_sum(&mut self, node: Node<'t>, sum: String, slip: Slip, cost: f32) {
        self.replace(node, if node.binds_tightly() { format!("({sum})") } else { sum }, slip, cost);
    }

    /// As [`Self::replace`], but only the part that differs is edited, which a schema can more often
    /// switch. It costs more the more of `node` that is.
    fn rewrite(&mut self, node: Node<'t>, text: &str, slip: Slip, cost: f32) {
        let shared = |old: &mut dyn Iterator<Item = char>, new: &mut dyn Iterator<Item = char>| {
            old.zip(new)
                .take_while(|(old, new)| old == new)
                .map(|(old, _)| old.len_utf8())
                .sum::<usize>()
        };
        let old = node.text();
        let start = shared(&mut old.chars(), &mut text.chars());
        let end = shared(&mut old[start..].chars().rev(), &mut text[start..].chars().rev());
        let changed = 1.0 - (start + end) as f32 / old.len().max(text.len()) as f32;
        let edit = Edit::Replace(
            node.start() + start..node.end() - end,
            text[start..text.len() - end].into(),
        );
        self.push(vec![edit], node.line(), slip, cost + changed);
    }

    /// Gives the last change its [stand-in](Change::stand_in).
    fn stand_in(&mut self, edits: Vec<Edit<'t>>) {
        if let Some(change) = self.0.last_mut() {
            change.stand_in = Some(edits);
        }
    }

    fn exchange(&mut self, one: Node<'t>, other: Node<'t>, cost: f32) {
        let edits = vec![Edit::replace(one, other.text()), Edit::replace(other, one.text())];
        self.push(edits, one.line(), Slip::Order, cost);
    }

    /// Adds each change that makes one edit at several places of a line, or of two lines in a row. A
    /// slip in thought is made for the row and the column alike.
    fn repeat_in_line(&mut self, tree: &'t Tree<'t>) {
        let mut alike = std::collections::BTreeMap::<_, Vec<Change>>::new();
        for change in &self.0 {
            let [Edit::Replace(range, new)] = &change.edits[..] else { continue };
            let old = &tree.code[range.clone()];
            // `r + 1` for `r` is the same edit as `c + 1` for `c`.
            let key = match (new.strip_prefix(old), old.strip_prefix(new.as_str())) {
                _ if change.slip != Slip::Expression => (old, new.clone()),
                (Some(added), _) => ("", added.to_owned()),
                (_, Some(dropped)) => (dropped, String::new()),
                _ => continue,
            };
            alike.entry(key).or_default().extend((change.cost < 3.6).then(|| change.clone()));
        }
        for mut changes in alike.into_values() {
            changes.sort_by_key(|change| change.edits[0].splice().0.start);
            let place = |change: &Change| {
                let node = tree.covering(&change.edits[0].splice().0);
                (node.role(), node.parent().map(Node::name))
            };
            for (index, first) in changes.iter().enumerate() {
                let later =
                    changes[index + 1..].iter().filter(|other| place(other) == place(first));
                let near: Vec<_> = later.take_while(|other| other.line <= first.line + 1).collect();
                let (same_line, next_line): (Vec<_>, Vec<_>) =
                    near.into_iter().partition(|other| other.line == first.line);
                let mut groups: Vec<_> =
                    same_line.iter().take(3).map(|other| (vec![*other], 0.7)).collect();
                groups.extend((same_line.len() > 1).then_some((same_line, 1.0)));
                groups.extend(next_line.first().map(|other| (vec![*other], 2.0)));
                for (others, extra) in groups {
                    let edits = [first].into_iter().chain(others).flat_map(|one| one.edits.clone());
                    self.push(edits.collect(), first.line, first.slip, first.cost + extra);
                }
            }
        }
    }
}

/// Whether two names differ as `dr` and `dc` do, or `r` and `nr`, or `row` and `next_row`.
fn are_alike(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let other_axis = |name: &str| name.replace("row", "col");
    let differences = one.chars().zip(other.chars()).filter(|(a, b)| a != b).count();
    (one.len() == other.len() && differences == 1)
        || one.ends_with(&other)
        || other.ends_with(&one)
        || other_axis(&one) == other_axis(&other)
}

/// `items` in their order, without repeats.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
