# Written by Sheaf from the project keep. Exporting again replaces it.
extends RefCounted
## It starts with the project's values. Many NPCs can share one.

const SheafDigits := preload("../../addons/sheaf/digits.gd")
const SheafParameterFile := preload("../../addons/sheaf/parameter_file.gd")
const SheafValues := preload("../../addons/sheaf/values.gd")

var guard_speed: float = 2.0


## Takes lines such as `Guard.reach = 4.5`. Returns a sentence for each line that it could not take.
func read(text: String) -> Array[String]:
	return SheafParameterFile.read(text, rules(), self)


## For each parameter: its name in Sheaf, its field, and the values that it takes.
func rules() -> Array[Array]:
	return [
		["Guard.speed", &"guard_speed", TYPE_FLOAT, SheafDigits.with_bits(-4503599627370497), SheafDigits.with_bits(9218868437227405311), false],
	]


func copy() -> RefCounted:
	var made: RefCounted = get_script().new()
	made.guard_speed = guard_speed
	return made
