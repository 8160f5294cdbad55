//! What the generated code asks of the game: parameters, calls and members. Each call is traced and recorded.

use super::expressions::{Prelude, Typed};
use super::writer::{Head, Purpose, Writer};
use crate::compile::interfaces::{MEMBERS_MODULE, Method};
use crate::compile::tree::{Block, Expr, Local, Statement, Type};
use crate::engine::Code;
use crate::expr::Dialect;

fn copied(value: Expr) -> Expr {
    Expr::Copied(Box::new(value))
}

fn when_recorded(function: &'static str, arguments: Vec<Expr>) -> Statement {
    Statement::when(Expr::Call("isRecorded", Vec::new()), vec![Statement::call(function, arguments)])
}

impl Writer<'_> {
    pub(super) fn parameter(&self, name: &str) -> Typed {
        let instance = &self.interfaces.instances[self.instance];
        let parameter = instance.parameters.iter().find(|parameter| parameter.name == name);
        let parameter = parameter.expect("a chart reads only its own parameters");
        let read = Expr::Parameter { instance: instance.identifier.clone(), name: parameter.identifier.clone() };
        Typed::pure(read, parameter.kind)
    }

    pub(super) fn member(&mut self, owner: &Code, name: &str, before: &mut Prelude) -> Typed {
        let owner = self.value(owner, before);
        let value = Typed { expr: self.reader_of(name, owner), kind: Type::Value, has_effect: true };
        if self.dialect() == Dialect::Jexl { value } else { self.checked(value, before) }
    }

    pub(super) fn reader_of(&mut self, name: &str, owner: Expr) -> Expr {
        let parameters = vec![Local::new("owner", Type::Value)];
        let head = Head { words: format!("read {name}"), returns: Type::Value, parameters };
        let purpose = Purpose::Member(name.to_owned(), self.dialect());
        Expr::ChartCall(self.function(purpose, head, |writer| writer.reading(name)), vec![owner])
    }

    /// A value on its way to the game's code.
    pub(super) fn handed_over(&self, value: Expr) -> Expr {
        copied(if self.lends { Expr::Call("lent", vec![value]) } else { value })
    }

    /// The game answers for its objects, and the runtime for other values.
    fn reading(&self, name: &str) -> Block {
        let owner = Expr::name("owner");
        let spelled = Expr::Text(name.to_owned());
        let call = Expr::ModuleCall {
            module: MEMBERS_MODULE.to_owned(),
            method: self.interfaces.members[name].clone(),
            arguments: vec![copied(owner.clone())],
        };
        let noted = Expr::Call("read", vec![Expr::id(self.instance), spelled.clone(), copied(call)]);
        vec![
            Statement::when(Expr::Call("isObject", vec![owner.clone()]), vec![Statement::Return(Some(noted))]),
            Statement::Return(Some(self.operation("member", [owner, spelled]))),
        ]
    }

    pub(super) fn ask(&mut self, index: usize, arguments: &[Code], before: &mut Prelude) -> Typed {
        let question = &self.machine.questions[index];
        let Some(method) = self.interfaces.instances[self.instance].method_for(question, arguments.len()) else {
            return self.parameter(&question.name);
        };
        let values = self.values(arguments, before);
        let names = Vec::from_iter((1..=arguments.len()).map(|number| format!("argument{number}")));
        let parameters = names.iter().map(|name| Local::new(name, Type::Value)).collect();
        let head = Head { words: format!("ask {}", method.name), returns: method.returns, parameters };
        let purpose = Purpose::Ask { question: index, arguments: arguments.len() };
        let identifier = self.function(purpose, head, |writer| {
            let mut body = Block::new();
            if let Some(wait) = method.wait {
                body.push(Statement::call("beginWait", vec![Expr::int(wait)]));
            }
            body.extend(writer.asking(index, method, &names));
            body
        });
        let call = Expr::ChartCall(identifier, values);
        if method.returns != Type::Void {
            return Typed { expr: call, kind: method.returns, has_effect: true };
        }
        before.block.push(Statement::Do(call));
        Typed::null()
    }

    fn asking(&self, question: usize, method: &Method, arguments: &[String]) -> Block {
        let mut call = Expr::ModuleCall {
            module: self.interfaces.instances[self.instance].identifier.clone(),
            method: method.identifier.clone(),
            arguments: arguments.iter().map(|name| self.handed_over(Expr::name(name))).collect(),
        };
        if method.returns == Type::Void {
            let recording = when_recorded("recordCall", vec![Expr::int(question)]);
            return vec![Statement::Do(call), self.noting(question, arguments, Expr::NULL), recording];
        }
        if method.returns == Type::Value {
            call = copied(call);
        }
        let answer = Typed::pure(Expr::name("answer"), method.returns);
        vec![
            Statement::Declare(Local::new("answer", method.returns), call),
            self.noting(question, arguments, answer.clone().into_value().expr),
            when_recorded("recordAnswer", vec![Expr::int(question), answer.clone().into_value().expr]),
            Statement::Return(Some(answer.expr)),
        ]
    }

    fn noting(&self, question: usize, arguments: &[String], answer: Expr) -> Statement {
        let mut notes = Block::new();
        for name in arguments {
            notes.push(Statement::call("noteArgument", vec![Expr::name(name)]));
        }
        let question = Expr::Text(self.machine.questions[question].name.clone());
        notes.push(Statement::call("noteAnswer", vec![Expr::id(self.instance), question, answer]));
        Statement::when(Expr::Call("isTraced", Vec::new()), notes)
    }
}
