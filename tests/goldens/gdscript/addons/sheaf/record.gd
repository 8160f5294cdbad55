extends RefCounted
## A record, as a chart holds it. The game sees a dictionary or a vector.

## Its names and values in turn.
var parts: Array
