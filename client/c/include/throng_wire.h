// How each type of field is read and written. The generated messages are made of these.
//
// Nothing here allocates. A reader or a writer that runs out only sets `failed`, and goes on with zeros.

#ifndef THRONG_WIRE_H
#define THRONG_WIRE_H

#include <string.h>

#include "throng.h"

// The stack that sending one message takes.
#ifndef THRONG_SEND_BYTES
#define THRONG_SEND_BYTES 8192
#endif

typedef struct ThrongReader {
  ThrongBytes rest;
  bool failed;
} ThrongReader;

typedef struct ThrongWriter {
  uint8_t *data;
  size_t capacity, len;
  bool failed;
} ThrongWriter;

static inline ThrongBytes throng_bytes(const void *data, size_t len) {
  ThrongBytes bytes = {(const uint8_t *)data, len};
  return bytes;
}

static inline ThrongBytes throng_text(const char *text) { return throng_bytes(text, strlen(text)); }

static inline ThrongReader throng_reader(ThrongBytes bytes) {
  ThrongReader reader = {bytes, false};
  return reader;
}

static inline ThrongWriter throng_writer(uint8_t *buffer, size_t capacity) {
  ThrongWriter writer = {buffer, capacity, 0, false};
  return writer;
}

static inline ThrongBytes throng_written(const ThrongWriter *to) { return throng_bytes(to->data, to->len); }

static inline ThrongBytes throng_take(ThrongReader *from, uint64_t len) {
  ThrongBytes taken = throng_bytes(from->rest.data, 0);
  if (len > from->rest.len) {
    from->failed = true;
    from->rest.len = 0;
  } else if (len > 0) {
    taken.len = (size_t)len;
    from->rest = throng_bytes(taken.data + taken.len, from->rest.len - taken.len);
  }
  return taken;
}

static inline void throng_put(ThrongWriter *to, ThrongBytes bytes) {
  if (bytes.len > to->capacity - to->len) {
    to->failed = true;
  } else if (bytes.len > 0) {
    memcpy(to->data + to->len, bytes.data, bytes.len);
    to->len += bytes.len;
  }
}

static inline uint64_t throng_take_fixed(ThrongReader *from, size_t len) {
  ThrongBytes bytes = throng_take(from, len);
  uint64_t value = 0;
  while (bytes.len > 0) value = value << 8 | bytes.data[--bytes.len];
  return value;
}

static inline void throng_put_fixed(ThrongWriter *to, uint64_t value, size_t len) {
  for (; len > 0; len--, value >>= 8) {
    uint8_t byte = (uint8_t)value;
    throng_put(to, throng_bytes(&byte, 1));
  }
}

static inline uint64_t throng_take_varint(ThrongReader *from, uint64_t max) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint64_t byte = throng_take_fixed(from, 1);
    value |= (byte & 127) << shift;
    if (byte < 128 && value <= max && (shift < 63 || byte < 2)) return value;
    if (byte < 128) break;
  }
  from->failed = true;
  return 0;
}

static inline void throng_put_varint(ThrongWriter *to, uint64_t value) {
  for (; value >= 128; value >>= 7) throng_put_fixed(to, value | 128, 1);
  throng_put_fixed(to, value, 1);
}

static inline int64_t throng_unfold(uint64_t value) { return (int64_t)(value >> 1) ^ -(int64_t)(value & 1); }

static inline uint64_t throng_fold(int64_t value) { return value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1; }

#define THRONG_SCALAR(name, type, take, put)                                           \
  static inline type throng_read_##name(ThrongReader *from) { return (type)(take); }  \
  static inline void throng_write_##name(ThrongWriter *to, type value) { put; }

