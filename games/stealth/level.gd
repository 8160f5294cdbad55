extends NavigationRegion2D
## Reach the gold without being caught.

const HELP := "Arrows: run     Shift: sneak     Space: whistle     Enter: start again     Health: %d"

var _ending: String


func _ready() -> void:
	bake_navigation_polygon(false)


func _process(_delta: float) -> void:
	if _ending.is_empty() and $Player.position.distance_to($Gold.position) < 20:
		_end("You have the gold.")
	$Status.text = HELP % $Player.health if _ending.is_empty() else _ending + " Enter starts again."
	if Input.is_key_pressed(KEY_ENTER):
		get_tree().reload_current_scene()


func _end(words: String) -> void:
	_ending = words
	$Player.remove_from_group("player")
	$Player.set_physics_process(false)
