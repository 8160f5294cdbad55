package sheaf;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A page of a record, or frames on their way to Sheaf. */
final class Bytes {
    private byte[] units = {};
    private int size;

    int size() {
        return size;
    }

    int at(int index) {
        return Byte.toUnsignedInt(units[index]);
    }

    void cut(int newSize) {
        size = newSize;
    }

    void dropFirst(int count) {
        size -= count;
        System.arraycopy(units, count, units, 0, size);
    }

    void swap(Bytes other) {
        byte[] ownUnits = units;
        int ownSize = size;
        units = other.units;
        size = other.size;
        other.units = ownUnits;
        other.size = ownSize;
    }

    void add(int unit) {
        makeRoom(1);
        units[size++] = (byte) unit;
    }

    void addAll(ByteBuffer source) {
        int count = source.remaining();
        makeRoom(count);
        source.get(units, size, count);
        size += count;
    }

    /** Seven bits to a byte, the lowest first. */
    void addCount(long count) {
        long rest = count;
        for (; rest > 127; rest >>= 7) {
            add((int) (rest & 127) | 128);
        }
        add((int) rest);
    }

    void addSingle(double number) {
        addBits(Float.floatToRawIntBits((float) number), 32);
    }

    void addDouble(double number) {
        addBits(Double.doubleToLongBits(number), 64);
    }

    void addText(String text) {
        ByteBuffer encoded = StandardCharsets.UTF_8.encode(text);
        addCount(encoded.remaining());
        addAll(encoded);
    }

    void addFrame(int kind, long about, Bytes content, int first) {
        add(kind);
        addCount(about);
        addCount(content.size - first);
        addAll(content.between(first, content.size));
    }

    ByteBuffer between(int first, int end) {
        return ByteBuffer.wrap(units, first, end - first);
    }

    byte[] toArray() {
        return Arrays.copyOf(units, size);
    }

    String text() {
        return new String(units, 0, size, StandardCharsets.UTF_8);
    }

    private void addBits(long bits, int width) {
        for (int shift = 0; shift < width; shift += 8) {
            add((int) (bits >> shift));
        }
    }

    private void makeRoom(int count) {
        if (size + count > units.length) {
            units = Arrays.copyOf(units, Math.max(size + count, size + size / 2 + 256));
        }
    }
}
