//! Reads the runtime in `assets/engine` into the tree. Its README says what may be written there.

use std::sync::LazyLock;

use tree_sitter::{Node, Parser};

use super::names::{Case, cased};
use super::tree::{
    Access, Block, Class, Expr, Field, Function, FunctionName, Inlining, Local, Operator, Statement, Type,
};
use crate::engine::{MAX_LAPS, MAX_ROUNDS, MAX_TIMERS, Time};
use crate::expr::{MAX_NESTING, MAX_TEXT_BYTES, MAX_VALUES};
use crate::record::protocol;
use crate::simulate::{TRACE_VERSION, TraceWord};

pub static OPERATORS: LazyLock<Class> = LazyLock::new(|| {
    read(&[
        include_str!("../../assets/engine/Operators.java"),
        include_str!("../../assets/engine/Numbers.java"),
        include_str!("../../assets/engine/Collections.java"),
        include_str!("../../assets/engine/Texts.java"),
        include_str!("../../assets/engine/Spelling.java"),
    ])
});

pub static ENGINE: LazyLock<Class> = LazyLock::new(|| {
    read(&[
        include_str!("../../assets/engine/Records.java"),
        include_str!("../../assets/engine/Steps.java"),
        include_str!("../../assets/engine/Events.java"),
        include_str!("../../assets/engine/Timers.java"),
        include_str!("../../assets/engine/Letters.java"),
        include_str!("../../assets/engine/Activities.java"),
        include_str!("../../assets/engine/Chance.java"),
        include_str!("../../assets/engine/Conflicts.java"),
        include_str!("../../assets/engine/Tracing.java"),
        include_str!("../../assets/engine/Tape.java"),
        include_str!("../../assets/engine/Recording.java"),
        include_str!("../../assets/engine/RecordedValues.java"),
        include_str!("../../assets/engine/Reporting.java"),
        include_str!("../../assets/engine/Saving.java"),
        include_str!("../../assets/engine/Parts.java"),
        include_str!("../../assets/engine/Restoring.java"),
        include_str!("../../assets/engine/Stopping.java"),
    ])
});

/// The members of all the files, as one class.
fn read(files: &[&'static str]) -> Class {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar is built with this tree-sitter");
    let mut class = Class::default();
    for text in files {
        let tree = parser.parse(text, None).expect("a parser with a language gives a tree");
        assert!(!tree.root_node().has_error(), "a file of the runtime is not valid Java");
        Reader { text }.read_members(children(tree.root_node())[0], &mut class);
    }
    class
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn part<'a>(node: Node<'a>, name: &str) -> Node<'a> {
    node.child_by_field_name(name).unwrap_or_else(|| panic!("this {} of the runtime has no {name}", node.kind()))
}

struct Reader {
    text: &'static str,
}

