using System;
using System.Numerics;

namespace Mirrorhand
{
    /// <summary>
    /// Forward kinematics, in metres and Unity's axes. At rest the wrist is at the origin, the forearm points
    /// along +z and the thumb is up. Arrays are in the order of <see cref="HandBone"/>.
    /// </summary>
    public sealed partial class HandSkeleton
    {
        const float RadiansPerDegree = MathF.PI / 180f;

        public readonly Vector3[] Starts = new Vector3[Bones.Length];
        public readonly Vector3[] Ends = new Vector3[Bones.Length];
        public readonly Quaternion[] Rotations = new Quaternion[Bones.Length];

        /// <summary>The tip of a digit, from 0 for the thumb to 4 for the little finger.</summary>
        public Vector3 Fingertip(int digit) => Ends[(int)HandBone.ThumbDistal + 3 * digit];

        public void Solve(float[] angles, HandSide side)
        {
            var shoulder = Axes.ToUnity(Turned(Vector3.UnitX, ShoulderTiltDegrees), side);
            for (int i = 0; i < Bones.Length; i++)
            {
                Bone bone = Bones[i];
                Vector3 offset = Axes.ToUnity(bone.Offset, side);
                Quaternion rotation = bone.Parent < 0 ? shoulder : Rotations[bone.Parent];
                Starts[i] = bone.Parent < 0 ? offset : Starts[bone.Parent] + Vector3.Transform(offset, rotation);
                foreach (Turn turn in bone.Turns)
                    rotation *= Axes.ToUnity(Turned(turn.Axis, turn.Share * angles[(int)turn.Joint]), side);
                Rotations[i] = rotation;
                Ends[i] = Starts[i] + Vector3.Transform(Axes.ToUnity(bone.Reach, side), rotation);
            }
        }

        static Quaternion Turned(Vector3 axis, float degrees) =>
            Quaternion.CreateFromAxisAngle(axis, degrees * RadiansPerDegree);

        /// <summary>A turn about a unit axis, by a share of one joint's angle.</summary>
        readonly struct Turn
        {
            public readonly HandJoint Joint;
            public readonly Vector3 Axis;
            public readonly float Share;

            public Turn(HandJoint joint, Vector3 axis, float share) => (Joint, Axis, Share) = (joint, axis, share);
        }

        /// <summary>It starts at an offset in its parent's frame, and ends at a reach in its own.</summary>
        readonly struct Bone
        {
            public readonly int Parent;
            public readonly Vector3 Offset, Reach;
            public readonly Turn[] Turns;

            public Bone(int parent, Vector3 offset, Vector3 reach, params Turn[] turns) =>
                (Parent, Offset, Reach, Turns) = (parent, offset, reach, turns);
        }
    }
}
