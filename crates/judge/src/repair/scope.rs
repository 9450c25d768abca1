//! A program's variables: where each can be seen, what it seems to hold, and how it is used.
//!
//! This only has to be near the truth. A change that it lets through wrongly fails to build or to pass.

use super::syntax::{Grammar, Kind, Node, Tree};

const NUMBER_TYPES: [&str; 13] = [
    "int", "long", "short", "size_t", "unsigned", "signed", "ll", "Integer", "Long", "byte",
    "int64_t", "int32_t", "double",
];
const NUMBER_CALLS: [&str; 21] = [
    "compare",
    "floor",
    "floorMod",
    "findIndex",
    "len",
    "size",
    "int",
    "Number",
    "parseInt",
    "nextInt",
    "abs",
    "min",
    "max",
    "sum",
    "count",
    "get",
    "getOrDefault",
    "sign",
    "signum",
    "indexOf",
    "index",
];

/// What a value is, as far as that decides what may stand in its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Sort {
    /// A number, or in a language with no declared types anything that is never looked into.
    Scalar,
    Truth,
    /// A declared type. It is empty for a container whose type is not declared.
    Other(String),
}

pub(super) struct Variable<'t> {
    /// Its name where it is first declared or assigned.
    pub(super) name: Node<'t>,
    scope: Node<'t>,
    pub(super) sort: Sort,
    /// Its declared type, with `[]` for each dimension.
    pub(super) declared: String,
    pub(super) first_value: Option<Node<'t>>,
    /// Every other mention of it.
    pub(super) uses: Vec<Node<'t>>,
}

impl<'t> Variable<'t> {
    pub(super) fn text(&self) -> &'t str {
        self.name.text()
    }

    pub(super) fn reads(&self) -> usize {
        let is_stepped = |name: &Node| {
            name.parent().is_some_and(|step| step.is(Kind::Update) && !step.is_in(Kind::Action))
        };
        self.uses
            .iter()
            .filter(|name| is_stepped(name) || !(name.is_target() || is_scanned(**name)))
            .count()
    }

    pub(super) fn writes(&self) -> usize {
        self.uses.iter().filter(|name| name.is_target()).count()
    }

    pub(super) fn is_field(&self) -> bool {
        self.scope.is(Kind::Class)
    }

    /// Whether it starts at a literal and never changes, as one does that has lost its update.
    pub(super) fn is_stuck(&self) -> bool {
        self.writes() == 0 && self.first_value.is_some_and(Node::is_literal)
    }

    /// Whether it names a literal, and never changes.
    pub(super) fn is_constant(&self) -> bool {
        let is_marked = |node: Node| {
            node.is(Kind::Declaration)
                && node.leaves().any(|word| ["const", "constexpr", "final"].contains(&word.text()))
        };
        let is_enumerator = self.name.parent().is_some_and(|outer| outer.name() == "enumerator");
        is_enumerator
            || self.writes() == 0
                && self
                    .first_value
                    .is_some_and(|value| value.is_literal() || value.name() == "preproc_arg")
                && (!self.text().contains(char::is_lowercase)
                    || self.name.lineage().take(3).any(is_marked))
    }

    /// Whether its type or its first value has one of `words` in it, in either case.
    pub(super) fn mentions(&self, words: &[&str]) -> bool {
        let said = [self.declared.as_str(), self.first_value.map_or("", Node::text)]
            .concat()
            .to_lowercase();
        words.iter().any(|word| said.contains(word))
    }

    /// Whether code at the byte `at`, within `node`, can use it.
    pub(super) fn is_visible(&self, node: Node, at: usize) -> bool {
        let function = node.lineage().find(|outer| outer.is(Kind::Function));
        let is_hoisted = function.is_some_and(|function| !function.holds(self.name))
            && (self.is_field() || !matches!(node.tree.grammar, Grammar::C | Grammar::Cpp));
        let ready = self.first_value.map_or(self.name.end(), Node::end);
        let is_comprehension = self.scope.parts().any(|part| part.name() == "for_in_clause");
        self.scope.holds(node) && (at >= ready || is_hoisted || is_comprehension)
    }
}

