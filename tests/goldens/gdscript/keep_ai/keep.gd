# Written by Sheaf from the project keep. Exporting again replaces it.
class_name KeepAiNpc
extends "npc.gd"
## The NPC under a name that every script knows: `KeepAiNpc.new()`.
