extends RefCounted
## What the standard body needs of a 3D scene. An NPC faces against its z axis, and a character body falls.

var agent: NavigationAgent3D

var _owner: Node3D
var _eyes: Vector3


func _init(owner: Node3D, eye_height: float) -> void:
	_owner = owner
	_eyes = Vector3.UP * eye_height


func holds(who: Variant) -> bool:
	return is_instance_valid(who) and who is Node3D and who.is_inside_tree()


func is_place(value: Variant) -> bool:
	return value is Vector3


func in_metres(position: Vector3) -> Vector3:
	return position


func place_of(who: Node3D) -> Vector3:
	return who.global_position


func here() -> Vector3:
	return place_of(_owner)


## Without its height.
func level(way: Vector3) -> Vector3:
	return Vector3(way.x, 0, way.z)


func turned(way: Vector3, radians: float) -> Vector3:
	return way.rotated(Vector3.DOWN, radians)


func facing() -> Vector3:
	return level(-_owner.global_basis.z).normalized()


func face(way: Vector3) -> void:
	if not level(way).is_zero_approx():
		_owner.global_rotation.y = atan2(-way.x, -way.z)


func move(place: Vector3, seconds: float) -> void:
	var step := level(place - here())
	if _owner is not CharacterBody3D:
		_owner.global_position += step
		return
	var fall: float = 0.0 if _owner.is_on_floor() else _owner.velocity.y + _owner.get_gravity().y * seconds
	_owner.velocity = step / seconds + Vector3.UP * fall
	_owner.move_and_slide()


func has_line_to(who: Node3D, layers: int) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(here() + _eyes, who.global_position + _eyes, layers)
	if _owner is CollisionObject3D:
		ray.exclude = [_owner.get_rid()]
	var hit := _owner.get_world_3d().direct_space_state.intersect_ray(ray)
	return hit.is_empty() or hit.collider == who or who.is_ancestor_of(hit.collider)


func has_navigation() -> bool:
	return not NavigationServer3D.map_get_regions(_map()).is_empty()


## The nearest place that a path can lead to.
func walkable(place: Vector3) -> Vector3:
	return NavigationServer3D.map_get_closest_point(_map(), place) if _is_map_ready() else place


## False while the map is not ready.
func find_path(goal: Vector3) -> bool:
	if not _is_map_ready():
		return false
	if agent == null:
		_find_agent()
	agent.target_position = goal
	return true


func _find_agent() -> void:
	for own: Node in _owner.find_children("*", "NavigationAgent3D", false, false):
		agent = own
		return
	agent = NavigationAgent3D.new()
	# The agent measures from the NPC's origin, which need not lie on the mesh.
	agent.path_height_offset = walkable(here()).y - here().y
	agent.path_desired_distance = 0.4
	agent.target_desired_distance = 0.15
	_owner.add_child(agent)


func _map() -> RID:
	return _owner.get_world_3d().navigation_map


func _is_map_ready() -> bool:
	if NavigationServer3D.map_get_iteration_id(_map()) == 0:
		return false
	return NavigationServer3D.map_get_closest_point_owner(_map(), here()).is_valid()
