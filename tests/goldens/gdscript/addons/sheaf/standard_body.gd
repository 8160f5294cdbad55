extends RefCounted
## Answers the calls of the standard body in a scene. Places and distances are in metres.

const Legs := preload("legs.gd")
const Senses := preload("senses.gd")
const Space2D := preload("space_2d.gd")
const Space3D := preload("space_3d.gd")
const GROUP := &"sheaf_npcs"
const TOKENS := &"_sheaf_tokens"

var health: float
var legs: Legs
var senses: Senses
## One of Space2D and Space3D, which have the same methods.
var space: RefCounted

var _node: Node
var _random := RandomNumberGenerator.new()
var _route: Array
var _has_read_route: bool
var _token_giver: Node


func _init(node: Node, random_seed: int) -> void:
	_node = node
	_random.seed = random_seed
	health = node.full_health
	if node.get_parent() is Node2D:
		space = Space2D.new(node.get_parent(), node.pixels_per_metre)
	else:
		space = Space3D.new(node.get_parent(), node.eye_height)
	legs = Legs.new(node, space)
	senses = Senses.new(node, space)


func update(seconds: float) -> void:
	_read_route()
	if health > 0:
		senses.update(seconds)
	else:
		legs.halt()
		return_token()
	legs.update(seconds)


## What the charts are sent for one of its events, with the payloads.
func events_for(event: String, payload: Variant) -> Dictionary[String, Variant]:
	return {event: payload}


## The charts hear of it at the end of the frame, so that none strikes back in the middle of the attacker's step.
func take_damage(amount: float) -> void:
	health = clampf(health - amount, 0, _node.full_health)
	_node.health_changed.emit(health)
	_node.report.call_deferred("on_health", health / _node.full_health)


func here() -> Variant:
	return space.here()


## Its own place, for one who is gone. A place stays as it is.
func place_of(who: Variant) -> Variant:
	if space.is_place(who):
		return who
	return space.place_of(who) if space.holds(who) else here()


## 0 for one who is gone.
func distance_to(who: Variant) -> float:
	return here().distance_to(place_of(who))


func face(place: Variant) -> void:
	space.face(place_of(place) - here())


func turn_by(degrees: float) -> void:
	space.face(space.turned(space.facing(), deg_to_rad(degrees)))


func go_to(place: Variant, speed: float) -> void:
	legs.go_to(place_of(place) if space.holds(place) else place, speed)


func halt() -> void:
	legs.halt()


func place_near(place: Variant, radius: float) -> Variant:
	var offset: Variant = space.turned(space.facing(), _random.randf() * TAU) * radius * sqrt(_random.randf())
	return space.walkable(place_of(place) + offset)


## It tries straight away first, and turns aside where a wall leaves it little room.
func place_away_from(place: Variant, metres: float) -> Variant:
	var threat: Variant = place_of(place)
	var away: Variant = -space.facing() if threat == here() else space.level(here() - threat).normalized()
	var best: Variant = here()
	for degrees: float in [0, 45, -45, 90, -90]:
		var tried: Variant = space.walkable(here() + space.turned(away, deg_to_rad(degrees)) * metres)
		if tried.distance_to(threat) > best.distance_to(threat):
			best = tried
	return best


## That of the nearest node in the group of this name, or null.
func place_named(label: String) -> Variant:
	var nearest: Node = null
	for node: Node in _node.get_tree().get_nodes_in_group(label):
		if space.holds(node) and (nearest == null or distance_to(node) < distance_to(nearest)):
			nearest = node
	return null if nearest == null else place_of(nearest)


func waypoint_count() -> float:
	_read_route()
	return _route.size()


## After the last comes the first again.
func waypoint(index: float) -> Variant:
	return here() if waypoint_count() == 0 else _route[posmod(int(index), _route.size())]


func leader() -> Variant:
	return _node.leader if is_instance_valid(_node.leader) else null


func watch(metres: float, degrees: float) -> void:
	senses.sight_range = metres
	senses.sight_degrees = degrees


func listen(metres: float) -> void:
	senses.hearing_range = metres


func strike(who: Variant, damage: float, reach: float) -> void:
	if distance_to(who) <= reach:
		shoot_at(who, damage)


## It hits at once, unless a wall is in the way.
func shoot_at(who: Variant, damage: float) -> void:
	if health <= 0 or not space.holds(who) or not space.has_line_to(who, _node.wall_layers):
		return
	face(place_of(who))
	for part: Node in [who] + who.get_children():
		if part.has_method(&"take_damage"):
			part.take_damage(damage)
			break
	_node.attacked.emit(who, damage)


func play_animation(label: String) -> void:
	for part: Node in _node.get_parent().get_children():
		var is_sprite := part is AnimatedSprite2D or part is AnimatedSprite3D
		var holder: Object = part.sprite_frames if is_sprite else part as AnimationPlayer
		if holder != null and holder.has_animation(label):
			part.play(label)
	_node.animated.emit(label)


func play_sound(label: String) -> void:
	for part: Node in _node.get_parent().get_children():
		if part.name == label and part.get_class().begins_with("AudioStreamPlayer"):
			part.play()
	_node.sounded.emit(label)


func say(line: String) -> void:
	_node.said.emit(line)


## The allies hear it at the end of the frame, so that none answers in the middle of this one's step.
func tell_allies(topic: String, place: Variant, metres: float) -> void:
	for ally: Node in _node.get_tree().get_nodes_in_group(GROUP):
		var is_near: bool = space.holds(ally.get_parent()) and distance_to(ally.get_parent()) <= metres
		if ally != _node and ally.enemy_group == _node.enemy_group and is_near:
			ally.report.call_deferred("on_ally." + topic, place)


func take_token(who: Variant, most: float) -> bool:
	return_token()
	if not space.holds(who):
		return false
	# An NPC that was freed has not given its token back.
	var holders: Array = who.get_meta(TOKENS, []).filter(is_instance_id_valid)
	if holders.size() >= most:
		return false
	who.set_meta(TOKENS, holders + [get_instance_id()])
	_token_giver = who
	return true


func return_token() -> void:
	if is_instance_valid(_token_giver):
		_token_giver.get_meta(TOKENS).erase(get_instance_id())
	_token_giver = null


## It is read before the first move, since waypoints that lie below the NPC would move with it.
func _read_route() -> void:
	if _has_read_route:
		return
	_has_read_route = true
	var holder: Node = _node.waypoints if _node.waypoints != null else _node.get_node_or_null("../Waypoints")
	if holder is Path2D or holder is Path3D:
		for index: int in holder.curve.point_count:
			_route.append(space.in_metres(holder.to_global(holder.curve.get_point_position(index))))
	elif holder != null:
		_route = holder.get_children().filter(space.holds).map(space.place_of)
