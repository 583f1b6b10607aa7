// Runs the components and samples in small scenes.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;
using System.Threading;
using Mirrorhand;
using Mirrorhand.Samples;
using UnityEngine;
using UnityEngine.XR.Hands;

static partial class Probe
{
    static float[] Numbers(Vector3 v) => new[] { v.x, v.y, v.z };
    static Vector3 Point(float[] v) => new Vector3(v[0], v[1], v[2]);
    static T Read<T>() => JsonSerializer.Deserialize<T>(Console.ReadLine());

    // Reads a rig's shoulder, elbow and 21 landmarks, and gives each bone axes of its own. Then, for each pose read,
    // prints where those points have gone. An empty pose is a stop.
    static void Rig(string side, string kind, string elbow)
    {
        var (avatar, random, joints) = (new GameObject("Avatar"), new System.Random(1), new List<Transform>());
        float Any() => (float)random.NextDouble() - 0.5f;
        foreach (float[] position in Read<float[][]>())
        {
            int i = joints.Count;
            joints.Add(new GameObject("Bone").transform);
            joints[i].SetParent(i == 0 ? avatar.transform : joints[i > 2 && i % 4 == 3 ? 2 : i - 1], false);
            var turn = System.Numerics.Quaternion.Normalize(new System.Numerics.Quaternion(Any(), Any(), Any(), Any()));
            joints[i].SetPositionAndRotation(Point(position), turn.ToEngine());
        }
        Transform[][] digits = joints.Skip(3).Chunk(4).Select(digit => digit[..3]).ToArray();
        var driver = avatar.AddComponent<HandDriver>();
        (driver.side, driver.driveElbow) = (Enum.Parse<HandSide>(side, true), bool.Parse(elbow));
        if (kind == "humanoid")
        {
            Transform[] bones = avatar.AddComponent<Animator>().Bones;
            int right = (int)driver.side;
            (bones[15 + right], bones[17 + right]) = (joints[1], joints[2]);
            digits.SelectMany(digit => digit).ToArray().CopyTo(bones, 24 + 15 * right);
        }
        else if (kind == "custom")
        {
            (driver.forearm, driver.hand, driver.thumb, driver.index) = (joints[1], joints[2], digits[0], digits[1]);
            (driver.middle, driver.ring, driver.little) = (digits[2], digits[3], digits[4]);
        }
        avatar.SendMessage("Awake");
        foreach (float[] pose in Lines().Select(line => JsonSerializer.Deserialize<float[]>(line)))
        {
            driver.receiver.State.Visible = pose.Length > 0;
            pose.CopyTo(driver.receiver.State.Angles, 0);
            avatar.SendMessage("LateUpdate");
            Print(joints.Select(joint => Numbers(joint.position)));
        }
    }

    // The first sample, on a controller at the given position. Each line read is a count of packets to wait for;
    // it then prints the UnityEvents that fired, and the ends of each capsule.
    static void Sample(string port, string anchor)
    {
        var scene = new GameObject("Hand");
        var receiver = scene.AddComponent<MirrorhandReceiver>();
        var sample = scene.AddComponent<PrimitiveHand>();
        receiver.port = int.Parse(port);
        sample.anchor = new GameObject("Controller").transform;
        sample.anchor.position = Point(JsonSerializer.Deserialize<float[]>(anchor));
        var (fired, main) = (new List<string>(), Thread.CurrentThread);
        void Note(string what) => fired.Add(Thread.CurrentThread == main ? what : "wrong thread");
        receiver.onMovement.AddListener(name => Note($"movement {name}"));
        receiver.onVisible.AddListener(visible => Note($"visible {visible}"));
        receiver.onLevel.AddListener(name => Note($"level {name}"));
        receiver.onTarget.AddListener((name, amount) => Note($"target {name} {amount}"));
        receiver.onRepetition.AddListener(completed => Note($"repetition {completed}"));
        receiver.onQuality.AddListener(score => Note($"quality {score}"));
        receiver.onLevelScore.AddListener(score => Note($"score {score}"));
        receiver.onPause.AddListener(() => Note("pause"));
        receiver.onResume.AddListener(() => Note("resume"));
        receiver.onStop.AddListener(() => Note("stop"));
        receiver.onPrompt.AddListener((name, seconds) => Note($"prompt {name} {seconds}"));
        receiver.onCalibrated.AddListener(count => Note($"calibrated {count}"));
        scene.SendMessage("Awake");
        scene.SendMessage("OnEnable");
        Print("ready");
        foreach (int packets in Lines().Select(int.Parse))
        {
            while (receiver.Counts.Received < packets) Thread.Sleep(1);
            scene.SendMessage("Update");
            scene.SendMessage("LateUpdate");
            Transform limb = scene.transform.GetChild(0);
            var ends = Enumerable.Range(0, limb.childCount).Select(limb.GetChild).Select(capsule =>
                Numbers(capsule.TransformPoint(Vector3.up * (1 - capsule.localScale.x / capsule.localScale.y / 2))));
            Print(new { fired, shown = limb.gameObject.activeSelf, ends });
            fired.Clear();
        }
        scene.SendMessage("OnDisable");
    }

    static void Buttons(string port)
    {
        var control = new GameObject("Control").AddComponent<MirrorhandControl>();
        control.port = int.Parse(port);
        control.ChooseLevel("first_grips");
        control.StartGame();
        control.PauseGame();
        control.Skip();
        control.Calibrate();
        control.BeginTrial("close");
        control.EndTrial(false);
        control.StopGame();
    }

    // Reads 26 joint positions, and sends them with the second sample.
    static void Track(string port, string side)
    {
        var hand = new XRHand { Joints = Read<float[][]>().Select(Point).ToArray() };
        SubsystemManager.All.Add(side == "left" ? new XRHandSubsystem { leftHand = hand } : new XRHandSubsystem { rightHand = hand });
        var sender = new GameObject("Sender").AddComponent<XRHandsSender>();
        (sender.port, sender.side) = (int.Parse(port), Enum.Parse<HandSide>(side, true));
        foreach (string step in new[] { "OnEnable", "Update", "OnDisable" }) sender.gameObject.SendMessage(step);
    }
}
