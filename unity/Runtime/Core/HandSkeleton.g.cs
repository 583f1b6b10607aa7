// Written by scripts/make_unity_files.py. Change the Python source, not this file.
using System.Numerics;

namespace Mirrorhand
{
    public enum HandBone
    {
        UpperArm,
        Forearm,
        ForearmMiddle,
        ForearmEnd,
        Hand,
        ThumbMetacarpal,
        ThumbProximal,
        ThumbDistal,
        IndexProximal,
        IndexIntermediate,
        IndexDistal,
        MiddleProximal,
        MiddleIntermediate,
        MiddleDistal,
        RingProximal,
        RingIntermediate,
        RingDistal,
        LittleProximal,
        LittleIntermediate,
        LittleDistal,
    }

    public sealed partial class HandSkeleton
    {
        const float ShoulderTiltDegrees = -80f;

        static readonly Bone[] Bones =
        {
            new Bone( // UpperArm
                -1,
                new Vector3(0f, 0.2658981f, 0.291885f),
                new Vector3(0f, 0f, -0.27f)),
            new Bone( // Forearm
                0,
                new Vector3(0f, 0f, -0.27f),
                new Vector3(0f, 0f, -0.1225f),
                new Turn(HandJoint.ElbowFlex, new Vector3(1f, 0f, 0f), 1f)),
            new Bone( // ForearmMiddle
                1,
                new Vector3(0f, 0f, -0.1225f),
                new Vector3(0f, 0f, -0.1225f),
                new Turn(HandJoint.ForearmRot, new Vector3(0f, 0f, 1f), 0.5f)),
            new Bone( // ForearmEnd
                2,
                new Vector3(0f, 0f, -0.1225f),
                new Vector3(0f, 0f, 0f),
                new Turn(HandJoint.ForearmRot, new Vector3(0f, 0f, 1f), 0.5f)),
            new Bone( // Hand
                3,
                new Vector3(0f, 0f, 0f),
                new Vector3(0f, 0f, -0.093f),
                new Turn(HandJoint.WristFlex, new Vector3(0f, 1f, 0f), 1f),
                new Turn(HandJoint.WristDev, new Vector3(1f, 0f, 0f), 1f)),
            new Bone( // ThumbMetacarpal
                4,
                new Vector3(-0.01f, 0.016f, -0.022f),
                new Vector3(0f, 0.0276399f, -0.0329399f),
                new Turn(HandJoint.ThumbCmcFlex, new Vector3(-1f, 0f, 0f), 1f),
                new Turn(HandJoint.ThumbCmcAbd, new Vector3(0f, 0.7660444f, 0.6427876f), 1f),
                new Turn(HandJoint.ThumbCmcFlex, new Vector3(0f, 0.6427876f, -0.7660444f), -0.7f),
                new Turn(HandJoint.ThumbCmcAbd, new Vector3(0f, 0.6427876f, -0.7660444f), -0.7f)),
            new Bone( // ThumbProximal
                5,
                new Vector3(0f, 0.0276399f, -0.0329399f),
                new Vector3(0f, 0.0231404f, -0.0275776f),
                new Turn(HandJoint.ThumbMcp, new Vector3(-0.9063078f, 0.3237444f, 0.2716538f), 1f)),
            new Bone( // ThumbDistal
                6,
                new Vector3(0f, 0.0231404f, -0.0275776f),
                new Vector3(0f, 0.0173553f, -0.0206832f),
                new Turn(HandJoint.ThumbIp, new Vector3(-0.9063078f, 0.3237444f, 0.2716538f), 1f)),
            new Bone( // IndexProximal
                4,
                new Vector3(0f, 0.0235f, -0.092f),
                new Vector3(0f, 0.0020411f, -0.0389466f),
                new Turn(HandJoint.IndexMcp, new Vector3(0f, 0.9688909f, 0.2474884f), 1f),
                new Turn(HandJoint.IndexAbd, new Vector3(1f, 0f, 0f), 1f),
                new Turn(HandJoint.IndexMcp, new Vector3(1f, 0f, 0f), 0.078114f),
                new Turn(HandJoint.IndexMcp, new Vector3(0f, 0.052336f, -0.9986295f), 0.1114473f)),
            new Bone( // IndexIntermediate
                8,
                new Vector3(0f, 0.0020411f, -0.0389466f),
                new Vector3(0f, 0.0012561f, -0.0239671f),
                new Turn(HandJoint.IndexPip, new Vector3(0f, 0.9986295f, 0.052336f), 1f)),
            new Bone( // IndexDistal
                9,
                new Vector3(0f, 0.0012561f, -0.0239671f),
                new Vector3(0f, 0.0012561f, -0.0239671f),
                new Turn(HandJoint.IndexDip, new Vector3(0f, 0.9986295f, 0.052336f), 1f)),
            new Bone( // MiddleProximal
                4,
                new Vector3(0f, 0.002f, -0.093f),
                new Vector3(0f, 0f, -0.044f),
                new Turn(HandJoint.MiddleMcp, new Vector3(0f, 0.9997688f, 0.0215004f), 1f),
                new Turn(HandJoint.MiddleAbd, new Vector3(1f, 0f, 0f), 1f),
                new Turn(HandJoint.MiddleMcp, new Vector3(1f, 0f, 0f), 0.009582f),
                new Turn(HandJoint.MiddleMcp, new Vector3(0f, 0f, -1f), 0.009582f)),
            new Bone( // MiddleIntermediate
                11,
                new Vector3(0f, 0f, -0.044f),
                new Vector3(0f, 0f, -0.0265f),
                new Turn(HandJoint.MiddlePip, new Vector3(0f, 1f, 0f), 1f)),
            new Bone( // MiddleDistal
                12,
                new Vector3(0f, 0f, -0.0265f),
                new Vector3(0f, 0f, -0.0255f),
                new Turn(HandJoint.MiddleDip, new Vector3(0f, 1f, 0f), 1f)),
            new Bone( // RingProximal
                4,
                new Vector3(0f, -0.018f, -0.086f),
                new Vector3(0f, -0.0021458f, -0.0409438f),
                new Turn(HandJoint.RingMcp, new Vector3(0f, 0.9787906f, -0.2048632f), 1f),
                new Turn(HandJoint.RingAbd, new Vector3(1f, 0f, 0f), 1f),
                new Turn(HandJoint.RingMcp, new Vector3(1f, 0f, 0f), -0.0586116f),
                new Turn(HandJoint.RingMcp, new Vector3(0f, -0.052336f, -0.9986295f), -0.0919449f)),
            new Bone( // RingIntermediate
                14,
                new Vector3(0f, -0.0021458f, -0.0409438f),
                new Vector3(0f, -0.0013084f, -0.0249657f),
                new Turn(HandJoint.RingPip, new Vector3(0f, 0.9986295f, -0.052336f), 1f)),
            new Bone( // RingDistal
                15,
                new Vector3(0f, -0.0013084f, -0.0249657f),
                new Vector3(0f, -0.0013084f, -0.0249657f),
                new Turn(HandJoint.RingDip, new Vector3(0f, 0.9986295f, -0.052336f), 1f)),
            new Bone( // LittleProximal
                4,
                new Vector3(0f, -0.036f, -0.077f),
                new Vector3(0f, -0.0040217f, -0.032754f),
                new Turn(HandJoint.LittleMcp, new Vector3(0f, 0.9058824f, -0.4235294f), 1f),
                new Turn(HandJoint.LittleAbd, new Vector3(1f, 0f, 0f), 1f),
                new Turn(HandJoint.LittleMcp, new Vector3(1f, 0f, 0f), -0.1171148f),
                new Turn(HandJoint.LittleMcp, new Vector3(0f, -0.1218693f, -0.9925462f), -0.1948926f)),
            new Bone( // LittleIntermediate
                17,
                new Vector3(0f, -0.0040217f, -0.032754f),
                new Vector3(0f, -0.0021936f, -0.0178658f),
                new Turn(HandJoint.LittlePip, new Vector3(0f, 0.9925462f, -0.1218693f), 1f)),
            new Bone( // LittleDistal
                18,
                new Vector3(0f, -0.0021936f, -0.0178658f),
                new Vector3(0f, -0.0025593f, -0.0208435f),
                new Turn(HandJoint.LittleDip, new Vector3(0f, 0.9925462f, -0.1218693f), 1f)),
        };
    }
}
