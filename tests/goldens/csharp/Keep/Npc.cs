// Written by Sheaf from the project keep. Exporting again replaces it.
// A chart's guard may be constant, and a chart may need no module or parameter.
#pragma warning disable 162, 219, 414, 429, 1718

namespace KeepAi {
    using System.Runtime.CompilerServices;
    using Sheaf;

    /* One NPC's charts. */
    public sealed class Npc : Engine {
        private static readonly Tables Shared = new Tables {
            Project = "keep",
            Fingerprint = 1760468451,
            MaskFingerprints = new long[] {
                1760468451, 1760468451,
            },
            MaxDeliveries = 255,
            SlotCount = 5,
            VariableCount = 2,
            HasTimers = true,
            HearsStrangers = false,
            InstanceNames = new string[] {
                "Guard", "Bell",
            },
            EventNames = new string[] {
                "", "", "alarm", "done.state.legs", "recovered", "seen", "shot", "spent", "stunned", "turn",
            },
            StateIds = new string[] {
                "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed", "quiet",
            },
            MaskNames = new string[] {
                "", "silent",
            },
            SwitchedOff = new[] { new int[] {}, new int[] {1}, },
            Ranges = new ushort[] {
                0, 0, 1, 1, 0, 1, 1, 4, 0, 1, 2, 2, 0, 1, 3, 3, 0, 1, 4, 4, 0, 2, 1, 3, 0, 2, 2, 2, 0, 2, 3, 3, 0, 0,
                2, 2, 1, 3, 1, 1,
            },
            Layout = new ushort[] {
                0, 0, 2, 1, 2, 1, 1, 3, 2, 3, 4, 1, 1, 2, 2, 3, 0, 0, 1, 1, 0, 0, 3, 2, 3, 4,
            },
            Parts = new int[] {
                0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 4, 1, 1, 2, 2, 1, 1, 3, 3, 1, 1, 4, 4, 1, 2, 1, 3, 1, 2, 2, 2, 1, 2,
                3, 3, 1, 0, 2, 2, 2, 4, 2, 2, 2, 4, 3, 3, 2, 4, 4, 4, 3, 1, 2, 2, 3, 1, 4, 4, 4, 0, 0, 0, 4, 1, 0, 0,
                6, 9, 0, 0, 0, 1, 0, 0, 1, 3, 1, 1,
            },
            PartKeys = new string[] {
                "Guard", "awake", "legs", "patrol", "chase", "spent", "arms", "ready", "shooting", "dazed",
                "last > patrol", "last > chase", "last > spent", "patrol sets turn", "spent ends with ", "arrows",
                "foe", "turn", "Bell", "quiet",
            },
            PartNames = new string[] {
                "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "", "last", "patrol",
                "last", "chase", "last", "spent", "", "", "", "", "variable", "arrows", "variable", "foe", "", "", "",
                "", "", "",
            },
            SavedAs = "keep",
            PartsDigest = 335838191,
#if DEBUG || SHEAF_LIVE
            Legend = new string[] {
                "{\"project\":\"keep\",\"language\":\"csharp\",\"is_crowd\":false,\"instances\":[[\"Guard\",3956929730],[\"Bell\",3753762455]],\"masks\":[{\"name\":\"\",\"off\":[]},{\"name\":\"silent\",\"off\":[1]}],\"events\":[\"\",\"\",\"alarm\",\"done.state.legs\",\"recovered\",\"seen\",\"shot\",\"spent\",\"stunned\",\"turn\"],\"questions\":[[0,\"walk()\"],[0,\"isBrave()\"],[1,\"volume()\"],[1,\"ring(\\\"dong\\\")\"]],\"parameters\":[[0,\"speed\"]],\"slots\":[{\"instance\":0,\"states\":[\"awake\",\"dazed\"]},{\"instance\":0,\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]},{\"instance\":0,\"states\":[\"arms\",\"ready\",\"shooting\"]},{\"instance\":1,\"states\":[\"quiet\"]},{\"instance\":0,\"history\":\"last\",\"states\":[\"legs\",\"patrol\",\"chase\",\"spent\"]}],\"variables\":[{\"held\":[0,\"variable\",\"arrows\"]},{\"held\":[0,\"variable\",\"foe\"]}]}",
            },
            LegendKey = 661165464,
#endif
        };

