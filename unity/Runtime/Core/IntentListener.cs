using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Mirrorhand
{
    /// <summary>
    /// Reads the stream on a thread of its own, so that a slow frame loses nothing and builds up no delay. No
    /// code of yours runs on that thread: call <see cref="Collect"/> from your own.
    /// </summary>
    public sealed class IntentListener : IDisposable
    {
        const int WaitMicroseconds = 50_000;
        // A garbage collection halts this thread too, and the system's own buffer may hold only 64 kB.
        const int WaitingBytes = 1 << 20;

        readonly IntentStream stream = new IntentStream();
        readonly byte[] buffer = new byte[ushort.MaxValue];
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Socket socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        readonly Thread thread;
        volatile bool closing;

        /// <exception cref="SocketException">The port is taken, or the app may not use the network.</exception>
        public IntentListener(int port, bool fromNetwork = false)
        {
            try
            {
                socket.Bind(new IPEndPoint(fromNetwork ? IPAddress.Any : IPAddress.Loopback, port));
                socket.Blocking = false;
                socket.ReceiveBufferSize = WaitingBytes;
            }
            catch
            {
                socket.Dispose();
                throw;
            }
            thread = new Thread(Listen) { IsBackground = true, Name = "Mirrorhand" };
            thread.Start();
        }

        public PacketCounts Counts
        {
            get { lock (stream) return stream.Counts; }
        }

        /// <summary>Copies out the newest state, adds the new events, and says whether a sender is there.</summary>
        public bool Collect(HandState state, List<GameEvent> events)
        {
            lock (stream)
            {
                stream.State.CopyTo(state);
                while (stream.Events.Count > 0) events.Add(stream.Events.Dequeue());
                bool live = stream.IsLive(clock.Elapsed.TotalSeconds);
                if (!live) state.Signal = SignalState.Lost;
                return live;
            }
        }

        public void Dispose()
        {
            closing = true;
            thread.Join();
            socket.Dispose();
        }

        void Listen()
        {
            while (!closing)
            {
                if (!socket.Poll(WaitMicroseconds, SelectMode.SelectRead)) continue;
                // ReceiveFrom would allocate an address for each packet, and an exception would allocate too.
                int length = socket.Receive(buffer, 0, buffer.Length, SocketFlags.None, out SocketError error);
                if (error == SocketError.Success)
                    lock (stream) stream.Accept(buffer.AsSpan(0, length), clock.Elapsed.TotalSeconds);
                else
                    Thread.Sleep(1);
            }
        }
    }
}
