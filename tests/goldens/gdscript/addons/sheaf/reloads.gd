extends RefCounted
## The charts and the parameters that Sheaf has sent while the game runs. The game's own files stay as they are.

const SheafParameterFile := preload("parameter_file.gd")
## Sheaf sends their texts in this order. Each uses those before it.
const FILES: Array[String] = ["parts/parameters.gd", "parts/calls.gd", "parts/charts.gd", "npc.gd"]

## An NPC is being made to take another's place.
var is_making: bool

## By project.
var _scripts: Dictionary[String, Script]
var _keys: Dictionary[String, int]
## The edits of parameters, in their order.
var _defaults: Array[Dictionary]
## Each is removed as the game ends.
var _folders: Array[DirAccess]


## Returns a sentence if the charts cannot be used.
func take(order: String) -> Array:
	var sent: Variant = JSON.parse_string(order)
	var folder := DirAccess.create_temp("sheaf")
	if sent is not Dictionary or folder == null or folder.make_dir("parts") != OK:
		return ["The game could not store the new charts."]
	_folders.append(folder)
	var path := ""
	for place: int in FILES.size():
		path = folder.get_current_dir().path_join(FILES[place])
		var way_up := "../" if FILES[place] == "npc.gd" else "../../"
		FileAccess.open(path, FileAccess.WRITE).store_string(_rooted(sent.files[place], way_up))
	var script: Script = load(path)
	if script == null or not script.can_instantiate():
		return ["The game could not load the new charts. If they need a new class, export, and start the game again."]
	_scripts[sent.project] = script
	is_making = true
	_keys[sent.project] = script.new().charts_key()
	is_making = false
	return []


func take_default(order: String) -> void:
	var edit: Variant = JSON.parse_string(order)
	if edit is Dictionary:
		_defaults.append(edit)


## An NPC that has a value of its own keeps it.
func give_new_defaults(npc: RefCounted) -> void:
	for edit: Dictionary in _defaults:
		if edit.project != npc.project_name() or edit.mask != npc.mask_name():
			continue
		for rule: Array in npc.parameters.rules():
			if rule[0] == edit.name and is_same(npc.parameters.get(rule[1]), SheafParameterFile.value_in(edit.old, rule)):
				npc.set_parameter_text(edit.name, edit["new"])


func is_behind(npc: RefCounted) -> bool:
	return _keys.get(npc.project_name(), npc.charts_key()) != npc.charts_key()


## Null if the new charts lack its mask.
func successor_of(npc: RefCounted) -> RefCounted:
	var script := _scripts[npc.project_name()]
	is_making = true
	var mask: int = script.new().mask_called(npc.mask_name())
	var successor: RefCounted = script.new(null, mask) if mask >= 0 else null
	is_making = false
	return successor


## What the text reaches by going up is in the folder that the game was exported to.
func _rooted(text: String, way_up: String) -> String:
	var own: Script = get_script()
	var root := own.resource_path.get_base_dir().get_base_dir().get_base_dir().path_join("x").trim_suffix("x")
	for lead: String in ['preload("', 'extends "']:
		text = text.replace(lead + way_up, lead + root)
	return text
