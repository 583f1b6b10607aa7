using System.Numerics;

namespace Mirrorhand
{
    /// <summary>
    /// mirrorhand describes a right arm in OpenGL's axes. Unity's z runs the other way, and a left arm is also
    /// mirrored in x.
    /// </summary>
    public static class Axes
    {
        public static Vector3 ToUnity(Vector3 point, HandSide side) =>
            new Vector3(side == HandSide.Left ? -point.X : point.X, point.Y, -point.Z);

        public static Quaternion ToUnity(Quaternion turn, HandSide side) => side == HandSide.Left
            ? new Quaternion(-turn.X, turn.Y, -turn.Z, turn.W)
            : new Quaternion(-turn.X, -turn.Y, turn.Z, turn.W);
    }
}
