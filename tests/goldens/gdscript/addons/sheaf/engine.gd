extends "operators.gd"
## The queues, timers and saving of an NPC. The generated script adds the charts.

@warning_ignore_start("integer_division", "incompatible_ternary", "unused_parameter", "unused_variable")

const SheafBytes := preload("bytes.gd")
const SheafCallWatch := preload("call_watch.gd")
const SheafInts := preload("ints.gd")
const SheafLog := preload("chart_log.gd")
const SheafPool := preload("pool.gd")
const SheafTables := preload("tables.gd")
const SheafTrace := preload("trace.gd")
const MODE_NEW: int = 0
const MODE_READY: int = 1
## Settled, and traced or recorded, so that no step takes the short way.
const MODE_WATCHED: int = 2
const MODE_BUSY: int = 3
const MODE_STOPPED: int = 4
const CAUSE_START: int = 0
const CAUSE_EVENT: int = 1
const CAUSE_TIMER: int = 2
const CAUSE_TICK: int = 3
const CAUSE_RESUME: int = 4
const CAUSE_STOP: int = 5
const MAX_ROUNDS: int = 1000
## The event that stands for every name that no chart knows.
const STRANGER: int = 1
const MAX_TIMERS: int = 255
const TWO_TO_THE_32: float = 4294967296.0
const PAGE_BYTES: int = 16384
## Begins a save that names its parts.
const NAMED_SAVE: int = 1179011923
const PART_INSTANCE: int = 0
const PART_STATE: int = 1
const PART_RECORD: int = 2
const PART_MARK: int = 3
const PART_VARIABLE: int = 4
const PART_HIDDEN_VARIABLE: int = 5
const PART_EVENT: int = 6
const PART_SUB_CHART: int = 7
## How many bytes stand before those that the checksum is of.
const HEAD_BYTES: int = 8

var _tables: SheafTables
var _mask: int
var _variables: Array
var _trace: SheafTrace
var _tape: SheafTape
var _is_stepping: bool
var _shown_event: int
var _shown_payload: Variant
var _shown_name: Variant
## Borrowed by a step when it first needs more than the event.
var _scratch: SheafScratch
var _mode: int = MODE_NEW
var _is_timer_set: bool
## In the order in which they fire.
var _timers: SheafPool
## A tick counts this down alone, so that it need not fetch the timers from memory.
var _until_first_timer: int


func _init(tables: SheafTables, mask: int) -> void:
	_tables = tables
	_mask = mask
	_variables.resize(tables.variable_count)
	_timers = SheafPool.new(SheafTimer) if tables.has_timers else tables.no_timers


## Enters the initial states. This, sending and ticking return false once the NPC has stopped.
func start() -> bool:
	if _mode == MODE_NEW:
		_note("start")
		_record_start()
		_step(CAUSE_START, 0, null, null)
		_record_resumption()
	return not (_mode == MODE_STOPPED)

## After a stop, a runaway or an exception from a module, the NPC stays so until it is restored or restarted.
func has_stopped() -> bool:
	return _mode == MODE_STOPPED

func is_settled() -> bool:
	return _mode == MODE_READY or _mode == MODE_WATCHED

## Whether a state is active, by its number. Of a population's states that share a constant, only the first is.
func shows(state: int) -> bool:
	return _is_active_at(state) and not _is_later_alike(state)

## Lets time pass: timers that come due fire, and then waiting guards are tried again.
func tick(seconds: float) -> bool:
	if _mode != MODE_READY or _needs_tick():
		return _pass_watched_time(seconds) if (_mode == MODE_WATCHED) else _pass_time(seconds)
	if _is_timer_set:
		var passed: int = _microseconds_in(seconds)
		if _until_first_timer <= passed:
			return _pass_time(seconds)
		_until_first_timer = _until_first_timer - passed
	return true

## Ends the run of an activity that has this ticket. It does nothing for one that has ended or been cancelled.
func finish(ticket: float, has_succeeded: bool) -> bool:
	for activity: int in range(0, _tables.activity_count):
		var variable: int = _tables.activities[4 * activity]
		if _is_whole_within(_variables[variable], ticket, ticket) and _is_running(activity):
			_set_number(variable + 1, 1.0 if has_succeeded else 0.0)
			_report_end(activity)
	return not (_mode == MODE_STOPPED)

## Whether the run of an activity that has this ticket is still going on.
func awaits(ticket: float) -> bool:
	for activity: int in range(0, _tables.activity_count):
		if _is_whole_within(_variables[_tables.activities[4 * activity]], ticket, ticket) and _is_running(activity):
			return true
	return false

## Starts the NPC's random numbers afresh. NPCs with one seed draw the same numbers, and the first seed is 0.
func set_seed(the_seed: int) -> void:
	if _tables.seed_variable >= 0 and not _is_stepping:
		if (_tape != null) and (_mode == MODE_READY or _mode == MODE_WATCHED):
			_turn_full_page()
		_set_number(_tables.seed_variable, (the_seed + TWO_TO_THE_32) if (the_seed < 0) else (the_seed + 0.0))
		_note_seed()
		_record_setting(11, _variables[_tables.seed_variable])

## Leaves every state, with its exit actions, and drops the timers. Nobody hears what those actions send.
func stop() -> bool:
	if not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return false
	_note("restore")
	_record_stop()
	_step(CAUSE_STOP, 0, null, null)
	return true

## Stops it, and starts it as if it were new. Its random numbers go on. False during a call from a chart.
func restart() -> bool:
	if _is_stepping:
		return false
	stop()
	for index: int in range(0, _tables.slot_count):
		_set_slot(index, 0)
	for index: int in range(0, _tables.variable_count):
		if index != _tables.seed_variable and not _is_ticket(index):
			_set_variable(index, null)
	_drop_all_timers()
	_mode = MODE_NEW
	return start()


## It may be given between any two frames, and a replay begins there. Null ends the tracing.
func set_trace(file: FileAccess) -> void:
	_trace = null if file == null else SheafTrace.new(file)
	_trace_has_changed()


## Bytes that can be restored after a patch too. None if it cannot be saved, and the report then says why.
## `id_of` gives a whole number for each of the game's objects that the charts hold.
func save(id_of: Callable = Callable(), report: Array = []) -> PackedByteArray:
	var bits := _bits_to_save()
	var is_saved := _reported(_save_named(bits, SheafNumbering.new(id_of)), bits, report)
	return bits.bytes.to_bytes() if is_saved else PackedByteArray()


## Few bytes, for rolling back. Only the same charts can restore them.
func save_compact(id_of: Callable = Callable(), report: Array = []) -> PackedByteArray:
	var bits := _bits_to_save()
	var is_saved := _reported(_save_compact_to(bits, SheafNumbering.new(id_of)), bits, report)
	return bits.bytes.to_bytes() if is_saved else PackedByteArray()


## Takes the place of `start`. The report gets what a patch has changed, or why it refuses and changes nothing.
## `with_id` gives the object for each number that `id_of` gave.
func restore(saved: PackedByteArray, with_id: Callable = Callable(), report: Array = []) -> bool:
	var bits := SheafBits.new()
	bits.bytes.add_bytes(saved)
	return _reported(_restore_any(bits, SheafNumbering.new(with_id)), bits, report)


## Each active state that has no active one inside it, as `Instance.state`.
func active_states() -> Array[String]:
	var names: Array[String] = []
	for state: int in _tables.state_count:
		var index := _tables.states[4 * state + 1]
		if _slot(index) == _tables.states[4 * state + 2] and not _has_regions(index, _slot(index)):
			names.append(_tables.name_of_state(state))
	return names


func set_recording(id: int, age: int) -> void:
	_tape = SheafTape.new()
	begin_record(id, age)


## The record begins now, on the tape that the NPC has just been given.
func begin_record(id: int, age: int) -> void:
	_tape.id = id
	_tape.age = age
	if (_mode == MODE_READY or _mode == MODE_WATCHED):
		_mode = _resting_mode()
	_record_resumption()

## Stands for all that the numbers in a record mean.
func charts_key() -> int:
	return _tables.legend_key

func put_charts(frames: SheafBytes) -> void:
	var content: SheafBytes = SheafBytes.new()
	for piece: int in range(0, _tables.legend_pieces):
		content.add_text(_tables.legend[piece])
	frames.add_frame(2, _tables.legend_key, content, 0)

## Says which NPC the pages that follow are of, and whether they are older than the connection.
func put_name(frames: SheafBytes, name: String, is_past: bool) -> void:
	var content: SheafBytes = SheafBytes.new()
	content.add_count(_tables.legend_key)
	content.add_count(_mask)
	content.add_text(name)
	content.add(1 if is_past else 0)
	frames.add_frame(3, _tape.id, content, 0)

## What has happened since the last time. About once a second, and if it is `isLast`, that ends with a check.
func put_news(frames: SheafBytes, is_last: bool) -> void:
	if _is_stepping:
		return
	var own: SheafTape = _tape
	if (_mode == MODE_STOPPED):
		_record_stop()
	var is_due: bool = own.age >= own.check_at and own.page.size() != own.checked_size
	if not own.is_broken and (is_due or is_last):
		own.check_at = own.age + _check_interval()
		own.put_idle_time()
		own.put_entry(4, 3)
		_record_changes()
	own.put_news(frames)

func forget_what_was_sent() -> void:
	_tape.sent = -1

## Both pages, for a bug report. That may be written in the middle of a step, as an exception passes.
func put_past(frames: SheafBytes) -> void:
	var sent: int = _tape.sent
	forget_what_was_sent()
	put_news(frames, true)
	_tape.put_news(frames)
	_tape.sent = sent

