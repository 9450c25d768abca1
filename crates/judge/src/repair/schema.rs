//! Puts many changes into one program, where a number chosen at run time turns one of them on.
//!
//! These are mutant schemata (Untch, Offutt and Harrold, 1993). Each change is a further branch of the
//! smallest statement or expression round it that can have branches. That branch has lines of its own, so
//! a compiler's error tells which change is ill typed.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::CompileError;
use super::change::{Change, Edit, Gap, spliced};
use super::scope::Scopes;
use super::syntax::{Grammar, Kind, Node, Tree};

/// How a node is given branches.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Statement,
    Test,
    Value,
    /// An expression in a `for` whose value is not used.
    Effect,
    /// The first value of a global in C, which must be constant, and so is overwritten before `main`.
    Global,
}

/// One change's part at one place.
pub(super) struct Branch<'t> {
    place: Place<'t>,
    text: String,
}

enum Place<'t> {
    Node(Node<'t>, Form),
    Gap(Gap<'t>),
}

impl Branch<'_> {
    pub(super) fn size(&self) -> usize {
        self.text.len() + 16
    }
}

/// The branches that make `change`. `None` if it needs a build of its own.
pub(super) fn branches<'t>(
    change: &Change<'t>,
    tree: &'t Tree<'t>,
    scopes: &Scopes<'t>,
) -> Option<Vec<Branch<'t>>> {
    let (mut branches, mut units, mut splices) = (Vec::new(), Vec::new(), Vec::new());
    let edits = Some(change.stand_in.as_ref().unwrap_or(&change.edits));
    for edit in edits.filter(|edits| !edits.is_empty())? {
        match edit {
            Edit::Insert(gap, text) => {
                branches.push(Branch { place: Place::Gap(*gap), text: text.clone() })
            }
            Edit::Remove(statement) if statement.is(Kind::Declaration) => return None,
            Edit::Remove(statement) => {
                branches.push(Branch {
                    place: Place::Node(*statement, Form::Statement),
                    text: String::new(),
                });
            }
            Edit::Replace(range, text) => {
                let node = tree.covering(range);
                if node.is(Kind::Block) {
                    // An edit over several statements: it runs in place of the first, and the rest go.
                    let spanned =
                        node.statements().into_iter().filter(|one| range.contains(&one.start()));
                    for (statement, text) in spanned
                        .zip([text.clone()].into_iter().chain(std::iter::repeat(String::new())))
                    {
                        branches
                            .push(Branch { place: Place::Node(statement, Form::Statement), text });
                    }
                } else {
                    units.push(unit(node, scopes)?);
                    splices.push((range.clone(), text.clone()));
                }
            }
        }
    }
    for (place, &(node, form)) in units.iter().enumerate() {
        let is_inner = units.iter().any(|(other, _)| *other != node && other.holds(node));
        if !is_inner && !units[..place].iter().any(|(other, _)| *other == node) {
            let own = splices.iter().filter(|(range, _)| node.covers(range)).cloned().collect();
            let text = spliced(tree.code, node.range(), own)?;
            branches.push(Branch { place: Place::Node(node, form), text });
        }
    }
    Some(branches)
}

/// The smallest node round `inner` that can have branches.
fn unit<'t>(inner: Node<'t>, scopes: &Scopes<'t>) -> Option<(Node<'t>, Form)> {
    let is_c = inner.tree.grammar == Grammar::C;
    for node in inner.lineage() {
        let parent = node.parent()?;
        if node.name() == "switch_label" || (parent.is_case() && node.role() == "value") {
            return None;
        }
        if parent.condition() == Some(node) && parent.is_statement()
            || parent.is(Kind::Parentheses)
                && parent
                    .parent()
                    .is_some_and(|owner| owner.is_statement() && owner.condition() == Some(node))
        {
            let is_switch = node.statement().is_some_and(|owner| owner.is(Kind::Compound));
            return Some((node, if is_switch { Form::Value } else { Form::Test }));
        }
        if node.is_statement() {
            let has_body = node.is_loop() || node.is(Kind::Compound);
            return (!node.is(Kind::Declaration) && (!has_body || node.text().len() < 1500))
                .then_some((node, Form::Statement));
        }
        if parent.is(Kind::For) && !node.is(Kind::Declaration) && !node.is(Kind::Token) {
            return Some((node, Form::Effect));
        }
        if node.role() == "default_value" && parent.is(Kind::Declaration) && !node.is(Kind::List) {
            return (!parent.text().starts_with("static")).then_some((node, Form::Value));
        }
        if let Some(declarator) = declarator_of(node) {
            let variable = declarator.names().next().and_then(|name| scopes.variable(name));
            if variable.is_some_and(|known| known.uses.iter().any(|name| must_be_constant(*name))) {
                return None;
            }
            if is_c && declarator.function().is_none() {
                return Some((declarator.part("value")?, Form::Global));
            }
            if is_c && declarator.parent()?.text().starts_with("static") {
                return None;
            }
            let is_table = matches!(node.kind(), Kind::List | Kind::Arguments | Kind::Token);
            return (!is_table && !node.is(Kind::Function)).then_some((node, Form::Value));
        }
        if matches!(node.kind(), Kind::Declaration | Kind::Function | Kind::Class)
            && node.role() != "initializer"
            && node.role() != "init"
            && node.name() != "lambda_expression"
        {
            return None;
        }
    }
    None
}

