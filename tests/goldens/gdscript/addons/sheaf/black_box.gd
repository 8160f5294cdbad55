extends RefCounted
## Knows every recorded NPC, and gathers what Sheaf is to be told of them.

const SheafBytes := preload("bytes.gd")
const SheafReloads := preload("reloads.gd")
## With so much waiting, whatever can wait does.
const CROWDED_BYTES: int = 1 << 20
const TOKEN: int = 1
const GONE: int = 7
const CAUGHT_UP: int = 8
const IDLE: int = 9
const PICKED: int = 10
const REMARK: int = 11
const TELL_IDLE: int = 67
const PARAMETER: int = 71
const RELOAD: int = 72
const NEW_DEFAULT: int = 74

var is_on: bool
var is_followed: bool
var picked_id: int
## The frames for Sheaf.
var news := SheafBytes.new()
## Null while no connection is wanted.
var link: RefCounted
var on_pause: Callable

var _subjects: Dictionary[int, Subject]
var _told_charts: Dictionary[int, bool]
var _last_id: int
var _reloads := SheafReloads.new()
## How many references an NPC seems to have once the game has dropped it.
var _lone_count: int


func switch_on() -> void:
	if not is_on:
		is_on = true
		var probe := Subject.new()
		probe.npc = RefCounted.new()
		_lone_count = probe.reference_count()
		_join_tree.call_deferred()


## Returns its id, or 0 for one that is made to take another's place.
func enlist(npc: RefCounted) -> int:
	if _reloads.is_making:
		return 0
	_last_id += 1
	_subjects[_last_id] = Subject.new()
	_subjects[_last_id].npc = npc
	npc.set_recording(_last_id, 0)
	return _last_id


func introduce_again(id: int) -> void:
	if id in _subjects:
		_subjects[id].is_introduced = false


## A new connection is told all that the NPCs remember.
func follow(token: String) -> void:
	is_followed = true
	news.cut(0)
	_greet(news, token)
	_told_charts.clear()
	for subject: Subject in _subjects.values():
		subject.runner().forget_what_was_sent()
		subject.is_introduced = false
		subject.has_past = true


func gather(is_last: bool) -> void:
	for id: int in _subjects:
		if _subjects[id].is_introduced or is_last or news.size() < CROWDED_BYTES:
			_tell(id, is_last)
	if picked_id != 0:
		news.add_frame(PICKED, picked_id, SheafBytes.new(), 0)
		picked_id = 0


func report() -> PackedByteArray:
	var frames := SheafBytes.new()
	_greet(frames, "")
	var keys: Dictionary[int, bool] = {}
	for subject: Subject in _subjects.values():
		subject.introduce(frames, keys)
		subject.runner().put_past(frames)
	return frames.units


func obey(order: int, about: int, content: SheafBytes) -> void:
	if order == TELL_IDLE:
		_tell_idle()
	elif order == RELOAD:
		_reload(content.units.get_string_from_utf8())
	elif order == NEW_DEFAULT:
		_reloads.take_default(content.units.get_string_from_utf8())
	elif about in _subjects and order == PARAMETER:
		var parts := content.units.get_string_from_utf8().split("\n", true, 1)
		_subjects[about].npc.set_parameter_text(parts[0], parts[-1])
	elif about in _subjects:
		_subjects[about].runner().obey(order, content)


## Gives the NPC the newest charts that Sheaf has sent, if it does not have them. Returns a sentence for each loss.
func bring_up_to_date(id: int) -> Array:
	var losses := []
	if id not in _subjects or not _reloads.is_behind(_subjects[id].runner()):
		return losses
	if is_followed:
		_tell(id, true)
	if _subjects[id].npc.hand_over(_reloads.successor_of(_subjects[id].runner()), losses):
		_subjects[id].is_introduced = false
	return losses


func give_new_defaults(id: int) -> void:
	if id in _subjects:
		_reloads.give_new_defaults(_subjects[id].npc)


## Each NPC that has no other owner is told of once more, and then freed.
func let_go_of_dropped() -> void:
	for id: int in _subjects.keys():
		if _subjects[id].reference_count() > _lone_count:
			continue
		if is_followed and news.size() < CROWDED_BYTES:
			_tell(id, true)
		if is_followed:
			news.add_frame(GONE, id, SheafBytes.new(), 0)
		_subjects.erase(id)


func _join_tree() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if tree != null and not tree.process_frame.is_connected(_on_frame):
		tree.process_frame.connect(_on_frame)
		tree.root.tree_exiting.connect(_on_quitting)


## It comes while the game is paused, too.
func _on_frame() -> void:
	if link != null:
		link.poll(true)
	elif Engine.get_process_frames() % 8 == 0:
		let_go_of_dropped()


func _on_quitting() -> void:
	on_pause = Callable()
	if link != null:
		link.end()
	is_on = false
	_subjects.clear()
	_reloads = SheafReloads.new()


func _reload(order: String) -> void:
	var losses := _reloads.take(order)
	for id: int in _subjects.keys():
		for loss: String in bring_up_to_date(id):
			if loss not in losses:
				losses.append(loss)
	for loss: String in losses:
		var content := SheafBytes.new()
		content.add_text(loss)
		news.add_frame(REMARK, 0, content, 0)


func _greet(frames: SheafBytes, token: String) -> void:
	frames.units.append_array("SHEAF".to_ascii_buffer())
	frames.add(1)
	var content := SheafBytes.new()
	content.add_text(token)
	frames.add_frame(TOKEN, 0, content, 0)


func _tell(id: int, is_last: bool) -> void:
	var subject := _subjects[id]
	if not subject.is_introduced:
		subject.introduce(news, _told_charts)
		subject.is_introduced = true
	subject.runner().put_news(news, is_last or subject.has_past)
	if subject.has_past:
		news.add_frame(CAUGHT_UP, id, SheafBytes.new(), 0)
		subject.has_past = false


func _tell_idle() -> void:
	gather(false)
	var content := SheafBytes.new()
	for subject: Subject in _subjects.values():
		subject.runner().put_idle(content)
	news.add_frame(IDLE, 0, content, 0)


class Subject:
	## It is held, since an NPC that Godot is freeing can no longer say how it ended.
	var npc: RefCounted
	var is_introduced: bool
	## Its record began before the connection did.
	var has_past: bool

	func runner() -> RefCounted:
		return npc if npc.successor == null else npc.successor

	func reference_count() -> int:
		return npc.get_reference_count()

	func introduce(frames: SheafBytes, told_charts: Dictionary[int, bool]) -> void:
		if runner().charts_key() not in told_charts:
			told_charts[runner().charts_key()] = true
			runner().put_charts(frames)
		runner().put_name(frames, npc.name_in_sheaf, has_past)
