extends SceneTree
## Plays the stealth game by its keys: whistles behind a wall, is found, and runs off. Prints what the sentries do.

var _level: Node2D


func _initialize() -> void:
	seed(1)
	_level = load("res://level.tscn").instantiate()
	for place: String in ["Yard", "Hall"]:
		_level.get_node(place + "Sentry/SentryAi").state_entered.connect(_on_entered.bind(place))
	root.add_child(_level)
	await create_timer(0.5).timeout
	await _hold("ui_select", 0.1)
	await _until("fighting")
	await create_timer(1.5).timeout
	print("The player is hurt: ", _level.get_node("Player").health < 100)
	for leg: Array in [["ui_down", 1.0], ["ui_right", 1.2], ["ui_up", 2.0], ["ui_left", 1.0], ["ui_up", 1.2]]:
		await _hold(leg[0], leg[1])
	await _until("patrolling")
	quit()


func _hold(action: String, seconds: float) -> void:
	Input.action_press(action)
	await create_timer(seconds).timeout
	Input.action_release(action)


func _until(state: String) -> void:
	while "SentryBrain." + state not in _level.get_node("YardSentry/SentryAi").active_states():
		await physics_frame


func _on_entered(state: String, place: String) -> void:
	if state.begins_with("SentryBrain.") and state.get_slice(".", 1) not in ["alive", "at_peace"]:
		print(place, ": ", state.get_slice(".", 1))
