//! The parts of expressions and statements, which each grammar arranges in its own way.

use super::syntax::{Grammar, Kind, Node};

pub(super) const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];

impl<'t> Node<'t> {
    /// The first operator of an expression, or the keyword of a statement.
    pub(super) fn sign(self) -> &'t str {
        self.children().find(|child| child.is(Kind::Token)).map_or("", Node::text)
    }

    /// Its parts, if it has just two.
    pub(super) fn pair(self) -> Option<[Self; 2]> {
        self.parts().collect::<Vec<_>>().try_into().ok()
    }

    /// What it holds, without the parentheses round it.
    pub(super) fn bare(self) -> Self {
        match self.parts().last() {
            Some(inner) if self.is(Kind::Parentheses) => inner.bare(),
            _ => self,
        }
    }

    pub(super) fn is_logical(self) -> bool {
        self.is(Kind::Binary) && ["&&", "||", "and", "or"].contains(&self.sign())
    }

    pub(super) fn is_comparison(self) -> bool {
        self.name() == "comparison_operator"
            || (self.is(Kind::Binary) && COMPARISONS.contains(&self.sign()))
    }

    pub(super) fn is_negation(self) -> bool {
        self.is(Kind::Unary) && ["!", "not"].contains(&self.sign())
    }

    pub(super) fn is_arithmetic(self) -> bool {
        self.is(Kind::Binary) && ["+", "-", "*", "/", "//", "%"].contains(&self.sign())
    }

    pub(super) fn is_sum(self) -> bool {
        self.is(Kind::Binary) && ["+", "-"].contains(&self.sign())
    }

    /// The value of a whole number, with its minus sign if it has one.
    pub(super) fn integer(self) -> Option<i64> {
        let is_signed = |node: Self| node.is(Kind::Unary) && node.sign() == "-";
        let is_whole = self.is(Kind::Number) && !self.parent().is_some_and(is_signed);
        let value: i32 = (is_whole || is_signed(self)).then(|| self.text().parse().ok())??;
        Some(value.into())
    }

    pub(super) fn is_literal(self) -> bool {
        self.integer().is_some() || matches!(self.kind(), Kind::Text | Kind::Truth)
    }

    pub(super) fn is_expression(self) -> bool {
        use Kind::{Binary, Call, Index, List, Member, Name, Parentheses, Ternary, Unary, Update};
        self.is_literal()
            || matches!(self.kind(), Binary | Unary | Update | Call | Index | Member | Ternary)
            || matches!(self.kind(), Parentheses | List | Name)
    }

    /// Whether it is the name of a function that is called, or of a member.
    pub(super) fn is_label(self) -> bool {
        ["function", "field", "attribute", "property", "name"].contains(&self.role())
    }

    /// Whether it is on the left of an assignment or a loop's `in`, or in a pattern there.
    pub(super) fn is_target(self) -> bool {
        let is_pattern = |node: &Self| *node == self || node.is(Kind::List);
        let outermost = self.lineage().take_while(is_pattern).last().unwrap_or(self);
        outermost.is_in(Kind::Update)
            || (outermost.role() == "left" && !outermost.is_in(Kind::Binary))
    }

    /// The array and the indices of `a[i][j]`.
    pub(super) fn indexing(self) -> (Self, Vec<Self>) {
        let Some([array, index]) = self.pair().filter(|_| self.is(Kind::Index)) else {
            return (self, Vec::new());
        };
        let (array, mut indices) = array.indexing();
        let is_wrapped = index.name() == "subscript_argument_list";
        indices.extend(if is_wrapped { index.parts().next() } else { Some(index) });
        (array, indices)
    }

    /// The last name of what a call calls.
    pub(super) fn callee(self) -> Option<Self> {
        let called = self.part("function").or(self.part("name")).filter(|_| self.is(Kind::Call))?;
        if called.is(Kind::Member) { called.parts().last() } else { Some(called) }
    }

    pub(super) fn calls(self, names: &[&str]) -> bool {
        self.callee().is_some_and(|callee| names.contains(&callee.text()))
    }

    /// What a method is called on.
    pub(super) fn receiver(self) -> Option<Self> {
        let member = self.part("function").filter(|called| called.is(Kind::Member));
        member.and_then(|member| member.parts().next()).or(self.part("object"))
    }

    pub(super) fn arguments(self) -> Vec<Self> {
        let list = self.part("arguments").filter(|list| list.is(Kind::Arguments));
        list.into_iter().flat_map(Node::parts).collect()
    }

    /// What a branch, a loop, a ternary or a comprehension's `if` tests.
    pub(super) fn condition(self) -> Option<Self> {
        let test = match self.name() {
            "conditional_expression" if self.tree.grammar == Grammar::Python => self.parts().nth(1),
            "if_clause" => self.parts().next(),
            _ => self.part("condition"),
        };
        test.map(Node::bare).filter(|test| test.name() != "empty_statement")
    }

    pub(super) fn is_loop(self) -> bool {
        matches!(self.kind(), Kind::While | Kind::For | Kind::ForEach)
    }

    /// Whether it is a statement that holds no other.
    pub(super) fn is_simple(self) -> bool {
        matches!(self.kind(), Kind::Action | Kind::Return | Kind::Jump | Kind::Declaration)
    }

    /// Whether it is run as a statement: in a block, or as the body of a branch or a loop.
    pub(super) fn is_statement(self) -> bool {
        (self.is_simple() || self.is_loop() || matches!(self.kind(), Kind::If | Kind::Compound))
            && (self.is_in(Kind::Block) || self.is_body())
    }

    /// Whether it is the statements under a label of a `switch`.
    pub(super) fn is_case(self) -> bool {
        self.is(Kind::Block) && (self.name().contains("case") || self.name().contains("switch"))
    }

    /// Whether it gives the length of an array that is declared or made.
    pub(super) fn is_size(self) -> bool {
        self.lineage().take_while(|node| !node.is_statement()).take(4).any(|node| {
            ["size", "length"].contains(&node.role()) || node.name() == "dimensions_expr"
        })
    }

    /// Whether it is all that a branch or a loop runs.
    pub(super) fn is_body(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind() {
            Kind::If => {
                ["consequence", "alternative"].contains(&self.role()) && !self.is(Kind::Else)
            }
            Kind::Else => self.role() != "condition",
            _ => parent.is_loop() && self.role() == "body",
        })
    }

    /// The statements of a block. A body with no braces is its own one statement.
    pub(super) fn statements(self) -> Vec<Self> {
        if self.is(Kind::Block) {
            self.parts().filter(|part| part.is_statement()).collect()
        } else {
            vec![self]
        }
    }

    /// The innermost statement that it is part of.
    pub(super) fn statement(self) -> Option<Self> {
        self.lineage().find(|node| node.is_statement())
    }

    pub(super) fn function(self) -> Option<Self> {
        self.lineage().skip(1).find(|node| node.is(Kind::Function))
    }

    /// The name of a function, or of the variable that holds it.
    pub(super) fn own_name(self) -> Option<Self> {
        let holder = self
            .parent()
            .filter(|outer| matches!(outer.kind(), Kind::Declarator | Kind::Assignment));
        let declared = || self.part("declarator")?.descendants().find(|name| name.is(Kind::Name));
        holder.and_then(|holder| holder.names().next()).or(self.part("name")).or_else(declared)
    }

    /// How many loops of its own function it is in.
    pub(super) fn loop_depth(self) -> usize {
        let outer = self.lineage().skip(1).take_while(|node| !node.is(Kind::Function));
        outer.filter(|node| node.is_loop()).count()
    }

    /// The names of variables and functions in it.
    pub(super) fn names(self) -> impl Iterator<Item = Self> {
        let is_member = |node: Self| {
            node.is_label()
                && node.parent().is_some_and(|parent| parent.parts().next() != Some(node))
        };
        self.descendants().filter(move |node| node.is(Kind::Name) && !is_member(*node))
    }

    /// Its text as an operand: in parentheses, if an operator beside it might split it.
    pub(super) fn operand(self) -> String {
        let is_loose = matches!(self.kind(), Kind::Binary | Kind::Ternary | Kind::Assignment);
        if is_loose { format!("({})", self.text()) } else { self.text().to_owned() }
    }

    /// Whether a sum in its place would need parentheses.
    pub(super) fn binds_tightly(self) -> bool {
        self.parent().is_some_and(|parent| match parent.kind() {
            Kind::Binary if parent.is_sum() => parent.sign() == "-" && self.role() == "right",
            Kind::Binary => parent.is_arithmetic(),
            Kind::Index | Kind::Member | Kind::Call => parent.parts().next() == Some(self),
            Kind::Unary | Kind::Update => true,
            _ => parent.name() == "cast_expression",
        })
    }

    /// The spaces that its first line starts with.
    pub(super) fn indent(self) -> &'t str {
        let line = &self.tree.code[self.tree.line_round(self.start())];
        &line[..line.len() - line.trim_start().len()]
    }

    pub(super) fn starts_line(self) -> bool {
        self.tree.line_round(self.start()).start + self.indent().len() == self.start()
    }

    /// Whether at most a comment follows it on its last line.
    pub(super) fn ends_line(self) -> bool {
        let rest = self.tree.code[self.end()..self.tree.line_round(self.end()).end].trim_start();
        rest.is_empty() || rest.starts_with("//") || rest.starts_with('#')
    }
}

