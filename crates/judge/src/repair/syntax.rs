//! One syntax tree for five languages, made from tree-sitter's, so that each rule is written once.

use std::ops::Range;

use tree_sitter::{Language, Parser};

pub(super) use crate::executor::Grammar;

/// The rules recurse over the tree. No solution that a person wrote is this deep.
const MOST_DEPTH: usize = 2000;

impl Grammar {
    /// A browser runs only Python and JavaScript, and so is spared the other grammars.
    fn language(self) -> Option<&'static Language> {
        macro_rules! loaded {
            ($grammar:ident) => {{
                // In WebAssembly, threads cannot share one.
                thread_local!(static LANGUAGE: &'static Language = Box::leak(Box::new($grammar::LANGUAGE.into())));
                Some(LANGUAGE.with(|language| *language))
            }};
        }
        match self {
            Self::Python => loaded!(tree_sitter_python),
            Self::JavaScript => loaded!(tree_sitter_javascript),
            // The grammar of C++ extends that of C.
            #[cfg(not(target_family = "wasm"))]
            Self::C | Self::Cpp => loaded!(tree_sitter_cpp),
            #[cfg(not(target_family = "wasm"))]
            Self::Java => loaded!(tree_sitter_java),
            #[cfg(target_family = "wasm")]
            _ => None,
        }
    }
}

/// What a node is, in any of the languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    Class,
    /// A list of statements.
    Block,
    Declaration,
    /// A name in a declaration, with its first value.
    Declarator,
    /// An expression as a statement.
    Action,
    If,
    Else,
    While,
    For,
    ForEach,
    Return,
    /// `break` or `continue`.
    Jump,
    /// Any other statement that holds statements, such as `switch` and `try`.
    Compound,
    Binary,
    Unary,
    /// `++` or `--`.
    Update,
    Assignment,
    Call,
    Index,
    Member,
    Ternary,
    Parentheses,
    Arguments,
    /// A tuple, a list, or a pattern that takes one apart.
    List,
    Name,
    Number,
    /// A string or a character.
    Text,
    Truth,
    /// A keyword, an operator or punctuation.
    Token,
    Other,
}

#[rustfmt::skip]
fn kind_of(name: &str, grammar: Grammar) -> Kind {
    match name {
        "function_definition" | "method_declaration" | "constructor_declaration" | "lambda"
        | "function_declaration" | "function_expression" | "arrow_function" | "method_definition"
        | "lambda_expression" | "generator_function_declaration" => Kind::Function,
        "class_body" | "field_declaration_list" | "class_definition" | "enum_body" => Kind::Class,
        "program" if grammar == Grammar::Java => Kind::Other,
        "compound_statement" | "block" | "statement_block" | "module" | "program" | "switch_case"
        | "constructor_body" | "case_statement" | "switch_block_statement_group"
        | "switch_default" => Kind::Block,
        "declaration" | "local_variable_declaration" | "lexical_declaration" | "field_declaration"
        | "variable_declaration" => Kind::Declaration,
        "init_declarator" | "variable_declarator" => Kind::Declarator,
        "expression_statement" | "delete_statement" | "pass_statement" => Kind::Action,
        "if_statement" => Kind::If,
        "else_clause" | "elif_clause" => Kind::Else,
        "while_statement" | "do_statement" => Kind::While,
        "for_statement" if grammar != Grammar::Python => Kind::For,
        "for_statement" | "for_range_loop" | "enhanced_for_statement" | "for_in_statement" => Kind::ForEach,
        "return_statement" => Kind::Return,
        "break_statement" | "continue_statement" => Kind::Jump,
        "switch_statement" | "switch_expression" | "try_statement" | "with_statement"
        | "match_statement" | "labeled_statement" | "try_with_resources_statement" => Kind::Compound,
        "binary_expression" | "binary_operator" | "boolean_operator" | "comparison_operator" => Kind::Binary,
        "unary_expression" | "unary_operator" | "not_operator" => Kind::Unary,
        "update_expression" => Kind::Update,
        "assignment_expression" | "augmented_assignment_expression" | "assignment"
        | "augmented_assignment" => Kind::Assignment,
        "call_expression" | "call" | "method_invocation" => Kind::Call,
        "subscript_expression" | "subscript" | "array_access" => Kind::Index,
        "field_expression" | "attribute" | "field_access" | "member_expression" => Kind::Member,
        "conditional_expression" | "ternary_expression" => Kind::Ternary,
        "parenthesized_expression" | "condition_clause" => Kind::Parentheses,
        "argument_list" | "arguments" => Kind::Arguments,
        "tuple" | "list" | "set" | "array" | "initializer_list" | "array_initializer"
        | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" | "array_pattern"
        | "structured_binding_declarator" => Kind::List,
        "identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => Kind::Name,
        "number_literal" | "integer" | "number" | "decimal_integer_literal" => Kind::Number,
        "string" | "string_literal" | "char_literal" | "character_literal" | "template_string" => Kind::Text,
        "true" | "false" => Kind::Truth,
        _ => Kind::Other,
    }
}

