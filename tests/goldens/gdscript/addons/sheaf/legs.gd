extends RefCounted
## The moves of the standard body: along a navigation agent's path, or straight where the level has no navigation.

## A move has arrived this near to its end, and is blocked if its path ends farther from it than the second.
const ARRIVED_METRES: float = 0.2
const NEAR_ENOUGH_METRES: float = 1.0
## A move is blocked once it has made less than this share of its way for this long.
const STUCK_SHARE: float = 0.1
const STUCK_SECONDS: float = 1.0

var _node: Node
var _space: RefCounted
var _is_moving: bool
var _goal: Variant
var _speed: float
var _has_path: bool
var _stuck_seconds: float


func _init(node: Node, space: RefCounted) -> void:
	_node = node
	_space = space


func go_to(goal: Variant, speed: float) -> void:
	_is_moving = true
	_goal = goal
	_speed = speed
	_has_path = false
	_stuck_seconds = 0


func halt() -> void:
	_is_moving = false


func update(seconds: float) -> void:
	if not _is_moving:
		_space.move(_space.here(), seconds)
		return
	if not _space.is_place(_goal):
		_end("on_blocked")
		return
	var start: Variant = _space.here()
	var left: float = _space.level(_goal - start).length()
	var next: Variant = _next_place()
	if left <= ARRIVED_METRES or next == null or _stuck_seconds > STUCK_SECONDS:
		_end("on_arrived" if left <= NEAR_ENOUGH_METRES else "on_blocked")
		return
	var way: Variant = _space.level(next - start)
	_space.face(way)
	_space.move(start + way.limit_length(_speed * seconds), seconds)
	var is_stuck: bool = _space.here().distance_to(start) < STUCK_SHARE * _speed * seconds
	_stuck_seconds = _stuck_seconds + seconds if is_stuck else 0.0


## Null at the end of the path.
func _next_place() -> Variant:
	if not _space.has_navigation():
		return _goal
	if not _has_path:
		# A navigation mesh is ready only some frames after it has been added.
		_has_path = _space.find_path(_goal)
		if not _has_path:
			return _space.here()
	var next: Variant = _space.in_metres(_space.agent.get_next_path_position())
	return null if _space.agent.is_navigation_finished() else next


func _end(event: String) -> void:
	_is_moving = false
	_node.report(event)
