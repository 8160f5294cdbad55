package sheaf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Supplier;

/** The queues, timers and saving of an NPC. The generated class adds the charts. */
public abstract class Engine extends Operators {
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
    private static final int MAX_ROUNDS = 1000;
    /** The event that stands for every name that no chart knows. */
    private static final int STRANGER = 1;
    private static final int MAX_TIMERS = 255;
    private static final double TWO_TO_THE_32 = 4294967296.0;
    private static final int PAGE_BYTES = 16384;
    /** Begins a save that names its parts. */
    private static final int NAMED_SAVE = 1179011923;
    private static final int PART_INSTANCE = 0;
    private static final int PART_STATE = 1;
    private static final int PART_RECORD = 2;
    private static final int PART_MARK = 3;
    private static final int PART_VARIABLE = 4;
    private static final int PART_HIDDEN_VARIABLE = 5;
    private static final int PART_EVENT = 6;
    private static final int PART_SUB_CHART = 7;
    /** How many bytes stand before those that the checksum is of. */
    private static final int HEAD_BYTES = 8;
    private static final ThreadLocal<ArrayDeque<Frame>> SPARE_FRAMES = ThreadLocal.withInitial(ArrayDeque::new);

    protected final Value[] variables;

    private final Tables tables;
    private final int mask;
    /** Holds a payload on its way in, so that sending allocates nothing. */
    private final Value incoming = new Value();
    private Frame frame;
    private Trace trace;
    private Tape tape;
    private byte mode = MODE_NEW;
    private boolean isTimerSet;
    /** In the order in which they fire. */
    private final Pool<Timer> timers = new Pool<>(Timer::new);
    /** A tick counts this down alone, so that it need not fetch the timers from memory. */
    private long untilFirstTimer;

    protected Engine(Tables tables, int mask) {
        this.tables = tables;
        this.mask = mask;
        variables = new Value[tables.variableCount];
        Arrays.setAll(variables, index -> new Value());
    }

    /** Enters the initial states. This, sending and ticking return false once the NPC has stopped. */
    public final boolean start() {
        if (mode == MODE_NEW) {
            note("start");
            recordStart();
            step(CAUSE_START, 0, NULL, NULL);
            recordResumption();
        }
        return !hasStopped();
    }

    /** After a stop, a runaway or an exception from a module, the NPC stays so until it is restored or restarted. */
    public final boolean hasStopped() {
        return mode == MODE_STOPPED;
    }

    public final boolean isSettled() {
        return mode == MODE_READY || mode == MODE_WATCHED;
    }

    /** Whether a state is active, by its number. Of a population's states that share a constant, only the first is. */
    public final boolean shows(int state) {
        return isActiveAt(state) && !isLaterAlike(state);
    }

    /** Lets time pass: timers that come due fire, and then waiting guards are tried again. */
    public final boolean tick(double seconds) {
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

    /** Ends the run of an activity that has this ticket. It does nothing for one that has ended or been cancelled. */
    public final boolean finish(double ticket, boolean hasSucceeded) {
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
    public final boolean awaits(double ticket) {
        for (int activity = 0; activity < tables.activityCount; activity++) {
            if (isWholeWithin(variableAt(tables.activities[4 * activity]), ticket, ticket) && isRunning(activity)) {
                return true;
            }
        }
        return false;
    }

    /** Starts the NPC's random numbers afresh. NPCs with one seed draw the same numbers, and the first seed is 0. */
    public final void setSeed(int seed) {
        if (tables.seedVariable >= 0 && !isStepping()) {
            if (isRecorded() && isSettled()) {
                turnFullPage();
            }
            setNumber(tables.seedVariable, seed < 0 ? seed + TWO_TO_THE_32 : seed + 0.0);
            noteSeed();
            recordSetting(11 /* Seed */, variableAt(tables.seedVariable));
        }
    }

    /** Leaves every state, with its exit actions, and drops the timers. Nobody hears what those actions send. */
    public final boolean stop() {
        if (!isSettled()) {
            return false;
        }
        note("restore");
        recordStop();
        step(CAUSE_STOP, 0, NULL, NULL);
        return true;
    }

    /** Stops it, and starts it as if it were new. Its random numbers go on. False during a call from a chart. */
    public final boolean restart() {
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

    public final boolean send(int event) {
        return ignores(event) || receive(event, NULL, NULL);
    }

    /** Delivers the event and all that follows from it. During a call from a chart, it only queues the event. */
    public final boolean send(int event, Object payload) {
        boolean isRunning = ignores(event) || receive(event, incoming.set(payload), NULL);
        incoming.set(NULL);
        return isRunning;
    }

    /** The same, by name. A chart that hears "door" hears "door.open" too. */
    public final boolean send(String name, Object payload) {
        boolean isRunning = receiveByName(name, incoming.set(payload));
        incoming.set(NULL);
        return isRunning;
    }

    /** A state is active while one inside it is. */
    public final boolean isActive(int state) {
        return isActiveAt(state);
    }

    public final boolean isOn(int instance) {
        return Arrays.binarySearch(tables.switchedOff[mask], instance) < 0;
    }

    /** It may be given between any two frames, and a replay begins there. Null ends the tracing. */
    public final void setTrace(Trace newTrace) {
        trace = newTrace;
        traceHasChanged();
    }

    /** Call it after changing the parameters, so that a trace and Sheaf know from when the new values count. */
    public final void parametersHaveChanged() {
        noteNewParameters();
    }

    public final byte[] save() {
        return save(null);
    }

    public final byte[] save(SavedObjects objects) {
        return save(objects, null);
    }

    /**
     * Bytes that can be restored after a patch too. None if it cannot be saved, and the report then says why.
     * {@code objects} may be null while the charts hold none of the game's, and {@code report} always.
     */
    public final byte[] save(SavedObjects objects, Collection<String> report) {
        Bits bits = new Bits();
        return reported(saveNamed(bits, new Numbering(objects)), bits, report) ? bits.bytes.toBytes() : new byte[0];
    }

    /** Few bytes, for rolling back. Only the same charts can restore them. */
    public final byte[] saveCompact(SavedObjects objects, Collection<String> report) {
        Bits bits = new Bits();
        return reported(saveCompactTo(bits, new Numbering(objects)), bits, report) ? bits.bytes.toBytes() : new byte[0];
    }

    public final byte[] saveCompact() {
        return saveCompact(null, null);
    }

    public final boolean restore(byte[] saved) {
        return restore(saved, null);
    }

    public final boolean restore(byte[] saved, SavedObjects objects) {
        return restore(saved, objects, null);
    }

    /**
     * Takes the place of {@link #start}. The report gets what a patch has changed, or why it refuses and changes
     * nothing.
     */
    public final boolean restore(byte[] saved, SavedObjects objects, Collection<String> report) {
        Bits bits = new Bits();
        bits.bytes.addBytes(saved);
        return reported(restoreAny(bits, new Numbering(objects)), bits, report);
    }

    /** "Brain.fleeing, Legs.running". */
    public final String activeStates() {
        Ints text = new Ints();
        listActiveStates(text);
        return new String(text.toBytes(), StandardCharsets.UTF_8);
    }

    protected abstract int slot(int index);

    protected abstract void setSlot(int index, int number);

    protected abstract int heardNow();

    protected abstract boolean needsTick();

    protected abstract void startCharts();

    protected abstract void deliver(int delivered);

    protected abstract void deliverTimer(int instance);

    /** Those of these instances that rest on a guard try it again. */
    protected abstract void poll(int first, int end);

    protected abstract void noteParameters(boolean isForTape);

    protected abstract void resumeCharts(boolean isPatched);

    protected abstract void stopCharts();

    protected abstract boolean fitsVariable(int variable, Value value);

    protected final boolean isTraced() {
        return trace != null;
    }

    protected final boolean isRecorded() {
        return tape != null;
    }

    final void setRecording(int id) {
        tape = new Tape();
        beginRecord(id, 0);
    }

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
        frames.addFrame(2 /* Charts */, tables.legendKey, content, 0);
    }

    /** Says which NPC the pages that follow are of, and whether they are older than the connection. */
    void putName(Bytes frames, String name, boolean isPast) {
        Bytes content = new Bytes();
        content.addCount(tables.legendKey);
        content.addCount(mask);
        content.addText(name);
        content.add(isPast ? 1 : 0);
        frames.addFrame(3 /* Npc */, ownTape().id, content, 0);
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
            own.putEntry(4 /* Entry */, 3 /* Check */);
            recordChanges();
        }
        own.putNews(frames);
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
            ownTape().putEntry(4 /* Entry */, 4 /* Parameters */);
            recordParameters();
        }
    }

