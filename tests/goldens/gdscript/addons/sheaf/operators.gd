extends RefCounted
## What a chart's operators do to values, in each of the two dialects.

@warning_ignore_start("integer_division", "incompatible_ternary", "unused_parameter", "unused_variable")

const SheafDigits := preload("digits.gd")
const SheafValues := preload("values.gd")
const SheafRecord := preload("record.gd")
const JEXL: bool = true
const ECMA: bool = false
## Where a loop would end that has a condition of its own.
const FAR: int = 1 << 30
const AXES: Array[String] = ["x", "y", "z"]
## The kinds are numbered as they are saved.
const KIND_NULL: int = 0
const KIND_BOOLEAN: int = 1
const KIND_NUMBER: int = 2
const KIND_TEXT: int = 3
const KIND_OBJECT: int = 4
const KIND_LIST: int = 5
const KIND_RECORD: int = 6
const MAX_TEXT_BYTES: int = 65536
const MAX_MILLISECONDS: float = 1000000000000.0
const MAX_VALUES: int = 2000
const MAX_NESTING: int = 16

var _has_failed: bool


func _is_object(value: Variant) -> bool:
	return _kind_of(value) == KIND_OBJECT

func _is_text(value: Variant) -> bool:
	return _kind_of(value) == KIND_TEXT

func _is_null(value: Variant) -> bool:
	return _kind_of(value) == KIND_NULL

func _is_boolean(value: Variant) -> bool:
	return _kind_of(value) == KIND_BOOLEAN

func _is_numeric(value: Variant) -> bool:
	return _kind_of(value) == KIND_NUMBER

func _is_named(value: Variant, name: String) -> bool:
	return (typeof(value) == TYPE_STRING) and (_text_of(value) == name)

func _truth(jexl: bool, value: Variant) -> bool:
	if (typeof(value) == TYPE_STRING):
		return _text_of(value).length() > 0 and not (jexl and (_text_of(value) == "false"))
	return _kind_of(value) >= KIND_OBJECT or _number_of(value) > 0 or _number_of(value) < 0

func _number(jexl: bool, value: Variant) -> float:
	var kind: int = _kind_of(value)
	if kind == KIND_NUMBER or kind == KIND_BOOLEAN:
		return _number_of(value)
	if kind == KIND_NULL:
		return 0.0 if jexl else NAN
	return _number_in_other(jexl, value)

func _add(jexl: bool, left: Variant, right: Variant) -> Variant:
	if (typeof(left) == TYPE_FLOAT) and (typeof(right) == TYPE_FLOAT):
		return (_number_of(left) + _number_of(right))
	return _add_others(jexl, left, right)

func _quotient(jexl: bool, left: float, right: float) -> float:
	return 0.0 if (jexl and _is_zero(right)) else (left / right)

func _remainder(jexl: bool, left: float, right: float) -> float:
	return 0.0 if (jexl and _is_zero(right)) else _modulo(left, right)

## Below, at or above 0, or no number if the two have no order.
func _order(jexl: bool, left: Variant, right: Variant) -> float:
	if (typeof(left) == TYPE_FLOAT) and (typeof(right) == TYPE_FLOAT):
		return _number_order(_number_of(left), _number_of(right))
	return _order_of_others(jexl, left, right)

func _are_equal(jexl: bool, left: Variant, right: Variant) -> bool:
	if _is_compound(left) or _is_compound(right):
		return _are_equal_with_compound(jexl, left, right)
	var has_null: bool = _kind_of(left) == KIND_NULL or _kind_of(right) == KIND_NULL
	var has_boolean: bool = _kind_of(left) == KIND_BOOLEAN or _kind_of(right) == KIND_BOOLEAN
	var has_number: bool = _kind_of(left) == KIND_NUMBER or _kind_of(right) == KIND_NUMBER
	if has_null or not (has_boolean or has_number):
		return _are_identical(jexl, left, right)
	if jexl and has_boolean:
		return _truth(jexl, left) == _truth(jexl, right)
	var are_same: bool = _is_zero(_order(jexl, left, right))
	_has_failed = false
	return are_same

func _are_identical(jexl: bool, left: Variant, right: Variant) -> bool:
	if _kind_of(left) != _kind_of(right):
		return false
	if (typeof(left) == TYPE_STRING):
		return (_text_of(left) == _text_of(right))
	if _kind_of(left) >= KIND_OBJECT:
		return _is_same_object(left, right) if _is_object(left) else _hold_the_same(left, right)
	return _number_of(left) <= _number_of(right) and _number_of(left) >= _number_of(right)

## Of a value that is not one of the game's objects.
func _member(jexl: bool, owner: Variant, name: String) -> Variant:
	if _is_record(owner):
		return _field_of(owner, name)
	if ((typeof(owner) == TYPE_ARRAY) or (not jexl and (typeof(owner) == TYPE_STRING))) and (name == "length"):
		return _size_of(jexl, owner)
	return _fail() if (not jexl and _kind_of(owner) == KIND_NULL) else null