## Adds to the body of an `Idle` frame.
func put_idle(content: SheafBytes) -> void:
	if _tape.idle > 0 and (_mode == MODE_READY or _mode == MODE_WATCHED):
		content.add_count(_tape.id)
		content.add_count(_tape.age)

## The game, or Sheaf, has changed a parameter. In a step, the next check finds that.
func note_new_parameters() -> void:
	if (_trace != null) and not _is_stepping:
		_note_idle_time()
		_note_parameters(false)
	if (_tape != null) and (_mode == MODE_READY or _mode == MODE_WATCHED):
		_turn_full_page()
		_tape.put_entry(4, 4)
		_record_parameters()

## An order's texts and values are packed as a save's are. One that makes no sense is passed over.
func obey(order: int, content: SheafBytes) -> void:
	if order == 73 and _mode != MODE_NEW:
		restart()
	if not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return
	var bits: SheafBits = SheafBits.new()
	for index: int in range(0, FAR):
		if not (index < content.size()):
			break
		bits.bytes.add(content.at(index))
	var objects: SheafNumbering = SheafNumbering.new()
	var name: Variant = _take_text(bits)
	var value: Variant = _take_value(bits, objects)
	if order == 70:
		_record_head(2)
	elif order == 68 and bits.is_sound:
		_receive_by_name(_text_of(name), value)
	elif order == 69:
		var instance: Variant = _take_text(bits)
		var published: Variant = _take_text(bits)
		var variable: int = _variable_called(_text_of(instance), _text_of(name))
		if bits.is_sound and variable >= 0 and _fits_variable(variable, value):
			_assign_from_outside(variable, value, _event_named(_text_of(published)))


func _is_active_at(state: int) -> bool:
	var number: int = _slot(_tables.states[(4 * state) + 1])
	if number >= _tables.states[(4 * state) + 2] and number <= _tables.states[(4 * state) + 3]:
		return true
	var next: int = _next_alike(state)
	return next != 0 and _is_active_at(next)

## Whether the event is sure to change nothing. Asking spares a processor the jumps that it would guess wrongly.
func _ignores(event_id: int) -> bool:
	return ((_heard_now() >> (event_id & 31)) & 1) == 0 and _mode == MODE_READY

## During a call from a chart, it only queues the event.
func _receive(event_id: int, sent_payload: Variant, name: Variant) -> bool:
	if _is_stepping and not (_mode == MODE_STOPPED):
		_note_event("sent", event_id, sent_payload, name)
		_record_sent(event_id, sent_payload, name)
		_work().ai.items.add().fill(event_id, sent_payload, name)
		return true
	if not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return false
	_note_idle_time()
	_forget_destroyed()
	_note_event("send", event_id, sent_payload, name)
	_record_event(event_id, sent_payload, name)
	_step(CAUSE_EVENT, event_id, sent_payload, name)
	return not (_mode == MODE_STOPPED)

func _may_go_on(the_round: int) -> bool:
	if the_round == MAX_ROUNDS:
		_work().raised.clear()
		_work().letters.clear()
		_mode = MODE_STOPPED
	return the_round < MAX_ROUNDS

func _payload() -> Variant:
	return _work().current.payload if _is_on_raised() else _shown_payload

func _current_event() -> int:
	return _work().current.event_id if _is_on_raised() else _shown_event

func _event_name() -> Variant:
	return _name_of(_current_event(), _current_name())

func _broadcast(event_id: int, sent_payload: Variant) -> void:
	_compose(_work().ai.items.add(), event_id, sent_payload)

func _broadcast_through_game(event_id: int, sent_payload: Variant) -> void:
	_compose(_work().game.items.add(), event_id, sent_payload)

func _raise(event_id: int, sent_payload: Variant) -> void:
	_compose(_work().raised.items.add(), event_id, sent_payload)

## The event of a computed name, which the next send takes.
func _named(name: Variant) -> int:
	if _event_named(_text_of(name)) < 0:
		_work().computed_name = name
	return _nearest_event(_text_of(name))

## Whether the last operation went wrong. If so, it raises the chart's error event, unless that is 0.
func _failed(error_event: int) -> bool:
	if not _take_failure():
		return false
	if error_event != 0:
		_raise(error_event, null)
	return true

## The same, for a condition that must hold.
func _failed_unless(condition: bool, error_event: int) -> bool:
	if not condition and error_event != 0:
		_raise(error_event, null)
	return not condition

func _begin_laps() -> void:
	_work().laps = 0

func _may_lap() -> bool:
	_work().laps = _work().laps + 1
	return _work().laps <= 10000

func _write_log(instance: int, label: String, value: Variant) -> void:
	_log_line(_tables.instance_names[instance], label, value)

func _next_raised() -> bool:
	if not (_scratch != null):
		return false
	var scratch: SheafScratch = _work()
	if not scratch.raised.pop_into(scratch.current):
		return false
	scratch.is_on_raised = true
	_record_move()
	return true

func _end_turn() -> void:
	if (_scratch != null):
		_work().is_on_raised = false

## The NPC's age in microseconds, less a number.
func _time_since(moment: Variant) -> float:
	return _number_of(_variables[_tables.clock_variable]) - _number_of(moment)

func _set_timer(instance: int, event_id: int, sent_payload: Variant, microseconds: float, id: Variant) -> void:
	if _timers.size() == MAX_TIMERS:
		_work().computed_name = null
		_mode = MODE_STOPPED
		return
	_count_down()
	var left: int = int(microseconds)
	var place: int = 0
	while place < _timers.size() and _timers.at(place).left <= left:
		place = place + 1
	_note_change_of_timers()
	var timer: SheafTimer = _timers.insert(place)
	timer.left = left
	timer.instance = instance
	timer.id = id
	_compose(timer.message, event_id, sent_payload)
	_watch_first_timer()

func _cancel(instance: int, id: Variant) -> void:
	if _kind_of(id) == KIND_NULL:
		return
	_count_down()
	for place: int in range(_timers.size() - 1, -1, -1):
		if _timers.at(place).instance == instance and _are_identical(true, _timers.at(place).id, id):
			_remove_timer(place)
	_watch_first_timer()

## Gives the next send an address, or 0, and the rest of its `_event`. They go with its name, in a list.
func _labelled(event_id: int, number: int, given: Variant) -> int:
	var label: Variant = _new_list()
	_add_item(label, _work().computed_name)
	_add_item(label, _of_count(number))
	_add_item(label, given)
	_work().computed_name = label
	return event_id

func _address() -> int:
	return _address_in(_current_name())

func _details() -> Variant:
	return _item_of(_current_name(), 2) if (typeof(_current_name()) == TYPE_ARRAY) else null

func _send_letter(event_id: int, sent_payload: Variant) -> void:
	_compose(_work().letters.items.add(), event_id, sent_payload)

## Whether the timer that has fired is for a sub-chart, or from one. If so, it joins the letters.
func _becomes_letter() -> bool:
	if _address() == 0:
		return false
	_work().letters.items.add().fill(_shown_event, _shown_payload, _shown_name)
	_show(0, null, null)
	return true

func _next_letter() -> bool:
	if not (_scratch != null) or not _work().letters.pop_into(_work().current):
		return false
	_work().is_on_raised = true
	return true

func _raised_count() -> int:
	return _work().raised.items.size()

func _drop_raised(kept: int) -> void:
	while _raised_count() > kept:
		_work().raised.items.remove_at(_raised_count() - 1)

func _drop_letters(first_address: int, last_address: int) -> void:
	var letters: SheafQueue = _work().letters
	for place: int in range(letters.items.size() - 1, -FAR, -1):
		if not (place >= letters.next):
			break
		var number: int = _address_in(letters.items.at(place).name)
		if number >= first_address and number <= last_address:
			letters.items.remove_at(place)

func _drop_timers(instance: int, first_address: int, last_address: int) -> void:
	_count_down()
	for place: int in range(_timers.size() - 1, -1, -1):
		var number: int = _address_in(_timers.at(place).message.name)
		if _timers.at(place).instance == instance and number >= first_address and number <= last_address:
			_remove_timer(place)
	_watch_first_timer()

## The variable after the ticket's holds an outcome that the chart has not yet heard.
func _next_ticket(variable: int, first: float) -> void:
	_set_number(variable, first if (typeof(_variables[variable]) == TYPE_NIL) else (_number_of(_variables[variable]) + 1.0))
	_set_variable(variable + 1, null)

## SplitMix32.
func _next_random() -> float:
	_record_move()
	var last: float = _number_of(_variables[_tables.seed_variable])
	var state: int = _low_bits(int((last if (last >= 0 and last < TWO_TO_THE_32) else 0.0) + 2654435769.0))
	_set_number(_tables.seed_variable, float(state))
	var mixed: int = _low_bits((state ^ (state >> 16)) * 569420461)
	mixed = _low_bits((mixed ^ (mixed >> 15)) * 1935289751)
	return float(mixed ^ (mixed >> 15)) / TWO_TO_THE_32

func _begin_selection() -> void:
	_work().selected.clear()
	_work().tried.clear()

func _end_selection() -> int:
	return _work().selected.size()

func _selected(index: int) -> int:
	return _work().selected.at(index).transition

func _was_tried(state: int) -> bool:
	var tried: SheafInts = _work().tried
	for index: int in range(0, FAR):
		if not (index < tried.size()):
			break
		if tried.at(index) == state:
			return true
	tried.add(state)
	return false

## Of two transitions that exit the same state, the one from deeper inside wins, or else the earlier.
func _enable(transition: int, source: int, source_end: int, domain: int, domain_end: int) -> void:
	var all: SheafPool = _work().selected
	for index: int in range(0, FAR):
		if not (index < all.size()):
			break
		var other: SheafSelection = all.at(index)
		var is_deeper: bool = other.source < source and source < other.source_end
		if other.exits_any_of(domain, domain_end) and not is_deeper:
			return
	for index: int in range(all.size() - 1, -1, -1):
		if all.at(index).exits_any_of(domain, domain_end):
			all.remove_at(index)
	var added: SheafSelection = all.add()
	added.transition = transition
	added.source = source
	added.source_end = source_end
	added.domain = domain
	added.domain_end = domain_end

