namespace Sheaf {
    using System.Collections.Generic;

    /// <summary>What all NPCs of one project share.</summary>
    public sealed class Tables {
        public string Project;
        public long Fingerprint;
        /// <summary>What a trace carries. In a population it is that of the member as a project of its own.</summary>
        public long[] MaskFingerprints;
        public int MaxDeliveries, SlotCount, VariableCount;
        /// <summary>Less than 0 where no chart needs one.</summary>
        public int SeedVariable = -1, ClockVariable = -1;
        public bool MakesCompounds, HasTimers, HearsStrangers;
        /// <summary>For each activity: its ticket's variable, its slot, and the events of its success and its failure.</summary>
        public int[] Activities = { };
        public string[] InstanceNames, StateIds, MaskNames;
        /// <summary>For each mask, the instances that it switches off, in order.</summary>
        public int[][] SwitchedOff;
        /// <summary>For each state: its instance, its slot, and the first and the last number at which it is active.</summary>
        public ushort[] Ranges;
        /// <summary>In a population, the next state that goes by the same constant, or 0.</summary>
        public ushort[] NextAlike = { };
        /// <summary>For each slot: one more than its parallel state's slot, that state's number, how many numbers it rests on, and those.</summary>
        public ushort[] Layout;
        /// <summary>What a save names. For each: its kind, its place, and for a state the first and the last of its numbers.</summary>
        public int[] Parts;
        public string[] PartKeys;
        /// <summary>Two for each part, by which a trace knows a variable, or a state that a history remembers.</summary>
        public string[] PartNames;
        public long PartsDigest;
        /// <summary>The project's first name.</summary>
        public string SavedAs;

        /// <summary>What the numbers in a record stand for.</summary>
        public string[] Legend = { };
        public long LegendKey;

        internal readonly Dictionary<string, int> Events = new Dictionary<string, int>();

        private string[] eventNames;

        public string[] EventNames {
            get => eventNames;
            set {
                eventNames = value;
                for (int index = 2; index < value.Length; index++) {
                    Events[value[index]] = index;
                }
            }
        }

        internal ushort[] States => Ranges;

        internal int InstanceCount => InstanceNames.Length;

        internal int ActivityCount => Activities.Length / 4;

        internal int EventCount => eventNames.Length;

        internal bool HasAlikeStates => NextAlike.Length > 0;

        internal int LegendPieces => Legend.Length;

        internal int PartCount => PartKeys.Length;

        internal int StateCount => StateIds.Length;
    }
}
