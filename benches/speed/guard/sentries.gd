extends SceneTree
## How many sentries' charts run in 2 ms of a frame. Each is told something once a second.
## Its body does no work.

const Npc := preload("sentry_ai/npc.gd")
const Body := preload("sentry_ai/sentry_ai_body.gd")
const COUNT: int = 1000
const FRAMES: int = 600
const EVENTS: Array[String] = ["on_noise", "on_enemy_seen", "on_enemy_lost", "on_arrived", "on_arrived"]


func _initialize() -> void:
	seed(1)
	Body.SheafLog.set_sink(_ignore)
	var npcs: Array[Npc] = []
	var body := Body.new()
	for index: int in COUNT:
		npcs.append(Npc.new())
		npcs[index].use_body(body)
		npcs[index].start()
	var start := Time.get_ticks_usec()
	for frame: int in FRAMES:
		for index: int in range(frame % 60, COUNT, 60):
			npcs[index].send_named(EVENTS.pick_random())
		for npc: Npc in npcs:
			npc.update(1.0 / 60)
	var each := float(Time.get_ticks_usec() - start) / FRAMES / COUNT
	var row := "| A sentry's frame in GDScript | %.4f ms | 2 ms, which holds %d | %.4f |"
	print(row % [each / 1000, 2000 / each, each / 2000])
	quit()


func _ignore(_instance: String, _label: String, _value: Variant) -> void:
	pass
