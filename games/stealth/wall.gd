extends StaticBody2D

@export var size := Vector2(32, 32)


func _enter_tree() -> void:
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	add_child(collider)


func _draw() -> void:
	draw_rect(Rect2(-size / 2, size), Color(0.33, 0.37, 0.45))
