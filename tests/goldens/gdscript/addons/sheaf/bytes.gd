extends RefCounted
## A page of a record, or frames on their way to Sheaf.

var units: PackedByteArray


func size() -> int:
	return units.size()


func at(index: int) -> int:
	return units[index]


func cut(new_size: int) -> void:
	units.resize(new_size)


func swap(other: RefCounted) -> void:
	var own := units
	units = other.units
	other.units = own


func add(unit: int) -> void:
	units.append(unit)


## Seven bits to a byte, the lowest first.
func add_count(count: int) -> void:
	while count > 127:
		units.append(count & 127 | 128)
		count >>= 7
	units.append(count)


func add_single(number: float) -> void:
	units.resize(units.size() + 4)
	units.encode_float(units.size() - 4, number)


func add_double(number: float) -> void:
	units.resize(units.size() + 8)
	units.encode_double(units.size() - 8, number)


func add_text(text: String) -> void:
	var encoded := text.to_utf8_buffer()
	add_count(encoded.size())
	units.append_array(encoded)


func add_frame(kind: int, about: int, content: RefCounted, first: int) -> void:
	units.append(kind)
	add_count(about)
	add_count(content.size() - first)
	units.append_array(content.units.slice(first))
