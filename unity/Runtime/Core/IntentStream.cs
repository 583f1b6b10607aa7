using System;
using System.Collections.Generic;
using System.Numerics;

namespace Mirrorhand
{
    /// <summary>
    /// Turns packets into the newest <see cref="HandState"/> and a queue of events. A packet counts whole or not
    /// at all. This class has no socket, thread or clock.
    /// </summary>
    public sealed class IntentStream
    {
        /// <summary>After this long with no good packet, the sender is taken to be gone.</summary>
        public const double SilenceSeconds = 1.0;
        public const int MostQueuedEvents = 256;

        public readonly HandState State = new HandState();
        public readonly Queue<GameEvent> Events = new Queue<GameEvent>(MostQueuedEvents);

        readonly HandState incoming = new HandState();
        readonly NameCache names = new NameCache();
        GameEvent? incomingEvent;
        int stream = -1, formerStream = -1, sequence;
        double heardAt = double.NegativeInfinity;

        public PacketCounts Counts;

        public bool IsLive(double nowSeconds) => nowSeconds - heardAt < SilenceSeconds;

        /// <summary>Takes in one packet, and says whether it was good and new.</summary>
        public bool Accept(ReadOnlySpan<byte> packet, double nowSeconds)
        {
            var reader = new OscReader(packet);
            if (!reader.NextMessage() || !reader.AddressIs("/intent/header") || reader.ReadInt() != Protocol.Version)
                return Refuse(ref Counts.Malformed);
            int from = reader.ReadChoice(int.MaxValue), number = reader.ReadInt(), timeMs = reader.ReadInt();
            State.CopyTo(incoming);
            incomingEvent = null;
            while (reader.NextMessage()) Read(ref reader, timeMs);
            if (reader.Failed) return Refuse(ref Counts.Malformed);
            if (!IsNewest(from, number, nowSeconds)) return Refuse(ref Counts.Stale);

            // A stop comes from the change of state, so it fires once, and fires even if its own packet was lost.
            if (State.Visible && !incoming.Visible) Queue(new GameEvent(GameEventKind.Stop, 0f, 0, ""));
            if (incomingEvent is GameEvent happened && happened.Kind != GameEventKind.Stop) Queue(happened);
            incoming.CopyTo(State);
            Counts.Received++;
            return true;
        }

        bool IsNewest(int from, int number, double nowSeconds)
        {
            int ahead = (number - sequence) & int.MaxValue;
            bool follows = from == stream && ahead > 0 && ahead <= int.MaxValue / 2;
            if (follows) Counts.Lost += ahead - 1;
            else if (IsLive(nowSeconds) && (from == stream || from == formerStream)) return false;
            if (from != stream) formerStream = stream;
            stream = from;
            sequence = number;
            heardAt = nowSeconds;
            return true;
        }

        void Read(ref OscReader reader, int timeMs)
        {
            if (reader.AddressIs("/intent/pose"))
            {
                reader.ReadFloats(incoming.Angles);
                // Other packets carry the newest frame's time too, even when that frame was lost.
                incoming.TimeMs = timeMs;
                incoming.HasPlacement = false;
            }
            else if (reader.AddressIs("/intent/weights")) reader.ReadFloats(incoming.Weights);
            else if (reader.AddressIs("/intent/activations")) reader.ReadFloats(incoming.Activations);
            else if (reader.AddressIs("/intent/confidence")) incoming.Confidence = reader.ReadFloat();
            else if (reader.AddressIs("/intent/movement")) incoming.Movement = names.Get(reader.ReadText());
            else if (reader.AddressIs("/intent/placement")) ReadPlacement(ref reader);
            else if (reader.AddressIs("/intent/signal")) incoming.Signal = (SignalState)reader.ReadChoice(3);
            else if (reader.AddressIs("/intent/side")) incoming.Side = (HandSide)reader.ReadChoice(2);
            else if (reader.AddressIs("/intent/visible")) incoming.Visible = reader.ReadChoice(2) == 1;
            else ReadEvent(ref reader);
        }

        void ReadPlacement(ref OscReader reader)
        {
            var position = new Vector3(reader.ReadFloat(), reader.ReadFloat(), reader.ReadFloat());
            var turn = new Quaternion(reader.ReadFloat(), reader.ReadFloat(), reader.ReadFloat(), reader.ReadFloat());
            incoming.HasPlacement = turn.LengthSquared() > 0.5f;
            if (!incoming.HasPlacement) return;
            incoming.Position = Axes.ToUnity(position, HandSide.Right);
            incoming.Orientation = Axes.ToUnity(Quaternion.Normalize(turn), HandSide.Right);
        }

        void ReadEvent(ref OscReader reader)
        {
            for (int kind = 0; kind < Protocol.EventAddresses.Length; kind++)
            {
                if (!reader.AddressIs(Protocol.EventAddresses[kind])) continue;
                float value = reader.ReadFloat();
                int number = reader.ReadInt();
                incomingEvent = new GameEvent((GameEventKind)kind, value, number, names.Get(reader.ReadText()));
            }
        }

        void Queue(GameEvent happened)
        {
            if (Events.Count == MostQueuedEvents) Events.Dequeue();
            Events.Enqueue(happened);
        }

        static bool Refuse(ref long count)
        {
            count++;
            return false;
        }
    }

    public struct PacketCounts
    {
        /// <summary>Good packets.</summary>
        public long Received;

        /// <summary>Gaps in the numbering.</summary>
        public long Lost;

        /// <summary>Repeated, overtaken, or from a sender that has since been replaced.</summary>
        public long Stale;

        /// <summary>Damaged, or not this version of the protocol.</summary>
        public long Malformed;
    }
}
