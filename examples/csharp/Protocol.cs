using System.Buffers;
using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace ExampleClient;

/// <summary>What acreplay needs of a client.</summary>
internal interface IAdapter
{
    /// <summary>Writes the keys of hello that describe the client, such as "name" and "reports".</summary>
    void Hello(Utf8JsonWriter json);

    /// <summary>Forgets everything. The player is who will log in, or 0.</summary>
    void Reset(uint player);

    void Advance(TimeSpan elapsed);

    /// <summary>Handles one whole message from the server, and returns false if it could not be parsed.</summary>
    bool Receive(byte[] message);

    /// <summary>Behaves as if the client had just sent this message.</summary>
    void NoteSent(byte[] message);

    /// <summary>Returns a copy of all that the client knows now.</summary>
    State Look();

    /// <summary>
    /// The client's parser, for "acreplay conform parser". It returns what it read, or null for a kind of message that it
    /// does not know, and throws if it turns the message down. Anything but a string is dumped as JSON.
    /// </summary>
    Func<byte[], object?>? Parser => null;
}

/// <summary>A client's state. Only what hello's "reports" names is read, so the rest may stay empty.</summary>
/// <param name="Player">The player's guid, or 0 before login.</param>
/// <param name="Objects">The known objects by guid, the player included.</param>
/// <param name="Lists">What each container holds.</param>
/// <param name="Equipment">Each wielded item and its location, the latest first.</param>
/// <param name="Request">The item of the outstanding request.</param>
internal sealed record State(uint Player, Dictionary<uint, ObjectState> Objects, Dictionary<uint, ListState> Lists, (uint Item, uint Location)[] Equipment, uint? Request);

/// <summary>A known object. Its cell is 0 unless it is in the world by itself: an attached object has none.</summary>
internal sealed record ObjectState(uint Container, uint Wielder, uint Location, uint Stack, uint Parent, uint Cell, uint State, Numbers Stamps);

internal sealed record ListState(Numbers Items, Numbers Packs);

/// <summary>A copy of some numbers that compares by value.</summary>
internal sealed record Numbers(uint[] Values)
{
    public bool Equals(Numbers? other) => other is not null && Values.AsSpan().SequenceEqual(other.Values);

    public override int GetHashCode() => Values.Length;
}

/// <summary>
/// The acreplay client protocol: one JSON request a line on stdin, one answer a line on stdout. Copy this file as it is,
/// and implement IAdapter. It works out what changed in each state, and lists the messages that were not parsed.
/// </summary>
internal sealed class Protocol(IAdapter adapter, Utf8JsonWriter json)
{
    private const uint LogOff = 0xF653;
    private const uint ServerReady = 0xF7DF;

    private static readonly State Nothing = new(0, [], [], [], null);

    private static readonly JsonSerializerOptions Dumping = new() { IncludeFields = true, NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals };

    /// <summary>The last state given, or null if the next must be whole.</summary>
    private State? shown;

    /// <summary>Answers requests until stdin closes.</summary>
    public static void Serve(IAdapter adapter)
    {
        using var input = new StreamReader(Console.OpenStandardInput(), bufferSize: 1 << 16);
        using var output = Console.OpenStandardOutput();
        Console.SetOut(Console.Error); // Whatever the client prints must stay out of the answers.

        var answer = new ArrayBufferWriter<byte>();
        using var json = new Utf8JsonWriter(answer);
        var protocol = new Protocol(adapter, json);
        while (input.ReadLine() is { } line)
        {
            try
            {
                json.WriteStartObject();
                protocol.Answer(line);
            }
            catch (Exception e)
            {
                // acreplay shrinks an error like any other finding.
                Console.Error.WriteLine(e);
                json.Reset();
                answer.ResetWrittenCount();
                json.WriteStartObject();
                json.WriteString("error", e.Message);
            }

            json.WriteEndObject();
            json.Flush();
            answer.Write("\n"u8);
            output.Write(answer.WrittenSpan);
            output.Flush();
            json.Reset();
            answer.ResetWrittenCount();
        }
    }

    private static string Hex(uint id) => string.Create(CultureInfo.InvariantCulture, $"0x{id:X8}");

    private void Answer(string line)
    {
        using var request = JsonDocument.Parse(line);
        switch (request.RootElement.GetProperty("op").GetString())
        {
            case "hello":
                json.WriteNumber("protocol", 1);
                json.WriteBoolean("changes", true);
                json.WriteBoolean("dumps", adapter.Parser is not null);
                adapter.Hello(json);
                break;
            case "run":
                Run(request.RootElement.GetProperty("steps"), changesOnly: request.RootElement.TryGetProperty("changes"u8, out var wanted) && wanted.GetBoolean());
                break;
            case "parse" when adapter.Parser is { } parser:
                json.WriteStartArray("parsed");
                foreach (var hex in request.RootElement.GetProperty("messages").EnumerateArray())
                {
                    JsonSerializer.Serialize(json, Parse(parser, Convert.FromHexString(hex.GetString()!)));
                }

                json.WriteEndArray();
                break;
            case var op:
                json.WriteString("error", $"unknown op {op}");
                break;
        }
    }

