# Written by Sheaf from the project keep. Exporting again replaces it.
class_name KeepAi
extends Node
## One NPC's charts.

## A state is `Instance.state`.
signal state_entered(state: String)
signal state_left(state: String)

const Npc := preload("npc.gd")
const SheafDigits := preload("../addons/sheaf/digits.gd")
const SheafPicker := preload("../addons/sheaf/picker.gd")
const SheafValues := preload("../addons/sheaf/values.gd")

## Which modules are switched off.
@export_custom(PROPERTY_HINT_ENUM, "ALL_ON,SILENT") var mask: String = "ALL_ON"
## It answers the charts' calls. So do this node's parent and children, where they have the methods.
@export var body: Node
## NPCs with one seed draw the same random numbers. With 0, each has its own.
@export var random_seed: int
## Lines such as `Guard.reach = 4.5`. What is changed in the inspector wins over it.
@export_file var parameter_file: String

@export_group("Guard", "guard_")
@export var guard_speed: float = 2.0:
	set(value):
		guard_speed = value
		_pass_on(&"guard_speed", value)

## It starts with the first physics frame or the first event, unless it has been restored by then.
var npc: RefCounted

var _has_begun: bool


func _ready() -> void:
	npc = _make_npc()
	npc.name_in_sheaf = get_parent().name
	if Npc.SheafLive.black_box().is_on:
		SheafPicker.offer(self)
	var own_seed := random_seed if random_seed != 0 else randi() >> 1
	npc.set_seed(own_seed)
	_take_inspected()
	for candidate: Object in [get_parent()] + get_children() + [body]:
		if candidate != null:
			npc.use_body(candidate)
	_find_classes()
	npc.on_state_entered(state_entered.emit)
	npc.on_state_left(state_left.emit)
	npc.on_event_leaving(_announce)


func _physics_process(delta: float) -> void:
	if _start():
		npc.update(delta)


## Delivers an event by its name.
func send(event: String, payload: Variant = null) -> bool:
	return _start() and npc.send_named(event, payload)


## The active leaves, each as `Instance.state`.
func active_states() -> PackedStringArray:
	return PackedStringArray() if npc == null else PackedStringArray(npc.active_states())


## False while the node is not ready.
func _start() -> bool:
	if npc == null or _has_begun:
		return npc != null
	_has_begun = true
	var missing: Array[StringName] = npc.unanswered_calls()
	if not missing.is_empty():
		push_warning("%s: no body has the methods %s" % [get_path(), ", ".join(missing)])
	npc.start()
	return true


func _pass_on(parameter: StringName, value: Variant) -> void:
	if npc != null:
		npc.set_parameter(parameter, value)


func _with_file(parameters: RefCounted) -> RefCounted:
	if parameter_file.is_empty():
		return parameters
	if not FileAccess.file_exists(parameter_file):
		push_error("%s: there is no file %s" % [get_path(), parameter_file])
		return parameters
	for problem: String in parameters.read(FileAccess.get_file_as_string(parameter_file)):
		push_error("%s: %s" % [parameter_file, problem])
	return parameters


func _take_inspected() -> void:
	var in_project: RefCounted = npc.new_parameters()
	var shown := _inspected()
	for parameter: StringName in shown:
		if SheafValues.differ(shown[parameter], in_project.get(parameter)):
			npc.set_parameter(parameter, shown[parameter])


## Where several instances have one class, they take its nodes in order. One that the scene lacks is added.
func _find_classes() -> void:
	var unused: Array = [get_parent()] + get_parent().find_children("*", "", true, false)
	var scripts: Dictionary[String, Script] = npc.scripts_to_make()
	for instance: String in scripts:
		for node: Node in unused:
			if is_instance_of(node, scripts[instance]):
				npc.classes[instance] = node
				unused.erase(node)
				break
		var is_node := ClassDB.is_parent_class(scripts[instance].get_instance_base_type(), &"Node")
		if npc.classes[instance] == null and is_node:
			npc.classes[instance] = scripts[instance].new()
			add_child(npc.classes[instance])


func tell_recovered(payload: Variant = null) -> bool:
	return _start() and npc.tell_recovered(payload)


func tell_seen(payload: Variant = null) -> bool:
	return _start() and npc.tell_seen(payload)


func tell_stunned(payload: Variant = null) -> bool:
	return _start() and npc.tell_stunned(payload)


func _make_npc() -> RefCounted:
	if mask not in Npc.Mask:
		push_warning("%s: the project no longer has the mask %s" % [get_path(), mask])
	return Npc.new(_with_file(Npc.new_parameters()), Npc.Mask.get(mask, 0))


func _inspected() -> Dictionary[StringName, Variant]:
	return {
		&"guard_speed": guard_speed,
	}


func _announce(_event: String, _payload: Variant) -> void:
	pass
