class Saving {
    /** False unless the NPC is settled, and the game's objects that it holds have numbers. */
    @Reads
    private boolean saveCompactTo(Bits bits, Numbering objects) {
        bits.put(compactMark(), 32);
        bits.put(0, 32);
        int entry = 0;
        for (int index = 0; index < tables.slotCount; index++) {
            int choices = tables.layout[entry + 2];
            int choice = choices;
            while (choice > 0 && tables.layout[entry + 2 + choice] != slot(index)) {
                choice--;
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
    @Reads
    private long compactMark() {
        long fingerprint = tables.fingerprint;
        return (long) TWO_TO_THE_32 - 1 - fingerprint;
    }

    /** From just after its head. */
    private boolean restoreCompact(Bits bits, Numbering objects) {
        Ints numbers = new Ints();
        takeSlots(bits, numbers);
        Pool<Timer> pending = new Pool<Timer>();
        while (bits.require(pending.size() <= MAX_TIMERS) && bits.take(1) == 1) {
            takeTimer(bits, objects, pending.add());
        }
        Pool<Held> values = new Pool<Held>();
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
        note(Word.RESTORE);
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
            int choice = (int) bits.take(widthOf(choices));
            boolean isInUse = choice > 0;
            boolean fitsOwner = owner == 0 || isInUse == (numbers.at(owner - 1) == tables.layout[entry + 1]);
            boolean isValid = bits.require(choice <= choices && fitsOwner);
            numbers.add(isValid && isInUse ? tables.layout[entry + 2 + choice] : 0);
            entry += 3 + choices;
        }
    }

    private void takeTimer(Bits bits, Numbering objects, Timer timer) {
        timer.left = bits.take(64);
        timer.instance = (int) bits.take(16);
        timer.message.eventId = (int) bits.take(16);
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
        int kind = (int) bits.take(3);
        if (bits.require(kind <= KIND_RECORD && depth <= Limit.NESTING) && kind >= KIND_LIST) {
            Value made = kind == KIND_LIST ? newList() : newRecord();
            int count = (int) bits.take(16);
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
                text.add((int) bits.take(8));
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
}
