@abstract
extends "standard_node.gd"
## The node of an NPC made of the shooter's modules. Their events are older than those of the standard body.

const SoldierBody := preload("soldier_body.gd")


func report(event: String, payload: Variant = null) -> void:
	super(event, payload)
	if standard_body is SoldierBody:
		var older: Dictionary[String, Variant] = standard_body.older_events(event, payload)
		for named: String in older:
			super(named, older[named])


func _make_standard_body() -> StandardBody:
	return SoldierBody.new(self)
