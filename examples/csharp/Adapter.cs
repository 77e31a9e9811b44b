using System.Buffers;
using System.Globalization;
using System.Text.Json;

namespace ExampleClient;

/// <summary>
/// The acreplay client protocol: one JSON request a line on stdin, one answer a line on stdout.
/// Copy this file, and point Hello, Run and WriteState at your own client.
/// </summary>
internal static class Adapter
{
    /// <summary>Answers requests until stdin closes.</summary>
    public static void Serve(Func<Client> newClient)
    {
        using var input = new StreamReader(Console.OpenStandardInput(), bufferSize: 1 << 16);
        using var output = Console.OpenStandardOutput();
        Console.SetOut(Console.Error); // Whatever the client prints must stay out of the answers.

        var client = newClient();
        var answer = new ArrayBufferWriter<byte>();
        using var json = new Utf8JsonWriter(answer);
        while (input.ReadLine() is { } line)
        {
            try
            {
                using var request = JsonDocument.Parse(line);
                json.WriteStartObject();
                switch (request.RootElement.GetProperty("op").GetString())
                {
                    case "hello":
                        Hello(json);
                        break;
                    case "run":
                        Run(json, request.RootElement.GetProperty("steps"), ref client, newClient);
                        break;
                    case var op:
                        json.WriteString("error", $"unknown op {op}");
                        break;
                }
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

    private static void Hello(Utf8JsonWriter json)
    {
        json.WriteNumber("protocol", 1);
        json.WriteString("name", "C# example");
        json.WriteBoolean("sequences_events", false);

        // List only what WriteState fills in. Checks that need more are skipped.
        string[] reports = ["container", "wielder", "location", "stack", "parent", "cell", "state", "stamps", "lists", "equipment", "request"];
        json.WriteArray("reports", reports, json.WriteStringValue);
    }

    private static void Run(Utf8JsonWriter json, JsonElement steps, ref Client client, Func<Client> newClient)
    {
        json.WriteStartArray("states");
        foreach (var step in steps.EnumerateArray())
        {
            if (step.TryGetProperty("advance"u8, out var seconds))
            {
                client.Advance(TimeSpan.FromSeconds(seconds.GetDouble()));
            }
            else if (step.TryGetProperty("state"u8, out _))
            {
                WriteState(json, client);
            }
            else if (step.TryGetProperty("in"u8, out var received))
            {
                client.Receive(Convert.FromHexString(received.GetString()!));
            }
            else if (step.TryGetProperty("out"u8, out var sent))
            {
                client.NoteSent(Convert.FromHexString(sent.GetString()!));
            }
            else if (step.TryGetProperty("reset"u8, out _))
            {
                client = newClient();
            }
        }

        json.WriteEndArray();
    }

    private static void WriteState(Utf8JsonWriter json, Client client)
    {
        json.WriteStartObject();
        json.WriteString("player", Hex(client.World.Player));
        json.WriteStartObject("objects");
        foreach (var o in client.World.Objects.Values)
        {
            json.WriteStartObject(Hex(o.Id));
            json.WriteString("container", Hex(o.Item.Container));
            json.WriteString("wielder", Hex(o.Item.Wielder));
            json.WriteNumber("location", o.Item.Location);
            json.WriteNumber("stack", Math.Max(o.Item.Stack, 1));
            json.WriteString("parent", Hex(o.Parent));
            json.WriteString("cell", Hex(o.Cell));
            json.WriteNumber("state", o.State);
            json.WriteArray("stamps", o.Stamps, stamp => json.WriteNumberValue(stamp));
            json.WriteEndObject();
        }

        json.WriteEndObject();
        WriteInventory(json, client.World.Inventory);
        json.WriteEndObject();
    }

    private static void WriteInventory(Utf8JsonWriter json, Inventory inventory)
    {
        json.WriteStartObject("lists");
        foreach (var (container, contents) in inventory.Lists)
        {
            json.WriteStartObject(Hex(container));
            json.WriteArray("items", contents.Items.Select(Hex), json.WriteStringValue);
            json.WriteArray("packs", contents.Packs.Select(Hex), json.WriteStringValue);
            json.WriteEndObject();
        }

        json.WriteEndObject();
        json.WriteArray("equipment", inventory.Equipment, entry =>
        {
            json.WriteStartObject();
            json.WriteString("item", Hex(entry.Key));
            json.WriteNumber("location", entry.Value);
            json.WriteEndObject();
        });
        if (inventory.Request is { } request)
        {
            json.WriteStartObject("request");
            json.WriteString("item", Hex(request.Item));
            json.WriteEndObject();
        }
        else
        {
            json.WriteNull("request");
        }
    }

    private static void WriteArray<T>(this Utf8JsonWriter json, string name, IEnumerable<T> values, Action<T> write)
    {
        json.WriteStartArray(name);
        foreach (var value in values)
        {
            write(value);
        }

        json.WriteEndArray();
    }

    private static string Hex(uint id) => string.Create(CultureInfo.InvariantCulture, $"0x{id:X8}");
}
