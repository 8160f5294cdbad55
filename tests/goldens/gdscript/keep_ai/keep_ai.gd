# Written by Sheaf from the project keep. Exporting again replaces it.
class_name KeepAi
extends "../addons/sheaf/npc_node.gd"
## One NPC's charts.


const Npc := preload("npc.gd")
const SheafDigits := preload("../addons/sheaf/digits.gd")

## Which modules are switched off.
@export_custom(PROPERTY_HINT_ENUM, "ALL_ON,SILENT") var mask: String = "ALL_ON"

@export_group("Guard", "guard_")
@export var guard_speed: float = 2.0:
	set(value):
		guard_speed = value
		_pass_on(&"guard_speed", value)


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
