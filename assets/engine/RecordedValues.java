class RecordedValues {
    private void recordValue(Value value, int depth) {
        Bytes page = ownTape().page;
        int kind = kindOf(value);
        if (kind == KIND_BOOLEAN) {
            page.add(numberOf(value) > 0 ? Mark.TRUE : Mark.FALSE);
        } else if (kind == KIND_NUMBER) {
            recordNumber(numberOf(value));
        } else if (kind == KIND_TEXT) {
            page.add(Mark.TEXT);
            page.addText(textOf(value));
        } else if (kind == KIND_OBJECT) {
            recordObject(value);
        } else if (kind == KIND_NULL || depth > Limit.NESTING) {
            page.add(Mark.NULL);
        } else if (kind == KIND_LIST || !recordPoint(value)) {
            page.add(kind == KIND_LIST ? Mark.LIST : Mark.RECORD);
            page.addCount(countOf(value));
            for (int place = 0; place < countOf(value); place++) {
                recordValue(itemOf(value, place), depth + 1);
            }
        }
    }

    /** No digit is lost, and a zero keeps its sign. */
    private void recordNumber(double number) {
        Bytes page = ownTape().page;
        boolean isSmall = number >= 0 && number < 256 - Limit.FIRST_SMALL_NUMBER && mathFloor(number) == number;
        if (isSmall && (number > 0 || bitsOf(number) == 0)) {
            page.add(Limit.FIRST_SMALL_NUMBER + (int) number);
        } else if (fitsSingle(number)) {
            page.add(Mark.SINGLE);
            page.addSingle(number);
        } else {
            page.add(Mark.DOUBLE);
            page.addDouble(number);
        }
    }

    /** Writes nothing unless the record is just `x`, `y` and perhaps `z`, as an engine's vector gives them. */
    @Apart
    private boolean recordPoint(Value value) {
        int count = countOf(value);
        if (count != 4 && count != 6) {
            return false;
        }
        Bytes page = ownTape().page;
        int mark = page.size();
        page.add(count == 4 ? Mark.FLAT_POINT : Mark.POINT);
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
                own.page.add(Mark.KNOWN_OBJECT);
                own.page.add(place);
                return;
            }
        }
        if (own.objects.size() == Limit.OBJECT_PLACES) {
            own.objects.clear();
        }
        own.page.add(Mark.NEW_OBJECT);
        own.page.add(own.objects.size());
        own.page.addCount(identity);
        own.page.addText(labelOf(value));
        own.objects.add(identity);
        own.namedAt = own.page.size();
    }
}
