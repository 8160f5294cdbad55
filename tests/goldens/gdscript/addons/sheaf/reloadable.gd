extends "engine.gd"
## An NPC that Sheaf can watch, and give new charts to while the game runs.
##
## New charts come as a new NPC, the successor. The game keeps this one, which passes everything on, so that its
## references, and the numbers of events and states that its scripts were compiled with, stay right.

const SheafLive := preload("live.gd")

## What Sheaf's list of the game's NPCs calls it.
var name_in_sheaf: String:
	set(value):
		name_in_sheaf = value
		_box.introduce_again(_id)
## Null until Sheaf has sent new charts.
var successor: RefCounted

var _box := SheafLive.black_box()
## 0 unless it is recorded, and for a successor.
var _id: int


## Has Sheaf show it.
func pick_in_sheaf() -> void:
	_box.picked_id = _id


func start() -> bool:
	if _mode == MODE_NEW and successor == null:
		_box.give_new_defaults(_id)
	_box.bring_up_to_date(_id)
	return super() if successor == null else successor.start()


func restart() -> bool:
	var is_running: bool = super() if successor == null else successor.restart()
	_box.bring_up_to_date(_id)
	return is_running


func restore(saved: PackedByteArray, with_id: Callable = Callable(), report: Array = []) -> bool:
	_box.bring_up_to_date(_id)
	return super(saved, with_id, report) if successor == null else successor.restore(saved, with_id, report)


func shows(state: int) -> bool:
	return super(state) if successor == null else successor.is_active_named(_tables.name_of_state(state))


func stop() -> bool:
	return super() if successor == null else successor.stop()


func has_stopped() -> bool:
	return super() if successor == null else successor.has_stopped()


func is_settled() -> bool:
	return super() if successor == null else successor.is_settled()


func tick(seconds: float) -> bool:
	return super(seconds) if successor == null else successor.tick(seconds)


func finish(ticket: float, has_succeeded: bool) -> bool:
	return super(ticket, has_succeeded) if successor == null else successor.finish(ticket, has_succeeded)


func awaits(ticket: float) -> bool:
	return super(ticket) if successor == null else successor.awaits(ticket)


func active_states() -> Array[String]:
	return super() if successor == null else successor.active_states()


func save(id_of: Callable = Callable(), report: Array = []) -> PackedByteArray:
	return super(id_of, report) if successor == null else successor.save(id_of, report)


func save_compact(id_of: Callable = Callable(), report: Array = []) -> PackedByteArray:
	return super(id_of, report) if successor == null else successor.save_compact(id_of, report)


func set_seed(number: int) -> void:
	if successor == null:
		super(number)
	else:
		successor.set_seed(number)


func set_trace(file: FileAccess) -> void:
	if successor == null:
		super(file)
	else:
		successor.set_trace(file)


## `Instance.state`.
func is_active_named(name: String) -> bool:
	for state: int in _tables.state_count:
		if _tables.name_of_state(state) == name and _is_active_at(state):
			return true
	return false


func project_name() -> String:
	return _tables.project


func mask_name() -> String:
	return _tables.mask_names[_mask]


func mask_called(name: String) -> int:
	return _tables.mask_names.find(name)


## The fresh NPC goes on from where this one is, as from a save. If it cannot, nothing changes.
func hand_over(fresh: RefCounted, losses: Array) -> bool:
	var old: RefCounted = self if successor == null else successor
	if fresh == null:
		losses.append("An NPC keeps its old charts, since the new ones have no mask `%s`." % mask_name())
	if fresh == null or not fresh.take_over_from(old, losses):
		return false
	fresh.set_recording(_id, old._tape.age)
	old.successor = fresh
	successor = fresh
	return true


func take_over_from(old: RefCounted, losses: Array) -> bool:
	if old._mode == MODE_NEW:
		if _tables.seed_variable >= 0 and old._tables.seed_variable >= 0:
			_variables[_tables.seed_variable] = old._variables[old._tables.seed_variable]
		return true
	var objects := []
	var id_of := func(held: Variant) -> int:
		objects.append(held)
		return objects.size() - 1
	var with_id := func(id: int) -> Variant: return objects[id]
	var saved: PackedByteArray = old.save(id_of, losses)
	return not saved.is_empty() and restore(saved, with_id, losses)


func _enlist() -> void:
	if _box.is_on and _tape == null:
		_id = _box.enlist(self)
