extends "standard_body.gd"
## The shooter's calls, in terms of the standard body. Grenades, items, cover and vehicles are the game's to add.

const SIGHT_METRES: float = 12.0
const SIGHT_DEGREES: float = 200.0
const RUN_SPEED: float = 3.0
const BURST_DAMAGE: float = 10.0
const SWING_DAMAGE: float = 20.0
const SWING_REACH: float = 2.0
## Of a burst, a swing and a spoken line.
const DEED_SECONDS: float = 0.6
const TELLING_SECONDS: float = 0.1

## It may have been freed since.
var _enemy: Variant
## The events that end its deeds, each with the seconds until it is due.
var _due: Dictionary[String, float]
var _is_equipped: bool
var _until_telling: float
var _told_places: Array = [null, null]


func update(seconds: float) -> void:
	if not _is_equipped:
		# Its sensors begin by assuming a full shield and no gun.
		_is_equipped = true
		watch(SIGHT_METRES, SIGHT_DEGREES)
		_node.report("on_gun_equipped")
		_node.report("on_shield_changed", 0.0)
	super(seconds)
	for event: String in _due.keys():
		if event in _due:
			_due[event] -= seconds
			if _due[event] <= 0:
				_due.erase(event)
				_node.report(event)
	_until_telling -= seconds
	if _until_telling <= 0:
		_until_telling = TELLING_SECONDS
		_tell_of_moves()


func events_for(event: String, payload: Variant) -> Dictionary[String, Variant]:
	var events := super(event, payload)
	match event:
		"on_arrived":
			events["on_run_arrived"] = null
		"on_blocked":
			events["on_run_no_path"] = null
		"on_enemy_seen":
			_enemy = payload
			events["on_character_seen"] = payload
		"on_enemy_lost":
			events["on_character_hidden" if is_alive(_enemy) else "on_character_died"] = nearest_enemy()
			_enemy = null
		"on_health":
			events["on_hit"] = nearest_enemy()
			events["on_health_changed"] = payload * 100
	return events


func position_of(who: Variant) -> Variant:
	return place_of(who)


## It is told of enemies alone, and one that has died may be null by then.
func is_enemy(_who: Variant) -> bool:
	return true


func is_alive(who: Variant) -> bool:
	return senses.is_living_enemy(who)


func is_leader(who: Variant) -> bool:
	return space.holds(who) and who == leader()


func has_enemy_in_view() -> bool:
	return space.holds(_enemy)


func has_enemy_within(metres: float) -> bool:
	return has_enemy_in_view() and distance_to(_enemy) <= metres


func nearest_enemy() -> Variant:
	return _enemy if is_instance_valid(_enemy) else null


func point_near(anchor: Variant, radius: float) -> Variant:
	return place_near(place_of(anchor), radius)


func hiding_place_within(radius: float) -> Variant:
	return place_near(here(), radius)


func firing_point_for(who: Variant, metres: float) -> Variant:
	return point_near(who, metres)


func point_away_from(threat: Variant, metres: float) -> Variant:
	return place_away_from(place_of(threat), metres)


func point_away_from_enemies(metres: float) -> Variant:
	return point_away_from(nearest_enemy(), metres)


func point_beside_enemies(metres: float) -> Variant:
	var towards: Variant = space.level(place_of(nearest_enemy()) - here()).normalized()
	return space.walkable(here() + space.turned(towards, PI / 2) * metres)


func run_to(place: Variant) -> void:
	go_to(place, RUN_SPEED)


func crouch() -> void:
	play_animation("crouch")


func stand_up() -> void:
	play_animation("stand")


func open_fire(who: Variant) -> void:
	var is_clear: bool = space.holds(who) and space.has_line_to(who, _node.wall_layers)
	shoot_at(who, BURST_DAMAGE)
	_due["on_burst_finished" if is_clear else "on_shots_blocked"] = DEED_SECONDS


func cease_fire() -> void:
	_due.erase("on_burst_finished")
	_due.erase("on_shots_blocked")


func swing_at(who: Variant) -> void:
	strike(who, SWING_DAMAGE, SWING_REACH)
	_due["on_swing_finished"] = DEED_SECONDS


func say(line: String) -> void:
	super(line)
	_due["on_line_finished"] = DEED_SECONDS


func _tell_of_moves() -> void:
	var before := _told_places
	_told_places = [here(), place_of(nearest_enemy())]
	if not is_same(before[0], _told_places[0]):
		_node.report("on_moved", here())
	if has_enemy_in_view() and not is_same(before[1], _told_places[1]):
		_node.report("on_character_moved", _enemy)
