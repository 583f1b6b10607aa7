using System;
using System.Buffers.Binary;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Mirrorhand
{
    /// <summary>Builds one OSC bundle at a time and sends it. A receiver that is down raises nothing.</summary>
    internal sealed class OscOutlet : IDisposable
    {
        const int BundleStartBytes = 16;

        readonly byte[] buffer = new byte[Protocol.MostPacketBytes];
        readonly IPEndPoint destination;
        readonly Socket socket;
        int length, messageStart;

        /// <exception cref="FormatException">The address is not an IP address.</exception>
        public OscOutlet(string address, int port)
        {
            address = address.Trim();
            bool local = address.Equals("localhost", StringComparison.OrdinalIgnoreCase);
            destination = new IPEndPoint(local ? IPAddress.Loopback : IPAddress.Parse(address), port);
            socket = new Socket(destination.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { Blocking = false };
            Write("#bundle");
            Write(0);
            Write(1); // The time tag that means "immediately".
        }

        public OscOutlet Message(string address, string tags)
        {
            EndMessage();
            messageStart = length;
            return Write(0).Write(address).Write(tags);
        }

        public OscOutlet Write(int value)
        {
            BinaryPrimitives.WriteInt32BigEndian(buffer.AsSpan(length), value);
            length += 4;
            return this;
        }

        public OscOutlet Write(float value) => Write(BitConverter.SingleToInt32Bits(value));

        public OscOutlet Write(string text)
        {
            length += Encoding.ASCII.GetBytes(text, 0, Math.Min(text.Length, Protocol.MostNameLetters), buffer, length);
            do buffer[length++] = 0;
            while (length % 4 != 0);
            return this;
        }

        public void Send()
        {
            EndMessage();
            try
            {
                socket.SendTo(buffer, 0, length, SocketFlags.None, destination);
            }
            catch (SocketException)
            {
                // Wi-Fi that is down for a moment must not stop the game.
            }
            length = BundleStartBytes;
            messageStart = 0;
        }

        public void Dispose() => socket.Dispose();

        void EndMessage()
        {
            if (messageStart > 0)
                BinaryPrimitives.WriteInt32BigEndian(buffer.AsSpan(messageStart), length - messageStart - 4);
        }
    }
}
