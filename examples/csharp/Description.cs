using System.Runtime.CompilerServices;

namespace ExampleClient;

/// <summary>The payload of CreateObject and UpdateObject, as far as this client needs it.</summary>
internal sealed record Description(
    uint Id, uint State, bool HasMotion, uint Cell, uint Parent, List<uint> Children, ushort[] Stamps, Item Item)
{
    [IndexerName("Stamp")]
    public ushort this[Channel channel] => Stamps[(int)channel];

    public static Description Read(Reader r)
    {
        var id = r.U32();
        SkipAppearance(r);
        var (flags, state) = (r.U32(), r.U32());
        var motionLength = flags.Has(0x10000) ? r.U32() : 0;
        r.Skip(motionLength > 0 ? motionLength + 4L : 0);
        r.Skip(flags.Has(0x20000) && !flags.Has(0x10000) ? 4 : 0);
        var cell = flags.Has(0x8000) ? r.U32() : 0;
        r.SkipFlagged(flags, (0x8000, 28), (0x2, 4), (0x800, 4), (0x1000, 4), (0x1, 4));
        var parent = flags.Has(0x20) ? ReadAttachment(r) : 0;
        var children = flags.Has(0x40) ? r.List(() => ReadAttachment(r)) : [];
        r.SkipFlagged(flags, (0x80, 4), (0x100, 4), (0x200, 4), (0x40000, 4), (0x4, 12), (0x8, 12), (0x10, 12), (0x2000, 4), (0x4000, 4));
        ushort[] stamps = [.. Enum.GetValues<Channel>().Select(_ => r.U16())];
        r.Align();
        return new(id, state, motionLength > 0, cell, parent, children, stamps, ReadItem(r));
    }

    public static void SkipAppearance(Reader r)
    {
        r.Skip(1);
        var (palettes, textures, meshes) = (r.U8(), r.U8(), r.U8());
        if (palettes > 0)
        {
            r.SkipPacked();
        }

        for (var i = 0; i < palettes; i++)
        {
            r.SkipPacked();
            r.Skip(2);
        }

        for (var i = 0; i < textures + meshes; i++)
        {
            r.Skip(1);
            r.SkipPacked();
            if (i < textures)
            {
                r.SkipPacked();
            }
        }

        r.Align();
    }

    private static uint ReadAttachment(Reader r)
    {
        var id = r.U32();
        r.Skip(4); // Which hand.
        return id;
    }

    private static Item ReadItem(Reader r)
    {
        var flags = r.U32();
        r.SkipString();
        r.SkipPacked();
        r.SkipPacked();
        r.Skip(4);
        var behavior = r.U32();
        r.Align();
        r.SkipFlagged(behavior, (0x04000000, 4));
        if (flags.Has(0x1))
        {
            r.SkipString();
        }

        var capacity = (flags.Has(0x2) ? r.U8() : 0) + (flags.Has(0x4) ? r.U8() : 0);
        r.SkipFlagged(flags, (0x100, 2), (0x8, 4), (0x10, 4), (0x20, 4), (0x80000, 4), (0x80, 4), (0x200, 1), (0x400, 2), (0x800, 2));
        var stack = flags.Has(0x1000) ? r.U16() : 0u;
        var maxStack = flags.Has(0x2000) ? r.U16() : 0u;
        var container = flags.Has(0x4000) ? r.U32() : 0;
        var wielder = flags.Has(0x8000) ? r.U32() : 0;
        r.SkipFlagged(flags, (0x10000, 4));
        var location = flags.Has(0x20000) ? r.U32() : 0;
        return new(container, wielder, location, stack, maxStack, IsPack: capacity > 0 || behavior.Has(0x00800000));
    }
}
