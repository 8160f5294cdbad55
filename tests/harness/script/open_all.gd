extends SceneTree
## Loads each script of the project, and counts the NPCs' nodes that can be made.


func _initialize() -> void:
	print(_open("res://"), " nodes")
	quit()


func _open(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			var script: GDScript = load(folder.path_join(file))
			if file.ends_with("_ai.gd"):
				script.new().free()
				count += 1
	for inner: String in DirAccess.get_directories_at(folder):
		count += _open(folder.path_join(inner))
	return count
