namespace Mirrorhand
{
    /// <summary>Something that happened in the game. The manual says what the fields hold for each kind.</summary>
    public readonly struct GameEvent
    {
        public readonly GameEventKind Kind;
        public readonly float Value;
        public readonly int Number;
        public readonly string Name;

        public GameEvent(GameEventKind kind, float value, int number, string name)
        {
            Kind = kind;
            Value = value;
            Number = number;
            Name = name;
        }
    }
}
