extends RefCounted
## A list that keeps the records which it has held, and hands them out again.

var _kind: GDScript
var _records: Array
var _count: int


func _init(kind: GDScript) -> void:
	_kind = kind


func size() -> int:
	return _count


func is_empty() -> bool:
	return _count == 0


func at(index: int) -> Variant:
	return _records[index]


func clear() -> void:
	_count = 0


func add() -> Variant:
	if _count == _records.size():
		_records.append(_kind.new())
	_count += 1
	return _records[_count - 1]


func insert(index: int) -> Variant:
	add()
	_records.insert(index, _records.pop_at(_count - 1))
	return _records[index]


func remove_at(index: int) -> void:
	_records.append(_records.pop_at(index))
	_count -= 1


func swap(other: RefCounted) -> void:
	var records := _records
	var count := _count
	_records = other._records
	_count = other._count
	other._records = records
	other._count = count