func _note_argument(value: Variant) -> void:
	_trace.line("argument", value)

func _note_answer(instance: int, question: String, value: Variant) -> void:
	_trace.line("answer", _tables.instance_names[instance], question, value)

func _note_parameter(is_for_tape: bool, instance: int, name: String, value: Variant) -> void:
	if is_for_tape:
		_record_if_changed(_tape.known_parameters, _tape.next_parameter, value)
		_tape.next_parameter = _tape.next_parameter + 1
	elif _is_on(instance):
		_trace.line("parameter", _tables.instance_names[instance], name, value)

## Notes a member that the game has given of one of its objects.
func _read(instance: int, name: String, value: Variant) -> Variant:
	if (_trace != null):
		_trace.line("member", _tables.instance_names[instance], name, value)
	if (_tape != null):
		_record_member(instance, name, value)
	return value

## Notes a result whose last digit may differ between systems.
func _noted(instance: int, name: String, result: float) -> float:
	if (_trace != null):
		_trace.line("member", _tables.instance_names[instance], name, result)
	if (_tape != null):
		_record_member(instance, name, result)
	return result

func _record_call(question: int) -> void:
	_tape.put_entry(2, question)

func _record_answer(question: int, value: Variant) -> void:
	_tape.put_entry(3, question)
	_record_value(value, 0)

## Keeps the tick in hand in the record.
func _record_move() -> void:
	if (_tape != null):
		_tape.has_moved = true

func _was_saved(part: int) -> bool:
	return _unit_at(_text_of(_work().saved_parts), part) == 49

func _has_raised() -> bool:
	return _raised_count() > 0

func _has_timer(instance: int, event_id: int) -> bool:
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		if _timers.at(place).instance == instance and _timers.at(place).message.event_id == event_id:
			return true
	return false


func _is_later_alike(state: int) -> bool:
	for earlier: int in range(0, FAR):
		if not (earlier < state and _tables.has_alike_states):
			break
		if _next_alike(earlier) == state:
			return true
	return false

## Such an NPC needs its inputs written down, and may then take the short way too.
func _is_only_recorded() -> bool:
	return (_tape != null) and _mode == MODE_WATCHED and not (_trace != null)

func _resting_mode() -> int:
	return MODE_WATCHED if ((_trace != null) or (_tape != null)) else MODE_READY

func _run_step(cause: int, event_id: int, sent_payload: Variant, name: Variant) -> void:
	if cause == CAUSE_START:
		_start_charts()
	elif cause == CAUSE_TICK:
		_poll(0, _tables.instance_count)
	elif cause == CAUSE_TIMER:
		_fire_first_timer()
	elif cause == CAUSE_RESUME:
		_work().saved_parts = sent_payload
		_resume_charts(event_id == 1)
	elif cause == CAUSE_STOP:
		_stop_charts()
		_drop_all_timers()
		_mode = MODE_STOPPED
	else:
		_work().delivered.fill(event_id, sent_payload, name)
		_deliver_to_all()
	if (_scratch != null):
		_empty_queues(1 if (cause == CAUSE_EVENT or cause == CAUSE_TIMER) else 0)

## The AI's queue goes first.
func _empty_queues(delivered_so_far: int) -> void:
	var scratch: SheafScratch = _work()
	for deliveries: int in range(delivered_so_far, FAR):
		if not (not (_mode == MODE_STOPPED)):
			break
		if not scratch.ai.pop_into(scratch.delivered) and not scratch.game.pop_into(scratch.delivered):
			return
		if deliveries == _tables.max_deliveries:
			_mode = MODE_STOPPED
		else:
			_deliver_to_all()

func _deliver_to_all() -> void:
	var message: SheafEnvelope = _work().delivered
	_note_event("delivered", message.event_id, message.payload, message.name)
	_show(message.event_id, message.payload, message.name)
	_deliver(message.event_id)

func _end_step() -> void:
	if not (_mode == MODE_STOPPED):
		_mode = _resting_mode()
	if (_trace != null):
		_note_states()

func _current_name() -> Variant:
	return _work().current.name if _is_on_raised() else _shown_name

func _receive_by_name(name: String, sent_payload: Variant) -> bool:
	var event_id: int = _event_named(name)
	if event_id >= 0:
		return _receive(event_id, sent_payload, null)
	if _is_end_of_activity(name, sent_payload):
		return finish(_number_of(sent_payload), _unit_at(name, 0) == 100)
	if _nearest_event(name) == STRANGER and not _tables.hears_strangers:
		_log_line(_tables.project, "The game sent an event that no chart knows", name)
	return _receive(_nearest_event(name), sent_payload, name)

func _is_on_raised() -> bool:
	return (_scratch != null) and _work().is_on_raised

func _compose(message: SheafEnvelope, event_id: int, sent_payload: Variant) -> void:
	var scratch: SheafScratch = _work()
	message.fill(event_id, sent_payload, scratch.computed_name)
	scratch.computed_name = null

func _name_of(event_id: int, name: Variant) -> Variant:
	if (typeof(name) == TYPE_ARRAY):
		return _name_of(event_id, _item_of(name, 0))
	if (typeof(name) == TYPE_STRING) or event_id == 0:
		return name
	return _tables.event_names[event_id]

## A chart that hears "door" hears "door.open" too.
func _nearest_event(name: String) -> int:
	for end: int in range(name.length(), -FAR, -1):
		if not (end > 0):
			break
		if end == name.length() or _unit_at(name, end) == 46:
			var event_id: int = _event_named(_part_of(name, 0, end))
			if event_id >= 0:
				return event_id
	return STRANGER

func _pass_watched_time(seconds: float) -> bool:
	var passed: int = _microseconds_in(seconds)
	if not _is_only_recorded() or _needs_tick() or (_is_timer_set and _until_first_timer <= passed):
		return _pass_time(seconds)
	if _is_timer_set:
		_until_first_timer = _until_first_timer - passed
	_tape.age = _tape.age + passed
	_tape.idle = _tape.idle + passed
	return true

func _microseconds_in(seconds: float) -> int:
	return int(((seconds if (seconds < 1000000000.0) else 1000000000.0) * 1000000.0) + 0.5) if (seconds > 0) else 0

func _pass_time(seconds: float) -> bool:
	for activity: int in range(0, _tables.activity_count):
		_report_end(activity)
	if not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return false
	_forget_destroyed()
	var left: int = _microseconds_in(seconds)
	if (_trace != null):
		_trace.add_wait(left)
	var mark: int = _begin_recorded_tick(left) if (_tape != null) else (-1)
	_fire_timers_and_tick(left)
	if mark >= 0 and (_tape != null):
		_end_recorded_tick(mark)
	return not (_mode == MODE_STOPPED)

func _fire_timers_and_tick(microseconds: int) -> void:
	var left: int = microseconds
	var fired_at_once: int = 0
	while _is_timer_set and _until_first_timer <= left:
		_record_move()
		fired_at_once = 1 if (_until_first_timer > 0) else (fired_at_once + 1)
		left = left - _until_first_timer
		_grow(_until_first_timer)
		_until_first_timer = 0
		if fired_at_once > MAX_ROUNDS:
			_mode = MODE_STOPPED
			_end_step()
		else:
			_note_whether_wait_goes_on(true)
			_step(CAUSE_TIMER, 0, null, null)
		if (_mode == MODE_STOPPED):
			return
	if _is_timer_set:
		_until_first_timer = _until_first_timer - left
	_grow(left)
	_note_whether_wait_goes_on(false)
	_step(CAUSE_TICK, 0, null, null)

func _grow(microseconds: int) -> void:
	if _tables.clock_variable >= 0:
		_set_number(_tables.clock_variable, _time_since(null) + float(microseconds))

## Only the instance that set it hears it. The others get their turn to try their guards again.
func _fire_first_timer() -> void:
	_count_down()
	var timer: SheafTimer = _timers.at(0)
	var instance: int = timer.instance
	var message: SheafEnvelope = _work().delivered
	message.fill(timer.message.event_id, timer.message.payload, timer.message.name)
	_remove_timer(0)
	_watch_first_timer()
	_note_event("delivered", message.event_id, message.payload, message.name)
	_poll(0, instance)
	if not (_mode == MODE_STOPPED):
		_show(message.event_id, message.payload, message.name)
		_deliver_timer(instance)
	if not (_mode == MODE_STOPPED):
		_show(0, null, null)
		_poll(instance + 1, _tables.instance_count)

## The pool keeps the record, which must not keep the game's objects alive.
func _remove_timer(place: int) -> void:
	_timers.at(place).message.payload = null
	_timers.at(place).message.name = null
	_timers.at(place).id = null
	_timers.remove_at(place)
	_note_change_of_timers()

## The time that has passed and is not yet taken off the timers.
func _uncounted_time() -> int:
	return 0 if _timers.is_empty() else (_timers.at(0).left - _until_first_timer)

func _count_down() -> void:
	var passed: int = _uncounted_time()
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		_timers.at(place).left = _timers.at(place).left - passed

func _watch_first_timer() -> void:
	_is_timer_set = not _timers.is_empty()
	_until_first_timer = 0 if _timers.is_empty() else _timers.at(0).left

func _address_in(name: Variant) -> int:
	return int(_number_of(_item_of(name, 1))) if (typeof(name) == TYPE_ARRAY) else 0

