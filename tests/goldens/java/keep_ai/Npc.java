// Written by Sheaf from the project keep. Exporting again replaces it.
package keep_ai;

import sheaf.Engine;
import sheaf.Tables;
import sheaf.Value;

/** One NPC's charts. */
public final class Npc extends Engine {
    private static final Tables TABLES = new Tables() {
        {
            project = "keep";
            fingerprint = 1760468451L;
            maskFingerprints = new long[] { 1760468451L, 1760468451L, };
            maxDeliveries = 255;
            instanceCount = 2;
            stateCount = 10;
            slotCount = 5;
            variableCount = 2;
            hasTimers = true;
            hearsStrangers = false;
            instanceNames = new String[] {
                "Guard", "Bell",
            };
            nameEvents(new String[] {
                "", "", "alarm", "done.state.legs", "recovered", "seen", "shot", "spent", "stunned", "turn",
            });
            stateIds = new String[] {
                "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "quiet",
            };
            maskNames = new String[] {
                "", "silent",
            };
            switchedOff = new int[][] { {}, {1}, };
            states = new int[] {
                0, 0, 1, 1, 0, 1, 1, 4, 0, 1, 2, 2, 0, 1, 3, 3, 0, 1, 4, 4, 0, 2, 1, 3, 0, 2, 2, 2, 0, 2, 3, 3, 0, 0,
                2, 2, 1, 3, 1, 1,
            };
            layout = new int[] {
                0, 0, 2, 1, 2, 1, 1, 3, 2, 3, 4, 1, 1, 2, 2, 3, 0, 0, 1, 1, 0, 0, 3, 2, 3, 4,
            };
            savedAs = "keep";
            partsDigest = 335838191L;
            legend = new String[] {
                "{\"project\":\"keep\",\"language\":\"java\",\"is_crowd\":false,\"instances\":[[\"Guard\",3956929730],[\"Bell\",3753762455]],\"masks\":[{\"name\":\"\",\"off\":[]},{\"name\":\"silent\",\"off\":[1]}],\"events\":[\"\",\"\",\"alarm\",\"done.state.legs\",\"recovered\",\"seen\",\"shot\",\"spent\",\"stunned\",\"turn\"],\"questions\":[[0,\"walk()\"],[0,\"isBrave()\"],[1,\"volume()\"],[1,\"ring(\\\"dong\\\")\"]],\"parameters\":[[0,\"speed\"]],\"slots\":[{\"instance\":0,\"states\":[\"awake\",\"dazed\"]},{\"instance\":0,\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]},{\"instance\":0,\"states\":[\"arms\",\"ready\",\"shooting\"]},{\"instance\":1,\"states\":[\"quiet\"]},{\"instance\":0,\"history\":\"last\",\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]}],\"variables\":[{\"held\":[0,\"variable\",\"arrows\"]},{\"held\":[0,\"variable\",\"foe\"]}]}",
            };
            legendPieces = 1;
            legendKey = 74829344L;
            nameParts(new String[] {
                "Guard\011awake\011legs\011patrol\011chase\011spent\011arms\011ready\011shooting\011dazed\011last > patrol\011last > chase\011last > spent\011patrol sets turn\011spent ends with \011arrows\011foe\011turn\011Bell\011quiet",
            }, new String[] {
                "\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011\011last\011patrol\011last\011chase\011last\011spent\011\011\011\011\011variable\011arrows\011variable\011foe\011\011\011\011\011\011",
            }, new String[] {
                "0 0 0 0 1 0 1 1 1 1 1 4 1 1 2 2 1 1 3 3 1 1 4 4 1 2 1 3 1 2 2 2 1 2 3 3 1 0 2 2 2 4 2 2 2 4 3 3 2 4 4 4 3 1 2 2 3 1 4 4 4 0 0 0 4 1 0 0 6 9 0 0 0 1 0 0 1 3 1 1",
            });
        }
    };

    private static final int[] HEARING = {
        0, 264, 16, 0, 264, 808, -1, 264, 0, 264, 296, 328, 0, 132,
    };

    private final byte[] active = new byte[5];
    private final Modules modules;
    private Parameters parameters;
    private boolean ownsParameters;

    public Npc(Modules modules, Parameters parameters, Mask mask) {
        super(TABLES, mask.ordinal());
        this.modules = modules;
        this.parameters = parameters;
    }

    /** What the charts read, as a copy that no other NPC shares. */
    public Parameters ownParameters() {
        if (!ownsParameters) {
            parameters = parameters.copy();
            ownsParameters = true;
        }
        return parameters;
    }

    @Override
    protected int slot(int index) {
        return active[index];
    }

    @Override
    protected void setSlot(int index, int number) {
        active[index] = (byte) number;
    }