    /** An order's texts and values are packed as a save's are. One that makes no sense is passed over. */
    void obey(int order, Bytes content) {
        if (order == 73 /* Restart */ && mode != MODE_NEW) {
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
        if (order == 70 /* Snapshot */) {
            recordHead(2 /* Resume */);
        } else if (order == 68 /* Send */ && bits.isSound) {
            receiveByName(textOf(name), value);
        } else if (order == 69 /* Assign */) {
            Value instance = takeText(bits);
            Value published = takeText(bits);
            int variable = variableCalled(textOf(instance), textOf(name));
            if (bits.isSound && variable >= 0 && fitsVariable(variable, value)) {
                assignFromOutside(variable, value, eventNamed(textOf(published)));
            }
        }
    }

    protected final boolean isActiveAt(int state) {
        int number = slot(tables.states[4 * state + 1]);
        if (number >= tables.states[4 * state + 2] && number <= tables.states[4 * state + 3]) {
            return true;
        }
        int next = nextAlike(state);
        return next != 0 && isActiveAt(next);
    }

    /** Whether the event is sure to change nothing. Asking spares a processor the jumps that it would guess wrongly. */
    protected final boolean ignores(int eventId) {
        return ((heardNow() >> (eventId & 31)) & 1) == 0 && mode == MODE_READY;
    }

    /** During a call from a chart, it only queues the event. */
    protected final boolean receive(int eventId, Value sentPayload, Value name) {
        if (isStepping() && !hasStopped()) {
            noteEvent("sent", eventId, sentPayload, name);
            recordSent(eventId, sentPayload, name);
            work().ai.items.add().fill(eventId, sentPayload, name);
            return true;
        }
        if (!isSettled()) {
            return false;
        }
        noteIdleTime();
        forgetDestroyed();
        noteEvent("send", eventId, sentPayload, name);
        recordEvent(eventId, sentPayload, name);
        step(CAUSE_EVENT, eventId, sentPayload, name);
        return !hasStopped();
    }

    protected final boolean mayGoOn(int round) {
        if (round == MAX_ROUNDS) {
            work().raised.clear();
            work().letters.clear();
            mode = MODE_STOPPED;
        }
        return round < MAX_ROUNDS;
    }

    protected final Value payload() {
        return isOnRaised() ? work().current.payload : shownPayload();
    }

    protected final int currentEvent() {
        return isOnRaised() ? work().current.eventId : shownEvent();
    }

    protected final Value eventName() {
        return nameOf(currentEvent(), currentName());
    }

    protected final void broadcast(int eventId, Value sentPayload) {
        compose(work().ai.items.add(), eventId, sentPayload);
    }

    protected final void broadcastThroughGame(int eventId, Value sentPayload) {
        compose(work().game.items.add(), eventId, sentPayload);
    }

    protected final void raise(int eventId, Value sentPayload) {
        compose(work().raised.items.add(), eventId, sentPayload);
    }

    /** The event of a computed name, which the next send takes. */
    protected final int named(Value name) {
        if (eventNamed(textOf(name)) < 0) {
            work().computedName.set(name);
        }
        return nearestEvent(textOf(name));
    }

    /** Whether the last operation went wrong. If so, it raises the chart's error event, unless that is 0. */
    protected final boolean failed(int errorEvent) {
        if (!takeFailure()) {
            return false;
        }
        if (errorEvent != 0) {
            raise(errorEvent, NULL);
        }
        return true;
    }

    /** The same, for a condition that must hold. */
    protected final boolean failedUnless(boolean condition, int errorEvent) {
        if (!condition && errorEvent != 0) {
            raise(errorEvent, NULL);
        }
        return !condition;
    }

    protected final void beginLaps() {
        work().laps = 0;
    }

    protected final boolean mayLap() {
        work().laps += 1;
        return work().laps <= 10000;
    }

    protected final void writeLog(int instance, String label, Value value) {
        logLine(tables.instanceNames[instance], label, value);
    }

    protected final boolean nextRaised() {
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

    protected final void endTurn() {
        if (hasWork()) {
            work().isOnRaised = false;
        }
    }

    /** The NPC's age in microseconds, less a number. */
    protected final double timeSince(Value moment) {
        return numberOf(variableAt(tables.clockVariable)) - numberOf(moment);
    }

    protected final void setTimer(int instance, int eventId, Value sentPayload, double microseconds, Value id) {
        if (timers.size() == MAX_TIMERS) {
            work().computedName.set(NULL);
            mode = MODE_STOPPED;
            return;
        }
        countDown();
        long left = (long)microseconds;
        int place = 0;
        while (place < timers.size() && timers.at(place).left <= left) {
            place += 1;
        }
        noteChangeOfTimers();
        Timer timer = timers.insert(place);
        timer.left = left;
        timer.instance = instance;
        timer.id.set(id);
        compose(timer.message, eventId, sentPayload);
        watchFirstTimer();
    }

    protected final void cancel(int instance, Value id) {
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

    /** Gives the next send an address, or 0, and the rest of its `_event`. They go with its name, in a list. */
    protected final int labelled(int eventId, int number, Value given) {
        Value label = newList();
        addItem(label, work().computedName);
        addItem(label, ofCount(number));
        addItem(label, given);
        work().computedName.set(label);
        return eventId;
    }

    protected final int address() {
        return addressIn(currentName());
    }

    protected final Value details() {
        return isList(currentName()) ? itemOf(currentName(), 2) : NULL;
    }

    protected final void sendLetter(int eventId, Value sentPayload) {
        compose(work().letters.items.add(), eventId, sentPayload);
    }

    /** Whether the timer that has fired is for a sub-chart, or from one. If so, it joins the letters. */
    protected final boolean becomesLetter() {
        if (address() == 0) {
            return false;
        }
        work().letters.items.add().fill(shownEvent(), shownPayload(), shownName());
        show(0, NULL, NULL);
        return true;
    }

    protected final boolean nextLetter() {
        if (!hasWork() || !work().letters.popInto(work().current)) {
            return false;
        }
        work().isOnRaised = true;
        return true;
    }

    protected final int raisedCount() {
        return work().raised.items.size();
    }

    protected final void dropRaised(int kept) {
        while (raisedCount() > kept) {
            work().raised.items.removeAt(raisedCount() - 1);
        }
    }

    protected final void dropLetters(int firstAddress, int lastAddress) {
        Queue letters = work().letters;
        for (int place = letters.items.size() - 1; place >= letters.next; place--) {
            int number = addressIn(letters.items.at(place).name);
            if (number >= firstAddress && number <= lastAddress) {
                letters.items.removeAt(place);
            }
        }
    }

    protected final void dropTimers(int instance, int firstAddress, int lastAddress) {
        countDown();
        for (int place = timers.size() - 1; place >= 0; place--) {
            int number = addressIn(timers.at(place).message.name);
            if (timers.at(place).instance == instance && number >= firstAddress && number <= lastAddress) {
                removeTimer(place);
            }
        }
        watchFirstTimer();
    }

    /** The variable after the ticket's holds an outcome that the chart has not yet heard. */
    protected final void nextTicket(int variable, double first) {
        setNumber(variable, isNull(variableAt(variable)) ? first : numberOf(variableAt(variable)) + 1.0);
        setVariable(variable + 1, NULL);
    }

    /** SplitMix32. */
    protected final double nextRandom() {
        recordMove();
        double last = numberOf(variableAt(tables.seedVariable));
        long state = lowBits((long)((last >= 0 && last < TWO_TO_THE_32 ? last : 0.0) + 2654435769.0));
        setNumber(tables.seedVariable, (double)state);
        long mixed = lowBits((state ^ (state >> 16)) * 569420461);
        mixed = lowBits((mixed ^ (mixed >> 15)) * 1935289751);
        return (double)(mixed ^ (mixed >> 15)) / TWO_TO_THE_32;
    }

    protected final void beginSelection() {
        work().selected.clear();
        work().tried.clear();
    }

    protected final int endSelection() {
        return work().selected.size();
    }

    protected final int selected(int index) {
        return work().selected.at(index).transition;
    }

    protected final boolean wasTried(int state) {
        Ints tried = work().tried;
        for (int index = 0; index < tried.size(); index++) {
            if (tried.at(index) == state) {
                return true;
            }
        }
        tried.add(state);
        return false;
    }

    /** Of two transitions that exit the same state, the one from deeper inside wins, or else the earlier. */
    protected final void enable(int transition, int source, int sourceEnd, int domain, int domainEnd) {
        Pool<Selection> all = work().selected;
        for (int index = 0; index < all.size(); index++) {
            Selection other = all.at(index);
            boolean isDeeper = other.source < source && source < other.sourceEnd;
            if (other.exitsAnyOf(domain, domainEnd) && !isDeeper) {
                return;
            }
        }
        for (int index = all.size() - 1; index >= 0; index--) {
            if (all.at(index).exitsAnyOf(domain, domainEnd)) {
                all.removeAt(index);
            }
        }
        Selection added = all.add();
        added.transition = transition;
        added.source = source;
        added.sourceEnd = sourceEnd;
        added.domain = domain;
        added.domainEnd = domainEnd;
    }

    protected final void noteArgument(Value value) {
        tracer().line("argument", value);
    }

    protected final void noteAnswer(int instance, String question, Value value) {
        tracer().line("answer", tables.instanceNames[instance], question, value);
    }

    protected final void noteParameter(boolean isForTape, int instance, String name, Value value) {
        if (isForTape) {
            recordIfChanged(ownTape().knownParameters, ownTape().nextParameter, value);
            ownTape().nextParameter += 1;
        } else if (isOn(instance)) {
            tracer().line("parameter", tables.instanceNames[instance], name, value);
        }
    }

    /** Notes a member that the game has given of one of its objects. */
    protected final Value read(int instance, String name, Value value) {
        if (isTraced()) {
            tracer().line("member", tables.instanceNames[instance], name, value);
        }
        if (isRecorded()) {
            recordMember(instance, name, value);
        }
        return value;
    }

    /** Notes a result whose last digit may differ between systems. */
    protected final double noted(int instance, String name, double result) {
        if (isTraced()) {
            tracer().line("member", tables.instanceNames[instance], name, result);
        }
        if (isRecorded()) {
            recordMember(instance, name, of(result));
        }
        return result;
    }

    protected final void recordCall(int question) {
        ownTape().putEntry(2 /* Call */, question);
    }

    protected final void recordAnswer(int question, Value value) {
        ownTape().putEntry(3 /* Answer */, question);
        recordValue(value, 0);
    }

    /** Keeps the tick in hand in the record. */
    protected final void recordMove() {
        if (isRecorded()) {
            ownTape().hasMoved = true;
        }
    }

    protected final boolean wasSaved(int part) {
        return unitAt(textOf(work().savedParts), part) == '1';
    }

    protected final boolean hasRaised() {
        return raisedCount() > 0;
    }

    protected final boolean hasTimer(int instance, int eventId) {
        for (int place = 0; place < timers.size(); place++) {
            if (timers.at(place).instance == instance && timers.at(place).message.eventId == eventId) {
                return true;
            }
        }
        return false;
    }

    @Override
    final Value temporary() {
        return frame == null ? new Value() : frame.temporaries.add();
    }

    private boolean isLaterAlike(int state) {
        for (int earlier = 0; earlier < state && tables.hasAlikeStates; earlier++) {
            if (nextAlike(earlier) == state) {
                return true;
            }
        }
        return false;
    }

    /** Such an NPC needs its inputs written down, and may then take the short way too. */
    private boolean isOnlyRecorded() {
        return isRecorded() && mode == MODE_WATCHED && !isTraced();
    }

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
        noteEvent("delivered", message.eventId, message.payload, message.name);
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

    private Value currentName() {
        return isOnRaised() ? work().current.name : shownName();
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

    private static long microsecondsIn(double seconds) {
        return seconds > 0 ? (long)((seconds < 1000000000.0 ? seconds : 1000000000.0) * 1000000.0 + 0.5) : 0;
    }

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

    private void grow(long microseconds) {
        if (tables.clockVariable >= 0) {
            setNumber(tables.clockVariable, timeSince(NULL) + (double)microseconds);
        }
    }

    /** Only the instance that set it hears it. The others get their turn to try their guards again. */
    private void fireFirstTimer() {
        countDown();
        Timer timer = timers.at(0);
        int instance = timer.instance;
        Envelope message = work().delivered;
        message.fill(timer.message.eventId, timer.message.payload, timer.message.name);
        removeTimer(0);
        watchFirstTimer();
        noteEvent("delivered", message.eventId, message.payload, message.name);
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

    private static int addressIn(Value name) {
        return isList(name) ? (int)numberOf(itemOf(name, 1)) : 0;
    }

    private static boolean isLabel(Value name) {
        return countOf(name) == 3 && isWholeWithin(itemOf(name, 1), 0.0, 65535.0);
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

    private static long lowBits(long number) {
        return number % (long)TWO_TO_THE_32;
    }

    private void noteSeed() {
        if (tables.seedVariable >= 0 && isTraced()) {
            tracer().line("seed", variableAt(tables.seedVariable));
        }
    }

    private void traceHasChanged() {
        if (isSettled()) {
            mode = restingMode();
        }
        if (isTraced()) {
            forgetWritten();
            tracer().line("npc", tables.project, tables.maskFingerprints[mask], tables.maskNames[mask]);
            tracer().line("version", ofCount(2));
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
    private void noteSnapshot() {
        if (!isTraced() || !isSettled()) {
            return;
        }
        note("snapshot");
        forgetWritten();
        int owner = 0;
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE) {
                owner = partPlace(part);
            } else if (partKind(part) == PART_RECORD && isHeld(part)) {
                String history = tables.partNames[2 * part];
                tracer().line("remembers", tables.instanceNames[owner], history, tables.partNames[2 * part + 1]);
            }
        }
        if (tables.clockVariable >= 0) {
            tracer().line("clock", variableAt(tables.clockVariable));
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
            note("settled");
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
                tracer().line("holds", tables.instanceNames[owner], role, name, variableAt(partPlace(part)));
            }
        }
        if (tables.seedVariable >= 0 && tracer().hasChanged(tables.seedVariable, variableAt(tables.seedVariable))) {
            tracer().line("dice", variableAt(tables.seedVariable));
        }
    }

    private void noteTimers() {
        tracer().setWritten(tables.slotCount, 0);
        note("timers");
        for (int place = 0; place < timers.size(); place++) {
            Timer timer = timers.at(place);
            String instance = tables.instanceNames[timer.instance];
            Value name = nameOf(timer.message.eventId, timer.message.name);
            tracer().line("timer", instance, name, timer.left - uncountedTime(), timer.id, timer.message.payload);
            if (isList(timer.message.name)) {
                tracer().line("label", itemOf(timer.message.name, 1), itemOf(timer.message.name, 2));
            }
        }
    }

    private void noteDestroyed(Value held) {
        if (isTraced()) {
            tracer().line("gone", held);
        }
        recordSetting(12 /* Destroyed */, held);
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
    private void noteStates() {
        for (int state = 0; state < tables.stateCount; state++) {
            int index = tables.states[4 * state + 1];
            int number = tables.states[4 * state + 2];
            if (slot(index) == number && tracer().written(index) != number) {
                tracer().line("in", tables.instanceNames[tables.states[4 * state]], tables.stateIds[state]);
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
            note(hasStopped() ? "stopped" : "settled");
            tracer().flush();
        }
    }

    private void recordMember(int instance, String name, Value value) {
        ownTape().putEntry(4 /* Entry */, 10 /* Member */);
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
            recordNamed(8 /* NamedEvent */, name, sentPayload);
        } else if (isNull(sentPayload)) {
            ownTape().putEntry(0 /* Event */, eventId);
        } else {
            ownTape().putEntry(1 /* EventWithPayload */, eventId);
            recordValue(sentPayload, 0);
        }
    }

    /** An event that the game sends during a call from a chart. */
    private void recordSent(int eventId, Value sentPayload, Value name) {
        if (isRecorded()) {
            recordMove();
            recordNamed(9 /* Sent */, nameOf(eventId, name), sentPayload);
        }
    }

    private void recordNamed(int entry, Value name, Value sentPayload) {
        ownTape().putEntry(4 /* Entry */, entry);
        ownTape().page.addText(textOf(name));
        recordValue(sentPayload, 0);
    }

    /** A seed, or an object that has been destroyed. */
    private void recordSetting(int entry, Value value) {
        if (isRecorded() && !ownTape().isBroken) {
            ownTape().putEntry(4 /* Entry */, entry);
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
        own.putEntry(4 /* Entry */, 5 /* Tick */);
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
            recordHead(0 /* Start */);
        } else {
            recordStop();
        }
    }

    private void recordStop() {
        if (isRecorded() && !ownTape().isBroken) {
            ownTape().putIdleTime();
            ownTape().putEntry(4 /* Entry */, 14 /* Stop */);
            ownTape().isBroken = true;
        }
    }

    private void recordResumption() {
        if (isRecorded() && ownTape().isBroken && isSettled()) {
            recordHead(2 /* Resume */);
        }
    }

    private void turnFullPage() {
        if (ownTape().page.size() >= ownTape().fullAt) {
            recordHead(1 /* Turn */);
        }
    }

    /** All that a replay needs in order to begin here. */
    private void recordHead(int entry) {
        Tape own = ownTape();
        own.putIdleTime();
        boolean isFull = own.page.size() >= own.fullAt;
        if (isFull) {
            own.turn();
        }
        own.forgetAll();
        own.isBroken = false;
        own.putEntry(4 /* Entry */, entry);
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

    private void recordValue(Value value, int depth) {
        Bytes page = ownTape().page;
        int kind = kindOf(value);
        if (kind == KIND_BOOLEAN) {
            page.add(numberOf(value) > 0 ? 2 /* True */ : 1 /* False */);
        } else if (kind == KIND_NUMBER) {
            recordNumber(numberOf(value));
        } else if (kind == KIND_TEXT) {
            page.add(5 /* Text */);
            page.addText(textOf(value));
        } else if (kind == KIND_OBJECT) {
            recordObject(value);
        } else if (kind == KIND_NULL || depth > 16) {
            page.add(0 /* Null */);
        } else if (kind == KIND_LIST || !recordPoint(value)) {
            page.add(kind == KIND_LIST ? 6 /* List */ : 7 /* Record */);
            page.addCount(countOf(value));
            for (int place = 0; place < countOf(value); place++) {
                recordValue(itemOf(value, place), depth + 1);
            }
        }
    }

    /** No digit is lost, and a zero keeps its sign. */
    private void recordNumber(double number) {
        Bytes page = ownTape().page;
        boolean isSmall = number >= 0 && number < 256 - 32 && mathFloor(number) == number;
        if (isSmall && (number > 0 || bitsOf(number) == 0)) {
            page.add(32 + (int)number);
        } else if (fitsSingle(number)) {
            page.add(3 /* Single */);
            page.addSingle(number);
        } else {
            page.add(4 /* Double */);
            page.addDouble(number);
        }
    }

    /** Writes nothing unless the record is just `x`, `y` and perhaps `z`, as an engine's vector gives them. */
    private boolean recordPoint(Value value) {
        int count = countOf(value);
        if (count != 4 && count != 6) {
            return false;
        }
        Bytes page = ownTape().page;
        int mark = page.size();
        page.add(count == 4 ? 8 /* FlatPoint */ : 9 /* Point */);
        for (int axis = 0; 2 * axis < count; axis++) {
            String name = textOf(itemOf(value, 2 * axis));
            boolean isAxis = lengthOf(name) == 1 && unitAt(name, 0) == 'x' + axis;
            boolean isNumber = isNumeric(itemOf(value, 2 * axis + 1));
            double along = isNumber ? numberOf(itemOf(value, 2 * axis + 1)) : 0;
            if (!isAxis || !isNumber || !fitsSingle(along)) {
                page.cut(mark);
                return false;
            }
            page.addSingle(along);
        }
        return true;
    }

    private void recordObject(Value value) {
        Tape own = ownTape();
        int identity = identityOf(value);
        own.objectsDigest = (own.objectsDigest * 31 + identity) % 2147483629;
        for (int place = 0; place < own.objects.size(); place++) {
            if (own.objects.at(place) == identity) {
                own.page.add(11 /* KnownObject */);
                own.page.add(place);
                return;
            }
        }
        if (own.objects.size() == 64) {
            own.objects.clear();
        }
        own.page.add(10 /* NewObject */);
        own.page.add(own.objects.size());
        own.page.addCount(identity);
        own.page.addText(labelOf(value));
        own.objects.add(identity);
        own.namedAt = own.page.size();
    }

    /** In microseconds. The id keeps a crowd's checks from all falling into one frame. */
    private int checkInterval() {
        return 750000 + ownTape().id % 50 * 10000;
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
        note("restore");
        forgetDestroyed();
        turnFullPage();
        ownTape().putIdleTime();
        ownTape().putEntry(4 /* Entry */, 13 /* Assign */);
        ownTape().page.addCount(variable);
        recordValue(value, 0);
        setVariable(variable, value);
        step(published >= 0 ? CAUSE_EVENT : CAUSE_TICK, published >= 0 ? published : 0, value, NULL);
        noteSnapshot();
    }

    /** False unless the NPC is settled, and the game's objects that it holds have numbers. */
    private boolean saveCompactTo(Bits bits, Numbering objects) {
        bits.put(compactMark(), 32);
        bits.put(0, 32);
        int entry = 0;
        for (int index = 0; index < tables.slotCount; index++) {
            int choices = tables.layout[entry + 2];
            int choice = choices;
            while (choice > 0 && tables.layout[entry + 2 + choice] != slot(index)) {
                choice -= 1;
            }
            bits.put(choice, widthOf(choices));
            entry += 3 + choices;
        }
        for (int place = 0; place < timers.size(); place++) {
            Timer timer = timers.at(place);
            bits.put(1, 1);
            bits.put(timer.left - uncountedTime(), 64);
            bits.put(timer.instance, 16);
            bits.put(timer.message.eventId, 16);
            putValue(bits, objects, timer.message.payload);
            putValue(bits, objects, timer.message.name);
            putValue(bits, objects, timer.id);
        }
        bits.put(0, 1);
        for (int index = 0; index < tables.variableCount; index++) {
            putValue(bits, objects, variableAt(index));
        }
        putChecksum(bits);
        return isFitToSave(bits);
    }

    /** Begins a compact save. One from the first release begins with the fingerprint itself, and has no checksum. */
    private long compactMark() {
        long fingerprint = tables.fingerprint;
        return (long)TWO_TO_THE_32 - 1 - fingerprint;
    }

    /** From just after its head. */
    private boolean restoreCompact(Bits bits, Numbering objects) {
        Ints numbers = new Ints();
        takeSlots(bits, numbers);
        Pool<Timer> pending = new Pool<>(Timer::new);
        while (bits.require(pending.size() <= MAX_TIMERS) && bits.take(1) == 1) {
            takeTimer(bits, objects, pending.add());
        }
        Pool<Held> values = new Pool<>(Held::new);
        for (int index = 0; index < tables.variableCount; index++) {
            values.add().value.set(takeValue(bits, objects));
        }
        if (!bits.require(bits.isAtEnd())) {
            return false;
        }
        adopt(numbers, values, pending);
        return true;
    }

    private void adopt(Ints numbers, Pool<Held> values, Pool<Timer> pending) {
        note("restore");
        recordStop();
        for (int index = 0; index < tables.slotCount; index++) {
            setSlot(index, numbers.at(index));
        }
        for (int index = 0; index < tables.variableCount; index++) {
            setVariable(index, values.at(index).value);
        }
        if (tables.hasTimers) {
            timers.swap(pending);
        }
        watchFirstTimer();
        mode = restingMode();
    }

    /** A region's slot must be in use just when its parallel state is active. */
    private void takeSlots(Bits bits, Ints numbers) {
        int entry = 0;
        for (int index = 0; index < tables.slotCount; index++) {
            int owner = tables.layout[entry];
            int choices = tables.layout[entry + 2];
            int choice = (int)bits.take(widthOf(choices));
            boolean isInUse = choice > 0;
            boolean fitsOwner = owner == 0 || isInUse == (numbers.at(owner - 1) == tables.layout[entry + 1]);
            boolean isValid = bits.require(choice <= choices && fitsOwner);
            numbers.add(isValid && isInUse ? tables.layout[entry + 2 + choice] : 0);
            entry += 3 + choices;
        }
    }

    private void takeTimer(Bits bits, Numbering objects, Timer timer) {
        timer.left = bits.take(64);
        timer.instance = (int)bits.take(16);
        timer.message.eventId = (int)bits.take(16);
        timer.message.payload.set(takeValue(bits, objects));
        timer.message.name.set(takeValue(bits, objects));
        timer.id.set(takeValue(bits, objects));
        bits.require(tables.hasTimers && timer.left >= 0 && timer.instance < tables.instanceCount);
        bits.require(timer.message.eventId < tables.eventCount);
        bits.require(!isList(timer.message.name) || isLabel(timer.message.name));
    }

    private static void putValue(Bits bits, Numbering objects, Value value) {
        int kind = kindOf(value);
        if (bits.isSound && kind == KIND_OBJECT && !objects.isGiven()) {
            remark(bits, "A chart holds one of the game's objects, and nothing was given to number those.");
        } else if (bits.isSound && !isWithinLimits(value)) {
            remark(bits, "A chart holds a value that is past the limits on size.");
        }
        if (!bits.require((kind != KIND_OBJECT || objects.isGiven()) && isWithinLimits(value))) {
            return;
        }
        bits.put(kind, 3);
        if (kind == KIND_BOOLEAN) {
            bits.put(numberOf(value) > 0 ? 1 : 0, 1);
        } else if (kind == KIND_NUMBER) {
            bits.put(bitsOf(numberOf(value)), 64);
        } else if (kind == KIND_OBJECT) {
            bits.put(objects.idOf(value), 64);
        } else if (kind == KIND_TEXT) {
            Ints text = new Ints();
            addUtf8(text, textOf(value));
            bits.put(text.size(), 32);
            for (int index = 0; index < text.size(); index++) {
                bits.put(text.at(index), 8);
            }
        } else if (isCompound(value)) {
            bits.put(countOf(value), 16);
            for (int place = 0; place < countOf(value); place++) {
                putValue(bits, objects, itemOf(value, place));
            }
        }
    }

    private Value takeValue(Bits bits, Numbering objects) {
        return takeValueAt(bits, objects, 0);
    }

    private Value takeValueAt(Bits bits, Numbering objects, int depth) {
        int kind = (int)bits.take(3);
        if (bits.require(kind <= KIND_RECORD && depth <= 16) && kind >= KIND_LIST) {
            Value made = kind == KIND_LIST ? newList() : newRecord();
            int count = (int)bits.take(16);
            for (int place = 0; place < count && bits.isSound; place++) {
                addItem(made, takeValueAt(bits, objects, depth + 1));
                bits.require(kind == KIND_LIST || (count % 2 == 0 && (place % 2 == 1 || isText(itemOf(made, place)))));
            }
            return bits.require(isWithinLimits(made)) ? made : NULL;
        }
        if (kind == KIND_BOOLEAN) {
            return of(bits.take(1) == 1);
        }
        if (kind == KIND_NUMBER) {
            return of(numberWithBits(bits.take(64)));
        }
        if (kind == KIND_TEXT) {
            long length = bits.take(32);
            Ints text = new Ints();
            while (text.size() < length && bits.isSound) {
                text.add((int)bits.take(8));
            }
            return textOfUtf8(text);
        }
        if (kind == KIND_OBJECT) {
            long id = bits.take(64);
            if (bits.isSound && objects.isGiven()) {
                return objects.withId(id);
            }
        }
        return NULL;
    }

    private static int widthOf(int largest) {
        return largest == 0 ? 0 : 1 + widthOf(largest / 2);
    }

    /** All by name, so that it can be restored after a patch. */
    private boolean saveNamed(Bits bits, Numbering objects) {
        bits.put(NAMED_SAVE, 32);
        bits.put(0, 32);
        bits.put(tables.partsDigest, 32);
        putText(bits, tables.savedAs);
        putShared(bits, objects, tables.clockVariable);
        putShared(bits, objects, tables.seedVariable);
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE && hasActiveState(part)) {
                bits.put(1, 1);
                putInstance(bits, objects, part);
            }
        }
        bits.put(0, 1);
        for (int place = 0; place < timers.size(); place++) {
            bits.put(1, 1);
            putNamedTimer(bits, objects, place);
        }
        bits.put(0, 1);
        putChecksum(bits);
        return isFitToSave(bits);
    }

    private static void putChecksum(Bits bits) {
        long sum = checksumOf(bits);
        for (int index = 0; index < 4; index++) {
            bits.bytes.set(4 + index, (int)((sum >> (8 * index)) & 255));
        }
    }

    private boolean isFitToSave(Bits bits) {
        if (mode == MODE_NEW) {
            remark(bits, "The NPC has not started.");
        } else if (hasStopped()) {
            remark(bits, "The NPC has stopped.");
        } else if (!isSettled()) {
            remark(bits, "The NPC is in the middle of a step. Save it between frames.");
        }
        return bits.require(isSettled());
    }

    private void putShared(Bits bits, Numbering objects, int variable) {
        if (variable >= 0) {
            putValue(bits, objects, variableAt(variable));
        } else {
            putValue(bits, objects, NULL);
        }
    }

    private boolean hasActiveState(int owner) {
        for (int part = owner + 1; isPartOfSame(part); part++) {
            if (partKind(part) == PART_STATE && isHeld(part)) {
                return true;
            }
        }
        return false;
    }

    private void putInstance(Bits bits, Numbering objects, int owner) {
        putText(bits, tables.partKeys[owner]);
        putText(bits, tables.instanceNames[partPlace(owner)]);
        for (int part = owner + 1; isPartOfSame(part); part++) {
            boolean isVariable = partKind(part) == PART_VARIABLE || partKind(part) == PART_HIDDEN_VARIABLE;
            if (isVariable || (partKind(part) <= PART_MARK && isHeld(part))) {
                bits.put(1, 1);
                bits.put(partKind(part), 3);
                putText(bits, tables.partKeys[part]);
            }
            if (isVariable && bits.isSound) {
                putValue(bits, objects, variableAt(partPlace(part)));
                if (!bits.isSound) {
                    String instance = tables.instanceNames[partPlace(owner)];
                    remarkOn(bits, instance, "the variable", tables.partKeys[part], "cannot be saved.");
                }
            }
        }
        bits.put(0, 1);
    }

    private void putNamedTimer(Bits bits, Numbering objects, int place) {
        Timer timer = timers.at(place);
        int owner = 0;
        while (partKind(owner) != PART_INSTANCE || partPlace(owner) != timer.instance) {
            owner += 1;
        }
        putText(bits, tables.partKeys[owner]);
        putKeyAt(bits, owner, PART_EVENT, timer.message.eventId);
        putText(bits, tables.eventNames[timer.message.eventId]);
        int number = addressIn(timer.message.name);
        putKeyAt(bits, owner, PART_SUB_CHART, number == 0 ? 0 : number - (number - 1) % 4);
        bits.put(timer.left - uncountedTime(), 64);
        boolean wasSound = bits.isSound;
        putValue(bits, objects, timer.message.payload);
        putValue(bits, objects, timer.message.name);
        putValue(bits, objects, timer.id);
        if (wasSound && !bits.isSound) {
            String instance = tables.instanceNames[timer.instance];
            remarkOn(bits, instance, "the timer", tables.eventNames[timer.message.eventId], "cannot be saved.");
        }
    }

    /** An empty text where the instance has no such part. */
    private void putKeyAt(Bits bits, int owner, int kind, int place) {
        for (int part = owner + 1; isPartOfSame(part); part++) {
            if (partKind(part) == kind && partPlace(part) == place) {
                putText(bits, tables.partKeys[part]);
                return;
            }
        }
        putText(bits, "");
    }

    private int partKind(int part) {
        return tables.parts[4 * part];
    }

    /** A slot, a variable, an instance, an event or an address. */
    private int partPlace(int part) {
        return tables.parts[4 * part + 1];
    }

    private boolean isPartOfSame(int part) {
        return part < tables.partCount && partKind(part) != PART_INSTANCE;
    }

    private boolean isHeld(int part) {
        return covers(part, slot(partPlace(part)));
    }

    /** Whether a slot with this number holds the part's state, or one inside it. */
    private boolean covers(int part, int number) {
        return number >= tables.parts[4 * part + 2] && number <= tables.parts[4 * part + 3];
    }

    private static void putText(Bits bits, String text) {
        Ints units = new Ints();
        addUtf8(units, text);
        for (int index = 0; index < units.size(); index++) {
            bits.put(units.at(index), 8);
        }
        bits.put(0, 8);
    }

    /** FNV-1a, which any change to one byte alters. */
    private static long checksumOf(Bits bits) {
        long sum = 1;
        for (int index = HEAD_BYTES; index < bits.bytes.size(); index++) {
            sum = lowBits((sum ^ bits.bytes.at(index)) * 16777619);
        }
        return sum;
    }

    private static void remark(Bits bits, String sentence) {
        addUtf8(bits.remarks, sentence);
        bits.remarks.add(10);
    }

    /** "Guard: the state `top` is gone." */
    private static void remarkOn(Bits bits, String instance, String noun, String name, String ending) {
        addUtf8(bits.remarks, instance);
        addUtf8(bits.remarks, ": ");
        addUtf8(bits.remarks, noun);
        addUtf8(bits.remarks, " `");
        addUtf8(bits.remarks, name);
        addUtf8(bits.remarks, "` ");
        remark(bits, ending);
    }

    /** Nothing changes until all has been read. */
    private boolean restoreAny(Bits bits, Numbering objects) {
        if (isStepping()) {
            remark(bits, "The NPC is in the middle of a step. Restore it between frames.");
            return false;
        }
        long first = bits.take(32);
        boolean isRestored = false;
        if (first == NAMED_SAVE) {
            bits.require(bits.take(32) == checksumOf(bits));
            boolean isPatched = bits.take(32) != tables.partsDigest;
            Value project = takeText(bits);
            if (bits.isSound && isPatched && !isSameText(textOf(project), tables.savedAs)) {
                addUtf8(bits.remarks, "This is a save of another project: ");
                remark(bits, textOf(project));
                return false;
            }
            isRestored = bits.isSound && restoreNamed(bits, objects, isPatched);
        } else if (first == compactMark()) {
            isRestored = bits.require(bits.take(32) == checksumOf(bits)) && restoreCompact(bits, objects);
        } else if (first == tables.fingerprint) {
            isRestored = restoreCompact(bits, objects);
        } else {
            remark(bits, "This is no save of an NPC, or a compact one of other charts.");
            return false;
        }
        if (!isRestored) {
            bits.remarks.clear();
            remark(bits, "The save is damaged.");
        } else {
            noteSnapshot();
            recordResumption();
        }
        return isRestored;
    }

    private boolean restoreNamed(Bits bits, Numbering objects, boolean isPatched) {
        Restored restored = new Restored();
        makeBlank(restored);
        takeShared(bits, objects, restored, tables.clockVariable);
        takeShared(bits, objects, restored, tables.seedVariable);
        while (bits.take(1) == 1) {
            takeInstance(bits, objects, restored, isPatched);
        }
        while (bits.require(restored.pending.size() <= MAX_TIMERS) && bits.take(1) == 1) {
            takeNamedTimer(bits, objects, restored);
        }
        if (!bits.require(bits.isAtEnd())) {
            return false;
        }
        joinRegions(restored.numbers);
        boolean hasNew = remarkOnWhatIsNew(bits, restored);
        adopt(restored.numbers, restored.values, restored.pending);
        if (isPatched || hasNew || tables.activityCount > 0) {
            step(CAUSE_RESUME, isPatched ? 1 : 0, textOfUtf8(restored.found), NULL);
        }
        return true;
    }

    private void makeBlank(Restored restored) {
        for (int index = 0; index < tables.slotCount; index++) {
            restored.numbers.add(0);
        }
        for (int index = 0; index < tables.variableCount; index++) {
            restored.values.add().value.set(NULL);
        }
        for (int part = 0; part < tables.partCount; part++) {
            restored.found.add('0');
        }
    }

    private void takeShared(Bits bits, Numbering objects, Restored restored, int variable) {
        Value value = takeValue(bits, objects);
        if (variable >= 0 && isNumeric(value)) {
            restored.values.at(variable).value.set(value);
        }
    }

    private Value takeText(Bits bits) {
        Ints units = new Ints();
        int unit = (int)bits.take(8);
        while (unit != 0 && bits.isSound) {
            units.add(unit);
            unit = (int)bits.take(8);
        }
        return textOfUtf8(units);
    }

    /** Less than 0 if it is gone or switched off. */
    private int ownerCalled(String id) {
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE && isOn(partPlace(part)) && isSameText(tables.partKeys[part], id)) {
                return part;
            }
        }
        return -1;
    }

    private int partCalled(int owner, int kind, String key) {
        for (int part = owner + 1; owner >= 0 && isPartOfSame(part); part++) {
            if (partKind(part) == kind && isSameText(tables.partKeys[part], key)) {
                return part;
            }
        }
        return -1;
    }

    private void takeInstance(Bits bits, Numbering objects, Restored restored, boolean isPatched) {
        Value id = takeText(bits);
        Value name = takeText(bits);
        int owner = ownerCalled(textOf(id));
        if (owner < 0) {
            addUtf8(bits.remarks, textOf(name));
            remark(bits, " is gone, or switched off.");
        } else {
            restored.found.set(owner, '1');
        }
        while (bits.take(1) == 1) {
            int kind = (int)bits.take(3);
            Value key = takeText(bits);
            int part = partCalled(owner, kind, textOf(key));
            boolean isKept = part >= 0;
            if (kind == PART_VARIABLE || kind == PART_HIDDEN_VARIABLE) {
                Value value = takeValue(bits, objects);
                isKept = isKept && (!isPatched || fitsVariable(partPlace(part), value));
                if (isKept) {
                    restored.values.at(partPlace(part)).value.set(value);
                }
            } else if (isKept && kind <= PART_RECORD && !covers(part, restored.numbers.at(partPlace(part)))) {
                restored.numbers.set(partPlace(part), tables.parts[4 * part + 2]);
            }
            if (isKept) {
                restored.found.set(part, '1');
            } else if (owner >= 0 && part < 0 && (kind == PART_STATE || kind == PART_VARIABLE)) {
                String noun = kind == PART_STATE ? "the state" : "the variable";
                remarkOn(bits, tables.instanceNames[partPlace(owner)], noun, textOf(key), "is gone.");
            }
        }
    }

    private void takeNamedTimer(Bits bits, Numbering objects, Restored restored) {
        Value id = takeText(bits);
        Value eventKey = takeText(bits);
        Value spelled = takeText(bits);
        Value chartKey = takeText(bits);
        Timer timer = restored.pending.add();
        timer.left = bits.take(64);
        timer.message.payload.set(takeValue(bits, objects));
        timer.message.name.set(takeValue(bits, objects));
        timer.id.set(takeValue(bits, objects));
        bits.require(timer.left >= 0 && (!isList(timer.message.name) || isLabel(timer.message.name)));
        int owner = ownerCalled(textOf(id));
        int eventPart = partCalled(owner, PART_EVENT, textOf(eventKey));
        int chartPart = partCalled(owner, PART_SUB_CHART, textOf(chartKey));
        boolean isComputed = tables.hasTimers && lengthOf(textOf(eventKey)) == 0;
        int number = bits.isSound ? addressIn(timer.message.name) : 0;
        if (owner < 0 || (eventPart < 0 && !isComputed) || (chartPart < 0 && number > 0)) {
            if (owner >= 0) {
                remarkOn(bits, tables.instanceNames[partPlace(owner)], "the timer", textOf(spelled), "is gone.");
            }
            restored.pending.removeAt(restored.pending.size() - 1);
            return;
        }
        timer.instance = partPlace(owner);
        timer.message.eventId = eventPart >= 0 ? partPlace(eventPart) : nearestEvent(textOf(spelled));
        if (number > 0) {
            Value label = newList();
            addItem(label, itemOf(timer.message.name, 0));
            addItem(label, ofCount(partPlace(chartPart) + (number - 1) % 4));
            addItem(label, itemOf(timer.message.name, 2));
            timer.message.name.set(label);
        }
    }

    /** A state that now lies in a region makes its parallel state active, and a region of any other is left. */
    private void joinRegions(Ints numbers) {
        Ints entries = new Ints();
        int entry = 0;
        for (int index = 0; index < tables.slotCount; index++) {
            entries.add(entry);
            entry += 3 + tables.layout[entry + 2];
        }
        for (int index = tables.slotCount - 1; index >= 0; index--) {
            int owner = tables.layout[entries.at(index)];
            if (owner > 0 && numbers.at(index) != 0) {
                numbers.set(owner - 1, tables.layout[entries.at(index) + 1]);
            }
        }
        for (int index = 0; index < tables.slotCount; index++) {
            int owner = tables.layout[entries.at(index)];
            if (owner > 0 && numbers.at(owner - 1) != tables.layout[entries.at(index) + 1]) {
                numbers.set(index, 0);
            }
        }
    }

    /** Returns whether some instance is new. */
    private boolean remarkOnWhatIsNew(Bits bits, Restored restored) {
        boolean hasNew = false;
        int owner = 0;
        for (int part = 0; part < tables.partCount; part++) {
            if (partKind(part) == PART_INSTANCE) {
                owner = part;
            }
            String instance = tables.instanceNames[partPlace(owner)];
            boolean isFound = restored.found.at(part) == '1';
            if (part == owner && !isFound && isOn(partPlace(part)) && isPartOfSame(part + 1)) {
                addUtf8(bits.remarks, instance);
                remark(bits, " starts afresh.");
                hasNew = true;
            } else if (partKind(part) == PART_VARIABLE && !isFound && restored.found.at(owner) == '1') {
                remarkOn(bits, instance, "the variable", tables.partKeys[part], "starts afresh.");
            } else if (partKind(part) == PART_STATE && isFound && !covers(part, restored.numbers.at(partPlace(part)))) {
                remarkOn(bits, instance, "the state", tables.partKeys[part], "is no longer active.");
            }
        }
        return hasNew;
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

    /** An exception from a module leaves the step unfinished, which stops the NPC. */
    private void step(int cause, int eventId, Value payload, Value name) {
        boolean hasEnded = false;
        Frame spare = SPARE_FRAMES.get().pollLast();
        frame = spare == null ? new Frame() : spare;
        mode = MODE_BUSY;
        try {
            runStep(cause, eventId, payload, name);
            hasEnded = true;
        } finally {
            show(0, NULL, NULL);
            frame.scratch.clear();
            SPARE_FRAMES.get().addLast(frame);
            frame = null;
            if (!hasEnded) {
                mode = MODE_STOPPED;
            }
            if (!hasEnded && trace != null) {
                trace.flush();
            }
        }
        if (tables.makesCompounds && ownHeap().isUntidy()) {
            sweep();
        }
        endStep();
    }

    private static boolean reported(boolean outcome, Bits bits, Collection<String> report) {
        if (report != null) {
            new String(bits.remarks.toBytes(), StandardCharsets.UTF_8).lines().forEach(report::add);
        }
        return outcome;
    }

    /** No object of Java's says that it has been destroyed. */
    private void forgetDestroyed() {}

    private void sweep() {
        for (Value value : variables) {
            ChartHeap.hold(value);
        }
        for (int place = 0; place < timers.size(); place++) {
            ChartHeap.hold(timers.at(place).message.payload);
            ChartHeap.hold(timers.at(place).message.name);
            ChartHeap.hold(timers.at(place).id);
        }
        ownHeap().sweep();
    }

    private void show(int eventId, Value payload, Value name) {
        frame.event = eventId;
        frame.payload = payload;
        frame.name = name;
        frame.temporaries.clear();
    }

    private int shownEvent() {
        return frame.event;
    }

    private Value shownPayload() {
        return frame.payload;
    }

    private Value shownName() {
        return frame.name;
    }

    private boolean isStepping() {
        return frame != null;
    }

    private boolean hasWork() {
        return frame != null;
    }

    private Scratch work() {
        return frame.scratch;
    }

    private Trace tracer() {
        return trace;
    }

    private Tape ownTape() {
        return tape;
    }

    private static boolean fitsSingle(double number) {
        return (float) number == number;
    }

    private static int identityOf(Value held) {
        return held.object().hashCode() & Integer.MAX_VALUE;
    }

    private static String labelOf(Value held) {
        return String.valueOf(held.<Object>object().toString());
    }

    private Value variableAt(int index) {
        return variables[index];
    }

    private void setVariable(int index, Value value) {
        variables[index].set(value);
    }

    private int nextAlike(int state) {
        return state < tables.nextAlike.length ? tables.nextAlike[state] : 0;
    }

    private int eventNamed(String name) {
        return tables.events.getOrDefault(name, -1);
    }

    private void setNumber(int index, double number) {
        variables[index].set(number);
    }

    private static void logLine(String instance, String label, Value value) {
        ChartLog.write(instance, label, value);
    }

    private static long bitsOf(double number) {
        return Double.doubleToLongBits(number);
    }

    private static double numberWithBits(long bits) {
        return Double.longBitsToDouble(bits);
    }

    private static void addUtf8(Ints bytes, String text) {
        bytes.addBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private Value textOfUtf8(Ints bytes) {
        return of(new String(bytes.toBytes(), StandardCharsets.UTF_8));
    }

    private static final class Envelope {
        int eventId;
        final Value payload = new Value();
        /** A name that no chart spells out, or null. The event is then the nearest that hears it. Or else a label. */
        final Value name = new Value();

        void fill(int newEvent, Value newPayload, Value newName) {
            eventId = newEvent;
            payload.set(newPayload);
            name.set(newName);
        }
    }

    private static final class Queue {
        final Pool<Envelope> items = new Pool<>(Envelope::new);
        int next;

        boolean popInto(Envelope wanted) {
            if (next == items.size()) {
                return false;
            }
            Envelope first = items.at(next);
            wanted.fill(first.eventId, first.payload, first.name);
            first.payload.set(NULL);
            next += 1;
            if (next == items.size()) {
                clear();
            }
            return true;
        }

        void clear() {
            items.clear();
            next = 0;
        }
    }

    private static final class Timer {
        /** In microseconds. */
        long left;
        int instance;
        final Envelope message = new Envelope();
        final Value id = new Value();
    }

    /** A transition, with the states inside its source and those that it exits, as ranges. */
    private static final class Selection {
        int transition;
        int source;
        int sourceEnd;
        int domain;
        int domainEnd;

        boolean exitsAnyOf(int first, int end) {
            return first < domainEnd && domain < end;
        }
    }

    /** What a step needs while it lasts. NPCs borrow it from their thread, so that none has queues of its own. */
    private static final class Scratch {
        final Queue ai = new Queue();
        final Queue game = new Queue();
        final Queue raised = new Queue();
        final Queue letters = new Queue();
        final Envelope delivered = new Envelope();
        /** The raised event that is being handled. */
        final Envelope current = new Envelope();
        boolean isOnRaised;
        int laps;
        final Value computedName = new Value();
        /** After a restore: for each part, the digit 1 if the save had it. */
        final Value savedParts = new Value();
        final Pool<Selection> selected = new Pool<>(Selection::new);
        final Ints tried = new Ints();

        void clear() {
            ai.clear();
            game.clear();
            raised.clear();
            letters.clear();
            delivered.payload.set(NULL);
            current.payload.set(NULL);
            isOnRaised = false;
        }
    }

    private static final class Held {
        final Value value = new Value();
    }

    /** Numbers of any width, packed with the lowest bit first. */
    private static final class Bits {
        final Ints bytes = new Ints();
        /** Sentences for the game, each ended by a line feed, in UTF-8. */
        final Ints remarks = new Ints();
        int count;
        boolean isSound = true;

        void put(long number, int width) {
            int done = 0;
            while (done < width) {
                int used = count % 8;
                int piece = width - done < 8 - used ? width - done : 8 - used;
                int part = (int)((number >> done) & ((1 << piece) - 1));
                if (used == 0) {
                    bytes.add(part);
                } else {
                    bytes.set(count / 8, bytes.at(count / 8) | (part << used));
                }
                count += piece;
                done += piece;
            }
        }

        long take(int width) {
            long number = 0;
            int done = 0;
            while (done < width && require(count / 8 < bytes.size())) {
                int used = count % 8;
                int piece = width - done < 8 - used ? width - done : 8 - used;
                long part = (bytes.at(count / 8) >> used) & ((1 << piece) - 1);
                number = number | (part << done);
                count += piece;
                done += piece;
            }
            return number;
        }

        /** Returns whether all has been as it should so far. */
        boolean require(boolean condition) {
            isSound = isSound && condition;
            return isSound;
        }

        boolean isAtEnd() {
            return (count + 7) / 8 == bytes.size();
        }
    }

    /** An NPC's recent past: all that the game has told and answered it. Each page begins with a snapshot. */
    private static final class Tape {
        final Bytes page = new Bytes();
        /** The size at which the page is turned. */
        int fullAt;
        /** The microseconds in which nothing has happened. They are written only when something does. */
        long idle;
        long lastIdle;
        /** The microseconds since the record began. */
        long age;
        /** The tick in hand has changed something. */
        boolean hasMoved;
        /** What is written now counts for nothing, until the next snapshot. */
        boolean isBroken = true;
        int id;
        final Bytes earlier = new Bytes();
        /** How many bytes came before this page, and how many Sheaf has. Less than 0 if it has none. */
        long before;
        long sent = -1;
        /** The age at which the next check is due, and the page's size after the last. */
        long checkAt;
        int checkedSize;
        /** What the last check found. A value stands here as a digest. */
        final Ints knownSlots = new Ints();
        final Ints knownVariables = new Ints();
        final Ints knownParameters = new Ints();
        int nextParameter;
        /** The objects that have been named, and where the last name was written. */
        final Ints objects = new Ints();
        int namedAt;
        /** Of the objects in the value that is being written. Their places do not tell them apart, being used again. */
        long objectsDigest;

        void putEntry(int sort, int number) {
            page.addCount(8 * number + sort);
        }

        void putIdleTime() {
            if (idle > 0 && idle == lastIdle) {
                putEntry(4 /* Entry */, 7 /* IdleAgain */);
            } else if (idle > 0) {
                putEntry(4 /* Entry */, 6 /* Idle */);
                page.addCount(idle);
                lastIdle = idle;
            }
            idle = 0;
        }

        void turn() {
            before += page.size();
            earlier.swap(page);
            page.cut(0);
        }

        void forgetAll() {
            knownSlots.clear();
            knownVariables.clear();
            knownParameters.clear();
            objects.clear();
            lastIdle = 0;
        }

        /** Takes back what has been written since the page had this size. */
        void rewind(int mark) {
            page.cut(mark);
            if (namedAt > mark) {
                objects.clear();
                namedAt = 0;
            }
        }

        /** Takes it back only if it is what was written for the item the last time. */
        void rewindIfKnown(int mark, Ints known, int item) {
            long digest = objectsDigest + 1;
            for (int index = mark; index < page.size(); index++) {
                digest = (digest * 16777619 + page.at(index)) % 2147483629;
            }
            while (known.size() <= item) {
                known.add(-1);
            }
            if (known.at(item) == (int)digest) {
                rewind(mark);
            }
            known.set(item, (int)digest);
        }

        /** The frames with what Sheaf does not have yet. */
        void putNews(Bytes frames) {
            putUnsent(frames, earlier, before - earlier.size());
            putUnsent(frames, page, before);
        }

        void putUnsent(Bytes frames, Bytes source, long first) {
            if (source.size() == 0 || sent >= first + source.size()) {
                return;
            }
            if (sent > first) {
                frames.addFrame(6 /* MoreOfPage */, id, source, (int)(sent - first));
            } else {
                frames.addFrame(sent == first ? 4 /* Page */ : 5 /* PageAfterGap */, id, source, 0);
            }
            sent = first + source.size();
        }
    }

    /** What a save holds, in the numbers that the NPC has now. */
    private static final class Restored {
        final Ints numbers = new Ints();
        final Pool<Held> values = new Pool<>(Held::new);
        final Pool<Timer> pending = new Pool<>(Timer::new);
        /** For each part, the digit 1 if the save has it, and else 0. */
        final Ints found = new Ints();
    }

    /** The event in hand, and the rest that a step needs. */
    private static final class Frame {
        final Scratch scratch = new Scratch();
        final Pool<Value> temporaries = new Pool<>(Value::new);
        int event;
        Value payload = NULL;
        Value name = NULL;
    }

    private static final class Numbering {
        private final SavedObjects objects;

        Numbering() {
            this(null);
        }

        Numbering(SavedObjects objects) {
            this.objects = objects;
        }

        boolean isGiven() {
            return objects != null;
        }

        long idOf(Value held) {
            return objects.idOf(held.object());
        }

        Value withId(long id) {
            return new Value().set(objects.withId(id));
        }
    }

    /** A list that keeps the records which it has held, and hands them out again. */
    private static final class Pool<T> {
        private final Supplier<T> maker;
        private ArrayList<T> records = new ArrayList<>();
        private int count;

        Pool(Supplier<T> maker) {
            this.maker = maker;
        }

        int size() {
            return count;
        }

        boolean isEmpty() {
            return count == 0;
        }

        T at(int index) {
            return records.get(index);
        }

        void clear() {
            count = 0;
        }

        T add() {
            return insert(count);
        }

        T insert(int index) {
            if (count == records.size()) {
                records.add(maker.get());
            }
            T spare = records.get(count);
            for (int moved = count; moved > index; moved--) {
                records.set(moved, records.get(moved - 1));
            }
            records.set(index, spare);
            count++;
            return spare;
        }

        void removeAt(int index) {
            records.add(records.remove(index));
            count--;
        }

        void swap(Pool<T> other) {
            ArrayList<T> ownRecords = records;
            int ownCount = count;
            records = other.records;
            count = other.count;
            other.records = ownRecords;
            other.count = ownCount;
        }
    }

    private static final class Ints {
        private int[] numbers = new int[16];
        private int count;

        int size() {
            return count;
        }

        int at(int index) {
            return numbers[index];
        }

        void set(int index, int number) {
            numbers[index] = number;
        }

        void add(int number) {
            if (count == numbers.length) {
                numbers = Arrays.copyOf(numbers, 2 * count);
            }
            numbers[count++] = number;
        }

        void clear() {
            count = 0;
        }

        void addBytes(byte[] bytes) {
            for (byte unit : bytes) {
                add(Byte.toUnsignedInt(unit));
            }
        }

        byte[] toBytes() {
            byte[] bytes = new byte[count];
            for (int index = 0; index < count; index++) {
                bytes[index] = (byte) numbers[index];
            }
            return bytes;
        }
    }
}
