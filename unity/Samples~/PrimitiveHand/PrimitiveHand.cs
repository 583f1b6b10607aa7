using UnityEngine;

namespace Mirrorhand.Samples
{
    /// <summary>A life-size hand and forearm of capsules. Add it to an empty object and press Play.</summary>
    [AddComponentMenu("Mirrorhand/Primitive Hand")]
    [RequireComponent(typeof(MirrorhandReceiver))]
    public sealed class PrimitiveHand : MonoBehaviour
    {
        const int Hand = (int)HandBone.Hand, Thumb = (int)HandBone.ThumbMetacarpal, Digits = 5;
        const float FingerWidth = 0.017f, PalmBoneWidth = 0.026f, ForearmWidth = 0.055f;

        [Tooltip("A controller or tracker on the residual limb, with its z along the forearm and its y on the thumb "
            + "side. The elbow is then the wearer's own.")]
        public Transform anchor;

        [Tooltip("Where the missing wrist would be, in metres in the anchor's axes.")]
        public Vector3 wristFromAnchor = new Vector3(0f, 0f, 0.15f);

        public Color skin = new Color(0.84f, 0.64f, 0.52f);

        readonly HandSkeleton skeleton = new HandSkeleton();
        readonly float[] angles = new float[Protocol.JointCount];
        readonly Transform[] capsules = new Transform[1 + 4 * Digits];
        MirrorhandReceiver receiver;
        GameObject limb;

        // The editor calls this when the component is added. At the origin, a hand is a speck to a new camera.
        void Reset()
        {
            if (Camera.main != null && transform.parent == null)
                transform.position = Camera.main.transform.TransformPoint(new Vector3(0.2f, -0.15f, 0.6f));
        }

        void Awake()
        {
            receiver = GetComponent<MirrorhandReceiver>();
            limb = new GameObject("Limb");
            limb.transform.SetParent(transform, false);
            for (int i = 0; i < capsules.Length; i++)
            {
                GameObject capsule = GameObject.CreatePrimitive(PrimitiveType.Capsule);
                capsule.GetComponent<Renderer>().material.color = skin;
                capsules[i] = capsule.transform;
                capsules[i].SetParent(limb.transform, false);
            }
        }

        void LateUpdate()
        {
            HandState state = receiver.State;
            limb.SetActive(state.Visible);
            state.Angles.CopyTo(angles, 0);
            if (anchor != null)
            {
                angles[(int)HandJoint.ElbowFlex] = Protocol.RestAngles[(int)HandJoint.ElbowFlex];
                transform.SetPositionAndRotation(anchor.TransformPoint(wristFromAnchor), anchor.rotation);
            }
            skeleton.Solve(angles, state.Side);

            int next = 0;
            Vector3 wrist = skeleton.Starts[Hand].ToEngine();
            Span(capsules[next++], skeleton.Starts[(int)HandBone.Forearm].ToEngine(), wrist, ForearmWidth);
            for (int first = Thumb; first < Thumb + 3 * Digits; first += 3)
            {
                Span(capsules[next++], wrist, skeleton.Starts[first].ToEngine(), PalmBoneWidth);
                for (int bone = first; bone < first + 3; bone++)
                    Span(capsules[next++], skeleton.Starts[bone].ToEngine(), skeleton.Ends[bone].ToEngine(), FingerWidth);
            }
        }

        // Unity's capsule is one unit wide and two long, along y. A little overlap closes the joints.
        static void Span(Transform capsule, Vector3 from, Vector3 to, float width)
        {
            capsule.localPosition = (from + to) * 0.5f;
            capsule.localRotation = Quaternion.FromToRotation(Vector3.up, to - from);
            capsule.localScale = new Vector3(width, ((to - from).magnitude + width) * 0.5f, width);
        }
    }
}
