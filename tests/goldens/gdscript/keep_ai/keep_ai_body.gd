# Written by Sheaf from the project keep. Exporting again replaces it.
class_name KeepAiBody
extends RefCounted
## All that the modules with no class ask of the game. Extend it, or give any object some of these methods.

@warning_ignore_start("unused_parameter")

const SheafLog := preload("../addons/sheaf/chart_log.gd")


## A chart reads the member distance of one of the game's objects.
func distance_of(owner: Variant) -> Variant:
	return preload("../addons/sheaf/values.gd").member_of(owner, "distance")


## For Guard.
func is_brave() -> bool:
	SheafLog.unanswered("keep", "is_brave")
	var nothing: bool = false
	return nothing


## For Bell.
func ring(text: String) -> void:
	pass


## For Bell.
func volume() -> bool:
	SheafLog.unanswered("keep", "volume")
	var nothing: bool = false
	return nothing


## For Guard.
func walk(number: float) -> void:
	pass
