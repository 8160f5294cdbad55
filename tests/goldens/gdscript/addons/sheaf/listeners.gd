extends RefCounted
## Tells a game what has changed in an NPC. It waits until the NPC is settled, so a listener may send to it.

const SheafTables := preload("tables.gd")

var entered: Array[Callable]
var left: Array[Callable]
var leaving: Array[Callable]

var _tables: SheafTables
var _kept: Array[Array]
var _was_active: PackedByteArray
var _last_slots: Array


func _init(tables: SheafTables) -> void:
	_tables = tables
	_was_active.resize(tables.state_count)
	_last_slots.resize(tables.slot_count)


## The listeners then hear only of what differs between the old charts' states and these.
func take_over_from(old: RefCounted) -> void:
	entered = old.entered
	left = old.left
	leaving = old.leaving
	_kept = old._kept
	var were_active := []
	for state: int in old._tables.state_count:
		if old._was_active[state]:
			were_active.append(old._tables.name_of_state(state))
	for state: int in _tables.state_count:
		_was_active[state] = int(_tables.name_of_state(state) in were_active)


func keep(event: String, payload: Variant) -> void:
	_kept.append([event, payload])


func tell(npc: RefCounted, slots: Array) -> void:
	if slots != _last_slots and not (entered.is_empty() and left.is_empty()):
		_tell_of_states(npc, slots)
	while not _kept.is_empty():
		var next: Array = _kept.pop_front()
		for listener: Callable in leaving:
			listener.callv(next)


## Those that were left come first, from the inside out.
func _tell_of_states(npc: RefCounted, slots: Array) -> void:
	var moved: Array[int] = []
	for state: int in _tables.state_count:
		var slot := _tables.states[4 * state + 1]
		if slots[slot] != _last_slots[slot] or _tables.has_alike_states:
			moved.append(state)
	_last_slots = slots
	for place: int in range(moved.size() - 1, -1, -1):
		_tell_if_now(npc, moved[place], false)
	for state: int in moved:
		_tell_if_now(npc, state, true)


func _tell_if_now(npc: RefCounted, state: int, is_active: bool) -> void:
	if bool(_was_active[state]) != is_active and npc.shows(state) == is_active:
		_was_active[state] = int(is_active)
		for listener: Callable in entered if is_active else left:
			listener.call(_tables.name_of_state(state))