        private static readonly int[] Hearing = {
            0, 264, 16, 0, 264, 808, -1, 264, 0, 264, 296, 328, 0, 132,
        };

        private byte slot0, slot1, slot2, slot3, slot4;
        private readonly Modules modules;
        private Parameters parameters;
        private bool ownsParameters;

        public Npc(Modules modules, Parameters parameters = null, Mask mask = default(Mask)) : base(Shared, (int)mask) {
            this.modules = modules;
            this.parameters = parameters ?? new Parameters();
        }

        /// <summary>What the charts read. It is a copy of those that were given if the mask or the inspector has set any.</summary>
        public Parameters Parameters => parameters;

        internal Parameters OwnParameters() {
            if (!ownsParameters) {
                parameters = parameters.Copy();
                ownsParameters = true;
            }
            return parameters;
        }

        /// <summary>Delivers the event and all that follows from it. During a call from a chart, it only queues the event.</summary>
        public bool Send(Event sent, Value payload = default(Value)) => Ignores((int)sent) || Send(new Message { Event = (int)sent, Payload = payload });

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Send(Event sent) => Ignores((int)sent) || SendBare((int)sent);

        /// <summary>A state is active while one inside it is.</summary>
        public bool IsActive(State state) => IsActiveAt((int)state);

        protected override int Slot(int index) {
            switch (index) {
                case 0: return slot0;
                case 1: return slot1;
                case 2: return slot2;
                case 3: return slot3;
                case 4: return slot4;
                default: return 0;
            }
        }

