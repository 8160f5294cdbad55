extends SceneTree
## Guard.scxml on 10,000 NPCs: as Sheaf compiles it, and as a `match` by hand.

const Npc := preload("guard_ai/npc.gd")
const NPC_COUNT: int = 10_000
const FRAME_COUNT: int = 20
const ROUNDS: int = 7


func _initialize() -> void:
	seed(1)
	var kinds := Npc.Event.values()
	var events := PackedInt32Array()
	for index: int in NPC_COUNT * FRAME_COUNT:
		events.append(kinds.pick_random())
	var ours := Crowd.new(_compiled)
	var theirs := Crowd.new(ByHand.new)
	var what := "200,000 events in GDScript, %d bytes an NPC" % ours.bytes_each
	_compare(what, "a match by hand, %d bytes" % theirs.bytes_each, ours.play.bind(events), theirs.play.bind(events))
	var agree := ours.game.sum == theirs.game.sum
	if not agree:
		printerr("Sheaf and the match disagree.")
	_compare("200,000 idle ticks in GDScript", "as many events", ours.tick, ours.play.bind(events))
	quit(0 if agree else 1)


func _compiled(game: Game) -> Npc:
	var npc := Npc.new()
	npc.use_body(game)
	npc.start()
	return npc


## Prints a row of two medians, timed in turns.
func _compare(what: String, against: String, subject: Callable, peer: Callable) -> void:
	var ours: Array[float] = []
	var theirs: Array[float] = []
	for turn: int in ROUNDS:
		ours.append(_milliseconds(subject))
		theirs.append(_milliseconds(peer))
	ours.sort()
	theirs.sort()
	var middle := ROUNDS >> 1
	var ratio := ours[middle] / theirs[middle]
	print("| %s | %.3f ms | %s: %.3f ms | %.3f |" % [what, ours[middle], against, theirs[middle], ratio])


func _milliseconds(work: Callable) -> float:
	var start := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - start) / 1000.0


## What the entry actions and the guard reach. Its sum depends on every entry and on their order.
class Game:
	var sum: int

	func enter(state: int) -> void:
		sum = (31 * sum + state) & 0xFFFFFFFF

	func is_weak() -> bool:
		return sum % 4 == 0


class Crowd:
	var game := Game.new()
	var npcs: Array[RefCounted]
	var bytes_each: int

	func _init(make: Callable) -> void:
		var before := OS.get_static_memory_usage()
		for index: int in NPC_COUNT:
			npcs.append(make.call(game))
		bytes_each = roundi(float(OS.get_static_memory_usage() - before) / NPC_COUNT)

	func play(events: PackedInt32Array) -> void:
		for first: int in range(0, events.size(), NPC_COUNT):
			for index: int in NPC_COUNT:
				npcs[index].send(events[first + index])

	func tick() -> void:
		for frame: int in FRAME_COUNT:
			for index: int in NPC_COUNT:
				npcs[index].tick(0.016)


## As a programmer would write it, with the hierarchy flattened.
class ByHand:
	enum { IDLE = 1, PATROL, SEARCH, CHASE, ATTACK, FLEE, DEAD }

	var _game: Game
	var _state: int

	func _init(game: Game) -> void:
		_game = game
		_enter(IDLE)

	func send(event: int) -> void:
		if event == Npc.Event.DIE and _state != DEAD:
			_enter(DEAD)
			return
		match _state:
			IDLE, PATROL:
				if event == Npc.Event.NOISE:
					_enter(SEARCH)
				elif event == Npc.Event.SEEN:
					_enter(CHASE)
				elif event == (Npc.Event.GO if _state == IDLE else Npc.Event.REST):
					_enter(PATROL if _state == IDLE else IDLE)
			DEAD:
				if event == Npc.Event.GO:
					_enter(IDLE)
			FLEE:
				if event == Npc.Event.REST:
					_enter(IDLE)
			_:
				if event == Npc.Event.HURT and _game.is_weak():
					_enter(FLEE)
				elif _state == SEARCH:
					if event == Npc.Event.SEEN or event == Npc.Event.REST:
						_enter(CHASE if event == Npc.Event.SEEN else IDLE)
				elif event == Npc.Event.LOST:
					_enter(SEARCH)
				elif event == (Npc.Event.CLOSE if _state == CHASE else Npc.Event.AWAY):
					_enter(ATTACK if _state == CHASE else CHASE)

	func _enter(next: int) -> void:
		_state = next
		_game.enter(next)
