//! The calls on its lists, sets and maps that a program might lack.

use super::stock::{Stock, is_input_or_output};
use super::{Program, distinct, field_of};
use crate::repair::scope::{Sort, Variable};
use crate::repair::syntax::{Grammar, Kind, Node};

/// A container's methods in one language: the words that show its sort, those that take an item, and
/// those that take none.
type Methods = (Grammar, &'static [&'static str], &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const METHODS: [Methods; 15] = [
    (Grammar::Python, &["deque"], &["append", "appendleft"], &["pop()", "popleft()", "clear()"]),
    (Grammar::Python, &["set(", "{"], &["add", "remove", "discard"], &["clear()"]),
    (Grammar::Python, &["dict", "counter", "{}"], &["pop"], &["clear()"]),
    (Grammar::Python, &["[", "list"], &["append", "remove"], &["pop()", "pop(0)", "clear()"]),
    (Grammar::JavaScript, &["set("], &["add", "delete"], &["clear()"]),
    (Grammar::JavaScript, &["map("], &["delete"], &["clear()"]),
    (Grammar::JavaScript, &["[", "array", ".map(", ".slice("], &["push", "unshift"], &["pop()", "shift()"]),
    (Grammar::Java, &["deque", "linkedlist<"], &["addLast", "addFirst"], &["pollFirst()", "pollLast()"]),
    (Grammar::Java, &["queue<"], &["add"], &["poll()"]),
    (Grammar::Java, &["set<", "list<"], &["add", "remove"], &["remove(0)", "clear()"]),
    (Grammar::Java, &["map<"], &["remove"], &["clear()"]),
    (Grammar::Cpp, &["deque<", "list<"], &["push_back", "push_front"], &["pop_back()", "pop_front()"]),
    (Grammar::Cpp, &["queue<", "stack<"], &["push"], &["pop()"]),
    (Grammar::Cpp, &["set<", "map<"], &["insert", "erase"], &["clear()"]),
    (Grammar::Cpp, &["vector<"], &["push_back"], &["pop_back()", "clear()"]),
];

/// Later than any event of a case.
const SENTINEL: u32 = 100_000;

/// A variable, a field or an item that may hold items.
struct Container<'t> {
    text: &'t str,
    /// Its type and its first value, in lower case.
    said: String,
}

/// `body.popleft()` and `self.apples.remove((r, c))`.
pub(super) fn stock(program: &Program, stock: &mut Stock) {
    let grammar = program.grammar;
    for container in containers(program) {
        let name = container.text;
        let own = || METHODS.iter().filter(|(its, ..)| *its == grammar);
        let mut sorts: Vec<_> =
            own().filter(|(_, signs, ..)| container.mentions(signs)).take(2).collect();
        let is_unknown = sorts.is_empty() && !grammar.is_compiled() && container.is_used(program);
        if is_unknown {
            sorts = own().collect();
        }
        let (items, doubt) = (container.items(program), if is_unknown { 0.4 } else { 0.0 });
        let mut add = |text: String, cost: f32| stock.push((grammar.action(&text), cost + doubt));
        for &(_, _, taking, plain) in &sorts {
            plain.iter().for_each(|call| add(format!("{name}.{call}"), 3.3));
            for (item, cost) in &items {
                taking.iter().for_each(|method| add(format!("{name}.{method}({item})"), *cost));
            }
        }
        for removal in container.removals(program) {
            add(removal, 3.4);
        }
    }
}

