//! Reads a GraphQL document with one operation. Variables and fragments are filled in, so only fields remain.

use regex::Regex;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"#[^\n]*|"(?:[^"\\]|\\.)*"|\.\.\.|-?\d[\d.eE+-]*|\w+|[^\s,]"#).unwrap());

/// No real query has this many fragments inside each other, so one of them includes itself.
const DEEPEST_FRAGMENT: usize = 20;

#[derive(Clone)]
pub struct Field {
    /// The alias, or else the name.
    pub key: String,
    pub name: String,
    pub arguments: Value,
    pub selection: Vec<Field>,
}

pub struct Operation {
    pub is_mutation: bool,
    pub selection: Vec<Field>,
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    /// Where each fragment's selection starts among the tokens.
    fragments: HashMap<&'a str, usize>,
    /// None for a variable that is declared but not given.
    variables: HashMap<&'a str, Option<Value>>,
}

pub fn parse(document: &str, variables: &Value) -> Result<Operation, String> {
    let tokens: Vec<_> = TOKEN.find_iter(document).map(|it| it.as_str()).filter(|it| !it.starts_with('#')).collect();
    let (mut fragments, mut operations, mut depth, mut start) = (HashMap::new(), Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(matches!(*token, "{" | "(")) - i32::from(matches!(*token, "}" | ")"));
        if depth == 0 && *token == "}" {
            match tokens[start..] {
                ["fragment", name, "on", ..] => drop(fragments.insert(name, start + 4)),
                _ => operations.push(start),
            }
            start = at + 1;
        }
    }
    match operations[..] {
        [at] if start == tokens.len() => {
            Parser { tokens, at, fragments, variables: HashMap::new() }.operation(variables)
        }
        _ => Err("Syntax Error: Expected exactly one whole operation.".to_owned()),
    }
}

impl<'a> Parser<'a> {
    fn operation(&mut self, given: &Value) -> Result<Operation, String> {
        let is_mutation = self.accept("mutation");
        if (is_mutation || self.accept("query")) && !matches!(self.peek(), "(" | "{") {
            self.name()?;
        }
        if self.accept("(") {
            while !self.accept(")") {
                self.declaration(given)?;
            }
        }
        Ok(Operation { is_mutation, selection: self.selection(0)? })
    }

    fn declaration(&mut self, given: &Value) -> Result<(), String> {
        self.expect("$")?;
        let name = self.name()?;
        self.expect(":")?;
        while self.accept("[") {}
        self.name()?;
        while self.accept("]") || self.accept("!") {}
        let is_required = self.tokens[self.at - 1] == "!";
        let default = if self.accept("=") { self.value()? } else { None };
        let value = given.get(name).cloned().or(default);
        if is_required && value.as_ref().is_none_or(Value::is_null) {
            return Err(format!("Variable \"${name}\" of a required type was not provided."));
        }
        self.variables.insert(name, value);
        Ok(())
    }

    fn selection(&mut self, depth: usize) -> Result<Vec<Field>, String> {
        self.expect("{")?;
        let mut fields: Vec<Field> = Vec::new();
        while !self.accept("}") {
            let found = if self.accept("...") { self.fragment(depth)? } else { Vec::from_iter(self.field(depth)?) };
            found.into_iter().for_each(|field| merge(&mut fields, field));
        }
        Ok(fields)
    }

    /// A type condition is ignored, because the fake serves no union and no interface.
    fn fragment(&mut self, depth: usize) -> Result<Vec<Field>, String> {
        if self.accept("on") {
            self.name()?;
            return self.selection(depth);
        }
        let name = self.name()?;
        let start = self.fragments.get(name).copied().filter(|_| depth < DEEPEST_FRAGMENT);
        let after = std::mem::replace(&mut self.at, start.ok_or_else(|| format!("Unknown fragment \"{name}\"."))?);
        let fields = self.selection(depth + 1);
        self.at = after;
        fields
    }

    /// None if a directive leaves the field out.
    fn field(&mut self, depth: usize) -> Result<Option<Field>, String> {
        let key = self.name()?.to_owned();
        let name = if self.accept(":") { self.name()?.to_owned() } else { key.clone() };
        let arguments = if self.accept("(") { self.members(")")? } else { Value::Object(Map::new()) };
        let mut is_included = true;
        while self.accept("@") {
            let includes = self.name()? == "include";
            self.expect("(")?;
            is_included &= self.members(")")?["if"] == includes;
        }
        let selection = if self.peek() == "{" { self.selection(depth)? } else { Vec::new() };
        Ok(is_included.then_some(Field { key, name, arguments, selection }))
    }

    fn members(&mut self, end: &str) -> Result<Value, String> {
        let mut members = Map::new();
        while !self.accept(end) {
            let name = self.name()?.to_owned();
            self.expect(":")?;
            members.extend(self.value()?.map(|value| (name, value)));
        }
        Ok(Value::Object(members))
    }

    fn value(&mut self) -> Result<Option<Value>, String> {
        if self.accept("$") {
            let name = self.name()?;
            return self.variables.get(name).cloned().ok_or_else(|| format!("Variable \"${name}\" is not defined."));
        }
        if self.accept("{") {
            return self.members("}").map(Some);
        }
        if self.accept("[") {
            let mut items = Vec::new();
            while !self.accept("]") {
                items.push(self.value()?.unwrap_or_default());
            }
            return Ok(Some(items.into()));
        }
        // Strings, numbers, booleans and null are written as in JSON. Any other word belongs to an enum.
        let Ok(literal) = serde_json::from_str(self.peek()) else { return Ok(Some(self.name()?.into())) };
        self.at += 1;
        Ok(Some(literal))
    }

    fn name(&mut self) -> Result<&'a str, String> {
        let token = self.peek();
        self.at += 1;
        let is_name = token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
        if is_name { Ok(token) } else { Err(format!("Syntax Error: Expected Name, found \"{token}\".")) }
    }

    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).copied().unwrap_or("<EOF>")
    }

    fn accept(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.accept(token) { Ok(()) } else { Err(format!("Syntax Error: Expected \"{token}\".")) }
    }
}

/// A field that is selected twice is answered once, with both selections.
fn merge(fields: &mut Vec<Field>, field: Field) {
    match fields.iter_mut().find(|known| known.key == field.key) {
        Some(known) => field.selection.into_iter().for_each(|inner| merge(&mut known.selection, inner)),
        None => fields.push(field),
    }
}
