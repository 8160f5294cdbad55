extends RefCounted
## What all NPCs of one project share.

const SheafPool := preload("pool.gd")

var project: String
var fingerprint: int
## What a trace carries. In a population it is that of the member as a project of its own.
var mask_fingerprints: PackedInt64Array
var max_deliveries: int
var slot_count: int
var variable_count: int
## Less than 0 where no chart needs one.
var seed_variable: int
var clock_variable: int
var has_timers: bool
var hears_strangers: bool
## For each activity: its ticket's variable, its slot, and the events of its success and its failure.
var activities: PackedInt32Array
var instance_names: PackedStringArray
var event_names: PackedStringArray
var state_ids: PackedStringArray
var mask_names: PackedStringArray
## For each mask, the instances that it switches off.
var switched_off: Array[Array]
## In a population, the next state that goes by the same constant, or 0.
var next_alike: PackedInt32Array
## For each state: its instance, its slot, and the first and the last number at which it is active.
var states: PackedInt32Array
## For each slot: one more than its parallel state's slot, that state's number, how many numbers it rests on, and those.
var layout: PackedInt32Array
## What a save names. For each: its kind, its place, and for a state the first and the last of its numbers.
var parts: PackedInt32Array
var part_keys: PackedStringArray
## Two for each part, by which a trace knows a variable, or a state that a history remembers.
var part_names: PackedStringArray
var parts_digest: int
## The project's first name.
var saved_as: String
## What the numbers in a record stand for.
var legend: PackedStringArray
var legend_key: int

var events: Dictionary[String, int]
var slot_fields: Array[StringName]
var instance_count: int
var event_count: int
var state_count: int
var part_count: int
var legend_pieces: int
var activity_count: int
var has_alike_states: bool
## The parameters of an NPC that was given none.
var defaults: RefCounted
## What steps borrow.
var spare_scratches: Array
var no_timers := SheafPool.new(null)


## Works out the rest from what has been given.
func finish() -> void:
	instance_count = instance_names.size()
	event_count = event_names.size()
	state_count = state_ids.size()
	part_count = part_keys.size()
	legend_pieces = legend.size()
	activity_count = activities.size() >> 2
	has_alike_states = not next_alike.is_empty()
	for event: int in range(2, event_count):
		events[event_names[event]] = event
	for slot: int in slot_count:
		slot_fields.append(StringName("_slot%d" % slot))


func name_of_state(state: int) -> String:
	return instance_names[states[4 * state]] + "." + state_ids[state]
