class Recording {
    private static final int PAGE_BYTES = 16384;

    protected void recordCall(int question) {
        ownTape().putEntry(Sort.CALL, question);
    }

    protected void recordAnswer(int question, Value value) {
        ownTape().putEntry(Sort.ANSWER, question);
        recordValue(value, 0);
    }

    /** Keeps the tick in hand in the record. */
    protected void recordMove() {
        if (isRecorded()) {
            ownTape().hasMoved = true;
        }
    }

    private void recordMember(int instance, String name, Value value) {
        ownTape().putEntry(Sort.ENTRY, Entry.MEMBER);
        ownTape().page.addCount(instance);
        ownTape().page.addText(name);
        recordValue(value, 0);
    }

    private void recordEvent(int eventId, Value sentPayload, Value name) {
        if (!isRecorded()) {
            return;
        }
        turnFullPage();
        ownTape().putIdleTime();
        if (!isNull(name)) {
            recordNamed(Entry.NAMED_EVENT, name, sentPayload);
        } else if (isNull(sentPayload)) {
            ownTape().putEntry(Sort.EVENT, eventId);
        } else {
            ownTape().putEntry(Sort.EVENT_WITH_PAYLOAD, eventId);
            recordValue(sentPayload, 0);
        }
    }

    /** An event that the game sends during a call from a chart. */
    private void recordSent(int eventId, Value sentPayload, Value name) {
        if (isRecorded()) {
            recordMove();
            recordNamed(Entry.SENT, nameOf(eventId, name), sentPayload);
        }
    }

    private void recordNamed(int entry, Value name, Value sentPayload) {
        ownTape().putEntry(Sort.ENTRY, entry);
        ownTape().page.addText(textOf(name));
        recordValue(sentPayload, 0);
    }

    /** A seed, or an object that has been destroyed. */
    private void recordSetting(int entry, Value value) {
        if (isRecorded() && !ownTape().isBroken) {
            ownTape().putEntry(Sort.ENTRY, entry);
            recordValue(value, 0);
        }
    }

    /** Returns where the tick begins on the page. */
    private int beginRecordedTick(long microseconds) {
        turnFullPage();
        Tape own = ownTape();
        int mark = own.page.size();
        own.age += microseconds;
        own.idle += microseconds;
        own.hasMoved = false;
        own.putEntry(Sort.ENTRY, Entry.TICK);
        own.page.addCount(own.idle);
        return mark;
    }

    /** A tick that has changed nothing leaves only its time behind, whatever its guards have asked. */
    private void endRecordedTick(int mark) {
        if (ownTape().hasMoved || hasStopped()) {
            ownTape().idle = 0;
        } else {
            ownTape().rewind(mark);
        }
    }

    /** Only an NPC's first start is replayed. After any other there is a snapshot. */
    private void recordStart() {
        if (isRecorded() && ownTape().fullAt == 0) {
            recordHead(Entry.START);
        } else {
            recordStop();
        }
    }

    private void recordStop() {
        if (isRecorded() && !ownTape().isBroken) {
            ownTape().putIdleTime();
            ownTape().putEntry(Sort.ENTRY, Entry.STOP);
            ownTape().isBroken = true;
        }
    }

    private void recordResumption() {
        if (isRecorded() && ownTape().isBroken && isSettled()) {
            recordHead(Entry.RESUME);
        }
    }

    private void turnFullPage() {
        if (ownTape().page.size() >= ownTape().fullAt) {
            recordHead(Entry.TURN);
        }
    }

    /** All that a replay needs in order to begin here. */
    @Apart
    private void recordHead(int entry) {
        Tape own = ownTape();
        own.putIdleTime();
        boolean isFull = own.page.size() >= own.fullAt;
        if (isFull) {
            own.turn();
        }
        own.forgetAll();
        own.isBroken = false;
        own.putEntry(Sort.ENTRY, entry);
        own.page.addCount(own.age);
        recordChanges();
        if (isFull) {
            own.fullAt = own.page.size() + PAGE_BYTES;
        }
    }

    /** What is not as at the last check. Each list ends with a 0. */
    private void recordChanges() {
        Tape own = ownTape();
        recordParameters();
        for (int index = 0; index < tables.slotCount; index++) {
            if (index == own.knownSlots.size()) {
                own.knownSlots.add(0);
            }
            if (slot(index) != own.knownSlots.at(index)) {
                own.knownSlots.set(index, slot(index));
                own.page.addCount(index + 1);
                own.page.addCount(slot(index));
            }
        }
        own.page.add(0);
        for (int index = 0; index < tables.variableCount; index++) {
            recordIfChanged(own.knownVariables, index, variableAt(index));
        }
        own.page.add(0);
        recordTimers();
        own.checkedSize = own.page.size();
    }

    private void recordParameters() {
        ownTape().nextParameter = 0;
        noteParameters(true);
        ownTape().page.add(0);
    }

    private void recordIfChanged(Ints known, int item, Value value) {
        int mark = ownTape().page.size();
        ownTape().objectsDigest = 0;
        ownTape().page.addCount(item + 1);
        recordValue(value, 0);
        ownTape().rewindIfKnown(mark, known, item);
    }

    private void recordTimers() {
        Bytes page = ownTape().page;
        page.addCount(timers.size());
        for (int place = 0; place < timers.size(); place++) {
            Timer timer = timers.at(place);
            page.addCount(timer.instance);
            page.addCount(timer.message.eventId);
            page.addCount(timer.left - uncountedTime());
            recordValue(timer.message.name, 0);
            recordValue(timer.id, 0);
            recordValue(timer.message.payload, 0);
        }
    }
}