func _is_label(name: Variant) -> bool:
	return _count_of(name) == 3 and _is_whole_within(_item_of(name, 1), 0.0, 65535.0)

func _is_running(activity: int) -> bool:
	return _slot(_tables.activities[(4 * activity) + 1]) != 0

## An end that comes during a step waits for the next tick, by when the activity may have been cancelled.
func _report_end(activity: int) -> void:
	var variable: int = _tables.activities[4 * activity] + 1
	if (typeof(_variables[variable]) == TYPE_NIL) or not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return
	var event_id: int = _tables.activities[(4 * activity) + (2 if (_number_of(_variables[variable]) > 0) else 3)]
	_set_variable(variable, null)
	if _is_running(activity):
		_receive(event_id, null, null)

## A class's `finish` reaches the NPC as one of these events, with the ticket.
func _is_end_of_activity(name: String, sent_payload: Variant) -> bool:
	var is_reserved: bool = (name == "done.activity") or (name == "error.activity")
	return _tables.activity_count > 0 and (typeof(sent_payload) == TYPE_FLOAT) and is_reserved

func _low_bits(number: int) -> int:
	return number % int(TWO_TO_THE_32)

func _note_seed() -> void:
	if _tables.seed_variable >= 0 and (_trace != null):
		_trace.line("seed", _variables[_tables.seed_variable])

func _trace_has_changed() -> void:
	if (_mode == MODE_READY or _mode == MODE_WATCHED):
		_mode = _resting_mode()
	if (_trace != null):
		_forget_written()
		_trace.line("npc", _tables.project, _tables.mask_fingerprints[_mask], _tables.mask_names[_mask])
		_trace.line("version", _of_count(2))
		_note_parameters(false)
		_note_seed()
		_note_snapshot()

## After the slots, the trace keeps two flags: that the timers have changed, and that a timer's step is on.
func _forget_written() -> void:
	_trace.begin(_tables.slot_count + 2, _tables.variable_count)

## All that a replay needs in order to begin here.
func _note_snapshot() -> void:
	if not (_trace != null) or not (_mode == MODE_READY or _mode == MODE_WATCHED):
		return
	_note("snapshot")
	_forget_written()
	var owner: int = 0
	for part: int in range(0, _tables.part_count):
		if _part_kind(part) == PART_INSTANCE:
			owner = _part_place(part)
		elif _part_kind(part) == PART_RECORD and _is_held(part):
			var history: String = _tables.part_names[2 * part]
			_trace.line("remembers", _tables.instance_names[owner], history, _tables.part_names[(2 * part) + 1])
	if _tables.clock_variable >= 0:
		_trace.line("clock", _variables[_tables.clock_variable])
	_note_change_of_timers()
	_note_states()

func _note_change_of_timers() -> void:
	if (_trace != null):
		_trace.set_written(_tables.slot_count, 1)

## A wait is not over until its tick, and only then is it known what the timers have left.
func _note_whether_wait_goes_on(goes_on: bool) -> void:
	if (_trace != null):
		_trace.set_written(_tables.slot_count + 1, 1 if goes_on else 0)

## Time in which nothing has happened is written only when something does.
func _note_idle_time() -> void:
	if (_trace != null) and _trace.is_waiting():
		_note("settled")

func _note_variables() -> void:
	var owner: int = 0
	for part: int in range(0, _tables.part_count):
		var is_variable: bool = _part_kind(part) == PART_VARIABLE or _part_kind(part) == PART_HIDDEN_VARIABLE
		if _part_kind(part) == PART_INSTANCE:
			owner = _part_place(part)
		elif is_variable and _is_on(owner) and _trace.has_changed(_part_place(part), _variables[_part_place(part)]):
			var role: String = _tables.part_names[2 * part]
			var name: String = _tables.part_names[(2 * part) + 1]
			_trace.line("holds", _tables.instance_names[owner], role, name, _variables[_part_place(part)])
	if _tables.seed_variable >= 0 and _trace.has_changed(_tables.seed_variable, _variables[_tables.seed_variable]):
		_trace.line("dice", _variables[_tables.seed_variable])

func _note_timers() -> void:
	_trace.set_written(_tables.slot_count, 0)
	_note("timers")
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		var timer: SheafTimer = _timers.at(place)
		var instance: String = _tables.instance_names[timer.instance]
		var name: Variant = _name_of(timer.message.event_id, timer.message.name)
		_trace.line("timer", instance, name, timer.left - _uncounted_time(), timer.id, timer.message.payload)
		if (typeof(timer.message.name) == TYPE_ARRAY):
			_trace.line("label", _item_of(timer.message.name, 1), _item_of(timer.message.name, 2))

func _note_destroyed(held: Variant) -> void:
	if (_trace != null):
		_trace.line("gone", held)
	_record_setting(12, held)

func _note(word: String) -> void:
	if (_trace != null):
		_trace.line(word)

func _note_event(word: String, event_id: int, sent_payload: Variant, name: Variant) -> void:
	if (_trace != null):
		_trace.line(word, _name_of(event_id, name), sent_payload)

## The states in which a slot has come to rest since the last time, and the data that has changed.
func _note_states() -> void:
	for state: int in range(0, _tables.state_count):
		var index: int = _tables.states[(4 * state) + 1]
		var number: int = _tables.states[(4 * state) + 2]
		if _slot(index) == number and _trace.written(index) != number:
			_trace.line("in", _tables.instance_names[_tables.states[4 * state]], _tables.state_ids[state])
	for index: int in range(0, _tables.slot_count):
		_trace.set_written(index, _slot(index))
	_note_variables()
	if _trace.written(_tables.slot_count) == 1 and _trace.written(_tables.slot_count + 1) == 0:
		_note_timers()
	if (_mode == MODE_STOPPED) or not _trace.is_waiting():
		_note("stopped" if (_mode == MODE_STOPPED) else "settled")
		_trace.flush()

func _record_member(instance: int, name: String, value: Variant) -> void:
	_tape.put_entry(4, 10)
	_tape.page.add_count(instance)
	_tape.page.add_text(name)
	_record_value(value, 0)

func _record_event(event_id: int, sent_payload: Variant, name: Variant) -> void:
	if not (_tape != null):
		return
	_turn_full_page()
	_tape.put_idle_time()
	if not (typeof(name) == TYPE_NIL):
		_record_named(8, name, sent_payload)
	elif (typeof(sent_payload) == TYPE_NIL):
		_tape.put_entry(0, event_id)
	else:
		_tape.put_entry(1, event_id)
		_record_value(sent_payload, 0)

## An event that the game sends during a call from a chart.
func _record_sent(event_id: int, sent_payload: Variant, name: Variant) -> void:
	if (_tape != null):
		_record_move()
		_record_named(9, _name_of(event_id, name), sent_payload)

func _record_named(entry: int, name: Variant, sent_payload: Variant) -> void:
	_tape.put_entry(4, entry)
	_tape.page.add_text(_text_of(name))
	_record_value(sent_payload, 0)

## A seed, or an object that has been destroyed.
func _record_setting(entry: int, value: Variant) -> void:
	if (_tape != null) and not _tape.is_broken:
		_tape.put_entry(4, entry)
		_record_value(value, 0)

## Returns where the tick begins on the page.
func _begin_recorded_tick(microseconds: int) -> int:
	_turn_full_page()
	var own: SheafTape = _tape
	var mark: int = own.page.size()
	own.age = own.age + microseconds
	own.idle = own.idle + microseconds
	own.has_moved = false
	own.put_entry(4, 5)
	own.page.add_count(own.idle)
	return mark

## A tick that has changed nothing leaves only its time behind, whatever its guards have asked.
func _end_recorded_tick(mark: int) -> void:
	if _tape.has_moved or (_mode == MODE_STOPPED):
		_tape.idle = 0
	else:
		_tape.rewind(mark)

## Only an NPC's first start is replayed. After any other there is a snapshot.
func _record_start() -> void:
	if (_tape != null) and _tape.full_at == 0:
		_record_head(0)
	else:
		_record_stop()

func _record_stop() -> void:
	if (_tape != null) and not _tape.is_broken:
		_tape.put_idle_time()
		_tape.put_entry(4, 14)
		_tape.is_broken = true

func _record_resumption() -> void:
	if (_tape != null) and _tape.is_broken and (_mode == MODE_READY or _mode == MODE_WATCHED):
		_record_head(2)

func _turn_full_page() -> void:
	if _tape.page.size() >= _tape.full_at:
		_record_head(1)

## All that a replay needs in order to begin here.
func _record_head(entry: int) -> void:
	var own: SheafTape = _tape
	own.put_idle_time()
	var is_full: bool = own.page.size() >= own.full_at
	if is_full:
		own.turn()
	own.forget_all()
	own.is_broken = false
	own.put_entry(4, entry)
	own.page.add_count(own.age)
	_record_changes()
	if is_full:
		own.full_at = own.page.size() + PAGE_BYTES

## What is not as at the last check. Each list ends with a 0.
func _record_changes() -> void:
	var own: SheafTape = _tape
	_record_parameters()
	for index: int in range(0, _tables.slot_count):
		if index == own.known_slots.size():
			own.known_slots.add(0)
		if _slot(index) != own.known_slots.at(index):
			own.known_slots.put(index, _slot(index))
			own.page.add_count(index + 1)
			own.page.add_count(_slot(index))
	own.page.add(0)
	for index: int in range(0, _tables.variable_count):
		_record_if_changed(own.known_variables, index, _variables[index])
	own.page.add(0)
	_record_timers()
	own.checked_size = own.page.size()

func _record_parameters() -> void:
	_tape.next_parameter = 0
	_note_parameters(true)
	_tape.page.add(0)

