namespace ExampleClient;

/// <summary>One entry of a container's contents.</summary>
internal readonly record struct Entry(uint Id, bool IsPack)
{
    public static List<Entry> ReadList(Reader r) => r.List(() => new Entry(r.U32(), r.U32() != 0));
}

/// <summary>What the player has at login. It comes last in its event, after parts that have no lengths.</summary>
internal sealed record PlayerDescription(List<Entry> Contents, List<(uint Id, uint Location, uint Priority)> Equipment)
{
    private const int MaxOptionDepth = 16;

    public static PlayerDescription Read(Reader r)
    {
        SkipProperties(r);
        SkipQualities(r);
        SkipOptions(r);
        return new(Entry.ReadList(r), r.List(() => (r.U32(), r.U32(), r.U32())));
    }

    private static void SkipProperties(Reader r)
    {
        var flags = r.U32();
        r.Skip(4);
        SkipTables(r, flags, (0x1, 4), (0x80, 8), (0x2, 4), (0x4, 8), (0x10, null), (0x8, 4), (0x40, 4), (0x20, 32));
    }

    private static void SkipQualities(Reader r)
    {
        var flags = r.U32();
        r.Skip(4);
        var attributes = flags.Has(0x1) ? r.U32() : 0;
        r.Skip((12 * uint.PopCount(attributes & 0x3F)) + (16 * uint.PopCount(attributes & 0x1C0)));
        SkipTables(r, flags, (0x2, 28), (0x100, 4));

        var enchantments = flags.Has(0x200) ? r.U32() : 0;
        foreach (var kind in (uint[])[0x1, 0x2, 0x8, 0x4])
        {
            for (var left = !enchantments.Has(kind) ? 0 : kind == 0x4 ? 1 : r.U32(); left > 0; left--)
            {
                r.Skip(6);
                r.Skip(r.U16() != 0 ? 56 : 52);
            }
        }
    }

    private static void SkipOptions(Reader r)
    {
        var flags = r.U32();
        r.Skip(4);
        if (flags.Has(0x1))
        {
            r.SkipList(12);
        }

        for (var bars = flags.Has(0x4) ? 5 : flags.Has(0x10) ? 7 : flags.Has(0x400) ? 8 : 1; bars > 0; bars--)
        {
            r.SkipList(4);
        }

        SkipTables(r, flags, (0x8, 4));
        r.SkipFlagged(flags, (0x20, 4), (0x40, 4));
        if (flags.Has(0x80))
        {
            r.SkipString();
        }

        SkipTables(r, flags.Has(0x100) ? r.U32() : 0, (0x1, 4), (0x2, 4), (0x4, 8), (0x8, null));
        if (flags.Has(0x200))
        {
            r.Skip(5);
            SkipWindowOptions(r, r.U8(), MaxOptionDepth);
        }

        r.Align();
    }

    private static void SkipWindowOptions(Reader r, uint count, int depthLeft)
    {
        for (; count > 0; count--)
        {
            switch (r.U32())
            {
                case 0x1000008B when depthLeft > 0:
                    r.Skip(1);
                    SkipWindowOptions(r, r.U8(), depthLeft - 1);
                    break;
                case 0x1000008C when depthLeft > 0:
                    r.Skip(4);
                    SkipWindowOptions(r, r.U32(), depthLeft - 1);
                    break;
                case 0x1000008D:
                    SkipWindowTitle(r);
                    break;
                case var key:
                    r.Skip(key switch
                    {
                        0x1000007F => 12,
                        0x10000080 or 0x10000081 or (>= 0x10000086 and <= 0x10000089) => 8,
                        0x1000008A => 5,
                        _ => throw new InvalidDataException($"option 0x{key:X8} is unknown or nested too deeply"),
                    });
                    break;
            }
        }
    }

    private static void SkipWindowTitle(Reader r)
    {
        r.Skip(4);
        var units = r.U8() == 1 ? r.U8() : 4; // Two ids take the room of four characters.
        r.Skip((2 * (units < 0x80 ? units : ((units & 0x7F) << 8) + r.U8())) + 6);
    }

    /// <summary>Skips each table whose flag is set. One with no value length holds strings.</summary>
    private static void SkipTables(Reader r, uint flags, params (int Flag, int? ValueLength)[] tables)
    {
        foreach (var (_, valueLength) in tables.Where(table => flags.Has((uint)table.Flag)))
        {
            if (valueLength is { } length)
            {
                r.SkipTable(length);
            }
            else
            {
                r.SkipStringTable();
            }
        }
    }
}