## In microseconds. A number is milliseconds, and a text is one such as "1.5s".
func _delay(value: Variant) -> float:
	var milliseconds: float = _number_of(value) if (_kind_of(value) == KIND_NUMBER) else NAN
	if (typeof(value) == TYPE_STRING):
		var text: String = _trimmed(_text_of(value))
		var end: int = text.length()
		while end > 0 and _is_letter(_unit_at(text, end - 1)):
			end = end - 1
		milliseconds = _number_in(_trimmed(_part_of(text, 0, end))) * _scale_of(_part_of(text, end, text.length()))
	_has_failed = not (milliseconds >= 0 and milliseconds <= MAX_MILLISECONDS)
	return _rounded(milliseconds * 1000.0)

func _require_name(name: Variant) -> Variant:
	return name if ((typeof(name) == TYPE_STRING) and _text_of(name).length() > 0) else _fail()

func _fail() -> Variant:
	_has_failed = true
	return null

## Whether the last operation went wrong.
func _take_failure() -> bool:
	var had_failed: bool = _has_failed
	_has_failed = false
	return had_failed

func _of_count(count: int) -> Variant:
	var amount: float = count
	return amount

func _is_whole_within(value: Variant, least: float, greatest: float) -> bool:
	var amount: float = _number_of(value)
	return (typeof(value) == TYPE_FLOAT) and amount >= least and amount <= greatest and _math_floor(amount) >= amount

func _positive_part(amount: float) -> float:
	return amount if (amount > 0) else 0.0

func _math_abs(amount: float) -> float:
	return 0.0 if _is_zero(amount) else ((-amount) if (amount < 0) else amount)

func _math_ceil(amount: float) -> float:
	return -_math_floor(-amount)

func _math_round(amount: float) -> float:
	return _math_ceil(amount) if ((amount - _math_floor(amount)) >= 0.5) else _math_floor(amount)

func _math_trunc(amount: float) -> float:
	return _math_ceil(amount) if (amount < 0) else _math_floor(amount)

func _math_sign(amount: float) -> float:
	if amount < 0:
		return (-1.0)
	return 1.0 if (amount > 0) else amount

## Minus zero is less than zero here.
func _math_min(first: float, second: float) -> float:
	if not _is_number(first) or not _is_number(second):
		return NAN
	return first if (first < second or (first <= second and (1.0 / first) < 0)) else second

func _math_max(first: float, second: float) -> float:
	return -_math_min(-first, -second)

func _math_hypot(first: float, second: float) -> float:
	if _is_endless(first) or _is_endless(second):
		return INF
	return _math_sqrt((first * first) + (second * second))

## The languages disagree where the exponent is 0, infinite or no number.
func _math_power(amount: float, exponent: float) -> float:
	if not _is_number(exponent) or (_is_endless(exponent) and _is_zero(_math_abs(amount) - 1.0)):
		return NAN
	return 1.0 if _is_zero(exponent) else _power(amount, exponent)

func _math_between(first: float, second: float, share: float) -> float:
	return first + (share * (second - first))

func _math_whole_between(first: float, second: float, share: float) -> float:
	return _math_ceil(first) + _math_floor(share * ((_math_floor(second) - _math_ceil(first)) + 1.0))

func _is_list(value: Variant) -> bool:
	return _kind_of(value) == KIND_LIST

## Its items are names and values in turn.
func _is_record(value: Variant) -> bool:
	return _kind_of(value) == KIND_RECORD

func _is_compound(value: Variant) -> bool:
	return _kind_of(value) >= KIND_LIST

## Null unless it is a record that has it.
func _field_of(owner: Variant, name: String) -> Variant:
	var place: int = _place_of_field(owner, name)
	return null if (place < 0) else _item_of(owner, place)

func _add_unless_null(owner: Variant, name: Variant, value: Variant) -> void:
	if not (typeof(value) == TYPE_NIL):
		_add_item(owner, name)
		_add_item(owner, value)

## For a list or a record that has just been made.
func _limited(made: Variant) -> Variant:
	return made if _is_within_limits(made) else _fail()

func _is_within_limits(value: Variant) -> bool:
	return _values_in(value, 0) <= MAX_VALUES

func _part_at(jexl: bool, owner: Variant, key: Variant) -> Variant:
	if _is_object(owner):
		return _fail()
	if (typeof(key) == TYPE_FLOAT) and (typeof(owner) == TYPE_ARRAY):
		return _item_of(owner, int(_number_of(key))) if _is_whole_within(key, 0.0, _count_of(owner) - 1.0) else null
	if (typeof(key) == TYPE_FLOAT) and (typeof(owner) == TYPE_STRING):
		return _character_at(jexl, owner, key) if _is_whole_within(key, 0.0, _unit_length_of(_text_of(owner)) - 1.0) else null
	var name: Variant = _as_text(jexl, key)
	return _member(jexl, owner, _text_of(name))