func _record_if_changed(known: SheafInts, item: int, value: Variant) -> void:
	var mark: int = _tape.page.size()
	_tape.objects_digest = 0
	_tape.page.add_count(item + 1)
	_record_value(value, 0)
	_tape.rewind_if_known(mark, known, item)

func _record_timers() -> void:
	var page: SheafBytes = _tape.page
	page.add_count(_timers.size())
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		var timer: SheafTimer = _timers.at(place)
		page.add_count(timer.instance)
		page.add_count(timer.message.event_id)
		page.add_count(timer.left - _uncounted_time())
		_record_value(timer.message.name, 0)
		_record_value(timer.id, 0)
		_record_value(timer.message.payload, 0)

func _record_value(value: Variant, depth: int) -> void:
	var page: SheafBytes = _tape.page
	var kind: int = _kind_of(value)
	if kind == KIND_BOOLEAN:
		page.add(2 if (_number_of(value) > 0) else 1)
	elif kind == KIND_NUMBER:
		_record_number(_number_of(value))
	elif kind == KIND_TEXT:
		page.add(5)
		page.add_text(_text_of(value))
	elif kind == KIND_OBJECT:
		_record_object(value)
	elif kind == KIND_NULL or depth > 16:
		page.add(0)
	elif kind == KIND_LIST or not _record_point(value):
		page.add(6 if (kind == KIND_LIST) else 7)
		page.add_count(_count_of(value))
		for place: int in range(0, FAR):
			if not (place < _count_of(value)):
				break
			_record_value(_item_of(value, place), depth + 1)

## No digit is lost, and a zero keeps its sign.
func _record_number(number: float) -> void:
	var page: SheafBytes = _tape.page
	var is_small: bool = number >= 0 and number < (256 - 32) and _math_floor(number) == number
	if is_small and (number > 0 or _bits_of(number) == 0):
		page.add(32 + int(number))
	elif _fits_single(number):
		page.add(3)
		page.add_single(number)
	else:
		page.add(4)
		page.add_double(number)

## Writes nothing unless the record is just `x`, `y` and perhaps `z`, as an engine's vector gives them.
func _record_point(value: Variant) -> bool:
	var count: int = _count_of(value)
	if count != 4 and count != 6:
		return false
	var page: SheafBytes = _tape.page
	var mark: int = page.size()
	page.add(8 if (count == 4) else 9)
	for axis: int in range(0, FAR):
		if not ((2 * axis) < count):
			break
		var name: String = _text_of(_item_of(value, 2 * axis))
		var is_axis: bool = name.length() == 1 and _unit_at(name, 0) == (120 + axis)
		var is_number: bool = (typeof(_item_of(value, (2 * axis) + 1)) == TYPE_FLOAT)
		var along: float = _number_of(_item_of(value, (2 * axis) + 1)) if is_number else 0
		if not is_axis or not is_number or not _fits_single(along):
			page.cut(mark)
			return false
		page.add_single(along)
	return true

func _record_object(value: Variant) -> void:
	var own: SheafTape = _tape
	var identity: int = _identity_of(value)
	own.objects_digest = ((own.objects_digest * 31) + identity) % 2147483629
	for place: int in range(0, FAR):
		if not (place < own.objects.size()):
			break
		if own.objects.at(place) == identity:
			own.page.add(11)
			own.page.add(place)
			return
	if own.objects.size() == 64:
		own.objects.clear()
	own.page.add(10)
	own.page.add(own.objects.size())
	own.page.add_count(identity)
	own.page.add_text(_label_of(value))
	own.objects.add(identity)
	own.named_at = own.page.size()

## In microseconds. The id keeps a crowd's checks from all falling into one frame.
func _check_interval() -> int:
	return 750000 + ((_tape.id % 50) * 10000)

func _variable_called(instance: String, name: String) -> int:
	var owner: int = 0
	for part: int in range(0, _tables.part_count):
		if _part_kind(part) == PART_INSTANCE:
			owner = _part_place(part)
		var is_named: bool = _part_kind(part) == PART_VARIABLE and (_tables.part_names[(2 * part) + 1] == name)
		if is_named and _is_on(owner) and (_tables.instance_names[owner] == instance):
			return _part_place(part)
	return -1

## The variable's event tells the others of it. If it has none, waiting guards are tried again.
func _assign_from_outside(variable: int, value: Variant, published: int) -> void:
	_note("restore")
	_forget_destroyed()
	_turn_full_page()
	_tape.put_idle_time()
	_tape.put_entry(4, 13)
	_tape.page.add_count(variable)
	_record_value(value, 0)
	_set_variable(variable, value)
	_step(CAUSE_EVENT if (published >= 0) else CAUSE_TICK, published if (published >= 0) else 0, value, null)
	_note_snapshot()

## False unless the NPC is settled, and the game's objects that it holds have numbers.
func _save_compact_to(bits: SheafBits, objects: SheafNumbering) -> bool:
	bits.put(_compact_mark(), 32)
	bits.put(0, 32)
	var entry: int = 0
	for index: int in range(0, _tables.slot_count):
		var choices: int = _tables.layout[entry + 2]
		var choice: int = choices
		while choice > 0 and _tables.layout[entry + 2 + choice] != _slot(index):
			choice = choice - 1
		bits.put(choice, _width_of(choices))
		entry = entry + (3 + choices)
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		var timer: SheafTimer = _timers.at(place)
		bits.put(1, 1)
		bits.put(timer.left - _uncounted_time(), 64)
		bits.put(timer.instance, 16)
		bits.put(timer.message.event_id, 16)
		_put_value(bits, objects, timer.message.payload)
		_put_value(bits, objects, timer.message.name)
		_put_value(bits, objects, timer.id)
	bits.put(0, 1)
	for index: int in range(0, _tables.variable_count):
		_put_value(bits, objects, _variables[index])
	_put_checksum(bits)
	return _is_fit_to_save(bits)

## Begins a compact save. One from the first release begins with the fingerprint itself, and has no checksum.
func _compact_mark() -> int:
	var fingerprint: int = _tables.fingerprint
	return int(TWO_TO_THE_32) - 1 - fingerprint

## From just after its head.
func _restore_compact(bits: SheafBits, objects: SheafNumbering) -> bool:
	var numbers: SheafInts = SheafInts.new()
	_take_slots(bits, numbers)
	var pending: SheafPool = SheafPool.new(SheafTimer)
	while bits.require(pending.size() <= MAX_TIMERS) and bits.take(1) == 1:
		_take_timer(bits, objects, pending.add())
	var values: SheafPool = SheafPool.new(SheafHeld)
	for index: int in range(0, _tables.variable_count):
		values.add().value = _take_value(bits, objects)
	if not bits.require(bits.is_at_end()):
		return false
	_adopt(numbers, values, pending)
	return true

func _adopt(numbers: SheafInts, values: SheafPool, pending: SheafPool) -> void:
	_note("restore")
	_record_stop()
	for index: int in range(0, _tables.slot_count):
		_set_slot(index, numbers.at(index))
	for index: int in range(0, _tables.variable_count):
		_set_variable(index, values.at(index).value)
	if _tables.has_timers:
		_timers.swap(pending)
	_watch_first_timer()
	_mode = _resting_mode()

## A region's slot must be in use just when its parallel state is active.
func _take_slots(bits: SheafBits, numbers: SheafInts) -> void:
	var entry: int = 0
	for index: int in range(0, _tables.slot_count):
		var owner: int = _tables.layout[entry]
		var choices: int = _tables.layout[entry + 2]
		var choice: int = int(bits.take(_width_of(choices)))
		var is_in_use: bool = choice > 0
		var fits_owner: bool = owner == 0 or is_in_use == (numbers.at(owner - 1) == _tables.layout[entry + 1])
		var is_valid: bool = bits.require(choice <= choices and fits_owner)
		numbers.add(_tables.layout[entry + 2 + choice] if (is_valid and is_in_use) else 0)
		entry = entry + (3 + choices)

func _take_timer(bits: SheafBits, objects: SheafNumbering, timer: SheafTimer) -> void:
	timer.left = bits.take(64)
	timer.instance = int(bits.take(16))
	timer.message.event_id = int(bits.take(16))
	timer.message.payload = _take_value(bits, objects)
	timer.message.name = _take_value(bits, objects)
	timer.id = _take_value(bits, objects)
	bits.require(_tables.has_timers and timer.left >= 0 and timer.instance < _tables.instance_count)
	bits.require(timer.message.event_id < _tables.event_count)
	bits.require(not (typeof(timer.message.name) == TYPE_ARRAY) or _is_label(timer.message.name))

func _put_value(bits: SheafBits, objects: SheafNumbering, value: Variant) -> void:
	var kind: int = _kind_of(value)
	if bits.is_sound and kind == KIND_OBJECT and not objects.is_given():
		_remark(bits, "A chart holds one of the game's objects, and nothing was given to number those.")
	elif bits.is_sound and not _is_within_limits(value):
		_remark(bits, "A chart holds a value that is past the limits on size.")
	if not bits.require((kind != KIND_OBJECT or objects.is_given()) and _is_within_limits(value)):
		return
	bits.put(kind, 3)
	if kind == KIND_BOOLEAN:
		bits.put(1 if (_number_of(value) > 0) else 0, 1)
	elif kind == KIND_NUMBER:
		bits.put(_bits_of(_number_of(value)), 64)
	elif kind == KIND_OBJECT:
		bits.put(objects.id_of(value), 64)
	elif kind == KIND_TEXT:
		var text: SheafInts = SheafInts.new()
		_add_utf8(text, _text_of(value))
		bits.put(text.size(), 32)
		for index: int in range(0, FAR):
			if not (index < text.size()):
				break
			bits.put(text.at(index), 8)
	elif _is_compound(value):
		bits.put(_count_of(value), 16)
		for place: int in range(0, FAR):
			if not (place < _count_of(value)):
				break
			_put_value(bits, objects, _item_of(value, place))

