extends RefCounted
## Reads lines such as `Guard.reach = 4.5`. One that begins with # is a comment.

const SheafDigits := preload("digits.gd")


## A rule has the name, the field, its type, and for a number the least, the greatest, and whether it is whole.
## In a crowd, several may have one name.
static func read(text: String, rules: Array[Array], parameters: Object) -> Array[String]:
	var problems: Array[String] = []
	var lines := text.trim_prefix("\ufeff").split("\n")
	for index: int in lines.size():
		var line := lines[index].strip_edges()
		if line.is_empty() or line.begins_with("#"):
			continue
		var sides := line.split("=", true, 1)
		var is_taken := false
		for rule: Array in rules:
			var is_named: bool = sides.size() == 2 and rule[0] == sides[0].strip_edges()
			var value: Variant = value_in(sides[1].strip_edges(), rule) if is_named else null
			if typeof(value) != TYPE_NIL:
				parameters.set(rule[1], value)
				is_taken = true
		if not is_taken:
			problems.append("Line %d names no parameter, or gives it a value of another type: %s" % [index + 1, line])
	return problems


## Null for a text that the rule does not take.
static func value_in(text: String, rule: Array) -> Variant:
	if rule[2] == TYPE_STRING:
		return text
	if rule[2] == TYPE_BOOL:
		return {"true": true, "false": false}.get(text)
	var number := SheafDigits.read(text)
	if number >= rule[3] and number <= rule[4] and (not rule[5] or floorf(number) == number):
		return number
	return null
