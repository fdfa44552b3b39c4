using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng
{
    // The analyzer does not know that LPUTF8Str is safe.
    #pragma warning disable CA2101

    /// <summary>The calls of <c>throng.h</c>.</summary>
    internal static unsafe class Native
    {
    #if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
    #else
        private const string Library = "throng_c";
    #endif
        private const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        internal delegate void Watcher(IntPtr context, ulong done, ulong total);

        /// <summary>Throws for a failure, and says whether there is a result.</summary>
        internal static bool Check(int result) => result >= 0
            ? result == 0
            : throw new ThrongException(Marshal.PtrToStringUTF8(throng_error()), Marshal.PtrToStringUTF8(throng_error_name()), result == -3);

        internal static string Text(int result, Bytes text) => Check(result) ? text.ToString() : "";

        internal static T Made<T>(int result, T made) => Check(result) ? made : default!;

        [DllImport(Library)] internal static extern IntPtr throng_error();
        [DllImport(Library)] internal static extern IntPtr throng_error_name();
        [DllImport(Library)] internal static extern int throng_portal_new([MarshalAs(Utf8)] string url, [MarshalAs(Utf8)] string? roots, out Portal portal);
        [DllImport(Library)] internal static extern void throng_portal_free(IntPtr portal);
        [DllImport(Library)] internal static extern int throng_portal_realms(Portal portal, out Bytes json);
        [DllImport(Library)] internal static extern int throng_portal_creation(Portal portal, [MarshalAs(Utf8)] string language, out Bytes json);
        [DllImport(Library)] internal static extern int throng_portal_enter(Portal portal, uint proof, [MarshalAs(Utf8)] string? who, [MarshalAs(Utf8)] string? password, out Account account);
        [DllImport(Library)] internal static extern void throng_account_free(IntPtr account);
        [DllImport(Library)] internal static extern int throng_account_profile(Account account, out Bytes json);
        [DllImport(Library)] internal static extern int throng_account_characters(Account account, out Bytes json);
        [DllImport(Library)] internal static extern int throng_account_find(Account account, [MarshalAs(Utf8)] string name, out ulong id);
        [DllImport(Library)] internal static extern int throng_account_create(Account account, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string? choices, out ulong id);
        [DllImport(Library)] internal static extern int throng_account_rename(Account account, ulong character, [MarshalAs(Utf8)] string name);
        [DllImport(Library)] internal static extern int throng_account_set_deleted(Account account, ulong character, [MarshalAs(UnmanagedType.U1)] bool isDeleted);
        [DllImport(Library)] internal static extern int throng_account_change_password(Account account, [MarshalAs(Utf8)] string before, [MarshalAs(Utf8)] string after);
        [DllImport(Library)] internal static extern int throng_account_take_name(Account account, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string password);
        [DllImport(Library)] internal static extern int throng_account_log_out(Account account);
        [DllImport(Library)] internal static extern int throng_client_play(Account account, ulong character, in Options options, out Client client);
        [DllImport(Library)] internal static extern int throng_client_connect(Bytes token, Portal portal, in Options options, out Client client);
        [DllImport(Library)] internal static extern void throng_client_free(IntPtr client);
        [DllImport(Library)] internal static extern int throng_client_update(Client client, in Intent input);
        [DllImport(Library)] internal static extern int throng_client_cast(Client client, uint spell, ulong target, Vector3* point);
        [DllImport(Library)] internal static extern int throng_client_send(Client client, uint channel, uint tag, Bytes fields);
        [DllImport(Library)] internal static extern int throng_client_request(Client client, ulong entity, uint tag, Bytes fields, out ulong number);
        [DllImport(Library)] internal static extern int throng_client_set_language(Client client, [MarshalAs(Utf8)] string language);
        [DllImport(Library)] internal static extern int throng_client_load_templates(Client client, [MarshalAs(Utf8)] string folder);
        [DllImport(Library)] internal static extern int throng_client_rebind(Client client);
        [DllImport(Library)] internal static extern uint throng_key([MarshalAs(Utf8)] string id);
        [DllImport(Library)] internal static extern int throng_client_next_event(Client client, out Notice notice);
        [DllImport(Library)] internal static extern int throng_client_latest(Client client, uint tag, out Bytes fields);
        [DllImport(Library)] internal static extern int throng_client_me(Client client, out Entity entity);
        [DllImport(Library)] internal static extern int throng_client_entity(Client client, ulong id, out Entity entity);
        [DllImport(Library)] internal static extern int throng_client_entities(Client client, Entity* entities, nuint capacity, out nuint count);
        [DllImport(Library)] internal static extern int throng_client_field(Client client, ulong entity, [MarshalAs(Utf8)] string name, out Bytes field);
        [DllImport(Library)] internal static extern int throng_client_holdings(Client client, [MarshalAs(UnmanagedType.U1)] bool ofAccount, out Bytes fields);
        [DllImport(Library)] internal static extern int throng_client_template(Client client, byte shelf, uint key, out Bytes fields);
        [DllImport(Library)] internal static extern int throng_client_cooldown(Client client, uint spell, out float seconds);
        [DllImport(Library)] internal static extern int throng_client_map(Client client, out Map map);
        [DllImport(Library)] internal static extern int throng_client_floors(Client client, int column, int row, out Floors floors);
        [DllImport(Library)] internal static extern int throng_client_stats(Client client, out Stats stats);
        [DllImport(Library)] internal static extern int throng_update([MarshalAs(Utf8)] string folder, [MarshalAs(Utf8)] string? key, [MarshalAs(Utf8)] string? source, [MarshalAs(UnmanagedType.U1)] bool verify, Watcher watcher, IntPtr context, out Bytes path);
        [DllImport(Library)] internal static extern int throng_assets_new(Portal portal, [MarshalAs(Utf8)] string folder, ulong maxBytes, out Assets assets);
        [DllImport(Library)] internal static extern void throng_assets_free(IntPtr assets);
        [DllImport(Library)] internal static extern int throng_assets_get(Assets assets, [MarshalAs(Utf8)] string path, out Bytes file);
        [DllImport(Library)] internal static extern int throng_assets_forget(Assets assets);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal readonly unsafe struct Bytes
    {
        private readonly byte* data;
        private readonly nuint length;

        public Bytes(byte* start, int count)
        {
            data = start;
            length = (nuint)count;
        }

        public ReadOnlySpan<byte> Span => new ReadOnlySpan<byte>(data, (int)length);

        public override string ToString() => Encoding.UTF8.GetString(Span);
    }

    /// <summary>Something of the native library's. A call after it has been disposed throws.</summary>
    public abstract class Handle : SafeHandle
    {
        private protected Handle() : base(IntPtr.Zero, true) { }

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected override bool ReleaseHandle()
        {
            Free(handle);
            return true;
        }

        private protected abstract void Free(IntPtr native);
    }

    /// <summary>A call has failed. The message names the cause and the cure.</summary>
    public sealed class ThrongException : Exception
    {
        internal ThrongException(string message, string name, bool isTransient) : base(message) => (Name, IsTransient) = (name, isTransient);

        /// <summary>The server's name for the cause, such as <c>wrong_password</c>, or an empty one.</summary>
        public string Name { get; }

        /// <summary>The same call may succeed later.</summary>
        public bool IsTransient { get; }
    }
}
