extends RefCounted
## Carries the black box's news to Sheaf, and Sheaf's orders back. It keeps trying while Sheaf is not there.

const SheafBytes := preload("bytes.gd")
const INTERVAL_MILLISECONDS: int = 15
const MAX_FRAME_BYTES: int = 2097152
const REFUSAL: int = 64
const PAUSE: int = 65
const RESUME: int = 66

## The box holds the link, and the link the box, until `end`.
var _box: RefCounted
var _host: String
var _port: int
var _token: String
var _socket := StreamPeerTCP.new()
var _orders: PackedByteArray
## Where the next order is being read.
var _at: int
var _is_paused: bool
var _is_polling: bool
var _next_poll: int
var _next_orders: int
var _next_try: int


func _init(box: RefCounted, port: int, host: String, token: String) -> void:
	_box = box
	_port = port
	_host = host
	_token = token


## Orders are taken only between frames and in an NPC's `update`, when no NPC is in the middle of a step.
func poll(takes_orders: bool) -> void:
	var now := Time.get_ticks_msec()
	if now < (_next_orders if takes_orders else _next_poll) or _is_polling or _box == null:
		return
	_next_poll = now + INTERVAL_MILLISECONDS
	_is_polling = true
	if not _box.is_followed:
		_try_to_connect(now)
	if takes_orders:
		_next_orders = _next_poll
		_take_orders()
	if _box != null:
		_box.let_go_of_dropped()
		if _box.is_followed and _box.news.size() == 0:
			_box.gather(false)
		_send_news()
	_is_polling = false


## What is left is sent, if Sheaf takes it within a fifth of a second.
func end() -> void:
	if not _box.is_followed and _is_open():
		_box.follow(_token)
	if _box.is_followed:
		_box.gather(true)
	var deadline := Time.get_ticks_msec() + 200
	_send_news()
	while _box.news.size() > 0 and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		_send_news()
	# Closing with something unread would throw away what is still on its way.
	_receive()
	_drop()
	_box.link = null
	_box = null


func _try_to_connect(now: int) -> void:
	if now >= _next_try and not _is_open():
		_next_try = now + 1000
		_socket.disconnect_from_host()
		_socket.connect_to_host(_host, _port)
	if _is_open():
		_socket.set_no_delay(true)
		_box.follow(_token)


func _is_open() -> bool:
	_socket.poll()
	return _socket.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _send_news() -> void:
	var news: SheafBytes = _box.news
	if not _box.is_followed or news.size() == 0:
		return
	var outcome := _socket.put_partial_data(news.units)
	if outcome[0] != OK:
		_drop()
	elif outcome[1] > 0:
		news.units = news.units.slice(outcome[1])


func _receive() -> void:
	if _box.is_followed and _is_open() and _socket.get_available_bytes() > 0 and _orders.size() < 2 * MAX_FRAME_BYTES:
		_orders.append_array(_socket.get_partial_data(_socket.get_available_bytes())[1])


func _take_orders() -> void:
	_receive()
	while _box != null and _box.is_followed:
		_at = 1
		var about := _take_count()
		var length := _take_count()
		if length > MAX_FRAME_BYTES or (_at + length > _orders.size() and not _is_open()):
			_drop()
		if _at + length > _orders.size():
			return
		var order := _orders[0]
		var content := SheafBytes.new()
		content.units = _orders.slice(_at, _at + length)
		_orders = _orders.slice(_at + length)
		_obey(order, about, content)


## Leaves the place past the end where the count has not all come.
func _take_count() -> int:
	var count := 0
	for shift: int in range(0, 35, 7):
		var unit := _orders[_at] if _at < _orders.size() else 0
		count |= (unit & 127) << shift
		_at += 1
		if unit < 128:
			break
	return count


func _obey(order: int, about: int, content: SheafBytes) -> void:
	if order == REFUSAL:
		push_warning("Sheaf has refused the connection: " + content.units.get_string_from_utf8())
		_drop()
		end()
	elif order == PAUSE or order == RESUME:
		_set_paused(order == PAUSE)
	elif order > RESUME:
		_box.obey(order, about, content)
	else:
		_drop()


func _set_paused(is_paused: bool) -> void:
	if _is_paused == is_paused:
		return
	_is_paused = is_paused
	var tree := Engine.get_main_loop() as SceneTree
	if _box.on_pause.is_valid():
		_box.on_pause.call(is_paused)
	elif tree != null:
		tree.paused = is_paused


## A game never stays paused for a Sheaf that has gone.
func _drop() -> void:
	_socket.disconnect_from_host()
	_box.is_followed = false
	_box.news.cut(0)
	_orders.clear()
	_set_paused(false)
