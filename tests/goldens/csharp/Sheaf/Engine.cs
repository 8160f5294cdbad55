namespace Sheaf {
    using System;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
    using System.Text;

    /// <summary>Numbers the game's objects that an NPC's variables and timers hold. One that holds any is not saved without it.</summary>
    public interface ISavedObjects {
        long IdOf(object held);

        object WithId(long id);
    }

    public struct Message {
        public int Event;
        public Value Payload;
    }

    /// <summary>The queues, timers and saving of an NPC. The generated class adds the charts.</summary>
    public abstract class Engine : Operators {
        private const byte ModeNew = 0;
        private const byte ModeReady = 1;
        /// <summary>Settled, and traced or recorded, so that no step takes the short way.</summary>
        private const byte ModeWatched = 2;
        private const byte ModeBusy = 3;
        private const byte ModeStopped = 4;
        private const int CauseStart = 0;
        private const int CauseEvent = 1;
        private const int CauseTimer = 2;
        private const int CauseTick = 3;
        private const int CauseResume = 4;
        private const int CauseStop = 5;
        private const int MaxRounds = 1000;
        /// <summary>The event that stands for every name that no chart knows.</summary>
        private const int Stranger = 1;
        private const int MaxTimers = 255;
        private const double TwoToThe32 = 4294967296.0;
        private const int PageBytes = 16384;
        /// <summary>Begins a save that names its parts.</summary>
        private const int NamedSave = 1179011923;
        private const int PartInstance = 0;
        private const int PartState = 1;
        private const int PartRecord = 2;
        private const int PartMark = 3;
        private const int PartVariable = 4;
        private const int PartHiddenVariable = 5;
        private const int PartEvent = 6;
        private const int PartSubChart = 7;
        /// <summary>How many bytes stand before those that the checksum is of.</summary>
        private const int HeadBytes = 8;

        protected readonly Value[] variables;

        [ThreadStatic]
        private static Frame firstSpareFrame;
        private static readonly Pool<Timer> NoTimers = new Pool<Timer>();

        private readonly Tables tables;
        private readonly int mask;
        /// <summary>Borrowed by a step when it first needs more than the event's number.</summary>
        private Frame frame;
        private int shownEvent;
        private bool isStepping;
        private Trace trace;
        private Tape tape;
        private byte mode = ModeNew;
        private bool isTimerSet;
        /// <summary>In the order in which they fire.</summary>
        private readonly Pool<Timer> timers;
        /// <summary>A tick counts this down alone, so that it need not fetch the timers from memory.</summary>
        private long untilFirstTimer;

        protected Engine(Tables tables, int mask) {
            this.tables = tables;
            this.mask = mask;
            variables = tables.VariableCount > 0 ? new Value[tables.VariableCount] : Array.Empty<Value>();
            timers = tables.HasTimers ? new Pool<Timer>() : NoTimers;
        }

        /// <summary>Enters the initial states. This, sending and ticking return false once the NPC has stopped.</summary>
        public bool Start() {
            if (mode == ModeNew) {
                Note("start");
                RecordStart();
                Step(CauseStart, 0, Null, Null);
                RecordResumption();
            }
            return !HasStopped();
        }

        /// <summary>After a stop, a runaway or an exception from a module, the NPC stays so until it is restored or restarted.</summary>
        public bool HasStopped() {
            return mode == ModeStopped;
        }

        public bool IsSettled() {
            return mode == ModeReady || mode == ModeWatched;
        }

        /// <summary>Whether a state is active, by its number. Of a population's states that share a constant, only the first is.</summary>
        public bool Shows(int state) {
            return IsActiveAt(state) && !IsLaterAlike(state);
        }

        /// <summary>Lets time pass: timers that come due fire, and then waiting guards are tried again.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool Tick(double seconds) {
            if (mode != ModeReady || NeedsTick()) {
                return mode == ModeWatched ? PassWatchedTime(seconds) : PassTime(seconds);
            }
            if (isTimerSet) {
                long passed = MicrosecondsIn(seconds);
                if (untilFirstTimer <= passed) {
                    return PassTime(seconds);
                }
                untilFirstTimer -= passed;
            }
            return true;
        }

        /// <summary>Ends the run of an activity that has this ticket. It does nothing for one that has ended or been cancelled.</summary>
        public bool Finish(double ticket, bool hasSucceeded) {
            for (int activity = 0; activity < tables.ActivityCount; activity++) {
                int variable = tables.Activities[4 * activity];
                if (IsWholeWithin(VariableAt(variable), ticket, ticket) && IsRunning(activity)) {
                    SetNumber(variable + 1, hasSucceeded ? 1.0 : 0.0);
                    ReportEnd(activity);
                }
            }
            return !HasStopped();
        }

        /// <summary>Whether the run of an activity that has this ticket is still going on.</summary>
        public bool Awaits(double ticket) {
            for (int activity = 0; activity < tables.ActivityCount; activity++) {
                if (IsWholeWithin(VariableAt(tables.Activities[4 * activity]), ticket, ticket) && IsRunning(activity)) {
                    return true;
                }
            }
            return false;
        }

        /// <summary>Starts the NPC's random numbers afresh. NPCs with one seed draw the same numbers, and the first seed is 0.</summary>
        public void SetSeed(int seed) {
            if (tables.SeedVariable >= 0 && !IsStepping()) {
                if (IsRecorded() && IsSettled()) {
                    TurnFullPage();
                }
                SetNumber(tables.SeedVariable, seed < 0 ? seed + TwoToThe32 : seed + 0.0);
                NoteSeed();
                RecordSetting(11 /* Seed */, VariableAt(tables.SeedVariable));
            }
        }

        /// <summary>Leaves every state, with its exit actions, and drops the timers. Nobody hears what those actions send.</summary>
        public bool Stop() {
            if (!IsSettled()) {
                return false;
            }
            Note("restore");
            RecordStop();
            Step(CauseStop, 0, Null, Null);
            return true;
        }

        /// <summary>Stops it, and starts it as if it were new. Its random numbers go on. False during a call from a chart.</summary>
        public bool Restart() {
            if (IsStepping()) {
                return false;
            }
            Stop();
            for (int index = 0; index < tables.SlotCount; index++) {
                SetSlot(index, 0);
            }
            for (int index = 0; index < tables.VariableCount; index++) {
                if (index != tables.SeedVariable && !IsTicket(index)) {
                    SetVariable(index, Null);
                }
            }
            DropAllTimers();
            mode = ModeNew;
            return Start();
        }

        /// <summary>Sends an event by name. A chart that hears "door" hears "door.open" too.</summary>
        public bool Send(string name, Value payload = default(Value)) => ReceiveByName(name, payload);

        public bool IsOn(int instance) => Array.BinarySearch(tables.SwitchedOff[mask], instance) < 0;

        /// <summary>It may be given between any two frames, and a replay begins there. Null ends the tracing.</summary>
        public void SetTrace(Trace newTrace) {
            trace = newTrace;
            TraceHasChanged();
        }

        /// <summary>Call it after changing the parameters, so that a trace and Sheaf know from when the new values count.</summary>
        public void ParametersHaveChanged() => NoteNewParameters();

        /// <summary>Bytes that can be restored after a patch too. None if it cannot be saved, and the report then says why.</summary>
        public byte[] Save(ISavedObjects objects = null, ICollection<string> report = null) {
            Bits bits = BitsToSave();
            return Reported(SaveNamed(bits, new Numbering { Objects = objects }), bits, report) ? bits.bytes.ToBytes() : new byte[0];
        }

        /// <summary>Few bytes, for rolling back. Only the same charts can restore them.</summary>
        public byte[] SaveCompact(ISavedObjects objects = null, ICollection<string> report = null) {
            Bits bits = BitsToSave();
            return Reported(SaveCompactTo(bits, new Numbering { Objects = objects }), bits, report) ? bits.bytes.ToBytes() : new byte[0];
        }

        /// <summary>Takes the place of Start. The report gets what a patch has changed, or why it refuses and changes nothing.</summary>
        public bool Restore(byte[] saved, ISavedObjects objects = null, ICollection<string> report = null) {
            var bits = new Bits();
            bits.bytes.AddBytes(saved);
            return Reported(RestoreAny(bits, new Numbering { Objects = objects }), bits, report);
        }

        /// <summary>"Brain.fleeing, Legs.running".</summary>
        public string ActiveStates() {
            var text = new Ints();
            ListActiveStates(text);
            return TextOfUtf8(text).Text;
        }

        protected abstract int Slot(int index);

        protected abstract void SetSlot(int index, int number);

        protected abstract int HeardNow();

        protected abstract bool NeedsTick();

        protected abstract void StartCharts();

        protected abstract void Deliver(int delivered);

        protected abstract void DeliverTimer(int instance);

        /// <summary>Those of these instances that rest on a guard try it again.</summary>
        protected abstract void Poll(int first, int end);

        protected abstract void NoteParameters(bool isForTape);

        protected abstract void ResumeCharts(bool isPatched);

        protected abstract void StopCharts();

        protected abstract bool FitsVariable(int variable, Value value);

        protected bool Send(Message message) => Receive(message.Event, message.Payload, Null);

        /// <summary>Most events carry nothing and queue nothing, and then cost little more than the charts' own switch.</summary>
        protected bool SendBare(int eventId) {
            if (mode != ModeReady) {
                return Receive(eventId, Null, Null);
            }
            if (variables.Length > 0) {
                ForgetDestroyed();
            }
            mode = ModeBusy;
            isStepping = true;
            shownEvent = eventId;
            try {
                Deliver(eventId);
                if (frame != null || mode != ModeBusy || tables.MakesCompounds) {
                    return FinishSending();
                }
                isStepping = false;
                mode = ModeReady;
                return true;
            } finally {
                if (isStepping) {
                    Abandon();
                }
            }
        }

#if SHEAF_NO_TRACE
        protected static bool IsTraced() => false;
#else
        protected bool IsTraced() => trace != null;
#endif

#if DEBUG || SHEAF_LIVE
        protected bool IsRecorded() => tape != null;
#else
        protected static bool IsRecorded() => false;
#endif

        internal void SetRecording(int id) {
            tape = new Tape();
            BeginRecord(id, 0);
        }

        /// <summary>The record begins now, on the tape that the NPC has just been given.</summary>
        internal void BeginRecord(int id, long age) {
            OwnTape().id = id;
            OwnTape().age = age;
            if (IsSettled()) {
                mode = RestingMode();
            }
            RecordResumption();
        }

        /// <summary>Stands for all that the numbers in a record mean.</summary>
        internal long ChartsKey() {
            return tables.LegendKey;
        }

        internal void PutCharts(Bytes frames) {
            Bytes content = new Bytes();
            for (int piece = 0; piece < tables.LegendPieces; piece++) {
                content.AddText(tables.Legend[piece]);
            }
            frames.AddFrame(2 /* Charts */, tables.LegendKey, content, 0);
        }

        /// <summary>Says which NPC the pages that follow are of, and whether they are older than the connection.</summary>
        internal void PutName(Bytes frames, string name, bool isPast) {
            Bytes content = new Bytes();
            content.AddCount(tables.LegendKey);
            content.AddCount(mask);
            content.AddText(name);
            content.Add(isPast ? 1 : 0);
            frames.AddFrame(3 /* Npc */, OwnTape().id, content, 0);
        }

        /// <summary>What has happened since the last time. About once a second, and if it is `isLast`, that ends with a check.</summary>
        internal void PutNews(Bytes frames, bool isLast) {
            if (IsStepping()) {
                return;
            }
            Tape own = OwnTape();
            if (HasStopped()) {
                RecordStop();
            }
            bool isDue = own.age >= own.checkAt && own.page.Size() != own.checkedSize;
            if (!own.isBroken && (isDue || isLast)) {
                own.checkAt = own.age + CheckInterval();
                own.PutIdleTime();
                own.PutEntry(4 /* Entry */, 3 /* Check */);
                RecordChanges();
            }
            own.PutNews(frames);
        }

        internal void ForgetWhatWasSent() {
            OwnTape().sent = -1;
        }

        /// <summary>Both pages, for a bug report. That may be written in the middle of a step, as an exception passes.</summary>
        internal void PutPast(Bytes frames) {
            long sent = OwnTape().sent;
            ForgetWhatWasSent();
            PutNews(frames, true);
            OwnTape().PutNews(frames);
            OwnTape().sent = sent;
        }

        /// <summary>Adds to the body of an `Idle` frame.</summary>
        internal void PutIdle(Bytes content) {
            if (OwnTape().idle > 0 && IsSettled()) {
                content.AddCount(OwnTape().id);
                content.AddCount(OwnTape().age);
            }
        }

        /// <summary>The game, or Sheaf, has changed a parameter. In a step, the next check finds that.</summary>
        internal void NoteNewParameters() {
            if (IsTraced() && !IsStepping()) {
                NoteIdleTime();
                NoteParameters(false);
            }
            if (IsRecorded() && IsSettled()) {
                TurnFullPage();
                OwnTape().PutEntry(4 /* Entry */, 4 /* Parameters */);
                RecordParameters();
            }
        }

        /// <summary>An order's texts and values are packed as a save's are. One that makes no sense is passed over.</summary>
        internal void Obey(int order, Bytes content) {
            if (order == 73 /* Restart */ && mode != ModeNew) {
                Restart();
            }
            if (!IsSettled()) {
                return;
            }
            Bits bits = new Bits();
            for (int index = 0; index < content.Size(); index++) {
                bits.bytes.Add(content.At(index));
            }
            Numbering objects = new Numbering();
            Value name = TakeText(bits);
            Value value = TakeValue(bits, objects);
            if (order == 70 /* Snapshot */) {
                RecordHead(2 /* Resume */);
            } else if (order == 68 /* Send */ && bits.isSound) {
                ReceiveByName(TextOf(name), value);
            } else if (order == 69 /* Assign */) {
                Value instance = TakeText(bits);
                Value published = TakeText(bits);
                int variable = VariableCalled(TextOf(instance), TextOf(name));
                if (bits.isSound && variable >= 0 && FitsVariable(variable, value)) {
                    AssignFromOutside(variable, value, EventNamed(TextOf(published)));
                }
            }
        }

        protected bool IsActiveAt(int state) {
            int number = Slot(tables.States[4 * state + 1]);
            if (number >= tables.States[4 * state + 2] && number <= tables.States[4 * state + 3]) {
                return true;
            }
            int next = NextAlike(state);
            return next != 0 && IsActiveAt(next);
        }

        /// <summary>Whether the event is sure to change nothing. Asking spares a processor the jumps that it would guess wrongly.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected bool Ignores(int eventId) {
            return ((HeardNow() >> (eventId & 31)) & 1) == 0 && mode == ModeReady;
        }

        /// <summary>During a call from a chart, it only queues the event.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        protected bool Receive(int eventId, Value sentPayload, Value name) {
            if (IsStepping() && !HasStopped()) {
                NoteEvent("sent", eventId, sentPayload, name);
                RecordSent(eventId, sentPayload, name);
                Work().ai.items.Add().Fill(eventId, sentPayload, name);
                return true;
            }
            if (!IsSettled()) {
                return false;
            }
            NoteIdleTime();
            ForgetDestroyed();
            NoteEvent("send", eventId, sentPayload, name);
            RecordEvent(eventId, sentPayload, name);
            Step(CauseEvent, eventId, sentPayload, name);
            return !HasStopped();
        }

        protected bool MayGoOn(int round) {
            if (round == MaxRounds) {
                Work().raised.Clear();
                Work().letters.Clear();
                mode = ModeStopped;
            }
            return round < MaxRounds;
        }

        protected Value Payload() {
            return IsOnRaised() ? Work().current.payload : ShownPayload();
        }

        protected int CurrentEvent() {
            return IsOnRaised() ? Work().current.eventId : ShownEvent();
        }

        protected Value EventName() {
            return NameOf(CurrentEvent(), CurrentName());
        }

        protected void Broadcast(int eventId, Value sentPayload) {
            Compose(Work().ai.items.Add(), eventId, sentPayload);
        }

        protected void BroadcastThroughGame(int eventId, Value sentPayload) {
            Compose(Work().game.items.Add(), eventId, sentPayload);
        }

        protected void Raise(int eventId, Value sentPayload) {
            Compose(Work().raised.items.Add(), eventId, sentPayload);
        }

        /// <summary>The event of a computed name, which the next send takes.</summary>
        protected int Named(Value name) {
            if (EventNamed(TextOf(name)) < 0) {
                Work().computedName = name;
            }
            return NearestEvent(TextOf(name));
        }

        /// <summary>Whether the last operation went wrong. If so, it raises the chart's error event, unless that is 0.</summary>
        protected bool Failed(int errorEvent) {
            if (!TakeFailure()) {
                return false;
            }
            if (errorEvent != 0) {
                Raise(errorEvent, Null);
            }
            return true;
        }

        /// <summary>The same, for a condition that must hold.</summary>
        protected bool FailedUnless(bool condition, int errorEvent) {
            if (!condition && errorEvent != 0) {
                Raise(errorEvent, Null);
            }
            return !condition;
        }

        protected void BeginLaps() {
            Work().laps = 0;
        }

        protected bool MayLap() {
            Work().laps += 1;
            return Work().laps <= 10000;
        }

        protected void WriteLog(int instance, string label, Value value) {
            LogLine(tables.InstanceNames[instance], label, value);
        }

        protected bool NextRaised() {
            if (!HasWork()) {
                return false;
            }
            Scratch scratch = Work();
            if (!scratch.raised.PopInto(scratch.current)) {
                return false;
            }
            scratch.isOnRaised = true;
            RecordMove();
            return true;
        }

        protected void EndTurn() {
            if (HasWork()) {
                Work().isOnRaised = false;
            }
        }

        /// <summary>The NPC's age in microseconds, less a number.</summary>
        protected double TimeSince(Value moment) {
            return NumberOf(VariableAt(tables.ClockVariable)) - NumberOf(moment);
        }

        protected void SetTimer(int instance, int eventId, Value sentPayload, double microseconds, Value id) {
            if (timers.Size() == MaxTimers) {
                Work().computedName = Null;
                mode = ModeStopped;
                return;
            }
            CountDown();
            long left = (long)microseconds;
            int place = 0;
            while (place < timers.Size() && timers.At(place).left <= left) {
                place += 1;
            }
            NoteChangeOfTimers();
            Timer timer = timers.Insert(place);
            timer.left = left;
            timer.instance = instance;
            timer.id = id;
            Compose(timer.message, eventId, sentPayload);
            WatchFirstTimer();
        }

        protected void Cancel(int instance, Value id) {
            if (KindOf(id) == KindNull) {
                return;
            }
            CountDown();
            for (int place = timers.Size() - 1; place >= 0; place--) {
                if (timers.At(place).instance == instance && AreIdentical(true, timers.At(place).id, id)) {
                    RemoveTimer(place);
                }
            }
            WatchFirstTimer();
        }

        /// <summary>Gives the next send an address, or 0, and the rest of its `_event`. They go with its name, in a list.</summary>
        protected int Labelled(int eventId, int number, Value given) {
            Value label = NewList();
            AddItem(label, Work().computedName);
            AddItem(label, OfCount(number));
            AddItem(label, given);
            Work().computedName = label;
            return eventId;
        }

        protected int Address() {
            return AddressIn(CurrentName());
        }

        protected Value Details() {
            return IsList(CurrentName()) ? ItemOf(CurrentName(), 2) : Null;
        }

        protected void SendLetter(int eventId, Value sentPayload) {
            Compose(Work().letters.items.Add(), eventId, sentPayload);
        }

        /// <summary>Whether the timer that has fired is for a sub-chart, or from one. If so, it joins the letters.</summary>
        protected bool BecomesLetter() {
            if (Address() == 0) {
                return false;
            }
            Work().letters.items.Add().Fill(ShownEvent(), ShownPayload(), ShownName());
            Show(0, Null, Null);
            return true;
        }

        protected bool NextLetter() {
            if (!HasWork() || !Work().letters.PopInto(Work().current)) {
                return false;
            }
            Work().isOnRaised = true;
            return true;
        }

        protected int RaisedCount() {
            return Work().raised.items.Size();
        }

        protected void DropRaised(int kept) {
            while (RaisedCount() > kept) {
                Work().raised.items.RemoveAt(RaisedCount() - 1);
            }
        }

        protected void DropLetters(int firstAddress, int lastAddress) {
            Queue letters = Work().letters;
            for (int place = letters.items.Size() - 1; place >= letters.next; place--) {
                int number = AddressIn(letters.items.At(place).name);
                if (number >= firstAddress && number <= lastAddress) {
                    letters.items.RemoveAt(place);
                }
            }
        }

        protected void DropTimers(int instance, int firstAddress, int lastAddress) {
            CountDown();
            for (int place = timers.Size() - 1; place >= 0; place--) {
                int number = AddressIn(timers.At(place).message.name);
                if (timers.At(place).instance == instance && number >= firstAddress && number <= lastAddress) {
                    RemoveTimer(place);
                }
            }
            WatchFirstTimer();
        }

        /// <summary>The variable after the ticket's holds an outcome that the chart has not yet heard.</summary>
        protected void NextTicket(int variable, double first) {
            SetNumber(variable, IsNull(VariableAt(variable)) ? first : NumberOf(VariableAt(variable)) + 1.0);
            SetVariable(variable + 1, Null);
        }

        /// <summary>SplitMix32.</summary>
        protected double NextRandom() {
            RecordMove();
            double last = NumberOf(VariableAt(tables.SeedVariable));
            long state = LowBits((long)((last >= 0 && last < TwoToThe32 ? last : 0.0) + 2654435769.0));
            SetNumber(tables.SeedVariable, (double)state);
            long mixed = LowBits((state ^ (state >> 16)) * 569420461);
            mixed = LowBits((mixed ^ (mixed >> 15)) * 1935289751);
            return (double)(mixed ^ (mixed >> 15)) / TwoToThe32;
        }

        protected void BeginSelection() {
            Work().selected.Clear();
            Work().tried.Clear();
        }

        protected int EndSelection() {
            return Work().selected.Size();
        }

        protected int Selected(int index) {
            return Work().selected.At(index).transition;
        }

        protected bool WasTried(int state) {
            Ints tried = Work().tried;
            for (int index = 0; index < tried.Size(); index++) {
                if (tried.At(index) == state) {
                    return true;
                }
            }
            tried.Add(state);
            return false;
        }

        /// <summary>Of two transitions that exit the same state, the one from deeper inside wins, or else the earlier.</summary>
        protected void Enable(int transition, int source, int sourceEnd, int domain, int domainEnd) {
            Pool<Selection> all = Work().selected;
            for (int index = 0; index < all.Size(); index++) {
                Selection other = all.At(index);
                bool isDeeper = other.source < source && source < other.sourceEnd;
                if (other.ExitsAnyOf(domain, domainEnd) && !isDeeper) {
                    return;
                }
            }
            for (int index = all.Size() - 1; index >= 0; index--) {
                if (all.At(index).ExitsAnyOf(domain, domainEnd)) {
                    all.RemoveAt(index);
                }
            }
            Selection added = all.Add();
            added.transition = transition;
            added.source = source;
            added.sourceEnd = sourceEnd;
            added.domain = domain;
            added.domainEnd = domainEnd;
        }

        protected void NoteArgument(Value value) {
            Tracer().Line("argument", value);
        }

        protected void NoteAnswer(int instance, string question, Value value) {
            Tracer().Line("answer", tables.InstanceNames[instance], question, value);
        }

        protected void NoteParameter(bool isForTape, int instance, string name, Value value) {
            if (isForTape) {
                RecordIfChanged(OwnTape().knownParameters, OwnTape().nextParameter, value);
                OwnTape().nextParameter += 1;
            } else if (IsOn(instance)) {
                Tracer().Line("parameter", tables.InstanceNames[instance], name, value);
            }
        }

        /// <summary>Notes a member that the game has given of one of its objects.</summary>
        protected Value Read(int instance, string name, Value value) {
            if (IsTraced()) {
                Tracer().Line("member", tables.InstanceNames[instance], name, value);
            }
            if (IsRecorded()) {
                RecordMember(instance, name, value);
            }
            return value;
        }

        /// <summary>Notes a result whose last digit may differ between systems.</summary>
        protected double Noted(int instance, string name, double result) {
            if (IsTraced()) {
                Tracer().Line("member", tables.InstanceNames[instance], name, result);
            }
            if (IsRecorded()) {
                RecordMember(instance, name, Of(result));
            }
            return result;
        }

        protected void RecordCall(int question) {
            OwnTape().PutEntry(2 /* Call */, question);
        }

        protected void RecordAnswer(int question, Value value) {
            OwnTape().PutEntry(3 /* Answer */, question);
            RecordValue(value, 0);
        }

        /// <summary>Keeps the tick in hand in the record.</summary>
        protected void RecordMove() {
            if (IsRecorded()) {
                OwnTape().hasMoved = true;
            }
        }

        protected bool WasSaved(int part) {
            return UnitAt(TextOf(Work().savedParts), part) == '1';
        }

        protected bool HasRaised() {
            return RaisedCount() > 0;
        }

        protected bool HasTimer(int instance, int eventId) {
            for (int place = 0; place < timers.Size(); place++) {
                if (timers.At(place).instance == instance && timers.At(place).message.eventId == eventId) {
                    return true;
                }
            }
            return false;
        }

        private bool IsLaterAlike(int state) {
            for (int earlier = 0; earlier < state && tables.HasAlikeStates; earlier++) {
                if (NextAlike(earlier) == state) {
                    return true;
                }
            }
            return false;
        }

        /// <summary>Such an NPC needs its inputs written down, and may then take the short way too.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool IsOnlyRecorded() {
            return IsRecorded() && mode == ModeWatched && !IsTraced();
        }

        private byte RestingMode() {
            return IsTraced() || IsRecorded() ? ModeWatched : ModeReady;
        }

        private void RunStep(int cause, int eventId, Value sentPayload, Value name) {
            if (cause == CauseStart) {
                StartCharts();
            } else if (cause == CauseTick) {
                Poll(0, tables.InstanceCount);
            } else if (cause == CauseTimer) {
                FireFirstTimer();
            } else if (cause == CauseResume) {
                Work().savedParts = sentPayload;
                ResumeCharts(eventId == 1);
            } else if (cause == CauseStop) {
                StopCharts();
                DropAllTimers();
                mode = ModeStopped;
            } else {
                Work().delivered.Fill(eventId, sentPayload, name);
                DeliverToAll();
            }
            if (HasWork()) {
                EmptyQueues(cause == CauseEvent || cause == CauseTimer ? 1 : 0);
            }
        }

        /// <summary>The AI's queue goes first.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void EmptyQueues(int deliveredSoFar) {
            Scratch scratch = Work();
            for (int deliveries = deliveredSoFar; !HasStopped(); deliveries++) {
                if (!scratch.ai.PopInto(scratch.delivered) && !scratch.game.PopInto(scratch.delivered)) {
                    return;
                }
                if (deliveries == tables.MaxDeliveries) {
                    mode = ModeStopped;
                } else {
                    DeliverToAll();
                }
            }
        }

        private void DeliverToAll() {
            Envelope message = Work().delivered;
            NoteEvent("delivered", message.eventId, message.payload, message.name);
            Show(message.eventId, message.payload, message.name);
            Deliver(message.eventId);
        }

        private void EndStep() {
            if (!HasStopped()) {
                mode = RestingMode();
            }
            if (IsTraced()) {
                NoteStates();
            }
        }

        private Value CurrentName() {
            return IsOnRaised() ? Work().current.name : ShownName();
        }

        private bool ReceiveByName(string name, Value sentPayload) {
            int eventId = EventNamed(name);
            if (eventId >= 0) {
                return Receive(eventId, sentPayload, Null);
            }
            if (IsEndOfActivity(name, sentPayload)) {
                return Finish(NumberOf(sentPayload), UnitAt(name, 0) == 'd');
            }
            if (NearestEvent(name) == Stranger && !tables.HearsStrangers) {
                LogLine(tables.Project, "The game sent an event that no chart knows", KeptText(name));
            }
            return Receive(NearestEvent(name), sentPayload, KeptText(name));
        }

        private bool IsOnRaised() {
            return HasWork() && Work().isOnRaised;
        }

        private void Compose(Envelope message, int eventId, Value sentPayload) {
            Scratch scratch = Work();
            message.Fill(eventId, sentPayload, scratch.computedName);
            scratch.computedName = Null;
        }

        private Value NameOf(int eventId, Value name) {
            if (IsList(name)) {
                return NameOf(eventId, ItemOf(name, 0));
            }
            if (IsText(name) || eventId == 0) {
                return name;
            }
            return Of(tables.EventNames[eventId]);
        }

        /// <summary>A chart that hears "door" hears "door.open" too.</summary>
        private int NearestEvent(string name) {
            for (int end = LengthOf(name); end > 0; end--) {
                if (end == LengthOf(name) || UnitAt(name, end) == '.') {
                    int eventId = EventNamed(PartOf(name, 0, end));
                    if (eventId >= 0) {
                        return eventId;
                    }
                }
            }
            return Stranger;
        }

        private bool PassWatchedTime(double seconds) {
            long passed = MicrosecondsIn(seconds);
            if (!IsOnlyRecorded() || NeedsTick() || (isTimerSet && untilFirstTimer <= passed)) {
                return PassTime(seconds);
            }
            if (isTimerSet) {
                untilFirstTimer -= passed;
            }
            OwnTape().age += passed;
            OwnTape().idle += passed;
            return true;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static long MicrosecondsIn(double seconds) {
            return seconds > 0 ? (long)((seconds < 1000000000.0 ? seconds : 1000000000.0) * 1000000.0 + 0.5) : 0;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool PassTime(double seconds) {
            for (int activity = 0; activity < tables.ActivityCount; activity++) {
                ReportEnd(activity);
            }
            if (!IsSettled()) {
                return false;
            }
            ForgetDestroyed();
            long left = MicrosecondsIn(seconds);
            if (IsTraced()) {
                Tracer().AddWait(left);
            }
            int mark = IsRecorded() ? BeginRecordedTick(left) : -1;
            FireTimersAndTick(left);
            if (mark >= 0 && IsRecorded()) {
                EndRecordedTick(mark);
            }
            return !HasStopped();
        }

        private void FireTimersAndTick(long microseconds) {
            long left = microseconds;
            int firedAtOnce = 0;
            while (isTimerSet && untilFirstTimer <= left) {
                RecordMove();
                firedAtOnce = untilFirstTimer > 0 ? 1 : firedAtOnce + 1;
                left -= untilFirstTimer;
                Grow(untilFirstTimer);
                untilFirstTimer = 0;
                if (firedAtOnce > MaxRounds) {
                    mode = ModeStopped;
                    EndStep();
                } else {
                    NoteWhetherWaitGoesOn(true);
                    Step(CauseTimer, 0, Null, Null);
                }
                if (HasStopped()) {
                    return;
                }
            }
            if (isTimerSet) {
                untilFirstTimer -= left;
            }
            Grow(left);
            NoteWhetherWaitGoesOn(false);
            Step(CauseTick, 0, Null, Null);
        }

        private void Grow(long microseconds) {
            if (tables.ClockVariable >= 0) {
                SetNumber(tables.ClockVariable, TimeSince(Null) + (double)microseconds);
            }
        }

        /// <summary>Only the instance that set it hears it. The others get their turn to try their guards again.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void FireFirstTimer() {
            CountDown();
            Timer timer = timers.At(0);
            int instance = timer.instance;
            Envelope message = Work().delivered;
            message.Fill(timer.message.eventId, timer.message.payload, timer.message.name);
            RemoveTimer(0);
            WatchFirstTimer();
            NoteEvent("delivered", message.eventId, message.payload, message.name);
            Poll(0, instance);
            if (!HasStopped()) {
                Show(message.eventId, message.payload, message.name);
                DeliverTimer(instance);
            }
            if (!HasStopped()) {
                Show(0, Null, Null);
                Poll(instance + 1, tables.InstanceCount);
            }
        }

        /// <summary>The pool keeps the record, which must not keep the game's objects alive.</summary>
        private void RemoveTimer(int place) {
            timers.At(place).message.payload = Null;
            timers.At(place).message.name = Null;
            timers.At(place).id = Null;
            timers.RemoveAt(place);
            NoteChangeOfTimers();
        }

        /// <summary>The time that has passed and is not yet taken off the timers.</summary>
        private long UncountedTime() {
            return timers.IsEmpty() ? 0 : timers.At(0).left - untilFirstTimer;
        }

        private void CountDown() {
            long passed = UncountedTime();
            for (int place = 0; place < timers.Size(); place++) {
                timers.At(place).left -= passed;
            }
        }

        private void WatchFirstTimer() {
            isTimerSet = !timers.IsEmpty();
            untilFirstTimer = timers.IsEmpty() ? 0 : timers.At(0).left;
        }

        private static int AddressIn(Value name) {
            return IsList(name) ? (int)NumberOf(ItemOf(name, 1)) : 0;
        }

        private static bool IsLabel(Value name) {
            return CountOf(name) == 3 && IsWholeWithin(ItemOf(name, 1), 0.0, 65535.0);
        }

        private bool IsRunning(int activity) {
            return Slot(tables.Activities[4 * activity + 1]) != 0;
        }

        /// <summary>An end that comes during a step waits for the next tick, by when the activity may have been cancelled.</summary>
        private void ReportEnd(int activity) {
            int variable = tables.Activities[4 * activity] + 1;
            if (IsNull(VariableAt(variable)) || !IsSettled()) {
                return;
            }
            int eventId = tables.Activities[4 * activity + (NumberOf(VariableAt(variable)) > 0 ? 2 : 3)];
            SetVariable(variable, Null);
            if (IsRunning(activity)) {
                Receive(eventId, Null, Null);
            }
        }

        /// <summary>A class's `finish` reaches the NPC as one of these events, with the ticket.</summary>
        private bool IsEndOfActivity(string name, Value sentPayload) {
            bool isReserved = IsSameText(name, "done.activity") || IsSameText(name, "error.activity");
            return tables.ActivityCount > 0 && IsNumeric(sentPayload) && isReserved;
        }

        private static long LowBits(long number) {
            return number % (long)TwoToThe32;
        }

        private void NoteSeed() {
            if (tables.SeedVariable >= 0 && IsTraced()) {
                Tracer().Line("seed", VariableAt(tables.SeedVariable));
            }
        }

        private void TraceHasChanged() {
            if (IsSettled()) {
                mode = RestingMode();
            }
            if (IsTraced()) {
                ForgetWritten();
                Tracer().Line("npc", tables.Project, tables.MaskFingerprints[mask], tables.MaskNames[mask]);
                Tracer().Line("version", OfCount(2));
                NoteParameters(false);
                NoteSeed();
                NoteSnapshot();
            }
        }

        /// <summary>After the slots, the trace keeps two flags: that the timers have changed, and that a timer's step is on.</summary>
        private void ForgetWritten() {
            Tracer().Begin(tables.SlotCount + 2, tables.VariableCount);
        }

        /// <summary>All that a replay needs in order to begin here.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void NoteSnapshot() {
            if (!IsTraced() || !IsSettled()) {
                return;
            }
            Note("snapshot");
            ForgetWritten();
            int owner = 0;
            for (int part = 0; part < tables.PartCount; part++) {
                if (PartKind(part) == PartInstance) {
                    owner = PartPlace(part);
                } else if (PartKind(part) == PartRecord && IsHeld(part)) {
                    string history = tables.PartNames[2 * part];
                    Tracer().Line("remembers", tables.InstanceNames[owner], history, tables.PartNames[2 * part + 1]);
                }
            }
            if (tables.ClockVariable >= 0) {
                Tracer().Line("clock", VariableAt(tables.ClockVariable));
            }
            NoteChangeOfTimers();
            NoteStates();
        }

        private void NoteChangeOfTimers() {
            if (IsTraced()) {
                Tracer().SetWritten(tables.SlotCount, 1);
            }
        }

        /// <summary>A wait is not over until its tick, and only then is it known what the timers have left.</summary>
        private void NoteWhetherWaitGoesOn(bool goesOn) {
            if (IsTraced()) {
                Tracer().SetWritten(tables.SlotCount + 1, goesOn ? 1 : 0);
            }
        }

        /// <summary>Time in which nothing has happened is written only when something does.</summary>
        private void NoteIdleTime() {
            if (IsTraced() && Tracer().IsWaiting()) {
                Note("settled");
            }
        }

        private void NoteVariables() {
            int owner = 0;
            for (int part = 0; part < tables.PartCount; part++) {
                bool isVariable = PartKind(part) == PartVariable || PartKind(part) == PartHiddenVariable;
                if (PartKind(part) == PartInstance) {
                    owner = PartPlace(part);
                } else if (isVariable && IsOn(owner) && Tracer().HasChanged(PartPlace(part), VariableAt(PartPlace(part)))) {
                    string role = tables.PartNames[2 * part];
                    string name = tables.PartNames[2 * part + 1];
                    Tracer().Line("holds", tables.InstanceNames[owner], role, name, VariableAt(PartPlace(part)));
                }
            }
            if (tables.SeedVariable >= 0 && Tracer().HasChanged(tables.SeedVariable, VariableAt(tables.SeedVariable))) {
                Tracer().Line("dice", VariableAt(tables.SeedVariable));
            }
        }

        private void NoteTimers() {
            Tracer().SetWritten(tables.SlotCount, 0);
            Note("timers");
            for (int place = 0; place < timers.Size(); place++) {
                Timer timer = timers.At(place);
                string instance = tables.InstanceNames[timer.instance];
                Value name = NameOf(timer.message.eventId, timer.message.name);
                Tracer().Line("timer", instance, name, timer.left - UncountedTime(), timer.id, timer.message.payload);
                if (IsList(timer.message.name)) {
                    Tracer().Line("label", ItemOf(timer.message.name, 1), ItemOf(timer.message.name, 2));
                }
            }
        }

        private void NoteDestroyed(Value held) {
            if (IsTraced()) {
                Tracer().Line("gone", held);
            }
            RecordSetting(12 /* Destroyed */, held);
        }

        private void Note(string word) {
            if (IsTraced()) {
                Tracer().Line(word);
            }
        }

        private void NoteEvent(string word, int eventId, Value sentPayload, Value name) {
            if (IsTraced()) {
                Tracer().Line(word, NameOf(eventId, name), sentPayload);
            }
        }

        /// <summary>The states in which a slot has come to rest since the last time, and the data that has changed.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void NoteStates() {
            for (int state = 0; state < tables.StateCount; state++) {
                int index = tables.States[4 * state + 1];
                int number = tables.States[4 * state + 2];
                if (Slot(index) == number && Tracer().Written(index) != number) {
                    Tracer().Line("in", tables.InstanceNames[tables.States[4 * state]], tables.StateIds[state]);
                }
            }
            for (int index = 0; index < tables.SlotCount; index++) {
                Tracer().SetWritten(index, Slot(index));
            }
            NoteVariables();
            if (Tracer().Written(tables.SlotCount) == 1 && Tracer().Written(tables.SlotCount + 1) == 0) {
                NoteTimers();
            }
            if (HasStopped() || !Tracer().IsWaiting()) {
                Note(HasStopped() ? "stopped" : "settled");
                Tracer().Flush();
            }
        }

        private void RecordMember(int instance, string name, Value value) {
            OwnTape().PutEntry(4 /* Entry */, 10 /* Member */);
            OwnTape().page.AddCount(instance);
            OwnTape().page.AddText(name);
            RecordValue(value, 0);
        }

        private void RecordEvent(int eventId, Value sentPayload, Value name) {
            if (!IsRecorded()) {
                return;
            }
            TurnFullPage();
            OwnTape().PutIdleTime();
            if (!IsNull(name)) {
                RecordNamed(8 /* NamedEvent */, name, sentPayload);
            } else if (IsNull(sentPayload)) {
                OwnTape().PutEntry(0 /* Event */, eventId);
            } else {
                OwnTape().PutEntry(1 /* EventWithPayload */, eventId);
                RecordValue(sentPayload, 0);
            }
        }

        /// <summary>An event that the game sends during a call from a chart.</summary>
        private void RecordSent(int eventId, Value sentPayload, Value name) {
            if (IsRecorded()) {
                RecordMove();
                RecordNamed(9 /* Sent */, NameOf(eventId, name), sentPayload);
            }
        }

        private void RecordNamed(int entry, Value name, Value sentPayload) {
            OwnTape().PutEntry(4 /* Entry */, entry);
            OwnTape().page.AddText(TextOf(name));
            RecordValue(sentPayload, 0);
        }

        /// <summary>A seed, or an object that has been destroyed.</summary>
        private void RecordSetting(int entry, Value value) {
            if (IsRecorded() && !OwnTape().isBroken) {
                OwnTape().PutEntry(4 /* Entry */, entry);
                RecordValue(value, 0);
            }
        }

        /// <summary>Returns where the tick begins on the page.</summary>
        private int BeginRecordedTick(long microseconds) {
            TurnFullPage();
            Tape own = OwnTape();
            int mark = own.page.Size();
            own.age += microseconds;
            own.idle += microseconds;
            own.hasMoved = false;
            own.PutEntry(4 /* Entry */, 5 /* Tick */);
            own.page.AddCount(own.idle);
            return mark;
        }

        /// <summary>A tick that has changed nothing leaves only its time behind, whatever its guards have asked.</summary>
        private void EndRecordedTick(int mark) {
            if (OwnTape().hasMoved || HasStopped()) {
                OwnTape().idle = 0;
            } else {
                OwnTape().Rewind(mark);
            }
        }

        /// <summary>Only an NPC's first start is replayed. After any other there is a snapshot.</summary>
        private void RecordStart() {
            if (IsRecorded() && OwnTape().fullAt == 0) {
                RecordHead(0 /* Start */);
            } else {
                RecordStop();
            }
        }

        private void RecordStop() {
            if (IsRecorded() && !OwnTape().isBroken) {
                OwnTape().PutIdleTime();
                OwnTape().PutEntry(4 /* Entry */, 14 /* Stop */);
                OwnTape().isBroken = true;
            }
        }

        private void RecordResumption() {
            if (IsRecorded() && OwnTape().isBroken && IsSettled()) {
                RecordHead(2 /* Resume */);
            }
        }

        private void TurnFullPage() {
            if (OwnTape().page.Size() >= OwnTape().fullAt) {
                RecordHead(1 /* Turn */);
            }
        }

        /// <summary>All that a replay needs in order to begin here.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void RecordHead(int entry) {
            Tape own = OwnTape();
            own.PutIdleTime();
            bool isFull = own.page.Size() >= own.fullAt;
            if (isFull) {
                own.Turn();
            }
            own.ForgetAll();
            own.isBroken = false;
            own.PutEntry(4 /* Entry */, entry);
            own.page.AddCount(own.age);
            RecordChanges();
            if (isFull) {
                own.fullAt = own.page.Size() + PageBytes;
            }
        }

        /// <summary>What is not as at the last check. Each list ends with a 0.</summary>
        private void RecordChanges() {
            Tape own = OwnTape();
            RecordParameters();
            for (int index = 0; index < tables.SlotCount; index++) {
                if (index == own.knownSlots.Size()) {
                    own.knownSlots.Add(0);
                }
                if (Slot(index) != own.knownSlots.At(index)) {
                    own.knownSlots.Set(index, Slot(index));
                    own.page.AddCount(index + 1);
                    own.page.AddCount(Slot(index));
                }
            }
            own.page.Add(0);
            for (int index = 0; index < tables.VariableCount; index++) {
                RecordIfChanged(own.knownVariables, index, VariableAt(index));
            }
            own.page.Add(0);
            RecordTimers();
            own.checkedSize = own.page.Size();
        }

        private void RecordParameters() {
            OwnTape().nextParameter = 0;
            NoteParameters(true);
            OwnTape().page.Add(0);
        }

        private void RecordIfChanged(Ints known, int item, Value value) {
            int mark = OwnTape().page.Size();
            OwnTape().objectsDigest = 0;
            OwnTape().page.AddCount(item + 1);
            RecordValue(value, 0);
            OwnTape().RewindIfKnown(mark, known, item);
        }

        private void RecordTimers() {
            Bytes page = OwnTape().page;
            page.AddCount(timers.Size());
            for (int place = 0; place < timers.Size(); place++) {
                Timer timer = timers.At(place);
                page.AddCount(timer.instance);
                page.AddCount(timer.message.eventId);
                page.AddCount(timer.left - UncountedTime());
                RecordValue(timer.message.name, 0);
                RecordValue(timer.id, 0);
                RecordValue(timer.message.payload, 0);
            }
        }

        private void RecordValue(Value value, int depth) {
            Bytes page = OwnTape().page;
            int kind = KindOf(value);
            if (kind == KindBoolean) {
                page.Add(NumberOf(value) > 0 ? 2 /* True */ : 1 /* False */);
            } else if (kind == KindNumber) {
                RecordNumber(NumberOf(value));
            } else if (kind == KindText) {
                page.Add(5 /* Text */);
                page.AddText(TextOf(value));
            } else if (kind == KindObject) {
                RecordObject(value);
            } else if (kind == KindNull || depth > 16) {
                page.Add(0 /* Null */);
            } else if (kind == KindList || !RecordPoint(value)) {
                page.Add(kind == KindList ? 6 /* List */ : 7 /* Record */);
                page.AddCount(CountOf(value));
                for (int place = 0; place < CountOf(value); place++) {
                    RecordValue(ItemOf(value, place), depth + 1);
                }
            }
        }

        /// <summary>No digit is lost, and a zero keeps its sign.</summary>
        private void RecordNumber(double number) {
            Bytes page = OwnTape().page;
            bool isSmall = number >= 0 && number < 256 - 32 && MathFloor(number) == number;
            if (isSmall && (number > 0 || BitsOf(number) == 0)) {
                page.Add(32 + (int)number);
            } else if (FitsSingle(number)) {
                page.Add(3 /* Single */);
                page.AddSingle(number);
            } else {
                page.Add(4 /* Double */);
                page.AddDouble(number);
            }
        }

        /// <summary>Writes nothing unless the record is just `x`, `y` and perhaps `z`, as an engine's vector gives them.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool RecordPoint(Value value) {
            int count = CountOf(value);
            if (count != 4 && count != 6) {
                return false;
            }
            Bytes page = OwnTape().page;
            int mark = page.Size();
            page.Add(count == 4 ? 8 /* FlatPoint */ : 9 /* Point */);
            for (int axis = 0; 2 * axis < count; axis++) {
                string name = TextOf(ItemOf(value, 2 * axis));
                bool isAxis = LengthOf(name) == 1 && UnitAt(name, 0) == 'x' + axis;
                bool isNumber = IsNumeric(ItemOf(value, 2 * axis + 1));
                double along = isNumber ? NumberOf(ItemOf(value, 2 * axis + 1)) : 0;
                if (!isAxis || !isNumber || !FitsSingle(along)) {
                    page.Cut(mark);
                    return false;
                }
                page.AddSingle(along);
            }
            return true;
        }

        private void RecordObject(Value value) {
            Tape own = OwnTape();
            int identity = IdentityOf(value);
            own.objectsDigest = (own.objectsDigest * 31 + identity) % 2147483629;
            for (int place = 0; place < own.objects.Size(); place++) {
                if (own.objects.At(place) == identity) {
                    own.page.Add(11 /* KnownObject */);
                    own.page.Add(place);
                    return;
                }
            }
            if (own.objects.Size() == 64) {
                own.objects.Clear();
            }
            own.page.Add(10 /* NewObject */);
            own.page.Add(own.objects.Size());
            own.page.AddCount(identity);
            own.page.AddText(LabelOf(value));
            own.objects.Add(identity);
            own.namedAt = own.page.Size();
        }

        /// <summary>In microseconds. The id keeps a crowd's checks from all falling into one frame.</summary>
        private int CheckInterval() {
            return 750000 + OwnTape().id % 50 * 10000;
        }

        private int VariableCalled(string instance, string name) {
            int owner = 0;
            for (int part = 0; part < tables.PartCount; part++) {
                if (PartKind(part) == PartInstance) {
                    owner = PartPlace(part);
                }
                bool isNamed = PartKind(part) == PartVariable && IsSameText(tables.PartNames[2 * part + 1], name);
                if (isNamed && IsOn(owner) && IsSameText(tables.InstanceNames[owner], instance)) {
                    return PartPlace(part);
                }
            }
            return -1;
        }

        /// <summary>The variable's event tells the others of it. If it has none, waiting guards are tried again.</summary>
        private void AssignFromOutside(int variable, Value value, int published) {
            Note("restore");
            ForgetDestroyed();
            TurnFullPage();
            OwnTape().PutIdleTime();
            OwnTape().PutEntry(4 /* Entry */, 13 /* Assign */);
            OwnTape().page.AddCount(variable);
            RecordValue(value, 0);
            SetVariable(variable, value);
            Step(published >= 0 ? CauseEvent : CauseTick, published >= 0 ? published : 0, value, Null);
            NoteSnapshot();
        }

        /// <summary>False unless the NPC is settled, and the game's objects that it holds have numbers.</summary>
        private bool SaveCompactTo(Bits bits, Numbering objects) {
            bits.Put(CompactMark(), 32);
            bits.Put(0, 32);
            int entry = 0;
            for (int index = 0; index < tables.SlotCount; index++) {
                int choices = tables.Layout[entry + 2];
                int choice = choices;
                while (choice > 0 && tables.Layout[entry + 2 + choice] != Slot(index)) {
                    choice -= 1;
                }
                bits.Put(choice, WidthOf(choices));
                entry += 3 + choices;
            }
            for (int place = 0; place < timers.Size(); place++) {
                Timer timer = timers.At(place);
                bits.Put(1, 1);
                bits.Put(timer.left - UncountedTime(), 64);
                bits.Put(timer.instance, 16);
                bits.Put(timer.message.eventId, 16);
                PutValue(bits, objects, timer.message.payload);
                PutValue(bits, objects, timer.message.name);
                PutValue(bits, objects, timer.id);
            }
            bits.Put(0, 1);
            for (int index = 0; index < tables.VariableCount; index++) {
                PutValue(bits, objects, VariableAt(index));
            }
            PutChecksum(bits);
            return IsFitToSave(bits);
        }

        /// <summary>Begins a compact save. One from the first release begins with the fingerprint itself, and has no checksum.</summary>
        private long CompactMark() {
            long fingerprint = tables.Fingerprint;
            return (long)TwoToThe32 - 1 - fingerprint;
        }

        /// <summary>From just after its head.</summary>
        private bool RestoreCompact(Bits bits, Numbering objects) {
            Ints numbers = new Ints();
            TakeSlots(bits, numbers);
            Pool<Timer> pending = new Pool<Timer>();
            while (bits.Require(pending.Size() <= MaxTimers) && bits.Take(1) == 1) {
                TakeTimer(bits, objects, pending.Add());
            }
            Pool<Held> values = new Pool<Held>();
            for (int index = 0; index < tables.VariableCount; index++) {
                values.Add().value = TakeValue(bits, objects);
            }
            if (!bits.Require(bits.IsAtEnd())) {
                return false;
            }
            Adopt(numbers, values, pending);
            return true;
        }

        private void Adopt(Ints numbers, Pool<Held> values, Pool<Timer> pending) {
            Note("restore");
            RecordStop();
            for (int index = 0; index < tables.SlotCount; index++) {
                SetSlot(index, numbers.At(index));
            }
            for (int index = 0; index < tables.VariableCount; index++) {
                SetVariable(index, values.At(index).value);
            }
            if (tables.HasTimers) {
                timers.Swap(pending);
            }
            WatchFirstTimer();
            mode = RestingMode();
        }

        /// <summary>A region's slot must be in use just when its parallel state is active.</summary>
        private void TakeSlots(Bits bits, Ints numbers) {
            int entry = 0;
            for (int index = 0; index < tables.SlotCount; index++) {
                int owner = tables.Layout[entry];
                int choices = tables.Layout[entry + 2];
                int choice = (int)bits.Take(WidthOf(choices));
                bool isInUse = choice > 0;
                bool fitsOwner = owner == 0 || isInUse == (numbers.At(owner - 1) == tables.Layout[entry + 1]);
                bool isValid = bits.Require(choice <= choices && fitsOwner);
                numbers.Add(isValid && isInUse ? tables.Layout[entry + 2 + choice] : 0);
                entry += 3 + choices;
            }
        }

        private void TakeTimer(Bits bits, Numbering objects, Timer timer) {
            timer.left = bits.Take(64);
            timer.instance = (int)bits.Take(16);
            timer.message.eventId = (int)bits.Take(16);
            timer.message.payload = TakeValue(bits, objects);
            timer.message.name = TakeValue(bits, objects);
            timer.id = TakeValue(bits, objects);
            bits.Require(tables.HasTimers && timer.left >= 0 && timer.instance < tables.InstanceCount);
            bits.Require(timer.message.eventId < tables.EventCount);
            bits.Require(!IsList(timer.message.name) || IsLabel(timer.message.name));
        }

        private static void PutValue(Bits bits, Numbering objects, Value value) {
            int kind = KindOf(value);
            if (bits.isSound && kind == KindObject && !objects.IsGiven()) {
                Remark(bits, "A chart holds one of the game's objects, and nothing was given to number those.");
            } else if (bits.isSound && !IsWithinLimits(value)) {
                Remark(bits, "A chart holds a value that is past the limits on size.");
            }
            if (!bits.Require((kind != KindObject || objects.IsGiven()) && IsWithinLimits(value))) {
                return;
            }
            bits.Put(kind, 3);
            if (kind == KindBoolean) {
                bits.Put(NumberOf(value) > 0 ? 1 : 0, 1);
            } else if (kind == KindNumber) {
                bits.Put(BitsOf(NumberOf(value)), 64);
            } else if (kind == KindObject) {
                bits.Put(objects.IdOf(value), 64);
            } else if (kind == KindText) {
                Ints text = new Ints();
                AddUtf8(text, TextOf(value));
                bits.Put(text.Size(), 32);
                for (int index = 0; index < text.Size(); index++) {
                    bits.Put(text.At(index), 8);
                }
            } else if (IsCompound(value)) {
                bits.Put(CountOf(value), 16);
                for (int place = 0; place < CountOf(value); place++) {
                    PutValue(bits, objects, ItemOf(value, place));
                }
            }
        }

        private Value TakeValue(Bits bits, Numbering objects) {
            return TakeValueAt(bits, objects, 0);
        }

        private Value TakeValueAt(Bits bits, Numbering objects, int depth) {
            int kind = (int)bits.Take(3);
            if (bits.Require(kind <= KindRecord && depth <= 16) && kind >= KindList) {
                Value made = kind == KindList ? NewList() : NewRecord();
                int count = (int)bits.Take(16);
                for (int place = 0; place < count && bits.isSound; place++) {
                    AddItem(made, TakeValueAt(bits, objects, depth + 1));
                    bits.Require(kind == KindList || (count % 2 == 0 && (place % 2 == 1 || IsText(ItemOf(made, place)))));
                }
                return bits.Require(IsWithinLimits(made)) ? made : Null;
            }
            if (kind == KindBoolean) {
                return Of(bits.Take(1) == 1);
            }
            if (kind == KindNumber) {
                return Of(NumberWithBits(bits.Take(64)));
            }
            if (kind == KindText) {
                long length = bits.Take(32);
                Ints text = new Ints();
                while (text.Size() < length && bits.isSound) {
                    text.Add((int)bits.Take(8));
                }
                return TextOfUtf8(text);
            }
            if (kind == KindObject) {
                long id = bits.Take(64);
                if (bits.isSound && objects.IsGiven()) {
                    return objects.WithId(id);
                }
            }
            return Null;
        }

        private static int WidthOf(int largest) {
            return largest == 0 ? 0 : 1 + WidthOf(largest / 2);
        }

        /// <summary>All by name, so that it can be restored after a patch.</summary>
        private bool SaveNamed(Bits bits, Numbering objects) {
            bits.Put(NamedSave, 32);
            bits.Put(0, 32);
            bits.Put(tables.PartsDigest, 32);
            PutText(bits, tables.SavedAs);
            PutShared(bits, objects, tables.ClockVariable);
            PutShared(bits, objects, tables.SeedVariable);
            for (int part = 0; part < tables.PartCount; part++) {
                if (PartKind(part) == PartInstance && HasActiveState(part)) {
                    bits.Put(1, 1);
                    PutInstance(bits, objects, part);
                }
            }
            bits.Put(0, 1);
            for (int place = 0; place < timers.Size(); place++) {
                bits.Put(1, 1);
                PutNamedTimer(bits, objects, place);
            }
            bits.Put(0, 1);
            PutChecksum(bits);
            return IsFitToSave(bits);
        }

        private static void PutChecksum(Bits bits) {
            long sum = ChecksumOf(bits);
            for (int index = 0; index < 4; index++) {
                bits.bytes.Set(4 + index, (int)((sum >> (8 * index)) & 255));
            }
        }

        private bool IsFitToSave(Bits bits) {
            if (mode == ModeNew) {
                Remark(bits, "The NPC has not started.");
            } else if (HasStopped()) {
                Remark(bits, "The NPC has stopped.");
            } else if (!IsSettled()) {
                Remark(bits, "The NPC is in the middle of a step. Save it between frames.");
            }
            return bits.Require(IsSettled());
        }

        private void PutShared(Bits bits, Numbering objects, int variable) {
            if (variable >= 0) {
                PutValue(bits, objects, VariableAt(variable));
            } else {
                PutValue(bits, objects, Null);
            }
        }

        private bool HasActiveState(int owner) {
            for (int part = owner + 1; IsPartOfSame(part); part++) {
                if (PartKind(part) == PartState && IsHeld(part)) {
                    return true;
                }
            }
            return false;
        }

        private void PutInstance(Bits bits, Numbering objects, int owner) {
            PutText(bits, tables.PartKeys[owner]);
            PutText(bits, tables.InstanceNames[PartPlace(owner)]);
            for (int part = owner + 1; IsPartOfSame(part); part++) {
                bool isVariable = PartKind(part) == PartVariable || PartKind(part) == PartHiddenVariable;
                if (isVariable || (PartKind(part) <= PartMark && IsHeld(part))) {
                    bits.Put(1, 1);
                    bits.Put(PartKind(part), 3);
                    PutText(bits, tables.PartKeys[part]);
                }
                if (isVariable && bits.isSound) {
                    PutValue(bits, objects, VariableAt(PartPlace(part)));
                    if (!bits.isSound) {
                        string instance = tables.InstanceNames[PartPlace(owner)];
                        RemarkOn(bits, instance, "the variable", tables.PartKeys[part], "cannot be saved.");
                    }
                }
            }
            bits.Put(0, 1);
        }

        private void PutNamedTimer(Bits bits, Numbering objects, int place) {
            Timer timer = timers.At(place);
            int owner = 0;
            while (PartKind(owner) != PartInstance || PartPlace(owner) != timer.instance) {
                owner += 1;
            }
            PutText(bits, tables.PartKeys[owner]);
            PutKeyAt(bits, owner, PartEvent, timer.message.eventId);
            PutText(bits, tables.EventNames[timer.message.eventId]);
            int number = AddressIn(timer.message.name);
            PutKeyAt(bits, owner, PartSubChart, number == 0 ? 0 : number - (number - 1) % 4);
            bits.Put(timer.left - UncountedTime(), 64);
            bool wasSound = bits.isSound;
            PutValue(bits, objects, timer.message.payload);
            PutValue(bits, objects, timer.message.name);
            PutValue(bits, objects, timer.id);
            if (wasSound && !bits.isSound) {
                string instance = tables.InstanceNames[timer.instance];
                RemarkOn(bits, instance, "the timer", tables.EventNames[timer.message.eventId], "cannot be saved.");
            }
        }

        /// <summary>An empty text where the instance has no such part.</summary>
        private void PutKeyAt(Bits bits, int owner, int kind, int place) {
            for (int part = owner + 1; IsPartOfSame(part); part++) {
                if (PartKind(part) == kind && PartPlace(part) == place) {
                    PutText(bits, tables.PartKeys[part]);
                    return;
                }
            }
            PutText(bits, "");
        }

        private int PartKind(int part) {
            return tables.Parts[4 * part];
        }

        /// <summary>A slot, a variable, an instance, an event or an address.</summary>
        private int PartPlace(int part) {
            return tables.Parts[4 * part + 1];
        }

        private bool IsPartOfSame(int part) {
            return part < tables.PartCount && PartKind(part) != PartInstance;
        }

        private bool IsHeld(int part) {
            return Covers(part, Slot(PartPlace(part)));
        }

        /// <summary>Whether a slot with this number holds the part's state, or one inside it.</summary>
        private bool Covers(int part, int number) {
            return number >= tables.Parts[4 * part + 2] && number <= tables.Parts[4 * part + 3];
        }

        private static void PutText(Bits bits, string text) {
            Ints units = new Ints();
            AddUtf8(units, text);
            for (int index = 0; index < units.Size(); index++) {
                bits.Put(units.At(index), 8);
            }
            bits.Put(0, 8);
        }

        /// <summary>FNV-1a, which any change to one byte alters.</summary>
        private static long ChecksumOf(Bits bits) {
            long sum = 1;
            for (int index = HeadBytes; index < bits.bytes.Size(); index++) {
                sum = LowBits((sum ^ bits.bytes.At(index)) * 16777619);
            }
            return sum;
        }

        private static void Remark(Bits bits, string sentence) {
            AddUtf8(bits.remarks, sentence);
            bits.remarks.Add(10);
        }

        /// <summary>"Guard: the state `top` is gone."</summary>
        private static void RemarkOn(Bits bits, string instance, string noun, string name, string ending) {
            AddUtf8(bits.remarks, instance);
            AddUtf8(bits.remarks, ": ");
            AddUtf8(bits.remarks, noun);
            AddUtf8(bits.remarks, " `");
            AddUtf8(bits.remarks, name);
            AddUtf8(bits.remarks, "` ");
            Remark(bits, ending);
        }

        /// <summary>Nothing changes until all has been read.</summary>
        private bool RestoreAny(Bits bits, Numbering objects) {
            if (IsStepping()) {
                Remark(bits, "The NPC is in the middle of a step. Restore it between frames.");
                return false;
            }
            long first = bits.Take(32);
            bool isRestored = false;
            if (first == NamedSave) {
                bits.Require(bits.Take(32) == ChecksumOf(bits));
                bool isPatched = bits.Take(32) != tables.PartsDigest;
                Value project = TakeText(bits);
                if (bits.isSound && isPatched && !IsSameText(TextOf(project), tables.SavedAs)) {
                    AddUtf8(bits.remarks, "This is a save of another project: ");
                    Remark(bits, TextOf(project));
                    return false;
                }
                isRestored = bits.isSound && RestoreNamed(bits, objects, isPatched);
            } else if (first == CompactMark()) {
                isRestored = bits.Require(bits.Take(32) == ChecksumOf(bits)) && RestoreCompact(bits, objects);
            } else if (first == tables.Fingerprint) {
                isRestored = RestoreCompact(bits, objects);
            } else {
                Remark(bits, "This is no save of an NPC, or a compact one of other charts.");
                return false;
            }
            if (!isRestored) {
                bits.remarks.Clear();
                Remark(bits, "The save is damaged.");
            } else {
                NoteSnapshot();
                RecordResumption();
            }
            return isRestored;
        }

        private bool RestoreNamed(Bits bits, Numbering objects, bool isPatched) {
            Restored restored = new Restored();
            MakeBlank(restored);
            TakeShared(bits, objects, restored, tables.ClockVariable);
            TakeShared(bits, objects, restored, tables.SeedVariable);
            while (bits.Take(1) == 1) {
                TakeInstance(bits, objects, restored, isPatched);
            }
            while (bits.Require(restored.pending.Size() <= MaxTimers) && bits.Take(1) == 1) {
                TakeNamedTimer(bits, objects, restored);
            }
            if (!bits.Require(bits.IsAtEnd())) {
                return false;
            }
            JoinRegions(restored.numbers);
            bool hasNew = RemarkOnWhatIsNew(bits, restored);
            Adopt(restored.numbers, restored.values, restored.pending);
            if (isPatched || hasNew || tables.ActivityCount > 0) {
                Step(CauseResume, isPatched ? 1 : 0, TextOfUtf8(restored.found), Null);
            }
            return true;
        }

        private void MakeBlank(Restored restored) {
            for (int index = 0; index < tables.SlotCount; index++) {
                restored.numbers.Add(0);
            }
            for (int index = 0; index < tables.VariableCount; index++) {
                restored.values.Add().value = Null;
            }
            for (int part = 0; part < tables.PartCount; part++) {
                restored.found.Add('0');
            }
        }

        private void TakeShared(Bits bits, Numbering objects, Restored restored, int variable) {
            Value value = TakeValue(bits, objects);
            if (variable >= 0 && IsNumeric(value)) {
                restored.values.At(variable).value = value;
            }
        }

        private Value TakeText(Bits bits) {
            Ints units = new Ints();
            int unit = (int)bits.Take(8);
            while (unit != 0 && bits.isSound) {
                units.Add(unit);
                unit = (int)bits.Take(8);
            }
            return TextOfUtf8(units);
        }

        /// <summary>Less than 0 if it is gone or switched off.</summary>
        private int OwnerCalled(string id) {
            for (int part = 0; part < tables.PartCount; part++) {
                if (PartKind(part) == PartInstance && IsOn(PartPlace(part)) && IsSameText(tables.PartKeys[part], id)) {
                    return part;
                }
            }
            return -1;
        }

        private int PartCalled(int owner, int kind, string key) {
            for (int part = owner + 1; owner >= 0 && IsPartOfSame(part); part++) {
                if (PartKind(part) == kind && IsSameText(tables.PartKeys[part], key)) {
                    return part;
                }
            }
            return -1;
        }

        private void TakeInstance(Bits bits, Numbering objects, Restored restored, bool isPatched) {
            Value id = TakeText(bits);
            Value name = TakeText(bits);
            int owner = OwnerCalled(TextOf(id));
            if (owner < 0) {
                AddUtf8(bits.remarks, TextOf(name));
                Remark(bits, " is gone, or switched off.");
            } else {
                restored.found.Set(owner, '1');
            }
            while (bits.Take(1) == 1) {
                int kind = (int)bits.Take(3);
                Value key = TakeText(bits);
                int part = PartCalled(owner, kind, TextOf(key));
                bool isKept = part >= 0;
                if (kind == PartVariable || kind == PartHiddenVariable) {
                    Value value = TakeValue(bits, objects);
                    isKept = isKept && (!isPatched || FitsVariable(PartPlace(part), value));
                    if (isKept) {
                        restored.values.At(PartPlace(part)).value = value;
                    }
                } else if (isKept && kind <= PartRecord && !Covers(part, restored.numbers.At(PartPlace(part)))) {
                    restored.numbers.Set(PartPlace(part), tables.Parts[4 * part + 2]);
                }
                if (isKept) {
                    restored.found.Set(part, '1');
                } else if (owner >= 0 && part < 0 && (kind == PartState || kind == PartVariable)) {
                    string noun = kind == PartState ? "the state" : "the variable";
                    RemarkOn(bits, tables.InstanceNames[PartPlace(owner)], noun, TextOf(key), "is gone.");
                }
            }
        }

        private void TakeNamedTimer(Bits bits, Numbering objects, Restored restored) {
            Value id = TakeText(bits);
            Value eventKey = TakeText(bits);
            Value spelled = TakeText(bits);
            Value chartKey = TakeText(bits);
            Timer timer = restored.pending.Add();
            timer.left = bits.Take(64);
            timer.message.payload = TakeValue(bits, objects);
            timer.message.name = TakeValue(bits, objects);
            timer.id = TakeValue(bits, objects);
            bits.Require(timer.left >= 0 && (!IsList(timer.message.name) || IsLabel(timer.message.name)));
            int owner = OwnerCalled(TextOf(id));
            int eventPart = PartCalled(owner, PartEvent, TextOf(eventKey));
            int chartPart = PartCalled(owner, PartSubChart, TextOf(chartKey));
            bool isComputed = tables.HasTimers && LengthOf(TextOf(eventKey)) == 0;
            int number = bits.isSound ? AddressIn(timer.message.name) : 0;
            if (owner < 0 || (eventPart < 0 && !isComputed) || (chartPart < 0 && number > 0)) {
                if (owner >= 0) {
                    RemarkOn(bits, tables.InstanceNames[PartPlace(owner)], "the timer", TextOf(spelled), "is gone.");
                }
                restored.pending.RemoveAt(restored.pending.Size() - 1);
                return;
            }
            timer.instance = PartPlace(owner);
            timer.message.eventId = eventPart >= 0 ? PartPlace(eventPart) : NearestEvent(TextOf(spelled));
            if (number > 0) {
                Value label = NewList();
                AddItem(label, ItemOf(timer.message.name, 0));
                AddItem(label, OfCount(PartPlace(chartPart) + (number - 1) % 4));
                AddItem(label, ItemOf(timer.message.name, 2));
                timer.message.name = label;
            }
        }

        /// <summary>A state that now lies in a region makes its parallel state active, and a region of any other is left.</summary>
        private void JoinRegions(Ints numbers) {
            Ints entries = new Ints();
            int entry = 0;
            for (int index = 0; index < tables.SlotCount; index++) {
                entries.Add(entry);
                entry += 3 + tables.Layout[entry + 2];
            }
            for (int index = tables.SlotCount - 1; index >= 0; index--) {
                int owner = tables.Layout[entries.At(index)];
                if (owner > 0 && numbers.At(index) != 0) {
                    numbers.Set(owner - 1, tables.Layout[entries.At(index) + 1]);
                }
            }
            for (int index = 0; index < tables.SlotCount; index++) {
                int owner = tables.Layout[entries.At(index)];
                if (owner > 0 && numbers.At(owner - 1) != tables.Layout[entries.At(index) + 1]) {
                    numbers.Set(index, 0);
                }
            }
        }

        /// <summary>Returns whether some instance is new.</summary>
        private bool RemarkOnWhatIsNew(Bits bits, Restored restored) {
            bool hasNew = false;
            int owner = 0;
            for (int part = 0; part < tables.PartCount; part++) {
                if (PartKind(part) == PartInstance) {
                    owner = part;
                }
                string instance = tables.InstanceNames[PartPlace(owner)];
                bool isFound = restored.found.At(part) == '1';
                if (part == owner && !isFound && IsOn(PartPlace(part)) && IsPartOfSame(part + 1)) {
                    AddUtf8(bits.remarks, instance);
                    Remark(bits, " starts afresh.");
                    hasNew = true;
                } else if (PartKind(part) == PartVariable && !isFound && restored.found.At(owner) == '1') {
                    RemarkOn(bits, instance, "the variable", tables.PartKeys[part], "starts afresh.");
                } else if (PartKind(part) == PartState && isFound && !Covers(part, restored.numbers.At(PartPlace(part)))) {
                    RemarkOn(bits, instance, "the state", tables.PartKeys[part], "is no longer active.");
                }
            }
            return hasNew;
        }

        private bool IsTicket(int variable) {
            for (int activity = 0; activity < tables.ActivityCount; activity++) {
                if (tables.Activities[4 * activity] == variable) {
                    return true;
                }
            }
            return false;
        }

        private void DropAllTimers() {
            while (!timers.IsEmpty()) {
                RemoveTimer(timers.Size() - 1);
            }
            WatchFirstTimer();
        }

        /// <summary>"Brain.fleeing, Legs.running": each active state that has no active one inside it.</summary>
        private void ListActiveStates(Ints text) {
            for (int state = 0; state < tables.StateCount; state++) {
                int index = tables.States[4 * state + 1];
                if (Slot(index) == tables.States[4 * state + 2] && !HasRegions(index, Slot(index))) {
                    AddUtf8(text, text.Size() > 0 ? ", " : "");
                    AddUtf8(text, tables.InstanceNames[tables.States[4 * state]]);
                    AddUtf8(text, ".");
                    AddUtf8(text, tables.StateIds[state]);
                }
            }
        }

        private bool HasRegions(int holder, int number) {
            int entry = 0;
            for (int index = 0; index < tables.SlotCount; index++) {
                if (tables.Layout[entry] == holder + 1 && tables.Layout[entry + 1] == number) {
                    return true;
                }
                entry += 3 + tables.Layout[entry + 2];
            }
            return false;
        }

        private void Step(int cause, int eventId, Value payload, Value name) {
            mode = ModeBusy;
            isStepping = true;
            shownEvent = 0;
            try {
                RunStep(cause, eventId, payload, name);
                End();
            } finally {
                if (isStepping) {
                    Abandon();
                }
            }
        }

        private bool FinishSending() {
            if (HasWork()) {
                EmptyQueues(1);
            }
            End();
            return !HasStopped();
        }

        private void End() {
            GiveBack();
            if (tables.MakesCompounds) {
                Sweep();
            }
            EndStep();
        }

        /// <summary>An exception from a module has left the step unfinished, which stops the NPC.</summary>
        private void Abandon() {
            GiveBack();
            mode = ModeStopped;
            trace?.Flush();
        }

        private Frame Borrow() {
            frame = firstSpareFrame ?? new Frame();
            firstSpareFrame = frame.NextSpare;
            return frame;
        }

        private void GiveBack() {
            isStepping = false;
            if (frame == null) {
                return;
            }
            frame.Payload = frame.Name = Null;
            frame.Scratch.Clear();
            frame.NextSpare = firstSpareFrame;
            firstSpareFrame = frame;
            frame = null;
        }

        private static bool Reported(bool outcome, Bits bits, ICollection<string> report) {
            foreach (string sentence in TextOfUtf8(bits.remarks).Text.Split('\n')) {
                if (sentence.Length > 0) {
                    report?.Add(sentence);
                }
            }
            return outcome;
        }

        private Bits BitsToSave() {
            if (IsSettled()) {
                ForgetDestroyed();
            }
            return new Bits();
        }

        private void ForgetDestroyed() {
            for (int index = 0; index < variables.Length; index++) {
                if (variables[index].IsDestroyed) {
                    NoteDestroyed(variables[index]);
                    variables[index] = Null;
                }
            }
        }

        private void Sweep() {
            if (!OwnHeap().IsUntidy) {
                return;
            }
            foreach (Value value in variables) {
                ChartHeap.Hold(value);
            }
            for (int place = 0; place < timers.Size(); place++) {
                ChartHeap.Hold(timers.At(place).message.payload);
                ChartHeap.Hold(timers.At(place).message.name);
                ChartHeap.Hold(timers.At(place).id);
            }
            OwnHeap().Sweep();
        }

        private void Show(int eventId, Value payload, Value name) {
            shownEvent = eventId;
            Frame holder = frame ?? Borrow();
            holder.Payload = payload;
            holder.Name = name;
        }

        private int ShownEvent() => shownEvent;

        private Value ShownPayload() => frame == null ? Null : frame.Payload;

        private Value ShownName() => frame == null ? Null : frame.Name;

        private bool IsStepping() => isStepping;

        private bool HasWork() => frame != null;

        private Scratch Work() => (frame ?? Borrow()).Scratch;

        private Trace Tracer() => trace;

        private Tape OwnTape() => tape;

        private static bool FitsSingle(double number) => (double)(float)number == number;

        private static int IdentityOf(Value held) => held.As<object>().GetHashCode() & int.MaxValue;

        private static string LabelOf(Value held) => held.As<object>().ToString() ?? "";

        private Value VariableAt(int index) => variables[index];

        private void SetVariable(int index, Value value) => variables[index] = value;

        private int NextAlike(int state) => state < tables.NextAlike.Length ? tables.NextAlike[state] : 0;

        private int EventNamed(string name) => tables.Events.TryGetValue(name, out int found) ? found : -1;

        private void SetNumber(int index, double number) => variables[index] = number;

        private static void LogLine(string instance, string label, Value value) => ChartLog.Sink?.Invoke(instance, label, value);

        private static long BitsOf(double number) => double.IsNaN(number) ? 0x7ff8000000000000 : BitConverter.DoubleToInt64Bits(number);

        private static double NumberWithBits(long bits) => BitConverter.Int64BitsToDouble(bits);

        private static void AddUtf8(Ints bytes, string text) => bytes.AddBytes(Encoding.UTF8.GetBytes(text));

        private static Value TextOfUtf8(Ints bytes) => Encoding.UTF8.GetString(bytes.ToBytes());

        private sealed class Envelope {
            internal int eventId;
            internal Value payload;
            /// <summary>A name that no chart spells out, or null. The event is then the nearest that hears it. Or else a label.</summary>
            internal Value name;

            internal void Fill(int newEvent, Value newPayload, Value newName) {
                eventId = newEvent;
                payload = newPayload;
                name = newName;
            }
        }

        private sealed class Queue {
            internal readonly Pool<Envelope> items = new Pool<Envelope>();
            internal int next;

            internal bool PopInto(Envelope wanted) {
                if (next == items.Size()) {
                    return false;
                }
                Envelope first = items.At(next);
                wanted.Fill(first.eventId, first.payload, first.name);
                first.payload = Null;
                next += 1;
                if (next == items.Size()) {
                    Clear();
                }
                return true;
            }

            internal void Clear() {
                items.Clear();
                next = 0;
            }
        }

        private sealed class Timer {
            /// <summary>In microseconds.</summary>
            internal long left;
            internal int instance;
            internal readonly Envelope message = new Envelope();
            internal Value id;
        }

        /// <summary>A transition, with the states inside its source and those that it exits, as ranges.</summary>
        private sealed class Selection {
            internal int transition;
            internal int source;
            internal int sourceEnd;
            internal int domain;
            internal int domainEnd;

            internal bool ExitsAnyOf(int first, int end) {
                return first < domainEnd && domain < end;
            }
        }

        /// <summary>What a step needs while it lasts. NPCs borrow it from their thread, so that none has queues of its own.</summary>
        private sealed class Scratch {
            internal readonly Queue ai = new Queue();
            internal readonly Queue game = new Queue();
            internal readonly Queue raised = new Queue();
            internal readonly Queue letters = new Queue();
            internal readonly Envelope delivered = new Envelope();
            /// <summary>The raised event that is being handled.</summary>
            internal readonly Envelope current = new Envelope();
            internal bool isOnRaised;
            internal int laps;
            internal Value computedName;
            /// <summary>After a restore: for each part, the digit 1 if the save had it.</summary>
            internal Value savedParts;
            internal readonly Pool<Selection> selected = new Pool<Selection>();
            internal readonly Ints tried = new Ints();

            internal void Clear() {
                ai.Clear();
                game.Clear();
                raised.Clear();
                letters.Clear();
                delivered.payload = Null;
                current.payload = Null;
                isOnRaised = false;
            }
        }

        private sealed class Held {
            internal Value value;
        }

        /// <summary>Numbers of any width, packed with the lowest bit first.</summary>
        private sealed class Bits {
            internal readonly Ints bytes = new Ints();
            /// <summary>Sentences for the game, each ended by a line feed, in UTF-8.</summary>
            internal readonly Ints remarks = new Ints();
            internal int count;
            internal bool isSound = true;

            internal void Put(long number, int width) {
                int done = 0;
                while (done < width) {
                    int used = count % 8;
                    int piece = width - done < 8 - used ? width - done : 8 - used;
                    int part = (int)((number >> done) & ((1 << piece) - 1));
                    if (used == 0) {
                        bytes.Add(part);
                    } else {
                        bytes.Set(count / 8, bytes.At(count / 8) | (part << used));
                    }
                    count += piece;
                    done += piece;
                }
            }

            internal long Take(int width) {
                long number = 0;
                int done = 0;
                while (done < width && Require(count / 8 < bytes.Size())) {
                    int used = count % 8;
                    int piece = width - done < 8 - used ? width - done : 8 - used;
                    long part = (bytes.At(count / 8) >> used) & ((1 << piece) - 1);
                    number = number | (part << done);
                    count += piece;
                    done += piece;
                }
                return number;
            }

            /// <summary>Returns whether all has been as it should so far.</summary>
            internal bool Require(bool condition) {
                isSound = isSound && condition;
                return isSound;
            }

            internal bool IsAtEnd() {
                return (count + 7) / 8 == bytes.Size();
            }
        }

        /// <summary>An NPC's recent past: all that the game has told and answered it. Each page begins with a snapshot.</summary>
        private sealed class Tape {
            internal readonly Bytes page = new Bytes();
            /// <summary>The size at which the page is turned.</summary>
            internal int fullAt;
            /// <summary>The microseconds in which nothing has happened. They are written only when something does.</summary>
            internal long idle;
            internal long lastIdle;
            /// <summary>The microseconds since the record began.</summary>
            internal long age;
            /// <summary>The tick in hand has changed something.</summary>
            internal bool hasMoved;
            /// <summary>What is written now counts for nothing, until the next snapshot.</summary>
            internal bool isBroken = true;
            internal int id;
            internal readonly Bytes earlier = new Bytes();
            /// <summary>How many bytes came before this page, and how many Sheaf has. Less than 0 if it has none.</summary>
            internal long before;
            internal long sent = -1;
            /// <summary>The age at which the next check is due, and the page's size after the last.</summary>
            internal long checkAt;
            internal int checkedSize;
            /// <summary>What the last check found. A value stands here as a digest.</summary>
            internal readonly Ints knownSlots = new Ints();
            internal readonly Ints knownVariables = new Ints();
            internal readonly Ints knownParameters = new Ints();
            internal int nextParameter;
            /// <summary>The objects that have been named, and where the last name was written.</summary>
            internal readonly Ints objects = new Ints();
            internal int namedAt;
            /// <summary>Of the objects in the value that is being written. Their places do not tell them apart, being used again.</summary>
            internal long objectsDigest;

            internal void PutEntry(int sort, int number) {
                page.AddCount(8 * number + sort);
            }

            internal void PutIdleTime() {
                if (idle > 0 && idle == lastIdle) {
                    PutEntry(4 /* Entry */, 7 /* IdleAgain */);
                } else if (idle > 0) {
                    PutEntry(4 /* Entry */, 6 /* Idle */);
                    page.AddCount(idle);
                    lastIdle = idle;
                }
                idle = 0;
            }

            internal void Turn() {
                before += page.Size();
                earlier.Swap(page);
                page.Cut(0);
            }

            internal void ForgetAll() {
                knownSlots.Clear();
                knownVariables.Clear();
                knownParameters.Clear();
                objects.Clear();
                lastIdle = 0;
            }

            /// <summary>Takes back what has been written since the page had this size.</summary>
            internal void Rewind(int mark) {
                page.Cut(mark);
                if (namedAt > mark) {
                    objects.Clear();
                    namedAt = 0;
                }
            }

            /// <summary>Takes it back only if it is what was written for the item the last time.</summary>
            internal void RewindIfKnown(int mark, Ints known, int item) {
                long digest = objectsDigest + 1;
                for (int index = mark; index < page.Size(); index++) {
                    digest = (digest * 16777619 + page.At(index)) % 2147483629;
                }
                while (known.Size() <= item) {
                    known.Add(-1);
                }
                if (known.At(item) == (int)digest) {
                    Rewind(mark);
                }
                known.Set(item, (int)digest);
            }

            /// <summary>The frames with what Sheaf does not have yet.</summary>
            internal void PutNews(Bytes frames) {
                PutUnsent(frames, earlier, before - earlier.Size());
                PutUnsent(frames, page, before);
            }

            internal void PutUnsent(Bytes frames, Bytes source, long first) {
                if (source.Size() == 0 || sent >= first + source.Size()) {
                    return;
                }
                if (sent > first) {
                    frames.AddFrame(6 /* MoreOfPage */, id, source, (int)(sent - first));
                } else {
                    frames.AddFrame(sent == first ? 4 /* Page */ : 5 /* PageAfterGap */, id, source, 0);
                }
                sent = first + source.Size();
            }
        }

        /// <summary>What a save holds, in the numbers that the NPC has now.</summary>
        private sealed class Restored {
            internal readonly Ints numbers = new Ints();
            internal readonly Pool<Held> values = new Pool<Held>();
            internal readonly Pool<Timer> pending = new Pool<Timer>();
            /// <summary>For each part, the digit 1 if the save has it, and else 0.</summary>
            internal readonly Ints found = new Ints();
        }

        /// <summary>The event in hand, and the rest that a step needs.</summary>
        private sealed class Frame {
            internal readonly Scratch Scratch = new Scratch();
            internal Frame NextSpare;
            internal Value Payload, Name;
        }

        private sealed class Numbering {
            internal ISavedObjects Objects;

            internal bool IsGiven() => Objects != null;

            internal long IdOf(Value held) => Objects.IdOf(held.As<object>());

            internal Value WithId(long id) => Value.Of(Objects.WithId(id));
        }

        /// <summary>A list that keeps the records which it has held, and hands them out again.</summary>
        private sealed class Pool<T> where T : new() {
            private List<T> records = new List<T>();
            private int count;

            internal int Size() => count;

            internal bool IsEmpty() => count == 0;

            internal T At(int index) => records[index];

            internal void Clear() => count = 0;

            internal T Add() => Insert(count);

            internal T Insert(int index) {
                if (count == records.Count) {
                    records.Add(new T());
                }
                T spare = records[count];
                for (int moved = count; moved > index; moved--) {
                    records[moved] = records[moved - 1];
                }
                records[index] = spare;
                count++;
                return spare;
            }

            internal void RemoveAt(int index) {
                T spare = records[index];
                records.RemoveAt(index);
                records.Add(spare);
                count--;
            }

            internal void Swap(Pool<T> other) {
                List<T> ownRecords = records;
                int ownCount = count;
                records = other.records;
                count = other.count;
                other.records = ownRecords;
                other.count = ownCount;
            }
        }

        private sealed class Ints {
            private readonly List<int> numbers = new List<int>();

            internal int Size() => numbers.Count;

            internal int At(int index) => numbers[index];

            internal void Set(int index, int number) => numbers[index] = number;

            internal void Add(int number) => numbers.Add(number);

            internal void Clear() => numbers.Clear();

            internal void AddBytes(byte[] bytes) => Array.ForEach(bytes, unit => numbers.Add(unit));

            internal byte[] ToBytes() => numbers.ConvertAll(number => (byte)number).ToArray();
        }
    }
}