impl Grammar {
    /// `python` in Python, and `other` in the languages that follow C.
    pub(super) fn either<T>(self, python: T, other: T) -> T {
        if self == Self::Python { python } else { other }
    }

    /// `expression` as a statement.
    pub(super) fn action(self, expression: &str) -> String {
        format!("{expression}{}", self.either("", ";"))
    }

    /// `statement`, run only if `test` holds.
    pub(super) fn guarded(self, test: &str, statement: &str) -> String {
        self.either(format!("if {test}: {statement}"), format!("if ({test}) {statement}"))
    }

    pub(super) fn truth(self, value: bool) -> &'static str {
        let words = if self == Self::C { ["0", "1"] } else { ["false", "true"] };
        self.either(["False", "True"], words)[usize::from(value)]
    }

    /// The larger of `one`, which is a whole number, and `other`.
    pub(super) fn larger(self, one: &str, other: &str) -> String {
        match self {
            Self::C => format!("{other} > {one} ? {other} : {one}"),
            Self::Cpp if other.contains("size()") => format!("max({one}, (int){other})"),
            Self::Cpp | Self::Python => format!("max({one}, {other})"),
            Self::Java | Self::JavaScript => format!("Math.max({one}, {other})"),
        }
    }

    /// The number of items in `container`, in each way that it may be written.
    pub(super) fn lengths(self, container: &str) -> Vec<String> {
        match self {
            Self::C => Vec::new(),
            Self::Cpp => vec![format!("{container}.size()")],
            Self::Java => vec![format!("{container}.size()"), format!("{container}.length")],
            Self::Python => vec![format!("len({container})")],
            Self::JavaScript => vec![format!("{container}.length"), format!("{container}.size")],
        }
    }
}
