using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR.Hands;

namespace Mirrorhand.Samples
{
    /// <summary>Sends the headset's view of the intact hand to mirrorhand's input osc:9002.</summary>
    [AddComponentMenu("Mirrorhand/XR Hands Sender")]
    public sealed class XRHandsSender : MonoBehaviour
    {
        [Tooltip("The IP address of the computer that runs mirrorhand.")]
        public string address = "127.0.0.1";
        [Range(1, 65535)] public int port = 9002;

        [Tooltip("The hand to follow: the intact one.")]
        public HandSide side = HandSide.Left;

        readonly List<XRHandSubsystem> subsystems = new List<XRHandSubsystem>();
        readonly System.Numerics.Vector3[] joints = new System.Numerics.Vector3[TrackedHandClient.JointCount];
        TrackedHandClient client;

        void OnEnable() => client = new TrackedHandClient(address, port);

        void OnDisable() => client?.Dispose();

        void Update()
        {
            SubsystemManager.GetSubsystems(subsystems);
            foreach (XRHandSubsystem hands in subsystems)
            {
                if (!hands.running || !Read(side == HandSide.Left ? hands.leftHand : hands.rightHand)) continue;
                client?.Send(side, joints);
                return;
            }
        }

        bool Read(XRHand hand)
        {
            if (!hand.isTracked) return false;
            for (int i = 0; i < joints.Length; i++)
            {
                XRHandJointID id = XRHandJointIDUtility.FromIndex(i);
                if (hand.GetJoint(id).TryGetPose(out Pose pose)) joints[i] = pose.position.ToNumerics();
                else if (!IsUnused(id)) return false;
            }
            return true;
        }

        // Some headsets do not give these, and mirrorhand does not need them.
        static bool IsUnused(XRHandJointID id) => id is XRHandJointID.Palm or XRHandJointID.IndexMetacarpal
            or XRHandJointID.MiddleMetacarpal or XRHandJointID.RingMetacarpal or XRHandJointID.LittleMetacarpal;
    }
}
