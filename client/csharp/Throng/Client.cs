using System;
using System.Numerics;
using Throng.Messages;
using Throng.Wire;
using static Throng.Native;

namespace Throng
{
    /// <summary>One player's stay on a server. It never blocks, and one thread at a time may use it.</summary>
    public sealed unsafe class Client : Handle
    {
        private readonly Writer writer = new Writer();
        private Entity[] entities = new Entity[512];

        /// <summary>Starts connecting with a token, and falls back to the portal's gateway.</summary>
        public static Client Connect(ReadOnlySpan<byte> token, Portal portal, Options options = default)
        {
            fixed (byte* start = token) return Made(throng_client_connect(new Bytes(start, token.Length), portal, options, out var client), client);
        }

        /// <summary>The key that stands for an id such as <c>fireball</c>.</summary>
        public static uint Key(string id) => throng_key(id);

        /// <summary>What it has counted and measured.</summary>
        public Stats Stats => Made(throng_client_stats(this, out var stats), stats);

        /// <summary>The other entities in view, until the next look at this.</summary>
        public ReadOnlySpan<Entity> Entities
        {
            get
            {
                nuint count;
                fixed (Entity* start = entities) Check(throng_client_entities(this, start, (nuint)entities.Length, out count));
                if ((int)count <= entities.Length) return entities.AsSpan(0, (int)count);
                entities = new Entity[2 * count];
                return Entities;
            }
        }

        /// <summary>Runs one frame, at any frame rate.</summary>
        public void Update(in Intent intent) => Check(throng_client_update(this, intent));

        /// <summary>Takes the oldest notice. Take them all in every frame.</summary>
        public bool TryNext(out Notice notice) => Check(throng_client_next_event(this, out notice));

        /// <summary>The player as predicted, once it has joined.</summary>
        public bool TryGetMe(out Entity me) => Check(throng_client_me(this, out me));

        /// <summary>Another entity in view.</summary>
        public bool TryGetEntity(ulong id, out Entity entity) => Check(throng_client_entity(this, id, out entity));

        /// <summary>The map, once the player has joined.</summary>
        public bool TryGetMap(out Map map) => Check(throng_client_map(this, out map));

        /// <summary>Its id, as a new string.</summary>
        public string? MapName() => TryGetMap(out var map) ? map.LentName.ToString() : null;

        /// <summary>One cell of it.</summary>
        public Floors FloorsAt(int column, int row) => Made(throng_client_floors(this, column, row, out var floors), floors);

        /// <summary>The newest message of a kind on this connection, such as the sheet or the quest log.</summary>
        public bool TryGetLatest<T>(out T message) where T : struct, IMessage =>
            Decode(throng_client_latest(this, default(T).Tag, out var fields), fields, out message);

        /// <summary>A replicated field such as <c>look</c>, <c>vitals</c> or a game's own.</summary>
        public bool TryGetField<T>(ulong entity, string name, out T field) where T : struct, IStruct =>
            Decode(throng_client_field(this, entity, name, out var bytes), bytes, out field);

        /// <summary>All that the character or its account holds.</summary>
        public bool TryGetHoldings(out Holdings holdings, bool ofAccount = false) =>
            Decode(throng_client_holdings(this, ofAccount, out var fields), fields, out holdings);

        /// <summary>How to show a thing. The first call for it asks the server.</summary>
        public bool TryGetTemplate(byte shelf, uint key, out Template template) =>
            Decode(throng_client_template(this, shelf, key, out var fields), fields, out template);

        /// <summary>The seconds until a spell is ready, or without one those of the global cooldown.</summary>
        public float Cooldown(uint spell = 0) => Made(throng_client_cooldown(this, spell, out var seconds), seconds);

        /// <summary>Casts at an entity, or at nothing. The server judges the aim by what this frame shows.</summary>
        public void Cast(uint spell, ulong target = 0) => Check(throng_client_cast(this, spell, target, null));

        /// <summary>Casts at a point.</summary>
        public void Cast(uint spell, Vector3 point) => Check(throng_client_cast(this, spell, 0, &point));

        /// <summary>Queues a message on channel 0 (unreliable), 1 (ordered) or 2 (unordered).</summary>
        public void Send<T>(T message, uint channel = 1) where T : struct, IMessage
        {
            var fields = writer.Encode(message);
            fixed (byte* start = fields) Check(throng_client_send(this, channel, message.Tag, new Bytes(start, fields.Length)));
        }

        /// <summary>Asks the realm, with the vendor, corpse or player that it needs. Returns the number that its outcome will have.</summary>
        public ulong Request<T>(T request, ulong with = 0) where T : struct, IRequest
        {
            var fields = writer.Encode(request);
            fixed (byte* start = fields) return Made(throng_client_request(this, with, request.Tag, new Bytes(start, fields.Length), out var number), number);
        }

        /// <summary>Has templates come in a language such as <c>de</c>.</summary>
        public void SetLanguage(string language) => Check(throng_client_set_language(this, language));

        /// <summary>Takes all templates from an installed pack's folder, in place of asking the server for each. It is false if the server has other content.</summary>
        public bool LoadTemplates(string folder) => Check(throng_client_load_templates(this, folder));

        /// <summary>Goes on from a new socket, as a phone must after it changes networks.</summary>
        public void Rebind() => Check(throng_client_rebind(this));

        private static bool Decode<T>(int result, Bytes fields, out T value) where T : struct, IStruct
        {
            value = Check(result) ? new Reader(fields.Span).Struct<T>() : default;
            return result == 0;
        }

        private protected override void Free(IntPtr native) => throng_client_free(native);
    }
}
