//! An instance, with its parameters and its class.

use serde::Serialize;

use super::behaviour::{self, Chart};
use crate::compile::adapters::{Adapted, Adapter, ParameterField};
use crate::compile::compilation::Compilation;
use crate::compile::contract::misfit_in;
use crate::compile::interfaces::{self, Interface, Interfaces, class_in};
use crate::engine::Machine;
use crate::project::InstanceId;
use crate::text::Result;

#[derive(Serialize)]
pub struct Instance<'a> {
    name: &'a str,
    number: InstanceId,
    pub identifier: &'a str,
    type_name: &'a str,
    description: &'a str,
    layer: &'a str,
    pub interface: Option<&'a Interface>,
    pub parameters: Vec<Parameter<'a>>,
    pub class: Option<Adapted>,
    chart: Option<Chart<'a>>,
}

#[derive(Serialize)]
pub struct Parameter<'a> {
    #[serde(flatten)]
    declared: &'a interfaces::Parameter,
    field: Option<ParameterField>,
    /// The class holds it in a field that the generated code cannot set.
    pub is_out_of_reach: bool,
}

pub fn describe<'a>(
    compilation: &Compilation<'a>,
    machine: &'a Machine,
    interfaces: &'a Interfaces,
    index: InstanceId,
    adapter_name: &str,
) -> Result<Instance<'a>> {
    let program = compilation.program;
    let linked = &program.instances[index];
    let named = &interfaces.instances[index];
    let mut adapter = None;
    if let Some(target) = compilation.target
        && let Some(class) = class_in(linked, target.classes)
        && let Some(Some(exported)) = compilation.classes.get(index)
    {
        adapter = Some(Adapter { target, program, machine, interfaces, instance: index, class, exported });
    }
    if compilation.target.is_some()
        && adapter.is_none()
        && let Some(misfit) = misfit_in(linked, &named.methods)
    {
        return Err(misfit);
    }
    let mut parameters = Vec::new();
    for declared in &named.parameters {
        let mut parameter = Parameter { declared, field: None, is_out_of_reach: false };
        if let Some(adapter) = &adapter {
            let is_held = adapter.class.fields.iter().any(|field| field.name == declared.name);
            parameter.field = adapter.field_for(&declared.name)?;
            parameter.is_out_of_reach = is_held && parameter.field.is_none();
        }
        parameters.push(parameter);
    }
    Ok(Instance {
        name: &linked.name,
        number: index,
        identifier: &named.identifier,
        type_name: &named.type_name,
        description: &linked.interface.description,
        layer: linked.interface.layer.label(),
        interface: named.interface.map(|interface| &interfaces.all[interface]),
        parameters,
        class: adapter.map(|adapter| adapter.describe(adapter_name)).transpose()?,
        chart: behaviour::chart(machine, index),
    })
}
