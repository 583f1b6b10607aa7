using System;
using System.Numerics;

namespace Mirrorhand
{
    /// <summary>Where one bone of a rig is, in world space, before anything has moved it.</summary>
    public struct RigBone
    {
        public bool Exists;
        public Vector3 Position;
        public Quaternion Rotation;
    }

    /// <summary>
    /// Poses any rig, whichever way its bones' own axes point: each finger bone is aimed as the skeleton's is.
    /// The rig is measured once, with its wrist straight and neither pronated nor supinated, as in a T-pose.
    /// </summary>
    public sealed class Retargeter
    {
        const int Hand = (int)HandBone.Hand, Thumb = (int)HandBone.ThumbMetacarpal;
        const int Index = (int)HandBone.IndexProximal, Little = (int)HandBone.LittleProximal;
        const float LeastSine = 1e-3f;

        readonly HandSide side;
        readonly HandBone root;
        readonly HandSkeleton skeleton = new HandSkeleton();
        readonly Quaternion armInRoot;
        readonly Quaternion[] boneInSkeleton;
        Quaternion skeletonInWorld;

        /// <param name="rig">In the order of <see cref="HandBone"/>. Digits may be missing.</param>
        /// <param name="root">The bone that is left alone: UpperArm to drive the elbow too, or else Forearm.</param>
        /// <exception cref="ArgumentException">Too few bones are given to tell which way the palm faces.</exception>
        public Retargeter(RigBone[] rig, HandBone root, HandSide side)
        {
            this.side = side;
            this.root = root;
            skeleton.Solve(new float[Protocol.JointCount], side);
            int outer = Little;
            while (outer > Index && !rig[outer].Exists) outer -= 3;
            if (!rig[Hand].Exists || !rig[Index].Exists || outer == Index)
                throw new ArgumentException("The rig needs a hand, an index finger and one more finger.");

            Vector3[] starts = skeleton.Starts;
            Quaternion rigFromSkeleton = Palm(rig[Hand].Position, rig[Index].Position, rig[outer].Position)
                * Quaternion.Inverse(Palm(starts[Hand], starts[Index], starts[outer]));
            Quaternion straightArm = rigFromSkeleton * skeleton.Rotations[Hand];
            armInRoot = Quaternion.Inverse(rig[(int)root].Rotation) * straightArm;
            boneInSkeleton = new Quaternion[rig.Length];
            for (int bone = 0; bone < rig.Length; bone++)
            {
                Quaternion straightening = Quaternion.Identity;
                if (bone >= Thumb && Direction(rig, bone) is Vector3 actual)
                    straightening = FromTo(actual, Vector3.Transform(skeleton.Ends[bone] - starts[bone], rigFromSkeleton));
                boneInSkeleton[bone] = Quaternion.Inverse(straightArm) * straightening * rig[bone].Rotation;
            }
        }

        public void Solve(float[] angles, Quaternion rootRotation)
        {
            skeleton.Solve(angles, side);
            skeletonInWorld = rootRotation * armInRoot * Quaternion.Inverse(skeleton.Rotations[(int)root]);
        }

        /// <summary>The world rotation that a rig's bone should have. Set parents before their children.</summary>
        public Quaternion Rotation(HandBone bone) =>
            Quaternion.Normalize(skeletonInWorld * skeleton.Rotations[(int)bone] * boneInSkeleton[(int)bone]);

        /// <summary>Toward the next joint. The last bone of a digit is taken to be in line with the one before.</summary>
        static Vector3? Direction(RigBone[] rig, int bone)
        {
            int along = (bone - Thumb) % 3;
            if (!rig[bone].Exists) return null;
            if (along < 2 && rig[bone + 1].Exists) return rig[bone + 1].Position - rig[bone].Position;
            if (along > 0 && rig[bone - 1].Exists) return rig[bone].Position - rig[bone - 1].Position;
            return null;
        }

        static Quaternion Palm(Vector3 wrist, Vector3 index, Vector3 outer)
        {
            Vector3 first = Vector3.Normalize(index - wrist), second = Vector3.Normalize(outer - wrist);
            Vector3 normal = Vector3.Cross(first, second);
            if (!(normal.Length() > LeastSine))
                throw new ArgumentException("The rig's hand and knuckles lie in one line.");
            return Quaternion.CreateFromRotationMatrix(Matrix4x4.CreateWorld(Vector3.Zero, first + second, normal));
        }

        static Quaternion FromTo(Vector3 from, Vector3 to)
        {
            var turn = new Quaternion(Vector3.Cross(from, to), from.Length() * to.Length() + Vector3.Dot(from, to));
            return turn.Length() > 0f ? Quaternion.Normalize(turn) : Quaternion.Identity;
        }
    }
}