pub(super) struct Scopes<'t> {
    pub(super) variables: Vec<Variable<'t>>,
    /// In C, the functions and the bytes from which they can be called.
    functions: Vec<(&'t str, usize)>,
}

impl<'t> Scopes<'t> {
    pub(super) fn of(tree: &'t Tree<'t>) -> Self {
        let names = tree
            .all(Kind::Function)
            .filter_map(Node::own_name)
            .filter(|_| tree.grammar == Grammar::C);
        let first = |name: Node| tree.all(Kind::Name).find(|other| other.text() == name.text());
        let functions = names.filter_map(first).map(|name| (name.text(), name.start())).collect();
        let mut scopes = Self { variables: Vec::new(), functions };
        for name in tree.all(Kind::Name) {
            let Some(variable) = declared(name) else { continue };
            let is_same =
                |known: &Variable| known.text() == name.text() && known.scope == variable.scope;
            if !scopes.variables.iter().any(is_same) {
                scopes.variables.push(variable);
            }
        }
        for name in tree.root().names() {
            if let Some(place) = scopes.place(name.text(), name)
                && scopes.variables[place].name != name
            {
                scopes.variables[place].uses.push(name);
            }
        }
        for variable in scopes.variables.iter_mut().filter(|variable| variable.declared.is_empty())
        {
            variable.sort = sort_by_use(variable);
        }
        scopes
    }

    fn place(&self, text: &str, node: Node) -> Option<usize> {
        let known = self.variables.iter().enumerate();
        let fitting = known.filter(|(_, known)| known.text() == text && known.scope.holds(node));
        fitting.max_by_key(|(_, known)| known.scope.id).map(|(place, _)| place)
    }

    /// The variable that `text` would name within `node`.
    pub(super) fn named(&self, text: &str, node: Node) -> Option<&Variable<'t>> {
        self.place(text, node).map(|place| &self.variables[place])
    }

    pub(super) fn variable(&self, name: Node) -> Option<&Variable<'t>> {
        self.named(name.text(), name).filter(|_| name.is(Kind::Name))
    }

    pub(super) fn visible(&self, node: Node<'t>) -> impl Iterator<Item = &Variable<'t>> {
        self.variables.iter().filter(move |variable| variable.is_visible(node, node.start()))
    }

    /// Whether each variable that `text` names can be used at the byte `at`, within `node`.
    pub(super) fn allow(&self, text: &str, node: Node, at: usize) -> bool {
        variable_words(text).all(|word| {
            let mut namesakes =
                self.variables.iter().filter(|known| known.text() == word).peekable();
            match namesakes.peek() {
                None => self.functions.iter().all(|&(name, from)| name != word || from < at),
                Some(_) => namesakes.any(|known| known.is_visible(node, at)),
            }
        })
    }

    /// Whether `node` may well be a number.
    pub(super) fn is_number(&self, node: Node) -> bool {
        match node.kind() {
            Kind::Name => self.variable(node).is_some_and(|known| known.sort == Sort::Scalar),
            Kind::Binary => node.is_arithmetic() && node.parts().any(|part| self.is_number(part)),
            Kind::Parentheses => node.bare() != node && self.is_number(node.bare()),
            Kind::Unary => node.sign() == "-",
            Kind::Call => node.calls(&NUMBER_CALLS) || is_own_call(node),
            Kind::Index => {
                let (array, indices) = node.indexing();
                self.variable(array).is_none_or(|known| holds_numbers(known, indices.len()))
                    && indices.iter().all(|index| index.name() != "slice")
            }
            Kind::Member => {
                let is_static = node
                    .parts()
                    .next()
                    .is_some_and(|owner| owner.is(Kind::Name) && self.variable(owner).is_none());
                let is_owner = node.is_in(Kind::Member) || node.role() == "object";
                !(node.is_label() || is_static || is_owner)
            }
            Kind::Number | Kind::Update => true,
            Kind::Ternary => node.parts().last().is_some_and(|last| self.is_number(last)),
            _ => false,
        }
    }
}

