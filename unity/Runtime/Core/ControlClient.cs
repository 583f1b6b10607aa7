using System;

namespace Mirrorhand
{
    /// <summary>Sends commands to a mirrorhand that was started with --control. Answers come as events.</summary>
    public sealed class ControlClient : IDisposable
    {
        const int StopRepeats = 3;

        readonly OscOutlet outlet;

        public ControlClient(string address, int port) => outlet = new OscOutlet(address, port);

        /// <summary>Starts, or goes on after a pause or a stop.</summary>
        public void Start() => outlet.Message("/control/start", ",").Send();

        public void Pause() => outlet.Message("/control/pause", ",").Send();

        /// <summary>Halts everything and hides the limb. It is sent several times, as UDP may lose one.</summary>
        public void Stop()
        {
            for (int i = 0; i < StopRepeats; i++) outlet.Message("/control/stop", ",").Send();
        }

        public void Skip() => outlet.Message("/control/skip", ",").Send();

        /// <summary>Begins a built-in level. `mirrorhand levels` lists their names.</summary>
        public void ChooseLevel(string name) => outlet.Message("/control/level", ",s").Write(name).Send();

        /// <summary>Begins a calibration. Show each prompt event to the patient.</summary>
        public void Calibrate() => outlet.Message("/control/calibrate", ",").Send();

        /// <summary>Marks the cue of a trial of your own, such as "close".</summary>
        public void BeginTrial(string movement) => outlet.Message("/control/trial/begin", ",s").Write(movement).Send();

        /// <summary>Marks its end. A repetition event and a score event come back.</summary>
        public void EndTrial(bool completed) => outlet.Message("/control/trial/end", ",i").Write(completed ? 1 : 0).Send();

        public void Dispose() => outlet.Dispose();
    }
}
