using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Throng.Messages;

namespace Throng.Wire
{
    // Only generated code calls these, and each is named after the type of field that docs/reference/protocol.md describes.
    #pragma warning disable CS1591

    public interface IStruct
    {
        void Read(ref Reader from);
        void Write(Writer writer);
    }

    public interface ITagged : IStruct
    {
        uint Tag { get; }
    }

    public interface IMessage : ITagged { }

    public interface IRequest : ITagged { }

    public delegate T Reading<T>(ref Reader from);

    public ref struct Reader
    {
        private ReadOnlySpan<byte> rest;

        public Reader(ReadOnlySpan<byte> bytes) => rest = bytes;

        public bool Bool() => Varint(1) == 1;
        public byte U8() => (byte)Fixed(1);
        public sbyte I8() => (sbyte)Fixed(1);
        public ushort U16() => (ushort)Fixed(2);
        public short I16() => (short)Fixed(2);
        public uint U32() => (uint)Varint(uint.MaxValue);
        public int I32() => (int)Unfold(Varint(uint.MaxValue));
        public ulong U64() => Varint(ulong.MaxValue);
        public long I64() => Unfold(U64());
        public uint Fixed32() => (uint)Fixed(4);
        public ulong Fixed64() => Fixed(8);
        public byte[] Bytes() => Prefixed().ToArray();
        public string Text() => Encoding.UTF8.GetString(Prefixed());
        public bool Presence() => !rest.IsEmpty && Bool();
        public Affix[] Affixes() => Array(U8(), (ref Reader from) => from.Struct<Affix>());

        public T Struct<T>() where T : struct, IStruct
        {
            T value = default;
            value.Read(ref this);
            return value;
        }

        public T[] Array<T>(int length, Reading<T> read)
        {
            var values = new T[length];
            for (int i = 0; i < length; i++) values[i] = read(ref this);
            return values;
        }

        public T[] List<T>(Reading<T> read)
        {
            var values = new List<T>();
            for (var all = new Reader(Prefixed()); !all.rest.IsEmpty;)
            {
                var element = new Reader(all.Prefixed());
                values.Add(read(ref element));
            }
            return values.ToArray();
        }

        private static long Unfold(ulong value) => (long)(value >> 1) ^ -(long)(value & 1);

        private ReadOnlySpan<byte> Prefixed() => Take((int)Varint(int.MaxValue));

        private ReadOnlySpan<byte> Take(int length)
        {
            if (length > rest.Length) throw new InvalidDataException("the message is cut short");
            var taken = rest[..length];
            rest = rest[length..];
            return taken;
        }

        private ulong Fixed(int length)
        {
            var bytes = Take(length);
            ulong value = 0;
            while (length > 0) value = value << 8 | bytes[--length];
            return value;
        }

        private ulong Varint(ulong max)
        {
            ulong value = 0, part = 128;
            int shift = 0;
            for (; part >= 128 && shift < 64; shift += 7) value |= ((part = Fixed(1)) & 127) << shift;
            return value <= max && (shift < 64 || part < 2) ? value : throw new InvalidDataException("a number is too large");
        }
    }

    /// <summary>Its buffer is used again for each message. A null text or list is an empty one.</summary>
    public sealed class Writer
    {
        private byte[] buffer = new byte[1024];
        private int length;

        public ReadOnlySpan<byte> Encode<T>(T value) where T : struct, IStruct
        {
            length = 0;
            value.Write(this);
            return buffer.AsSpan(0, length);
        }

        public void Bool(bool value) => Fixed(value ? 1u : 0u, 1);
        public void U8(byte value) => Fixed(value, 1);
        public void I8(sbyte value) => Fixed((byte)value, 1);
        public void U16(ushort value) => Fixed(value, 2);
        public void I16(short value) => Fixed((ushort)value, 2);
        public void U32(uint value) => U64(value);
        public void I32(int value) => I64(value);
        public void I64(long value) => U64((ulong)((value << 1) ^ (value >> 63)));
        public void Fixed32(uint value) => Fixed(value, 4);
        public void Fixed64(ulong value) => Fixed(value, 8);
        public void Struct<T>(T value) where T : struct, IStruct => value.Write(this);

        public void U64(ulong value)
        {
            for (; value >= 128; value >>= 7) Fixed(value | 128, 1);
            Fixed(value, 1);
        }

        public void Bytes(ReadOnlySpan<byte> value)
        {
            U64((ulong)value.Length);
            value.CopyTo(Room(value.Length));
        }

        public void Text(string? value)
        {
            int count = Encoding.UTF8.GetByteCount(value ?? "");
            U64((ulong)count);
            Encoding.UTF8.GetBytes(value, Room(count));
        }

        public void Option<T>(T? value, Action<Writer, T> write) where T : struct
        {
            Bool(value.HasValue);
            if (value.HasValue) write(this, value.Value);
        }

        public void Option<T>(T? value, Action<Writer, T> write) where T : class
        {
            Bool(value != null);
            if (value != null) write(this, value);
        }

        public void Array<T>(int count, T[]? values, Action<Writer, T> write)
        {
            if (values != null && values.Length != count) throw new ArgumentException($"it takes {count} values", nameof(values));
            for (int i = 0; i < count; i++) write(this, values == null ? default! : values[i]);
        }

        public void Affixes(Affix[]? values)
        {
            U8(checked((byte)(values?.Length ?? 0)));
            Array(values?.Length ?? 0, values, (writer, it) => writer.Struct(it));
        }

        public void List<T>(T[]? values, Action<Writer, T> write)
        {
            int start = length;
            foreach (var value in values ?? System.Array.Empty<T>())
            {
                int element = length;
                write(this, value);
                Prefix(element);
            }
            Prefix(start);
        }

        /// <summary>Puts its length before what has been written since then.</summary>
        private void Prefix(int start)
        {
            int count = length - start;
            U64((ulong)count);
            Span<byte> prefix = stackalloc byte[length - start - count];
            buffer.AsSpan(start + count, prefix.Length).CopyTo(prefix);
            buffer.AsSpan(start, count).CopyTo(buffer.AsSpan(start + prefix.Length));
            prefix.CopyTo(buffer.AsSpan(start));
        }

        private void Fixed(ulong value, int count)
        {
            var room = Room(count);
            for (int i = 0; i < count; i++, value >>= 8) room[i] = (byte)value;
        }

        private Span<byte> Room(int count)
        {
            if (length + count > buffer.Length) System.Array.Resize(ref buffer, 2 * (length + count));
            length += count;
            return buffer.AsSpan(length - count, count);
        }
    }
}
