# Written by Sheaf from the project keep. Exporting again replaces it.
extends "calls.gd"
## The charts.

@warning_ignore_start("incompatible_ternary", "unreachable_code", "unused_parameter", "unused_variable")

enum Event {
	ALARM = 2,
	DONE_STATE_LEGS = 3,
	RECOVERED = 4,
	SEEN = 5,
	SHOT = 6,
	SPENT = 7,
	STUNNED = 8,
	TURN = 9,
}
enum State {
	GUARD_AWAKE = 0,
	GUARD_LEGS = 1,
	GUARD_PATROL = 2,
	GUARD_CHASE = 3,
	GUARD_SPENT = 4,
	GUARD_ARMS = 5,
	GUARD_READY = 6,
	GUARD_SHOOTING = 7,
	GUARD_DAZED = 8,
	BELL_QUIET = 9,
}
## Which instances are switched off.
enum Mask { ALL_ON, SILENT }

const SheafListeners := preload("../../addons/sheaf/listeners.gd")
const KeepAiParameters := preload("parameters.gd")
const HEARING: Array[int] = [0, 264, 16, 0, 264, 808, -1, 264, 0, 264, 296, 328, 0, 132]

## What the charts read. It is a copy of those that were given if the mask or the inspector has set any.
var parameters: KeepAiParameters
@warning_ignore("unused_private_class_variable")
var _listeners: SheafListeners
var _slot0: int
var _slot1: int
var _slot2: int
var _slot3: int
var _slot4: int


