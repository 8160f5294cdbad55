extends SceneTree
## The game of `build`. It makes no call for Sheaf to connect, and has no callback, so the tree is paused.

const Npc := preload("p_ai/npc.gd")

var _player := Node.new()
var _north: Npc
var _south: Npc
var _frame: int
var _was_paused: bool


func _initialize() -> void:
	Engine.max_fps = 250
	_player.name = "Player"
	root.add_child(_player)
	_north = _spawn("North")
	_south = _spawn("South")
	_south.pick_in_sheaf()


func _process(_delta: float) -> bool:
	_frame += 1
	if paused != _was_paused:
		_was_paused = paused
		print("paused" if paused else "resumed")
	if not paused:
		_north.send(Npc.Event.STEP)
		_north.update(0.1)
		_south.update(0.1)
		if _frame % 25 == 0:
			print("running")
	if _frame < 30000 and not _north.is_active(Npc.State.GUARD_DONE):
		return false
	FileAccess.open("report.trace", FileAccess.WRITE).store_buffer(Npc.SheafLive.report())
	return true


func _spawn(name: String) -> Npc:
	var npc := Npc.new()
	npc.name_in_sheaf = name
	npc.start()
	npc.send_named("met", _player)
	return npc
