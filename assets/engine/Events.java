class Events {
    /** The event that stands for every name that no chart knows. */
    private static final int STRANGER = 1;

    @Lends
    protected Value payload() {
        return isOnRaised() ? work().current.payload : shownPayload();
    }

    protected int currentEvent() {
        return isOnRaised() ? work().current.eventId : shownEvent();
    }

    protected Value eventName() {
        return nameOf(currentEvent(), currentName());
    }

    @Lends
    private Value currentName() {
        return isOnRaised() ? work().current.name : shownName();
    }

    protected void broadcast(int eventId, Value sentPayload) {
        compose(work().ai.items.add(), eventId, sentPayload);
    }

    protected void broadcastThroughGame(int eventId, Value sentPayload) {
        compose(work().game.items.add(), eventId, sentPayload);
    }

    protected void raise(int eventId, Value sentPayload) {
        compose(work().raised.items.add(), eventId, sentPayload);
    }

    /** The event of a computed name, which the next send takes. */
    protected int named(Value name) {
        if (eventNamed(textOf(name)) < 0) {
            work().computedName.set(name);
        }
        return nearestEvent(textOf(name));
    }

    /** Whether the last operation went wrong. If so, it raises the chart's error event, unless that is 0. */
    protected boolean failed(int errorEvent) {
        if (!takeFailure()) {
            return false;
        }
        if (errorEvent != 0) {
            raise(errorEvent, NULL);
        }
        return true;
    }

    /** The same, for a condition that must hold. */
    protected boolean failedUnless(boolean condition, int errorEvent) {
        if (!condition && errorEvent != 0) {
            raise(errorEvent, NULL);
        }
        return !condition;
    }

    protected void beginLaps() {
        work().laps = 0;
    }

    protected boolean mayLap() {
        work().laps++;
        return work().laps <= Limit.LAPS;
    }

    protected void writeLog(int instance, String label, Value value) {
        logLine(tables.instanceNames[instance], label, value);
    }

    protected boolean nextRaised() {
        if (!hasWork()) {
            return false;
        }
        Scratch scratch = work();
        if (!scratch.raised.popInto(scratch.current)) {
            return false;
        }
        scratch.isOnRaised = true;
        recordMove();
        return true;
    }

    protected void endTurn() {
        if (hasWork()) {
            work().isOnRaised = false;
        }
    }

    private boolean receiveByName(String name, Value sentPayload) {
        int eventId = eventNamed(name);
        if (eventId >= 0) {
            return receive(eventId, sentPayload, NULL);
        }
        if (isEndOfActivity(name, sentPayload)) {
            return finish(numberOf(sentPayload), unitAt(name, 0) == 'd');
        }
        if (nearestEvent(name) == STRANGER && !tables.hearsStrangers) {
            logLine(tables.project, "The game sent an event that no chart knows", keptText(name));
        }
        return receive(nearestEvent(name), sentPayload, keptText(name));
    }

    private boolean isOnRaised() {
        return hasWork() && work().isOnRaised;
    }

    private void compose(Envelope message, int eventId, Value sentPayload) {
        Scratch scratch = work();
        message.fill(eventId, sentPayload, scratch.computedName);
        scratch.computedName.set(NULL);
    }

    private Value nameOf(int eventId, Value name) {
        if (isList(name)) {
            return nameOf(eventId, itemOf(name, 0));
        }
        if (isText(name) || eventId == 0) {
            return name;
        }
        return of(tables.eventNames[eventId]);
    }

    /** A chart that hears "door" hears "door.open" too. */
    private int nearestEvent(String name) {
        for (int end = lengthOf(name); end > 0; end--) {
            if (end == lengthOf(name) || unitAt(name, end) == '.') {
                int eventId = eventNamed(partOf(name, 0, end));
                if (eventId >= 0) {
                    return eventId;
                }
            }
        }
        return STRANGER;
    }
}
