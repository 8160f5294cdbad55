class Tape {
    /** An NPC's recent past: all that the game has told and answered it. Each page begins with a snapshot. */
    static class Tape {
        Bytes page;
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
        Bytes earlier;
        /** How many bytes came before this page, and how many Sheaf has. Less than 0 if it has none. */
        long before;
        long sent = -1;
        /** The age at which the next check is due, and the page's size after the last. */
        long checkAt;
        int checkedSize;
        /** What the last check found. A value stands here as a digest. */
        Ints knownSlots;
        Ints knownVariables;
        Ints knownParameters;
        int nextParameter;
        /** The objects that have been named, and where the last name was written. */
        Ints objects;
        int namedAt;
        /** Of the objects in the value that is being written. Their places do not tell them apart, being used again. */
        long objectsDigest;

        void putEntry(int sort, int number) {
            page.addCount(Limit.SORTS * number + sort);
        }

        void putIdleTime() {
            if (idle > 0 && idle == lastIdle) {
                putEntry(Sort.ENTRY, Entry.IDLE_AGAIN);
            } else if (idle > 0) {
                putEntry(Sort.ENTRY, Entry.IDLE);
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
            if (known.at(item) == (int) digest) {
                rewind(mark);
            }
            known.set(item, (int) digest);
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
                frames.addFrame(News.MORE_OF_PAGE, id, source, (int) (sent - first));
            } else {
                frames.addFrame(sent == first ? News.PAGE : News.PAGE_AFTER_GAP, id, source, 0);
            }
            sent = first + source.size();
        }
    }
}
