using System.Text.Json;

namespace ExampleClient;

/// <summary>Connects the example client to acreplay. This is the file to rewrite for your own client.</summary>
internal sealed class Adapter(bool mistake) : IAdapter
{
    private Client client = new(mistake);

    public Func<byte[], object?> Parser => Client.Parse;

    public void Hello(Utf8JsonWriter json)
    {
        json.WriteString("name", "C# example");
        json.WriteBoolean("sequences_events", false);

        // List only what Look fills in. Checks that need more are skipped.
        json.WritePropertyName("reports");
        json.WriteRawValue("""["container","wielder","location","stack","parent","cell","state","stamps","lists","equipment","request"]""");
    }

    public void Reset(uint player) => client = new(mistake);

    public void Advance(TimeSpan elapsed) => client.Advance(elapsed);

    public bool Receive(byte[] message) => client.Receive(message);

    public void NoteSent(byte[] message) => client.NoteSent(message);

    public State Look()
    {
        var (world, inventory) = (client.World, client.World.Inventory);
        return new State(
            world.Player,
            world.Objects.ToDictionary(entry => entry.Key, entry => Look(entry.Value)),
            inventory.Lists.ToDictionary(entry => entry.Key, entry => new ListState(new([.. entry.Value.Items]), new([.. entry.Value.Packs]))),
            [.. inventory.Equipment.Select(entry => (entry.Key, entry.Value))],
            inventory.Request?.Item);
    }

    private static ObjectState Look(WorldObject o) =>
        new(o.Item.Container, o.Item.Wielder, o.Item.Location, o.Item.Stack, o.Parent, o.Cell, o.State, new(Array.ConvertAll(o.Stamps, stamp => (uint)stamp)));
}
