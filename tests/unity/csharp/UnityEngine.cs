// The few members of Unity's API that the package uses, declared from Unity's scripting reference. Transforms and
// events work, so that the components can be run; nothing is drawn. This is no proof of how the editor behaves.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using N = System.Numerics;

namespace UnityEngine
{
    public class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }

    public static class Application { public static bool runInBackground { get; set; } }
    public static class Debug { public static void LogError(object message, Object context) => Console.Error.WriteLine(message); }
    public static class SubsystemManager
    {
        public static readonly List<object> All = new List<object>();
        public static void GetSubsystems<T>(List<T> subsystems) { subsystems.Clear(); subsystems.AddRange(All.OfType<T>()); }
    }

    public struct Color { public Color(float r, float g, float b) { } }
    public struct Pose { public Vector3 position; }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Vector3(N.Vector3 v) : this(v.X, v.Y, v.Z) { }
        internal N.Vector3 n => new N.Vector3(x, y, z);
        public static Vector3 zero => default;
        public static Vector3 up => new Vector3(0, 1, 0);
        public float magnitude => n.Length();
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.n + b.n);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.n - b.n);
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.n * d);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
        internal Quaternion(N.Quaternion q) : this(q.X, q.Y, q.Z, q.W) { }
        internal N.Quaternion n => new N.Quaternion(x, y, z, w);
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion q) => new Quaternion(N.Quaternion.Inverse(q.n));
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(a.n * b.n);
        public static Vector3 operator *(Quaternion q, Vector3 v) => new Vector3(N.Vector3.Transform(v.n, q.n));
        public static Quaternion FromToRotation(Vector3 from, Vector3 to) => new Quaternion(N.Quaternion.Normalize(
            new N.Quaternion(N.Vector3.Cross(from.n, to.n), from.magnitude * to.magnitude + N.Vector3.Dot(from.n, to.n))));
    }

    public class Object { }
    public class Material : Object { public Color color { get; set; } }
    public enum PrimitiveType { Sphere, Capsule }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public class MonoBehaviour : Component { }
    public class Camera : Component { public static Camera main => null; }
    public class Renderer : Component { public bool enabled { get; set; } = true; public Material material { get; } = new Material(); }

    public class Transform : Component
    {
        readonly List<Transform> children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
        public int childCount => children.Count;
        public Transform GetChild(int index) => children[index];
        public void SetParent(Transform parent, bool worldPositionStays) => (this.parent = parent).children.Add(this);
        public Vector3 TransformPoint(Vector3 point)
        {
            Vector3 inParent = localPosition + localRotation * new Vector3(point.n * localScale.n);
            return parent?.TransformPoint(inParent) ?? inParent;
        }
        Quaternion ParentRotation => parent?.rotation ?? Quaternion.identity;
        public Vector3 position
        {
            get => TransformPoint(default);
            set => localPosition = Quaternion.Inverse(ParentRotation) * (value - (parent?.position ?? default));
        }
        public Quaternion rotation
        {
            get => ParentRotation * localRotation;
            set => localRotation = Quaternion.Inverse(ParentRotation) * value;
        }
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);
    }

    public class GameObject : Object
    {
        readonly List<Component> components = new List<Component>();
        public GameObject(string name) => transform = AddComponent<Transform>();
        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;
        public void SetActive(bool value) => activeSelf = value;
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            component.gameObject = this;
            components.Add(component);
            return component;
        }
        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var primitive = new GameObject(type.ToString());
            primitive.AddComponent<Renderer>();
            return primitive;
        }
        public void SendMessage(string methodName)
        {
            foreach (Component component in components.ToArray())
                component.GetType().GetMethod(methodName, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(component, null);
        }
    }

    public enum HumanBodyBones
    {
        LeftLowerArm = 15, RightLowerArm = 16, LeftHand = 17, RightHand = 18, LeftThumbProximal = 24, RightThumbProximal = 39,
    }

    public class Animator : Component
    {
        public readonly Transform[] Bones = new Transform[55];
        public bool isHuman => true;
        public Transform GetBoneTransform(HumanBodyBones humanBoneId) => Bones[(int)humanBoneId];
    }
}

namespace UnityEngine.Events
{
    public class UnityEvent
    {
        Action calls;
        public void AddListener(Action call) => calls += call;
        public void Invoke() => calls?.Invoke();
    }

    public class UnityEvent<T0>
    {
        Action<T0> calls;
        public void AddListener(Action<T0> call) => calls += call;
        public void Invoke(T0 arg0) => calls?.Invoke(arg0);
    }

    public class UnityEvent<T0, T1>
    {
        Action<T0, T1> calls;
        public void AddListener(Action<T0, T1> call) => calls += call;
        public void Invoke(T0 arg0, T1 arg1) => calls?.Invoke(arg0, arg1);
    }
}

namespace UnityEngine.XR.Hands
{
    public enum XRHandJointID
    {
        Wrist = 1, Palm = 2, IndexMetacarpal = 7, MiddleMetacarpal = 12, RingMetacarpal = 17, LittleMetacarpal = 22,
    }

    public static class XRHandJointIDUtility { public static XRHandJointID FromIndex(int index) => (XRHandJointID)(index + 1); }

    public struct XRHandJoint
    {
        internal Vector3 position;
        public bool TryGetPose(out Pose pose) { pose = new Pose { position = position }; return true; }
    }

    public struct XRHand
    {
        public Vector3[] Joints;
        public bool isTracked => Joints != null;
        public XRHandJoint GetJoint(XRHandJointID id) => new XRHandJoint { position = Joints[(int)id - 1] };
    }

    public class XRHandSubsystem
    {
        public bool running => true;
        public XRHand leftHand { get; set; }
        public XRHand rightHand { get; set; }
    }
}
