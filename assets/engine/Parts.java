class Parts {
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

    /** All by name, so that it can be restored after a patch. */
    @Reads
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
            bits.bytes.set(4 + index, (int) ((sum >> (8 * index)) & 255));
        }
    }

    @Reads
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

    @Reads
    private void putShared(Bits bits, Numbering objects, int variable) {
        if (variable >= 0) {
            putValue(bits, objects, variableAt(variable));
        } else {
            putValue(bits, objects, NULL);
        }
    }

    @Reads
    private boolean hasActiveState(int owner) {
        for (int part = owner + 1; isPartOfSame(part); part++) {
            if (partKind(part) == PART_STATE && isHeld(part)) {
                return true;
            }
        }
        return false;
    }

    @Reads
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

    @Reads
    private void putNamedTimer(Bits bits, Numbering objects, int place) {
        Timer timer = timers.at(place);
        int owner = 0;
        while (partKind(owner) != PART_INSTANCE || partPlace(owner) != timer.instance) {
            owner++;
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
    @Reads
    private void putKeyAt(Bits bits, int owner, int kind, int place) {
        for (int part = owner + 1; isPartOfSame(part); part++) {
            if (partKind(part) == kind && partPlace(part) == place) {
                putText(bits, tables.partKeys[part]);
                return;
            }
        }
        putText(bits, "");
    }

    @Reads
    private int partKind(int part) {
        return tables.parts[4 * part];
    }

    /** A slot, a variable, an instance, an event or an address. */
    @Reads
    private int partPlace(int part) {
        return tables.parts[4 * part + 1];
    }

    @Reads
    private boolean isPartOfSame(int part) {
        return part < tables.partCount && partKind(part) != PART_INSTANCE;
    }

    @Reads
    private boolean isHeld(int part) {
        return covers(part, slot(partPlace(part)));
    }

    /** Whether a slot with this number holds the part's state, or one inside it. */
    @Reads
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
}