/// The words of `text` that may name variables: those that follow no dot, no arrow and no quotation mark.
pub(super) fn variable_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split("->").enumerate().flat_map(|(arrows, part)| {
        part.split(|c: char| !c.is_alphanumeric() && !"_.'\"".contains(c)).skip(arrows.min(1))
    });
    let names = words.filter_map(|word| word.trim_start_matches("...").split('.').next());
    names.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}

/// Whether `name` is read from the input by `cin` or `scanf`.
pub(super) fn is_scanned(name: Node) -> bool {
    name.parent().is_some_and(|parent| [">>", "&"].contains(&parent.sign()))
        && matches!(name.tree.grammar, Grammar::C | Grammar::Cpp)
}

fn is_own_call(call: Node) -> bool {
    let names = |function: Node| {
        let is_void = function.part("type").is_some_and(|kind| !is_number_type(kind.text()));
        !is_void && function.own_name().is_some_and(|name| call.calls(&[name.text()]))
    };
    call.tree.all(Kind::Function).any(names)
}

fn is_number_type(declared: &str) -> bool {
    declared.split_whitespace().all(|word| NUMBER_TYPES.contains(&word))
}

/// Whether `array`, after `depth` indices, gives a number.
fn holds_numbers(array: &Variable, depth: usize) -> bool {
    let declared = &array.declared;
    if declared.is_empty() {
        let depth_of = |name: &Node| {
            name.lineage()
                .skip(1)
                .map_while(|outer| (outer.indexing().0 == *name).then(|| outer.indexing().1.len()))
                .last()
        };
        return array.uses.iter().filter_map(depth_of).all(|deepest| deepest <= depth);
    }
    let innermost = declared.rsplit(['<', ',']).next().unwrap_or_default();
    declared.matches(['[', '<']).count() == depth
        && is_number_type(innermost.trim_end_matches(['[', ']', '>', ' ']))
}