/// The declarator of which `node` is the value, or an item in its braces.
fn declarator_of(node: Node<'_>) -> Option<Node<'_>> {
    let tables = node
        .lineage()
        .skip(1)
        .take_while(|outer| matches!(outer.kind(), Kind::List | Kind::Arguments));
    let value = tables.last().unwrap_or(node);
    value.parent().filter(|outer| outer.is(Kind::Declarator) && value.role() == "value")
}

/// Whether the compiler needs the value of `name` there.
fn must_be_constant(name: Node) -> bool {
    let is_global_c = name.tree.grammar == Grammar::C && name.function().is_none();
    is_global_c
        || name.lineage().take_while(|node| !node.is_statement()).any(|node| {
            node.role() == "size" && node.function().is_none()
                || ["switch_label", "template_argument_list"].contains(&node.name())
                || node.role() == "value" && node.is_in(Kind::Block)
        })
}

/// A program with changes in it, and the lines of each.
pub(super) struct Schema {
    pub(super) code: String,
    /// For each line from 1, the switch of the change that it belongs to.
    owners: BTreeMap<usize, usize>,
}

type Numbered<'a> = Vec<(usize, &'a str)>;

/// Marks the start and the end of a branch's own lines.
const OWNER: &str = "/*gridtick ";

struct Writer<'a, 't> {
    tree: &'t Tree<'t>,
    switch: &'static str,
    nodes: BTreeMap<usize, (Form, Numbered<'a>)>,
    /// By the statement before them, or else the one after.
    gaps: BTreeMap<(usize, bool), Numbered<'a>>,
    code: String,
}

impl Schema {
    /// `changes` are each a switch, which is above 0, with its branches.
    pub(super) fn new<'a, 't: 'a>(
        tree: &'t Tree<'t>,
        changes: impl Iterator<Item = (usize, &'a [Branch<'t>])>,
    ) -> Self {
        let switch =
            if tree.grammar == Grammar::Java { "Gridtick.change" } else { "gridtick_change" };
        let (nodes, gaps, code) = Default::default();
        let mut writer = Writer { tree, switch, nodes, gaps, code };
        for (number, branches) in changes {
            for Branch { place, text } in branches {
                let list = match place {
                    Place::Node(node, form) => {
                        &mut writer.nodes.entry(node.id).or_insert((*form, Vec::new())).1
                    }
                    Place::Gap(gap) => {
                        // In an empty block, they follow its opening brace.
                        let is_hollow = gap.neighbours().next().is_none();
                        let beside = gap.beside().id + usize::from(is_hollow);
                        writer.gaps.entry((beside, is_hollow || gap.before.is_some())).or_default()
                    }
                };
                list.push((number, text));
            }
        }
        writer.write(tree.root());
        let (mut owners, mut owner) = (BTreeMap::new(), None);
        for (line, text) in (1..).zip(writer.code.lines()) {
            if let Some(marked) = text.strip_prefix(OWNER) {
                owner = marked.split('*').next().and_then(|number| number.parse::<usize>().ok());
            }
            owners.extend(owner.map(|owner| (line, owner)));
        }
        Self { code: writer.code, owners }
    }

    pub(super) fn owner(&self, line: usize) -> Option<usize> {
        self.owners.get(&line).copied()
    }

    /// The switches of the changes that are at fault for `errors`.
    pub(super) fn blamed(&self, errors: &[CompileError]) -> Vec<usize> {
        // A branch that spoils a declaration brings one error to each later use, the program's own too.
        let own: Vec<_> = errors.iter().filter(|error| self.owner(error.line).is_none()).collect();
        let is_first_hand =
            |error: &&CompileError| own.iter().all(|other| other.cause != error.cause);
        errors.iter().filter(is_first_hand).filter_map(|error| self.owner(error.line)).collect()
    }
}

