@abstract
extends "npc_node.gd"
## The node of an NPC whose modules use the standard body. Its parent is a Node2D or a Node3D, at best a character body.

@warning_ignore_start("unused_signal")

signal said(line: String)
## The animation is also played, if an AnimationPlayer or an animated sprite beside this node has it.
signal animated(label: String)
## The sound is also played, if an audio player beside this node has that name.
signal sounded(label: String)
## After a blow or a shot has hit. The victim's `take_damage(amount)` has been called, if it has one.
signal attacked(victim: Node, damage: float)
signal health_changed(health: float)

const StandardBody := preload("standard_body.gd")

@export_group("Standard Body")
## It sees the nodes of this group as enemies. NPCs with the same enemies are allies.
@export var enemy_group: StringName = &"player"
## Whom it follows.
@export var leader: Node
## A path, or a node whose children are the waypoints. If empty, it is a node named Waypoints beside this one.
@export var waypoints: Node
@export var full_health: float = 100.0
## The physics layers that block its sight.
@export_flags_2d_physics var wall_layers: int = 1
## For 2D. The modules measure in metres.
@export var pixels_per_metre: float = 32.0
## For 3D. Sight goes from so far above its origin to as far above the enemy's.
@export var eye_height: float = 0.5

var standard_body: StandardBody


func _physics_process(delta: float) -> void:
	super(delta)
	if standard_body != null:
		standard_body.update(delta)


## A game makes a noise with `get_tree().call_group("sheaf_npcs", "hear", global_position, 1.0)`.
## The loudness multiplies the range at which it is heard.
func hear(where: Variant, loudness: float = 1.0) -> void:
	if standard_body != null:
		standard_body.senses.hear(where, loudness)


## Less than 0 heals.
func take_damage(amount: float) -> void:
	if standard_body != null:
		standard_body.take_damage(amount)


## Sends an event of the standard body, unless no module wants it.
func report(event: String, payload: Variant = null) -> void:
	if npc.knows(event) or npc.knows(event.get_slice(".", 0)):
		send(event, payload)


func _first_body() -> Object:
	if get_parent() is Node2D or get_parent() is Node3D:
		add_to_group(StandardBody.GROUP)
		standard_body = _make_standard_body()
	else:
		push_error("%s: its parent must be a Node2D or a Node3D, which the NPC then moves" % get_path())
	return standard_body


func _make_standard_body() -> StandardBody:
	return StandardBody.new(self)
