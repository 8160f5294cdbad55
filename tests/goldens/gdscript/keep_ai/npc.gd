# Written by Sheaf from the project keep. Exporting again replaces it.
extends "parts/charts.gd"
## One NPC's charts.


## Both may be left out. NPCs can share their parameters.
func _init(given: KeepAiParameters = null, mask: int = 0) -> void:
	super(mask)
	parameters = _tables.defaults if given == null else given
	_enlist()


## Parameters of its own, which start with the project's values.
static func new_parameters() -> KeepAiParameters:
	return KeepAiParameters.new()


## Changes a parameter of this NPC alone, for its chart and its class.
func set_parameter(parameter: StringName, value: Variant) -> void:
	parameters = parameters.copy()
	parameters.set(parameter, value)
	if successor != null:
		successor.set_parameter(parameter, value)
		return
	note_new_parameters()


## The same, as Sheaf and a parameter file spell it: `set_parameter_text("Guard.reach", "4.5")`.
func set_parameter_text(name: String, text: String) -> void:
	var runner: RefCounted = self if successor == null else successor
	for rule: Array in runner.parameters.rules():
		var value: Variant = parameters.SheafParameterFile.value_in(text, rule) if rule[0] == name else null
		if typeof(value) != TYPE_NIL:
			set_parameter(rule[1], value)


## The script of each instance whose class the game must make, since it is a node or needs arguments.
static func scripts_to_make() -> Dictionary[String, Script]:
	return {}


## One frame: what the classes have sent is delivered, and then time passes.
func update(seconds: float) -> bool:
	if _box.is_on:
		_enlist()
		if _box.link != null:
			_box.link.poll(true)
		if successor != null:
			return successor.update(seconds)
	var is_running := tick(seconds)
	return is_running if _listeners == null else _tell_after(is_running)


## Delivers one of `Event`, and all that follows from it. During a call from a chart, it only queues the event.
func send(event: int, payload: Variant = null) -> bool:
	if _mode != MODE_READY:
		if successor != null:
			return successor.send_named(_tables.event_names[event], payload)
		if _box.link != null:
			_box.link.poll(false)
		return _tell_after(_receive(event, SheafValues.from_game(payload), null))
	if ((0 | HEARING[0 + _slot0] | HEARING[3 + _slot1] | HEARING[8 + _slot2] | HEARING[12 + _slot3]) >> (event & 31)) & 1 == 0:
		return true if _listeners == null else _tell_after(true)
	_forget_destroyed()
	# Most events queue nothing, and then cost little more than the charts' own code.
	_mode = MODE_BUSY
	_is_stepping = true
	_shown_event = event
	if typeof(payload) != TYPE_NIL:
		_shown_payload = SheafValues.from_game(payload)
	_deliver(event)
	if _scratch == null and _listeners == null and _mode == MODE_BUSY:
		_is_stepping = false
		_shown_payload = null
		_mode = MODE_READY
		return true
	if _scratch != null:
		_empty_queues(1)
	_end()
	return _tell_after(_mode != MODE_STOPPED)


## The same, by name. A chart that hears "door" hears "door.open" too.
func send_named(name: String, payload: Variant = null) -> bool:
	if successor != null:
		return successor.send_named(name, payload)
	var event := _event_named(name)
	if event >= 0:
		return send(event, payload)
	return _tell_after(_receive_by_name(name, SheafValues.from_game(payload)))


## Whether the project has an event of exactly this name.
func knows(name: String) -> bool:
	return _event_named(name) >= 0 if successor == null else successor.knows(name)


## Whether one of `State` is active, or a state inside it.
func is_active(state: int) -> bool:
	return _is_active_at(state) if successor == null else shows(state)


## These three are called after each update and each event, for what has changed since. A state is `Instance.state`.
func on_state_entered(listener: Callable) -> void:
	_own_listeners().entered.append(listener)


func on_state_left(listener: Callable) -> void:
	_own_listeners().left.append(listener)


## It gets the name and the payload of each event that a chart sends and none hears.
func on_event_leaving(listener: Callable) -> void:
	_own_listeners().leaving.append(listener)


func tell_recovered(payload: Variant = null) -> bool:
	return send(Event.RECOVERED, payload)


func tell_seen(payload: Variant = null) -> bool:
	return send(Event.SEEN, payload)


func tell_stunned(payload: Variant = null) -> bool:
	return send(Event.STUNNED, payload)


## Takes all that the game has given an NPC with older charts, and goes on from where that is.
func take_over_from(old: RefCounted, losses: Array) -> bool:
	parameters = parameters.copy()
	var rules := parameters.rules()
	for rule: Array in old.parameters.rules():
		if rule in rules and typeof(old.parameters.get(rule[1])) != TYPE_NIL:
			parameters.set(rule[1], old.parameters.get(rule[1]))
	for id: int in old._body_ids:
		if is_instance_id_valid(id):
			use_body(instance_from_id(id))
	for instance: String in classes:
		classes[instance] = old.classes.get(instance, classes[instance])
	if old._listeners != null:
		_own_listeners().take_over_from(old._listeners)
	return super(old, losses)


func _own_listeners() -> SheafListeners:
	if successor != null:
		return successor._own_listeners()
	if _listeners == null:
		_listeners = SheafListeners.new(_tables)
	return _listeners


func _tell_after(outcome: bool) -> bool:
	if _listeners != null and not _is_stepping:
		_listeners.tell(self, _slots())
	return outcome