func _with_part(jexl: bool, owner: Variant, key: Variant, value: Variant) -> Variant:
	if _is_record(owner):
		return _with_field(owner, _as_text(jexl, key), value)
	var is_length: bool = _is_named(key, "length")
	if not (typeof(owner) == TYPE_ARRAY) or not _is_whole_within(value if is_length else key, 0.0, _count_of(owner) + 0.0):
		return _fail()
	var place: int = int(_number_of(value if is_length else key))
	var made: Variant = _new_list()
	_add_items(made, owner, 0, place)
	if not is_length:
		_add_item(made, value)
		_add_items(made, owner, place + 1, _count_of(owner))
	return _limited(made)

func _has_part(jexl: bool, key: Variant, owner: Variant) -> Variant:
	if _is_record(owner):
		var name: Variant = _as_text(jexl, key)
		return (_place_of_field(owner, _text_of(name)) >= 0)
	return _is_whole_within(key, 0.0, _count_of(owner) - 1.0) if (typeof(owner) == TYPE_ARRAY) else _fail()

func _whether_list(jexl: bool, value: Variant) -> Variant:
	return (typeof(value) == TYPE_ARRAY)

func _keys_of(jexl: bool, owner: Variant) -> Variant:
	if not _is_record(owner):
		return _fail()
	var made: Variant = _new_list()
	for field: int in range(0, FAR):
		if not (field < (_count_of(owner) / 2)):
			break
		_add_item(made, _item_of(owner, 2 * field))
	return _limited(made)

func _size_of(jexl: bool, value: Variant) -> Variant:
	return _fail() if (_size_or_less(value) < 0) else _of_count(_size_or_less(value))

func _whether_empty(jexl: bool, value: Variant) -> Variant:
	return (_size_or_less(value) == 0)

func _spliced(jexl: bool, owner: Variant, place: Variant, count: Variant, added: Variant) -> Variant:
	if not (typeof(owner) == TYPE_ARRAY):
		return _fail()
	var first: int = _from_either_end(_number(jexl, place), _count_of(owner))
	var end: int = first + _clamped(_number(jexl, count), _count_of(owner) - first)
	var made: Variant = _new_list()
	_add_items(made, owner, 0, first)
	_add_items(made, added, 0, _count_of(added))
	_add_items(made, owner, end, _count_of(owner))
	return _limited(made)

func _concatenated(jexl: bool, owner: Variant, more: Variant) -> Variant:
	if not (typeof(owner) == TYPE_ARRAY):
		return _kept_short(_joined(jexl, owner, _as_text(jexl, more))) if (typeof(owner) == TYPE_STRING) else _misused(jexl, owner)
	var made: Variant = _new_list()
	_add_items(made, owner, 0, _count_of(owner))
	if (typeof(more) == TYPE_ARRAY):
		_add_items(made, more, 0, _count_of(more))
	else:
		_add_item(made, more)
	return _limited(made)

func _sliced(jexl: bool, owner: Variant, from: Variant, until: Variant) -> Variant:
	if not (typeof(owner) == TYPE_ARRAY) and not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var first: int = _from_either_end(_number(jexl, from), _size_or_less(owner))
	var end: int = _from_either_end(_number_or_endless(jexl, until), _size_or_less(owner))
	if (typeof(owner) == TYPE_STRING):
		return _units_of(owner, first, end)
	var made: Variant = _new_list()
	_add_items(made, owner, first, end)
	return _limited(made)

func _first_place(jexl: bool, owner: Variant, wanted: Variant) -> Variant:
	return _of_count(_place_of(jexl, owner, wanted, false)) if ((typeof(owner) == TYPE_ARRAY) or (typeof(owner) == TYPE_STRING)) else _misused(jexl, owner)

func _last_place(jexl: bool, owner: Variant, wanted: Variant) -> Variant:
	return _of_count(_place_of(jexl, owner, wanted, true)) if ((typeof(owner) == TYPE_ARRAY) or (typeof(owner) == TYPE_STRING)) else _misused(jexl, owner)

func _whether_includes(jexl: bool, owner: Variant, wanted: Variant) -> Variant:
	return (_place_of(jexl, owner, wanted, false) >= 0) if ((typeof(owner) == TYPE_ARRAY) or (typeof(owner) == TYPE_STRING)) else _misused(jexl, owner)

func _distance_between(jexl: bool, from: Variant, until: Variant) -> Variant:
	if not _is_position(from) or not _is_position(until):
		return _fail()
	var east: float = _number_of(_field_of(from, "x")) - _number_of(_field_of(until, "x"))
	var north: float = _number_of(_field_of(from, "y")) - _number_of(_field_of(until, "y"))
	var rise: float = _number_of(_field_of(from, "z")) - _number_of(_field_of(until, "z"))
	return _math_sqrt((east * east) + (north * north) + (rise * rise))

