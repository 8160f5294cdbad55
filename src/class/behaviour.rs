//! What a class's code does: the events that it sends and the calls that it makes.

use std::collections::{BTreeSet, HashMap};

use tree_sitter::Node;

use super::literals::string_value;
use super::npc_sends::{SpelledSend, Way, constant_in, names_an_export, way_of};
use super::syntax::{File, Invocation, Part, children, simple_type, walk};
use super::{Call, Class, Field, Initial, Method, Send, SendForm, Signal};
use crate::chart::{HiddenKind, HiddenSend};
use crate::text::Place;

const COMPARISONS: [&str; 9] = [
    "equals",
    "equalsIgnoreCase",
    "Equals",
    "startsWith",
    "StartsWith",
    "put",
    "containsKey",
    "ContainsKey",
    "TryGetValue",
];
const EVERY_OBJECTS_METHODS: [&str; 7] =
    ["toString", "ToString", "hashCode", "GetHashCode", "name", "ordinal", "compareTo"];

pub fn read_behaviour(class: &mut Class, files: &[File], parts: &[&Part]) {
    let fields = class.fields.clone();
    let mut reader = Reader {
        fields: fields.iter().map(|field| (field.name.as_str(), field)).collect(),
        knows_export: class.sources.iter().any(|source| names_an_export(&source.text)),
        class,
        locals: HashMap::new(),
        callers: HashMap::new(),
        senders: Vec::new(),
        strings: Vec::new(),
    };
    for &file in files {
        let mut methods: Vec<_> =
            parts.iter().filter(|part| part.file.root == file.root).flat_map(|part| &part.methods).collect();
        methods.sort_by_key(|(_, node)| node.start_byte());
        walk(file.root, |node| {
            reader.read_node(file, node, enclosing_method(&methods, node));
            true
        });
    }
    reader.finish();
}

/// The name of the method that the node starts in, or nothing. The methods are in the order of the text.
fn enclosing_method<'a>(methods: &[&'a (Method, Node)], node: Node) -> &'a str {
    let started = methods.partition_point(|(_, code)| code.start_byte() <= node.start_byte());
    match methods[..started].last() {
        Some((method, code)) if node.start_byte() < code.end_byte() => &method.name,
        _ => "",
    }
}

struct Reader<'a> {
    class: &'a mut Class,
    fields: HashMap<&'a str, &'a Field>,
    knows_export: bool,
    /// The type of the latest local variable of each name.
    locals: HashMap<String, String>,
    /// For each of the class's methods, those that call it.
    callers: HashMap<String, Vec<String>>,
    /// Each method that sends an event itself, with the event.
    senders: Vec<(String, String)>,
    strings: Vec<(String, Place)>,
}

