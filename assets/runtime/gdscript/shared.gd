extends RefCounted
## What all NPCs share is kept as this script's metadata.
##
## A static variable makes its script refer to itself, and Godot then reports a leak as the game ends.