func _text_between(jexl: bool, owner: Variant, from: Variant, until: Variant) -> Variant:
	if not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var one: int = _clamped(_number(jexl, from), _size_or_less(owner))
	var other: int = _clamped(_number_or_endless(jexl, until), _size_or_less(owner))
	return _units_of(owner, one, other) if (one < other) else _units_of(owner, other, one)

func _text_from(jexl: bool, owner: Variant, from: Variant, count: Variant) -> Variant:
	if not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var first: int = _from_either_end(_number(jexl, from), _size_or_less(owner))
	return _units_of(owner, first, first + _clamped(_number_or_endless(jexl, count), _size_or_less(owner)))

func _character_at(jexl: bool, owner: Variant, key: Variant) -> Variant:
	if not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var wanted: float = _number(jexl, key)
	var place: int = _clamped(wanted, _size_or_less(owner))
	return _units_of(owner, place, place if (wanted <= (-1.0)) else (place + 1))

func _whether_starts(jexl: bool, owner: Variant, wanted: Variant) -> Variant:
	return (_place_in_text(owner, _as_text(jexl, wanted), false) == 0) if (typeof(owner) == TYPE_STRING) else _misused(jexl, owner)

func _whether_ends(jexl: bool, owner: Variant, wanted: Variant) -> Variant:
	if not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var ending: Variant = _as_text(jexl, wanted)
	var place: int = _place_in_text(owner, ending, true)
	return (place >= 0 and (place + _size_or_less(ending)) == _size_or_less(owner))

func _split_text(jexl: bool, owner: Variant, separator: Variant) -> Variant:
	if not (typeof(owner) == TYPE_STRING):
		return _misused(jexl, owner)
	var made: Variant = _new_list()
	var between: Variant = _as_text(jexl, separator)
	if (typeof(separator) == TYPE_NIL):
		_add_item(made, owner)
	elif _is_named(between, ""):
		_add_characters(made, _text_of(owner))
	else:
		_add_pieces(made, _text_of(owner), _text_of(between))
	return _limited(made)

func _trimmed_text(jexl: bool, owner: Variant) -> Variant:
	return _trimmed(_text_of(owner)) if (typeof(owner) == TYPE_STRING) else _misused(jexl, owner)

func _in_upper_case(jexl: bool, owner: Variant) -> Variant:
	return _with_letters_moved(_text_of(owner), 97, 65) if (typeof(owner) == TYPE_STRING) else _misused(jexl, owner)

func _in_lower_case(jexl: bool, owner: Variant) -> Variant:
	return _with_letters_moved(_text_of(owner), 65, 97) if (typeof(owner) == TYPE_STRING) else _misused(jexl, owner)

func _leading_whole(jexl: bool, value: Variant) -> Variant:
	var written: Variant = _as_text(jexl, value)
	var text: String = _trimmed(_text_of(written))
	return _number_in(_part_of(text, 0, _after_digits(text, _after_sign(text, 0))))

func _leading_number(jexl: bool, value: Variant) -> Variant:
	var written: Variant = _as_text(jexl, value)
	var text: String = _trimmed(_text_of(written))
	var end: int = _after_sign(text, 0)
	if _find_text(text, "Infinity", end) == end:
		return _infinity_in(_part_of(text, 0, end + "Infinity".length()))
	end = _after_digits(text, end)
	if end < text.length() and _unit_at(text, end) == 46:
		end = _after_digits(text, end + 1)
	if end < text.length() and (_unit_at(text, end) | 32) == 101:
		var exponent: int = _after_sign(text, end + 1)
		end = _after_digits(text, exponent) if (_after_digits(text, exponent) > exponent) else end
	return _number_in(_part_of(text, 0, end))

func _type_name(jexl: bool, value: Variant) -> Variant:
	if _kind_of(value) >= KIND_OBJECT:
		return "object"
	if (typeof(value) == TYPE_NIL) or (typeof(value) == TYPE_STRING):
		return "undefined" if (typeof(value) == TYPE_NIL) else "string"
	return "boolean" if (typeof(value) == TYPE_BOOL) else "number"

## It is a text even after a failure.
func _as_text(jexl: bool, value: Variant) -> Variant:
	if (typeof(value) == TYPE_STRING):
		return value
	return _joined_items(jexl, value, null) if (typeof(value) == TYPE_ARRAY) else _joined(jexl, _with_exponent(jexl, value), "")

