// The calls of the C library that its example leaves out.
//
//   calls URL KEY VERSION

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "throng_messages.h"

#define HOLDS(claim) holds(claim, #claim, __LINE__)
#define OK(call) HOLDS((call) == THRONG_OK)
#define UNTIL(claim) for (int frames = 0; !(claim); frames++) { holds(frames < 8000, #claim, __LINE__); frame(); }

static ThrongClient *client;
static ThrongBytes answer;
static ThrongEventKind last_kind;
static uint64_t outcomes, pongs;

static void holds(bool is_true, const char *claim, int line) {
  if (is_true) return;
  fprintf(stderr, "line %d: %s: %s\n", line, claim, throng_error());
  exit(1);
}

static bool answer_has(const char *part) { return strstr((const char *)answer.data, part) != NULL; }

static bool is_text(ThrongBytes bytes, const char *text) {
  return bytes.len == strlen(text) && memcmp(bytes.data, text, bytes.len) == 0;
}

// The value of a key in the last answer. The caller frees it.
static char *text_after(const char *key) {
  const char *start = strstr((const char *)answer.data, key) + strlen(key);
  return strndup(start, strcspn(start, "\""));
}

static void frame(void) {
  OK(throng_client_update(client, NULL));
  for (ThrongEvent event; throng_client_next_event(client, &event) == THRONG_OK;) {
    ThrongPong pong;
    last_kind = event.kind;
    outcomes += event.kind == THRONG_EVENT_OUTCOME && event.code == 0;
    pongs += throng_is_pong(&event, &pong) && is_text(pong.payload, "there?");
  }
  nanosleep(&(struct timespec){.tv_nsec = 8000000}, NULL);
}

static void watch(void *context, uint64_t done, uint64_t total) { *(bool *)context = done == total; }

static ThrongAccount *enter(const ThrongPortal *portal, uint64_t *character) {
  ThrongAccount *guest, *again;
  OK(throng_portal_realms(portal, &answer));
  HOLDS(answer_has("\"guests_allowed\":true"));
  OK(throng_portal_creation(portal, "de", &answer));
  HOLDS(answer_has("Krieger"));
  HOLDS(throng_portal_enter(portal, 99, "a", "b", &guest) == THRONG_BAD_ARGUMENT);
  HOLDS(throng_portal_enter(portal, THRONG_TICKET, "00", NULL, &guest) == THRONG_FAILED);
  HOLDS(throng_portal_enter(portal, THRONG_RESET, "00", "new", &guest) == THRONG_FAILED);

  OK(throng_portal_enter(portal, THRONG_GUEST, NULL, NULL, &guest));
  OK(throng_account_profile(guest, &answer));
  char *key = text_after("\"guest_key\":\""), *session = text_after("\"session\":\"");
  OK(throng_portal_enter(portal, THRONG_SESSION, session, NULL, &again));
  throng_account_free(again);
  throng_account_free(guest);
  OK(throng_portal_enter(portal, THRONG_GUEST, key, NULL, &guest));
  free(key);
  free(session);

  HOLDS(throng_account_create(guest, "Eve", "{", character) == THRONG_BAD_ARGUMENT);
  OK(throng_account_create(guest, "Eve", "{\"class\": \"warrior\"}", character));
  OK(throng_account_rename(guest, *character, "Eva"));
  OK(throng_account_set_deleted(guest, *character, true));
  OK(throng_account_set_deleted(guest, *character, false));
  OK(throng_account_characters(guest, &answer));
  HOLDS(answer_has("\"Eva\"") && !answer_has("\"Eve\""));
  OK(throng_account_take_name(guest, "eva", "first"));
  OK(throng_account_change_password(guest, "first", "second"));
  throng_account_free(guest);
  OK(throng_portal_enter(portal, THRONG_LOG_IN, "eva", "second", &again));
  return again;
}

static uint64_t gold(bool of_account) {
  OK(throng_client_holdings(client, of_account, &answer));
  ThrongReader reader = throng_reader(answer), first;
  ThrongBytes balances = throng_read_holdings(&reader).balances;
  return throng_next(&balances, &first) ? throng_read_balance(&first).amount : 0;
}

