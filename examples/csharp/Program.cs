using ExampleClient;

if (args is not ([] or ["--mistake"]))
{
    Console.Error.WriteLine("usage: ExampleClient [--mistake]");
    return 2;
}

Adapter.Serve(() => new Client(mistake: args.Length > 0));
return 0;