func _joined_items(jexl: bool, owner: Variant, separator: Variant) -> Variant:
	if not (typeof(owner) == TYPE_ARRAY):
		return _misused(jexl, owner)
	var between: Variant = "," if (typeof(separator) == TYPE_NIL) else _as_text(jexl, separator)
	var text: Variant = ""
	for place: int in range(0, FAR):
		if not (place < _count_of(owner) and not _has_failed):
			break
		if place > 0:
			text = _followed_by(text, between)
		if not (typeof(_item_of(owner, place)) == TYPE_NIL):
			text = _followed_by(text, _as_text(jexl, _item_of(owner, place)))
	return text

func _as_json(jexl: bool, value: Variant) -> Variant:
	if (typeof(value) == TYPE_STRING):
		return _quoted_text(_text_of(value))
	if _is_object(value):
		return "{}"
	if not _is_compound(value):
		return "null" if (_is_endless(_number_of(value)) or not _is_number(_number_of(value))) else _as_text(false, value)
	var text: Variant = "[" if (typeof(value) == TYPE_ARRAY) else "{"
	for place: int in range(0, FAR):
		if not (place < _count_of(value) and not _has_failed):
			break
		if place > 0:
			text = _followed_by(text, ":" if (_is_record(value) and (place % 2) == 1) else ",")
		text = _followed_by(text, _as_json(jexl, _item_of(value, place)))
	return _followed_by(text, "]" if (typeof(value) == TYPE_ARRAY) else "}")


func _kind_of(value: Variant) -> int:
	var type := typeof(value)
	if type == TYPE_FLOAT:
		return KIND_NUMBER
	if type == TYPE_NIL:
		return KIND_NULL
	if type == TYPE_STRING:
		return KIND_TEXT
	if type == TYPE_BOOL:
		return KIND_BOOLEAN
	if type == TYPE_ARRAY:
		return KIND_LIST
	return KIND_RECORD if SheafValues.is_record(value) else KIND_OBJECT


func _number_of(value: Variant) -> float:
	if typeof(value) == TYPE_FLOAT:
		return value
	return 1.0 if typeof(value) == TYPE_BOOL and value else 0.0


func _text_of(value: Variant) -> String:
	return value if typeof(value) == TYPE_STRING else ""


func _unit_at(text: String, index: int) -> int:
	return text.unicode_at(index)


func _part_of(text: String, first: int, end: int) -> String:
	return text.substr(first, end - first)


func _rounded(number: float) -> float:
	return roundf(number)


func _new_list() -> Variant:
	return []


func _new_record() -> Variant:
	return SheafRecord.new()


func _add_item(made: Variant, item: Variant) -> void:
	(made if typeof(made) == TYPE_ARRAY else made.parts).append(item)


func _count_of(whole: Variant) -> int:
	match typeof(whole):
		TYPE_ARRAY:
			return whole.size()
		TYPE_VECTOR2:
			return 4
		TYPE_VECTOR3:
			return 6
	return whole.parts.size() if SheafValues.is_record(whole) else 0


func _item_of(whole: Variant, place: int) -> Variant:
	match typeof(whole):
		TYPE_ARRAY:
			return whole[place]
		TYPE_OBJECT:
			return whole.parts[place]
	return AXES[place / 2] if place % 2 == 0 else whole[place / 2]


func _math_floor(number: float) -> float:
	return floorf(number)


func _math_sqrt(number: float) -> float:
	return sqrt(number)


func _math_sin(number: float) -> float:
	return sin(number)


func _math_cos(number: float) -> float:
	return cos(number)


func _math_tan(number: float) -> float:
	return tan(number)


func _math_atan(number: float) -> float:
	return atan(number)


func _math_exp(number: float) -> float:
	return exp(number)


func _math_log(number: float) -> float:
	return log(number)


## Godot's own gives the nearest angle for a number that has none.
func _math_asin(number: float) -> float:
	return asin(number) if absf(number) <= 1.0 else NAN


## Godot's own gives the nearest angle for a number that has none.
func _math_acos(number: float) -> float:
	return acos(number) if absf(number) <= 1.0 else NAN


## Godot has none, and a quotient of two logarithms misses some powers of ten.
func _math_decimal_log(number: float) -> float:
	var quotient := log(number) / log(10.0)
	return roundf(quotient) if pow(10.0, roundf(quotient)) == number else quotient


func _math_angle(rise: float, run: float) -> float:
	return atan2(rise, run)


func _number_in_other(jexl: bool, value: Variant) -> float:
	var read: float = NAN
	if (typeof(value) == TYPE_STRING) or (typeof(value) == TYPE_ARRAY):
		var written: Variant = _plain(jexl, value)
		var text: String = _trimmed(_text_of(written))
		read = _number_in(text)
		if not jexl and not _is_number(read):
			read = 0.0 if (text.length() == 0) else _infinity_in(text)
	_has_failed = _has_failed or (jexl and not _is_number(read))
	return read