    @Override
    protected int heardNow() {
        return (((0 | HEARING[0 + active[0]]) | HEARING[3 + active[1]]) | HEARING[8 + active[2]]) | HEARING[12 + active[3]];
    }

    @Override
    protected boolean needsTick() {
        return active[1] == 3 /* chase */;
    }

    @Override
    protected void startCharts() {
        if (isOn(0)) {
            guard_start();
            guard_settle();
        }
        if (isOn(1)) {
            bell_start();
        }
    }

    @Override
    protected void deliver(int delivered) {
        switch (delivered) {
            case Event.ALARM:
            case Event.SPENT:
                bell_andOthersOnAlarm();
                break;
            case Event.DONE_STATE_LEGS:
                guard_onDoneStateLegs();
                guard_settle();
                break;
            case Event.RECOVERED:
                guard_onRecovered();
                guard_settle();
                break;
            case Event.SEEN:
                guard_onSeen();
                guard_settle();
                break;
            case Event.SHOT:
                guard_onShot();
                guard_settle();
                break;
            case Event.STUNNED:
                guard_onStunned();
                guard_settle();
                break;
            case Event.TURN:
                guard_onTurn();
                guard_settle();
                break;
            default:
                poll(0, 2);
                break;
        }
    }

    @Override
    protected void deliverTimer(int instance) {
        switch (instance) {
            case 0:
                switch (currentEvent()) {
                    case Event.TURN:
                        guard_onTurn();
                        break;
                    default:
                        break;
                }
                guard_settle();
                break;
            default:
                break;
        }
    }

    @Override
    protected void poll(int first, int end) {
        if (first <= 0 && 0 < end) {
            guard_settle();
            if (hasStopped()) {
                return;
            }
        }
    }

    @Override
    protected void resumeCharts(boolean isPatched) {
        if (isOn(0)) {
            if (!wasSaved(0)) {
                guard_start();
                guard_settle();
            } else if (isPatched) {
                guard_tidy();
                guard_mend();
                guard_settle();
            }
        }
        if (isOn(1)) {
            if (!wasSaved(18)) {
                bell_start();
            } else if (isPatched) {
                bell_mend();
            }
        }
    }

    @Override
    protected void stopCharts() {
        bell_stop();
        guard_stop();
    }

    @Override
    protected boolean fitsVariable(int variable, Value value) {
        return true;
    }

    @Override
    protected void noteParameters(boolean isForTape) {
        noteParameter(isForTape, 0, "speed", of(parameters.guard.speed));
    }

