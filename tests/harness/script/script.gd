extends SceneTree
## Follows a script of `tests/cli/scripted.rs`, in the folder above the project.

var _folder := ProjectSettings.globalize_path("res://").path_join("..")


func _initialize() -> void:
	var npcs: Dictionary[String, RefCounted] = {}
	for line: String in FileAccess.get_file_as_string(_folder.path_join("script")).split("\n", false):
		var words := line.split(" ", false)
		if words[1] == "load" or words[0] not in npcs:
			npcs[words[0]] = load("res://%s_ai/npc.gd" % words[0]).new()
		for said: String in _follow(npcs[words[0]], words[1], words[2]):
			print(said)
	quit()


func _follow(npc: RefCounted, verb: String, word: String) -> Array:
	var report := []
	match verb:
		"start", "stop", "restart":
			npc.call(verb)
		"send":
			npc.send_named(word)
		"tick":
			npc.tick(word.to_float())
		"save":
			FileAccess.open(_folder.path_join(word), FileAccess.WRITE).store_buffer(npc.save(Callable(), report))
		"load":
			npc.restore(FileAccess.get_file_as_bytes(_folder.path_join(word)), Callable(), report)
		"damage":
			_damage(npc, word.to_int())
		_:
			npc.restore(npc.save_compact())
			report.append(word + ": " + ", ".join(npc.active_states()))
	return report


func _damage(npc: RefCounted, rounds: int) -> void:
	var named: PackedByteArray = npc.save()
	var compact: PackedByteArray = npc.save_compact()
	seed(1)
	for turn: int in rounds:
		for whole: PackedByteArray in [named, compact]:
			var spoilt := whole.slice(0, whole.size() - (randi() % whole.size() if turn % 4 == 0 else 0))
			for hit: int in turn % 3 + 1:
				spoilt[randi() % spoilt.size()] = randi() % 256
			if spoilt != whole and (npc.restore(spoilt) or npc.save() != named):
				print("damage was done")
			npc.restore(compact)
