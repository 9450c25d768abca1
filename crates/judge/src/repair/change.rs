//! A small change to a program, and the text that it gives.

use std::ops::Range;

use super::syntax::{Grammar, Kind, Node, Tree};

/// What a change takes to be wrong with its line. The hint for each is at `slip.KEY` in words.json.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slip {
    Operator,
    Constant,
    Name,
    Order,
    Condition,
    Expression,
    Surplus,
    Missing,
    Place,
}

impl Slip {
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Operator => "operator",
            Self::Constant => "constant",
            Self::Name => "name",
            Self::Order => "order",
            Self::Condition => "condition",
            Self::Expression => "expression",
            Self::Surplus => "surplus",
            Self::Missing => "missing",
            Self::Place => "place",
        }
    }
}

#[derive(Clone)]
pub(super) struct Change<'t> {
    pub(super) edits: Vec<Edit<'t>>,
    /// Edits that do the same, where a schema cannot switch those above. If the list is empty, none do.
    pub(super) stand_in: Option<Vec<Edit<'t>>>,
    /// The line that it blames.
    pub(super) line: usize,
    pub(super) slip: Slip,
    /// How unlikely it is to be what its author meant, roughly as the negative log of a probability.
    pub(super) cost: f32,
}

#[derive(Clone)]
pub(super) enum Edit<'t> {
    Replace(Range<usize>, String),
    /// Takes out a statement.
    Remove(Node<'t>),
    /// Puts in a statement, whose later lines are indented as if its first were not.
    Insert(Gap<'t>, String),
}

/// A place for a statement.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gap<'t> {
    /// A block, or a body that has no braces.
    pub(super) block: Node<'t>,
    pub(super) before: Option<Node<'t>>,
    pub(super) after: Option<Node<'t>>,
}

impl<'t> Gap<'t> {
    /// Those that a run can reach, in the order of the text.
    pub(super) fn all(tree: &'t Tree<'t>) -> Vec<Self> {
        let is_block = |node: &Node| {
            node.is(Kind::Block) && !node.is_in(Kind::Class) || node.is_body() && node.is_simple()
        };
        let mut gaps = Vec::new();
        for block in tree.nodes().filter(is_block) {
            let statements = block.statements();
            for place in
                (0..=statements.len()).filter(|_| block.is_body() || !statements.is_empty())
            {
                let before = place.checked_sub(1).map(|place| statements[place]);
                if !before.is_some_and(|last| matches!(last.kind(), Kind::Jump | Kind::Return)) {
                    gaps.push(Self { block, before, after: statements.get(place).copied() });
                }
            }
        }
        gaps.sort_by_key(|gap| (gap.at(), std::cmp::Reverse(gap.block.id)));
        gaps
    }

    pub(super) fn at(self) -> usize {
        self.before.map(Node::end).or(self.after.map(Node::start)).unwrap_or(self.block.start() + 1)
    }

    pub(super) fn neighbours(self) -> impl Iterator<Item = Node<'t>> {
        self.before.into_iter().chain(self.after)
    }

    /// The statement beside it, or the block if that is empty.
    pub(super) fn beside(self) -> Node<'t> {
        self.before.or(self.after).unwrap_or(self.block)
    }

    /// The line that a statement put here would have, or the last line before that if it is blank.
    pub(super) fn line(self) -> usize {
        let tree = self.block.tree;
        let line = tree.line_at(self.at());
        let has_next = tree.code.lines().nth(line).is_some_and(|next| !next.trim().is_empty());
        let is_hollow = self.beside() == self.block && self.block.text().contains('\n');
        line + usize::from(has_next && (is_hollow || self.before.is_some_and(Node::ends_line)))
    }

    /// The line that a statement put here would follow.
    pub(super) fn line_before(self) -> usize {
        let head = self.block.parent().filter(|_| self.block.tree.grammar == Grammar::Python);
        let at = self.before.map(Node::end).or(head.map(Node::start)).unwrap_or(self.block.start());
        self.block.tree.line_at(at)
    }

    fn splice(self, statement: &str) -> (Range<usize>, String) {
        let (tree, at) = (self.block.tree, self.at());
        let indented = |beside: Node| statement.replace('\n', &format!("\n{}", beside.indent()));
        let joint = tree.grammar.either("; ", " ");
        match (self.before, self.after) {
            (before, _) if !self.block.is(Kind::Block) => {
                let own = terminated(self.block);
                let [first, second] =
                    if before.is_some() { [&own, statement] } else { [statement, &own] };
                (self.block.range(), format!("{{ {first} {second} }}"))
            }
            (Some(before), _) if before.name() == "pass_statement" => {
                (before.range(), indented(before))
            }
            (None, None) if self.block.text().contains('\n') => {
                let deeper = if tree.code.contains("\n\t") { "\t" } else { "    " };
                (at..at, format!("\n{}{deeper}{statement}", self.block.indent()))
            }
            (Some(before), _) if before.ends_line() && self.block.statements()[0].starts_line() => {
                let end = tree.line_round(at).end;
                (end..end, format!("\n{}{}", before.indent(), indented(before)))
            }
            (Some(before), _) => {
                let end = &terminated(before)[before.text().len()..];
                (at..at, format!("{end}{joint}{statement}"))
            }
            (None, Some(after)) if after.starts_line() => {
                (at..at, format!("{}\n{}", indented(after), after.indent()))
            }
            (None, _) => (at..at, format!("{statement}{joint}")),
        }
    }
}

