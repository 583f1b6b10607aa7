using System;
using System.Buffers.Binary;

namespace Mirrorhand
{
    /// <summary>Walks the messages of one flat OSC bundle in place. It never throws and never allocates.</summary>
    internal ref struct OscReader
    {
        const int BundleStartBytes = 16;

        ReadOnlySpan<byte> unread, address, tags, arguments;

        /// <summary>The packet broke the format, or a value was missing, of the wrong type or not finite.</summary>
        public bool Failed { get; private set; }

        public OscReader(ReadOnlySpan<byte> packet)
        {
            this = default;
            Failed = packet.Length < BundleStartBytes || !Matches(packet.Slice(0, 8), "#bundle\0");
            if (!Failed) unread = packet.Slice(BundleStartBytes);
        }

        public bool NextMessage()
        {
            if (Failed || unread.IsEmpty) return false;
            int size = unread.Length < 4 ? -1 : BinaryPrimitives.ReadInt32BigEndian(unread);
            if (size <= 0 || size % 4 != 0 || size > unread.Length - 4) return Fail();
            arguments = unread.Slice(4, size);
            unread = unread.Slice(4 + size);
            address = TakeText();
            tags = TakeText();
            return TakeTag(',');
        }

        public bool AddressIs(string expected) => Matches(address, expected);

        public int ReadInt() => TakeTag('i') ? TakeWord() : 0;

        /// <summary>Reads a number that must lie from 0 to one less than <paramref name="count"/>.</summary>
        public int ReadChoice(int count)
        {
            int choice = ReadInt();
            return (choice >= 0 && choice < count) || Fail() ? choice : 0;
        }

        public float ReadFloat()
        {
            float value = TakeTag('f') ? BitConverter.Int32BitsToSingle(TakeWord()) : 0f;
            return Math.Abs(value) <= Protocol.LargestValue || Fail() ? value : 0f;
        }

        public void ReadFloats(float[] values)
        {
            for (int i = 0; i < values.Length; i++) values[i] = ReadFloat();
        }

        public ReadOnlySpan<byte> ReadText()
        {
            if (!TakeTag('s')) return default;
            ReadOnlySpan<byte> text = TakeText();
            if (text.Length > Protocol.MostNameLetters) Fail();
            foreach (byte letter in text)
                if (letter < ' ' || letter > '~') Fail();
            return Failed ? default : text;
        }

        public static bool Matches(ReadOnlySpan<byte> bytes, string text)
        {
            if (bytes.Length != text.Length) return false;
            for (int i = 0; i < bytes.Length; i++)
                if (bytes[i] != text[i]) return false;
            return true;
        }

        bool TakeTag(char expected)
        {
            if (tags.IsEmpty || tags[0] != expected) return Fail();
            tags = tags.Slice(1);
            return true;
        }

        int TakeWord()
        {
            if (!BinaryPrimitives.TryReadInt32BigEndian(arguments, out int word)) Fail();
            else arguments = arguments.Slice(4);
            return word;
        }

        ReadOnlySpan<byte> TakeText()
        {
            int length = arguments.IndexOf((byte)0);
            if (length < 0)
            {
                Fail();
                return default;
            }
            ReadOnlySpan<byte> text = arguments.Slice(0, length);
            // The padding is there, because a message's size is a multiple of four.
            arguments = arguments.Slice(length + 4 - length % 4);
            return text;
        }

        bool Fail()
        {
            Failed = true;
            return false;
        }
    }
}