func _add_others(jexl: bool, left: Variant, right: Variant) -> Variant:
	if _is_compound(left):
		return _add_others(jexl, _as_text(jexl, left), right)
	if _is_compound(right):
		return _add_others(jexl, left, _as_text(jexl, right))
	var joins: bool = (typeof(left) == TYPE_STRING) or (typeof(right) == TYPE_STRING)
	if jexl and (typeof(left) == TYPE_STRING) != (typeof(right) == TYPE_STRING):
		joins = not _is_number(_number_in(_trimmed(_text_of(left if (typeof(left) == TYPE_STRING) else right))))
	if not joins:
		var first: float = _number(jexl, left)
		return (first + _number(jexl, right))
	return _kept_short(_joined(jexl, _with_exponent(jexl, left), _with_exponent(jexl, right)))

func _order_of_others(jexl: bool, left: Variant, right: Variant) -> float:
	if _is_compound(left) or _is_compound(right):
		return _order_of_others(jexl, _plain(jexl, left), _plain(jexl, right))
	if (typeof(left) == TYPE_STRING) and (typeof(right) == TYPE_STRING):
		return _text_order(_text_of(left), _text_of(right))
	if _kind_of(left) == KIND_NULL or _kind_of(right) == KIND_NULL:
		return 0.0 if (jexl and _kind_of(left) == _kind_of(right)) else NAN
	var first: float = _number(jexl, left)
	return _number_order(first, _number(jexl, right))

func _number_order(first: float, second: float) -> float:
	if first < second:
		return (-1.0)
	if first > second:
		return 1.0
	return 0.0 if (first <= second) else NAN

## Beside a boolean, a number or a text, a list or a record counts as its text.
func _are_equal_with_compound(jexl: bool, left: Variant, right: Variant) -> bool:
	var other: int = _kind_of(right) if _is_compound(left) else _kind_of(left)
	if other == KIND_NULL or other >= KIND_OBJECT:
		return _are_identical(jexl, left, right)
	return _are_equal(jexl, _plain(jexl, left), _plain(jexl, right))

func _is_number(amount: float) -> bool:
	return amount <= 0 or amount > 0

func _is_zero(amount: float) -> bool:
	return amount <= 0 and amount >= 0

func _is_letter(unit: int) -> bool:
	return (unit | 32) >= 97 and (unit | 32) <= 122

func _is_space(unit: int) -> bool:
	return unit == 32 or unit == 9 or unit == 10 or unit == 12 or unit == 13

func _trimmed(text: String) -> String:
	var first: int = 0
	var end: int = text.length()
	while first < end and _is_space(_unit_at(text, first)):
		first = first + 1
	while first < end and _is_space(_unit_at(text, end - 1)):
		end = end - 1
	return _part_of(text, first, end)

## The milliseconds in a unit of time.
func _scale_of(unit: String) -> float:
	if unit.length() == 0 or _is_word(unit, "ms"):
		return 1.0
	if _is_word(unit, "s"):
		return 1000.0
	if _is_word(unit, "m") or _is_word(unit, "min"):
		return 60000.0
	return 3600000.0 if _is_word(unit, "h") else NAN

## Whether the letters are those of the word, in either case.
func _is_word(letters: String, word: String) -> bool:
	if letters.length() != word.length():
		return false
	for index: int in range(0, FAR):
		if not (index < word.length()):
			break
		if (_unit_at(letters, index) | 32) != _unit_at(word, index):
			return false
	return true

func _is_endless(amount: float) -> bool:
	return _math_abs(amount) >= INF

## A place from 0 to the length. What is no number counts as 0.
func _clamped(place: float, length: int) -> int:
	if place >= length:
		return length
	return int(place) if (place > 0) else 0

## The same, where a negative place is counted from the end.
func _from_either_end(place: float, length: int) -> int:
	var whole: float = _math_trunc(place)
	return _clamped((whole + length) if (whole < 0) else whole, length)

## For an end that may be left out.
func _number_or_endless(jexl: bool, value: Variant) -> float:
	return INF if (typeof(value) == TYPE_NIL) else _number(jexl, value)

func _is_position(value: Variant) -> bool:
	var has_height: bool = (typeof(_field_of(value, "z")) == TYPE_FLOAT) or (typeof(_field_of(value, "z")) == TYPE_NIL)
	return has_height and (typeof(_field_of(value, "x")) == TYPE_FLOAT) and (typeof(_field_of(value, "y")) == TYPE_FLOAT)

## A method was called on a value that has none. JEXL reads through null.
func _misused(jexl: bool, owner: Variant) -> Variant:
	return null if (jexl and (typeof(owner) == TYPE_NIL)) else _fail()

## Less than 0 for a value that has none.
func _size_or_less(value: Variant) -> int:
	if _is_compound(value):
		return _count_of(value) if (typeof(value) == TYPE_ARRAY) else (_count_of(value) / 2)
	if (typeof(value) == TYPE_STRING):
		return _unit_length_of(_text_of(value))
	return 0 if (typeof(value) == TYPE_NIL) else (-1)

