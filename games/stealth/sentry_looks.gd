extends CharacterBody2D
## Draws a sentry, what it sees and what it says. All that it does comes from the exported node.

const COLOURS: Dictionary[String, Color] = {
	"SentryBrain.patrolling": Color(0.55, 0.85, 0.55),
	"SentryBrain.returning": Color(0.55, 0.85, 0.55),
	"SentryBrain.investigating": Color(1.0, 0.85, 0.3),
	"SentryBrain.searching": Color(1.0, 0.6, 0.25),
	"SentryBrain.fighting": Color(1.0, 0.3, 0.3),
	"SentryBrain.fleeing": Color(0.8, 0.6, 1.0),
}
const RAYS: int = 48

var _colour := Color.GRAY
var _line: String
var _line_left: float
var _cone := PackedVector2Array()

@onready var _ai: SentryAi = $SentryAi


func _physics_process(delta: float) -> void:
	_line_left -= delta
	var senses := _ai.standard_body.senses
	_cone = [Vector2.ZERO]
	for index: int in RAYS + 1:
		var angle := deg_to_rad(senses.sight_degrees) * (float(index) / RAYS - 0.5)
		var end := to_global(Vector2.from_angle(angle) * senses.sight_range * _ai.pixels_per_metre)
		var ray := PhysicsRayQueryParameters2D.create(global_position, end, _ai.wall_layers)
		_cone.append(to_local(get_world_2d().direct_space_state.intersect_ray(ray).get("position", end)))
	queue_redraw()


func _draw() -> void:
	for index: int in range(2, _cone.size()):
		draw_primitive([_cone[0], _cone[index - 1], _cone[index]], [Color(_colour, 0.16)], [])
	draw_circle(Vector2.ZERO, 11, _colour, true, -1, true)
	draw_line(Vector2.ZERO, Vector2(16, 0), Color.WHITE, 2, true)
	if _line_left > 0:
		draw_set_transform(Vector2.ZERO, -global_rotation)
		draw_string(ThemeDB.fallback_font, Vector2(-100, -20), _line, HORIZONTAL_ALIGNMENT_CENTER, 200)


func _on_state_entered(state: String) -> void:
	_colour = COLOURS.get(state, _colour)


func _on_said(line: String) -> void:
	_line = line
	_line_left = 2.5
