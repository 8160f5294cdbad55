extends SceneTree
## Plays each script with a trace, then on a new NPC for every step, restored from the last, and then recorded.

var values: Array = [null, true, false, 0.0, 1.0, 2.5, -40.0, "3", "\u00e9 b", RefCounted.new()]

var _seed: int
var _sent: String
var _npc: RefCounted


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	for at: int in range(0, words.size(), 2):
		var kind: GDScript = load("res://random_%s.gd" % words[at])
		kind.SheafLog.set_sink(_ignore)
		_play(kind, words[at + 1], false)
		_play(kind, words[at + 1], true)
		_record(kind, words[at + 1])
	_npc = null
	quit()


func roll(count: int) -> int:
	_seed = (_seed * 1103515245 + 12345) & 0x7FFFFFFF
	return (_seed >> 16) % count


func act() -> void:
	if roll(40) == 0:
		_npc.send_named(_sent, 1)


func decide() -> bool:
	act()
	return roll(2) == 0


func answer() -> Variant:
	act()
	return values[roll(10)]


func _ignore(_instance: String, _label: String, _value: Variant) -> void:
	pass


func _id_of(_held: Variant) -> int:
	return 7


func _with_id(id: int) -> Variant:
	return values[9 if id == 7 else 0]


func _make(kind: GDScript, mask: int) -> void:
	_npc = kind.new(null, mask)
	_npc.player = self


func _play(kind: GDScript, path: String, restores: bool) -> void:
	var words := FileAccess.get_file_as_string(path).replace("\n", " ").split(" ", false)
	var saves := FileAccess.open(path + (".restored" if restores else ".saves"), FileAccess.WRITE)
	_seed = words[0].to_int()
	_sent = words[2]
	var mask := words[1].to_int()
	# The other kind of save has running activities call the game again.
	var is_compact: bool = _seed % 2 == 1 or kind.HAS_ACTIVITIES
	_make(kind, mask)
	var lines := FileAccess.open(path + (".resumed" if restores else ".trace"), FileAccess.WRITE)
	var resumptions_left := 40 if _seed == 0 else 0
	_npc.set_trace(null if restores else lines)
	_npc.start()
	for at: int in range(3, words.size(), 3):
		if _npc.has_stopped():
			break
		var saved: PackedByteArray = _npc.save_compact(_id_of) if is_compact else _npc.save(_id_of)
		saves.store_string(" ".join(Array(saved)) + " ")
		# Restoring a long save is slow here.
		if restores and (saved.size() < 300 or at % 10 == 0):
			_make(kind, mask)
			_npc.set_trace(lines if resumptions_left > 0 else null)
			resumptions_left -= 1
			var takes_a_part: bool = _npc.restore(saved.slice(0, -1), _with_id)
			saves.store_string("" if not takes_a_part and _npc.restore(saved, _with_id) else "refused")
		saves.store_line(str(_seed))
		_step(words[at], words[at + 1].to_int(), words[at + 2])


## Now and then the NPC is restored from its own save.
func _record(kind: GDScript, path: String) -> void:
	var words := FileAccess.get_file_as_string(path).replace("\n", " ").split(" ", false)
	_seed = words[0].to_int()
	var box: RefCounted = kind.SheafLive.black_box()
	box.switch_on()
	_make(kind, words[1].to_int())
	_npc.start()
	for at: int in range(3, words.size(), 3):
		if _npc.has_stopped():
			break
		if at % 16 == 0:
			_npc.restore(_npc.save_compact(_id_of), _with_id)
		_step(words[at], words[at + 1].to_int(), words[at + 2])
	FileAccess.open(path + ".record", FileAccess.WRITE).store_buffer(box.report())
	_npc = null
	box.let_go_of_dropped()
	box.is_on = false


func _step(verb: String, number: int, name: String) -> void:
	if verb == "wait":
		_npc.update(number / 1000.0)
	elif verb == "name":
		_npc.send_named(name, values[number])
	else:
		_npc.send(name.to_int(), values[number])
