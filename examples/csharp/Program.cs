using ExampleClient;

if (args is not ([] or ["--mistake"]))
{
    Console.Error.WriteLine("usage: ExampleClient [--mistake]");
    return 2;
}

Protocol.Serve(new Adapter(mistake: args.Length > 0));
return 0;
