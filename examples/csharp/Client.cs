namespace ExampleClient;

/// <summary>Decodes messages and hands them to the world and the inventory. It knows nothing of acreplay.</summary>
/// <param name="mistake">Whether to ignore the description of an object that is known already.</param>
internal sealed class Client(bool mistake)
{
    private readonly List<byte[]> beforeLogin = [];

    private enum Opcode : uint
    {
        PlayerDescription = 0x0013,
        PutObjInContainer = 0x0022,
        WieldObject = 0x0023,
        InventoryRemoveObject = 0x0024,
        CloseGroundContainer = 0x0052,
        InventoryServerSaveFailed = 0x00A0,
        ViewContents = 0x0196,
        SetStackSize = 0x0197,
        PutObjectIn3D = 0x019A,
        PublicUpdatePropertyInt = 0x02CE,
        PublicUpdatePropertyInstanceId = 0x02DA,
        PositionAndMovement = 0xF619,
        ObjDescEvent = 0xF625,
        CharacterLogOff = 0xF653,
        CreateObject = 0xF745,
        PlayerCreate = 0xF746,
        DeleteObject = 0xF747,
        UpdatePosition = 0xF748,
        ParentEvent = 0xF749,
        PickupEvent = 0xF74A,
        SetState = 0xF74B,
        UpdateMotion = 0xF74C,
        VectorUpdate = 0xF74E,
        GameEvent = 0xF7B0,
        GameAction = 0xF7B1,
        UpdateObject = 0xF7DB,
        ServerReady = 0xF7DF,
    }

    private enum GameAction : uint
    {
        PutItemInContainer = 0x0019,
        GetAndWieldItem = 0x001A,
        DropItem = 0x001B,
        Use = 0x0036,
        StackableMerge = 0x0054,
        StackableSplitToContainer = 0x0055,
        StackableSplitTo3D = 0x0056,
        GiveObjectRequest = 0x00CD,
        AutonomousPosition = 0xF753,
    }

    public World World { get; private set; } = new(mistake);

    private Inventory Inventory => World.Inventory;

    /// <summary>Returns what a description says, or null for the other messages, which are decoded as they are handled.</summary>
    public static object? Parse(byte[] message)
    {
        var r = new Reader(message);
        return ReadType(r, (Opcode)r.U32()) switch
        {
            Opcode.CreateObject or Opcode.UpdateObject => Description.Read(r),
            Opcode.PlayerDescription => PlayerDescription.Read(r),
            _ => null,
        };
    }

    public void Advance(TimeSpan elapsed) => World.Advance(elapsed);

    /// <summary>Handles one message from the server, and returns false if it will not decode.</summary>
    public bool Receive(byte[] message) => Decode(message, (opcode, r) =>
    {
        if (opcode is Opcode.CharacterLogOff or Opcode.ServerReady)
        {
            World = new(mistake);
            beforeLogin.Clear();
        }
        else if (World.Player != 0)
        {
            Dispatch(opcode, r);
        }
        else if (opcode == Opcode.PlayerCreate)
        {
            World.Player = r.U32();
            List<byte[]> waiting = [.. beforeLogin];
            beforeLogin.Clear();
            waiting.ForEach(early => Receive(early));
        }
        else
        {
            beforeLogin.Add(message);
        }
    });

    /// <summary>Notes a message that was sent: the player has walked, or a request now waits for its answer.</summary>
    public void NoteSent(byte[] message) => Decode(message, (opcode, r) =>
    {
        if (opcode != Opcode.GameAction)
        {
            return;
        }

        r.Skip(4);
        var action = (GameAction)r.U32();
        if (action == GameAction.AutonomousPosition && World.Find(World.Player) is { } player)
        {
            World.Enter(player, cell: r.U32());
        }
        else if (action == GameAction.Use)
        {
            Inventory.Used = r.U32();
        }
        else if (action != GameAction.AutonomousPosition && Enum.IsDefined(action))
        {
            r.Skip(action == GameAction.GiveObjectRequest ? 4 : 0);
            var item = r.U32();
            var loose = World.Find(item)?.Item is { Container: 0, Location: 0 };
            Inventory.Request = new(item, IsPickUp: loose && action == GameAction.PutItemInContainer);
        }
    });

    private static bool Decode(byte[] message, Action<Opcode, Reader> handle)
    {
        try
        {
            var r = new Reader(message);
            handle((Opcode)r.U32(), r);
            return true;
        }
        catch (InvalidDataException e)
        {
            Console.Error.WriteLine($"message ignored: {e.Message}");
            return false;
        }
    }

