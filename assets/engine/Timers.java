class Timers {
    private static final int MAX_TIMERS = Limit.TIMERS;

    @ForTimers
    private boolean isTimerSet;
    /** In the order in which they fire. */
    @ForTimers
    private Pool<Timer> timers;
    /** A tick counts this down alone, so that it need not fetch the timers from memory. */
    @ForTimers
    private long untilFirstTimer;

    /** Lets time pass: timers that come due fire, and then waiting guards are tried again. */
    @Inline
    public boolean tick(double seconds) {
        if (mode != MODE_READY || needsTick()) {
            return mode == MODE_WATCHED ? passWatchedTime(seconds) : passTime(seconds);
        }
        if (isTimerSet) {
            long passed = microsecondsIn(seconds);
            if (untilFirstTimer <= passed) {
                return passTime(seconds);
            }
            untilFirstTimer -= passed;
        }
        return true;
    }

    private boolean passWatchedTime(double seconds) {
        long passed = microsecondsIn(seconds);
        if (!isOnlyRecorded() || needsTick() || (isTimerSet && untilFirstTimer <= passed)) {
            return passTime(seconds);
        }
        if (isTimerSet) {
            untilFirstTimer -= passed;
        }
        ownTape().age += passed;
        ownTape().idle += passed;
        return true;
    }

    @Inline
    private static long microsecondsIn(double seconds) {
        return seconds > 0 ? (long) ((seconds < 1e9 ? seconds : 1e9) * 1e6 + 0.5) : 0;
    }

    @Apart
    private boolean passTime(double seconds) {
        for (int activity = 0; activity < tables.activityCount; activity++) {
            reportEnd(activity);
        }
        if (!isSettled()) {
            return false;
        }
        forgetDestroyed();
        long left = microsecondsIn(seconds);
        if (isTraced()) {
            tracer().addWait(left);
        }
        int mark = isRecorded() ? beginRecordedTick(left) : -1;
        fireTimersAndTick(left);
        if (mark >= 0 && isRecorded()) {
            endRecordedTick(mark);
        }
        return !hasStopped();
    }

    private void fireTimersAndTick(long microseconds) {
        long left = microseconds;
        int firedAtOnce = 0;
        while (isTimerSet && untilFirstTimer <= left) {
            recordMove();
            firedAtOnce = untilFirstTimer > 0 ? 1 : firedAtOnce + 1;
            left -= untilFirstTimer;
            grow(untilFirstTimer);
            untilFirstTimer = 0;
            if (firedAtOnce > MAX_ROUNDS) {
                mode = MODE_STOPPED;
                endStep();
            } else {
                noteWhetherWaitGoesOn(true);
                step(CAUSE_TIMER, 0, NULL, NULL);
            }
            if (hasStopped()) {
                return;
            }
        }
        if (isTimerSet) {
            untilFirstTimer -= left;
        }
        grow(left);
        noteWhetherWaitGoesOn(false);
        step(CAUSE_TICK, 0, NULL, NULL);
    }

    /** The NPC's age in microseconds, less a number. */
    protected double timeSince(Value moment) {
        return numberOf(variableAt(tables.clockVariable)) - numberOf(moment);
    }

    private void grow(long microseconds) {
        if (tables.clockVariable >= 0) {
            setNumber(tables.clockVariable, timeSince(NULL) + (double) microseconds);
        }
    }

    protected void setTimer(int instance, int eventId, Value sentPayload, double microseconds, Value id) {
        if (timers.size() == MAX_TIMERS) {
            work().computedName.set(NULL);
            mode = MODE_STOPPED;
            return;
        }
        countDown();
        long left = (long) microseconds;
        int place = 0;
        while (place < timers.size() && timers.at(place).left <= left) {
            place++;
        }
        noteChangeOfTimers();
        Timer timer = timers.insert(place);
        timer.left = left;
        timer.instance = instance;
        timer.id.set(id);
        compose(timer.message, eventId, sentPayload);
        watchFirstTimer();
    }

    protected void cancel(int instance, Value id) {
        if (kindOf(id) == KIND_NULL) {
            return;
        }
        countDown();
        for (int place = timers.size() - 1; place >= 0; place--) {
            if (timers.at(place).instance == instance && areIdentical(true, timers.at(place).id, id)) {
                removeTimer(place);
            }
        }
        watchFirstTimer();
    }

    /** Only the instance that set it hears it. The others get their turn to try their guards again. */
    @Apart
    private void fireFirstTimer() {
        countDown();
        Timer timer = timers.at(0);
        int instance = timer.instance;
        Envelope message = work().delivered;
        message.fill(timer.message.eventId, timer.message.payload, timer.message.name);
        removeTimer(0);
        watchFirstTimer();
        noteEvent(Word.DELIVERED, message.eventId, message.payload, message.name);
        poll(0, instance);
        if (!hasStopped()) {
            show(message.eventId, message.payload, message.name);
            deliverTimer(instance);
        }
        if (!hasStopped()) {
            show(0, NULL, NULL);
            poll(instance + 1, tables.instanceCount);
        }
    }

    /** The pool keeps the record, which must not keep the game's objects alive. */
    private void removeTimer(int place) {
        timers.at(place).message.payload.set(NULL);
        timers.at(place).message.name.set(NULL);
        timers.at(place).id.set(NULL);
        timers.removeAt(place);
        noteChangeOfTimers();
    }

    /** The time that has passed and is not yet taken off the timers. */
    @Reads
    private long uncountedTime() {
        return timers.isEmpty() ? 0 : timers.at(0).left - untilFirstTimer;
    }

    private void countDown() {
        long passed = uncountedTime();
        for (int place = 0; place < timers.size(); place++) {
            timers.at(place).left -= passed;
        }
    }

    private void watchFirstTimer() {
        isTimerSet = !timers.isEmpty();
        untilFirstTimer = timers.isEmpty() ? 0 : timers.at(0).left;
    }
}