func _take_value(bits: SheafBits, objects: SheafNumbering) -> Variant:
	return _take_value_at(bits, objects, 0)

func _take_value_at(bits: SheafBits, objects: SheafNumbering, depth: int) -> Variant:
	var kind: int = int(bits.take(3))
	if bits.require(kind <= KIND_RECORD and depth <= 16) and kind >= KIND_LIST:
		var made: Variant = _new_list() if (kind == KIND_LIST) else _new_record()
		var count: int = int(bits.take(16))
		for place: int in range(0, FAR):
			if not (place < count and bits.is_sound):
				break
			_add_item(made, _take_value_at(bits, objects, depth + 1))
			bits.require(kind == KIND_LIST or ((count % 2) == 0 and ((place % 2) == 1 or (typeof(_item_of(made, place)) == TYPE_STRING))))
		return made if bits.require(_is_within_limits(made)) else null
	if kind == KIND_BOOLEAN:
		return (bits.take(1) == 1)
	if kind == KIND_NUMBER:
		return _number_with_bits(bits.take(64))
	if kind == KIND_TEXT:
		var length: int = bits.take(32)
		var text: SheafInts = SheafInts.new()
		while text.size() < length and bits.is_sound:
			text.add(int(bits.take(8)))
		return _text_of_utf8(text)
	if kind == KIND_OBJECT:
		var id: int = bits.take(64)
		if bits.is_sound and objects.is_given():
			return objects.with_id(id)
	return null

func _width_of(largest: int) -> int:
	return 0 if (largest == 0) else (1 + _width_of(largest / 2))

## All by name, so that it can be restored after a patch.
func _save_named(bits: SheafBits, objects: SheafNumbering) -> bool:
	bits.put(NAMED_SAVE, 32)
	bits.put(0, 32)
	bits.put(_tables.parts_digest, 32)
	_put_text(bits, _tables.saved_as)
	_put_shared(bits, objects, _tables.clock_variable)
	_put_shared(bits, objects, _tables.seed_variable)
	for part: int in range(0, _tables.part_count):
		if _part_kind(part) == PART_INSTANCE and _has_active_state(part):
			bits.put(1, 1)
			_put_instance(bits, objects, part)
	bits.put(0, 1)
	for place: int in range(0, FAR):
		if not (place < _timers.size()):
			break
		bits.put(1, 1)
		_put_named_timer(bits, objects, place)
	bits.put(0, 1)
	_put_checksum(bits)
	return _is_fit_to_save(bits)

func _put_checksum(bits: SheafBits) -> void:
	var sum: int = _checksum_of(bits)
	for index: int in range(0, 4):
		bits.bytes.put(4 + index, int((sum >> (8 * index)) & 255))

func _is_fit_to_save(bits: SheafBits) -> bool:
	if _mode == MODE_NEW:
		_remark(bits, "The NPC has not started.")
	elif (_mode == MODE_STOPPED):
		_remark(bits, "The NPC has stopped.")
	elif not (_mode == MODE_READY or _mode == MODE_WATCHED):
		_remark(bits, "The NPC is in the middle of a step. Save it between frames.")
	return bits.require((_mode == MODE_READY or _mode == MODE_WATCHED))

func _put_shared(bits: SheafBits, objects: SheafNumbering, variable: int) -> void:
	if variable >= 0:
		_put_value(bits, objects, _variables[variable])
	else:
		_put_value(bits, objects, null)

func _has_active_state(owner: int) -> bool:
	for part: int in range(owner + 1, FAR):
		if not _is_part_of_same(part):
			break
		if _part_kind(part) == PART_STATE and _is_held(part):
			return true
	return false

func _put_instance(bits: SheafBits, objects: SheafNumbering, owner: int) -> void:
	_put_text(bits, _tables.part_keys[owner])
	_put_text(bits, _tables.instance_names[_part_place(owner)])
	for part: int in range(owner + 1, FAR):
		if not _is_part_of_same(part):
			break
		var is_variable: bool = _part_kind(part) == PART_VARIABLE or _part_kind(part) == PART_HIDDEN_VARIABLE
		if is_variable or (_part_kind(part) <= PART_MARK and _is_held(part)):
			bits.put(1, 1)
			bits.put(_part_kind(part), 3)
			_put_text(bits, _tables.part_keys[part])
		if is_variable and bits.is_sound:
			_put_value(bits, objects, _variables[_part_place(part)])
			if not bits.is_sound:
				var instance: String = _tables.instance_names[_part_place(owner)]
				_remark_on(bits, instance, "the variable", _tables.part_keys[part], "cannot be saved.")
	bits.put(0, 1)

func _put_named_timer(bits: SheafBits, objects: SheafNumbering, place: int) -> void:
	var timer: SheafTimer = _timers.at(place)
	var owner: int = 0
	while _part_kind(owner) != PART_INSTANCE or _part_place(owner) != timer.instance:
		owner = owner + 1
	_put_text(bits, _tables.part_keys[owner])
	_put_key_at(bits, owner, PART_EVENT, timer.message.event_id)
	_put_text(bits, _tables.event_names[timer.message.event_id])
	var number: int = _address_in(timer.message.name)
	_put_key_at(bits, owner, PART_SUB_CHART, 0 if (number == 0) else (number - ((number - 1) % 4)))
	bits.put(timer.left - _uncounted_time(), 64)
	var was_sound: bool = bits.is_sound
	_put_value(bits, objects, timer.message.payload)
	_put_value(bits, objects, timer.message.name)
	_put_value(bits, objects, timer.id)
	if was_sound and not bits.is_sound:
		var instance: String = _tables.instance_names[timer.instance]
		_remark_on(bits, instance, "the timer", _tables.event_names[timer.message.event_id], "cannot be saved.")

## An empty text where the instance has no such part.
func _put_key_at(bits: SheafBits, owner: int, kind: int, place: int) -> void:
	for part: int in range(owner + 1, FAR):
		if not _is_part_of_same(part):
			break
		if _part_kind(part) == kind and _part_place(part) == place:
			_put_text(bits, _tables.part_keys[part])
			return
	_put_text(bits, "")

func _part_kind(part: int) -> int:
	return _tables.parts[4 * part]

## A slot, a variable, an instance, an event or an address.
func _part_place(part: int) -> int:
	return _tables.parts[(4 * part) + 1]

func _is_part_of_same(part: int) -> bool:
	return part < _tables.part_count and _part_kind(part) != PART_INSTANCE

func _is_held(part: int) -> bool:
	return _covers(part, _slot(_part_place(part)))

## Whether a slot with this number holds the part's state, or one inside it.
func _covers(part: int, number: int) -> bool:
	return number >= _tables.parts[(4 * part) + 2] and number <= _tables.parts[(4 * part) + 3]

func _put_text(bits: SheafBits, text: String) -> void:
	var units: SheafInts = SheafInts.new()
	_add_utf8(units, text)
	for index: int in range(0, FAR):
		if not (index < units.size()):
			break
		bits.put(units.at(index), 8)
	bits.put(0, 8)

## FNV-1a, which any change to one byte alters.
func _checksum_of(bits: SheafBits) -> int:
	var sum: int = 1
	for index: int in range(HEAD_BYTES, FAR):
		if not (index < bits.bytes.size()):
			break
		sum = _low_bits((sum ^ bits.bytes.at(index)) * 16777619)
	return sum

func _remark(bits: SheafBits, sentence: String) -> void:
	_add_utf8(bits.remarks, sentence)
	bits.remarks.add(10)

## "Guard: the state `top` is gone."
func _remark_on(bits: SheafBits, instance: String, noun: String, name: String, ending: String) -> void:
	_add_utf8(bits.remarks, instance)
	_add_utf8(bits.remarks, ": ")
	_add_utf8(bits.remarks, noun)
	_add_utf8(bits.remarks, " `")
	_add_utf8(bits.remarks, name)
	_add_utf8(bits.remarks, "` ")
	_remark(bits, ending)

## Nothing changes until all has been read.
func _restore_any(bits: SheafBits, objects: SheafNumbering) -> bool:
	if _is_stepping:
		_remark(bits, "The NPC is in the middle of a step. Restore it between frames.")
		return false
	var first: int = bits.take(32)
	var is_restored: bool = false
	if first == NAMED_SAVE:
		bits.require(bits.take(32) == _checksum_of(bits))
		var is_patched: bool = bits.take(32) != _tables.parts_digest
		var project: Variant = _take_text(bits)
		if bits.is_sound and is_patched and not (_text_of(project) == _tables.saved_as):
			_add_utf8(bits.remarks, "This is a save of another project: ")
			_remark(bits, _text_of(project))
			return false
		is_restored = bits.is_sound and _restore_named(bits, objects, is_patched)
	elif first == _compact_mark():
		is_restored = bits.require(bits.take(32) == _checksum_of(bits)) and _restore_compact(bits, objects)
	elif first == _tables.fingerprint:
		is_restored = _restore_compact(bits, objects)
	else:
		_remark(bits, "This is no save of an NPC, or a compact one of other charts.")
		return false
	if not is_restored:
		bits.remarks.clear()
		_remark(bits, "The save is damaged.")
	else:
		_note_snapshot()
		_record_resumption()
	return is_restored

