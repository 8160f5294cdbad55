class Chance {
    private static final double TWO_TO_THE_32 = 4294967296.0;

    /** Starts the NPC's random numbers afresh. NPCs with one seed draw the same numbers, and the first seed is 0. */
    public void setSeed(int seed) {
        if (tables.seedVariable >= 0 && !isStepping()) {
            if (isRecorded() && isSettled()) {
                turnFullPage();
            }
            setNumber(tables.seedVariable, seed < 0 ? seed + TWO_TO_THE_32 : seed + 0.0);
            noteSeed();
            recordSetting(Entry.SEED, variableAt(tables.seedVariable));
        }
    }

    /** SplitMix32. */
    protected double nextRandom() {
        recordMove();
        double last = numberOf(variableAt(tables.seedVariable));
        long state = lowBits((long) ((last >= 0 && last < TWO_TO_THE_32 ? last : 0.0) + 2654435769.0));
        setNumber(tables.seedVariable, (double) state);
        long mixed = lowBits((state ^ (state >> 16)) * 569420461);
        mixed = lowBits((mixed ^ (mixed >> 15)) * 1935289751);
        return (double) (mixed ^ (mixed >> 15)) / TWO_TO_THE_32;
    }

    private static long lowBits(long number) {
        return number % (long) TWO_TO_THE_32;
    }

    private void noteSeed() {
        if (tables.seedVariable >= 0 && isTraced()) {
            tracer().line(Word.SEED, variableAt(tables.seedVariable));
        }
    }
}
