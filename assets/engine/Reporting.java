class Reporting {
    /** The record begins now, on the tape that the NPC has just been given. */
    void beginRecord(int id, long age) {
        ownTape().id = id;
        ownTape().age = age;
        if (isSettled()) {
            mode = restingMode();
        }
        recordResumption();
    }

    /** Stands for all that the numbers in a record mean. */
    long chartsKey() {
        return tables.legendKey;
    }

    void putCharts(Bytes frames) {
        Bytes content = new Bytes();
        for (int piece = 0; piece < tables.legendPieces; piece++) {
            content.addText(tables.legend[piece]);
        }
        frames.addFrame(News.CHARTS, tables.legendKey, content, 0);
    }

    /** Says which NPC the pages that follow are of, and whether they are older than the connection. */
    void putName(Bytes frames, String name, boolean isPast) {
        Bytes content = new Bytes();
        content.addCount(tables.legendKey);
        content.addCount(mask);
        content.addText(name);
        content.add(isPast ? 1 : 0);
        frames.addFrame(News.NPC, ownTape().id, content, 0);
    }

    /** What has happened since the last time. About once a second, and if it is `isLast`, that ends with a check. */
    void putNews(Bytes frames, boolean isLast) {
        if (isStepping()) {
            return;
        }
        Tape own = ownTape();
        if (hasStopped()) {
            recordStop();
        }
        boolean isDue = own.age >= own.checkAt && own.page.size() != own.checkedSize;
        if (!own.isBroken && (isDue || isLast)) {
            own.checkAt = own.age + checkInterval();
            own.putIdleTime();
            own.putEntry(Sort.ENTRY, Entry.CHECK);
            recordChanges();
        }
        own.putNews(frames);
    }

    /** In microseconds. The id keeps a crowd's checks from all falling into one frame. */
    private int checkInterval() {
        return 750000 + (ownTape().id % 50) * 10000;
    }

    void forgetWhatWasSent() {
        ownTape().sent = -1;
    }

    /** Both pages, for a bug report. That may be written in the middle of a step, as an exception passes. */
    void putPast(Bytes frames) {
        long sent = ownTape().sent;
        forgetWhatWasSent();
        putNews(frames, true);
        ownTape().putNews(frames);
        ownTape().sent = sent;
    }

    /** Adds to the body of an `Idle` frame. */
    void putIdle(Bytes content) {
        if (ownTape().idle > 0 && isSettled()) {
            content.addCount(ownTape().id);
            content.addCount(ownTape().age);
        }
    }

    /** The game, or Sheaf, has changed a parameter. In a step, the next check finds that. */
    void noteNewParameters() {
        if (isTraced() && !isStepping()) {
            noteIdleTime();
            noteParameters(false);
        }
        if (isRecorded() && isSettled()) {
            turnFullPage();
            ownTape().putEntry(Sort.ENTRY, Entry.PARAMETERS);
            recordParameters();
        }
    }

    /** An order's texts and values are packed as a save's are. One that makes no sense is passed over. */
    void obey(int order, Bytes content) {
        if (order == Order.RESTART && mode != MODE_NEW) {
            restart();
        }
        if (!isSettled()) {
            return;
        }
        Bits bits = new Bits();
        for (int index = 0; index < content.size(); index++) {
            bits.bytes.add(content.at(index));
        }
        Numbering objects = new Numbering();
        Value name = takeText(bits);
        Value value = takeValue(bits, objects);
        if (order == Order.SNAPSHOT) {
            recordHead(Entry.RESUME);
        } else if (order == Order.SEND && bits.isSound) {
            receiveByName(textOf(name), value);
        } else if (order == Order.ASSIGN) {
            Value instance = takeText(bits);
            Value published = takeText(bits);
            int variable = variableCalled(textOf(instance), textOf(name));
            if (bits.isSound && variable >= 0 && fitsVariable(variable, value)) {
                assignFromOutside(variable, value, eventNamed(textOf(published)));
            }
        }
    }

    private int variableCalled(String instance, String name) {
        int owner = 0;
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE) {
                owner = partPlace(part);
            }
            boolean isNamed = partKind(part) == PART_VARIABLE && isSameText(tables.partNames[2 * part + 1], name);
            if (isNamed && isOn(owner) && isSameText(tables.instanceNames[owner], instance)) {
                return partPlace(part);
            }
        }
        return -1;
    }

    /** The variable's event tells the others of it. If it has none, waiting guards are tried again. */
    private void assignFromOutside(int variable, Value value, int published) {
        note(Word.RESTORE);
        forgetDestroyed();
        turnFullPage();
        ownTape().putIdleTime();
        ownTape().putEntry(Sort.ENTRY, Entry.ASSIGN);
        ownTape().page.addCount(variable);
        recordValue(value, 0);
        setVariable(variable, value);
        step(published >= 0 ? CAUSE_EVENT : CAUSE_TICK, published >= 0 ? published : 0, value, NULL);
        noteSnapshot();
    }
}