impl Reader {
    fn text(&self, node: Node) -> &'static str {
        &self.text[node.byte_range()]
    }

    fn refuse(&self, node: Node) -> ! {
        panic!("the runtime may not use `{}`", self.text(node))
    }

    fn has(&self, declaration: Node, modifier: &str) -> bool {
        let modifiers = children(declaration).into_iter().find(|child| child.kind() == "modifiers");
        modifiers.is_some_and(|list| self.text(list).split_whitespace().any(|word| word == modifier))
    }

    fn access(&self, declaration: Node) -> Access {
        let words = [("public", Access::Public), ("protected", Access::Protected), ("private", Access::Private)];
        words.into_iter().find(|(word, _)| self.has(declaration, word)).map_or(Access::Open, |(_, access)| access)
    }

    fn inlining(&self, declaration: Node) -> Inlining {
        if self.has(declaration, "@Apart") {
            Inlining::Never
        } else if self.has(declaration, "@Inline") {
            Inlining::Always
        } else {
            Inlining::Free
        }
    }

    fn read_members(&self, declaration: Node, class: &mut Class) {
        let mut about = "";
        for member in children(part(declaration, "body")) {
            match member.kind() {
                "block_comment" => {
                    about = self.text(member).trim_matches(['/', '*', ' ']);
                    continue;
                }
                "field_declaration" if self.has(member, "static") => class.constants.push(self.field(member, about)),
                "field_declaration" => class.fields.push(self.field(member, about)),
                "method_declaration" => class.functions.push(self.function(member, about)),
                "class_declaration" => {
                    let mut record = Class { name: self.text(part(member, "name")), about, ..Class::default() };
                    self.read_members(member, &mut record);
                    class.records.push(record);
                }
                _ => self.refuse(member),
            }
            about = "";
        }
    }

    fn field(&self, declaration: Node, about: &'static str) -> Field {
        let declarator = part(declaration, "declarator");
        Field {
            name: self.text(part(declarator, "name")),
            about,
            access: self.access(declaration),
            kind: self.type_of(declaration),
            is_for_timers: self.has(declaration, "@ForTimers"),
            value: declarator.child_by_field_name("value").map(|value| self.expression(value)),
        }
    }

    fn function(&self, declaration: Node, about: &'static str) -> Function {
        let parameters = children(part(declaration, "parameters"));
        Function {
            name: FunctionName::Runtime(self.text(part(declaration, "name"))),
            about: about.to_owned(),
            access: self.access(declaration),
            is_static: self.has(declaration, "static"),
            only_reads: self.has(declaration, "@Reads"),
            lends: self.has(declaration, "@Lends"),
            inlining: self.inlining(declaration),
            parameters: parameters.into_iter().map(|parameter| self.local(parameter, parameter)).collect(),
            returns: self.type_of(declaration),
            body: self.block(part(declaration, "body")),
        }
    }

    fn local(&self, declaration: Node, declarator: Node) -> Local {
        Local {
            name: self.text(part(declarator, "name")).to_owned(),
            kind: self.type_of(declaration),
            may_be_unused: self.has(declaration, "@Unused"),
        }
    }

    fn type_of(&self, declaration: Node) -> Type {
        match self.text(part(declaration, "type")) {
            "void" => Type::Void,
            "boolean" => Type::Boolean,
            "byte" => Type::Byte,
            "int" => Type::Int,
            "long" => Type::Long,
            "double" => Type::Number,
            "String" => Type::Text,
            "Value" => Type::Value,
            name => match name.strip_prefix("Pool<") {
                Some(record) => Type::Pool(record.trim_end_matches('>')),
                None => Type::Record(name),
            },
        }
    }

    fn block(&self, block: Node) -> Block {
        children(block).into_iter().map(|statement| self.statement(statement)).collect()
    }

    fn statement(&self, node: Node) -> Statement {
        match node.kind() {
            "local_variable_declaration" => {
                let declarator = part(node, "declarator");
                Statement::Declare(self.local(node, declarator), self.operand(declarator, "value"))
            }
            "expression_statement" => self.effect(children(node)[0]),
            "if_statement" => self.branches(node),
            "while_statement" => Statement::While(self.operand(node, "condition"), self.block(part(node, "body"))),
            "for_statement" => {
                let declarator = part(part(node, "init"), "declarator");
                Statement::For {
                    counter: self.text(part(declarator, "name")).to_owned(),
                    first: self.operand(declarator, "value"),
                    condition: self.operand(node, "condition"),
                    counts_down: self.text(part(node, "update")).ends_with("--"),
                    body: self.block(part(node, "body")),
                }
            }
            "return_statement" => Statement::Return(children(node).pop().map(|value| self.expression(value))),
            _ => self.refuse(node),
        }
    }

    fn branches(&self, first: Node) -> Statement {
        let mut branches = Vec::new();
        let mut node = first;
        while node.kind() == "if_statement" {
            branches.push((self.operand(node, "condition"), self.block(part(node, "consequence"))));
            let Some(next) = node.child_by_field_name("alternative") else {
                return Statement::If(branches, Block::new());
            };
            node = next;
        }
        Statement::If(branches, self.block(node))
    }

    fn effect(&self, node: Node) -> Statement {
        match node.kind() {
            "assignment_expression" => {
                let place = self.operand(node, "left");
                let mut value = self.operand(node, "right");
                if let Some(operator) = Operator::with_symbol(self.text(part(node, "operator")).trim_end_matches('=')) {
                    value = place.clone().with(operator, value);
                }
                Statement::Assign { place, value }
            }
            "update_expression" => {
                let place = self.expression(children(node)[0]);
                let operator = if self.text(node).ends_with("++") { Operator::Add } else { Operator::Subtract };
                Statement::Assign { value: place.clone().with(operator, Expr::Int(1)), place }
            }
            _ => match self.expression(node) {
                Expr::Method(place, "set", mut arguments) if arguments.len() == 1 => {
                    Statement::Store { place: *place, value: arguments.remove(0) }
                }
                call => Statement::Do(call),
            },
        }
    }

    fn operand(&self, node: Node, name: &str) -> Expr {
        self.expression(part(node, name))
    }

    fn expression(&self, node: Node) -> Expr {
        let text = self.text(node);
        let boxed = |name| Box::new(self.operand(node, name));
        match node.kind() {
            "true" | "false" => Expr::Boolean(text == "true"),
            "decimal_integer_literal" => Expr::Int(text.parse().expect("digits")),
            "decimal_floating_point_literal" => Expr::number(text.parse().expect("a number")),
            "string_literal" => Expr::Text(serde_json::from_str(text).expect("a plain text")),
            "character_literal" => Expr::Character(serde_json::from_str(&text.replace('\'', "\"")).expect("a letter")),
            "identifier" if text.starts_with(char::is_uppercase) => Expr::Constant(text),
            "identifier" => Expr::name(text),
            "parenthesized_expression" => self.expression(children(node)[0]),
            "field_access" => self.member(node),
            "array_access" => Expr::Index(boxed("array"), boxed("index")),
            "method_invocation" => self.call(node),
            "object_creation_expression" => Expr::New(self.type_of(node)),
            "cast_expression" => Expr::Cast(self.type_of(node), boxed("value")),
            "unary_expression" if text.starts_with('!') => Expr::Not(boxed("operand")),
            "unary_expression" if text.starts_with('-') => Expr::Negate(boxed("operand")),
            "binary_expression" => {
                let symbol = self.text(part(node, "operator"));
                let Some(operator) = Operator::with_symbol(symbol) else { self.refuse(node) };
                self.operand(node, "left").with(operator, self.operand(node, "right"))
            }
            "ternary_expression" => {
                Expr::Choose(Box::new(["condition", "consequence", "alternative"].map(|name| self.operand(node, name))))
            }
            _ => self.refuse(node),
        }
    }

    fn member(&self, node: Node) -> Expr {
        let name = self.text(part(node, "field"));
        match (self.text(part(node, "object")), name) {
            ("tables", _) => Expr::Table(name),
            ("Limit", "ROUNDS") => Expr::int(MAX_ROUNDS),
            ("Limit", "TIMERS") => Expr::int(MAX_TIMERS),
            ("Limit", "LAPS") => Expr::int(MAX_LAPS),
            ("Limit", "VALUES") => Expr::int(MAX_VALUES),
            ("Limit", "NESTING") => Expr::int(MAX_NESTING),
            ("Limit", "TEXT_BYTES") => Expr::int(MAX_TEXT_BYTES),
            ("Limit", "MILLISECONDS") => Expr::number(Time::MAX_MILLISECONDS),
            ("Limit", "TRACE_VERSION") => Expr::int(TRACE_VERSION),
            ("Limit", "SORTS") => Expr::int(protocol::SORTS as usize),
            ("Limit", "FIRST_SMALL_NUMBER") => Expr::int(protocol::FIRST_SMALL_NUMBER.into()),
            ("Limit", "OBJECT_PLACES") => Expr::int(protocol::OBJECT_PLACES),
            (family @ ("News" | "Order" | "Sort" | "Entry" | "Mark"), _) => {
                let own = cased(Case::Pascal, name);
                let found = protocol::CODES.iter().find(|code| (code.0, code.1) == (family, &*own));
                let Some(&(.., code)) = found else { self.refuse(node) };
                Expr::Labelled(Box::new(Expr::int(code.into())), own)
            }
            ("Word", _) => {
                let word = name.to_lowercase();
                assert!(TraceWord::named(&word).is_some(), "no trace has the word `{word}`");
                Expr::Text(word)
            }
            _ => Expr::Field(Box::new(self.operand(node, "object")), name),
        }
    }

    fn call(&self, node: Node) -> Expr {
        let name = self.text(part(node, "name"));
        let arguments = children(part(node, "arguments"));
        let arguments = arguments.into_iter().map(|argument| self.expression(argument)).collect();
        match node.child_by_field_name("object") {
            Some(owner) => Expr::Method(Box::new(self.expression(owner)), name, arguments),
            None => Expr::Call(name, arguments),
        }
    }
}
