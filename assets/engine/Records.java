class Records {
    static class Envelope {
        int eventId;
        Value payload;
        /** A name that no chart spells out, or null. The event is then the nearest that hears it. Or else a label. */
        Value name;

        void fill(int newEvent, Value newPayload, Value newName) {
            eventId = newEvent;
            payload.set(newPayload);
            name.set(newName);
        }
    }

    static class Queue {
        Pool<Envelope> items;
        int next;

        boolean popInto(Envelope wanted) {
            if (next == items.size()) {
                return false;
            }
            Envelope first = items.at(next);
            wanted.fill(first.eventId, first.payload, first.name);
            first.payload.set(NULL);
            next++;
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

    static class Timer {
        /** In microseconds. */
        long left;
        int instance;
        Envelope message;
        Value id;
    }

    /** A transition, with the states inside its source and those that it exits, as ranges. */
    static class Selection {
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
    static class Scratch {
        Queue ai;
        Queue game;
        Queue raised;
        Queue letters;
        Envelope delivered;
        /** The raised event that is being handled. */
        Envelope current;
        boolean isOnRaised;
        int laps;
        Value computedName;
        /** After a restore: for each part, the digit 1 if the save had it. */
        Value savedParts;
        Pool<Selection> selected;
        Ints tried;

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

    static class Held {
        Value value;
    }

    /** Numbers of any width, packed with the lowest bit first. */
    static class Bits {
        Ints bytes;
        /** Sentences for the game, each ended by a line feed, in UTF-8. */
        Ints remarks;
        int count;
        boolean isSound = true;

        void put(long number, int width) {
            int done = 0;
            while (done < width) {
                int used = count % 8;
                int piece = width - done < 8 - used ? width - done : 8 - used;
                int part = (int) ((number >> done) & ((1 << piece) - 1));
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
}
