extends RefCounted
## The sight and the hearing of the standard body.

const LOOK_SECONDS: float = 0.1
## Once it sees an enemy, it cannot lose it by turning while it is this near.
const FELT_METRES: float = 2.0

var sight_range: float
var sight_degrees: float
var hearing_range: float

var _node: Node
var _space: RefCounted
## The id of the enemy in sight, which may have been freed since, or 0.
var _seen: int
var _until_look: float


func _init(node: Node, space: RefCounted) -> void:
	_node = node
	_space = space


func update(seconds: float) -> void:
	_until_look -= seconds
	if _until_look > 0 or sight_range <= 0:
		return
	_until_look = LOOK_SECONDS
	if _seen != 0:
		var enemy := instance_from_id(_seen)
		if not is_living_enemy(enemy) or not _sees(enemy, FELT_METRES):
			_seen = 0
			_node.report("on_enemy_lost")
		return
	var enemies := _node.get_tree().get_nodes_in_group(_node.enemy_group).filter(is_living_enemy)
	enemies.sort_custom(func(one: Node, other: Node) -> bool: return _way_to(one).length() < _way_to(other).length())
	for enemy: Node in enemies:
		if enemy != _node.get_parent() and _sees(enemy, 0):
			_seen = enemy.get_instance_id()
			_node.report("on_enemy_seen", enemy)
			return


## The game takes its own dead out of the scene or out of the group. An NPC is dead once it has no health.
func is_living_enemy(who: Variant) -> bool:
	if not _space.holds(who) or not who.is_in_group(_node.enemy_group):
		return false
	for part: Node in who.get_children():
		var body: Variant = part.get(&"standard_body")
		if body != null and body.health <= 0:
			return false
	return true


## `where` is in the scene's own units.
func hear(where: Variant, loudness: float) -> void:
	if _space.is_place(where) and _space.in_metres(where).distance_to(_space.here()) <= hearing_range * loudness:
		_node.report("on_noise", _space.in_metres(where))


func _way_to(enemy: Node) -> Variant:
	return _space.place_of(enemy) - _space.here()


func _sees(enemy: Node, felt_metres: float) -> bool:
	var way: Variant = _way_to(enemy)
	var is_ahead: bool = absf(rad_to_deg(_space.facing().angle_to(_space.level(way)))) <= sight_degrees / 2
	if way.length() > sight_range or not (is_ahead or way.length() <= felt_metres):
		return false
	return _space.has_line_to(enemy, _node.wall_layers)
