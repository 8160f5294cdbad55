namespace Sheaf {
    using System.Collections.Generic;

    /// <summary>One NPC's lists and records. Those that it no longer holds are used again, so that making one need not allocate.</summary>
    public sealed class ChartHeap {
        private const int MostSpares = 256, LargestSpare = 64;

        private readonly List<ValueParts> inUse = new List<ValueParts>();
        private readonly Stack<ValueParts> spares = new Stack<ValueParts>();

        /// <summary>Something has been made since the last sweep.</summary>
        internal bool IsUntidy { get; private set; }

        /// <summary>The game may keep it, and all inside it.</summary>
        internal static void Lend(Value value) {
            if (value.Parts != null && !value.Parts.IsLent) {
                value.Parts.IsLent = true;
                foreach (Value part in value.Parts) {
                    Lend(part);
                }
            }
        }

        /// <summary>The next sweep spares it, and all inside it.</summary>
        internal static void Hold(Value value) {
            if (value.Parts != null && !value.Parts.IsLent && !value.Parts.IsHeld) {
                value.Parts.IsHeld = true;
                foreach (Value part in value.Parts) {
                    Hold(part);
                }
            }
        }

        internal ValueParts Take() {
            ValueParts taken = spares.Count > 0 ? spares.Pop() : new ValueParts();
            inUse.Add(taken);
            IsUntidy = true;
            return taken;
        }

        internal void Sweep() {
            int kept = 0;
            for (int index = 0; index < inUse.Count; index++) {
                ValueParts parts = inUse[index];
                if (parts.IsHeld) {
                    parts.IsHeld = false;
                    inUse[kept++] = parts;
                } else if (!parts.IsLent && spares.Count < MostSpares && parts.Capacity <= LargestSpare) {
                    parts.Clear();
                    spares.Push(parts);
                }
            }
            inUse.RemoveRange(kept, inUse.Count - kept);
            IsUntidy = false;
        }
    }
}
