using System.Collections.Generic;
using System.Net.Sockets;
using UnityEngine;
using UnityEngine.Events;

namespace Mirrorhand
{
    /// <summary>Listens to mirrorhand. State is fresh in every Update, and events fire on the main thread.</summary>
    [AddComponentMenu("Mirrorhand/Mirrorhand Receiver")]
    [DefaultExecutionOrder(-100)]
    public sealed class MirrorhandReceiver : MonoBehaviour
    {
        [Range(1, 65535)] public int port = 9000;

        [Tooltip("Also listen to other computers. A standalone headset needs this.")]
        public bool fromNetwork;

        [Tooltip("Keep playing while another window, such as the terminal, has the focus.")]
        public bool runInBackground = true;

        [Header("The hand")]
        public UnityEvent<bool> onConnected = new UnityEvent<bool>();
        public UnityEvent<SignalState> onSignal = new UnityEvent<SignalState>();
        public UnityEvent<string> onMovement = new UnityEvent<string>();

        [Tooltip("False on a stop, and true when the game goes on.")]
        public UnityEvent<bool> onVisible = new UnityEvent<bool>();

        [Header("The game")]
        public UnityEvent<string> onLevel = new UnityEvent<string>();

        [Tooltip("The movement, and its amount from 0 to 1.")]
        public UnityEvent<string, float> onTarget = new UnityEvent<string, float>();

        [Tooltip("Whether the trial was completed.")]
        public UnityEvent<bool> onRepetition = new UnityEvent<bool>();

        [Tooltip("One repetition's quality, from 0 to 100.")]
        public UnityEvent<float> onQuality = new UnityEvent<float>();

        [Tooltip("A whole level's score, from 0 to 100.")]
        public UnityEvent<float> onLevelScore = new UnityEvent<float>();
        public UnityEvent onPause = new UnityEvent();
        public UnityEvent onResume = new UnityEvent();
        public UnityEvent onStop = new UnityEvent();

        [Tooltip("A command could not be obeyed. mirrorhand's terminal says why.")]
        public UnityEvent<string> onRefused = new UnityEvent<string>();

        [Header("Calibration")]
        [Tooltip("The movement to ask for, and for how many seconds.")]
        public UnityEvent<string, float> onPrompt = new UnityEvent<string, float>();

        [Tooltip("How many movements work.")]
        public UnityEvent<int> onCalibrated = new UnityEvent<int>();

        readonly List<GameEvent> events = new List<GameEvent>(IntentStream.MostQueuedEvents);
        IntentListener listener;

        /// <summary>Every game event, with all its fields.</summary>
        public event System.Action<GameEvent> EventReceived;

        /// <summary>The newest state. The same object is refilled on each frame.</summary>
        public HandState State { get; } = new HandState();

        public bool Connected { get; private set; }
        public PacketCounts Counts => listener?.Counts ?? default;

        void OnEnable()
        {
            if (runInBackground) Application.runInBackground = true;
            try
            {
                listener = new IntentListener(port, fromNetwork);
            }
            catch (SocketException error)
            {
                Debug.LogError($"Cannot listen on port {port} ({error.Message}). Close `mirrorhand monitor` and other "
                    + "receivers. On Android, set Internet Access to Require.", this);
            }
        }

        void OnDisable()
        {
            listener?.Dispose();
            listener = null;
            Connected = false;
            State.Signal = SignalState.Lost;
        }

        void Update()
        {
            if (listener == null) return;
            var (connected, signal, movement, visible) = (Connected, State.Signal, State.Movement, State.Visible);
            events.Clear();
            Connected = listener.Collect(State, events);
            if (State.Visible != visible) onVisible.Invoke(State.Visible);
            if (Connected != connected) onConnected.Invoke(Connected);
            if (State.Signal != signal) onSignal.Invoke(State.Signal);
            if (State.Movement != movement) onMovement.Invoke(State.Movement);
            foreach (GameEvent happened in events) Announce(happened);
        }

        void Announce(GameEvent happened)
        {
            switch (happened.Kind)
            {
                case GameEventKind.Level: onLevel.Invoke(happened.Name); break;
                case GameEventKind.Target: onTarget.Invoke(happened.Name, happened.Value); break;
                case GameEventKind.Repetition: onRepetition.Invoke(happened.Value > 0f); break;
                case GameEventKind.Score when happened.Name == "level": onLevelScore.Invoke(happened.Value); break;
                case GameEventKind.Score: onQuality.Invoke(happened.Value); break;
                case GameEventKind.Pause: onPause.Invoke(); break;
                case GameEventKind.Resume: onResume.Invoke(); break;
                case GameEventKind.Stop: onStop.Invoke(); break;
                case GameEventKind.Prompt: onPrompt.Invoke(happened.Name, happened.Value); break;
                case GameEventKind.Calibrated: onCalibrated.Invoke(happened.Number); break;
                case GameEventKind.Refused: onRefused.Invoke(happened.Name); break;
            }
            EventReceived?.Invoke(happened);
        }
    }
}
