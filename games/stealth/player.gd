extends CharacterBody2D
## Running makes noise, and sneaking none.

signal was_caught

const RUN_SPEED: float = 150.0
const SNEAK_SPEED: float = 70.0
const STEP_SECONDS: float = 0.35
const STEP_LOUDNESS: float = 0.4
const RING_SECONDS: float = 0.4
## How far a sentry hears a loudness of 1, in pixels.
const EARSHOT: float = 320.0

var health: float = 100.0

var _until_step: float
var _ring_radius: float
var _ring_left: float


func _physics_process(delta: float) -> void:
	var is_sneaking := Input.is_key_pressed(KEY_SHIFT)
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	velocity = way * (SNEAK_SPEED if is_sneaking else RUN_SPEED)
	move_and_slide()
	_until_step -= delta
	_ring_left -= delta
	if Input.is_action_just_pressed("ui_select"):
		_make_noise(1.0)
	elif way != Vector2.ZERO and not is_sneaking and _until_step <= 0:
		_until_step = STEP_SECONDS
		_make_noise(STEP_LOUDNESS)
	queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10, Color(0.35, 0.75, 1.0), true, -1, true)
	if _ring_left > 0:
		var colour := Color(0.35, 0.75, 1.0, _ring_left / RING_SECONDS)
		draw_circle(Vector2.ZERO, _ring_radius * (1 - _ring_left / RING_SECONDS), colour, false, 1.5, true)


func take_damage(amount: float) -> void:
	health = maxf(health - amount, 0)
	if health == 0:
		was_caught.emit()


func _make_noise(loudness: float) -> void:
	_ring_radius = loudness * EARSHOT
	_ring_left = RING_SECONDS
	get_tree().call_group("sheaf_npcs", "hear", global_position, loudness)
