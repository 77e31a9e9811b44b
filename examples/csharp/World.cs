namespace ExampleClient;

/// <summary>The object table: which objects exist, where they are, and when they expire.</summary>
internal sealed class World
{
    private static readonly TimeSpan Lifetime = TimeSpan.FromSeconds(25);

    private readonly Dictionary<uint, TimeSpan> deadlines = [];
    private readonly Dictionary<uint, List<Action>> parked = [];

    // The parents of objects that were listed as children before their own descriptions came.
    private readonly Dictionary<uint, uint> promisedParents = [];
    private readonly HashSet<uint> outOfView = [];
    private readonly bool mistake;
    private TimeSpan now;

    public World(bool mistake) => (Inventory, this.mistake) = (new(this), mistake);

    public uint Player { get; set; }

    public Dictionary<uint, WorldObject> Objects { get; } = [];

    public Inventory Inventory { get; }

    public WorldObject? Find(uint id) => Objects.GetValueOrDefault(id);

    public void StartTimer(uint id) => deadlines[id] = now + Lifetime;

    public void CancelTimer(uint id) => deadlines.Remove(id);

    public void Advance(TimeSpan elapsed)
    {
        now += elapsed;
        while (deadlines.Count > 0 && deadlines.MinBy(timer => (timer.Value, timer.Key)) is var (id, deadline) && deadline < now)
        {
            Destroy(id);
        }
    }

    /// <summary>Applies a message to one instance of an object, now or once it is described.</summary>
    public void With(uint id, ushort instance, Action<WorldObject> apply)
    {
        if (Find(id) is not { } o)
        {
            Park(id, () => With(id, instance, apply));
        }
        else if (o.Stamps[(int)Channel.Instance] == instance)
        {
            apply(o);
        }
    }

    public void Describe(Description d, bool replace)
    {
        var known = Find(d.Id);
        if (d.Parent != 0 && Find(d.Parent) is null)
        {
            Park(d.Parent, () => Describe(d, replace));
        }
        else if (known is null)
        {
            Create(d);
        }
        else if (replace || known.IsBehind(Channel.Instance, d[Channel.Instance]))
        {
            Destroy(d.Id);
            Create(d);
        }
        else if (!known.IsAhead(Channel.Instance, d[Channel.Instance]) && !mistake)
        {
            // The mistake takes this for a duplicate, but it is how a server brings an object up to date.
            Refresh(known, d);
        }
    }

    public void Destroy(uint id)
    {
        if (Find(id) is not null)
        {
            ChildrenOf(id).ForEach(child => child.Parent = 0);
            Inventory.Forget(id);
        }

        foreach (var (child, _) in promisedParents.Where(promise => promise.Key == id || promise.Value == id).ToList())
        {
            promisedParents.Remove(child);
        }

        Objects.Remove(id);
        deadlines.Remove(id);
        parked.Remove(id);
        outOfView.Remove(id);
    }

    public void SetParent(uint parentId, uint childId, ushort parentInstance, ushort stamp)
    {
        if (Find(parentId) is not { } parent)
        {
            Park(parentId, () => SetParent(parentId, childId, parentInstance, stamp));
        }
        else if (Find(childId) is { } child)
        {
            if (parent.Stamps[(int)Channel.Instance] == parentInstance && child.Accept(Channel.Position, stamp))
            {
                Attach(child, parentId);
            }
        }
        else if (!parent.IsBehind(Channel.Instance, parentInstance))
        {
            Park(childId, () => SetParent(parentId, childId, parentInstance, stamp));
        }
    }

    public void PickUp(WorldObject o, ushort stamp)
    {
        if (o.Accept(Channel.Position, stamp))
        {
            Attach(o, 0);
        }
    }

