namespace ExampleClient;

/// <summary>The properties that this client follows. The keys of guid properties are negated.</summary>
internal enum Property { Container = -2, Wielder = -3, Location = 10, MaxStack = 11, Stack = 12 }

/// <summary>The request that waits for the server's answer.</summary>
internal sealed record Request(uint Item, bool IsPickUp);

/// <summary>The two ordered lists of a container.</summary>
internal sealed record Contents(List<uint> Items, List<uint> Packs)
{
    public IEnumerable<uint> All => Items.Concat(Packs);

    public List<uint> For(bool isPack) => isPack ? Packs : Items;

    public static Contents Of(List<Entry> entries) =>
        new([.. entries.Where(e => !e.IsPack).Select(e => e.Id)], [.. entries.Where(e => e.IsPack).Select(e => e.Id)]);
}

/// <summary>Who has which item. Only the server moves one.</summary>
internal sealed class Inventory(World world)
{
    private uint openContainer;

    public Dictionary<uint, Contents> Lists { get; } = [];

    /// <summary>Each wielded item's location. Lax: retail keeps the latest first, and looks slots up in that order.</summary>
    public SortedDictionary<uint, uint> Equipment { get; } = [];

    public Request? Request { get; set; }

    /// <summary>What the player has last used, or 0 once that has opened. It is null before the first use.</summary>
    public uint? Used { get; set; }

    public void Login(PlayerDescription description)
    {
        var player = world.Player;
        foreach (var o in world.Objects.Values.Where(o => o.Item.Container == player || o.Item.Wielder == player))
        {
            SetOwner(o.Id, 0, 0, 0);
        }

        Lists[player] = Contents.Of(description.Contents);
        description.Contents.ForEach(entry => SetOwner(entry.Id, player, 0, 0));
        Equipment.Clear();
        foreach (var (id, location, _) in description.Equipment)
        {
            Equipment[id] = location;
            SetOwner(id, 0, player, location);
        }
    }

    public void Describe(WorldObject o, Item item)
    {
        o.Item = item;
        if (item.Container != 0)
        {
            var slot = Lists.GetValueOrDefault(item.Container)?.For(item.IsPack).IndexOf(o.Id) ?? 0;
            Put(o.Id, item.Container, (uint)Math.Max(slot, 0), item.IsPack);
        }
        else
        {
            Move(o.Id, 0, item.Wielder, item.Location);
        }

        o.Item = o.Item with { Wielder = item.Wielder };
        Listed(o.Id).ForEach(world.CancelTimer);
    }

    /// <summary>Puts an item in a container. A list may name an item that has not been described yet.</summary>
    public void Put(uint id, uint container, uint slot, bool isPack)
    {
        Move(id, container, 0, 0);
        var list = Lists.GetValueOrDefault(container)?.For(world.Find(id)?.Item.IsPack ?? isPack);
        list?.Insert((int)Math.Min(slot, list.Count), id);
    }

    public void Wield(uint id, uint location) => Move(id, 0, world.Player, location);

    public void Drop(uint id) => Move(id, 0, 0, 0);

    public void Remove(uint id)
    {
        Drop(id);
        if (world.Find(id) is not null)
        {
            world.StartTimer(id);
            Within(id).ForEach(world.StartTimer);
        }
    }

    /// <summary>Lets go of an object that is being destroyed.</summary>
    public void Forget(uint id)
    {
        Drop(id);
        foreach (var held in Listed(id))
        {
            if (world.Find(held) is not { } o || (o.Item.Container == id && o.Cell == 0))
            {
                world.StartTimer(held);
            }
        }
    }

    public void View(uint container, List<Entry> entries)
    {
        var o = world.Find(container);

        // A listing that was not asked for opens nothing, but a log may lack the player's uses.
        if (o is { Cell: not 0 } && (Used is null || Used == container))
        {
            Open(container);
            Used = Used is null ? null : 0;
        }

        Lists[container] = Contents.Of(entries);
        if (o is not null)
        {
            Within(container).ForEach(world.CancelTimer);
        }

        if (container == openContainer && Request is { IsPickUp: false })
        {
            Answer(container);
        }
    }

    public void Close(uint container)
    {
        if (container == openContainer)
        {
            Open(0);
            Answer(container);
        }

        Lists.Remove(container);
    }

    public void SetStack(uint id, byte stamp, uint size)
    {
        if (world.Find(id) is { } o && o.Accept(Property.Stack, stamp) && size <= o.Item.MaxStack)
        {
            o.Item = o.Item with { Stack = size };
            Answer(id);
        }
    }

    public void SetProperty(uint id, Property property, byte stamp, uint value)
    {
        if (world.Find(id) is not { } o || !o.Accept(property, stamp))
        {
            return;
        }

        if (property == Property.Container && value == world.Player && !IsMine(o))
        {
            Put(id, value, 0, o.Item.IsPack);
            return;
        }

        o.Item = property switch
        {
            Property.Container when !IsMine(o) => o.Item with { Container = value },

            // Lax: these two lack the IsMine guard, and ACE zeroes both with every wield.
            Property.Wielder => o.Item with { Wielder = value },
            Property.Location => o.Item with { Location = value },
            Property.MaxStack => o.Item with { MaxStack = value },
            Property.Stack => o.Item with { Stack = value },
            _ => o.Item,
        };
    }

    private void Move(uint id, uint container, uint wielder, uint location)
    {
        foreach (var contents in Lists.Values)
        {
            contents.Items.RemoveAll(listed => listed == id);
            contents.Packs.RemoveAll(listed => listed == id);
        }

        if (world.Find(id) is not { } o)
        {
            return;
        }

        var player = world.Player;
        Equipment.Remove(id);
        if (wielder == player && location != 0)
        {
            Equipment[id] = location;
        }

        // Somebody else's hold on an item ends only with its next description.
        var other = o.Item.Wielder == player ? 0 : o.Item.Wielder;
        SetOwner(id, container, wielder == player ? player : other, location);
        Answer(id);
    }

    private void SetOwner(uint id, uint container, uint wielder, uint location)
    {
        if (world.Find(id) is { } o)
        {
            o.Item = o.Item with { Container = container, Wielder = wielder, Location = location };
        }
    }

    private void Answer(uint id) => Request = Request?.Item == id ? null : Request;

    private void Open(uint container)
    {
        if (container != openContainer)
        {
            Within(openContainer).ForEach(world.StartTimer);
            openContainer = container;
        }
    }

    /// <summary>Whether the player owns an item or has asked for it.</summary>
    private bool IsMine(WorldObject o) =>
        o.Id == world.Player || o.Item.Container == world.Player || o.Item.Wielder == world.Player
        || Equipment.ContainsKey(o.Id) || Request?.Item == o.Id
        || (Lists.TryGetValue(world.Player, out var own) && own.Packs.Contains(o.Item.Container));

    private List<uint> Listed(uint container) => [.. Lists.GetValueOrDefault(container)?.All ?? []];

    /// <summary>What a container lists, and what its packs do. Packs do not nest.</summary>
    private List<uint> Within(uint container) =>
        [.. Listed(container).SelectMany(id => world.Find(id) is null ? [id] : Listed(id).Prepend(id))];
}
