class Restoring {
    /** What a save holds, in the numbers that the NPC has now. */
    static class Restored {
        Ints numbers;
        Pool<Held> values;
        Pool<Timer> pending;
        /** For each part, the digit 1 if the save has it, and else 0. */
        Ints found;
    }

    protected boolean wasSaved(int part) {
        return unitAt(textOf(work().savedParts), part) == '1';
    }

    protected boolean hasRaised() {
        return raisedCount() > 0;
    }

    protected boolean hasTimer(int instance, int eventId) {
        for (int place = 0; place < timers.size(); place++) {
            if (timers.at(place).instance == instance && timers.at(place).message.eventId == eventId) {
                return true;
            }
        }
        return false;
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
        int unit = (int) bits.take(8);
        while (unit != 0 && bits.isSound) {
            units.add(unit);
            unit = (int) bits.take(8);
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
            int kind = (int) bits.take(3);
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
}