func _restore_named(bits: SheafBits, objects: SheafNumbering, is_patched: bool) -> bool:
	var restored: SheafRestored = SheafRestored.new()
	_make_blank(restored)
	_take_shared(bits, objects, restored, _tables.clock_variable)
	_take_shared(bits, objects, restored, _tables.seed_variable)
	while bits.take(1) == 1:
		_take_instance(bits, objects, restored, is_patched)
	while bits.require(restored.pending.size() <= MAX_TIMERS) and bits.take(1) == 1:
		_take_named_timer(bits, objects, restored)
	if not bits.require(bits.is_at_end()):
		return false
	_join_regions(restored.numbers)
	var has_new: bool = _remark_on_what_is_new(bits, restored)
	_adopt(restored.numbers, restored.values, restored.pending)
	if is_patched or has_new or _tables.activity_count > 0:
		_step(CAUSE_RESUME, 1 if is_patched else 0, _text_of_utf8(restored.found), null)
	return true

func _make_blank(restored: SheafRestored) -> void:
	for index: int in range(0, _tables.slot_count):
		restored.numbers.add(0)
	for index: int in range(0, _tables.variable_count):
		restored.values.add().value = null
	for part: int in range(0, _tables.part_count):
		restored.found.add(48)

func _take_shared(bits: SheafBits, objects: SheafNumbering, restored: SheafRestored, variable: int) -> void:
	var value: Variant = _take_value(bits, objects)
	if variable >= 0 and (typeof(value) == TYPE_FLOAT):
		restored.values.at(variable).value = value

func _take_text(bits: SheafBits) -> Variant:
	var units: SheafInts = SheafInts.new()
	var unit: int = int(bits.take(8))
	while unit != 0 and bits.is_sound:
		units.add(unit)
		unit = int(bits.take(8))
	return _text_of_utf8(units)

## Less than 0 if it is gone or switched off.
func _owner_called(id: String) -> int:
	for part: int in range(0, _tables.part_count):
		if _part_kind(part) == PART_INSTANCE and _is_on(_part_place(part)) and (_tables.part_keys[part] == id):
			return part
	return -1

func _part_called(owner: int, kind: int, key: String) -> int:
	for part: int in range(owner + 1, FAR):
		if not (owner >= 0 and _is_part_of_same(part)):
			break
		if _part_kind(part) == kind and (_tables.part_keys[part] == key):
			return part
	return -1

func _take_instance(bits: SheafBits, objects: SheafNumbering, restored: SheafRestored, is_patched: bool) -> void:
	var id: Variant = _take_text(bits)
	var name: Variant = _take_text(bits)
	var owner: int = _owner_called(_text_of(id))
	if owner < 0:
		_add_utf8(bits.remarks, _text_of(name))
		_remark(bits, " is gone, or switched off.")
	else:
		restored.found.put(owner, 49)
	while bits.take(1) == 1:
		var kind: int = int(bits.take(3))
		var key: Variant = _take_text(bits)
		var part: int = _part_called(owner, kind, _text_of(key))
		var is_kept: bool = part >= 0
		if kind == PART_VARIABLE or kind == PART_HIDDEN_VARIABLE:
			var value: Variant = _take_value(bits, objects)
			is_kept = is_kept and (not is_patched or _fits_variable(_part_place(part), value))
			if is_kept:
				restored.values.at(_part_place(part)).value = value
		elif is_kept and kind <= PART_RECORD and not _covers(part, restored.numbers.at(_part_place(part))):
			restored.numbers.put(_part_place(part), _tables.parts[(4 * part) + 2])
		if is_kept:
			restored.found.put(part, 49)
		elif owner >= 0 and part < 0 and (kind == PART_STATE or kind == PART_VARIABLE):
			var noun: String = "the state" if (kind == PART_STATE) else "the variable"
			_remark_on(bits, _tables.instance_names[_part_place(owner)], noun, _text_of(key), "is gone.")

func _take_named_timer(bits: SheafBits, objects: SheafNumbering, restored: SheafRestored) -> void:
	var id: Variant = _take_text(bits)
	var event_key: Variant = _take_text(bits)
	var spelled: Variant = _take_text(bits)
	var chart_key: Variant = _take_text(bits)
	var timer: SheafTimer = restored.pending.add()
	timer.left = bits.take(64)
	timer.message.payload = _take_value(bits, objects)
	timer.message.name = _take_value(bits, objects)
	timer.id = _take_value(bits, objects)
	bits.require(timer.left >= 0 and (not (typeof(timer.message.name) == TYPE_ARRAY) or _is_label(timer.message.name)))
	var owner: int = _owner_called(_text_of(id))
	var event_part: int = _part_called(owner, PART_EVENT, _text_of(event_key))
	var chart_part: int = _part_called(owner, PART_SUB_CHART, _text_of(chart_key))
	var is_computed: bool = _tables.has_timers and _text_of(event_key).length() == 0
	var number: int = _address_in(timer.message.name) if bits.is_sound else 0
	if owner < 0 or (event_part < 0 and not is_computed) or (chart_part < 0 and number > 0):
		if owner >= 0:
			_remark_on(bits, _tables.instance_names[_part_place(owner)], "the timer", _text_of(spelled), "is gone.")
		restored.pending.remove_at(restored.pending.size() - 1)
		return
	timer.instance = _part_place(owner)
	timer.message.event_id = _part_place(event_part) if (event_part >= 0) else _nearest_event(_text_of(spelled))
	if number > 0:
		var label: Variant = _new_list()
		_add_item(label, _item_of(timer.message.name, 0))
		_add_item(label, _of_count(_part_place(chart_part) + ((number - 1) % 4)))
		_add_item(label, _item_of(timer.message.name, 2))
		timer.message.name = label

## A state that now lies in a region makes its parallel state active, and a region of any other is left.
func _join_regions(numbers: SheafInts) -> void:
	var entries: SheafInts = SheafInts.new()
	var entry: int = 0
	for index: int in range(0, _tables.slot_count):
		entries.add(entry)
		entry = entry + (3 + _tables.layout[entry + 2])
	for index: int in range(_tables.slot_count - 1, -1, -1):
		var owner: int = _tables.layout[entries.at(index)]
		if owner > 0 and numbers.at(index) != 0:
			numbers.put(owner - 1, _tables.layout[entries.at(index) + 1])
	for index: int in range(0, _tables.slot_count):
		var owner: int = _tables.layout[entries.at(index)]
		if owner > 0 and numbers.at(owner - 1) != _tables.layout[entries.at(index) + 1]:
			numbers.put(index, 0)

## Returns whether some instance is new.
func _remark_on_what_is_new(bits: SheafBits, restored: SheafRestored) -> bool:
	var has_new: bool = false
	var owner: int = 0
	for part: int in range(0, _tables.part_count):
		if _part_kind(part) == PART_INSTANCE:
			owner = part
		var instance: String = _tables.instance_names[_part_place(owner)]
		var is_found: bool = restored.found.at(part) == 49
		if part == owner and not is_found and _is_on(_part_place(part)) and _is_part_of_same(part + 1):
			_add_utf8(bits.remarks, instance)
			_remark(bits, " starts afresh.")
			has_new = true
		elif _part_kind(part) == PART_VARIABLE and not is_found and restored.found.at(owner) == 49:
			_remark_on(bits, instance, "the variable", _tables.part_keys[part], "starts afresh.")
		elif _part_kind(part) == PART_STATE and is_found and not _covers(part, restored.numbers.at(_part_place(part))):
			_remark_on(bits, instance, "the state", _tables.part_keys[part], "is no longer active.")
	return has_new

func _is_ticket(variable: int) -> bool:
	for activity: int in range(0, _tables.activity_count):
		if _tables.activities[4 * activity] == variable:
			return true
	return false

func _drop_all_timers() -> void:
	while not _timers.is_empty():
		_remove_timer(_timers.size() - 1)
	_watch_first_timer()

## "Brain.fleeing, Legs.running": each active state that has no active one inside it.
func _list_active_states(text: SheafInts) -> void:
	for state: int in range(0, _tables.state_count):
		var index: int = _tables.states[(4 * state) + 1]
		if _slot(index) == _tables.states[(4 * state) + 2] and not _has_regions(index, _slot(index)):
			_add_utf8(text, ", " if (text.size() > 0) else "")
			_add_utf8(text, _tables.instance_names[_tables.states[4 * state]])
			_add_utf8(text, ".")
			_add_utf8(text, _tables.state_ids[state])

func _has_regions(holder: int, number: int) -> bool:
	var entry: int = 0
	for index: int in range(0, _tables.slot_count):
		if _tables.layout[entry] == (holder + 1) and _tables.layout[entry + 1] == number:
			return true
		entry = entry + (3 + _tables.layout[entry + 2])
	return false


func _is_on(instance: int) -> bool:
	return instance not in _tables.switched_off[_mask]


func _step(cause: int, event_id: int, payload: Variant, name: Variant) -> void:
	_mode = MODE_BUSY
	_is_stepping = true
	_shown_event = 0
	_run_step(cause, event_id, payload, name)
	_end()


func _end() -> void:
	_is_stepping = false
	_shown_payload = null
	_shown_name = null
	if _scratch != null:
		_scratch.clear()
		_tables.spare_scratches.append(_scratch)
		_scratch = null
	_end_step()


func _work() -> SheafScratch:
	if _scratch == null:
		var spares := _tables.spare_scratches
		_scratch = SheafScratch.new() if spares.is_empty() else spares.pop_back()
	return _scratch


func _show(event_id: int, payload: Variant, name: Variant) -> void:
	_shown_event = event_id
	_shown_payload = payload
	_shown_name = name


func _reported(outcome: bool, bits: SheafBits, report: Array) -> bool:
	report.append_array(Array(_text_of_utf8(bits.remarks).split("\n", false)))
	return outcome


func _bits_to_save() -> SheafBits:
	if is_settled():
		_forget_destroyed()
	return SheafBits.new()


