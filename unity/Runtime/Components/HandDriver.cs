using System;
using UnityEngine;

namespace Mirrorhand
{
    /// <summary>
    /// Moves the hand of a Humanoid rig, or custom bones. The rig is measured in Awake, so leave it with a
    /// straight wrist in the scene, as in a T-pose.
    /// </summary>
    [AddComponentMenu("Mirrorhand/Hand Driver")]
    public sealed class HandDriver : MonoBehaviour
    {
        const int Hand = (int)HandBone.Hand, Thumb = (int)HandBone.ThumbMetacarpal, DigitBones = 15;

        [Tooltip("Left empty, the one on this object is used, or added.")]
        public MirrorhandReceiver receiver;

        [Tooltip("Which of the rig's hands to move.")]
        public HandSide side = HandSide.Right;

        [Tooltip("Bend the elbow too. Leave it off if a controller or IK places the forearm.")]
        public bool driveElbow;

        [Tooltip("Hidden on a stop. Left empty, the hand is shrunk to nothing instead.")]
        public Renderer[] hideOnStop = new Renderer[0];

        [Header("Custom bones (leave empty on a Humanoid)")]
        public Transform forearm;
        public Transform hand;

        [Tooltip("Three bones for each digit, from the hand outward. The thumb's first is its metacarpal.")]
        public Transform[] thumb = new Transform[3];
        public Transform[] index = new Transform[3];
        public Transform[] middle = new Transform[3];
        public Transform[] ring = new Transform[3];
        public Transform[] little = new Transform[3];

        readonly Transform[] bones = new Transform[Thumb + DigitBones];
        Retargeter retargeter;
        Transform root, shrunk;
        Vector3 fullScale;
        bool hidden;

        void Awake()
        {
            if (hand != null) TakeCustomBones();
            else TakeHumanoidBones();
            Transform lowerArm = bones[(int)HandBone.ForearmMiddle];
            bool elbow = driveElbow && lowerArm != null;
            if (!elbow) bones[(int)HandBone.ForearmMiddle] = null;
            shrunk = elbow ? lowerArm : bones[Hand];
            if (shrunk != null) root = elbow || lowerArm == null ? shrunk.parent : lowerArm;
            try
            {
                retargeter = Measure(elbow ? HandBone.UpperArm : HandBone.Forearm);
            }
            catch (ArgumentException error)
            {
                Debug.LogError(error.Message + " Put this on a Humanoid's Animator, or fill in the custom bones.", this);
                return;
            }
            fullScale = shrunk.localScale;
            if (receiver == null && !TryGetComponent(out receiver)) receiver = gameObject.AddComponent<MirrorhandReceiver>();
        }

        // After the Animator, which would otherwise write over the fingers.
        void LateUpdate()
        {
            if (retargeter == null) return;
            Show(receiver.State.Visible);
            retargeter.Solve(receiver.State.Angles, RootRotation);
            for (int bone = 0; bone < bones.Length; bone++)
                if (bones[bone] != null) bones[bone].rotation = retargeter.Rotation((HandBone)bone).ToEngine();
        }

        System.Numerics.Quaternion RootRotation => (root != null ? root.rotation : Quaternion.identity).ToNumerics();

        void Show(bool visible)
        {
            if (visible && !hidden) return;
            hidden = !visible;
            foreach (Renderer part in hideOnStop)
                if (part != null) part.enabled = visible;
            if (hideOnStop.Length == 0) shrunk.localScale = visible ? fullScale : Vector3.zero;
        }

        Retargeter Measure(HandBone rootBone)
        {
            var rig = new RigBone[bones.Length];
            for (int bone = 0; bone < bones.Length; bone++)
            {
                if (bones[bone] == null) continue;
                rig[bone].Exists = true;
                rig[bone].Position = bones[bone].position.ToNumerics();
                rig[bone].Rotation = bones[bone].rotation.ToNumerics();
            }
            rig[(int)rootBone].Rotation = RootRotation;
            return new Retargeter(rig, rootBone, side);
        }

        void TakeCustomBones()
        {
            bones[(int)HandBone.ForearmMiddle] = forearm;
            bones[Hand] = hand;
            Transform[][] digits = { thumb, index, middle, ring, little };
            for (int digit = 0; digit < digits.Length; digit++)
                Array.Copy(digits[digit], 0, bones, Thumb + 3 * digit, Math.Min(3, digits[digit].Length));
        }

        void TakeHumanoidBones()
        {
#if MIRRORHAND_ANIMATION
            if (!TryGetComponent(out Animator animator) || !animator.isHuman) return;
            bool left = side == HandSide.Left;
            bones[(int)HandBone.ForearmMiddle] =
                animator.GetBoneTransform(left ? HumanBodyBones.LeftLowerArm : HumanBodyBones.RightLowerArm);
            bones[Hand] = animator.GetBoneTransform(left ? HumanBodyBones.LeftHand : HumanBodyBones.RightHand);
            // Unity numbers each hand's fifteen bones in a row, in our order, and calls the thumb's first Proximal.
            HumanBodyBones first = left ? HumanBodyBones.LeftThumbProximal : HumanBodyBones.RightThumbProximal;
            for (int i = 0; i < DigitBones; i++) bones[Thumb + i] = animator.GetBoneTransform(first + i);
#endif
        }
    }
}