    /** Guard.scxml, line 20 */
    private boolean guard_eventless() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 3 /* chase */:
                        if (areEqual(JEXL, variables[0 /* arrows */], of(0.0))) {
                            active[1] = 4 /* spent */;
                            raise(Event.DONE_STATE_LEGS, NULL);
                            return true;
                        }
                        break;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
        return false;
    }

    /** Guard.scxml, line 41 */
    private void guard_onDoneStateLegs() {
        switch (active[0]) {
            case 1 /* awake */:
                broadcastThroughGame(Event.SPENT, NULL);
                return;
            default:
                break;
        }
    }

    /** Guard.scxml, line 37 */
    private void guard_onShot() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[2]) {
                    case 3 /* shooting */:
                        active[2] = 2 /* ready */;
                        return;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
    }

    /** Guard.scxml */
    private void guard_settle() {
        for (int round = 0; mayGoOn(round); round++) {
            if (guard_eventless()) {
                recordMove();
                continue;
            }
            if (!nextRaised()) {
                break;
            }
            switch (currentEvent()) {
                case Event.DONE_STATE_LEGS:
                    guard_onDoneStateLegs();
                    break;
                case Event.SHOT:
                    guard_onShot();
                    break;
                default:
                    break;
            }
        }
        endTurn();
    }

    /** Guard.scxml, line 10 */
    private void guard_onEntryPatrol() {
        double v1 = delay(of(1500.0));
        if (failed(0)) {
            return;
        }
        setTimer(0, Event.TURN, NULL, v1, of("turn"));
    }

    /** Guard.scxml, line 7 */
    private void guard_startAwake() {
        active[1] = 2 /* patrol */;
        guard_onEntryPatrol();
        active[2] = 2 /* ready */;
    }

    /** Guard.scxml */
    private void guard_start() {
        variables[0 /* arrows */].set(of(3.0));
        variables[1 /* foe */].set(NULL);
        active[0] = 1 /* awake */;
        guard_startAwake();
    }

    /** Guard.scxml */
    private void guard_tidy() {
        if (!wasSaved(15)) {
            variables[0 /* arrows */].set(of(3.0));
        }
        if (!wasSaved(16)) {
            variables[1 /* foe */].set(NULL);
        }
    }

    /** Guard.scxml */
    private void guard_catchUpInPatrol() {
        double v1 = delay(of(1500.0));
        if (failed(0)) {
            return;
        }
        setTimer(0, Event.TURN, NULL, v1, of("turn"));
    }

    /** Guard.scxml */
    private void guard_mend() {
        if (active[1] == 2 /* patrol */ && !wasSaved(13) && !hasTimer(0, Event.TURN)) {
            guard_catchUpInPatrol();
        }
        if (active[1] == 4 /* spent */ && !wasSaved(14) && !false) {
            raise(Event.DONE_STATE_LEGS, NULL);
        }
        if (active[0] == 0) {
            active[0] = 1 /* awake */;
            guard_startAwake();
        }
        if (active[0] == 1 /* awake */ && active[1] == 0) {
            active[1] = 2 /* patrol */;
            guard_onEntryPatrol();
        }
        if (active[1] == 1 /* legs */) {
            active[1] = 2 /* patrol */;
            guard_onEntryPatrol();
        }
        if (active[0] == 1 /* awake */ && active[2] == 0) {
            active[2] = 2 /* ready */;
        }
        if (active[2] == 1 /* arms */) {
            active[2] = 2 /* ready */;
        }
    }

    /** Guard.scxml, line 24 */
    private void guard_exitInsideArms() {
        switch (active[2]) {
            case 2 /* ready */:
            case 3 /* shooting */:
                active[2] = 1;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml, line 8 */
    private void guard_exitInsideLegs() {
        switch (active[1]) {
            case 2 /* patrol */:
                cancel(0, of("turn"));
                active[1] = 1;
                break;
            case 3 /* chase */:
            case 4 /* spent */:
                active[1] = 1;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml, line 7 */
    private void guard_exitInsideAwake() {
        guard_exitInsideArms();
        active[2] = 0;
        guard_exitInsideLegs();
        active[1] = 0;
    }

    /** Guard.scxml, line 2 */
    private void guard_exitInsideState0() {
        switch (active[0]) {
            case 1 /* awake */:
                guard_exitInsideAwake();
                active[0] = 0;
                break;
            case 2 /* dazed */:
                active[0] = 0;
                break;
            default:
                break;
        }
    }

    /** Guard.scxml */
    private void guard_stop() {
        guard_exitInsideState0();
    }

    /** Guard.scxml, line 9 */
    private void guard_resumeLast() {
        if (active[4] == 0) {
            active[1] = 2 /* patrol */;
            guard_onEntryPatrol();
        } else {
            if (active[4] == 2 /* patrol */) {
                active[1] = 2 /* patrol */;
                guard_onEntryPatrol();
            }
            if (active[4] == 3 /* chase */) {
                active[1] = 3 /* chase */;
                broadcast(Event.ALARM, variables[1 /* foe */]);
            }
            if (active[4] == 4 /* spent */) {
                active[1] = 4 /* spent */;
                raise(Event.DONE_STATE_LEGS, NULL);
            }
        }
    }

    /** Guard.scxml, line 44 */
    private void guard_dazedToLast() {
        if (active[1] >= 1 && active[1] <= 4 /* legs */) {
            active[4] = active[1];
        }
        active[0] = 1 /* awake */;
        active[1] = 1 /* legs */;
        guard_resumeLast();
        active[2] = 2 /* ready */;
    }

    /** Guard.scxml, line 44 */
    private void guard_onRecovered() {
        switch (active[0]) {
            case 2 /* dazed */:
                guard_dazedToLast();
                return;
            default:
                break;
        }
    }

    /** Guard.scxml */
    private Value guard_readDistance(Value owner) {
        if (isObject(owner)) {
            return read(0, "distance", of(modules.members.distanceOf(of(owner))));
        }
        return member(JEXL, owner, "distance");
    }

    /** Guard.scxml, line 14 */
    private boolean guard_askIsBrave() {
        boolean answer = modules.guard.isBrave();
        if (isTraced()) {
            noteAnswer(0, "isBrave()", of(answer));
        }
        if (isRecorded()) {
            recordAnswer(1, of(answer));
        }
        return answer;
    }

    /** Guard.scxml */
    private boolean guard_guardInPatrol() {
        double v1 = order(JEXL, guard_readDistance(payload()), of(10.0));
        if (failed(0)) {
            return false;
        }
        return v1 < 0 && guard_askIsBrave();
    }

    /** Guard.scxml */
    private boolean guard_condition() {
        double v1 = order(JEXL, variables[0 /* arrows */], of(1.0));
        if (failed(0)) {
            return false;
        }
        return v1 > 0;
    }

    /** Guard.scxml, line 28 */
    private void guard_onEntryShooting() {
        if (guard_condition()) {
            double v1 = number(JEXL, variables[0 /* arrows */]);
            if (failed(0)) {
                return;
            }
            variables[0 /* arrows */].set(of(v1 - 1.0));
            raise(Event.SHOT, NULL);
        } else {
            boolean v2 = guard_askIsBrave();
            Value v3 = NULL;
            if (v2) {
                v3 = of(0.0);
            }
            if (!v2) {
                v3 = variables[0 /* arrows */];
            }
            variables[0 /* arrows */].set(v3);
        }
    }

    /** Guard.scxml, line 14 */
    private void guard_onSeen() {
        beginSelection();
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 2 /* patrol */:
                        if (guard_guardInPatrol()) {
                            enable(2, 4, 5, 2, 7);
                        }
                        break;
                    default:
                        break;
                }
                switch (active[2]) {
                    case 2 /* ready */:
                        if (active[1] == 3 /* chase */) {
                            enable(4, 8, 9, 7, 10);
                        }
                        break;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
        int count = endSelection();
        for (int i = count - 1; i >= 0; i--) {
            switch (selected(i)) {
                case 2:
                    cancel(0, of("turn"));
                    active[1] = 1;
                    break;
                case 4:
                    active[2] = 1;
                    break;
                default:
                    break;
            }
        }
        for (int i = 0; i < count; i++) {
            switch (selected(i)) {
                case 2:
                    variables[1 /* foe */].set(payload());
                    break;
                default:
                    break;
            }
        }
        for (int i = 0; i < count; i++) {
            switch (selected(i)) {
                case 2:
                    active[1] = 3 /* chase */;
                    broadcast(Event.ALARM, variables[1 /* foe */]);
                    break;
                case 4:
                    active[2] = 3 /* shooting */;
                    guard_onEntryShooting();
                    break;
                default:
                    break;
            }
        }
    }

    /** Guard.scxml, line 40 */
    private void guard_awakeToDazed() {
        if (active[1] >= 1 && active[1] <= 4 /* legs */) {
            active[4] = active[1];
        }
        guard_exitInsideAwake();
        active[0] = 2 /* dazed */;
    }

    /** Guard.scxml, line 40 */
    private void guard_onStunned() {
        switch (active[0]) {
            case 1 /* awake */:
                guard_awakeToDazed();
                return;
            default:
                break;
        }
    }

    /** Guard.scxml, line 13 */
    private void guard_askWalk(Value argument1) {
        modules.guard.walk(of(argument1));
        if (isTraced()) {
            noteArgument(argument1);
            noteAnswer(0, "walk()", NULL);
        }
        if (isRecorded()) {
            recordCall(0);
        }
    }

    /** Guard.scxml, line 13 */
    private void guard_patrolToPatrol() {
        cancel(0, of("turn"));
        active[1] = 1;
        guard_askWalk(of(parameters.guard.speed * 2.0));
        active[1] = 2 /* patrol */;
        guard_onEntryPatrol();
    }

    /** Guard.scxml, line 13 */
    private void guard_onTurn() {
        switch (active[0]) {
            case 1 /* awake */:
                switch (active[1]) {
                    case 2 /* patrol */:
                        guard_patrolToPatrol();
                        return;
                    default:
                        break;
                }
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    private void bell_start() {
        active[3] = 1 /* quiet */;
    }

    /** Bell.scxml */
    private void bell_mend() {
        if (active[3] == 0) {
            active[3] = 1 /* quiet */;
        }
    }

    /** Bell.scxml, line 2 */
    private void bell_exitInsideState0() {
        switch (active[3]) {
            case 1 /* quiet */:
                active[3] = 0;
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    private void bell_stop() {
        bell_exitInsideState0();
    }

    /** Bell.scxml, line 4 */
    private void bell_askRing(Value argument1) {
        modules.bell.ring(of(argument1));
        if (isTraced()) {
            noteArgument(argument1);
            noteAnswer(1, "ring(\"dong\")", NULL);
        }
        if (isRecorded()) {
            recordCall(3);
        }
    }

    /** Bell.scxml, line 4 */
    private boolean bell_askVolume() {
        boolean answer = modules.bell.volume();
        if (isTraced()) {
            noteAnswer(1, "volume()", of(answer));
        }
        if (isRecorded()) {
            recordAnswer(2, of(answer));
        }
        return answer;
    }

    /** Bell.scxml, line 4 */
    private void bell_onAlarm() {
        switch (active[3]) {
            case 1 /* quiet */:
                if (bell_askVolume() || areEqual(ECMA, eventName(), of("spent"))) {
                    bell_askRing(of("dong"));
                    return;
                }
                break;
            default:
                break;
        }
    }

    /** Bell.scxml */
    private void bell_andOthersOnAlarm() {
        poll(0, 1);
        if (hasStopped()) {
            return;
        }
        bell_onAlarm();
    }
}