func _forget_destroyed() -> void:
	for index: int in _variables.size():
		if typeof(_variables[index]) == TYPE_OBJECT and not is_instance_valid(_variables[index]):
			_note_destroyed(_variables[index])
			_variables[index] = null


func _fits_single(number: float) -> bool:
	return PackedFloat32Array([number])[0] == number


func _identity_of(held: Variant) -> int:
	return hash(held) & 0x7FFFFFFF


func _label_of(held: Variant) -> String:
	if typeof(held) != TYPE_OBJECT:
		return str(held)
	if not is_instance_valid(held):
		return ""
	return String(held.name) if held is Node else held.get_class()


func _set_variable(index: int, value: Variant) -> void:
	_variables[index] = value


func _set_number(index: int, number: float) -> void:
	_variables[index] = number


func _next_alike(state: int) -> int:
	return _tables.next_alike[state] if state < _tables.next_alike.size() else 0


func _event_named(name: String) -> int:
	return _tables.events.get(name, -1)


func _log_line(instance: String, label: String, value: Variant) -> void:
	SheafLog.write(instance, label, SheafValues.to_game(value))


func _bits_of(number: float) -> int:
	return 0x7FF8000000000000 if is_nan(number) else SheafDigits.bits_of(number)


func _number_with_bits(bits: int) -> float:
	return SheafDigits.with_bits(bits)


func _add_utf8(bytes: SheafInts, text: String) -> void:
	bytes.add_bytes(text.to_utf8_buffer())


func _text_of_utf8(bytes: SheafInts) -> String:
	return bytes.to_bytes().get_string_from_utf8()


## The generated script overrides it.
func _slot(index: int) -> int:
	return 0


## The generated script overrides it.
func _heard_now() -> int:
	return 0


## The generated script overrides it.
func _needs_tick() -> bool:
	return true


## The generated script overrides it.
func _fits_variable(variable: int, value: Variant) -> bool:
	return true


## The generated script overrides it.
func _set_slot(index: int, number: int) -> void:
	pass


## The generated script overrides it.
func _start_charts() -> void:
	pass


## The generated script overrides it.
func _deliver(delivered: int) -> void:
	pass


## The generated script overrides it.
func _deliver_timer(instance: int) -> void:
	pass


## The generated script overrides it.
func _poll(first: int, end: int) -> void:
	pass


## The generated script overrides it.
func _resume_charts(is_patched: bool) -> void:
	pass


## The generated script overrides it.
func _stop_charts() -> void:
	pass


## The generated script overrides it.
func _note_parameters(is_for_tape: bool) -> void:
	pass


class SheafEnvelope:
	var event_id: int
	var payload: Variant
	## A name that no chart spells out, or null. The event is then the nearest that hears it. Or else a label.
	var name: Variant

	func fill(new_event: int, new_payload: Variant, new_name: Variant) -> void:
		event_id = new_event
		payload = new_payload
		name = new_name

class SheafQueue:
	var items: SheafPool = SheafPool.new(SheafEnvelope)
	var next: int

	func pop_into(wanted: SheafEnvelope) -> bool:
		if next == items.size():
			return false
		var first: SheafEnvelope = items.at(next)
		wanted.fill(first.event_id, first.payload, first.name)
		first.payload = null
		next = next + 1
		if next == items.size():
			clear()
		return true

	func clear() -> void:
		items.clear()
		next = 0

class SheafTimer:
	## In microseconds.
	var left: int
	var instance: int
	var message: SheafEnvelope = SheafEnvelope.new()
	var id: Variant

## A transition, with the states inside its source and those that it exits, as ranges.
class SheafSelection:
	var transition: int
	var source: int
	var source_end: int
	var domain: int
	var domain_end: int

	func exits_any_of(first: int, end: int) -> bool:
		return first < domain_end and domain < end

## What a step needs while it lasts. NPCs borrow it from their thread, so that none has queues of its own.
class SheafScratch:
	var ai: SheafQueue = SheafQueue.new()
	var game: SheafQueue = SheafQueue.new()
	var raised: SheafQueue = SheafQueue.new()
	var letters: SheafQueue = SheafQueue.new()
	var delivered: SheafEnvelope = SheafEnvelope.new()
	## The raised event that is being handled.
	var current: SheafEnvelope = SheafEnvelope.new()
	var is_on_raised: bool
	var laps: int
	var computed_name: Variant
	## After a restore: for each part, the digit 1 if the save had it.
	var saved_parts: Variant
	var selected: SheafPool = SheafPool.new(SheafSelection)
	var tried: SheafInts = SheafInts.new()

	func clear() -> void:
		ai.clear()
		game.clear()
		raised.clear()
		letters.clear()
		delivered.payload = null
		current.payload = null
		is_on_raised = false

class SheafHeld:
	var value: Variant

## Numbers of any width, packed with the lowest bit first.
class SheafBits:
	var bytes: SheafInts = SheafInts.new()
	## Sentences for the game, each ended by a line feed, in UTF-8.
	var remarks: SheafInts = SheafInts.new()
	var count: int
	var is_sound: bool = true

	func put(number: int, width: int) -> void:
		var done: int = 0
		while done < width:
			var used: int = count % 8
			var piece: int = (width - done) if ((width - done) < (8 - used)) else (8 - used)
			var part: int = int((number >> done) & ((1 << piece) - 1))
			if used == 0:
				bytes.add(part)
			else:
				bytes.put(count / 8, bytes.at(count / 8) | (part << used))
			count = count + piece
			done = done + piece

	func take(width: int) -> int:
		var number: int = 0
		var done: int = 0
		while done < width and require((count / 8) < bytes.size()):
			var used: int = count % 8
			var piece: int = (width - done) if ((width - done) < (8 - used)) else (8 - used)
			var part: int = (bytes.at(count / 8) >> used) & ((1 << piece) - 1)
			number = number | (part << done)
			count = count + piece
			done = done + piece
		return number

	## Returns whether all has been as it should so far.
	func require(condition: bool) -> bool:
		is_sound = is_sound and condition
		return is_sound

	func is_at_end() -> bool:
		return ((count + 7) / 8) == bytes.size()

## An NPC's recent past: all that the game has told and answered it. Each page begins with a snapshot.
class SheafTape:
	var page: SheafBytes = SheafBytes.new()
	## The size at which the page is turned.
	var full_at: int
	## The microseconds in which nothing has happened. They are written only when something does.
	var idle: int
	var last_idle: int
	## The microseconds since the record began.
	var age: int
	## The tick in hand has changed something.
	var has_moved: bool
	## What is written now counts for nothing, until the next snapshot.
	var is_broken: bool = true
	var id: int
	var earlier: SheafBytes = SheafBytes.new()
	## How many bytes came before this page, and how many Sheaf has. Less than 0 if it has none.
	var before: int
	var sent: int = -1
	## The age at which the next check is due, and the page's size after the last.
	var check_at: int
	var checked_size: int
	## What the last check found. A value stands here as a digest.
	var known_slots: SheafInts = SheafInts.new()
	var known_variables: SheafInts = SheafInts.new()
	var known_parameters: SheafInts = SheafInts.new()
	var next_parameter: int
	## The objects that have been named, and where the last name was written.
	var objects: SheafInts = SheafInts.new()
	var named_at: int
	## Of the objects in the value that is being written. Their places do not tell them apart, being used again.
	var objects_digest: int

	func put_entry(sort: int, number: int) -> void:
		page.add_count((8 * number) + sort)

	func put_idle_time() -> void:
		if idle > 0 and idle == last_idle:
			put_entry(4, 7)
		elif idle > 0:
			put_entry(4, 6)
			page.add_count(idle)
			last_idle = idle
		idle = 0

	func turn() -> void:
		before = before + page.size()
		earlier.swap(page)
		page.cut(0)

	func forget_all() -> void:
		known_slots.clear()
		known_variables.clear()
		known_parameters.clear()
		objects.clear()
		last_idle = 0

	## Takes back what has been written since the page had this size.
	func rewind(mark: int) -> void:
		page.cut(mark)
		if named_at > mark:
			objects.clear()
			named_at = 0

	## Takes it back only if it is what was written for the item the last time.
	func rewind_if_known(mark: int, known: SheafInts, item: int) -> void:
		var digest: int = objects_digest + 1
		for index: int in range(mark, FAR):
			if not (index < page.size()):
				break
			digest = ((digest * 16777619) + page.at(index)) % 2147483629
		while known.size() <= item:
			known.add(-1)
		if known.at(item) == int(digest):
			rewind(mark)
		known.put(item, int(digest))

	## The frames with what Sheaf does not have yet.
	func put_news(frames: SheafBytes) -> void:
		put_unsent(frames, earlier, before - earlier.size())
		put_unsent(frames, page, before)

	func put_unsent(frames: SheafBytes, source: SheafBytes, first: int) -> void:
		if source.size() == 0 or sent >= (first + source.size()):
			return
		if sent > first:
			frames.add_frame(6, id, source, int(sent - first))
		else:
			frames.add_frame(4 if (sent == first) else 5, id, source, 0)
		sent = first + source.size()

## What a save holds, in the numbers that the NPC has now.
class SheafRestored:
	var numbers: SheafInts = SheafInts.new()
	var values: SheafPool = SheafPool.new(SheafHeld)
	var pending: SheafPool = SheafPool.new(SheafTimer)
	## For each part, the digit 1 if the save has it, and else 0.
	var found: SheafInts = SheafInts.new()


class SheafNumbering:
	var _numberer: Callable

	func _init(numberer: Callable = Callable()) -> void:
		_numberer = numberer

	func is_given() -> bool:
		return _numberer.is_valid()

	func id_of(held: Variant) -> int:
		return _numberer.call(SheafValues.to_game(held))

	func with_id(id: int) -> Variant:
		return SheafValues.from_game(_numberer.call(id))
