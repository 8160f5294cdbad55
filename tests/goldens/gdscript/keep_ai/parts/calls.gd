# Written by Sheaf from the project keep. Exporting again replaces it.
extends "../../addons/sheaf/reloadable.gd"
## Where each of the charts' calls goes: to a module's class, or to a body.

const BODY_METHODS: Array[StringName] = [&"distance_of", &"is_brave", &"ring", &"volume", &"walk"]

## The object of each instance that has a class. One that is a node is null here: put it in before `start`.
var classes: Dictionary[String, Object]
## In the order in which they were given. New charts may call one that these do not.
var _body_ids: PackedInt64Array
var _body0: Object
var _body1: Object
var _body2: Object
var _body3: Object
var _body4: Object


## It answers each call that it has a method for. A later body takes the place of an earlier one in those.
func use_body(body: Object) -> void:
	if successor != null:
		successor.use_body(body)
	_body_ids.erase(body.get_instance_id())
	_body_ids.append(body.get_instance_id())
	if body.has_method(&"distance_of"):
		_body0 = body
	if body.has_method(&"is_brave"):
		_body1 = body
	if body.has_method(&"ring"):
		_body2 = body
	if body.has_method(&"volume"):
		_body3 = body
	if body.has_method(&"walk"):
		_body4 = body


## The methods that the charts call and no body has.
func unanswered_calls() -> Array[StringName]:
	if successor != null:
		return successor.unanswered_calls()
	var missing: Array[StringName] = []
	for index: int in BODY_METHODS.size():
		if not is_instance_valid(get("_body%d" % index)):
			missing.append(BODY_METHODS[index])
	return missing


func _call_guard__is_brave() -> bool:
	if not _body1:
		SheafLog.unanswered("keep", "is_brave")
		return false
	var answer: Variant = _body1.is_brave()
	return answer if typeof(answer) == TYPE_BOOL else _truth(ECMA, SheafValues.from_game(answer))


func _call_guard__walk(argument1: Variant) -> void:
	if not _body4:
		return
	if typeof(argument1) != TYPE_FLOAT and typeof(argument1) != TYPE_BOOL:
		SheafLog.refuse("Guard", "walk", "a number", SheafValues.to_game(argument1))
		return
	_body4.walk(float(argument1))


func _call_bell__ring(argument1: Variant) -> void:
	if not _body2:
		return
	_body2.ring(_spelled(JEXL, argument1))


func _call_bell__volume() -> bool:
	if not _body3:
		SheafLog.unanswered("keep", "volume")
		return false
	var answer: Variant = _body3.volume()
	return answer if typeof(answer) == TYPE_BOOL else _truth(ECMA, SheafValues.from_game(answer))


func _call_members__distance_of(argument1: Variant) -> Variant:
	if not _body0:
		return SheafValues.member_of(argument1, "distance")
	argument1 = SheafValues.to_game(argument1)
	return SheafValues.from_game(_body0.distance_of(argument1))
