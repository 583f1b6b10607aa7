// Written by scripts/make_unity_files.py. Change the Python source, not this file.

namespace Mirrorhand
{
    public enum HandSide
    {
        Left,
        Right,
    }

    public enum SignalState
    {
        Lost,
        Degraded,
        Ok,
    }

    public enum HandJoint
    {
        ThumbCmcFlex,
        ThumbCmcAbd,
        ThumbMcp,
        ThumbIp,
        IndexMcp,
        IndexAbd,
        IndexPip,
        IndexDip,
        MiddleMcp,
        MiddleAbd,
        MiddlePip,
        MiddleDip,
        RingMcp,
        RingAbd,
        RingPip,
        RingDip,
        LittleMcp,
        LittleAbd,
        LittlePip,
        LittleDip,
        WristFlex,
        WristDev,
        ForearmRot,
        ElbowFlex,
    }

    public enum HandMovement
    {
        Open,
        Close,
        Pinch,
        KeyGrip,
        Tripod,
        Point,
        ThumbUp,
        ThumbAbduction,
        ThumbAdduction,
        ThumbRotation,
        ThumbFlexion,
        ThumbExtension,
        IndexFlexion,
        MiddleFlexion,
        RingFlexion,
        LittleFlexion,
        IndexExtension,
        MiddleExtension,
        RingExtension,
        LittleExtension,
        Combo,
        WristFlexion,
        WristExtension,
        RadialDeviation,
        UlnarDeviation,
        Pronation,
        Supination,
        ElbowFlexion,
        ElbowExtension,
    }

    public enum GameEventKind
    {
        Level,
        Target,
        Repetition,
        Score,
        Pause,
        Resume,
        Stop,
        Prompt,
        Calibrated,
        Refused,
    }

    public static class Protocol
    {
        public const int Version = 1;
        public const int JointCount = 24;
        public const int MovementCount = 29;
        public const int MostPacketBytes = 1400;
        public const int MostNameLetters = 64;
        public const float LargestValue = 1000000f;

        public static readonly float[] RestAngles =
        {
            -3f, 20f, 8f, 10f,
            12f, 2f, 18f, 8f,
            15f, 0f, 21f, 9.5f,
            18f, -2f, 24f, 11f,
            20f, -5f, 26f, 12f,
            0f, 0f, 0f, 80f,
        };

        internal static readonly string[] EventAddresses =
        {
            "/game/level",
            "/game/target",
            "/game/repetition",
            "/game/score",
            "/game/pause",
            "/game/resume",
            "/game/stop",
            "/game/prompt",
            "/game/calibrated",
            "/game/refused",
        };
    }
}
