using System;
using System.Text;

namespace Mirrorhand
{
    /// <summary>Hands back the same string for the same bytes, so a name allocates only when it is new.</summary>
    internal sealed class NameCache
    {
        readonly string[] names = new string[256];
        int next;

        public string Get(ReadOnlySpan<byte> bytes)
        {
            foreach (string known in names)
                if (known != null && OscReader.Matches(bytes, known)) return known;
            next = (next + 1) % names.Length;
            return names[next] = Encoding.ASCII.GetString(bytes);
        }
    }
}
