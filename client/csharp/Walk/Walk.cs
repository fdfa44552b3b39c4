using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Threading;
using Throng;
using Throng.Messages;

namespace Examples
{
    /// <summary>Logs in, walks across a border between two shards, casts a spell, and counts a frame's garbage.</summary>
    internal static class Walk
    {
        private static readonly uint Heal = Client.Key("heal");
        private static bool hasCast;
        private static ulong lastOutcome;

        private static int Main(string[] arguments)
        {
            if (arguments.Length != 4) return Fail("give URL CHARACTER ACCOUNT PASSWORD");
            try
            {
                using var portal = Portal.At(arguments[0]);
                using var account = Enter(portal, arguments[2], arguments[3]);
                using var client = account.Play(account.Find(arguments[1]) ?? account.Create(arguments[1], "{\"class\": \"priest\"}"));
                Cross(client);
                Cast(client, portal);
                Tidy(client);
                long before = GC.GetAllocatedBytesForCurrentThread();
                int drawn = 0;
                for (int frame = 0; frame < 100; frame++) drawn += Frame(client, new Intent { Direction = Vector2.UnitY, Buttons = 1 });
                long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
                Console.WriteLine($"100 frames drew {drawn} entities and left {garbage} bytes of garbage");
                return 0;
            }
            catch (Exception error) when (error is ThrongException or IOException or TimeoutException)
            {
                return Fail(error.Message);
            }
        }

        private static Account Enter(Portal portal, string name, string password)
        {
            try
            {
                return portal.LogIn(name, password);
            }
            catch (ThrongException error) when (error.Name == "wrong_password")
            {
                return portal.Register(name, password);
            }
        }

        /// <summary>What a game does in each frame. Returns how many entities it would draw.</summary>
        private static int Frame(Client client, in Intent intent)
        {
            client.Update(intent);
            while (client.TryNext(out var notice))
            {
                if (notice.Kind == NoticeKind.Closed || notice.Kind == NoticeKind.Outcome && notice.Code != 0) throw new IOException(notice.Text);
                if (notice.Kind == NoticeKind.Outcome) lastOutcome = notice.Number;
                if (notice.Is(out Denied denied)) throw new IOException($"the cast is denied for reason {denied.Reason}");
                hasCast |= notice.Is(out CastDone done) && done.Subject == Heal;
            }
            int drawn = client.TryGetMe(out var me) && client.TryGetField(me.Id, "vitals", out Vitals vitals) && vitals.Health > 0 ? 1 : 0;
            foreach (ref readonly var entity in client.Entities) drawn += Vector3.Distance(entity.Position, me.Position) < 80 ? 1 : 0;
            Thread.Sleep(10);
            return drawn;
        }

        private static void Until(Client client, Func<bool> isDone, Func<Intent>? steer = null)
        {
            for (int frame = 0; !isDone(); frame++)
            {
                if (frame > 6000) throw new TimeoutException("it got nowhere; the server needs two shards");
                Frame(client, steer?.Invoke() ?? default);
            }
        }

        private static void Cross(Client client)
        {
            Until(client, () => client.TryGetMe(out _));
            uint first = client.Stats.Shard;
            Console.WriteLine($"joined {client.MapName()} on shard {first}");
            client.Send(new BordersRequest());
            Until(client, () => client.Stats.Shard != first, () =>
            {
                if (!client.TryGetLatest(out Borders borders) || !client.TryGetMe(out var me)) return default;
                var here = new Vector2(me.Position.X, me.Position.Y);
                var ways = borders.Regions.Where(it => it.Shard != first).Select(it => Vector2.Clamp(here, Inside(it.Min, 20), Inside(it.Max, -20)) - here);
                return new Intent { Direction = ways.OrderBy(it => it.Length()).FirstOrDefault() };
            });
            Console.WriteLine($"crossed to shard {client.Stats.Shard}");
        }

        private static Vector2 Inside(int[] corner, float metres) => new Vector2(corner[0], corner[1]) / 4096 + new Vector2(metres);

        private static void Cast(Client client, Portal portal)
        {
            Template spell = default;
            // A spell that takes time needs the caster to stand still.
            for (int frame = 0; frame < 30; frame++) Frame(client, default);
            client.Cast(Heal);
            Until(client, () => hasCast && client.TryGetTemplate(Shelf.Spells, Heal, out spell));
            using var assets = Assets.Open(portal, "asset-cache", 1 << 26);
            Console.WriteLine($"cast {spell.Name}, whose icon has {new FileInfo(assets.Get(spell.Icon!)).Length} bytes");
        }

        private static void Tidy(Client client)
        {
            client.TryGetHoldings(out var held);
            if (held.Items.Length == 0) return;
            ulong request = client.Request(new Give { Currency = "gold", Items = new[] { held.Items[^1].Id } });
            Until(client, () => lastOutcome == request);
            client.TryGetHoldings(out var kept, ofAccount: true);
            Console.WriteLine($"the account now keeps {string.Join(", ", kept.Items.Select(it => it.Template))}");
        }

        private static int Fail(string problem)
        {
            Console.Error.WriteLine($"error: {problem}");
            return 1;
        }
    }
}
