using System;
using System.Numerics;

namespace Mirrorhand
{
    /// <summary>Sends a tracked hand to mirrorhand's input osc:PORT.</summary>
    public sealed class TrackedHandClient : IDisposable
    {
        /// <summary>XR Hands' order: wrist, palm, four thumb joints, then five for each finger.</summary>
        public const int JointCount = 26;

        const string FiveJoints = ",fffffffffffffff";

        readonly OscOutlet outlet;

        public TrackedHandClient(string address, int port) => outlet = new OscOutlet(address, port);

        /// <summary>Positions are metres in Unity's axes, with y up. Send nothing while the hand is not tracked.</summary>
        public void Send(HandSide side, ReadOnlySpan<Vector3> joints)
        {
            if (joints.Length != JointCount) throw new ArgumentException("A hand has 26 joints.", nameof(joints));
            outlet.Message("/hand/side", ",i").Write((int)side);
            Add("/hand/wrist", ",fff", joints.Slice(0, 1));
            Add("/hand/thumb", ",ffffffffffff", joints.Slice(2, 4));
            Add("/hand/index", FiveJoints, joints.Slice(6, 5));
            Add("/hand/middle", FiveJoints, joints.Slice(11, 5));
            Add("/hand/ring", FiveJoints, joints.Slice(16, 5));
            Add("/hand/little", FiveJoints, joints.Slice(21, 5));
            outlet.Send();
        }

        public void Dispose() => outlet.Dispose();

        void Add(string address, string tags, ReadOnlySpan<Vector3> joints)
        {
            outlet.Message(address, tags);
            foreach (Vector3 joint in joints) outlet.Write(joint.X).Write(joint.Y).Write(joint.Z);
        }
    }
}