/// The variable that `name` declares, if it does.
fn declared(name: Node<'_>) -> Option<Variable<'_>> {
    let grammar = name.tree.grammar;
    // What binds it: the name, with the pattern or the brackets round it.
    let is_wrapping = |node: &Node| {
        node.is(Kind::List)
            || ["array_declarator", "pointer_declarator", "reference_declarator", "object_pattern"]
                .contains(&node.name())
    };
    if name.role() == "size" {
        return None;
    }
    let bound = name.lineage().skip(1).take_while(is_wrapping).last().unwrap_or(name);
    let holder = bound.parent()?;
    let is_first = holder.parts().next() == Some(bound);
    let is_bound = match holder.name() {
        "assignment" | "assignment_expression" => is_first && !grammar.is_compiled(),
        "parameters" | "formal_parameters" | "lambda_parameters" | "inferred_parameters" => true,
        "typed_parameter" | "default_parameter" | "for_in_clause" | "preproc_def"
        | "enumerator" => is_first,
        "formal_parameter" | "parameter_declaration" => bound.role() != "type",
        _ if holder.is(Kind::Function) => bound.role().starts_with("parameter"),
        _ => {
            matches!(holder.kind(), Kind::Declarator | Kind::Declaration | Kind::ForEach)
                && ["declarator", "name", "left"].contains(&bound.role())
        }
    };
    if !is_bound {
        return None;
    }
    let scope = scope_of(name, holder)?;
    let value = holder.part("value").or(holder.part("right")).filter(|_| !holder.is(Kind::ForEach));
    let next = holder.parts().skip_while(|part| *part != bound).nth(1);
    let value = value.or(next.filter(|next| next.role() == "default_value"));
    let first_value = match value.filter(|_| holder.name() != "for_in_clause") {
        Some(list) if bound.is(Kind::List) && list.is(Kind::List) => {
            bound.parts().zip(list.parts()).find(|(part, _)| *part == name).map(|(_, value)| value)
        }
        value => value,
    };
    let typed = if holder.is(Kind::Declarator) { holder.parent()? } else { holder };
    let kind = typed.part("type").map(Node::text).filter(|kind| !["auto", "var"].contains(kind));
    let declared = kind.filter(|_| grammar.is_compiled()).map_or(String::new(), |kind| {
        let brackets = [bound.text(), holder.part("dimensions").map_or("", Node::text)].concat();
        format!("{kind}{}", "[]".repeat(brackets.matches(['[', '*']).count()))
    });
    // A macro stands for anything but a number, unless it is one.
    let is_macro = first_value.is_some_and(|body| {
        body.name() == "preproc_arg" && !body.text().starts_with(|c: char| c.is_ascii_digit())
    });
    let declared = if is_macro { holder.text().to_owned() } else { declared };
    let sort = match declared.as_str() {
        "bool" | "boolean" => Sort::Truth,
        kind if is_number_type(kind) => Sort::Scalar,
        kind => Sort::Other(kind.to_owned()),
    };
    Some(Variable { name, scope, sort, declared, first_value, uses: Vec::new() })
}

/// `None` for a name that is only assigned here, and belongs to a scope further out.
fn scope_of<'t>(name: Node<'t>, holder: Node<'t>) -> Option<Node<'t>> {
    let root = name.tree.root();
    if holder.name() == "for_in_clause" {
        return holder.parent();
    }
    if name.tree.grammar == Grammar::Python {
        let function = name.function().unwrap_or(root);
        let is_outer = |node: Node| {
            ["global_statement", "nonlocal_statement"].contains(&node.name())
                && node.parts().any(|part| part.text() == name.text())
        };
        return (function == root || !function.descendants().any(is_outer)).then_some(function);
    }
    if holder.is(Kind::Assignment) {
        let is_declared = |other: Node| {
            other.text() == name.text() && !other.is_target() && declared(other).is_some()
        };
        return (!name.tree.all(Kind::Name).any(is_declared)).then_some(root);
    }
    let is_scope = |node: &Node| {
        node.is_loop() || matches!(node.kind(), Kind::Block | Kind::Function | Kind::Class)
    };
    Some(holder.lineage().find(is_scope).unwrap_or(root))
}

fn sort_by_use(variable: &Variable) -> Sort {
    let is_looked_into = |name: &Node| {
        name.parent().is_some_and(|parent| match parent.kind() {
            Kind::Index | Kind::Member | Kind::Call => parent.parts().next() == Some(*name),
            Kind::ForEach => name.role() != "left",
            Kind::Arguments => parent.parent().is_some_and(|call| call.calls(&["len"])),
            Kind::Binary => parent.sign().ends_with("in") && parent.parts().last() == Some(*name),
            _ => false,
        })
    };
    let is_container = |value: Node| {
        value.name().ends_with("comprehension")
            || ["dictionary", "object", "new_expression"].contains(&value.name())
            || value.calls(&["set", "list", "dict", "deque", "Counter", "defaultdict"])
    };
    let is_whole = !variable.name.is_in(Kind::List);
    match variable.first_value.map(Node::kind) {
        Some(Kind::Truth) => Sort::Truth,
        Some(Kind::List | Kind::Function) if is_whole => Sort::Other(String::new()),
        _ if is_whole && variable.first_value.is_some_and(is_container) => {
            Sort::Other(String::new())
        }
        _ if variable.uses.iter().any(is_looked_into) => Sort::Other(String::new()),
        _ => Sort::Scalar,
    }
}