/// The name and the role that a node of C++ would have if its grammar knew which words are types.
/// `open` are the entries that it is in.
fn as_meant(
    name: &'static str,
    role: &'static str,
    open: &[usize],
    entries: &[Entry],
) -> (&'static str, &'static str) {
    let outer = |steps: usize| open.iter().rev().nth(steps).map_or("", |&id| entries[id].name);
    match (name, outer(0)) {
        // A class's methods use its fields by their bare names.
        ("field_identifier", _) if role == "declarator" => ("identifier", role),
        // `vector<int> row(n);` reads as the declaration of a function that takes an `n`.
        ("function_declarator", "declaration") if outer(1) == "compound_statement" => {
            ("init_declarator", role)
        }
        ("parameter_list", "init_declarator") => ("argument_list", "value"),
        ("parameter_declaration", _) if outer(0) == "argument_list" || outer(2) == "argument" => {
            ("argument", "")
        }
        ("type_identifier", "argument") => ("identifier", ""),
        _ => (name, role),
    }
}

struct Entry {
    kind: Kind,
    name: &'static str,
    field: &'static str,
    range: Range<usize>,
    parent: Option<usize>,
    /// The place after its last descendant.
    past: usize,
}

/// A program's nodes in the order of its text, without comments.
pub(super) struct Tree<'t> {
    pub(super) code: &'t str,
    pub(super) grammar: Grammar,
    /// Whether the parser had to skip some text, as it must round some macros.
    pub(super) has_errors: bool,
    entries: Vec<Entry>,
}

impl<'t> Tree<'t> {
    pub(super) fn parse(code: &'t str, grammar: Grammar) -> Option<Self> {
        let (language, mut parser) = (grammar.language()?, Parser::new());
        parser.set_language(language).ok()?;
        let parsed = parser.parse(code, None)?;
        let (mut cursor, mut entries) = (parsed.walk(), Vec::<Entry>::new());
        let mut open = Vec::new();
        loop {
            let node = cursor.node();
            if !node.is_extra() || node.is_error() {
                let name = language.node_kind_for_id(node.kind_id()).unwrap_or_default();
                let field = cursor.field_id().and_then(|id| language.field_name_for_id(id.get()));
                let field = field.unwrap_or_default();
                let (name, field) = if grammar == Grammar::Cpp {
                    as_meant(name, field, &open, &entries)
                } else {
                    (name, field)
                };
                entries.push(Entry {
                    kind: if node.is_named() { kind_of(name, grammar) } else { Kind::Token },
                    name,
                    field,
                    range: node.byte_range(),
                    parent: open.last().copied(),
                    past: entries.len() + 1,
                });
                if node.is_named() && open.len() < MOST_DEPTH && cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = open.pop() else {
                    let has_errors = parsed.root_node().has_error();
                    return Some(Self { code, grammar, has_errors, entries });
                };
                // A Python block's own range takes in the comments after it.
                entries[closed].range.end = entries[entries.len() - 1].range.end;
                entries[closed].past = entries.len();
                cursor.goto_parent();
            }
        }
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { tree: self, id: 0 }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants()
    }

    pub(super) fn all(&self, kind: Kind) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.is(kind))
    }

    /// The smallest node that holds all of `range`.
    pub(super) fn covering(&self, range: &Range<usize>) -> Node<'_> {
        let mut node = self.root();
        while let Some(child) = node.children().find(|child| child.covers(range)) {
            node = child;
        }
        node
    }

    /// The line, from 1, that the byte `at` is on.
    pub(super) fn line_at(&self, at: usize) -> usize {
        self.code[..at].matches('\n').count() + 1
    }

    /// The line that the byte `at` is on, without its line feed.
    pub(super) fn line_round(&self, at: usize) -> Range<usize> {
        let start = self.code[..at].rfind('\n').map_or(0, |feed| feed + 1);
        start..self.code[at..].find('\n').map_or(self.code.len(), |feed| at + feed)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'t> Node<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.id]
    }

    fn at(self, id: usize) -> Self {
        Self { id, ..self }
    }

    pub(super) fn kind(self) -> Kind {
        self.entry().kind
    }

    pub(super) fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// What its own grammar calls it.
    pub(super) fn name(self) -> &'static str {
        self.entry().name
    }

    /// What it is to its parent, such as `condition`.
    pub(super) fn role(self) -> &'static str {
        self.entry().field
    }

    pub(super) fn range(self) -> Range<usize> {
        self.entry().range.clone()
    }

    pub(super) fn start(self) -> usize {
        self.entry().range.start
    }

    pub(super) fn end(self) -> usize {
        self.entry().range.end
    }

    pub(super) fn covers(self, range: &Range<usize>) -> bool {
        self.start() <= range.start && range.end <= self.end()
    }

    pub(super) fn holds(self, other: Self) -> bool {
        (self.id..self.entry().past).contains(&other.id)
    }

    pub(super) fn text(self) -> &'t str {
        self.tree.code.get(self.range()).unwrap_or_default()
    }

    pub(super) fn line(self) -> usize {
        self.tree.line_at(self.start())
    }

    pub(super) fn parent(self) -> Option<Self> {
        self.entry().parent.map(|id| self.at(id))
    }

    pub(super) fn is_in(self, kind: Kind) -> bool {
        self.parent().is_some_and(|parent| parent.is(kind))
    }

    /// Itself, its parent, and so on outwards.
    pub(super) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Itself and all within it.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.entry().past).map(move |id| self.at(id))
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let within = move |id| (id < self.entry().past).then(|| self.at(id));
        std::iter::successors(within(self.id + 1), move |child| within(child.entry().past))
    }

    /// Its children, without keywords and punctuation.
    pub(super) fn parts(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| !child.is(Kind::Token))
    }

    pub(super) fn part(self, role: &str) -> Option<Self> {
        self.parts().find(|part| part.role() == role)
    }

    pub(super) fn leaves(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| node.entry().past == node.id + 1)
    }
}
