extends SceneTree
## A shooter on the standard body wanders, and then shoots an intruder down.

const Intruder := preload("target.gd")


func _initialize() -> void:
	var soldier := CharacterBody2D.new()
	var ai: Node = load("res://ai/shooter_ai/shooter_ai.gd").new()
	soldier.add_child(ai)
	root.add_child(soldier)
	await create_timer(8).timeout
	print("It wandered: ", soldier.position.length() > 0)
	var intruder := Intruder.new()
	intruder.add_to_group(&"player")
	intruder.position = soldier.position + Vector2.from_angle(soldier.rotation) * 200
	root.add_child(intruder)
	await create_timer(3).timeout
	print("It fights: ", "Brain.combat" in ai.active_states())
	await create_timer(20).timeout
	print("It has won: ", not is_instance_valid(intruder))
	print("It still fights: ", "Brain.combat" in ai.active_states())
	quit()
