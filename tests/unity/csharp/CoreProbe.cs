// Runs the package's core for the Python tests. Each command prints lines of JSON.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text.Json;
using System.Threading;
using System.Threading.Tasks;
using Mirrorhand;

static partial class Probe
{
    static readonly JsonSerializerOptions WithFields = new JsonSerializerOptions { IncludeFields = true };

    static void Main(string[] words) => typeof(Probe)
        .GetMethod(words[0], BindingFlags.Static | BindingFlags.NonPublic)
        .Invoke(null, words.Skip(1).ToArray<object>());

    static void Print(object value) => Console.WriteLine(JsonSerializer.Serialize(value, WithFields));

    static IEnumerable<string> Lines()
    {
        while (Console.ReadLine() is string line) yield return line;
    }

    static object Described(HandState state, IEnumerable<GameEvent> events, PacketCounts counts)
    {
        var skeleton = new HandSkeleton();
        skeleton.Solve(state.Angles, state.Side);
        return new
        {
            state,
            counts,
            tips = Enumerable.Range(0, 5).Select(skeleton.Fingertip).Select(tip => new[] { tip.X, tip.Y, tip.Z }),
            events = events.Select(each => new object[] { each.Kind.ToString(), each.Name, each.Number, each.Value }),
        };
    }

    // Each line is a time in seconds, and a packet in hexadecimal.
    static void Packets()
    {
        var stream = new IntentStream();
        foreach (string[] parts in Lines().Select(line => line.Split(' ')))
        {
            stream.Accept(Convert.FromHexString(parts[1]), JsonSerializer.Deserialize<double>(parts[0]));
            Print(Described(stream.State, stream.Events, stream.Counts));
            stream.Events.Clear();
        }
    }

    // Prints each new state until standard input closes.
    static void Listen(string port)
    {
        using var listener = new IntentListener(int.Parse(port));
        var (state, events, shown) = (new HandState(), new List<GameEvent>(), -1);
        Print("ready");
        for (Task closed = Task.Run(Console.In.ReadToEnd); !closed.Wait(2); events.Clear())
            if (listener.Collect(state, events) && (state.TimeMs != shown || events.Count > 0))
            {
                shown = state.TimeMs;
                Print(Described(state, events, listener.Counts));
            }
    }

    // Every thread's allocations while the given packets go through a real socket, after the first half.
    static void Allocations(string port)
    {
        byte[][] packets = Lines().Select(Convert.FromHexString).ToArray();
        using var listener = new IntentListener(int.Parse(port));
        using var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        socket.Connect(IPAddress.Loopback, int.Parse(port));
        var (state, events, skeleton, before) = (new HandState(), new List<GameEvent>(), new HandSkeleton(), 0L);
        for (int i = 0; i < packets.Length; i++)
        {
            if (i == packets.Length / 2) before = GC.GetTotalAllocatedBytes(true);
            socket.Send(packets[i]);
            while (listener.Counts.Received < i - 20) Thread.Sleep(1);
            events.Clear();
            listener.Collect(state, events);
            skeleton.Solve(state.Angles, state.Side);
        }
        while (listener.Counts.Received < packets.Length) Thread.Sleep(1);
        long bytes = GC.GetTotalAllocatedBytes(true) - before;
        Print(new { bytes });
    }

    static void Fuzz(string count)
    {
        byte[][] seeds = Lines().Select(Convert.FromHexString).ToArray();
        int[] nasty = { 0, -1, -4, 4, int.MaxValue, int.MinValue, 0x7FC00000, 0x7F800000, 0x7F7FFFFF, 0x2C736969 };
        var (random, stream, buffer) = (new Random(1), new IntentStream(), new byte[4096]);
        for (int i = 0; i < int.Parse(count); i++)
        {
            byte[] seed = seeds[random.Next(seeds.Length)], other = seeds[random.Next(seeds.Length)];
            seed.CopyTo(buffer, 0);
            int length = seed.Length;
            for (int changes = random.Next(1, 5); changes > 0; changes--)
            {
                int at = random.Next(length + 1);
                switch (random.Next(6))
                {
                    case 0: buffer[at] ^= (byte)(1 << random.Next(8)); break;
                    case 1: buffer[at] = (byte)random.Next(256); break;
                    case 2: length = at; break;
                    case 3: length = Math.Min(length + random.Next(64), 2000); break;
                    case 4: other.AsSpan(random.Next(other.Length) & ~3).CopyTo(buffer.AsSpan(at & ~3)); break;
                    default:
                        BitConverter.TryWriteBytes(buffer.AsSpan(at & ~3), IPAddress.HostToNetworkOrder(nasty[random.Next(nasty.Length)]));
                        break;
                }
            }
            // Two seconds apart, so that none is stale and every packet that parses is applied.
            stream.Accept(buffer.AsSpan(0, length), 2.0 * i);
            HandState state = stream.State;
            bool sane = float.IsFinite(state.Angles.Sum() + state.Weights.Sum() + state.Activations.Sum() + state.Confidence
                + state.Position.Length() + state.Orientation.Length());
            if (!sane || !Enum.IsDefined(state.Side) || !Enum.IsDefined(state.Signal)) throw new Exception($"Packet {i} got through.");
        }
        Print(new { counts = stream.Counts, queued = stream.Events.Count });
    }
}
