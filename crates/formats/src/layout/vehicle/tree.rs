//! A small file of YAML or JSON, with its keys in order and its repeats kept.

use std::fmt;

use gridtick_core::{Error, Result};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::layout::lenient::{expected, flag, number};

pub(super) enum Tree {
    /// A null is an empty word.
    Word(String),
    List(Vec<Self>),
    Map(Vec<(String, Self)>),
}

impl Tree {
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::Word(word) if word.is_empty())
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(super) fn entries(&self) -> &[(String, Self)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    /// The value at a `path` such as `limits.linear.0`, unless it is empty.
    pub(super) fn get(&self, path: &str) -> Option<&Self> {
        let found = path.split('.').try_fold(self, |tree, step| match step.parse::<usize>() {
            Ok(index) => tree.items().get(index),
            Err(_) => tree.entries().iter().find(|entry| entry.0 == step).map(|entry| &entry.1),
        });
        found.filter(|found| !found.is_empty())
    }

    pub(super) fn word(&self, path: &str) -> Result<Option<String>> {
        self.parsed(path, "a name", |word| Some(word.to_owned()))
    }

    pub(super) fn number(&self, path: &str) -> Result<Option<f64>> {
        self.parsed(path, "a number with no unit", number)
    }

    pub(super) fn flag(&self, path: &str) -> Result<Option<bool>> {
        self.parsed(path, "true or false", flag)
    }

    fn parsed<T>(&self, path: &str, what: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
        let what = format!("{what} for `{path}`");
        let parse = |found: &Self| match found {
            Self::Word(word) => parse(word).ok_or_else(|| expected(&what, word)),
            _ => Err(format!("expected {what}, found several values")),
        };
        self.get(path).map(parse).transpose().map_err(Error::new)
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

macro_rules! words {
    ($($visit:ident: $kind:ty),+) => {$(
        fn $visit<E: de::Error>(self, value: $kind) -> Result<Tree, E> {
            Ok(Tree::Word(value.to_string()))
        }
    )+};
}

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a vehicle's figures")
    }

    words!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_unit<E: de::Error>(self) -> Result<Tree, E> {
        Ok(Tree::Word(String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tree, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Tree::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tree, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Tree::Map)
    }
}
