extends RefCounted
## What the standard body needs of a 2D scene, in metres. An NPC faces along its x axis.

var agent: NavigationAgent2D

var _owner: Node2D
var _pixels_per_metre: float


func _init(owner: Node2D, pixels_per_metre: float) -> void:
	_owner = owner
	_pixels_per_metre = pixels_per_metre


func holds(who: Variant) -> bool:
	return is_instance_valid(who) and who is Node2D and who.is_inside_tree()


func is_place(value: Variant) -> bool:
	return value is Vector2


func in_metres(position: Vector2) -> Vector2:
	return position / _pixels_per_metre


func place_of(who: Node2D) -> Vector2:
	return in_metres(who.global_position)


func here() -> Vector2:
	return place_of(_owner)


func level(way: Vector2) -> Vector2:
	return way


func turned(way: Vector2, radians: float) -> Vector2:
	return way.rotated(radians)


func facing() -> Vector2:
	return Vector2.from_angle(_owner.global_rotation)


func face(way: Vector2) -> void:
	if not way.is_zero_approx():
		_owner.global_rotation = way.angle()


func move(place: Vector2, seconds: float) -> void:
	var step := (place - here()) * _pixels_per_metre
	if _owner is not CharacterBody2D:
		_owner.global_position += step
		return
	_owner.velocity = step / seconds
	if not step.is_zero_approx():
		_owner.move_and_slide()


func has_line_to(who: Node2D, layers: int) -> bool:
	var ray := PhysicsRayQueryParameters2D.create(_owner.global_position, who.global_position, layers)
	if _owner is CollisionObject2D:
		ray.exclude = [_owner.get_rid()]
	var hit := _owner.get_world_2d().direct_space_state.intersect_ray(ray)
	return hit.is_empty() or hit.collider == who or who.is_ancestor_of(hit.collider)


func has_navigation() -> bool:
	return not NavigationServer2D.map_get_regions(_map()).is_empty()


## The nearest place that a path can lead to.
func walkable(place: Vector2) -> Vector2:
	if not _is_map_ready():
		return place
	return in_metres(NavigationServer2D.map_get_closest_point(_map(), place * _pixels_per_metre))


## False while the map is not ready.
func find_path(goal: Vector2) -> bool:
	if not _is_map_ready():
		return false
	if agent == null:
		_find_agent()
	agent.target_position = goal * _pixels_per_metre
	return true


func _find_agent() -> void:
	for own: Node in _owner.find_children("*", "NavigationAgent2D", false, false):
		agent = own
		return
	agent = NavigationAgent2D.new()
	agent.path_desired_distance = 0.15 * _pixels_per_metre
	agent.target_desired_distance = agent.path_desired_distance
	_owner.add_child(agent)


func _map() -> RID:
	return _owner.get_world_2d().navigation_map


func _is_map_ready() -> bool:
	if NavigationServer2D.map_get_iteration_id(_map()) == 0:
		return false
	return NavigationServer2D.map_get_closest_point_owner(_map(), _owner.global_position).is_valid()
