using System.Numerics;
using System.Runtime.InteropServices;
using Throng.Wire;

namespace Throng
{
    // These have the layouts of throng.h, so they have fields.
    #pragma warning disable CA1051

    /// <summary>How a client behaves. Zero stands for each default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Options
    {
        /// <summary>The game's build. A server can refuse older ones.</summary>
        public uint Build;
        /// <summary>Terrain is fetched this far around the player.</summary>
        public float TerrainReachM;
        /// <summary>The connection has dropped after this long a silence.</summary>
        public uint TimeoutMs;
        /// <summary>It is then resumed for up to this long.</summary>
        public uint ResumeS;
        /// <summary>What may carry it.</summary>
        public Transport Transport;
        private unsafe fixed uint reserved[11];
    }

    /// <summary>What carries a client's datagrams.</summary>
    public enum Transport : uint
    {
        /// <summary>UDP, and the gateway if that stays silent.</summary>
        Auto,
        /// <summary>Only UDP.</summary>
        Udp,
        /// <summary>Only the gateway's WebSocket.</summary>
        Gateway,
    }

    /// <summary>What the player wants in this frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Intent
    {
        /// <summary>East and south. A length of one or more is full speed.</summary>
        public Vector2 Direction;
        /// <summary>In radians from east towards south, and above the horizon.</summary>
        public float Yaw, Pitch;
        /// <summary>1 jumps, 2 dives, and the other bits are the game's.</summary>
        public ushort Buttons;
        /// <summary>The game's.</summary>
        public byte Game0, Game1, Game2, Game3;
    }

    /// <summary>A player, a creature or an object, where it is to be drawn.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Entity
    {
        /// <summary>It stays the same wherever it goes.</summary>
        public readonly ulong Id;
        /// <summary>The entity that it attacks or casts at, or zero.</summary>
        public readonly ulong Target;
        /// <summary>In metres: X is east, Y south and Z up.</summary>
        public readonly Vector3 Position, Velocity;
        /// <summary>In radians from east towards south, and above the horizon.</summary>
        public readonly float Yaw, Pitch;
        /// <summary>The key of its creature or object, or zero for a player.</summary>
        public readonly uint Kind;
        /// <summary>The key of what it casts or uses, or zero.</summary>
        public readonly uint Casting;
        /// <summary>The key of its faction.</summary>
        public readonly uint Faction;
        /// <summary>0 on the ground, 1 in the air, 2 swimming, 3 flying.</summary>
        public readonly byte Mode;
        /// <summary>From 0 to 255.</summary>
        public readonly byte Health;
        /// <summary>Its level.</summary>
        public readonly byte Level;
        /// <summary>See <see cref="Messages.StatusBits"/>.</summary>
        public readonly byte Flags;
        private readonly uint reserved0, reserved1, reserved2, reserved3;
    }

    /// <summary>What a client has counted and measured.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Stats
    {
        /// <summary>The server's tick, with its fraction.</summary>
        public readonly double ServerTick;
        /// <summary>Bytes received, snapshots applied, and those that moved the player from where it was predicted.</summary>
        public readonly ulong BytesIn, Snapshots, Corrections;
        /// <summary>The round trip, the entities in view, the requests without an outcome, and the shard that has the player.</summary>
        public readonly uint RttUs, InView, OpenRequests, Shard;
        /// <summary>What carries the connection.</summary>
        public readonly Transport Transport;
        private unsafe fixed uint reserved[11];
    }

    /// <summary>The map that the player is on.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Map
    {
        internal readonly Bytes LentName;
        /// <summary>Which instance of it. Zero is the one that everybody shares.</summary>
        public readonly ulong Copy;
        /// <summary>Its size in cells.</summary>
        public readonly uint Columns, Rows;
        /// <summary>The side of a cell.</summary>
        public readonly float CellM;
        private readonly uint reserved0, reserved1, reserved2, reserved3, reserved4;
    }

    /// <summary>The floors of a cell, from the lowest.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Floors
    {
        /// <summary>It is zero for a cell that is blocked, or not fetched yet.</summary>
        public readonly uint Count;
        /// <summary>Their heights, and those of what is above each.</summary>
        public readonly Vector4 FloorsM, CeilingsM;
    }

    /// <summary>What a notice is about. Pass over one that you do not know.</summary>
    public enum NoticeKind : uint
    {
        /// <summary>The server is full, and Number is the player's place in the queue.</summary>
        Queued = 1,
        /// <summary>The player is in the world as Entity. It comes again after a resume.</summary>
        Joined = 2,
        /// <summary>The player has warped, maybe to another map.</summary>
        Arrived = 3,
        /// <summary>Entity has come into view.</summary>
        Enter = 4,
        /// <summary>Its state or its fields have changed.</summary>
        Update = 5,
        /// <summary>It has left the view.</summary>
        Leave = 6,
        /// <summary>It is called Text. That answers a NameRequest.</summary>
        Name = 7,
        /// <summary>It has done something that has an animation: Code is the cue's kind, and Number its subject.</summary>
        Cue = 8,
        /// <summary>The request Number has been committed if Code is zero. Otherwise that is the refusal, and Text says why.</summary>
        Outcome = 9,
        /// <summary>A message has come. See <see cref="Notice.Is"/>.</summary>
        Message = 10,
        /// <summary>The template with the key Number on the shelf Code is there.</summary>
        Template = 11,
        /// <summary>The server has other content, and all templates have gone.</summary>
        ContentChanged = 12,
        /// <summary>The connection has dropped, and is being resumed. The rest is as for the next.</summary>
        Interrupted = 13,
        /// <summary>The last notice: Code is the reason, Text says it, and Number is the seconds to wait.</summary>
        Closed = 14,
    }

    /// <summary>Something that has happened. Read it before the client's next is taken.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly ref struct Notice
    {
        /// <summary>It says what the other fields mean.</summary>
        public readonly NoticeKind Kind;
        /// <summary>A tag, a reason or a kind.</summary>
        public readonly uint Code;
        /// <summary>Whom it is about, and a place, a request or a key.</summary>
        public readonly ulong Entity, Number;
        private readonly Bytes bytes;
        private readonly ulong reserved0, reserved1;

        /// <summary>Its text, as a new string.</summary>
        public string Text => bytes.ToString();

        /// <summary>Reads it, if it is a message of that kind.</summary>
        public bool Is<T>(out T message) where T : struct, IMessage
        {
            bool isIt = Kind == NoticeKind.Message && Code == default(T).Tag;
            message = isIt ? new Reader(bytes.Span).Struct<T>() : default;
            return isIt;
        }
    }
}
