extends Node2D
## It stands still until it is shot down.

var _health: float = 50.0


func take_damage(amount: float) -> void:
	_health -= amount
	if _health <= 0:
		queue_free()
