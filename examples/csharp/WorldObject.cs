namespace ExampleClient;

/// <summary>The stamps of an object, in wire order.</summary>
internal enum Channel { Position, Movement, State, Vector, Teleport, ServerControl, ForcePosition, Appearance, Instance }

/// <summary>The fields of an object that the inventory cares about.</summary>
internal readonly record struct Item(uint Container, uint Wielder, uint Location, uint Stack, uint MaxStack, bool IsPack);

/// <summary>An object that the server has described.</summary>
internal sealed class WorldObject(Description description)
{
    private readonly Dictionary<Property, byte> propertyStamps = [];

    public uint Id { get; } = description.Id;

    public ushort[] Stamps { get; } = [.. description.Stamps];

    public uint State { get; set; } = description.State;

    public Item Item { get; set; }

    public uint Parent { get; set; }

    /// <summary>Zero unless the object lies in the world itself.</summary>
    public uint Cell { get; set; }

    /// <summary>Compares two stamps, which wrap.</summary>
    public static bool IsNewer(int stamp, int than) => Math.Abs(stamp - than) < 0x8000 ? stamp > than : stamp < than;

    public bool IsBehind(Channel channel, ushort stamp) => IsNewer(stamp, Stamps[(int)channel]);

    public bool IsAhead(Channel channel, ushort stamp) => IsNewer(Stamps[(int)channel], stamp);

    /// <summary>Stores a stamp if it is newer, and says whether it was.</summary>
    public bool Accept(Channel channel, ushort stamp)
    {
        if (!IsBehind(channel, stamp))
        {
            return false;
        }

        Stamps[(int)channel] = stamp;
        return true;
    }

    /// <summary>The same for the 8-bit stamp of a property, where an equal one passes too.</summary>
    public bool Accept(Property property, byte stamp)
    {
        if (propertyStamps.TryGetValue(property, out var last) && IsNewer(last << 8, stamp << 8))
        {
            return false;
        }

        propertyStamps[property] = stamp;
        return true;
    }

    public void AcceptMotion(ushort movement, ushort serverControl)
    {
        if (Accept(Channel.Movement, movement))
        {
            Accept(Channel.ServerControl, serverControl);
        }
    }

    public void AcceptState(uint state, ushort stamp) => State = Accept(Channel.State, stamp) ? state : State;
}
