extends RefCounted
## A list of whole numbers.

var _numbers: PackedInt32Array


func size() -> int:
	return _numbers.size()


func at(index: int) -> int:
	return _numbers[index]


func put(index: int, number: int) -> void:
	_numbers[index] = number


func add(number: int) -> void:
	_numbers.append(number)


func clear() -> void:
	_numbers.clear()


func add_bytes(bytes: PackedByteArray) -> void:
	for unit: int in bytes:
		_numbers.append(unit)


func to_bytes() -> PackedByteArray:
	return PackedByteArray(Array(_numbers))
