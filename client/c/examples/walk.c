// Logs in, walks across a border between two shards, and casts a spell.
//
//   walk URL CHARACTER                    as a new guest
//   walk URL CHARACTER ACCOUNT PASSWORD   the account is made if there is none

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "throng_messages.h"

enum { MAX_FRAMES = 6000, MAX_ENTITIES = 512 };

static const ThrongInput STAND = {0};

typedef struct Walker {
  ThrongClient *client;
  uint32_t first_shard;
  int cast_frame;
  bool has_started, has_crossed, has_cast;
} Walker;

static ThrongResult check(ThrongResult result) {
  if (result >= 0) return result;
  fprintf(stderr, "error: %s\n", throng_error());
  exit(1);
}

static ThrongAccount *log_in(const char *url, const char *name, const char *password) {
  ThrongPortal *portal;
  ThrongAccount *account = NULL;
  check(throng_portal_new(url, NULL, &portal));
  ThrongResult result = throng_portal_enter(portal, name ? THRONG_LOG_IN : THRONG_GUEST, name, password, &account);
  if (result < 0 && strcmp(throng_error_name(), "wrong_password") == 0) {
    result = throng_portal_enter(portal, THRONG_REGISTER, name, password, &account);
  }
  check(result);
  throng_portal_free(portal);
  return account;
}

static void hear(Walker *walker, const ThrongEvent *event) {
  ThrongCastDone done;
  ThrongDenied denied;
  ThrongSaid said;
  if (event->kind == THRONG_EVENT_CLOSED) {
    fprintf(stderr, "error: %s\n", (const char *)event->bytes.data);
    exit(1);
  } else if (throng_is_denied(event, &denied)) {
    fprintf(stderr, "error: the cast is denied for reason %u\n", (unsigned)denied.reason);
    exit(1);
  } else if (throng_is_cast_done(event, &done) && done.subject == throng_key("heal")) {
    printf("cast heal\n");
    ThrongSay say = {.room = THRONG_ROOM_NEARBY, .text = throng_text("Made it.")};
    uint64_t number;
    check(throng_request_say(walker->client, 0, say, &number));
  } else if (throng_is_said(event, &said)) {
    printf("heard \"%.*s\"\n", (int)said.text.len, (const char *)said.text.data);
    walker->has_cast = walker->has_crossed;
  }
}

// Towards the nearest point of another shard's region, and a little beyond.
static ThrongInput steer(const Walker *walker, ThrongPoint me) {
  ThrongInput input = STAND;
  ThrongBytes fields;
  ThrongBorders borders;
  if (throng_client_latest(walker->client, THRONG_TAG_BORDERS, &fields) != THRONG_OK) return input;
  ThrongReader reader = throng_reader(fields), element;
  float nearest = INFINITY;
  for (borders = throng_read_borders(&reader); throng_next(&borders.regions, &element);) {
    ThrongRegion region = throng_read_region(&element);
    float east = fminf(fmaxf(me.x, (float)region.min[0] / 4096 + 20), (float)region.max[0] / 4096 - 20) - me.x;
    float south = fminf(fmaxf(me.y, (float)region.min[1] / 4096 + 20), (float)region.max[1] / 4096 - 20) - me.y;
    if (region.shard != walker->first_shard && hypotf(east, south) < nearest) {
      nearest = hypotf(east, south);
      input = (ThrongInput){.direction = {east, south}, .yaw = atan2f(south, east)};
    }
  }
  return input;
}

static ThrongInput think(Walker *walker, int frame) {
  ThrongEntity me, others[MAX_ENTITIES];
  ThrongStats stats;
  size_t count;
  if (check(throng_client_me(walker->client, &me)) == THRONG_NONE) return STAND;
  check(throng_client_stats(walker->client, &stats));
  check(throng_client_entities(walker->client, others, MAX_ENTITIES, &count));
  if (!walker->has_started) {
    printf("joined on shard %u at %.0f, %.0f\n", (unsigned)stats.shard, me.position.x, me.position.y);
    walker->has_started = true;
    walker->first_shard = stats.shard;
  } else if (!walker->has_crossed && stats.shard != walker->first_shard) {
    printf("crossed to shard %u, with %zu in view\n", (unsigned)stats.shard, count);
    walker->has_crossed = true;
    walker->cast_frame = frame + 30;
  } else if (walker->has_crossed && frame == walker->cast_frame) {
    // By now it stands still, as a spell that takes time needs.
    check(throng_client_cast(walker->client, throng_key("heal"), me.id, NULL));
  }
  if (frame % 50 == 0) check(throng_send_borders_request(walker->client, (ThrongBordersRequest){0}));
  return walker->has_crossed ? STAND : steer(walker, me.position);
}

int main(int count, char **arguments) {
  if (count != 3 && count != 5) {
    fprintf(stderr, "usage: walk URL CHARACTER [ACCOUNT PASSWORD]\n");
    return 2;
  }
  ThrongAccount *account = log_in(arguments[1], count == 5 ? arguments[3] : NULL, count == 5 ? arguments[4] : NULL);
  uint64_t character;
  if (check(throng_account_find(account, arguments[2], &character)) == THRONG_NONE) {
    check(throng_account_create(account, arguments[2], "{\"class\": \"priest\"}", &character));
  }
  Walker walker = {0};
  check(throng_client_play(account, character, NULL, &walker.client));
  throng_account_free(account);

  for (int frame = 0; frame < MAX_FRAMES && !walker.has_cast; frame++) {
    ThrongInput input = think(&walker, frame);
    check(throng_client_update(walker.client, &input));
    for (ThrongEvent event; check(throng_client_next_event(walker.client, &event)) == THRONG_OK;) hear(&walker, &event);
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  }
  throng_client_free(walker.client);
  if (!walker.has_cast) fprintf(stderr, "error: it found no way across a border; the server needs two shards\n");
  return walker.has_cast ? 0 : 1;
}
