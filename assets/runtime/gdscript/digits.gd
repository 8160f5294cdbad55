extends RefCounted
## Numbers as text, exactly. Godot's own conversions may be wrong in the last digit.
##
## A decimal here is its digits with no zeros at either end, and how many places stand before its point.

const BITS_OF_INFINITY: int = 0x7FF0000000000000
const LIMB: int = 1_000_000_000
## A float holds a number of so many digits exactly, and ten to this power.
const EXACT_DIGITS: int = 15
const EXACT_POWER: int = 22
const PATTERN: String = "^([+-]?)([0-9]*)(?:\\.([0-9]*))?(?:[eE]([+-]?)0*([0-9]+))?\\z"


static func bits_of(number: float) -> int:
	return PackedFloat64Array([number]).to_byte_array().decode_s64(0)


static func with_bits(bits: int) -> float:
	return PackedInt64Array([bits]).to_byte_array().decode_double(0)


## The shortest digits that read back as the number, with no exponent.
static func of(number: float) -> String:
	if is_nan(number):
		return "NaN"
	if number < 0:
		return "-" + of(-number)
	if is_inf(number):
		return "Infinity"
	if number == floorf(number) and number < 1e15:
		return str(int(number))
	var decimal := _shortest(number)
	var digits: String = decimal[0]
	var point: int = decimal[1]
	if point <= 0:
		return "0." + "0".repeat(-point) + digits
	return digits.insert(point, ".") if point < digits.length() else digits.rpad(point, "0")


## NAN for a text that is no number.
static func read(text: String) -> float:
	var found := RegEx.create_from_string(PATTERN).search(text)
	if found == null or (found.get_string(2) + found.get_string(3)).is_empty():
		return NAN
	var exponent := mini(found.get_string(5).left(9).to_int(), 100_000_000)
	var point := found.get_string(2).length() + (-exponent if found.get_string(4) == "-" else exponent)
	var size := _nearest(_tidy(found.get_string(2) + found.get_string(3), point))
	return -size if found.get_string(1) == "-" else size


static func _tidy(digits: String, point: int) -> Array:
	var significant := digits.lstrip("0")
	return [significant.rstrip("0"), point - digits.length() + significant.length()]


static func _shortest(number: float) -> Array:
	for places: int in range(1, EXACT_POWER + 1):
		var scaled := roundf(number * pow(10, places))
		if scaled < 1e15 and scaled / pow(10, places) == number:
			return _tidy(str(int(scaled)), str(int(scaled)).length() - places)
	var bits := bits_of(number)
	var exact := _expanded(bits, 0)
	var below := _expanded(bits - 1, 1)
	var above := _expanded(bits, 1)
	for count: int in range(1, exact[0].length()):
		var kept: int = exact[0].left(count).to_int()
		var rounds_up: bool = exact[0][count] >= "5"
		for choice: int in [kept + 1, kept] if rounds_up else [kept, kept + 1]:
			var decimal := _tidy(str(choice), exact[1] + str(choice).length() - count)
			if _passes(decimal, below, bits - 1) and not _passes(decimal, above, bits):
				return decimal
	return exact


static func _nearest(decimal: Array) -> float:
	var digits: String = decimal[0]
	var power: int = decimal[1] - digits.length()
	if digits.is_empty():
		return 0.0
	if digits.length() <= EXACT_DIGITS and absi(power) <= EXACT_POWER:
		return digits.to_int() / pow(10, -power) if power < 0 else digits.to_int() * pow(10, power)
	var low := 0
	var high := BITS_OF_INFINITY
	while low < high:
		var middle := low + ((high - low) >> 1)
		if _passes(decimal, _expanded(middle, 1), middle):
			low = middle + 1
		else:
			high = middle
	return with_bits(low)


## Whether the decimal rounds to more than the float with these bits. `halfway` lies between that float and the next.
static func _passes(decimal: Array, halfway: Array, bits: int) -> bool:
	if decimal == halfway:
		return bits % 2 == 1
	return decimal[1] > halfway[1] or (decimal[1] == halfway[1] and decimal[0] > halfway[0])


## All the digits of a float, or with a half of 1, of what lies halfway to the next.
static func _expanded(bits: int, half: int) -> Array:
	var exponent := bits >> 52
	var mantissa := (bits & ((1 << 52) - 1)) | (1 << 52 if exponent > 0 else 0)
	var twos := maxi(exponent, 1) - 1076
	var limbs := PackedInt64Array()
	_multiply(limbs, 1, 2 * mantissa + half)
	for done: int in range(0, absi(twos), 12):
		_multiply(limbs, (2 if twos > 0 else 5) ** mini(12, absi(twos) - done), 0)
	var digits := ""
	for limb: int in limbs:
		digits = str(limb).lpad(9, "0") + digits
	return _tidy(digits, digits.length() + mini(twos, 0))


static func _multiply(limbs: PackedInt64Array, factor: int, carry: int) -> void:
	var place := 0
	while place < limbs.size() or carry > 0:
		if place == limbs.size():
			limbs.append(0)
		carry += limbs[place] * factor
		limbs[place] = carry % LIMB
		@warning_ignore("integer_division")
		carry /= LIMB
		place += 1