fn containers<'t>(program: &Program<'t, '_>) -> Vec<Container<'t>> {
    let is_fixed = |variable: &Variable| {
        let is_table = variable.uses.iter().all(|used| used.is_in(Kind::Index))
            && variable
                .first_value
                .is_some_and(|value| value.parts().count() > 1 && !value.is(Kind::Call));
        let is_searched_or_walked = |used: &Node| {
            used.is_in(Kind::Binary) || used.is_in(Kind::Arguments) || used.is_in(Kind::ForEach)
        };
        let is_row = |used: &Node| {
            used.parent().is_some_and(|row| {
                row.is(Kind::Index) && row.parent().is_some_and(|cell| cell.indexing().0 == *used)
            })
        };
        let has_methods =
            variable.uses.iter().any(|used| used.is_in(Kind::Member) || used.role() == "object");
        let is_grid = variable.uses.iter().any(is_row)
            && !has_methods
            && variable
                .first_value
                .is_none_or(|value| value.parts().count() > 0 && !value.is(Kind::List));
        variable.sort == Sort::Scalar
            || is_table
            || is_grid
            || variable.first_value.is_some_and(is_input_or_output)
                && !variable.uses.iter().any(is_searched_or_walked)
    };
    let variables = program.scopes.variables.iter().filter(|known| !is_fixed(known)).map(|known| {
        let said = [known.declared.as_str(), known.first_value.map_or("", Node::text)].concat();
        let said = if said.is_empty() { program.said_of(known.text()) } else { said };
        Container { text: known.text(), said: said.to_lowercase() }
    });
    let fields = program
        .fields
        .iter()
        .map(|&field| Container { text: field.text(), said: program.said_of(field_of(field)) });
    let receivers =
        program.all(Kind::Call).filter_map(Node::receiver).filter(|on| on.is(Kind::Index));
    let items = distinct(receivers.map(|item| (item.text(), item.indexing().0.text())));
    let items =
        items.into_iter().map(|(text, array)| Container { text, said: program.said_of(array) });
    variables.chain(fields).chain(items).collect()
}

