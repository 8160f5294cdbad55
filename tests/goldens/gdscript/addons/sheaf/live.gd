extends RefCounted
## Lets Sheaf watch, rewind and tune the game's NPCs. While it is on, make and update them all on one thread.
## In a release build it does nothing.

const SheafBlackBox := preload("black_box.gd")
const SheafShared := preload("shared.gd")


## From now on each NPC remembers its recent past.
static func record() -> void:
	if OS.is_debug_build():
		black_box().switch_on()


## What they all remember, as a file that Sheaf opens.
static func report() -> PackedByteArray:
	return black_box().report()


## Records, and connects whenever Sheaf listens. `host` is an address in digits.
static func connect_to(port: int, host: String = "127.0.0.1", token: String = "") -> void:
	if not OS.is_debug_build():
		return
	if port < 1 or port > 65535 or not host.is_valid_ip_address():
		push_warning("Sheaf cannot be at %s:%d. Give a port from 1 to 65535, and an address in digits." % [host, port])
		return
	end_connection()
	record()
	var script: Script = SheafBlackBox
	# It is loaded only here, so that a release can leave the file out.
	black_box().link = load(script.resource_path.get_base_dir().path_join("link.gd")).new(black_box(), port, host, token)
	black_box().link.poll(false)


static func end_connection() -> void:
	if black_box().link != null:
		black_box().link.end()


static func has_connection() -> bool:
	return black_box().is_followed


## It gets true at a breakpoint, and false when the game is to go on. With none, the scene tree is paused.
static func on_pause(listener: Callable) -> void:
	black_box().on_pause = listener


## Each frame of the scene tree does this, and so does an NPC's `update`. A loop of your own may need it.
static func poll() -> void:
	if black_box().link != null:
		black_box().link.poll(true)


## It connects if SHEAF_LIVE in the environment is `PORT`, or `HOST:PORT` with SHEAF_LIVE_TOKEN.
static func black_box() -> SheafBlackBox:
	var shared: Object = SheafShared
	if not shared.has_meta(&"black_box"):
		shared.set_meta(&"black_box", SheafBlackBox.new())
		var place := OS.get_environment("SHEAF_LIVE").strip_edges().rsplit(":", true, 1)
		if not place[-1].is_empty():
			var host := "127.0.0.1" if place.size() == 1 else place[0]
			connect_to(place[-1].to_int(), host, OS.get_environment("SHEAF_LIVE_TOKEN"))
	return shared.get_meta(&"black_box")
