extends RefCounted
## Where each log action of each NPC goes.

const SheafDigits := preload("digits.gd")
const SheafShared := preload("shared.gd")


## It gets the instance's name, the label and the value. While there is none, they go to Godot's output.
static func set_sink(sink: Callable) -> void:
	shared().set_meta(&"sink", sink)


static func shared() -> Object:
	return SheafShared


## "Guard: label: value".
static func line(instance: String, label: String, value: Variant) -> String:
	var text := instance if label.is_empty() else instance + ": " + label
	if typeof(value) == TYPE_NIL:
		return text
	return text + ": " + (SheafDigits.of(value) if typeof(value) == TYPE_FLOAT else str(value))


static func write(instance: String, label: String, value: Variant) -> void:
	var sink: Callable = shared().get_meta(&"sink", Callable())
	if sink.is_valid():
		sink.call(instance, label, value)
	else:
		print(line(instance, label, value))


static func refuse(instance: String, method: String, wanted: String, given: Variant) -> void:
	var label := "%s was not called, since it takes %s and the chart gave" % [method, wanted]
	write(instance, label, "null" if typeof(given) == TYPE_NIL else given)


## For a body that lacks a method which a chart wants an answer from. Each is reported once.
static func unanswered(project: String, method: String) -> void:
	var reported: Array = shared().get_meta(&"reported", [])
	if method not in reported:
		shared().set_meta(&"reported", reported + [method])
		write(project, "The body gives no answer to", method)
