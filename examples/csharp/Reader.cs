using System.Buffers.Binary;

namespace ExampleClient;

/// <summary>Reads the little-endian fields of one message.</summary>
internal sealed class Reader(byte[] message)
{
    private int offset;

    public byte U8() => Take(1)[0];

    public ushort U16() => BinaryPrimitives.ReadUInt16LittleEndian(Take(2));

    public uint U32() => BinaryPrimitives.ReadUInt32LittleEndian(Take(4));

    public void Skip(long length) => Take(length);

    /// <summary>Skips each field whose flag is set, in the order given.</summary>
    public void SkipFlagged(uint flags, params ReadOnlySpan<(int Flag, int Length)> fields)
    {
        foreach (var (flag, length) in fields)
        {
            Skip(flags.Has((uint)flag) ? length : 0);
        }
    }

    public void Align() => offset = Math.Min((offset + 3) & ~3, message.Length);

    public void SkipPacked() => Skip(U16() >= 0x8000 ? 2 : 0);

    public void SkipString()
    {
        var length = U16();
        Skip(length == ushort.MaxValue ? U32() : length);
        Align();
    }

    public void SkipList(int itemLength) => Skip((long)U32() * itemLength);

    public void SkipTable(int valueLength) => Skip(TableCount() * (4 + valueLength));

    public void SkipStringTable()
    {
        for (var left = TableCount(); left > 0; left--)
        {
            Skip(4);
            SkipString();
        }
    }

    public List<T> List<T>(Func<T> readItem)
    {
        List<T> items = [];
        for (var left = U32(); left > 0; left--)
        {
            items.Add(readItem());
        }

        return items;
    }

    private int TableCount() => (ushort)U32(); // The high half counts hash buckets.

    private ReadOnlySpan<byte> Take(long length)
    {
        if (length > message.Length - offset)
        {
            throw new InvalidDataException($"the message ends within the {length} bytes at offset {offset}");
        }

        offset += (int)length;
        return message.AsSpan(offset - (int)length, (int)length);
    }
}

internal static class Bits
{
    public static bool Has(this uint flags, uint mask) => (flags & mask) != 0;
}