    /// <summary>Returns a game event's own type, and any other opcode as it is.</summary>
    private static Opcode ReadType(Reader r, Opcode opcode)
    {
        if (opcode != Opcode.GameEvent)
        {
            return opcode;
        }

        r.Skip(8); // Lax: retail puts events back in order by the number here.
        return (Opcode)r.U32();
    }

    private void Dispatch(Opcode opcode, Reader r)
    {
        opcode = ReadType(r, opcode);
        switch (opcode)
        {
            case Opcode.CreateObject or Opcode.UpdateObject:
                World.Describe(Description.Read(r), replace: opcode == Opcode.UpdateObject);
                break;
            case Opcode.ParentEvent:
                var (parent, child) = (r.U32(), r.U32());
                r.Skip(8);
                World.SetParent(parent, child, r.U16(), r.U16());
                break;
            case Opcode.UpdatePosition or Opcode.PositionAndMovement:
                OnPosition(r, withMotion: opcode == Opcode.PositionAndMovement);
                break;
            case Opcode.DeleteObject or Opcode.PickupEvent or Opcode.SetState or Opcode.UpdateMotion or Opcode.VectorUpdate or Opcode.ObjDescEvent:
                OnStamped(opcode, r);
                break;
            default:
                OnInventory(opcode, r);
                break;
        }
    }

    private void OnPosition(Reader r, bool withMotion)
    {
        var (id, flags, cell) = (r.U32(), r.U32(), r.U32());
        r.Skip(28 - (4 * uint.PopCount(flags & 0x78)));
        r.SkipFlagged(flags, (0x1, 12), (0x2, 4));
        var (instance, stamp, teleport, force) = (r.U16(), r.U16(), r.U16(), r.U16());

        // Lax: retail keeps a position that overtook its object's description.
        if (World.Find(id) is not null)
        {
            World.With(id, instance, o => World.SetPosition(o, cell, stamp, teleport, force));
        }

        if (withMotion)
        {
            var (movement, serverControl) = (r.U16(), r.U16());
            World.With(id, instance, o => o.AcceptMotion(movement, serverControl));
        }
    }

    private void OnStamped(Opcode opcode, Reader r)
    {
        var id = r.U32();
        var state = opcode == Opcode.SetState ? r.U32() : 0;
        r.Skip(opcode == Opcode.VectorUpdate ? 24 : 0);
        if (opcode == Opcode.ObjDescEvent)
        {
            Description.SkipAppearance(r);
        }

        var instance = r.U16();
        var stamp = opcode == Opcode.DeleteObject ? default : r.U16();
        var serverControl = opcode == Opcode.UpdateMotion ? r.U16() : default;
        World.With(id, instance, opcode switch
        {
            Opcode.PickupEvent => o => World.PickUp(o, stamp),
            Opcode.SetState => o => o.AcceptState(state, stamp),
            Opcode.UpdateMotion => o => o.AcceptMotion(stamp, serverControl),
            Opcode.VectorUpdate => o => o.Accept(Channel.Vector, stamp),
            Opcode.ObjDescEvent => o => o.Accept(Channel.Appearance, stamp),
            _ => Delete,
        });
    }

    private void Delete(WorldObject o)
    {
        if (o.Id != World.Player)
        {
            World.Destroy(o.Id);
        }
    }

    private void OnInventory(Opcode opcode, Reader r)
    {
        switch (opcode)
        {
            case Opcode.PlayerDescription:
                Inventory.Login(PlayerDescription.Read(r));
                break;
            case Opcode.PutObjInContainer:
                Inventory.Put(r.U32(), r.U32(), r.U32(), isPack: r.U32() != 0);
                break;
            case Opcode.WieldObject:
                Inventory.Wield(r.U32(), r.U32());
                break;
            case Opcode.PutObjectIn3D:
                Inventory.Drop(r.U32());
                break;
            case Opcode.InventoryRemoveObject:
                Inventory.Remove(r.U32());
                break;
            case Opcode.ViewContents:
                Inventory.View(r.U32(), Entry.ReadList(r));
                break;
            case Opcode.CloseGroundContainer:
                Inventory.Close(r.U32());
                break;
            case Opcode.InventoryServerSaveFailed: // It ends the request, whichever item it names.
                Inventory.Request = null;
                break;
            case Opcode.SetStackSize:
                Inventory.SetStack(stamp: r.U8(), id: r.U32(), size: r.U32());
                break;
            case Opcode.PublicUpdatePropertyInt or Opcode.PublicUpdatePropertyInstanceId:
                var (stamp, id, key) = (r.U8(), r.U32(), (int)r.U32());
                Inventory.SetProperty(id, (Property)(opcode == Opcode.PublicUpdatePropertyInt ? key : -key), stamp, r.U32());
                break;
        }
    }
}