## With all that lies inside. It stops past the limit, and takes too deep a nesting for too many.
func _values_in(value: Variant, depth: int) -> int:
	if not _is_compound(value):
		return 0
	var count: int = (MAX_VALUES + 1) if (depth == MAX_NESTING) else _size_or_less(value)
	for place: int in range(0, FAR):
		if not (place < _count_of(value) and count <= MAX_VALUES):
			break
		count = count + _values_in(_item_of(value, place), depth + 1)
	return count

func _add_items(made: Variant, source: Variant, first: int, end: int) -> void:
	for place: int in range(first, FAR):
		if not (place < end):
			break
		_add_item(made, _item_of(source, place))

## That of its value, or less than 0.
func _place_of_field(owner: Variant, name: String) -> int:
	for field: int in range(0, FAR):
		if not (_is_record(owner) and field < (_count_of(owner) / 2)):
			break
		if _is_named(_item_of(owner, 2 * field), name):
			return (2 * field) + 1
	return -1

func _with_field(owner: Variant, name: Variant, value: Variant) -> Variant:
	var place: int = _place_of_field(owner, _text_of(name))
	var made: Variant = _new_record()
	if place < 0:
		_add_items(made, owner, 0, _count_of(owner))
		_add_item(made, name)
		_add_item(made, value)
	else:
		_add_items(made, owner, 0, place)
		_add_item(made, value)
		_add_items(made, owner, place + 1, _count_of(owner))
	return _limited(made)

func _place_of(jexl: bool, owner: Variant, wanted: Variant, is_last: bool) -> int:
	if (typeof(owner) == TYPE_STRING):
		return _place_in_text(owner, _as_text(jexl, wanted), is_last)
	var found: int = -1
	for place: int in range(0, FAR):
		if not (place < _count_of(owner) and (is_last or found < 0)):
			break
		if _are_identical(jexl, _item_of(owner, place), wanted):
			found = place
	return found

## For two lists or two records. A record's fields may come in any order.
func _hold_the_same(left: Variant, right: Variant) -> bool:
	var are_same: bool = _count_of(left) == _count_of(right)
	for part: int in range(0, FAR):
		if not (are_same and part < _size_or_less(left)):
			break
		var own: int = part if (typeof(left) == TYPE_ARRAY) else ((2 * part) + 1)
		var other: int = part if (typeof(left) == TYPE_ARRAY) else _place_of_field(right, _text_of(_item_of(left, 2 * part)))
		are_same = other >= 0 and _are_identical(true, _item_of(left, own), _item_of(right, other))
	return are_same

func _infinity_in(text: String) -> float:
	if not (_part_of(text, _after_sign(text, 0), text.length()) == "Infinity"):
		return NAN
	return (-INF) if (_unit_at(text, 0) == 45) else INF

func _after_sign(text: String, place: int) -> int:
	var is_sign: bool = place < text.length() and (_unit_at(text, place) == 43 or _unit_at(text, place) == 45)
	return (place + 1) if is_sign else place

func _after_digits(text: String, first: int) -> int:
	var end: int = first
	while end < text.length() and _unit_at(text, end) >= 48 and _unit_at(text, end) <= 57:
		end = end + 1
	return end

## By UTF-16 units, whatever the language stores. No character is cut in two.
func _units_of(owner: Variant, first: int, end: int) -> Variant:
	var text: String = _text_of(owner)
	return _part_of(text, _offset_of(text, first), _offset_of(text, first if (end < first) else end))

## In UTF-16 units, or less than 0.
func _place_in_text(owner: Variant, wanted: Variant, is_last: bool) -> int:
	var text: String = _text_of(owner)
	if _is_named(wanted, ""):
		return _unit_length_of(text) if is_last else 0
	var offset: int = _find_last_text(text, _text_of(wanted)) if is_last else _find_text(text, _text_of(wanted), 0)
	return offset if (offset < 0) else _unit_length_of(_part_of(text, 0, offset))

func _add_characters(made: Variant, text: String) -> void:
	var first: int = 0
	while first < text.length() and _count_of(made) <= MAX_VALUES:
		var end: int = first + _offset_of(_part_of(text, first, text.length()), 1)
		_add_item(made, _part_of(text, first, end))
		first = end

func _add_pieces(made: Variant, text: String, between: String) -> void:
	var first: int = 0
	var end: int = _find_text(text, between, 0)
	while end >= 0 and _count_of(made) <= MAX_VALUES:
		_add_item(made, _part_of(text, first, end))
		first = end + between.length()
		end = _find_text(text, between, first)
	_add_item(made, _part_of(text, first, text.length()))

## A list or a record as its text, which is empty if it would be too long. Any other value stays as it is.
func _plain(jexl: bool, value: Variant) -> Variant:
	if not _is_compound(value):
		return value
	var had_failed: bool = _take_failure()
	var text: Variant = _as_text(jexl, value)
	var is_too_long: bool = _take_failure()
	_has_failed = had_failed
	return "" if is_too_long else text