static void look_around(void) {
  ThrongEntity me, others[8], other;
  ThrongMap map;
  ThrongFloors floors;
  size_t count = 0;
  float wait_s = -1;
  HOLDS(throng_client_map(client, &map) == THRONG_NONE);
  UNTIL(throng_client_me(client, &me) == THRONG_OK && throng_client_field(client, me.id, "vitals", &answer) == THRONG_OK);
  HOLDS(throng_client_field(client, me.id, "target", &answer) == THRONG_NONE);
  OK(throng_client_map(client, &map));
  HOLDS(is_text(map.name, "vale") && map.cells[0] == 256 && map.cell_m == 1);
  UNTIL(throng_client_floors(client, (int32_t)me.position.x, (int32_t)me.position.y, &floors) == THRONG_OK && floors.count == 1);
  UNTIL(throng_client_entities(client, others, 8, &count) == THRONG_OK && count > 8);
  OK(throng_client_entity(client, others[0].id, &other));
  HOLDS(other.kind == others[0].kind);
  OK(throng_client_field(client, other.id, "kind", &answer));
  OK(throng_client_cooldown(client, 0, &wait_s));
  HOLDS(wait_s == 0);
  OK(throng_client_cooldown(client, throng_key("rend"), &wait_s));
}

static void use_files(const ThrongPortal *portal, const char *key) {
  ThrongAssets *assets;
  bool is_whole = false;
  OK(throng_update("game", key, "client.pack", false, watch, &is_whole, &answer));
  OK(throng_update("game", NULL, NULL, false, NULL, NULL, &answer));
  char *folder = strdup((const char *)answer.data);
  OK(throng_client_set_language(client, "de"));
  UNTIL(throng_client_load_templates(client, folder) == THRONG_OK);
  free(folder);
  OK(throng_client_template(client, THRONG_SHELF_CLASSES, throng_key("warrior"), &answer));
  ThrongReader reader = throng_reader(answer);
  HOLDS(is_whole && is_text(throng_read_template(&reader).name, "Krieger"));

  OK(throng_assets_new(portal, "assets", 1 << 20, &assets));
  OK(throng_assets_get(assets, "icons/bow.svg", &answer));
  HOLDS(access((const char *)answer.data, R_OK) == 0);
  OK(throng_assets_forget(assets));
  HOLDS(throng_assets_get(assets, "icons/no such.svg", &answer) == THRONG_FAILED);
  throng_assets_free(assets);
}

int main(int count, char **words) {
  ThrongPortal *portal;
  ThrongClient *unmade;
  uint64_t character, number;
  HOLDS(count == 4 && strcmp(throng_version(), words[3]) == 0);
  OK(throng_portal_new(words[1], NULL, &portal));
  ThrongAccount *account = enter(portal, &character);
  HOLDS(throng_client_connect(throng_text("no token"), portal, NULL, &unmade) == THRONG_BAD_ARGUMENT);
  HOLDS(throng_client_play(account, character, &(ThrongOptions){.transport = 3}, &unmade) == THRONG_BAD_ARGUMENT);
  OK(throng_client_play(account, character, &(ThrongOptions){.terrain_reach_m = 32, .timeout_ms = 60000}, &client));
  look_around();
  use_files(portal, words[2]);

  OK(throng_request_give(client, 0, (ThrongGive){.currency = throng_text("gold"), .amount = 30}, &number));
  UNTIL(outcomes == 1);
  HOLDS(gold(false) == 70 && gold(true) == 30);
  OK(throng_client_rebind(client));
  OK(throng_send_ping(client, (ThrongPing){.payload = throng_text("there?")}));
  UNTIL(pongs == 1);

  OK(throng_account_log_out(account));
  UNTIL(last_kind == THRONG_EVENT_CLOSED);
  HOLDS(throng_client_cast(client, throng_key("rend"), 0, &(ThrongPoint){0}) == THRONG_FAILED);
  throng_client_free(client);
  throng_account_free(account);
  throng_portal_free(portal);
  return 0;
}