THRONG_SCALAR(bool, bool, throng_take_varint(from, 1), throng_put_fixed(to, value, 1))
THRONG_SCALAR(u8, uint8_t, throng_take_fixed(from, 1), throng_put_fixed(to, value, 1))
THRONG_SCALAR(i8, int8_t, throng_take_fixed(from, 1), throng_put_fixed(to, (uint8_t)value, 1))
THRONG_SCALAR(u16, uint16_t, throng_take_fixed(from, 2), throng_put_fixed(to, value, 2))
THRONG_SCALAR(i16, int16_t, throng_take_fixed(from, 2), throng_put_fixed(to, (uint16_t)value, 2))
THRONG_SCALAR(u32, uint32_t, throng_take_varint(from, UINT32_MAX), throng_put_varint(to, value))
THRONG_SCALAR(i32, int32_t, throng_unfold(throng_take_varint(from, UINT32_MAX)), throng_put_varint(to, throng_fold(value)))
THRONG_SCALAR(u64, uint64_t, throng_take_varint(from, UINT64_MAX), throng_put_varint(to, value))
THRONG_SCALAR(i64, int64_t, throng_unfold(throng_take_varint(from, UINT64_MAX)), throng_put_varint(to, throng_fold(value)))
THRONG_SCALAR(fixed32, uint32_t, throng_take_fixed(from, 4), throng_put_fixed(to, value, 4))
THRONG_SCALAR(fixed64, uint64_t, throng_take_fixed(from, 8), throng_put_fixed(to, value, 8))

// Bytes, a text without a zero at its end, or a list. They lie within what is being read.
static inline ThrongBytes throng_read_bytes(ThrongReader *from) { return throng_take(from, throng_read_u64(from)); }

static inline void throng_write_bytes(ThrongWriter *to, ThrongBytes value) {
  throng_put_varint(to, value.len);
  throng_put(to, value);
}

// An item's affixes lie one after another, in six bytes each. `throng_read_affix` reads one.
static inline ThrongBytes throng_read_affixes(ThrongReader *from) { return throng_take(from, 6u * throng_read_u8(from)); }

static inline void throng_write_affixes(ThrongWriter *to, ThrongBytes value) {
  throng_write_u8(to, (uint8_t)(value.len / 6));
  throng_put(to, value);
}

// Whether an optional field follows. Older senders may leave one out at the end.
static inline bool throng_read_presence(ThrongReader *from) { return from->rest.len > 0 && throng_read_bool(from); }

// Takes the first element off a list. To write a list, write each element's bytes with `throng_write_bytes`.
static inline bool throng_next(ThrongBytes *list, ThrongReader *element) {
  ThrongReader from = throng_reader(*list);
  *element = throng_reader(throng_read_bytes(&from));
  *list = from.rest;
  return !from.failed;
}

// A message gets `THRONG_TAG_NAME`, `throng_is_name` to read an event, and `throng_send_name`. To send one
// that does not fit `THRONG_SEND_BYTES` is a bad argument.
#define THRONG_MESSAGE(Type, name, NAME, tag)                                                            \
  enum { THRONG_TAG_##NAME = tag };                                                                      \
  static inline bool throng_is_##name(const ThrongEvent *event, Type *out) {                             \
    ThrongReader from = throng_reader(event->bytes);                                                     \
    if (event->kind != THRONG_EVENT_MESSAGE || event->code != tag) return false;                         \
    *out = throng_read_##name(&from);                                                                    \
    return !from.failed;                                                                                 \
  }                                                                                                      \
  static inline ThrongResult throng_send_##name(ThrongClient *client, Type message) {                    \
    uint8_t buffer[THRONG_SEND_BYTES];                                                                   \
    ThrongWriter to = throng_writer(buffer, sizeof buffer);                                              \
    throng_write_##name(&to, message);                                                                   \
    return to.failed ? THRONG_BAD_ARGUMENT : throng_client_send(client, 1, tag, throng_written(&to));    \
  }

// A request gets `throng_request_name`.
#define THRONG_REQUEST(Type, name, NAME, tag)                                                            \
  static inline ThrongResult throng_request_##name(ThrongClient *client, uint64_t entity, Type request,  \
                                                   uint64_t *out) {                                      \
    uint8_t buffer[THRONG_SEND_BYTES];                                                                   \
    ThrongWriter to = throng_writer(buffer, sizeof buffer);                                              \
    throng_write_##name(&to, request);                                                                   \
    if (to.failed) return THRONG_BAD_ARGUMENT;                                                           \
    return throng_client_request(client, entity, tag, throng_written(&to), out);                         \
  }

#endif