impl<'t> Writer<'_, 't> {
    /// Writes `node` with its branches, and the statements that may go on either side of it.
    fn write(&mut self, node: Node<'t>) {
        let [before, after] = [false, true].map(|is_after| self.gaps.remove(&(node.id, is_after)));
        let needs_braces = node.is_body() && (before.is_some() || after.is_some());
        self.code += if needs_braces { "{" } else { "" };
        self.write_optional(before);
        match self.nodes.get(&node.id).map(|(form, _)| *form) {
            None | Some(Form::Global) => self.write_own(node),
            Some(form) => self.write_branches(node, form),
        }
        self.write_optional(after);
        self.code += if needs_braces { "}" } else { "" };
    }

    fn write_optional(&mut self, statements: Option<Numbered>) {
        let Some(statements) = statements else { return };
        for (number, text) in statements {
            _ = write!(self.code, "\n{OWNER}{number}*/if({}=={number}){{{text}\n}}", self.switch);
        }
        _ = write!(self.code, "\n{OWNER}*/");
    }

    fn write_branches(&mut self, node: Node<'t>, form: Form) {
        let is_java = self.tree.grammar == Grammar::Java;
        // What goes round the whole, and before and after each branch.
        let [open, close, before, after] = match form {
            Form::Statement => ["{", "}", "{", "\n}"],
            Form::Effect if is_java => ["Gridtick.use(", ")", "(", "\n)"],
            Form::Effect => ["(", ")", "(void)(", "\n)"],
            Form::Test if !is_java => ["(", ")", "!!(", "\n)"],
            _ => ["(", ")", "(", "\n)"],
        };
        self.code += open;
        let (_, branches) = self.nodes.remove(&node.id).unwrap_or((form, Vec::new()));
        for (number, text) in branches {
            let test = format!("{}=={number}", self.switch);
            _ = match form {
                Form::Statement => {
                    write!(self.code, "\n{OWNER}{number}*/if({test}){before}{text}{after}else")
                }
                _ => write!(self.code, "\n{OWNER}{number}*/{test}?{before}{text}{after}:"),
            };
        }
        _ = write!(self.code, "\n{OWNER}*/{before}");
        self.write_own(node);
        _ = write!(self.code, "{after}{close}");
    }

    /// Writes the node's own text, with what its children need.
    fn write_own(&mut self, node: Node<'t>) {
        let is_java = self.tree.grammar == Grammar::Java;
        // Java refuses a method that might not return, as one whose `return` has a branch without it.
        let must_return = is_java
            && node.role() == "body"
            && node
                .parent()
                .and_then(|method| method.part("type"))
                .is_some_and(|kind| kind.text() != "void")
            && node.is_in(Kind::Function);
        self.code += if must_return { "{if(true)" } else { "" };
        let mut at = node.start();
        for child in node.children() {
            self.code += self.text(at..child.start());
            match child.text() {
                "const" | "constexpr"
                    if child.name() == "type_qualifier" && self.has_branches(node) =>
                {
                    self.code += if self.tree.grammar == Grammar::C { "" } else { "const" };
                }
                _ => self.write(child),
            }
            at = child.end();
        }
        self.code += self.text(at..node.end());
        self.code += if must_return { "throw new Error();}" } else { "" };
        if is_java && node.is(Kind::Declarator) {
            self.write_default(node);
        }
        if node.is(Kind::Declaration) {
            node.parts().for_each(|declarator| self.write_overwriting(declarator));
        }
    }

    fn text(&self, range: Range<usize>) -> &'t str {
        self.tree.code.get(range).unwrap_or_default()
    }

    fn has_branches(&self, declaration: Node) -> bool {
        declaration.is(Kind::Declaration)
            && declaration.descendants().any(|node| self.nodes.contains_key(&node.id))
    }

    /// Java refuses a variable that might not be set, as one whose assignment has a branch without it.
    fn write_default(&mut self, declarator: Node) {
        let declaration =
            declarator.parent().filter(|outer| outer.name() == "local_variable_declaration");
        let kind = declaration.filter(|outer| outer.part("type") == outer.parts().next());
        if let Some(kind) =
            kind.and_then(|outer| outer.part("type")).filter(|_| declarator.parts().count() == 1)
        {
            self.code += match kind.name() {
                "integral_type" | "floating_point_type" => "=0",
                "boolean_type" => "=false",
                _ => "=null",
            };
        }
    }

    fn write_overwriting(&mut self, declarator: Node) {
        let Some((value, name)) = declarator.part("value").zip(declarator.names().next()) else {
            return;
        };
        let Some((_, branches)) = self.nodes.remove(&value.id) else { return };
        let (name, switch) = (name.text(), self.switch);
        _ = write!(
            self.code,
            "__attribute__((constructor)) static void gridtick_set_{}(void){{",
            value.id
        );
        for (number, text) in branches {
            _ = write!(
                self.code,
                "\n{OWNER}{number}*/if({switch}=={number}){{__typeof__({name}) gridtick_new={text};\
                 __builtin_memcpy(&{name},&gridtick_new,sizeof {name});}}"
            );
        }
        _ = write!(self.code, "\n{OWNER}*/}}");
    }
}