impl<'t> Container<'t> {
    fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.said.contains(word))
    }

    fn calls(&self, program: &Program<'t, '_>) -> Vec<Node<'t>> {
        program
            .all(Kind::Call)
            .filter(|call| call.receiver().is_some_and(|on| on.text() == self.text))
            .collect()
    }

    /// What Python's `in` looks for in it.
    fn sought(&self, program: &Program<'t, '_>) -> Vec<Node<'t>> {
        let tests = program.all(Kind::Binary).filter(|test| test.sign().ends_with("in"));
        tests
            .filter_map(Node::pair)
            .filter(|[_, set]| set.text() == self.text)
            .map(|[item, _]| item)
            .collect()
    }

    /// Whether it is used as a container is.
    fn is_used(&self, program: &Program<'t, '_>) -> bool {
        let methods = [
            "append",
            "appendleft",
            "add",
            "pop",
            "push",
            "unshift",
            "shift",
            "has",
            "includes",
            "some",
        ];
        !self.sought(program).is_empty()
            || self.calls(program).iter().any(|call| call.calls(&methods))
    }

    /// What might be put in, or taken out.
    fn items(&self, program: &Program<'t, '_>) -> Stock {
        let (grammar, calls) = (program.grammar, self.calls(program));
        let mut items = Stock::new();
        let given = calls.iter().filter_map(|call| call.arguments().first().copied());
        for item in given
            .chain(self.sought(program))
            .filter(|item| !item.is(Kind::Function) && !is_input_or_output(*item))
        {
            items.push((item.text().to_owned(), 3.3));
            items.extend(program.recoupled(item).into_iter().map(|text| (text, 3.8)));
            items.extend(program.reindexed(item).into_iter().map(|text| (text, 4.4)));
            items.extend(program.steady(item).map(|text| (text, 3.4)));
        }
        for [row, col] in program
            .couples
            .iter()
            .map(|couple| couple.map(Node::text))
            .chain([["0", "0"], ["1", "1"]])
        {
            items.extend(self.cell(grammar, row, col).map(|text| (text, 4.0)));
        }
        // A last entry that is never reached, so that a loop over the entries goes on to the end.
        if let Some(letter) =
            program.letters.first().filter(|_| self.mentions(&["[", "char", "deque"]))
        {
            let quote = if grammar == Grammar::Cpp { '\'' } else { '"' };
            items.extend(
                self.cell(grammar, &SENTINEL.to_string(), &format!("{quote}{letter}{quote}"))
                    .map(|text| (text, 4.6)),
            );
        }
        // What another container is given or gives up.
        for call in program
            .all(Kind::Call)
            .filter(|call| call.receiver().is_some() && call.is_in(Kind::Action))
        {
            let given =
                call.arguments().first().filter(|item| item.is(Kind::Name)).map(|item| item.text());
            items.extend(given.map(|text| (text.to_owned(), 4.2)));
            let is_set = self.mentions(&["set"]) && call.arguments().is_empty();
            let ends = ["front", "back"]
                .map(|end| format!("{}.{end}()", call.receiver().map_or("", Node::text)));
            let taken =
                if grammar == Grammar::Cpp { ends.into() } else { vec![call.text().to_owned()] };
            items.extend(taken.into_iter().filter(|_| is_set).map(|text| (text, 4.4)));
        }
        // The values at hand where it is filled, for the first round or the last.
        let is_filling = |statement: &Node| {
            statement.is(Kind::Action) && statement.text().starts_with(self.text)
        };
        for statement in program.statements().filter(is_filling) {
            for item in
                program.items().filter(|item| statement.holds(*item) && !item.is_in(Kind::Index))
            {
                items.extend(program.reindexed(item).into_iter().map(|text| (text, 4.6)));
            }
        }
        // An object's own position, in its own set of cells.
        if let Some((owner, _)) = self.text.rsplit_once('.') {
            let own = program
                .fields
                .iter()
                .map(|field| field.text())
                .filter(|field| field.starts_with(owner) && *field != self.text);
            items.extend(own.map(|field| (field.to_owned(), 4.6)));
        }
        let is_never_filled =
            self.mentions(&["[]", "()", "<"]) && !calls.iter().any(|call| call.is_in(Kind::Action));
        for other in program
            .scopes
            .variables
            .iter()
            .filter(|other| ![self.text, "_"].contains(&other.text()))
        {
            let is_unread = other.reads() == 0 && other.first_value.is_some();
            let is_near = program.tree.root().names().any(|name| {
                name.text() == other.text()
                    && name.statement().is_some_and(|own| {
                        own.is(Kind::If)
                            && own.condition().is_some_and(|test| test.text().contains(self.text))
                    })
            });
            let is_made_in_loop = other.name.loop_depth() > 0 && other.sort != Sort::Scalar;
            if is_unread || is_near || is_never_filled && is_made_in_loop {
                items.push((other.text().to_owned(), if is_unread { 4.2 } else { 4.6 }));
            }
        }
        items
    }

    /// Two values as one item of it.
    fn cell(&self, grammar: Grammar, row: &str, col: &str) -> Option<String> {
        match grammar {
            Grammar::Python => Some(format!("({row}, {col})")),
            Grammar::JavaScript => Some(format!("[{row}, {col}]")),
            Grammar::Java if self.mentions(&["int[]"]) => {
                Some(format!("new int[] {{{row}, {col}}}"))
            }
            Grammar::Cpp if self.mentions(&["pair", "pii"]) => Some(format!("{{{row}, {col}}}")),
            _ => None,
        }
    }

    /// The ways to take out an item that has been looked up.
    fn removals(&self, program: &Program<'t, '_>) -> Vec<String> {
        let (name, mut removals) = (self.text, Vec::new());
        let is_found = |known: &&Variable| {
            known.first_value.is_some_and(|value| {
                value.calls(&["index", "indexOf", "findIndex", "find"])
                    && value.text().contains(name)
            })
        };
        let places = program.scopes.variables.iter().filter(is_found).map(Variable::text);
        let keys = program.items().filter_map(Node::pair).filter(|[map, _]| map.text() == name);
        let keys = keys
            .filter(|[_, key]| !key.is_literal() && !program.grammar.is_compiled())
            .map(|[_, key]| key.text());
        for place in distinct(places.chain(keys)) {
            match program.grammar {
                Grammar::Python => removals.push(format!("del {name}[{place}]")),
                Grammar::JavaScript if self.mentions(&["{}"]) => {
                    removals.push(format!("delete {name}[{place}]"))
                }
                Grammar::JavaScript => removals.push(format!("{name}.splice({place}, 1)")),
                Grammar::Java => removals.push(format!("{name}.remove({place})")),
                Grammar::C | Grammar::Cpp => removals.push(format!("{name}.erase({place})")),
            }
        }
        // All but those that a search for one would find.
        for call in self.calls(program).into_iter().filter(|call| call.calls(&["some", "find"])) {
            let test = call.arguments().first().map_or("", |test| test.text());
            removals.push(format!("{name}.splice({name}.findIndex({test}), 1)"));
        }
        removals
    }
}