    public void SetPosition(WorldObject o, uint cell, ushort stamp, ushort teleport, ushort force)
    {
        var forced = o.Id == Player && o.Accept(Channel.ForcePosition, force);
        if (o.IsAhead(Channel.Teleport, teleport))
        {
            return;
        }

        if (forced)
        {
            o.Stamps[(int)Channel.Position] = stamp;
            Enter(o, cell);
        }
        else if (o.Accept(Channel.Position, stamp))
        {
            if (o.Parent != 0 && o.Parent != Player)
            {
                o.Item = o.Item with { Location = 0 };
            }

            o.Parent = 0;

            // Short of a teleport, the player's position is an echo of what the client reported.
            if (o.Accept(Channel.Teleport, teleport) || o.Id != Player || o.Cell == 0)
            {
                Enter(o, cell);
            }
        }
    }

    private void Park(uint id, Action retry)
    {
        parked.TryAdd(id, []);
        parked[id].Add(retry);
        StartTimer(id);
    }

    private void Create(Description d)
    {
        var o = Objects[d.Id] = new(d);
        CancelTimer(d.Id);
        Inventory.Describe(o, d.Item);
        foreach (var id in d.Children)
        {
            if (Find(id) is { } child)
            {
                Attach(child, d.Id);
            }
            else
            {
                promisedParents[id] = d.Id;
                CancelTimer(id);
            }
        }

        promisedParents.Remove(d.Id, out var promised);
        Attach(o, d.Parent != 0 ? d.Parent : promised);
        if (o.Parent == 0 && d.Cell != 0)
        {
            Enter(o, d.Cell);
        }

        if (parked.Remove(d.Id, out var waiting))
        {
            waiting.ForEach(retry => retry());
        }
    }

    private void Refresh(WorldObject o, Description d)
    {
        o.Accept(Channel.Appearance, d[Channel.Appearance]);
        if (d.Parent == 0 && d.Cell != 0)
        {
            SetPosition(o, d.Cell, d[Channel.Position], d[Channel.Teleport], d[Channel.ForcePosition]);
        }
        else if (o.Accept(Channel.Position, d[Channel.Position]))
        {
            Attach(o, d.Parent);
        }

        if (d.HasMotion)
        {
            o.AcceptMotion(d[Channel.Movement], d[Channel.ServerControl]);
        }

        o.AcceptState(d.State, d[Channel.State]);
        o.Accept(Channel.Vector, d[Channel.Vector]);
        Inventory.Describe(o, d.Item);
        if (o.Cell != 0)
        {
            WatchView(o);
        }
    }

    /// <summary>Takes an object out of the world and gives it to a parent, or to none.</summary>
    private void Attach(WorldObject o, uint parent)
    {
        for (var above = Find(parent); above is not null; above = Find(above.Parent))
        {
            if (above == o)
            {
                return;
            }
        }

        (o.Parent, o.Cell) = (parent, 0);
        CancelTimer(o.Id);
        outOfView.Remove(o.Id);
    }

    public void Enter(WorldObject o, uint cell)
    {
        o.Cell = cell;
        WatchView(o);
        if (o.Id != Player)
        {
            return;
        }

        foreach (var other in Objects.Values.Where(other => other.Cell != 0 && InView(other.Cell) == outOfView.Contains(other.Id)))
        {
            WatchView(other);
        }
    }

    /// <summary>The server says nothing when an object leaves view, so the client times it out.</summary>
    private void WatchView(WorldObject o)
    {
        List<uint> ids = [o.Id, .. ChildrenOf(o.Id).Select(child => child.Id)];
        if (InView(o.Cell))
        {
            outOfView.Remove(o.Id);
            ids.ForEach(CancelTimer);
        }
        else
        {
            outOfView.Add(o.Id);
            ids.ForEach(StartTimer);
        }
    }

    private bool InView(uint cell)
    {
        var own = Find(Player)?.Cell ?? 0;
        bool Near(int shift) => Math.Abs((byte)(cell >> shift) - (byte)(own >> shift)) <= 1;
        return own == 0 || (Near(24) && Near(16));
    }

    private List<WorldObject> ChildrenOf(uint id) => [.. Objects.Values.Where(o => o.Parent == id)];
}
