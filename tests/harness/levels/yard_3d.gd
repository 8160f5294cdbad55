extends SceneTree
## A 3D yard with a wall across it, in which each of the examples does its job.

const WALL := AABB(Vector3(-4, 0, -0.5), Vector3(8, 3, 1))

var _yard := NavigationRegion3D.new()
var _player := Node3D.new()


func _initialize() -> void:
	seed(1)
	root.add_child(_yard)
	await process_frame
	_add_box(AABB(Vector3(-15, -1, -15), Vector3(30, 1, 30)))
	_add_box(WALL)
	_yard.navigation_mesh = NavigationMesh.new()
	_yard.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_yard.bake_navigation_mesh(false)
	_yard.add_child(_player)
	_player.add_to_group("player")
	await _try_sentry()
	await _try_companion()
	await _try_villager()
	await _try_warlord()
	quit()


func _try_sentry() -> void:
	_player.position = Vector3(0, 1, -3)
	var ai := _add_npc(SentryAi.new(), Vector3(0, 1, 3))
	await create_timer(2).timeout
	print("Behind the wall: ", "SentryBrain.patrolling" in ai.active_states())
	call_group("sheaf_npcs", "hear", _player.position)
	var blow: Array = await ai.attacked
	print("It came round and struck: ", blow == [_player, 20.0] and ai.get_parent().position.z < WALL.position.z)
	ai.take_damage(80)
	await create_timer(2).timeout
	print("Hurt, it fled: ", ai.standard_body.distance_to(_player) > 4)
	ai.get_parent().queue_free()


func _try_companion() -> void:
	_player.position = Vector3(-12, 1, -12)
	var ai := _add_npc(CompanionAi.new(), Vector3(12, 1, 12))
	ai.enemy_group = &"monsters"
	ai.leader = _player
	await create_timer(14).timeout
	print("It followed: ", ai.standard_body.distance_to(_player) < 2.5)
	var monster := _add_marker("monsters", Vector3(-5, 1, -10))
	print("It shot: ", await ai.attacked == [monster, 10.0])
	monster.queue_free()
	await create_timer(3).timeout
	print("It follows again: ", "TwoGoalBrain.usual" in ai.active_states())
	ai.get_parent().queue_free()


func _try_villager() -> void:
	_add_marker("home", Vector3(10, 0, 10))
	var field := _add_marker("work", Vector3(10, 0, 5))
	var ai := _add_npc(VillagerAi.new(), Vector3(12, 1, 12))
	print("It does ", await ai.animated, ", and then ", await ai.animated)
	print("It is in the field: ", ai.standard_body.distance_to(field) < 1.5)
	ai.get_parent().queue_free()


func _try_warlord() -> void:
	var ai := _add_npc(WarlordAi.new(), Vector3(12, 1, 12))
	var minion := _add_npc(SentryAi.new(), Vector3(8, 1, 12))
	ai.animated.connect(print)
	await create_timer(1).timeout
	ai.take_damage(50)
	await create_timer(0.1).timeout
	print("Its minion comes: ", "SearchArea.hurrying" in minion.active_states())


func _add_box(box: AABB) -> void:
	var body := StaticBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = box.size
	body.position = box.get_center()
	body.add_child(collider)
	_yard.add_child(body)


func _add_marker(group: String, place: Vector3) -> Node3D:
	var marker := Node3D.new()
	marker.position = place
	marker.add_to_group(group)
	_yard.add_child(marker)
	return marker


func _add_npc(ai: Node, place: Vector3) -> Node:
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.3
	body.position = place
	body.add_child(collider)
	body.add_child(ai)
	_yard.add_child(body)
	return ai