        protected override void SetSlot(int index, int number) {
            switch (index) {
                case 0: slot0 = (byte)number; break;
                case 1: slot1 = (byte)number; break;
                case 2: slot2 = (byte)number; break;
                case 3: slot3 = (byte)number; break;
                case 4: slot4 = (byte)number; break;
                default: break;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected override int HeardNow() {
            return (((0 | Hearing[0 + slot0]) | Hearing[3 + slot1]) | Hearing[8 + slot2]) | Hearing[12 + slot3];
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected override bool NeedsTick() {
            return slot1 == 3 /* chase */;
        }

        protected override void StartCharts() {
            if (IsOn(0)) {
                Guard_Start();
                Guard_Settle();
            }
            if (IsOn(1)) {
                Bell_Start();
            }
        }

        protected override void Deliver(int delivered) {
            switch (delivered) {
                case (int)Event.Alarm:
                case (int)Event.Spent:
                    Bell_AndOthersOnAlarm();
                    break;
                case (int)Event.DoneStateLegs:
                    Guard_OnDoneStateLegs();
                    Guard_Settle();
                    break;
                case (int)Event.Recovered:
                    Guard_OnRecovered();
                    Guard_Settle();
                    break;
                case (int)Event.Seen:
                    Guard_OnSeen();
                    Guard_Settle();
                    break;
                case (int)Event.Shot:
                    Guard_OnShot();
                    Guard_Settle();
                    break;
                case (int)Event.Stunned:
                    Guard_OnStunned();
                    Guard_Settle();
                    break;
                case (int)Event.Turn:
                    Guard_OnTurn();
                    Guard_Settle();
                    break;
                default:
                    Poll(0, 2);
                    break;
            }
        }

        protected override void DeliverTimer(int instance) {
            switch (instance) {
                case 0:
                    switch (CurrentEvent()) {
                        case (int)Event.Turn:
                            Guard_OnTurn();
                            break;
                        default:
                            break;
                    }
                    Guard_Settle();
                    break;
                default:
                    break;
            }
        }

        protected override void Poll(int first, int end) {
            if (first <= 0 && 0 < end) {
                Guard_Settle();
                if (HasStopped()) {
                    return;
                }
            }
        }

        protected override void ResumeCharts(bool isPatched) {
            if (IsOn(0)) {
                if (!WasSaved(0)) {
                    Guard_Start();
                    Guard_Settle();
                } else if (isPatched) {
                    Guard_Tidy();
                    Guard_Mend();
                    Guard_Settle();
                }
            }
            if (IsOn(1)) {
                if (!WasSaved(18)) {
                    Bell_Start();
                } else if (isPatched) {
                    Bell_Mend();
                }
            }
        }

        protected override void StopCharts() {
            Bell_Stop();
            Guard_Stop();
        }

        protected override bool FitsVariable(int variable, Value value) {
            return true;
        }

        protected override void NoteParameters(bool isForTape) {
            NoteParameter(isForTape, 0, "speed", parameters.guard.speed);
        }

        /// <summary>Guard.scxml, line 20</summary>
        private bool Guard_Eventless() {
            switch (slot0) {
                case 1 /* awake */:
                    switch (slot1) {
                        case 3 /* chase */:
                            if (AreEqual(JEXL, variables[0 /* arrows */], Of(0.0))) {
                                slot1 = 4 /* spent */;
                                Raise((int)Event.DoneStateLegs, Null);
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

        /// <summary>Guard.scxml, line 41</summary>
        private void Guard_OnDoneStateLegs() {
            switch (slot0) {
                case 1 /* awake */:
                    BroadcastThroughGame((int)Event.Spent, Null);
                    return;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml, line 37</summary>
        private void Guard_OnShot() {
            switch (slot0) {
                case 1 /* awake */:
                    switch (slot2) {
                        case 3 /* shooting */:
                            slot2 = 2 /* ready */;
                            return;
                        default:
                            break;
                    }
                    break;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_Settle() {
            for (int round = 0; MayGoOn(round); round++) {
                if (Guard_Eventless()) {
                    RecordMove();
                    continue;
                }
                if (!NextRaised()) {
                    break;
                }
                switch (CurrentEvent()) {
                    case (int)Event.DoneStateLegs:
                        Guard_OnDoneStateLegs();
                        break;
                    case (int)Event.Shot:
                        Guard_OnShot();
                        break;
                    default:
                        break;
                }
            }
            EndTurn();
        }

        /// <summary>Guard.scxml, line 10</summary>
        private void Guard_OnEntryPatrol() {
            double v1 = Delay(Of(1500.0));
            if (Failed(0)) {
                return;
            }
            SetTimer(0, (int)Event.Turn, Null, v1, Of("turn"));
        }

        /// <summary>Guard.scxml, line 7</summary>
        private void Guard_StartAwake() {
            slot1 = 2 /* patrol */;
            Guard_OnEntryPatrol();
            slot2 = 2 /* ready */;
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_Start() {
            variables[0 /* arrows */] = Of(3.0);
            variables[1 /* foe */] = Null;
            slot0 = 1 /* awake */;
            Guard_StartAwake();
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_Tidy() {
            if (!WasSaved(15)) {
                variables[0 /* arrows */] = Of(3.0);
            }
            if (!WasSaved(16)) {
                variables[1 /* foe */] = Null;
            }
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_CatchUpInPatrol() {
            double v1 = Delay(Of(1500.0));
            if (Failed(0)) {
                return;
            }
            SetTimer(0, (int)Event.Turn, Null, v1, Of("turn"));
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_Mend() {
            if (slot1 == 2 /* patrol */ && !WasSaved(13) && !HasTimer(0, (int)Event.Turn)) {
                Guard_CatchUpInPatrol();
            }
            if (slot1 == 4 /* spent */ && !WasSaved(14) && !false) {
                Raise((int)Event.DoneStateLegs, Null);
            }
            if (slot0 == 0) {
                slot0 = 1 /* awake */;
                Guard_StartAwake();
            }
            if (slot0 == 1 /* awake */ && slot1 == 0) {
                slot1 = 2 /* patrol */;
                Guard_OnEntryPatrol();
            }
            if (slot1 == 1 /* legs */) {
                slot1 = 2 /* patrol */;
                Guard_OnEntryPatrol();
            }
            if (slot0 == 1 /* awake */ && slot2 == 0) {
                slot2 = 2 /* ready */;
            }
            if (slot2 == 1 /* arms */) {
                slot2 = 2 /* ready */;
            }
        }

        /// <summary>Guard.scxml, line 24</summary>
        private void Guard_ExitInsideArms() {
            switch (slot2) {
                case 2 /* ready */:
                case 3 /* shooting */:
                    slot2 = 1;
                    break;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml, line 8</summary>
        private void Guard_ExitInsideLegs() {
            switch (slot1) {
                case 2 /* patrol */:
                    Cancel(0, Of("turn"));
                    slot1 = 1;
                    break;
                case 3 /* chase */:
                case 4 /* spent */:
                    slot1 = 1;
                    break;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml, line 7</summary>
        private void Guard_ExitInsideAwake() {
            Guard_ExitInsideArms();
            slot2 = 0;
            Guard_ExitInsideLegs();
            slot1 = 0;
        }

        /// <summary>Guard.scxml, line 2</summary>
        private void Guard_ExitInsideState0() {
            switch (slot0) {
                case 1 /* awake */:
                    Guard_ExitInsideAwake();
                    slot0 = 0;
                    break;
                case 2 /* dazed */:
                    slot0 = 0;
                    break;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml</summary>
        private void Guard_Stop() {
            Guard_ExitInsideState0();
        }

        /// <summary>Guard.scxml, line 9</summary>
        private void Guard_ResumeLast() {
            if (slot4 == 0) {
                slot1 = 2 /* patrol */;
                Guard_OnEntryPatrol();
            } else {
                if (slot4 == 2 /* patrol */) {
                    slot1 = 2 /* patrol */;
                    Guard_OnEntryPatrol();
                }
                if (slot4 == 3 /* chase */) {
                    slot1 = 3 /* chase */;
                    Broadcast((int)Event.Alarm, variables[1 /* foe */]);
                }
                if (slot4 == 4 /* spent */) {
                    slot1 = 4 /* spent */;
                    Raise((int)Event.DoneStateLegs, Null);
                }
            }
        }

        /// <summary>Guard.scxml, line 44</summary>
        private void Guard_DazedToLast() {
            if (slot1 >= 1 && slot1 <= 4 /* legs */) {
                slot4 = slot1;
            }
            slot0 = 1 /* awake */;
            slot1 = 1 /* legs */;
            Guard_ResumeLast();
            slot2 = 2 /* ready */;
        }

        /// <summary>Guard.scxml, line 44</summary>
        private void Guard_OnRecovered() {
            switch (slot0) {
                case 2 /* dazed */:
                    Guard_DazedToLast();
                    return;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml</summary>
        private Value Guard_ReadDistance(Value owner) {
            if (IsObject(owner)) {
                return Read(0, "distance", modules.members.DistanceOf(owner));
            }
            return Member(JEXL, owner, "distance");
        }

        /// <summary>Guard.scxml, line 14</summary>
        private bool Guard_AskIsBrave() {
            bool answer = modules.guard.IsBrave();
            if (IsTraced()) {
                NoteAnswer(0, "isBrave()", Of(answer));
            }
            if (IsRecorded()) {
                RecordAnswer(1, Of(answer));
            }
            return answer;
        }

        /// <summary>Guard.scxml</summary>
        private bool Guard_GuardInPatrol() {
            double v1 = Order(JEXL, Guard_ReadDistance(Payload()), Of(10.0));
            if (Failed(0)) {
                return false;
            }
            return v1 < 0 && Guard_AskIsBrave();
        }

        /// <summary>Guard.scxml</summary>
        private bool Guard_Condition() {
            double v1 = Order(JEXL, variables[0 /* arrows */], Of(1.0));
            if (Failed(0)) {
                return false;
            }
            return v1 > 0;
        }

        /// <summary>Guard.scxml, line 28</summary>
        private void Guard_OnEntryShooting() {
            if (Guard_Condition()) {
                double v1 = Number(JEXL, variables[0 /* arrows */]);
                if (Failed(0)) {
                    return;
                }
                variables[0 /* arrows */] = Of(v1 - 1.0);
                Raise((int)Event.Shot, Null);
            } else {
                bool v2 = Guard_AskIsBrave();
                Value v3 = Null;
                if (v2) {
                    v3 = Of(0.0);
                }
                if (!v2) {
                    v3 = variables[0 /* arrows */];
                }
                variables[0 /* arrows */] = v3;
            }
        }

        /// <summary>Guard.scxml, line 14</summary>
        private void Guard_OnSeen() {
            BeginSelection();
            switch (slot0) {
                case 1 /* awake */:
                    switch (slot1) {
                        case 2 /* patrol */:
                            if (Guard_GuardInPatrol()) {
                                Enable(2, 4, 5, 2, 7);
                            }
                            break;
                        default:
                            break;
                    }
                    switch (slot2) {
                        case 2 /* ready */:
                            if (slot1 == 3 /* chase */) {
                                Enable(4, 8, 9, 7, 10);
                            }
                            break;
                        default:
                            break;
                    }
                    break;
                default:
                    break;
            }
            int count = EndSelection();
            for (int i = count - 1; i >= 0; i--) {
                switch (Selected(i)) {
                    case 2:
                        Cancel(0, Of("turn"));
                        slot1 = 1;
                        break;
                    case 4:
                        slot2 = 1;
                        break;
                    default:
                        break;
                }
            }
            for (int i = 0; i < count; i++) {
                switch (Selected(i)) {
                    case 2:
                        variables[1 /* foe */] = Payload();
                        break;
                    default:
                        break;
                }
            }
            for (int i = 0; i < count; i++) {
                switch (Selected(i)) {
                    case 2:
                        slot1 = 3 /* chase */;
                        Broadcast((int)Event.Alarm, variables[1 /* foe */]);
                        break;
                    case 4:
                        slot2 = 3 /* shooting */;
                        Guard_OnEntryShooting();
                        break;
                    default:
                        break;
                }
            }
        }

        /// <summary>Guard.scxml, line 40</summary>
        private void Guard_AwakeToDazed() {
            if (slot1 >= 1 && slot1 <= 4 /* legs */) {
                slot4 = slot1;
            }
            Guard_ExitInsideAwake();
            slot0 = 2 /* dazed */;
        }

        /// <summary>Guard.scxml, line 40</summary>
        private void Guard_OnStunned() {
            switch (slot0) {
                case 1 /* awake */:
                    Guard_AwakeToDazed();
                    return;
                default:
                    break;
            }
        }

        /// <summary>Guard.scxml, line 13</summary>
        private void Guard_AskWalk(Value argument1) {
            modules.guard.Walk(argument1);
            if (IsTraced()) {
                NoteArgument(argument1);
                NoteAnswer(0, "walk()", Null);
            }
            if (IsRecorded()) {
                RecordCall(0);
            }
        }

        /// <summary>Guard.scxml, line 13</summary>
        private void Guard_PatrolToPatrol() {
            Cancel(0, Of("turn"));
            slot1 = 1;
            Guard_AskWalk(Of(parameters.guard.speed * 2.0));
            slot1 = 2 /* patrol */;
            Guard_OnEntryPatrol();
        }

        /// <summary>Guard.scxml, line 13</summary>
        private void Guard_OnTurn() {
            switch (slot0) {
                case 1 /* awake */:
                    switch (slot1) {
                        case 2 /* patrol */:
                            Guard_PatrolToPatrol();
                            return;
                        default:
                            break;
                    }
                    break;
                default:
                    break;
            }
        }

        /// <summary>Bell.scxml</summary>
        private void Bell_Start() {
            slot3 = 1 /* quiet */;
        }

        /// <summary>Bell.scxml</summary>
        private void Bell_Mend() {
            if (slot3 == 0) {
                slot3 = 1 /* quiet */;
            }
        }

        /// <summary>Bell.scxml, line 2</summary>
        private void Bell_ExitInsideState0() {
            switch (slot3) {
                case 1 /* quiet */:
                    slot3 = 0;
                    break;
                default:
                    break;
            }
        }

        /// <summary>Bell.scxml</summary>
        private void Bell_Stop() {
            Bell_ExitInsideState0();
        }

        /// <summary>Bell.scxml, line 4</summary>
        private void Bell_AskRing(Value argument1) {
            modules.bell.Ring(argument1);
            if (IsTraced()) {
                NoteArgument(argument1);
                NoteAnswer(1, "ring(\"dong\")", Null);
            }
            if (IsRecorded()) {
                RecordCall(3);
            }
        }

        /// <summary>Bell.scxml, line 4</summary>
        private bool Bell_AskVolume() {
            bool answer = modules.bell.Volume();
            if (IsTraced()) {
                NoteAnswer(1, "volume()", Of(answer));
            }
            if (IsRecorded()) {
                RecordAnswer(2, Of(answer));
            }
            return answer;
        }

        /// <summary>Bell.scxml, line 4</summary>
        private void Bell_OnAlarm() {
            switch (slot3) {
                case 1 /* quiet */:
                    if (Bell_AskVolume() || AreEqual(ECMA, EventName(), Of("spent"))) {
                        Bell_AskRing(Of("dong"));
                        return;
                    }
                    break;
                default:
                    break;
            }
        }

        /// <summary>Bell.scxml</summary>
        private void Bell_AndOthersOnAlarm() {
            Poll(0, 1);
            if (HasStopped()) {
                return;
            }
            Bell_OnAlarm();
        }
    }
}
