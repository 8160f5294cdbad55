extends Node
## Ctrl and a click near an NPC have Sheaf show it. The first AI node adds this to the root, while Sheaf is wanted.

const GROUP := &"sheaf_pickable"
const REACH_PIXELS: float = 80.0


static func offer(ai: Node) -> void:
	ai.add_to_group(GROUP)
	var root := ai.get_tree().root
	if not root.has_meta(&"sheaf_picker"):
		root.set_meta(&"sheaf_picker", true)
		root.add_child.call_deferred(new(), false, Node.INTERNAL_MODE_BACK)


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS


func _input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click == null or not click.pressed or not click.is_command_or_control_pressed():
		return
	var nearest: Node = null
	var least := REACH_PIXELS
	for ai: Node in get_tree().get_nodes_in_group(GROUP):
		var distance := _on_screen(ai.get_parent()).distance_to(click.position)
		if distance < least:
			least = distance
			nearest = ai
	if nearest != null:
		nearest.npc.pick_in_sheaf()


func _on_screen(owner_node: Node) -> Vector2:
	if owner_node is CanvasItem:
		return owner_node.get_global_transform_with_canvas().origin
	var camera := owner_node.get_viewport().get_camera_3d()
	if owner_node is Node3D and camera != null and not camera.is_position_behind(owner_node.global_position):
		return camera.unproject_position(owner_node.global_position)
	return Vector2.INF
