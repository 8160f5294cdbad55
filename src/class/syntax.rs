//! What the three languages' readers share.

use std::sync::Arc;

use tree_sitter::Node;

use super::conditions::condition_of;
use super::literals::initial;
use super::{Directive, Field, Import, Initial, Method, Signature};
use crate::text::{Place, Source, one_line};

/// One file's syntax tree and text.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub source: &'a Arc<Source>,
    /// The text that was parsed. It has the source's length, and may have macros blanked out.
    pub parsed: &'a str,
    pub root: Node<'a>,
}

/// What a file declares.
#[derive(Default)]
pub struct Outline<'a> {
    pub imports: Vec<Import>,
    pub directives: Vec<Directive>,
    pub types: Vec<Part<'a>>,
}

/// One declaration of a type. A partial class has several, and so has a C++ class with methods outside it.
pub struct Part<'a> {
    pub file: File<'a>,
    pub package: String,
    pub name: String,
    pub bases: Vec<String>,
    pub description: String,
    pub fields: Vec<Field>,
    pub methods: Vec<(Method, Node<'a>)>,
    /// All the code of this part.
    pub node: Node<'a>,
}

/// `receiver.name(arguments)`.
pub struct Invocation<'a> {
    pub receiver: Option<Node<'a>>,
    pub name: Node<'a>,
    pub arguments: Vec<Node<'a>>,
}

impl<'a> File<'a> {
    pub fn text(self, node: Node) -> &'a str {
        self.parsed.get(node.byte_range()).unwrap_or("")
    }

    pub fn field_text(self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    pub fn place(self, node: Node) -> Place {
        self.source.place(node.byte_range())
    }

    pub fn part(self, node: Node<'a>, package: &str, name: &str) -> Part<'a> {
        Part {
            file: self,
            package: package.to_owned(),
            name: name.to_owned(),
            bases: Vec::new(),
            description: self.doc_comment(node),
            fields: Vec::new(),
            methods: Vec::new(),
            node,
        }
    }

    /// A private field with no marks.
    pub fn field(self, declaration: Node, name: Node, type_name: &str, value: Option<Node>) -> Field {
        let initial = match value {
            Some(value) => initial(self.text(value), type_name),
            None => Initial::Absent,
        };
        Field {
            name: self.text(name).to_owned(),
            type_name: one_line(type_name),
            initial,
            description: self.doc_comment(declaration),
            is_public: false,
            is_set_privately: false,
            is_write_only: false,
            is_bit_field: false,
            is_protected: false,
            condition: condition_of(self.parsed, declaration),
            is_final: false,
            is_static: self.has_word_before(declaration, name, &["static", "const"]),
            is_internal: false,
            is_marked: false,
            place: self.place(name),
        }
    }

    /// A private method that overrides nothing.
    pub fn method(self, declaration: Node, name: Node, return_type: &str) -> Method {
        Method {
            name: self.text(name).to_owned(),
            signatures: vec![Signature::read(self, declaration, return_type)],
            description: self.doc_comment(declaration),
            is_public: false,
            is_override: false,
            sends: Default::default(),
            place: self.place(name),
        }
    }

    /// Whether one of the words stands in a declaration before its name.
    pub fn has_word_before(self, declaration: Node, name: Node, words: &[&str]) -> bool {
        let before = self.parsed.get(declaration.start_byte()..name.start_byte()).unwrap_or("");
        before.split_whitespace().any(|word| words.contains(&word))
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}

/// None for a node that is absent.
pub fn children_if_any(node: Option<Node>) -> Vec<Node> {
    node.map(children).unwrap_or_default()
}

pub fn child_of_kind<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

/// Visits `root`'s descendants in order, with no recursion. `visit` says whether to go inside one.
pub fn walk<'a>(root: Node<'a>, mut visit: impl FnMut(Node<'a>) -> bool) {
    let mut cursor = root.walk();
    let mut is_entered = true;
    loop {
        if !(is_entered && cursor.goto_first_child()) {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
        is_entered = visit(cursor.node());
    }
}

/// The declarations in a body, with those under preprocessor conditions and among syntax errors.
pub fn members(body: Node) -> Vec<Node> {
    let mut members = Vec::new();
    walk(body, |node| {
        let is_transparent = node.is_error()
            || ["preproc_if", "preproc_el"].iter().any(|start| node.kind().starts_with(start))
            || node.kind() == "template_declaration";
        if !is_transparent && node.is_named() {
            members.push(node);
        }
        is_transparent
    });
    members
}

/// Each declaration outside any type, with the namespace that it stands in.
pub fn in_namespaces<'a>(file: File<'a>, separator: &str) -> Vec<(Arc<str>, Node<'a>)> {
    const MAX_NAMESPACE_BYTES: usize = 2048;
    let mut found = Vec::new();
    let mut bodies = vec![(Arc::<str>::from(""), file.root)];
    while let Some((namespace, body)) = bodies.pop() {
        for node in members(body) {
            let name = file.field_text(node, "name");
            match (node.kind(), node.child_by_field_name("body")) {
                ("file_scoped_namespace_declaration", _) => bodies.push((name.into(), node)),
                ("namespace_declaration" | "namespace_definition", Some(body))
                    if namespace.len() < MAX_NAMESPACE_BYTES =>
                {
                    let names: Vec<_> = [&*namespace, name].into_iter().filter(|part| !part.is_empty()).collect();
                    bodies.push((names.join(separator).into(), body));
                }
                _ => found.push((namespace.clone(), node)),
            }
        }
    }
    found.sort_by_key(|(_, node)| node.start_byte());
    found
}

/// `Base` from `a.b.Base<T>`, `ns::Base*` or `Base?`.
pub fn simple_type(written: &str) -> &str {
    let name = written.split(['<', '(']).next().unwrap_or(written).trim_end_matches(['*', '&', '?', ' ']);
    name.rsplit(['.', ':', ' ']).next().unwrap_or(name)
}
