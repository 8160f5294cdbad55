class Tracing {
    protected void noteArgument(Value value) {
        tracer().line(Word.ARGUMENT, value);
    }

    protected void noteAnswer(int instance, String question, Value value) {
        tracer().line(Word.ANSWER, tables.instanceNames[instance], question, value);
    }

    protected void noteParameter(boolean isForTape, int instance, String name, Value value) {
        if (isForTape) {
            recordIfChanged(ownTape().knownParameters, ownTape().nextParameter, value);
            ownTape().nextParameter++;
        } else if (isOn(instance)) {
            tracer().line(Word.PARAMETER, tables.instanceNames[instance], name, value);
        }
    }

    /** Notes a member that the game has given of one of its objects. */
    protected Value read(int instance, String name, Value value) {
        if (isTraced()) {
            tracer().line(Word.MEMBER, tables.instanceNames[instance], name, value);
        }
        if (isRecorded()) {
            recordMember(instance, name, value);
        }
        return value;
    }

    /** Notes a result whose last digit may differ between systems. */
    protected double noted(int instance, String name, double result) {
        if (isTraced()) {
            tracer().line(Word.MEMBER, tables.instanceNames[instance], name, result);
        }
        if (isRecorded()) {
            recordMember(instance, name, of(result));
        }
        return result;
    }

    private void traceHasChanged() {
        if (isSettled()) {
            mode = restingMode();
        }
        if (isTraced()) {
            forgetWritten();
            tracer().line(Word.NPC, tables.project, tables.maskFingerprints[mask], tables.maskNames[mask]);
            tracer().line(Word.VERSION, ofCount(Limit.TRACE_VERSION));
            noteParameters(false);
            noteSeed();
            noteSnapshot();
        }
    }

    /** After the slots, the trace keeps two flags: that the timers have changed, and that a timer's step is on. */
    private void forgetWritten() {
        tracer().begin(tables.slotCount + 2, tables.variableCount);
    }

    /** All that a replay needs in order to begin here. */
    @Apart
    private void noteSnapshot() {
        if (!isTraced() || !isSettled()) {
            return;
        }
        note(Word.SNAPSHOT);
        forgetWritten();
        int owner = 0;
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE) {
                owner = partPlace(part);
            } else if (partKind(part) == PART_RECORD && isHeld(part)) {
                String history = tables.partNames[2 * part];
                tracer().line(Word.REMEMBERS, tables.instanceNames[owner], history, tables.partNames[2 * part + 1]);
            }
        }
        if (tables.clockVariable >= 0) {
            tracer().line(Word.CLOCK, variableAt(tables.clockVariable));
        }
        noteChangeOfTimers();
        noteStates();
    }

    private void noteChangeOfTimers() {
        if (isTraced()) {
            tracer().setWritten(tables.slotCount, 1);
        }
    }

    /** A wait is not over until its tick, and only then is it known what the timers have left. */
    private void noteWhetherWaitGoesOn(boolean goesOn) {
        if (isTraced()) {
            tracer().setWritten(tables.slotCount + 1, goesOn ? 1 : 0);
        }
    }

    /** Time in which nothing has happened is written only when something does. */
    private void noteIdleTime() {
        if (isTraced() && tracer().isWaiting()) {
            note(Word.SETTLED);
        }
    }

    private void noteVariables() {
        int owner = 0;
        for (int part = 0; part < tables.partCount; part++) {
            boolean isVariable = partKind(part) == PART_VARIABLE || partKind(part) == PART_HIDDEN_VARIABLE;
            if (partKind(part) == PART_INSTANCE) {
                owner = partPlace(part);
            } else if (isVariable && isOn(owner) && tracer().hasChanged(partPlace(part), variableAt(partPlace(part)))) {
                String role = tables.partNames[2 * part];
                String name = tables.partNames[2 * part + 1];
                tracer().line(Word.HOLDS, tables.instanceNames[owner], role, name, variableAt(partPlace(part)));
            }
        }
        if (tables.seedVariable >= 0 && tracer().hasChanged(tables.seedVariable, variableAt(tables.seedVariable))) {
            tracer().line(Word.DICE, variableAt(tables.seedVariable));
        }
    }

    private void noteTimers() {
        tracer().setWritten(tables.slotCount, 0);
        note(Word.TIMERS);
        for (int place = 0; place < timers.size(); place++) {
            Timer timer = timers.at(place);
            String instance = tables.instanceNames[timer.instance];
            Value name = nameOf(timer.message.eventId, timer.message.name);
            tracer().line(Word.TIMER, instance, name, timer.left - uncountedTime(), timer.id, timer.message.payload);
            if (isList(timer.message.name)) {
                tracer().line(Word.LABEL, itemOf(timer.message.name, 1), itemOf(timer.message.name, 2));
            }
        }
    }

    private void noteDestroyed(Value held) {
        if (isTraced()) {
            tracer().line(Word.GONE, held);
        }
        recordSetting(Entry.DESTROYED, held);
    }

    private void note(String word) {
        if (isTraced()) {
            tracer().line(word);
        }
    }

    private void noteEvent(String word, int eventId, Value sentPayload, Value name) {
        if (isTraced()) {
            tracer().line(word, nameOf(eventId, name), sentPayload);
        }
    }

    /** The states in which a slot has come to rest since the last time, and the data that has changed. */
    @Apart
    private void noteStates() {
        for (int state = 0; state < tables.stateCount; state++) {
            int index = tables.states[4 * state + 1];
            int number = tables.states[4 * state + 2];
            if (slot(index) == number && tracer().written(index) != number) {
                tracer().line(Word.IN, tables.instanceNames[tables.states[4 * state]], tables.stateIds[state]);
            }
        }
        for (int index = 0; index < tables.slotCount; index++) {
            tracer().setWritten(index, slot(index));
        }
        noteVariables();
        if (tracer().written(tables.slotCount) == 1 && tracer().written(tables.slotCount + 1) == 0) {
            noteTimers();
        }
        if (hasStopped() || !tracer().isWaiting()) {
            note(hasStopped() ? Word.STOPPED : Word.SETTLED);
            tracer().flush();
        }
    }
}
