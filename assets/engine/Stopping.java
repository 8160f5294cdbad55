class Stopping {
    /** Leaves every state, with its exit actions, and drops the timers. Nobody hears what those actions send. */
    public boolean stop() {
        if (!isSettled()) {
            return false;
        }
        note(Word.RESTORE);
        recordStop();
        step(CAUSE_STOP, 0, NULL, NULL);
        return true;
    }

    /** Stops it, and starts it as if it were new. Its random numbers go on. False during a call from a chart. */
    public boolean restart() {
        if (isStepping()) {
            return false;
        }
        stop();
        for (int index = 0; index < tables.slotCount; index++) {
            setSlot(index, 0);
        }
        for (int index = 0; index < tables.variableCount; index++) {
            if (index != tables.seedVariable && !isTicket(index)) {
                setVariable(index, NULL);
            }
        }
        dropAllTimers();
        mode = MODE_NEW;
        return start();
    }

    private boolean isTicket(int variable) {
        for (int activity = 0; activity < tables.activityCount; activity++) {
            if (tables.activities[4 * activity] == variable) {
                return true;
            }
        }
        return false;
    }

    private void dropAllTimers() {
        while (!timers.isEmpty()) {
            removeTimer(timers.size() - 1);
        }
        watchFirstTimer();
    }

    /** "Brain.fleeing, Legs.running": each active state that has no active one inside it. */
    @Reads
    private void listActiveStates(Ints text) {
        for (int state = 0; state < tables.stateCount; state++) {
            int index = tables.states[4 * state + 1];
            if (slot(index) == tables.states[4 * state + 2] && !hasRegions(index, slot(index))) {
                addUtf8(text, text.size() > 0 ? ", " : "");
                addUtf8(text, tables.instanceNames[tables.states[4 * state]]);
                addUtf8(text, ".");
                addUtf8(text, tables.stateIds[state]);
            }
        }
    }

    @Reads
    private boolean hasRegions(int holder, int number) {
        int entry = 0;
        for (int index = 0; index < tables.slotCount; index++) {
            if (tables.layout[entry] == holder + 1 && tables.layout[entry + 1] == number) {
                return true;
            }
            entry += 3 + tables.layout[entry + 2];
        }
        return false;
    }
}
