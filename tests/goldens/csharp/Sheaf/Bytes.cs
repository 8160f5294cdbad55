namespace Sheaf {
    using System;
    using System.Runtime.InteropServices;
    using System.Text;

    /// <summary>A page of a record, or frames on their way to Sheaf.</summary>
    internal sealed class Bytes {
        private int size;

        /// <summary>Only the first Size count.</summary>
        internal byte[] Units { get; private set; } = Array.Empty<byte>();

        internal int Size() => size;

        internal int At(int index) => Units[index];

        internal void Cut(int newSize) => size = newSize;

        internal void Swap(Bytes other) {
            byte[] ownUnits = Units;
            int ownSize = size;
            Units = other.Units;
            size = other.size;
            other.Units = ownUnits;
            other.size = ownSize;
        }

        internal void Add(int unit) {
            MakeRoom(1);
            Units[size++] = (byte)unit;
        }

        internal void AddAll(byte[] source, int first, int count) {
            MakeRoom(count);
            Buffer.BlockCopy(source, first, Units, size, count);
            size += count;
        }

        /// <summary>Seven bits to a byte, the lowest first.</summary>
        internal void AddCount(long count) {
            for (; count > 127; count >>= 7) {
                Add((int)(count & 127) | 128);
            }
            Add((int)count);
        }

        internal void AddSingle(double number) => AddBits(new SingleBits { Number = (float)number }.Bits, 32);

        internal void AddDouble(double number) => AddBits(BitConverter.DoubleToInt64Bits(number), 64);

        internal void AddText(string text) {
            int count = Encoding.UTF8.GetByteCount(text);
            AddCount(count);
            MakeRoom(count);
            size += Encoding.UTF8.GetBytes(text, 0, text.Length, Units, size);
        }

        internal void AddFrame(int kind, long about, Bytes content, int first) {
            Add(kind);
            AddCount(about);
            AddCount(content.size - first);
            AddAll(content.Units, first, content.size - first);
        }

        internal string Text() => Encoding.UTF8.GetString(Units, 0, size);

        private void AddBits(long bits, int width) {
            for (int shift = 0; shift < width; shift += 8) {
                Add((int)(bits >> shift) & 255);
            }
        }

        private void MakeRoom(int count) {
            if (size + count > Units.Length) {
                byte[] larger = Units;
                Array.Resize(ref larger, Math.Max(size + count, size + size / 2 + 256));
                Units = larger;
            }
        }

        [StructLayout(LayoutKind.Explicit)]
        private struct SingleBits {
            [FieldOffset(0)]
            internal float Number;
            [FieldOffset(0)]
            internal int Bits;
        }
    }
}