    private static Dictionary<string, string>? Parse(Func<byte[], object?> parser, byte[] message)
    {
        try
        {
            return parser(message) is { } parsed ? new() { ["dump"] = parsed as string ?? JsonSerializer.Serialize(parsed, Dumping) } : null;
        }
        catch (Exception e)
        {
            return new() { ["error"] = e.Message };
        }
    }

    private void Run(JsonElement steps, bool changesOnly)
    {
        List<uint> unparsed = [];
        json.WriteStartArray("states");
        foreach (var (index, step) in steps.EnumerateArray().Index())
        {
            if (step.TryGetProperty("state"u8, out _))
            {
                WriteState(adapter.Look(), changesOnly ? shown : null);
            }
            else if (!Take(step))
            {
                unparsed.Add((uint)index);
            }
        }

        json.WriteEndArray();
        WriteNumbers("unparsed", unparsed);
    }

    /// <summary>Takes a step, and returns false if its message could not be parsed.</summary>
    private bool Take(JsonElement step)
    {
        if (step.TryGetProperty("advance"u8, out var seconds))
        {
            adapter.Advance(TimeSpan.FromSeconds(seconds.GetDouble()));
        }
        else if (step.TryGetProperty("in"u8, out var received))
        {
            var message = Convert.FromHexString(received.GetString()!);
            shown = message.Length >= 4 && BitConverter.ToUInt32(message) is LogOff or ServerReady ? null : shown;
            return adapter.Receive(message);
        }
        else if (step.TryGetProperty("out"u8, out var sent))
        {
            adapter.NoteSent(Convert.FromHexString(sent.GetString()!));
        }
        else if (step.TryGetProperty("reset"u8, out _))
        {
            adapter.Reset(step.TryGetProperty("player"u8, out var player) ? Convert.ToUInt32(player.GetString(), 16) : 0);
            shown = null;
        }

        return true;
    }

    /// <summary>Writes a state: whole, or as its changes since the one before.</summary>
    private void WriteState(State now, State? before)
    {
        json.WriteStartObject();
        json.WriteNumber("player", now.Player);
        json.WriteBoolean("changes", before is not null);
        WriteChanges("objects", "gone", now.Objects, (before ?? Nothing).Objects, WriteObject);
        WriteChanges("lists", "lists_gone", now.Lists, (before ?? Nothing).Lists, lists =>
        {
            WriteNumbers("items", lists.Items.Values);
            WriteNumbers("packs", lists.Packs.Values);
        });
        if (before is null || !before.Equipment.SequenceEqual(now.Equipment))
        {
            WriteEquipment(now.Equipment);
        }

        if (now.Request is { } item)
        {
            json.WriteStartObject("request");
            json.WriteNumber("item", item);
            json.WriteEndObject();
        }
        else
        {
            json.WriteNull("request");
        }

        json.WriteEndObject();
        shown = now;
    }

    private void WriteChanges<T>(string key, string goneKey, Dictionary<uint, T> now, Dictionary<uint, T> before, Action<T> writeFields)
        where T : class
    {
        json.WriteStartObject(key);
        foreach (var (id, value) in now.Where(entry => !entry.Value.Equals(before.GetValueOrDefault(entry.Key))))
        {
            json.WriteStartObject(Hex(id));
            writeFields(value);
            json.WriteEndObject();
        }

        json.WriteEndObject();
        WriteNumbers(goneKey, before.Keys.Where(id => !now.ContainsKey(id)));
    }

    private void WriteObject(ObjectState o)
    {
        json.WriteNumber("container", o.Container);
        json.WriteNumber("wielder", o.Wielder);
        json.WriteNumber("location", o.Location);
        json.WriteNumber("stack", o.Stack);
        json.WriteNumber("parent", o.Parent);
        json.WriteNumber("cell", o.Cell);
        json.WriteNumber("state", o.State);
        if (o.Stamps.Values.Length > 0)
        {
            WriteNumbers("stamps", o.Stamps.Values);
        }
    }

    private void WriteEquipment((uint Item, uint Location)[] equipment)
    {
        json.WriteStartArray("equipment");
        foreach (var (item, location) in equipment)
        {
            json.WriteStartObject();
            json.WriteNumber("item", item);
            json.WriteNumber("location", location);
            json.WriteEndObject();
        }

        json.WriteEndArray();
    }

    private void WriteNumbers(string key, IEnumerable<uint> values)
    {
        json.WriteStartArray(key);
        foreach (var value in values)
        {
            json.WriteNumberValue(value);
        }

        json.WriteEndArray();
    }
}