impl Reader<'_> {
    fn read_node(&mut self, file: File, node: Node, method: &str) {
        match node.kind() {
            "identifier" | "name" | "type_identifier" | "namespace_identifier" | "field_identifier" => {
                let word = file.text(node);
                if word.starts_with(char::is_uppercase)
                    || self.class.lineage.iter().any(|declared| declared.name == word)
                {
                    self.class.type_words.push(file.place(node));
                }
            }
            "string_literal" | "verbatim_string_literal" | "string" => {
                if let Some(text) = string_value(file.text(node)) {
                    self.strings.push((text, file.place(node)));
                }
            }
            "binary_expression" if matches!(file.field_text(node, "operator"), "==" | "!=") => {
                self.note_possible_event_names(file, children(node))
            }
            "local_variable_declaration" | "variable_declaration" | "declaration" => {
                let declarator = children(node).pop().map_or("", |declarator| file.text(declarator));
                let name = declarator.split('=').next().unwrap_or("").trim_matches([' ', '*', '&']);
                self.locals.insert(name.to_owned(), file.field_text(node, "type").to_owned());
            }
            "switch_label" | "constant_pattern" => self.note_possible_event_names(file, children(node)),
            _ => {}
        }
        if let Some(invocation) = self.invocation(node) {
            self.read_invocation(file, node, &invocation, method);
        }
    }

    fn invocation<'tree>(&self, node: Node<'tree>) -> Option<Invocation<'tree>> {
        self.class.language.reader()?.invocation(node)
    }

    fn read_invocation(&mut self, file: File, node: Node, invocation: &Invocation, method: &str) {
        let name = simple_type(file.text(invocation.name));
        let receiver = invocation.receiver.map_or("this", |receiver| file.text(receiver));
        if let Some(signal) = self.signal_emitted(file, invocation, receiver, name) {
            self.senders.push((method.to_owned(), signal));
        } else if is_create_event(name) {
            self.read_send(file, node, &invocation.arguments, method);
        } else if let Some(way) = self.way_through_npc(receiver, name) {
            self.read_npc_send(file, node, way, &invocation.arguments, method);
        } else if COMPARISONS.contains(&name) {
            self.note_possible_event_names(file, invocation.arguments.iter().copied());
            self.note_possible_event_names(file, invocation.receiver);
        } else if matches!(receiver, "this" | "self" | "super" | "base") {
            self.callers.entry(name.to_owned()).or_default().push(method.to_owned());
        } else if !EVERY_OBJECTS_METHODS.contains(&name) {
            self.note_call(receiver, name, file.place(invocation.name));
        }
    }

    fn signal_emitted(&self, file: File, invocation: &Invocation, receiver: &str, method: &str) -> Option<String> {
        let name = match method {
            "emit" => receiver.trim_start_matches("self."),
            "emit_signal" => file.text(*invocation.arguments.first()?).trim_matches(['&', '"', '\'']),
            _ => return None,
        };
        Some(self.class.signals.iter().find(|signal| signal.name == name)?.name.clone())
    }

    fn way_through_npc<'b>(&self, receiver: &str, method: &'b str) -> Option<Way<'b>> {
        if !self.knows_export {
            return None;
        }
        let declared = self.type_of(receiver);
        let mut types = Vec::from_iter(declared.iter().map(|(name, _)| name.as_str()));
        if receiver == "this" {
            types.extend(self.class.supertypes.iter().map(String::as_str));
        }
        way_of(receiver, &types, method)
    }

    fn read_npc_send(&mut self, file: File, call: Node, way: Way, arguments: &[Node], method: &str) {
        let (identifier, is_typed) = match way {
            Way::Typed(identifier) => (Some(identifier), true),
            Way::Send => (arguments.first().and_then(|&first| constant_in(file.text(first))), false),
        };
        let Some(identifier) = identifier else { return self.read_send(file, call, arguments, method) };
        let methods = BTreeSet::from([method.to_owned()]);
        let send = SpelledSend { identifier: identifier.to_owned(), call: file.place(call), is_typed, methods };
        self.class.spelled_sends.push(send);
    }

    fn note_call(&mut self, receiver: &str, method: &str, place: Place) {
        let Some((type_name, is_on_reference)) = self.type_of(receiver) else { return };
        let calls = &mut self.class.calls;
        match calls.iter_mut().find(|call| call.type_name == type_name && call.method == method) {
            Some(known) => known.is_on_reference |= is_on_reference,
            None => calls.push(Call { type_name, method: method.to_owned(), is_on_reference, place }),
        }
    }

    /// The type of a field, a local variable or a component that is looked up, and whether it is a field set from
    /// outside.
    fn type_of(&self, receiver: &str) -> Option<(String, bool)> {
        if let Some(field) = self.field(receiver) {
            return Some((pointee(&field.type_name).to_owned(), field.initial != Initial::Own));
        }
        if let Some(lookup) = receiver.strip_suffix(">()")
            && let Some((_, component)) = lookup.rsplit_once('<')
        {
            return Some((pointee(component).to_owned(), false));
        }
        let local_type = self.locals.get(receiver)?;
        Some((pointee(local_type).to_owned(), false))
    }

    fn read_send(&mut self, file: File, call: Node, arguments: &[Node], method: &str) {
        let payload_field = arguments.get(1).and_then(|&payload| self.field(file.text(payload)));
        let payload_type = payload_field.map(|field| field.type_name.clone());
        let Some(&first) = arguments.first() else { return };
        let mut candidates = vec![first];
        let mut is_computed = false;
        while let Some(node) = candidates.pop() {
            if let Some(wrapper) = self.invocation(node)
                && matches!(file.text(wrapper.name), "TEXT" | "FName" | "FString" | "string")
            {
                candidates.extend(wrapper.arguments);
            } else if matches!(node.kind(), "ternary_expression" | "conditional_expression") {
                let branches = ["alternative", "consequence"];
                candidates.extend(branches.iter().filter_map(|branch| node.child_by_field_name(branch)));
            } else if node.kind() == "parenthesized_expression" {
                candidates.extend(children(node));
            } else if let Some(name) = self.constant(file, node)
                && !name.is_empty()
            {
                self.senders.push((method.to_owned(), name.clone()));
                let payload_type = payload_type.clone();
                self.class.sends.push(Send { name, place: file.place(node), payload_type, form: SendForm::Written });
            } else {
                is_computed = true;
            }
        }
        // A base class's own `createEvent` hands on the name that it is given.
        if is_computed && !is_create_event(method) {
            self.class.hidden_sends.push(HiddenSend::new(HiddenKind::ComputedName, file.text(call), file.place(call)));
        }
    }

    fn field(&self, code: &str) -> Option<&Field> {
        self.fields.get(code.strip_prefix("this.").or(code.strip_prefix("this->")).unwrap_or(code)).copied()
    }

    /// The value of a string, or of a constant that holds one.
    fn constant(&self, file: File, node: Node) -> Option<String> {
        if node.kind().ends_with("string_literal") || node.kind() == "string" {
            return string_value(file.text(node));
        }
        match self.field(file.text(node))? {
            Field { is_final: true, initial: Initial::Literal(text), .. } => Some(text.clone()),
            _ => None,
        }
    }

    fn note_possible_event_names<'tree>(&mut self, file: File, operands: impl IntoIterator<Item = Node<'tree>>) {
        for operand in operands {
            if let Some(text) = self.constant(file, operand) {
                self.class.possible_event_names.push((text, file.place(operand)));
            }
        }
    }

    fn finish(self) {
        for Signal { name, arguments, place } in self.class.signals.clone() {
            let payload_type = if let [(_, only)] = &arguments[..] { Some(only.clone()) } else { None };
            let payload_type = payload_type.and_then(|name| if name == "Variant" { None } else { Some(name) });
            self.class.sends.push(Send { name, place, payload_type, form: SendForm::Signal });
        }
        if !self.class.hidden_sends.is_empty() {
            let sent: BTreeSet<_> =
                self.class.sends.iter().map(|send| (&send.place.source.path, send.place.span.start)).collect();
            for (text, place) in self.strings {
                if !sent.contains(&(&place.source.path, place.span.start)) {
                    self.class.possible_event_names.push((text, place));
                }
            }
        }
        let mut sends: HashMap<String, BTreeSet<String>> = HashMap::new();
        for (sender, event) in self.senders {
            for method in with_callers([sender], &self.callers) {
                sends.entry(method).or_default().insert(event.clone());
            }
        }
        for method in &mut self.class.methods {
            method.sends = sends.remove(&method.name).unwrap_or_default();
        }
        for send in &mut self.class.spelled_sends {
            send.methods = with_callers(std::mem::take(&mut send.methods), &self.callers);
        }
    }
}

/// The methods, and all that lead to them.
fn with_callers(methods: impl IntoIterator<Item = String>, callers: &HashMap<String, Vec<String>>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut pending = Vec::from_iter(methods);
    while let Some(method) = pending.pop() {
        if found.insert(method.clone()) {
            pending.extend(callers.get(&method).into_iter().flatten().cloned());
        }
    }
    found
}

fn is_create_event(name: &str) -> bool {
    matches!(name, "createEvent" | "CreateEvent" | "create_event")
}

/// `Memory` from `Memory*` or `std::shared_ptr<Memory>`.
fn pointee(type_name: &str) -> &str {
    let outer = simple_type(type_name);
    let is_smart_pointer = outer.ends_with("_ptr") || outer.ends_with("Ptr");
    match type_name.split_once('<') {
        Some((_, inner)) if is_smart_pointer => simple_type(inner.trim_end_matches('>')),
        _ => outer,
    }
}
