extends RefCounted
## Writes all that one NPC is told and does, as lines of JSON that Sheaf replays.

const SheafDigits := preload("digits.gd")
const SheafValues := preload("values.gd")

var _file: FileAccess
## The slots as they were last written.
var _written: PackedInt32Array
var _values: PackedStringArray
## Less than 0 for no wait.
var _waited: int = -1


func _init(file: FileAccess) -> void:
	_file = file


func line(...parts: Array) -> void:
	if is_waiting():
		_file.store_line(_json(["wait", _waited]))
		_waited = -1
	_file.store_line(_json(parts))


## It is written only before the next line, together with the waits that follow it at once.
func add_wait(microseconds: int) -> void:
	_waited = maxi(_waited, 0) + microseconds


func is_waiting() -> bool:
	return _waited >= 0


func begin(slot_count: int, variable_count: int) -> void:
	_written.resize(slot_count)
	_written.fill(0)
	_values.resize(variable_count)
	_values.fill("")


## Since this was last asked of the variable.
func has_changed(variable: int, value: Variant) -> bool:
	var before := _values[variable]
	_values[variable] = _json(value)
	return before != _values[variable]


func written(slot: int) -> int:
	return _written[slot]


func set_written(slot: int, number: int) -> void:
	_written[slot] = number


func flush() -> void:
	_file.flush()


func _json(value: Variant) -> String:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL:
			return JSON.stringify(value)
		TYPE_STRING:
			return _quoted(value)
		TYPE_INT, TYPE_FLOAT:
			var is_minus_zero: bool = value == 0 and SheafDigits.bits_of(value) < 0
			return '{"number":"%s"}' % ("-0" if is_minus_zero else SheafDigits.of(value))
		TYPE_ARRAY:
			return "[%s]" % ",".join(value.map(_json))
	if not SheafValues.is_record(value):
		return '{"object":"%d"}' % hash(value)
	return '{"record":%s}' % _json(_parts_of(value))


func _parts_of(record: Variant) -> Array:
	if record is Vector2:
		return ["x", record.x, "y", record.y]
	if record is Vector3:
		return ["x", record.x, "y", record.y, "z", record.z]
	return record.parts


## Godot's JSON leaves some control characters as they are.
func _quoted(text: String) -> String:
	var quoted := ""
	for character: String in text:
		var is_plain := character >= " " and character not in '"\\'
		quoted += character if is_plain else "\\u%04x" % character.unicode_at(0)
	return '"%s"' % quoted
