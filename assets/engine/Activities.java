class Activities {
    /** Ends the run of an activity that has this ticket. It does nothing for one that has ended or been cancelled. */
    public boolean finish(double ticket, boolean hasSucceeded) {
        for (int activity = 0; activity < tables.activityCount; activity++) {
            int variable = tables.activities[4 * activity];
            if (isWholeWithin(variableAt(variable), ticket, ticket) && isRunning(activity)) {
                setNumber(variable + 1, hasSucceeded ? 1.0 : 0.0);
                reportEnd(activity);
            }
        }
        return !hasStopped();
    }

    /** Whether the run of an activity that has this ticket is still going on. */
    public boolean awaits(double ticket) {
        for (int activity = 0; activity < tables.activityCount; activity++) {
            if (isWholeWithin(variableAt(tables.activities[4 * activity]), ticket, ticket) && isRunning(activity)) {
                return true;
            }
        }
        return false;
    }

    /** The variable after the ticket's holds an outcome that the chart has not yet heard. */
    protected void nextTicket(int variable, double first) {
        setNumber(variable, isNull(variableAt(variable)) ? first : numberOf(variableAt(variable)) + 1.0);
        setVariable(variable + 1, NULL);
    }

    private boolean isRunning(int activity) {
        return slot(tables.activities[4 * activity + 1]) != 0;
    }

    /** An end that comes during a step waits for the next tick, by when the activity may have been cancelled. */
    private void reportEnd(int activity) {
        int variable = tables.activities[4 * activity] + 1;
        if (isNull(variableAt(variable)) || !isSettled()) {
            return;
        }
        int eventId = tables.activities[4 * activity + (numberOf(variableAt(variable)) > 0 ? 2 : 3)];
        setVariable(variable, NULL);
        if (isRunning(activity)) {
            receive(eventId, NULL, NULL);
        }
    }

    /** A class's `finish` reaches the NPC as one of these events, with the ticket. */
    private boolean isEndOfActivity(String name, Value sentPayload) {
        boolean isReserved = isSameText(name, "done.activity") || isSameText(name, "error.activity");
        return tables.activityCount > 0 && isNumeric(sentPayload) && isReserved;
    }
}