static func _make_tables() -> SheafTables:
	var tables := SheafTables.new()
	tables.project = "keep"
	tables.fingerprint = 1760468451
	tables.mask_fingerprints = [1760468451, 1760468451]
	tables.max_deliveries = 255
	tables.slot_count = 5
	tables.variable_count = 2
	tables.seed_variable = -1
	tables.clock_variable = -1
	tables.has_timers = true
	tables.hears_strangers = false
	tables.activities = []
	tables.instance_names = ["Guard", "Bell"]
	tables.event_names = ["", "", "alarm", "done.state.legs", "recovered", "seen", "shot", "spent", "stunned", "turn"]
	tables.state_ids = ["awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "quiet"]
	tables.mask_names = ["", "silent"]
	tables.switched_off = [[], [1]]
	tables.next_alike = []
	tables.states = [0, 0, 1, 1, 0, 1, 1, 4, 0, 1, 2, 2, 0, 1, 3, 3, 0, 1, 4, 4, 0, 2, 1, 3, 0, 2, 2, 2, 0, 2, 3, 3, 0, 0, 2, 2, 1, 3, 1, 1]
	tables.layout = [0, 0, 2, 1, 2, 1, 1, 3, 2, 3, 4, 1, 1, 2, 2, 3, 0, 0, 1, 1, 0, 0, 3, 2, 3, 4]
	tables.parts = [0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 4, 1, 1, 2, 2, 1, 1, 3, 3, 1, 1, 4, 4, 1, 2, 1, 3, 1, 2, 2, 2, 1, 2, 3, 3, 1, 0, 2, 2, 2, 4, 2, 2, 2, 4, 3, 3, 2, 4, 4, 4, 3, 1, 2, 2, 3, 1, 4, 4, 4, 0, 0, 0, 4, 1, 0, 0, 6, 9, 0, 0, 0, 1, 0, 0, 1, 3, 1, 1]
	tables.part_keys = ["Guard", "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "last > patrol", "last > chase", "last > spent", "patrol sets turn", "spent ends with ", "arrows", "foe", "turn", "Bell", "quiet"]
	tables.part_names = ["", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "last", "patrol", "last", "chase", "last", "spent", "", "", "", "", "variable", "arrows", "variable", "foe", "", "", "", "", "", ""]
	tables.saved_as = "keep"
	tables.parts_digest = 335838191
	tables.legend_key = 713006926
	if OS.is_debug_build():
		tables.legend = ["{\"project\":\"keep\",\"language\":\"gdscript\",\"is_crowd\":false,\"instances\":[[\"Guard\",3956929730],[\"Bell\",3753762455]],\"masks\":[{\"name\":\"\",\"off\":[]},{\"name\":\"silent\",\"off\":[1]}],\"events\":[\"\",\"\",\"alarm\",\"done.state.legs\",\"recovered\",\"seen\",\"shot\",\"spent\",\"stunned\",\"turn\"],\"questions\":[[0,\"walk()\"],[0,\"isBrave()\"],[1,\"volume()\"],[1,\"ring(\\\"dong\\\")\"]],\"parameters\":[[0,\"speed\"]],\"slots\":[{\"instance\":0,\"states\":[\"awake\",\"dazed\"]},{\"instance\":0,\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]},{\"instance\":0,\"states\":[\"arms\",\"ready\",\"shooting\"]},{\"instance\":1,\"states\":[\"quiet\"]},{\"instance\":0,\"history\":\"last\",\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]}],\"variables\":[{\"held\":[0,\"variable\",\"arrows\"]},{\"held\":[0,\"variable\",\"foe\"]}]}"]
	tables.defaults = KeepAiParameters.new()
	tables.finish()
	return tables


func _init(mask: int) -> void:
	# Not a static variable: see addons/sheaf/shared.gd.
	var script: Script = get_script()
	if not script.has_meta(&"_sheaf_tables"):
		script.set_meta(&"_sheaf_tables", _make_tables())
	super(script.get_meta(&"_sheaf_tables"), mask)


func _slots() -> Array:
	return [_slot0, _slot1, _slot2, _slot3, _slot4]


func _slot(index: int) -> int:
	return get(_tables.slot_fields[index])


func _set_slot(index: int, number: int) -> void:
	set(_tables.slot_fields[index], number)


func _heard_now() -> int:
	return 0 | HEARING[0 + _slot0] | HEARING[3 + _slot1] | HEARING[8 + _slot2] | HEARING[12 + _slot3]


func _needs_tick() -> bool:
	return _slot1 == 3


func _start_charts() -> void:
	if _is_on(0):
		_chart_guard_start()
		_chart_guard_settle()
	if _is_on(1):
		_chart_bell_start()


func _deliver_timer(instance: int) -> void:
	if instance == 0:
		match _current_event():
			Event.TURN:
				_chart_guard_on_turn()
		_chart_guard_settle()


func _poll(first: int, end: int) -> void:
	if first <= 0 and 0 < end:
		_chart_guard_settle()
		if (_mode == MODE_STOPPED):
			return


func _resume_charts(is_patched: bool) -> void:
	if _is_on(0):
		if not _was_saved(0):
			_chart_guard_start()
			_chart_guard_settle()
		elif is_patched:
			_chart_guard_tidy()
			_chart_guard_mend()
			_chart_guard_settle()
	if _is_on(1):
		if not _was_saved(18):
			_chart_bell_start()
		elif is_patched:
			_chart_bell_mend()


func _stop_charts() -> void:
	_chart_bell_stop()
	_chart_guard_stop()


func _fits_variable(variable: int, value: Variant) -> bool:
	return true


func _deliver(delivered: int) -> void:
	if delivered == Event.ALARM or delivered == Event.SPENT:
		_chart_bell_and_others_on_alarm()
	elif delivered == Event.DONE_STATE_LEGS:
		_chart_guard_on_done_state_legs()
		_chart_guard_settle()
	elif delivered == Event.RECOVERED:
		_chart_guard_on_recovered()
		_chart_guard_settle()
	elif delivered == Event.SEEN:
		_chart_guard_on_seen()
		_chart_guard_settle()
	elif delivered == Event.SHOT:
		_chart_guard_on_shot()
		_chart_guard_settle()
	elif delivered == Event.STUNNED:
		_chart_guard_on_stunned()
		_chart_guard_settle()
	elif delivered == Event.TURN:
		_chart_guard_on_turn()
		_chart_guard_settle()
	else:
		_poll(0, 2)


func _note_parameters(is_for_tape: bool) -> void:
	_note_parameter(is_for_tape, 0, "speed", parameters.guard_speed)


## Guard.scxml, line 20
func _chart_guard_eventless() -> bool:
	if _slot0 == 1:  # awake
		if _slot1 == 3:  # chase
			if _are_equal(JEXL, _variables[0], 0.0):
				_slot1 = 4  # spent
				_raise(Event.DONE_STATE_LEGS, null)
				return true
	return false

## Guard.scxml, line 41
func _chart_guard_on_done_state_legs() -> void:
	if _slot0 == 1:  # awake
		_broadcast_through_game(Event.SPENT, null)
		return

## Guard.scxml, line 37
func _chart_guard_on_shot() -> void:
	if _slot0 == 1:  # awake
		if _slot2 == 3:  # shooting
			_slot2 = 2  # ready
			return

## Guard.scxml
func _chart_guard_settle() -> void:
	for the_round: int in range(0, FAR):
		if not _may_go_on(the_round):
			break
		if _chart_guard_eventless():
			_record_move()
			continue
		if not _next_raised():
			break
		match _current_event():
			Event.DONE_STATE_LEGS:
				_chart_guard_on_done_state_legs()
			Event.SHOT:
				_chart_guard_on_shot()
	_end_turn()

## Guard.scxml, line 10
func _chart_guard_on_entry_patrol() -> void:
	var v1: float = _delay(1500.0)
	if _failed(0):
		return
	_set_timer(0, Event.TURN, null, v1, "turn")

## Guard.scxml, line 7
func _chart_guard_start_awake() -> void:
	_slot1 = 2  # patrol
	_chart_guard_on_entry_patrol()
	_slot2 = 2  # ready

## Guard.scxml
func _chart_guard_start() -> void:
	_variables[0] = 3.0  # arrows
	_variables[1] = null  # foe
	_slot0 = 1  # awake
	_chart_guard_start_awake()

## Guard.scxml
func _chart_guard_tidy() -> void:
	if not _was_saved(15):
		_variables[0] = 3.0  # arrows
	if not _was_saved(16):
		_variables[1] = null  # foe

## Guard.scxml
func _chart_guard_catch_up_in_patrol() -> void:
	var v1: float = _delay(1500.0)
	if _failed(0):
		return
	_set_timer(0, Event.TURN, null, v1, "turn")

## Guard.scxml
func _chart_guard_mend() -> void:
	if _slot1 == 2 and (not _was_saved(13) and not _has_timer(0, Event.TURN)):
		_chart_guard_catch_up_in_patrol()
	if _slot1 == 4 and (not _was_saved(14) and not false):
		_raise(Event.DONE_STATE_LEGS, null)
	if _slot0 == 0:
		_slot0 = 1  # awake
		_chart_guard_start_awake()
	if _slot0 == 1 and _slot1 == 0:
		_slot1 = 2  # patrol
		_chart_guard_on_entry_patrol()
	if _slot1 == 1:
		_slot1 = 2  # patrol
		_chart_guard_on_entry_patrol()
	if _slot0 == 1 and _slot2 == 0:
		_slot2 = 2  # ready
	if _slot2 == 1:
		_slot2 = 2  # ready

## Guard.scxml, line 24
func _chart_guard_exit_inside_arms() -> void:
	if _slot2 == 2 or _slot2 == 3:  # ready, shooting
		_slot2 = 1

## Guard.scxml, line 8
func _chart_guard_exit_inside_legs() -> void:
	if _slot1 == 2:  # patrol
		_cancel(0, "turn")
		_slot1 = 1
	elif _slot1 == 3 or _slot1 == 4:  # chase, spent
		_slot1 = 1

## Guard.scxml, line 7
func _chart_guard_exit_inside_awake() -> void:
	_chart_guard_exit_inside_arms()
	_slot2 = 0
	_chart_guard_exit_inside_legs()
	_slot1 = 0

## Guard.scxml, line 2
func _chart_guard_exit_inside_state_0() -> void:
	if _slot0 == 1:  # awake
		_chart_guard_exit_inside_awake()
		_slot0 = 0
	elif _slot0 == 2:  # dazed
		_slot0 = 0

## Guard.scxml
func _chart_guard_stop() -> void:
	_chart_guard_exit_inside_state_0()

## Guard.scxml, line 9
func _chart_guard_resume_last() -> void:
	if _slot4 == 0:
		_slot1 = 2  # patrol
		_chart_guard_on_entry_patrol()
	else:
		if _slot4 == 2:
			_slot1 = 2  # patrol
			_chart_guard_on_entry_patrol()
		if _slot4 == 3:
			_slot1 = 3  # chase
			_broadcast(Event.ALARM, _variables[1])
		if _slot4 == 4:
			_slot1 = 4  # spent
			_raise(Event.DONE_STATE_LEGS, null)

## Guard.scxml, line 44
func _chart_guard_dazed_to_last() -> void:
	if _slot1 >= 1 and _slot1 <= 4:
		_slot4 = _slot1
	_slot0 = 1  # awake
	_slot1 = 1  # legs
	_chart_guard_resume_last()
	_slot2 = 2  # ready

## Guard.scxml, line 44
func _chart_guard_on_recovered() -> void:
	if _slot0 == 2:  # dazed
		_chart_guard_dazed_to_last()
		return

## Guard.scxml
func _chart_guard_read_distance(owner: Variant) -> Variant:
	if _is_object(owner):
		return _read(0, "distance", _call_members__distance_of(owner))
	return _member(JEXL, owner, "distance")

## Guard.scxml, line 14
func _chart_guard_ask_is_brave() -> bool:
	var answer: bool = _call_guard__is_brave()
	if (_trace != null):
		_note_answer(0, "isBrave()", answer)
	if (_tape != null):
		_record_answer(1, answer)
	return answer

## Guard.scxml
func _chart_guard_guard_in_patrol() -> bool:
	var v1: float = _order(JEXL, _chart_guard_read_distance(_payload()), 10.0)
	if _failed(0):
		return false
	return v1 < 0 and _chart_guard_ask_is_brave()

## Guard.scxml
func _chart_guard_condition() -> bool:
	var v1: float = _order(JEXL, _variables[0], 1.0)
	if _failed(0):
		return false
	return v1 > 0

## Guard.scxml, line 28
func _chart_guard_on_entry_shooting() -> void:
	if _chart_guard_condition():
		var v1: float = _number(JEXL, _variables[0])
		if _failed(0):
			return
		_variables[0] = (v1 - 1.0)  # arrows
		_raise(Event.SHOT, null)
	else:
		var v2: bool = _chart_guard_ask_is_brave()
		var v3: Variant = null
		if v2:
			v3 = 0.0
		if not v2:
			v3 = _variables[0]  # arrows
		_variables[0] = v3  # arrows

## Guard.scxml, line 14
func _chart_guard_on_seen() -> void:
	_begin_selection()
	if _slot0 == 1:  # awake
		if _slot1 == 2:  # patrol
			if _chart_guard_guard_in_patrol():
				_enable(2, 4, 5, 2, 7)
		if _slot2 == 2:  # ready
			if _slot1 == 3:
				_enable(4, 8, 9, 7, 10)
	var count: int = _end_selection()
	for i: int in range(count - 1, -1, -1):
		match _selected(i):
			2:
				_cancel(0, "turn")
				_slot1 = 1
			4:
				_slot2 = 1
	for i: int in range(0, FAR):
		if not (i < count):
			break
		match _selected(i):
			2:
				_variables[1] = _payload()  # foe
	for i: int in range(0, FAR):
		if not (i < count):
			break
		match _selected(i):
			2:
				_slot1 = 3  # chase
				_broadcast(Event.ALARM, _variables[1])
			4:
				_slot2 = 3  # shooting
				_chart_guard_on_entry_shooting()

## Guard.scxml, line 40
func _chart_guard_awake_to_dazed() -> void:
	if _slot1 >= 1 and _slot1 <= 4:
		_slot4 = _slot1
	_chart_guard_exit_inside_awake()
	_slot0 = 2  # dazed

## Guard.scxml, line 40
func _chart_guard_on_stunned() -> void:
	if _slot0 == 1:  # awake
		_chart_guard_awake_to_dazed()
		return

## Guard.scxml, line 13
func _chart_guard_ask_walk(argument1: Variant) -> void:
	_call_guard__walk(argument1)
	if (_trace != null):
		_note_argument(argument1)
		_note_answer(0, "walk()", null)
	if (_tape != null):
		_record_call(0)

## Guard.scxml, line 13
func _chart_guard_patrol_to_patrol() -> void:
	_cancel(0, "turn")
	_slot1 = 1
	_chart_guard_ask_walk((parameters.guard_speed * 2.0))
	_slot1 = 2  # patrol
	_chart_guard_on_entry_patrol()

## Guard.scxml, line 13
func _chart_guard_on_turn() -> void:
	if _slot0 == 1:  # awake
		if _slot1 == 2:  # patrol
			_chart_guard_patrol_to_patrol()
			return

## Bell.scxml
func _chart_bell_start() -> void:
	_slot3 = 1  # quiet

## Bell.scxml
func _chart_bell_mend() -> void:
	if _slot3 == 0:
		_slot3 = 1  # quiet

## Bell.scxml, line 2
func _chart_bell_exit_inside_state_0() -> void:
	if _slot3 == 1:  # quiet
		_slot3 = 0

## Bell.scxml
func _chart_bell_stop() -> void:
	_chart_bell_exit_inside_state_0()

## Bell.scxml, line 4
func _chart_bell_ask_ring(argument1: Variant) -> void:
	_call_bell__ring(argument1)
	if (_trace != null):
		_note_argument(argument1)
		_note_answer(1, "ring(\"dong\")", null)
	if (_tape != null):
		_record_call(3)

## Bell.scxml, line 4
func _chart_bell_ask_volume() -> bool:
	var answer: bool = _call_bell__volume()
	if (_trace != null):
		_note_answer(1, "volume()", answer)
	if (_tape != null):
		_record_answer(2, answer)
	return answer

## Bell.scxml, line 4
func _chart_bell_on_alarm() -> void:
	if _slot3 == 1:  # quiet
		if _chart_bell_ask_volume() or _are_equal(ECMA, _event_name(), "spent"):
			_chart_bell_ask_ring("dong")
			return

## Bell.scxml
func _chart_bell_and_others_on_alarm() -> void:
	_poll(0, 1)
	if (_mode == MODE_STOPPED):
		return
	_chart_bell_on_alarm()
