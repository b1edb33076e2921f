/* Queries of Pyroscope and Parca. The stand-in's shop 1.4 uses 10 ms of each second, and 1.5 uses
 * 16 ms; mail uses 7 ms. */
#include "tests/remote/ember-test-server.h"

#define REPORT "emberscope report --json "
/* Of ten seconds. */
#define CPU "type=cpu&from=now-10s"

/* Runs `test` with $K as each kind of server, as in parca+http://…. */
static void
with_each_kind(GTestFunc test)
{
  static const char *const kinds[] = {"pyroscope+", "parca+"};

  for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
    g_autofree char *start = g_strconcat(kinds[i], g_getenv("A"), NULL);

    g_test_message("%s", start);
    g_setenv("K", start, TRUE);
    test();
  }
}

static void
select_labels(void)
{
  ember_test_expect_json(REPORT "\"$K?" CPU "\"", "$.total", "[330000000]");
  ember_test_expect_json(REPORT "\"$K/gzip/?" CPU "&label.service_name=shop&label.version!=1.4\"",
                         "$.total", "[160000000]");
  ember_test_expect_json(REPORT "\"$K?" CPU "&label.service_name=~m.*\"", "$.total", "[70000000]");
  ember_test_expect_json(REPORT "\"$K?" CPU "&label.odd.name%22=%7Ea%22b%5Cc},d=%22e%0A%26 é%25\"",
                         "$.total", "[70000000]");
  ember_test_expect_json(REPORT "\"$K?type=cpu&from=2024-01-01T00:00Z&to=1704067200500\"",
                         "$.total", "[16500000]");
  ember_test_run_saying(0, REPORT "\"$K?type=inuse_space\"", "added up every snapshot");
}

static void
test_selecting(void)
{
  with_each_kind(select_labels);
}

static void
compare(void)
{
  const char *ranges = "emberscope diff --json --fail-above 1 "
                       "\"$K?type=cpu&from=now-4m&to=now-3m\" \"$K?type=cpu&from=now-3m\"";

  ember_test_expect_json(ranges, "$.scale.factor", "[3.0]");
  ember_test_run(0, "emberscope export \"$K?type=cpu&from=now-1m\" -o short.ember && "
                    "emberscope diff --fail-above 1 short.ember \"$K?type=cpu\" -o both.ember && "
                    "emberscope diff --fail-above 1 both.ember");
  ember_test_run_saying(3,
                        "emberscope diff --fail-above 1 \"$K?type=cpu&label.version=1.4\" "
                        "\"$K?type=cpu&label.version=1.5&from=now-30m\"",
                        "query is slower");
  /* As much in half the time is a slowdown. */
  ember_test_run_saying(3,
                        "emberscope diff --fail-above 1 \"$K?type=cpu&from=now-2h\" "
                        "--after \"$K/doubled?type=cpu&from=now-1h\"",
                        "2.00 times as much");
}

static void
test_comparing(void)
{
  with_each_kind(compare);
}

static void
guide(void)
{
  ember_test_run_saying(1, REPORT "$K", "type=: memory:inuse_space:bytes:space:bytes, process_cpu");
  ember_test_run_saying(1, REPORT "\"$K?" CPU "&label.service=shop\"",
                        "The labels are: odd.name\", service_name, version");
  ember_test_run_saying(1, REPORT "\"$K/gzip?" CPU "&label.service_name=REDACTED\"",
                        "The values are: mail, shop");
  ember_test_run_saying(1, REPORT "\"$K?" CPU "&label.service_name=mail&label.version=1.4\"",
                        "no samples for this type");
  ember_test_run_saying(1, REPORT "\"$K/empty?" CPU "\"", "no profiles in this time range");
  ember_test_run_saying(1, REPORT "\"$K?service_name=shop\"", "is not part of a query");
  ember_test_run_saying(1, REPORT "\"$K?from=noon\"", "“noon” is not a time");
}

static void
test_guiding(void)
{
  with_each_kind(guide);
  ember_test_run_saying(1, REPORT "tempo+$A", "kinds of server");
}

static void
fail(void)
{
  ember_test_run_saying(1, REPORT "\"$K/refusing?" CPU "&label.a=refuse\"",
                        ": the query time range exceeds the limit");
  ember_test_run_saying(1, REPORT "\"$K/error?" CPU "\"", "HTTP 500");
  ember_test_run_saying(1, REPORT "\"$K/login?" CPU "\"", "a web page");
  ember_test_run_saying(1, REPORT "\"$K/cut?type=a:b:c:d:e\"", "cut short");
  ember_test_run_saying(1, REPORT "\"$K/cut-chunks?" CPU "\"", "cut short");
  ember_test_run_saying(1, "EMBERSCOPE_TIMEOUT=2 " REPORT "\"$K/slow?" CPU "\"", "stalled");
}

static void
test_failing(void)
{
  with_each_kind(fail);
  ember_test_run_saying(1, REPORT "\"pyroscope+$A/unmarked?" CPU "\"", "may be cut short");
  ember_test_run_saying(1, REPORT "\"pyroscope+$A/gzip?" CPU "&label.a=refuse\"", "exceeds");
  ember_test_run_saying(1, REPORT "\"parca+$A/no-status?" CPU "\"", "cut short");
  ember_test_run_saying(1, REPORT "\"parca+$A/late-error?" CPU "\"", "gRPC 8: too large");
}

static void
test_pyroscope(void)
{
  ember_test_run_saying(1, REPORT "\"pyroscope+$A/tenants?" CPU "\"", "no org id");
  ember_test_run(0, REPORT "\"pyroscope+$A/tenants?tenant=team-a&" CPU "\"");
  ember_test_run_saying(1, REPORT "\"pyroscope+$A?tenant=a%0D%0AX:y\"", "tenant’s name");
  ember_test_run_saying(0, REPORT "\"pyroscope+$A/limited?" CPU "\"", "into “other”");
  ember_test_run_saying(0, REPORT "\"pyroscope+$A?type=cpu&from=now-7d-1h&to=now-6d\"", "7 days");
  ember_test_expect(REPORT "\"pyroscope+$A?" CPU "\" 2>&1 >/dev/null", "");
}

int
main(int argc, char **argv)
{
  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_server("/servers/selecting", test_selecting);
  ember_test_add_with_server("/servers/comparing", test_comparing);
  ember_test_add_with_server("/servers/guiding", test_guiding);
  ember_test_add_with_server("/servers/failing", test_failing);
  ember_test_add_with_server("/servers/pyroscope", test_pyroscope);
  return g_test_run();
}
