using System.Numerics;

namespace Mirrorhand
{
    /// <summary>All that the stream says about the hand at one moment.</summary>
    public sealed class HandState
    {
        /// <summary>Degrees, in the order of <see cref="HandJoint"/>. Both sides have the same values.</summary>
        public readonly float[] Angles = (float[])Protocol.RestAngles.Clone();

        /// <summary>How well each joint is measured, from 0 (not at all) to 1.</summary>
        public readonly float[] Weights = new float[Protocol.JointCount];

        /// <summary>The effort for each movement, from 0 to 1, in the order of <see cref="HandMovement"/>.</summary>
        public readonly float[] Activations = new float[Protocol.MovementCount];

        /// <summary>The leading movement: named, combined (close+pronation), or a code such as other_3f2a.</summary>
        public string Movement = "rest";
        public float Confidence;
        public SignalState Signal = SignalState.Lost;
        public HandSide Side = HandSide.Right;

        /// <summary>False from a stop until the game goes on. The limb must then be hidden.</summary>
        public bool Visible = true;

        /// <summary>The input knows where the forearm is. Position and orientation are in Unity's axes.</summary>
        public bool HasPlacement;
        public Vector3 Position;
        public Quaternion Orientation = Quaternion.Identity;

        /// <summary>Milliseconds from the stream's first frame to these angles, on the sender's clock.</summary>
        public int TimeMs;

        public float this[HandJoint joint] => Angles[(int)joint];
        public float this[HandMovement movement] => Activations[(int)movement];

        public void CopyTo(HandState other)
        {
            Angles.CopyTo(other.Angles, 0);
            Weights.CopyTo(other.Weights, 0);
            Activations.CopyTo(other.Activations, 0);
            other.Movement = Movement;
            other.Confidence = Confidence;
            other.Signal = Signal;
            other.Side = Side;
            other.Visible = Visible;
            other.HasPlacement = HasPlacement;
            other.Position = Position;
            other.Orientation = Orientation;
            other.TimeMs = TimeMs;
        }
    }
}
