extends RefCounted
## Reports in the log a call that the game has not answered in time.

const SheafLog := preload("chart_log.gd")

var _waits: Array[Array]
## The seconds that each open wait has lasted, by its number.
var _open: Dictionary[int, float]


## In seconds. An NPC that is made while it is 0 watches nothing.
static func set_patience(seconds: float) -> void:
	SheafLog.shared().set_meta(&"patience", seconds)


static func patience() -> float:
	return SheafLog.shared().get_meta(&"patience", 30.0 if OS.is_debug_build() else 0.0)


## The wait ends with one of the events, or once none of the states is active.
func add(instance: String, method: String, answers: String, events: Array, states: Array) -> void:
	_waits.append([events, states, instance, method + " has waited too long for", answers])


func begin(wait: int) -> void:
	_open[wait] = 0.0


func hear(delivered: int) -> void:
	for wait: int in _open.keys():
		if delivered in _waits[wait][0]:
			_open.erase(wait)


func update(npc: RefCounted, seconds: float) -> void:
	for wait: int in _open.keys():
		_open[wait] += seconds
		if not _waits[wait][1].any(npc.shows):
			_open.erase(wait)
		elif patience() > 0 and _open[wait] > patience():
			_open.erase(wait)
			SheafLog.write(_waits[wait][2], _waits[wait][3], _waits[wait][4])
