//! What a program says of its fields, headings and indices, for the operators to build on.

use super::{Program, distinct};
use crate::repair::scope::Scopes;
use crate::repair::syntax::{Grammar, Kind, Node, Tree};

/// The different fields that the program names, such as `self.time` and `robots[i].done`.
pub(super) fn fields<'t>(tree: &'t Tree<'t>, scopes: &Scopes<'t>) -> Vec<Node<'t>> {
    let mut fields: Vec<Node> = Vec::new();
    for member in tree.all(Kind::Member).filter(|member| !member.is_label()) {
        let is_owned = member
            .leaves()
            .next()
            .is_some_and(|first| first.text() == "this" || scopes.variable(first).is_some());
        let is_plain =
            !["length", "size"].contains(&field_of(member)) && !member.text().contains('(');
        if is_owned && is_plain && fields.iter().all(|known| known.text() != member.text()) {
            fields.push(member);
        }
    }
    fields
}

/// `done` for `robots[i].done`.
pub(super) fn field_of(member: Node<'_>) -> &str {
    member.parts().last().map_or("", Node::text)
}

impl<'t> Program<'t, '_> {
    /// The types and values that any variable or field called `name` is given, in lower case.
    pub(super) fn said_of(&self, name: &str) -> String {
        let mut said = String::new();
        for leaf in self.tree.root().leaves().filter(|leaf| leaf.text() == name) {
            let named = leaf
                .parent()
                .filter(|outer| outer.is(Kind::Member) && leaf.is_label())
                .unwrap_or(leaf);
            let Some(holder) = named.parent() else { continue };
            let is_given = matches!(holder.kind(), Kind::Assignment | Kind::Declarator)
                || holder.name() == "pair"
                || holder.name() == "field_definition";
            if is_given && holder.parts().next() == Some(named) {
                said += holder.parts().last().map_or("", Node::text);
            }
            said += self
                .scopes
                .variable(leaf)
                .filter(|known| known.name == leaf)
                .map_or("", |known| &known.declared);
        }
        said.to_lowercase()
    }

    /// Whether the variable `name` takes part in a sum or a comparison of size, as only a number does.
    pub(super) fn is_counted_with(&self, name: &str) -> bool {
        let counts = |outer: Node| {
            outer.is_arithmetic()
                || outer.is(Kind::Update)
                || ["<", "<=", ">", ">=", "-="].contains(&outer.sign())
        };
        self.all(Kind::Name).any(|used| used.text() == name && used.parent().is_some_and(counts))
    }

    /// Whether the variable or field `text` picks from a table of moves, or wraps round as a heading does.
    pub(super) fn is_heading(&self, text: &str) -> bool {
        let picks =
            self.all(Kind::Index).any(|item| {
                let (table, indices) = item.indexing();
                let name = if table.is(Kind::Member) { field_of(table) } else { table.text() };
                let is_table = |value: Node| value.parts().count() == 4;
                indices.first().is_some_and(|index| index.text() == text)
                    && self.scopes.variables.iter().any(|known| {
                        known.text() == name && known.first_value.is_some_and(is_table)
                    })
            });
        let name = text.rsplit('.').next().unwrap_or(text).to_lowercase();
        picks
            || name == "d"
            || ["dir", "heading", "facing", "angle"].iter().any(|word| name.contains(word))
    }

    /// The ways to turn `text` or to wrap it round, if it is a heading, each with what it adds to a cost.
    pub(super) fn turns(&self, text: &str) -> Vec<(String, f32)> {
        if !self.is_heading(text) {
            return Vec::new();
        }
        let quarter =
            if self.expressions.iter().any(|node| node.integer() == Some(90)) { 90 } else { 1 };
        let turned =
            |turn: i32| format!("{text} = ({text} + {}) % {}", turn * quarter, 4 * quarter);
        let turns = (1..=4).map(|turn| (turned(turn), 0.3));
        turns.chain([(format!("{text} %= {}", 4 * quarter), 0.2)]).collect()
    }

    /// The number of items in `container`, in each way that its type allows.
    pub(super) fn lengths(&self, container: Node) -> Vec<String> {
        let (array, indices) = container.indexing();
        let declared = self.scopes.variable(array).map_or("", |known| &known.declared);
        let is_array = declared.ends_with(&"[]".repeat(indices.len() + 1));
        let mut lengths = self.grammar.lengths(container.text());
        lengths.retain(|length| declared.is_empty() || length.ends_with("size()") != is_array);
        lengths
    }

    /// The text of `node` with no steps in it: `visit(time, r, c)` for `visit(++time, r, --c)`.
    pub(super) fn steady(&self, node: Node<'t>) -> Option<String> {
        let steps =
            node.descendants().filter(|step| step.is(Kind::Update) && !step.is_in(Kind::Action));
        let splices =
            steps.filter_map(|step| Some((step.range(), step.parts().next()?.text().to_owned())));
        self.rewritten(node, splices.collect()).filter(|text| text != node.text())
    }

    /// The text of `node` for the first or the last item: `route[0]` for `route[i]`.
    pub(super) fn reindexed(&self, node: Node<'t>) -> Vec<String> {
        let ends: &[&str] = if self.grammar == Grammar::Python { &["0", "-1"] } else { &["0"] };
        let indices = node.descendants().filter_map(|item| item.indexing().1.last().copied());
        let is_counter = |index: &Node| !index.is_literal();
        let splices = indices
            .filter(is_counter)
            .flat_map(|index| ends.iter().map(move |end| (index.range(), (*end).to_owned())));
        distinct(splices.filter_map(|splice| self.rewritten(node, vec![splice])))
    }
}
