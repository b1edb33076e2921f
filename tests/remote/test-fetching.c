/* A URL in the place of a file, and what can go wrong on the way. */
#include "app/cli/ember-command.h"
#include "tests/remote/ember-test-server.h"

static void
test_like_a_file(void)
{
  ember_test_expect_json("emberscope report --json $A/a.folded", "$.total", "[100]");
  ember_test_expect_json("emberscope report --json $A/gzip/a.folded", "$.total", "[100]");
  ember_test_expect_json("emberscope report --json $A/a.folded b.folded $B/b.folded", "$.total",
                         "[500]");
  ember_test_run(0, "emberscope diff --json a.folded b.folded >local && "
                    "emberscope diff --json --baseline $A/a.folded $B/b.folded | cmp - local");
  ember_test_run(0, "emberscope export a.folded -o local.svg && "
                    "emberscope export $A/a.folded -o fetched.svg && cmp local.svg fetched.svg");
  ember_test_expect_json("cp local.svg page.html; emberscope report --json $A/page.html", "$.total",
                         "[100]");
  ember_test_run_saying(1, "emberscope export a.folded -o $A/out.svg", "emberscope: ");
}

static void
test_refusals(void)
{
  ember_test_run_saying(1, "emberscope report $A/none", "nothing at this address (HTTP 404).");
  ember_test_run_saying(1, "emberscope report $A/login/a.folded", "a web page, not a profile");
  ember_test_run_saying(1, ": >empty; emberscope report $A/empty", "reply is empty");
  ember_test_run_saying(1, "emberscope report $A/redirect/a", "redirects without end");
  ember_test_run_saying(1, "emberscope report http://127.0.0.1:port/a", "no valid host and port");
  ember_test_run_saying(1, "emberscope report $A/error/a", "disk full");
  g_assert_cmpuint(strlen(ember_test_run(1, "emberscope report $A/error/a 2>&1")), <, 500);
}

static void
test_cut(void)
{
  ember_test_expect_json("emberscope report --json $A/chunks/a.folded 2>&1", "$.total", "[100]");
  ember_test_run_saying(1, "emberscope report $A/cut/a.folded", "cut short");
  ember_test_run_saying(1, "emberscope report $A/cut-chunks/a.folded", "cut short");
  ember_test_run_saying(1, "EMBERSCOPE_CA_FILE=ca.pem emberscope report $S/cut/a.folded",
                        "cut short");
  ember_test_run_saying(0, "emberscope report $A/unmarked/a.folded", "may be cut short");
  ember_test_run_saying(0,
                        "seq 9000 | sed 's/.*/main;f& 1/' | gzip | head -c 9000 >part.gz; "
                        "emberscope report $A/unmarked/part.gz",
                        "is cut short");
}

static void
test_limits(void)
{
  ember_test_run_saying(1, "emberscope report --max-memory 1M $A/endless/a.folded", "--max-memory");
  ember_test_run_saying(1, "emberscope report --max-depth 2 $A/a.folded", "--max-depth");
  ember_test_run_saying(1,
                        "yes 'main;f 1' | head -c 30000000 | gzip >big.gz; "
                        "emberscope report --max-memory 1M $A/gzip/big.gz",
                        "--max-memory");
}

static void
test_waiting(void)
{
  ember_test_run_saying(1, "EMBERSCOPE_TIMEOUT=2 emberscope report $A/slow/a", "stalled for 2 s");
  ember_test_run_saying(1, "EMBERSCOPE_TIMEOUT=2 emberscope report $A/stall/a.folded",
                        "stalled for 2 s");
  /* The time of the recording does not count, and its length is the scale to expect. */
  ember_test_expect_json("awk '{ print $1, $2 * 4 }' a.folded >long; EMBERSCOPE_TIMEOUT=3 "
                         "emberscope diff --json --fail-above 1 $A/a.folded?seconds=1 "
                         "$A/long?seconds=4",
                         "$.scale.factor", "[4.0]");
}

