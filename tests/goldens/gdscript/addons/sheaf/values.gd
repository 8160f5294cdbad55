extends RefCounted
## Values on their way between the game and the charts. Lists and records are copied, so that neither
## sees the other change one.

const SheafRecord := preload("record.gd")
## A list that holds itself would have no end.
const DEEPEST: int = 200


static func is_record(value: Variant) -> bool:
	if typeof(value) == TYPE_OBJECT:
		return is_instance_valid(value) and value is SheafRecord
	return typeof(value) == TYPE_VECTOR2 or typeof(value) == TYPE_VECTOR3


static func from_game(value: Variant, depth: int = 0) -> Variant:
	var type := typeof(value)
	if type == TYPE_OBJECT:
		return value if is_instance_valid(value) else null
	if type == TYPE_INT:
		return float(value)
	if type <= TYPE_VECTOR2 or type == TYPE_VECTOR3:
		return value
	match type:
		TYPE_STRING_NAME:
			value = String(value)
		TYPE_VECTOR2I:
			value = Vector2(value)
		TYPE_VECTOR3I:
			value = Vector3(value)
	if type < TYPE_DICTIONARY:
		return value
	return _compound_from_game(value, depth) if depth < DEEPEST else null


## A record of just `x`, `y` and perhaps `z` becomes a vector, and any other a dictionary.
static func to_game(value: Variant) -> Variant:
	if typeof(value) == TYPE_ARRAY:
		return value.map(to_game)
	if typeof(value) != TYPE_OBJECT:
		return value
	if not is_instance_valid(value):
		return null
	if value is not SheafRecord:
		return value
	var fields := {}
	for place: int in range(0, value.parts.size(), 2):
		fields[value.parts[place]] = to_game(value.parts[place + 1])
	var is_flat: bool = fields.get("x") is float and fields.get("y") is float
	if is_flat and fields.size() == 3 and fields.get("z") is float:
		return Vector3(fields.x, fields.y, fields.z)
	if is_flat and fields.size() == 2:
		return Vector2(fields.x, fields.y)
	return fields


## A property of one of the game's objects, or null.
static func member_of(holder: Variant, name: String) -> Variant:
	if typeof(holder) != TYPE_OBJECT or not is_instance_valid(holder):
		return null
	return from_game(holder.get(name))


## Whether the inspector has changed a field. A scene file keeps only some of a number's digits.
static func differ(held: Variant, initial: Variant) -> bool:
	if typeof(initial) == TYPE_FLOAT:
		return not is_equal_approx(held, initial)
	return held != initial


static func _compound_from_game(value: Variant, depth: int) -> Variant:
	if typeof(value) == TYPE_DICTIONARY:
		var record := SheafRecord.new()
		for key: Variant in value:
			record.parts.append(str(key))
			record.parts.append(from_game(value[key], depth + 1))
		return record
	var items := []
	for item: Variant in value:
		items.append(from_game(item, depth + 1))
	return items
