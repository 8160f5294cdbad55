extends SceneTree
## The yard's sentry chases a player who keeps just ahead of it, in real time, until it flees. Prints what it does.

var _sentry: Node2D
var _ai: Node
var _player: Node2D


func _initialize() -> void:
	var level: Node2D = load("res://level.tscn").instantiate()
	_sentry = level.get_node("YardSentry")
	_ai = _sentry.get_node("SentryAi")
	_player = level.get_node("Player")
	for other: String in ["HallSentry", "VaultSentry"]:
		level.get_node(other).free()
	for wall: Node in level.find_children("*", "StaticBody2D"):
		wall.free()
	_ai.state_entered.connect(_on_entered)
	root.add_child(level)


func _physics_process(_delta: float) -> bool:
	_player.global_position = _sentry.global_position + Vector2.from_angle(_sentry.global_rotation) * 90
	return false


func _on_entered(state: String) -> void:
	if not state.begins_with("SentryBrain."):
		return
	print(state)
	if state == "SentryBrain.furious":
		var before := _sentry.global_position
		await create_timer(0.5).timeout
		print("It still chases: ", _sentry.global_position.distance_to(before) > 20)
		print("The game's own constant holds: ", _ai.npc.is_active(_ai.Npc.State.SENTRY_BRAIN_FIGHTING))
	elif state == "SentryBrain.fleeing":
		quit()
