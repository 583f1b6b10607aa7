using UnityEngine;

namespace Mirrorhand
{
    /// <summary>Commands for a mirrorhand that was started with --control. Each can be wired to a button.</summary>
    [AddComponentMenu("Mirrorhand/Mirrorhand Control")]
    public sealed class MirrorhandControl : MonoBehaviour
    {
        [Tooltip("The IP address of the computer that runs mirrorhand.")]
        public string address = "127.0.0.1";
        [Range(1, 65535)] public int port = 9001;

        ControlClient client;

        ControlClient Client => client ??= new ControlClient(address, port);

        public void StartGame() => Client.Start();
        public void PauseGame() => Client.Pause();
        public void StopGame() => Client.Stop();
        public void Skip() => Client.Skip();
        public void ChooseLevel(string level) => Client.ChooseLevel(level);
        public void Calibrate() => Client.Calibrate();
        public void BeginTrial(string movement) => Client.BeginTrial(movement);
        public void EndTrial(bool completed) => Client.EndTrial(completed);

        void OnDisable()
        {
            client?.Dispose();
            client = null;
        }
    }
}
