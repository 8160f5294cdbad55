extends SceneTree
## Prints a sentry's parameters as its mask, a file and the inspector set them.


func _initialize() -> void:
	FileAccess.open("res://sentry.txt", FileAccess.WRITE).store_string("Hearing.range = 3\nSquadAlarm.range = 4\n")
	var ai := SentryAi.new()
	ai.mask = "BOLD"
	ai.parameter_file = "res://sentry.txt"
	ai.squad_alarm_range = 5
	ai.suspicion_memory_seconds = 6
	var guard := Node2D.new()
	guard.add_child(ai)
	root.add_child(guard)
	await process_frame
	for parameter: String in ["vision_cone_range", "hearing_range", "squad_alarm_range", "suspicion_memory_seconds"]:
		print(parameter, " ", ai.npc.parameters.get(parameter))
	quit()
