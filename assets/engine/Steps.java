class Steps {
    private static final byte MODE_NEW = 0;
    private static final byte MODE_READY = 1;
    /** Settled, and traced or recorded, so that no step takes the short way. */
    private static final byte MODE_WATCHED = 2;
    private static final byte MODE_BUSY = 3;
    private static final byte MODE_STOPPED = 4;
    private static final int CAUSE_START = 0;
    private static final int CAUSE_EVENT = 1;
    private static final int CAUSE_TIMER = 2;
    private static final int CAUSE_TICK = 3;
    private static final int CAUSE_RESUME = 4;
    private static final int CAUSE_STOP = 5;
    private static final int MAX_ROUNDS = Limit.ROUNDS;

    private byte mode = MODE_NEW;

    /** Enters the initial states. This, sending and ticking return false once the NPC has stopped. */
    public boolean start() {
        if (mode == MODE_NEW) {
            note(Word.START);
            recordStart();
            step(CAUSE_START, 0, NULL, NULL);
            recordResumption();
        }
        return !hasStopped();
    }

    /** After a stop, a runaway or an exception from a module, the NPC stays so until it is restored or restarted. */
    @Reads
    public boolean hasStopped() {
        return mode == MODE_STOPPED;
    }

    @Reads
    public boolean isSettled() {
        return mode == MODE_READY || mode == MODE_WATCHED;
    }

    @Reads
    protected boolean isActiveAt(int state) {
        int number = slot(tables.states[4 * state + 1]);
        if (number >= tables.states[4 * state + 2] && number <= tables.states[4 * state + 3]) {
            return true;
        }
        int next = nextAlike(state);
        return next != 0 && isActiveAt(next);
    }

    /** Whether a state is active, by its number. Of a population's states that share a constant, only the first is. */
    @Reads
    public boolean shows(int state) {
        return isActiveAt(state) && !isLaterAlike(state);
    }

    @Reads
    private boolean isLaterAlike(int state) {
        for (int earlier = 0; earlier < state && tables.hasAlikeStates; earlier++) {
            if (nextAlike(earlier) == state) {
                return true;
            }
        }
        return false;
    }

    /** Whether the event is sure to change nothing. Asking spares a processor the jumps that it would guess wrongly. */
    @Inline
    protected boolean ignores(int eventId) {
        return ((heardNow() >> (eventId & 31)) & 1) == 0 && mode == MODE_READY;
    }

    /** Such an NPC needs its inputs written down, and may then take the short way too. */
    @Inline
    private boolean isOnlyRecorded() {
        return isRecorded() && mode == MODE_WATCHED && !isTraced();
    }

    /** During a call from a chart, it only queues the event. */
    @Apart
    protected boolean receive(int eventId, Value sentPayload, Value name) {
        if (isStepping() && !hasStopped()) {
            noteEvent(Word.SENT, eventId, sentPayload, name);
            recordSent(eventId, sentPayload, name);
            work().ai.items.add().fill(eventId, sentPayload, name);
            return true;
        }
        if (!isSettled()) {
            return false;
        }
        noteIdleTime();
        forgetDestroyed();
        noteEvent(Word.SEND, eventId, sentPayload, name);
        recordEvent(eventId, sentPayload, name);
        step(CAUSE_EVENT, eventId, sentPayload, name);
        return !hasStopped();
    }

    protected boolean mayGoOn(int round) {
        if (round == MAX_ROUNDS) {
            work().raised.clear();
            work().letters.clear();
            mode = MODE_STOPPED;
        }
        return round < MAX_ROUNDS;
    }

    @Reads
    private byte restingMode() {
        return isTraced() || isRecorded() ? MODE_WATCHED : MODE_READY;
    }

    private void runStep(int cause, int eventId, Value sentPayload, Value name) {
        if (cause == CAUSE_START) {
            startCharts();
        } else if (cause == CAUSE_TICK) {
            poll(0, tables.instanceCount);
        } else if (cause == CAUSE_TIMER) {
            fireFirstTimer();
        } else if (cause == CAUSE_RESUME) {
            work().savedParts.set(sentPayload);
            resumeCharts(eventId == 1);
        } else if (cause == CAUSE_STOP) {
            stopCharts();
            dropAllTimers();
            mode = MODE_STOPPED;
        } else {
            work().delivered.fill(eventId, sentPayload, name);
            deliverToAll();
        }
        if (hasWork()) {
            emptyQueues(cause == CAUSE_EVENT || cause == CAUSE_TIMER ? 1 : 0);
        }
    }

    /** The AI's queue goes first. */
    @Apart
    private void emptyQueues(int deliveredSoFar) {
        Scratch scratch = work();
        for (int deliveries = deliveredSoFar; !hasStopped(); deliveries++) {
            if (!scratch.ai.popInto(scratch.delivered) && !scratch.game.popInto(scratch.delivered)) {
                return;
            }
            if (deliveries == tables.maxDeliveries) {
                mode = MODE_STOPPED;
            } else {
                deliverToAll();
            }
        }
    }

    private void deliverToAll() {
        Envelope message = work().delivered;
        noteEvent(Word.DELIVERED, message.eventId, message.payload, message.name);
        show(message.eventId, message.payload, message.name);
        deliver(message.eventId);
    }

    private void endStep() {
        if (!hasStopped()) {
            mode = restingMode();
        }
        if (isTraced()) {
            noteStates();
        }
    }
}