func _kept_short(text: Variant) -> Variant:
	if _byte_length_of(_text_of(text)) <= MAX_TEXT_BYTES:
		return text
	_has_failed = true
	return ""

func _followed_by(text: Variant, more: Variant) -> Variant:
	return _kept_short(_joined(false, text, more))

## ECMAScript writes a very large or a very small number so. Any other value stays as it is.
func _with_exponent(jexl: bool, value: Variant) -> Variant:
	var size: float = _math_abs(_number_of(value)) if (typeof(value) == TYPE_FLOAT) else 1.0
	if jexl or _is_endless(size) or not (size >= SheafDigits.with_bits(4921056587992461136) or (size > 0 and size < SheafDigits.with_bits(4517329193108106637))):
		return value
	var written: Variant = _joined(false, size, "")
	var digits: String = _text_of(written)
	var first: int = 0
	var end: int = digits.length()
	while _unit_at(digits, first) < 49:
		first = first + 1
	while _unit_at(digits, end - 1) == 48:
		end = end - 1
	var text: Variant = _followed_by("-" if (_number_of(value) < 0) else "", _part_of(digits, first, first + 1))
	if end > (first + 1):
		text = _followed_by(_followed_by(text, "."), _part_of(digits, first + 1, end))
	text = _followed_by(text, "e-" if (size < 1) else "e+")
	return _followed_by(text, _of_count((first - 1) if (size < 1) else (digits.length() - 1)))

func _quoted_text(text: String) -> Variant:
	var quoted: Variant = "\""
	var first: int = 0
	for place: int in range(0, FAR):
		if not (place < text.length() and not _has_failed):
			break
		if _unit_at(text, place) < 32 or _find_text("\"\\", _part_of(text, place, place + 1), 0) >= 0:
			quoted = _followed_by(quoted, _part_of(text, first, place))
			quoted = _followed_by(quoted, _escape_of(_part_of(text, place, place + 1)))
			first = place + 1
	return _followed_by(_followed_by(quoted, _part_of(text, first, text.length())), "\"")

func _escape_of(character: String) -> Variant:
	var known: int = _find_text("\"\\\U000008\U00000c\U00000a\U00000d\U000009", character, 0)
	if known >= 0:
		return _followed_by("\\", _part_of("\"\\bfnrt", known, known + 1))
	var low: int = _unit_at(character, 0) % 16
	var head: Variant = _followed_by("\\", "u000" if (_unit_at(character, 0) < 16) else "u001")
	return _followed_by(head, _part_of("0123456789abcdef", low, low + 1))


func _modulo(left: float, right: float) -> float:
	return fmod(left, right)


func _power(number: float, exponent: float) -> float:
	return pow(number, exponent)


func _is_same_object(left: Variant, right: Variant) -> bool:
	return is_same(left, right)


## By UTF-16 units, in which U+E000 to U+FFFF come after all the rest.
func _text_order(left: String, right: String) -> float:
	for index: int in mini(left.length(), right.length()):
		var one := left.unicode_at(index)
		var other := right.unicode_at(index)
		if one != other:
			var is_reversed := mini(one, other) >= 0xE000 and (one > 0xFFFF) != (other > 0xFFFF)
			return other - one if is_reversed else one - other
	return left.length() - right.length()


func _byte_length_of(text: String) -> int:
	return text.to_utf8_buffer().size()


func _unit_length_of(text: String) -> int:
	return text.to_utf16_buffer().size() / 2


func _find_text(text: String, wanted: String, first: int) -> int:
	return text.find(wanted, first)


func _find_last_text(text: String, wanted: String) -> int:
	return text.rfind(wanted)


## Of the first character that has at least so many UTF-16 units before it.
func _offset_of(text: String, units: int) -> int:
	var offset := 0
	while offset < text.length() and units > 0:
		units -= 2 if text.unicode_at(offset) > 0xFFFF else 1
		offset += 1
	return offset


## The 26 letters from one on become those from another.
func _with_letters_moved(text: String, from: int, to: int) -> Variant:
	for letter: int in 26:
		text = text.replace(char(from + letter), char(to + letter))
	return text


func _joined(jexl: bool, left: Variant, right: Variant) -> Variant:
	return _spelled(jexl, left) + _spelled(jexl, right)


func _spelled(jexl: bool, value: Variant) -> String:
	match typeof(value):
		TYPE_STRING:
			return value
		TYPE_FLOAT:
			return SheafDigits.of(value)
		TYPE_BOOL:
			return "true" if value else "false"
		TYPE_NIL:
			return "" if jexl else "null"
	return "[object Object]"


func _number_in(text: String) -> float:
	return SheafDigits.read(text)