/// A statement's text as an [`Edit::Insert`] takes it.
pub(super) fn portable(statement: Node) -> String {
    terminated(statement).replace(&format!("\n{}", statement.indent()), "\n")
}

/// A statement's text, with the semicolon that JavaScript lets its author leave out.
fn terminated(statement: Node) -> String {
    let is_open = statement.tree.grammar == Grammar::JavaScript
        && statement.is_simple()
        && !statement.text().ends_with(';');
    format!("{}{}", statement.text(), if is_open { ";" } else { "" })
}

impl<'t> Edit<'t> {
    pub(super) fn replace(node: Node, text: impl Into<String>) -> Self {
        Self::Replace(node.range(), text.into())
    }

    /// The bytes that go, and the text that takes their place.
    pub(super) fn splice(&self) -> (Range<usize>, String) {
        match self {
            Self::Replace(range, text) => (range.clone(), text.clone()),
            Self::Insert(gap, statement) => gap.splice(statement),
            &Self::Remove(statement) => {
                let (tree, range) = (statement.tree, statement.range());
                let is_alone = statement.parent().is_some_and(|block| block.parts().count() == 1);
                if statement.is_body() || (is_alone && tree.grammar == Grammar::Python) {
                    (range, tree.grammar.either("pass", "{}").to_owned())
                } else if statement.starts_line() && statement.ends_line() {
                    // The line feed before it goes, since the same change may put a line in after it.
                    let (start, end) =
                        (tree.line_round(range.start).start, tree.line_round(range.end).end);
                    let whole =
                        if start > 0 { start - 1..end } else { 0..tree.code.len().min(end + 1) };
                    (whole, String::new())
                } else {
                    let rest = tree.code[range.end..]
                        .trim_start_matches([' ', tree.grammar.either(';', ' ')]);
                    (range.start..tree.code.len() - rest.len(), String::new())
                }
            }
        }
    }

    /// The nodes, of which a run must reach one if this is to change it.
    pub(super) fn sites(&self, tree: &'t Tree<'t>) -> Vec<Node<'t>> {
        match self {
            Self::Replace(range, _) => vec![tree.covering(range)],
            Self::Remove(statement) => vec![*statement],
            Self::Insert(gap, _) => vec![gap.after.unwrap_or(gap.beside())],
        }
    }
}

impl<'t> Change<'t> {
    /// Its place and its statement, if it only puts one in.
    pub(super) fn insertion(&self) -> Option<(Gap<'t>, &str)> {
        if let [Edit::Insert(gap, text)] = &self.edits[..] { Some((*gap, text)) } else { None }
    }

    /// The whole program with this change. `None` if its edits overlap.
    pub(super) fn applied(&self, code: &str) -> Option<String> {
        spliced(code, 0..code.len(), self.edits.iter().map(Edit::splice).collect())
    }
}

/// The part `whole` of `code`, with `splices` made in it. Those at one place keep their order.
pub(super) fn spliced(
    code: &str,
    whole: Range<usize>,
    mut splices: Vec<(Range<usize>, String)>,
) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut at) = (String::with_capacity(whole.len() + 64), whole.start);
    for (range, new) in splices {
        text += code.get(at..range.start)?;
        text += &new;
        at = range.end;
    }
    Some(text + code.get(at..whole.end)?)
}