static void
test_certificates(void)
{
  ember_test_run_saying(1, "emberscope report $S/a.folded", "not signed by a trusted authority");
  ember_test_run_saying(1, "EMBERSCOPE_CA_FILE=other-ca.pem emberscope report $S/a.folded",
                        "not signed by a trusted authority");
  ember_test_run_saying(
      1, "EMBERSCOPE_CA_FILE=ca.pem emberscope report https://localhost:${S##*:}/a.folded",
      "for another name");
  ember_test_run_saying(1, "EMBERSCOPE_CA_FILE=a.folded emberscope report $S/a.folded",
                        "no certificate");
  g_assert_cmpuint(ember_test_count_requests(), ==, 0);
  ember_test_expect_json("EMBERSCOPE_CA_FILE=ca.pem emberscope report --json $S/a.folded",
                         "$.total", "[100]");
  ember_test_run_saying(1, "EMBERSCOPE_CA_FILE=ca.pem emberscope report $S/moved/a.folded",
                        "not encrypted");
}

static void
test_no_proxy_for_loopback(void)
{
  ember_test_run(0, "env -u GIO_USE_PROXY_RESOLVER -u XDG_CURRENT_DESKTOP http_proxy=$B "
                    "emberscope report $A/a.folded");
  ember_test_expect("cat requests.log", "0 /a.folded None\n");
}

static gint64
open_total(const EmberSource *source)
{
  g_autoptr(EmberProfile) profile = ember_source_open(source, NULL, NULL, NULL);

  return profile ? profile->metrics[0].total : -1;
}

static void
test_fetches_when_asked(void)
{
  g_autofree char *url = g_strconcat(g_getenv("A"), "/a.folded", NULL);
  g_autoptr(GFile) file = ember_file_for_argument(url);
  g_autoptr(EmberSource) source = ember_source_new_for_files(&file, 1, NULL);
  g_autoptr(EmberSource) reversed = ember_source_new_reversed(source);

  g_assert_cmpint(open_total(source), ==, 100);
  ember_test_run(0, "cp b.folded a.folded");
  g_assert_cmpint(open_total(reversed), ==, 100);
  ember_source_expire(source);
  g_assert_cmpint(open_total(source), ==, 200);
  ember_test_run(0, "rm a.folded");
  ember_source_expire(source);
  g_assert_cmpint(open_total(source), ==, -1);
  g_assert_cmpint(open_total(reversed), ==, 200);
  g_assert_cmpuint(ember_test_count_requests(), ==, 3);
}

static void
test_loaded_on_demand(void)
{
  const char *count = "| grep -c -e 'init: .*libsoup' -e 'init: .*libsecret' || true";
  g_autofree char *local =
      g_strconcat("LD_DEBUG=libs emberscope report a.folded 2>&1", count, NULL);
  g_autofree char *remote =
      g_strconcat("LD_DEBUG=libs emberscope report $A/a.folded 2>&1", count, NULL);

  ember_test_expect(local, "0\n");
  ember_test_expect(remote, "1\n");
}

int
main(int argc, char **argv)
{
  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_server("/fetching/like-a-file", test_like_a_file);
  ember_test_add_with_server("/fetching/refusals", test_refusals);
  ember_test_add_with_server("/fetching/cut", test_cut);
  ember_test_add_with_server("/fetching/limits", test_limits);
  ember_test_add_with_server("/fetching/waiting", test_waiting);
  ember_test_add_with_server("/fetching/certificates", test_certificates);
  ember_test_add_with_server("/fetching/no-proxy-for-loopback", test_no_proxy_for_loopback);
  ember_test_add_with_server("/fetching/when-asked", test_fetches_when_asked);
  ember_test_add_with_server("/fetching/loaded-on-demand", test_loaded_on_demand);
  return g_test_run();
}
