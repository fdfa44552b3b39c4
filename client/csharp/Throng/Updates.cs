using System;
using System.Runtime.InteropServices;
using static Throng.Native;

namespace Throng
{
    /// <summary>Keeps a folder at the newest version of a pack. Its calls block.</summary>
    public static class Launcher
    {
        /// <summary>Installs the pack at a URL or a path, and returns the folder of its files. The key is in hex, and is needed the first time.</summary>
        public static string Update(string folder, string source, string? key = null, IProgress<double>? progress = null, bool verify = false)
        {
            var context = GCHandle.Alloc(progress);
            try
            {
                return Text(throng_update(folder, key, source, verify, Watch, GCHandle.ToIntPtr(context), out var path), path);
            }
            finally
            {
                context.Free();
            }
        }

        /// <summary>The folder of the installed version's files.</summary>
        public static string? Installed(string folder, string? key = null) =>
            Check(throng_update(folder, key, null, false, Watch, IntPtr.Zero, out var path)) ? path.ToString() : null;

        [MonoPInvokeCallback]
        private static void Watch(IntPtr context, ulong done, ulong total) =>
            (GCHandle.FromIntPtr(context).Target as IProgress<double>)?.Report(done / Math.Max(1.0, total));

        /// <summary>IL2CPP goes by this name to let native code call a method.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute { }
    }

    /// <summary>A cache of a world's assets. Its calls block, and any thread may use it.</summary>
    public sealed class Assets : Handle
    {
        /// <summary>Takes a folder of its own, which is kept below that size.</summary>
        public static Assets Open(Portal portal, string folder, ulong maxBytes) => Made(throng_assets_new(portal, folder, maxBytes, out var assets), assets);

        /// <summary>The local file of a template's icon or model. It is fetched unless the kept one is current.</summary>
        public string Get(string path) => Text(throng_assets_get(this, path, out var file), file);

        /// <summary>Has each asset checked again, as after <see cref="NoticeKind.ContentChanged"/>.</summary>
        public void Forget() => Check(throng_assets_forget(this));

        private protected override void Free(IntPtr native) => throng_assets_free(native);
    }
}
